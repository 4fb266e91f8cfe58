"""What `compare` finds."""

from dataclasses import dataclass
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.shader.block import Block
from shaderlayout.types.declared import Type
from shaderlayout.types.notebook_display import PrintedReport


class Column(NamedTuple):
    """A block under one rule set. `api` is set where the rule set was chosen as that API's.

    `block` is the declaration under these rules, or `None` if they refuse it, with `error`.
    """

    rules: str
    api: str | None
    block: Block | None
    error: Diagnostic | None = None


class Cell(NamedTuple):
    """A member under one rule set.

    `offset` counts from the block, and `extent` is the end of the member's own data. `strides`
    are those of its arrays, outermost first, and then of its matrix.
    """

    offset: int
    extent: int
    strides: tuple[int, ...]


class Row(NamedTuple):
    """A member, with a cell for each column that has a block. `path` has no indices."""

    path: str
    name: str
    type_name: str
    depth: int
    cells: tuple[Cell, ...]
    moves: bool

    @property
    def first_differing_byte(self) -> int:
        """The first byte at which the layouts of a member that moves differ."""
        starts = {cell.offset for cell in self.cells}
        if len(starts) > 1:
            return min(starts)
        levels = zip(*(reversed(cell.strides) for cell in self.cells), strict=False)
        return min(starts) + min((min(level) for level in levels if len(set(level)) > 1), default=0)


class Portable(NamedTuple):
    """A declaration that every rule set lays out alike, with what was changed to get it.

    `declaration` is its text, and `edits` put it in the source. A binary has no source to edit.
    """

    type: Type
    changes: tuple[str, ...]
    declaration: str
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True, repr=False)
class Comparison(PrintedReport):
    """A block under several rule sets. `notes` name the types that one of their APIs lacks.

    `refusals` are the notes about an API that was itself asked for, and not only its rule set.
    `portable` is `None` if the layouts agree already, or for the reason in `obstacle`. If both
    are set, the declaration mends the layout and `obstacle` says what it cannot mend.
    """

    block: Block
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    portable: Portable | None = None
    notes: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()
    obstacle: str | None = None

    @property
    def moved(self) -> tuple[str, ...]:
        """The paths of the members whose data is not at the same bytes under all the rules."""
        return tuple(row.path for row in self.rows if row.moves)

    @property
    def same(self) -> bool:
        """Whether every API has the block's types, and all put its data at the same bytes."""
        return not self.moved and not self.refusals and all(column.block for column in self.columns)

    @property
    def offer_heading(self) -> str:
        """The words that introduce `portable`, or that say why there is none."""
        if self.portable is None:
            return f"No declaration is offered: {self.obstacle}"
        if self.obstacle:
            return f"This puts the data at the same bytes in all, but {self.obstacle}"
        return "This is the same in all"

    def __repr__(self) -> str:
        return f"<Comparison of {self.block.name}: {'same' if self.same else 'differs'}>"
