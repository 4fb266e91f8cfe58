"""Splits a store to scattered components of a vector in memory into one store for each.

Storing the whole vector instead would undo what another invocation wrote to the others. The
ordering pass has seen to it that no index of such a place depends on memory.
"""

from __future__ import annotations

from shaderlayout.translate.passes.effects import MEMORY, place_of
from shaderlayout.translate.tree.expressions import (
    Assign,
    Expression,
    Operation,
    Read,
    Swizzle,
    assign,
    read,
    root_of,
    swizzle,
)
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import Declare, Evaluate, Statement, rewrite
from shaderlayout.translate.tree.symbols import temporary


def split_swizzled_stores(program: Program) -> None:
    for body in program.bodies:
        rewrite(body, _split)


def _split(statement: Statement) -> list[Statement]:
    store = statement.value
    if not isinstance(store, Assign) or not _is_scattered(store.operands[0]):
        return [statement]
    target, value = store.operands
    assert isinstance(target, Swizzle)
    if store.operator:
        value = Operation(store.type, (target, value), store.at, store.operator)
    out: list[Statement] = []
    if not (isinstance(value, Read) and value.variable.storage == "local"):
        saved = temporary("components", value.type, value.at)
        out.append(Declare(saved, value))
        value = read(saved, value.at)
    for index in range(len(target.components)):
        out.append(Evaluate(assign(swizzle(target, [index]), swizzle(value, [index]))))
    return out


def _is_scattered(target: Expression) -> bool:
    if not isinstance(target, Swizzle) or place_of(target) is not MEMORY:
        return False
    root = root_of(target)
    return not target.is_run if root and root.storage == "buffer" else len(target.components) > 1
