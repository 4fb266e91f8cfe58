"""Printing, in colour on a terminal and plain elsewhere, and the exit statuses."""

from __future__ import annotations

import errno
import io
import os
import stat
import sys
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, TextIO

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.diagnostics.wording import printable

if TYPE_CHECKING:
    from shaderlayout.report.text.styled import Line

OK, FINDING, BAD_INPUT = 0, 1, 2


def replace_closed_streams() -> None:
    """Put the null device in place of any standard stream that the process was started without."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def tolerate_any_text() -> None:
    """Escape the characters that the console's code page lacks, instead of failing on them."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def is_terminal(stream: TextIO) -> bool:
    """Like `isatty`, except for Windows' `NUL`, which passes for a terminal but has no size."""
    if not stream.isatty():
        return False
    try:
        os.get_terminal_size(stream.fileno())
    except OSError:
        return False
    return True


def is_closed_pipe(error: OSError) -> bool:
    """Whether printing failed because the reader has gone. Windows reports that as `EINVAL`."""
    if error.errno == errno.EINVAL:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or is_terminal(stream)


def print_lines(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if not wants_colour(stream):
        from shaderlayout.report.text.styled import plain

        stream.write(plain(lines))
        return
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = []
    for line in lines:
        segments += [Segment(printable(text), Style.parse(style)) for text, style in line]
        segments.append(Segment.line())
    # Rich would take a pipe for an old Windows console, which has no escape sequences.
    legacy_windows = None if is_terminal(stream) else False
    console = Console(file=stream, force_terminal=True, legacy_windows=legacy_windows)
    try:
        console.print(Segments(segments), crop=False)
    except SystemExit:  # Rich exits with 1 on a closed pipe, which would mean a finding.
        raise BrokenPipeError from None


def print_utf8(text: str | bytes) -> None:
    """Print for another program: in UTF-8 and with `\\n`, whatever the console's settings."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode() if isinstance(text, str) else text)


def report(diagnostics: Iterable[Diagnostic]) -> None:
    if diagnostics := list(diagnostics):
        from shaderlayout.report.text.styled import diagnostic_lines

        sys.stdout.flush()
        print_lines(chain.from_iterable(map(diagnostic_lines, diagnostics)), sys.stderr)
