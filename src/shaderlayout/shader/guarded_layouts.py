"""The layout of a block whose bytes depend on a reading, in a form that refuses to pack them.

Equal layouts are one object, shared with blocks that are settled, so none can be marked. The
block's layout is therefore a copy that is not interned, and so is each part of it that has other
bytes, or lies elsewhere, under another reading. The remaining parts are the usual objects.
"""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from shaderlayout.diagnostics import Error
from shaderlayout.shader.block_readings import require_settled
from shaderlayout.shader.readings import open_readings
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    StructLayout,
    VectorLayout,
)
from shaderlayout.types.walk import placement_key

if TYPE_CHECKING:
    from shaderlayout.shader.block import Block

_Versions = frozenset[Layout | None]
"""A part under each reading, with `None` where it is absent or lies elsewhere."""

_MOVED: _Versions = frozenset({None})


def guarded_layout(block: Block) -> Layout:
    """A block's layout under the default reading."""
    layout = block.known_layout
    assert layout is not None
    try:
        require_settled(block)
    except Error as unsettled:
        error = copy(unsettled)  # A copy has no traceback to keep the block alive.
    else:
        return layout

    @cache
    def guarded(part: Layout, versions: _Versions) -> Layout:
        if _lies_alike(part, versions) and all(it and it.size == part.size for it in versions):
            return part
        return refusing(part, versions)

    def refusing(part: Layout, versions: _Versions) -> Layout:
        inner: dict[str, object] = {}
        if isinstance(part, StructLayout):
            inner["members"] = tuple(
                replace_fields(each, layout=guarded(each.layout, _member_versions(each, versions)))
                for each in part.members
            )
        elif isinstance(part, ArrayLayout):
            inner["element"] = guarded(part.element, _element_versions(part, versions))
        elif isinstance(part, VectorLayout | MatrixLayout) and not _lies_alike(part, versions):
            names = ("column", "row") if isinstance(part, MatrixLayout) else ()
            inner = {name: guarded(getattr(part, name), _MOVED) for name in ("component", *names)}
        return _refusing_copy(part, inner, error)

    outcomes = open_readings(lambda reading: reading.of(block).layout)
    return refusing(layout, frozenset(None if isinstance(it, Error) else it for _, it in outcomes))


def _lies_alike(part: Layout, versions: _Versions) -> bool:
    """Whether each version has the same data at the same bytes, whatever padding follows."""
    key = part.bare, placement_key(part, "column")
    return all(each and (each.bare, placement_key(each, "column")) == key for each in versions)


def _member_versions(member: Member, structs: _Versions) -> _Versions:
    def version(struct: Layout | None) -> Layout | None:
        place = member.name, member.offset, member.bits
        members = struct.members if isinstance(struct, StructLayout) else ()
        return next((it.layout for it in members if (it.name, it.offset, it.bits) == place), None)

    return frozenset(map(version, structs))


def _element_versions(array: ArrayLayout, arrays: _Versions) -> _Versions:
    return frozenset(
        each.element
        if isinstance(each, ArrayLayout)
        and (each.stride, each.length) == (array.stride, array.length)
        else None
        for each in arrays
    )


def _refusing_copy(layout: Layout, inner: Mapping[str, object], error: Error) -> Layout:
    """A copy of a layout with other `inner` parts, whose packing calls raise the error."""

    def refuse() -> NoReturn:
        raise copy(error)

    guarded = object.__new__(type(layout))
    attributes = vars(guarded)
    attributes.update(vars(layout), **inner, _packed_as=refuse)
    # Pickling would otherwise give back the interned layout.
    attributes["__reduce__"] = lambda: (_refusing_copy, (layout, inner, error))
    for cached in ("_plan", "by_name"):
        attributes.pop(cached, None)
    return guarded
