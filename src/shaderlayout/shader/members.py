"""A block as a tree of members, each with its layout, its declaration and its reasons.

A block keeps those in parallel trees that correspond by position. Outside the readers, the saved
format and JSON, `MemberInfo` is the only code that pairs them. `Block.root` is the way in.
"""

from __future__ import annotations

from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from shaderlayout.rules.engine import Derivation, Placement, place_members
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.languages import LANGUAGES, spell_array
from shaderlayout.shader.reasons import (
    Cause,
    Reason,
    inner_padding_reasons,
    offset_reason,
    tail_reason,
)
from shaderlayout.types.declared import Field, Struct, peel_arrays
from shaderlayout.types.gaps import gaps
from shaderlayout.types.layouts import Member, StructLayout, array_levels
from shaderlayout.types.spelling import join

_Placements = list[tuple[Field, Placement]]


class Padding(NamedTuple):
    """Bytes of `parent` that lie in none of its members. `before` is the member that follows."""

    parent: MemberInfo
    start: int
    size: int
    before: MemberInfo | None

    @property
    def reason(self) -> Reason:
        return self.parent.padding_reason(self)


class MemberInfo:
    """A member, or a whole block. An array appears once, as its first element.

    `member.offset` counts from the enclosing struct, and `start` from the block. `levels` are its
    arrays, outermost first, and `element` is the layout inside them all. Only the root is given a
    `derivation`; the members work theirs out from it.
    """

    def __init__(
        self,
        member: Member,
        declaration: Declaration,
        language: str,
        derivation: Derivation | None = None,
        *,
        parent: MemberInfo | None = None,
        position: int = 0,
    ) -> None:
        self.member = member
        self.declaration = declaration
        self.language = language
        self.parent = parent
        self.position = position
        self.start: int = member.offset + (parent.start if parent else 0)
        self.levels, self.element = array_levels(member.layout)
        # The whole tree shares this, since it may hold one struct many times.
        self._placed: dict[Derivation, _Placements] = parent._placed if parent else {}
        if parent is None:
            self.derivation = derivation

    @property
    def name(self) -> str:
        """Its name. In a stripped binary, that is `_N` for its position, as in `by_name`."""
        if self.member.name or self.parent is None:
            return self.member.name
        is_stripped = self.language in LANGUAGES and LANGUAGES[self.language].is_binary
        return f"_{self.position}" if is_stripped else ""

    @property
    def path(self) -> str:
        """The names from the block down to it, without indices, such as `lights.color`."""
        return join(self.parent.path, self.name) if self.parent else ""

    @property
    def qualified_name(self) -> str:
        """Its name after that of its struct's type, such as `Light.color`."""
        return f"{self.parent.declaration.type_name}.{self.name}" if self.parent else self.name

    @property
    def type_name(self) -> str:
        """Its type as the source spells it, array lengths included."""
        if not self.levels:
            return self.declaration.type_name
        lengths = tuple(level.length for level in self.levels)
        return spell_array(self.declaration.type_name, lengths, self.language)

    @cached_property
    def children(self) -> list[MemberInfo]:
        """The members of its struct, in the order of their declaration."""
        if not isinstance(self.element, StructLayout):
            return []
        pairs = zip(self.element.members, self.declaration.members, strict=True)
        return [
            MemberInfo(member, declaration, self.language, parent=self, position=position)
            for position, (member, declaration) in enumerate(pairs)
        ]

    def contents(self) -> list[MemberInfo | Padding]:
        """Its members and the padding between them, in the order of their bytes."""
        if not isinstance(self.element, StructLayout):
            return []
        found: list[MemberInfo | Padding] = list(self.children)
        for offset, size, before in gaps(self.element, self._struct_size):
            following = None if before is None else self.children[before]
            found.append(Padding(self, self.start + offset, size, following))
        return sorted(found, key=attrgetter("start"))

    def padding(self) -> list[Padding]:
        return [item for item in self.contents() if isinstance(item, Padding)]

    @property
    def _struct_size(self) -> int:
        return self.member.size if self.parent is None and not self.levels else self.element.size

    def struct_uses(self) -> list[MemberInfo]:
        """Itself and the members at every depth that are structs, or arrays of structs."""
        if not isinstance(self.element, StructLayout):
            return []
        return [self, *(use for child in self.children for use in child.struct_uses())]

    @cached_property
    def distinct_members(self) -> list[MemberInfo]:
        """Itself and its members at every depth, with the members of each struct layout once."""
        found, seen, waiting = [], set(), [self]
        while waiting:
            found.append(info := waiting.pop())
            if info.element not in seen:
                seen.add(info.element)
                waiting += reversed(info.children)
        return found

    def distinct_structs(self) -> list[MemberInfo]:
        """One use of each struct layout in it: a use in an array, if there is one."""
        found: dict[StructLayout, MemberInfo] = {}
        for info in self.distinct_members:
            if isinstance(info.element, StructLayout):
                earlier = found.setdefault(info.element, info)
                if info.levels and not earlier.levels:
                    found[info.element] = info
        return list(found.values())

    @cached_property
    def derivation(self) -> Derivation | None:
        """What the engine made its layout from, or `None` if the input states the layout."""
        if self.parent is None or self.parent.derivation is None:
            return None
        field, _ = self.parent._placements[self.position]
        _, rules, major = self.parent.derivation
        return Derivation(field.type, rules, field.major or major)

    @cached_property
    def _placements(self) -> _Placements:
        assert self.derivation is not None
        if self.derivation not in self._placed:
            type, rules, major = self.derivation
            struct, _ = peel_arrays(type)
            assert isinstance(struct, Struct)
            placements = place_members(struct, rules, major)
            self._placed[self.derivation] = list(zip(struct.fields, placements, strict=True))
        return self._placed[self.derivation]

    @property
    def reason(self) -> Reason:
        """Why it starts where it does."""
        if self.parent is None:
            return Reason(Cause.BLOCK_START)
        if derivation := self.parent.derivation:
            field, placement = self.parent._placements[self.position]
            if placement.member.offset == self.member.offset:
                is_nested = self.parent.start > 0
                return offset_reason(field, placement, derivation.rules, self.language, is_nested)
        return Reason(Cause.STATED_OFFSET)

    @property
    def inner_reasons(self) -> list[Reason]:
        """Why there is padding between its elements or its vectors, if there is."""
        layout, derivation = self.member.layout, (self.parent or self).derivation
        if derivation is None or layout.data_size == layout.size > 0:
            return []
        return inner_padding_reasons(layout, derivation.rules, self.language)

    @cached_property
    def _oversized_children(self) -> list[MemberInfo]:
        return [child for child in self.children if child.member.size > child.member.layout.size]

    def padding_reason(self, padding: Padding) -> Reason:
        """Why its struct has this padding."""
        for child in self._oversized_children:
            own_end = child.start + child.member.layout.size
            if own_end <= padding.start < child.start + child.member.size and child.derivation:
                field, _ = self._placements[child.position]
                if field.note:
                    return Reason(Cause.COMPILER_QUIRK, subject=field.note)
                return Reason(Cause.OWN_SIZE, numbers=(child.member.size,), subject=field.name)
        if padding.before is not None:
            return padding.before.reason
        if self.derivation is None or not isinstance(self.element, StructLayout):
            return Reason(Cause.STATED_SIZE)
        return tail_reason(self.element, self._struct_size, self.derivation.rules)
