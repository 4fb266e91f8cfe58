"""The page for one shader or a project."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.analysis.lint.linting import lint_block, lint_whole
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.source import Span
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.markup import asset, escaped, filled
from shaderlayout.pictures.page import anchor_of, block_link, frame, lines_html
from shaderlayout.pictures.source_html import diagnostics_html
from shaderlayout.pictures.table import binding_words, interface_sections
from shaderlayout.pictures.views import (
    BLOCKS_REMEMBERED,
    NO_FIGURES,
    RULES_ON_OFFER,
    Alike,
    Views,
    views_of,
)
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader


class _BlockPart(NamedTuple):
    """`findings` hold for the block wherever it is included, and `findings_in_file` only here."""

    anchor: str
    heading: str
    likeness: object
    views: Views
    findings: str
    findings_in_file: str


class Section(NamedTuple):
    """One file's share of the page. `before` and `after` are the HTML around its blocks."""

    path: str
    before: str
    blocks: list[_BlockPart]
    after: str
    index_rows: list[str]


def show_page(all_sections: Iterable[Section]) -> bytes:
    """Encoded file by file: as one string, a project's page would be copied over and over."""
    sections = list({section.path: section for section in all_sections}.values())
    options = "".join(f"<option>{name}</option>" for name in RULES_ON_OFFER)
    controls = filled(asset("rules.html"), options=options)
    if len(sections) == 1:
        head, tail = frame(os.path.basename(sections[0].path), controls)
    else:
        head, tail = frame(counted(len(sections), "shader"), controls)
        rows = "\n".join(row for section in sections for row in section.index_rows)
        head += filled(asset("index.html"), rows=rows)
    drawn_at: dict[object, tuple[str, str]] = {}
    files = (_file(section, drawn_at).encode() for section in sections)
    return b"".join([head.encode(), *files, tail.encode()])


def _file(section: Section, drawn_at: dict[object, tuple[str, str]]) -> str:
    """A block from a shared header is written out once. The script copies it to the others."""
    parts = [f'<article class=file id="{anchor_of(section.path)}">{section.before}\n']
    for block in section.blocks:
        first, path = drawn_at.setdefault(block.likeness, (block.anchor, section.path))
        if first == block.anchor:
            declared, others, source = block.views
            content = f"<div class=view>{declared.html}</div>{source}{block.findings}"
            panes = f'<div class=panes data-views="{others}">{content}</div>'
        else:
            panes = f'<p class=repeat>As in <a href="#{first}">{escaped(path)}</a>.</p>'
        parts.append(f'<section class="block linked" id="{block.anchor}">{block.heading}\n')
        parts.append(f"{panes}{block.findings_in_file}</section>\n")
    return "".join(parts) + f"{section.after}</article>\n"


def shader_section(shader: Shader, lint: Settings) -> Section:
    of_whole: dict[Block | None, list[Diagnostic]] = {}
    for finding in lint_whole(shader, lint):
        of_whole.setdefault(_block_at(shader, finding.span), []).append(finding)
    before = _heading(shader.path, f"{shader.language}, {shader.api}")
    before += diagnostics_html(of_whole.get(None, ()))
    blocks, rows = [], []
    for key, block in shader.blocks.items():
        anchor, link = block_link(shader.path, key, block)
        heading = f"<h3>{link} <small>{escaped(', '.join(binding_words(block)))}</small></h3>"
        views = views_of(block)
        likeness = (views, block.name, str(block.span), shader.api)
        own = _findings(Alike(likeness, (block, shader)), lint)
        in_file = of_whole.get(block, [])
        texts = diagnostics_html(own), diagnostics_html(in_file)
        blocks.append(_BlockPart(anchor, heading, likeness, views, *texts))
        figures = views.declared.figures
        rows.append(_index_row(anchor, key, shader.path, block.kind, figures, own + in_file))
    after = "" if blocks else "<p class=facts>no blocks</p>"
    if tables := [line for table in interface_sections(shader) for line in ([], *table)]:
        summary = "<summary>Resources and stages</summary>"
        after += f"<details>{summary}{lines_html(tables[1:])}</details>"
    return Section(shader.path, before, blocks, after, rows)


@lru_cache(maxsize=BLOCKS_REMEMBERED)
def _findings(key: Alike[tuple[Block, Shader]], lint: Settings) -> list[Diagnostic]:
    return lint_block(*key.subject, lint)


def _block_at(shader: Shader, span: Span | None) -> Block | None:
    for block in shader.blocks.values() if span and span.line else ():
        declarations = (block.declaration, *block.declaration.members)
        if any(str(each.span) == str(span) for each in declarations):
            return block
    return None


def failure_section(path: str, diagnostic: Diagnostic) -> Section:
    row = _index_row(anchor_of(path), "(not read)", path, "", "<td>" + NO_FIGURES, [diagnostic])
    return Section(path, _heading(path, "not read"), [], diagnostics_html([diagnostic]), [row])


def _heading(path: str, about: str) -> str:
    return f"<h2>{escaped(path)} <small>{escaped(about)}</small></h2>"


def _index_row(
    anchor: str, name: str, path: str, kind: str, figures: str, findings: Sequence[Diagnostic]
) -> str:
    severities = {finding.code: finding.severity for finding in findings}
    codes = (f"<span class={level}>{escaped(code)}</span>" for code, level in severities.items())
    return (
        f'<tr><th><a href="#{anchor}">{escaped(name)}</a><td>{escaped(path)}'
        f"<td>{escaped(kind.replace('_', ' '))}{figures}"
        f"<td data-order={len(findings)}>{' '.join(codes)}"
    )
