"""One run over a project, with the command line, the configuration and the baseline applied."""

import argparse
import os
import sys
from copy import copy

from shaderlayout.cli.batch import run_jobs
from shaderlayout.cli.inputs import pair_settings, use_configuration
from shaderlayout.diagnostics.wording import counted, printable
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.adoption.running import check_as_configured, without_accepted
from shaderlayout.project.config.finding import BASELINE_NAME, find_baseline
from shaderlayout.project.discovery.records import ProjectResult
from shaderlayout.project.workspace import Workspace


def checked_project(
    workspace: Workspace, folder: str, arguments: argparse.Namespace
) -> ProjectResult:
    """The pairs that are found in a folder or listed for it, held to what is expected.

    Nothing is printed and no baseline applies, since `--fix` calls this with unsaved text.
    """
    workspace = copy(workspace)  # A pair that `--fix` is given must not gain this configuration.
    use_configuration(workspace, folder)
    given, uses_cache = pair_settings(workspace, arguments), not arguments.no_cache
    return check_as_configured(workspace, folder, given, run_jobs, uses_cache=uses_cache)


def with_baseline(
    workspace: Workspace, project: ProjectResult, folder: str, arguments: argparse.Namespace
) -> ProjectResult:
    """The project without what is accepted or ignored. `--update-baseline` first accepts all."""
    configuration = use_configuration(workspace, folder)
    ignore = configuration.ignore.union(arguments.ignore)
    path = find_baseline(folder, arguments.baseline)
    baseline = None
    if arguments.update_baseline and project.results:
        home = configuration.folder if configuration.path else folder
        path = path or os.path.normpath(os.path.join(home, BASELINE_NAME))
        old = Baseline.read(workspace, path) if os.path.exists(path) else Baseline(path)
        baseline = old.updated(workspace, project, folder)
        baseline.write()
        accepted = counted(len(baseline.entries), "accepted finding")
        print(printable(f"wrote {path}, with {accepted}"), file=sys.stderr)
    elif path and not arguments.update_baseline:
        baseline = Baseline.read(workspace, path)
    return without_accepted(workspace, project, folder, baseline, ignore)
