"""`check` and `assert_matches`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Error, InputError, UsageError, codes, issue_warnings
from shaderlayout.diagnostics.ignoring import known_codes
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.project.config import Configuration, configured_pairs, find_configuration
from shaderlayout.project.config.finding import find_baseline
from shaderlayout.project.pairs import Pair, PairSettings, PythonType, as_target
from shaderlayout.project.permuted_checks import check_permutations
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import make_options
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.shader import Shader
from shaderlayout.system.command_lines import split_flag_string
from shaderlayout.types.layouts import Layout

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from shaderlayout.api.load import ReadingOptions

    class CheckOptions(ReadingOptions, total=False):
        permutations: str | Iterable[str]


ShaderTarget = str | os.PathLike[str] | Shader | EntryPoint | Block | Layout


def check(
    shader: ShaderTarget,
    host: object,
    *,
    host_flags: str | Sequence[str] = (),
    compile_commands: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    **options: Unpack[CheckOptions],
) -> CheckResult:
    """Find out whether a host's type puts the same data at the same bytes as a shader's.

    shader            `"FILE:NAME"`, a block, a vertex entry point, a shader, or a layout.
    host              `"FILE:TYPE"`, a NumPy dtype, a ctypes class, or another shader.
    host_flags        for the host's compiler.
    compile_commands  a `compile_commands.json` to take that compiler's flags from.
    ignore            codes to leave out.
    permutations      sets of macros to check under, such as `["", "FOG LIGHTS={1,4}"]`.

    The other arguments are those of `load`. Raises an `Error` if a side cannot be read.
    """
    workspace = Workspace()
    settings = _settings(host_flags, compile_commands, ignore, options)
    return _results(workspace, [_pair(workspace, Configuration(), shader, host)], settings)[0]


def assert_matches(
    shader: ShaderTarget | None = None,
    host: object = None,
    *,
    config: str | os.PathLike[str] | None = None,
    host_flags: str | Sequence[str] = (),
    compile_commands: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    **options: Unpack[CheckOptions],
) -> None:
    """Like `check`, but raises `AssertionError` with the report, and warns of the rest.

    With no pair, it checks what a bare `shaderlayout check` would, under `config` or the nearest
    configuration, and with the baseline. The other arguments are added to each pair.
    """
    __tracebackhide__ = True
    workspace = Workspace()
    settings = _settings(host_flags, compile_commands, ignore, options)
    path = os.fspath(config) if config else None
    if shader is None and host is None:
        configuration = find_configuration(workspace, path)
        if configuration.searches_for_pairs or find_baseline(configuration.folder or os.curdir):
            _assert_project(configuration, settings)
            return
        pairs = configured_pairs(workspace, path)
    elif shader is None or host is None:
        raise UsageError(codes.INVALID_ARGUMENT, "give both a shader and a host, or neither")
    else:
        configuration = find_configuration(workspace, path) if path else Configuration()
        pairs = [_pair(workspace, configuration, shader, host)]
    results = _results(workspace, pairs, settings)
    if failed := [result for result in results if not result.ok]:
        from shaderlayout.report.text.results import check_lines
        from shaderlayout.report.text.styled import plain

        raise AssertionError(plain(line for result in failed for line in check_lines(result)))
    for result in results:
        issue_warnings(result.diagnostics)


def _assert_project(configuration: Configuration, settings: PairSettings) -> None:
    """`assert_matches` for a project that is searched for pairs, or that has a baseline."""
    from shaderlayout.project.adoption import running
    from shaderlayout.project.adoption.amending import with_listed
    from shaderlayout.project.adoption.baseline import Baseline
    from shaderlayout.project.discovery.records import ProjectResult
    from shaderlayout.report.project import project_diagnostics, project_lines
    from shaderlayout.report.text.styled import plain

    __tracebackhide__ = True
    workspace, folder = Workspace(settings.options), configuration.folder or os.curdir
    workspace.configuration = configuration
    if configuration.searches_for_pairs:
        project = running.check_as_configured(workspace, folder, settings)
    else:
        listed = configured_pairs(workspace, configuration.path)
        pairs = [pair.with_settings(settings) for pair in listed]
        project = with_listed(workspace, ProjectResult((), (), ()), pairs)
    baseline = Baseline.read(workspace, path) if (path := find_baseline(folder)) else None
    ignore = configuration.ignore | settings.ignore
    project = running.without_accepted(workspace, project, folder, baseline, ignore)
    for each in running.fatal_errors(project, folder):
        kind = UsageError if each.code == codes.NO_PAIRS else InputError
        raise kind(each.code, each.message, each.span, notes=each.notes, help=each.help)
    found = [each for each in project_diagnostics(project) if each.severity != "note"]
    if any(each.severity == "error" for each in found):
        raise AssertionError(plain(project_lines(project)))
    issue_warnings(found)


def _settings(
    host_flags: str | Sequence[str],
    compile_commands: str | os.PathLike[str] | None,
    ignore: Iterable[str],
    options: CheckOptions,
) -> PairSettings:
    flags = split_flag_string(host_flags) if isinstance(host_flags, str) else map(str, host_flags)
    database = None if compile_commands is None else os.fspath(compile_commands)
    return PairSettings(make_options(**options), tuple(flags), database, known_codes(ignore))


def _pair(workspace: Workspace, configuration: Configuration, shader: object, host: object) -> Pair:
    target = as_target(workspace, shader)
    if isinstance(target, PythonType):
        message = f"{indefinite(type(shader).__name__)} is not a shader, a block or `FILE:NAME`"
        raise UsageError(codes.INVALID_ARGUMENT, message, help="the shader comes first")
    return configuration.pair(target, as_target(workspace, host))


def _results(workspace: Workspace, pairs: list[Pair], settings: PairSettings) -> list[CheckResult]:
    """Check the pairs with a call's settings added to each, and raise the first error."""
    outcomes = check_permutations(workspace, [pair.with_settings(settings) for pair in pairs])
    for outcome in outcomes:
        if isinstance(outcome, Error):
            raise outcome
    return [outcome for outcome in outcomes if isinstance(outcome, CheckResult)]
