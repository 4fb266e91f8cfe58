"""The pairs that a configuration adds to those that were found."""

import os
from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Error
from shaderlayout.project.discovery.forbidding import ends_in
from shaderlayout.project.discovery.records import (
    CheckedPair,
    Place,
    ProjectResult,
    Subject,
)
from shaderlayout.project.discovery.subjects import merge, summarize
from shaderlayout.project.pairs import FileTarget, Pair, first_options
from shaderlayout.project.permuted_checks import check_permutations, under_permutation
from shaderlayout.project.workspace import Workspace


def with_listed(
    workspace: Workspace, project: ProjectResult, pairs: Sequence[Pair]
) -> ProjectResult:
    """Check the listed pairs with the settings that are written for them, and add them."""
    outcomes = check_permutations(workspace, pairs)
    listed = [_checked(workspace, *each) for each in zip(pairs, outcomes, strict=True)]
    return with_checked(project, listed)


def with_checked(project: ProjectResult, listed: Sequence[CheckedPair]) -> ProjectResult:
    """Add listed pairs that have been checked, in place of the found ones that they repeat."""
    found = [pair for pair in project.pairs if not any(_replaces(each, pair) for each in listed)]
    paired = {use for pair in listed for use in pair.subject.uses}
    return replace(
        project,
        pairs=(*listed, *found),
        unpaired=tuple(each for each in project.unpaired if (each.path, each.block) not in paired),
    )


def _replaces(listed: CheckedPair, found: CheckedPair) -> bool:
    """A listed pair checks one layout, so it does not replace a found one that checks several."""
    return (
        listed.subject.place == found.subject.place
        and len(found.subject.targets) == 1
        and listed.host.path == os.path.relpath(found.host.path)
        and ends_in(found.host.name, listed.host.name)
    )


def _checked(workspace: Workspace, pair: Pair, outcome: CheckResult | Error) -> CheckedPair:
    shader, host = pair.shader, pair.host
    assert isinstance(shader, FileTarget) and isinstance(host, FileTarget)
    shader, host = (each._replace(path=os.path.relpath(each.path)) for each in (shader, host))
    subject, why = None, "the configuration lists them"
    if isinstance(outcome, CheckResult):
        shader = FileTarget(shader.path, shader.name or outcome.shader.name)
        host = FileTarget(host.path, outcome.host.name)
        subject = _declared_subject(workspace, pair, shader, outcome)
    subject = subject or Subject(
        place=Place(shader.path, 0, shader.name or ""),
        members=(),
        targets=(shader,),
        uses=(),
        variables=(),
        shaders=(shader.path,),
    )
    verdict = outcome.diagnostic if isinstance(outcome, Error) else outcome
    return CheckedPair(subject, shader, host, "configuration", why, verdict)


def _declared_subject(
    workspace: Workspace, pair: Pair, target: FileTarget, result: CheckResult
) -> Subject | None:
    """The declaration that a listed pair is about, as a search knows it."""
    options = first_options(workspace, pair)
    if options.permutations:
        options = under_permutation(options, options.permutations[0])
    try:
        shader = workspace.shader(target.path, options.tolerating(options.constants))
        subjects = merge([summarize(shader)])
    except Error:
        return None
    members = tuple(child.name for child in result.shader.root.children)
    for subject in subjects:
        names = (subject.place.name, *subject.variables, *(each.name for each in subject.targets))
        if subject.members == members and (target.name in names or result.shader.name in names):
            return subject
    return None
