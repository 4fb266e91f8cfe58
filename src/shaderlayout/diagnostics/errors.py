"""The exceptions. Each carries a diagnostic, so that every failure has a code."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from shaderlayout.diagnostics import codes
from shaderlayout.diagnostics.codes import Code
from shaderlayout.diagnostics.diagnostic import Diagnostic, Related
from shaderlayout.diagnostics.source import Span

_E = TypeVar("_E", bound="Error")


class Error(Exception):
    """The base of everything that shaderlayout raises."""

    word: int | None = None
    """In a binary, the position of the word that the message names."""
    find_others: Callable[[], Iterable[Diagnostic]] | None = None
    """Finds the input's other errors. That takes more readings, so it waits until they are due."""

    def __init__(
        self,
        code: Code,
        message: str,
        span: Span | None = None,
        *,
        notes: tuple[str, ...] = (),
        help: str | None = None,
        related: tuple[Related, ...] = (),
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", code, message, span, notes, help, related=related)

    @property
    def code(self) -> Code:
        return self.diagnostic.code

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """This error, and then the other errors of the same shader."""
        return self.diagnostic, *self._others

    @cached_property
    def _others(self) -> tuple[Diagnostic, ...]:
        find, self.find_others = self.find_others, None
        return tuple(find()) if find else ()

    def at(self: _E, span: Span | None) -> _E:
        """Give the error a place unless it has one, for errors from code that knows no syntax."""
        if self.diagnostic.span is None:
            self.diagnostic = replace(self.diagnostic, span=span)
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"_others": self._others} | self.__dict__  # The search itself cannot be pickled.
        return type(self), (self.code, self.diagnostic.message), state


class InputError(Error):
    """A shader or another file cannot be read."""


class UsageError(Error, ValueError):
    """A flag or an argument is wrong."""


class LayoutError(Error, ValueError):
    """A type or a layout is impossible, or cannot be known."""


class NotFoundError(Error, KeyError):
    """No block, member or entry point has that name, or several have."""


class DataError(Error, ValueError):
    """Values or a buffer do not fit a layout."""


class ShaderWarning(UserWarning):
    """Issued by the Python calls for each warning about a shader."""


def require_loaded(value: object, kinds: tuple[type, ...], expectation: str) -> None:
    """Refuse an argument that is not of these classes, such as a path that was never loaded."""
    if not isinstance(value, kinds):
        hint = "`load` reads a shader from a file, and its `blocks` are the blocks"
        raise UsageError(codes.INVALID_ARGUMENT, f"{expectation}, not {value!r:.80}", help=hint)


def issue_warnings(diagnostics: Iterable[Diagnostic]) -> None:
    """Issue Python warnings from a public function, at the line of that function's caller."""
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn(str(diagnostic), ShaderWarning, stacklevel=3)
