"""Comparing a scalar, a vector, a matrix or an array of them with whatever the host has there.

Coverage alone is too kind: `float[2][4]` has a float wherever a std430 `vec2[2]` wants one, and
the second vector is wrong all the same. So where the two sides count their items alike, their
strides must agree too, and coverage decides only where one side groups its numbers differently.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from shaderlayout.analysis.check.coverage import first_hole
from shaderlayout.analysis.check.names import bare_name
from shaderlayout.analysis.check.shapes import (
    Leaf,
    Record,
    Repeat,
    Shape,
    has_bit_fields,
    in_whole_units,
    leaf_fits,
)
from shaderlayout.diagnostics.wording import article, counted, indefinite

_COMPONENT_NAMES = ("xyzw", "rgba")


class Difference(NamedTuple):
    """Reads as: `member` `verb` `held` on the host and `wanted` in the shader.

    `sound_bytes` are those at the member's start that are right all the same.
    """

    code: str
    verb: str
    held: str
    wanted: str
    is_short: bool = False
    sound_bytes: int = 0


def difference(wanted: Shape, held: Shape, room: int) -> Difference | None:
    """`room` is the distance to the shader's next data: the host may fill it as it likes."""
    held = _without_wrappers(held)
    if swapped := swapped_components(wanted, held):
        return swapped
    if isinstance(held, Record) and held.is_union:
        found = [difference(wanted, part.shape, room) for part in held.data]
        return found[0] if all(found) else None
    held = _evenly_spaced(held)
    if wanted == held:
        return None
    if isinstance(wanted, Repeat) and isinstance(held, Repeat):
        return _between_repeats(wanted, held, room)
    if isinstance(wanted, Repeat) and wanted.count in (1, None):
        return difference(wanted.element, held, room if wanted.count else wanted.stride)
    return _by_coverage(wanted, held, room)


def _without_wrappers(shape: Shape) -> Shape:
    while True:
        if isinstance(shape, Record) and has_bit_fields(shape):
            shape = in_whole_units(shape, alone_too=False)
        if not isinstance(shape, Record) or len(shape.data) != 1 or shape.data[0].offset:
            return shape
        shape = shape.data[0].shape


def _evenly_spaced(shape: Shape) -> Shape:
    """`{ x, y, z }` or `{ x_axis, y_axis, z_axis }` as the array that it is."""
    if not isinstance(shape, Record) or len(shape.data) < 2 or shape.data[0].offset:
        return shape
    if shape.data[-1].name.endswith("_last"):  # These are pieces, which may cut its items anywhere.
        return shape
    steps = {second.offset - first.offset for first, second in pairwise(shape.data)}
    layouts = {part.node.member.layout for part in shape.data}
    if len(steps) == 1 and len(layouts) == 1:
        return Repeat(len(shape.data), steps.pop(), shape.data[0].shape)
    return shape


def swapped_components(wanted: Shape, held: Shape) -> Difference | None:
    """A union is at fault only if none of its members has the usual order."""
    if not isinstance(wanted, Repeat) or wanted.item != "component":
        return None
    orders = list(_component_orders(held))
    if not orders or any(own == usual for own, usual in orders):
        return None
    own, usual = orders[0]
    sound = next(at for at, letter in enumerate(own) if letter != usual[at]) * wanted.stride
    words = "has the order", ", ".join(own), ", ".join(usual)
    return Difference("member-order", *words, sound_bytes=sound)


def _component_orders(shape: Shape) -> Iterator[tuple[str, str]]:
    """The letters of members such as `x`, `X`, `m_x` or `rotX`, and their usual order."""
    shape = _without_wrappers(shape)
    if isinstance(shape, Record) and shape.is_union:
        for part in shape.data:
            yield from _component_orders(part.shape)
    elif isinstance(shape, Record):
        names = [bare_name(part.name) for part in shape.data]
        if all(names) and len({name[:-1] for name in names}) == 1:
            own = "".join(name[-1] for name in names)
            usual = (letters[: len(own)] for letters in _COMPONENT_NAMES)
            yield from ((own, each) for each in usual if sorted(each) == sorted(own))


def _between_repeats(wanted: Repeat, held: Repeat, room: int) -> Difference | None:
    if wanted.first != held.first and (wrong := _wrong_number(wanted, held)):
        return wrong
    if wanted.count == 1 and (held.count != 1 or wanted.element.numbers > held.element.numbers):
        return difference(wanted.element, held, room)
    if held.count == 1 and wanted.count not in (1, None):
        if wanted.numbers <= held.numbers:
            return difference(wanted, held.element, room)
        return _wrong_count(wanted, held)
    if wanted.stride == held.stride or wanted.count == held.count == 1:
        inner = difference(wanted.element, held.element, wanted.stride)
        return (inner and inner._replace(is_short=False)) or _wrong_count(wanted, held, room)
    is_regrouped = wanted.element.numbers != held.element.numbers or wanted.count is not None
    if is_regrouped and (wanted.count != held.count or wanted.count is None):
        if _is_transposed(wanted, held):
            return _transposed(wanted, held)
        if _regroups(wanted, held, room):
            return None
    if wanted.count != held.count and wanted.element.numbers != held.element.numbers:
        if wanted.count and held.count and held.numbers < wanted.numbers:
            return _wrong_amount(wanted, held)
        if wanted.item != "element" or wanted.count:
            if wanted.numbers == held.numbers:
                return _by_coverage(wanted, held, 0) or wrong_stride(wanted, held.stride)
            return _by_coverage(wanted, held, 0) or _wrong_amount(wanted, held)
    return wrong_stride(wanted, held.stride)


def _regroups(wanted: Repeat, held: Repeat, room: int) -> bool:
    """Whether the host has the same numbers in longer or shorter groups, as `float[12]` does."""
    finer, coarser = sorted((wanted.stride, held.stride))
    if not finer or coarser % finer:
        return False
    if wanted.count is None:
        is_whole = held.count is None or held.count * held.stride % wanted.stride == 0
        sample = replace(wanted, count=2), replace(held, count=None)
        return is_whole and held.stride == finer and not first_hole(*sample)
    if held.stride == coarser and held.numbers - held.element.numbers >= wanted.numbers:
        return False  # Whole groups are left over, so it is the stride that is wrong.
    return held.extent <= max(room, wanted.count * wanted.stride) and not first_hole(wanted, held)


def _is_transposed(wanted: Repeat, held: Repeat) -> bool:
    inner = _evenly_spaced(_without_wrappers(held.element))
    return (
        wanted.item in ("column", "row")
        and isinstance(inner, Repeat)
        and (held.count, inner.count) == (wanted.element.numbers, wanted.count)
    )


def _transposed(wanted: Repeat, held: Repeat) -> Difference:
    return Difference(
        "shape-mismatch",
        "is",
        f"{held.count} vectors of {wanted.count}",
        f"{wanted.count} {wanted.item}s of {held.count}",
        sound_bytes=min(wanted.stride, held.stride),
    )


def wrong_stride(wanted: Repeat, stride: int) -> Difference:
    words = f"has its {wanted.item}s", f"{stride} bytes apart", f"{wanted.stride} apart"
    return Difference("stride-mismatch", *words, sound_bytes=min(stride, wanted.stride))


def _wrong_count(wanted: Repeat, held: Repeat, room: int = 0) -> Difference | None:
    if wanted.count is None or held.count is None or wanted.count == held.count:
        return None
    if held.count > wanted.count and held.extent <= room:
        return None
    return wrong_length(wanted, held.count)


def wrong_length(wanted: Repeat, count: int) -> Difference:
    code = "length-mismatch" if wanted.item == "element" else "shape-mismatch"
    is_short = count < (wanted.count or 0)
    sound = min(count, wanted.count or count) * wanted.stride
    return Difference(code, "has", counted(count, wanted.item), str(wanted.count), is_short, sound)


def _wrong_amount(wanted: Shape, held: Shape) -> Difference:
    is_short = held.numbers < wanted.numbers and wanted.numbers * _width(wanted) == wanted.extent
    amounts = counted(held.numbers, "number"), str(wanted.numbers)
    sound = min(wanted.extent, held.extent)
    return Difference("shape-mismatch", "holds", *amounts, is_short, sound)


def _width(shape: Shape) -> int:
    return shape.first.size if shape.first else 0


def _wrong_number(wanted: Shape, held: Shape) -> Difference | None:
    """A wrong scalar type explains every stride that follows from it, so it is looked for first."""
    first = wanted.first
    hole = first and first_hole(first, held)
    return wrong_leaf(hole.wanted, hole.held, wanted is first) if hole and hole.held else None


def _by_coverage(wanted: Shape, held: Shape, room: int) -> Difference | None:
    if wrong := _wrong_number(wanted, held):
        return wrong
    hole = first_hole(wanted, held)
    if hole is None:
        return None if held.extent <= max(room, wanted.extent) else _wrong_amount(wanted, held)
    if hole.held:
        wrong = wrong_leaf(hole.wanted, hole.held, False)
        return wrong and wrong._replace(sound_bytes=hole.offset)
    if held.numbers < wanted.numbers:
        return _wrong_amount(wanted, held)
    if isinstance(wanted, Repeat) and wanted.count and wanted.numbers == held.numbers:
        stride, rest = divmod(held.extent, wanted.count)
        if not rest and stride != wanted.stride:
            return wrong_stride(wanted, stride)
    words = "has", f"no data at its byte {hole.offset}", _described(hole.wanted, True)
    return Difference("shape-mismatch", *words, sound_bytes=hole.offset)


def wrong_leaf(wanted: Leaf, held: Leaf, is_single: bool = True) -> Difference | None:
    if leaf_fits(wanted, held):
        return None
    code = "type-mismatch"
    if held.kind == "opaque":
        name = held.name.partition("<")[0]
        what = f"a {name[1:-1]}" if name.startswith("(") else indefinite(name)
        return Difference(code, "holds", f"{what}, not plain data,", _described(wanted, is_single))
    if held.kind == "bool" or wanted.kind == "bool":
        code = "bool-size" if wanted.size != held.size else code
    elif {wanted.kind, held.kind} == {"int", "uint"} and leaf_fits(
        replace(wanted, kind=held.kind), held
    ):
        code = "sign-mismatch"
    words = _described(held, is_single), _described(wanted, is_single)
    return Difference(code, "is" if is_single else "holds", *words)


def _described(leaf: Leaf, is_single: bool) -> str:
    nouns = {"int": "signed integer", "uint": "unsigned integer"}
    noun = nouns.get(leaf.kind, leaf.kind)
    if leaf.kind == "float" and leaf.name not in ("f16", "f32", "f64"):
        noun = leaf.name
    size = f"{leaf.bits}-bit" if leaf.bits else f"{leaf.size}-byte"
    return f"{article(size)} {size} {noun}" if is_single else f"{size} {noun}s"
