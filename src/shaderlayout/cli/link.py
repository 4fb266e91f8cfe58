"""`shaderlayout link`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from shaderlayout.analysis.link.bindings import Binding
from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.api.linking import Request, link_requests
from shaderlayout.cli.inputs import add_reading_arguments, reading_options, split_target
from shaderlayout.cli.outputs import write_result
from shaderlayout.cli.picture_flags import add_html_argument
from shaderlayout.cli.terminal import BAD_INPUT, FINDING, OK, print_lines, report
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
    parser.add_argument("--json", action="store_true", help="print JSON, diagnostics included")
    add_html_argument(parser, "the stages, with their locations joined by lines")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        pipeline = link_requests(list(map(_request, arguments.stages)), reading_options(arguments))
    except Error as error:
        if not arguments.json:
            raise
        print(_json(None, [error.diagnostic]))
        return BAD_INPUT
    if arguments.html:
        from shaderlayout.pictures.link_page import link_page

        write_result(link_page(pipeline, _lines(pipeline)), arguments.html)
    if arguments.json:
        print(_json(pipeline, pipeline.diagnostics))
    else:
        print_lines(_lines(pipeline))
        report(pipeline.diagnostics)
    return OK if pipeline.ok else FINDING


def _request(target: str) -> Request:
    path, choice = split_target(target)
    return Request(path, choice.rsplit(":", 1) if choice else ())


def _json(pipeline: Pipeline | None, diagnostics: Sequence[Diagnostic]) -> str:
    modes = pipeline and pipeline.tessellation
    return json.dumps(
        {
            "schema": SCHEMA_VERSION,
            "ok": pipeline is not None and pipeline.ok,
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
