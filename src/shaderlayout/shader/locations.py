"""Counting the locations of inputs and outputs. Buffer rules play no part here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from shaderlayout.diagnostics import LayoutError, codes, limits
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.rules.engine import compute_layout
from shaderlayout.rules.rule_sets import C
from shaderlayout.shader.entry_point import Slot
from shaderlayout.types.declared import Array, Major, Matrix, Pointer, Scalar, Struct, Type, Vector
from shaderlayout.types.layouts import ArrayLayout, Layout, MatrixLayout, StructLayout
from shaderlayout.types.numbers import ROW
from shaderlayout.types.spelling import join


class LocationPart(NamedTuple):
    """The part of a variable that one location holds. Its fields are those of `Slot`."""

    name: str
    scalar: Scalar
    width: int
    matrix: Major | None = None
    part_of: Type | None = None
    indices: tuple[int, ...] = ()


@lru_cache(maxsize=256)
def location_count(type: Type) -> int:
    """The number of locations that a variable of this type takes."""
    match type:
        case Vector():
            return -(-type.length // _components_in_location(type.scalar))
        case Matrix():
            return type.columns * location_count(Vector(type.scalar, type.rows))
        case Array():
            return (type.length or 0) * location_count(type.element)
        case Struct():
            return sum(location_count(field.type) for field in type.fields)
    return 1


def _components_in_location(scalar: Scalar) -> int:
    return 2 if scalar.size == 8 else 4


def location_parts(
    type: Type, name: str, taken: int = 0, *, split_wide: bool = True
) -> list[LocationPart]:
    """One part for each location of a variable, in order; a matrix goes by columns.

    `taken` is the number of locations that the stage already has, for the limit on them.
    A 64-bit vector of 3 or 4 takes two locations with `split_wide`, and otherwise one, as it does
    among the vertex inputs of OpenGL.
    """
    limits.LOCATIONS.check(taken + location_count(type))
    if isinstance(type, Vector) and location_count(type) == 1 and len(name) <= limits.NAME.most:
        return [LocationPart(name, type.scalar, type.length)]
    return list(_parts(type, name, split_wide))


def _parts(
    type: Type,
    name: str,
    split_wide: bool,
    part_of: Type | None = None,
    indices: tuple[int, ...] = (),
) -> Iterator[LocationPart]:
    limits.NAME.check(len(name))  # Each element of an array has its own copy.
    match type:
        case Scalar():
            yield LocationPart(name, type, 1, None, part_of, indices)
        case Pointer():
            yield LocationPart(name, Scalar("u64"), 1, None, part_of, indices)
        case Vector():
            most = _components_in_location(type.scalar) if split_wide else 4
            if type.length > most:
                part_of = part_of or type
            for first in range(0, type.length, most):
                width = min(most, type.length - first)
                yield LocationPart(name, type.scalar, width, None, part_of, indices)
        case Matrix():
            column = Vector(type.scalar, type.rows)
            for at in range(type.columns):
                for part in _parts(column, f"{name}[{at}]", split_wide, None, (*indices, at)):
                    yield part._replace(matrix="column", part_of=part_of or type)
        case Array():
            for at in range(type.length or 0) if location_count(type) else ():
                yield from _parts(
                    type.element, f"{name}[{at}]", split_wide, part_of or type, (*indices, at)
                )
        case Struct():
            for field in type.fields:
                yield from _parts(field.type, join(name, field.name), split_wide)
        case _:
            message = f"`{name}` is {indefinite(type)}, which cannot pass between stages"
            raise LayoutError(codes.INVALID_INTERFACE, message)


def captured_offsets(type: Type, start: int) -> Iterator[int]:
    """Where transform feedback writes each part. It packs data as C does."""
    return _part_offsets(compute_layout(type, C), start)


def _part_offsets(layout: Layout, start: int) -> Iterator[int]:
    if isinstance(layout, StructLayout):
        for member in layout.members:
            yield from _part_offsets(member.layout, start + member.offset)
    elif isinstance(layout, ArrayLayout):
        for index in range(layout.length or 0):
            yield from _part_offsets(layout.element, start + index * layout.stride)
    elif isinstance(layout, MatrixLayout):
        for index in range(layout.columns):
            yield from _part_offsets(layout.column, start + index * layout.stride)
    else:
        yield from range(start, start + layout.size, ROW)


def components(slot: Slot) -> range:
    """The 32-bit components of its location that a slot fills."""
    units = 2 if Scalar(slot.scalar).size == 8 else 1
    return range(slot.component, slot.component + units * slot.width)


def sorted_slots(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """The slots by location and component, then those with no location, then the built-ins."""

    def key(slot: Slot) -> tuple[int, ...]:
        if slot.location is None:
            return (2 if slot.builtin else 1,)
        return 0, slot.location, slot.component, slot.index

    return tuple(sorted(slots, key=key))


def number_outputs(outputs: Sequence[Slot]) -> tuple[Slot, ...]:
    """The outputs, with those that have no location put after the highest one that has."""
    free = count(1 + max((s.location for s in outputs if s.location is not None), default=-1))
    return sorted_slots(
        replace(slot, location=next(free)) if slot.location is None else slot for slot in outputs
    )


def check_overlaps(slots: Sequence[Slot]) -> None:
    """Refuse two inputs, or two outputs, that share a component of a location."""
    if len({slot.location for slot in slots}) == len(slots):
        return
    owners: dict[tuple[int, int, int], Slot] = {}
    for slot in slots:
        if slot.location is None:
            continue
        for component in components(slot):
            owner = owners.setdefault((slot.location, slot.index, component), slot)
            if owner is not slot:
                raise LayoutError(
                    codes.LOCATION_OVERLAP,
                    f"`{slot.name}` is at location {slot.location}, which `{owner.name}` takes",
                    slot.span,
                    notes=(
                        "a matrix takes a location for each column, an array for each element, "
                        "and a 64-bit vector of 3 or 4 takes two",
                    ),
                )
