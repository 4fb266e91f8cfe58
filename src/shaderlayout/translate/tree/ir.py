"""The typed tree: variables, functions, expressions and statements. All compare by identity.

An expression is never changed, so one may stand in several places. Passes change statements in
place. `at` is always the position of a token.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from shaderlayout.syntax.arithmetic import convert, convert_as_x86
from shaderlayout.syntax.values import scalar_of, with_scalar
from shaderlayout.types.declared import (
    BOOL,
    Matrix,
    Opaque,
    Scalar,
    Type,
    Vector,
    peel_arrays,
    vector_of,
)
from shaderlayout.types.numbers import Number

VOID = Opaque("void")

Storage = Literal[
    "local",
    "in",
    "out",
    "inout",
    "atomic",  # A built-in function's parameter that is the memory itself, and no copy.
    "constant",
    "global",
    "shared",
    "input",
    "uniform",
    "buffer",
    "resource",
]
FUNCTION_STORAGE = ("local", "in", "out", "inout")
MEMORY_STORAGE = ("shared", "buffer", "resource")
"""What other invocations see, and what may be one memory under two names."""


@dataclass(eq=False, repr=False)
class Variable:
    """A variable, a parameter or a block. A pass makes a `temporary`, whose name is only a hint."""

    name: str
    type: Type
    storage: Storage
    at: int
    readonly: bool = False
    precise: bool = False
    nonuniform: bool = False
    temporary: bool = False


@dataclass(eq=False, repr=False)
class Function:
    """A function. `precise` and `nonuniform` qualify its result, and a `builtin` has no `body`."""

    name: str
    result: Type
    parameters: list[Variable]
    at: int = 0
    builtin: bool = False
    writes_memory: bool = False
    precise: bool = False
    nonuniform: bool = False
    body: list[Statement] | None = None
    comments: list[str] = field(default_factory=list)


def temporary(hint: str, type: Type, at: int) -> Variable:
    return Variable(hint, type, "local", at, temporary=True)


def is_opaque(type: Type) -> bool:
    """Whether a type is a texture, an image or a sampler, or an array of them."""
    return isinstance(peel_arrays(type)[0], Opaque)


_E = TypeVar("_E", bound="Expression")


@dataclass(eq=False, repr=False)
class Expression:
    """A typed expression, whose `operands` are in the order of their evaluation."""

    type: Type
    operands: tuple[Expression, ...]
    at: int

    def with_operands(self: _E, operands: Iterable[Expression]) -> _E:
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, operands=tuple(operands))
        return copy


@dataclass(eq=False, repr=False)
class Constant(Expression):
    """A scalar literal."""

    value: Number
    hexadecimal: bool = False


@dataclass(eq=False, repr=False)
class Read(Expression):
    variable: Variable


@dataclass(eq=False, repr=False)
class Member(Expression):
    index: int


@dataclass(eq=False, repr=False)
class Swizzle(Expression):
    """Components of a vector, which is never a swizzle itself."""

    components: tuple[int, ...]

    @property
    def is_contiguous(self) -> bool:
        """Whether the components are neighbours, in their own order."""
        first = self.components[0]
        return self.components == tuple(range(first, first + len(self.components)))


class Index(Expression):
    """An array's element, a matrix's column or a vector's component."""

    nonuniform = False
    """Whether it chooses a descriptor that may differ between the invocations of a group."""


class Nonuniform(Expression):
    """`nonuniformEXT(x)`. The first pass replaces it with `Index.nonuniform`."""


@dataclass(eq=False, repr=False)
class Operation(Expression):
    """A unary or a binary operator. `==` compares whole values; `*` may be a linear product."""

    operator: str


@dataclass(eq=False, repr=False)
class Assign(Expression):
    """An assignment. `operator` is empty for `=`, and `+` for `+=` and `++`."""

    operator: str = ""
    is_postfix: bool = False


@dataclass(eq=False, repr=False)
class Call(Expression):
    function: Function


class Conditional(Expression):
    """The operator `?:`."""


class Comma(Expression):
    """The comma operator."""


class Construct(Expression):
    """A value from its parts, or from one value of another type. With no operands it is zero.

    For a vector or a matrix, operands that are not matrices have its scalar type already and no
    surplus, unless this is itself the conversion.
    """


class Length(Expression):
    """The length of a runtime array."""


ACCESSES = (Member, Index, Swizzle)


def constant(value: Number, scalar: Scalar, at: int) -> Constant:
    return Constant(scalar, (), at, convert(value, scalar))


def read(variable: Variable, at: int) -> Read:
    return Read(variable.type, (), at, variable)


def assign(target: Expression, value: Expression, operator: str = "") -> Assign:
    return Assign(target.type, (target, value), target.at, operator)


def negated(condition: Expression) -> Expression:
    if isinstance(condition, Operation) and condition.operator == "!":
        return condition.operands[0]
    return Operation(BOOL, (condition,), condition.at, "!")


def swizzle(vector: Expression, components: Iterable[int]) -> Expression:
    """The chosen components of a vector. Nested swizzles become one."""
    chosen = tuple(components)
    if isinstance(vector, Swizzle):
        chosen = tuple(vector.components[index] for index in chosen)
        vector = vector.operands[0]
    assert isinstance(vector.type, Vector)
    if chosen == tuple(range(vector.type.length)):
        return vector
    type = vector_of(vector.type.scalar, len(chosen))
    return Swizzle(type, (vector,), vector.at, chosen)


def converted(value: Expression, scalar: Scalar) -> Expression:
    """A value with its components converted to another scalar type."""
    if scalar_of(value.type) is scalar:
        return value
    type = with_scalar(value.type, scalar)
    if isinstance(value, Constant) and isinstance(value.value, float) and scalar.is_integer:
        return Constant(scalar, (), value.at, convert_as_x86(value.value, scalar))  # As glslang.
    if isinstance(value, Constant) and abs(value.value) != float("inf"):
        hexadecimal = value.hexadecimal and scalar.is_integer
        return Constant(scalar, (), value.at, convert(value.value, scalar), hexadecimal)
    has_matrix = any(isinstance(operand.type, Matrix) for operand in value.operands)
    if isinstance(value, Construct) and len(value.operands) > 1 and not has_matrix:
        return Construct(type, tuple(converted(one, scalar) for one in value.operands), value.at)
    return Construct(type, (value,), value.at)


def root_of(expression: Expression) -> Variable | None:
    """The variable that a chain of members, indices and swizzles starts from."""
    while isinstance(expression, ACCESSES):
        expression = expression.operands[0]
    return expression.variable if isinstance(expression, Read) else None


def subexpressions(*expressions: Expression) -> list[Expression]:
    """These expressions and everything in them, in no order."""
    found = list(expressions)
    for expression in found:
        found += expression.operands
    return found


class Statement:
    """A statement, with at most one expression, `value`, and any lists of statements, `bodies`."""

    value: Expression | None = None

    @property
    def bodies(self) -> list[list[Statement]]:
        return []


@dataclass(eq=False, repr=False)
class Comment(Statement):
    """The source's comments. An empty line is a blank one; a `trailing` comment ends a line."""

    lines: list[str]
    trailing: bool = False


@dataclass(eq=False, repr=False)
class Declare(Statement):
    variable: Variable
    value: Expression | None = None


class Evaluate(Statement):
    value: Expression

    def __init__(self, value: Expression) -> None:
        self.value = value


@dataclass(eq=False, repr=False)
class Return(Statement):
    value: Expression | None = None


@dataclass(eq=False, repr=False)
class Jump(Statement):
    kind: Literal["break", "continue"]


class Scope(Statement):
    def __init__(self, body: list[Statement]) -> None:
        self.body = body

    @property
    def bodies(self) -> list[list[Statement]]:
        return [self.body]


class If(Statement):
    value: Expression

    def __init__(
        self, value: Expression, then: list[Statement], otherwise: list[Statement] | None = None
    ) -> None:
        self.value, self.then, self.otherwise = value, then, otherwise or []

    @property
    def bodies(self) -> list[list[Statement]]:
        return [self.then, self.otherwise]


class Loop(Statement):
    """`for (start; value; step) body`, or unless it `tests_first`, `do body while (value)`."""

    def __init__(
        self,
        start: list[Statement],
        value: Expression | None,
        step: list[Statement],
        body: list[Statement],
        tests_first: bool = True,
    ) -> None:
        self.start, self.value, self.step, self.body = start, value, step, body
        self.tests_first = tests_first

    @property
    def bodies(self) -> list[list[Statement]]:
        return [self.start, self.body, self.step]


class Case(NamedTuple):
    """A `switch`'s labels and the statements after them. The label `None` is `default`."""

    labels: list[Expression | None]
    body: list[Statement]


class Switch(Statement):
    value: Expression

    def __init__(self, value: Expression, cases: list[Case]) -> None:
        self.value, self.cases = value, cases

    @property
    def bodies(self) -> list[list[Statement]]:
        return [case.body for case in self.cases]


def break_unless(condition: Expression) -> If:
    return If(negated(condition), [Jump("break")])


def without_comments(body: list[Statement]) -> list[Statement]:
    return [statement for statement in body if not isinstance(statement, Comment)]


def statements_in(body: list[Statement]) -> list[Statement]:
    """The statements of a body at every depth, in no order."""
    found = list(body)
    for statement in found:
        for inner in statement.bodies:
            found += inner
    return found


def expressions_in(body: list[Statement]) -> list[Expression]:
    """The expressions of a body at every depth, in no order."""
    return subexpressions(*(one.value for one in statements_in(body) if one.value is not None))


def rewrite(body: list[Statement], change: Callable[[Statement], list[Statement]]) -> None:
    """Replace each statement with what `change` makes of it, inner ones first."""
    for statement in body:
        for inner in statement.bodies:
            rewrite(inner, change)
    body[:] = [new for statement in body for new in change(statement)]


def always_exits(body: list[Statement]) -> bool:
    """Whether every way through a body plainly ends in a jump or a return."""
    last = next(reversed(without_comments(body)), None)
    if isinstance(last, If | Scope):
        return all(map(always_exits, last.bodies))
    return isinstance(last, Jump | Return)
