"""Whether every number of one shape has a fitting number at the same byte in another."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from shaderlayout.analysis.check.shapes import Leaf, Record, Repeat, Shape, leaf_fits


class Hole(NamedTuple):
    """A number that is wanted at `offset`, and the one that lies there, if any."""

    offset: int
    wanted: Leaf
    held: Leaf | None


def first_hole(wanted: Shape, held: Shape, offset: int = 0) -> Hole | None:
    """`wanted` begins `offset` bytes into `held`."""
    if isinstance(wanted, Leaf):
        found = [inner for at, inner in _shapes_at(held, offset, 0) if at == offset]
        leaves = [each for each in found if isinstance(each, Leaf)]
        if any(leaf_fits(wanted, leaf) for leaf in leaves):
            return None
        return Hole(offset, wanted, next(iter(leaves), None))
    if isinstance(wanted, Record):
        holes = (first_hole(part.shape, held, offset + part.offset) for part in wanted.data)
        return next(filter(None, holes), None)
    index, count = 0, wanted.count or 1
    while index < count:
        start = offset + index * wanted.stride
        if skipped := _periodic_run(wanted, count - index, held, start):
            index += skipped
        elif hole := first_hole(wanted.element, held, start):
            return hole
        else:
            index += 1
    return None


def has_number_at(shape: Shape, byte: int) -> bool:
    return any(isinstance(inner, Leaf) for _, inner in _shapes_at(shape, byte, 0))


def _periodic_run(wanted: Repeat, most: int, held: Shape, offset: int) -> int:
    """How many elements from `offset` on are covered by one of `held`'s arrays, if many are.

    Two arrays fall into step after the least common multiple of their strides, so one such
    period speaks for all.
    """
    for start, array in _shapes_at(held, offset, 0):
        if not isinstance(array, Repeat) or not array.stride or not wanted.stride:
            continue
        spare = start + array.extent - offset - wanted.element.extent
        inside = most if array.count is None else min(most, spare // wanted.stride + 1)
        period = lcm(wanted.stride, array.stride) // wanted.stride
        starts = (offset - start + index * wanted.stride for index in range(period))
        if inside > period and not any(first_hole(wanted.element, array, at) for at in starts):
            return inside
    return 0


def _shapes_at(shape: Shape, byte: int, start: int) -> Iterator[tuple[int, Shape]]:
    """The shapes that hold a byte, outermost first, each with its start."""
    is_open = isinstance(shape, Repeat) and shape.count is None
    if byte < start or (byte >= start + shape.extent and not is_open):
        return
    yield start, shape
    if isinstance(shape, Repeat):
        index = (byte - start) // shape.stride if shape.stride else 0
        yield from _shapes_at(shape.element, byte, start + index * shape.stride)
    elif isinstance(shape, Record):
        end = bisect_right(shape.data, byte - start, key=lambda part: part.offset)
        for part in reversed(shape.data[:end]):
            yield from _shapes_at(part.shape, byte, start + part.offset)
            if part.offset < shape.data[end - 1].offset:
                break
