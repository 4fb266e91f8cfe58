"""The flags by which a command writes a picture to a file."""

from __future__ import annotations

import argparse
import os

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.source import Span
from shaderlayout.readers.detection import is_shader_name


def add_html_argument(parser: argparse.ArgumentParser, what: str) -> None:
    """For a command that prints its result as well, so that the page needs a file."""
    parser.add_argument("--html", type=_page_file, metavar="OUT", help=f"write a page of {what}")


def _page_file(path: str) -> str:
    if path == "-":
        raise UsageError("invalid-flag", "this command prints its result, so `--html` needs a file")
    return picture_path(path)


def picture_path(path: str) -> str:
    """Whoever forgets OUT, as in `show --html a.vert b.frag`, must not lose `a.vert`."""
    if path == "-" or path.lower().endswith((".html", ".htm", ".svg")):
        return path
    if is_shader_name(path) or _holds_other_than_markup(path):
        message = "a picture would be written over this file"
        hint = "name the file to write after the flag, as in `--html layout.html`"
        raise UsageError("output-is-input", message, Span(path), help=hint)
    return path


def _holds_other_than_markup(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(1) not in (b"", b"<")
    except OSError:
        return True
