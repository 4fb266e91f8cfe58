"""Which members of a host's struct stand for which members of a shader's.

Equal names decide first, and then like names that contradict a position. What is left goes by
order if both sides have the same list of members, and otherwise by the bytes, which lets
`float x, y, z;` stand for one vector.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal, NamedTuple

from shaderlayout.analysis.check.bit_casts import as_read
from shaderlayout.analysis.check.bit_fields import with_comparable_bit_fields
from shaderlayout.analysis.check.coverage import first_uncovered, has_number_at, is_packed_form
from shaderlayout.analysis.check.crossings import crossings
from shaderlayout.analysis.check.namesakes import Members, flattened, paired_by_name
from shaderlayout.analysis.check.shapes import (
    ArrayShape,
    MemberShape,
    ScalarShape,
    Shape,
    StructShape,
    as_struct,
    has_bit_fields,
    holds_pointer,
    is_runtime_array,
    unwrapped,
)
from shaderlayout.analysis.check.values import difference
from shaderlayout.analysis.member_names import (
    PADDING_WORDS,
    has_padding_word,
    likeness,
    split_words,
)

_WORD = ScalarShape("uint", 4, "u32")


@dataclass(eq=False)
class MemberPair:
    """A shader's member, the distance from it to the next data, and the host's member for it.

    `host` is `None` if the host lacks the member. `how` says what the two are to each other:

    name      they have one name, or names that are more alike than their neighbours'.
    position  their names say nothing.
    spread    several of the host's members hold it, and `host` is a struct of them.
    shared    it is the first of several that lie in `host`, and its numbers are all there.
    inside    it lies in `host`, which an earlier pair has too, and its numbers are all there.
    """

    shader: MemberShape
    room: int
    host: MemberShape | None = None
    how: Literal["name", "position", "spread", "shared", "inside"] = "position"

    @property
    def host_members(self) -> Sequence[MemberShape]:
        """The members of the host that hold it, as they are declared."""
        if self.host and self.how == "spread" and isinstance(self.host.shape, StructShape):
            return self.host.shape.data
        return [self.host] if self.host else []

    @property
    def is_named(self) -> bool:
        """Whether the names say that the two members are the same data."""
        if self.host is None or self.how != "position":
            return self.how == "name"
        return likeness(self.shader.name, self.host.name).is_same


class Pairing(NamedTuple):
    """The pairs of one struct, in the shader's order.

    `spare` are the host's members that stand for nothing, padding included. `unread` are the
    shader's members that its code never reads, and for which the host has padding.
    """

    pairs: list[MemberPair]
    spare: list[MemberShape]
    unread: list[MemberShape]


def pair_members(shader: StructShape, host: StructShape, room: int, used: Set[str]) -> Pairing:
    """Pair the members of two structs.

    `room` is the distance to the shader's next data. `used` has the names that its code accesses.
    """
    shader, host = with_comparable_bit_fields(shader, host, _named_for_another_word(shader, host))
    in_shader, on_host = flattened(_data_members(shader, host, used), host.members)
    on_host = [_as_words(each) if _is_read_as_words(each, shader) else each for each in on_host]
    named = paired_by_name(in_shader, [member for member in on_host if member.shape.numbers])
    named = {
        member: partner
        for member, partner in named.items()
        if not _is_namesake_by_chance(member, partner, in_shader, named)
    }
    named |= _paired_by_like_names(in_shader, on_host, named)
    taken = set(named.values())
    rest = [member for member in on_host if member not in taken]
    rest = _with_filled_words(rest, [member for member in in_shader if member not in named])
    padding = _FreeMembers([member for member in rest if _is_host_padding(member)])
    free = [member for member in rest if not _is_host_padding(member)]
    needed, unread = [], []
    for member in in_shader:
        filler = padding.holding(member.offset)
        if member in named or member.name in used:
            needed.append(member)
            if member not in named and filler and has_padding_word(member.name):  # Yet it is read.
                padding.take(filler)
                free.append(replace(filler, is_padding=False))
        elif _ends_like_padding(member) or (has_padding_word(member.name) and (used or filler)):
            continue
        elif used and filler and member.name and not member.shape.has_struct:
            unread.append(member)
        else:
            needed.append(member)
    ends = [member.offset for member in needed[1:]] + [room]
    pairs = [
        MemberPair(member, max(end - member.offset, member.shape.extent))
        for member, end in zip(needed, ends, strict=False)
    ]
    for pair in pairs:
        if pair.shader in named:
            pair.host, pair.how = named[pair.shader], "name"
    pool = _FreeMembers(free)
    _pair_by_position(pairs, pool)
    return Pairing(pairs, sorted([*pool, *padding], key=lambda member: member.place), unread)


class _FreeMembers:
    """The host's members that are still free, in the order of their bytes."""

    def __init__(self, members: Members) -> None:
        self._members = sorted(members, key=lambda member: member.place)

    def __iter__(self) -> Iterator[MemberShape]:
        return iter(self._members)

    def _index(self, offset: int) -> int:
        return bisect_left(self._members, offset, key=lambda member: member.offset)

    def between(self, start: int, end: int) -> list[MemberShape]:
        return self._members[self._index(start) : self._index(end)]

    def first_from(self, offset: int) -> MemberShape | None:
        index = self._index(offset)
        return self._members[index] if index < len(self._members) else None

    def facing(self, member: MemberShape) -> MemberShape | None:
        here = self.between(member.offset, member.offset + 1)
        return next((each for each in here if each.place == member.place), None)

    def holding(self, byte: int) -> MemberShape | None:
        index = self._index(byte + 1) - 1
        found = self._members[index] if index >= 0 else None
        return found if found and byte < found.offset + found.size else None

    def take(self, *members: MemberShape) -> None:
        for member in members:
            del self._members[self._members.index(member, self._index(member.offset))]


def _as_words(member: MemberShape) -> MemberShape:
    return replace(member, shape=ArrayShape(-(-member.shape.extent // 4), 4, _WORD))


def _is_read_as_words(member: MemberShape, shader: StructShape) -> bool:
    """Whether a host's member is a union of unlike structs, at which the shader has only `uint`s.

    Shaders have no unions, so they take the bytes as words and convert them in code.
    """
    union = member.shape
    if not isinstance(union, StructShape) or not union.is_union:
        return False
    extents = {each.shape.extent for each in union.data if each.name and each.shape.has_struct}
    if len(extents) < 2 or holds_pointer(union) or any(e.shape.has_struct for e in shader.data):
        return False
    return not first_uncovered(_as_words(member).shape, shader, member.offset)


def _with_filled_words(host: list[MemberShape], shader: Members) -> list[MemberShape]:
    """Count the padding in `u8 a, b; u16 pad;` as a nameless piece of the shader's `uint` there."""
    words = {member.offset for member in shader if member.shape == _WORD}
    pieces = Counter(each.offset & ~3 for each in host if not _is_host_padding(each))
    return [
        replace(each, name="", is_padding=False)
        if _is_host_padding(each) and each.offset & ~3 in words and pieces[each.offset & ~3] > 1
        else each
        for each in host
    ]


def _is_namesake_by_chance(
    member: MemberShape, partner: MemberShape, shader: Members, named: Container[MemberShape]
) -> bool:
    """Whether a host's `float scale` is the shader's `float textScale` and not its `vec2 scale`.

    It is if the namesakes differ much in size, and the member at its own bytes fits it.
    """
    fewer, more = sorted((member.shape.numbers, partner.shape.numbers))
    return 2 * fewer <= more and any(
        each.place == partner.place
        and each not in named
        and each.shape == partner.shape
        and (alike := likeness(each.name, partner.name)).is_contained
        and not alike.is_doubtful
        for each in shader
    )


def _named_for_another_word(shader: StructShape, host: StructShape) -> set[MemberShape]:
    """The host's bit-fields whose namesake in the shader lies outside their unit."""
    if not has_bit_fields(host):
        return set()
    return {
        field
        for member, field in paired_by_name(shader.data, host.data).items()
        if field.node.member.bits and not member.offset <= field.offset < member.end
    }


def _data_members(shader: StructShape, host: StructShape, used: Set[str]) -> list[MemberShape]:
    """The shader's members that hold data.

    If no code shows what is used, a number that both sides call `padding` counts as data.
    """
    numbers = {member.name for member in host.members if isinstance(member.shape, ScalarShape)}
    is_in_doubt = not used and "padding" in numbers
    return [
        member
        for member in shader.members
        if member.is_data
        or (is_in_doubt and member.name == "padding" and isinstance(member.shape, ScalarShape))
    ]


def _ends_like_padding(member: MemberShape) -> bool:
    """Whether a name is like `lightPad` or `scenePadding0`. A `textPadding` may well be data."""
    *words, last = ["", *split_words(member.name)]
    return words[-1] in PADDING_WORDS if last.isdigit() else last in PADDING_WORDS - {"padding"}


def _is_host_padding(member: MemberShape) -> bool:
    return not member.is_data or _ends_like_padding(member)


def _paired_by_like_names(
    shader: Members, host: Members, named: dict[MemberShape, MemberShape]
) -> dict[MemberShape, MemberShape]:
    """The members whose names cross, where that leaves no doubt about their partners."""
    taken = {*named, *named.values()}
    in_shader = [member for member in shader if member not in taken]
    on_host = [member for member in host if member not in taken and member.is_data]
    if not in_shader or not on_host:
        return {}
    own = {*in_shader, *on_host}
    found = [
        (first.member, second.member)
        for first, second, *_ in crossings(as_struct(in_shader), as_struct(on_host), {})
        if first.is_member and second.is_member and {first.member, second.member} <= own
    ]
    claims = Counter(partner for _, partner in found)
    return {member: partner for member, partner in found if claims[partner] == 1}


def _pair_by_position(pairs: list[MemberPair], free: _FreeMembers) -> None:
    """Fill in the pairs that have no host's member yet."""
    for index, pair in enumerate(pairs):
        if pair.host is None:
            _pair_packed_words(pairs, index, free)
    waiting, members = [pair for pair in pairs if pair.host is None], list(free)
    if len(waiting) == len(members) and all(map(_is_alike, waiting, members)):
        for pair, member in zip(waiting, members, strict=True):
            pair.host = member
        free.take(*reversed(members))
        return
    previous: MemberPair | None = None
    for index, pair in enumerate(pairs):
        following = pairs[index + 1] if index + 1 < len(pairs) else None
        if pair.host is None:
            if not (previous and _pair_inside(pair, previous, following, free)):
                _find_partner(pair, previous, following, free)
        elif pair.how == "name":
            _extend_if_short(pair, free)
        if pair.host and pair.how != "inside":
            previous = pair


def _pair_packed_words(pairs: Sequence[MemberPair], index: int, free: _FreeMembers) -> None:
    """Pair `uint lo, hi;` with one 64-bit integer, or one `uint` with four loose bytes."""
    pair = pairs[index]
    shader, facing = pair.shader, free.facing(pair.shader)
    if facing is None or likeness(shader.name, facing.name).is_same:
        return
    if facing.end < shader.end:
        pieces = free.between(shader.offset, shader.end)
        if is_packed_form(shader.shape, as_struct(pieces, shader.offset)):
            _spread_over(pair, pieces, free)
    elif facing.end > shader.end:
        later = (pairs[at] for at in range(index, len(pairs)))
        group = list(takewhile(lambda p: p.host is None and p.shader.offset < facing.end, later))
        if is_packed_form(as_struct([p.shader for p in group], shader.offset), facing.shape):
            for each in group:
                each.host, each.how = facing, "shared" if each is pair else "inside"
            free.take(facing)


def _is_alike(pair: MemberPair, host: MemberShape) -> bool:
    """Whether the host has as many numbers, or a few more to fill the row, of whatever type."""
    shader = pair.shader.shape
    if is_runtime_array(shader):
        return isinstance(unwrapped(host.shape), ArrayShape) or holds_pointer(host.shape)
    size = pair.shader.size + (-pair.shader.size % 16 if shader.numbers > 2 else 0)
    most = max(pair.room, size) // (shader.first.size if shader.first else 1)
    is_as_many = shader.numbers <= host.shape.numbers <= max(most, shader.numbers)
    return is_as_many or is_packed_form(shader, host.shape)


def _pair_inside(
    pair: MemberPair, previous: MemberPair, following: MemberPair | None, free: _FreeMembers
) -> bool:
    """Pair a member with the rest of the previous pair's host member, if its numbers are there."""
    shader, holder = pair.shader, previous.host
    if not holder or holder.offset != previous.shader.offset or shader.offset >= holder.end:
        return False
    after = free.first_from(holder.end)
    is_claimed = after is not None and after.offset == holder.end and _is_alike(pair, after)
    if is_claimed and (following is None or following.host is not None):
        return False  # Its own member comes next, pushed along by one that is too long.
    start = shader.offset - holder.offset
    if not _lies_in(shader.shape, holder.shape, start):
        return False
    pair.host, pair.how = holder, "inside"
    previous.room = start + pair.room
    if previous.how in ("position", "shared") and not previous.is_named:
        is_covered = _lies_in(previous.shader.shape, holder.shape, 0)
        is_shared = is_covered and holder.shape.extent <= previous.room
        previous.how = "shared" if is_shared else "position"
    return True


def _lies_in(shader: Shape, host: Shape, start: int) -> bool:
    """Whether the host has a value's numbers from `start` on. A vector may not span two rows."""
    array = unwrapped(host)
    is_vector = isinstance(shader, ArrayShape) and shader.item == "component"
    if is_vector and isinstance(array, ArrayShape) and array.stride and array.element.numbers > 1:
        inside = start % array.stride
        if inside and inside + shader.extent > array.stride:
            return False
    return not first_uncovered(shader, host, start)


def _find_partner(
    pair: MemberPair, previous: MemberPair | None, following: MemberPair | None, free: _FreeMembers
) -> None:
    """Pair a member with what lies at its bytes, or else with the next member that is alike."""
    facing = free.facing(pair.shader)
    is_whole = facing is not None and (
        facing.shape.numbers >= pair.shader.shape.numbers or _is_alike(pair, facing)
    )
    if not is_whole:
        if facing and _spread(pair, facing, free):
            return
        near = free.first_from(previous.host.offset if previous and previous.host else 0)
        if facing and near is facing:
            near = _displaced(pair, facing, free) or near
        is_in_order = near and not (
            following and following.host and near.offset > following.host.offset
        )
        if near and is_in_order and _is_alike(pair, near):
            facing = near
    if facing:
        pair.host = facing
        free.take(facing)


def _extend_if_short(pair: MemberPair, free: _FreeMembers) -> None:
    """Let the next members complete a short one: `vec3 color; float alpha;` for `vec4 color`."""
    shader, host = pair.shader, pair.host
    if not host or host.offset != shader.offset or not free.between(host.end, shader.end):
        return
    if not shader.shape.has_struct:
        found = difference(shader.shape, host.shape, pair.room)
        is_short = found is not None and found.is_short
    else:
        is_short = isinstance(host.shape, ArrayShape) and host.shape.stride in _steps(shader.shape)
    if is_short:
        _spread(pair, host, free)


def _steps(shape: Shape) -> Iterator[int]:
    """The stride of an array, and that of the one inside if it is the only element."""
    if isinstance(shape, ArrayShape):
        yield shape.stride
        if shape.count == 1:
            yield from _steps(shape.element)


def _displaced(pair: MemberPair, first: MemberShape, free: _FreeMembers) -> MemberShape | None:
    """A host's member that starts inside the shader's, after `first`, and could be all of it.

    In `float added; float matrix[16];` the array is the matrix, 4 bytes late, and no part of it.
    """
    later = free.between(first.offset + 1, pair.shader.end)
    overhanging = (each for each in later if each.end > pair.shader.end)
    return next((each for each in overhanging if _is_alike(pair, each)), None)


def _spread(pair: MemberPair, first: MemberShape, free: _FreeMembers) -> bool:
    """Pair a member with `first` and the free members after it, if they have all its numbers."""
    shader = pair.shader
    if _displaced(pair, first, free):
        return False
    pieces = [first, *free.between(first.offset + 1, shader.end)]
    # A piece that begins in the padding between two items is out of step with them.
    in_step = [each for each in pieces if has_number_at(shader.shape, each.offset - shader.offset)]
    in_step = [as_read(shader, each) for each in in_step]
    if len(pieces) == 1 or first_uncovered(shader.shape, as_struct(in_step, shader.offset)):
        return False
    _spread_over(pair, pieces, free)
    return True


def _spread_over(pair: MemberPair, pieces: list[MemberShape], free: _FreeMembers) -> None:
    free.take(*(piece for piece in pieces if piece is not pair.host))
    struct = as_struct(pieces, pieces[0].offset)
    pair.host, pair.how = replace(pieces[0], shape=struct, size=struct.size), "spread"
