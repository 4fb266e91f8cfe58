"""From a layout to the types that hold the same bytes in one target.

Each member is offered a `Space`: the bytes up to the next member, and the greatest alignment that
its offset allows. It takes the first of these that fits, so the output stays as plain as it can:

1. the target's own type, with padding after it;
2. a simpler one: a packed vector, or an array in place of a vector or a matrix, whose elements are
   padded to their stride;
3. pieces, where the next member starts in its tail: a small struct of them, or several members.

A struct's size is a multiple of its alignment in most targets, so a size such as 12 or 20 lowers
the alignment that its members are offered, or packs it where the target can do that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import starmap
from typing import NamedTuple

from shaderlayout.codegen.plan.dialect import UNSIGNED, Dialect
from shaderlayout.codegen.plan.members import (
    Inexpressible,
    Part,
    as_array,
    describe_type,
    head_and_last,
    make_field,
    parts_of,
    split_part,
    with_safe_names,
)
from shaderlayout.codegen.plan.types import (
    Field,
    Role,
    TargetArray,
    TargetPrimitive,
    TargetStruct,
    TargetType,
)
from shaderlayout.rules.engine import array_metrics, compute_layout
from shaderlayout.shader.block import Block
from shaderlayout.shader.languages import spell
from shaderlayout.types.declared import BOOL, Major, Matrix, Pointer, Scalar, Type, Vector
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
    component_of,
    is_runtime_array,
    runtime_array,
)
from shaderlayout.types.numbers import round_up
from shaderlayout.types.walk import holds_data, matrix_orders, widest_scalar

_UNLIMITED = 1 << 62
_ANY_ALIGNMENT = 32  # No target's own type asks for more.

StructPool = dict[tuple[object, ...], TargetStruct]


class Space(NamedTuple):
    """The bytes and the alignment that a member may use, and how a matrix is stored there."""

    room: int
    align: int
    major: Major = "column"

    def holds(self, shape: TargetType) -> bool:
        return shape.size <= self.room and shape.align <= self.align


def _alignment_dividing(align: int, number: int) -> int:
    """The greatest alignment up to `align` that divides a number."""
    return min(align, number & -number) if number else align


class Planner:
    """Plans blocks in one dialect. Planners that share a `pool` give equal structs one object."""

    def __init__(self, dialect: Dialect, pool: StructPool) -> None:
        self.dialect = dialect
        self._rules = dialect.rules
        self._pool = pool
        self._language = "glsl"
        # A struct can occur exponentially often in a layout, so each answer is worked out once.
        self._type = cache(self._choose)
        self._struct_of_size = cache(self._plan_struct)
        self._preferred_alignment = cache(self._native_alignment)

    def block(self, block: Block, name: str, wrapper_member: str) -> TargetStruct:
        """A block's struct. A block of another type is wrapped in one, as its only member."""
        self._language = block.language
        layout, size = block.layout, block.size
        if not runtime_array(layout):
            is_unsized = self.dialect.unsized_blocks
            size = round_up(size, _ANY_ALIGNMENT if is_unsized else self._size_multiple(layout))
        space = Space(size, _ANY_ALIGNMENT)
        if not isinstance(layout, StructLayout):
            parts = [Part(wrapper_member, layout, 0)] if holds_data(layout) else []
            return self._build_struct(name, "struct", parts, space, layout, is_block=True)
        name = layout.name or name
        return self._build_struct(name, "struct", parts_of(layout), space, layout, is_block=True)

    def _choose(self, layout: Layout, space: Space) -> TargetType | None:
        """One type that fits the space, if there is any."""
        mapped = self.dialect.mapped
        if isinstance(layout, StructLayout):
            return self._struct(layout, space)
        if isinstance(layout, ArrayLayout):
            return self._array(layout, space)
        if isinstance(layout, PointerLayout):
            return self._pointer(layout, space)
        assert isinstance(layout, ScalarLayout | VectorLayout | MatrixLayout)
        if mapped and (name := mapped.name_of(layout)):
            size = layout.extent
            if isinstance(layout, MatrixLayout):
                size = layout.vector_count * layout.stride
            if size <= space.room:
                return TargetPrimitive(layout.bare, size, component_of(layout).size, name)
        if isinstance(layout, ScalarLayout):
            return self._aligned(self._scalar(layout), layout.size, space)
        if isinstance(layout, VectorLayout):
            return self._vector(layout, space)
        return self._matrix(layout, space)

    def _scalar(self, layout: ScalarLayout) -> Scalar:
        scalar, dialect = layout.scalar, self.dialect
        if scalar in dialect.scalars and compute_layout(scalar, self._rules).size == layout.size:
            return scalar
        if (dialect.raw_bits or scalar is BOOL) and UNSIGNED[layout.size] in dialect.scalars:
            return UNSIGNED[layout.size]
        name = f"`{spell(scalar, self._language)}`"
        if scalar is BOOL:
            name = f"a bool of {layout.size} byte"
        raise Inexpressible(
            f"needs a type that {dialect.language} lacks: {name}",
            "give it a 32-bit type in the input, or hold its bits in 32-bit integers there",
        )

    def _pointer(self, layout: PointerLayout, space: Space) -> TargetPrimitive:
        if layout.target in self.dialect.pointers and layout.size == 8:
            return self._aligned(layout.bare, layout.size, space)
        if UNSIGNED[layout.size] not in self.dialect.scalars:
            reason = f"is a pointer, which {self.dialect.language} cannot store"
            raise Inexpressible(reason, "hold an index in its place")
        return self._aligned(UNSIGNED[layout.size], layout.size, space)

    def _aligned(self, type: Scalar | Pointer, size: int, space: Space) -> TargetPrimitive:
        if size > space.align and not self.dialect.packs:
            raise Inexpressible(f"does not lie on a multiple of its {size} bytes")
        return TargetPrimitive(type, size, size)

    def _native_type(self, type: Vector | Matrix, major: Major = "column") -> TargetPrimitive:
        layout = compute_layout(type, self._rules, major)
        return TargetPrimitive(type, layout.size, layout.align)

    def _vector(self, layout: VectorLayout, space: Space) -> TargetType | None:
        scalar, dialect = self._scalar(layout.component), self.dialect
        if layout.length == 1:
            return self._type(layout.component, space)
        if layout.extent == layout.data_size and (layout.length <= 4 or dialect.any_length):
            if space.holds(primitive := self._native_type(Vector(scalar, layout.length))):
                return primitive
            if scalar in dialect.packed_vectors:
                return self._native_type(Vector(scalar, layout.length, packed=True))
        return self._array(as_array(layout), space)

    def _matrix(self, layout: MatrixLayout, space: Space) -> TargetType | None:
        scalar, dialect = self._scalar(layout.component), self.dialect
        sides = layout.rows, layout.columns
        if layout.vector_count == 1:
            return self._type(as_array(layout).element, space)
        has_shape = dialect.any_length or 2 <= min(sides) <= max(sides) <= 4
        if scalar in dialect.matrices and has_shape:
            rows, columns = sides if layout.major == space.major else reversed(sides)
            type = Matrix(scalar, rows=rows, columns=columns)
            own = compute_layout(type, self._rules, space.major)
            assert isinstance(own, MatrixLayout)
            primitive = TargetPrimitive(type, own.size, own.align)
            if own.stride == layout.stride and space.holds(primitive):
                return primitive
        return self._array(as_array(layout), space)

    def _array(self, layout: ArrayLayout, space: Space) -> TargetType | None:
        dialect, length, stride = self.dialect, layout.length, layout.stride
        if stride < layout.element.extent and length != 1:
            raise Inexpressible(f"has elements that overlap, at a stride of {stride}")
        if space.align < dialect.boundary:
            return None
        if dialect.strided:
            element = self._type(layout.element, space._replace(room=_UNLIMITED))
            assert element is not None
            return TargetArray(element, length, stride, layout.extent, element.align)
        if stride >= layout.element.extent and stride % dialect.boundary == 0:
            element = self._element(layout.element, self._within(space, stride, stride))
            if (array := self._array_of(element, length)).size <= space.room:
                return array
        if length == 1:  # Its stride places nothing.
            if (single := self._type(layout.element, space)) is None:
                return None
            array = self._array_of(single, 1)
            fits = array.size <= space.room and array.size % dialect.boundary == 0
            return array if fits else None
        # The last of an array of structs has another type than the rest, so it is a member too.
        is_of_structs = isinstance(array_levels(layout)[1], StructLayout)
        if dialect.splits_members or not length or is_of_structs:
            return None
        size = max(layout.size, layout.extent)
        space = space._replace(room=size if size <= space.room else layout.extent)
        return self._build_struct("", "trimmed", head_and_last(layout, "head", "last"), space)

    def _array_of(self, element: TargetType, length: int | None) -> TargetArray:
        stride, size, align = array_metrics(element.size, element.align, length or 0, self._rules)
        return TargetArray(element, length, stride, size, align)

    def _element(self, layout: Layout, space: Space) -> TargetType:
        """A type of which an array has the stride `space.room`."""
        if isinstance(layout, StructLayout) and self._rules.pad_structs:
            return self._struct_of_size(layout, space)
        shape = self._type(layout, space)
        if shape and self._array_of(shape, 1).stride == space.room:
            return shape
        if isinstance(layout, StructLayout):
            return self._struct_of_size(layout, space)
        return self._build_struct("", "padded", [Part("value", layout, 0)], space)

    def _within(self, space: Space, offset: int, room: int) -> Space:
        """The space of something at `offset`. In a host's packed struct, any offset will do."""
        if self.dialect.is_host:
            return Space(room, space.align, space.major)
        return Space(room, _alignment_dividing(space.align, offset), space.major)

    def _struct(self, layout: StructLayout, space: Space) -> TargetStruct | None:
        if runtime_array(layout):
            reason = "is a struct that ends in a runtime array"
            raise Inexpressible(reason, "make that array the last member of the block itself")
        boundary, size = self.dialect.boundary, max(layout.size, layout.extent)
        multiple = max(boundary, min(space.align, self._preferred_alignment(layout)))
        padded = round_up(size, multiple) if self._rules.pad_structs else size
        least = max(boundary, self._size_multiple(layout))
        for room in (padded, size, layout.extent):
            if room <= space.room and room % least == 0 and space.align >= boundary:
                return self._struct_of_size(layout, space._replace(room=room))
        return None

    def _size_multiple(self, layout: Layout) -> int:
        """What a struct's size must be a multiple of, however its members are spelled."""
        return widest_scalar(layout) if self._rules.pad_structs and not self.dialect.packs else 1

    def _native_alignment(self, layout: Layout) -> int:
        """The alignment that would let every part have the target's own type."""
        _, element = array_levels(layout)
        if isinstance(element, StructLayout):
            aligns = ((self._preferred_alignment(m.layout), m.offset) for m in element.members)
            return max(starmap(_alignment_dividing, aligns), default=1)
        if isinstance(element, VectorLayout | MatrixLayout):
            vector = element if isinstance(element, VectorLayout) else as_array(element).element
            return compute_layout(vector.bare, self._rules).align
        return min(element.align, 8)

    def _plan_struct(self, layout: StructLayout, space: Space) -> TargetStruct:
        return self._build_struct(layout.name, "struct", parts_of(layout), space, layout)

    def _build_struct(
        self,
        name: str,
        role: Role,
        parts: Sequence[Part],
        space: Space,
        layout: Layout | None = None,
        *,
        is_block: bool = False,
    ) -> TargetStruct:
        """A struct of exactly `space.room` bytes."""
        dialect, size = self.dialect, space.room
        most_align = space.align
        # To a shader, a struct that ends in a runtime array has no size to be a multiple.
        is_sized = dialect.is_host or not (parts and is_runtime_array(parts[-1].layout))
        if is_sized and self._rules.pad_structs:
            space = self._within(space, size, size)
            most_align = _alignment_dividing(most_align, size)
        fields = with_safe_names(list(self._fields(parts, space, is_block)), dialect.naming)
        natural = max([self._rules.aggregate_align, *(each.shape.align for each in fields)])
        align = min(natural, most_align)
        for each in fields:
            if each.offset % each.shape.align:
                align = _alignment_dividing(align, each.offset)
        if dialect.aligns and layout and align == natural:
            align = max(align, min(most_align, layout.align))
        key = name, role, fields, size, align
        if key not in self._pool:
            declared: Type | None = layout.bare if layout else None
            packed = dialect.packs and align < natural
            align = align if dialect.packs else natural
            self._pool[key] = TargetStruct(name, role, fields, size, align, packed, declared)
        return self._pool[key]

    def _fields(self, parts: Sequence[Part], space: Space, is_block: bool) -> Iterator[Field]:
        ends = [*(part.offset for part in parts[1:]), space.room]
        for part, end in zip(parts, ends, strict=False):
            own = self._within(space, part.offset, end - part.offset)
            if is_block and self.dialect.row_major and matrix_orders(part.layout) == {"row"}:
                own = own._replace(major="row")
            try:
                for field in self._member(part, own, space):
                    yield replace(field, row_major=True) if own.major != space.major else field
            except Inexpressible as refusal:
                refusal.path[:0] = [part.member] if part.member else []
                raise

    def _member(self, part: Part, own: Space, outer: Space) -> Iterator[Field]:
        layout = part.layout
        if layout.extent > own.room:
            raise Inexpressible("ends past the size of its struct")
        shape = self._type(layout, own)
        if shape and (largest := self.dialect.largest):
            stride = shape.stride if isinstance(shape, TargetArray) else 0
            if max(part.offset + own.room, stride) > largest:
                language = self.dialect.language
                reason = f"needs a type of over {largest:,} bytes, which {language} lacks"
                raise Inexpressible(reason, "make the array a runtime array")
        # An array in place of a short vector could not be declared in every address space.
        is_short_vector = isinstance(layout, VectorLayout) and layout.length <= 4
        must_split = is_short_vector and self.dialect.splits_members
        if shape and not (must_split and isinstance(shape, TargetArray)):
            yield make_field(part, shape, own.major, self._language)
            return
        if isinstance(layout, ArrayLayout) and layout.length != 1:
            is_cut_short = (layout.length or 0) * layout.stride > own.room
            if not is_cut_short or layout.stride % self.dialect.boundary:
                raise Inexpressible(
                    f"is an array at byte {part.offset} with a stride of {layout.stride}, and "
                    f"{self.dialect.language} needs multiples of {self.dialect.boundary} here"
                )
        whole = f"part of {describe_type(layout, self._language)} {part.name}"
        rest = Space(part.offset + own.room, outer.align, own.major)
        for piece in self._fields(split_part(part), rest, is_block=False):
            yield replace(piece, source=whole, respelled=True)
