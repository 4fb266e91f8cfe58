"""The calls that move values into and out of a buffer, for layouts, blocks and vertex buffers.

The work is done in `buffers`, a layer above. It is imported on first use, since it loads NumPy.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, cast, overload

from shaderlayout.diagnostics import DataError, Error, LayoutError, codes
from shaderlayout.types.numbers import round_up

if TYPE_CHECKING:
    import numpy as np

    from shaderlayout.buffers.plan import PackingPlan
    from shaderlayout.buffers.view import View
    from shaderlayout.types.layouts import Layout

Matrices = Literal["rows", "stored"]
Missing = Literal["error", "zero"]

_Out = TypeVar("_Out")
_Function = TypeVar("_Function", bound=Callable[..., Any])


def short_traceback(function: _Function) -> _Function:
    """Make the traceback of each `Error` from a public function end at the line that called it."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except Error as error:
            _drop_traceback(error)
            raise

    return cast(_Function, call)


def _drop_traceback(error: Error) -> None:
    """Forget the frames that an error has passed. A bare `raise` then adds none of its own."""
    if error.__traceback__:
        error.__traceback__.tb_next = None  # Python 3.10 raises again with this first entry.
    error.__traceback__ = None


def natural_number(number: int, what: str, least: int = 0) -> int:
    """An argument as Python's own `int`, since arithmetic on one of NumPy's would wrap."""
    with suppress(TypeError):
        if (whole := operator.index(number)) >= least:
            return whole
    message = f"{what} must be a whole number of at least {least}, not {number!r}"
    raise DataError(codes.INVALID_ARGUMENT, message)


class Sizes(NamedTuple):
    """A layout's size with an empty runtime array (`least`), and that array's start and stride."""

    least: int
    start: int = 0
    stride: int | None = None

    @staticmethod
    def of(layout: Layout, size: int) -> Sizes:
        from shaderlayout.types.layouts import runtime_array

        found = runtime_array(layout)
        return Sizes(size, found[0], found[1].stride) if found else Sizes(size)

    def require_array(self) -> Sizes:
        if self.stride is None:
            message = f"there is no runtime array to count: the size is always {self.least}"
            raise LayoutError(codes.NO_RUNTIME_ARRAY, message)
        return self

    def for_count(self, count: int) -> int:
        return max(self.least, self.start + count * (self.stride or 0))

    def count_in(self, size: int) -> int:
        return max(0, size - self.start) // self.stride if self.stride else 0


class Packable:
    """Something that turns values into its bytes and back.

    A struct's value is a mapping. A matrix is `[row, column]`, unless `matrices="stored"`.
    """

    def _packed_as(self) -> tuple[Layout, int]:
        """The layout, and the bytes that it takes when a runtime array is empty."""
        raise NotImplementedError

    @cached_property
    def _plan(self) -> PackingPlan:
        from shaderlayout.buffers.plan import PackingPlan

        return PackingPlan(*self._packed_as())

    @overload
    def pack(
        self, values: object, out: None = None, *, matrices: Matrices = ..., missing: Missing = ...
    ) -> bytearray: ...
    @overload
    def pack(
        self,
        values: object,
        out: _Out,
        offset: int = 0,
        *,
        matrices: Matrices = ...,
        missing: Missing = ...,
    ) -> _Out: ...
    def pack(
        self,
        values: object,
        out: Any = None,
        offset: int = 0,
        *,
        matrices: Matrices = "rows",
        missing: Missing = "error",
    ) -> Any:
        """The values as bytes, with zeros for padding.

        matrices  "rows": a matrix is `[row, column]`, as in mathematics, and the shader's `m * v`
                  is NumPy's `m @ v`. "stored": its numbers are already in the buffer's order, flat
                  or nested, as in a program that uploads `m.tobytes()`.
        missing   "zero": members may be left out, and fixed arrays cut short. The rest is zero.
        out       a buffer to write into, at `offset`. Every member is written, and no padding.

        If a value or the buffer does not fit, an `Error` is raised and nothing is written.
        """
        try:  # `short_traceback` would add a tenth to the time of a small pack.
            if matrices == "rows" and missing == "error":
                pack = self._plan.pack
            else:
                pack = self._plan.variant(matrices, missing).pack
            return pack(values, out, offset)
        except Error as error:
            _drop_traceback(error)
            raise

    @short_traceback
    def unpack(
        self,
        buffer: object,
        offset: int = 0,
        *,
        count: int | None = None,
        matrices: Matrices = "rows",
    ) -> Any:
        """A copy of a buffer's values. A runtime array has `count` elements, or all that fit.

        A matrix is `[row, column]`. With `matrices="stored"`, `m[i]` is its i-th stored vector.
        """
        return self._plan.variant(matrices).unpack(buffer, offset, count)

    @short_traceback
    def view(
        self,
        buffer: object,
        offset: int = 0,
        *,
        count: int | None = None,
        matrices: Matrices = "rows",
    ) -> View:
        """Like `unpack`, but nothing is copied, and assignments go through to the buffer."""
        return self._plan.variant(matrices).view(buffer, offset, count)

    @property
    @short_traceback
    def dtype(self) -> np.dtype[Any]:
        """A structured dtype with these very bytes. An `Error` says why if there is none."""
        return self._plan.dtype

    @property
    @short_traceback
    def element_dtype(self) -> np.dtype[Any]:
        """The dtype of one element of the runtime array, a whole stride long."""
        return self._plan.element_dtype

    @short_traceback
    def size_for(self, count: int) -> int:
        """The bytes to allocate for a runtime array of `count` elements, and all before it."""
        sizes = Sizes.of(*self._packed_as()).require_array()
        return sizes.for_count(natural_number(count, "`count`"))

    @short_traceback
    def count_for(self, size: int) -> int:
        """How many elements of the runtime array a shader finds in a buffer of `size` bytes."""
        sizes = Sizes.of(*self._packed_as()).require_array()
        if natural_number(size, "`size`") < sizes.least:
            message = f"{size} bytes are too few: with no element the size is {sizes.least}"
            raise DataError(codes.SHORT_BUFFER, message)
        return sizes.count_in(operator.index(size))

    @short_traceback
    def dynamic_stride(self, alignment: int, *, count: int | None = None) -> int:
        """The distance between copies in one buffer, under a device's offset alignment."""
        layout, size = self._packed_as()
        if count is not None:
            size = self.size_for(count)
        elif Sizes.of(layout, size).stride is not None:
            message = "with a runtime array, the stride needs `count`"
            raise DataError(codes.INVALID_ARGUMENT, message)
        return round_up(round_up(size, layout.align), natural_number(alignment, "`alignment`", 1))
