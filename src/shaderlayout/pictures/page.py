"""The frame of every page: its template, style and script, joined into one file."""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256

from shaderlayout.pictures.markup import asset, escaped, filled
from shaderlayout.pictures.palette import COLOURS
from shaderlayout.pictures.runs import ROW
from shaderlayout.pictures.styled import Line

_TAGS = {"bold": "b", "dim": "small"}


def page(title: str, content: str, controls: str = "") -> str:
    """The page's policy lets no script run but its own, and lets nothing be fetched."""
    script = asset("page.js")
    return filled(
        asset("page.html"),
        title=escaped(title),
        style=asset("page.css") + asset("map.css") + _numbered_classes(),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        controls=controls,
        content=content,
    )


def _numbered_classes() -> str:
    colours = (
        f".c{index} {{ --light: {each.light}; --dark: {each.dark}; --edge: {each.edge} }}\n"
        for index, each in enumerate(COLOURS)
    )
    widths = (f".w{size} {{ --bytes: {size} }}\n" for size in range(1, ROW + 1))
    return "".join((*colours, *widths))


def line_html(line: Line) -> str:
    return "".join(
        f"<{tag}>{escaped(text)}</{tag}>" if (tag := _TAGS.get(style)) else escaped(text)
        for text, style in line
    )
