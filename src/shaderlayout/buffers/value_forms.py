"""Telling apart the forms that users' values come in: records, sequences and arrays."""

import dataclasses
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from shaderlayout.buffers.copying import first_marked
from shaderlayout.buffers.encodings import Numbers
from shaderlayout.diagnostics import DataError, codes

# Anything else with a `__float__` could drop an imaginary part or a mask when it is converted.
PLAIN_DTYPES = frozenset(map(np.dtype, "?bBhHiIlLqQefd"))
PLAIN_NUMBERS = frozenset((bool, int, float, *(dtype.type for dtype in PLAIN_DTYPES)))

# DLPack's device types: the CPU, pinned memory of CUDA and of ROCm, and CUDA's managed memory.
_HOST_DEVICES = (1, 3, 11, 13)


def as_record(value: Any, members: Container[str]) -> Mapping[Any, Any] | None:
    """A value's parts by name, if it has names. A structured array's filler is left out."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, np.ndarray | np.void):
        if (names := value.dtype.names) is None:
            return None
        kept = [name for name in names if name in members or not _is_filler(value.dtype, name)]
        return {name: value[name] for name in kept}
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    return dict(value) if hasattr(value, "keys") else None


def _is_filler(dtype: np.dtype[Any], name: str) -> bool:
    """Whether a field holds no value: it is raw bytes, or has a name such as `__padding`."""
    field = dtype[name].base
    return name.startswith("__") or (field.kind == "V" and field.names is None)


def is_tensor(value: object) -> bool:
    """Whether it is another library's array that offers DLPack."""
    return hasattr(type(value), "__dlpack__") and not isinstance(value, np.ndarray)


def tensor_values(tensor: Any, subject: str) -> Numbers:
    """A DLPack object's numbers, by its own conversion if it has one: that knows more types."""
    if hasattr(tensor, "__array__"):
        with suppress(Exception):
            return np.asarray(tensor)
    return tensor_memory(tensor, subject)


def tensor_memory(tensor: Any, subject: str) -> Numbers:
    """A DLPack object as an array over the same memory. `subject` names it in an error."""
    hint = None
    try:
        if tensor.__dlpack_device__()[0] in _HOST_DEVICES:
            return np.from_dlpack(tensor)
        problem = "is in a device's memory, which the CPU cannot read"
        hint = "copy it first, as with PyTorch's `cpu()` or CuPy's `get()`"
    except MemoryError:
        raise
    except Exception as error:  # Another library's array may raise anything.
        problem = f"cannot become a NumPy array: {type(error).__name__}: {error}"
    raise DataError(codes.WRONG_TYPE, f"{subject} {problem}", help=hint)


def is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def first_masked(value: Any, depth: int) -> tuple[int, ...] | None:
    """The index of the first number that a mask hides, under at most `depth` levels of lists.

    `np.asarray` would drop the mask, and give whatever lies beneath it.
    """
    if "numpy.ma" not in sys.modules or not _holds_masked_array(value, depth):
        return None
    if isinstance(value, np.ma.MaskedArray):
        mask = np.ma.getmaskarray(value)
        is_masked = mask.dtype == bool and mask.any()
        return first_marked((0,) * mask.ndim, mask) if is_masked else None
    found = ((at, first_masked(item, depth - 1)) for at, item in enumerate(value))
    return next(((at, *inner) for at, inner in found if inner is not None), None)


def _holds_masked_array(value: Any, depth: int) -> bool:
    types = (each for _, types in levels(value, depth) for each in types)
    return any(issubclass(each, np.ma.MaskedArray) for each in types)


def levels(value: Any, depth: int) -> Iterator[tuple[list[Any], set[type]]]:
    """The items at each level of nested sequences, down to `depth`, with the set of their types.

    Looking at the types of a whole level at once makes a long list cheap to search.
    """
    level = [value]
    while True:
        types = set(map(type, level))
        yield level, types
        lists = {each for each in types if issubclass(each, Sequence)}
        if not (depth and lists):
            return
        outer = level if lists == types else [item for item in level if type(item) in lists]
        level, depth = list(chain.from_iterable(outer)), depth - 1


def dtypes_among(items: list[Any], types: set[type]) -> set[np.dtype[Any]]:
    """The dtypes of NumPy's arrays and scalars among the items of one of the `levels`."""
    found = {np.dtype(each) for each in types if issubclass(each, np.number)}
    if np.ndarray in types:
        found |= {item.dtype for item in items if type(item) is np.ndarray}
    return found


def conversion_failure(value: Any, depth: int) -> Exception | None:
    """The error of the first array, under at most `depth` lists, that refuses to convert."""
    if isinstance(value, list | tuple):
        failures = (conversion_failure(item, depth - 1) for item in value if depth)
        return next(filter(None, failures), None)
    try:
        np.asarray(value)
    except Exception as error:
        return error
    return None
