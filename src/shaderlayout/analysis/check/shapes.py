"""A layout reduced to where its numbers lie.

A vector, a matrix and an array are all a `Repeat` here, so `float[3][4]` and a `mat3` can be laid
side by side. Nothing is ever unrolled: a long array costs what a short one does.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from shaderlayout.analysis.padding_names import is_padding_name
from shaderlayout.shader.outline import Node
from shaderlayout.shader.shader import LANGUAGES
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    has_opaque_member,
)

# `integer` has no sign of its own: an enum, or the unit of some bit-fields.
# `opaque` is a host's type whose bytes only its own library or compiler can read.
Kind = Literal["bool", "int", "uint", "integer", "float", "pointer", "opaque"]


@dataclass(frozen=True)
class Leaf:
    """One number. `name` tells the floats of one size apart. `bits` is a bit-field's width."""

    kind: Kind
    size: int
    name: str = ""
    bits: int | None = None
    numbers = 1
    has_record = False

    @property
    def extent(self) -> int:
        return self.size

    @property
    def first(self) -> Leaf:
        return self


@dataclass(frozen=True)
class Repeat:
    """A `count` of `None` is a runtime array, which measures as one element."""

    count: int | None
    stride: int
    element: Shape
    item: Literal["element", "column", "row", "component"] = field(default="element", compare=False)

    @property
    def extent(self) -> int:
        return ((self.count or 1) - 1) * self.stride + self.element.extent

    @property
    def numbers(self) -> int:
        return (self.count or 1) * self.element.numbers

    @property
    def has_record(self) -> bool:
        return self.element.has_record

    @property
    def first(self) -> Leaf | None:
        return self.element.first


@dataclass(frozen=True, eq=False)
class Part:
    """A member of a record. `shift` is the bit of the byte at `offset` where a bit-field starts."""

    name: str
    offset: int
    shape: Shape
    node: Node
    size: int
    shift: int = 0

    @property
    def is_padding(self) -> bool:
        return is_padding_name(self.name)

    @property
    def end(self) -> int:
        return self.offset + self.shape.extent

    @property
    def align(self) -> int:
        return self.node.member.align


@dataclass(frozen=True, eq=False)
class Record:
    """A struct or a union, with its parts in the order of their bytes."""

    parts: tuple[Part, ...]
    size: int
    align: int = 1
    has_record = True

    @cached_property
    def data(self) -> tuple[Part, ...]:
        """The parts that are not padding by their name."""
        return tuple(part for part in self.parts if not part.is_padding and part.shape.numbers)

    @cached_property
    def is_union(self) -> bool:
        return len(self.data) > 1 and not any(part.offset or part.shift for part in self.data)

    @cached_property
    def extent(self) -> int:
        return max((part.end for part in self.data), default=0)

    @cached_property
    def numbers(self) -> int:
        counts = [part.shape.numbers for part in self.data]
        return max(counts) if self.is_union else sum(counts)

    @property
    def first(self) -> Leaf | None:
        return self.data[0].shape.first if self.data else None


Shape = Leaf | Repeat | Record


def shape_of(node: Node, enums: frozenset[str]) -> Shape:
    return _shape(node.member.layout, node, enums)


def _shape(layout: Layout, node: Node, enums: frozenset[str]) -> Shape:
    match layout:
        case ArrayLayout():
            return Repeat(layout.length or None, layout.stride, _shape(layout.element, node, enums))
        case MatrixLayout():
            cell = _shape(layout.component, node, enums)
            vector = Repeat(layout.vector_length, layout.component.size, cell, "component")
            return Repeat(layout.vector_count, layout.stride, vector, layout.major)
        case VectorLayout():
            component = _shape(layout.component, node, enums)
            return Repeat(layout.length, layout.stride, component, "component")
        case ScalarLayout():
            kind: Kind = "integer" if node.declaration.type_name in enums else layout.scalar.kind
            return Leaf(kind, layout.size, layout.scalar.name)
        case PointerLayout():
            return Leaf("pointer", layout.size)
        case StructLayout() if node.language not in LANGUAGES and has_opaque_member(layout):
            return Leaf("opaque", layout.size, layout.name)
        case StructLayout():
            parts = [part for child in node.children for part in _parts(child, enums)]
            parts.sort(key=lambda part: (part.offset, part.shift))
            return Record(tuple(parts), layout.size, layout.align)
    return Record((), 0)


def _parts(node: Node, enums: frozenset[str]) -> list[Part]:
    member, shape = node.member, shape_of(node, enums)
    if member.bits and isinstance(shape, Leaf):
        bits = replace(shape, size=member.data_end - member.data_start, bits=member.bits.width)
        return [Part(member.name, member.data_start, bits, node, bits.size, member.bits.offset % 8)]
    part = Part(member.name, member.offset, shape, node, member.layout.size)
    if member.base:
        return inner_parts(part)
    is_last = node.parent is not None and node is node.parent.children[-1]
    is_open = isinstance(shape, Repeat) and shape.count is None
    return [part] if node.element.extent and (is_last or not is_open) else []


def inner_parts(part: Part) -> list[Part]:
    """The members of a record, as members of the record that holds it."""
    assert isinstance(part.shape, Record)
    return [replace(inner, offset=part.offset + inner.offset) for inner in part.shape.parts]


def has_bit_fields(record: Record) -> bool:
    return any(isinstance(part.shape, Leaf) and part.shape.bits for part in record.parts)


def _holds_bit_fields(shape: Shape) -> bool:
    """At any depth."""
    if isinstance(shape, Record):
        return any(_holds_bit_fields(part.shape) for part in shape.parts)
    return _holds_bit_fields(shape.element) if isinstance(shape, Repeat) else bool(shape.bits)


def holds_pointer(shape: Shape) -> bool:
    """Or may, being opaque. At any depth; a union does only if each of its members does."""
    if isinstance(shape, Record):
        return (all if shape.is_union else any)(holds_pointer(part.shape) for part in shape.data)
    if isinstance(shape, Repeat):
        return holds_pointer(shape.element)
    return shape.kind in ("pointer", "opaque")


def in_like_units(wanted: Record, held: Record, apart: Container[Part]) -> tuple[Record, Record]:
    """Where only one side has bit-fields, it gets whole units, which is how the other holds them.

    Inner structs count too, since the other side may spell them out. The units of the host's
    bit-fields that are `apart` stay as they are.
    """
    if _holds_bit_fields(wanted) and not _holds_bit_fields(held):
        return _in_whole_units_throughout(wanted), held
    if has_bit_fields(wanted) and not has_bit_fields(held):
        return in_whole_units(wanted, alone_too=True), held
    if has_bit_fields(held) and not has_bit_fields(wanted):
        structs = [part for part in wanted.parts if _holds_bit_fields(part.shape)]
        return wanted, in_whole_units(held, alone_too=False, spelled_out=structs, apart=apart)
    return wanted, held


def _in_whole_units_throughout(record: Record) -> Record:
    def converted(shape: Shape) -> Shape:
        if isinstance(shape, Repeat):
            return replace(shape, element=converted(shape.element))
        return _in_whole_units_throughout(shape) if isinstance(shape, Record) else shape

    parts = tuple(replace(part, shape=converted(part.shape)) for part in record.parts)
    return in_whole_units(replace(record, parts=parts), alone_too=True)


def in_whole_units(
    record: Record, alone_too: bool, spelled_out: Sequence[Part] = (), apart: Container[Part] = ()
) -> Record:
    """The bit-fields of one unit as one nameless integer, for a side that has no bit-fields.

    One narrow field alone leaves the rest of its unit undefined, so it counts only if `alone_too`.
    Those that lie in one of the other side's structs that are `spelled_out` stay as they are.
    """
    parts: list[Part] = []
    for is_bits, run in groupby(record.parts, lambda p: p.node.member.bits and (p.node.start,)):
        members = list(run)
        first, unit = members[0], members[0].node.member
        is_inner = any(each.offset <= first.offset < each.end for each in spelled_out)
        if not is_bits or not unit.bits or is_inner or any(each in apart for each in members):
            parts += members
        elif len(members) > 1 or alone_too or unit.bits.width == 8 * unit.layout.size:
            size = max(each.node.member.layout.size for each in members)
            offset = first.offset - unit.bits.offset // 8
            parts.append(Part("", offset, Leaf("integer", size), first.node, size))
        else:
            parts += members
    return replace(record, parts=tuple(parts))


def unwrapped(shape: Shape) -> Shape:
    """Without the structs that only wrap it: newtypes, `std::array`, a padded element."""
    while isinstance(shape, Record) and len(shape.data) == 1 and not shape.data[0].offset:
        shape = shape.data[0].shape
    return shape


def leaf_fits(wanted: Leaf, held: Leaf) -> bool:
    """Whether the second side's number is what the first side reads."""
    if wanted.bits != held.bits or (wanted.size != held.size and not wanted.bits):
        return False
    kinds = {wanted.kind, held.kind}
    if "opaque" in kinds:
        return False
    if kinds == {"float"}:
        return wanted.name == held.name
    if "float" in kinds:
        # Most hosts have no small floats, and keep their bits in an unsigned integer.
        return wanted.kind == "float" and wanted.size <= 2 and held.kind == "uint"
    return kinds != {"int", "uint"}
