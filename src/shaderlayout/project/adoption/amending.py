"""The pairs that a configuration adds to those that were found, and those that it forbids."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Error
from shaderlayout.project.config.model import Forbidden, Selector
from shaderlayout.project.discovery.records import (
    CheckedPair,
    Place,
    ProjectResult,
    Subject,
    Unpaired,
)
from shaderlayout.project.discovery.subjects import merge, summarize
from shaderlayout.project.pairs import FileTarget, Pair, first_options
from shaderlayout.project.permuted_checks import check_permutations, under_permutation
from shaderlayout.project.workspace import Workspace


def without_forbidden(project: ProjectResult, rules: Sequence[Forbidden]) -> ProjectResult:
    """Drop the pairs that a rule names. A block that loses its last pair has no host."""
    kept, dropped = [], []
    for pair in project.pairs:
        if any(_forbids(rule, pair) for rule in rules):
            dropped.append(pair)
        else:
            kept.append(pair)
    paired = {use for pair in kept for use in pair.subject.uses}
    unpaired = {(each.path, each.block): each for each in project.unpaired}
    for pair in dropped:
        if (uses := pair.subject.uses) and paired.isdisjoint(uses):
            reason = f"the configuration forbids its pair with `{pair.host.name}`"
            unpaired.setdefault(uses[-1], Unpaired(*uses[-1], reason))
    return replace(project, pairs=tuple(kept), unpaired=tuple(sorted(unpaired.values())))


def _forbids(rule: Forbidden, pair: CheckedPair) -> bool:
    subject, host = pair.subject, pair.host
    names = [subject.place.name, *(use.block for use in subject.uses)]
    # A header's declaration is one pair for all its shaders, so one of them cannot forbid it.
    files = [subject.place.path, *(subject.shaders if len(subject.shaders) == 1 else ())]
    return _selects(rule.shader, files, names) and _selects(rule.host, [host.path], [host.name])


def _selects(selector: Selector | None, paths: Iterable[str], names: Iterable[str | None]) -> bool:
    if selector is None:
        return True
    is_named = not selector.name or any(_ends_in(name, selector.name) for name in names)
    return is_named and any(map(selector.files.covers, paths))


def _ends_in(full_name: str | None, name: str | None) -> bool:
    """Whether a name selects a type: `Light` and `gfx.Light` both select `gfx::Light`."""
    whole, end = (f".{each}".replace("::", ".") for each in (full_name, name))
    return whole.endswith(end)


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
        and _ends_in(found.host.name, listed.host.name)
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
