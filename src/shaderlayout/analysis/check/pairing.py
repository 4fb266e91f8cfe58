"""Which of the host's members stands for which of the shader's.

Names decide where there are any. What is left goes by order if both sides have the same list of
members, and otherwise by the bytes, which lets `float x, y, z;` stand for one vector.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from shaderlayout.analysis.check.coverage import first_hole, has_number_at
from shaderlayout.analysis.check.names import (
    bare_name,
    named_pieces,
    paired_by_name,
    resembles,
    shares_a_name,
)
from shaderlayout.analysis.check.shapes import (
    Leaf,
    Part,
    Record,
    Repeat,
    Shape,
    has_bit_fields,
    holds_pointer,
    in_like_units,
    inner_parts,
    unwrapped,
)
from shaderlayout.analysis.check.values import difference

_MOST_COMPARED = 100  # Each with each, so that a huge struct stays quick.


@dataclass
class Link:
    """A member of the shader, the distance from it to the next data, and the host's member for it.

    name, position  `held` is to be compared with it.
    spread          several members hold it, and `held` is a record of them.
    inside          it lies in `held`, which an earlier link has too.
    """

    wanted: Part
    room: int
    held: Part | None = None
    how: Literal["name", "position", "spread", "inside"] = "position"


class Pairing(NamedTuple):
    """`spare` are the host's members that stand for nothing, padding included."""

    links: list[Link]
    spare: list[Part]


def likely_swap(links: Sequence[Link]) -> tuple[Link, Part] | None:
    """A member paired by its position, and a host member whose name is more like its own."""
    unlike = [
        (link, link.held)
        for link in links
        if link.held and link.how == "position" and not resembles(link.wanted, link.held)
    ][:_MOST_COMPARED]
    swaps = (
        (link, held) for link, _ in unlike for _, held in unlike if resembles(link.wanted, held)
    )
    return next(swaps, None)


def pair_up(wanted: Record, held: Record, room: int) -> Pairing:
    wanted, held = in_like_units(wanted, held, _named_for_another_word(wanted, held))
    wants, has = _opened(_needed(wanted, held), list(held.parts))
    named = paired_by_name(wants, [part for part in has if part.shape.numbers])
    ends = [part.offset for part in wants[1:]] + [room]
    links = [
        Link(part, max(end - part.offset, part.shape.extent))
        for part, end in zip(wants, ends, strict=False)
    ]
    for link in links:
        if link.wanted in named:
            link.held, link.how = named[link.wanted], "name"
    taken = set(named.values())
    free = [part for part in has if part not in taken and not _is_blank(part)]
    free = _by_position(links, free)
    return Pairing(links, [p for p in has if p in free or (p not in taken and _is_blank(p))])


def _named_for_another_word(wanted: Record, held: Record) -> set[Part]:
    """The host's bit-fields whose namesake in the shader lies outside their unit."""
    if not has_bit_fields(held):
        return set()
    return {
        field
        for part, field in paired_by_name(wanted.data, held.data).items()
        if field.node.member.bits and not part.offset <= field.offset < part.end
    }


def _is_blank(part: Part) -> bool:
    return part.is_padding or not part.shape.numbers


def _needed(wanted: Record, held: Record) -> list[Part]:
    """The shader's padding needs no partner. But a number called `padding` can be data."""
    numbers = {part.name for part in held.parts if isinstance(part.shape, Leaf)}
    return [
        part
        for part in wanted.parts
        if not _is_blank(part)
        or (part.name == "padding" and part.name in numbers and isinstance(part.shape, Leaf))
    ]


def _opened(wanted: list[Part], held: list[Part]) -> tuple[list[Part], list[Part]]:
    """Both lists, with each struct that the other side spells out replaced by its members."""
    while True:
        named = paired_by_name(wanted, held)
        taken = {*named, *named.values()}
        wants = [part for part in wanted if part not in taken]
        has = [part for part in held if part not in taken and not _is_blank(part)]
        pieces = named_pieces(wanted, has)
        if found := _one_to_open([p for p in has if p not in pieces], wants, held, wanted):
            held = _with(held, *found)
        elif found := _spelled_out(wants, has) or _one_to_open(wants, has, wanted, held):
            wanted = _with(wanted, found[0], [part for part in found[1] if not _is_blank(part)])
        else:
            return wanted, held


def _one_to_open(
    unpaired: list[Part], others: list[Part], own: list[Part], all_others: list[Part]
) -> tuple[Part, list[Part]] | None:
    for part in unpaired:
        if not isinstance(part.shape, Record):
            continue
        inner = inner_parts(part)
        if part.shape.is_union:
            if chosen := [each for each in inner if _offers_a_name(each, others)]:
                return part, chosen[:1]
            continue
        facing = [other.shape for other in others if other.offset == part.offset]
        if not part.name or not any(_may_stand_for(shape, part.shape) for shape in facing):
            is_wrapper = sum(not _is_blank(each) for each in own) == 1 < len(all_others)
            if is_wrapper or _offers_a_name(replace(part, name=""), others):
                return part, inner
    return None


def _spelled_out(unpaired: list[Part], others: list[Part]) -> tuple[Part, list[Part]] | None:
    """A struct `fog` whose members the other side has as `fog_near` and `fogFar`."""
    names = {bare_name(other.name) for other in others}
    for part in unpaired:
        if part.name and isinstance(part.shape, Record) and not part.shape.is_union:
            inner = [each for each in inner_parts(part) if not _is_blank(each)]
            inner = [replace(each, name=f"{part.name}_{each.name}") for each in inner]
            if any(bare_name(each.name) in names for each in inner):
                return part, inner
    return None


def _may_stand_for(shape: Shape, record: Record) -> bool:
    """A `glm::mat4` is a struct too, but it may be only the first member of the one it faces."""
    return isinstance(shape, Record) and (
        shape.numbers >= record.numbers or shares_a_name(record.data, shape.data)
    )


def _offers_a_name(part: Part, others: list[Part]) -> bool:
    if part.name or not isinstance(part.shape, Record):
        return shares_a_name(others, [part])
    return any(_offers_a_name(inner, others) for inner in part.shape.data)


def _with(parts: list[Part], old: Part, new: list[Part]) -> list[Part]:
    kept = [part for part in parts if part is not old]
    return sorted(kept + new, key=lambda part: (part.offset, part.shift))


def _by_position(links: list[Link], free: list[Part]) -> list[Part]:
    """Fills in the links that have no partner, and returns what is still free."""
    waiting = [link for link in links if link.held is None]
    if len(waiting) == len(free) and all(map(_is_alike, waiting, free)):
        for link, part in zip(waiting, free, strict=True):
            link.held = part
        return []
    previous: Link | None = None
    for index, link in enumerate(links):
        if link.held is None:
            following = links[index + 1] if index + 1 < len(links) else None
            _find_partner(link, previous, following, free)
        elif link.how == "name":
            _extend_if_short(link, free)
        if link.held and link.how != "inside":
            previous = link
    return free


def _is_alike(link: Link, held: Part) -> bool:
    """As many numbers, or a few more to fill the row. Their type may be what is wrong."""
    wanted = link.wanted.shape
    if isinstance(wanted, Repeat) and wanted.count is None:
        return isinstance(unwrapped(held.shape), Repeat) or holds_pointer(held.shape)
    width = wanted.first.size if wanted.first else 1
    most = max(link.room, link.wanted.size + -link.wanted.size % 16 * (wanted.numbers > 2)) // width
    return wanted.numbers <= held.shape.numbers <= max(most, wanted.numbers)


def _find_partner(
    link: Link, previous: Link | None, following: Link | None, free: list[Part]
) -> None:
    wanted = link.wanted
    before = previous.held if previous else None
    if (
        previous
        and before
        and before.offset == previous.wanted.offset
        and wanted.offset < before.end
    ):
        is_claimed = any(_is_alike(link, part) and part.offset == before.end for part in free[:1])
        is_displaced = is_claimed and (following is None or following.held is not None)
        inside = wanted.offset - before.offset
        if not is_displaced and not first_hole(wanted.shape, before.shape, inside):
            link.held, link.how = before, "inside"
            previous.room = inside + link.room
            return
    facing = next((p for p in free if (p.offset, p.shift) == (wanted.offset, wanted.shift)), None)
    is_whole = facing is not None and (
        facing.shape.numbers >= wanted.shape.numbers or _is_alike(link, facing)
    )
    if not is_whole and _spread(link, facing, free):
        return
    after = before.offset if before else 0
    limit = following.held.offset if following and following.held else None
    near = [p for p in free if p.offset >= after and (limit is None or p.offset <= limit)]
    if not is_whole and near and _is_alike(link, near[0]):
        facing = near[0]
    if facing:
        link.held = facing
        free.remove(facing)


def _extend_if_short(link: Link, free: list[Part]) -> None:
    """`vec3 color; float alpha;` has all that a `vec4 color` needs."""
    wanted, held = link.wanted, link.held
    if not held or not free or held.offset != wanted.offset or held.end >= wanted.end:
        return
    if not wanted.shape.has_record:
        found = difference(wanted.shape, held.shape, link.room)
        is_short = found is not None and found.is_short
    else:
        is_short = isinstance(held.shape, Repeat) and held.shape.stride in _steps(wanted.shape)
    if is_short:
        _spread(link, held, free)


def _steps(shape: Shape) -> Iterator[int]:
    """The stride of an array, and that of the one inside if it is the only element."""
    if isinstance(shape, Repeat):
        yield shape.stride
        if shape.count == 1:
            yield from _steps(shape.element)


def _spread(link: Link, first: Part | None, free: list[Part]) -> bool:
    wanted = link.wanted
    if first is None or first.offset != wanted.offset:
        return False
    rest = [part for part in free if part is not first and first.offset < part.offset < wanted.end]
    parts = [replace(part, offset=part.offset - first.offset) for part in (first, *rest)]
    size = parts[-1].offset + parts[-1].size
    record = Record(tuple(parts), size)
    # One that begins in the padding between two items is out of step with them.
    in_step = [part for part in parts if has_number_at(wanted.shape, part.offset)]
    if not rest or first_hole(wanted.shape, Record(tuple(in_step), size)):
        return False
    link.held, link.how = replace(first, shape=record, size=size), "spread"
    free[:] = [part for part in free if part is not first and part not in rest]
    return True
