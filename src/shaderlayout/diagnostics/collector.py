"""The collector through which a reader reports, so that it can go on after an error."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from shaderlayout.diagnostics.codes import Code
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.source import Span, TextSpan


class Diagnostics:
    """The errors, warnings and notes about one input, in the order in which they were found.

    A reader may work a declaration out several times, so a repeat is dropped: a diagnostic with
    the code, the message and the place of an earlier one.
    """

    def __init__(self) -> None:
        self._found: dict[Hashable, Diagnostic] = {}

    def __copy__(self) -> "Diagnostics":
        other = Diagnostics()
        other._found.update(self._found)
        return other

    def add(self, diagnostic: Diagnostic) -> Diagnostic:
        """Record a diagnostic. Returns it, or the earlier one that it repeats."""
        return self._found.setdefault(_identity(diagnostic), diagnostic)

    def warn(
        self,
        code: Code,
        message: str,
        span: Span | None = None,
        *,
        notes: tuple[str, ...] = (),
        help: str | None = None,
    ) -> Diagnostic:
        return self.add(Diagnostic("warning", code, message, span, notes, help))

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Record an error that the body raises, and go on after it. A limit still ends the read."""
        try:
            yield
        except Error as error:
            if error.code.group == "limit":
                raise
            self.add(error.diagnostic)

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(self._found.values())

    def __len__(self) -> int:
        return len(self._found)


def _identity(diagnostic: Diagnostic) -> Hashable:
    span = diagnostic.span
    place = (span.source.path, span.start) if isinstance(span, TextSpan) else str(span)
    return diagnostic.code, diagnostic.message, place
