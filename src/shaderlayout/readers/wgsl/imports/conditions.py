"""WESL's `@if`, `@elif` and `@else`, which keep or remove the syntax node that follows them."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple, TypeVar

from shaderlayout.diagnostics import codes, limits
from shaderlayout.readers.wgsl.expressions import WgslExpressionParser
from shaderlayout.readers.wgsl.module import Guard
from shaderlayout.syntax.cursor import CLOSERS
from shaderlayout.syntax.expressions import Binary, Expression, Literal, Name, Unary, unchained
from shaderlayout.syntax.lexer import is_name
from shaderlayout.syntax.tokens import END, Tokens

_T = TypeVar("_T")
_KEYWORDS = ("if", "elif", "else")
_END_WITH_BRACES = frozenset("{ struct fn if for while loop switch case default continuing".split())


def may_be_in(text: str) -> bool:
    """Whether a text may have a condition. A comment can stand between `@` and its name."""
    return re.search(r"@\s*(?:if|el|/)", text) is not None


class _Chain(NamedTuple):
    """An `@if` and its `@elif`s so far: whether one was true, and the features that they test."""

    is_taken: bool
    features: frozenset[str]


def without(items: Sequence[_T], removed: Sequence[int]) -> list[_T]:
    """The items that are not at these sorted positions."""
    kept: list[_T] = []
    for before, after in pairwise((-1, *removed, len(items))):
        kept += items[before + 1 : after]
    return kept


class Translation(WgslExpressionParser):
    """Finds the tokens that the conditions remove. A feature is on if `values` has it."""

    def __init__(self, tokens: Tokens, values: Mapping[str, str]) -> None:
        super().__init__(tokens)
        self._values = values
        self._removed: list[int] = []
        self._chains: dict[int, _Chain] = {}  # By the position where a next branch would start.
        self._guards: list[Guard] = []
        self._open_ends: list[int] = []  # Those of the kept nodes around the position.

    def run(self, guards: list[Guard]) -> tuple[list[int], list[Guard]]:
        """The removed tokens' positions, and these and its own guards, renumbered without them."""
        for at in compress(count(), map({"@"}.__contains__, self.texts)):
            if at >= self.position:
                self.position = at
                self._read_attributes()
        removed = sorted(set(self._removed))
        return removed, [
            Guard(start - bisect_left(removed, start), stop - bisect_left(removed, stop), names)
            for start, stop, names in (*guards, *self._guards)
        ]

    def _read_attributes(self) -> None:
        """Read one node's attributes, and move into the node, or past it if it is removed."""
        start, decision, keyword = self.position, None, ""
        while self.peek() == "@":
            at = self.position
            self.advance()
            if self.peek() not in _KEYWORDS:
                self._skip_attribute()
            elif decision:
                raise self.error(codes.INVALID_ATTRIBUTE, "only one condition is allowed here")
            else:
                keyword = self.advance()
                decision = self._decide(keyword, start, at)
                self._remove(at, self.position)
        if decision is None:
            return
        is_kept, chain = decision
        inside, end = self.position, self._skip_node()
        self._guards.append(Guard(start, end, chain.features))
        if keyword != "else":
            self._chains[end] = self._chains[end + (self.peek() == ";")] = chain
        if is_kept:
            self._open_ends = [*(each for each in self._open_ends if each > start), end]
            if len(self._open_ends) > limits.NESTING.most:
                raise limits.NESTING.error(self.span(start))
            self.position = inside
        else:
            self._remove(start, end)

    def _skip_attribute(self) -> None:
        self.advance()
        if self.peek() == "(":
            self.skip_brackets()

    def _remove(self, start: int, stop: int) -> None:
        self._removed += range(start, stop)

    def _decide(self, keyword: str, start: int, at: int) -> tuple[bool, _Chain]:
        chain = _Chain(False, frozenset()) if keyword == "if" else self._chains.get(start)
        if chain is None:
            raise self.error(codes.SYNTAX_ERROR, f"this `@{keyword}` follows no `@if`", at + 1)
        is_true, features = True, set(chain.features)
        if keyword != "else":
            self.expect("(")
            is_true = self._holds(self.parse_expression(), features)
            self.accept(",")
            self.expect(")")
        is_kept = is_true and not chain.is_taken
        return is_kept, _Chain(is_true or chain.is_taken, frozenset(features))

    def _holds(self, node: Expression, features: set[str]) -> bool:
        """A condition's value. Every feature that it names is added to `features`."""
        match node:
            case Literal("true" | "false" as text):
                return text == "true"
            case Name(name):
                features.add(name)
                return self._values.get(name, "false") != "false"
            case Unary("!", operand):
                return not self._holds(operand, features)
            case Binary():
                first, steps = unchained(node)
                if all(step.operator in ("&&", "||") for step in steps):
                    result = self._holds(first, features)
                    for step in steps:
                        right = self._holds(step.right, features)
                        result = (result and right) if step.operator == "&&" else (result or right)
                    return result
        message = "a condition can hold only names, `true`, `false`, `!`, `&&` and `||`"
        raise self.error(codes.INVALID_ATTRIBUTE, message, node.at)

    def _skip_node(self) -> int:
        """Move past a declaration, a statement, a member or a parameter, and return its end."""
        if self.peek() in ("public", "private") and is_name(self.peek(1)):
            self.advance()
        first = self.peek()
        if first in _END_WITH_BRACES:
            self._skip_through_braces()
            while first == "if" and self.accept("else"):
                self._skip_through_braces()
        elif self.peek(1) == ":":
            self._skip_item()
        else:
            self.skip_until(";")
            self.advance()
        return self.position

    def _skip_through_braces(self) -> None:
        self.skip_until("{")
        self.skip_brackets()

    def _skip_item(self) -> None:
        """Move past a member or a parameter with its comma. Its type may hold commas too."""
        while (text := self.peek()) not in (")", "}", END):
            if text in CLOSERS:
                self.skip_brackets()
            elif self.advance() == "," and (self.peek() == "@" or self.peek(1) == ":"):
                return
