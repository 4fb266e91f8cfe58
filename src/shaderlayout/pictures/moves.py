"""What lies elsewhere in one drawing than in another of the same declaration."""

from __future__ import annotations

from shaderlayout.pictures.drawing import Drawing
from shaderlayout.pictures.runs import Run
from shaderlayout.shader.outline import Node
from shaderlayout.types.layouts import MatrixLayout


class Moves:
    """`remarks` says, for the number of each member that moved, how it was before."""

    def __init__(self, before: Drawing, after: Drawing) -> None:
        self.remarks: dict[int, list[str]] = {}
        self._starts = before.run_starts
        self._shifted: set[int] = set()
        spread: set[Node | None] = set()
        for number, new in after.members.items():
            old = before.members[number]
            remarks = [f"was at {old.start}"] if old.start != new.start else []
            if old.member.bits and old.member.bits != new.member.bits:
                remarks.append(f"was at bit {old.member.bits.offset}")
            if (was := _strides(old)) != _strides(new):
                remarks.append(f"stride was {' and '.join(map(str, was))}")
                spread.add(new)
            elif new.parent in spread:
                spread.add(new)
            if remarks:
                self.remarks[number] = remarks
            if remarks or new in spread:
                self._shifted.add(number)

    def include(self, run: Run) -> bool:
        if run.kind == "padding" or self._shifted.isdisjoint(run.owners):
            return False
        return self._starts.get((run.owners, run.path, run.detail)) != run.start


def _strides(node: Node) -> list[int]:
    """Those that place something: the stride of a single element does not."""
    found = [level.stride for level in node.levels if level.length not in (0, 1)]
    if isinstance(node.element, MatrixLayout) and node.element.vector_count > 1:
        found.append(node.element.stride)
    return found
