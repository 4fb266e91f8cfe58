"""Gives each case of a `switch` its own scope, since no jump may pass a declaration."""

from __future__ import annotations

from shaderlayout.translate.tree.expressions import Read, assign, read
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import (
    Declare,
    Evaluate,
    Jump,
    Scope,
    Statement,
    Switch,
    expressions_in,
    never_ends,
    rewrite,
)
from shaderlayout.translate.tree.symbols import Variable, temporary


def separate_cases(program: Program) -> None:
    for body in program.bodies:
        rewrite(body, _separated)


def _separated(switch: Statement) -> list[Statement]:
    if not isinstance(switch, Switch):
        return [switch]
    if switch.cases and not never_ends(switch.cases[-1].body):
        switch.cases[-1].body.append(Jump("break"))
    common: list[Statement] = []
    used_later: set[Variable] = set()
    for body in reversed(switch.bodies):
        own: list[Statement] = []
        for statement in body:
            if isinstance(statement, Declare) and statement.variable in used_later:
                common.append(Declare(statement.variable))
                if value := statement.value:
                    initial = temporary("initial", value.type, value.at)
                    copy = assign(read(statement.variable, value.at), read(initial, value.at))
                    own += [Declare(initial, value), Evaluate(copy)]
            else:
                own.append(statement)
        used_later |= {one.variable for one in expressions_in(own) if isinstance(one, Read)}
        body[:] = [Scope(own)] if any(isinstance(one, Declare) for one in own) else own
    return [Scope([*common, switch])] if common else [switch]
