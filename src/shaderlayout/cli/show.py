"""`shaderlayout show`."""

from __future__ import annotations

import argparse
import json
import sys
from functools import partial
from typing import NamedTuple

from shaderlayout.cli.batch import Failure, for_each_shader
from shaderlayout.cli.inputs import add_reading_arguments, expand_folders, reading_options
from shaderlayout.cli.terminal import BAD_INPUT, OK, print_lines, report
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.pictures.styled import Line, Text
from shaderlayout.readers.options import Options
from shaderlayout.shader.shader import Shader
from shaderlayout.writers.show_json import SCHEMA_VERSION, failure_json, shader_json

EXAMPLES = """\
  shaderlayout show lit.frag --explain
  shaderlayout show shaders/ -Iinclude -DMAX_LIGHTS=8 --json
  shaderlayout show lit.frag --rules scalar
  shaderlayout show blur.hlsl -T cs_6_2 -spirv -fvk-use-dx-layout
  cat lit.frag | shaderlayout show - --stage fragment
"""


class _Tables(NamedTuple):
    lines: list[Line]
    diagnostics: tuple[Diagnostic, ...]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a shader, a folder, or - for stdin"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, diagnostics included")
    parser.add_argument("--explain", action="store_true", help="say which rule made each gap")
    parser.add_argument(
        "--number-outputs",
        action="store_true",
        help="number outputs with no location after the highest, as Metal needs",
    )
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths, options = list(expand_folders(arguments.files)), reading_options(arguments)
    show = _show_json if arguments.json else _show_tables
    return OK if show(paths, options, arguments.explain) else BAD_INPUT


def _show_json(paths: list[str], options: Options, explain: bool) -> bool:
    """Each file's entry is written as it comes, so memory does not grow with the batch."""
    all_read = True
    separator = f'{{"schema": {SCHEMA_VERSION}, "files": [\n'
    for entry in for_each_shader(paths, options, partial(_json_entry, explain=explain)):
        if isinstance(entry, Failure):
            all_read, entry = False, json.dumps(failure_json(entry.path, [entry.diagnostic]))
        sys.stdout.write(separator + entry)
        separator = ",\n"
    sys.stdout.write("\n]}\n")
    return all_read


def _json_entry(shader: Shader, explain: bool) -> str:
    return json.dumps(shader_json(shader, explain))


def _show_tables(paths: list[str], options: Options, explain: bool) -> bool:
    all_read = True
    separator: list[Line] = []
    for result in for_each_shader(paths, options, partial(_tables, explain=explain)):
        if isinstance(result, Failure):
            all_read = False
            report([result.diagnostic])
        else:
            print_lines([*separator, *result.lines])
            report(result.diagnostics)
            separator = [[]]
    return all_read


def _tables(shader: Shader, explain: bool) -> _Tables:
    from shaderlayout.pictures import table

    sections = [
        [
            table.block_heading(block),
            *table.block_table(block, explain),
            *table.vulkan_lines(block, shader.api),
        ]
        for block in shader.blocks.values()
    ] or [[[Text("no blocks", "dim")]]]
    lines = [table.title_line(shader)]
    for section in (*sections, *table.interface_sections(shader)):
        lines += [[], *section]
    return _Tables(lines, shader.diagnostics)
