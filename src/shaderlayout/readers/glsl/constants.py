"""GLSL's constant expressions: its literals, its named constants and its built-in ones."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from shaderlayout.diagnostics import Error, InputError, codes
from shaderlayout.diagnostics.wording import did_you_mean, indefinite
from shaderlayout.readers.glsl.declarations import (
    LayoutId,
    Qualifiers,
    Variable,
)
from shaderlayout.readers.glsl.predefined import implementation_limit
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader.assumptions import Choice
from shaderlayout.shader.specialization import Constant, given_value
from shaderlayout.shader.stages import is_per_vertex
from shaderlayout.syntax.arithmetic import (
    convert,
    convert_as_x86,
    fits_integer,
    is_small_decimal,
    not_constant,
    read_number,
)
from shaderlayout.syntax.evaluator import Evaluator
from shaderlayout.syntax.expressions import Call, Expression, ExpressionParser, Name
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.syntax.values import Value
from shaderlayout.types.declared import F64, I32, U32, Scalar, Type, Vector
from shaderlayout.types.numbers import Number, is_power_of_two

_INTEGER_SUFFIXES = {"": "i32", "u": "u32", "l": "i64", "ul": "u64", "s": "i16", "us": "u16"}
_FLOAT_SUFFIXES = {"": "f32", "f": "f32", "lf": "f64", "hf": "f16"}
AXES = ("local_size_x", "local_size_y", "local_size_z")


@lru_cache(maxsize=256)
def literal_value(text: str) -> Value:
    number, suffix = read_number(text)
    name = (_FLOAT_SUFFIXES if isinstance(number, float) else _INTEGER_SUFFIXES).get(suffix)
    if name is None:
        raise InputError(codes.SYNTAX_NUMBER, f"`{text[:60]}` is not a number")
    scalar = Scalar(name)
    if isinstance(number, int) and number >> 8 * scalar.size:
        message = f"`{text[:60]}` does not fit in {8 * scalar.size} bits"
        raise InputError(codes.SYNTAX_NUMBER, message)
    return Value(scalar, convert(number, scalar))


class _RangeParser(ExpressionParser):
    """Parses one range of tokens, and takes no operator after it, as in `vector<float, N>`."""

    def __init__(self, tokens: Tokens, part: range) -> None:
        super().__init__(tokens, part.start)
        self._stop = part.stop

    def precedence(self, operator: str) -> int:
        return super().precedence(operator) if self.position < self._stop else 0


class Constants(Evaluator):
    """Evaluates constants, with the `given` values for specialization constants.

    A constant's declared type may itself need constants, so `Resolver` supplies `type_of`.
    """

    def __init__(self, unit: Unit, given: Mapping[str, Number]) -> None:
        super().__init__(unit.tokens)
        self.unit = unit
        self.given = given
        self._overflow: tuple[float, Scalar] | None = None
        self._values: dict[Variable, Value | Error] = {}

    @abstractmethod
    def type_of(self, variable: Variable) -> Type: ...

    def parse(self, tokens: range) -> Expression:
        parser = _RangeParser(self.tokens, tokens)
        expression = parser.parse_assignment() if tokens else None
        if expression is None or parser.position != tokens.stop:
            raise parser.expected("an operator or the expression's end")
        return expression

    def integer_in(self, tokens: range, what: str) -> Value:
        """The value of an integer expression. A plain decimal number skips the parser."""
        text = self.tokens.texts[tokens.start]
        if len(tokens) == 1 and is_small_decimal(text):
            return Value(I32, int(text))
        return self.integer(self.parse(tokens), what)

    def number(self, qualifiers: Qualifiers, name: str) -> int | None:
        """The value of a layout qualifier, if it is there."""
        found = qualifiers.layout.get(name)
        return None if found is None else self.number_of(found)

    def alignment(self, qualifiers: Qualifiers, name: str) -> int | None:
        """Like `number`, for a qualifier whose value must be a power of two."""
        value = self.number(qualifiers, name)
        if value is not None and not is_power_of_two(value):
            message = f"`{name}` must be a power of two, and this is {value}"
            raise self.unit.error(codes.INVALID_ALIGNMENT, message, qualifiers.layout[name].at)
        return value

    def number_of(self, qualifier: LayoutId) -> int:
        name, tokens, at = qualifier
        if tokens is None:
            raise self.unit.error(codes.INVALID_QUALIFIER, f"`{name}` needs a value", at)
        if len(tokens) == 1 and is_small_decimal(text := self.tokens.texts[tokens.start]):
            return int(text)
        value = self.integer_in(tokens, f"`{name}`")
        if value.specialized:
            message = f"`{name}` cannot depend on a specialization constant"
            raise self.unit.error(codes.NOT_CONSTANT, message, tokens.start)
        if value.data < 0:
            message = f"`{name}` is {value.data}, and cannot be negative"
            raise self.unit.error(codes.INVALID_QUALIFIER, message, tokens.start)
        return int(value.data)

    def literal(self, text: str) -> Value:
        value = literal_value(text)
        return value._replace(data=self.filled(value.type, iter([read_number(text)[0]])))

    def number_as(self, number: Number, scalar: Scalar) -> Number:
        is_driver = self.unit.dialect.compiler == "driver"
        if scalar.kind == "float" and not is_driver:
            return convert(number, F64)  # glslang folds with doubles.
        if not scalar.is_integer or not isinstance(number, float) or fits_integer(number, scalar):
            return convert(number, scalar)
        if is_driver:
            raise not_constant(f"{number:g} has no defined value as {indefinite(scalar)}")
        self._overflow = number, scalar
        return convert_as_x86(number, scalar)

    def _warn_of_overflow(self, at: int) -> None:
        if self._overflow:
            (number, scalar), self._overflow = self._overflow, None
            message = (
                f"{number:g} does not fit in {indefinite(scalar)}; glslang makes it "
                f"{convert_as_x86(number, scalar)} on x86-64, and other processors may differ"
            )
            hint = "clamp it before converting it"
            self.unit.overflows.append(self.unit.warn(codes.COMPILERS_DIFFER, message, at, hint))

    def name(self, node: Name) -> Value:
        if node.name == "gl_WorkGroupSize":
            return self.workgroup_size(before=node.at)
        if limit := implementation_limit(node.name):
            return self._implementation_limit(node, limit)
        variable = self.variable_named(node)
        if variable.qualifiers.storage != "const" or variable.initializer is None:
            raise not_constant(f"`{node.name}` is not `const`")
        return self.value_of(variable)

    def variable_named(self, node: Name) -> Variable:
        variable = self.unit.variables.get(node.name)
        end = variable.initializer.stop if variable and variable.initializer else 0
        if variable is None or max(variable.at, end) > node.at:
            hint = did_you_mean(node.name, self.unit.variables.keys() - {node.name})
            hint = hint or f"if it is a macro of your build, give it with `-D{node.name}=...`"
            message = f"no constant `{node.name}` is declared before this"
            raise self.unit.error(codes.UNKNOWN_NAME, message, node.at, help=hint)
        return variable

    def value_of(self, constant: Variable) -> Value:
        """A constant's value. Its operands are evaluated in a loop, for long chains' sake."""
        waiting = [constant]
        while waiting:
            current = waiting[-1]
            if current in self._values:
                waiting.pop()
            elif needed := self._unknown_operands(current):
                waiting += needed
            else:
                try:
                    self._values[current] = self._initial_value(current)
                except Error as error:
                    self._values[current] = error  # It may be in a branch that is never taken.
        value = self._values[constant]
        if isinstance(value, Error):
            raise value
        return value

    def names_specialized(self, tokens: range) -> bool:
        """Whether an expression, which may have no value, names a specialized constant."""
        for at in tokens:
            name = self.tokens.texts[at]
            with suppress(Error):
                is_declared = name in self.unit.variables or name.startswith("gl_")
                if is_declared and self.name(Name(name, at)).specialized:
                    return True
        return False

    def _unknown_operands(self, constant: Variable) -> list[Variable]:
        named = (
            self.unit.variables.get(self.tokens.texts[at]) for at in constant.initializer or ()
        )
        return [
            other
            for other in named
            if other and other.initializer and other.at < constant.at and other not in self._values
        ]

    def _initial_value(self, constant: Variable) -> Value:
        assert constant.initializer is not None
        initializer, type = self.parse(constant.initializer), self.type_of(constant)
        id = self.number(constant.qualifiers, "constant_id")
        if id is None:
            return self.evaluate(initializer, type)
        if not isinstance(type, Scalar):
            message = f"the specialization constant `{constant.name}` must be a scalar"
            raise self.unit.error(codes.INVALID_QUALIFIER, message, constant.at)
        given = given_value(self.given, constant.name, id, type)
        data = convert(self.evaluate(initializer, type).data, type) if given is None else given
        return Value(type, data, specialized=True)

    def _implementation_limit(self, node: Name, limit: tuple[int, ...]) -> Value:
        default = limit[0] if len(limit) == 1 else limit
        for item in self.unit.requalified:
            if item.name == node.name:
                id = self.number(item.qualifiers, "constant_id")
                given = given_value(self.given, node.name, id, I32)
                return Value(I32, default if given is None else given, specialized=True)
        if isinstance(default, int):
            return Value(I32, self._limit(node.name, default, node.at))
        parts = zip("xyz", default, strict=True)
        values = (self._limit(f"{node.name}.{axis}", each, node.at) for axis, each in parts)
        return Value(Vector(I32, 3), tuple(values))

    def _limit(self, name: str, default: int, at: int) -> int:
        """The user's value for a built-in limit, or else glslang's default as an assumption."""
        given = given_value(self.unit.given_limits, name, None, I32)
        if given is not None:
            self.unit.used_limits[name] = Constant(
                name=name, id=None, scalar="i32", default=default, value=given
            )
            return int(given)
        # A value on each side of the default shows what depends on the limit.
        choices = (
            Choice(f"--constant {name}={value}", constants=((name, value),))
            for value in (max(1, default // 2), 2 * default + 2)
        )
        message = f"`{name}` is taken as {default}, glslang's default; your build may differ"
        hint = f"give your build's value, as in `--constant {name}={default}`"
        self.unit.assume(codes.ASSUMED_LIMIT, message, at, choices, hint)
        return default

    def workgroup_size(self, before: int | None = None) -> Value:
        modes = {
            name: mode
            for name, mode in self.unit.modes.items()
            if before is None or mode.at < before
        }
        size = []
        for axis in AXES:
            length: Number | None = self.number_of(modes[axis]) if axis in modes else 1
            if length == 0:
                raise self.unit.error(codes.INVALID_QUALIFIER, f"`{axis}` is 0", modes[axis].at)
            if by_id := modes.get(f"{axis}_id"):
                length = given_value(self.given, axis, self.number_of(by_id), U32) or length
            size.append(length)
        return Value(Vector(U32, 3), tuple(size), any(f"{axis}_id" in modes for axis in AXES))

    def call(self, node: Call) -> Value:
        value = super().call(node)
        self._warn_of_overflow(node.at)  # Only a constructor turns a float into an integer.
        return value


EXPLICIT_VERTICES = frozenset(("pervertexEXT", "pervertexNV"))
PER_PRIMITIVE = frozenset(("perprimitiveEXT", "perprimitiveNV"))

_VERTICES = {
    "points": 1,
    "lines": 2,
    "triangles": 3,
    "lines_adjacency": 4,
    "triangles_adjacency": 6,
}


def per_vertex_length(constants: Constants, qualifiers: Qualifiers, at: int) -> int | None:
    """The length that the stage gives to the `[]` of an input or output, if it gives one."""
    unit, words, is_output = constants.unit, qualifiers.words, qualifiers.storage == "out"
    if not EXPLICIT_VERTICES.isdisjoint(words):
        return _VERTICES["triangles"]
    if unit.stage is None or qualifiers.storage not in ("in", "out"):
        return None
    if not is_per_vertex(unit.stage, is_output, "patch" in words):
        return None
    if is_output:
        of_mesh = "max_vertices" if PER_PRIMITIVE.isdisjoint(words) else "max_primitives"
        mode = unit.modes.get(of_mesh if unit.stage == "mesh" else "vertices")
        return constants.number_of(mode) if mode and mode.at < at else None
    if unit.stage != "geometry":
        return int(constants.name(Name("gl_MaxPatchVertices", at)).data)
    return primitive_vertices(unit)


def primitive_vertices(unit: Unit) -> int | None:
    """The number of vertices in the primitive that a geometry shader takes, if it states one."""
    for item in unit.defaults:  # `modes` does not tell `points` in from `points` out.
        if item.qualifiers.storage == "in":
            primitive = item.qualifiers.last_of(_VERTICES)
            if primitive:
                return _VERTICES[primitive]
    return None
