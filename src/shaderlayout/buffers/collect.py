"""From users' values to one checked array for each leaf. Nothing is written here."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from shaderlayout.buffers.component_order import as_plain
from shaderlayout.buffers.copying import first_marked, pieces
from shaderlayout.buffers.encodings import Integer, Normalized, Numbers, PackedNormalized
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.shaping import shaped
from shaderlayout.buffers.value_forms import (
    as_record,
    conversion_failure,
    dtypes_among,
    first_masked,
    is_sequence,
    levels,
)
from shaderlayout.diagnostics import Code, DataError, codes
from shaderlayout.diagnostics.wording import choices_hint, counted, listed
from shaderlayout.types.layouts import MatrixLayout

_Index = tuple[int, ...]
_ZEROS_HINT = '`pack(values, missing="zero")` makes the rest zero'
_NOT_REAL = (complex, np.complexfloating, np.timedelta64)


class Write(NamedTuple):
    """The numbers to store in one scalar, vector or matrix field."""

    leaf: StridedField
    values: Numbers


class CollectedValues:
    """A user's value as checked `writes`, one for each leaf, and its runtime array's `count`.

    If `partial`, members may be left out, and a mapping from indices picks an array's elements.
    If `fills_zeros`, members may be left out and fixed arrays cut short. A leaf then has either a
    whole write, filled up with zeros, or none.
    """

    def __init__(
        self,
        field: StridedField,
        value: object,
        *,
        partial: bool = False,
        fills_zeros: bool = False,
    ) -> None:
        self.writes: list[Write] = []
        self.count: int | None = None
        self._root = self._counted_by = field
        self._partial, self._fills_zeros = partial, fills_zeros
        with np.errstate(all="ignore"):
            self._add(field, value)

    def clear_unwritten(self) -> None:
        """Add a write of zeros for each leaf that was left out."""
        written = {write.leaf for write in self.writes}
        for leaf in self._root.leaves():
            shape = (self.count or 0, *leaf.shape[1:]) if leaf.is_open else leaf.shape
            if leaf not in written and 0 not in shape:
                zeros = np.broadcast_to(np.zeros((), leaf.encoding.dtype), shape)
                self.writes.append(Write(leaf, zeros))

    def _add(self, field: StridedField, value: Any) -> None:
        if self._partial and field.rank and (elements := self._elements(field, value)) is not None:
            for index, element in elements.items():
                self._add(field.at(operator.index(index)), element)
        elif field.is_struct:
            for name, column in self._columns(field, value, ()).items():
                self._add(field.members[name], column)
        elif (values := self._numbers(field, value)).size:
            _check_values(field, values)
            self.writes.append(Write(field, values))

    def _elements(self, field: StridedField, value: Any) -> Mapping[int, Any] | None:
        """An update's values by the index of their elements, or `None` if it has no such form."""
        if isinstance(value, Mapping):
            return value if all(isinstance(key, int | np.integer) for key in value) else None
        if field.is_struct and is_sequence(value) and as_record(value, ()) is None:
            self._check_length(field, len(value), ())
            return dict(enumerate(value))
        return None

    def _columns(self, field: StridedField, value: Any, index: _Index) -> Mapping[str, Any]:
        """A struct's values by member name. A sequence of records becomes one list for each."""
        if type(value) is dict and value.keys() == field.members.keys():
            return value
        if (record := as_record(value, field.members)) is not None:
            self._check_names(field, record, index)
            return record
        if len(index) == field.rank or not is_sequence(value):
            forms = (
                "a mapping" if len(index) == field.rank else "a mapping of arrays, or a sequence"
            )
            message = f"{field.quoted(index)} needs {forms}, not {reprlib.repr(value)}"
            hint = f"its members are {listed(field.members)}"
            raise DataError(codes.WRONG_TYPE, message, help=hint)
        self._check_length(field, len(value), index)
        rows = [self._columns(field, item, (*index, at)) for at, item in enumerate(value)]
        if not self._fills_zeros:
            return {name: [row[name] for row in rows] for name in field.needed_members}
        given = set().union(*rows)
        zeros: dict[str, object] = {
            # Bools take on the type of whatever numbers they are put among.
            name: {} if member.is_struct else np.zeros(member.shape[len(index) + 1 :], bool)
            for name, member in field.needed_members.items()
            if name in given
        }
        return {name: [row.get(name, zero) for row in rows] for name, zero in zeros.items()}

    def _check_names(self, field: StridedField, record: Mapping[Any, Any], index: _Index) -> None:
        for name in record:
            if name not in field.members:
                message = f"{field.quoted(index)} has no member `{name}`"
                hint = choices_hint(str(name), field.members)
                raise DataError(codes.UNKNOWN_MEMBER, message, help=hint)
        if not (self._partial or self._fills_zeros) and len(record) < len(field.members):
            needed = field.needed_members.items()
            if missing := [member.name(index) for name, member in needed if name not in record]:
                hint = f"{_ZEROS_HINT}, and `view(buffer).update` leaves it as it is"
                raise DataError(codes.MISSING_VALUE, f"no value for {listed(missing)}", help=hint)

    def _check_length(self, field: StridedField, length: int, index: _Index) -> None:
        is_open = field.is_open and not index
        if is_open and self.count is None:
            self.count, self._counted_by = length, field
        needed = self.count if is_open else field.lengths[len(index)]
        is_short = not is_open and length < field.lengths[len(index)]
        if length != needed and not (is_short and self._fills_zeros):
            why = f", as {self._counted_by.quoted()} has" if is_open else ""
            message = f"{field.quoted(index)} needs {counted(needed or 0, 'element')}{why}"
            hint = _ZEROS_HINT if is_short else None
            raise DataError(codes.WRONG_SHAPE, f"{message}, and was given {length}", help=hint)

    def _numbers(self, leaf: StridedField, value: Any) -> Numbers:
        value = as_plain(leaf, value)
        if (masked := first_masked(value, len(leaf.shape))) is not None:
            raise _masked_error(leaf, masked)
        if isinstance(leaf.encoding, PackedNormalized):
            value = _without_words(leaf, leaf.encoding, value)
        array = shaped(leaf, value, 0, self._fills_zeros)
        if array is None:
            raise self._shape_error(leaf, value, ())
        if leaf.is_open:
            self._check_length(leaf, len(array), ())
        if not array.size:
            return array
        if isinstance(leaf.encoding, Normalized) and array.dtype != leaf.encoding.stored:
            _refuse_stored_integers(leaf, value)
        kind = array.dtype.kind
        if kind in "mM":  # As objects, the finer units would turn into integers.
            index = (0,) * array.ndim
            raise _value_error(leaf, index, array[index], codes.WRONG_TYPE, "is not a real number")
        is_wide = isinstance(leaf.encoding, Integer) and leaf.encoding.stored.itemsize == 8
        if kind not in "biuf" or (kind == "f" and is_wide and isinstance(value, list | tuple)):
            # NumPy makes text of a list with some text in it, and rounds big integers to floats.
            objects = shaped(leaf, value, 0, self._fills_zeros, object)
            assert objects is not None
            return _from_objects(leaf, objects)
        return array

    def _shape_error(self, leaf: StridedField, value: Any, index: _Index) -> DataError:
        """The error for a value that gives no array of the right shape, at its innermost fault."""
        if len(index) < leaf.rank and isinstance(value, list | tuple):
            for at, item in enumerate(value):
                if shaped(leaf, item, len(index) + 1, self._fills_zeros) is None:
                    return self._shape_error(leaf, item, (*index, at))
        if failure := conversion_failure(value, len(leaf.shape)):
            return _conversion_error(leaf, index, failure)
        needed = [str(length) for length in leaf.shape[len(index) :]]
        if leaf.is_open and not index:
            needed[0] = "N" if self.count is None else str(self.count)
        shape = f"shape ({', '.join(needed)}{',' * (len(needed) == 1)})" if needed else "one number"
        try:
            found = np.asarray(value).shape
            given = f"shape {found}" if found else reprlib.repr(value)
        except (ValueError, TypeError):
            given = "sequences of different lengths"
        is_short = shaped(leaf, value, len(index), fills_zeros=True) is not None
        hint = _ZEROS_HINT if is_short else _matrix_hint(leaf)
        message = f"{leaf.quoted(index)} needs {shape}, and was given {given}"
        return DataError(codes.WRONG_SHAPE, message, help=hint)


def _matrix_hint(leaf: StridedField) -> str | None:
    matrix = leaf.element
    if not isinstance(matrix, MatrixLayout):
        return None
    if leaf.as_stored:
        vectors = counted(matrix.vector_count, matrix.major)
        return f"this matrix is stored as {vectors} of {matrix.vector_length}, which may be flat"
    return (
        "a matrix is given as [row, column], without padding; "
        'for numbers that are in the buffer\'s order, flat or not, pass `matrices="stored"`'
    )


def _from_objects(leaf: StridedField, objects: Numbers) -> Numbers:
    """Convert an array of Python objects: to exact integers for an integer leaf, else to floats."""
    is_integer = isinstance(leaf.encoding, Integer)
    result = np.empty(objects.shape, object if is_integer else np.float64)
    for index, item in np.ndenumerate(objects):
        if first_masked(item, 0) is not None:
            raise _masked_error(leaf, index)
        number = item[()] if isinstance(item, np.ndarray) else item
        if not isinstance(number, Number | np.bool_) or isinstance(number, _NOT_REAL):
            if failure := conversion_failure(item, 0):
                raise _conversion_error(leaf, index, failure)
            raise _value_error(leaf, index, item, codes.WRONG_TYPE, "is not a real number")
        try:
            result[index] = _exact_integer(number) if is_integer else _finite_float(number)
        except OverflowError:
            reason = f"is too large for {leaf.encoding.name}"
            raise _value_error(leaf, index, item, codes.VALUE_OUT_OF_RANGE, reason) from None
        except ValueError:
            reason = "is not a whole number"
            raise _value_error(leaf, index, item, codes.NOT_AN_INTEGER, reason) from None
    return result


def _exact_integer(number: Any) -> int:
    number = number.item() if isinstance(number, np.generic) else number
    if (whole := int(number)) != number:
        raise ValueError
    return whole


def _finite_float(number: Any) -> float:
    """A number as a float. Raises `OverflowError` where `float` would make it infinite."""
    if math.isinf(rounded := float(number)) and rounded != number:
        raise OverflowError
    return rounded


def _without_words(leaf: StridedField, encoding: PackedNormalized, value: Any) -> Any:
    """A packed attribute's value, with words that are already packed taken apart."""
    dtypes = {each for level in levels(value, len(leaf.shape)) for each in dtypes_among(*level)}
    if encoding.has_bytes and np.dtype(np.uint8) in dtypes:
        message = f"{leaf.quoted()} was given bytes, whose order could be `r g b a` or `b g r a`"
        hint = 'give `colors / 255` for the first, or `colors.view("<u4")[..., 0]` for the second'
        raise DataError(codes.WRONG_TYPE, message, help=hint)
    if encoding.stored in dtypes:
        with suppress(ValueError):  # A ragged list is a wrong shape, which is reported later.
            if (words := np.asarray(value)).dtype == encoding.stored and words.ndim == leaf.rank:
                return encoding.decode(words[..., None] if len(leaf.shape) > leaf.rank else words)
    return value


def _refuse_stored_integers(leaf: StridedField, value: Any) -> None:
    """Refuse a list that mixes stored integers with fractions: a 1 would change its meaning."""
    stored = leaf.encoding.stored
    if any(stored in dtypes_among(*level) for level in levels(value, len(leaf.shape))):
        message = f"{leaf.quoted()} was given a mix of stored {stored} numbers and fractions"
        raise DataError(codes.WRONG_TYPE, message, help="give them all in one form")


def _conversion_error(leaf: StridedField, index: _Index, failure: Exception) -> DataError:
    reason = f"{type(failure).__name__}: {failure}"
    message = f"{leaf.quoted(index)} cannot become a NumPy array: {reason}"
    return DataError(codes.WRONG_TYPE, message)


def _masked_error(leaf: StridedField, index: _Index) -> DataError:
    hint = "choose what to store there, with `array.filled(value)`"
    return DataError(codes.MISSING_VALUE, f"{leaf.quoted(index)} is masked", help=hint)


def _check_values(leaf: StridedField, values: Numbers) -> None:
    if leaf.encoding.holds_all(values.dtype):
        return
    for start, piece in pieces(values):
        if unstorable := leaf.encoding.unstorable(piece):
            index = first_marked(start, unstorable.where)
            raise _value_error(leaf, index, values.item(index), unstorable.code, unstorable.reason)


def _value_error(
    leaf: StridedField, index: _Index, value: object, code: Code, reason: str
) -> DataError:
    is_huge = isinstance(value, int) and value.bit_length() > 256  # Python may refuse to print it.
    shown = "a huge number" if is_huge else reprlib.repr(value)
    return DataError(code, f"{leaf.quoted(index)} is {shown}, which {reason}")
