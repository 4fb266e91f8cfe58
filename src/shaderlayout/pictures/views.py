"""A block as HTML under its own rules, and under each rule set that the page offers.

The page's script lays nothing out. The other views travel with the block, deflated, for the
script to swap in.
"""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.drawing import Drawing
from shaderlayout.pictures.drawing_html import map_html, table_html, table_rows
from shaderlayout.pictures.entries import Entries
from shaderlayout.pictures.figure import why_unplaced
from shaderlayout.pictures.marks import Marks, moves
from shaderlayout.pictures.markup import escaped, prose
from shaderlayout.pictures.source_html import source_html
from shaderlayout.pictures.table import totals
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.outline import Node, outline
from shaderlayout.types.layouts import runtime_array

RULES_ON_OFFER = ("std140", "std430", "scalar", "d3d-cbuffer", "d3d-structured", "wgsl", "metal")

NO_FIGURES = "<td data-order=-1>?<td data-order=-1>?"

_BLOCKS_REMEMBERED = 64


class View(NamedTuple):
    """A block under one rule set. `figures` are its rules, size and waste as cells of the index."""

    html: str
    figures: str


class Views(NamedTuple):
    """`others` is base64 of deflated JSON: each rule set's name with its `View`."""

    declared: View
    others: str
    source: str


@dataclass(frozen=True)
class _Subject:
    """Equal for blocks that look the same, as when many shaders include one header."""

    likeness: tuple[object, ...]
    block: Block = field(compare=False)


class _Drawn(NamedTuple):
    """While `layouts` are remembered, the engine has their parts laid out for the next block."""

    declared: View
    others: str
    layouts: list[object]


def views_of(block: Block) -> Views:
    members = _members(block)
    names = tuple(declaration.type_name for declaration in members.values())
    what = (block.name, block.kind, block.language, block.rules, names)
    how = (block.declared, block.major, block.derivation, block.known_layout)
    drawn = _drawn(_Subject((*what, *how), block))
    source = source_html(block.span, ((number, each.span) for number, each in members.items()))
    return Views(drawn.declared, drawn.others, source)


def _members(block: Block) -> dict[int, Declaration]:
    """By their numbers, which any rule set gives as well as another."""
    try:
        placed = block if block.known_layout else block.with_rules("scalar")
    except Error:
        return {}
    return {
        entry.number: entry.item.declaration
        for entry in Entries(outline(placed)).rows
        if isinstance(entry.item, Node)
    }


@lru_cache(maxsize=_BLOCKS_REMEMBERED)
def _drawn(subject: _Subject) -> _Drawn:
    block = subject.block
    painter = _Painter(block)
    declared = painter.declared()
    views = {name: painter.under(name) for name in RULES_ON_OFFER if name != block.rules}
    packed = zlib.compress(json.dumps(views, check_circular=False).encode(), 5)
    return _Drawn(declared, b64encode(packed).decode(), list(painter.painted))


class _Painting(NamedTuple):
    """The parts of a view that every rule set with this layout has, but for its name."""

    rules: str | None
    map: str
    rows: list[str]
    reasons: list[str]
    moved: int


class _Painter:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._drawing = Drawing(outline(block)) if block.known_layout else None
        self.painted: dict[object, _Painting] = {}

    def declared(self) -> View:
        block = self._block
        if self._drawing is None:
            return _no_view(block.rules, why_unplaced(block))
        painting = _paint(block, self._drawing, None)
        if block.derivation and block.derivation.type is block.declared:  # No compiler's oddity.
            self.painted[_painting_key(block)] = painting
        return _view(block, painting, "")

    def under(self, rules: str) -> View:
        try:
            block = self._block.with_rules(rules)
        except Error as error:
            why = prose(error.diagnostic.message)
            return _no_view(rules, f"<em>cannot be laid out: {why}</em>")
        key = _painting_key(block)
        if key not in self.painted:
            drawing = Drawing(outline(block))
            marks = moves(self._drawing, drawing) if self._drawing else None
            self.painted[key] = _paint(block, drawing, marks)
        painting = self.painted[key]
        return _view(block, painting, self._change(painting.moved, block.size))

    def _change(self, moved: int, size: int) -> str:
        if self._drawing is None:
            return ""
        changes = [f"{counted(moved, 'member')} moved"] if moved else []
        changes += [f"the size was {self._block.size}"] if size != self._block.size else []
        return f" <em>{', '.join(changes)}</em>" if changes else " <span>nothing moved</span>"


def _painting_key(block: Block) -> object:
    """The layout, and whatever in the rules could give another reason for it."""
    assert block.derivation is not None
    rules = block.derivation.rules
    return block.layout, rules.aggregate_align, rules.row_size, rules.block_multiple


def _paint(block: Block, drawing: Drawing, marks: Marks | None) -> _Painting:
    rows, moved = table_rows(drawing, marks), len(marks.remarks) if marks else 0
    return _Painting(block.rules, map_html(drawing, marks), rows, drawing.reasons(), moved)


def _view(block: Block, painting: _Painting, change: str) -> View:
    reasons = painting.reasons
    if painting.rules != block.rules:
        old, new = f"in {painting.rules} ", f"in {block.rules} "
        reasons = [reason.replace(old, new) for reason in reasons]
    rules = escaped(block.rules or "offsets as stated")
    facts = f"<p class=facts><b>{rules}</b> {totals(block)}{change}</p>"
    figures = f"<td>{rules}{' <em>moved</em>' if painting.moved else ''}{_figures(block)}"
    return View(facts + painting.map + table_html(painting.rows, reasons), figures)


def _no_view(rules: str | None, why: str) -> View:
    rules = escaped(rules or "")
    return View(f"<p class=facts><b>{rules}</b> {why}</p>", f"<td>{rules}{NO_FIGURES}")


def _figures(block: Block) -> str:
    """The size and the wasted bytes. For sorting, a runtime array counts as one element."""
    fixed = block.size, max(0, block.size - block.layout.data_size)
    each = 0, 0
    if found := runtime_array(block.layout):
        each = found[1].stride, max(0, found[1].stride - found[1].element.data_size)
    cells = []
    for once, repeated in zip(fixed, each, strict=True):
        terms = [str(once)] * bool(once or not repeated) + [f"{repeated} each"] * bool(repeated)
        cells.append(f"<td data-order={once + repeated}>{' + '.join(terms)}")
    return "".join(cells)
