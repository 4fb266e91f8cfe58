"""A live view of a buffer by its members' names."""

import operator
from collections.abc import Iterator, KeysView
from itertools import islice
from types import EllipsisType
from typing import Any

import numpy as np

from shaderlayout.buffers import access
from shaderlayout.buffers.collect import CollectedValues
from shaderlayout.buffers.encodings import Numbers
from shaderlayout.buffers.fields import StridedField
from shaderlayout.diagnostics import NotFoundError, codes
from shaderlayout.diagnostics.wording import printable
from shaderlayout.types.numbers import round_up
from shaderlayout.types.packable import short_traceback
from shaderlayout.types.paths import ByteRange

_COPY_ALIGNMENT = 4  # WebGPU's `writeBuffer` and Vulkan's `vkCmdUpdateBuffer` both ask for it.
_MOST_LINES = 60
_MOST_ELEMENTS = 8  # Of a longer array, only the first and last few are printed.
_EDGE_ELEMENTS = 2


class View:
    """A struct, or an array, in a buffer. Index it by name, by number or by slice.

    Indexing gives another view until it reaches numbers. Those come as a NumPy array over the
    buffer itself, or as a NumPy scalar. Assignments are checked as `pack` checks them.
    """

    __slots__ = ("_field", "_raw", "_start")  # Or `view.time = 1` would quietly write nothing.

    def __init__(self, raw: Numbers, start: int, field: StridedField) -> None:
        self._raw, self._start, self._field = raw, start, field

    def _select(self, key: Any) -> StridedField:
        field = self._field
        if isinstance(key, str):
            return field.member(key)
        if key is Ellipsis:
            return field
        if field.rank and isinstance(key, slice | int | np.integer):
            return field.at(key if isinstance(key, slice) else operator.index(key))
        message = f"{field.quoted()} cannot be indexed with {key!r}"
        raise NotFoundError(codes.INVALID_MEMBER_PATH, message)

    @short_traceback
    def __getitem__(self, key: str | int | slice | EllipsisType) -> Any:
        field = self._select(key)
        if field.is_struct or (field.rank and not field.encoding.is_plain):
            return View(self._raw, self._start, field)
        if field.shape and field.encoding.is_plain:
            return field.stored(self._raw)
        value = access.read(self._raw, field)
        if field.shape:
            value.flags.writeable = False  # It is a copy, so a write to it would be lost.
        return value

    @short_traceback
    def __setitem__(self, key: str | int | slice | EllipsisType, value: object) -> None:
        self._write(self._select(key), value, partial=False)

    @short_traceback
    def update(self, values: object) -> ByteRange:
        """Write the members that are given, and tell which bytes of the buffer to upload.

        `{"lights": {2: {"color": ...}}}` picks elements. The range is widened to multiples of 4.
        """
        spans = [leaf.byte_span() for leaf in self._write(self._field, values, partial=True)]
        if not spans:
            return ByteRange(0, 0)
        start = self._start + min(first for first, _ in spans)
        start -= start % _COPY_ALIGNMENT
        end = round_up(self._start + max(last for _, last in spans), _COPY_ALIGNMENT)
        return ByteRange(start, min(end, self._start + len(self._raw)) - start)

    def _write(self, field: StridedField, value: object, *, partial: bool) -> list[StridedField]:
        access.check_writable(self._raw, field)
        writes = CollectedValues(field, value, partial=partial).writes
        access.write(self._raw, writes)
        return [leaf for leaf, _ in writes]

    def unpack(self) -> Any:
        """A copy of the values."""
        return access.read(self._raw, self._field)

    def keys(self) -> KeysView[str]:
        return self._field.members.keys()

    def __len__(self) -> int:
        return self._field.lengths[0] if self._field.rank else len(self._field.members)

    def __iter__(self) -> Iterator[Any]:
        """An array's elements, or a struct's names."""
        return map(self.__getitem__, range(len(self))) if self._field.rank else iter(self.keys())

    def __contains__(self, name: object) -> bool:
        return name in self._field.members

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Numbers:
        if self._field.is_struct or copy is False:
            raise ValueError(f"{self._field.quoted()} is not one array over the buffer")
        return np.asarray(self.unpack(), dtype)

    def __repr__(self) -> str:
        lengths = "".join(f"[{length}]" for length in self._field.lengths)
        title = f"<View {self._field.element.bare}{lengths} at {self._start + self._field.offset}>"
        lines = list(islice(_value_lines(self._raw, self._field), _MOST_LINES + 1))
        if len(lines) > _MOST_LINES:
            lines[-1] = "..."
        return "\n  ".join(map(printable, [title, *lines]))


def _value_lines(raw: Numbers, field: StridedField) -> Iterator[str]:
    """A line for each scalar, vector and matrix. Only the numbers that are printed are read."""
    if all(0 in leaf.shape for leaf in field.leaves()):
        return
    if field.rank:
        indices: list[int | None] = [*range(min(field.lengths[0], _MOST_ELEMENTS))]
        if field.lengths[0] > _MOST_ELEMENTS:
            indices[_EDGE_ELEMENTS:] = [None, *range(-_EDGE_ELEMENTS, 0)]
        for index in indices:
            yield from ["..."] if index is None else _value_lines(raw, field.at(index))
    elif field.is_struct:
        for member in field.members.values():
            yield from _value_lines(raw, member)
    else:
        value = np.asarray(access.read(raw, field))
        text = np.array2string(value, separator=", ", formatter={"all": str}, threshold=64)
        yield f"{field.name() or 'value'} = {' '.join(text.split())}"
