"""An attribute table, held against the host's type and against the shader's inputs."""

from collections.abc import Sequence

from shaderlayout.analysis.member_names import split_words
from shaderlayout.analysis.vertex.fields import Field, Numbers
from shaderlayout.analysis.vertex.findings import Findings, field_at, key_words, number_words
from shaderlayout.analysis.vertex.formats import (
    WEBGPU_STRIDE_ALIGNMENT,
    alignment,
    fitting_formats,
    holds_bits,
    holds_component,
    mismatch_code,
    spelled,
)
from shaderlayout.analysis.vertex.pairing import Input, match_by_name, match_by_order, name_strength
from shaderlayout.diagnostics import Code, Severity, codes
from shaderlayout.diagnostics.wording import counted
from shaderlayout.shader.attribute_tables import AttributeTable, InputKey, TableEntry


def key_of(input: Input, table: AttributeTable) -> InputKey | None:
    """What a table of this API calls an input."""
    return input.slot.semantic if table.api == "direct3d" else input.slot.location


class TableCheck:
    """Reports what is wrong with a table. With no inputs, it holds it against the host alone.

    `unfed` are the inputs that neither it nor another buffer feeds, and that are not yet reported.
    """

    def __init__(
        self,
        table: AttributeTable,
        inputs: Sequence[Input],
        fields: Sequence[Field],
        findings: Findings,
    ) -> None:
        self._table, self._fields, self._findings = table, fields, findings
        self._host = findings.host
        self._type_name = self._host.declaration.type_name or self._host.name
        self._type_words = split_words(self._type_name.rpartition("::")[2])
        keys = {entry.key for entry in table.entries}
        self.fed = [each for each in inputs if key_of(each, table) in keys]
        self._feeds_first = bool(self.fed) and self.fed[0] is inputs[0]
        self.unfed = [
            each
            for each in inputs
            if each not in self.fed and key_of(each, table) not in table.other_keys
        ]
        parameters = {each.parameter for each in self.fed}
        near = [
            each
            for each in inputs
            if each in self.fed
            or (each in self.unfed and (each.parameter in parameters or not self.fed))
        ]
        named = match_by_name(near, fields, preferred=self.fed)
        # A table may put the members in any order, but a matrix's vectors have only one.
        ordered, is_complete = match_by_order(self.fed, fields, named)
        matrices = [
            each
            for each in ordered
            if is_complete
            and len(ordered) == 1
            and len(each.inputs) == len(each.fields[0].rows) > 1
        ]
        self._meant = {
            input: share[0]
            for match in (*named, *matrices)
            for input, share in zip(match.inputs, match.shares, strict=False)
        }

    def run(self) -> None:
        table = self._table
        by_key = {key_of(each, table): each for each in self.fed}
        seen: set[InputKey] = set()
        for entry in table.entries:
            input = by_key.get(entry.key)
            if entry.key in seen:
                message = f"the table has two attributes for {key_words(entry.key)}"
                self._report(codes.LOCATION_OVERLAP, message, entry, input)
            elif self._is_placed_rightly(entry, input):
                self._check_format(entry, input)
            seen.add(entry.key)
        self._check_stride()
        self._check_step_mode()
        self._check_unfed()

    def _report(
        self,
        code: Code,
        message: str,
        entry: TableEntry,
        input: Input | None,
        *,
        field: Field | None = None,
        severity: Severity = "error",
        help: str | None = None,
    ) -> None:
        field = field or field_at(self._fields, entry.offset)
        self._findings.add(
            code,
            message,
            input,
            field,
            in_table=entry.span,
            severity=severity,
            help=help,
            folds=code == codes.LAYOUT_MISMATCH and severity == "error",
        )

    def _is_placed_rightly(self, entry: TableEntry, input: Input | None) -> bool:
        """Report an attribute that does not start where its data does."""
        field = field_at(self._fields, entry.offset)
        subject = f"`{input.name}`" if input else key_words(entry.key)
        start = f"the table reads {subject} at byte {entry.offset}"
        meant = self._meant.get(input) if input else None
        if input and meant and meant.offset != entry.offset:
            namesake = field_at(self._fields, meant.offset)
            assert namesake is not None
            rival = name_strength(input, field) if field and field is not namesake else 0
            if not rival or rival < name_strength(input, namesake):
                message = f"{start}, but the host has it at byte {meant.offset}"
                hint = f"give the attribute the offset {meant.offset}, or correct the type"
                self._report(
                    codes.LAYOUT_MISMATCH, message, entry, input, field=namesake, help=hint
                )
                return False
        if field is None:
            place = "past the end" if entry.offset >= self._host.size else "in the padding"
            if input is None and entry.offset < self._host.size:
                return False
            message = f"{start}, which is {place} of `{self._type_name}`"
            if input is None and self.fed and self._table.api != "webgpu":  # WebGPU refuses it.
                message += ", but the shader has no such input"
                self._report(codes.LAYOUT_MISMATCH, message, entry, input, severity="warning")
                return False
        elif not self._starts_a_vector(entry, field):
            message = (
                f"{start}, in the middle of `{field.name}`, which starts at byte {field.offset}"
            )
        elif twin := self._twin(entry):
            message = f"{start}, as it does {key_words(twin.key)}, and leaves other data unread"
        elif entry.offset % (multiple := alignment(entry.format, self._table.api)):
            message = f"{start}, and its format needs a multiple of {multiple}"
            self._report(codes.OFFSET_MISALIGNED, message, entry, input)
            return False
        else:
            return True
        self._report(codes.LAYOUT_MISMATCH, message, entry, input)
        return False

    def _starts_a_vector(self, entry: TableEntry, field: Field) -> bool:
        """Whether it starts a field or a row, or goes on from where another attribute ends."""
        ends = {each.offset + each.format.size for each in self._table.entries}
        is_continuing = entry.offset in ends and any(
            n.offset == entry.offset for n in field.numbers
        )
        in_row = (entry.offset - field.offset) % entry.format.size == 0
        is_whole_slice = in_row and entry.offset + entry.format.size <= field.end
        starts_row = any(row[0].offset == entry.offset for row in field.rows)
        return starts_row or (len(field.rows) == 1 and (is_continuing or is_whole_slice))

    def _twin(self, entry: TableEntry) -> TableEntry | None:
        """An earlier attribute at the same byte, if some field is left with none."""
        entries = self._table.entries
        offsets = {each.offset for each in entries}
        first = next(each for each in entries if each.offset == entry.offset)
        has_unread = any(row[0].offset not in offsets for each in self._fields for row in each.rows)
        return first if first is not entry and has_unread else None

    def _check_format(self, entry: TableEntry, input: Input | None) -> None:
        """Report a format that misreads the numbers at its offset, or does not suit its input."""
        format, field = entry.format, field_at(self._fields, entry.offset)
        assert field is not None
        if input:
            self._findings.pair(input, field)
        row = next(row for row in field.rows if entry.offset < row[-1].end)
        own = tuple(number for number in row if number.end > entry.offset)
        read = tuple(number for number in own if number.offset < entry.offset + format.size)
        name = f"`{spelled(format, self._table.api)}`"
        holds = f"`{field.name}` holds {number_words(row)}"
        is_packing = holds_bits(read, format) and not (input and input.width == 1 < format.width)
        severity: Severity = "error"
        if not (is_packing or all(holds_component(each.shape, format) for each in read)):
            code = mismatch_code(own[0].shape.kind, format.stored.kind)
            message = f"{holds}, which {name} misreads"
        elif input and not format.feeds(input.scalar):
            code = mismatch_code(format.input_kind, input.scalar.kind)
            message = f"{name} cannot feed `{input.name}`, which is `{input.node.type_name}`"
        elif fault := self._width_fault(entry, input, own):
            severity, problem = fault
            code, message = codes.SHAPE_MISMATCH, f"{holds}, and {name} {problem}"
        else:
            return
        hint = self._format_hint(own[:4], input)
        self._report(code, message, entry, input, severity=severity, help=hint)

    def _width_fault(
        self, entry: TableEntry, input: Input | None, own: Numbers
    ) -> tuple[Severity, str] | None:
        """What is wrong with the number of a format's components, for the numbers at its offset."""
        format, table = entry.format, self._table
        end = entry.offset + format.size
        if end > own[-1].end and not self._joins_fields(entry):
            # With no input to go by, only a last component may be one that shaders ignore.
            width = input.width if input else format.width - 1
            is_seen = entry.offset + width * format.stored.size > own[-1].end
            is_refused = table.api == "webgpu" and end > (table.stride or self._host.size)
            problem = f"reads {counted(end - own[-1].end, 'byte')} beyond it"
            return "error" if is_seen or is_refused else "warning", problem
        if input and format.width < input.width:
            problem = f"gives `{input.name}` only {format.width} of its {input.width} components"
            is_cut_short = end < own[-1].end and all(each.offset != end for each in table.entries)
            if is_cut_short or self._is_exchanged(entry, input):
                return "error", problem
            if format.width < min(input.width, 3):
                return "warning", problem
        return None

    def _is_exchanged(self, entry: TableEntry, input: Input) -> bool:
        """Whether an input with no namesake in the host has swapped widths with another input."""
        widths = {each.key: each.format.width for each in self._table.entries}
        return input not in self._meant and any(
            (widths.get(key_of(other, self._table) or 0), other.width)
            == (input.width, entry.format.width)
            for other in self.fed
        )

    def _joins_fields(self, entry: TableEntry) -> bool:
        """Whether it reads whole fields or rows that no other attribute does, as `x, y, w`."""
        end = entry.offset + entry.format.size
        rows = [row for each in self._fields for row in each.rows]
        numbers = (number for each in self._fields for number in each.numbers)
        read = [number for number in numbers if entry.offset <= number.offset < end]
        return (
            any(row[0].offset == entry.offset for row in rows)
            and any(row[-1].end == end for row in rows)
            and sum(number.shape.size for number in read) == entry.format.size
            and all(holds_component(number.shape, entry.format) for number in read)
            and not any(entry.offset < each.offset < end for each in self._table.entries)
        )

    def _format_hint(self, numbers: Numbers, input: Input | None) -> str | None:
        api = self._table.api
        fitting = fitting_formats(numbers, input, api, self._host.size) if input else iter(())
        format = next(fitting, None)
        return format and f"`{spelled(format, api)}` fits both the member and the input"

    def _check_stride(self) -> None:
        stride, host = self._table.stride, self._host
        place, is_proved = self._table.stride_span or self._table.span, True
        if stride == 0:
            message = f"the table's stride is 0, so only the first `{self._type_name}` is read"
            # The APIs allow that, and it is a way to give a later input one value throughout.
            is_element = not {"vertex", "instance"}.isdisjoint(self._type_words)
            is_proved = is_element or (
                self._feeds_first and not self._findings.shader.reads_vertex_index
            )
        elif stride and stride != host.size:
            message = (
                f"the table's stride is {stride}, and `{self._type_name}` takes {host.size} bytes"
            )
        elif stride and self._table.api == "webgpu" and stride % WEBGPU_STRIDE_ALIGNMENT:
            message = f"the stride is {stride}, and WebGPU needs a multiple of 4"
        elif stride is None and self._table.zero_stride:
            message = f"a buffer has a stride of 0, and it may be that of `{self._type_name}`"
            place, is_proved = self._table.zero_stride, False
        else:
            return
        self._findings.add(
            codes.STRIDE_MISMATCH, message, None, None, in_table=place, is_proved=is_proved
        )

    def _check_step_mode(self) -> None:
        """Report a step mode that changes within the buffer, or that the type's name contradicts.

        A `Vertex` may step per instance where the shader makes the corners from their indices, or
        takes its first input from another buffer.
        """
        steps = [each for each in self._table.entries if each.per_instance is not None]
        if not steps:
            return
        entry, name = steps[0], self._type_name.rpartition("::")[2]
        words = self._type_words
        if odd := next((it for it in steps if it.per_instance != entry.per_instance), None):
            entry, message = odd, "one buffer has both per-vertex and per-instance attributes"
        elif "instance" in words:
            if entry.per_instance or self._feeds_first or not self.fed:
                return
            message = f"the table steps per vertex, so each vertex gets another `{name}`"
        elif "vertex" in words and entry.per_instance and self._feeds_first:
            if self._findings.shader.reads_vertex_index:
                return
            message = f"the table steps per instance, so all its vertices get the same `{name}`"
        else:
            return
        self._findings.add(codes.STEP_MODE_MISMATCH, message, None, None, in_table=entry.span)

    def _check_unfed(self) -> None:
        """Report each input that has a namesake in the host, but no attribute."""
        table = self._table
        keys = {key_of(each, table) for each in self.fed}
        for input in [each for each in self.unfed if each in self._meant]:
            key, offset = key_of(input, table), self._meant[input].offset
            there = next((each for each in table.entries if each.offset == offset), None)
            if key is None or (input.slot.used is False and table.api == "vulkan"):
                continue
            message = f"the table has no attribute for `{input.name}`, at {key_words(key)}"
            hint = None
            if there and there.key not in keys:
                hint = f"the attribute at byte {offset} is for {key_words(there.key)} instead"
            self._findings.add(
                codes.MISSING_ATTRIBUTE,
                message,
                input,
                field_at(self._fields, offset),
                in_table=(there or table).span,
                help=hint,
                folds=True,
            )
            self.unfed.remove(input)
