"""Arithmetic on single numbers, with the wrapping and rounding of their scalar type."""

import math
import operator
import re
import struct
from collections.abc import Callable
from typing import Any

from shaderlayout.diagnostics import InputError, codes
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.types.declared import I32, I64, U32, U64, Scalar
from shaderlayout.types.numbers import Number, truncated_quotient

_NUMBER = (
    r"(?P<hex_float>0x(?:[\da-f]*\.[\da-f]*(?:p[-+]?\d+)?|[\da-f]+p[-+]?\d+))"
    r"|(?P<hex>0x[\da-f]+)|(?P<binary>0b[01]+)"
    r"|(?P<float>(?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+|\d+(?=f|h|lf))"
    r"|(?P<octal>0\d+)|(?P<decimal>\d+)"
)
_BASES = {"hex": 16, "binary": 2, "octal": 8, "decimal": 10}
_CODED_CHARACTER = r"\\(?:x([0-7]?[\da-fA-F])|([01]?[0-7]{1,2}))"
_ESCAPES = dict(zip("abfnrtv\\'\"?", "\a\b\f\n\r\t\v\\'\"?", strict=True))
_FLOAT_FORMATS = {"f16": "e", "f32": "f"}

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def not_constant(reason: str) -> InputError:
    return InputError(codes.NOT_CONSTANT, f"this is not a constant expression: {reason}")


def read_number(text: str) -> tuple[int | float, str]:
    """A literal's value, and its suffix in lower case."""
    if is_small_decimal(text):
        return int(text), ""
    lower = text.lower()
    try:
        if found := re.match(_NUMBER, lower, re.ASCII):
            digits, suffix, form = found[0], lower[found.end() :], found.lastgroup or ""
            if form in _BASES:
                return int(digits, _BASES[form]), suffix
            return float.fromhex(digits) if form == "hex_float" else float(digits), suffix
    except (ValueError, OverflowError):
        pass
    raise InputError(codes.SYNTAX_NUMBER, f"`{text[:60]}` is not a number")


def read_character(text: str) -> int:
    """The value of a character literal. Beyond ASCII, it would depend on the sign of `char`."""
    inside = text[1:-1]
    if coded := re.fullmatch(_CODED_CHARACTER, inside, re.ASCII):
        return int(coded[1], 16) if coded[1] else int(coded[2], 8)
    character = _ESCAPES.get(inside[1:], "") if inside[0] == "\\" else inside
    if not character or not character.isascii():
        raise InputError(codes.SYNTAX_NUMBER, f"`{text}` is not an ASCII character")
    return ord(character)


def convert(number: Number, scalar: Scalar) -> Number:
    """A number converted as by a constructor: integers wrap, and floats are truncated."""
    if scalar.kind == "bool":
        return bool(number)
    if scalar.kind == "float":
        try:
            if code := _FLOAT_FORMATS.get(scalar.name):
                return float(struct.unpack(code, struct.pack(code, number))[0])
            return float(number)
        except (OverflowError, struct.error):
            return math.inf if number > 0 else -math.inf
    if isinstance(number, float) and not math.isfinite(number):
        raise not_constant(f"{number} has no value as an integer")
    bits = 8 * scalar.size
    least = -(1 << bits - 1) if scalar.kind == "int" else 0
    return (int(number) - least) % (1 << bits) + least


def fits_integer(number: float, scalar: Scalar) -> bool:
    """Whether a float, truncated, is one of an integer type's values."""
    return math.isfinite(number) and convert(number, scalar) == int(number)


def convert_as_x86(number: float, scalar: Scalar) -> Number:
    """A float as an integer, as a C cast gives it on x86-64, even where it does not fit.

    The processor converts to a signed integer of 32 or 64 bits, and gives its least value for
    whatever lies outside that range.
    """
    if scalar is U64 and number >= 2**63:
        return int(number) if number < 2**64 else 0
    register = I64 if scalar.size == 8 or scalar is U32 else I32
    return convert(number if fits_integer(number, register) else 1 << 8 * register.size - 1, scalar)


def apply_unary(symbol: str, operand: Number, scalar: Scalar) -> Number:
    """A unary operator's result. As in `apply_binary`, it is not yet converted to `scalar`."""
    if symbol == "!":
        return not operand
    if symbol in ("+", "-"):
        return operand if symbol == "+" else -operand
    if symbol == "~" and scalar.is_integer:
        return ~int(operand)
    raise not_constant(f"`{symbol}` cannot be applied to this")


def apply_binary(symbol: str, left: Number, right: Number, scalar: Scalar) -> Number:
    if symbol in COMPARISONS:
        return COMPARISONS[symbol](left, right)
    if symbol in _ARITHMETIC:
        result: Number = _ARITHMETIC[symbol](left, right)
        return result
    if symbol in ("/", "%"):
        return _divide(symbol, left, right, scalar)
    if symbol in ("&&", "||", "^^"):
        symbol, left, right = symbol[0], bool(left), bool(right)
    if isinstance(left, int) and isinstance(right, int):
        if symbol in _BITWISE:
            return int(_BITWISE[symbol](left, right))
        if symbol in ("<<", ">>"):
            if not 0 <= right < 8 * scalar.size:
                raise not_constant(
                    f"a shift of {indefinite(scalar)} by {right} has no defined result"
                )
            return left << right if symbol == "<<" else left >> right
    raise not_constant(f"`{symbol}` cannot be applied to this")


def _divide(symbol: str, left: Number, right: Number, scalar: Scalar) -> Number:
    if right == 0 and scalar.kind == "float" and symbol == "/":
        return left * math.copysign(math.inf, right)
    if right == 0:
        raise not_constant("it divides by zero")
    if scalar.kind == "float":
        if symbol == "%":
            return math.fmod(left, right) if math.isfinite(left) else math.nan
        return left / right
    quotient = truncated_quotient(int(left), int(right))
    return quotient if symbol == "/" else left - quotient * right


def is_small_decimal(token: str) -> bool:
    """Whether `int` gives a token's value in every language, and that fits in 32 bits."""
    is_octal = token[:1] == "0" and len(token) > 1
    return token.isascii() and token.isdigit() and len(token) < 10 and not is_octal
