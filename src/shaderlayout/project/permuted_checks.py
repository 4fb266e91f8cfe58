"""Checking each pair under every permutation of its shader's macros."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import islice

from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.vertex.selecting import may_be_unmarked_entry, selected_side
from shaderlayout.diagnostics import Diagnostic, Error, UsageError, codes
from shaderlayout.diagnostics.wording import counted
from shaderlayout.project.checking import check_pairs
from shaderlayout.project.pairs import FileTarget, Pair, first_options
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options
from shaderlayout.shader.permutations import Permutation, spell_permutation
from shaderlayout.shader.readings import open_readings

Outcome = CheckResult | Error
_Groups = list[list[Permutation]]
"""Permutations that give one layout are in one group."""

# With these, a permutation has no such buffer for a host to fill, or is never compiled.
_DOES_NOT_APPLY = (codes.UNKNOWN_BLOCK, codes.UNUSED_STRUCT, codes.ERROR_DIRECTIVE)
_MOST_NAMED = 3


def check_permutations(workspace: Workspace, pairs: Sequence[Pair]) -> list[Outcome]:
    """Like `check_pairs`, but a pair matches only if it does under each of its permutations."""
    plans = [_groups(workspace, pair) for pair in pairs]
    permuted = [
        _permuted(pair, group[0])
        for pair, groups in zip(pairs, plans, strict=True)
        for group in groups
    ]
    outcomes = iter(check_pairs(workspace, permuted))
    return [_combined(groups, list(islice(outcomes, len(groups)))) for groups in plans]


def under_permutation(options: Options, permutation: Permutation) -> Options:
    """The options for one permutation. The others' macros are undefined, so none is left open."""
    names = {each.partition("=")[0] for other in options.permutations for each in other}
    absent = sorted(names.difference(each.partition("=")[0] for each in permutation))
    flags = (
        *(Flag("-U", (name,)) for name in absent),
        *options.flags,
        *(Flag("-D", (each,)) for each in permutation),
    )
    return replace(options, flags=flags, permutations=())


def _permuted(pair: Pair, permutation: Permutation) -> Pair:
    return replace(pair, options=under_permutation(pair.options, permutation))


def _groups(workspace: Workspace, pair: Pair) -> _Groups:
    permutations = pair.options.permutations
    if not permutations:
        return [[()]]
    if not isinstance(pair.shader, FileTarget):
        message = "permutations need a shader's file, since it is read again for each"
        raise UsageError(codes.INVALID_ARGUMENT, message)
    groups: dict[Hashable, list[Permutation]] = {}
    for each in permutations:
        key = _layout_key(workspace, _permuted(pair, each), pair.shader)
        groups.setdefault(each if key is None else key, []).append(each)
    return list(groups.values())


def _layout_key(workspace: Workspace, pair: Pair, target: FileTarget) -> Hashable:
    """A key that is equal for permutations that have one verdict, or `None` if that is unknown."""
    if isinstance(pair.host, FileTarget) and not workspace.host_language(pair.host.path):
        return None  # A second shader is read with the permutation too.
    options = first_options(workspace, pair)
    try:
        shader = workspace.shader(target.path, options)
    except Error:
        return None
    if target.name and may_be_unmarked_entry(shader, target.name):
        return None
    sides = open_readings(lambda it: selected_side(it.of(shader), target.name, options.rules))
    return tuple(
        (reading.flags, _side_key(side) if isinstance(side, Side) else side.diagnostic.message)
        for reading, side in sides
    )


def _side_key(side: Side) -> Hashable:
    kind = side.block and side.block.kind
    uses = side.used_members, side.vertex_inputs
    return side.name, side.layout, side.size, side.stride, side.rules, kind, uses


def _combined(groups: _Groups, outcomes: list[Outcome]) -> Outcome:
    """One outcome for a pair. A mismatch outweighs an error, which outweighs a match."""
    if groups == [[()]]:
        return outcomes[0]
    results: list[tuple[list[Permutation], CheckResult]] = []
    errors: list[Error] = []
    skipped: list[Diagnostic] = []
    for group, outcome in zip(groups, outcomes, strict=True):
        if isinstance(outcome, CheckResult):
            results.append((group, outcome))
        elif outcome.code in _DOES_NOT_APPLY and any(isinstance(o, CheckResult) for o in outcomes):
            message = f"nothing is checked {_under(group)}: {outcome.diagnostic.message}"
            skipped.append(Diagnostic("note", codes.PERMUTATIONS, message))
        else:
            errors.append(_with_note(outcome, group))
    failed = [result for _, result in results if not result.ok]
    if errors and not failed:
        return min(errors, key=lambda error: error.code in _DOES_NOT_APPLY)
    count = sum(len(group) for group, _ in results)
    layouts = counted(len({result.shader.layout for _, result in results}), "layout")
    message = f"checked {counted(count, 'permutation')}, with {layouts}"
    summary = Diagnostic("note", codes.PERMUTATIONS, message)
    diagnostics = (*_findings(results), *(e.diagnostic for e in errors), *skipped, summary)
    worst = (failed or [results[0][1]])[0].standing_for(result for _, result in results)
    return replace(worst, diagnostics=diagnostics)


def _findings(results: list[tuple[list[Permutation], CheckResult]]) -> list[Diagnostic]:
    """Each distinct diagnostic once, with the permutations that have it in its message."""
    found: dict[Hashable, tuple[Diagnostic, list[Permutation]]] = {}
    for group, result in results:
        for each in result.diagnostics:
            found.setdefault((each.code, each.message, str(each.span)), (each, []))[1].extend(group)
    count = sum(len(group) for group, _ in results)
    return [
        each
        if len(group) == count and each.severity != "error"
        else replace(each, message=f"{each.message}, {_under(group)}")
        for each, group in found.values()
    ]


def _with_note(error: Error, group: list[Permutation]) -> Error:
    """The error, saying under which permutations. The workspace may give it to other pairs too."""
    if (note := f"this is {_under(group)}") not in (notes := error.diagnostic.notes):
        error.diagnostic = replace(error.diagnostic, notes=(*notes, note))
    return error


def _under(group: Sequence[Permutation]) -> str:
    words = "with " + " or with ".join(map(spell_permutation, group[:_MOST_NAMED]))
    more = len(group) - _MOST_NAMED
    return f"{words}, and in {counted(more, 'more permutation')}" if more > 0 else words
