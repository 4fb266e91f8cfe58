"""Giving a leaf's value exactly the leaf's shape. Nothing is ever broadcast."""

from typing import Any

import numpy as np

from shaderlayout.buffers.encodings import Numbers
from shaderlayout.buffers.fields import StridedField
from shaderlayout.types.layouts import MatrixLayout


def shaped(
    leaf: StridedField, value: Any, axis: int, fills_zeros: bool, dtype: type | None = None
) -> Numbers | None:
    """The value as an array of the leaf's shape from `axis` on, or `None` if it does not fit.

    If `fills_zeros`, a fixed array that is too short is filled up.
    """
    try:
        array = np.asarray(value)
    except MemoryError:
        raise
    except Exception:  # Another library's array may raise anything. The caller reports it.
        may_be_ragged = fills_zeros or leaf.as_stored
        if not (may_be_ragged and axis < leaf.rank and isinstance(value, list | tuple)):
            return None
        items = [shaped(leaf, item, axis + 1, fills_zeros, dtype) for item in value]
        if any(item is None for item in items):
            return None
        value = array = np.asarray(items)
    if dtype:
        array = np.asarray(value, dtype)
    needed, array_axes = leaf.shape[axis:], leaf.rank - axis
    if leaf.is_open and not axis and array.ndim:
        needed = (len(array), *needed[1:])
    if array.shape == needed:
        return array
    if array.shape[-1:] == (0,) and array.ndim <= array_axes:  # An empty list has no inner axes.
        array = np.empty(array.shape + needed[array.ndim :], bool)
    elif leaf.as_stored and isinstance(leaf.element, MatrixLayout):
        array = _stored_vectors(leaf.element, array, array_axes)
    if array.shape == needed:
        return array
    return _filled_up(array, needed, array_axes) if fills_zeros else None


def _stored_vectors(matrix: MatrixLayout, array: Numbers, array_axes: int) -> Numbers:
    """Matrices that are flat, or that hold their padding, as plain vectors in storage order."""
    count, length = matrix.vector_count, matrix.vector_length
    for width in (length, max(length, matrix.stride // matrix.component.size)):
        if array.shape[array_axes:] in ((count * width,), (count, width)):
            return array.reshape(*array.shape[:array_axes], count, width)[..., :length]
    return array


def _filled_up(array: Numbers, needed: tuple[int, ...], array_axes: int) -> Numbers | None:
    """The array with zeros after its elements, if only the axes of arrays are too short."""
    if array.ndim != len(needed) or array.shape[array_axes:] != needed[array_axes:]:
        return None
    if any(given > length for given, length in zip(array.shape, needed, strict=True)):
        return None
    filled = np.zeros(needed, array.dtype)
    filled[tuple(map(slice, array.shape))] = array
    return filled
