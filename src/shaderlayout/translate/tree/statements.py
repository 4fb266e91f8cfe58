"""Statements. Passes change them in place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from shaderlayout.translate.tree.expressions import Expression, negated, subexpressions
from shaderlayout.translate.tree.symbols import Variable


class Statement:
    """`value` is the one expression that a statement has, and `bodies` are the lists in it."""

    value: Expression | None = None

    @property
    def bodies(self) -> list[list[Statement]]:
        return []


class Remark(Statement):
    """The source's comments. An empty line is a blank one; a `trailing` remark ends a line."""

    def __init__(self, lines: list[str], trailing: bool = False) -> None:
        self.lines, self.trailing = lines, trailing


class Declare(Statement):
    def __init__(self, variable: Variable, value: Expression | None = None) -> None:
        self.variable, self.value = variable, value


class Evaluate(Statement):
    value: Expression

    def __init__(self, value: Expression) -> None:
        self.value = value


class Return(Statement):
    def __init__(self, value: Expression | None = None) -> None:
        self.value = value


class Jump(Statement):
    def __init__(self, kind: Literal["break", "continue"]) -> None:
        self.kind = kind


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
    """The label `None` is `default`."""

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


def code_of(body: list[Statement]) -> list[Statement]:
    return [statement for statement in body if not isinstance(statement, Remark)]


def statements_in(body: list[Statement]) -> list[Statement]:
    """At every depth, in no order."""
    found = list(body)
    for statement in found:
        for inner in statement.bodies:
            found += inner
    return found


def expressions_in(body: list[Statement]) -> list[Expression]:
    """At every depth, in no order."""
    return subexpressions(*(one.value for one in statements_in(body) if one.value is not None))


def rewrite(body: list[Statement], change: Callable[[Statement], list[Statement]]) -> None:
    """Replace each statement with what `change` makes of it, inner ones first."""
    for statement in body:
        for inner in statement.bodies:
            rewrite(inner, change)
    body[:] = [new for statement in body for new in change(statement)]


def never_ends(body: list[Statement]) -> bool:
    """Whether it plainly leaves by a jump or a return, whichever way it goes."""
    last = next(reversed(code_of(body)), None)
    if isinstance(last, If | Scope):
        return all(map(never_ends, last.bodies))
    return isinstance(last, Jump | Return)
