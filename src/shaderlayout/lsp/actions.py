"""Code actions: the fixes of `lint`, and the comment that silences a finding."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shaderlayout.diagnostics import Source
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.lsp.diagnostics import Underline
from shaderlayout.lsp.documents import Json
from shaderlayout.lsp.places import Places
from shaderlayout.readers.containers import PYTHON, suffix_of

_IGNORE_COMMENT = re.compile(r"\s*(?://|/\*|#).*?shaderlayout:\s*ignore\[[^\]]*")


def text_actions(places: Places, here: Sequence[Underline], uri: str) -> list[Json]:
    """The fixes that some underlines in a document carry, and then a way to silence each code."""
    found = [
        quick_fix(places, each.fix.partition("\n")[0].rstrip(":"), [each], list(each.edits))
        for each in here
        if each.edits
    ]
    groups: dict[tuple[str, int], list[Underline]] = {}
    for each in here:
        if each.is_silenceable:
            groups.setdefault((each.json["code"], each.location.start.line + 1), []).append(each)
    for (code, line), group in groups.items():
        if edit := _silencing(places.source(uri), line, code):
            found.append(quick_fix(places, f"silence `{code}` on this line", group, [edit]))
    return found


def _silencing(source: Source, line: int, code: str) -> Edit | None:
    """A comment above the line. Only the nearest one counts, so an existing one gains the code."""
    above, start = source.line_text(line - 1), source.line_start(line)
    if comment := _IGNORE_COMMENT.match(above):
        end = source.line_start(line - 1) + comment.end()
        return Edit(source.path, end, end, f", {code}")
    if above.endswith("\\"):  # The comment would end a macro, or lie inside a string's line.
        return None
    text = source.line_text(line)
    indent = text[: len(text) - len(text.lstrip())]
    is_python = suffix_of(source.path) in PYTHON and re.match(r"[^/]*[\"']", text)
    mark = "#" if is_python else "//"  # A line that opens a string has Python's code above it.
    return Edit(source.path, start, start, f"{indent}{mark} shaderlayout: ignore[{code}]\n")


def quick_fix(places: Places, title: str, marks: Sequence[Underline], edits: list[Edit]) -> Json:
    return {
        "title": title[:1].upper() + title[1:],
        "kind": "quickfix",
        "diagnostics": [each.json for each in marks],
        "edit": places.workspace_edit(edits),
    }
