"""Where two layouts put the members of one name at different bytes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from shaderlayout.types.layouts import (
    Layout,
    StructLayout,
    array_levels,
)
from shaderlayout.types.spelling import join
from shaderlayout.types.walk import spacing


class LayoutDifference(NamedTuple):
    """One way in which a second layout departs from a first, with the two numbers.

    `absent` is a member that the second lacks, `element_size` is of an array's innermost element,
    and `spacing` is any other stride or width. `positions` lead to the member through the first
    layout's structs, and `start` is the offset of the struct that holds it.
    """

    kind: Literal["absent", "offset", "length", "stride", "element_size", "spacing"]
    path: str
    positions: tuple[int, ...]
    start: int
    first: int = 0
    second: int = 0


def differences(first: Layout, second: Layout, path: str) -> Iterator[LayoutDifference]:
    """The differences between two layouts that are called `path`, causes before their effects."""
    seen: set[tuple[Layout, Layout]] = set()

    def visit(
        one: Layout, other: Layout, path: str, positions: tuple[int, ...], start: int, offset: int
    ) -> Iterator[LayoutDifference]:
        if one is other or (one, other) in seen:
            return
        seen.add((one, other))
        (levels, element), (other_levels, other_element) = array_levels(one), array_levels(other)
        if isinstance(element, StructLayout) and isinstance(other_element, StructLayout):
            by_name = defaultdict(list)  # Base classes and unnamed members share the empty name.
            for member in reversed(other_element.members):
                by_name[member.name].append(member)
            for position, member in enumerate(element.members):
                place = join(path, member.name), (*positions, position), start + offset
                if not by_name[member.name]:
                    yield LayoutDifference("absent", *place)
                    continue
                match = by_name[member.name].pop()
                if match.offset != member.offset:
                    yield LayoutDifference("offset", *place, member.offset, match.offset)
                yield from visit(member.layout, match.layout, *place, member.offset)
        place = path, positions, start
        for level, other_level in zip(reversed(levels), reversed(other_levels), strict=False):
            if level.length != other_level.length:
                lengths = level.length or 0, other_level.length or 0
                yield LayoutDifference("length", *place, *lengths)
            if level.length != 1 and level.stride != other_level.stride:
                yield LayoutDifference("stride", *place, level.stride, other_level.stride)
        if element.size != other_element.size and any(level.length != 1 for level in levels):
            yield LayoutDifference("element_size", *place, element.size, other_element.size)
        if spacing(one) != spacing(other):
            yield LayoutDifference("spacing", *place)

    return visit(first, second, path, (), 0, 0)
