"""`shaderlayout init`."""

import argparse
import os

from shaderlayout.cli.batch import run_jobs
from shaderlayout.cli.terminal import OK, print_lines, print_utf8
from shaderlayout.diagnostics import Span, UsageError, codes
from shaderlayout.diagnostics.wording import counted
from shaderlayout.project.adoption.amending import with_listed
from shaderlayout.project.adoption.template import configuration_text
from shaderlayout.project.config import find_configuration
from shaderlayout.project.config.finding import FILE_NAME
from shaderlayout.project.discovery.checking import check_project
from shaderlayout.project.discovery.files import find_files
from shaderlayout.project.discovery.records import ProjectResult
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.text.styled import Line, Text
from shaderlayout.system.output_files import create_file

EXAMPLES = """\
  shaderlayout init
  shaderlayout init --print               (to renew `[expect]` in a configuration that exists)
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=os.curdir, metavar="FOLDER", help="default: this one"
    )
    parser.add_argument("--print", action="store_true", help="print the file, and write nothing")
    parser.add_argument(
        "--config", metavar="FILE", help="with --print, the settings to use; default: the nearest"
    )


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.folder
    if not os.path.isdir(folder):
        raise UsageError(codes.INVALID_ARGUMENT, "this is not a folder", Span(folder))
    if arguments.flags:
        hint = f"write them in {FILE_NAME}, and then run `shaderlayout init --print`"
        raise UsageError(codes.INVALID_ARGUMENT, "`init` takes no compiler flags", help=hint)
    workspace = Workspace()
    configuration = find_configuration(workspace, arguments.config, folder)
    workspace.configuration = configuration
    if configuration.path:
        if not arguments.print:
            raise UsageError(
                codes.OUTPUT_IS_INPUT,
                "the project has this configuration, which a new one would replace or hide",
                Span(configuration.path),
                help="`shaderlayout init --print` prints an `[expect]` table to add to it",
            )
        folder = configuration.folder or os.curdir
    project = check_project(workspace, folder, ignore=configuration.ignore, run=run_jobs)
    project = with_listed(workspace, project, configuration.pairs)
    if not project.results:
        message = "there is nothing to write: no pair was found that could be read"
        hint = "`shaderlayout check FOLDER` lists the blocks with no host and the files not read"
        raise UsageError(codes.NO_PAIRS, message, Span(folder), help=hint)
    text = configuration_text(project, ProjectSettings(workspace, find_files(folder)), folder)
    if arguments.print:
        is_shared = os.path.basename(configuration.path) == "pyproject.toml"
        table = "tool.shaderlayout.expect" if is_shared else "expect"
        print_utf8(text.replace("\n[expect]\n", f"\n[{table}]\n"))
    else:
        path = os.path.normpath(os.path.join(folder, FILE_NAME))
        create_file(path, text.encode())
        print_lines(_summary(path, project))
    return OK


def _summary(path: str, project: ProjectResult) -> list[Line]:
    pairs, blocks = counted(len(project.results), "pair"), counted(len(project.unpaired), "block")
    lines: list[Line] = [[Text(f"wrote {path}, with {pairs} and {blocks} with no host", "bold")]]
    if differing := sum(not result.ok for result in project.results):
        advice = (
            f"`shaderlayout check` shows faults in {counted(differing, 'pair')}; "
            "`shaderlayout check --update-baseline` accepts them for now"
        )
        lines.append([Text(advice)])
    return lines
