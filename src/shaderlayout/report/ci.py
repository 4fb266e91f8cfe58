"""Diagnostics for other programs: SARIF 2.1.0, and GitHub's workflow annotations."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from shaderlayout import __version__
from shaderlayout.diagnostics import CODES, Diagnostic, Span, TextSpan
from shaderlayout.report.json import Json
from shaderlayout.system.paths import absolute, repository_root

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def full_text(diagnostic: Diagnostic) -> str:
    """A diagnostic's message, notes and help, a line each."""
    fix = [f"help: {diagnostic.help}"] if diagnostic.help else []
    return "\n".join([diagnostic.message, *(f"note: {note}" for note in diagnostic.notes), *fix])


def _from_root(path: str, root: Path) -> Path:
    whole = Path(absolute(path))
    return whole.relative_to(root) if whole.is_relative_to(root) else whole


def _root() -> Path:
    """The repository's root. Both formats give paths from it, wherever the command runs."""
    return Path(repository_root(os.curdir) or os.getcwd())


def sarif(diagnostics: Sequence[Diagnostic]) -> Json:
    """A SARIF log for GitHub's code scanning.

    Code scanning refuses a result with no location. Such an error is about the command line, and
    SARIF lists those separately, as notifications.
    """
    root, results, notifications = _root(), [], []
    for diagnostic in diagnostics:
        entry: Json = {
            "level": diagnostic.severity,
            "message": {"text": _sarif_escaped(full_text(diagnostic))},
        }
        spans = (diagnostic.span, *(each.span for each in diagnostic.related))
        locations = [_location(span, root) for span in spans if span]
        if not locations:
            notifications.append({"descriptor": {"id": diagnostic.code}, **entry})
            continue
        entry = {"ruleId": diagnostic.code, **entry, "locations": locations[:1]}
        if related := [{"id": number, **each} for number, each in enumerate(locations[1:], 1)]:
            entry["relatedLocations"] = related
        results.append(entry)
    rules = [_rule(code) for code in sorted({result["ruleId"] for result in results})]
    run: Json = {
        "tool": {"driver": {"name": "shaderlayout", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    if notifications:
        succeeded = all(each["level"] != "error" for each in notifications)
        run["invocations"] = [
            {"executionSuccessful": succeeded, "toolExecutionNotifications": notifications}
        ]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> Json:
    description = _sarif_escaped(CODES[code].description)
    manual = f"shaderlayout's docs/diagnostics.md has an example and the fix under `{code}`."
    return {
        "id": code,
        "shortDescription": {"text": description},
        "fullDescription": {"text": description},
        "help": {"text": f"{description} {manual}"},
    }


def _sarif_escaped(text: str) -> str:
    """Text in which SARIF will not read `{0}` as a placeholder or `[text](target)` as a link."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")


def _location(span: Span, root: Path) -> Json:
    """A SARIF location. Code scanning needs a region, so a whole file is located at its start."""
    path = _from_root(span.path, root)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    line, column = max(1, span.line or 1), span.column or 1
    width = len(span.text.partition("\n")[0]) if isinstance(span, TextSpan) else 0
    region = {
        "startLine": line,
        "startColumn": column,
        "endLine": line,
        "endColumn": column + max(1, width),
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def github_annotation(diagnostic: Diagnostic) -> str:
    """A workflow command on one line, escaped so that users' text cannot start another."""
    properties: dict[str, object] = {}
    if span := diagnostic.span:
        file = _from_root(span.path, _root()).as_posix()
        properties = {"file": file, "line": span.line, "col": span.column}
    properties["title"] = diagnostic.code
    listed = ",".join(
        f"{key}={_github_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    message = _github_escaped(full_text(diagnostic))
    return f"::{_GITHUB_LEVELS[diagnostic.severity]} {listed}::{message}"


def _github_escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
