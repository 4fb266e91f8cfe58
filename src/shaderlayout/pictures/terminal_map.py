"""A figure for the terminal. It is drawn in ASCII, which every code page and log has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.pictures.drawing import Cell, Drawing
from shaderlayout.pictures.figure import Figure, shader_figures
from shaderlayout.pictures.palette import COLOURS, colour_index
from shaderlayout.pictures.runs import ROW
from shaderlayout.pictures.styled import Line, Text, width, wrapped
from shaderlayout.pictures.table import title_line
from shaderlayout.shader.shader import Shader

_WIDEST_BYTE = 6
_PADDING, _OVERLAP, _QUIET = "yellow", "bold white on red", "dim"


class Screen(NamedTuple):
    width: int
    encoding: str


def shader_map(shader: Shader, screen: Screen, explain: bool) -> list[Line]:
    lines = wrapped(title_line(shader), screen.width)
    for figure in shader_figures(shader):
        lines += [[], *_figure(figure, screen, explain)]
    return lines


def _figure(figure: Figure, screen: Screen, explain: bool) -> list[Line]:
    room = screen.width
    lines = wrapped(figure.heading, room)
    notes: list[tuple[int, str]] = []
    if (drawing := figure.drawing) and drawing.rows:
        drawing.rows = [[_encodable(cell, screen.encoding) for cell in row] for row in drawing.rows]
        gutter = len(str(drawing.rows[-1][0].start)) + 2
        scale = max(1, min(_WIDEST_BYTE, (room - gutter - 1) // ROW))
        lines += _grid(drawing, gutter, scale)
        notes += drawing.cut_names(lambda cell: cell.columns * scale - 2)
        notes += drawing.explanations() if explain else []
    if figure.summary:
        lines += wrapped([Text(figure.summary, _QUIET)], room, "  ")
    for byte, note in notes:
        lines += wrapped([Text(f"byte {byte}: ", _QUIET), Text(note)], room, "  ", "    ")
    return lines


def _encodable(cell: Cell, encoding: str) -> Cell:
    """What the code page lacks is spelled out before it is measured, so that rows stay straight."""
    texts = (cell.run.path, cell.run.detail)
    path, detail = (text.encode(encoding, "backslashreplace").decode(encoding) for text in texts)
    return cell._replace(run=cell.run._replace(path=path, detail=detail))


def _grid(drawing: Drawing, gutter: int, scale: int) -> Iterator[Line]:
    """`scale` is the characters to a byte."""
    ruler = "".join(f"+{byte}".ljust(4 * scale) for byte in range(0, ROW, 4))
    yield [Text(" " * (gutter + 1) + ruler.rstrip(), _QUIET)]
    for row in drawing.rows:
        line = [Text(f"{row[0].start:>{gutter}} ", _QUIET)]
        for cell in row:
            line += _cell(cell, cell.columns * scale)
        yield line


def _cell(cell: Cell, room: int) -> Line:
    run = cell.run
    if run.kind == "padding":
        words = cell.caption(room - 4).name
        return [Text((f" {words} " if words else "").center(room, "."), _PADDING)]
    name, detail, _ = cell.caption(room - 2)
    if run.kind == "folded":
        style, (opening, closing) = "italic", "::"
    else:
        opening = "[" if cell.start == run.start else "<"
        closing = "]" if cell.end == run.end else ">"
        style = _OVERLAP
        if run.colour is not None:
            style = f"#000000 on {COLOURS[colour_index(run.colour)].light}"
    if room == 1:
        return [Text("#", style)]
    spare = room - 2 - width(name + detail)
    before = min(2, spare)
    return [
        Text(opening, style),
        Text(name, f"bold {style}"),
        Text(" " * before + detail + " " * (spare - before) + closing, style),
    ]
