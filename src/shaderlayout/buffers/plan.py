"""What is worked out once for a layout, and the calls that use it."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from functools import cached_property
from typing import Any, get_args

from shaderlayout.buffers import access
from shaderlayout.buffers.collect import CollectedValues
from shaderlayout.buffers.compiled import Pack, compile_pack
from shaderlayout.buffers.dtypes import DType, dtype_of
from shaderlayout.buffers.encodings import Encoding, Numbers
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.view import View
from shaderlayout.diagnostics import DataError, LayoutError, codes
from shaderlayout.diagnostics.wording import counted
from shaderlayout.types.gaps import overlaps
from shaderlayout.types.layouts import Layout, StructLayout, array_levels, runtime_array
from shaderlayout.types.packable import Matrices, Missing, Sizes, natural_number
from shaderlayout.types.spelling import join


class PackingPlan:
    """How one layout is packed, unpacked and viewed.

    `size` counts no element of a runtime array. For `overrides`, see `StridedField`.
    """

    def __init__(
        self,
        layout: Layout,
        size: int,
        overrides: Mapping[str, Encoding] | None = None,
        matrices: Matrices = "rows",
        missing: Missing = "error",
    ) -> None:
        self._layout, self._size, self._overrides = layout, size, overrides
        self._sizes = Sizes.of(layout, size)
        self._root = StridedField.root(layout, None, overrides, matrices == "stored")
        self._fills_zeros = missing == "zero"
        self._choices = matrices, missing
        self._variants = {self._choices: self}
        self.pack: Pack = self._first_pack

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._layout, self._size, self._overrides, *self._choices)

    def variant(self, matrices: Matrices, missing: Missing = "error") -> PackingPlan:
        """The same layout's plan for these arguments of `pack`."""
        try:
            return self._variants[matrices, missing]
        except (KeyError, TypeError):
            pass
        _require_choice("matrices", matrices, get_args(Matrices))
        _require_choice("missing", missing, get_args(Missing))
        plan = type(self)(self._layout, self._size, self._overrides, matrices, missing)
        return self._variants.setdefault((matrices, missing), plan)

    def _first_pack(self, values: object, out: Any, offset: int) -> Any:
        _refuse_overlaps(self._layout, "")
        self.pack = compile_pack(self._root, self._size, self.pack_arrays, self._fills_zeros)
        return self.pack(values, out, offset)

    def pack_arrays(self, values: object, out: Any, offset: int) -> Any:
        """Pack by the general path, which takes every layout and every form of value."""
        collected = CollectedValues(self._root, values, fills_zeros=self._fills_zeros)
        if out is None:
            if offset:
                message = "`offset` is a place in `out`, which is missing"
                raise DataError(codes.INVALID_ARGUMENT, message)
            out = bytearray(self._sizes.for_count(collected.count or 0))
        elif self._fills_zeros:
            collected.clear_unwritten()
        raw, _ = self._window(out, offset, collected.count or 0)
        access.check_writable(raw, self._root)
        access.write(raw, collected.writes)
        return out

    def unpack(self, buffer: Any, offset: int, count: int | None) -> Any:
        return access.read(*self.place(buffer, offset, count))

    def view(self, buffer: Any, offset: int, count: int | None) -> View:
        raw, root = self.place(buffer, offset, count)
        return View(raw, operator.index(offset), root)

    def place(self, buffer: Any, offset: int, count: int | None) -> tuple[Numbers, StridedField]:
        """The buffer's bytes from `offset` on, and the layout with its runtime array's length."""
        if count is not None:
            self._sizes.require_array()
        raw, count = self._window(buffer, offset, count)
        return raw, self._counted(count)

    def _counted(self, count: int) -> StridedField:
        if self._sizes.stride is None:
            return self._root
        return StridedField.root(self._layout, count, self._overrides, self._root.as_stored)

    def _window(self, buffer: Any, offset: int, count: int | None) -> tuple[Numbers, int]:
        whole = access.raw_bytes(buffer)
        offset = natural_number(offset, "`offset`")
        raw = whole[offset:]
        count = (
            self._sizes.count_in(len(raw)) if count is None else natural_number(count, "`count`")
        )
        needed = self._sizes.for_count(count)
        if offset + needed > len(whole):
            where = f" from byte {offset} on" if offset else ""
            raise DataError(
                codes.SHORT_BUFFER,
                f"{self._root.quoted()} needs {counted(needed, 'byte')}{where}, and the buffer has "
                f"{len(whole)}{_first_cut_off(self._counted(count), len(raw))}",
            )
        return raw, count

    @cached_property
    def dtype(self) -> DType:
        return dtype_of(self._layout, self._size)

    @cached_property
    def element_dtype(self) -> DType:
        levels, _ = array_levels(self._layout)
        found = runtime_array(self._layout)
        if not (found or levels):
            message = f"{self._root.quoted()} is not an array, and does not end in a runtime array"
            raise LayoutError(codes.NO_RUNTIME_ARRAY, message, help="`dtype` is that of the whole")
        array = found[1] if found else levels[0]
        if array.stride < array.element.extent:
            raise LayoutError(codes.NO_DTYPE, "no dtype has this layout: its elements overlap")
        return dtype_of(array.element, array.stride)


def _require_choice(keyword: str, given: object, choices: tuple[str, ...]) -> None:
    if not isinstance(given, str) or given not in choices:
        message = f"`{keyword}` must be {' or '.join(map(repr, choices))}, not {given!r:.80}"
        raise DataError(codes.INVALID_ARGUMENT, message)


def _first_cut_off(root: StridedField, size: int) -> str:
    for leaf in root.leaves():
        if 0 not in leaf.shape and leaf.byte_span()[1] > size and leaf.name():
            return f", so `{leaf.name()}` does not fit"
    return ""


def _refuse_overlaps(layout: Layout, path: str) -> None:
    """Refuse to pack members that overlap, as a binary's can: one would destroy the other."""
    levels, element = array_levels(layout)
    problems = [
        f"the elements of `{path or layout.bare}` overlap"
        for level in levels
        if level.length != 1 and level.stride < level.element.extent
    ]
    if isinstance(element, StructLayout):
        for first, second in overlaps(element):
            problems.append(f"`{join(path, second.name)}` overlaps `{join(path, first.name)}`")
        for member in element.members:
            _refuse_overlaps(member.layout, join(path, member.name))
    if problems:
        raise LayoutError(
            codes.OFFSET_OVERLAP, problems[0], help="write one at a time, with `view`"
        )
