"""`shaderlayout save`."""

from __future__ import annotations

import argparse
import os

from shaderlayout.cli.inputs import add_reading_arguments, read_input, reading_options
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.terminal import OK, report
from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.source import Span
from shaderlayout.writers.saved import saved_text

EXAMPLES = """\
  shaderlayout save lit.frag -DMAX_LIGHTS=8 -o lit.json
  shaderlayout show lit.json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a shader, or - for stdin")
    parser.add_argument("-o", "--output", metavar="OUT", help="the file to write, else stdout")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    shader, output = read_input(arguments.file, reading_options(arguments)), arguments.output
    if output and os.path.isfile(output):
        sources = filter(os.path.exists, (arguments.file, *shader.includes))
        if any(os.path.samefile(output, source) for source in sources):
            raise UsageError("file-unwritable", "the output would replace an input", Span(output))
    report(shader.diagnostics)
    write_result(saved_text(shader), output)
    return OK
