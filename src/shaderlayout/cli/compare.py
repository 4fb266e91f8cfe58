"""`shaderlayout compare`."""

from __future__ import annotations

import argparse
import json

from shaderlayout.api.comparing import compare
from shaderlayout.cli.inputs import add_reading_arguments, read_input, reading_options, split_target
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.picture_flags import add_html_argument
from shaderlayout.cli.terminal import FINDING, OK, print_lines, report
from shaderlayout.pictures.result_text import comparison_lines
from shaderlayout.rules.rule_sets import RULE_SETS
from shaderlayout.writers.results_json import comparison_json
from shaderlayout.writers.show_json import SCHEMA_VERSION, diagnostic_json

EXAMPLES = """\
  shaderlayout compare lit.frag:Light
  shaderlayout compare lit.frag --rules std140,std430,scalar
  shaderlayout compare blur.hlsl --rules vulkan,direct3d --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE[:BLOCK]", help="without a block, all of them")
    parser.add_argument(
        "--rules",
        dest="rule_sets",
        metavar="A,B,...",
        help="APIs (vulkan, direct3d, webgpu and metal, the default) or rule sets: "
        + ", ".join(RULE_SETS),
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_html_argument(parser, "the layouts side by side")
    add_reading_arguments(parser, rules=False)


def run(arguments: argparse.Namespace) -> int:
    path, name = split_target(arguments.target)
    shader = read_input(path, reading_options(arguments))
    blocks = list(shader.blocks.values()) if shader.blocks and not name else [shader.block(name)]
    rules = arguments.rule_sets and [each.strip() for each in arguments.rule_sets.split(",")]
    comparisons = [compare(block, rules) for block in blocks]
    same = all(comparison.same for comparison in comparisons)
    if arguments.html:
        from shaderlayout.pictures.sides_page import comparison_page

        write_result(comparison_page(shader, comparisons), arguments.html)
    if arguments.json:
        document = {
            "schema": SCHEMA_VERSION,
            "path": shader.path,
            "same": same,
            "diagnostics": [diagnostic_json(each) for each in shader.diagnostics],
            "blocks": [comparison_json(comparison) for comparison in comparisons],
        }
        print(json.dumps(document))
    else:
        report(shader.diagnostics)
        for index, comparison in enumerate(comparisons):
            print_lines([*([[]] if index else []), *comparison_lines(comparison)])
    return OK if same else FINDING
