"""Finding the rule sets that would give a layout, such as one that a binary states.

This applies the engine's own rules but builds no layouts, and stops at the first offset or stride
that differs. So trying every rule set costs less than laying the type out once.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress, repeat
from typing import NamedTuple

from shaderlayout.rules.engine import (
    array_metrics,
    compute_layout,
    crosses_row,
    natural_alignment,
    struct_size,
)
from shaderlayout.rules.rule_sets import RULE_SETS, Rules
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    StructLayout,
    runtime_array,
)
from shaderlayout.types.numbers import round_up

# The rule sets that compilers use when they write SPIR-V. The others repeat one of these.
_NAMES = "std140 std430 std140-relaxed std430-relaxed scalar scalar-dxc d3d-cbuffer".split()
SPIRV_RULE_SETS = tuple(RULE_SETS[name] for name in _NAMES)


class _Measure(NamedTuple):
    """A layout under a rule set that would give it."""

    size: int
    align: int
    member_align: int
    row_bound_vector: Layout | None = None
    """The layout itself, if it is a vector that may not cross a row."""


@lru_cache(maxsize=256)
def exact_rule_sets(layout: Layout) -> tuple[str, ...]:
    """The rule sets that give just these offsets and strides, with no help from the source."""
    return tuple(compress(_NAMES, _measures(layout, True)))


def compatible_rule_sets(layout: Layout) -> tuple[str, ...]:
    """The rule sets that give this layout once members may ask for offsets of their own."""
    return tuple(compress(_NAMES, _measures(layout, False)))


@lru_cache(maxsize=1024)
def _measures(layout: Layout, exact: bool) -> Sequence[_Measure | None]:
    """The layout's measure under each rule set, or `None` where that would not give it."""
    if isinstance(layout, ArrayLayout):
        return list(map(partial(_array, layout), _measures(layout.element, exact), SPIRV_RULE_SETS))
    if not isinstance(layout, StructLayout):
        return [_leaf(layout, rules) for rules in SPIRV_RULE_SETS]
    members = layout.members if exact else sorted(layout.members, key=lambda each: each.offset)
    by_member = [_measures(member.layout, exact) for member in members]
    by_rules = zip(*by_member, strict=True) if members else repeat(())
    offsets, is_open = [member.offset for member in members], runtime_array(layout) is not None
    return [
        _struct(offsets, parts, rules, exact, is_open) if all(parts) else None
        for rules, parts in zip(SPIRV_RULE_SETS, by_rules, strict=False)
    ]


def _leaf(layout: Layout, rules: Rules) -> _Measure | None:
    if isinstance(layout, MatrixLayout):
        computed = compute_layout(layout.bare, rules, layout.major)
        if isinstance(computed, MatrixLayout) and computed.stride != layout.stride:
            return None
    else:
        computed = compute_layout(layout.bare, rules)
    vector = (
        computed if rules.row_size and crosses_row(computed, rules.row_size - 1, rules) else None
    )
    return _Measure(computed.size, computed.align, natural_alignment(computed, rules), vector)


def _array(array: ArrayLayout, element: _Measure | None, rules: Rules) -> _Measure | None:
    if element is None:
        return None
    stride, size, align = array_metrics(element.size, element.align, array.length or 0, rules)
    return _Measure(size, align, align) if stride == array.stride else None


def _struct(
    offsets: Sequence[int],
    parts: Sequence[_Measure | None],
    rules: Rules,
    exact: bool,
    is_open: bool,
) -> _Measure | None:
    free, align = 0, rules.aggregate_align
    for stated, part in zip(offsets, parts):  # noqa: B905
        if part is None:
            return None
        size, own_align, member_align, vector = part
        offset = free if exact else max(free, stated)
        offset += -offset % member_align
        if vector and crosses_row(vector, offset, rules):
            offset = round_up(offset, rules.row_size or 1)
        if offset != stated:
            return None
        free = offset + size
        if own_align > align:
            align = own_align
    return _Measure(struct_size(free, align, rules, is_open=is_open), align, align)
