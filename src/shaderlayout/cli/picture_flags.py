"""The flags by which a command writes a picture to a file."""

from __future__ import annotations

import argparse
import os

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.source import Span
from shaderlayout.readers.detection import is_shader_name


class PicturePath(argparse.Action):
    """Whoever forgets OUT, as in `show --html a.vert b.frag`, must not lose `a.vert`."""

    may_print = True

    def __call__(
        self, parser: object, namespace: object, values: object, option_string: str | None = None
    ) -> None:
        path = str(values)
        if not path or (path == "-" and not self.may_print):
            raise UsageError("invalid-argument", f"`{option_string}` needs the name of a file here")
        is_picture = path == "-" or path.lower().endswith((".html", ".htm", ".svg"))
        if not is_picture and (is_shader_name(path) or _holds_other_than_markup(path)):
            message = "a picture would be written over this file"
            hint = f"name the file to write after `{option_string}`, and the inputs apart from it"
            raise UsageError("output-is-input", message, Span(path), help=hint)
        setattr(namespace, self.dest, path)


class _PageFile(PicturePath):
    may_print = False


def add_html_argument(parser: argparse.ArgumentParser, what: str) -> None:
    """For a command that prints its result as well, so that the page needs a file."""
    parser.add_argument("--html", action=_PageFile, metavar="OUT", help=f"write a page of {what}")


def _holds_other_than_markup(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(1) not in (b"", b"<")
    except OSError:
        return True
