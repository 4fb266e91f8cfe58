"""Planning the edits that put one host struct right.

One edit moves every member after it, so the plan follows where each will land once the edits
before it are made. A member that then falls into place needs no edit of its own.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count, islice
from operator import attrgetter
from typing import Any, NamedTuple

from shaderlayout.analysis.check import host_syntax
from shaderlayout.analysis.check.matching import StructMatch
from shaderlayout.analysis.check.pairing import MemberPair
from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.check.shapes import MemberShape, ScalarShape, has_bit_fields
from shaderlayout.diagnostics import TextSpan
from shaderlayout.diagnostics.edits import Action, Step
from shaderlayout.shader.host_languages import CSHARP, HOST_LANGUAGES, NUMPY, RUST
from shaderlayout.types.layouts import Layout
from shaderlayout.types.numbers import round_up
from shaderlayout.types.spelling import subscripts

_PACKING = re.compile(r"pragma\W+pack|\bpacked\b", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


class NoRepair(Exception):
    """No small edit is known to help."""


class PlacedMember(NamedTuple):
    """A host member as the edits so far leave it. `inner` plans for it if it is a struct."""

    pair: MemberPair
    member: MemberShape
    size: int
    align: int
    inner: RepairPlan | None = None
    redeclared: bool = False


class RepairPlan:
    """The edits to one of the host's structs, made member by member in the shader's order.

    A method raises `NoRepair` where no small edit helps. In a struct that the shader declares too,
    the only edit is to fill the shader's own gaps with floats, which moves nothing there.
    """

    def __init__(self, match: StructMatch, shader: Side, host_side: Side) -> None:
        host, language = match.host_struct, HOST_LANGUAGES.get(match.host.node.language)
        self._shader, self._host = match.shader_struct, host
        self._language, self._layout = language, match.host.node.element
        self._resized: list[tuple[Layout, int]] = []
        self._spare = deque(match.pairing.spare)
        members = [*(pair.host for pair in match.pairing.pairs if pair.host), *self._spare]
        # The struct whose declaration is edited. It is an inner one if the host only wraps that.
        holders = {member.node.parent for member in members}
        self._holder = holders.pop() if len(holders) == 1 else match.host.node
        self._is_shared = any(shader.declares(each.node.declaration.span) for each in members)
        span = members[0].node.declaration.span if members else None
        self._source = span.source.text if isinstance(span, TextSpan) else ""
        self._padding_numbers = count()
        self._has_bit_fields = has_bit_fields(host)
        self._names = {member.name for member in (*host.members, *members)}
        self._previous: PlacedMember | None = None
        self._anchor: MemberShape | None = None  # The last of the host's own members so far.
        self._end = 0  # Of the members so far, after the edits.
        self._old_end = 0
        self._align = 1
        self._edits: list[Step] = []
        self._is_edited = self._is_reordered = False
        self._swapped: dict[MemberShape, int] = {}
        self._size: int | None = None  # The size that `resize` gave it.
        self.is_usable = language is not None  # A second shader gets no edits.
        # A dtype with gaps that no alignment explains was given its offsets one by one.
        tight = sum(member.size for member in host.members)
        self.states_offsets = language is NUMPY and host.align == 1 and tight != host.size
        self.states_offsets |= self._layout in host_side.explicit_layouts
        self._is_serialized = host_side.is_serialized
        # C#'s `Size` keeps a struct at least that large, whatever becomes of its members.
        has_size = language is CSHARP and host.size > round_up(_after(0, host.members), host.align)
        self._least_size = host.size if has_size else 0
        if language in (CSHARP, RUST) and host_side.declaration.span and not span:
            self.is_usable = False  # It is a library's type, which the user cannot edit.

    def take_edits(self) -> list[Step]:
        """The steps that were planned since the last call."""
        edits, self._edits = self._edits, []
        return edits

    def take_resized(self) -> list[tuple[Layout, int]]:
        """The struct types that the latest edits resize, with their new sizes."""
        resized, self._resized = self._resized, []
        return resized

    @property
    def align(self) -> int:
        own = max((member.align for member in self._host.members), default=1)
        if not self._is_edited or self._host.align > own:
            return max(self._host.align, self._align)
        return max([self._align, *(member.align for member in self._spare)])

    @property
    def size(self) -> int:
        if self._size is not None:
            return self._size
        if self.states_offsets or not self._is_edited:
            return self._host.size
        return max(self._least_size, round_up(_after(self._end, self._spare), self.align))

    def _is_own(self, member: MemberShape) -> bool:
        """Whether the struct declares a member itself, not in a base, union or inner struct."""
        return member.node.parent is self._holder and not member.is_in_union

    def _edit(self, action: Action, member: MemberShape, text: str = "", **facts: Any) -> None:
        is_stated = action in ("offset", "itemsize", "size", "replace")
        if not member.name or self._has_bit_fields or (self.states_offsets and not is_stated):
            raise NoRepair
        if self._is_shared and action not in ("before", "after"):
            raise NoRepair
        if not self._is_own(member) and action not in ("replace", "swap"):
            raise NoRepair
        self._is_edited = True
        self._edits.append(Step(action, member.name, member.node.declaration.span, text, **facts))

    def _plain(self, pair: MemberPair, member: MemberShape) -> tuple[str, PlacedMember]:
        form = host_syntax.plain_array(pair.shader.shape, pair.room)
        if form is None or self._is_shared or not _IDENTIFIER.fullmatch(member.name):
            raise NoRepair
        if self._is_serialized and (form.lengths or form.size != 4):
            raise NoRepair  # encase has no narrow numbers, and does not align arrays as vectors.
        align = min(form.scalar.size, self._max_align)
        placed = PlacedMember(pair, member, form.size, align, redeclared=True)
        if self._language is not CSHARP:
            glm = host_syntax.glm_matrix(member.node.type_name, member.name, form)
            return glm or self._declaration(member.name, form), placed
        is_host_member = member.node.language == CSHARP.name
        old_type = member.node.type_name if is_host_member else ""
        vector = host_syntax.csharp_vector(old_type, member.name, form)
        if not is_host_member:
            vector = host_syntax.csharp_new_member(
                member.name, form, self._source, self.states_offsets
            )
        attribute = f"[FieldOffset({pair.shader.offset})] " if self.states_offsets else ""
        return attribute + (vector or self._declaration(member.name, form)), placed

    def _declaration(self, name: str, form: host_syntax.PlainArray) -> str:
        text = self._language and host_syntax.declaration(self._language, name, form, self._source)
        if not text:
            raise NoRepair
        return text

    @cached_property
    def _max_align(self) -> int:
        is_packed = any(
            member.align < member.node.member.layout.align for member in self._host.members
        )
        return self._host.align if is_packed else 1 << 30

    def redeclare(self, pair: MemberPair, member: MemberShape) -> PlacedMember:
        """Give a member the plain type that has the shader's numbers at the shader's bytes."""
        if pair.how in ("spread", "shared"):
            raise NoRepair
        text, placed = self._plain(pair, member)
        self._edit("replace", member, text)
        return placed

    def reorder(self, pairs: list[MemberPair]) -> None:
        """Swap two members of one size, or else declare all anew without the old padding."""
        if self.states_offsets:
            return
        placed = [pair for pair in pairs if pair.host and pair.how != "inside"]
        members = [pair.host for pair in placed if pair.host]
        as_declared = sorted(members, key=lambda member: member.place)
        if any(pair.how == "spread" for pair in placed):
            raise NoRepair
        first, *others = [a for a, b in zip(members, as_declared, strict=True) if a is not b]
        if [_slot(first)] == [_slot(each) for each in others] and not first.is_in_union:
            self._edit("swap", first, others[0].name)
            self._swapped = {first: others[0].offset, others[0]: first.offset}
            return
        kept = [member for member in self._spare if not member.is_padding]
        if not all(self._is_own(member) and member.name for member in members + kept):
            raise NoRepair
        for member in self._spare:
            if member.is_padding:
                self._edit("remove", member, is_padding=True)
        order = tuple(member.name for member in members + kept)
        self._edit("order", first, ", ".join(f"`{name}`" for name in order), order=order)
        self._spare = deque(replace(member, offset=1 << 62) for member in kept)
        self._is_reordered, self._old_end = True, -1

    def place(self, placed: PlacedMember) -> None:
        """Bring the next member to the shader's offset."""
        member, target = placed.member, placed.pair.shader.offset
        if placed.size != member.size or placed.align != member.align:
            self._is_edited = True
        offset = self._swapped.get(member, member.offset)
        fillers = self._fillers(offset)
        is_unmoved = self._end == self._old_end and placed.align == member.align
        if not self._is_own(member) and not (is_unmoved and placed.size == member.size):
            raise NoRepair  # The base, union or struct around it has its own size.
        lands = offset if is_unmoved else round_up(_after(self._end, fillers), placed.align)
        if self.states_offsets:
            self._make_room(target, [])
            if member.offset != target:
                self._edit("offset", member, str(target))
        elif lands != target:
            placed = self._move(placed, fillers, target)
        self._old_end = -1 if self._is_reordered else offset + member.size
        self._anchor = member
        self._settle(placed, fillers)

    def _settle(self, placed: PlacedMember, fillers: list[MemberShape]) -> None:
        self._previous = placed
        self._end = placed.pair.shader.offset + placed.size
        self._align = max([self._align, placed.align, *(each.align for each in fillers)])

    def _fillers(self, offset: int) -> list[MemberShape]:
        """Take the spare members that come before an offset."""
        fillers = []
        while self._spare and self._spare[0].offset < offset:
            fillers.append(self._spare.popleft())
        return fillers

    def _move(self, placed: PlacedMember, fillers: list[MemberShape], target: int) -> PlacedMember:
        if target % placed.align:
            placed = self.redeclare(placed.pair, placed.member)
        if self._is_shared:
            self._fill_previous()
        start = self._make_room(target, fillers)
        if round_up(start, placed.align) == target:
            return placed
        align = placed.pair.shader.node.member.align
        keyword = self._language and self._language.align_keyword
        if keyword and round_up(start, align) == target and self._may_align(placed, align):
            node = placed.member.node
            lengths = subscripts(tuple(level.length for level in node.levels))
            alignment = f"{keyword}({align})"
            text = f"{alignment} {node.declaration.type_name} {placed.member.name}{lengths};"
            self._edit("replace", placed.member, text, alignment=alignment)
            return placed._replace(align=align)
        self._edit("before", placed.member, self._padding(start, target), is_padding=True)
        return placed

    def _fill_previous(self) -> None:
        """Bring the previous member to its size in the shader, where floats after it would move."""
        previous = self._previous
        size = previous.pair.shader.node.member.size if previous else 0
        if previous and previous.size < size:
            self._resize_previous(previous, size)

    def _resize_previous(self, previous: PlacedMember, size: int) -> None:
        if previous.inner:
            previous.inner.resize(size)
            self._edits += previous.inner.take_edits()
            self._resized += previous.inner.take_resized()
            self._is_edited = True
        else:
            size = self.redeclare(previous.pair, previous.member).size
        self._end = previous.pair.shader.offset + size

    def _may_align(self, placed: PlacedMember, align: int) -> bool:
        """Whether `alignas` will do. It raises the struct's alignment, and packing overrules it."""
        declaration = placed.member.node.declaration
        return (
            not placed.redeclared
            and not self._is_shared
            and align <= self._shader.align
            and self._shader.size % align == 0
            and placed.pair.how != "spread"
            and "(" not in declaration.type_name
            and self._honours_alignas
        )

    @cached_property
    def _honours_alignas(self) -> bool:
        return bool(self._source) and not _PACKING.search(self._source)

    def _padding(self, start: int, end: int) -> str:
        if self._is_serialized:
            raise NoRepair  # encase adds the padding, and cannot write an array of bytes.
        if self._language is CSHARP:
            has_words = end % 4 == 0 and self._host.align >= 4
            names = (self._new_name("_pad") for _ in count())
            if loose_fields := host_syntax.csharp_padding(end - start, has_words, names):
                return loose_fields
        if not self._is_shared:
            padding = host_syntax.PlainArray(ScalarShape("uint", 1), (end - start,), end - start)
            return self._declaration(self._new_name("_pad"), padding)
        if start % 4 or end % 4 or not self._anchor:
            raise NoRepair
        # An array would take a row for each element, and a cbuffer's names are global.
        stem = f"_pad_{self._anchor.name.strip('_')}"
        return " ".join(f"float {self._new_name(stem)};" for _ in range(start, end, 4))

    def _new_name(self, stem: str) -> str:
        return next(
            name for n in self._padding_numbers if (name := f"{stem}{n}") not in self._names
        )

    def _make_room(self, target: int, fillers: list[MemberShape]) -> int:
        """Clear the bytes from `target` on, and return the first free one before it."""
        while fillers and _after(self._end, fillers) > target:
            filler = fillers.pop()
            if filler.shape.first and filler.shape.first.kind in ("pointer", "opaque"):
                raise NoRepair  # It may be the compiler's own, to a table of virtual functions.
            self._edit("remove", filler, is_padding=filler.is_padding)
        if self._end > target and (previous := self._previous):
            self._resize_previous(previous, target - previous.pair.shader.offset)
        if self._end > target:
            raise NoRepair
        return _after(self._end, fillers)

    def add(self, pair: MemberPair, following: MemberShape | None) -> None:
        """Declare a member that the host lacks."""
        shader = pair.shader
        member = replace(shader, name=shader.name or f"member{shader.offset}")
        text, placed = self._plain(pair, member)
        fillers = self._fillers(min(shader.end, following.offset if following else shader.end))
        start = self._make_room(shader.offset, fillers)
        if round_up(start, placed.align) != shader.offset:
            text = f"{self._padding(start, shader.offset)} {text}"
        self._anchor = fillers[-1] if fillers else self._anchor
        if self._anchor:
            self._edit("after", self._anchor, text)
        elif later := [*filter(None, [following]), *islice(self._spare, 1)]:
            self._edit("before", min(later, key=attrgetter("offset")), text)
        else:
            raise NoRepair
        self._old_end = -1
        self._settle(placed, fillers)

    def remove(self, member: MemberShape) -> None:
        self._edit("remove", member, is_padding=member.is_padding)
        self._spare.remove(member)

    def resize(self, size: int) -> None:
        """Make the struct end at `size`, once all of its members are placed."""
        if self.size == size:
            return
        last = self._anchor
        if last is None or size % self.align or self._size or not self.is_usable:
            raise NoRepair
        if self.states_offsets:
            self._edit("size" if self._language is CSHARP else "itemsize", last, str(size))
        else:
            if self._is_shared:
                self._fill_previous()
            fillers = list(self._spare)
            start = self._make_room(size, fillers)
            self._spare = deque(fillers)
            if self._least_size:
                self._edit("size", last, str(size))
            elif round_up(start, self.align) != size:
                padding = self._padding(start, size)
                self._edit("after", (fillers or [last])[-1], padding, is_padding=True)
        self._size = size
        self._resized.append((self._layout, size))

    def cover_members(self) -> None:
        """Raise the stated `itemsize` of a dtype whose members have outgrown it."""
        if self.states_offsets and self._end > self.size and self.is_usable:
            self.resize(round_up(self._end, self._shader.align))


def _slot(member: MemberShape) -> tuple[object, int, int]:
    """A key that is equal for two members that can be swapped without moving any other."""
    return member.node.parent, member.size, member.align


def _after(start: int, members: Iterable[MemberShape]) -> int:
    """The end of some members that are laid out from `start` on."""
    for member in members:
        start = round_up(start, member.align) + member.size
    return start
