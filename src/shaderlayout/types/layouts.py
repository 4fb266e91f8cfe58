"""Laid-out types: the declared types again, with every offset, stride and alignment settled.

Four words have one meaning each. `size` is how far the next member is pushed, and need not be a
multiple of `align`. `extent` is the end of the last byte of data. A `stride` belongs to the
container. A runtime array has size 0, so a struct that ends in one stops where it begins.

The constructors refuse what no rule set could give. A binary may state such a layout all the
same, and it must be reported, so its reader passes `checked=False`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.diagnostics import LayoutError, codes, limits
from shaderlayout.types.declared import (
    Array,
    BoundedTree,
    Field,
    Major,
    Matrix,
    Opaque,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
    require_major,
)
from shaderlayout.types.interning import Interned, intern, replace_fields
from shaderlayout.types.numbers import require_alignment, require_instance, require_int, round_up
from shaderlayout.types.packable import Packable

if TYPE_CHECKING:
    from shaderlayout.types.paths import Place


class Layout(BoundedTree, Packable):
    """The base of the laid-out types. `data_size` counts the bytes that are not padding."""

    size: int
    align: int
    extent: int
    data_size: int

    @property
    def bare(self) -> Type:
        """The declared type, without offsets, strides, alignments or majorness."""
        raise NotImplementedError

    def _packed_as(self) -> tuple[Layout, int]:
        found = runtime_array(self)
        return self, max(found[0] if found else self.size, self.extent)

    def locate(self, path: str, *, matrix_index: Major = "column") -> Place:
        """Where a path such as `lights[2].color.y` leads.

        `m[row, column]` is a matrix's cell; `matrix_index` says what a lone `m[i]` selects.
        """
        from shaderlayout.types.paths import locate

        return locate(self, path, matrix_index)

    def at_byte(self, offset: int) -> Place:
        """The scalar, or the run of padding, that holds a byte."""
        from shaderlayout.types.paths import at_byte

        return at_byte(self, offset)

    def __str__(self) -> str:
        return f"{self.bare}, size {self.size}, align {self.align}"


def _checked_size(size: int | None, default: int) -> int:
    size = default if size is None else require_int(size, "a size")
    limits.LAYOUT_SIZE.check(size)
    return size


def _extent_of(count: int, stride: int, last: int) -> int:
    """The end of `count` items that are `stride` apart, when each has `last` bytes of data."""
    return (count - 1) * stride + last if count else 0


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise LayoutError(codes.INVALID_LAYOUT, message)


class ScalarLayout(Layout):
    """A laid-out scalar. Only a `bool` has a choice of size."""

    __match_args__ = ("scalar", "size", "align")
    scalar: Scalar

    def __new__(
        cls, scalar: Scalar, *, size: int | None = None, align: int | None = None
    ) -> ScalarLayout:
        size = _checked_size(size, require_instance(scalar, Scalar, "the scalar").size)
        allowed = (1, 2, 4, 8) if scalar.kind == "bool" else (scalar.size,)
        _require(size in allowed, f"a {scalar} cannot be {size} bytes")
        return intern(cls, scalar, size, size if align is None else require_alignment(align))

    def _derive(self) -> dict[str, object]:
        return {"extent": self.size, "data_size": self.size}

    @property
    def bare(self) -> Scalar:
        return self.scalar


def _component(component: Scalar | ScalarLayout) -> ScalarLayout:
    return component if isinstance(component, ScalarLayout) else ScalarLayout(component)


class VectorLayout(Layout):
    """A laid-out vector. `stride` is the component's size, except across a matrix's vectors."""

    __match_args__ = ("component", "length", "stride", "size", "align")
    component: ScalarLayout
    length: int
    stride: int

    def __new__(
        cls,
        component: Scalar | ScalarLayout,
        length: int,
        *,
        stride: int | None = None,
        size: int | None = None,
        align: int | None = None,
        checked: bool = True,
    ) -> VectorLayout:
        component, length = _component(component), require_int(length, "a vector's length", 1)
        stride = component.size if stride is None else require_int(stride, "a stride")
        extent = _extent_of(length, stride, component.size)
        size = _checked_size(size, extent)
        align = component.align if align is None else require_alignment(align)
        if checked:
            _require(stride >= component.size, f"a stride of {stride} makes components overlap")
            _require(size >= extent, f"{length} of {component.scalar} do not fit in {size} bytes")
            _require(
                align % component.align == 0,
                f"a vector's alignment, {align}, must be a multiple of its component's, "
                f"{component.align}",
            )
        return intern(cls, component, length, stride, size, align)

    def _derive(self) -> dict[str, object]:
        width = self.component.size
        extent = _extent_of(self.length, self.stride, width)
        return {"extent": extent, "data_size": self.length * width}

    @cached_property
    def bare(self) -> Vector:
        return Vector(self.component.scalar, self.length)


class MatrixLayout(Layout):
    """A matrix stored as `vector_count` tight vectors, `stride` apart: its columns or its rows."""

    __match_args__ = ("component", "rows", "columns", "major", "stride", "size", "align")
    component: ScalarLayout
    rows: int
    columns: int
    major: Major
    stride: int
    vector_count: int
    vector_length: int

    def __new__(
        cls,
        component: Scalar | ScalarLayout,
        *,
        rows: int,
        columns: int,
        stride: int,
        major: Major = "column",
        size: int | None = None,
        align: int | None = None,
        checked: bool = True,
    ) -> MatrixLayout:
        component, stride = _component(component), require_int(stride, "a stride")
        rows, columns = require_int(rows, "`rows`", 1), require_int(columns, "`columns`", 1)
        count, length = (columns, rows) if require_major(major) == "column" else (rows, columns)
        size = _checked_size(size, count * stride)
        align = component.align if align is None else require_alignment(align)
        if checked:
            vector_size = length * component.size
            _require(stride >= vector_size, f"a stride of {stride} makes the {major}s overlap")
            _require(
                stride % align == 0,
                f"a matrix's stride, {stride}, must be a multiple of its alignment, {align}",
            )
            _require(
                size >= _extent_of(count, stride, vector_size),
                f"the matrix does not fit in {size} bytes",
            )
        return intern(cls, component, rows, columns, major, stride, size, align)

    def _derive(self) -> dict[str, object]:
        by_column = self.major == "column"
        count, length = (self.columns, self.rows) if by_column else (self.rows, self.columns)
        return {
            "vector_count": count,
            "vector_length": length,
            "extent": _extent_of(count, self.stride, length * self.component.size),
            "data_size": count * length * self.component.size,
        }

    @cached_property
    def bare(self) -> Matrix:
        return Matrix(self.component.scalar, rows=self.rows, columns=self.columns)

    @cached_property
    def column(self) -> VectorLayout:
        return self._line("column")

    @cached_property
    def row(self) -> VectorLayout:
        return self._line("row")

    def _line(self, direction: Major) -> VectorLayout:
        if direction == self.major:
            return VectorLayout(self.component, self.vector_length, align=self.align, checked=False)
        return VectorLayout(self.component, self.vector_count, stride=self.stride, checked=False)

    def cell_offset(self, row: int, column: int) -> int:
        vector, component = (column, row) if self.major == "column" else (row, column)
        return vector * self.stride + component * self.component.size


class ArrayLayout(Layout):
    """A laid-out array, with one element for all. `length` is `None` for a runtime array."""

    __match_args__ = ("element", "length", "stride", "size", "align")
    element: Layout
    length: int | None
    stride: int

    def __new__(
        cls,
        element: Layout,
        length: int | None = None,
        *,
        stride: int | None = None,
        size: int | None = None,
        align: int | None = None,
        checked: bool = True,
    ) -> ArrayLayout:
        require_instance(element, Layout, "an array's element")
        length = None if length is None else require_int(length, "an array's length")
        align = element.align if align is None else require_alignment(align)
        stride = (
            round_up(element.size, align) if stride is None else require_int(stride, "a stride")
        )
        size = _checked_size(size, (length or 0) * stride)
        if checked:
            _require(stride >= element.extent, f"a stride of {stride} makes the elements overlap")
            _require(
                size >= _extent_of(length or 0, stride, element.extent),
                f"the array does not fit in {size} bytes",
            )
            _require(runtime_array(element) is None, "an element cannot hold a runtime array")
        return intern(cls, element, length, stride, size, align)

    def _derive(self) -> dict[str, object]:
        count = self.length or 0
        return self._enclosing([self.element], 0) | {
            "extent": _extent_of(count, self.stride, self.element.extent),
            "data_size": count * self.element.data_size,
        }

    @cached_property
    def bare(self) -> Array:
        return intern(Array, self.element.bare, self.length)


class Bits(NamedTuple):
    """A bit-field's place, from the lowest bit of the unit at its member's offset."""

    offset: int
    width: int


class Member(Interned):
    """A struct's member in its place.

    `size` and `align` are those it was placed by. They differ from its layout's where the member
    asked for its own, in a packed struct, and for a relaxed vector. Its data lies in the bytes
    from `data_start` to `data_end`, which for a bit-field is only a part of its unit.
    """

    __match_args__ = ("name", "layout", "offset", "size", "align", "bits", "base")
    name: str
    layout: Layout
    offset: int
    size: int
    align: int
    bits: Bits | None
    base: bool

    def __new__(
        cls,
        name: str,
        layout: Layout,
        offset: int,
        *,
        size: int | None = None,
        align: int | None = None,
        bits: tuple[int, int] | None = None,
        base: bool = False,
    ) -> Member:
        require_instance(layout, StructLayout if base else Layout, "a member's layout")
        if bits is not None:
            require_instance(layout, ScalarLayout, "a bit-field's layout")
            bits = Bits(
                require_int(bits[0], "a bit offset"), require_int(bits[1], "a bit-field's width", 1)
            )
            _require(sum(bits) <= 8 * layout.size, f"the bits of `{name}` lie outside its unit")
        return intern(
            cls,
            require_instance(name, str, "a member's name"),
            layout,
            require_int(offset, "an offset"),
            _checked_size(size, layout.size),
            layout.align if align is None else require_alignment(align),
            bits,
            bool(base),
        )

    @property
    def data_start(self) -> int:
        return self.offset + (self.bits.offset // 8 if self.bits else 0)

    @property
    def data_end(self) -> int:
        return self.offset + ((sum(self.bits) + 7) // 8 if self.bits else self.layout.extent)

    def __str__(self) -> str:
        return f"{self.name}: {self.layout.bare} at {self.offset}"


class StructLayout(Layout):
    """A laid-out struct. `members` are in declaration order, whatever their offsets."""

    __match_args__ = ("name", "members", "size", "align")
    name: str
    members: tuple[Member, ...]

    def __new__(
        cls,
        name: str,
        members: Iterable[Member],
        *,
        size: int | None = None,
        align: int | None = None,
        checked: bool = True,
    ) -> StructLayout:
        members = tuple([require_instance(member, Member, "each member") for member in members])
        align = max([1, *(m.align for m in members)]) if align is None else require_alignment(align)
        if size is None:
            end = max([0, *(member.offset + member.size for member in members)])
            is_open = bool(members) and runtime_array(members[-1].layout) is not None
            size = end if is_open else round_up(end, align)
        size = _checked_size(size, 0)
        if checked:
            for member in members:
                _require(member.data_end <= size, f"`{member.name}` ends past the struct's size")
            for member in members[:-1]:
                _require(
                    runtime_array(member.layout) is None,
                    f"`{member.name}` has no fixed size, so it must be the last member",
                )
        return intern(cls, require_instance(name, str, "a struct's name"), members, size, align)

    def _derive(self) -> dict[str, object]:
        extent = data_bits = 0
        for member in self.members:
            if member.layout.extent and (end := member.data_end) > extent:
                extent = end
            data_bits += member.bits.width if member.bits else 8 * member.layout.data_size
        return self._enclosing([member.layout for member in self.members], len(self.members)) | {
            "extent": extent,
            "data_size": min(extent, (data_bits + 7) // 8),  # Members may overlap.
        }

    @cached_property
    def bare(self) -> Struct:
        fields = tuple(
            Field(m.name, m.layout.bare, bits=m.bits.width if m.bits else None, base=m.base)
            for m in self.members
        )
        return intern(Struct, self.name, fields, False, None)

    @cached_property
    def by_name(self) -> Mapping[str, Member]:
        """The members under the unique names that paths and values use.

        A base class's members are here as the struct's own, at their offsets in it. A member
        with no name is `_N`, after its position here; one whose name a later member takes is
        `name_N`.
        """
        flat: list[Member] = []
        for member in self.members:
            if member.base and isinstance(member.layout, StructLayout):
                inherited = member.layout.by_name.values()
                flat += [replace_fields(m, offset=member.offset + m.offset) for m in inherited]
            else:
                flat.append(member)
        owners = {member.name: index for index, member in enumerate(flat) if member.name}
        found: dict[str, Member] = {}
        for index, member in enumerate(flat):
            key = member.name
            while owners.setdefault(key, index if key else -1) != index:
                key += f"_{index}"
            found[key] = member
        return MappingProxyType(found)


class PointerLayout(Layout):
    __match_args__ = ("target", "size", "align")
    target: str

    def __new__(cls, target: str = "", *, size: int = 8, align: int | None = None) -> PointerLayout:
        _require(size in (4, 8), f"a pointer is 4 or 8 bytes, not {size}")
        target = require_instance(target, str, "the name of a pointer's target")
        return intern(cls, target, int(size), require_alignment(size if align is None else align))

    def _derive(self) -> dict[str, object]:
        return {"extent": self.size, "data_size": self.size}

    @property
    def bare(self) -> Pointer:
        return Pointer(self.target)


class OpaqueLayout(Layout):
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> OpaqueLayout:
        return intern(cls, require_instance(name, str, "an opaque type's name"))

    def _derive(self) -> dict[str, object]:
        return {"size": 0, "align": 1, "extent": 0, "data_size": 0}

    @property
    def bare(self) -> Opaque:
        return Opaque(self.name)


def component_of(layout: Layout) -> Layout:
    """The component of a vector or a matrix. Anything else is its own."""
    return layout.component if isinstance(layout, VectorLayout | MatrixLayout) else layout


def array_levels(layout: Layout) -> tuple[list[ArrayLayout], Layout]:
    """A layout's array levels, outermost first, and the element inside them all."""
    levels = []
    while isinstance(layout, ArrayLayout):
        levels.append(layout)
        layout = layout.element
    return levels, layout


def runtime_array(layout: Layout) -> tuple[int, ArrayLayout] | None:
    """The runtime array that ends a layout, with its offset."""
    if not layout.depth:
        return None
    offset = 0
    while isinstance(layout, StructLayout) and layout.members:
        offset += layout.members[-1].offset
        layout = layout.members[-1].layout
    return (offset, layout) if isinstance(layout, ArrayLayout) and layout.length is None else None


def has_opaque_member(layout: Layout) -> bool:
    """Whether a struct has an opaque member, which marks a host type that is not plain data."""
    members = layout.members if isinstance(layout, StructLayout) else ()
    return any(isinstance(member.layout, OpaqueLayout) for member in members)


def is_runtime_array(layout: Layout) -> bool:
    return isinstance(layout, ArrayLayout) and layout.length is None
