"""How one number is stored: which values fit, and the way to its bits and back."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderlayout.diagnostics import Code, codes
from shaderlayout.diagnostics.wording import article
from shaderlayout.types.layouts import Bits, PointerLayout, ScalarLayout

Numbers = NDArray[Any]


class Unstorable(NamedTuple):
    """Values that cannot be stored: a mask of them, and a `reason` to follow "is 300, which"."""

    where: Numbers
    code: Code
    reason: str


class Encoding:
    """The conversion between one scalar type's values and its stored bits.

    `stored` is the type of the bits in a buffer, and `dtype` that of the values read from it.
    Where `is_plain`, NumPy can work on the stored numbers as they are. `foreign_bits` are those
    of the stored number that belong to other members. `letter` is the `struct` module's format.
    """

    name: str
    stored: np.dtype[Any]
    dtype: np.dtype[Any]
    is_plain = True
    foreign_bits = 0
    letter: str | None = None

    def holds_all(self, given: np.dtype[Any]) -> bool:
        """Whether every value of a type fits, so that none needs checking."""
        return bool(np.can_cast(given, self.dtype))

    def unstorable(self, values: Numbers) -> Unstorable | None:
        raise NotImplementedError

    def encode(self, values: Numbers) -> Numbers:
        return values.astype(self.stored)

    def decode(self, stored: Numbers) -> Numbers:
        return stored.astype(self.dtype)


class Integer(Encoding):
    def __init__(self, signed: bool, size: int) -> None:
        self.name = f"{'i' if signed else 'u'}{8 * size}"
        self.stored = self.dtype = np.dtype(f"<{self.name[0]}{size}")
        self.least, self.most = _integer_range(signed, 8 * size)
        self.letter = ("bhiq" if signed else "BHIQ")[size.bit_length() - 1]

    def unstorable(self, values: Numbers) -> Unstorable | None:
        if values.dtype.kind == "f" and (fraction := values != np.floor(values)).any():
            return Unstorable(fraction, codes.NOT_AN_INTEGER, "is not a whole number")
        if self.least <= _exact(values.min()) and _exact(values.max()) <= self.most:
            return None
        exact = np.vectorize(_exact, otypes=[object])(values)
        reason = f"is outside the range of {self.name}, {self.least} to {self.most}"
        return Unstorable(
            (exact < self.least) | (exact > self.most), codes.VALUE_OUT_OF_RANGE, reason
        )


def _exact(whole: np.number[Any]) -> float:
    """A NumPy number as a Python one, which compares exactly; NumPy rounds 2**63 - 1 up."""
    return float(whole) if whole in (np.inf, -np.inf) else int(whole)


def _integer_range(signed: bool, width: int) -> tuple[int, int]:
    least = -(1 << width - 1) if signed else 0
    return least, least + (1 << width) - 1


class Bool(Integer):
    """A bool, written as 0 or 1. Any nonzero bits read as true, as they do in a shader."""

    def __init__(self, size: int) -> None:
        super().__init__(False, size)
        self.name, self.dtype, self.most = "bool", np.dtype(bool), 1

    def encode(self, values: Numbers) -> Numbers:
        return values.astype(bool, copy=False).astype(self.stored)


class BitField(Integer):
    is_plain = False

    def __init__(self, unit: Integer, bits: Bits) -> None:
        size, is_bool = unit.stored.itemsize, isinstance(unit, Bool)
        self.name = f"{article(str(bits.width))} {bits.width}-bit field"
        self.stored, self.dtype = np.dtype(f"<u{size}"), unit.dtype
        self.least, self.most = _integer_range(unit.least < 0, 1 if is_bool else bits.width)
        own_bits = (1 << bits.width) - 1 << bits.offset
        self.foreign_bits = (1 << 8 * size) - 1 - own_bits
        self._own_bits = self.stored.type(own_bits)
        self._bits = bits
        self._unit = unit.stored

    def holds_all(self, given: np.dtype[Any]) -> bool:
        return False

    def encode(self, values: Numbers) -> Numbers:
        unsigned = values.astype(self._unit).view(self.stored)
        return np.asarray(unsigned << self.stored.type(self._bits.offset) & self._own_bits)

    def decode(self, stored: Numbers) -> Numbers:
        """Shift the field up to the top bit and down again, which extends its sign."""
        spare = 8 * self.stored.itemsize - self._bits.width
        at_top = np.asarray(stored << self.stored.type(spare - self._bits.offset))
        return np.asarray(at_top.view(self._unit) >> self._unit.type(spare)).astype(self.dtype)


class Float(Encoding):
    """An IEEE float. Values are rounded, but a finite one never becomes an infinity."""

    def __init__(self, size: int) -> None:
        self.name = f"f{8 * size}"
        self.stored = self.dtype = np.dtype(f"<f{size}")
        self.letter = {2: "e", 4: "f", 8: "d"}[size]

    def holds_all(self, given: np.dtype[Any]) -> bool:
        return super().holds_all(given) or (given.kind in "iu" and self.stored.itemsize > 2)

    def unstorable(self, values: Numbers) -> Unstorable | None:
        infinite = np.isinf(values.astype(self.stored))
        if infinite.any() and (lost := infinite & np.isfinite(values)).any():
            return Unstorable(lost, codes.VALUE_OUT_OF_RANGE, f"is too large for {self.name}")
        return None


class SmallFloat(Encoding):
    """A float that NumPy lacks, converted through a table of all its values."""

    is_plain = False

    def __init__(self, name: str, exponent_bits: int, fraction_bits: int, infinite: bool) -> None:
        self.name = name
        self.stored = np.dtype(f"<u{(exponent_bits + fraction_bits + 1) // 8}")
        self.dtype = np.dtype(np.float32)
        self._exponent_bits, self._fraction_bits = exponent_bits, fraction_bits
        self._sign = 1 << exponent_bits + fraction_bits
        self._nan = self._sign - 1
        self._infinite = infinite
        self._first_special = self._sign - (1 << fraction_bits) if infinite else self._nan

    @cached_property
    def _magnitudes(self) -> Numbers:
        """The value of each positive bit pattern, with the first non-finite one as if finite."""
        exponent, fraction = np.divmod(np.arange(self._first_special + 1), 1 << self._fraction_bits)
        significand = fraction + np.where(exponent > 0, 1 << self._fraction_bits, 0)
        bias = (1 << self._exponent_bits - 1) - 1
        return np.asarray(
            significand * 2.0 ** (np.maximum(exponent, 1) - bias - self._fraction_bits)
        )

    @cached_property
    def _midpoints(self) -> Numbers:
        return np.asarray((self._magnitudes[:-1] + self._magnitudes[1:]) / 2)

    @cached_property
    def _values(self) -> Numbers:
        positive = np.full(self._sign, np.nan, self.dtype)
        positive[: self._first_special] = self._magnitudes[:-1]
        if self._infinite:
            positive[self._first_special] = np.inf
        return np.concatenate([positive, -positive])

    def _nearest_code(self, values: Numbers) -> Numbers:
        magnitude = np.abs(values.astype(np.float64))
        down, up = (np.searchsorted(self._midpoints, magnitude, side) for side in ("left", "right"))
        return np.where(down % 2, up, down)  # They differ only in a tie, which goes to the even.

    def holds_all(self, given: np.dtype[Any]) -> bool:
        return False

    def unstorable(self, values: Numbers) -> Unstorable | None:
        special = ~np.isfinite(values) if self._infinite else np.isnan(values)
        if (lost := (self._nearest_code(values) == self._first_special) & ~special).any():
            return Unstorable(lost, codes.VALUE_OUT_OF_RANGE, f"is too large for {self.name}")
        return None

    def encode(self, values: Numbers) -> Numbers:
        code = np.where(np.isnan(values), self._nan, self._nearest_code(values))
        return np.asarray(code + np.signbit(values) * self._sign).astype(self.stored)

    def decode(self, stored: Numbers) -> Numbers:
        return np.asarray(self._values[stored])


class Normalized(Encoding):
    """A normalized vertex attribute. Integers of exactly the stored type are not scaled."""

    is_plain = False

    def __init__(self, signed: bool, size: int) -> None:
        self.name = f"{'s' if signed else 'u'}norm{8 * size}"
        self.stored, self.dtype = Integer(signed, size).stored, np.dtype(np.float32)
        self._least = -1 if signed else 0
        self._steps: int | Numbers = _integer_range(signed, 8 * size)[1]

    def holds_all(self, given: np.dtype[Any]) -> bool:
        return given == self.stored

    def _scaled(self, values: Numbers) -> Numbers:
        return np.asarray(np.rint(values.astype(np.float64) * self._steps))

    def unstorable(self, values: Numbers) -> Unstorable | None:
        scaled = self._scaled(values)
        if (inside := (scaled >= self._least * self._steps) & (scaled <= self._steps)).all():
            return None
        reason = f"is outside the range of {self.name}, {self._least} to 1"
        return Unstorable(~inside, codes.VALUE_OUT_OF_RANGE, reason)

    def encode(self, values: Numbers) -> Numbers:
        return values if values.dtype == self.stored else self._scaled(values).astype(self.stored)

    def decode(self, stored: Numbers) -> Numbers:
        return np.asarray(np.maximum(stored / self._steps, self._least), self.dtype)


class PackedNormalized(Normalized):
    """A vertex attribute whose unsigned normalized components are bit fields of one 32-bit word.

    `shifts` and `widths` place each component. The word is stored with a last axis of stride 0,
    so each component sees all of it, and each writes all of it.
    """

    def __init__(self, name: str, shifts: Sequence[int], widths: Sequence[int]) -> None:
        super().__init__(False, 4)
        self.name, self.component_count, self.has_bytes = name, len(shifts), widths[0] == 8
        self._shifts = np.array(shifts, self.stored).squeeze()
        self._steps = np.array([(1 << width) - 1 for width in widths], self.stored).squeeze()

    def holds_all(self, given: np.dtype[Any]) -> bool:
        return False

    def encode(self, values: Numbers) -> Numbers:
        fields = np.asarray(self._scaled(values).astype(self.stored) << self._shifts)
        if self.component_count == 1:
            return fields
        return np.broadcast_to(np.bitwise_or.reduce(fields, -1, keepdims=True), values.shape)

    def decode(self, stored: Numbers) -> Numbers:
        return super().decode(stored >> self._shifts & self._steps)


_SMALL_FLOATS = {"bf16": (8, 7, True), "f8e4m3": (4, 3, False), "f8e5m2": (5, 2, True)}


def encoding_of(layout: ScalarLayout | PointerLayout, bits: Bits | None = None) -> Encoding:
    if isinstance(layout, PointerLayout):
        return _encoding("uint", layout.size)
    scalar = layout.scalar
    whole = _encoding(scalar.name if scalar.name in _SMALL_FLOATS else scalar.kind, layout.size)
    return BitField(whole, bits) if bits and isinstance(whole, Integer) else whole


@cache
def _encoding(kind: str, size: int) -> Encoding:
    if kind in _SMALL_FLOATS:
        return SmallFloat(kind, *_SMALL_FLOATS[kind])
    if kind == "bool":
        return Bool(size)
    return Float(size) if kind == "float" else Integer(kind == "int", size)
