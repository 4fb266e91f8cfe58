"""Layouts, with every offset and stride as the module states it.

A module states no sizes and no alignments. Those come from a rule set, which moves nothing.
"""

from __future__ import annotations

from functools import lru_cache

from shaderlayout.diagnostics.errors import InputError
from shaderlayout.diagnostics.source import Span
from shaderlayout.readers.spirv.types import Types
from shaderlayout.rules.engine import arrange, natural_alignment, repeated
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.spirv.grammar import Decoration, Op
from shaderlayout.spirv.module import Decorations
from shaderlayout.types.declared import (
    Array,
    Major,
    Matrix,
    Opaque,
    Struct,
    Type,
    Vector,
    ends_in_runtime_array,
    peel_arrays,
)
from shaderlayout.types.layouts import ArrayLayout, Layout, MatrixLayout, Member, StructLayout
from shaderlayout.types.numbers import round_up
from shaderlayout.types.spelling import spell


class Layouts:
    """`structs` collects the named structs that lie inside blocks."""

    def __init__(self, types: Types, span: Span) -> None:
        self._types = types
        self._module = types.module
        self._span = span
        self._structs: dict[tuple[int, Rules], StructLayout] = {}
        self._declarations: dict[int, Declaration] = {}
        self.structs: dict[str, NamedStruct] = {}

    def struct(self, id: int, type: Struct, rules: Rules) -> StructLayout:
        if found := self._structs.get((id, rules)):
            return found
        position = self._module.definitions[id]
        _, (_, *member_types) = self._module.instruction(position)
        members, size, align = [], 0, rules.aggregate_align
        for index, field in enumerate(type.fields):
            decorations = self._module.decorations((id, index))
            offset = decorations.get(Decoration.Offset)
            stride = decorations.get(Decoration.MatrixStride)
            layout = self._any(member_types[index], field.type, rules, field.major, stride)
            if offset is None and isinstance(peel_arrays(field.type)[0], Opaque):
                offset = size
            if layout is None or offset is None:
                raise _not_stated(position, type, index, "Offset" if layout else "stride")
            members.append(
                Member(field.name, layout, offset, align=natural_alignment(layout, rules))
            )
            size, align = max(size, offset + layout.size), max(align, layout.align)
        if rules.pad_structs and not ends_in_runtime_array(type):
            size = round_up(size, align)
        found = StructLayout(type.name, members, size=size, align=align, checked=False)
        self._structs[id, rules] = found
        return found

    def _any(
        self, id: int, type: Type, rules: Rules, major: Major | None, matrix_stride: int | None
    ) -> Layout | None:
        """`None` if a stride is missing."""
        if isinstance(type, Struct):
            return self.struct(id, type, rules)
        if not isinstance(type, Array):
            return _leaf(type, rules, major or "column", matrix_stride)
        element_id = self._module.words[self._module.definitions[id] + 2]
        element = self._any(element_id, type.element, rules, major, matrix_stride)
        stride = self._module.decorations(id).get(Decoration.ArrayStride)
        if element is None or (stride is None and element.extent):
            return None
        stride, size, align = repeated(element.size, element.align, type.length or 0, rules, stride)
        return ArrayLayout(
            element, type.length, stride=stride, size=size, align=align, checked=False
        )

    def declaration(self, id: int, type: Type) -> Declaration:
        if found := self._declarations.get(id):
            return found
        module = self._module
        if isinstance(type, Array):
            opcode, (_, element, *length) = module.instruction(module.definitions[id])
            found = self.declaration(element, type.element)
            if opcode == Op.TypeArray and length[0] in self._types.constants.specialized:
                found = found._replace(specialized=True)
        elif isinstance(type, Struct):
            _, (_, *member_types) = module.instruction(module.definitions[id])
            members = tuple(map(self.declaration, member_types, [f.type for f in type.fields]))
            found = Declaration(str(type), self._span, members)
            if type.name and not is_block(module.decorations(id)):
                self.structs.setdefault(type.name, NamedStruct(type, found))
        else:
            found = Declaration(_spelled(type), self._span)
        self._declarations[id] = found
        return found


def is_block(decorations: Decorations) -> bool:
    return Decoration.Block in decorations or Decoration.BufferBlock in decorations


@lru_cache(maxsize=256)
def _spelled(type: Type) -> str:
    return spell(type, "spirv")


@lru_cache(maxsize=1024)
def _leaf(type: Type, rules: Rules, major: Major, stride: int | None) -> Layout | None:
    if not isinstance(type, Matrix):
        return arrange(type, rules)
    if stride is None:
        return None
    rows, columns = type.rows, type.columns
    count, length = (columns, rows) if major == "column" else (rows, columns)
    vector = arrange(Vector(type.scalar, length), rules)
    _, size, align = repeated(vector.size, vector.align, count, rules, stride)
    return MatrixLayout(
        type.scalar,
        rows=rows,
        columns=columns,
        major=major,
        stride=stride,
        size=size,
        align=align,
        checked=False,
    )


def _not_stated(position: int, struct: Struct, index: int, what: str) -> InputError:
    name = struct.fields[index].name
    member = f"`{name}`" if name else f"member {index}"
    return InputError(
        "missing-layout",
        f"at word {position}: {member} of `{struct}` is in a buffer, but has no {what} decoration",
    )
