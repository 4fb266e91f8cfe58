"""Writing a command's result to standard output, or to a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.source import Span
from shaderlayout.writers.files import write_whole


def refuse_overwriting(outputs: Iterable[str | None], inputs: Collection[str]) -> None:
    for path in outputs:
        if not path or not os.path.isfile(path):
            continue
        if any(os.path.isfile(each) and os.path.samefile(path, each) for each in inputs):
            raise UsageError("output-is-input", "the output would replace an input", Span(path))


def write_result(result: str | bytes, path: str | None) -> None:
    """Generated text is UTF-8 with `\\n`, whatever the console's settings."""
    data = result.encode() if isinstance(result, str) else result
    if path in (None, "-"):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
    else:
        write_whole(str(path), data)
