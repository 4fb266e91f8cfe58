"""The findings of `lint` as lines of text."""

from collections import Counter

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.text.styled import Line, Text, diagnostic_lines


def lint_lines(found: list[Diagnostic], files: int) -> list[Line]:
    lines = [line for each in found for line in (*diagnostic_lines(each), [])]
    counts = Counter(each.severity for each in found)
    totals = [counted(counts[key], key) for key in ("error", "warning", "note") if counts[key]]
    summary = f"{', '.join(totals) or 'nothing found'} in {counted(files, 'file')}"
    return [*lines, [Text(summary, "bold")]] if files else []
