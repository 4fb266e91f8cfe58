"""`shaderlayout show`."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.cli.batch import Failure, for_each_shader
from shaderlayout.cli.inputs import add_reading_arguments, expand_folders, open_workspace
from shaderlayout.cli.outputs import PicturePath, is_same_output, write_result
from shaderlayout.cli.terminal import BAD_INPUT, OK, print_lines, report
from shaderlayout.diagnostics import Diagnostic, UsageError, codes
from shaderlayout.project.workspace import Workspace
from shaderlayout.report.json import failure_json, shader_json, streamed_array, streamed_document
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.system.output_files import PAGE, SVG

if TYPE_CHECKING:
    from shaderlayout.analysis.lint.settings import Settings
    from shaderlayout.report.drawing.svg import Panel
    from shaderlayout.report.drawing.terminal import Screen
    from shaderlayout.report.html.show_page import Section
    from shaderlayout.report.text.styled import Line

EXAMPLES = """\
  shaderlayout show lit.frag --explain
  shaderlayout show shaders/ -Iinclude -DMAX_LIGHTS=8 --json
  shaderlayout show lit.frag:Scene --map --rules scalar
  shaderlayout show shaders/ --html layouts.html
  shaderlayout show blur.hlsl -T cs_6_2 -spirv -fvk-use-dx-layout
  cat lit.frag | shaderlayout show - --stage fragment
"""


class _Outputs(NamedTuple):
    """The outputs that the command line asks for."""

    json: bool
    tables: bool
    map: Screen | None
    html: Callable[[Shader], Section] | None  # Draws a shader's section of the page.
    svg: bool
    explain: bool
    titled: bool


class _Rendered(NamedTuple):
    """One shader, rendered for each output that was asked for."""

    json: str
    lines: list[Line]
    section: Section | None
    panel: Panel | None
    diagnostics: tuple[Diagnostic, ...]
    has_errors: bool


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE[:BLOCK]", help="a shader, a folder, or - for stdin"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, diagnostics included")
    parser.add_argument("--explain", action="store_true", help="say which rule made each gap")
    parser.add_argument("--map", action="store_true", help="draw blocks in rows of 16 bytes")
    parser.add_argument("--svg", action=PicturePath, metavar="OUT", help="write that map as an SVG")
    parser.add_argument("--html", action=PicturePath, metavar="OUT", help="write a page to explore")
    parser.add_argument(
        "--number-outputs",
        action="store_true",
        help="number outputs with no location after the highest, as Metal needs",
    )
    add_reading_arguments(parser)
    parser.set_defaults(searches_folders=True)


def run(arguments: argparse.Namespace) -> int:
    """Print each file's result as it comes, so that memory does not grow with the batch."""
    paths = expand_folders(arguments.files)
    workspace = open_workspace(arguments, first_reading_only=True)
    workspace.options = replace(workspace.options, skips_usage=arguments.html is None)
    outputs = _chosen_outputs(workspace, arguments, len(paths))
    results = for_each_shader(workspace, paths, partial(_render, outputs=outputs), _read_target)
    pictures: list[_Rendered | Failure] = []
    failures: list[Failure] = []
    status = OK

    def collect(result: _Rendered | Failure) -> _Rendered | Failure:
        nonlocal status
        if isinstance(result, Failure):
            failures.append(result)
        if isinstance(result, Failure) or result.has_errors:
            status = BAD_INPUT
        if outputs.html or outputs.svg:
            pictures.append(result)
        return result

    (_print_json if arguments.json else _print_lines)(map(collect, results))
    if len(failures) < len(paths):
        _write_pictures(pictures, arguments.html, arguments.svg)
    return status


def _read_target(workspace: Workspace, target: str) -> Shader:
    """The shader to show: for `FILE:NAME` only that block, and for a header its structs."""
    path, name = workspace.split_target(target)
    shader = workspace.read(path)
    if name is not None:
        blocks = Blocks([shader.block(name)])
        return replace(shader, blocks=blocks, resources=(), entry_points=(), constants=())
    if shader.unreadable:
        shader = replace(shader, diagnostics=shader.diagnostics + shader.unreadable_diagnostics)
    if shader.is_file_of_structs:
        from shaderlayout.shader.structs import with_structs_as_blocks

        return with_structs_as_blocks(shader)
    return shader


def _chosen_outputs(
    workspace: Workspace, arguments: argparse.Namespace, file_count: int
) -> _Outputs:
    html, svg = arguments.html, arguments.svg
    if [arguments.json, arguments.map, html == "-", svg == "-"].count(True) > 1:
        message = "only one of `--json`, `--map`, `--html -` and `--svg -` can be printed"
        raise UsageError(codes.CONFLICTING_FLAGS, message)
    if html is not None and svg is not None and is_same_output(html, svg):
        raise UsageError(codes.CONFLICTING_FLAGS, "`--html` and `--svg` name the same file")
    return _Outputs(
        json=arguments.json,
        tables=not (arguments.json or arguments.map) and html is None and svg is None,
        map=_screen() if arguments.map else None,
        html=None if html is None else _section_drawer(workspace),
        svg=svg is not None,
        explain=arguments.explain,
        titled=file_count > 1,
    )


def _screen() -> Screen:
    from shutil import get_terminal_size

    from shaderlayout.report.drawing.terminal import Screen

    return Screen(get_terminal_size().columns, sys.stdout.encoding or "utf-8")


def _section_drawer(workspace: Workspace) -> Callable[[Shader], Section]:
    """A function that draws a shader for the page, with the findings of the project's `lint`."""
    from shaderlayout.analysis.lint.settings import Settings
    from shaderlayout.project.config import find_configuration

    configuration = workspace.configuration or find_configuration(workspace)
    settings = Settings(configuration.lint_ignore, configuration.lint_apis, with_edits=False)
    return partial(_section, settings=settings)


def _print_json(results: Iterable[_Rendered | Failure]) -> None:
    entries = (failure_json(*each) if isinstance(each, Failure) else each.json for each in results)
    sys.stdout.writelines(streamed_document("files", streamed_array(entries)))


def _print_lines(results: Iterable[_Rendered | Failure]) -> None:
    separator: list[Line] = []
    for result in results:
        if isinstance(result, Failure):
            report(result.diagnostics)
        else:
            if result.lines:
                print_lines([*separator, *result.lines])
            report(result.diagnostics)
            separator = [[]]


def _write_pictures(results: list[_Rendered | Failure], html: str | None, svg: str | None) -> None:
    if html is not None:
        from shaderlayout.report.html.show_page import failure_section, show_page

        sections = (
            failure_section(*result) if isinstance(result, Failure) else result.section
            for result in results
        )
        write_result(show_page([section for section in sections if section]), html, PAGE)
    if svg is not None:
        from shaderlayout.report.drawing.svg import svg as joined

        panels = [each.panel for each in results if isinstance(each, _Rendered) and each.panel]
        write_result(joined(panels), svg, SVG)


def _render(shader: Shader, outputs: _Outputs) -> _Rendered:
    lines: list[Line] = []
    if outputs.tables:
        lines = _tables(shader, outputs.explain)
    elif outputs.map:
        from shaderlayout.report.drawing.terminal import shader_map

        lines = shader_map(shader, outputs.map, outputs.explain)
    return _Rendered(
        shader_json(shader, outputs.explain) if outputs.json else "",
        lines,
        outputs.html(shader) if outputs.html else None,
        _panel(shader, outputs) if outputs.svg else None,
        () if outputs.json else shader.diagnostics,
        any(each.severity == "error" for each in shader.diagnostics),
    )


def _section(shader: Shader, settings: Settings) -> Section:
    from shaderlayout.analysis.survey import survey
    from shaderlayout.report.html.show_page import shader_section

    section = shader_section(survey(shader, settings))
    gc.collect(0)  # Member trees are cycles. Freed now, their memory is reused while it is cached.
    return section


def _panel(shader: Shader, outputs: _Outputs) -> Panel:
    from shaderlayout.report.drawing.byte_map import shader_figures
    from shaderlayout.report.drawing.svg import panel

    return panel(
        shader.path, shader_figures(shader), titled=outputs.titled, explain=outputs.explain
    )


def _tables(shader: Shader, explain: bool) -> list[Line]:
    from shaderlayout.report.text import table
    from shaderlayout.report.text.styled import Text

    absence = "no blocks"
    if any(each.severity == "error" for each in shader.diagnostics):
        absence += " could be read"
    elif shader.is_file_of_structs:
        absence += "; to lay out its structs, choose `--rules`"
    sections = [
        [
            table.block_heading(block),
            *table.block_table(block, explain),
            *table.vulkan_lines(block, shader.api),
        ]
        for block in shader.blocks.values()
    ] or [[[Text(absence, "dim")]]]
    lines = [table.title_line(shader)]
    for section in (*sections, *table.interface_sections(shader)):
        lines += [[], *section]
    return lines
