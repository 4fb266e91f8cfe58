"""A drawing as HTML: its map of bytes and its table.

Whatever belongs to an entry has the entry's number in `data-m`. That is all the script knows.
"""

from __future__ import annotations

from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.drawing import Cell, Drawing
from shaderlayout.pictures.entries import Entry, member_label
from shaderlayout.pictures.markup import escaped, prose
from shaderlayout.pictures.moves import Moves
from shaderlayout.pictures.palette import colour_index
from shaderlayout.pictures.runs import ROW
from shaderlayout.pictures.table import strides
from shaderlayout.shader.outline import Node, Padding

_CHARACTERS_TO_A_BYTE = 4
_RULER = "<span></span>" + "".join(f'<span class="w4">+{at}</span>' for at in range(0, ROW, 4))
_HEADINGS = "".join(f"<th>{name}" for name in ("offset", "size", "align", "member", "type", "why"))


def map_html(drawing: Drawing, moves: Moves | None = None) -> str:
    """The table says all that the map does, so a screen reader is spared the map."""
    parts = ['<div class="map pane" aria-hidden="true" tabindex="-1">', _RULER]
    for row in drawing.rows:
        parts.append(f'<span class="at">{row[0].start}</span>')
        parts += (_cell(cell, drawing.mark, moves) for cell in row)
    return "".join(parts) + "</div>" if drawing.rows else ""


def _cell(cell: Cell, mark: int | None, moves: Moves | None) -> str:
    run, columns = cell.run, cell.columns
    classes = f"w{columns} {run.kind}"
    if run.colour is not None:
        classes += f" c{colour_index(run.colour)}"
    if run.unit and run.start == cell.start and columns > run.unit:
        classes += f" u{run.unit}"
    if moves and moves.include(run):
        classes += " moved"
    name, detail, is_cut = cell.caption(columns * _CHARACTERS_TO_A_BYTE - 1)
    if is_cut:  # The style sheet knows the true room, and can break the name in two.
        name = run.path.rpartition(".")[2]
    content = f"<b>{escaped(name)}</b>" + (detail and f" <i>{escaped(detail)}</i>")
    if mark is not None and cell.start <= mark < cell.end:
        place = f"--byte:{mark - cell.start}"
        content += f'<mark class="first-wrong" data-byte="{mark}" style="{place}"></mark>'
    return f'<div class="{classes}" data-m="{" ".join(map(str, run.owners))}">{content}</div>'


def table_html(drawing: Drawing, moves: Moves | None = None, reasons: bool = True) -> str:
    """Without `reasons`, the layout is not of our engine's making."""
    remarks = moves.remarks if moves else {}
    rows = "".join([_row(each, remarks.get(each.number), reasons) for each in drawing.entries])
    return f'<div class="members pane"><table><thead><tr>{_HEADINGS}<tbody>{rows}</table></div>'


def _row(entry: Entry, remark: str | None, reasons: bool) -> str:
    item = entry.item
    start = f'<tr tabindex="0" data-m="{entry.number}"'
    if entry.depth:
        start += f' style="--depth:{entry.depth}"'
    if isinstance(item, Padding):
        reason = prose(item.reason) if reasons else ""
        return f'{start} class="gap"><td>{item.start}<td>{item.size}<td><td>padding<td><td>{reason}'
    classes = "struct" if entry.colour is None else f"c{colour_index(entry.colour)}"
    size = "…" if item.levels and item.levels[0].length is None else item.member.size
    reason = prose("; ".join([item.reason, *item.inner_reasons])) if reasons else ""
    facts = "".join([f"<small>{fact}</small>" for fact in _facts(entry, item)])
    return (
        f'{start} class="{classes}{" moved" if remark else ""}">'
        f"<td>{item.start}<td>{size}<td>{item.member.align}"
        f'<th scope="row">{escaped(member_label(item))}{f"<em>{remark}</em>" if remark else ""}'
        f"<td>{escaped(item.type_name)}{facts}<td>{reason}"
    )


def _facts(entry: Entry, node: Node) -> list[str]:
    found = strides(node)
    if node.element.member_count and not entry.contents:
        found.append(f"{counted(node.element.member_count, 'member')}, folded")
    return found
