"""Checking a shader that some of its project's builds cannot read, for lack of a macro or header.

A script may compute such a macro, so discovery cannot see it. A mismatch in the other builds is
still a fault. A match there proves nothing of these, so the pair has no verdict.
"""

from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult, Finding
from shaderlayout.diagnostics import Diagnostic, Error, codes
from shaderlayout.project.pairs import FileTarget, Pair
from shaderlayout.project.permuted_checks import check_permutations
from shaderlayout.project.workspace import Workspace

LACKS_INPUT = (codes.UNKNOWN_NAME, codes.INCLUDE_NOT_FOUND)


def check_readable_builds(workspace: Workspace, pair: Pair) -> CheckResult | Diagnostic:
    """The result of a pair, or the error that kept it from having one."""
    (outcome,) = check_permutations(workspace, [pair])
    if not isinstance(outcome, Error):
        return outcome
    unread = _unread_builds(workspace, pair)
    readable = tuple(each for each in pair.options.builds if each.label not in unread)
    if readable and unread:
        pair = replace(pair, options=replace(pair.options, builds=readable))
        (outcome,) = check_permutations(workspace, [pair])
    if isinstance(outcome, Error):
        return outcome.diagnostic
    label, error = next(iter(unread.items()))
    if outcome.ok:
        message = f"it matches with {readable[0].label}, but with {label}, {error.message}"
        return replace(error, message=message)
    note = f"it is not checked with {label}, where {error.message}"
    diagnostics = tuple(
        replace(each, notes=(*each.notes, note)) if isinstance(each, Finding) else each
        for each in outcome.diagnostics
    )
    return replace(outcome, diagnostics=diagnostics)


def _unread_builds(workspace: Workspace, pair: Pair) -> dict[str, Diagnostic]:
    """The error of each such build, by its label."""
    options, unread = pair.options, {}
    if len(options.builds) > 1 and isinstance(pair.shader, FileTarget) and not options.permutations:
        for build in options.builds:
            alone = replace(options, builds=(build,), first_reading_only=True)
            try:
                workspace.shader(pair.shader.path, alone)
            except Error as error:
                if error.code in LACKS_INPUT:
                    unread[build.label] = error.diagnostic
    return unread
