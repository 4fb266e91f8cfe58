"""Writing a command's result to standard output, or to a file."""

from __future__ import annotations

import sys

from shaderlayout.writers.files import write_whole


def write_result(result: str | bytes, path: str | None) -> None:
    """Generated text is UTF-8 with `\\n`, whatever the console's settings."""
    data = result.encode() if isinstance(result, str) else result
    if path in (None, "-"):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    else:
        write_whole(str(path), data)
