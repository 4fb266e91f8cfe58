"""Source text and positions in it."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

_PAGE = 512  # Characters. An index of every line could be forty times the size of its text.


class Source:
    """The text of one file, with every line ending made `\\n`."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        text = text.removeprefix("\ufeff").rstrip("\0\x1a")  # Some tools end a file with these.
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _ends_before(self) -> list[int]:
        """How many lines end before each page, and then how many end in all."""
        pages = range(0, len(self.text), _PAGE)
        return [0, *accumulate(self.text.count("\n", at, at + _PAGE) for at in pages)]

    def line_at(self, offset: int) -> int:
        """The number, from 1, of the line that holds a character."""
        page = min(offset, len(self.text)) // _PAGE
        return self._ends_before[page] + self.text.count("\n", page * _PAGE, offset) + 1

    def line_start(self, line: int) -> int:
        page = max(bisect_left(self._ends_before, line - 1) - 1, 0)
        text = self.text[page * _PAGE : (page + 1) * _PAGE]
        rest = text.split("\n", line - 1 - self._ends_before[page])[-1]
        return page * _PAGE + len(text) - len(rest)

    def column_at(self, offset: int) -> int:
        start = self.text.rfind("\n", max(offset - _PAGE, 0), offset) + 1
        return offset - (start or self.line_start(self.line_at(offset))) + 1

    def line_text(self, line: int) -> str:
        """One line without its ending; empty if the file has no such line."""
        if not 1 <= line <= self._ends_before[-1] + 1:
            return ""
        start = self.line_start(line)
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


class Span:
    """A place in a file. On its own it knows only the file, and perhaps a line and column."""

    __slots__ = ("_column", "_line", "path")

    def __init__(self, path: str, line: int | None = None, column: int | None = None) -> None:
        self.path = path
        self._line = line
        self._column = column

    @property
    def line(self) -> int | None:
        return self._line

    @property
    def column(self) -> int | None:
        return self._column

    def __str__(self) -> str:
        parts = (self.path, self.line, self.column)
        return ":".join(str(part) for part in parts if part is not None)

    def __repr__(self) -> str:
        return f"<Span {self}>"


class TextSpan(Span):
    """A run of characters in a source that we hold. Lines are counted only when asked for.

    `path` and `line` follow `#line`, as a compiler's messages do; `source` and `physical_line`
    say where the characters really are.
    """

    __slots__ = ("_line_shift", "end", "source", "start")

    def __init__(
        self, source: Source, start: int, end: int, path: str | None = None, line_shift: int = 0
    ) -> None:
        super().__init__(path or source.path)
        self.source = source
        self.start = start
        self.end = end
        self._line_shift = line_shift

    @property
    def physical_line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def line(self) -> int:
        return self.physical_line + self._line_shift

    @property
    def column(self) -> int:
        return self.source.column_at(self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line_text(self) -> str:
        return self.source.line_text(self.physical_line)
