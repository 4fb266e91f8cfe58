"""Members that no cbuffer can declare, as pieces that it can, and the functions that join them.

Numbers of one type are declared as vectors, one to a row: a std430 `float w[6]` is `float4 w_rows`
and `float2 w_last`. A struct is declared as its members, and an array of structs as an array of a
struct of their pieces, if each element starts a row.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from shaderlayout.codegen.hlsl.accessors import Accessors, AccessPath
from shaderlayout.codegen.hlsl.cbuffers import CbufferTypes
from shaderlayout.codegen.hlsl.module import braced, for_each
from shaderlayout.codegen.hlsl.variants import repeat_stride
from shaderlayout.codegen.text import INDENT
from shaderlayout.types.declared import U64, Scalar
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
    component_of,
    is_runtime_array,
)
from shaderlayout.types.numbers import ROW
from shaderlayout.types.walk import leaves_in, scalars_in, structs_in


class Unsplit(NamedTuple):
    """A member that is declared as it is. A `piece` is an index into `SplitMembers.declared`."""

    piece: int


class _PackedScalars(NamedTuple):
    """Numbers of one type in vectors: each piece, its layout, and its first number's index."""

    scalar: Scalar
    pieces: list[tuple[int, Layout, int]]


class _Flattened(NamedTuple):
    """A struct that is declared as its members, or an array of one as its element."""

    parts: list[_Split]


class _SplitElements(NamedTuple):
    """An array of structs that is declared as an array of `element`, a struct of their pieces."""

    piece: int
    element: StructLayout
    split: _Split


_Split = Unsplit | _PackedScalars | _Flattened | _SplitElements


class SplitMembers:
    """The pieces that a cbuffer has `declared` for some members, and how each member is `split`.

    `trial` is asked what a cbuffer can hold, and gains the structs that this needs.
    """

    def __init__(self, members: Sequence[tuple[str, Member]], trial: CbufferTypes) -> None:
        self.declared: list[Member] = []
        self._trial = trial
        self.split = self._members(members, "", 0, None)

    @property
    def is_split(self) -> bool:
        return not all(isinstance(each, Unsplit) for each in self.split)

    def _members(
        self, members: Sequence[tuple[str, Member]], prefix: str, start: int, end: int | None
    ) -> list[_Split]:
        starts = sorted({start + member.offset for _, member in members})
        ends = dict(zip(starts, [*starts[1:], end], strict=True))
        placed = (Member(prefix + n, m.layout, start + m.offset, bits=m.bits) for n, m in members)
        return [self._member(member, ends[member.offset]) for member in placed]

    def _member(self, member: Member, end: int | None) -> _Split:
        name, layout, offset = member.name, member.layout, member.offset
        if member.bits or is_runtime_array(layout) or self._trial.holds(member, end):
            return Unsplit(self._add(member))
        if isinstance(layout, StructLayout):
            members = self._trial.types.members(layout)
            return _Flattened(self._members(members, f"{name}_", offset, end))
        levels, element = array_levels(layout)
        starts_rows = offset % ROW == 0 and all(repeat_stride(each) % ROW == 0 for each in levels)
        if isinstance(element, StructLayout) and starts_rows:
            return self._split_elements(member, levels, element)
        if isinstance(layout, ArrayLayout) and layout.length == 1:
            return _Flattened([self._member(Member(name, layout.element, offset), end)])
        if (vectors := _as_vectors(member)) and self._trial.holds(vectors, end):
            assert isinstance(element, MatrixLayout)
            return _PackedScalars(
                element.component.scalar, [(self._add(vectors), vectors.layout, 0)]
            )
        scalar = _only_scalar(layout)
        if scalar and (scalar.size >= 4 or layout.extent <= 4 * scalar.size):
            return self._as_scalars(member, scalar)
        return Unsplit(self._add(member))

    def _add(self, member: Member) -> int:
        self.declared.append(member)
        return len(self.declared) - 1

    def _split_elements(
        self, member: Member, levels: Sequence[ArrayLayout], struct: StructLayout
    ) -> _SplitElements:
        inner = SplitMembers(self._trial.types.members(struct), self._trial)
        name = f"{struct.name or 'Unnamed'}_pieces"
        element = StructLayout(name, inner.declared, checked=False)
        layout: Layout = element
        for level in reversed(levels):
            layout = ArrayLayout(layout, level.length, stride=level.stride, checked=False)
        piece = self._add(Member(member.name, layout, member.offset))
        return _SplitElements(piece, element, _Flattened(inner.split))

    def _as_scalars(self, member: Member, scalar: Scalar) -> _PackedScalars:
        """A member as up to three pieces: the rest of its first row, whole rows, and a last one."""
        count, in_row = member.layout.extent // scalar.size, ROW // scalar.size
        head = min(count, -member.offset % ROW // scalar.size)
        rows, last = divmod(count - head, in_row)
        levels, element = array_levels(member.layout)
        if rows > 1 and not (head or last) and (ROW % element.extent or len(levels) > 1):
            # Alone, under the member's name, these rows would pass for its own vectors.
            rows, last = rows - 1, in_row
        runs: list[tuple[str, Layout, int]] = []
        if head:
            runs.append(("_head", _vector(scalar, head), 0))
        if rows:
            row = _vector(scalar, in_row)
            runs.append(("_rows", ArrayLayout(row, rows, stride=ROW) if rows > 1 else row, head))
        if last:
            runs.append(("_last", _vector(scalar, last), count - last))
        pieces = []
        for suffix, layout, first in runs:
            name = member.name + suffix if len(runs) > 1 else member.name
            piece = self._add(Member(name, layout, member.offset + first * scalar.size))
            pieces.append((piece, layout, first))
        return _PackedScalars(scalar, pieces)


def _vector(scalar: Scalar, length: int) -> Layout:
    return VectorLayout(scalar, length) if length > 1 else ScalarLayout(scalar)


def _as_vectors(member: Member) -> Member | None:
    """One array of the vectors of a matrix, or of an array of matrices, if it has gaps to keep."""
    levels, matrix = array_levels(member.layout)
    if not isinstance(matrix, MatrixLayout) or member.layout.extent == member.layout.data_size:
        return None
    count = matrix.vector_count * prod(level.length or 0 for level in levels)
    vector = _vector(matrix.component.scalar, matrix.vector_length)
    vectors = ArrayLayout(vector, count, stride=matrix.stride, checked=False)
    is_even = vectors.extent == member.layout.extent and matrix.vector_length > 1
    return Member(member.name, vectors, member.offset) if is_even else None


def _only_scalar(layout: Layout) -> Scalar | None:
    """The type of all the numbers in a layout, if they have one and no gaps."""
    has_bits = any(member.bits for struct in structs_in(layout) for member in struct.members)
    if has_bits or layout.extent != layout.data_size:
        return None
    scalars = scalars_in(layout)
    scalars |= {U64 for each in leaves_in(layout) if isinstance(each, PointerLayout)}
    return scalars.pop() if len(scalars) == 1 else None


PieceText = Callable[[int], str]  # The expression for a piece, from its position.
_ScalarText = Callable[[AccessPath], str]  # The expression for one number, from its index.


class LoadFunctionWriter:
    """Writes the functions that join pieces, into `lines`, each after those that it calls."""

    def __init__(self, cbuffers: CbufferTypes, accessors: Accessors) -> None:
        self.lines: list[str] = []
        self._types = cbuffers.types
        self._cbuffers = cbuffers
        self._accessors = accessors

    def load(self, split: _Split, layout: Layout, path: AccessPath, piece_text: PieceText) -> str:
        """A member's plain value. For one in pieces that is a call, of a function named `path`."""
        if not isinstance(split, Unsplit):
            path = self._claimed(path)
        return self._value(split, layout, path, piece_text)

    def _claimed(self, path: AccessPath) -> AccessPath:
        """The path under a free name, which an array shares with its elements as overloads."""
        return path._replace(name=self._types.module.names.claim(path.name))

    def _value(self, split: _Split, layout: Layout, path: AccessPath, piece_text: PieceText) -> str:
        if isinstance(split, Unsplit):
            return self._cbuffers.to_plain(layout, piece_text(split.piece))
        if isinstance(split, _PackedScalars):
            start = path._replace(terms=(), offset=0)
            number = self._scalar_reader(split, start, layout, piece_text)
            return self._load_scalars(layout, start, split.scalar.size, number)
        if isinstance(split, _SplitElements):
            return self._load_elements(split, layout, path, piece_text(split.piece))
        if isinstance(layout, ArrayLayout):
            element = path.element(0)
            value = self._value(split.parts[0], layout.element, element, piece_text)
            if isinstance(split.parts[0], Unsplit):
                self._function(layout.element, element, value)
            return self._array(layout, path)
        assert isinstance(layout, StructLayout)
        statements = [
            f"result.{name} = {self.load(part, member.layout, path.member(name), piece_text)};"
            for (name, member), part in zip(self._types.members(layout), split.parts, strict=True)
        ]
        return self._result_function(layout, path, statements)

    def _load_elements(
        self, split: _SplitElements, layout: Layout, path: AccessPath, value: str
    ) -> str:
        if isinstance(layout, ArrayLayout):
            element = path.element(0)
            self._load_elements(split, layout.element, element, f"{value}[{element.arguments[-1]}]")
            return self._array(layout, path)
        names = self._types.member_names(split.element.bare)
        return self._value(split.split, layout, path, lambda piece: f"{value}.{names[piece]}")

    def _load_scalars(
        self, layout: Layout, path: AccessPath, size: int, number: _ScalarText
    ) -> str:
        """A call that builds a value from its numbers. `path` counts in units of `size` bytes."""

        def inline(part: Layout, at: AccessPath) -> str:
            if not isinstance(part, VectorLayout):
                return number(at)
            offsets = (at.offset + index * part.stride // size for index in range(part.length))
            numbers = ", ".join(number(at._replace(offset=offset)) for offset in offsets)
            return f"{self._types.name(part.bare)}({numbers})"

        if isinstance(layout, ArrayLayout):
            self._load_scalars(layout.element, path.element(layout.stride // size), size, number)
            return self._array(layout, path)
        if not isinstance(layout, StructLayout | MatrixLayout):
            return self._function(layout, path, inline(layout, path))
        statements = []
        for selector, part in self._accessors.parts(layout):
            inner = path.member(selector[1:], part.offset // size)
            if isinstance(part.layout, StructLayout | ArrayLayout | MatrixLayout):
                value = self._load_scalars(part.layout, self._claimed(inner), size, number)
            else:
                value = inline(part.layout, inner)
            statements.append(f"result{selector} = {value};")
        return self._result_function(layout, path, statements)

    def _scalar_reader(
        self, split: _PackedScalars, start: AccessPath, layout: Layout, piece_text: PieceText
    ) -> _ScalarText:
        """A function from a number's index to its text. A run-time index needs a helper call."""
        name = ""
        if isinstance(layout, ArrayLayout):
            name = self._types.module.names.claim(f"{start.name}_number")
            lines = []
            for position, (piece, declared, first) in enumerate(split.pieces):
                result = f"return {_indexed(piece_text(piece), declared, first)};"
                following = split.pieces[position + 1 : position + 2]
                lines += [f"if (i < {following[0][2]})", INDENT + result] if following else [result]
            indexed = start._replace(parameters=(*start.parameters, "uint i"))
            self.add(braced(indexed.heading(self._types.name(split.scalar), name), lines))

        def number(path: AccessPath) -> str:
            if path.terms:
                return f"{name}({', '.join([*start.arguments, path.address])})"
            piece, declared, first = [each for each in split.pieces if each[2] <= path.offset][-1]
            return _selected(piece_text(piece), declared, path.offset - first)

        return number

    def _array(self, layout: ArrayLayout, path: AccessPath) -> str:
        """A call that loads a whole array, through the function for one element."""
        element = f"{path.name}({', '.join([*path.arguments, 'i'])})"
        loop = for_each(layout.length or 0, f"result[i] = {element};")
        return self._result_function(layout, path, loop)

    def _result_function(self, layout: Layout, path: AccessPath, statements: list[str]) -> str:
        lines = self._types.building(layout.bare, statements)
        self.add(braced(path.heading(self._types.name(layout.bare), path.name), lines))
        return path.call

    def _function(self, layout: Layout, path: AccessPath, value: str) -> str:
        self.add(path.getter(self._types.name(layout.bare), path.name, value))
        return path.call

    def add(self, function: str) -> None:
        """Add a function. One of several lines gets a blank line on each side."""
        is_apart = self.lines and ("\n" in function or "\n" in self.lines[-1])
        self.lines += ["", function] if is_apart else [function]


def _selected(piece: str, layout: Layout, index: int) -> str:
    if isinstance(layout, ArrayLayout):
        row, index = divmod(index, _numbers_in_stride(layout))
        piece += f"[{row}]"
    return piece if isinstance(layout, ScalarLayout) else f"{piece}.{'xyzw'[index]}"


def _indexed(piece: str, layout: Layout, first: int) -> str:
    index = f"(i - {first})" if first else "i"
    if isinstance(layout, ArrayLayout):
        step = _numbers_in_stride(layout)
        return f"{piece}[{index} / {step}][{index} % {step}]"
    return f"{piece}[{index} % {layout.length}]" if isinstance(layout, VectorLayout) else piece


def _numbers_in_stride(vectors: ArrayLayout) -> int:
    return vectors.stride // component_of(vectors.element).size
