"""One run over a project, as the command and `assert_matches` both make it."""

from dataclasses import replace

from shaderlayout.diagnostics import Diagnostic, Span, codes
from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.project.adoption.amending import with_listed
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.adoption.expectations import with_expectations
from shaderlayout.project.config.model import Configuration, PathPattern
from shaderlayout.project.discovery.checking import check_project
from shaderlayout.project.discovery.records import ProjectResult, Runner, run_in_turn
from shaderlayout.project.pairs import FileTarget, Pair, PairSettings
from shaderlayout.project.workspace import Workspace


def check_as_configured(
    workspace: Workspace,
    folder: str,
    given: PairSettings,
    run: Runner = run_in_turn,
    *,
    uses_cache: bool = False,
) -> ProjectResult:
    """The pairs that are found in a folder or listed for it, held to what is expected."""
    configuration = workspace.configuration or Configuration()
    toolchain = Toolchain(given.host_flags, given.compile_commands)
    ignore = configuration.ignore | given.ignore
    project = check_project(workspace, folder, toolchain, ignore, run, uses_cache=uses_cache)
    searched = PathPattern.of(folder)
    is_whole = searched.covers(configuration.folder)
    listed = [pair for pair in configuration.pairs if is_whole or _lies_in(pair, searched)]
    project = with_listed(workspace, project, [pair.with_settings(given) for pair in listed])
    if configuration.expectations is not None and is_whole:  # A part may lack its blocks' hosts.
        project = with_expectations(project, configuration.expectations, configuration.path)
    return project


def _lies_in(pair: Pair, folder: PathPattern) -> bool:
    sides = (pair.shader, pair.host)
    return any(isinstance(each, FileTarget) and folder.covers(each.path) for each in sides)


def without_accepted(
    workspace: Workspace,
    project: ProjectResult,
    folder: str,
    baseline: Baseline | None,
    ignore: frozenset[str],
) -> ProjectResult:
    """The project without what a baseline accepts, and without its own ignored diagnostics."""
    if baseline:
        project = baseline.applied(workspace, project, folder, ignore)
    kept = tuple(each for each in project.diagnostics if each.code not in ignore)
    return replace(project, diagnostics=kept)


def fatal_errors(project: ProjectResult, folder: str) -> list[Diagnostic]:
    """What leaves a run with no verdict: a listed pair that has none, or no pair at all."""
    listed = (pair.outcome for pair in project.pairs if pair.paired_by == "configuration")
    errors = list(dict.fromkeys(each for each in listed if isinstance(each, Diagnostic)))
    if project.results or project.accepted or errors:
        return errors
    hint = "name a shader and a host type, or list `[[check]]` pairs in shaderlayout.toml"
    message = "there is nothing to check: no pair was found that could be read"
    return [Diagnostic("error", codes.NO_PAIRS, message, Span(folder), help=hint)]
