"""What the Python call `lint` returns."""

from collections.abc import Iterable

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.types.notebook_display import PrintedReport


class LintResult(PrintedReport, list[Diagnostic]):
    """The findings in `shader_count` shaders: a list that prints as their report."""

    def __init__(self, findings: Iterable[Diagnostic] = (), shader_count: int = 1) -> None:
        super().__init__(findings)
        self.shader_count = shader_count
