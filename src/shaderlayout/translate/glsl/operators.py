"""The types of GLSL's operators, and the rules for what may be assigned to."""

from functools import lru_cache

from shaderlayout.diagnostics import Error, codes
from shaderlayout.syntax import expressions as syntax
from shaderlayout.syntax.arithmetic import apply_binary, apply_unary
from shaderlayout.syntax.values import is_linear_product, scalar_of
from shaderlayout.translate.glsl.conversions import NUMERIC, conversion_hint, with_common_scalar
from shaderlayout.translate.glsl.scopes import Scopes, quoted
from shaderlayout.translate.tree import ir
from shaderlayout.types.declared import (
    BOOL,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    ends_in_runtime_array,
    peel_arrays,
)

_SHIFTS = ("<<", ">>")


def unary(scopes: Scopes, operator: str, operand: ir.Expression, at: int) -> ir.Expression:
    type = operand.type
    allowed = {"!": type is BOOL, "~": is_integer(type)}.get(operator, is_arithmetic(type))
    if not allowed:
        raise scopes.mismatch(f"`{operator}` cannot be applied to {quoted(type)}", at)
    if operator == "+":
        return operand
    if isinstance(operand, ir.Constant) and isinstance(type, Scalar) and operator == "-":
        return ir.constant(apply_unary(operator, operand.value, type), type, at)
    return ir.Operation(type, (operand,), at, operator)


def binary(
    scopes: Scopes, operator: str, left: ir.Expression, right: ir.Expression, at: int
) -> ir.Expression:
    given = left.type, right.type
    if operator not in _SHIFTS and left.type is not right.type:
        left, right = with_common_scalar(scopes, left, right)
    type = _result(operator, left.type, right.type)
    if type is None:
        message = f"`{operator}` cannot be applied to {quoted(given[0])} and {quoted(given[1])}"
        raise scopes.mismatch(message, at, conversion_hint(scopes, *given))
    return _folded(ir.Operation(type, (left, right), at, operator))


def _folded(operation: ir.Operation) -> ir.Expression:
    """An operation on integer literals as one literal, since what macros leave reads badly."""
    (left, right), type = operation.operands, operation.type
    if not (isinstance(left, ir.Constant) and isinstance(right, ir.Constant)):
        return operation
    if not (isinstance(type, Scalar) and type.is_integer):
        return operation
    try:
        value = apply_binary(operation.operator, left.value, right.value, type)
    except Error:  # Undefined, which is allowed in code that never runs.
        return operation
    result = ir.constant(value, type, left.at)
    result.hexadecimal = left.hexadecimal or right.hexadecimal
    return result


def is_arithmetic(type: Type) -> bool:
    return isinstance(type, NUMERIC) and scalar_of(type) is not BOOL


def is_integer(type: Type) -> bool:
    return isinstance(type, Scalar | Vector) and scalar_of(type).is_integer


def is_copyable(type: Type) -> bool:
    """Whether a value of this type can be assigned, compared and returned."""
    return not ir.is_opaque(type) and not ends_in_runtime_array(type)


@lru_cache(maxsize=1024)
def _result(operator: str, left: Type, right: Type) -> Type | None:
    if operator in ("==", "!="):
        return BOOL if left is right and is_copyable(left) else None
    if operator in ("&&", "||", "^^"):
        return BOOL if left is right is BOOL else None
    if not (is_arithmetic(left) and is_arithmetic(right)):
        return None
    if operator in ("<", ">", "<=", ">="):
        return BOOL if left is right and isinstance(left, Scalar) else None
    if operator not in ("+", "-", "*", "/") and not (is_integer(left) and is_integer(right)):
        return None
    if operator in _SHIFTS:
        if isinstance(right, Vector):
            return left if isinstance(left, Vector) and left.length == right.length else None
        return left
    if scalar_of(left) is not scalar_of(right):
        return None
    if is_linear_product(operator, left, right):
        return _product(left, right)
    if isinstance(left, Scalar):
        return right
    return left if left is right or isinstance(right, Scalar) else None


def _product(left: Type, right: Type) -> Type | None:
    match left, right:
        case Matrix(scalar, rows, inner), Matrix(_, other, columns) if inner == other:
            return Matrix(scalar, rows=rows, columns=columns)
        case Matrix(scalar, rows, inner), Vector(_, other) if inner == other:
            return Vector(scalar, rows)
        case Vector(scalar, inner), Matrix(_, other, columns) if inner == other:
            return Vector(scalar, columns)
    return None


class Lvalues:
    """Checks the targets of assignments. `readonly_members` has blocks with a member's index."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self.readonly_members: set[tuple[ir.Variable, int]] = set()

    def require(self, target: ir.Expression, written: syntax.Expression) -> None:
        """Raise unless `target` is writable. Only `written` can tell `+x` from plain `x`."""
        while isinstance(written, syntax.Index | syntax.Select):
            written = written.base
        reason = self._refusal(target) if isinstance(written, syntax.Name) else "it is no variable"
        if reason:
            message = f"this cannot be written to: {reason}"
            raise self._scopes.unit.error(codes.NOT_ASSIGNABLE, message, written.at)

    def _refusal(self, target: ir.Expression) -> str | None:
        if not is_copyable(target.type):
            return f"it is {quoted(target.type)}"
        member = None
        while isinstance(target, ir.ACCESSES):
            components = target.components if isinstance(target, ir.Swizzle) else ()
            if len(set(components)) < len(components):
                return "it names a component twice"
            member = target.index if isinstance(target, ir.Member) else member
            target = target.operands[0]
        if not isinstance(target, ir.Read):
            return "it is no variable"
        variable = target.variable
        if variable.storage == "uniform":
            return "it is a uniform"
        if variable.readonly:
            return f"`{variable.name}` is read-only"
        if variable.storage == "buffer":
            block, _ = peel_arrays(variable.type)
            if member is None or not isinstance(block, Struct):
                return "it is a whole block"
            if (variable, member) in self.readonly_members:
                return f"`{block.fields[member].name}` is read-only"
        return None
