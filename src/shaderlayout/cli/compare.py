"""`shaderlayout compare`."""

import argparse
from collections.abc import Sequence

from shaderlayout.analysis.compare.result import Comparison
from shaderlayout.api.compare import compare
from shaderlayout.cli.findings import comma_separated
from shaderlayout.cli.inputs import add_reading_arguments, open_workspace
from shaderlayout.cli.outputs import add_html_argument, write_result
from shaderlayout.cli.terminal import BAD_INPUT, FINDING, OK, print_lines, report
from shaderlayout.diagnostics import Diagnostic, Error
from shaderlayout.report.json import comparison_json, diagnostics_json, document
from shaderlayout.report.text.results import comparison_lines
from shaderlayout.rules.rule_sets import RULE_SETS
from shaderlayout.system.output_files import PAGE
from shaderlayout.system.paths import portable

EXAMPLES = """\
  shaderlayout compare lit.frag:Scene
  shaderlayout compare lit.frag --rules std140,std430,scalar
  shaderlayout compare blur.hlsl --rules vulkan,direct3d --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE[:BLOCK]", help="without a block, all of them")
    parser.add_argument(
        "--rules",
        dest="rule_sets",
        type=comma_separated,
        metavar="A,B,...",
        help="APIs (vulkan, direct3d, webgpu and metal, the default) or rule sets: "
        + ", ".join(RULE_SETS),
    )
    parser.add_argument("--json", action="store_true", help="print JSON, diagnostics included")
    add_html_argument(parser, "the layouts side by side")
    add_reading_arguments(parser, rules=False)


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace(arguments)
    path, name = workspace.split_target(arguments.target)
    try:
        shader = workspace.read(path)
        if not name:
            shader.require_layouts()
        blocks = shader.blocks.values() if shader.blocks and not name else [shader.block(name)]
        comparisons = [compare(block, arguments.rule_sets) for block in blocks]
    except Error as error:
        if not arguments.json:
            raise
        print(_json(path, False, list(error.diagnostics), []))
        return BAD_INPUT
    same = all(comparison.same for comparison in comparisons)
    if arguments.html:
        from shaderlayout.report.html.sides_page import comparison_page

        write_result(comparison_page(shader, comparisons), arguments.html, PAGE)
    if arguments.json:
        print(_json(shader.path, same, shader.diagnostics, comparisons))
    else:
        report(shader.diagnostics)
        for index, comparison in enumerate(comparisons):
            print_lines([*([[]] if index else []), *comparison_lines(comparison)])
    return OK if same else FINDING


def _json(
    path: str, ok: bool, diagnostics: Sequence[Diagnostic], comparisons: Sequence[Comparison]
) -> str:
    blocks = [comparison_json(comparison) for comparison in comparisons]
    found = diagnostics_json(diagnostics)
    return document(ok=ok, path=portable(path), diagnostics=found, blocks=blocks)
