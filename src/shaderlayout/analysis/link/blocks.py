"""Whether two stages see the same data in one buffer, or in the payload of a task stage.

Names may be stripped, and compilers wrap and nest structs as they please, so blocks are compared
as flat sets of runs: a scalar or a vector at an offset, repeated with some strides. A stage may
declare only the part of a buffer that it needs.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from shaderlayout.analysis.link.crossed_names import crossings
from shaderlayout.analysis.link.stage import LinkedStage
from shaderlayout.analysis.member_names import is_padding_name
from shaderlayout.diagnostics import Code, Diagnostic, Related, Severity, codes
from shaderlayout.diagnostics.wording import article
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import default_declaration
from shaderlayout.shader.languages import Api, spell
from shaderlayout.shader.members import MemberInfo
from shaderlayout.spirv.lowering import lower
from shaderlayout.types.declared import Type
from shaderlayout.types.layouts import (
    ArrayLayout,
    Bits,
    Layout,
    MatrixLayout,
    PointerLayout,
    StructLayout,
)
from shaderlayout.types.spelling import join, subscripts
from shaderlayout.types.walk import scalars_in

_Level = tuple[int | None, int]


class _Run(NamedTuple):
    """A scalar or a vector at an offset, repeated by the arrays and the matrix that it is in.

    `levels` are their lengths and strides, outermost first.
    """

    offset: int
    item: str
    levels: tuple[_Level, ...]
    bits: Bits | None


class _Leaf(NamedTuple):
    """The member that a run comes from. `end` is infinite in a runtime array."""

    path: str
    info: MemberInfo
    end: float


class StageBlock:
    """A block as one stage declares it. `runs` leaves out padding that the stage never reads."""

    def __init__(self, stage: LinkedStage, block: Block) -> None:
        self.stage = stage
        self.block = block
        # Where the driver chooses, equal declarations get equal layouts, as under any rule set.
        laid_out = block if block.known_layout else block.with_rules("std140")
        self.span = block.span or stage.span
        self.leaves = dict(_leaves(laid_out.root, "", ()))
        data = (run for run, leaf in self.leaves.items() if not _is_unread_padding(leaf, block))
        self.runs = sorted(data, key=lambda run: run.offset)
        self._reach = list(accumulate((self.leaves[run].end for run in self.runs), max))

    def overlapping(self, start: int, end: float) -> _Run | None:
        """The first run that has a byte from `start` up to `end`."""
        index = bisect_left(self._reach, start + 1)
        return (
            self.runs[index] if index < len(self.runs) and self.runs[index].offset < end else None
        )

    def path_of(self, run: _Run) -> str:
        return self.leaves[run].path if run in self.leaves else ""

    def describe(self, run: _Run) -> str:
        path, info, _ = self.leaves[run]
        layout, language = info.element, self.block.language
        if isinstance(layout, MatrixLayout) and self.stage.is_transposed:
            layout, language = lower(layout, True), self.stage.source_language.name  # As written.
        type = spell(layout.bare, language)
        arrays = run.levels
        if isinstance(layout, MatrixLayout):
            type = f"{layout.major}-major {type}"
            arrays = arrays[: -1 if layout.vector_count > 1 else None]
        lengths = subscripts(tuple(length for length, _ in arrays))
        strides = " and ".join(str(stride) for _, stride in run.levels)
        facts = f"{type}{lengths} at byte {run.offset}" + (f", stride {strides}" if strides else "")
        return f"`{path}` ({facts})" if path else f"{article(facts)} {facts}"


def _leaves(info: MemberInfo, path: str, outer: tuple[_Level, ...]) -> Iterator[tuple[_Run, _Leaf]]:
    """The runs in a member. `outer` are the levels of the arrays around it."""
    levels = (*outer, *((each.length, each.stride) for each in info.levels if each.length != 1))
    element = info.element
    if isinstance(element, StructLayout):
        for child in info.children:
            yield from _leaves(child, join(path, child.member.name), levels)
    elif element.extent:
        item = lower(element, False)
        if isinstance(item, MatrixLayout):
            levels += ((item.vector_count, item.stride),)
            item = item.column if item.major == "column" else item.row
        while isinstance(item, ArrayLayout):
            levels, item = (*levels, (item.length, item.stride)), item.element
        end = info.start + item.extent + sum(_reach(level) for level in levels)
        name = "pointer" if isinstance(item, PointerLayout) else str(item.bare)
        run = _Run(info.start, name, levels, info.member.bits)
        yield run, _Leaf(path, info, end)


def _is_unread_padding(leaf: _Leaf, block: Block) -> bool:
    name = leaf.info.member.name
    is_unread = block.used_members is not None and name not in block.used_members
    return is_unread and is_padding_name(name)


def _reach(level: _Level) -> float:
    length, stride = level
    return float("inf") if length is None else (length - 1) * stride


def compare_blocks(first: StageBlock, second: StageBlock, buffer: str) -> list[Diagnostic]:
    """The findings between two declarations of one buffer, which messages call `buffer`."""
    equivalent = {*_equivalent_runs(first, second), *_equivalent_runs(second, first)}
    only_first = [run for run in first.runs if run not in second.leaves and run not in equivalent]
    only_second = [run for run in second.runs if run not in first.leaves and run not in equivalent]
    finding = partial(_finding, first, second, buffer)
    is_push_constant = second.block.kind == "push_constant"
    if is_push_constant:
        for run in only_second:
            if other := first.overlapping(run.offset, second.leaves[run].end):
                return [finding("error", codes.BLOCK_MISMATCH, other, run)]
    elif only_first and only_second:
        return [finding("error", codes.BLOCK_MISMATCH, only_first[0], only_second[0])]
    found = []
    if transposed := next((run for run in second.runs if _is_transposed(first, second, run)), None):
        if first.stage.source_language is second.stage.source_language:
            found.append(finding("error", codes.BLOCK_MISMATCH, transposed, transposed))
        else:
            found.append(finding("note", codes.MATRIX_ORDER, transposed, transposed))
    if moved := _moved_member(first, second, equivalent):
        found.append(finding(*moved))
    is_partial = (only_first or only_second) and not is_push_constant
    if is_partial and not any(each.severity == "error" for each in found):
        lone = next(iter(only_first), None), next(iter(only_second), None)
        found.append(finding("warning", codes.PARTIAL_BLOCK, *lone))
    return found


def find_moved_member(first: StageBlock, second: StageBlock, buffer: str) -> Diagnostic | None:
    """A finding for a member that two blocks, which need not agree, have at different offsets."""
    moved = _moved_member(first, second, set())
    return _finding(first, second, buffer, *moved) if moved else None


def _finding(
    first: StageBlock,
    second: StageBlock,
    buffer: str,
    severity: Severity,
    code: Code,
    in_first: _Run | None,
    in_second: _Run | None,
) -> Diagnostic:
    sides = (first, in_first), (second, in_second)
    has = [
        f"{side.stage} has {side.describe(run) if run else 'nothing there'}" for side, run in sides
    ]
    spans = [(run and side.leaves[run].info.declaration.span) or side.span for side, run in sides]
    if in_first is None:
        has.reverse()
    related = Related(f"{first.stage} declares it in", spans[0])
    message = f"in {buffer}, {has[0]}, but {has[1]}"
    return Diagnostic(severity, code, message, spans[1], (str(related),), related=(related,))


def _equivalent_runs(side: StageBlock, other: StageBlock) -> Iterator[_Run]:
    """The runs, of both blocks, that hold the same data as different compilers spell it."""
    for run, leaf in side.leaves.items():
        if run not in other.leaves:
            twins = _other_spelling(run, leaf.info.element)
            if twins and all(twin in other.leaves for twin in twins):
                yield from (run, *twins)


def _other_spelling(run: _Run, layout: Layout) -> list[_Run]:
    """A run as another compiler writes it. Slang's `bool` is signed, and naga splits `matCx2`."""
    if any(scalar.kind == "bool" for scalar in scalars_in(layout)):
        return [run._replace(item=run.item.replace("u32", "i32"))]
    if isinstance(layout, MatrixLayout) and (layout.vector_count, layout.stride) in run.levels[-1:]:
        starts = (run.offset + index * layout.stride for index in range(layout.vector_count))
        return [run._replace(offset=start, levels=run.levels[:-1]) for start in starts]
    return []


def _moved_member(
    first: StageBlock, second: StageBlock, ignored: set[_Run]
) -> tuple[Severity, Code, _Run, _Run] | None:
    """The worst case of a member whose name is at another place in the first block."""
    runs = [run for run in dict.fromkeys((*second.runs, *first.runs)) if run not in ignored]
    paths = [(first.path_of(run), second.path_of(run)) for run in runs]
    found: list[tuple[Severity, Code, _Run, _Run]] = []
    for crossing in crossings(paths):
        run, namesake = runs[crossing.pair], runs[crossing.namesake]
        is_in_both = run in first.leaves, namesake in second.leaves
        if run.offset == namesake.offset:
            continue  # It has another type, and has not moved.
        if not any(is_in_both) and second.block.kind == "push_constant":
            continue  # Each stage has a range of its own, and may reuse a name in it.
        if crossing.is_error(run in first.leaves and run.item == namesake.item):
            code = codes.MEMBER_ORDER if all(is_in_both) else codes.BLOCK_MISMATCH
            return "error", code, namesake, run
        found.append(("warning", codes.MEMBER_ORDER, namesake, run))
    return next(iter(found), None)


def _is_transposed(first: StageBlock, second: StageBlock, run: _Run) -> bool:
    """Whether a run is a matrix that one block stores by rows and the other by columns."""
    if run not in first.leaves:
        return False
    by_row = []
    for side in (first, second):
        matrix = side.leaves[run].info.element
        if not isinstance(matrix, MatrixLayout):
            return False
        by_row.append((matrix.major == "row") != side.stage.is_transposed)
    return by_row[0] != by_row[1]


def check_payload(stages: Sequence[LinkedStage], api: Api) -> list[Diagnostic]:
    """The findings between the two payloads. Only Vulkan lets a stage declare a part of one."""
    blocks = [_as_block(each, payload) for each in stages if (payload := each.entry_point.payload)]
    if len(blocks) != 2:
        return []
    found = compare_blocks(blocks[0], blocks[1], "the task payload")
    if api == "vulkan":
        return found
    return [replace(e, severity="error") if e.code == codes.PARTIAL_BLOCK else e for e in found]


def _as_block(stage: LinkedStage, payload: Type) -> StageBlock:
    """A payload as a densely packed block, with matrices as SPIR-V has them."""
    language = stage.shader.language
    block = Block(
        name="",
        kind="storage",
        language=language,
        rules=None,
        declared=payload,
        major=stage.language.matrix_index,
        declaration=default_declaration(payload, language, stage.span),
        derivation=None,
        known_layout=None,
    )
    return StageBlock(stage, block.with_rules("scalar"))
