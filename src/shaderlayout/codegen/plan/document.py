"""The plan of a whole file: its buffers, its structs in order, their names, and its constants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.codegen.inputs import BlockUse, Input, distinct_uses, file_stems, inexpressible
from shaderlayout.codegen.names import Naming, UniqueNames, upper_snake
from shaderlayout.codegen.plan.dialect import Dialect
from shaderlayout.codegen.plan.members import Inexpressible
from shaderlayout.codegen.plan.planner import Planner, StructPool
from shaderlayout.codegen.plan.struct_names import block_names, helper_names, struct_names
from shaderlayout.codegen.plan.types import TargetStruct, TargetType, primitives_in, structs_under
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.block import Block
from shaderlayout.types.layouts import ArrayLayout, StructLayout, runtime_array
from shaderlayout.types.walk import data_members


class Buffer(NamedTuple):
    """A block, and the struct that holds it in a dialect."""

    use: BlockUse
    dialect: Dialect
    struct: TargetStruct

    @property
    def block(self) -> Block:
        return self.use.block


class Constant(NamedTuple):
    """A named number. One that `is_host_size` counts bytes in the host's memory."""

    name: str
    value: int
    is_host_size: bool = False


def wrapper_member(block: Block) -> str:
    """The member that stands for a block that is not a struct."""
    return "items" if isinstance(block.layout, ArrayLayout) else "value"


class Planners:
    """A planner for each dialect. Those with the same rules share their structs."""

    def __init__(self) -> None:
        self._pools: dict[Rules, StructPool] = {}
        self._planners: dict[Dialect, Planner] = {}

    def buffers(self, use: BlockUse, dialects: Iterable[Dialect], wrapper: str) -> Iterator[Buffer]:
        """The block in each dialect that can hold it. If none can, raise the last one's error."""
        error, has_fit = None, False
        for dialect in dialects:
            if dialect not in self._planners:
                pool = self._pools.setdefault(dialect.rules, {})
                self._planners[dialect] = Planner(dialect, pool)
            try:
                struct = self._planners[dialect].block(use.block, use.name, wrapper)
            except Inexpressible as refusal:
                help = refusal.help or dialect.advice
                error = inexpressible(use.block, refusal.path, refusal.reason, help)
            else:
                has_fit = True
                yield Buffer(use, dialect, struct)
        if error and not has_fit:
            raise error


def plan(inputs: Sequence[Input], dialect: Dialect) -> Document:
    """The document of a target that has one dialect, in which each block is a struct."""
    planners = Planners()
    buffers = [
        next(planners.buffers(use, [dialect], wrapper_member(use.block)))
        for use in distinct_uses(inputs)
    ]
    return Document(buffers, dialect.naming)


def _own_struct(buffer: Buffer) -> list[TargetType]:
    return [buffer.struct] if buffer.struct.fields else []


class Document:
    """The structs that a file declares, each after those that it holds, and its top-level names.

    `declared` gives the types of a buffer that need declarations. Structs for which `spelling`
    gives the same key are one declaration, under one name. `origins` has the full name of each
    struct that another module declares.
    """

    def __init__(
        self,
        buffers: Sequence[Buffer],
        naming: Naming,
        *,
        declared: Callable[[Buffer], Iterable[TargetType]] = _own_struct,
        spelling: Callable[[TargetStruct], Hashable] = id,
        prefix: str = "",
        scope: UniqueNames | None = None,
    ) -> None:
        self.buffers = buffers
        self.scope = scope or UniqueNames(naming.top_level)
        self.origins: dict[TargetStruct, str] = {}
        self.prefix = prefix
        self._names: dict[TargetStruct, str] = {}
        self._first_use: dict[TargetStruct, BlockUse] = {}
        seen: dict[TargetStruct, None] = {}
        for buffer in buffers:
            self._first_use |= dict.fromkeys(structs_under(declared(buffer), seen), buffer.use)
        firsts: dict[Hashable, TargetStruct] = {}
        self._same = {each: firsts.setdefault(spelling(each), each) for each in self._first_use}
        self.structs = list(firsts.values())
        self.member_names = {name for struct in self.structs for name in struct.names}
        self._name_structs(naming)

    def name(self, struct: TargetStruct) -> str:
        return self._names[self._same[struct]]

    def tag(self, struct: TargetStruct) -> str:
        """How C and C++ name a struct where a member may hide it. No alias would do there."""
        return f"struct {self.origins.get(struct) or self.name(struct)}"

    def claim(self, *words: str) -> str:
        """The name for a constant. In C it is a macro, so no member may have it."""
        return self.scope.claim(upper_snake(self.prefix + "_".join(words)), self.member_names)

    def _name_structs(self, naming: Naming) -> None:
        uses = {struct: self._first_use[struct] for struct in self.structs}
        wanted = struct_names(uses, {buffer.struct for buffer in self.buffers}, naming)
        names = {each: wanted[same] for each, same in self._same.items() if same in wanted}
        wanted |= helper_names({each: uses[each] for each in uses if each not in wanted}, names)
        for struct, name in wanted.items():
            avoid = struct.names if naming.no_namesakes else ()
            self._names[struct] = self.scope.claim(naming.for_type(self.prefix + name), avoid)

    def mapped_sizes(self) -> list[tuple[str, int]]:
        """Each of the user's own types that is in use, with every size that it must have."""
        primitives = primitives_in(self.structs)
        return list(dict.fromkeys((each.mapped, each.size) for each in primitives if each.mapped))

    def aliases(self) -> Iterator[tuple[str, TargetStruct]]:
        """The name of each block that is a variable of a struct's type, with that type."""
        found = {
            (buffer.use.name, buffer.struct): None
            for buffer in self.buffers
            if buffer.struct.fields and buffer.use.name != buffer.struct.name
        }
        for name, struct in found:
            yield self.scope.claim(self.prefix + name), struct

    def constants(self, inputs: Sequence[Input]) -> Iterator[list[Constant]]:
        """The file's constants, in a group for each buffer and for each workgroup size."""
        uses = [buffer.use for buffer in self.buffers]
        for stem, values in _constant_groups(uses, inputs):
            start = upper_snake(self.prefix + stem)
            yield [
                each._replace(name=self.scope.claim(f"{start}_{each.name}", self.member_names))
                for each in values
            ]


def _constant_groups(
    uses: Sequence[BlockUse], inputs: Sequence[Input]
) -> Iterator[tuple[str, Iterable[Constant]]]:
    """For each group of constants, the prefix of their names, and the constants without it."""
    files = Counter(name for name, _ in {(upper_snake(use.name), use.stem) for use in uses})
    names = Counter((upper_snake(use.name), use.stem) for use in uses)
    wanted = []
    for use in uses:
        name = use.name
        if names[upper_snake(name), use.stem] > 1 and use.block.instance:
            name = use.block.instance
        is_shared = files[upper_snake(use.name)] > 1
        wanted.append(f"{use.stem}_{name}" if is_shared else name)
    for use, name in zip(uses, block_names(uses, wanted), strict=True):
        yield name, _block_constants(use.block)
    groups = {
        (stem if len(each.workgroups) == 1 else f"{stem}_{entry}", size): None
        for each, stem in zip(inputs, file_stems(inputs), strict=True)
        for entry, size in each.workgroups
    }
    for name, size in groups:
        yield name, map(Constant, (f"WORKGROUP_SIZE_{axis}" for axis in "XYZ"), size)


def _block_constants(block: Block) -> Iterator[Constant]:
    for name, value in (("SET", block.set), ("BINDING", block.binding)):
        if value is not None:
            yield Constant(name, value)
    if block.dimensions and block.count is not None:
        yield Constant("COUNT", block.count)
    yield Constant("SIZE", block.size, is_host_size=True)
    if block.kind == "push_constant":
        yield Constant("RANGE_OFFSET", block.range.offset)
        yield Constant("RANGE_SIZE", block.range.size)
    layout = block.layout
    if isinstance(layout, ArrayLayout):
        yield Constant("STRIDE", layout.stride, is_host_size=True)
    elif isinstance(layout, StructLayout):
        for name, member in data_members(layout):
            if runtime_array(member.layout):
                yield Constant(f"{upper_snake(name)}_OFFSET", member.offset, is_host_size=True)
            if isinstance(member.layout, ArrayLayout) and (stride := member.layout.stride):
                yield Constant(f"{upper_snake(name)}_STRIDE", stride, is_host_size=True)
