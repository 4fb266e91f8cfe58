"""The documents that an editor has open, and their URIs."""

from __future__ import annotations

import os
import re
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

Json = dict[str, Any]
LINE_END = re.compile(r"\r\n|\r|\n")


class Position(NamedTuple):
    """As in the protocol: both count from 0, and `character` in UTF-16 code units."""

    line: int
    character: int


Range = tuple[Position, Position]


class Document(NamedTuple):
    """`text` is as the editor has it, with its own line endings and any byte order mark."""

    uri: str
    version: int
    language_id: str
    text: str

    @property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    def edited(self, start: Position, end: Position, text: str) -> Document:
        before, after = self.text[: self._offset(start)], self.text[self._offset(end) :]
        return self._replace(text=before + text + after)

    def _offset(self, position: Position) -> int:
        start = 0
        if position.line:
            ending = next(islice(LINE_END.finditer(self.text), position.line - 1, None), None)
            start = ending.end() if ending else len(self.text)
        ending = LINE_END.search(self.text, start)
        line = self.text[start : ending.start() if ending else None]
        return start + characters_in(line, position.character)


class Snapshot(NamedTuple):
    """All open documents at one moment. `own` has the URIs that one project answers for."""

    documents: tuple[Document, ...]
    own: frozenset[str]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def characters_in(line: str, units: int) -> int:
    """How many characters the first UTF-16 code units of a line hold."""
    start = line.encode("utf-16-le", "surrogatepass")[: 2 * max(units, 0)]
    return len(start.decode("utf-16-le", "surrogatepass"))


def file_path(uri: str) -> str | None:
    """The absolute path of a `file:` URI. Other URIs, such as `untitled:`, have none."""
    try:
        scheme, host, path, _, _ = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(path, errors="surrogateescape")
    if scheme != "file" or "\0" in path:
        return None
    if host and host != "localhost":
        path = f"//{unquote(host)}{path}"
    elif os.name == "nt" and re.match(r"/[A-Za-z]:", path):
        path = path[1:]
    return os.path.abspath(path)


def name_without_file(uri: str) -> str:
    """A file name for a document that is not on the disk. It keeps the URI's extension."""
    return quote(uri.partition("?")[0], safe="", errors="replace")
