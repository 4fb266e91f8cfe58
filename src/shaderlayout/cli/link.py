"""`shaderlayout link`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from shaderlayout.analysis.link.bindings import Binding
from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.api.linking import Request, link_requests
from shaderlayout.cli.findings import add_finding_arguments, exit_status, print_for_machines
from shaderlayout.cli.inputs import add_reading_arguments, reading_options, split_target
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.picture_flags import add_html_argument
from shaderlayout.cli.terminal import BAD_INPUT, OK, print_lines, report
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.styled import Line, Text, columns
from shaderlayout.pictures.table import binding_words, tessellation_words
from shaderlayout.shader.binding import Bound
from shaderlayout.writers.show_json import SCHEMA_VERSION, diagnostic_json

EXAMPLES = """\
  shaderlayout link lit.vert lit.frag
  shaderlayout link terrain.hlsl:VS:vertex terrain.hlsl:PS:fragment -spirv
  shaderlayout link sky.vert.spv sky.wgsl:fs_main --json
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stages",
        nargs="+",
        metavar="FILE[:ENTRY][:STAGE]",
        help="in any order; a file alone stands for all its entry points",
    )
    add_finding_arguments(parser)
    add_html_argument(parser, "the stages, with their locations joined by lines")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        pipeline = link_requests(list(map(_request, arguments.stages)), reading_options(arguments))
    except Error as error:
        if arguments.format == "text":
            raise
        _print_for_machines(arguments.format, None, [error.diagnostic], BAD_INPUT)
        return BAD_INPUT
    found = tuple(each for each in pipeline.diagnostics if each.code not in arguments.ignore)
    pipeline = replace(pipeline, diagnostics=found)
    status = exit_status(found, arguments.strict, unreadable=False)
    if arguments.html:
        from shaderlayout.pictures.link_page import link_page

        write_result(link_page(pipeline, _lines(pipeline)), arguments.html)
    if arguments.format == "text":
        print_lines(_lines(pipeline))
        report(found)
    else:
        _print_for_machines(arguments.format, pipeline, found, status)
    return status


def _print_for_machines(
    format: str, pipeline: Pipeline | None, diagnostics: Sequence[Diagnostic], status: int
) -> None:
    if format == "json":
        print(_json(pipeline, diagnostics, ok=status == OK))
    else:
        print_for_machines(format, diagnostics)


def _request(target: str) -> Request:
    path, choice = split_target(target)
    return Request(path, choice.rsplit(":", 1) if choice else ())


def _json(pipeline: Pipeline | None, diagnostics: Sequence[Diagnostic], ok: bool) -> str:
    modes = pipeline and pipeline.tessellation
    return json.dumps(
        {
            "schema": SCHEMA_VERSION,
            "ok": ok,
            "api": pipeline and pipeline.api,
            "stages": [
                {"stage": entry.stage, "path": shader.path, "entry_point": entry.name}
                for shader, entry in (pipeline.stages if pipeline else ())
            ],
            "bindings": [asdict(each) for each in pipeline.bindings] if pipeline else [],
            "push_constants": [asdict(each) for each in pipeline.push_constants]
            if pipeline
            else [],
            "tessellation": asdict(modes) if modes else None,
            "diagnostics": [diagnostic_json(each) for each in diagnostics],
        }
    )


def _lines(pipeline: Pipeline) -> Iterator[Line]:
    yield [Text("stages"), Text(f" ({pipeline.api})", "dim")]
    yield from columns(
        [
            [Text(entry.stage, "bold"), Text(shader.path), Text(entry.name, "dim")]
            for shader, entry in pipeline.stages
        ]
    )
    if pipeline.tessellation:
        yield [Text("tessellation")]
        yield [Text("  " + ", ".join(tessellation_words(pipeline.tessellation)))]
    if pipeline.bindings:
        yield [Text("bindings")]
        yield from columns([_binding_row(binding) for binding in pipeline.bindings])
    if pipeline.push_constants:
        yield [Text("push constants")]
        yield from columns(
            [
                [Text(f"offset {each.offset}, size {each.size}"), Text(", ".join(each.stages))]
                for each in pipeline.push_constants
            ]
        )
    errors = sum(each.severity == "error" for each in pipeline.diagnostics)
    if errors:
        yield [Text(f"the stages do not fit: {counted(errors, 'error')}", "bold red")]
    else:
        yield [Text("the stages fit", "green")]


def _binding_row(binding: Binding) -> Line:
    bound = Bound(name="", set=binding.set, binding=binding.binding, register=binding.register)
    count = "" if binding.count == 1 else f"[{binding.count or ''}]"
    size = f", {counted(binding.size, 'byte')}" if binding.size else ""
    return [
        Text(", ".join(binding_words(bound)) or "no binding"),
        Text(f"{binding.kind.replace('_', ' ')}{count}{size}", "cyan"),
        Text(" = ".join(binding.names), "bold"),
        Text(", ".join(binding.stages)),
    ]
