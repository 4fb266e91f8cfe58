"""Passes over the typed tree. Each changes a program in place and keeps its meaning."""

from shaderlayout.translate.passes import control_flow
from shaderlayout.translate.passes.initializers import move_initializers
from shaderlayout.translate.passes.ordering import sequence_effects
from shaderlayout.translate.passes.swizzles import split_swizzled_stores
from shaderlayout.translate.tree.program import Program


def run_passes(program: Program) -> None:
    if program.uses_nonuniform:
        from shaderlayout.translate.passes.nonuniform import mark_nonuniform_indices

        mark_nonuniform_indices(program)
    control_flow.keep_results_precise(program)
    move_initializers(program)
    sequence_effects(program)
    split_swizzled_stores(program)
    control_flow.simplify_loops(program)
    control_flow.separate_cases(program)
    control_flow.end_with_returns(program)
