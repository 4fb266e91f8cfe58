"""The page of `check FOLDER`: the faults, then the summary, then all that was not checked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.report.html.page import page, verdict_html
from shaderlayout.report.html.sides_page import pair_layouts_html, pair_verdict_html
from shaderlayout.report.html.source import diagnostics_html
from shaderlayout.report.markup import escaped, prose
from shaderlayout.report.project import distinct_faults, summary_line
from shaderlayout.report.text.styled import plain

if TYPE_CHECKING:
    from shaderlayout.project.discovery.records import ProjectResult

_MOST_DRAWN_CHARACTERS = 1_500_000


def project_page(project: ProjectResult, folder: str, errors: Sequence[Diagnostic] = ()) -> str:
    """`errors` are those of the run as a whole. A pair that matches takes one row of a table."""
    has_failed = errors or any(each.severity == "error" for each in project.diagnostics)
    has_passed = not has_failed and all(result.ok for result in project.results)
    without_verdict = [
        (f"{pair.host} with {pair.target}", pair.outcome.message)
        for pair in project.pairs
        if isinstance(pair.outcome, Diagnostic)
    ]
    unpaired = [(f"{each.path}:{each.block}", each.reason) for each in project.unpaired]
    unread = [
        (str(each.span or file.path), each.message)
        for file in project.unread_files
        for each in file.diagnostics
    ]
    matching = [
        (f"{result.host} with {result.shader}", f"Paired because {pair.why}")
        for pair in project.pairs
        if (result := pair.result) is not None and result.ok
    ]
    accepted = [
        (f"{result.host} with {result.shader}", finding.message)
        for pair in project.accepted
        if (result := pair.result) is not None
        for finding in result.findings
        if finding.severity != "note"
    ]
    parts = [
        diagnostics_html(errors),
        _section("Faults", "".join(_faults(project)) + diagnostics_html(project.diagnostics)),
        _section("Summary", verdict_html(has_passed, plain([summary_line(project)]).strip())),
        _section("Pairs with no verdict", _table(without_verdict)),
        _section("Blocks with no host", _table(unpaired)),
        _section("Files not read", _table(unread)),
        _section("Accepted by the baseline", _table(accepted)),
        _section("Pairs that match", _table(matching)),
    ]
    return page(f"check {folder}", "".join(parts))


def _faults(project: ProjectResult) -> Iterable[str]:
    """Each fault once, errors first. The layouts are drawn until the page has grown large."""
    results = [
        replace(result, diagnostics=tuple(diagnostics))
        for pair, diagnostics in distinct_faults(project)
        if (result := pair.result) is not None
    ]
    size = 0
    for result in sorted(results, key=lambda each: each.ok):
        html = pair_verdict_html(result)
        if size < _MOST_DRAWN_CHARACTERS:
            opening = "<details open>" if len(results) == 1 else "<details>"
            html += f"{opening}<summary>Both layouts</summary>{pair_layouts_html(result)}</details>"
        else:
            html += "<p class=facts>To draw these layouts, check this pair alone.</p>"
        size += len(html)
        yield f"<section>{html}</section>\n"


def _section(title: str, content: str) -> str:
    return content and f"<section><h2>{title}</h2>{content}</section>\n"


def _table(rows: Iterable[tuple[str, str]]) -> str:
    """Names, each with a remark."""
    body = "".join(f"<tr><td>{escaped(name)}<td>{prose(remark)}\n" for name, remark in rows)
    return body and f'<div class="card listing"><table>{body}</table></div>'
