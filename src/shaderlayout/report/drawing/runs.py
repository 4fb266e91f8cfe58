"""A layout as runs of bytes that follow one another: data, padding, and what is folded away.

Only the ends of a long array are visited, so the work does not depend on any length.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.drawing.entries import Entry
from shaderlayout.report.text.table import member_label
from shaderlayout.shader.members import MemberInfo, Padding
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    StructLayout,
    VectorLayout,
    runtime_array,
)
from shaderlayout.types.numbers import ROW
from shaderlayout.types.spelling import join

ENDLESS = 1 << 128  # Where a runtime array ends: past any byte, and a multiple of `ROW`.

_SMALL_ELEMENT = 4 * ROW  # Larger ones are drawn once, so nested arrays do not multiply.
_NOT_WORTH_FOLDING = 4 * ROW
_NAMES_IN_AN_OVERLAP = 3

Kind = Literal["data", "padding", "folded", "overlap"]


class Run(NamedTuple):
    """Consecutive bytes that belong to the same entries, whose numbers are `owners`.

    `path` and `detail` make its caption. `unit` is the size of a vector's component.
    """

    start: int
    end: int
    kind: Kind
    owners: tuple[int, ...]
    colour: int | None = None
    path: str = ""
    detail: str = ""
    unit: int = 0
    is_bits: bool = False


def runs_of(root: Entry, reveal: int | None = None) -> list[Run]:
    """The runs that cover every byte once. The element at the byte `reveal` is not folded."""
    node = root.item
    assert isinstance(node, MemberInfo)
    walk = _Walk(reveal)
    is_root_hidden = root.contents and not node.levels
    walk.layout(root, node, node.member.layout, 0, "" if is_root_hidden else member_label(node))
    return _tiled(walk.runs, node.member.size)


class _Walk:
    """Collects the runs of a layout. They may still overlap, or leave bytes uncovered."""

    def __init__(self, reveal: int | None) -> None:
        self._reveal = reveal
        self.runs: list[Run] = []

    def layout(self, entry: Entry, node: MemberInfo, layout: Layout, start: int, path: str) -> None:
        if isinstance(layout, ArrayLayout):
            self._array(entry, node, layout, start, path)
        elif isinstance(layout, StructLayout):
            self._struct(entry, node, layout, start, path)
        elif layout.extent:
            self._leaf(entry, node, layout, start, path)

    def _leaf(self, entry: Entry, node: MemberInfo, layout: Layout, start: int, path: str) -> None:
        owners, colour, add = (entry.number,), entry.colour, self.runs.append
        member, type_name = node.member, node.declaration.type_name
        if isinstance(layout, MatrixLayout):
            unit = layout.component.size
            for index in range(layout.vector_count):
                first, detail = start + index * layout.stride, f"{layout.major} {index}"
                end = first + layout.vector_length * unit
                add(Run(first, end, "data", owners, colour, path, detail, unit))
        elif member.bits:
            first, end = (start + at - member.offset for at in (member.data_start, member.data_end))
            detail = counted(member.bits.width, "bit")
            add(Run(first, end, "data", owners, colour, path, detail, is_bits=True))
        else:
            unit = layout.stride if isinstance(layout, VectorLayout) else 0
            add(Run(start, start + layout.extent, "data", owners, colour, path, type_name, unit))

    def _struct(
        self, entry: Entry, node: MemberInfo, layout: StructLayout, start: int, path: str
    ) -> None:
        if layout.members and not entry.contents:
            end = ENDLESS if runtime_array(layout) else start + layout.size
            detail = f"{node.declaration.type_name}, {counted(layout.member_count, 'member')}"
            self._folded(entry, start, end, path, detail)
        for inner in entry.contents:
            item = inner.item
            first = start + item.start - node.start
            if isinstance(item, Padding):
                self.runs.append(Run(first, first + item.size, "padding", (inner.number,)))
            else:
                is_merged = item.member.base or (inner.contents and not item.name)  # As in C.
                inner_path = path if is_merged else join(path, member_label(item))
                self.layout(inner, item, item.member.layout, first, inner_path)

    def _array(
        self, entry: Entry, node: MemberInfo, array: ArrayLayout, start: int, path: str
    ) -> None:
        length, stride, size = array.length, array.stride, array.element.size
        end = ENDLESS if length is None else start + max(array.size, array.extent)
        following = 0
        for index in _shown_elements(array, start, self._reveal):
            first = start + index * stride
            if index > following:
                skipped = range(following, index)
                self._fold_range(entry, start + following * stride, first, path, skipped)
            self.layout(entry, node, array.element, first, f"{path}[{index}]")
            if first + size < (stop := min(first + stride, end)):
                self.runs.append(Run(first + size, stop, "padding", (entry.number,)))
            following = index + 1
        first = start + following * stride
        if length is None:
            detail = f"{counted(stride, 'byte')} each"
            self._folded(entry, first, end, f"{path}[{following}] and on", detail)
        elif following < length:
            self._fold_range(entry, first, end, path, range(following, length))

    def _fold_range(self, entry: Entry, start: int, end: int, path: str, indices: range) -> None:
        low, high = indices[0], indices[-1]
        label = f"{path}[{low}] to [{high}]" if high > low else f"{path}[{low}]"
        self._folded(entry, start, end, label, counted(end - start, "byte"))

    def _folded(self, entry: Entry, start: int, end: int, path: str, detail: str) -> None:
        if start < end:
            self.runs.append(Run(start, end, "folded", (entry.number,), entry.colour, path, detail))


def _shown_elements(array: ArrayLayout, start: int, reveal: int | None) -> Iterable[int]:
    """The indices to draw: the first few and the last, extended to a nearby end of a row."""
    length, stride = array.length, array.stride
    if stride < max(1, array.element.extent):  # A binary may state elements that overlap.
        return range(length != 0)

    def at_row(index: int, step: int) -> int:
        near = range(index, index + step * (_SMALL_ELEMENT // stride), step)
        return next((each for each in near if (start + each * stride) % ROW == 0), index)

    head = at_row(max(-(-ROW // stride), 2 if stride <= 2 * ROW else 1), 1)
    shown = set(range(head))
    if length is not None:
        tail = at_row(length - 1, -1) if stride <= _SMALL_ELEMENT else length
        if (tail - head) * stride <= _NOT_WORTH_FOLDING:
            return range(length)
        shown.update(range(tail, length))
    if reveal is not None and 0 <= reveal - start < (length or ENDLESS) * stride:
        shown.add((reveal - start) // stride)
    return sorted(shown)


def _without_overlap(runs: list[Run]) -> list[Run]:
    """Cut the runs wherever one begins or ends, and join those that then share their bytes."""
    waiting = sorted(runs, key=lambda run: run.start, reverse=True)
    active: list[Run] = []
    found: list[Run] = []
    last_covering: list[Run] = []
    for start, end in pairwise(sorted({at for run in runs for at in (run.start, run.end)})):
        while waiting and waiting[-1].start == start:
            active.append(waiting.pop())
        active = [run for run in active if run.end > start]
        covering = [run for run in active if run.kind != "padding"] or active[:1]
        if covering and covering == last_covering:
            found[-1] = found[-1]._replace(end=end)
        elif covering:
            found.append(_joined(covering)._replace(start=start, end=end))
        last_covering = covering
    return found


def _joined(runs: list[Run]) -> Run:
    """One run for members that share bytes. The caller sets its start and end."""
    if len(runs) == 1:
        return runs[0]
    runs = sorted(runs, key=lambda run: run.owners)
    owners = tuple(dict.fromkeys(owner for run in runs for owner in run.owners))
    names = [run.path for run in runs[:_NAMES_IN_AN_OVERLAP]]
    path = " + ".join([*names, "..."] if len(runs) > len(names) else names)
    if all(run.is_bits for run in runs):
        return Run(0, 0, "data", owners, runs[0].colour, path, "bit-fields")
    return Run(0, 0, "overlap", owners, None, path, "overlap")


def _tiled(runs: list[Run], size: int) -> list[Run]:
    """The runs without overlaps or holes. A hole becomes padding of the run before it."""
    found: list[Run] = []
    end = 0
    owners: tuple[int, ...] = ()
    for run in runs:
        if run.start > end:
            found.append(Run(end, run.start, "padding", owners))
        elif run.start < end:
            return _tiled(_without_overlap(runs), size)
        found.append(run)
        end, owners = run.end, run.owners
    if size > end:
        found.append(Run(end, size, "padding", owners))
    return found
