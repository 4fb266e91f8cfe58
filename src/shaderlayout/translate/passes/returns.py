"""Ends with a `return` each function that has a result. DXC refuses one that may have none."""

from __future__ import annotations

from shaderlayout.translate.tree.expressions import Construct
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import Return, never_ends
from shaderlayout.translate.tree.symbols import VOID


def end_with_returns(program: Program) -> None:
    for function in program.functions:
        if function.result is not VOID and function.body and not never_ends(function.body):
            function.body.append(Return(Construct(function.result, (), function.at)))
