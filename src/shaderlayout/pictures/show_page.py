"""The page for one shader or a project.

The script lays nothing out. Each block is drawn here under every rule set on offer, and those
views travel in the page, deflated, for the script to swap in.
"""

from __future__ import annotations

import json
import os
import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.drawing import Drawing
from shaderlayout.pictures.drawing_html import map_html, table_html
from shaderlayout.pictures.figure import why_unplaced
from shaderlayout.pictures.markup import asset, escaped, filled, prose
from shaderlayout.pictures.moves import Moves
from shaderlayout.pictures.page import line_html, page
from shaderlayout.pictures.source_html import diagnostics_html, source_html
from shaderlayout.pictures.styled import plain
from shaderlayout.pictures.table import binding_words, block_heading, interface_sections, totals
from shaderlayout.shader.block import Block
from shaderlayout.shader.outline import outline
from shaderlayout.shader.shader import Shader
from shaderlayout.types.layouts import runtime_array

RULES_ON_OFFER = ("std140", "std430", "scalar", "d3d-cbuffer", "d3d-structured", "wgsl", "metal")

_NO_FIGURES = '<td data-order="-1">?<td data-order="-1">?'


class Section(NamedTuple):
    """One file's part of the page, and its rows in the index."""

    path: str
    html: str
    index_rows: list[str]


class _View(NamedTuple):
    """A block under one rule set. `figures` are its cells in the index."""

    html: str
    figures: str


def show_page(sections: Sequence[Section]) -> str:
    content = "".join(section.html for section in sections)
    options = "".join(f"<option>{name}</option>" for name in RULES_ON_OFFER)
    controls = filled(asset("rules.html"), options=options)
    if len(sections) == 1:
        return page(os.path.basename(sections[0].path), content, controls)
    rows = "\n".join(row for section in sections for row in section.index_rows)
    index = filled(asset("index.html"), rows=rows)
    return page(counted(len(sections), "shader"), index + content, controls)


def shader_section(shader: Shader, findings: Mapping[str | None, Sequence[Diagnostic]]) -> Section:
    """`findings` are by the key of their block; those about no one block are under `None`."""
    parts = [diagnostics_html([*shader.diagnostics, *findings.get(None, ())])]
    rows = []
    for key, block in shader.blocks.items():
        anchor, own = _anchor(shader.path, key), findings.get(key, ())
        html, figures = _block(block, anchor, own)
        parts.append(html)
        rows.append(_index_row(anchor, key, shader.path, block.kind, figures, own))
    if not rows:
        parts.append('<p class="facts">no blocks</p>')
    if tables := [line for table in interface_sections(shader) for line in ([], *table)]:
        text = "\n".join(map(escaped, plain(tables[1:]).splitlines()))
        parts.append(f"<details><summary>Resources and stages</summary><pre>{text}</pre></details>")
    about = f"{shader.language}, {shader.api}"
    return Section(shader.path, _file(shader.path, about, "".join(parts)), rows)


def failure_section(path: str, diagnostic: Diagnostic) -> Section:
    row = _index_row(_anchor(path), "(not read)", path, "", "<td>" + _NO_FIGURES, [diagnostic])
    return Section(path, _file(path, "not read", diagnostics_html([diagnostic])), [row])


def _anchor(*names: str) -> str:
    """`path:Block`, which stays the same from one run to the next."""
    return ":".join(quote(name, errors="backslashreplace") for name in names)


def _file(path: str, about: str, content: str) -> str:
    heading = f"<h2>{escaped(path)} <small>{about}</small></h2>"
    return f'<article class="file" id="{_anchor(path)}">{heading}\n{content}</article>\n'


def _index_row(
    anchor: str, name: str, path: str, kind: str, figures: str, findings: Sequence[Diagnostic]
) -> str:
    severities = {finding.code: finding.severity for finding in findings}
    codes = (f'<span class="{level}">{escaped(code)}</span>' for code, level in severities.items())
    return (
        f'<tr><th scope="row"><a href="#{anchor}">{escaped(name)}</a><td>{escaped(path)}'
        f'<td>{kind.replace("_", " ")}{figures}<td data-order="{len(findings)}">{" ".join(codes)}'
    )


def _block(block: Block, anchor: str, findings: Sequence[Diagnostic]) -> _View:
    drawing = None if block.known_layout is None else Drawing(outline(block))
    declared = _view(block, drawing, None) if drawing else _driver_view(block)
    members = drawing.members if drawing else {}
    views = {}
    for name in RULES_ON_OFFER:
        if name != block.rules:
            views[name], other = _view_under(name, block, drawing)
            members = members or (other.members if other else {})
    source = source_html(block.span, ((n, node.declaration.span) for n, node in members.items()))
    packed = b64encode(zlib.compress(json.dumps(views).encode(), 3)).decode()
    html = filled(
        asset("block.html"),
        anchor=anchor,
        heading=line_html(block_heading(block)[:2]),
        binding=", ".join(binding_words(block)),
        views=packed,
        view=declared.html,
        source=source,
        findings=diagnostics_html(findings),
    )
    return _View(html, declared.figures)


def _view(block: Block, drawing: Drawing, moves: Moves | None, change: str = "") -> _View:
    rules = escaped(block.rules or "offsets as stated")
    facts = f'<p class="facts"><b>{rules}</b> {totals(block)}{change}</p>'
    html = facts + map_html(drawing, moves) + table_html(drawing, moves)
    moved = " <em>moved</em>" if moves and moves.remarks else ""
    return _View(html, f"<td>{rules}{moved}{_figures(block)}")


def _driver_view(block: Block) -> _View:
    rules = escaped(block.rules or "")
    facts = f'<p class="facts"><b>{rules}</b> {why_unplaced(block)}</p>'
    return _View(facts, f"<td>{rules}{_NO_FIGURES}")


def _view_under(rules: str, block: Block, before: Drawing | None) -> tuple[_View, Drawing | None]:
    try:
        other = block.with_rules(rules)
    except Error as error:
        why = prose(error.diagnostic.message)
        facts = f'<p class="facts"><b>{rules}</b> <em>cannot be laid out: {why}</em></p>'
        return _View(facts, f"<td>{rules}{_NO_FIGURES}"), None
    drawing = Drawing(outline(other))
    if before is None:
        return _view(other, drawing, None), drawing
    moves = Moves(before, drawing)
    changes = [f"{counted(len(moves.remarks), 'member')} moved"] if moves.remarks else []
    changes += [f"the size was {block.size}"] if other.size != block.size else []
    change = f"<em>{', '.join(changes)}</em>" if changes else "<span>nothing moved</span>"
    return _view(other, drawing, moves, f" {change}"), drawing


def _figures(block: Block) -> str:
    """The size and the wasted bytes. For sorting, a runtime array counts as one element."""
    fixed = block.size, max(0, block.size - block.layout.data_size)
    each = 0, 0
    if found := runtime_array(block.layout):
        each = found[1].stride, max(0, found[1].stride - found[1].element.data_size)
    cells = []
    for once, repeated in zip(fixed, each, strict=True):
        terms = [str(once)] * bool(once or not repeated) + [f"{repeated} each"] * bool(repeated)
        cells.append(f'<td data-order="{once + repeated}">{" + ".join(terms)}')
    return "".join(cells)
