"""Writing a file whole or not at all."""

from __future__ import annotations

import contextlib
import os
import stat

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.source import Span


def holds(path: str, data: bytes) -> bool:
    """Whether a file exists with just these bytes."""
    if not os.path.isfile(path) or os.path.getsize(path) != len(data):
        return False
    with open(path, "rb") as file:
        return file.read() == data


def begins_with(path: str, data: bytes) -> bool:
    """A file that cannot be read does not."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read(len(data)) == data
    return False


def write_whole(path: str, data: bytes) -> None:
    """A file that would not change keeps its time, so that builds do not run again."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe stays one.
            with open(path, "wb") as file:
                file.write(data)
        elif not holds(path, data):
            _replace(os.path.realpath(path), data)
    except OSError as error:
        message = f"cannot write the file: {error.strerror or error}"
        folder = os.path.dirname(path)
        hint = (
            f"make the folder `{folder}` first" if folder and not os.path.exists(folder) else None
        )
        raise UsageError("file-unwritable", message, Span(path), help=hint) from None


def _replace(path: str, data: bytes) -> None:
    temporary = os.path.join(os.path.dirname(path), f".shaderlayout-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        if os.path.exists(path):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
