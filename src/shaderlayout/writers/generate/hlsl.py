"""HLSL: a uniform block is a `cbuffer`, and a storage block is bytes with functions over them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.diagnostics.errors import LayoutError
from shaderlayout.rules.rule_sets import SCALAR
from shaderlayout.shader.block import Block, matrix_index
from shaderlayout.types.declared import (
    BOOL,
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    U16,
    U32,
    U64,
    Major,
    Scalar,
)
from shaderlayout.types.layouts import ArrayLayout, Layout, Member, StructLayout, array_levels
from shaderlayout.types.spelling import subscripts
from shaderlayout.writers.generate.dialect import Dialect
from shaderlayout.writers.generate.document import Buffer, Planners
from shaderlayout.writers.generate.inputs import (
    Input,
    Output,
    Settings,
    distinct_uses,
    heading,
    no_spelling,
)
from shaderlayout.writers.generate.members import data_members, is_open
from shaderlayout.writers.generate.names import Naming
from shaderlayout.writers.generate.shapes import components, leaves_in, records_in
from shaderlayout.writers.hlsl.accessors import Accessors, ByteBuffer
from shaderlayout.writers.hlsl.module import Module, braced
from shaderlayout.writers.hlsl.padding import Padding, word_struct
from shaderlayout.writers.hlsl.types import Types

OPTIONS = ()

# What byte-address loads can reach. The planner refuses all else, in the words of every target.
_SCALARS = (BOOL, F16, F32, F64, I16, I32, I64, U16, U32, U64)
_BYTES = Dialect(
    language="HLSL",
    naming=Naming(""),
    rules=SCALAR,
    scalars=_SCALARS,
    matrices=_SCALARS,
    strided=True,
)
_LONGEST_VALUE = 65536  # The elements of an array that is loaded whole; FXC allows no more.
_PARAMETERS = ("element", *(f"i{depth}" for depth in range(8)))  # They would hide a global.
_CONVENTION = """\
// A matrix from GLSL, WGSL or SPIR-V is declared as its transpose: m[i] is still column i,
// and a * b is mul(b, a)."""


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    planners = Planners()
    buffers = [next(planners.buffers(use, [_BYTES], use.name)) for use in distinct_uses(inputs)]
    buffers = [buffer for buffer in buffers if buffer.record.fields]
    module = Module()
    writers = {
        index: _Writer(module, index) for index in {matrix_index(each.block) for each in buffers}
    }
    module.names.reserve(_PARAMETERS)
    names = module.names.claim_all((buffer.use.name for buffer in buffers), ("value",))
    sections: list[str] = []
    warnings: list[Diagnostic] = []
    for buffer, name in zip(buffers, names, strict=True):
        try:
            sections += writers[matrix_index(buffer.block)].block(buffer, name, warnings)
        except LayoutError as error:
            message, help = error.diagnostic.message, error.diagnostic.help or _BYTES.way_out
            raise no_spelling(buffer.block, [], f"has no spelling: {message}", help) from None
    notes = [f"// {heading(inputs)}"]
    transposed = [buffer.record for buffer in buffers if matrix_index(buffer.block) == "column"]
    if any(field.major for record in records_in(transposed) for field in record.fields):
        notes.append(_CONVENTION)
    if any(scalar.size == 2 for scalar in _scalars_in(buffers)):
        notes.append("// Compile with -enable-16bit-types.")
    text = "\n\n".join(["\n".join(notes), *module.definitions, *sections])
    return Output(f"{text}\n", warnings)


def _scalars_in(buffers: Sequence[Buffer]) -> set[Scalar]:
    leaves = leaves_in(records_in(buffer.record for buffer in buffers))
    return {components(leaf.type)[0] for leaf in leaves}


def _register(block: Block, letter: str) -> str:
    space = f"space{block.set}" if block.set else ""
    parts = [
        part for part in (block.binding is not None and f"{letter}{block.binding}", space) if part
    ]
    return f" : register({', '.join(parts)})" if parts else ""


def _members(block: Block, name: str) -> list[tuple[str, Member]]:
    layout = block.layout
    if not isinstance(layout, StructLayout):
        return [(name, Member(name, layout, 0))]
    return data_members(layout)


class _Path(NamedTuple):
    """The way to a member: its functions' names and parameters, and the terms of its address."""

    name: str
    parameters: tuple[str, ...]
    terms: tuple[str, ...]
    offset: int = 0

    @property
    def address(self) -> str:
        return " + ".join([str(self.offset)] * bool(self.offset or not self.terms) + [*self.terms])

    def element(self, stride: int) -> _Path:
        index = f"i{sum(term[0].isdigit() for term in self.terms)}"
        parameters, terms = (
            (*self.parameters, f"uint {index}"),
            (*self.terms, f"{stride} * {index}"),
        )
        return self._replace(parameters=parameters, terms=terms)


class _Writer:
    def __init__(self, file: Module, index: Major) -> None:
        # One struct is two in HLSL if the inputs differ in what `m[i]` means.
        self._module = Module()
        self._module.names, self._module.definitions = file.names, file.definitions
        self._types = Types(self._module, index)
        self._padding = Padding(self._types)
        self._trial = Padding(Types(Module(), index))
        self._accessors = Accessors(self._types)

    def block(self, buffer: Buffer, name: str, warnings: list[Diagnostic]) -> list[str]:
        block = buffer.block
        if block.kind == "buffer_reference":
            path = _Path(name, ("RWByteAddressBuffer bytes", "uint address"), ("address",))
            return ["\n".join(self._functions(block, ByteBuffer("bytes"), path, can_store=True))]
        if block.kind == "storage":
            return self._bytes(block, name, can_store=block.access != "read")
        try:
            self._trial_cbuffer(block, name)
        except LayoutError as error:
            reason = error.diagnostic.message
        else:
            return (
                self._cbuffer_array(block, name) if block.dimensions else self._cbuffer(block, name)
            )
        if buffer.record.tail or _needs_typed_loads(buffer):
            message = f"`{buffer.use.name}` is a ByteAddressBuffer here, since {reason}"
            warnings.append(warning("kind-changed", message, block.span))
            return self._bytes(block, name, can_store=False)
        return self._words(block, name)

    def _trial_cbuffer(self, block: Block, name: str) -> None:
        """In a module of its own, so that a refusal leaves no unused struct in the file."""
        if block.dimensions:
            self._trial.form(block.layout)
        else:
            self._trial.cbuffer_members(_members(block, name))

    def _cbuffer(self, block: Block, name: str) -> list[str]:
        members, names = _members(block, "value"), self._module.names
        for _, member in members:  # Types take their names first.
            self._padding.form(member.layout)
        wanted = [key for key, _ in members]
        if not isinstance(block.layout, StructLayout) or any(key in names for key in wanted):
            wanted = [f"{block.instance or name}_{key}" for key in wanted]
        named = list(zip(names.claim_all(wanted), (member for _, member in members), strict=True))
        keyword, letter = ("tbuffer", "t") if block.register == "t" else ("cbuffer", "b")
        opening = f"{keyword} {name}{_register(block, letter)}"
        loads = [
            line
            for (key, _), (own, member) in zip(members, named, strict=True)
            for line in self._plain_load(_Path(f"{name}_{key}", (), ()), own, member.layout)
        ]
        text = braced(opening, self._padding.cbuffer_members(named), ";")
        return [text, *["\n".join(loads)] * bool(loads)]

    def _cbuffer_array(self, block: Block, name: str) -> list[str]:
        layout = block.layout
        if not isinstance(layout, StructLayout):
            layout = StructLayout(f"{name}Block", [Member("value", layout, 0)])
        type = self._padding.form(layout).element
        lines = [f"ConstantBuffer<{type}> {name}{_count(block)}{_register(block, 'b')};"]
        path = _Path(name, ("uint element",), ())
        return ["\n".join([*lines, *self._plain_load(path, f"{name}[element]", layout)])]

    def _plain_load(self, path: _Path, value: str, layout: Layout) -> Iterator[str]:
        """A padded struct in a cbuffer is read as a plain one through a function."""
        stride = 0
        while isinstance(layout, ArrayLayout):
            path = path.element(layout.stride)
            value += f"[{path.parameters[-1].split()[-1]}]"
            stride = layout.stride if layout.length != 1 else 0
            layout = layout.element
        if (plain := self._padding.to_plain(layout, value, stride)) != value:
            self._padding.to_padded(layout, value, stride)  # Defines the way back as well.
            name = self._module.names.claim(f"load_{path.name}")
            type = self._types.name(layout.bare)
            yield f"{type} {name}({', '.join(path.parameters)}) {{ return {plain}; }}"

    def _words(self, block: Block, name: str) -> list[str]:
        type = word_struct(self._module, f"{name}Words", block.size)
        note = (
            "// A cbuffer cannot declare this layout, so it holds words, and functions read them."
        )
        declaration = f"ConstantBuffer<{type}> {name}{_count(block)}{_register(block, 'b')};"
        return [f"{note}\n{declaration}", self._over(block, name, type, can_store=False)]

    def _bytes(self, block: Block, name: str, can_store: bool) -> list[str]:
        type = "RWByteAddressBuffer" if can_store else "ByteAddressBuffer"
        declaration = f"{type} {name}{_count(block)}{_register(block, 'u' if can_store else 't')};"
        return [declaration, self._over(block, name, type, can_store)]

    def _over(self, block: Block, name: str, type: str, can_store: bool) -> str:
        buffer, path = ByteBuffer(name, type), _Path(name, (), ())
        if block.dimensions:
            buffer, path = ByteBuffer(f"{name}[element]", type), _Path(name, ("uint element",), ())
        return "\n".join(self._functions(block, buffer, path, can_store))

    def _functions(
        self, block: Block, buffer: ByteBuffer, root: _Path, can_store: bool
    ) -> Iterator[str]:
        """For every member at every depth. An array's take none, some or all of its indices."""

        def members(layout: StructLayout, outer: _Path) -> Iterator[str]:
            for key, member in data_members(layout):
                name, offset = f"{outer.name}_{key}", outer.offset + member.offset
                yield from visit(member, outer._replace(name=name, offset=offset))

        def visit(member: Member, path: _Path) -> Iterator[str]:
            claim, layout = self._module.names.claim, member.layout
            load, store = claim(f"load_{path.name}"), can_store and claim(f"store_{path.name}")
            if isinstance(layout, ArrayLayout) and is_open(layout) and "address" not in path.terms:
                length = self._accessors.length(buffer, path.offset, layout.stride)
                signature = f"uint {claim(f'length_{path.name}')}({', '.join(path.parameters)})"
                yield f"{signature} {{ return {length}; }}"
            while True:
                if _is_value(member.layout):
                    yield self._load(load, buffer, member, path)
                    yield from [self._store(store, buffer, member, path)] if store else []
                if not isinstance(member.layout, ArrayLayout):
                    break
                path, member = (
                    path.element(member.layout.stride),
                    Member("", member.layout.element, 0),
                )
            if isinstance(member.layout, StructLayout):
                yield from members(member.layout, path)

        if isinstance(block.layout, StructLayout):
            return members(block.layout, root)
        return visit(Member("", block.layout, 0), root)

    def _load(self, name: str, buffer: ByteBuffer, member: Member, path: _Path) -> str:
        value = self._accessors.load_member(buffer, member, path.address)
        type = self._types.name(member.layout.bare)
        return f"{type} {name}({', '.join(path.parameters)}) {{ return {value}; }}"

    def _store(self, name: str, buffer: ByteBuffer, member: Member, path: _Path) -> str:
        call = self._accessors.store_member(buffer, member, path.address, "value")
        parameters = [*path.parameters, self._types.declare(member.layout.bare, "value")]
        return f"void {name}({', '.join(parameters)}) {{ {call}; }}"


def _count(block: Block) -> str:
    """An array of blocks has one dimension in HLSL."""
    return subscripts((block.count,)) if block.dimensions else ""


def _is_value(layout: Layout) -> bool:
    levels, _ = array_levels(layout)
    return not is_open(layout) and prod(level.length or 0 for level in levels) <= _LONGEST_VALUE


def _needs_typed_loads(buffer: Buffer) -> bool:
    """Words make up floats, doubles and 32-bit integers, but nothing else."""
    return any(scalar.size != 4 and scalar is not F64 for scalar in _scalars_in([buffer]))
