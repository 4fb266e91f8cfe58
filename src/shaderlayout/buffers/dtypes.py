"""A layout as a structured dtype.

`memoryview` refuses fields that are out of order, and `np.concatenate` drops any byte that is in
no field. So fields follow their offsets, and all padding is a field too.

A subarray is always tight and in row order. A matrix stored in any other way becomes a record
of its vectors, `column0`, `column1` and so on, so that it cannot be mistaken for its transpose.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shaderlayout.buffers.encodings import encoding_of
from shaderlayout.diagnostics import LayoutError, codes
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    runtime_array,
)
from shaderlayout.types.spelling import join

PADDED_VALUE = "value"
_LARGEST = (1 << 31) - 1  # NumPy keeps an item's size in a C int.

DType = np.dtype[Any]


def dtype_of(layout: Layout, size: int, path: str = "") -> DType:
    """A dtype of exactly `size` bytes, which must reach the layout's extent."""
    if size > _LARGEST:
        raise _impossible(f"{_quoted(path)} is {size} bytes, more than NumPy allows an item")
    dtype = _dtype_within(layout, size, path, fill=True)
    return dtype if dtype.itemsize == size else _record([(PADDED_VALUE, 0, dtype)], size)


def _dtype_within(layout: Layout, room: int, path: str, *, fill: bool = False) -> DType:
    """A dtype of at most `room` bytes. If `fill`, a record takes them all."""
    size = room if fill else min(room, max(layout.size, layout.extent))
    match layout:
        case ScalarLayout() | PointerLayout():
            if not (encoding := encoding_of(layout)).is_plain:
                raise _impossible(f"{_quoted(path)} is {encoding.name}, a type that NumPy lacks")
            return encoding.stored
        case VectorLayout():
            return _repeated(layout.component, layout.length, layout.stride, room, path)
        case ArrayLayout() if layout.length is not None:
            return _repeated(layout.element, layout.length, layout.stride, room, path)
        case ArrayLayout():
            hint = "`element_dtype` is that of one element"
            raise _impossible(f"{_quoted(path)} is a runtime array, so the size is not fixed", hint)
        case MatrixLayout():
            return _matrix(layout, size, path)
        case StructLayout():
            return _struct(list(layout.by_name.items()), size, path)
    return _record([], size)


def _repeated(element: Layout, length: int, stride: int, room: int, path: str) -> DType:
    if stride < element.extent:
        raise _impossible(f"the elements of {_quoted(path)} overlap")
    if length * stride <= room:
        item = dtype_of(element, stride, path)
    elif length == 1:
        item = _dtype_within(element, room, path)
    else:
        raise _impossible(
            f"the last element of {_quoted(path)} is shorter than its stride of {stride}, and "
            "NumPy gives every element a whole stride"
        )
    return np.dtype((item.base, (length, *item.shape)))


def _matrix(matrix: MatrixLayout, size: int, path: str) -> DType:
    vector = _dtype_within(matrix.row if matrix.major == "row" else matrix.column, size, path)
    if matrix.stride < vector.itemsize and matrix.vector_count > 1:
        raise _impossible(f"the {matrix.major}s of {_quoted(path)} overlap")
    if matrix.major == "row" and matrix.stride == vector.itemsize:
        return np.dtype((vector.base, (matrix.rows, matrix.columns)))
    indices = range(matrix.vector_count)
    return _record([(f"{matrix.major}{at}", at * matrix.stride, vector) for at in indices], size)


def _struct(members: list[tuple[str, Member]], size: int, path: str) -> DType:
    members = [pair for pair in members if pair[1].layout.extent or runtime_array(pair[1].layout)]
    members.sort(key=lambda pair: pair[1].offset)
    for name, member in members:
        if member.bits:
            raise _impossible(f"`{join(path, name)}` is a bit-field")
        if ":" in name:
            raise _impossible(f"`memoryview` cannot describe the name `{name}`")
    fields = []
    for position, (name, member) in enumerate(members, 1):
        following, end = None, size
        if position < len(members):
            following, end = members[position][0], members[position][1].offset
        if member.data_end > end:
            raise _impossible(f"`{join(path, following or '')}` overlaps `{join(path, name)}`")
        dtype = _dtype_within(member.layout, end - member.offset, join(path, name))
        fields.append((name, member.offset, dtype))
    return _record(fields, size)


def _record(fields: Sequence[tuple[str, int, DType]], size: int) -> DType:
    names = {name for name, _, _ in fields}
    described: list[tuple[str, DType]] = []
    end = 0
    for name, offset, dtype in (*fields, ("", size, np.dtype("V0"))):
        if offset > end:
            filler = f"__padding{end}"
            while filler in names:
                filler += "_"
            described.append((filler, np.dtype(f"V{offset - end}")))
        described.append((name, dtype))
        end = offset + dtype.itemsize
    return np.dtype(described[:-1])


def _quoted(path: str) -> str:
    return f"`{path}`" if path else "it"


def _impossible(reason: str, hint: str | None = None) -> LayoutError:
    hint = hint or "`pack`, `unpack` and `view` need no dtype"
    return LayoutError(codes.NO_DTYPE, f"no dtype has this layout: {reason}", help=hint)
