"""Moves into a loop's body whatever cannot stand between the parentheses of a `for`."""

from __future__ import annotations

from shaderlayout.translate.passes.effects import MEMORY, place_of
from shaderlayout.translate.tree.expressions import Assign, Call, assign, constant, read
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import (
    Declare,
    Evaluate,
    If,
    Jump,
    Loop,
    Scope,
    Statement,
    break_unless,
    rewrite,
)
from shaderlayout.translate.tree.symbols import temporary
from shaderlayout.types.declared import BOOL, Scalar, Vector


def simplify_loops(program: Program) -> None:
    for body in program.bodies:
        rewrite(body, _simplified)


def _simplified(loop: Statement) -> list[Statement]:
    if not isinstance(loop, Loop):
        return [loop]
    before: list[Statement] = []
    if not _fits_start(loop.start):
        before, loop.start = loop.start, []
    if not _is_one_expression(loop.step):
        if _continues(loop.body):
            before += loop.start
            _step_at_top(loop)
        else:
            loop.body, loop.step = loop.body + loop.step, []
    return [Scope([*before, loop])] if before else [loop]


def _step_at_top(loop: Loop) -> None:
    """`continue` must not skip the step, so every round but the first begins with it."""
    again = read(temporary("again", BOOL, 0), 0)
    test = [break_unless(loop.value)] if loop.value else []
    loop.body = [If(again, loop.step), *test, *loop.body]
    loop.start = [Declare(again.variable, constant(False, BOOL, 0))]
    loop.value, loop.step = None, [Evaluate(assign(again, constant(True, BOOL, 0)))]


def _is_one_expression(statements: list[Statement]) -> bool:
    """A call, or assignments with commas between them. A store to a buffer has no value."""
    values = [statement.value for statement in statements if isinstance(statement, Evaluate)]
    if len(values) < len(statements):
        return False
    if len(values) == 1 and isinstance(values[0], Call):
        return not values[0].function.builtin
    return all(
        isinstance(value, Assign)
        and (len(values) == 1 or place_of(value.operands[0]) is not MEMORY)
        for value in values
    )


def _fits_start(start: list[Statement]) -> bool:
    """Expressions, or declarations of one simple type."""
    if _is_one_expression(start):
        return True
    declared = [one for one in start if isinstance(one, Declare) and not _is_atomic(one)]
    types = {one.variable.type for one in declared}
    return declared == start and len(types) == 1 and isinstance(types.pop(), Scalar | Vector)


def _is_atomic(declared: Declare) -> bool:
    return isinstance(declared.value, Call) and declared.value.function.writes_memory


def _continues(body: list[Statement]) -> bool:
    return any(
        (isinstance(statement, Jump) and statement.kind == "continue")
        or (not isinstance(statement, Loop) and any(map(_continues, statement.bodies)))
        for statement in body
    )
