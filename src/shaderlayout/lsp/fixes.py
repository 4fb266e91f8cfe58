"""Code actions that mend a host, each proved by checking its pair with the new text.

`check --fix` leaves out an edit that may change what the code means, such as a new member. In an
editor the user decides, so that edit is offered too, with the doubt in its title.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.analysis.check.result import CheckResult, Finding
from shaderlayout.diagnostics import Source
from shaderlayout.diagnostics.edits import Edit, Step
from shaderlayout.lsp.actions import quick_fix
from shaderlayout.lsp.diagnostics import pair_diagnostics, underlines
from shaderlayout.lsp.documents import Json, Range
from shaderlayout.lsp.index_run import IndexRun
from shaderlayout.lsp.memory import Memory
from shaderlayout.lsp.workspace import EditorWorkspace, read_anew
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.project.fixing.certainty import ProjectText, require_only_moving
from shaderlayout.project.fixing.editing import steps_by_struct, struct_edits
from shaderlayout.project.fixing.host_text import HostText, Uncertain

_MOST_STEPS_NAMED = 2


class _Fix(NamedTuple):
    title: str
    edits: list[Edit]
    is_certain: bool


class HostFixes:
    """The fixes for the pairs of one index. Each is worked out when it is first asked for."""

    def __init__(self, run: IndexRun) -> None:
        self._run, self._places = run, run.workspace.places
        self._text = ProjectText(os.curdir, run.workspace.files)
        self._fixes: dict[int, _Fix | None] = {}

    def at(self, uri: str, lines: Range) -> list[Json]:
        """One action for each pair that has a finding on some lines, on either side."""
        places, found = self._places, dict[frozenset[Edit], Json]()
        for number, pair in enumerate(self._run.pairs):
            shown = pair_diagnostics(self._run.workspace, pair, self._run.baseline)
            findings = [each for each in shown if isinstance(each, Finding)]
            marks = (mark for it in findings for mark in underlines(places, it, pair.host.path))
            if here := [each for each in marks if each.location.shares_a_line(uri, lines)]:
                if number not in self._fixes:
                    self._fixes[number] = self._fix(pair, findings)
                if fix := self._fixes[number]:
                    action = quick_fix(places, fix.title, here, fix.edits)
                    found.setdefault(frozenset(fix.edits), action | {"isPreferred": fix.is_certain})
        return list(found.values())

    def _fix(self, pair: CheckedPair, findings: Sequence[Finding]) -> _Fix | None:
        """All of a pair's steps together, since each counts on those before it."""
        result = pair.result
        steps = list(dict.fromkeys(step for each in findings for step in each.steps))
        if result is None or result.host.is_shader or any(step.is_in_shader for step in steps):
            return None
        try:
            edits, doubts = _edits(self._text, steps)
        except Uncertain:
            return None
        after = self._result_after(pair, edits) if edits else None
        if after is None or _faults(after) >= _faults(result):
            return None
        if not after.ok:
            doubts.insert(0, "other faults remain")
        doubts[:0] = list(self._matching_pairs(pair, findings))[:1]
        words = list(map(str, steps))
        if len(words) > _MOST_STEPS_NAMED:
            words[1:] = [f"make {len(words) - 1} more edits"]
        title = f"in `{result.host.name}`, {' and '.join(words)}"
        return _Fix(f"{title} ({'; '.join(doubts)})" if doubts else title, edits, not doubts)

    def _result_after(self, pair: CheckedPair, edits: list[Edit]) -> CheckResult | None:
        workspace = EditorWorkspace(self._places.after(edits), Memory())
        return self._run.recheck(pair).run(workspace, read_anew).result

    def _matching_pairs(self, pair: CheckedPair, findings: Sequence[Finding]) -> Iterator[str]:
        """A doubt for each other pair that matches now, and has the edited struct in it."""
        for other in (each.result for each in self._run.pairs if each is not pair):
            if other and any(other.host.declares(each.host.span) for each in findings):
                yield f"the type must also fit {other.shader}"


def _faults(result: CheckResult) -> tuple[int, int]:
    """The number of errors, and of all findings."""
    return sum(each.severity == "error" for each in result.findings), len(result.findings)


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
