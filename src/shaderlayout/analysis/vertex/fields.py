"""A host's vertex type as a flat list of fields, each of which is a named run of numbers.

A vector or a matrix is one field, however its library declares it. A nested struct with names of
its own gives a field for each of its members. Padding gives none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.check.shapes import (
    ArrayShape,
    ScalarShape,
    Shape,
    StructShape,
    shape_of,
)
from shaderlayout.analysis.member_names import is_storage_name, runs
from shaderlayout.shader.members import MemberInfo

_LARGEST_VERTEX = 4096  # No device's stride is longer, so no array is unrolled past it.


class Number(NamedTuple):
    offset: int
    shape: ScalarShape

    @property
    def end(self) -> int:
        return self.offset + self.shape.size


Numbers = tuple[Number, ...]


@dataclass(frozen=True, eq=False)
class Field:
    """`names` go from its own outward, as `pos` and `base_pos`. `rows` are a matrix's vectors."""

    names: tuple[str, ...]
    node: MemberInfo
    rows: tuple[Numbers, ...]

    @property
    def numbers(self) -> Numbers:
        return tuple(number for row in self.rows for number in row)

    @property
    def offset(self) -> int:
        return self.rows[0][0].offset

    @property
    def end(self) -> int:
        return self.rows[-1][-1].end

    @property
    def name(self) -> str:
        return self.node.path or self.node.name


def fields_of(host: Side) -> list[Field]:
    """The fields in the order of their bytes."""
    shape = shape_of(host.root, host.enums, frozenset())
    if isinstance(shape, ArrayShape) and shape.has_struct and not shape.count:
        shape = shape.element
    if isinstance(shape, StructShape):
        return list(_member_fields(shape, 0))
    return _fields(shape, 0, "", host.root)


def _member_fields(struct: StructShape, start: int) -> Iterator[Field]:
    members = struct.data
    if struct.is_union:
        members = (max(members, key=lambda member: (member.end, member.shape.numbers)),)
    end = 0
    for member in members:
        shape, offset = member.shape, member.offset
        if isinstance(shape, ScalarShape) and shape.bits:
            # Bit-fields spell out a packed format, which reads their whole word.
            size = member.node.member.layout.size
            shape, offset = ScalarShape("integer", size), offset - offset % size
        if offset >= end:
            yield from _fields(shape, start + offset, member.name, member.node)
            end = offset + shape.extent


def _fields(shape: Shape, offset: int, name: str, node: MemberInfo) -> list[Field]:
    if isinstance(shape, ScalarShape):
        return [Field((name,), node, ((Number(offset, shape),),))]
    if isinstance(shape, ArrayShape):
        starts = range(offset, _LARGEST_VERTEX, shape.stride or 1)[: shape.count or 1]
        elements = [_fields(shape.element, start, name, node) for start in starts]
        inner = [field for element in elements for field in element]
        return _joined(inner, name, node) if len(inner) == len(elements) else inner
    inner = list(_member_fields(shape, offset))
    names = [field.names[0] for field in inner]
    is_one_value = (
        len(inner) == 1
        or all(map(is_storage_name, names))
        or any(len(run.positions) == len(names) for run in runs(names))
    )
    if not name:
        return inner
    if is_one_value:
        return _joined(inner, name, node)
    return [
        Field((*each.names, f"{name}_{each.names[-1]}"), each.node, each.rows) for each in inner
    ]


def _joined(parts: Sequence[Field], name: str, node: MemberInfo) -> list[Field]:
    """Components as one vector, or vectors as one matrix."""
    rows = tuple(row for part in parts for row in part.rows)
    if all(len(row) == 1 for row in rows):
        rows = (tuple(row[0] for row in rows),)
    return [Field((name,), node, rows)] if parts else []
