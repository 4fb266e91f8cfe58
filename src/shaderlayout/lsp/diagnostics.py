"""Diagnostics as the editor shows them. A mismatch is underlined on both of its sides."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.analysis.check.result import Finding
from shaderlayout.diagnostics import Diagnostic, Span, TextSpan, codes
from shaderlayout.diagnostics.codes import CODES
from shaderlayout.diagnostics.diagnostic import Related
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.lsp.documents import Json
from shaderlayout.lsp.places import Location, Places
from shaderlayout.lsp.workspace import EditorWorkspace, is_imported
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.discovery.records import CheckedPair, ProjectResult
from shaderlayout.report.ci import full_text
from shaderlayout.report.project import project_diagnostics

_SEVERITIES = {"error": 1, "warning": 2, "note": 3}


class Underline(NamedTuple):
    """A diagnostic at one place.

    key    is equal for one fault, through whichever shader or pair it is found.
    fix    the words for `edits`, which mend it.
    """

    location: Location
    key: Hashable
    json: Json
    is_silenceable: bool
    is_mismatch: bool
    fix: str = ""
    edits: tuple[Edit, ...] = ()


def underlines(
    places: Places, diagnostic: Diagnostic, fallback: str, *, is_silenceable: bool = True
) -> Iterator[Underline]:
    """A diagnostic at each of its sides. One that lies in no file is put atop `fallback`."""
    span = diagnostic.span
    if span is None or not places.files.is_file(
        span.source.path if isinstance(span, TextSpan) else span.path
    ):
        span = Span(fallback)
    sides = [(span, diagnostic.related)]
    key: Hashable = diagnostic.message
    if isinstance(diagnostic, Finding):
        shader, host = diagnostic.shader, diagnostic.host
        key = tuple(
            (site.span and places.location(site.span), (site.member or "").rpartition(".")[2])
            for site in (shader, host)
        )
        if shader.span and places.location(shader.span) != places.location(span):
            sides.append((shader.span, (Related("the host declares it in", span),)))
    steps = diagnostic.help and diagnostic.help.replace("\n", "\n      ")  # Past `help: `.
    message = full_text(replace(diagnostic, help=steps))
    for span, related in sides:
        location = places.location(span)
        json = {
            "range": location.range_json,
            "severity": _SEVERITIES[diagnostic.severity],
            "code": str(diagnostic.code),
            "source": "shaderlayout",
            "message": message,
            "relatedInformation": [
                {"location": places.location(each.span).json, "message": str(each)}
                for each in related
            ],
        }
        identity = location, str(diagnostic.code), key
        yield Underline(
            location,
            identity,
            json,
            is_silenceable,
            isinstance(diagnostic, Finding),
            diagnostic.help or "",
            diagnostic.edits,
        )


def pair_diagnostics(
    workspace: EditorWorkspace, pair: CheckedPair, baseline: Baseline | None
) -> list[Diagnostic]:
    """What `check .` reports of one pair."""
    project = ProjectResult((pair,), (), ())
    if baseline and pair.result is not None and pair.result.diagnostics:
        project = baseline.applied(workspace, project, "", ignore=CODES)  # No entry is stale.
    return project_diagnostics(project)


def pair_underlines(
    workspace: EditorWorkspace, pair: CheckedPair, baseline: Baseline | None
) -> list[Underline]:
    """A pair's faults, or why it has no verdict.

    That fails `check` only for a listed pair. For another it is noted, and only in open documents.
    """
    places, outcome = workspace.places, pair.outcome
    if not isinstance(outcome, Diagnostic):
        shown = pair_diagnostics(workspace, pair, baseline)
        return [mark for each in shown for mark in underlines(places, each, pair.target.path)]
    is_fatal = pair.paired_by == "configuration" and not is_imported(pair.host.path)
    is_host_missing = outcome.code == codes.UNKNOWN_TYPE and not isinstance(outcome.span, TextSpan)
    is_missing = is_host_missing or outcome.code in (codes.UNKNOWN_BLOCK, codes.UNKNOWN_ENTRY_POINT)
    shader = pair.target.path
    if is_missing and (
        not is_fatal or workspace.is_half_typed(shader, workspace.options_for(shader))
    ):
        return []  # A side has been renamed or is half-typed.
    notes = (*outcome.notes, f"so {pair.host} is not checked against {pair.target}")
    outcome = replace(outcome, severity="error" if is_fatal else "note", notes=notes)
    is_silenceable = isinstance(outcome, Finding)  # An unproved fault may be what the user means.
    found = underlines(places, outcome, pair.target.path, is_silenceable=is_silenceable)
    return [each for each in found if is_fatal or each.location.uri in places.documents]


def distinct(found: Iterable[Underline]) -> list[Underline]:
    first: dict[Hashable, Underline] = {}
    for each in found:
        first.setdefault(each.key, each)
    return list(first.values())


def merged_by_uri(found: Iterable[Underline]) -> dict[str, list[Json]]:
    """A host that differs alike from several shaders is underlined once, and related to each."""
    merged: dict[str, dict[Hashable, Json]] = {}
    for each in found:
        key = each.location, each.json["code"], each.json["message"].partition("\n")[0]
        first = merged.setdefault(each.location.uri, {}).setdefault(key, dict(each.json))
        related = first["relatedInformation"]
        more = [it for it in each.json["relatedInformation"] if it not in related]
        first["relatedInformation"] = related + more
    return {uri: list(each.values()) for uri, each in merged.items()}
