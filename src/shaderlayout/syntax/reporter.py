"""Errors and warnings that are placed by the position of a token."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from shaderlayout.diagnostics import Code, Diagnostic, Diagnostics, Error
from shaderlayout.syntax.tokens import Tokens


class Reporter:
    """Turns a token's position into a span, and passes what is reported there to `diagnostics`.

    With `recover`, an error in a `recovering` step is collected. Without it, the error is raised.
    """

    def __init__(self, tokens: Tokens, diagnostics: Diagnostics, recover: bool = False) -> None:
        self.tokens = tokens
        self.diagnostics = diagnostics
        self.span = tokens.span
        self.error = tokens.error
        self._recover = recover

    def warn(
        self, code: Code, message: str, at: int, help: str | None = None, note: str | None = None
    ) -> Diagnostic:
        notes = (note,) if note else ()
        return self.diagnostics.warn(code, message, self.span(at), notes=notes, help=help)

    def located(self, at: int) -> AbstractContextManager[None]:
        """A context that places an error at a token, if it comes from code that knows no syntax."""
        return _Located(self.tokens, at)

    def recovering(self, at: int) -> AbstractContextManager[None]:
        """A step, such as one block's layout, after whose failure the next can still go on."""
        return self._collecting(at) if self._recover else self.located(at)

    @contextmanager
    def _collecting(self, at: int) -> Iterator[None]:
        with self.diagnostics.recovering(), self.located(at):
            yield


class _Located:
    """Written as a class, since a `contextmanager` is too slow to enter for every declaration."""

    def __init__(self, tokens: Tokens, at: int) -> None:
        self.tokens = tokens
        self.at = at

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        if isinstance(error, Error):
            error.at(self.tokens.span(self.at))
