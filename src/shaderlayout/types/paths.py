"""From a path such as `lights[2].color` to its bytes and back, at a cost that ignores lengths."""

import operator
import re
from typing import NamedTuple

from shaderlayout.diagnostics import NotFoundError, codes
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.types.declared import Major, require_major
from shaderlayout.types.layouts import (
    ArrayLayout,
    Bits,
    Layout,
    MatrixLayout,
    StructLayout,
    VectorLayout,
    runtime_array,
)
from shaderlayout.types.spelling import SWIZZLES, join

_STEP = r"(?:^|\.)([^.\[\]]+)|\[\s*(\d{1,20})\s*(?:,\s*(\d{1,20})\s*)?\]"
_COMPONENTS = {name: index for names in SWIZZLES for index, name in enumerate(names)}


class ByteRange(NamedTuple):
    offset: int
    size: int


class Place(NamedTuple):
    """Some bytes of a layout. Padding has no `layout`, and has the `path` of what holds it."""

    path: str
    offset: int
    size: int
    layout: Layout | None
    bits: Bits | None = None

    @property
    def is_padding(self) -> bool:
        return self.layout is None


def locate(layout: Layout, path: str, matrix_index: Major) -> Place:
    require_major(matrix_index)
    position = offset = 0
    bits = None
    while position < len(path):
        step = re.compile(_STEP).match(path, position)
        if step is None:
            message = f"cannot read `{path}` from `{path[position:]}` on"
            raise NotFoundError(codes.INVALID_MEMBER_PATH, message)
        name, *indices = step.groups()
        owner = path[:position] or str(layout.bare)
        if name is None:
            numbers = [int(index) for index in indices if index is not None]
            (distance, layout), bits = _index(layout, numbers, matrix_index, owner), None
        else:
            distance, layout, bits = _select(layout, name, owner)
        offset += distance
        position = step.end()
    return Place(path, offset, layout.size, layout, bits)


def _select(layout: Layout, name: str, owner: str) -> tuple[int, Layout, Bits | None]:
    if isinstance(layout, StructLayout) and (member := layout.by_name.get(name)):
        return member.offset, member.layout, member.bits
    if isinstance(layout, VectorLayout) and _COMPONENTS.get(name, layout.length) < layout.length:
        return _COMPONENTS[name] * layout.stride, layout.component, None
    hint = choices_hint(name, layout.by_name) if isinstance(layout, StructLayout) else None
    raise NotFoundError(codes.UNKNOWN_MEMBER, f"`{owner}` has no member `{name}`", help=hint)


def _index(layout: Layout, indices: list[int], direction: Major, owner: str) -> tuple[int, Layout]:
    def within(index: int, length: int | None) -> int:
        if length is not None and index >= length:
            message = f"index {index} is past the end of `{owner}`, which has {length}"
            raise NotFoundError(codes.INDEX_OUT_OF_RANGE, message)
        return index

    match layout, indices:
        case ArrayLayout() as array, [index]:
            return within(index, array.length) * array.stride, array.element
        case VectorLayout() as vector, [index]:
            return within(index, vector.length) * vector.stride, vector.component
        case MatrixLayout() as matrix, [row, column]:
            cell = within(row, matrix.rows), within(column, matrix.columns)
            return matrix.cell_offset(*cell), matrix.component
        case MatrixLayout() as matrix, [index] if direction == "column":
            return matrix.cell_offset(0, within(index, matrix.columns)), matrix.column
        case MatrixLayout() as matrix, [index]:
            return matrix.cell_offset(within(index, matrix.rows), 0), matrix.row
    raise NotFoundError(codes.INVALID_MEMBER_PATH, f"`{owner}` cannot be indexed with {indices}")


def at_byte(layout: Layout, byte: int, size: int | None = None) -> Place:
    """The scalar or the padding that holds a byte. `size` may go on past the layout's own."""
    byte = operator.index(byte)  # Arithmetic on one of NumPy's integers would wrap.
    size = max(layout.size, layout.extent, size or 0)
    if byte < 0 or (byte >= size and runtime_array(layout) is None):
        raise NotFoundError(codes.INDEX_OUT_OF_RANGE, f"byte {byte} is outside the {size} bytes")
    return _descend(layout, byte, "", 0, size)


def _descend(layout: Layout, byte: int, path: str, start: int, end: int) -> Place:
    """The place of a byte in a layout that begins at `start`, and has padding up to `end`."""
    match layout:
        case StructLayout():
            return _in_struct(layout, byte, path, start, end)
        case ArrayLayout():
            index, first, last = _item(byte, start, end, layout.length, layout.stride)
            return _descend(layout.element, byte, f"{path}[{index}]", first, last)
        case VectorLayout():
            index, first, last = _item(byte, start, end, layout.length, layout.stride)
            if byte >= first + layout.component.size:
                return _padding(path, first + layout.component.size, last)
            path = join(path, "xyzw"[index]) if layout.length <= 4 else f"{path}[{index}]"
            return Place(path, first, layout.component.size, layout.component)
        case MatrixLayout():
            vector, first, last = _item(byte, start, end, layout.vector_count, layout.stride)
            width = layout.component.size
            if (index := (byte - first) // width) >= layout.vector_length:
                return _padding(path, first + layout.vector_length * width, last)
            row, column = (index, vector) if layout.major == "column" else (vector, index)
            return Place(f"{path}[{row}, {column}]", first + index * width, width, layout.component)
    if byte >= start + layout.extent:
        return _padding(path, start + layout.extent, end)
    return Place(path, start, layout.size, layout)


def _item(byte: int, start: int, end: int, count: int | None, stride: int) -> tuple[int, int, int]:
    """Which of `count` items a byte falls in, with that item's start and the next one's."""
    index = (byte - start) // stride if stride else 0
    if count is not None and index >= count - 1:
        return count - 1, start + (count - 1) * stride, end
    return index, start + index * stride, start + (index + 1) * stride


def _in_struct(struct: StructLayout, byte: int, path: str, start: int, end: int) -> Place:
    gap_start, gap_end, inner_padding = start, end, None
    for name, member in struct.by_name.items():
        first, last = start + member.data_start, start + member.data_end
        is_open = runtime_array(member.layout) is not None
        if first <= byte and (byte < last or is_open):
            if member.bits:
                offset = start + member.offset
                return Place(join(path, name), offset, member.size, member.layout, member.bits)
            found = _descend(member.layout, byte, join(path, name), first, last)
            if not found.is_padding:
                return found
            inner_padding = found  # Another member may lie inside this one's padding.
        elif last <= byte and first < last:
            gap_start = max(gap_start, last)
        elif byte < first and (first < last or is_open):
            gap_end = min(gap_end, first)
    return inner_padding or _padding(path, gap_start, gap_end)


def _padding(path: str, start: int, end: int) -> Place:
    return Place(path, start, end - start, None)
