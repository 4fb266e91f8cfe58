"""One message about the input, and its text form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from shaderlayout.diagnostics.codes import Code
from shaderlayout.diagnostics.source import Span, TextSpan
from shaderlayout.diagnostics.wording import printable

if TYPE_CHECKING:
    from shaderlayout.diagnostics.edits import Edit

Severity = Literal["error", "warning", "note"]

_EXCERPT_WIDTH = 100


class Related(NamedTuple):
    """Another place that a diagnostic is about. `label` leads up to it, as "the first is in"."""

    label: str
    span: Span

    def __str__(self) -> str:
        return f"{self.label} {self.span}"


@dataclass(frozen=True)
class Diagnostic:
    """A message about the input. `code` is a stable hyphenated name, and `notes` give reasons.

    `help` words a fix. `edits` make that fix in the declaration, where its text can be edited.
    `related` gives programs the other places that the text mentions or shows.
    """

    severity: Severity
    code: Code
    message: str
    span: Span | None = None
    notes: tuple[str, ...] = ()
    help: str | None = None
    edits: tuple[Edit, ...] = ()
    related: tuple[Related, ...] = ()

    def __str__(self) -> str:
        return "\n".join([f"{self.label}: {printable(self.message)}", *self.details()])

    @property
    def label(self) -> str:
        return f"{self.severity}[{self.code}]"

    def details(self) -> list[str]:
        """The lines under the headline, safe to print."""
        lines = [f"  --> {self.span}"] if self.span else []
        if isinstance(self.span, TextSpan):
            lines += _excerpt(self.span)
        for label, text in [*(("note", note) for note in self.notes), ("help", self.help)]:
            if text:
                first, *rest = text.split("\n")
                lines += [f"  {label}: {first}", *(f"        {line}" for line in rest)]
        return [printable(line) for line in lines]


def warning(
    code: Code,
    message: str,
    span: Span | None = None,
    *,
    notes: tuple[str, ...] = (),
    help: str | None = None,
    edits: tuple[Edit, ...] = (),
) -> Diagnostic:
    return Diagnostic("warning", code, message, span, notes, help, edits)


def _excerpt(span: TextSpan) -> list[str]:
    """The span's line with a mark under it, cut to a window if the line is very long."""
    text, column = span.line_text.replace("\t", " "), span.column - 1
    if not text.strip():
        return []
    first = max(0, min(column - _EXCERPT_WIDTH // 2, len(text) - _EXCERPT_WIDTH))
    before, rest = text[first:column], text[column : first + _EXCERPT_WIDTH]
    mark = "^" * max(1, min(span.end - span.start, len(rest)))
    gutter = f"{span.line:>5}"
    return [
        f"{gutter} | {before}{rest}".rstrip(),
        f"{' ' * len(gutter)} | {' ' * len(printable(before))}{mark}",
    ]
