"""The outcome of `check FOLDER`: as text, as JSON, and as diagnostics for CI."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from shaderlayout.analysis.check.result import Finding
from shaderlayout.diagnostics import Diagnostic, Span
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.json import Json, check_json, diagnostic_json, unread_pair_json
from shaderlayout.report.text.results import check_lines
from shaderlayout.report.text.styled import Line, Text, diagnostic_lines
from shaderlayout.system.paths import portable

if TYPE_CHECKING:
    from shaderlayout.project.discovery.records import CheckedPair, ProjectResult

_MOST_LISTED = 20


def project_json(project: ProjectResult) -> Json:
    """The fields of the document of `check FOLDER`."""
    return {
        "pairs": [_pair_json(pair) for pair in project.pairs],
        "unpaired": [each._asdict() | {"path": portable(each.path)} for each in project.unpaired],
        "unread_files": [
            {
                "path": portable(each.path),
                "diagnostic": diagnostic_json(each.diagnostic),
                "later_errors": list(map(diagnostic_json, each.later_errors)),
            }
            for each in project.unread_files
        ],
        "accepted": [_pair_json(pair) for pair in project.accepted],
        "diagnostics": [diagnostic_json(each) for each in project.diagnostics],
    }


def _pair_json(pair: CheckedPair) -> Json:
    if isinstance(pair.outcome, Diagnostic):
        entry = unread_pair_json(str(pair.target), str(pair.host), pair.outcome)
        place = pair.subject.place
        entry["shader"] |= {"path": portable(place.path), "name": place.name}
        entry["host"] |= {"path": portable(pair.host.path), "name": pair.host.name}
    else:
        entry = check_json(pair.outcome)
        entry["shader"]["target"] = portable(str(pair.target))
    uses = [{"path": portable(use.path), "block": use.block} for use in pair.subject.uses]
    return entry | {"paired_by": pair.paired_by, "why": pair.why, "uses": uses}


def project_diagnostics(project: ProjectResult) -> list[Diagnostic]:
    """Each fault once, and then a note for each pair or file that could not be read."""
    faults = [each for _, diagnostics in distinct_faults(project) for each in diagnostics]
    faults += project.diagnostics
    unread = [pair.outcome for pair in project.pairs if isinstance(pair.outcome, Diagnostic)]
    unread += [each for file in project.unread_files for each in file.diagnostics]
    return faults + [replace(each, severity="note") for each in dict.fromkeys(unread)]


def project_lines(project: ProjectResult) -> list[Line]:
    """The faults, then what was not checked, then one summary."""
    lines: list[Line] = []
    for pair, diagnostics in distinct_faults(project):
        if (result := pair.result) is not None:
            lines += [*check_lines(replace(result, diagnostics=tuple(diagnostics))), []]
    lines += [line for each in project.diagnostics for line in (*diagnostic_lines(each), [])]
    without_verdict = [
        (f"{pair.host} with {pair.target}", pair.outcome.message)
        for pair in project.pairs
        if isinstance(pair.outcome, Diagnostic)
    ]
    unpaired = [(f"{each.path}:{each.block}", each.reason) for each in project.unpaired]
    unread = [
        (str(each.span) if file.later_errors else file.path, each.message)
        for file in project.unread_files
        for each in file.diagnostics
    ]
    lines += _section("Pairs with no verdict", without_verdict)
    lines += _section("Blocks with no host", unpaired)
    lines += _section("Files not read", unread)
    return [*lines, summary_line(project)]


def distinct_faults(project: ProjectResult) -> Iterator[tuple[CheckedPair, list[Diagnostic]]]:
    """The errors and warnings of each pair that no earlier pair has, with why it is a pair.

    A struct comes before those that hold it, since they repeat its faults.
    """
    seen: set[Hashable] = set()
    for pair in sorted(project.pairs, key=lambda pair: not pair.subject.holders):
        if (result := pair.result) is None:
            continue
        fresh = [
            each
            for each in result.diagnostics
            if each.severity != "note" and _identity(each) not in seen
        ]
        seen.update(map(_identity, fresh))
        if fresh:
            why = f"the two were paired because {pair.why}"
            yield pair, [replace(each, notes=(*each.notes, why)) for each in fresh]


def _identity(diagnostic: Diagnostic) -> Hashable:
    """What is equal for one fault, through whichever block it is reached."""
    if isinstance(diagnostic, Finding):
        return (
            diagnostic.code,
            _line(diagnostic.shader.span),
            _line(diagnostic.host.span),
            *(
                (site.member or "").rpartition(".")[2]
                for site in (diagnostic.shader, diagnostic.host)
            ),
        )
    return diagnostic.code, diagnostic.message, _line(diagnostic.span)


def _line(span: Span | None) -> Hashable:
    return (span.path, span.line) if span else None


def _section(title: str, entries: list[tuple[str, str]]) -> list[Line]:
    """A short list of things that were not checked, grouped by the reason."""
    if not entries:
        return []
    by_reason: dict[str, list[str]] = defaultdict(list)
    for name, reason in entries[:_MOST_LISTED]:
        by_reason[reason].append(name)
    lines: list[Line] = [[Text(f"{title}:", "bold")]]
    for reason, names in by_reason.items():
        lines += [*([Text(f"  {name}")] for name in names), [Text(f"    {reason}", "dim")]]
    if len(entries) > _MOST_LISTED:
        lines.append([Text(f"  and {len(entries) - _MOST_LISTED} more, which `--json` lists")])
    return [*lines, []]


def summary_line(project: ProjectResult) -> Line:
    results = project.results
    matching = sum(result.ok for result in results)
    differing, open_pairs = len(results) - matching, len(project.pairs) - len(results)
    parts = [
        f"{counted(matching, 'pair')} {'matches' if matching == 1 else 'match'}",
        f"{differing} {'differs' if differing == 1 else 'differ'}",
        *([f"{len(project.accepted)} accepted by the baseline"] if project.accepted else []),
        *([f"{open_pairs} with no verdict"] if open_pairs else []),
        f"{counted(len(project.unpaired), 'block')} with no host",
        f"{counted(len(project.unread_files), 'file')} not read",
    ]
    has_failed = differing or any(each.severity == "error" for each in project.diagnostics)
    style = "bold red" if has_failed else "bold green" if matching else "bold"
    return [Text(", ".join(parts), style)]
