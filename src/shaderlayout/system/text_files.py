"""Reading files, and the one place where bytes become text."""

import errno
import json
import os
import sys
from collections.abc import Mapping
from typing import BinaryIO

from shaderlayout.diagnostics import InputError, Source, Span, codes, limits
from shaderlayout.system import disk
from shaderlayout.system.paths import identity, is_pattern

STDIN = "-"
STDIN_NAME = "<stdin>"


class Files:
    """The contents of paths as one run sees them: unsaved text first, and then the disk.

    `overlays` maps a path, in any spelling, to text that takes the place of the file, which need
    not exist. With `has_stdin`, the path `-` is standard input.
    """

    def __init__(self, overlays: Mapping[str, str] | None = None, has_stdin: bool = False) -> None:
        self._overlays = {identity(path): text for path, text in (overlays or {}).items()}
        self._overlay_names = set(map(os.path.basename, self._overlays))
        self._has_stdin = has_stdin
        self._streams: dict[str, bytes] = {}  # A pipe can be read only once.

    def name(self, path: str) -> str:
        """What messages call a path."""
        return STDIN_NAME if self._has_stdin and path == STDIN else path

    @property
    def has_unsaved_text(self) -> bool:
        return bool(self._overlays)

    def unsaved_text(self, path: str) -> str | None:
        """A search for a module tries thousands of paths, so most are ruled out by their names."""
        name = os.path.normcase(os.path.basename(path))
        if name in self._overlay_names or (self._overlays and os.path.islink(path)):
            return self._overlays.get(identity(path))
        return None

    def is_file(self, path: str) -> bool:
        return disk.is_file(path) or self.unsaved_text(path) is not None

    def content(self, path: str) -> bytes | str:
        """A file's unsaved text, or else its bytes."""
        if (text := self.unsaved_text(path)) is not None:
            disk.note_read(path)
            return text
        is_stdin = self.name(path) != path
        if os.path.isfile(path) and not is_stdin:
            return read_bytes(path)
        disk.note_read(path)
        if path not in self._streams:
            self._streams[path] = _up_to_limit(sys.stdin.buffer) if is_stdin else read_bytes(path)
        return self._streams[path]

    def source(self, path: str, name: str | None = None) -> Source:
        """A file's text. Messages call it `name`, if that is given."""
        return as_source(name or self.name(path), self.content(path))


def read_bytes(path: str) -> bytes:
    """A file's bytes. Raises an `Error` if it cannot be read, or is over the size limit."""
    disk.note_read(path)
    try:
        with open(path, "rb", buffering=0) as file:
            data = _up_to_limit(file)
    except (OSError, ValueError) as error:
        raise unreadable_file(path, error) from None
    limits.FILE_SIZE.check(len(data), Span(path))
    return data


def _up_to_limit(file: BinaryIO) -> bytes:
    """Read in steps, and stop once past the size limit: a device or a pipe may have no end."""
    parts, size = [], 0
    while size <= limits.FILE_SIZE.most and (part := file.read(1 << 16)):
        parts.append(part)
        size += len(part)
    return b"".join(parts)


def unreadable_file(path: str, error: Exception) -> InputError:
    """The error for a file that did not open.

    Windows says "Permission denied" of a folder and "Invalid argument" of a pattern, so the path
    is asked about both.
    """
    from shaderlayout.system.folders import matching_paths

    reason, hint = getattr(error, "strerror", None) or error, None
    if os.path.isdir(path):
        reason, hint = os.strerror(errno.EISDIR), "name a file in this folder"
    elif is_pattern(path) and not matching_paths(path):
        reason = os.strerror(errno.ENOENT)
    message = f"cannot read the file: {reason}"
    return InputError(codes.FILE_UNREADABLE, message, Span(path), help=hint)


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16 or UTF-32. Other encodings can differ from these only in comments."""
    return data.decode(json.detect_encoding(data), errors="replace")


def as_source(name: str, content: bytes | str) -> Source:
    return Source(name, content if isinstance(content, str) else decode(content))
