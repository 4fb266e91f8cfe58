"""`shaderlayout check FOLDER`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.cli.findings import exit_status, print_for_machines
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.project_run import checked_project, with_baseline
from shaderlayout.cli.terminal import print_lines, report
from shaderlayout.project.adoption.amending import with_listed
from shaderlayout.project.adoption.running import fatal_errors
from shaderlayout.project.discovery.records import ProjectResult
from shaderlayout.project.pairs import Pair
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.json import document
from shaderlayout.report.project import project_diagnostics, project_json, project_lines
from shaderlayout.system.output_files import PAGE


def check_folder(workspace: Workspace, folder: str, arguments: argparse.Namespace) -> int:
    """Check every pair that is found in a folder, print the outcome, and return the status."""
    project = checked_project(workspace, folder, arguments)
    return _print_project(with_baseline(workspace, project, folder, arguments), folder, arguments)


def check_listed(
    workspace: Workspace, pairs: Sequence[Pair], folder: str, arguments: argparse.Namespace
) -> int:
    """Like `check_folder`, but only for the pairs that a folder's configuration lists."""
    project = with_listed(workspace, ProjectResult((), (), ()), pairs)
    return _print_project(with_baseline(workspace, project, folder, arguments), folder, arguments)


def _print_project(project: ProjectResult, folder: str, arguments: argparse.Namespace) -> int:
    found = [each for result in project.results for each in result.diagnostics]
    found += project.diagnostics
    errors = fatal_errors(project, folder)
    status = exit_status(found, arguments.strict, bool(errors))
    if arguments.html:
        from shaderlayout.report.html.project_page import project_page

        write_result(project_page(project, folder, errors), arguments.html, PAGE)
    if arguments.format == "json":
        whole = replace(project, diagnostics=(*project.diagnostics, *errors))
        print(document(ok=not status, **project_json(whole)))
    elif arguments.format == "text":
        print_lines(project_lines(project))
        report(errors)
    else:
        print_for_machines(arguments.format, errors + project_diagnostics(project))
    return status
