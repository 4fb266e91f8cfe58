"""From expressions as written to typed ones."""

from collections.abc import Callable, Sequence

from shaderlayout.diagnostics import Error, InputError, codes, limits
from shaderlayout.diagnostics.wording import choices_hint, did_you_mean
from shaderlayout.readers.glsl.constants import literal_value
from shaderlayout.syntax import expressions as syntax
from shaderlayout.syntax.values import scalar_of
from shaderlayout.translate.glsl import operators
from shaderlayout.translate.glsl.builtins import unsupported_feature
from shaderlayout.translate.glsl.calls import call, construct, is_function, no_function, parts_for
from shaderlayout.translate.glsl.conversions import coerced, with_common_scalar
from shaderlayout.translate.glsl.operators import Lvalues
from shaderlayout.translate.glsl.scopes import Scopes, quoted
from shaderlayout.translate.tree import ir
from shaderlayout.types.declared import (
    BOOL,
    I32,
    Array,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    array_of,
    peel_arrays,
)
from shaderlayout.types.spelling import SWIZZLES


class ExpressionChecker:
    """Gives expressions their types. `predefined` resolves a name that begins with `gl_`."""

    def __init__(
        self, scopes: Scopes, predefined: Callable[[syntax.Name], ir.Expression | None]
    ) -> None:
        self.scopes = scopes
        self.lvalues = Lvalues(scopes)
        self._predefined = predefined

    def check(self, node: syntax.Expression) -> ir.Expression:
        match node:
            case syntax.Name():
                return self._name(node)
            case syntax.Literal(text, at):
                return self._literal(text, at)
            case syntax.Binary():
                return self._binary(node)
            case syntax.Select(base, name, at):
                return self._select(self.check(base), name, at)
            case syntax.Call():
                return self._call(node)
            case syntax.Index(base, subscript, at) if subscript is not None:
                return self._index(self.check(base), self.check(subscript), at)
            case syntax.Unary("++" | "--"):
                return self._step(node)
            case syntax.Unary(operator, operand, at):
                return operators.unary(self.scopes, operator, self.check(operand), at)
            case syntax.Conditional():
                return self._conditional(node)
            case syntax.Braces():
                message = "a list in braces can only initialize a variable"
                raise self.scopes.unit.error(codes.SYNTAX_ERROR, message, node.at)
        raise self.scopes.unit.error(codes.SYNTAX_ERROR, "expected an index", node.at)

    def condition(self, node: syntax.Expression) -> ir.Expression:
        return coerced(self.scopes, self.check(node), BOOL, "a condition")

    def initializer(self, node: syntax.Expression, type: Type, what: str) -> ir.Expression:
        if not isinstance(node, syntax.Braces):
            return coerced(self.scopes, self.check(node), type, what)
        pairs = zip(node.items, parts_for(self.scopes, type, len(node.items), node.at), strict=True)
        part = f"this part of {quoted(type)}"
        return ir.Construct(type, tuple(self.initializer(*pair, part) for pair in pairs), node.at)

    def _literal(self, text: str, at: int) -> ir.Expression:
        if text in ("true", "false"):
            return ir.Constant(BOOL, (), at, text == "true")
        try:
            value = literal_value(text)
        except Error as error:
            raise error.at(self.scopes.unit.span(at)) from None
        self.scopes.require_support(value.type, at)
        return ir.Constant(value.type, (), at, value.data, text[:2] in ("0x", "0X"))

    def _name(self, node: syntax.Name) -> ir.Expression:
        symbol = self.scopes.find(node.name, node.at)
        meaning = symbol.meaning if symbol else self._predefined(node)
        if isinstance(meaning, ir.Read):
            return ir.Read(meaning.type, (), node.at, meaning.variable)
        if isinstance(meaning, ir.Expression):
            use = meaning.with_operands(meaning.operands)
            use.at = node.at
            return use
        if self.scopes.type_named(node) or node.name in self.scopes.overloads:
            raise self.scopes.mismatch(f"`{node.name}` is no value", node.at)
        raise self._unknown(node)

    def _unknown(self, node: syntax.Name) -> InputError:
        name, at = node
        if feature := unsupported_feature(name):
            return self.scopes.unsupported(feature, at)
        hint = did_you_mean(name, self.scopes.visible_names())
        if not hint and name.isupper():
            hint = f"if it is a macro of your build, give it with `-D{name}=...`"
        message = f"`{name}` is not declared"
        return self.scopes.unit.error(codes.UNKNOWN_NAME, message, at, help=hint)

    def _binary(self, node: syntax.Binary) -> ir.Expression:
        """A chain such as `a + b + ...`, which is limited because the passes recurse into it."""
        first, steps = syntax.unchained(node)
        if len(steps) > limits.CHAIN.most:
            raise limits.CHAIN.error(self.scopes.unit.span(steps[limits.CHAIN.most].at))
        value = self.check(first)
        for link in steps:
            value = self._operation(link, value, self.check(link.right))
        return value

    def _operation(
        self, node: syntax.Binary, left: ir.Expression, right: ir.Expression
    ) -> ir.Expression:
        operator, at = node.operator, node.at
        if operator == ",":
            return ir.Comma(right.type, (left, right), at)
        if operator not in syntax.ASSIGNMENTS:
            return operators.binary(self.scopes, operator, left, right, at)
        self.lvalues.require(left, node.left)
        if operator == "=":
            right = coerced(self.scopes, right, left.type, "the value")
            return ir.Assign(left.type, (left, right), at)
        result = operators.binary(self.scopes, operator[:-1], left, right, at)
        if result.type is not left.type:
            message = f"`{operator}` gives {quoted(result.type)}, not {quoted(left.type)}"
            raise self.scopes.mismatch(message, at)
        return ir.Assign(left.type, (left, result.operands[1]), at, operator[:-1])

    def _step(self, node: syntax.Unary) -> ir.Expression:
        target = self.check(node.operand)
        if not operators.is_arithmetic(target.type):
            message = f"`{node.operator}` cannot be applied to {quoted(target.type)}"
            raise self.scopes.mismatch(message, node.at)
        self.lvalues.require(target, node.operand)
        one = ir.constant(1, scalar_of(target.type), node.at)
        return ir.Assign(target.type, (target, one), node.at, node.operator[0], node.postfix)

    def _conditional(self, node: syntax.Conditional) -> ir.Expression:
        condition = self.condition(node.condition)
        one, other = with_common_scalar(
            self.scopes, self.check(node.if_true), self.check(node.if_false)
        )
        if one.type is not other.type or not (
            one.type is ir.VOID or operators.is_copyable(one.type)
        ):
            message = f"`?:` cannot choose between {quoted(one.type)} and {quoted(other.type)}"
            raise self.scopes.mismatch(message, node.at)
        return ir.Conditional(one.type, (condition, one, other), node.at)

    def _select(self, base: ir.Expression, name: str, at: int) -> ir.Expression:
        hint = None
        if isinstance(base.type, Struct):
            for index, field in enumerate(base.type.fields):
                if field.name == name:
                    return ir.Member(field.type, (base,), at, index)
            hint = choices_hint(name, [field.name for field in base.type.fields])
        elif isinstance(base.type, Scalar | Vector) and len(name) <= 4:
            length = base.type.length if isinstance(base.type, Vector) else 1
            for letters in SWIZZLES:
                if not name.strip(letters[:length]):
                    return self._swizzle(base, [letters.index(letter) for letter in name])
        message = f"{quoted(base.type)} has no member `{name}`"
        raise self.scopes.unit.error(codes.UNKNOWN_MEMBER, message, at, help=hint)

    def _swizzle(self, base: ir.Expression, components: Sequence[int]) -> ir.Expression:
        if not isinstance(base.type, Scalar):
            return ir.swizzle(base, components)
        if len(components) == 1:
            return base
        return ir.Construct(Vector(base.type, len(components)), (base,), base.at)

    def _index(self, base: ir.Expression, index: ir.Expression, at: int) -> ir.Expression:
        if not (isinstance(index.type, Scalar) and index.type.is_integer):
            message = f"an index must be an integer, not {quoted(index.type)}"
            raise self.scopes.mismatch(message, index.at)
        type, length = self._elements(base, "indexed", at)
        if isinstance(index, ir.Constant):
            if index.value < 0 or (length is not None and index.value >= length):
                message = f"index {index.value} is outside {quoted(base.type)}"
                raise self.scopes.unit.error(codes.INDEX_OUT_OF_RANGE, message, index.at)
            if isinstance(base.type, Vector):
                return ir.swizzle(base, [int(index.value)])
        if isinstance(base, ir.Swizzle):  # `v.zx[i]` is `v[ivec2(2, 0)[i]]`.
            order = tuple(ir.constant(component, I32, at) for component in base.components)
            index = ir.Index(I32, (ir.Construct(Vector(I32, len(order)), order, at), index), at)
            base = base.operands[0]
        return ir.Index(type, (base, index), at)

    def _elements(self, whole: ir.Expression, verb: str, at: int) -> tuple[Type, int | None]:
        match whole.type:
            case Array(element, length):
                return element, length
            case Vector(scalar, length):
                return scalar, length
            case Matrix(scalar, rows, columns):
                return Vector(scalar, rows), columns
        raise self.scopes.mismatch(f"{quoted(whole.type)} cannot be {verb}", at)

    def _call(self, node: syntax.Call) -> ir.Expression:
        callee = node.callee
        if isinstance(callee, syntax.Select) and callee.name == "length" and not node.arguments:
            return self._length(self.check(callee.base), callee.at)
        if isinstance(callee, syntax.Name) and callee.name == "nonuniformEXT":
            return self._nonuniform(node.arguments, callee.at)
        if isinstance(callee, syntax.Name) and is_function(self.scopes, callee):
            return call(self.scopes, self.lvalues, callee, node.arguments, self.check)
        dimensions = []
        while isinstance(callee, syntax.Index):
            dimensions.append(callee.subscript)
            callee = callee.base
        type = self.scopes.type_named(callee)
        if type is None:
            if dimensions or not isinstance(callee, syntax.Name):
                raise self.scopes.mismatch("this cannot be called", node.at)
            raise no_function(self.scopes, callee)
        arguments = [self.check(argument) for argument in node.arguments]
        if dimensions:
            type = self._array_type(type, dimensions[::-1], arguments, callee.at)
        return construct(self.scopes, type, arguments, callee.at)

    def _nonuniform(self, arguments: Sequence[syntax.Expression], at: int) -> ir.Expression:
        values = [self.check(argument) for argument in arguments]
        if len(values) != 1 or values[0].type is ir.VOID:
            raise self.scopes.mismatch("`nonuniformEXT` takes one value", at)
        return ir.Nonuniform(values[0].type, tuple(values), at)

    def _array_type(
        self,
        element: Type,
        dimensions: Sequence[syntax.Expression | None],
        arguments: Sequence[ir.Expression],
        at: int,
    ) -> Type:
        """The type of an array constructor, whose missing lengths come from its arguments."""
        found = (len(arguments), *peel_arrays(arguments[0].type)[1]) if arguments else ()
        lengths = []
        for depth, dimension in enumerate(dimensions):
            if dimension is not None:
                lengths.append(self.scopes.integer(dimension, "an array's length").data)
            else:
                lengths.append(found[depth] or 0 if depth < len(found) else 0)
        if min(lengths) < 1:
            message = "an array's length must be at least 1"
            raise self.scopes.unit.error(codes.INVALID_ARRAY_LENGTH, message, at)
        return array_of(element, lengths)

    def _length(self, whole: ir.Expression, at: int) -> ir.Expression:
        """`x.length()`. As in glslang, `x` is not evaluated if its length is fixed."""
        _, length = self._elements(whole, "asked for its length", at)
        if length is not None:
            return ir.constant(length, I32, at)
        if not isinstance(whole, ir.Member):
            raise self.scopes.unsupported("the length of an array of descriptors", at)
        return ir.Length(I32, (whole,), at)
