"""`shaderlayout lint`."""

import argparse
from dataclasses import replace
from functools import partial
from itertools import chain

from shaderlayout.analysis.lint.linting import lint_shader
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.shared_structs import Placement, lint_placements, placements
from shaderlayout.cli.batch import Failure, for_each_shader
from shaderlayout.cli.findings import (
    add_finding_arguments,
    comma_separated,
    exit_status,
    print_for_machines,
)
from shaderlayout.cli.inputs import add_reading_arguments, open_workspace, use_configuration
from shaderlayout.cli.terminal import print_lines, report
from shaderlayout.diagnostics import Diagnostic, UsageError, codes
from shaderlayout.project.config import Configuration
from shaderlayout.project.finding_shaders import find_shaders
from shaderlayout.project.pairs import FileTarget
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.json import diagnostics_json, document
from shaderlayout.report.text.lint import lint_lines
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.specialization import require_constants
from shaderlayout.system.paths import portable

EXAMPLES = """\
  shaderlayout lint shaders/
  shaderlayout lint lit.frag --apis vulkan,metal
  shaderlayout lint shaders/ --ignore sparse-array --strict --format github
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="a shader or a folder; default: those configured"
    )
    parser.add_argument(
        "--apis",
        type=comma_separated,
        metavar="A,B,...",
        help="fail if a layout differs among these: vulkan, direct3d, webgpu, metal",
    )
    add_finding_arguments(parser)
    add_reading_arguments(parser)
    parser.set_defaults(searches_folders=True)


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace(arguments, first_reading_only=True)
    configuration = use_configuration(workspace)
    paths, skipped = find_shaders(arguments.files or configuration.lint_files)
    if not paths:
        hint = (
            "name shaders or folders, or list them as `files` under `[lint]` in shaderlayout.toml"
        )
        raise UsageError(codes.NO_SHADERS, "there is nothing to lint", help=hint)
    settings = Settings(
        configuration.lint_ignore.union(arguments.ignore),
        tuple(arguments.apis or configuration.lint_apis),
    )
    if not arguments.files:
        _require_configured_constants(workspace, configuration, paths)
    results = list(for_each_shader(workspace, paths, partial(_lint, settings=settings)))
    failures = [d for each in results if isinstance(each, Failure) for d in each.diagnostics]
    by_file = [[*each.diagnostics] if isinstance(each, Failure) else each[0] for each in results]
    placed = [[] if isinstance(each, Failure) else each[1] for each in results]
    for finding in lint_placements(chain.from_iterable(placed), settings):
        holders = (n for n, own in enumerate(placed) for p in own if p.use is finding.related[-1])
        by_file[next(holders)].append(finding)
    read_count = sum(not isinstance(each, Failure) for each in results)
    for each in skipped:
        if each.span and each.code not in settings.ignore:
            paths.append(each.span.path)
            by_file.append([each])
    # What lies in a header is found through every shader that includes it.
    found = list({(d.code, d.message, str(d.span)): d for each in by_file for d in each}.values())
    is_incomplete = any(isinstance(each, Failure) or each[2] for each in results)
    status = exit_status(found, arguments.strict, is_incomplete)
    if arguments.format == "json":
        files = [
            {"path": portable(path), "diagnostics": diagnostics_json(diagnostics)}
            for path, diagnostics in zip(paths, by_file, strict=True)
        ]
        print(document(ok=not status, files=files))
    elif arguments.format == "text":
        report(failures)
        print_lines(lint_lines([each for each in found if each not in failures], read_count))
    else:
        print_for_machines(arguments.format, found)
    return status


def _require_configured_constants(
    workspace: Workspace, configuration: Configuration, paths: list[str]
) -> None:
    """Refuse a top-level constant that no shader of the configuration has."""
    shaders = (
        pair.shader.path for pair in configuration.pairs if isinstance(pair.shader, FileTarget)
    )
    paths = [*paths, *shaders]
    if constants := configuration.top_level.options.constants:
        inputs = (
            (path, replace(workspace.options_for(path), optional_constants=frozenset()))
            for path in paths
        )
        require_constants(constants, workspace.declared_constants(inputs), None)
    workspace.share_constants(paths)


def _lint(shader: Shader, settings: Settings) -> tuple[list[Diagnostic], list[Placement], bool]:
    """A shader's findings, where it places its structs, and whether a block could not be read."""
    is_incomplete = any(each.severity == "error" for each in shader.unreadable_diagnostics)
    return lint_shader(shader, settings), placements(shader), is_incomplete
