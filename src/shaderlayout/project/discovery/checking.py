"""Checking a whole folder: the steps in their order, and the jobs that each one hands out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Diagnostic, Error, Span, codes
from shaderlayout.diagnostics.failures import unexpected_failure
from shaderlayout.hosts.host_type import StructSummary, Toolchain
from shaderlayout.project.discovery.cache import Jobs, project_jobs
from shaderlayout.project.discovery.evidence_code import HostFile, scan_file
from shaderlayout.project.discovery.evidence_scenes import with_assigned_shaders
from shaderlayout.project.discovery.files import find_files, text_of
from shaderlayout.project.discovery.forbidding import is_forbidden
from shaderlayout.project.discovery.pairing import find_pairs
from shaderlayout.project.discovery.quiet import check_leniently, quieted
from shaderlayout.project.discovery.records import (
    Candidate,
    CheckedPair,
    Place,
    ProjectResult,
    Runner,
    Unpaired,
    UnreadFile,
    run_in_turn,
)
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.discovery.subjects import ShaderSummary, summarize
from shaderlayout.project.discovery.switches import switched_on, with_switched_blocks
from shaderlayout.project.discovery.vertex_pruning import without_misfits, without_vertex_structs
from shaderlayout.project.discovery.vertex_scan import scan_tables
from shaderlayout.project.discovery.vertices import find_vertex_pairs, vertex_subjects
from shaderlayout.project.pairs import FileTarget, Pair
from shaderlayout.project.permuted_checks import under_permutation
from shaderlayout.project.workspace import Workspace
from shaderlayout.system.recording import note_unrepeatable

_TYPOS = (codes.SYNTAX_ERROR, codes.SYNTAX_UNCLOSED, codes.INCLUDE_NOT_FOUND)


def check_project(
    workspace: Workspace,
    root: str,
    toolchain: Toolchain | None = None,
    ignore: frozenset[str] = frozenset(),
    run: Runner = run_in_turn,
    *,
    uses_cache: bool = False,
) -> ProjectResult:
    """Find the pairs in a folder and check them. `toolchain` adds to what the project says."""
    jobs = project_jobs(workspace, root, run, uses_cache=uses_cache)
    found = discover(workspace, root, jobs)
    settings = found.settings
    job = partial(check_host_file, workspace, settings, toolchain or Toolchain(), ignore)
    checked = jobs.map(job, found.by_host_file, "checking", partial(settings_of, settings))
    job_for_errors = partial(_with_later_errors, workspace, settings)
    mistyped = [each for each in found.unread_files if each.diagnostic.code in _TYPOS]
    listed = jobs.map(
        job_for_errors, mistyped, "listing errors", lambda each: settings.options_for(each.path)
    )
    jobs.save()
    unread = {each.path: each for each in (*found.unread_files, *listed)}
    found = found._replace(unread_files=tuple(unread.values()))
    return found.result(pair for each in checked for pair in each)


def _with_later_errors(
    workspace: Workspace, settings: ProjectSettings, unread: UnreadFile
) -> UnreadFile:
    """The job for a shader with a typo. One that only lacks a flag is not worth more readings."""
    options = replace(settings.options_for(unread.path), first_reading_only=True)
    try:
        workspace.read(unread.path, options)
    except Error as error:
        return unread._replace(later_errors=error.diagnostics[1:])
    return unread


class Discovery(NamedTuple):
    """A folder's pairs before they are checked, and what was read to find them."""

    settings: ProjectSettings
    uses_direct3d11: bool
    by_host_file: Sequence[Sequence[Candidate]] = ()
    summaries: Sequence[ShaderSummary] = ()
    unpaired: tuple[Unpaired, ...] = ()
    unread_files: tuple[UnreadFile, ...] = ()

    def result(self, checked: Iterable[CheckedPair]) -> ProjectResult:
        """The project's result, given what `check_host_file` returned."""
        pairs = (self.settings.with_origins(quieted(it, self.uses_direct3d11)) for it in checked)
        return ProjectResult(tuple(without_misfits(list(pairs))), self.unpaired, self.unread_files)


def discover(workspace: Workspace, root: str, jobs: Jobs) -> Discovery:
    """Find the pairs in a folder. No host is parsed."""
    files = find_files(root)
    settings = ProjectSettings(workspace, files)
    read = partial(summarize_shader, workspace, settings)
    summaries = jobs.map(read, files.shaders, "reading shaders", settings.options_for)
    scanned = jobs.map(partial(scan_host, workspace), files.hosts, "scanning hosts")
    hosts = with_assigned_shaders(scanned, files, text_of)
    rules = workspace.configuration.forbidden if workspace.configuration else ()
    forbids = partial(is_forbidden, rules, partial(_full_name, workspace, settings))
    candidates, unpaired = find_pairs(summaries, hosts, forbids)
    scan = partial(jobs.map, partial(scan_tables, workspace), step="scanning vertex tables")
    vertex_pairs = find_vertex_pairs(summaries, hosts, candidates, scan)
    candidates, lost = without_vertex_structs(candidates, vertex_pairs, hosts)
    unpaired += lost
    candidates += (each for each in vertex_pairs if not forbids(each.subject, each.host))
    by_host: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_host[candidate.host.path].append(candidate)
    unpaired += dict.fromkeys(each for summary in summaries for each in summary.without_layout)
    return Discovery(
        settings,
        any(each.uses_direct3d11 for each in hosts),
        list(by_host.values()),
        summaries,
        tuple(sorted(unpaired)),
        tuple(_unread_files(summaries, hosts)),
    )


def summarize_shader(workspace: Workspace, settings: ProjectSettings, path: str) -> ShaderSummary:
    """The job for one shader: what it declares under any of its permutations.

    Pairing needs only names, so the other readings are left to the few shaders that are checked.
    """
    options = replace(settings.options_for(path), first_reading_only=True)
    read, errors = [], []
    for permutation in options.permutations or [()]:
        try:
            shader = workspace.read(path, under_permutation(options, permutation))
            read.append(summarize(shader)._replace(vertex_subjects=tuple(vertex_subjects(shader))))
        except Exception as error:
            errors.append(_explained(error, path))
    if not read:
        return ShaderSummary(path, errors=tuple(errors))
    if not options.permutations:
        read[0] = with_switched_blocks(read[0], workspace, path, options)
    return read[0]._replace(
        includes=tuple(dict.fromkeys(each for summary in read for each in summary.includes)),
        sightings=tuple(each for summary in read for each in summary.sightings),
        without_layout=tuple(each for summary in read for each in summary.without_layout),
        errors=tuple(each for summary in read for each in summary.errors),
    )


def scan_host(workspace: Workspace, path: str) -> HostFile:
    """The job for one host file, before pairing."""
    try:
        if (language := workspace.host_language(path)) is None:
            return HostFile(path)
        return scan_file(path, workspace.files.source(path).text, language.name)
    except Exception as error:
        return HostFile(path, error=_explained(error, path))


def check_host_file(
    workspace: Workspace,
    settings: ProjectSettings,
    added: Toolchain,
    ignore: frozenset[str],
    candidates: Sequence[Candidate],
) -> list[CheckedPair]:
    """The job for the candidates of one host file, which is parsed once for all of them."""
    path = candidates[0].host.path
    own = settings.toolchain_for(path)
    toolchain = Toolchain(
        own.flags + added.flags, added.compile_commands or own.compile_commands, own.folder
    )
    try:
        structs = workspace.hosts.structs(path, toolchain)
    except Exception as error:  # Reading each type reports what is wrong with the file.
        if not isinstance(error, Error):
            note_unrepeatable()
        structs = []
    checked = []
    for subject, place, paired_by, why in candidates:
        host = FileTarget(path, _selecting_name(place, structs))
        outcomes: dict[FileTarget, CheckResult | Diagnostic] = {}
        for target in (*subject.targets, *subject.other_targets):
            if target not in subject.targets and not any(map(_rests_on_use, outcomes.values())):
                break
            pair = Pair(
                shader=target,
                host=host,
                options=switched_on(settings.options_for(target.path), subject.switches),
                host_flags=toolchain.flags,
                compile_commands=toolchain.compile_commands,
                folder=toolchain.folder,
                ignore=ignore,
            )
            outcomes[target] = _outcome(workspace, pair, subject.place)
        worst = max(outcomes, key=lambda target: _gravity(outcomes[target]))
        if isinstance(outcome := outcomes[worst], CheckResult):
            outcome = outcome.standing_for(
                o for o in outcomes.values() if isinstance(o, CheckResult)
            )
        checked.append(CheckedPair(subject, worst, host, paired_by, why, outcome))
    return checked


def settings_of(settings: ProjectSettings, candidates: Sequence[Candidate]) -> object:
    """All that `check_host_file` asks of the settings, for the key of its cached result."""
    shaders = dict.fromkeys(path for each in candidates for path in each.subject.shaders)
    return settings.toolchain_for(candidates[0].host.path), *map(settings.options_for, shaders)


def _full_name(workspace: Workspace, settings: ProjectSettings, host: Place) -> str:
    try:
        structs = workspace.hosts.structs(host.path, settings.toolchain_for(host.path))
    except Error:
        return host.name
    return _selecting_name(host, structs)


def _selecting_name(place: Place, structs: Sequence[StructSummary]) -> str:
    """The full name of the struct that the scan found, as the file's real reader gives it."""
    word = re.compile(rf"\b{re.escape(place.name)}\b")
    named = [each for each in structs if word.search(each.name)]
    nearest = min(named, key=lambda each: abs((each.span.line or 0) - place.line), default=None)
    if nearest is None:
        return place.name
    namesakes = [each for each in named if each.name == nearest.name]
    if len(namesakes) > 1 and not place.path.endswith((".rs", ".cs")):  # As in one function.
        return f"{nearest.name}#{namesakes.index(nearest) + 1}"
    return nearest.name


def _outcome(workspace: Workspace, pair: Pair, place: Place) -> CheckResult | Diagnostic:
    """The verdict on one layout of a subject, under the name and the file of its declaration."""
    try:
        outcome = check_leniently(workspace, pair)
    except Exception as error:
        return _explained(error, place.path)
    if isinstance(outcome, Diagnostic):
        return outcome
    return replace(outcome, shader=replace(outcome.shader, path=place.path, name=place.name))


def _rests_on_use(outcome: CheckResult | Diagnostic) -> bool:
    """Whether a pair matches only because this shader leaves unread what the host has not."""
    if isinstance(outcome, Diagnostic) or not outcome.ok:
        return False
    return any(each.code == codes.MISSING_MEMBER for each in outcome.findings)


def _gravity(outcome: CheckResult | Diagnostic) -> tuple[bool, bool, int]:
    """A mismatch outweighs a missing verdict, which outweighs a match."""
    if isinstance(outcome, Diagnostic):
        return False, True, 0
    return not outcome.ok, False, len(outcome.findings)


def _explained(error: Exception, path: str) -> Diagnostic:
    """Even a fault of ours is one file's error, so that it does not lose the other files."""
    if isinstance(error, Error):
        return error.at(Span(path)).diagnostic
    note_unrepeatable()
    return unexpected_failure(error, Span(path))


def _unread_files(
    summaries: Sequence[ShaderSummary], hosts: Sequence[HostFile]
) -> Iterator[UnreadFile]:
    """A header that cannot be read alone is no loss if a shader that includes it was read."""
    included = {path for summary in summaries for path in summary.includes}
    for summary in summaries:
        if summary.errors and summary.path not in included:
            yield UnreadFile(summary.path, summary.errors[0])
    yield from (UnreadFile(host.path, host.error) for host in hosts if host.error)
