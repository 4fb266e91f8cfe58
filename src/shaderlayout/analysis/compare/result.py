"""What `compare` finds."""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.records import record
from shaderlayout.shader.block import Block
from shaderlayout.types.declared import Type


class Column(NamedTuple):
    """`api` is set where the rule set was chosen as that API's.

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


class Portable(NamedTuple):
    """A declaration that every rule set lays out alike, with what was changed to get it."""

    type: Type
    changes: tuple[str, ...]


@record(frozen=True, repr=False)
class Comparison:
    """`portable` is `None` if the layouts agree already, or if no declaration makes them."""

    block: Block
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    portable: Portable | None = None
    notes: tuple[str, ...] = ()

    @property
    def moved(self) -> tuple[str, ...]:
        """The paths of the members whose data is not at the same bytes under all the rules."""
        return tuple(row.path for row in self.rows if row.moves)

    @property
    def same(self) -> bool:
        return not self.moved and all(column.block for column in self.columns)

    def __repr__(self) -> str:
        return f"<Comparison of {self.block.name}: {'same' if self.same else 'differs'}>"
