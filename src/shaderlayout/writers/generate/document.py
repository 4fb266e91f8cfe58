"""A whole file's plan: its buffers, its records in order, their names, and its constants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.shader.block import Block
from shaderlayout.types.declared import Pointer
from shaderlayout.types.layouts import ArrayLayout, StructLayout, runtime_array
from shaderlayout.types.spelling import spell
from shaderlayout.writers.generate.dialect import Dialect
from shaderlayout.writers.generate.inputs import Input, Use, distinct_uses, no_spelling, stems
from shaderlayout.writers.generate.members import Unspellable, data_members
from shaderlayout.writers.generate.names import Naming, Scope, identifier, pascal, upper_snake
from shaderlayout.writers.generate.planner import Planner, RecordPool
from shaderlayout.writers.generate.shapes import Leaf, Record, Run, Shape, names_in, records_in


class Buffer(NamedTuple):
    use: Use
    dialect: Dialect
    record: Record

    @property
    def block(self) -> Block:
        return self.use.block


class Constant(NamedTuple):
    name: str
    value: int


def lone_name(block: Block) -> str:
    """The member that stands for a block that is not a struct."""
    return "items" if isinstance(block.layout, ArrayLayout) else "value"


class Planners:
    def __init__(self) -> None:
        self._pool: RecordPool = {}
        self._planners: dict[Dialect, Planner] = {}

    def buffers(self, use: Use, dialects: Iterable[Dialect], lone: str) -> Iterator[Buffer]:
        """The block in each of the dialects that can hold it. If none can, the last says why."""
        error, is_held = None, False
        for dialect in dialects:
            if dialect not in self._planners:
                self._planners[dialect] = Planner(dialect, self._pool)
            try:
                record = self._planners[dialect].block(use.block, lone)
            except Unspellable as refusal:
                help = refusal.help or dialect.way_out
                error = no_spelling(use.block, refusal.path, refusal.reason, help)
            else:
                is_held = True
                yield Buffer(use, dialect, record)
        if error and not is_held:
            raise error


def plan(inputs: Sequence[Input], dialect: Dialect, *, prefix: str = "") -> Document:
    """The document of a target that has one dialect, in which each block is a struct."""
    planners = Planners()
    buffers = [
        next(planners.buffers(use, [dialect], lone_name(use.block)))
        for use in distinct_uses(inputs)
    ]
    return Document(buffers, dialect.naming, prefix=prefix)


def _whole(buffer: Buffer) -> list[Shape]:
    return [buffer.record] if buffer.record.fields else []


class Document:
    """`declared` gives the shapes of a buffer that need declarations.

    Records for which `spelling` gives the same key are one declaration, under one name.
    """

    def __init__(
        self,
        buffers: Sequence[Buffer],
        naming: Naming,
        *,
        declared: Callable[[Buffer], Iterable[Shape]] = _whole,
        spelling: Callable[[Record], Hashable] = id,
        prefix: str = "",
    ) -> None:
        self.buffers = buffers
        self.scope = Scope(naming)
        self.prefix = prefix
        self._names: dict[Record, str] = {}
        self._first_use: dict[Record, Use] = {}
        seen: dict[Record, None] = {}
        for buffer in buffers:
            self._first_use |= dict.fromkeys(records_in(declared(buffer), seen), buffer.use)
        firsts: dict[Hashable, Record] = {}
        self._same = {each: firsts.setdefault(spelling(each), each) for each in self._first_use}
        self.records = list(firsts.values())
        self.member_names = {
            name for record in self.records for each in record.fields for name in names_in(each)
        }
        self._name_records()

    def name(self, record: Record) -> str:
        return self._names[self._same[record]]

    def _name_records(self) -> None:
        namesakes: dict[str, list[Record]] = {}
        for record in self.records:
            if record.role == "struct":
                namesakes.setdefault(identifier(record.name or "Unnamed"), []).append(record)
        # A block keeps its name even if some struct inside another has it too.
        blocks = {buffer.record for buffer in self.buffers}
        wanted: dict[Record, str] = {}
        for name, records in namesakes.items():
            roots = [record for record in records if record in blocks]
            wanted |= self._told_apart(name, records, 0)
            if len(roots) == 1:
                wanted[roots[0]] = name
        for record in sorted(wanted, key=lambda each: wanted[each] != each.name):
            own = {name for each in record.fields for name in names_in(each)}
            self._names[record] = self.scope.claim_type(self.prefix + wanted[record], own)
        for record in self.records:
            if record.role != "struct":
                self._names[record] = self.scope.claim(self.prefix + self._label(record))

    def _told_apart(self, name: str, records: list[Record], step: int) -> dict[Record, str]:
        """Each variant's name gains the first things in which it differs from the others."""
        if len(records) == 1 or step == len(self._DIFFERENCES):
            return dict.fromkeys(records, name)
        groups: dict[str, list[Record]] = {}
        for record in records:
            suffix = self._DIFFERENCES[step](self, record, records)
            groups.setdefault(suffix, []).append(record)
        found: dict[Record, str] = {}
        for suffix, group in groups.items():
            longer = f"{name.rstrip('_')}_{suffix}" if suffix and len(groups) > 1 else name
            found |= self._told_apart(longer, group, step + 1)
        return found

    def _file(self, record: Record, others: list[Record]) -> str:
        """Where they are different declarations, and not one under several layouts."""
        if all(other.declared is record.declared for other in others):
            return ""
        first = next(other for other in others if other.declared is record.declared)
        return self._first_use[first].stem

    def _rule_set(self, record: Record, others: list[Record]) -> str:
        return identifier(self._first_use[record].block.rules or "stated")

    def _majorness(self, record: Record, others: list[Record]) -> str:
        fields = (each for inner in records_in([record]) for each in inner.fields)
        return "row_major" if any(each.major == "row" for each in fields) else ""

    def _size(self, record: Record, others: list[Record]) -> str:
        return f"size{record.size}"

    def _alignment(self, record: Record, others: list[Record]) -> str:
        return f"align{record.align}"

    _DIFFERENCES = (_file, _rule_set, _majorness, _size, _alignment)

    def _label(self, shape: Shape) -> str:
        """`PaddedVec3`, `TrimmedFloatArray4`: a name that says what it holds."""
        if isinstance(shape, Leaf):
            return (
                "Pointer" if isinstance(shape.type, Pointer) else pascal(spell(shape.type, "glsl"))
            )
        if isinstance(shape, Run):
            return f"{self._label(shape.element)}Array{shape.length}"
        if shape.role == "struct":
            return pascal(self.name(shape).removeprefix(self.prefix))
        first, last = shape.fields[0], shape.fields[-1]
        if shape.role == "padded":
            count = f"x{len(shape.fields)}" if first is not last else ""
            size = f"To{shape.size}" if shape.size != 16 else ""
            return f"Padded{self._label(first.shape)}{count}{size}"
        assert isinstance(first.shape, Run)
        return f"Trimmed{self._label(last.shape)}Array{(first.shape.length or 0) + 1}"

    def aliases(self) -> Iterator[tuple[str, Record]]:
        """The name of each block that is a variable of a struct's type, with that type."""
        found = {
            (buffer.use.name, buffer.record): None
            for buffer in self.buffers
            if buffer.record.fields and buffer.use.name != buffer.record.name
        }
        for name, record in found:
            yield self.scope.claim(self.prefix + name), record

    def constants(self, inputs: Sequence[Input]) -> Iterator[list[Constant]]:
        """A group for each buffer, and for each workgroup size."""
        uses = [buffer.use for buffer in self.buffers]
        for stem, values in constant_groups(uses, inputs):
            start = upper_snake(self.prefix + stem)
            yield [
                Constant(self.scope.claim(f"{start}_{name}", self.member_names), value)
                for name, value in values
            ]


def constant_groups(
    uses: Sequence[Use], inputs: Sequence[Input]
) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """How the names of a group begin, and how each ends, with its value."""
    files = Counter(name for name, _ in {(upper_snake(use.name), use.stem) for use in uses})
    names = Counter((upper_snake(use.name), use.stem) for use in uses)
    for use in uses:
        name = use.name
        if names[upper_snake(name), use.stem] > 1 and use.block.instance:
            name = use.block.instance
        is_shared = files[upper_snake(use.name)] > 1
        yield f"{use.stem}_{name}" if is_shared else name, list(_block_constants(use.block))
    groups = {
        (stem if len(each.workgroups) == 1 else f"{stem}_{entry}", size): None
        for each, stem in zip(inputs, stems(inputs), strict=True)
        for entry, size in each.workgroups
    }
    for name, size in groups:
        yield name, [(f"WORKGROUP_SIZE_{axis}", n) for axis, n in zip("XYZ", size, strict=True)]


def _block_constants(block: Block) -> Iterator[tuple[str, int]]:
    for name, value in (("SET", block.set), ("BINDING", block.binding)):
        if value is not None:
            yield name, value
    if block.dimensions and block.count is not None:
        yield "COUNT", block.count
    yield "SIZE", block.size
    if block.kind == "push_constant":
        yield from (("RANGE_OFFSET", block.range.offset), ("RANGE_SIZE", block.range.size))
    layout = block.layout
    if isinstance(layout, ArrayLayout):
        yield "STRIDE", layout.stride
    elif isinstance(layout, StructLayout):
        for name, member in data_members(layout):
            if runtime_array(member.layout):
                yield f"{upper_snake(name)}_OFFSET", member.offset
            if isinstance(member.layout, ArrayLayout) and member.layout.stride:
                yield f"{upper_snake(name)}_STRIDE", member.layout.stride
