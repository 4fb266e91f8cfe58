"""WGSL's numbers: what converts to what, and where a result is out of range.

An abstract number is held as a 64-bit one with `abstract` set. Unlike C, WGSL never mixes two
concrete types, and only its concrete integers wrap.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from shaderlayout.diagnostics import InputError, codes
from shaderlayout.syntax.arithmetic import (
    COMPARISONS,
    apply_binary,
    convert,
    not_constant,
    read_number,
)
from shaderlayout.syntax.evaluator import Evaluator
from shaderlayout.syntax.values import Value, derived, numbers, scalar_of, with_scalar
from shaderlayout.types.declared import (
    BOOL,
    F32,
    F64,
    I32,
    I64,
    U64,
    Array,
    Matrix,
    Scalar,
    Struct,
    Type,
    array_of,
    peel_arrays,
)
from shaderlayout.types.numbers import Number
from shaderlayout.types.spelling import WGSL_SUFFIXES

_NAGA_SUFFIXES = {I64: "li", U64: "lu", F64: "lf"}
_BY_SUFFIX = {suffix: scalar for scalar, suffix in (WGSL_SUFFIXES | _NAGA_SUFFIXES).items()}
_NOT_A_LITERAL = re.compile(r"0[bB]|0\d+[a-z]*$")
_FRACTION_BITS = {"f16": 11, "f32": 24, "f64": 53}


def fitted(number: Number, scalar: Scalar) -> Number:
    """The number as a `scalar`, which must be able to hold it."""
    result = convert(number, scalar)
    if not (math.isfinite(result) if scalar.kind == "float" else result == number):
        raise not_constant(f"{number} does not fit in `{scalar}`")
    return result


def cast(number: Number, source: Value, scalar: Scalar) -> Number:
    """One of `source`'s numbers, explicitly converted to `scalar`."""
    own = scalar_of(source.type)
    if own.kind == "float" and scalar.is_integer:
        # It saturates, at the last integer that both types hold.
        bits = 8 * scalar.size - (scalar.kind == "int")
        step = 1 << max(0, bits - _FRACTION_BITS[own.name])
        least = -(1 << bits) if scalar.kind == "int" else 0
        return min(max(int(number), least), (1 << bits) - step)
    if scalar.kind == "float" or (source.abstract and scalar.is_integer):
        return fitted(number, scalar)
    return convert(number, scalar)


def with_component(type: Type, scalar: Scalar) -> Type:
    element, lengths = peel_arrays(type)
    return array_of(with_scalar(element, scalar), lengths)


def component(type: Type) -> Scalar:
    return scalar_of(peel_arrays(type)[0])


@lru_cache(maxsize=256)
def _literal(text: str) -> Value:
    number, suffix = read_number(text)
    scalar = _BY_SUFFIX.get(suffix)
    is_float = isinstance(number, float)
    fits_suffix = scalar is not None and is_float == (scalar.kind == "float")
    if _NOT_A_LITERAL.match(text) or (suffix and not (fits_suffix and text.endswith(suffix))):
        raise InputError(codes.SYNTAX_NUMBER, f"`{text[:60]}` is not a number in WGSL")
    scalar = scalar or (F64 if is_float else I64)
    return Value(scalar, fitted(number, scalar), abstract=not suffix)


class Arithmetic(Evaluator):
    """WGSL's literals, conversions and operators."""

    literal_float = F64
    types_only = False
    """Set once an operand's value is unknown. From then on only the types mean anything."""

    def literal(self, text: str) -> Value:
        return _literal(text)

    def common_scalar(self, operands: Sequence[Value]) -> Scalar:
        concrete = {component(each.type) for each in operands if not each.abstract}
        abstract = {component(each.type) for each in operands if each.abstract}
        if not concrete:
            return F64 if F64 in abstract else I64
        scalar = concrete.pop()
        if concrete or not all(_converts(each, scalar) for each in abstract):
            names = " and ".join(dict.fromkeys(map(_described, operands)))
            raise not_constant(f"WGSL does not mix {names}")
        return scalar

    def converted(self, value: Value, type: Type) -> Value:
        """A value after automatic conversion, which only an abstract value has."""
        if value.type is type:
            return value._replace(abstract=False)
        if value.abstract and not isinstance(peel_arrays(type)[0], Struct):
            scalar = component(type)
            is_alike = with_component(value.type, scalar) is type
            if is_alike and _converts(component(value.type), scalar):
                supply = (fitted(number, scalar) for number in numbers(value.data))
                return derived(type, self.filled(type, supply), (value,))
        raise not_constant(f"{_described(value)} does not convert to `{type}`")

    def concrete(self, value: Value) -> Value:
        """What an abstract value becomes where nothing asks for a type."""
        if not value.abstract:
            return value
        scalar = F32 if component(value.type) is F64 else I32
        return self.converted(value, with_component(value.type, scalar))

    def componentwise(
        self,
        compute: Callable[..., Number],
        operands: Sequence[Value],
        scalar: Scalar,
        result: Scalar,
    ) -> Value:
        for operand in operands:
            if operand.abstract and operand.type is not scalar:
                self.converted(operand, with_scalar(operand.type, scalar))
        wraps = result.is_integer and not all(operand.abstract for operand in operands)

        def checked(*components: Number) -> Number:
            if self.types_only:
                return 1
            number = compute(*components)
            return number if wraps else fitted(number, result)

        return super().componentwise(checked, operands, scalar, result)

    def unary(self, operator: str, operand: Value) -> Value:
        kind = scalar_of(operand.type).kind
        if (operator == "!") != (kind == "bool") or (operator == "-" and kind == "uint"):
            raise not_constant(f"`{operator}` cannot be applied to {_described(operand)}")
        return super().unary(operator, operand)

    def binary(self, operator: str, left: Value, right: Value) -> Value:
        operands = [left, right]
        if operator in ("<<", ">>"):
            return self._shift(operator, left, right)
        scalar = self.common_scalar(operands)
        if operator in COMPARISONS and not isinstance(left.type, Matrix | Array):
            return self.componentwise(COMPARISONS[operator], operands, scalar, BOOL)
        if operator not in ("&", "|") and (operator in ("&&", "||")) != (scalar is BOOL):
            raise not_constant(f"`{operator}` cannot be applied to {_described(left)}")
        result = super().binary(operator, left, right)
        is_abstract = left.abstract and right.abstract
        return result if result.abstract == is_abstract else result._replace(abstract=is_abstract)

    def _shift(self, operator: str, left: Value, right: Value) -> Value:
        """A shift, which has the left side's type and must not lose a significant bit."""
        left = self.concrete(left) if right.specialized else left
        scalar = scalar_of(left.type)
        if not (scalar.is_integer and scalar_of(right.type).is_integer):
            raise not_constant("only integers can be shifted")

        def shift(number: Number, distance: Number) -> Number:
            if left.abstract and (operator == ">>" or not number):
                distance = min(distance, 63)
            return fitted(apply_binary(operator, number, distance, scalar), scalar)

        return self.componentwise(shift, [left, right], scalar, scalar)._replace(
            abstract=left.abstract
        )


def _converts(abstract: Scalar, scalar: Scalar) -> bool:
    return scalar.kind == "float" or (abstract is I64 and scalar.is_integer)


def _described(value: Value) -> str:
    if not value.abstract:
        return f"`{value.type}`"
    return "an abstract float" if component(value.type) is F64 else "an abstract integer"
