"""Putting the numbers of other libraries' vectors and matrices in the order that `pack` takes.

Lists, tuples and arrays are plain: position alone says where each number goes. NumPy would treat
everything else so too, and would store a colour named `(b, g, r)` backwards, or the columns of a
PyGLM matrix as its rows. So each such value is first put in the order that `pack` takes, which is
`x, y, z, w` for a vector and the leaf's two axes for a matrix. Where programs really mean different
things by one value, as by a quaternion, it is refused, with the spelling for each meaning.

Throughout, `leaf` is the member that is being written, and `index` says where the value stands
among its axes: those of the arrays around it, then the vector's one or the matrix's two.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isqrt
from numbers import Real
from typing import Any

import numpy as np

from shaderlayout.buffers import component_names
from shaderlayout.buffers.conventions import Convention, convention_of, convention_of_class
from shaderlayout.buffers.dtypes import PADDED_VALUE
from shaderlayout.buffers.encodings import Integer, Normalized, Numbers
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.value_forms import (
    PLAIN_DTYPES,
    PLAIN_NUMBERS,
    as_record,
    dtypes_among,
    is_tensor,
    levels,
    tensor_values,
)
from shaderlayout.diagnostics import DataError, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.types.layouts import MatrixLayout, VectorLayout

_Index = tuple[int, ...]
_COLUMNS_IN_MEMORY = {Convention.GLM_MATRIX, Convention.FLAT_MATRIX, Convention.ROWS_MATRIX}
_MATRIX_PARTS = _COLUMNS_IN_MEMORY | {
    Convention.ROW_VECTOR_MATRIX,
    Convention.BASIS_VECTOR,
    Convention.ROWS_OR_COLUMNS,
}
_LISTS = frozenset((list, tuple))
_PLAIN_TYPES = PLAIN_NUMBERS | _LISTS | {np.ndarray}


def as_plain(leaf: StridedField, value: Any) -> Any:
    """A leaf's value with every part of it, at any depth, made plain by `interpret`."""
    # Only the element of an array of scalars can be a padded record, so components need no look.
    deepest = max(leaf.rank, len(leaf.shape) - 1)

    def visit(item: Any, index: _Index) -> Any:
        if type(item) not in _LISTS:
            item = interpret(leaf, item, index)
        if type(item) in _LISTS and len(index) < deepest:
            return [visit(inner, (*index, at)) for at, inner in enumerate(item)]
        return item

    return value if _is_plain(leaf, value, deepest) else visit(value, ())


def _is_plain(leaf: StridedField, value: Any, deepest: int) -> bool:
    """Whether NumPy reads a value rightly as it is, so that its items need no visit one by one."""
    if type(value) is np.ndarray:
        return value.dtype in PLAIN_DTYPES
    for depth, (items, types) in enumerate(levels(value, deepest)):
        others = types - _PLAIN_TYPES
        if others and not (_is_at_vector(leaf, depth) and all(map(_is_ordered_vector, others))):
            return False
        if not dtypes_among(items, types) <= PLAIN_DTYPES:
            return False
    return True


@lru_cache
def _is_ordered_vector(cls: type) -> bool:
    """Whether every value of a class lists its components in a vector's own order."""
    if convention := convention_of_class(cls):
        return convention in (Convention.VECTOR, Convention.BASIS_VECTOR)
    names = getattr(cls, "_fields", ())
    return issubclass(cls, tuple) and component_names.vector_order(names) == names


def interpret(leaf: StridedField, value: Any, index: _Index) -> Any:
    """One value as a list, a tuple or an array, or unchanged if it says nothing of its order.

    The items of a list or a tuple are left for the caller to interpret.
    """
    cls: type = type(value)
    if cls in PLAIN_NUMBERS:
        return value
    if _is_ordered_vector(cls) and _is_at_vector(leaf, len(index)):
        # A normalized format needs the dtype, to tell stored integers from fractions.
        keeps_dtype = isinstance(value, np.ndarray) or not leaf.encoding.is_plain
        return np.asarray(value) if keeps_dtype else tuple(value)
    if is_tensor(value):
        return interpret(leaf, tensor_values(value, leaf.quoted(index)), index)
    convention = convention_of(value)
    if convention is not None and convention is not Convention.QUATERNION:
        return _by_convention(leaf, value, index, convention)
    # The labels of an array of scalars, such as a pandas Series, say nothing and may be many.
    may_name_parts = len(leaf.shape) > leaf.rank or isinstance(value, tuple | np.ndarray | np.void)
    record = as_record(value, ()) if may_name_parts else None
    if convention is Convention.QUATERNION and not (
        record and component_names.vector_order(tuple(record))
    ):
        raise _quaternion_error(leaf, index)
    if record is not None:
        return _by_names(leaf, value, record, index)
    may_have_attributes = cls is not np.ndarray and _is_at_components(leaf, index)
    if may_have_attributes and (components := _by_attributes(value, leaf.shape[-1])):
        return components
    if isinstance(value, np.ndarray):
        holds_sequences = value.dtype == object and 0 < value.ndim < _axes_left(leaf, index)
        return list(value) if holds_sequences else value
    return _unwrapped(leaf, value, index)


def _axes_left(leaf: StridedField, index: _Index) -> int:
    return len(leaf.shape) - len(index)


def _is_at_vector(leaf: StridedField, depth: int) -> bool:
    return isinstance(leaf.element, VectorLayout) and depth == len(leaf.lengths)


def _is_at_components(leaf: StridedField, index: _Index) -> bool:
    """Whether the value here is a vector, or one row of a matrix."""
    return _axes_left(leaf, index) == 1 and len(leaf.shape) > leaf.rank


def _unwrapped(leaf: StridedField, value: Any, index: _Index) -> Any:
    """The items of a container of another kind, which NumPy would reach without their meaning."""
    if isinstance(value, str | bytes | np.generic | Mapping):
        return value
    with suppress(Exception):  # Any error is reported later, when the value is converted.
        if isinstance(value, list | tuple):
            return list(value)
        if not _is_array_like(value):
            is_indexed = hasattr(value, "__len__") and hasattr(value, "__getitem__")
            return list(value) if is_indexed and _axes_left(leaf, index) > 1 else value
        value = np.asarray(value)
    return interpret(leaf, value, index) if isinstance(value, np.ndarray) else value


def _is_array_like(value: Any) -> bool:
    """Whether NumPy converts the value as a whole, and not item by item."""
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        return True
    try:
        memoryview(value)
    except TypeError:
        return False
    return True


def _by_convention(leaf: StridedField, value: Any, index: _Index, convention: Convention) -> Any:
    """A value of another library by its type's convention, which may depend on where it stands."""
    is_matrix = isinstance(leaf.element, MatrixLayout)
    if is_matrix and leaf.as_stored and convention in _MATRIX_PARTS:
        return _in_storage_order(leaf, value, index, convention)
    match convention:
        case Convention.ROWS_MATRIX:
            return _unwrapped(leaf, value, index)
        case Convention.GLM_MATRIX if is_matrix:
            # For one matrix lists are quicker, and for many, arrays.
            return _glm_matrices(value) if index else list(zip(*value.to_list(), strict=True))
        case Convention.BASIS_VECTOR if is_matrix and len(index) > leaf.rank:
            raise _vectors_as_matrix_error(leaf, index)
        case Convention.ROWS_OR_COLUMNS if is_matrix:
            raise _vectors_as_matrix_error(leaf, index)
        case Convention.GLM_MATRIX:
            given = "a PyGLM matrix, and could hold its columns or its rows"
            hint = (
                "give `m.to_list()` for its columns, or `glm.transpose(m).to_list()` for its rows"
            )
            raise _ambiguity_error(leaf, index, given, hint)
        case Convention.GLM_ARRAY:
            return _from_glm_array(leaf, value, index)
        case Convention.FLAT_MATRIX if is_matrix:
            numbers = tuple(value)
            size = isqrt(len(numbers))
            return [numbers[row::size] for row in range(size)]
        case Convention.ROW_VECTOR_MATRIX if is_matrix:
            given = "a matrix that is made for row vectors, so it may or may not need transposing"
            hint = (
                "give `np.array(m).T` if the shader computes `m * v`, or `np.array(m)` for `v * m`"
                '; `matrices="stored"` copies its numbers in their own order'
            )
            raise _ambiguity_error(leaf, index, given, hint)
        case Convention.ROTATION:
            given = "a SciPy transform, which has several forms"
            message = "give `as_matrix()`, or a rotation's `as_quat()`"
            raise _ambiguity_error(leaf, index, given, message)
        case Convention.BYTE_COLOR if isinstance(leaf.encoding, Normalized):
            return [channel / 255 for channel in value]
        case Convention.BYTE_COLOR if not isinstance(leaf.encoding, Integer):
            given = "a pygame colour, whose channels run from 0 to 255"
            hint = "give `color.normalize()` for 0 to 1, or `tuple(color)` for the same numbers"
            raise _ambiguity_error(leaf, index, given, hint)
    return value


def _in_storage_order(leaf: StridedField, value: Any, index: _Index, convention: Convention) -> Any:
    """Another library's matrix, or its vectors, in the order of that library's own memory."""
    if convention in _COLUMNS_IN_MEMORY and not leaf.is_by_columns:
        given = "a matrix that keeps its columns together, and the buffer stores rows"
        hint = (
            'leave out `matrices="stored"` to keep its meaning, '
            "or give a list of its columns to store its transpose"
        )
        raise _ambiguity_error(leaf, index, given, hint)
    match convention:
        case Convention.GLM_MATRIX:
            return value.to_list()
        case Convention.FLAT_MATRIX:
            return np.reshape(tuple(value), (isqrt(len(value)), -1))
        case Convention.ROWS_MATRIX:
            return np.array(value).T
    return np.array(value)


def _from_glm_array(leaf: StridedField, value: Any, index: _Index) -> Any:
    """A `glm.array` is converted at once, if its first element may stand where it does."""
    if not len(value):
        return []
    interpret(leaf, value[0], (*index, 0))
    if convention_of(value[0]) is not Convention.GLM_MATRIX:
        return np.asarray(value)
    return _glm_matrices(value).swapaxes(-1, -2) if leaf.is_by_columns else _glm_matrices(value)


def _glm_matrices(value: Any) -> Numbers:
    """A PyGLM matrix, or a `glm.array` of them, with `[row, column]` as the last two axes."""
    array = np.asarray(value)
    # A column is contiguous. Releases differ in whether their buffer makes it the last axis.
    return array.swapaxes(-1, -2) if array.strides[-1] == array.itemsize else array


def _by_names(leaf: StridedField, value: Any, record: Mapping[Any, Any], index: _Index) -> Any:
    """A record's parts in the order of their names. With other names, it keeps its own order."""
    names, is_tuple = tuple(record), isinstance(value, tuple)
    if names == (PADDED_VALUE,) and isinstance(value, np.ndarray | np.void):
        return interpret(leaf, record[PADDED_VALUE], index)
    if component_names.names_quaternion(names):
        raise _quaternion_error(leaf, index)
    if isinstance(leaf.element, MatrixLayout) and _axes_left(leaf, index) > 1:
        if found := component_names.matrix_order(names):
            major, ordered = found
            vectors = [record[name] for name in ordered]
            is_outer_axis = (major == "column") == leaf.is_by_columns
            if is_outer_axis and is_tuple:
                return vectors
            if isinstance(value, np.ndarray | np.void):
                return _stacked(vectors, -2 if is_outer_axis else -1)
        if is_tuple and _axes_left(leaf, index) == 2:
            lines = "columns" if leaf.is_by_columns else "rows"
            given = f"{listed(names)}, which need not be its {lines}"
            raise _ambiguity_error(leaf, index, given, f"give a list of its {lines}")
    elif len(leaf.shape) > leaf.rank:
        if order := component_names.vector_order(names):
            return _components(leaf, value, [record[name] for name in order], index)
        misplaced = component_names.misplaced_component(names)
        if misplaced is not None:
            given = f"{listed(names)}, in which `{misplaced}` is not where a vector has it"
            raise _ambiguity_error(leaf, index, given, "give a plain tuple in the shader's order")
    return tuple(value) if is_tuple else value


def _components(leaf: StridedField, value: Any, components: list[Any], index: _Index) -> Any:
    """One vector from its components, or many from a table with a column for each component."""
    if _axes_left(leaf, index) == 1:
        return components
    if isinstance(value, tuple):
        given = "a tuple of named components, which could be vectors or the columns of a table"
        raise _ambiguity_error(leaf, index, given, "give a list of vectors, or a mapping of arrays")
    if hasattr(value, "keys") or isinstance(value, np.ndarray):
        with suppress(TypeError, ValueError):  # Columns of different lengths are a wrong shape.
            return _stacked(components, -1)
    return value


def _stacked(parts: Sequence[Any], axis: int) -> Numbers:
    """Arrays joined along a new axis, keeping their masks and every digit of their integers."""
    arrays = [np.asanyarray(part) for part in parts]
    dtypes = {array.dtype for array in arrays}
    if len(dtypes) > 1 and any(each.kind in "iu" and each.itemsize == 8 for each in dtypes):
        arrays = [array.astype(object) for array in arrays]
    is_masked = any(hasattr(array, "mask") for array in arrays)
    stacked: Numbers = np.ma.stack(arrays, axis) if is_masked else np.stack(arrays, axis)
    return stacked


def _by_attributes(value: Any, length: int) -> list[Any] | None:
    """The components of an object that has them as attributes, such as `x`, `y` and `z`.

    An object that is also a sequence must hold the same numbers, or the attributes are not those.
    """
    for swizzle in component_names.SWIZZLES[:2]:
        with suppress(Exception):  # Any property may raise anything.
            components = [getattr(value, letter) for letter in swizzle[:length]]
            if not all(isinstance(each, Real | np.bool_) for each in components):
                continue
            if hasattr(value, "__len__") or _is_array_like(value):
                items = np.asarray(value)
                if items.tolist() == components or np.allclose(
                    np.sort(items), np.sort(components), equal_nan=True
                ):
                    return list(np.asarray(components, items.dtype))
            elif not any(hasattr(value, letter) for letter in swizzle[length:]):
                return components
    return None


def _quaternion_error(leaf: StridedField, index: _Index) -> DataError:
    given = "a quaternion, whose order is a convention"
    message = "give the shader's order, such as `(q.x, q.y, q.z, q.w)`"
    return _ambiguity_error(leaf, index, given, message)


def _vectors_as_matrix_error(leaf: StridedField, index: _Index) -> DataError:
    given = "a sequence of vectors that could be its columns or its rows"
    hint = "give `np.array(vectors).T` if they are columns, or `np.array(vectors)` if they are rows"
    return _ambiguity_error(leaf, index, given, hint)


def _ambiguity_error(leaf: StridedField, index: _Index, given: str, hint: str) -> DataError:
    message = f"{leaf.quoted(index[: leaf.rank])} was given {given}"
    return DataError(codes.WRONG_TYPE, message, help=hint)
