"""Finding and caching the files that `#include` names."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from shaderlayout.diagnostics import Source
from shaderlayout.system import disk
from shaderlayout.system.recording import join, note
from shaderlayout.system.text_files import Files

if TYPE_CHECKING:
    from shaderlayout.syntax.lexer import LexedFile, Lexicon
    from shaderlayout.syntax.tokens import Tokens

Includes = Mapping[str, str] | Callable[[str], str | None]

_T = TypeVar("_T")
_HEADERS_KEPT = 256


def _lexed(source: Source, lexicon: Lexicon) -> LexedFile:
    from shaderlayout.syntax.lexer import LexedFile  # Reading a binary needs no lexer.

    return LexedFile(source, lexicon)


class Headers:
    """Reads and lexes each header once for a batch of shaders.

    One lives no longer than its batch, so a program that reloads a shader sees edited headers.
    """

    screen: Callable[[Tokens, Sequence[range]], None] | None = None
    """Set to recover from errors. It may change a reader's tokens before they are parsed, and is
    given the ranges that conditions decide, unless the tokens' `trace` has them."""

    preprocessed: dict[Hashable, dict[str, Any]] | None = None
    """Set while one shader is read repeatedly. It has each preprocessor's state after its run."""

    def __init__(self, files: Files | None = None) -> None:
        self.files = files = files or Files()
        self._lexed: Callable[[str, Lexicon], LexedFile] = lru_cache(maxsize=_HEADERS_KEPT)(
            lambda path, lexicon: _lexed(files.source(path), lexicon)
        )
        self._shared: dict[object, Any] = {}

    def lexed(self, path: str, lexicon: Lexicon) -> LexedFile:
        disk.note_read(path)
        return self._lexed(path, lexicon)

    def screened(self, screen: Callable[[Tokens, Sequence[range]], None]) -> Headers:
        """A copy with a `screen`. It shares the lexed files, but nothing that is parsed."""
        other = copy(self)
        other._shared, other.screen = {}, screen
        return other

    def preprocessing_once(self) -> Headers:
        """A copy for readings of one shader with the same options, which share their tokens."""
        other = copy(self)
        other.preprocessed = {}
        return other

    def module(self, key: Hashable, parse: Callable[[], _T]) -> _T:
        """Parse an imported module. A subclass may keep it by its key, beyond this batch."""
        return parse()

    def shared(self, make: Callable[[Files], _T]) -> _T:
        """The batch's one result of `make(files)`, such as a reader's cache of parsed modules."""
        join(make.__module__)
        if make not in self._shared:
            self._shared[make] = make(self.files)
        return cast(_T, self._shared[make])


class Found(NamedTuple):
    """An included file. `key` is the same for every spelling of its path.

    `exact` is false if it was found only in another letter case. `rival` is a different file that
    glslc would have found for the same name.
    """

    file: LexedFile
    key: object
    on_disk: bool = True
    exact: bool = True
    rival: str | None = None


class IncludeFinder:
    """Looks in the caller's `includes`, beside the including files, then in the `-I` folders.

    glslang and DXC look beside every open file, innermost first. glslc looks only beside the
    innermost, and for `<name>` beside none.
    """

    def __init__(self, folders: Sequence[str], includes: Includes | None, headers: Headers) -> None:
        self._folders = folders
        self._includes = includes
        self.headers = headers
        self.follows_glslc = False
        self._given: dict[str, LexedFile] = {}

    def find(
        self, name: str, includers: Sequence[str], lexicon: Lexicon, *, quoted: bool
    ) -> Found | None:
        """The file that a name means. `includers` are the open files, innermost first."""
        name = name.replace("\\", "/")
        beside = [os.path.dirname(path) for path in includers]
        for key in dict.fromkeys((posixpath.normpath(posixpath.join(beside[0], name)), name)):
            if key not in self._given and (text := self.supplied(key)) is not None:
                self._given[key] = _lexed(Source(key, text), lexicon)
            if key in self._given:
                return Found(self._given[key], key, on_disk=False)
        of_glslc = [beside[0], *self._folders] if quoted else self._folders
        folders = [*beside, *self._folders] if quoted else [*self._folders, *beside]
        for exact, resolve in ((True, os.path.join), (False, _join_ignoring_case)):
            for folder in dict.fromkeys(of_glslc if self.follows_glslc else folders):
                if self.headers.files.is_file(path := resolve(folder, name)):
                    identity, short = self.key_of(path), os.path.normpath(path)
                    # Through a symbolic link, `a/../b` need not be `b`.
                    path = short if self.key_of(short) == identity else path
                    rival = None
                    if folder != beside[0] and folder in beside and not self.follows_glslc:
                        rival = self._other_file((resolve(one, name) for one in of_glslc), identity)
                    file = self.headers.lexed(path, lexicon)
                    return Found(file, identity, exact=exact, rival=rival)
        return None

    def _other_file(self, paths: Iterable[str], identity: object) -> str | None:
        """The first of these paths that exists, unless it is the file whose key is `identity`."""
        path = next(filter(self.headers.files.is_file, paths), None)
        return os.path.normpath(path) if path and self.key_of(path) != identity else None

    @staticmethod
    def key_of(path: str) -> object:
        """A file's identity, which is the same through every link and spelling."""
        note(disk.entry, path)
        try:
            status = os.stat(path)
        except (OSError, ValueError):  # Unsaved text, or text that the caller supplies.
            return os.path.normpath(path)
        return status.st_dev, status.st_ino or os.path.realpath(path)

    def supplied(self, name: str) -> str | None:
        """The text that the caller's `includes` give for a name."""
        if self._includes is None or isinstance(self._includes, Mapping):
            return (self._includes or {}).get(name)
        try:
            return self._includes(name)
        except (KeyError, FileNotFoundError):
            return None


def _join_ignoring_case(folder: str, name: str) -> str:
    """The path as Windows would find it."""
    for part in name.split("/"):
        entries = disk.names_in(folder or os.curdir)
        same = (entry for entry in entries if entry.lower() == part.lower())
        folder = os.path.join(folder, part if part in entries else next(same, part))
    return folder
