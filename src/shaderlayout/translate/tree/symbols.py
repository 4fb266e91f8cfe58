"""What names stand for: variables and functions. They compare by identity."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from shaderlayout.types.declared import Opaque, Type

if TYPE_CHECKING:
    from shaderlayout.translate.tree.statements import Statement

VOID = Opaque("void")

Storage = Literal[
    "local",
    "in",
    "out",
    "inout",
    "atomic",  # A built-in function's parameter that is the memory itself, and no copy.
    "constant",
    "global",
    "shared",
    "input",
    "uniform",
    "buffer",
    "resource",
]
OF_A_FUNCTION = ("local", "in", "out", "inout")
IN_MEMORY = ("shared", "buffer", "resource")
"""What other invocations see, and what may be one memory under two names."""


@dataclass(eq=False, repr=False)
class Variable:
    """A block is a variable too, of a struct type. `at` is always the position of a token.

    A `temporary` is made by a pass, and its name is only a hint.
    """

    name: str
    type: Type
    storage: Storage
    at: int
    readonly: bool = False
    precise: bool = False
    temporary: bool = False


@dataclass(eq=False, repr=False)
class Function:
    """`body` is `None` until it is defined, and for ever if it is `builtin`."""

    name: str
    result: Type
    parameters: list[Variable]
    at: int = 0
    builtin: bool = False
    writes_memory: bool = False
    body: list[Statement] | None = None
    comments: list[str] = field(default_factory=list)


def temporary(hint: str, type: Type, at: int) -> Variable:
    return Variable(hint, type, "local", at, temporary=True)
