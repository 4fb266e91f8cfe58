"""The engine's question turned round: which rule sets would have given this layout?

It applies the engine's own rules but builds no layouts, and stops at the first offset or stride
that differs, so asking it of every rule set costs less than laying the type out once.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from shaderlayout.rules.engine import arrange, crosses_row, natural_alignment, repeated
from shaderlayout.rules.rule_sets import RULE_SETS, Rules
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    StructLayout,
    runtime_array,
)
from shaderlayout.types.numbers import round_up

# Those that compilers use when they write SPIR-V. The other built-in sets repeat one of these.
_NAMES = "std140 std430 std140-relaxed std430-relaxed scalar scalar-dxc d3d-cbuffer"
SPIRV_RULE_SETS = tuple(RULE_SETS[name] for name in _NAMES.split())


class _Measure(NamedTuple):
    """`member_align` places it in a struct. `vector` is set if it may not cross a row."""

    size: int
    align: int
    member_align: int
    vector: Layout | None = None


@lru_cache(maxsize=256)
def fitting(layout: Layout) -> tuple[str, ...]:
    """The rule sets that give just these offsets and strides, with no help from the source."""
    return tuple(rules.name for rules in SPIRV_RULE_SETS if _measure(layout, rules, True))


def allows(layout: Layout, rules: Rules) -> bool:
    """Whether the rules give this layout once members may ask for offsets of their own."""
    return _measure(layout, rules, False) is not None


@lru_cache(maxsize=4096)
def _measure(layout: Layout, rules: Rules, exact: bool) -> _Measure | None:
    if isinstance(layout, StructLayout):
        return _struct(layout, rules, exact)
    if isinstance(layout, ArrayLayout):
        if (element := _measure(layout.element, rules, exact)) is None:
            return None
        stride, size, align = repeated(element.size, element.align, layout.length or 0, rules)
        return _Measure(size, align, align) if stride == layout.stride else None
    if isinstance(layout, MatrixLayout):
        ruled = arrange(layout.bare, rules, layout.major)
        if isinstance(ruled, MatrixLayout) and ruled.stride != layout.stride:
            return None
    else:
        ruled = arrange(layout.bare, rules)
    vector = ruled if rules.row_size and crosses_row(ruled, rules.row_size - 1, rules) else None
    return _Measure(ruled.size, ruled.align, natural_alignment(ruled, rules), vector)


def _struct(struct: StructLayout, rules: Rules, exact: bool) -> _Measure | None:
    free, align = 0, rules.aggregate_align
    members = struct.members if exact else sorted(struct.members, key=lambda each: each.offset)
    for member in members:
        if (measure := _measure(member.layout, rules, exact)) is None:
            return None
        size, own_align, member_align, vector = measure
        offset = free if exact else max(free, member.offset)
        offset += -offset % member_align
        if vector and crosses_row(vector, offset, rules):
            offset = round_up(offset, rules.row_size or 1)
        if offset != member.offset:
            return None
        free = offset + size
        if own_align > align:
            align = own_align
    if rules.pad_structs and runtime_array(struct) is None:
        free = round_up(free, align)
    return _Measure(free, align, align)
