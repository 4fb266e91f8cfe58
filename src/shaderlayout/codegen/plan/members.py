"""A struct's members as the planner takes them, the ways to split one, and the fields they give."""

from dataclasses import replace
from typing import NamedTuple

from shaderlayout.codegen.names import Naming, UniqueNames
from shaderlayout.codegen.plan.dialect import UNSIGNED
from shaderlayout.codegen.plan.types import (
    BitField,
    Field,
    TargetArray,
    TargetPrimitive,
    TargetStruct,
    TargetType,
    peel,
)
from shaderlayout.shader.languages import spell
from shaderlayout.types.declared import Major, Matrix
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
    is_runtime_array,
)
from shaderlayout.types.walk import data_members


class Inexpressible(Exception):
    """A layout that a dialect cannot hold. `path` gathers the member's name as calls unwind."""

    def __init__(self, reason: str, help: str | None = None, name: str | None = None) -> None:
        self.reason = reason
        self.help = help
        self.path = [name] if name else []


class Part(NamedTuple):
    """A member, or a piece of one. `member` is the member's name in the input, if it has one."""

    name: str
    layout: Layout
    offset: int
    member: str | None = None
    bits: tuple[BitField, ...] = ()


def parts_of(struct: StructLayout) -> list[Part]:
    """The members by offset. Bit-fields that share a unit are one part."""
    parts: list[Part] = []
    end = 0
    members = data_members(struct)
    for name, member in sorted(members, key=lambda pair: (pair[1].offset, pair[1].bits or ())):
        part = Part(name, member.layout, member.offset, name)
        if member.bits:
            assert isinstance(member.layout, ScalarLayout)
            bits = BitField(name, *member.bits, signed=member.layout.scalar.kind == "int")
            unit = ScalarLayout(UNSIGNED[member.layout.size])
            part = Part(f"{name}_bits", unit, member.offset, name, (bits,))
            if parts and _shares_unit(parts[-1], part):
                parts[-1] = parts[-1]._replace(bits=(*parts[-1].bits, bits))
                continue
        if parts and (member.offset < end or is_runtime_array(parts[-1].layout)):
            reason = f"starts at byte {member.offset}, inside `{parts[-1].member}`"
            raise Inexpressible(reason, "give each member bytes of its own in the input", name)
        parts.append(part)
        end = member.offset + part.layout.extent
    return parts


def _shares_unit(first: Part, second: Part) -> bool:
    if not first.bits or (first.offset, first.layout) != (second.offset, second.layout):
        return False
    return first.bits[-1].offset + first.bits[-1].width <= second.bits[0].offset


def as_array(layout: VectorLayout | MatrixLayout) -> ArrayLayout:
    """A vector as an array of its components; a matrix as one of the vectors that it stores."""
    element: Layout = layout.component
    length = layout.length if isinstance(layout, VectorLayout) else layout.vector_count
    if isinstance(layout, MatrixLayout):
        element = VectorLayout(layout.component, layout.vector_length)
    return ArrayLayout(element, length, stride=layout.stride, size=layout.size, checked=False)


def head_and_last(array: ArrayLayout, head: str, last: str) -> list[Part]:
    """An array as two parts: all its elements but the last, and the last with no padding."""
    assert array.length
    before = ArrayLayout(array.element, array.length - 1, stride=array.stride, checked=False)
    return [Part(head, before, 0), Part(last, array.element, before.size)]


def split_part(part: Part) -> list[Part]:
    """The pieces of a member, to be declared one after another in its place."""
    name, layout = part.name.rstrip("_"), part.layout
    if isinstance(layout, StructLayout):
        pieces = [each._replace(name=f"{name}_{each.name}") for each in parts_of(layout)]
    elif isinstance(layout, ArrayLayout):
        alone = [Part(part.name, layout.element, 0)]
        pieces = alone if layout.length == 1 else head_and_last(layout, part.name, f"{name}_last")
    else:
        assert isinstance(layout, VectorLayout | MatrixLayout)
        array = as_array(layout)
        indices = range(array.length or 0)
        if isinstance(layout, MatrixLayout):
            suffixes = [f"{layout.major}{index}" for index in indices]
        else:
            suffixes = ["xyzw"[index] if layout.length <= 4 else str(index) for index in indices]
        pieces = [
            Part(f"{name}_{suffix}", array.element, index * array.stride)
            for index, suffix in enumerate(suffixes)
        ]
    return [each._replace(offset=part.offset + each.offset, member=None) for each in pieces]


def make_field(part: Part, shape: TargetType, stored: Major, language: str) -> Field:
    """The field for a part. `stored` is the target's matrix order; `language` is the input's."""
    _, element = array_levels(part.layout)
    major = element.major if isinstance(element, MatrixLayout) else None
    inner, _ = peel(shape)
    is_matrix = isinstance(inner, TargetPrimitive) and isinstance(inner.type, Matrix)
    transposed = is_matrix and major not in (None, stored)
    respelled = transposed or not _mirrors(shape, part.layout)
    source = describe_type(part.layout, language)
    return Field(part.name, shape, part.offset, source, respelled, major, transposed, part.bits)


def describe_type(layout: Layout, language: str) -> str:
    """A layout's type as the input spells it, for a comment."""
    _, element = array_levels(layout)
    text = spell(layout.bare, language)
    if isinstance(element, MatrixLayout):
        return f"{text} by {element.major}s"
    return f"address of {text}" if isinstance(element, PointerLayout) else text


def with_safe_names(fields: list[Field], naming: Naming) -> tuple[Field, ...]:
    """The fields under names that are legal and distinct in the target."""
    wanted = [name for field in fields for name in field.names]
    names = UniqueNames(naming.member).claim_all(wanted)
    if names == wanted:
        return tuple(fields)
    given = iter(names)
    return tuple(
        replace(
            field,
            name=next(given),
            bits=tuple(each._replace(name=next(given)) for each in field.bits),
        )
        for field in fields
    )


def _mirrors(shape: TargetType, layout: Layout) -> bool:
    """Whether a target's type is simply the layout's own, with no wrapper or stand-in."""
    while isinstance(shape, TargetArray) and isinstance(layout, ArrayLayout):
        shape, layout = shape.element, layout.element
    if isinstance(shape, TargetStruct):
        return shape.role == "struct"
    return isinstance(shape, TargetPrimitive) and shape.type is layout.bare
