"""The value of an `#if` expression, whose only type is the integer."""

from __future__ import annotations

from collections.abc import Callable

from shaderlayout.diagnostics.errors import Error
from shaderlayout.syntax.arithmetic import apply_binary, apply_unary, convert, read_number
from shaderlayout.syntax.expressions import (
    Binary,
    Conditional,
    Expression,
    ExpressionParser,
    Literal,
    Name,
    Unary,
    unchained,
)
from shaderlayout.syntax.tokens import END, Tokens
from shaderlayout.types.declared import Scalar


def condition_value(
    tokens: Tokens, is_defined: Callable[[str], bool], bits: int, *, whole: bool = True
) -> int:
    """`tokens` have had their macros expanded. Unless `whole`, more may follow the expression."""
    parser = _Condition(tokens, is_defined, Scalar(f"i{bits}"))
    value = parser.value(parser.parse_assignment())
    if whole and parser.peek() != END:
        raise parser.expected("the end of the line")
    return value


class _Condition(ExpressionParser):
    def __init__(self, tokens: Tokens, is_defined: Callable[[str], bool], integer: Scalar) -> None:
        super().__init__(tokens)
        self._is_defined = is_defined
        self._integer = integer

    def parse_primary(self) -> Expression:
        """primary: 'defined' name | 'defined' '(' name ')' | ..."""
        at = self.position
        if not self.accept("defined"):
            return super().parse_primary()
        bracketed = self.accept("(")
        name = self.expect_name("a macro's name")
        if bracketed:
            self.expect(")")
        return Literal(str(int(self._is_defined(name))), at)

    def value(self, node: Expression) -> int:
        try:
            return int(convert(self._value(node), self._integer))
        except Error as error:
            raise error.at(self.span(node.at)) from None

    def _value(self, node: Expression) -> float:
        match node:
            case Literal("true" | "false" as text):
                # A keyword to HLSL's C++ preprocessor, whose integers have 64 bits; else a name.
                return text == "true" and self._integer.size == 8
            case Literal(text) if isinstance(number := read_number(text)[0], int):
                return number
            case Name(name):
                self._is_defined(name)
                return 0
            case Unary(operator, operand):
                return apply_unary(operator, self.value(operand), self._integer)
            case Binary():
                return self._chain(node)
            case Conditional(condition, if_true, if_false):
                return self.value(if_true if self.value(condition) else if_false)
        raise self.error("syntax-directive", "a condition can hold only integers", node.at)

    def _chain(self, node: Binary) -> int:
        first, steps = unchained(node)
        left = self.value(first)
        for operator, _, right, at in steps:
            if operator in ("&&", "||") and bool(left) == (operator == "||"):
                left = int(bool(left))
                continue
            try:
                result = apply_binary(operator, left, self.value(right), self._integer)
            except Error as error:
                raise error.at(self.span(at)) from None
            left = int(convert(result, self._integer))
        return left
