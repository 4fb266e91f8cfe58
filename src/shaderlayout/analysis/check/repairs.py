"""Planning the edits that put one host struct right.

One edit moves every member after it, so the plan follows where each will land once the edits
before it are made. A member that then falls into place needs no edit of its own.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from shaderlayout.analysis.check import dialects
from shaderlayout.analysis.check.pairing import Link
from shaderlayout.analysis.check.result import Action, Edit
from shaderlayout.analysis.check.shapes import Part, Record, has_bit_fields
from shaderlayout.diagnostics.source import TextSpan
from shaderlayout.types.numbers import round_up
from shaderlayout.types.spelling import subscripts

_PACKING = re.compile(r"pragma\W+pack|\bpacked\b", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


class NoEdit(Exception):
    """No small edit is known to help."""


class Placed(NamedTuple):
    """A host member as the edits so far leave it. `inner` plans for it if it is a struct."""

    link: Link
    part: Part
    size: int
    align: int
    inner: Plan | None = None
    redeclared: bool = False


class Plan:
    def __init__(self, wanted: Record, held: Record, spare: list[Part], language: str) -> None:
        self._wanted, self._held = wanted, held
        self._language = language
        self._spare = list(spare)
        self._own = set(held.parts)
        self._has_bit_fields = has_bit_fields(held)
        self._names = {part.name for part in held.parts}
        self._previous: Placed | None = None
        self._anchor: Part | None = None  # The last of the host's own members so far.
        self._end = 0  # Of the members so far, after the edits.
        self._old_end = 0
        self._align = 1
        self._edits: list[Edit] = []
        self._is_edited = self._is_reordered = False
        self._swapped: dict[Part, int] = {}
        self._size: int | None = None
        self.is_usable = language in ("c", "cpp", "rust", "numpy", "ctypes")
        # A dtype with gaps that no alignment explains was given its offsets one by one.
        tight = sum(part.size for part in held.parts)
        self.states_offsets = language == "numpy" and held.align == 1 and tight != held.size

    def take_edits(self) -> list[Edit]:
        edits, self._edits = self._edits, []
        return edits

    @property
    def align(self) -> int:
        own = max((part.align for part in self._held.parts), default=1)
        if not self._is_edited or self._held.align > own:
            return max(self._held.align, self._align)
        return max([self._align, *(part.align for part in self._spare)])

    @property
    def size(self) -> int:
        if self._size is not None:
            return self._size
        if self.states_offsets or not self._is_edited:
            return self._held.size
        return round_up(_after(self._end, self._spare), self.align)

    def _edit(self, action: Action, part: Part, text: str = "") -> None:
        is_stated = action in ("offset", "itemsize", "replace")
        if not part.name or self._has_bit_fields or (self.states_offsets and not is_stated):
            raise NoEdit
        self._is_edited = True
        self._edits.append(Edit(action, part.name, part.node.declaration.span, text))

    def _plain(self, link: Link, part: Part) -> tuple[str, Placed]:
        form = dialects.plain_form(link.wanted.shape, link.room)
        if form is None or not _IDENTIFIER.fullmatch(part.name):
            raise NoEdit
        align = min(form.leaf.size, self._most_align)
        placed = Placed(link, part, form.size, align, redeclared=True)
        glm = self._language == "cpp" and dialects.glm_matrix(part.node.type_name, part.name, form)
        return glm or dialects.declaration(self._language, part.name, form), placed

    @cached_property
    def _most_align(self) -> int:
        is_packed = any(part.align < part.node.member.layout.align for part in self._held.parts)
        return self._held.align if is_packed else 1 << 30

    def redeclare(self, link: Link, part: Part) -> Placed:
        if link.how == "spread":
            raise NoEdit
        text, placed = self._plain(link, part)
        self._edit("replace", part, text)
        return placed

    def reorder(self, links: list[Link], moved: list[Part]) -> None:
        """Two like members trade places. Any other order starts again, without the old padding."""
        if self.states_offsets:
            return
        first, *others = moved
        if [(first.size, first.align)] == [(each.size, each.align) for each in others]:
            self._edit("swap", first, others[0].name)
            self._swapped = {first: others[0].offset, others[0]: first.offset}
            return
        parts = [link.held for link in links if link.held and link.how != "inside"]
        if not all(part in self._own and part.name for part in parts):
            raise NoEdit
        for part in [part for part in self._spare if part.is_padding]:
            self.remove(part)
        self._edit("order", first, ", ".join(f"`{part.name}`" for part in parts + self._spare))
        self._spare = [replace(part, offset=1 << 62) for part in self._spare]
        self._is_reordered, self._old_end = True, -1

    def place(self, placed: Placed) -> None:
        """Bring the next member to the shader's offset."""
        part, target = placed.part, placed.link.wanted.offset
        if placed.size != part.size or placed.align != part.align:
            self._is_edited = True
        offset = self._swapped.get(part, part.offset)
        fillers = self._fillers(offset)
        is_unmoved = self._end == self._old_end and placed.align == part.align
        lands = offset if is_unmoved else round_up(_after(self._end, fillers), placed.align)
        if self.states_offsets:
            self._make_room(target, [])
            if part.offset != target:
                self._edit("offset", part, str(target))
        elif lands != target:
            placed = self._move(placed, fillers, target)
        self._old_end = -1 if self._is_reordered else offset + part.size
        self._anchor = part
        self._settle(placed, fillers)

    def _settle(self, placed: Placed, fillers: list[Part]) -> None:
        self._previous = placed
        self._end = placed.link.wanted.offset + placed.size
        self._align = max([self._align, placed.align, *(each.align for each in fillers)])

    def _fillers(self, offset: int) -> list[Part]:
        fillers = [part for part in self._spare if part.offset < offset]
        del self._spare[: len(fillers)]
        return fillers

    def _move(self, placed: Placed, fillers: list[Part], target: int) -> Placed:
        if target % placed.align:
            placed = self.redeclare(placed.link, placed.part)
        start = self._make_room(target, fillers)
        if round_up(start, placed.align) == target:
            return placed
        align = placed.link.wanted.node.member.align
        if round_up(start, align) == target and self._may_align(placed, align):
            node = placed.part.node
            lengths = subscripts(tuple(level.length for level in node.levels))
            text = dialects.aligned(
                self._language, node.declaration.type_name, placed.part.name, lengths, align
            )
            self._edit("replace", placed.part, text)
            return placed._replace(align=align)
        self._edit("before", placed.part, self._padding(start, target))
        return placed

    def _may_align(self, placed: Placed, align: int) -> bool:
        """It raises the struct's own alignment, and `#pragma pack` overrules it."""
        declaration = placed.part.node.declaration
        return (
            self._language in ("c", "cpp")
            and not placed.redeclared
            and align <= self._wanted.align
            and self._wanted.size % align == 0
            and placed.link.how != "spread"
            and "(" not in declaration.type_name
            and isinstance(declaration.span, TextSpan)
            and not _PACKING.search(declaration.span.source.text)
        )

    def _padding(self, start: int, end: int) -> str:
        name = next(name for n in count() if (name := f"_pad{n}") not in self._names)
        self._names.add(name)
        return dialects.declaration(self._language, name, dialects.padding_form(end - start))

    def _make_room(self, target: int, fillers: list[Part]) -> int:
        """Clear the bytes from `target` on, and return the first free one before it."""
        while fillers and _after(self._end, fillers) > target:
            filler = fillers.pop()
            if filler.shape.first and filler.shape.first.kind in ("pointer", "opaque"):
                raise NoEdit  # It may be the compiler's own, to a table of virtual functions.
            self._edit("remove", filler)
        if self._end > target and (previous := self._previous):
            start = previous.link.wanted.offset
            if previous.inner:
                previous.inner.resize(target - start)
                self._edits += previous.inner.take_edits()
                self._is_edited, size = True, target - start
            else:
                size = self.redeclare(previous.link, previous.part).size
            self._end = start + size
        if self._end > target:
            raise NoEdit
        return _after(self._end, fillers)

    def add(self, link: Link, following: Part | None) -> None:
        """Declare a member that the host lacks."""
        wanted = link.wanted
        part = replace(wanted, name=wanted.name or f"member{wanted.offset}")
        text, placed = self._plain(link, part)
        fillers = self._fillers(min(wanted.end, following.offset if following else wanted.end))
        start = self._make_room(wanted.offset, fillers)
        if round_up(start, placed.align) != wanted.offset:
            text = f"{self._padding(start, wanted.offset)} {text}"
        self._anchor = fillers[-1] if fillers else self._anchor
        if self._anchor:
            self._edit("after", self._anchor, text)
        elif following := min(
            [*filter(None, [following]), *self._spare[:1]], key=_offset, default=None
        ):
            self._edit("before", following, text)
        else:
            raise NoEdit
        self._old_end = -1
        self._settle(placed, fillers)

    def remove(self, part: Part) -> None:
        self._edit("remove", part)
        self._spare.remove(part)

    def resize(self, size: int) -> None:
        """Make the struct end at `size`, once all of its members are placed."""
        if self.size == size:
            return
        last = self._anchor
        if last is None or size % self.align or not self.is_usable:
            raise NoEdit
        if self.states_offsets:
            self._edit("itemsize", last, str(size))
        else:
            start = self._make_room(size, self._spare)
            if round_up(start, self.align) != size:
                self._edit("after", (self._spare or [last])[-1], self._padding(start, size))
        self._size = size

    def cover_members(self) -> None:
        """A dtype that states its size must be told when its members outgrow it."""
        if self.states_offsets and self._end > self.size and self.is_usable:
            self.resize(round_up(self._end, self._wanted.align))


def _offset(part: Part) -> int:
    return part.offset


def _after(start: int, parts: list[Part]) -> int:
    for part in parts:
        start = round_up(start, part.align) + part.size
    return start
