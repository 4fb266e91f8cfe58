"""`shaderlayout check`."""

import argparse
import os

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.cli.findings import (
    add_finding_arguments,
    exit_status,
    print_for_machines,
)
from shaderlayout.cli.inputs import (
    add_reading_arguments,
    open_workspace,
    pair_settings,
    use_configuration,
)
from shaderlayout.cli.outputs import add_html_argument, write_result
from shaderlayout.cli.terminal import print_lines, report
from shaderlayout.diagnostics import Error, UsageError, codes
from shaderlayout.diagnostics.wording import command_to_run
from shaderlayout.project.config import Configuration, configured_pairs
from shaderlayout.project.config.finding import BASELINE_NAME, find_baseline
from shaderlayout.project.pairs import FileTarget, Pair
from shaderlayout.project.permuted_checks import check_permutations
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.text.results import check_lines
from shaderlayout.report.text.styled import Text
from shaderlayout.system.output_files import PAGE

EXAMPLES = """\
  shaderlayout check .                    (finds the pairs in a whole project)
  shaderlayout check . --fix              (makes the edits that are certain)
  shaderlayout check lit.frag:Light engine/light.h:Light -- -Iinclude -std=c++20
  shaderlayout check sim.wgsl:Particle target/debug/game:sim::Particle
  shaderlayout check sim.comp:Params params.py:PARAMS --json
  shaderlayout check lit.frag:Light lit.hlsl:Light -- -spirv
  shaderlayout check --format github      (the pairs in shaderlayout.toml)
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [FOLDER | SHADER[:BLOCK] OTHER[:TYPE]] [OPTION ...] [-- OTHER'S COMPILER FLAGS]"
    )
    parser.add_argument(
        "shader",
        nargs="?",
        metavar="SHADER[:BLOCK]",
        help="a block or a struct, or a folder to search for pairs",
    )
    parser.add_argument(
        "host",
        nargs="?",
        metavar="OTHER[:TYPE]",
        help="in a C, C++, Rust, C# or Python file, a built ELF file, or a shader",
    )
    parser.add_argument(
        "--compile-commands",
        metavar="PATH",
        help="a compile_commands.json, or its folder, to take the host's flags from",
    )
    parser.add_argument(
        "--permutation",
        action="append",
        default=[],
        dest="permutations",
        metavar="MACROS",
        help="macros to check under, such as 'FOG N=4'; braces give a product: '{FOG,} N={1,4}'",
    )
    fixing = parser.add_mutually_exclusive_group()
    fixing.add_argument(
        "--fix", action="store_true", help="make the certain edits to the host, and check again"
    )
    fixing.add_argument(
        "--diff", action="store_true", help="print the edits of --fix as a patch, and write nothing"
    )
    parser.add_argument(
        "--no-cache",
        action="store_true",
        help="check a folder without reading or writing the cache",
    )
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        help=f"the findings that are accepted; default: the nearest {BASELINE_NAME}",
    )
    parser.add_argument(
        "--update-baseline",
        action="store_true",
        help="accept all of today's findings, so that only new ones fail",
    )
    add_html_argument(parser, "the two layouts side by side")
    add_finding_arguments(parser)
    add_reading_arguments(parser)
    parser.set_defaults(rest=[])


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace(arguments)
    if not (arguments.fix or arguments.diff):
        return _check(workspace, arguments)
    from shaderlayout.cli.fix import fix

    checked = _folder(workspace, arguments) or _pairs(workspace, arguments)
    return fix(workspace, checked, arguments, lambda fixed: _check(fixed, arguments))


def _check(workspace: Workspace, arguments: argparse.Namespace) -> int:
    if folder := _folder(workspace, arguments):
        from shaderlayout.cli.check_folder import check_folder

        return check_folder(workspace, folder, arguments)
    pairs = _pairs(workspace, arguments)
    if arguments.shader is None:
        folder = use_configuration(workspace).folder or os.curdir
        if arguments.update_baseline or find_baseline(folder, arguments.baseline):
            from shaderlayout.cli.check_folder import check_listed

            return check_listed(workspace, pairs, folder, arguments)
    outcomes = check_permutations(workspace, pairs)
    results = [each for each in outcomes if isinstance(each, CheckResult)]
    errors = list(dict.fromkeys(d for e in outcomes if isinstance(e, Error) for d in e.diagnostics))
    found = list(dict.fromkeys(each for result in results for each in result.diagnostics))
    status = exit_status(found, arguments.strict, bool(errors))
    if arguments.html:
        from shaderlayout.report.html.sides_page import check_page

        write_result(check_page(results, errors), arguments.html, PAGE)
    if arguments.format == "json":
        from shaderlayout.report.json import check_json, document, unread_pair_json

        entries = [
            unread_pair_json(str(pair.shader), str(pair.host), *each.diagnostics)
            if isinstance(each, Error)
            else check_json(each)
            for pair, each in zip(pairs, outcomes, strict=True)
        ]
        print(document(ok=not status, pairs=entries))
    elif arguments.format == "text":
        for result in results:
            print_lines(check_lines(result))
        report(errors)
        if len(pairs) > 1:
            matching = sum(result.ok for result in results)
            print_lines([[Text(f"{matching} of {len(pairs)} pairs match", "bold")]])
    else:
        print_for_machines(arguments.format, errors + found)
    return status


def _folder(workspace: Workspace, arguments: argparse.Namespace) -> str | None:
    """The folder to search for pairs: the one named, or the project's unless pairs are listed."""
    if arguments.shader is None:
        configuration = use_configuration(workspace)
        return (configuration.folder or os.curdir) if configuration.searches_for_pairs else None
    return arguments.shader if arguments.host is None and os.path.isdir(arguments.shader) else None


def _pairs(workspace: Workspace, arguments: argparse.Namespace) -> list[Pair]:
    """The pair that is named, or else the configured ones, with the command line's settings."""
    if arguments.shader is None:
        pairs = configured_pairs(workspace, arguments.config)
    elif arguments.host is None:
        hint = f"for example, {command_to_run('check', arguments.shader, 'engine/types.h:Light')}"
        raise UsageError(
            codes.INVALID_ARGUMENT, "there is nothing to check the shader against", help=hint
        )
    elif arguments.baseline or arguments.update_baseline:
        message = "a baseline is for a folder or for the configured pairs, not for a named pair"
        raise UsageError(codes.CONFLICTING_FLAGS, message)
    else:
        configuration = workspace.configuration or Configuration()
        shader = FileTarget(*workspace.split_target(arguments.shader))
        pairs = [configuration.pair(shader, FileTarget(*workspace.split_target(arguments.host)))]
    settings = pair_settings(workspace, arguments)
    return [pair.with_settings(settings) for pair in pairs]
