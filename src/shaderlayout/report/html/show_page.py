"""The page of `show`, for one shader or a project."""

import os
from collections.abc import Iterable, Sequence
from string import Template
from typing import NamedTuple

from shaderlayout.analysis.survey import SURVEYED_RULES, Survey
from shaderlayout.diagnostics import Diagnostic
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.html.page import anchor_of, block_link, frame, lines_html, page_asset
from shaderlayout.report.html.source import diagnostics_html
from shaderlayout.report.html.views import UNKNOWN_SIZE_CELLS, Views, findings_cell, views_of
from shaderlayout.report.markup import escaped
from shaderlayout.report.text.table import binding_words, interface_sections
from shaderlayout.shader.block import Block

_SCRIPTS = ("rules.js", "index.js", "search.js", "navigation.js")


class _BlockPart(NamedTuple):
    """A block in one file. `views` may be the same in many files, and the rest is this file's."""

    anchor: str
    opening: str
    views: Views
    file_findings: str


class Section(NamedTuple):
    """One file's part of the page. `before` and `after` are the HTML around its blocks."""

    path: str
    before: str
    blocks: list[_BlockPart]
    after: str
    index_rows: list[str]


def show_page(all_sections: Iterable[Section]) -> bytes:
    """Join the files' sections into a page, in UTF-8. Several files get an index."""
    sections = list({section.path: section for section in all_sections}.values())
    options = "".join(f"<option>{name}</option>" for name in SURVEYED_RULES)
    controls = Template(page_asset("controls.html")).substitute(options=options)
    if len(sections) == 1:
        head, tail = frame(os.path.basename(sections[0].path), controls, _SCRIPTS)
    else:
        head, tail = frame(counted(len(sections), "shader"), controls, _SCRIPTS)
        rows = "\n".join(row for section in sections for row in section.index_rows)
        head += Template(page_asset("index.html")).substitute(rows=rows)
    first_uses: dict[Views, tuple[str, str]] = {}
    # Encoded file by file: as one string, a project's page would be copied over and over.
    files = (_file(section, first_uses).encode() for section in sections)
    return b"".join([head.encode(), *files, tail.encode()])


def _file(section: Section, first_uses: dict[Views, tuple[str, str]]) -> str:
    """One file's HTML. `first_uses` has the anchor and path of each block written so far.

    A block from a shared header is written out once, and the script copies it to its other uses.
    """
    parts = [f'<article class=file id="{anchor_of(section.path)}">{section.before}\n']
    for block in section.blocks:
        first, path = first_uses.setdefault(block.views, (block.anchor, section.path))
        if first == block.anchor:
            declared, others, common = block.views
            content = f"<div class=view>{declared.html}</div>{common}"
            panes = f'<div class=panes data-views="{others}">{content}</div>'
        else:
            panes = f'<p class=repeat>As in <a href="#{first}">{escaped(path)}</a>.</p>'
        parts.append(f"{block.opening}\n{panes}{block.file_findings}</section>\n")
    return "".join(parts) + f"{section.after}</article>\n"


def shader_section(survey: Survey) -> Section:
    """Draw one shader's blocks, with their findings and their rows in the index."""
    shader = survey.shader
    before = _heading(shader.path, f"{shader.language}, {shader.api}")
    before += diagnostics_html(survey.file_findings.get(None, ()))
    blocks, rows = [], []
    for key, block in shader.blocks.items():
        anchor, link = block_link(shader.path, key, block)
        in_file = tuple(survey.file_findings.get(block, ()))
        views = views_of(survey.blocks[key], in_file)
        opening = _block_opening(block, anchor, link)
        blocks.append(_BlockPart(anchor, opening, views, diagnostics_html(in_file)))
        rows.append(_index_row(anchor, key, shader.path, block.kind, views.declared.index_cells))
    after = "" if blocks else "<p class=facts>no blocks</p>"
    if tables := [line for table in interface_sections(shader) for line in ([], *table)]:
        summary = "<summary>Resources and stages</summary>"
        after += f"<details>{summary}{lines_html(tables[1:])}</details>"
    return Section(shader.path, before, blocks, after, rows)


def _block_opening(block: Block, anchor: str, link: str) -> str:
    """A block's start tag and heading. A path in a search may start with any of `data-names`."""
    names = filter(None, (block.name, block.instance, block.declaration.type_name))
    return (
        f'<section class="block linked" id="{anchor}" '
        f'data-names="{escaped(" ".join(dict.fromkeys(names)))}">'
        f"<h3>{link} <small>{escaped(', '.join(binding_words(block)))}</small></h3>"
    )


def failure_section(path: str, errors: Sequence[Diagnostic]) -> Section:
    """The section of a file that could not be read."""
    cells = f"<td>{UNKNOWN_SIZE_CELLS}{findings_cell(errors)}"
    row = _index_row(anchor_of(path), "(not read)", path, "", cells)
    return Section(path, _heading(path, "not read"), [], diagnostics_html(errors), [row])


def _heading(path: str, about: str) -> str:
    return f"<h2>{escaped(path)} <small>{escaped(about)}</small></h2>"


def _index_row(anchor: str, name: str, path: str, kind: str, other_cells: str) -> str:
    return (
        f'<tr><th><a href="#{anchor}">{escaped(name)}</a><td>{escaped(path)}'
        f"<td>{escaped(kind.replace('_', ' '))}{other_cells}"
    )
