"""The forms that users' values come in, and how each becomes a mapping or an array."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache, reduce
from operator import iadd
from typing import Any

import numpy as np

from shaderlayout.buffers.copying import first_marked
from shaderlayout.buffers.dtypes import PADDED_VALUE
from shaderlayout.buffers.encodings import Numbers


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
    """Raw bytes, or a reserved name such as pygfx's `__padding` and `__meta_`."""
    field = dtype[name].base
    return name.startswith("__") or (field.kind == "V" and field.names is None)


def is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def glm_kind(value: object) -> str | None:
    """`vec`, `mat`, `quat` or `array` for one of PyGLM's objects."""
    cls: type = type(value)
    return _glm_kind(cls)


@lru_cache
def _glm_kind(cls: type) -> str | None:
    for base in cls.__mro__:
        if base.__module__ in ("glm", "pyglm.glm"):
            return next((k for k in ("vec", "mat", "quat", "array") if k in base.__name__), None)
    return None


class QuaternionGiven(TypeError):
    """PyGLM lists `w` first and most shaders keep it last, so either order would be a guess."""


def first_masked(value: Any, depth: int) -> tuple[int, ...] | None:
    """The index of the first number that a mask hides, under at most `depth` levels of lists.

    `np.asarray` would drop the mask, and give whatever lies beneath it.
    """
    if "numpy.ma" not in sys.modules or not _holds_masked_array(value, depth):
        return None
    if isinstance(value, np.ma.MaskedArray):
        mask = as_array(np.ma.getmaskarray(value), 0)
        is_masked = mask.dtype == bool and mask.any()
        return first_marked((0,) * mask.ndim, mask) if is_masked else None
    found = ((at, first_masked(item, depth - 1)) for at, item in enumerate(value))
    return next(((at, *inner) for at, inner in found if inner is not None), None)


def _holds_masked_array(value: Any, depth: int) -> bool:
    """Goes by the types of a whole level at once, so that long lists cost little."""
    level = [value]
    for _ in range(depth + 1):
        types = set(map(type, level))
        if any(issubclass(each, np.ma.MaskedArray) for each in types):
            return True
        lists = {each for each in types if issubclass(each, Sequence)}
        if not lists:
            break
        outer = level if lists == types else [item for item in level if type(item) in lists]
        level = reduce(iadd, outer, [])
    return False


def as_array(value: Any, rank: int, dtype: type | None = None) -> Numbers:
    """`rank` levels of lists may lie around PyGLM's objects. Raises `ValueError` if ragged."""
    if type(value) is not np.ndarray and ("glm" in sys.modules or "pyglm" in sys.modules):
        value = _without_glm(value, rank)
    array = np.asarray(value, dtype)
    while array.dtype.names and (unwrapped := _from_own_dtype(array)) is not None:
        array = unwrapped
    return array


def _without_glm(value: Any, rank: int) -> Any:
    if isinstance(value, list | tuple):
        return [_without_glm(item, rank - 1) for item in value] if rank else value
    if isinstance(value, float | int | np.ndarray) or (kind := glm_kind(value)) is None:
        return value
    if kind == "array":
        kind = glm_kind(value[0]) if len(value) else None
    if kind == "quat":
        raise QuaternionGiven
    array = np.asarray(value)
    # A column is contiguous. Releases differ in whether their buffer makes it the last axis.
    is_by_column = kind == "mat" and array.strides[-1] == array.itemsize
    return array.swapaxes(-1, -2) if is_by_column else array


def _from_own_dtype(array: Numbers) -> Numbers | None:
    """The numbers in one of the records that our dtypes make of a matrix or a padded element."""
    fields = as_record(array, ()) or {}
    if list(fields) == [PADDED_VALUE]:
        return np.asarray(fields[PADDED_VALUE])
    for major, axis in (("column", -1), ("row", -2)):
        if fields and list(fields) == [f"{major}{index}" for index in range(len(fields))]:
            return np.stack(list(fields.values()), axis)
    return None
