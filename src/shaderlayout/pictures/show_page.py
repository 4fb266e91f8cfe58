"""The page for one shader or a project."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaderlayout.analysis.lint.linting import lint_by_block
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.markup import asset, escaped, filled
from shaderlayout.pictures.page import anchor_of, block_link, lines_html, page
from shaderlayout.pictures.source_html import diagnostics_html
from shaderlayout.pictures.table import binding_words, interface_sections
from shaderlayout.pictures.views import NO_FIGURES, RULES_ON_OFFER, Views, views_of
from shaderlayout.shader.shader import Shader


class _BlockPart(NamedTuple):
    anchor: str
    heading: str
    views: Views
    findings: str


class Section(NamedTuple):
    """One file's share of the page. `before` and `after` are the HTML around its blocks."""

    path: str
    before: str
    blocks: list[_BlockPart]
    after: str
    index_rows: list[str]


def show_page(all_sections: Iterable[Section]) -> str:
    sections = list({section.path: section for section in all_sections}.values())
    drawn_at: dict[Views, tuple[str, str]] = {}
    content = "".join(_file(section, drawn_at) for section in sections)
    options = "".join(f"<option>{name}</option>" for name in RULES_ON_OFFER)
    controls = filled(asset("rules.html"), options=options)
    if len(sections) == 1:
        return page(os.path.basename(sections[0].path), content, controls)
    rows = "\n".join(row for section in sections for row in section.index_rows)
    index = filled(asset("index.html"), rows=rows)
    return page(counted(len(sections), "shader"), index + content, controls)


def _file(section: Section, drawn_at: dict[Views, tuple[str, str]]) -> str:
    """A block from a shared header is written out once. The script copies it to the others."""
    parts = [f'<article class=file id="{anchor_of(section.path)}">{section.before}\n']
    for anchor, heading, views, findings in section.blocks:
        first, path = drawn_at.setdefault(views, (anchor, section.path))
        if first == anchor:
            view = f"<div class=view>{views.declared.html}</div>"
            panes = f'<div class=panes data-views="{views.others}">{view}{views.source}</div>'
        else:
            panes = f'<p class=repeat>As in <a href="#{first}">{escaped(path)}</a>.</p>'
        parts.append(f'<section class="block linked" id="{anchor}">{heading}\n')
        parts.append(f"{panes}{findings}</section>\n")
    return "".join(parts) + f"{section.after}</article>\n"


def shader_section(shader: Shader, lint: Settings) -> Section:
    all_views = [views_of(block) for block in shader.blocks.values()]
    findings = lint_by_block(shader, lint)  # Second, to find the other APIs' layouts made.
    before = _heading(shader.path, f"{shader.language}, {shader.api}")
    before += diagnostics_html(findings.get(None, ()))
    blocks, rows = [], []
    for (key, block), views in zip(shader.blocks.items(), all_views, strict=True):
        anchor, link = block_link(shader.path, key, block)
        own = findings.get(block, ())
        heading = f"<h3>{link} <small>{escaped(', '.join(binding_words(block)))}</small></h3>"
        blocks.append(_BlockPart(anchor, heading, views, diagnostics_html(own)))
        rows.append(_index_row(anchor, key, shader.path, block.kind, views.declared.figures, own))
    after = "" if blocks else "<p class=facts>no blocks</p>"
    if tables := [line for table in interface_sections(shader) for line in ([], *table)]:
        summary = "<summary>Resources and stages</summary>"
        after += f"<details>{summary}{lines_html(tables[1:])}</details>"
    return Section(shader.path, before, blocks, after, rows)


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
