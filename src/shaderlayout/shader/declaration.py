"""What the source says of a type apart from its layout: where it is, and how it is spelled."""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.shader.languages import spell
from shaderlayout.types.declared import Struct, Type, peel_arrays


class Declaration(NamedTuple):
    """Where a block, struct or member is declared, and how its type is spelled.

    Interned types cannot hold such things, so they form a tree beside the type: `members` matches
    the members of the (element) struct one for one, and is shared by every use of that struct.
    `type_name` has no array lengths. `specialized` marks an array whose length depends on a
    specialization constant. `depends_on` has the macros or conditions that decide a whole block or
    a named struct, sorted; a member's own declaration leaves it empty.
    """

    type_name: str
    span: Span | None = None
    members: tuple[Declaration, ...] = ()
    specialized: bool = False
    depends_on: tuple[str, ...] = ()

    @property
    def holds_specialized(self) -> bool:
        """Whether it is `specialized`, or a member at any depth is."""
        return self.specialized or any(each.holds_specialized for each in self.members)


class NamedStruct(NamedTuple):
    """A struct that a shader defines, whether or not a block uses it.

    `locations` has each member's `@location`, if this is WGSL and every member has one.
    """

    type: Struct
    declaration: Declaration
    locations: tuple[int, ...] = ()


def default_declaration(type: Type, language: str, span: Span | None = None) -> Declaration:
    """The declaration of a type that has no source."""
    known: dict[Type, Declaration] = {}

    def visit(part: Type) -> Declaration:
        element, _ = peel_arrays(part)
        if element not in known:
            fields = element.fields if isinstance(element, Struct) else ()
            members = tuple(visit(field.type) for field in fields)
            known[element] = Declaration(spell(element, language), span, members)
        return known[element]

    return visit(type)
