"""Reading and writing the fields of a layout in a buffer."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from shaderlayout.buffers.collect import Write
from shaderlayout.buffers.copying import Transfer, copy_all
from shaderlayout.buffers.encodings import Encoding, Numbers
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.value_forms import is_tensor, tensor_memory
from shaderlayout.diagnostics import DataError, codes


def raw_bytes(buffer: Any) -> Numbers:
    """Any contiguous buffer as an array of bytes, with no copy."""
    if is_tensor(buffer):
        buffer = tensor_memory(buffer, "the buffer")
    if isinstance(buffer, np.ndarray):  # `memoryview` refuses some structured arrays.
        is_flat, holds_objects = buffer.flags.c_contiguous, buffer.dtype.hasobject
        if is_flat and not holds_objects:
            return np.asarray(buffer).reshape(-1).view(np.uint8)
    else:
        try:
            memory = memoryview(buffer)
        except (TypeError, ValueError) as error:
            raise DataError(codes.INVALID_BUFFER, f"this is not a buffer: {error}") from None
        if memory.c_contiguous:
            return np.frombuffer(memory, np.uint8)
    raise DataError(codes.INVALID_BUFFER, "the buffer is not one contiguous run of bytes")


def check_writable(raw: Numbers, field: StridedField) -> None:
    if not raw.flags.writeable:
        message = f"cannot write {field.quoted()}: the buffer is read-only"
        raise DataError(codes.READ_ONLY_BUFFER, message, help="copy it with `bytearray(buffer)`")


def write(raw: Numbers, writes: Iterable[Write]) -> None:
    transfers = []
    for leaf, values in writes:
        if np.may_share_memory(values, raw):  # An earlier write could change it.
            values = values.copy()
        encoding = leaf.encoding
        encode = None if _is_as_stored(encoding, values) else encoding.encode
        target = leaf.stored(raw, values.shape)
        transfers.append(Transfer(target, values, encode, encoding.foreign_bits))
    with np.errstate(all="ignore"):
        copy_all(transfers)


def read(raw: Numbers, field: StridedField) -> Any:
    """A copy of a field's values: a dict for a struct, an array or a NumPy scalar for a leaf."""
    transfers: list[Transfer] = []
    result = _allocate(raw, field, transfers)
    copy_all(transfers)
    return result


def _allocate(raw: Numbers, field: StridedField, transfers: list[Transfer]) -> Any:
    """The result of `read`, with empty arrays, and a transfer added to `transfers` for each."""
    if field.is_struct:
        return {name: _allocate(raw, member, transfers) for name, member in field.members.items()}
    encoding, stored = field.encoding, field.stored(raw)
    if not field.shape:
        return encoding.decode(stored)[()]
    values = np.empty(field.shape, encoding.dtype)
    decode = None if _is_as_stored(encoding, values) else encoding.decode
    transfers.append(Transfer(values, stored, decode))
    return values


def _is_as_stored(encoding: Encoding, values: Numbers) -> bool:
    return encoding.is_plain and values.dtype == encoding.stored
