"""The layout engine: a declared type and a rule set in, a laid-out type out.

It is a pure calculator. It knows no syntax and no rule set by name, and it puts a member wherever
the member asks to be: what a language allows there is for its reader to say. `lay_out`, for types
built by hand, adds the checks.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, cast
from weakref import WeakValueDictionary

from shaderlayout.diagnostics import LayoutError, codes, limits
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.types.declared import (
    Array,
    Field,
    Major,
    Matrix,
    Opaque,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
    ends_in_runtime_array,
)
from shaderlayout.types.interning import intern
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    OpaqueLayout,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
)
from shaderlayout.types.numbers import round_up


class Decision(Enum):
    """The last rule that moved a member."""

    FOLLOWS = auto()
    ALIGNMENT = auto()
    CROSSES_ROW = auto()
    OWN_OFFSET = auto()
    OWN_ALIGNMENT = auto()
    SHARES_UNIT = auto()


class Placement(NamedTuple):
    """A member with the decision that placed it. `free` was the first free byte before it."""

    member: Member
    free: int
    decision: Decision


# An entry lasts as long as its layout, so the memo keeps nothing alive.
_Key = tuple[Type, Rules, Major]
_memo: WeakValueDictionary[_Key, Layout] = WeakValueDictionary()


def compute_layout(type: Type, rules: Rules, major: Major = "column") -> Layout:
    """The layout of `type`. `major` holds for every matrix whose field does not choose its own."""
    key = (type, rules.canonical, major)
    layout = _memo.get(key)
    if layout is None:
        layout = _memo[key] = _compute(type, rules, major)
    return layout


def lay_out_struct(struct: Struct, rules: Rules, major: Major = "column") -> StructLayout:
    """`compute_layout` for a type that is known to be a struct."""
    return cast(StructLayout, compute_layout(struct, rules, major))


def _compute(type: Type, rules: Rules, major: Major) -> Layout:
    match type:
        case Scalar():
            return _scalar(type, rules)
        case Vector():
            return _vector(type, rules)
        case Matrix():
            return _matrix(type, rules, major)
        case Array():
            return _array(type, rules, major)
        case Struct():
            return _struct(type, rules, major)
        case Pointer():
            return PointerLayout(type.target)
        case Opaque():
            return OpaqueLayout(type.name)
    raise LayoutError(codes.INVALID_TYPE, f"only a declared type can be laid out, not {type!r}")


def _scalar(scalar: Scalar, rules: Rules) -> ScalarLayout:
    size, align = rules.measure(scalar)
    if align != size or (size != scalar.size and scalar.kind != "bool"):
        raise LayoutError(
            codes.INVALID_LAYOUT,
            f"the rules `{rules.name}` give {scalar} size {size} and alignment {align}, "
            "but a scalar keeps its natural size and is aligned to it",
        )
    return ScalarLayout(scalar, size=size)


def _vector(vector: Vector, rules: Rules) -> VectorLayout:
    component = _scalar(vector.scalar, rules)
    if vector.packed:
        return VectorLayout(component, vector.length)
    size, align = rules.measure(vector)
    return VectorLayout(component, vector.length, size=size, align=align)


def array_metrics(
    size: int, align: int, count: int, rules: Rules, stride: int | None = None
) -> tuple[int, int, int]:
    """The stride, size and alignment of an array, or of a matrix as an array of vectors.

    `size` and `align` are the element's. `stride` is given where the input states it.
    """
    align = max(align, rules.aggregate_align)
    stride = round_up(size, align) if stride is None else stride
    tail = 0 if rules.pad_arrays or not count else stride - size
    return stride, count * stride - tail, align


def _matrix(matrix: Matrix, rules: Rules, major: Major) -> MatrixLayout:
    rows, columns = matrix.rows, matrix.columns
    count, length = (columns, rows) if major == "column" else (rows, columns)
    vector = _vector(Vector(matrix.scalar, length), rules)
    stride, size, align = array_metrics(vector.size, vector.align, count, rules)
    if count == 1 and rules.thin_matrices:
        size, align = vector.size, vector.align
    return MatrixLayout(
        vector.component,
        rows=rows,
        columns=columns,
        major=major,
        stride=stride,
        size=size,
        align=align,
    )


def _array(array: Array, rules: Rules, major: Major) -> ArrayLayout:
    element = compute_layout(array.element, rules, major)
    if isinstance(element, OpaqueLayout) or (isinstance(element, ArrayLayout) and not element.size):
        return ArrayLayout(element, array.length)
    stride, size, align = array_metrics(element.size, element.align, array.length or 0, rules)
    return ArrayLayout(element, array.length, stride=stride, size=size, align=align, checked=False)


def _struct(struct: Struct, rules: Rules, major: Major) -> StructLayout:
    placements = place_members(struct, rules, major)
    align = max(1 if struct.packed else rules.aggregate_align, struct.align or 1)
    size = 0
    for field, (member, _, _) in zip(struct.fields, placements, strict=True):
        align = max(align, field.align or 1, 1 if struct.packed else member.layout.align)
        size = max(size, member.offset + member.size)
    size = struct_size(size, align, rules, is_open=ends_in_runtime_array(struct))
    return intern(StructLayout, struct.name, tuple([each[0] for each in placements]), size, align)


def struct_size(end: int, align: int, rules: Rules, *, is_open: bool) -> int:
    """The size of a struct whose members reach to `end`. An open one ends in a runtime array."""
    size = round_up(end, align) if rules.pad_structs and not is_open else end
    limits.LAYOUT_SIZE.check(size)
    return size


@lru_cache(maxsize=64)  # A struct that has just been laid out is often explained next.
def place_members(struct: Struct, rules: Rules, major: Major) -> Sequence[Placement]:
    """Each of a struct's members in its place, with the reason."""
    layouts = [compute_layout(field.type, rules, field.major or major) for field in struct.fields]
    free = 0
    if rules.offsets_first:
        for field, layout in zip(struct.fields, layouts, strict=True):
            if field.offset is not None:
                free = max(free, field.offset + _own_size(field, layout))
    placements: list[Placement] = []
    previous = None
    for field, layout in zip(struct.fields, layouts, strict=True):
        if field.bits is None:
            placement = _place(field, layout, free, rules, struct.packed)
        else:
            placement = _place_bits(field, layout, free, previous, rules, struct.packed)
        placements.append(placement)
        member = previous = placement.member
        if field.offset is None or not rules.offsets_first:
            shares_tail = member.bits and rules.mixed_bit_fields
            free = member.data_end if shares_tail else member.offset + member.size
    return placements


def _own_size(field: Field, layout: Layout) -> int:
    return layout.size if field.size is None else field.size


def _place(field: Field, layout: Layout, free: int, rules: Rules, packed: bool) -> Placement:
    natural = 1 if packed else natural_alignment(layout, rules)
    asked = max(field.align or 1, field.boundary or 1)
    if field.offset is not None:
        offset, decision = field.offset, Decision.OWN_OFFSET
    else:
        offset = round_up(free, natural)
        decision = Decision.FOLLOWS if offset == free else Decision.ALIGNMENT
    if offset % asked:
        offset, decision = round_up(offset, asked), Decision.OWN_ALIGNMENT
    if (
        field.offset is None
        and not packed
        and rules.row_size
        and crosses_row(layout, offset, rules)
    ):
        offset, decision = round_up(offset, rules.row_size), Decision.CROSSES_ROW
    size, align = _own_size(field, layout), max(natural, asked)
    # `Member(...)` would repeat the checks of `Field`, in the engine's innermost loop.
    member = intern(Member, field.name, layout, offset, size, align, None, field.base)
    return Placement(member, free, decision)


def natural_alignment(layout: Layout, rules: Rules) -> int:
    """The alignment that places a member which asks for none itself."""
    if rules.relaxed_vectors and isinstance(layout, VectorLayout) and layout.component.size <= 4:
        return layout.component.align
    return layout.align


def crosses_row(layout: Layout, offset: int, rules: Rules) -> bool:
    """Whether the rules forbid a vector at this offset because it would straddle two rows."""
    is_vector = isinstance(layout, VectorLayout) or (
        isinstance(layout, MatrixLayout) and layout.vector_count == 1
    )
    if not is_vector or rules.row_size is None:
        return False
    into_row = offset % rules.row_size
    return into_row > 0 and into_row + layout.size > rules.row_size


def _place_bits(
    field: Field, unit: Layout, free: int, previous: Member | None, rules: Rules, packed: bool
) -> Placement:
    """Place a bit-field in the previous one's storage unit if it fits, or else in a new unit."""
    width = field.bits or 0
    if packed or width > 8 * unit.size:
        problem = "is in a packed struct" if packed else f"is wider than its type in {rules.name}"
        raise LayoutError(codes.INVALID_BIT_FIELD, f"the bit-field `{field.name}` {problem}")
    next_bit = 8 * previous.offset + sum(previous.bits) if previous and previous.bits else 8 * free
    if rules.mixed_bit_fields:
        offset: int | None = next_bit // 8 // unit.size * unit.size
    elif previous and previous.bits:
        same_size = rules.sized_bit_fields and previous.layout.size == unit.size
        offset = previous.offset if same_size or previous.layout is unit else None
    else:
        offset = None
    asks_for_place = field.offset not in (None, offset) or field.align or field.boundary
    if offset is not None and not asks_for_place and next_bit + width <= 8 * (offset + unit.size):
        decision = Decision.SHARES_UNIT if next_bit > 8 * offset else Decision.FOLLOWS
        bits = (next_bit - 8 * offset, width)
        return Placement(
            Member(field.name, unit, offset, size=field.size, bits=bits), free, decision
        )
    member, _, decision = _place(field, unit, free, rules, packed)
    offset, align = member.offset, member.align
    member = Member(field.name, unit, offset, size=field.size, align=align, bits=(0, width))
    return Placement(member, free, decision)


class Derivation(NamedTuple):
    """What the engine was given to make a layout, from which its reasons can be worked out."""

    type: Type
    rules: Rules
    major: Major = "column"
