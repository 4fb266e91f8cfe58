"""`shaderlayout link`."""

import argparse
import copy
from collections.abc import Sequence
from typing import NamedTuple

from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.cli.findings import add_finding_arguments, exit_status, print_for_machines
from shaderlayout.cli.inputs import add_reading_arguments, open_workspace, use_configuration
from shaderlayout.cli.outputs import add_html_argument, write_result
from shaderlayout.cli.terminal import BAD_INPUT, OK, print_lines, report
from shaderlayout.diagnostics import Diagnostic, Error, UsageError, codes
from shaderlayout.project.config.model import ListedPipeline
from shaderlayout.project.pairs import merged_options
from shaderlayout.project.stages import link_requests, stage_request
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.json import Json, document, pipeline_json
from shaderlayout.report.text.link import pipeline_lines
from shaderlayout.report.text.styled import Text
from shaderlayout.system.output_files import PAGE

EXAMPLES = """\
  shaderlayout link lit.vert lit.frag
  shaderlayout link terrain.hlsl:VS:vertex terrain.hlsl:PS:fragment -spirv
  shaderlayout link sky.vert.spv sky.wgsl:fs_main --json
  shaderlayout link                       (the pipelines in shaderlayout.toml)
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stages",
        nargs="*",
        metavar="FILE[:ENTRY][:STAGE]",
        help="in any order; a file alone stands for all its entry points; "
        "default: the pipelines in the configuration",
    )
    add_finding_arguments(parser)
    add_html_argument(parser, "the stages, with their locations joined by lines")
    add_reading_arguments(parser)


class _Outcome(NamedTuple):
    """`pipeline` is `None` if a stage could not be read."""

    pipeline: Pipeline | None
    diagnostics: Sequence[Diagnostic]
    status: int

    @property
    def json(self) -> Json:
        return {"ok": self.status == OK, **pipeline_json(self.pipeline, self.diagnostics)}


def run(arguments: argparse.Namespace) -> int:
    try:
        workspace = open_workspace(arguments)
        if not arguments.stages:
            return _link_configured(workspace, arguments)
        outcome = _link(workspace, arguments.stages, frozenset(), arguments)
    except Error as error:
        outcome = _unreadable(error)
    if arguments.html and (pipeline := outcome.pipeline) is not None:
        from shaderlayout.report.html.link_page import link_page

        write_result(link_page(pipeline, pipeline_lines(pipeline)), arguments.html, PAGE)
    if arguments.format == "text":
        _print_text(outcome)
    elif arguments.format == "json":
        print(document(**outcome.json))
    else:
        print_for_machines(arguments.format, outcome.diagnostics)
    return outcome.status


def _link_configured(workspace: Workspace, arguments: argparse.Namespace) -> int:
    """Link each `[[link]]` table of the configuration."""
    listed = use_configuration(workspace).pipelines
    if not listed:
        hint = "name the stages, or list them under `[[link]]` in shaderlayout.toml"
        raise UsageError(codes.INVALID_ARGUMENT, "there is nothing to link", help=hint)
    if arguments.html:
        message = "`--html` draws one pipeline, so its stages must be named"
        raise UsageError(codes.CONFLICTING_FLAGS, message)
    outcomes = [_link_listed(workspace, each, arguments) for each in listed]
    status = max(each.status for each in outcomes)
    if arguments.format == "text":
        for outcome in outcomes:
            _print_text(outcome)
            print_lines([[]])
        fitting = sum(each.pipeline is not None and each.pipeline.ok for each in outcomes)
        print_lines([[Text(f"{fitting} of {len(outcomes)} pipelines fit together", "bold")]])
    elif arguments.format == "json":
        print(document(ok=status == OK, pipelines=[each.json for each in outcomes]))
    else:
        found = dict.fromkeys(each for outcome in outcomes for each in outcome.diagnostics)
        print_for_machines(arguments.format, list(found))
    return status


def _link_listed(
    workspace: Workspace, listed: ListedPipeline, arguments: argparse.Namespace
) -> _Outcome:
    own = copy.copy(workspace)
    own.options = merged_options(listed.options, workspace.options)
    try:
        return _link(own, listed.stages, listed.ignore, arguments)
    except Error as error:
        return _unreadable(error)


def _link(
    workspace: Workspace,
    stages: Sequence[str],
    ignore: frozenset[str],
    arguments: argparse.Namespace,
) -> _Outcome:
    if workspace.configuration:
        ignore |= workspace.configuration.ignore
    requests = [stage_request(workspace, target) for target in stages]
    pipeline = link_requests(workspace, requests, ignore.union(arguments.ignore))
    status = exit_status(pipeline.diagnostics, arguments.strict, unreadable=False)
    return _Outcome(pipeline, pipeline.diagnostics, status)


def _unreadable(error: Error) -> _Outcome:
    return _Outcome(None, error.diagnostics, BAD_INPUT)


def _print_text(outcome: _Outcome) -> None:
    if outcome.pipeline is not None:
        print_lines(pipeline_lines(outcome.pipeline))
    report(outcome.diagnostics)
