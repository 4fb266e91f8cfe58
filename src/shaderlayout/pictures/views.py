"""A block as HTML under its own rules, and under each rule set that the page offers.

The page's script lays nothing out. The other views travel with the block, deflated, for the
script to swap in.
"""

from __future__ import annotations

import zlib
from base64 import b64encode
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from shaderlayout.analysis.compare.comparing import rules_of_api
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.wording import counted
from shaderlayout.pictures.drawing import Drawing
from shaderlayout.pictures.drawing_html import map_html, table_html, table_rows
from shaderlayout.pictures.entries import declarations
from shaderlayout.pictures.marks import Marks, moves
from shaderlayout.pictures.markup import escaped, prose
from shaderlayout.pictures.source_html import source_html
from shaderlayout.pictures.table import rules_words, totals, why_unplaced
from shaderlayout.records import field, record
from shaderlayout.rules.rule_sets import Rules, find_rules
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.outline import outline
from shaderlayout.types.layouts import runtime_array

# Each costs about a tenth of a page's time. Direct3D has a rule set for each kind of buffer.
RULES_ON_OFFER = ("std140", "std430", "scalar", "direct3d", "wgsl")

NO_FIGURES = "<td data-order=-1>?<td data-order=-1>?"

BLOCKS_REMEMBERED = 64

_T = TypeVar("_T")


class View(NamedTuple):
    """A block under one rule set. `figures` are its rules, size and waste as cells of the index."""

    html: str
    figures: str


class Views(NamedTuple):
    """`others` is deflated, in base64. It has a line for each rule set on offer, with its name and
    its `View` between tabs; `escaped` leaves no tab or line break in any text.
    """

    declared: View
    others: str
    source: str


@record(frozen=True)
class Alike(Generic[_T]):
    """A key for a cache, equal for blocks that look the same, as those of a shared header do."""

    likeness: tuple[object, ...]
    subject: _T = field(compare=False)


class _Drawn(NamedTuple):
    """While `layouts` are remembered, the engine has their parts laid out for the next block."""

    declared: View
    others: str
    layouts: list[object]


def views_of(block: Block) -> Views:
    members = _members(block)
    names = tuple(declaration.type_name for declaration in members)
    what = (block.name, block.kind, block.language, block.rules, names)
    how = (block.declared, block.major, block.derivation, block.known_layout)
    drawn = _drawn(Alike((*what, *how), block))
    source = source_html(block.span, enumerate(each.span for each in members))
    return Views(drawn.declared, drawn.others, source)


def _members(block: Block) -> list[Declaration]:
    """Any rule set numbers the members as well as another."""
    try:
        layout = block.known_layout or block.with_rules("scalar").layout
    except Error:
        return [block.declaration]
    return declarations(block.declaration, layout)


@lru_cache(maxsize=BLOCKS_REMEMBERED)
def _drawn(key: Alike[Block]) -> _Drawn:
    block = key.subject
    painter = _Painter(block)
    declared = painter.declared()
    lines = []
    for offer in RULES_ON_OFFER:
        rules = find_rules(rules_of_api(offer, block) if offer == "direct3d" else offer)
        if rules.name != block.rules:
            lines.append("\t".join((offer, *painter.under(rules))))
    return _Drawn(declared, _packed("\n".join(lines)), list(painter.by_layout))


def _packed(text: str) -> str:
    """zlib's default state is so large that the system takes it back after every block."""
    deflate = zlib.compressobj(level=3, wbits=14, memLevel=5)
    return b64encode(deflate.compress(text.encode()) + deflate.flush()).decode()


class _Painting(NamedTuple):
    """All of a view but its rule set's name, which `reasons` give as `rules`."""

    rules: str | None
    totals: str
    change: str
    map: str
    rows: list[str]
    reasons: list[str]
    figures: str


class _Painter:
    """Rule sets often agree, and then the block is painted once for all of them."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._drawing = Drawing(outline(block)) if block.known_layout else None
        self._by_rules: dict[Rules, _Painting] = {}
        self.by_layout: dict[object, _Painting] = {}

    def declared(self) -> View:
        block = self._block
        if self._drawing is None:
            return _no_view(block.rules, why_unplaced(block))
        painting = self._paint(block, self._drawing, None)
        if block.derivation and block.derivation.type is block.declared:  # No compiler's oddity.
            rules = block.derivation.rules
            self._by_rules[rules.twin] = self.by_layout[_layout_key(block, rules)] = painting
        return _view(rules_words(block), painting._replace(change=""))

    def under(self, rules: Rules) -> View:
        key = rules.twin
        if key not in self._by_rules:
            try:
                self._by_rules[key] = self._painting(self._block.with_rules(rules), rules)
            except Error as error:
                why = prose(error.diagnostic.message)
                return _no_view(rules.name, f"<em>cannot be laid out: {why}</em>")
        return _view(rules.name, self._by_rules[key])

    def _painting(self, block: Block, rules: Rules) -> _Painting:
        key = _layout_key(block, rules)
        if key not in self.by_layout:
            drawing = Drawing(outline(block))
            marks = moves(self._drawing, drawing) if self._drawing else None
            self.by_layout[key] = self._paint(block, drawing, marks)
        return self.by_layout[key]

    def _paint(self, block: Block, drawing: Drawing, marks: Marks | None) -> _Painting:
        moved = len(marks.remarks) if marks else 0
        return _Painting(
            block.rules,
            totals(block),
            self._change(moved, block.size) if self._drawing else "",
            map_html(drawing, marks),
            table_rows(drawing, marks),
            drawing.reasons(),
            (" <em>moved</em>" if moved else "") + _figures(block),
        )

    def _change(self, moved: int, size: int) -> str:
        changes = [f"{counted(moved, 'member')} moved"] if moved else []
        changes += [f"the size was {self._block.size}"] if size != self._block.size else []
        return f" <em>{', '.join(changes)}</em>" if changes else " <span>nothing moved</span>"


def _layout_key(block: Block, rules: Rules) -> object:
    """The layout, and whatever in the rules could give another reason for it."""
    return block.layout, rules.aggregate_align, rules.row_size, rules.block_multiple


def _view(rules: str, painting: _Painting) -> View:
    reasons = painting.reasons
    if painting.rules not in (None, rules):
        old, new = f"in {painting.rules} ", f"in {rules} "
        reasons = [reason.replace(old, new) for reason in reasons]
    facts = f"<p class=facts><b>{escaped(rules)}</b> {painting.totals}{painting.change}</p>"
    html = facts + painting.map + table_html(painting.rows, reasons)
    return View(html, f"<td>{escaped(rules)}{painting.figures}")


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
