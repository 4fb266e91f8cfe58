"""Expressions with C's grammar, as trees. A language overrides the parts where it differs."""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.diagnostics import limits
from shaderlayout.syntax.cursor import Cursor
from shaderlayout.syntax.lexer import is_character, is_name, is_number
from shaderlayout.types.declared import Type

# In every node, `at` is the position of the token that a message about it should point to.


class Literal(NamedTuple):
    """A number or a character as written, `true` or `false`."""

    text: str
    at: int


class Name(NamedTuple):
    name: str
    at: int


class TypeName(NamedTuple):
    """A type that took more than a name to write. A cast is a `Call` of one."""

    type: Type
    at: int


class Unary(NamedTuple):
    operator: str
    operand: Expression
    at: int
    postfix: bool = False


class Binary(NamedTuple):
    """A binary operation. Assignments and the comma are binary operators too."""

    operator: str
    left: Expression
    right: Expression
    at: int


class Conditional(NamedTuple):
    condition: Expression
    if_true: Expression
    if_false: Expression
    at: int


class Call(NamedTuple):
    """A function, a constructor or a method: `float[2](a, b)` calls an `Index` of a `Name`."""

    callee: Expression
    arguments: tuple[Expression, ...]
    at: int


class Index(NamedTuple):
    """A subscript. `subscript` is `None` in the `[]` of an array constructor."""

    base: Expression
    subscript: Expression | None
    at: int


class Select(NamedTuple):
    """A member or a swizzle."""

    base: Expression
    name: str
    at: int


class Braces(NamedTuple):
    """An initializer list."""

    items: tuple[Expression, ...]
    at: int


Expression = (
    Literal | Name | TypeName | Unary | Binary | Conditional | Call | Index | Select | Braces
)

_LOOSEST_FIRST = ("||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {
    operator: level
    for level, operators in enumerate(_LOOSEST_FIRST, 1)
    for operator in operators.split()
}
ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
_PREFIXES = frozenset(("+", "-", "!", "~", "++", "--"))
_POSTFIXES = frozenset(("(", "[", ".", "++", "--"))


def unchained(node: Binary) -> tuple[Expression, list[Binary]]:
    """The first operand of `a + b + ...` and each step, as the tree is too deep to recurse."""
    steps = [node]
    while isinstance(steps[-1].left, Binary):
        steps.append(steps[-1].left)
    return steps[-1].left, steps[::-1]


class ExpressionParser(Cursor):
    """A recursive-descent parser. Each method's docstring is its rule of the grammar."""

    _depth = 0

    def parse_expression(self) -> Expression:
        """expression: assignment (',' assignment)*"""
        left = self.parse_assignment()
        while self.accept(","):
            at = self.position - 1
            left = Binary(",", left, self.parse_assignment(), at)
        return left

    def parse_assignment(self) -> Expression:
        """assignment: binary ('?' expression ':' assignment | ('=' | '+=' | ...) assignment)?"""
        self._descend()
        result = self.parse_binary()
        following = self.texts[at := self.position]
        if following == "?":
            self.position += 1
            if_true = self.parse_expression()
            self.expect(":")
            result = Conditional(result, if_true, self.parse_assignment(), at)
        elif following in ASSIGNMENTS:
            result = Binary(self.advance(), result, self.parse_assignment(), at)
        self._depth -= 1
        return result

    def parse_binary(self, loosest: int = 1) -> Expression:
        """binary: unary (operator unary)*, with operators of at least the level `loosest`"""
        left = self.parse_unary()
        while (level := self.precedence(self.texts[at := self.position])) >= loosest:
            left = Binary(self.advance(), left, self.parse_binary(level + 1), at)
        return left

    def precedence(self, operator: str) -> int:
        """A binary operator's level, higher for tighter. It is 0 for any other token."""
        return PRECEDENCE.get(operator, 0)

    def parse_unary(self) -> Expression:
        """unary: ('+' | '-' | '!' | '~' | '++' | '--') unary | postfix"""
        if self.texts[self.position] not in _PREFIXES:
            return self.parse_postfix()
        self._descend()
        at = self.position
        result = Unary(self.advance(), self.parse_unary(), at)
        self._depth -= 1
        return result

    def parse_postfix(self) -> Expression:
        """postfix: primary ('(' arguments ')' | '[' expression? ']' | '.' name | '++' | '--')*"""
        result = self.parse_primary()
        while self.texts[at := self.position] in _POSTFIXES:
            if self.accept("("):
                if self.peek() == "void" and self.peek(1) == ")":
                    self.advance()
                result = Call(result, self.parse_list(")"), result.at)
            elif self.accept("["):
                result = Index(result, None if self.peek() == "]" else self.parse_expression(), at)
                self.expect("]")
            elif self.accept("."):
                result = Select(result, self.expect_name("a member's name"), at + 1)
            else:
                result = Unary(self.advance(), result, at, postfix=True)
        return result

    def parse_primary(self) -> Expression:
        """primary: literal | name | '(' expression ')' | '{' items '}'"""
        text = self.texts[at := self.position]
        if is_name(text) and text not in ("true", "false"):
            self.position += 1
            return Name(text, at)
        if is_number(text) or is_name(text) or is_character(text):
            return Literal(self.advance(), at)
        if self.accept("{"):
            return Braces(self.parse_list("}"), at)
        if not self.accept("("):
            raise self.expected("an expression")
        inner = self.parse_expression()
        self.expect(")")
        return inner

    def parse_list(self, closer: str) -> tuple[Expression, ...]:
        """list: (assignment (',' assignment)* ','?)? closer"""
        items = []
        while not self.accept(closer):
            items.append(self.parse_assignment())
            if self.peek() != closer and not self.accept(","):
                raise self.expected(f"`,` or `{closer}`")
        return tuple(items)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING.most:
            raise limits.NESTING.error(self.span())
