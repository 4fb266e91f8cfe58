"""Vertices as one table of numbers, with a row for each vertex, as most programs keep them."""

import array
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from shaderlayout.buffers.encodings import Numbers, PackedNormalized
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.plan import PackingPlan
from shaderlayout.buffers.value_forms import (
    PLAIN_NUMBERS,
    as_record,
    is_sequence,
    is_tensor,
    levels,
    tensor_values,
)
from shaderlayout.diagnostics import DataError, codes
from shaderlayout.types.layouts import MatrixLayout

_TABLE_PARTS = PLAIN_NUMBERS | {list, tuple, np.ndarray}


class VertexPlan(PackingPlan):
    """The plan of a vertex buffer, which also packs a table, or the values of its only input."""

    def pack_arrays(self, values: object, out: Any, offset: int) -> Any:
        table = _as_table(self._root, values)
        (name, input), *others = self._root.members.items()
        if not others and _is_bare_input(name, input, values, table):
            values = {name: values}
        elif table is not None:
            values = _columns(self._root, table)
        return super().pack_arrays(values, out, offset)


def _is_bare_input(name: str, input: StridedField, value: Any, table: Numbers | None) -> bool:
    """Whether the value is what would stand under the input's name, and not vertices or a table."""
    if table is not None:
        is_words = isinstance(input.encoding, PackedNormalized) and table.dtype == np.uint32
        return is_words or table.ndim > 2
    if as_record(value, [name]) is not None:
        return False
    first = value[0] if is_sequence(value) and len(value) else None
    return not isinstance(first, Mapping) and name not in (as_record(first, [name]) or ())


def _as_table(vertices: StridedField, value: Any) -> Numbers | None:
    """The value as an array, if it is made of numbers that have no names."""
    if is_tensor(value):
        return tensor_values(value, "the table of vertices")
    if type(value) in (list, tuple):
        if not all(types <= _TABLE_PARTS for _, types in levels(value, 2)):
            return None
    elif not isinstance(value, np.ndarray | array.array):
        return None
    try:
        table = np.asanyarray(value)
    except ValueError:
        raise _shape_error(vertices, "rows of different lengths") from None
    return table if table.dtype.kind in "biuf" else None


def _columns(vertices: StridedField, table: Numbers) -> dict[str, Numbers]:
    """Each input's columns of the table. A flat array is the rows, one after another."""
    width = sum(map(_width, vertices.members.values()))
    if table.ndim == 1 and table.size % width == 0:
        table = table.reshape(-1, width)
    if table.shape[1:] != (width,):
        raise _shape_error(vertices, f"shape {table.shape}")
    columns, start = {}, 0
    for name, input in vertices.members.items():
        if isinstance(input.element, MatrixLayout) and not input.as_stored and len(table):
            message = (
                f"{input.quoted()} is a matrix, and a table does not show its rows and columns"
            )
            hint = 'if its numbers are in the order of the buffer, pass `matrices="stored"`'
            raise DataError(codes.WRONG_SHAPE, message, help=hint)
        columns[name] = table[:, start : start + _width(input)].reshape(
            len(table), *input.shape[1:]
        )
        start += _width(input)
    return columns


def _width(input: StridedField) -> int:
    return prod(input.shape[1:])


def _shape_error(vertices: StridedField, given: str) -> DataError:
    widths = {name: _width(input) for name, input in vertices.members.items()}
    message = f"a table of vertices needs shape (N, {sum(widths.values())}), and was given {given}"
    parts = ", ".join(f"{width} for `{name}`" for name, width in widths.items())
    return DataError(codes.WRONG_SHAPE, message, help=f"its columns are {parts}")
