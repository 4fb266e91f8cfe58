"""Looks at the disk that `recording.py` can record. Code that reads a project uses these."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps

from shaderlayout.system.recording import Question, note

_LARGEST_HASHED = 1 << 26
_unsaved_text: ContextVar[Callable[[str], str | None]] = ContextVar(
    "unsaved_text", default=lambda path: None
)


@contextmanager
def with_unsaved_text(text_of: Callable[[str], str | None]) -> Iterator[None]:
    """Answer questions about a file from its unsaved text, where it has one."""
    token = _unsaved_text.set(text_of)
    try:
        yield
    finally:
        _unsaved_text.reset(token)


def is_file(path: str) -> bool:
    note(entry, path)
    return os.path.isfile(path)


def is_folder(path: str) -> bool:
    note(entry, path)
    return os.path.isdir(path)


def exists(path: str) -> bool:
    note(entry, path)
    return os.path.exists(path)


def has_entry(path: str) -> bool:
    """Like `exists`, but a link to nothing counts too."""
    note(entry, path)
    return os.path.lexists(path)


def real_path(path: str) -> str:
    note(entry, path)
    return os.path.realpath(path)


def names_in(folder: str) -> list[str]:
    """The sorted names in a folder, or none if it cannot be listed."""
    note(listing, folder)
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def glob(pattern: str) -> list[str]:
    note(_matches, pattern)
    return _sorted_glob(pattern)


def _sorted_glob(pattern: str) -> list[str]:
    from glob import iglob

    return sorted(iglob(pattern))


def question(describe: Callable[[str], bytes]) -> Question:
    """Make a question whose answer is a digest of a description, or the reason for having none."""

    @wraps(describe)
    def ask(path: str) -> str:
        from hashlib import sha256

        try:
            return sha256(describe(path)).hexdigest()[:32]
        except (OSError, ValueError) as error:
            return type(error).__name__

    return ask


@question
def entry(path: str) -> bytes:
    """What kind of thing a path leads to, and where that really is."""
    if not os.path.lexists(path):
        return b"" if _unsaved_text.get()(path) is None else b"unsaved"
    kind = stat.S_IFMT(os.stat(path).st_mode) if os.path.exists(path) else None
    return ascii((kind, os.path.realpath(path))).encode()


@question
def listing(folder: str) -> bytes:
    """The names in a folder, with which are folders and where each link leads."""
    with os.scandir(folder) as entries:
        rows = [(it.name, entry(it.path) if it.is_symlink() else it.is_dir()) for it in entries]
    return ascii((os.path.realpath(folder), sorted(rows))).encode()


@question
def content(path: str) -> bytes:
    """A file's bytes."""
    return regular_content(path)


def regular_content(path: str) -> bytes:
    """A file's bytes. A device or a huge file is not read, and its size and times stand in."""
    if (text := _unsaved_text.get()(path)) is not None:
        return text.encode(errors="replace")
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_HASHED:
        return ascii((status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()
    with open(path, "rb") as file:
        return file.read()


@question
def _matches(pattern: str) -> bytes:
    return ascii(_sorted_glob(pattern)).encode()


_asked_of_read_files: ContextVar[Question] = ContextVar("asked_of_read_files", default=content)


def note_read(path: str) -> None:
    """Note that a file is about to be read."""
    note(_asked_of_read_files.get(), path)


@contextmanager
def reading_only(part: Question) -> Iterator[None]:
    """Note a part of each file that is read. The caller notes `content` where more matters."""
    token = _asked_of_read_files.set(part)
    try:
        yield
    finally:
        _asked_of_read_files.reset(token)
