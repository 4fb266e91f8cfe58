"""Errors and warnings at tokens, for the parts of the reader that come after the parser."""

from __future__ import annotations

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.diagnostics.errors import InputError
from shaderlayout.syntax.tokens import Tokens


class Report:
    """A struct may be laid out several times, and each doubt about it is told once."""

    def __init__(self, tokens: Tokens) -> None:
        self.span = tokens.span
        self._warnings: dict[tuple[str, int], Diagnostic] = {}

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self._warnings.values())

    def warn(
        self, code: str, message: str, at: int, *, note: str | None = None, help: str | None = None
    ) -> None:
        notes = (note,) if note else ()
        self._warnings[message, at] = warning(code, message, self.span(at), notes=notes, help=help)

    def error(self, code: str, message: str, at: int, *, help: str | None = None) -> InputError:
        return InputError(code, message, self.span(at), help=help)
