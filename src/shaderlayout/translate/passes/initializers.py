"""Moves to the start of `main` each global's initializer that is more than a plain constant."""

from __future__ import annotations

from shaderlayout.translate.passes.effects import Effects
from shaderlayout.translate.tree.expressions import Call, Expression, assign, read, subexpressions
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import Declare, Evaluate, Statement


def move_initializers(program: Program) -> None:
    moved: list[Statement] = []
    for declared in program.globals:
        value = declared.value
        if isinstance(declared, Declare) and value and not _is_constant(value):
            moved.append(Evaluate(assign(read(declared.variable, value.at), value)))
            declared.value, declared.variable.storage = None, "global"
    program.main.body = moved + (program.main.body or [])


def _is_constant(value: Expression) -> bool:
    if any(isinstance(node, Call) and not node.function.builtin for node in subexpressions(value)):
        return False
    effects = Effects([])
    places = effects.reads(value)
    return effects.is_plain(value) and all(place.storage == "constant" for place in places)
