"""A layout as NumPy sees it: every leaf is one strided array.

Arrays are not levels of the tree here, but axes that every member inside inherits. `items.rot`
is a single field of shape (N, 3, 3) however many items there are, and a matrix's storage order
is only the order of its last two strides.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from shaderlayout.buffers.encodings import Encoding, Numbers, PackedNormalized, encoding_of
from shaderlayout.diagnostics import NotFoundError, codes
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.types.declared import U32
from shaderlayout.types.layouts import (
    Bits,
    Layout,
    MatrixLayout,
    OpaqueLayout,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
    component_of,
)


@dataclass(frozen=True, eq=False)
class StridedField:
    """One struct, scalar, vector or matrix, at every index of the arrays around it.

    path       pieces of text, and for each array axis the indices that it runs over.
    lengths    of the array axes, outermost first; `steps` are their strides.
    count      the elements of the runtime array, or `None` while the values are to decide.
    is_open    the first axis is that array, and its length undecided.
    as_stored  a matrix's axes are in the order of its storage, and not `[row, column]`.
    overrides  encodings that members of these names have instead of their type's.
    """

    element: Layout
    path: tuple[str | range, ...] = ()
    offset: int = 0
    lengths: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    count: int | None = None
    is_open: bool = False
    as_stored: bool = False
    bits: Bits | None = None
    override: Encoding | None = None
    overrides: Mapping[str, Encoding] | None = None

    @staticmethod
    def root(
        layout: Layout, count: int | None, overrides: Mapping[str, Encoding] | None, as_stored: bool
    ) -> StridedField:
        field = StridedField(layout, count=count, as_stored=as_stored, overrides=overrides)
        return field._unwrapped()

    def _unwrapped(self) -> StridedField:
        """This field, with the array levels of `element` made into axes."""
        levels, element = array_levels(self.element)
        if not levels:
            return self
        lengths = [(self.count or 0) if each.length is None else each.length for each in levels]
        return replace(
            self,
            element=element,
            path=(*self.path, *map(range, lengths)),
            lengths=(*self.lengths, *lengths),
            steps=(*self.steps, *(level.stride for level in levels)),
            is_open=self.is_open or (levels[0].length is None and self.count is None),
        )

    def _encoded_as(self, encoding: Encoding | None) -> StridedField:
        """This leaf with another encoding. A packed word becomes the vector that it holds."""
        element = self.element
        if isinstance(encoding, PackedNormalized) and encoding.component_count > 1:
            element = VectorLayout(U32, encoding.component_count, stride=0, checked=False)
        return replace(self, element=element, override=encoding) if encoding else self

    @property
    def rank(self) -> int:
        return len(self.lengths)

    @cached_property
    def is_struct(self) -> bool:
        """Whether it is a struct. An opaque type counts as a struct with no members."""
        return isinstance(self.element, StructLayout | OpaqueLayout)

    @cached_property
    def members(self) -> dict[str, StridedField]:
        """A struct's members by name, without opaque ones such as textures, which take no value."""
        if not isinstance(self.element, StructLayout):
            return {}
        return {
            name: StridedField(
                member.layout,
                (*self.path, f".{name}" if self.path else name),
                self.offset + member.offset,
                self.lengths,
                self.steps,
                self.count,
                self.is_open,
                self.as_stored,
                member.bits,
            )
            ._unwrapped()
            ._encoded_as((self.overrides or {}).get(name))
            for name, member in self.element.by_name.items()
            if not isinstance(array_levels(member.layout)[1], OpaqueLayout)
        }

    @cached_property
    def needed_members(self) -> dict[str, StridedField]:
        """The members that must be given a value, which is all but the empty structs."""
        return {name: field for name, field in self.members.items() if any(field.leaves())}

    def member(self, name: str) -> StridedField:
        if name not in self.members:
            message = f"{self.quoted()} has no member `{name}`"
            hint = choices_hint(name, self.members)
            raise NotFoundError(codes.UNKNOWN_MEMBER, message, help=hint)
        return self.members[name]

    def leaves(self) -> Iterator[StridedField]:
        if not self.is_struct:
            yield self
        for member in self.members.values():
            yield from member.leaves()

    @cached_property
    def encoding(self) -> Encoding:
        number = component_of(self.element)
        assert isinstance(number, ScalarLayout | PointerLayout)
        return self.override or encoding_of(number, self.bits)

    @property
    def is_by_columns(self) -> bool:
        """Whether it is a matrix whose value is indexed `[column, row]`."""
        matrix = self.element
        return self.as_stored and isinstance(matrix, MatrixLayout) and matrix.major == "column"

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The array axes, then a vector's one, or a matrix's two."""
        if isinstance(self.element, MatrixLayout):
            if self.as_stored:
                return (*self.lengths, self.element.vector_count, self.element.vector_length)
            return (*self.lengths, self.element.rows, self.element.columns)
        if isinstance(self.element, VectorLayout):
            return (*self.lengths, self.element.length)
        return self.lengths

    @cached_property
    def strides(self) -> tuple[int, ...]:
        if isinstance(self.element, MatrixLayout):
            if self.as_stored:
                return (*self.steps, self.element.stride, self.element.component.size)
            return (*self.steps, self.element.cell_offset(1, 0), self.element.cell_offset(0, 1))
        if isinstance(self.element, VectorLayout):
            return (*self.steps, self.element.stride)
        return self.steps

    @cached_property
    def number_count(self) -> int:
        """How many numbers it holds in all."""
        return sum(prod(leaf.shape) for leaf in self.leaves())

    def at(self, index: int | slice, axis: int = 0) -> StridedField:
        """One element, or a slice of them, along an array axis."""
        place = [at for at, piece in enumerate(self.path) if isinstance(piece, range)][axis]
        labels, length, step = self.path[place], self.lengths[axis], self.steps[axis]
        path, lengths, steps = list(self.path), list(self.lengths), list(self.steps)
        if isinstance(index, slice):
            chosen = range(length)[index]
            first = chosen.start if chosen else 0
            path[place], lengths[axis], steps[axis] = labels[index], len(chosen), step * chosen.step
        elif -length <= index < length:
            first = index % length
            path[place] = f"[{labels[first]}]"
            del lengths[axis], steps[axis]
        else:
            message = f"index {index} is outside {self.quoted()}, which has {length}"
            raise NotFoundError(codes.INDEX_OUT_OF_RANGE, message)
        return replace(
            self,
            path=tuple(path),
            offset=self.offset + first * step,
            lengths=tuple(lengths),
            steps=tuple(steps),
        )

    def stored(self, raw: Numbers, shape: tuple[int, ...] | None = None) -> Numbers:
        """A leaf's numbers where they lie in `raw`, the layout's bytes."""
        shape = self.shape if shape is None else shape
        if 0 in shape:  # Its offset may be past the end.
            return np.empty(shape, self.encoding.stored)
        return np.ndarray(shape, self.encoding.stored, raw, self.offset, self.strides)

    def byte_span(self) -> tuple[int, int]:
        """The offsets at which a leaf's data starts and ends. The leaf must not be empty."""
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        start = self.offset + sum(reach for reach in reaches if reach < 0)
        last = self.offset + sum(reach for reach in reaches if reach > 0)
        return start, last + self.encoding.stored.itemsize

    def name(self, index: Sequence[int | None] = ()) -> str:
        """Its path, such as `items[3].pos.y`, with each axis that `index` has a number for."""
        rest = list(index)
        text = ""
        for piece in self.path:
            if isinstance(piece, str):
                text += piece
            elif rest and (position := rest.pop(0)) is not None:
                text += f"[{piece.start + position * piece.step}]"
        if len(rest) == 1 and isinstance(self.element, VectorLayout) and self.element.length <= 4:
            text += "." + "xyzw"[rest[0] or 0]
        elif rest:
            text += str(rest)
        return text.removeprefix(".")

    def quoted(self, index: Sequence[int] = ()) -> str:
        """Its path in backticks, for a message. The root is called by its struct's name."""
        own_name = self.element.name if isinstance(self.element, StructLayout) else ""
        name = self.name(index) or own_name
        return f"`{name}`" if name else "the value"
