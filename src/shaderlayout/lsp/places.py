"""From paths and spans to the protocol's URIs and ranges, and back."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from shaderlayout.diagnostics import Error, Source, Span, TextSpan
from shaderlayout.diagnostics.edits import Edit, apply_edits
from shaderlayout.lsp.documents import (
    LINE_END,
    Document,
    Json,
    Position,
    Range,
    Snapshot,
    characters_in,
    file_path,
    name_without_file,
    utf16_length,
)
from shaderlayout.system.paths import is_within, portable
from shaderlayout.system.recording import recording
from shaderlayout.system.text_files import Files, decode, read_bytes


class Location(NamedTuple):
    uri: str
    start: Position
    end: Position

    @property
    def range_json(self) -> Json:
        return {"start": self.start._asdict(), "end": self.end._asdict()}

    @property
    def json(self) -> Json:
        return {"uri": self.uri, "range": self.range_json}

    def shares_a_line(self, uri: str, lines: Range) -> bool:
        first, last = lines
        return uri == self.uri and first.line <= self.end.line and self.start.line <= last.line


class Places:
    """The files of one snapshot. The current folder is the project's, and `folder_uri` its URI.

    `paths` has the path of each open document by its URI.
    `unsaved` has the text of those that differ from the disk, by their paths.
    """

    def __init__(self, snapshot: Snapshot, folder_uri: str | None) -> None:
        self._folder_uri, self.is_project = folder_uri, folder_uri is not None
        self._real_path = cache(os.path.realpath)
        self._folder = self._real_path(os.curdir)
        self.documents = {each.uri: each for each in snapshot.documents}
        self.paths = {uri: self._path(uri) for uri in self.documents}
        self.own = [uri for uri in self.documents if uri in snapshot.own]
        self._open = {self.identity(path): self.documents[uri] for uri, path in self.paths.items()}
        self.unsaved = {
            path: self.documents[uri].text
            for uri, path in self.paths.items()
            if not _is_saved(path, self.documents[uri].text)
        }
        self.files = Files(self.unsaved)

    def _path(self, uri: str) -> str:
        if (path := file_path(uri)) is None:
            return name_without_file(uri)
        folder, name = os.path.split(path)
        path = os.path.join(self._real_path(folder), name)
        is_inside = self._folder_uri and is_within(path, self._folder)
        return os.path.relpath(path, self._folder) if is_inside else path

    def after(self, edits: list[Edit]) -> Places:
        """The files as they would be after some edits."""
        documents = dict(self.documents)
        for path in {edit.path for edit in edits}:
            own = (edit for edit in edits if edit.path == path)
            text = apply_edits(self.files.source(path).text, own)
            documents[self.uri(path)] = Document(self.uri(path), 0, "", text)
        return Places(Snapshot(tuple(documents.values()), frozenset()), self._folder_uri)

    def identity(self, path: str) -> str:
        """One spelling for all the paths to a file. The look at the disk is not recorded."""
        return os.path.normcase(self._real_path(path)) if "\0" not in path else path

    def unsaved_text(self, path: str) -> str | None:
        with recording(None):
            return self.files.unsaved_text(path)

    def document(self, path: str) -> Document | None:
        return self._open.get(self.identity(path))

    def uri(self, path: str) -> str:
        """A file's URI, spelled as the editor spells it or its folder."""
        if document := self.document(path):
            return document.uri
        real = self._real_path(path)
        if self._folder_uri and is_within(real, self._folder):
            below = portable(os.path.relpath(real, self._folder))
            return f"{self._folder_uri.rstrip('/')}/{quote(below, errors='surrogateescape')}"
        return Path(real).as_uri()

    def source(self, uri: str) -> Source:
        return Source(self.paths[uri], self.documents[uri].text)

    def position(self, source: Source, offset: int) -> Position:
        offset = min(offset, len(source.text))
        line = source.line_at(offset)
        before = source.text[source.line_start(line) : offset]
        return Position(line - 1, utf16_length(before) + self._hidden_units(source, line))

    def offset(self, source: Source, position: Position) -> int:
        line = position.line + 1
        if line > source.line_at(len(source.text)):
            return len(source.text)
        units = position.character - self._hidden_units(source, line)
        return source.line_start(line) + characters_in(source.line_text(line), units)

    def _hidden_units(self, source: Source, line: int) -> int:
        """A `Source` drops a byte order mark, which an editor counts if it is in its text."""
        document = self.document(source.path) if line == 1 else None
        return 1 if document and document.text.startswith("\ufeff") else 0

    def location(self, span: Span) -> Location:
        """Where a span really is, whatever `#line` says. One with no text runs to the line end."""
        if not isinstance(span, TextSpan):
            span = self._to_end_of_line(span)
        start, end = (self.position(span.source, each) for each in (span.start, span.end))
        return Location(self.uri(span.source.path), start, end)

    def _to_end_of_line(self, span: Span) -> TextSpan:
        source = Source(span.path, "")
        with suppress(Error):
            if self.files.is_file(span.path) and "\0" not in self.files.source(span.path).text:
                source = self.files.source(span.path)
        line = max(1, min(span.line or 1, source.line_at(len(source.text))))
        start, length = source.line_start(line), len(source.line_text(line))
        return TextSpan(source, start + min((span.column or 1) - 1, length), start + length)

    def workspace_edit(self, edits: list[Edit]) -> Json:
        """Edits as the editor applies them, with the line endings that each file has."""
        changes: dict[str, list[Json]] = {}
        for edit in sorted(set(edits)):
            document, source = self.document(edit.path), self.files.source(edit.path)
            raw = document.text if document else decode(read_bytes(edit.path))
            ending = found[0] if (found := LINE_END.search(raw)) else "\n"
            place = self.location(TextSpan(source, edit.start, edit.end))
            change = {"range": place.range_json, "newText": LINE_END.sub(ending, edit.text)}
            changes.setdefault(place.uri, []).append(change)
        return {"changes": changes}


def _is_saved(path: str, text: str) -> bool:
    with suppress(Error):
        return os.path.isfile(path) and Files().source(path).text == Source(path, text).text
    return False
