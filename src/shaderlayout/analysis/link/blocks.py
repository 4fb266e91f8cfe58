"""Whether two stages see the same data in one buffer.

Names may be stripped, and compilers wrap and nest structs as they please, so blocks are compared
as flat sets of runs: a scalar or a vector at an offset, repeated with some strides. A stage may
declare only the part of a buffer that it needs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from shaderlayout.analysis.link.stage import LinkedStage
from shaderlayout.diagnostics.diagnostic import Diagnostic, Severity
from shaderlayout.diagnostics.source import Span
from shaderlayout.diagnostics.wording import article
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.vulkan import scalars_in
from shaderlayout.spirv.lowering import lower
from shaderlayout.types.layouts import (
    ArrayLayout,
    Bits,
    Layout,
    MatrixLayout,
    PointerLayout,
    StructLayout,
    array_levels,
)
from shaderlayout.types.paths import join
from shaderlayout.types.spelling import spell, subscripts

_Level = tuple[int | None, int]


class _Run(NamedTuple):
    """`levels` are lengths and strides, outermost first. A matrix's vectors are the last."""

    offset: int
    item: str
    levels: tuple[_Level, ...]
    bits: Bits | None


class _Leaf(NamedTuple):
    path: str
    layout: Layout
    end: float
    span: Span | None


class View:
    """A block as one stage declares it."""

    def __init__(self, stage: LinkedStage, block: Block) -> None:
        self.stage = stage
        self.block = block
        # Where the driver chooses, equal declarations get equal layouts, as under any rule set.
        layout = (block if block.known_layout else block.with_rules("std140")).layout
        self.leaves = dict(_leaves(layout, block.declaration, "", 0, (), None))
        self.runs = sorted(self.leaves, key=lambda run: run.offset)
        self._starts = [run.offset for run in self.runs]
        self._reach = list(accumulate((self.leaves[run].end for run in self.runs), max))

    def overlapping(self, start: int, end: float) -> _Run | None:
        index = bisect_left(self._reach, start + 1)
        return self.runs[index] if index < len(self.runs) and self._starts[index] < end else None

    def describe(self, run: _Run) -> str:
        path, layout, _, _ = self.leaves[run]
        language = self.block.language
        if isinstance(layout, MatrixLayout) and self.stage.shader.compiled_from == "hlsl":
            layout, language = lower(layout, True), "hlsl"  # As its author wrote it.
        type = spell(layout.bare, language)
        arrays = run.levels
        if isinstance(layout, MatrixLayout):
            type = f"{layout.major}-major {type}"
            arrays = arrays[: -1 if layout.vector_count > 1 else None]
        lengths = subscripts(tuple(length for length, _ in arrays))
        strides = " and ".join(str(stride) for _, stride in run.levels)
        facts = f"{type}{lengths} at byte {run.offset}" + (f", stride {strides}" if strides else "")
        return f"`{path}` ({facts})" if path else f"{article(facts)} {facts}"


def _leaves(
    layout: Layout,
    declaration: Declaration,
    path: str,
    offset: int,
    levels: tuple[_Level, ...],
    bits: Bits | None,
) -> Iterator[tuple[_Run, _Leaf]]:
    arrays, element = array_levels(layout)
    levels += tuple((level.length, level.stride) for level in arrays if level.length != 1)
    if isinstance(element, StructLayout):
        for member, own in zip(element.members, declaration.members, strict=True):
            inner, start = join(path, member.name), offset + member.offset
            yield from _leaves(member.layout, own, inner, start, levels, member.bits)
    elif element.extent:
        item = lower(element, False)
        if isinstance(item, MatrixLayout):
            levels += ((item.vector_count, item.stride),)
            item = item.column if item.major == "column" else item.row
        while isinstance(item, ArrayLayout):
            levels, item = (*levels, (item.length, item.stride)), item.element
        end = offset + item.extent + sum(_reach(level) for level in levels)
        name = "pointer" if isinstance(item, PointerLayout) else str(item.bare)
        yield _Run(offset, name, levels, bits), _Leaf(path, element, end, declaration.span)


def _reach(level: _Level) -> float:
    length, stride = level
    return float("inf") if length is None else (length - 1) * stride


def compare_views(first: View, second: View, what: str, whole: bool) -> list[Diagnostic]:
    """`what` names the buffer. With `whole`, as in OpenGL, each must declare all of it."""
    alike = set() if whole else {*_respelled(first, second), *_respelled(second, first)}
    only_first = [run for run in first.runs if run not in second.leaves and run not in alike]
    only_second = [run for run in second.runs if run not in first.leaves and run not in alike]

    def finding(
        severity: Severity, code: str, ours: _Run | None, theirs: _Run | None
    ) -> Diagnostic:
        has = [
            f"{view.stage} has {view.describe(run) if run else 'nothing there'}"
            for view, run in ((first, ours), (second, theirs))
        ]
        spans = [
            (view.leaves[run].span if run else None) or view.block.span or view.stage.span
            for view, run in ((first, ours), (second, theirs))
        ]
        message = (
            f"in {what}, {has[0]}, but {has[1]}" if ours else f"in {what}, {has[1]}, but {has[0]}"
        )
        note = f"{first.stage} declares it in {spans[0]}"
        return Diagnostic(severity, code, message, spans[1], (note,))

    if second.block.kind == "push_constant":
        for run in only_second:
            if other := first.overlapping(run.offset, second.leaves[run].end):
                return [finding("error", "block-mismatch", other, run)]
    elif only_first and only_second:
        return [finding("error", "block-mismatch", only_first[0], only_second[0])]
    found = [finding(*each) for each in _doubts(first, second)]
    if second.block.kind != "push_constant" and (only_first or only_second):
        lone = (next(iter(only_first), None), next(iter(only_second), None))
        moved = _namesakes(first, second)
        if moved and not found:
            found.append(finding("error", "block-mismatch", *moved))
        elif whole:
            found.append(finding("error", "block-mismatch", *lone))
        else:
            found.append(finding("warning", "partial-block", *lone))
    return found


def _respelled(view: View, other: View) -> Iterator[_Run]:
    """The runs that the other block has in another compiler's words, and those of its runs."""
    for run, leaf in view.leaves.items():
        if run not in other.leaves:
            twins = _other_spelling(run, leaf.layout)
            if twins and all(twin in other.leaves for twin in twins):
                yield from (run, *twins)


def _other_spelling(run: _Run, layout: Layout) -> list[_Run]:
    """Slang makes a `bool` signed, and naga splits a uniform `matCx2` into its vectors."""
    if any(scalar.kind == "bool" for scalar in scalars_in(layout)):
        return [run._replace(item=run.item.replace("u32", "i32"))]
    if isinstance(layout, MatrixLayout) and (layout.vector_count, layout.stride) in run.levels[-1:]:
        starts = (run.offset + index * layout.stride for index in range(layout.vector_count))
        return [run._replace(offset=start, levels=run.levels[:-1]) for start in starts]
    return []


def _namesakes(first: View, second: View) -> tuple[_Run, _Run] | None:
    """The first member that has its name at another place in the other block."""
    places = {leaf.path: run for run, leaf in first.leaves.items() if leaf.path}
    for run in second.runs:
        path = second.leaves[run].path
        is_here = run in first.leaves and first.leaves[run].path == path
        if not is_here and path in places:
            return places[path], run
    return None


def _doubts(first: View, second: View) -> Iterator[tuple[Severity, str, _Run, _Run]]:
    """Where the bytes agree, but their meaning may not."""
    languages = [each.stage.shader for each in (first, second)]
    same = len({shader.compiled_from or shader.language for shader in languages}) == 1
    for run in second.runs:
        if run in first.leaves and _is_transposed(first, second, run):
            if same:
                yield "error", "block-mismatch", run, run
            else:
                yield "note", "matrix-order", run, run
            break
    moved = _namesakes(first, second)
    if moved and moved[1] in first.leaves and moved[0] in second.leaves:
        yield "warning", "member-order", *moved


def _is_transposed(first: View, second: View, run: _Run) -> bool:
    by_row = []
    for view in (first, second):
        matrix, shader = view.leaves[run].layout, view.stage.shader
        if not isinstance(matrix, MatrixLayout):
            return False
        by_row.append((matrix.major == "row") != (shader.compiled_from == "hlsl"))
    return by_row[0] != by_row[1]
