"""Parsing and evaluating HLSL's constant expressions, and the arguments of attributes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

from shaderlayout.diagnostics import Error, InputError, codes
from shaderlayout.readers.hlsl.builtin_types import numeric_named
from shaderlayout.readers.hlsl.compiler import Compiler
from shaderlayout.readers.hlsl.lowering import Lowering
from shaderlayout.readers.hlsl.model import Attribute, Constant, HlslType, Symbol, Unknown, Variable
from shaderlayout.readers.hlsl.type_parser import MODIFIERS, TYPES, TypeParser
from shaderlayout.syntax.arithmetic import (
    convert,
    is_small_decimal,
    not_constant,
    read_character,
    read_number,
)
from shaderlayout.syntax.evaluator import Evaluator
from shaderlayout.syntax.expressions import (
    Braces,
    Call,
    Expression,
    ExpressionParser,
    Literal,
    Name,
    TypeName,
)
from shaderlayout.syntax.functions import FUNCTIONS
from shaderlayout.syntax.lexer import is_character, is_name
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.syntax.values import Value, number_count, numbers, scalar_of
from shaderlayout.types.declared import (
    BOOL,
    F32,
    F64,
    I32,
    I64,
    U32,
    U64,
    Array,
    Matrix,
    Scalar,
    Type,
    ends_in_runtime_array,
)

_INTEGERS = {
    "": (I64, U64),
    "u": (U32, U64),
    **dict.fromkeys(("l", "ll"), (I64, U64)),
    **dict.fromkeys(("ul", "lu", "ull", "llu"), (U64,)),
}
_FLOATS = {"": F64, "f": F32, "h": F32, "l": F64}
_SAME_AS_GLSL = "abs min max clamp floor ceil trunc sqrt pow exp2 log2 dot any all"


class HlslEvaluator(Evaluator):
    """Evaluates one expression. `value_at` gives the value of the name at a position."""

    functions = {name: FUNCTIONS[name] for name in _SAME_AS_GLSL.split()}  # noqa: RUF012

    def __init__(self, tokens: Tokens, value_at: Callable[[int], Value]) -> None:
        super().__init__(tokens)
        self._value_at = value_at

    def literal(self, text: str) -> Value:
        if is_character(text):
            return Value(U32, read_character(text))
        number, suffix = read_number(text)
        if isinstance(number, float) and suffix in _FLOATS:
            return Value(_FLOATS[suffix], convert(number, _FLOATS[suffix]), abstract=not suffix)
        for scalar in _INTEGERS.get(suffix, ()) if isinstance(number, int) else ():
            if convert(number, scalar) == number:
                return Value(scalar, number, abstract=not suffix)
        raise InputError(codes.SYNTAX_NUMBER, f"`{text[:60]}` is not a number that HLSL has")

    def name(self, node: Name) -> Value:
        return self._value_at(node.at)

    def common_scalar(self, operands: Sequence[Value]) -> Scalar:
        scalar = super().common_scalar(operands)
        if scalar.kind == "int" and any(
            scalar_of(each.type).kind == "uint" and not each.abstract for each in operands
        ):
            return Scalar(f"u{8 * scalar.size}")  # Unlike in C, even where the signed one is wider.
        return I32 if scalar is BOOL else scalar

    def construct(self, type: Type, arguments: Sequence[Value]) -> Value:
        """A constructor's, a cast's or an initializer list's value, from the flattened numbers."""
        if isinstance(type, Matrix):
            raise not_constant("a matrix has no value here")
        supply = [*chain.from_iterable(numbers(argument.data) for argument in arguments)]
        if isinstance(type, Array) and type.length is None:
            type = Array(type.element, len(supply) // max(1, number_count(type.element)))
        spread = iter(lambda: supply[0], None) if len(supply) == 1 else iter(supply)
        return Value(type, self.filled(type, spread))

    def converted(self, value: Value, type: Type) -> Value:
        return self.construct(type, [value])

    def from_braces(self, node: Braces, type: Type) -> Value:
        return self.construct(type, self._flattened(node))

    def _flattened(self, node: Expression) -> list[Value]:
        if isinstance(node, Braces):
            return [value for item in node.items for value in self._flattened(item)]
        return [self.evaluate(node)]

    def count(self, node: Expression) -> int:
        """How many scalars an initializer holds. A constructor is counted by its type."""
        if isinstance(node, Braces):
            return sum(map(self.count, node.items))
        made = self.type_named(node.callee) if isinstance(node, Call) else None
        return number_count(made or self.evaluate(node).type)


_AFTER_A_WHOLE_EXPRESSION = ("]", ",", ")", ";", "}")


class ConstantParser:
    """Parses the constant expression at the cursor, and gives its value."""

    def __init__(self, types: TypeParser, compiler: Compiler, lowering: Lowering) -> None:
        self.cursor = types.cursor
        self.types = types
        self.compiler = compiler
        self.lowering = lowering

    def parse_value(self, wanted: Type | None = None, in_angles: bool = False) -> Value:
        parser = _ExpressionParser(self, in_angles)
        node, named = parser.parse_assignment(), parser.named
        value = self._evaluator(named).evaluate(node, wanted)
        if not isinstance(node, Name) and any(map(_is_enumerator, named.values())):
            for retyped in self.compiler.enumerator_conversions:
                if self._evaluator(named, retyped).evaluate(node, wanted).data != value.data:
                    message = "this depends on the sign or the width that DXC gives an enumerator"
                    hint = "cast each enumerator to `int` or `uint`"
                    raise self.cursor.error(codes.NOT_CONSTANT, message, node.at, help=hint)
        return value

    def count_numbers(self) -> int:
        """Parse an initializer, and return how many scalars it holds."""
        parser = _ExpressionParser(self, in_angles=False)
        return self._evaluator(parser.named).count(parser.parse_assignment())

    def computed_type(self, type: HlslType) -> Type:
        return self.compiler.computed_type(type, self.lowering.declared(type))

    def _evaluator(
        self, named: dict[int, Symbol], retyped: Callable[[Value], Value] | None = None
    ) -> HlslEvaluator:
        """`named` has the symbol at each name's position. `retyped` is applied to enumerators."""

        def value_at(at: int) -> Value:
            value = self.value_of(named[at], at)
            return retyped(value) if retyped and _is_enumerator(named[at]) else value

        return HlslEvaluator(self.cursor.tokens, value_at)

    def parse_integer(self, what: str, in_angles: bool = False) -> int:
        text, at = self.cursor.peek(), self.cursor.position
        if is_small_decimal(text) and self.cursor.peek(1) in _AFTER_A_WHOLE_EXPRESSION:
            return int(self.cursor.advance())
        value = self.parse_value(in_angles=in_angles)
        if not isinstance(value.type, Scalar) or value.type.kind == "float":
            raise self.cursor.error(codes.NOT_CONSTANT, f"{what} must be an integer", at)
        return int(value.data)

    def value_of(self, symbol: Symbol, at: int) -> Value:
        if isinstance(symbol, Constant):
            return self.constant_value(symbol)
        if isinstance(symbol, Unknown):
            if symbol.error.code != codes.UNKNOWN_TYPE:
                raise symbol.error
            raise self.cursor.error(codes.UNKNOWN_NAME, f"`{symbol.name}` is not declared", at)
        raise not_constant(f"`{self.cursor.texts[at]}` is not a `static const`")

    def constant_value(self, constant: Constant) -> Value:
        # A loop, since an enum may have thousands of enumerators that each count on from the last.
        steps, first = 0, constant
        while first.value is None and first.initializer is None and first.before is not None:
            steps, first = steps + 1, first.before
        if first.value is None:
            first.value = self._initial_value(first)
        if steps:
            constant.value = first.value._replace(data=first.value.data + steps)
        return constant.value or first.value

    def _initial_value(self, constant: Constant) -> Value:
        with self.cursor.detour(constant.declarator + 1, constant.scope):
            type = self.computed_type(self.types.parse_dimensions(constant.type))
            if constant.initializer is None:
                return Value(type, 0)
            self.cursor.position = constant.initializer
            return self.parse_value(type)

    # Attributes

    def integers(self, attribute: Attribute, least: int, most: int) -> list[int]:
        """An attribute's arguments, which must be from `least` to `most` numbers from 0 up."""
        name, found = self.cursor.texts[attribute.at], list[int]()
        with self.cursor.detour(attribute.arguments.start, attribute.scope):
            while self.cursor.position < attribute.arguments.stop:
                if found:
                    self.cursor.expect(",")
                found.append(self.parse_integer(f"an argument of `{name}`"))
        if not least <= len(found) <= most or min(found) < 0:
            count = str(least) if least == most else f"{least} or {most}"
            message = f"`{name}` takes {count} {'number' if most == 1 else 'numbers'}, from 0 up"
            raise self.cursor.error(codes.INVALID_ATTRIBUTE, message, attribute.at)
        return found

    def integer(self, attribute: Attribute) -> int:
        return self.integers(attribute, 1, 1)[0]

    def string(self, attribute: Attribute) -> str:
        parts = self.cursor.texts[attribute.arguments.start : attribute.arguments.stop]
        if not parts or not all(len(part) > 1 and part[0] == '"' for part in parts):
            message = f"`{self.cursor.texts[attribute.at]}` takes a string"
            raise self.cursor.error(codes.INVALID_ATTRIBUTE, message, attribute.at)
        return "".join(part[1:-1] for part in parts)


class _ExpressionParser(ExpressionParser):
    """C's grammar with casts, `sizeof` and qualified names, for one expression.

    It moves the shared cursor. `named` collects the symbol at the position of each name.
    """

    def __init__(self, constants: ConstantParser, in_angles: bool) -> None:
        self._cursor = constants.cursor
        super().__init__(self._cursor.tokens, self._cursor.position)
        self._constants = constants
        self._types = constants.types
        self._in_angles = in_angles
        self.named: dict[int, Symbol] = {}

    @property
    def position(self) -> int:
        return self._cursor.position

    @position.setter
    def position(self, position: int) -> None:
        self._cursor.position = position

    def precedence(self, operator: str) -> int:
        if self._in_angles and operator in (">", ">>"):
            return 0
        return super().precedence(operator)

    def parse_unary(self) -> Expression:
        """unary: '(' type ')' unary | 'sizeof' '(' operand ')' | ..."""
        at = self.position
        if self.accept("sizeof"):
            self.expect("(")
            size = self._parse_operand_of_sizeof()
            self.expect(")")
            return Literal(f"{size}u", at)
        if self.accept("("):
            if cast := self._parse_type_before(")"):
                self.expect(")")
                self._descend()
                operand = self.parse_unary()
                self._depth -= 1
                return Call(TypeName(self._constants.computed_type(cast), at), (operand,), at)
            self.position = at
        return super().parse_unary()

    def _parse_type_before(self, closer: str) -> HlslType | None:
        start, text = self.position, self.peek()
        if text in MODIFIERS or self._may_name_type(text):
            _, type = self._types.parse_specifiers()
            if not isinstance(type, Unknown) and self.peek() in (closer, "["):
                return self._types.parse_dimensions(type)
        self.position = start
        return None

    def _may_name_type(self, text: str) -> bool:
        if text in ("::", "vector", "matrix") or numeric_named(text, True):
            return True
        symbol = self._cursor.lookup(text)
        return symbol is not None and not isinstance(symbol, Constant | Variable)

    def _parse_operand_of_sizeof(self) -> int:
        """operand: type | name ('[' ... ']')*. Returns its size."""
        at, lowering = self.position, self._constants.lowering
        type: Type | None = None
        if written := self._parse_type_before(")"):
            type = lowering.declared(written)
        elif is_name(self.peek()):
            symbol = self._types.parse_symbol()
            written = symbol.type if isinstance(symbol, Variable | Constant) else None
            if not isinstance(symbol, Variable):  # Only its value has a constant's length.
                type = self._constants.value_of(symbol, at).type
            if written and not isinstance(type, Array):
                type = lowering.declared(written)
        while self.peek() == "[" and isinstance(type, Array):
            self.skip_brackets()
            type = type.element
        if type is None or ends_in_runtime_array(type) or self.peek() != ")":
            message = "`sizeof` is evaluated only for a type, a variable or an array's element"
            raise self.error(codes.UNSUPPORTED_EXPRESSION, message, at)
        return self._constants.compiler.size_of(written, type)

    def parse_primary(self) -> Expression:
        """primary: symbol | ..."""
        text, at = self.peek(), self.position
        if text in ("true", "false") or not (is_name(text) or text == "::"):
            outer, self._in_angles = self._in_angles, False  # In brackets, `>` is an operator.
            inner = super().parse_primary()
            self._in_angles = outer
            return inner
        if self.peek(1) == "(" and not self._may_name_type(text):
            return super().parse_primary()
        symbol = self._types.parse_symbol()
        if isinstance(symbol, TYPES) and not isinstance(symbol, Unknown):
            try:
                return TypeName(self._constants.computed_type(symbol), at)
            except Error as error:
                raise error.at(self.span(at)) from None
        self.named[at] = symbol
        return Name(text, at)


def _is_enumerator(symbol: Symbol) -> bool:
    return isinstance(symbol, Constant) and symbol.is_enumerator
