"""`shaderlayout translate`."""

from __future__ import annotations

import argparse

from shaderlayout.cli.inputs import add_reading_arguments, input_data, reading_options
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.terminal import OK, report
from shaderlayout.translate.translation import TARGETS, translate

EXAMPLES = """\
  shaderlayout translate particles.comp --to hlsl
  shaderlayout translate blur.comp --to hlsl -DRADIUS=4 --constant TAPS=9 -o blur.hlsl
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a GLSL compute shader, or - for stdin")
    parser.add_argument("--to", required=True, choices=list(TARGETS), help="the language to write")
    parser.add_argument("-o", "--output", metavar="OUT", help="write this file, not stdout")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    path, data = input_data(arguments.file)
    text, warnings = translate(path, data, arguments.to, reading_options(arguments))
    report(warnings)
    write_result(text, arguments.output)
    return OK
