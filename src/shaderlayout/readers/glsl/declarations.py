"""A shader's global declarations, as written.

Expressions and function bodies stay ranges of tokens, and are parsed only when something needs
them. `at` is always the position of a token.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple


class LayoutId(NamedTuple):
    """One item of `layout(...)`. Its name is in lower case, since case does not count there."""

    name: str
    value: range | None
    at: int


@dataclass(eq=False, repr=False)
class Qualifiers:
    """A declaration's qualifiers. `words` are those outside `layout`, `storage` among them."""

    storage: str | None = None
    words: set[str] = field(default_factory=set)
    layout: dict[str, LayoutId] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.words or self.layout)

    def last_of(self, names: Container[str]) -> str | None:
        """The last of these layout qualifiers to be written, which overrides the others."""
        return next((name for name in reversed(self.layout) if name in names), None)


class TypeSpec(NamedTuple):
    """A type as written. `arguments` lie between `<` and `>`. An empty dimension is `[]`."""

    name: str
    at: int
    arguments: tuple[range, ...] = ()
    dimensions: tuple[range, ...] = ()
    definition: StructDef | None = None


@dataclass(eq=False, repr=False)
class Variable:
    """A global, or a member. `dimensions` are all of its own and its type's, outermost first."""

    name: str
    at: int
    qualifiers: Qualifiers
    type: TypeSpec
    dimensions: tuple[range, ...] = ()
    initializer: range | None = None


@dataclass(eq=False, repr=False)
class StructDef:
    """A struct's definition, usable from the token `end` on. `name` may be empty."""

    name: str
    at: int
    members: list[Variable]
    end: int


@dataclass(eq=False, repr=False)
class BlockDef:
    """An interface block. `dimensions` are those of its instance."""

    name: str
    at: int
    qualifiers: Qualifiers
    members: list[Variable]
    instance: str | None
    dimensions: tuple[range, ...]


class Defaults(NamedTuple):
    """Qualifiers alone, as in `layout(std430) buffer;`."""

    qualifiers: Qualifiers
    at: int


class Requalified(NamedTuple):
    """Qualifiers and a bare name: `invariant gl_Position;`, or a reference declared ahead."""

    name: str
    at: int
    qualifiers: Qualifiers


class Function(NamedTuple):
    """A function, whose `body` is `None` for a prototype."""

    name: str
    at: int
    result: TypeSpec
    parameters: range
    body: range | None


Global = Variable | StructDef | BlockDef | Defaults | Requalified | Function
