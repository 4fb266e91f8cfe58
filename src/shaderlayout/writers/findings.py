"""Diagnostics for other programs: SARIF 2.1.0, and GitHub's workflow annotations."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from shaderlayout import __version__
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.source import Span
from shaderlayout.writers.show_json import Json

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def _whole_text(diagnostic: Diagnostic) -> str:
    fix = [f"help: {diagnostic.help}"] if diagnostic.help else []
    return "\n".join([diagnostic.message, *(f"note: {note}" for note in diagnostic.notes), *fix])


def _from_here(path: str) -> Path:
    """Both formats want paths from the repository's root, which is where CI runs."""
    whole = Path(os.path.abspath(path))
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


def sarif(diagnostics: Sequence[Diagnostic], related: Sequence[Span | None] = ()) -> Json:
    """`related` has, for each diagnostic, the other place that it concerns."""
    results = []
    for index, diagnostic in enumerate(diagnostics):
        result: Json = {
            "ruleId": diagnostic.code,
            "level": diagnostic.severity,
            "message": {"text": _literal(_whole_text(diagnostic))},
            "locations": [_location(diagnostic.span)] if diagnostic.span else [],
        }
        if related and (other := related[index]):
            result["relatedLocations"] = [_location(other)]
        results.append(result)
    rules = [{"id": code} for code in sorted({each.code for each in diagnostics})]
    driver = {"name": "shaderlayout", "version": __version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }


def _literal(text: str) -> str:
    """SARIF reads `{0}` as a placeholder, and `[text](target)` as a link."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")


def _location(span: Span) -> Json:
    path = _from_here(span.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    place: Json = {"artifactLocation": {"uri": uri}}
    if span.line and span.line > 0:
        column = {"startColumn": span.column} if span.column else {}
        place["region"] = {"startLine": span.line, **column}
    return {"physicalLocation": place}


def github_annotation(diagnostic: Diagnostic) -> str:
    """One line. The escapes keep a name in a file from ending it and starting a command."""
    properties: dict[str, object] = {}
    if span := diagnostic.span:
        properties = {
            "file": _from_here(span.path).as_posix(),
            "line": span.line,
            "col": span.column,
        }
    properties["title"] = diagnostic.code
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{_GITHUB_LEVELS[diagnostic.severity]} {listed}::{_escaped(_whole_text(diagnostic))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
