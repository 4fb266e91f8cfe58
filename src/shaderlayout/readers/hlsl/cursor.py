"""The state that HLSL's parsers share: a position in the tokens, and the scope at that position."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from shaderlayout.diagnostics import codes, limits
from shaderlayout.readers.hlsl.builtin_types import numeric_named
from shaderlayout.readers.hlsl.model import Scope, Symbol
from shaderlayout.syntax.cursor import CLOSERS, Cursor
from shaderlayout.syntax.lexer import is_name, is_number
from shaderlayout.syntax.tokens import END, Tokens

_DECLARATION_WORDS = ("cbuffer", "tbuffer", "struct", "static", "typedef", "groupshared")
_WORD_OPERATORS = ("as", "is")  # Slang has these.
_AFTER_A_DECLARED_NAME = ("=", "[", ",", ";", ":")


class ScopedCursor(Cursor):
    """A cursor that knows which names are visible, and that `>>` may close two argument lists.

    `inner_scopes` holds the members of each struct and enum. `template_names` are the parameters
    of the template that is being instantiated.
    """

    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.scope = self.file_scope = Scope()
        self.inner_scopes: dict[object, Scope] = {}
        self.template_names: frozenset[str] = frozenset()
        self._half_closed = -1  # The position of a `>>` whose first half has been taken.
        self._nesting = 0

    def lookup(self, name: str) -> Symbol | None:
        """What a name means at the current position."""
        return self.scope.find(name, self.position)

    def member_of(self, owner: Symbol | None, name: str) -> Symbol | None:
        """What `owner::name` means."""
        inner = owner if isinstance(owner, Scope) else self.inner_scopes.get(owner)
        return inner.member(name) if inner else None

    def rewind(self, position: int) -> None:
        self.position, self._half_closed = position, -1

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        self._nest()
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer
            self._nesting -= 1

    def detour(self, position: int, scope: Scope) -> AbstractContextManager[None]:
        """Parse tokens that were passed over, then come back."""
        way_back = _WayBack(self)
        self._nest()
        self.position, self._half_closed, self.scope = position, -1, scope
        return way_back

    def _nest(self) -> None:
        if self._nesting >= limits.NESTING.most:
            raise limits.NESTING.error(self.span())
        self._nesting += 1

    def skip_angles(self) -> None:
        """Move from a `<` to just after its `>`, or into the middle of a `>>`."""
        start, depth = self.position, 0
        while (text := self.peek()) != END:
            if text in ("(", "[", "{"):
                self.skip_brackets()
                continue
            if text == ">>" and depth == 1:
                self._half_closed = self.position
                return
            self.position += 1
            depth += {"<": 1, ">": -1, ">>": -2}.get(text, 0)
            if depth <= 0:
                return
        raise self.error(codes.SYNTAX_UNCLOSED, "this `<` is never closed", start)

    def skip_arguments(self) -> None:
        if self.peek() == "<":
            self.skip_angles()

    def accept_closing_angle(self) -> bool:
        if self.peek() != ">>":
            return self.accept(">")
        if self._half_closed == self.position:
            self.position, self._half_closed = self.position + 1, -1
        else:
            self._half_closed = self.position
        return True

    def skip_initializer(self, end: str) -> range:
        """Skip an initializer. A comma ends it only before a declarator, not in `<a, b>`."""
        start = self.position
        while True:
            self._refuse_declaration(self.skip_until(",", end))
            follows = is_name(self.peek(1)) and self.peek(2) in (*_AFTER_A_DECLARED_NAME, end)
            is_type = numeric_named(self.peek(1), True)
            if self.peek() == end or self.peek(1) == end or (follows and not is_type):
                if self.position == start:
                    raise self.expected("an expression")
                return range(start, self.position)
            self.advance()

    def _refuse_declaration(self, passed: range) -> None:
        """Raise an error if an initializer runs on into a declaration, for want of its `;`."""
        at = passed.start
        while at < passed.stop - 1:
            before = self.texts[at]
            at = Cursor(self.tokens, at).skip_brackets().stop + 1 if before in CLOSERS else at + 1
            text, after = self.texts[at], self.peek(at + 1 - self.position)
            if not is_name(text) or text in _WORD_OPERATORS or after in _WORD_OPERATORS:
                continue
            is_variable = is_name(after) and numeric_named(text, True)
            if text in _DECLARATION_WORDS or is_variable or is_number(before):
                self.position = at
                raise self.expected("`;`")


class _WayBack:
    """Ends a detour. It is a class, since a `contextmanager` is too slow for every declaration."""

    def __init__(self, cursor: ScopedCursor) -> None:
        self._cursor = cursor
        self._saved = cursor.position, cursor._half_closed, cursor.scope, cursor._nesting

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        cursor = self._cursor
        cursor.position, cursor._half_closed, cursor.scope, cursor._nesting = self._saved
