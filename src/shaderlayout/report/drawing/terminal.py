"""Figures for the terminal, drawn in ASCII so that every code page and log can show them."""

from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.report.drawing.byte_map import Cell, Figure, shader_figures
from shaderlayout.report.drawing.entries import COLOURS
from shaderlayout.report.text.styled import Line, Text, width, wrapped
from shaderlayout.report.text.table import title_line
from shaderlayout.shader.shader import Shader
from shaderlayout.types.numbers import ROW

_WIDEST_BYTE = 6
_NARROWEST = 20  # A row takes this many columns, however narrow the screen is.
_PADDING, _OVERLAP, _QUIET = "yellow", "bold white on red", "dim"


class Screen(NamedTuple):
    """A terminal's width in columns, and its encoding."""

    width: int
    encoding: str

    def encodable(self, text: str) -> str:
        """Text with escapes for the characters that the encoding lacks, ready to be measured."""
        return text.encode(self.encoding, "backslashreplace").decode(self.encoding)

    def wrapped(self, line: Line, indent: str = "", hanging: str | None = None) -> list[Line]:
        parts = [Text(self.encodable(text), style) for text, style in line]
        return wrapped(parts, max(self.width, _NARROWEST), indent, hanging)


def shader_map(shader: Shader, screen: Screen, explain: bool) -> list[Line]:
    lines = screen.wrapped(title_line(shader))
    for figure in shader_figures(shader):
        lines += [[], *_figure(figure, screen, explain)]
    return lines


def _figure(figure: Figure, screen: Screen, explain: bool) -> list[Line]:
    lines = screen.wrapped(figure.heading)
    notes: list[tuple[int, str]] = []
    if (drawing := figure.drawing) and drawing.rows:
        drawing.rows = [[_encodable(cell, screen) for cell in row] for row in drawing.rows]
        gutter = len(str(drawing.rows[-1][0].start)) + 2
        scale = max(1, min(_WIDEST_BYTE, (screen.width - gutter - 1) // ROW))
        lines += grid_lines(drawing.rows, gutter, scale)
        notes += drawing.cut_names(lambda cell: cell.columns * scale - 2)
        notes += drawing.explanations() if explain else []
    if figure.summary:
        lines += screen.wrapped([Text(figure.summary, _QUIET)], "  ")
    for byte, note in notes:
        lines += screen.wrapped([Text(f"byte {byte}: ", _QUIET), Text(note)], "  ", "    ")
    return lines


def _encodable(cell: Cell, screen: Screen) -> Cell:
    path, detail = screen.encodable(cell.run.path), screen.encodable(cell.run.detail)
    return cell._replace(run=cell.run._replace(path=path, detail=detail))


def grid_lines(rows: list[list[Cell]], gutter: int, scale: int) -> Iterator[Line]:
    """A ruler and the rows of cells. `scale` is the number of characters for each byte."""
    ruler = "".join(f"+{byte}".ljust(4 * scale) for byte in range(0, ROW, 4))
    yield [Text(" " * (gutter + 1) + ruler.rstrip(), _QUIET)]
    for row in rows:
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
            style = f"#000000 on color({COLOURS[run.colour].terminal})"
    if room == 1:
        return [Text("#", style)]
    spare = room - 2 - width(name + detail)
    before = min(2, spare)
    return [
        Text(opening, style),
        Text(name, f"bold {style}"),
        Text(" " * before + detail + " " * (spare - before) + closing, style),
    ]
