"""Questions that take a walk over a whole type: what is inside it, and how two layouts differ.

A struct can occur in a type exponentially often, so each walk visits a distinct struct once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from weakref import WeakKeyDictionary

from shaderlayout.types.declared import Major, Opaque, Scalar, Struct, Type, peel_arrays
from shaderlayout.types.interning import Interned, intern
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
    component_of,
)


def elements_in(layout: Layout) -> list[Layout]:
    """Every distinct part of a layout but the arrays. A struct comes after what it contains."""
    found: dict[Layout, None] = {}
    _add_elements(layout, found)
    return list(found)


def _add_elements(layout: Layout, found: dict[Layout, None]) -> None:
    element = array_levels(layout)[1]
    if isinstance(element, StructLayout) and element not in found:
        for member in element.members:
            if member.layout.depth:
                _add_elements(member.layout, found)
            else:
                found[member.layout] = None
    found[element] = None


def structs_in(layout: Layout) -> list[StructLayout]:
    """Every distinct struct in a layout, each after those that it contains."""
    return [each for each in elements_in(layout) if isinstance(each, StructLayout)]


def leaves_in(layout: Layout) -> list[Layout]:
    """Every distinct scalar, vector, matrix, pointer and opaque type in a layout."""
    return [each for each in elements_in(layout) if not isinstance(each, StructLayout)]


def scalars_in(layout: Layout) -> set[Scalar]:
    """The scalar types in a layout, the components of vectors and matrices included."""
    components = map(component_of, leaves_in(layout))
    return {each.scalar for each in components if isinstance(each, ScalarLayout)}


def widest_scalar(layout: Layout) -> int:
    """The size of the largest scalar or pointer in a layout, and at least 1."""
    return max([1, *(component_of(each).size for each in leaves_in(layout))])


def declared_structs_in(type: Type) -> list[Struct]:
    """Every distinct struct in a declared type, each after those that it contains."""
    found: dict[Struct, None] = {}

    def visit(part: Type) -> None:
        element, _ = peel_arrays(part)
        if isinstance(element, Struct) and element not in found:
            for field in element.fields:
                visit(field.type)
            found[element] = None

    visit(type)
    return list(found)


def holds_data(subject: Type | Layout) -> bool:
    """Whether it has bytes of data. Samplers, empty structs and arrays of length 0 have none."""
    if isinstance(subject, Layout):
        return subject.extent > 0 or holds_data(subject.bare)
    waiting, seen = [subject], set()
    while waiting:
        element, lengths = peel_arrays(waiting.pop())
        if 0 in lengths or isinstance(element, Opaque) or element in seen:
            continue
        if not isinstance(element, Struct):
            return True
        seen.add(element)
        waiting += (field.type for field in element.fields)
    return False


def spacing(layout: Layout) -> tuple[int, ...]:
    """The strides that move data, down to a struct or to the width of a scalar."""
    match layout:
        case ArrayLayout():
            return (0 if layout.length == 1 else layout.stride, *spacing(layout.element))
        case MatrixLayout():
            return (0 if layout.vector_count == 1 else layout.stride, layout.component.size)
        case VectorLayout():
            return (layout.stride, layout.component.size)
    return (layout.size,) if isinstance(layout, ScalarLayout) else ()


class _PlacementKey(Interned):
    """Interned, so that comparing or hashing one does not walk the structs inside it."""

    __match_args__ = ("spacing", "stores_indexed_vectors", "members")


_keys: dict[Major | None, WeakKeyDictionary[Layout, _PlacementKey]] = defaultdict(WeakKeyDictionary)


def placement_key(layout: Layout, matrix_index: Major | None = None) -> Hashable:
    """A key that two layouts of one type share exactly if their data lies at the same bytes.

    Sizes and alignments do not count. Majorness counts only with `matrix_index`, which says what
    `m[i]` selects: a row-major HLSL matrix then has the key of a column-major one in GLSL.
    """
    found = _keys[matrix_index].get(layout)
    if found is None:
        _, element = array_levels(layout)
        members = element.members if isinstance(element, StructLayout) else ()
        inner = tuple([(m.offset, m.bits, placement_key(m.layout, matrix_index)) for m in members])
        is_indexed = isinstance(element, MatrixLayout) and element.major == matrix_index
        found = intern(_PlacementKey, spacing(layout), is_indexed, inner)
        _keys[matrix_index][layout] = found
    return found


def data_members(struct: StructLayout) -> list[tuple[str, Member]]:
    """The members that hold data, inherited ones included. A nameless one is called `member3`."""
    return [
        (name if member.name else f"member{name.lstrip('_')}", member)
        for name, member in struct.by_name.items()
        if holds_data(member.layout)
    ]


def matrix_orders(layout: Layout) -> set[Major]:
    return {each.major for each in leaves_in(layout) if isinstance(each, MatrixLayout)}
