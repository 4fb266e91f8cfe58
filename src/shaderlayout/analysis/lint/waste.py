"""Bytes that hold nothing, and need not be there."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.walking import distinct_nodes, qualified_name
from shaderlayout.analysis.padding_names import is_padding_name
from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.rules.engine import arrange, crosses_row, natural_alignment
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.block import Block, Derivation
from shaderlayout.shader.outline import Node
from shaderlayout.shader.shader import Shader
from shaderlayout.types.declared import (
    Array,
    Field,
    Struct,
    Vector,
    ends_in_runtime_array,
    peel_arrays,
)
from shaderlayout.types.interning import changed
from shaderlayout.types.layouts import Layout, ScalarLayout
from shaderlayout.types.numbers import round_up
from shaderlayout.types.spelling import spell

_WORTH_SAVING = 16


def better_order(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    for node in distinct_nodes(block):
        if not node.children or node.derivation is None:
            continue
        struct, lengths = peel_arrays(node.derivation.type)
        assert isinstance(struct, Struct)
        if node.element.size == node.element.data_size or not _may_reorder(struct, node):
            continue
        reordered = changed(struct, fields=_tightest_order(struct, node.derivation))
        before, after = (_room(each, node) for each in (struct, reordered))
        if before - after >= (1 if lengths else _WORTH_SAVING):
            name = node.declaration.type_name
            home = shader.structs.get(name)
            yield warning(
                "wasted-padding",
                f"in a new order `{name}` would take {after} bytes, not {before}",
                home.declaration.span if home and node.parent else node.declaration.span,
                notes=(
                    f"{before - after} bytes{' of each element' * bool(lengths)} are there only to "
                    f"align members in {node.derivation.rules.name}",
                ),
                help="declare the members in this order: "
                + ", ".join(f"`{field.name}`" for field in reordered.fields),
            )


def _may_reorder(struct: Struct, node: Node) -> bool:
    """Not where the author has placed members, or where a constant moves them."""
    return not any(
        field.base
        or (field.offset, field.bits, field.size, field.align, field.boundary) != (None,) * 5
        or is_padding_name(field.name)
        or not field.name
        or declared.specialized
        for field, declared in zip(struct.fields, node.declaration.members, strict=True)
    )


def _room(struct: Struct, node: Node) -> int:
    """The bytes that it costs where the node is: a stride in an array, and else a size."""
    assert node.derivation is not None
    _, rules, major = node.derivation
    layout = arrange(struct, rules, major)
    if node.levels:
        return round_up(layout.size, layout.align)
    return round_up(layout.size, 1 if node.parent else rules.block_multiple)


def _tightest_order(struct: Struct, derivation: Derivation) -> tuple[Field, ...]:
    """Greedy: next comes the member that needs least padding, and of those the most aligned."""
    _, rules, major = derivation
    fixed = len(struct.fields) - ends_in_runtime_array(struct)
    waiting: dict[Layout, list[Field]] = {}
    for field in reversed(struct.fields[:fixed]):
        waiting.setdefault(arrange(field.type, rules, field.major or major), []).append(field)
    position = {field: index for index, field in enumerate(struct.fields)}
    ordered, free = [], 0
    while waiting:
        start, *_, layout = min(
            (_start(each, free, rules), -each.align, -_bulk(each), position[fields[-1]], each)
            for each, fields in waiting.items()
        )
        ordered.append(waiting[layout].pop())
        if not waiting[layout]:
            del waiting[layout]
        free = start + layout.size
    return (*ordered, *struct.fields[fixed:])


def _bulk(layout: Layout) -> int:
    """Where vectors need no alignment, the long ones must still go first to fill whole rows."""
    return min(layout.size, 16)


def _start(layout: Layout, free: int, rules: Rules) -> int:
    start = round_up(free, natural_alignment(layout, rules))
    return round_up(start, rules.row_size or 1) if crosses_row(layout, start, rules) else start


def sparse_arrays(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    for node in distinct_nodes(block):
        if not node.levels or not isinstance(node.element, ScalarLayout):
            continue
        array, width = node.levels[-1], node.element.size
        if array.stride >= 4 * width and array.length != 1:
            packed = Array(Vector(node.element.scalar, 4), array.length and -(-array.length // 4))
            hint = f"declare it `{spell(packed, block.language)}`, and index it `[i / 4][i % 4]`"
            if is_padding_name(node.member.name):
                hint = "pad with single scalars"
            yield warning(
                "sparse-array",
                f"`{qualified_name(node)}` uses {width} of every {array.stride} bytes",
                node.declaration.span,
                notes=tuple(node.inner_reasons),
                help=hint,
            )
