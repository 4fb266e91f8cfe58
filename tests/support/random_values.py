"""Random values for a declared type, made without looking at any layout."""

import numpy as np

from shaderlayout.types import Array, Matrix, Pointer, Struct, Vector
from shaderlayout.types.spelling import join


def numpy_type(scalar):
    if isinstance(scalar, Pointer):
        return np.dtype("u8")
    return np.dtype(bool if scalar.kind == "bool" else f"{scalar.name[0]}{scalar.size}")


def random_columns(type, rng, count=3, shape=()):
    """As `unpack` gives them: arrays of structs are mappings of arrays."""
    match type:
        case Struct():
            return {f.name: random_columns(f.type, rng, count, shape) for f in type.fields}
        case Array():
            length = count if type.length is None else type.length
            return random_columns(type.element, rng, count, (*shape, length))
        case Matrix():
            return random_columns(type.scalar, rng, count, (*shape, type.rows, type.columns))
        case Vector():
            return random_columns(type.scalar, rng, count, (*shape, type.length))
    dtype = numpy_type(type)
    if dtype.kind in "iu":
        return np.asarray(rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype))[()]
    numbers = rng.integers(0, 2, shape) if dtype.kind == "b" else rng.uniform(-100, 100, shape)
    return np.asarray(numbers, dtype)[()]


def as_lists(type, columns, index=()):
    """The same values as plain Python: arrays of structs are lists of dicts."""
    if isinstance(type, Struct):
        return {f.name: as_lists(f.type, columns[f.name], index) for f in type.fields}
    if isinstance(type, Array):
        leaf = columns
        while isinstance(leaf, dict):
            leaf = next(iter(leaf.values()))
        length = leaf.shape[len(index)]
        return [as_lists(type.element, columns, (*index, at)) for at in range(length)]
    return np.asarray(columns)[index].tolist()


def numbers(type, value, path=""):
    """The path, scalar type and value of each number in `as_lists`. `m[c][r]` is as in GLSL."""
    match type:
        case Struct():
            for field in type.fields:
                yield from numbers(field.type, value[field.name], join(path, field.name))
        case Matrix():
            for row, column in np.ndindex(type.rows, type.columns):
                yield f"{path}[{column}][{row}]", type.scalar, value[row][column]
        case Array() | Vector():
            element = type.element if isinstance(type, Array) else type.scalar
            for index, item in enumerate(value):
                yield from numbers(element, item, f"{path}[{index}]")
        case _:
            yield path, type, value


def assert_same(found, expected):
    """Equal names, shapes, types and values."""
    if isinstance(expected, dict):
        assert list(found) == list(expected)
        for name in expected:
            assert_same(found[name], expected[name])
    else:
        assert isinstance(found, np.ndarray if np.ndim(expected) else np.generic)
        np.testing.assert_array_equal(found, expected, strict=True)
