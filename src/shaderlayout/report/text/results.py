"""The results of `check` and `compare` as lines of text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult, Finding, Row, Side, Site
from shaderlayout.analysis.compare.comparing import APIS
from shaderlayout.analysis.compare.result import Cell, Comparison
from shaderlayout.diagnostics.wording import counted, listed
from shaderlayout.report.text.styled import Line, Text, columns, diagnostic_lines

_API_NAMES = {**APIS, "opengl": "OpenGL"}
_ROW_STYLES = {"fault": "bold red", "member": "", "padding": "yellow"}


def check_lines(result: CheckResult) -> list[Line]:
    """The findings, and then the verdict."""
    lines: list[Line] = []
    for each in result.diagnostics:
        own = _finding_lines(each, result) if isinstance(each, Finding) else diagnostic_lines(each)
        lines += [*own, []]
    verb = "matches" if result.ok else "differs from"
    sentence = f": {_with_target(result.host)} {verb} {_with_target(result.shader)}"
    verdict = Text("ok", "bold green") if result.ok else Text("failed", "bold red")
    return [*lines, [verdict, Text(sentence + _host_basis(result.host))]]


def _host_basis(host: Side) -> str:
    """The end of the verdict's line, which says what the host's layout rests on."""
    facts = [fact for fact in (host.abi, host.configuration) if fact]
    if host.stand_ins:
        facts.append(f"with a stand-in for {' and '.join(host.stand_ins)}")
    return f"; host: {', '.join(facts)}" if facts else ""


def _with_target(side: Side) -> str:
    """A side's name, with the API and the rules that a shader was read for."""
    target = ", ".join(filter(None, (_API_NAMES.get(side.api or ""), side.rules)))
    return f"{side} ({target})" if target else str(side)


def _finding_lines(finding: Finding, result: CheckResult) -> list[Line]:
    headline, *details = diagnostic_lines(replace(finding, span=None))
    rows: list[Line] = [
        [Text("-->"), _place(finding.host, result.host), _place(finding.shader, result.shader)]
    ]
    offsets = (row.offset or 0 for row in finding.host.rows + finding.shader.rows)
    digits = max(3, len(str(max(offsets, default=0))))

    def cell(row: Row | None) -> Text:
        if row is None:
            return Text("")
        mark = "  <--" if row.role == "fault" else ""
        offset = "" if row.offset is None else f"{row.offset:>{digits}}  "
        return Text(f"{offset}{row.text}{mark}", _ROW_STYLES[row.role])

    for host, shader in _side_by_side(finding.host.rows, finding.shader.rows):
        rows.append([Text(""), cell(host), cell(shader)])
    spaced = [[arrow, left, Text("  "), right] for arrow, left, right in rows]
    return [headline, *columns(spaced), *details]


def _place(site: Site, side: Side) -> Text:
    span = site.span
    where = f"{span.path}:{span.line}" if span and span.line else str(side)
    return Text(f"{where} ({side.rules})" if side.rules else where)


def _side_by_side(
    left: tuple[Row, ...], right: tuple[Row, ...]
) -> Iterator[tuple[Row | None, Row | None]]:
    """Rows in pairs: padding beside padding or alone, and a fault beside the other side's."""
    sides = [list(left), list(right)]
    has_two_faults = all(any(row.role == "fault" for row in rows) for rows in sides)
    priorities = {"padding": 0, "member": 1, "fault": 2 if has_two_faults else 1}
    while any(sides):
        priority = min(priorities[rows[0].role] for rows in sides if rows)
        first, second = (
            r.pop(0) if r and priorities[r[0].role] == priority else None for r in sides
        )
        yield first, second


def comparison_lines(comparison: Comparison) -> list[Line]:
    """The table, the verdict, and a declaration that is the same in all."""
    laid_out = [column for column in comparison.columns if column.block]
    blank = [Text("")] * 3
    rows: list[Line] = []
    if any(column.api for column in laid_out):
        rows.append([*blank, *(Text(APIS.get(each.api or "", ""), "bold") for each in laid_out)])
    headings = ("member", "type", *(column.rules for column in laid_out))
    rows.append([Text(""), *(Text(heading, "dim") for heading in headings)])
    for row in comparison.rows:
        style = "bold red" if row.moves else ""
        show_extent = not any(cell.strides for cell in row.cells) and row.moves
        show_extent &= len({cell.offset for cell in row.cells}) == 1
        name = Text("  " * row.depth + (row.name or "(unnamed)"), "bold")
        cells = [Text(_cell(cell, show_extent), style) for cell in row.cells]
        mark = Text("*" if row.moves else "", style)
        rows.append([mark, name, Text(row.type_name, "cyan"), *cells])
    sizes = [Text(str(column.block.size), "dim") for column in laid_out if column.block]
    rows.append([Text(""), Text("size", "dim"), Text(""), *sizes])
    block = comparison.block
    heading = [Text(f"{block.kind.replace('_', ' ')} "), Text(block.name or "(unnamed)", "bold")]
    return [heading, *columns(rows, indent=""), *_verdict(comparison)]


def _cell(cell: Cell, show_extent: bool) -> str:
    if cell.strides:
        return f"{cell.offset} (stride {', '.join(map(str, cell.strides))})"
    return f"{cell.offset} ({counted(cell.extent, 'byte')})" if show_extent else str(cell.offset)


def _verdict(comparison: Comparison) -> Iterator[Line]:
    for note in comparison.notes:
        is_refusal = note in comparison.refusals
        yield [Text("differs", "bold red") if is_refusal else Text("note"), Text(f": {note}")]
    if comparison.same:
        yield [Text("same", "bold green"), Text(": every member is at the same bytes in all")]
        return
    for column in comparison.columns:
        if column.error:
            yield [Text("differs", "bold red"), Text(f": {column.error.message}")]
    if moved := comparison.moved:
        verb = "moves" if len(moved) == 1 else "move"
        yield [Text("differs", "bold red"), Text(f": {listed(moved)} {verb}")]
    yield []
    if comparison.portable is None:
        yield [Text(f"{comparison.offer_heading}.")]
        return
    yield [Text(f"{comparison.offer_heading}:")]
    for line in comparison.portable.declaration.splitlines():
        yield [Text(f"    {line}", "cyan")]
    for change in comparison.portable.changes:
        yield [Text(f"  - {change}")]
