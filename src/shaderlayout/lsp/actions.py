"""Code actions: the fixes of `lint` and `check`, and the comment that silences a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from shaderlayout.analysis.check.result import CheckResult, Finding
from shaderlayout.diagnostics import Source
from shaderlayout.diagnostics.edits import Edit, Step
from shaderlayout.lsp.diagnostics import Underline, pair_diagnostics, underlines
from shaderlayout.lsp.documents import Json, Range
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.workspace import EditorWorkspace
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.project.fixing.certainty import ProjectText, require_only_moving
from shaderlayout.project.fixing.editing import steps_by_struct, struct_edits
from shaderlayout.project.fixing.host_text import HostText, Uncertain
from shaderlayout.readers.containers import PYTHON, suffix_of

_IGNORE_COMMENT = re.compile(r"\s*(?://|/\*|#).*?shaderlayout:\s*ignore\[[^\]]*")


def text_actions(places: Places, here: Sequence[Underline], uri: str) -> list[Json]:
    """The fixes that some underlines in a document carry, and then a way to silence each code."""
    found = [
        _action(places, each.fix.partition("\n")[0].rstrip(":"), [each], list(each.edits))
        for each in here
        if each.edits
    ]
    groups: dict[tuple[str, int], list[Underline]] = {}
    for each in here:
        if each.is_silenceable:
            groups.setdefault((each.json["code"], each.location.start.line + 1), []).append(each)
    for (code, line), group in groups.items():
        if edit := _silencing(places.source(uri), line, code):
            found.append(_action(places, f"silence `{code}` on this line", group, [edit]))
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


def host_fixes(
    workspace: EditorWorkspace,
    text: ProjectText,
    pairs: Sequence[CheckedPair],
    baseline: Baseline | None,
    uri: str,
    lines: Range,
) -> list[Json]:
    """For each pair with a finding on some lines, one action that mends the host.

    `check --fix` leaves out an edit that may change what the code means. Here the user decides, so
    it is offered with that reason in its title.
    """
    places = workspace.places
    found: dict[frozenset[Edit], Json] = {}
    for pair in pairs:
        if pair.result is None or pair.result.host.is_shader or not pair.result.findings:
            continue
        findings = [
            it for it in pair_diagnostics(workspace, pair, baseline) if isinstance(it, Finding)
        ]
        marks = [it for each in findings for it in underlines(places, each, pair.host.path)]
        here = [each for each in marks if each.location.shares_a_line(uri, lines)]
        steps = list(dict.fromkeys(step for each in findings for step in each.steps))
        if not (here and steps) or any(step.is_in_shader for step in steps):
            continue
        try:
            edits, doubts = _edits(text, steps)
        except Uncertain:
            continue
        doubts += _other_shaders(pair.result, pairs)
        title = f"in `{pair.result.host.name}`, {steps[0]}"
        if len(steps) > 1:
            title = f"make `{pair.result.host.name}` match: {'; '.join(map(str, steps[:2]))}"
            title += "; ..." if steps[2:] else ""
        action = _action(places, title + (f" ({doubts[0]})" if doubts else ""), here, edits)
        found.setdefault(frozenset(edits), action | {"isPreferred": not doubts})
    return list(found.values())


def _edits(text: ProjectText, steps: Sequence[Step]) -> tuple[list[Edit], list[str]]:
    """The edits for some steps, and the reasons for which they are not certain."""
    by_file: dict[HostText, list[Step]] = {}
    for step in steps:
        by_file.setdefault(text.editable(step.span.path if step.span else ""), []).append(step)
    edits, doubts = [], []
    for file, in_file in by_file.items():
        for struct, own in steps_by_struct(file, in_file).items():
            try:
                for step in own:
                    require_only_moving(step)
                edits += text.certain_edits(struct, own)
            except Uncertain as reason:
                doubts.append(str(reason))
                edits += struct_edits(struct, own)
    return [_in_source(text.editable(each.path), each) for each in edits], doubts


def _in_source(file: HostText, edit: Edit) -> Edit:
    """An edit of a file's exact text, with its positions as in a `Source`."""
    start, end = (len(Source("", file.text[:at]).text) for at in (edit.start, edit.end))
    return edit._replace(start=start, end=end)


def _other_shaders(result: CheckResult, pairs: Sequence[CheckedPair]) -> Iterator[str]:
    """A doubt for each pair that matches now, and has the host's struct in it."""
    for other in (each.result for each in pairs):
        if other and any(other.host.declares(each.host.span) for each in result.findings):
            yield f"the type must also fit {other.shader}"


def _action(places: Places, title: str, marks: Sequence[Underline], edits: list[Edit]) -> Json:
    return {
        "title": title[:1].upper() + title[1:],
        "kind": "quickfix",
        "diagnostics": [each.json for each in marks],
        "edit": places.workspace_edit(edits),
    }
