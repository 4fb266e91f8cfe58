"""Checking one host type against some vertex inputs, with its attribute table if one is seen."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from shaderlayout.analysis.check.checking import reading_diagnostics
from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.member_names import split_words
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.analysis.vertex.fields import Field, Numbers, fields_of
from shaderlayout.analysis.vertex.findings import Findings, field_at, key_words, number_words
from shaderlayout.analysis.vertex.formats import (
    WEBGPU_STRIDE_ALIGNMENT,
    alignment,
    fitting_formats,
    mismatch_code,
)
from shaderlayout.analysis.vertex.pairing import (
    Input,
    Match,
    are_alike,
    inputs_of,
    match_by_name,
    match_by_order,
    name_strength,
    parts_to_try,
)
from shaderlayout.analysis.vertex.tables import TableCheck, key_of
from shaderlayout.diagnostics import Diagnostic, Severity, codes
from shaderlayout.diagnostics.wording import counted, listed
from shaderlayout.shader.attribute_tables import AttributeTable

_PER_INSTANCE_WORDS = frozenset("i inst instance instanced model world transform matrix".split())


class HostSource(NamedTuple):
    """What the source around a host's type says. `structs` are other types' members' names."""

    tables: Sequence[AttributeTable] = ()
    structs: Sequence[Sequence[str]] = ()


def check_vertices(
    shader: Side, host: Side, source: HostSource, ignore: frozenset[str] = frozenset()
) -> CheckResult:
    """The verdict on a host type as the element of a vertex buffer."""
    foreign = [each for each in source.tables if not each.may_be_for(shader.path)]
    source = source._replace(
        tables=[
            each._replace(is_whole=each.is_whole or each.whole_for.has(shader.path))
            for each in source.tables
            if each not in foreign
        ]
    )
    check = _Check(shader, host, source, ignore)
    own = [each for each in source.tables if each.is_own]
    tables = [each for each in own or source.tables if each.entries]
    likely = check.likeliest(tables if own else list(filter(check.describes_the_pair, tables)))
    chosen = next(iter(likely), None)
    if chosen:
        findings = check.with_table(chosen, [each for each in own if each is not chosen])
        message = "the offsets and formats are those of this table"
        if chosen.stride is None:
            message += f", and the stride is taken to be the type's size, {host.size}"
        notes = tuple(
            f"the table at {each.span} is as likely the pair's, and does not fit it"
            for each in likely[1:]
            if check.with_table(each, ()).errors
        )
        is_in_doubt = bool(notes) and not findings.errors
        severity: Severity = "warning" if is_in_doubt else "note"
        scope = Diagnostic(severity, codes.ATTRIBUTE_TABLE, message, chosen.span, notes)
    else:
        findings = check.without_table()
        message = (
            "no attribute table was read, so this shows only that formats exist for the inputs"
        )
        note = "the offsets, formats, locations and stride that the program gives are not checked"
        passed_over = (
            f"the table at {each.span} is taken to be for another type or another shader"
            for each in tables[:1]
        )
        scope = Diagnostic("note", codes.NO_ATTRIBUTE_TABLE, message, notes=(note, *passed_over))
    for each in foreign:
        check.against_host(each, findings)
    unread = [each for each in own or (() if chosen else source.tables) if each.problem]
    if not (chosen or unread):
        problem = "other sources have tables for the type too, and any may be the shader's"
        unread = [each._replace(is_own=False, problem=problem) for each in foreign[:1]]
    remarks = (
        each
        for each in (*map(_unread_warning, unread), scope)
        if each.code not in ignore and not is_silenced(each.code, each.span)
    )
    diagnostics = (*reading_diagnostics(shader, host, ignore), *findings.found, *remarks)
    return CheckResult(shader, host, diagnostics, tuple(findings.paired))


def _unread_warning(table: AttributeTable) -> Diagnostic:
    severity: Severity = "warning" if table.is_own else "note"
    message = f"this attribute table is not checked, because {table.problem}"
    return Diagnostic(severity, codes.UNREAD_ATTRIBUTE_TABLE, message, table.span)


class _Check:
    def __init__(
        self, shader: Side, host: Side, source: HostSource, ignore: frozenset[str]
    ) -> None:
        self._shader, self._host, self._source, self._ignore = shader, host, source, ignore
        self._inputs, self._fields = inputs_of(shader), fields_of(host)

    def _findings(self) -> Findings:
        return Findings(self._shader, self._host, self._ignore)

    # With a table

    def describes_the_pair(self, table: AttributeTable) -> bool:
        """Whether a table that names no type is for this one, going by its keys alone."""
        keys = {entry.key for entry in table.entries}
        fed = [each for each in self._inputs if key_of(each, table) in keys]
        if table.is_whole:
            keys |= table.other_keys
        lacking = [
            each
            for each in self._inputs
            if key_of(each, table) not in keys
            and (table.is_whole or each.parameter in {other.parameter for other in fed})
        ]
        is_alone = len(self._source.tables) == 1 and len(lacking) == 1
        # With no rival for either in the type's own file, one name in common is enough.
        is_only_choice = (
            len(self._source.tables) == 1
            and len(fed) == len(self._inputs)
            and table.span.path == self._host.path
            and sum(map(self._has_an_inputs_name, self._source.structs)) == 1
        )
        least_likeness = 0 if is_only_choice else 0.5
        return bool(fed) and (not lacking or is_alone) and self._likeness(table) > least_likeness

    def _has_an_inputs_name(self, members: Sequence[str]) -> bool:
        return any(are_alike(each.node.name, name) for each in self._inputs for name in members)

    def _likeness(self, table: AttributeTable) -> float:
        """The share of a table's attributes and the host's fields that names tie together."""
        inputs = {key_of(each, table): each for each in self._inputs}
        named = {
            field
            for entry in table.entries
            for field in self._fields
            if (entry.key in inputs and name_strength(inputs[entry.key], field))
            or (isinstance(entry.key, str) and are_alike(entry.key, field.names[0]))
        }
        rows = sum(len(each.rows) for each in self._fields)
        return 2 * sum(len(each.rows) for each in named) / (rows + len(table.entries))

    def likeliest(self, tables: Sequence[AttributeTable]) -> list[AttributeTable]:
        """The tables that are most likely used with this shader, with those that fit it first."""
        own_words = set(split_words(self._host.name.rpartition("::")[2])) - {"vertex"}

        def rank(table: AttributeTable) -> tuple[int, float, int]:
            keys = {entry.key for entry in table.entries}
            fed = sum(key_of(each, table) in keys for each in self._inputs)
            shared_words = len(own_words.intersection(split_words(table.name)))
            return (fed, 0, 0) if table.is_own else (fed, self._likeness(table), shared_words)

        best = max(map(rank, tables), default=None)
        found = [each for each in tables if rank(each) == best]
        return sorted(found, key=lambda each: self.with_table(each, ()).errors)

    def with_table(self, table: AttributeTable, others: Sequence[AttributeTable]) -> Findings:
        """`others` are the type's tables for other shaders, which must still fit the type."""
        is_applicable = any(key_of(each, table) is not None for each in self._inputs)
        findings = self._findings() if is_applicable else self.without_table()
        check = TableCheck(table, self._inputs if is_applicable else (), self._fields, findings)
        check.run()
        if check.fed:
            self._report_unfed(findings, check.fed, check.unfed, table)
        elif is_applicable and not findings.errors:
            message = f"the table has no attribute for any input of `{self._shader.name}`"
            findings.add(
                codes.MISSING_ATTRIBUTE, message, self._inputs[0], None, in_table=table.span
            )
        for other in others:
            self.against_host(other, findings)
        return findings

    def against_host(self, table: AttributeTable, findings: Findings) -> None:
        """Report where a table that is for another shader does not fit the host's type."""
        if table.entries:
            TableCheck(table, (), self._fields, findings).run()

    # Without one

    def without_table(self) -> Findings:
        """The findings for the part of the inputs that the host fits best."""
        parts = parts_to_try(self._inputs, self._fields)
        return max(map(self._against_part, parts), key=lambda each: each[0])[1]

    def _against_part(self, part: Sequence[Input]) -> tuple[tuple[int, ...], Findings]:
        """The findings, after a key that is greater for a part that the host more likely covers."""
        named = match_by_name(part, self._fields)
        ordered, is_complete = match_by_order(part, self._fields, named)
        if named and not is_complete:  # Then these are guesses, which only count if they fit.
            ordered = [each for each in ordered if not self._faults([each]).found]
        matches = sorted([*named, *ordered], key=lambda each: part.index(each.inputs[0]))
        findings = self._faults(matches, misordered=_misordered(ordered, is_complete))
        fed = [each for match in matches for each in match.inputs]
        rank = (
            sum(len(each.fields) for each in named),
            is_complete and len(part) == len(self._inputs),
            len(fed) == len(part),
            -len(findings.found),
            len(fed),
        )
        self._report_unfed(findings, fed, [each for each in self._inputs if each not in fed])
        return rank, findings

    def _faults(self, matches: Sequence[Match], misordered: Sequence[Input] = ()) -> Findings:
        findings, size = self._findings(), self._host.size
        for inputs, fields, shares in matches:
            if not shares:
                numbers = tuple(number for field in fields for number in field.numbers)
                message = f"{_holding(fields[0], numbers)}, which cannot fill {_typed(inputs[0])}"
                findings.add(codes.SHAPE_MISMATCH, message, inputs[0], fields[0])
            for input, share in zip(inputs, shares, strict=False):
                field = field_at(fields, share[0].offset)
                assert field is not None
                findings.pair(input, field)
                if all(each.shader.member != input.node.path for each in findings.found):
                    self._check_share(findings, input, field, share, input in misordered)
        if self._shader.api == "webgpu" and size % WEBGPU_STRIDE_ALIGNMENT and not findings.errors:
            message = f"the stride would be {size}, and WebGPU needs a multiple of 4"
            findings.add(codes.STRIDE_MISMATCH, message, None, None)
        return findings

    def _check_share(
        self, findings: Findings, input: Input, field: Field, share: Numbers, is_misordered: bool
    ) -> None:
        """Report some numbers of a field that no format can give to an input."""
        api, offset = self._shader.api, share[0].offset
        formats = list(fitting_formats(share, input, api, self._host.size))
        if not formats:
            code = mismatch_code(share[0].shape.kind, input.scalar.kind)
            message = f"{_holding(field, share)}, and no format feeds that to {_typed(input)}"
            if any(one.end != other.offset for one, other in pairwise(share)):
                code = codes.LAYOUT_MISMATCH
                message = f"the components for `{input.name}` do not follow each other on the host"
            findings.add(code, message, input, field)
        elif all(offset % alignment(each, api) for each in formats):
            multiple = alignment(formats[0], api)
            message = f"`{field.name}` is at byte {offset}, and must be at a multiple of {multiple}"
            findings.add(codes.OFFSET_MISALIGNED, message, input, field)
        elif is_misordered:
            message = f"{_holding(field, share)}, and by its order is for {_typed(input)}"
            hint = "put the members in the order of the inputs, or name them alike"
            findings.add(codes.SHAPE_MISMATCH, message, input, field, help=hint)
        elif max(each.width for each in formats) < min(input.width, 3):
            message = f"{_holding(field, share)}, which fills only a part of {_typed(input)}"
            findings.add(codes.SHAPE_MISMATCH, message, input, field, severity="warning")

    # Inputs that this buffer does not feed

    def _report_unfed(
        self,
        findings: Findings,
        fed: Sequence[Input],
        unfed: Sequence[Input],
        table: AttributeTable | None = None,
    ) -> None:
        """They are an error unless another buffer may well feed them."""
        api = table.api if table else self._shader.api
        if api in ("vulkan", "opengl") and fed:
            unfed = [each for each in unfed if each.slot.used is not False]
        missing = list(unfed) if table and table.is_whole else list(self._missing(fed, unfed))
        for _, (input, *_) in groupby(missing, key=lambda each: each.node):
            key = key_of(input, table) if table else None
            if table and key is not None:
                message = f"the table has no attribute for `{input.name}`, at {key_words(key)}"
                code = codes.MISSING_ATTRIBUTE
            else:
                message = f"`{self._host.name}` has no member for the input `{input.node.name}`"
                code = codes.MISSING_MEMBER
            findings.add(code, message, input, None, in_table=table and table.span, folds=True)
        if others := [each for each in unfed if each not in missing]:
            names = list(dict.fromkeys(each.node.name for each in others))
            message = (
                f"`{self._host.name}` does not cover {counted(len(names), 'input')}, "
                f"which another buffer must feed: {listed(names)}"
            )
            is_explained = all(self._has_other_buffer(each, fed) for each in others)
            severity: Severity = "note" if is_explained else "warning"
            findings.add(codes.UNCOVERED_INPUT, message, others[0], None, severity=severity)

    def _missing(self, fed: Sequence[Input], unfed: Sequence[Input]) -> Iterator[Input]:
        """Those that lie among the fed inputs, or are all that a struct parameter lacks."""
        if not fed:
            yield from unfed
            return
        unexplained = [each for each in unfed if not self._has_other_buffer(each, fed)]
        positions = [self._inputs.index(each) for each in fed]
        is_only_one = len({each.node for each in unexplained}) == 1
        for each in unexplained:
            is_between = min(positions) < self._inputs.index(each) < max(positions)
            if is_between or (is_only_one and each.parameter):
                yield each

    def _has_other_buffer(self, input: Input, fed: Sequence[Input]) -> bool:
        """Whether the shader or the host's source shows that another buffer is for an input."""
        if input.parameter not in {each.parameter for each in fed}:
            return True
        is_instance = "instance" in split_words(self._host.name) or all(map(_is_per_instance, fed))
        if _is_per_instance(input) != is_instance:
            return True
        return any(
            any(are_alike(input.node.name, name) for name in members)
            and not any(are_alike(fed[0].node.name, name) for name in members)
            for members in self._source.structs
        )


def _misordered(by_order: Sequence[Match], is_complete: bool) -> list[Input]:
    """The inputs that get too few components, with a second sign that the order is wrong.

    That is a member or an input that is left over, or another input that has the opposite fault.
    """
    given = {
        input: len(share)
        for match in by_order
        for input, share in zip(match.inputs, match.shares, strict=False)
    }
    widths = {(input.width, count) for input, count in given.items()}
    return [
        input
        for input, count in given.items()
        if (count < input.width and (count, input.width) in widths)
        or (count < min(input.width, 3) and not is_complete)
    ]


def _holding(field: Field, numbers: Numbers) -> str:
    return f"`{field.name}` holds {number_words(numbers)}"


def _typed(input: Input) -> str:
    return f"`{input.node.name}`, which is `{input.node.type_name}`"


def _is_per_instance(input: Input) -> bool:
    words = split_words(f"{input.node.name} {input.slot.semantic or ''}")
    return not _PER_INSTANCE_WORDS.isdisjoint(words)
