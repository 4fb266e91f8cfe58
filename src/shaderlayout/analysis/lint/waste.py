"""Padding that can be saved, by reordering a struct or by packing an array of scalars."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from math import prod

from shaderlayout.analysis.compare.comparing import rules_for, varies_in_size
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.member_names import is_padding_name
from shaderlayout.diagnostics import Diagnostic, codes, warning
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.rules.engine import Derivation, compute_layout, crosses_row, natural_alignment
from shaderlayout.rules.rule_sets import WGSL, Rules
from shaderlayout.rules.wgsl_uniforms import crowding_members, misaligned_aggregates
from shaderlayout.shader.block import Block
from shaderlayout.shader.editing import changes
from shaderlayout.shader.editing.fixes import Fix, packed_in_vectors, redeclared, statement_of
from shaderlayout.shader.editing.words import words_at
from shaderlayout.shader.editing.written import WrittenStruct, written_struct
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.shader import Shader
from shaderlayout.types.declared import (
    Array,
    Field,
    Scalar,
    Struct,
    Vector,
    ends_in_runtime_array,
    peel_arrays,
)
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import Layout, ScalarLayout, StructLayout
from shaderlayout.types.numbers import ROW, round_up
from shaderlayout.types.walk import placement_key, structs_in

_WORTH_SAVING = 16


def better_order(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Report each struct that would be smaller with its members in another order."""
    for node in block.root.distinct_structs():
        if node.derivation is None:
            continue
        struct, lengths = peel_arrays(node.derivation.type)
        assert isinstance(struct, Struct)
        assert isinstance(node.element, StructLayout)
        before = _cost(struct, node)
        most = before - (1 if lengths else _WORTH_SAVING)
        if sum(each.size for each in node.element.members) > most or not _may_reorder(struct, node):
            continue
        reordered = replace_fields(struct, fields=_tightest_order(struct, node.derivation))
        if (after := _cost(reordered, node)) > most:
            continue
        written = None
        # In GLSL, locations are given outside the struct, so only the edits need its text.
        if settings.with_edits or not LANGUAGES[block.language].has_layout_qualifiers:
            written = written_struct(struct, node.declaration, block.language)
        if (
            (written and written.is_stage_interface)  # Its order may number the locations.
            or _breaks_wgsl_uniform(struct, reordered, shader)
            or _breaks_portability(reordered, node, block, settings)
        ):
            continue
        name = node.declaration.type_name
        home = shader.structs.get(name)
        each = " of each element" if lengths else ""
        rules = node.derivation.rules.name
        notes = [f"{before - after} bytes{each} are there only to align members in {rules}"]
        editable = written if settings.with_edits else None
        if (words := words_at(node.declaration.span)) and name in words.called:
            notes.append(f"each `{name}(...)` in the code needs its arguments in the new order")
            editable = None  # Edits to the struct alone would change what those calls mean.
        order = ", ".join(f"`{field.name}`" for field in reordered.fields)
        yield warning(
            codes.WASTED_PADDING,
            f"in a new order `{name}` would take {after} bytes, not {before}",
            home.declaration.span if home and node.parent else node.declaration.span,
            notes=tuple(notes),
            help=f"declare the members in this order: {order}",
            edits=_reorder_edits(editable, struct, reordered, block.language),
        )


def _may_reorder(struct: Struct, node: MemberInfo) -> bool:
    """Whether the order is free: no member is placed or padded by hand, or sized by a constant."""
    return not any(
        field.base
        or (field.offset, field.bits, field.size, field.align, field.boundary) != (None,) * 5
        or is_padding_name(field.name)
        or not field.name
        or varies_in_size(declared)
        for field, declared in zip(struct.fields, node.declaration.members, strict=True)
    )


def _breaks_wgsl_uniform(struct: Struct, reordered: Struct, shader: Shader) -> bool:
    """Whether a WGSL uniform buffer holds the struct, and might not be valid in the new order."""
    if not LANGUAGES[shader.language].has_uniform_constraints:
        return False
    old, new = compute_layout(struct, WGSL), compute_layout(reordered, WGSL)
    assert isinstance(new, StructLayout)
    is_sound = not (
        (old.size - new.size) % ROW or [*misaligned_aggregates(new), *crowding_members(new)]
    )
    return not is_sound and old in _structs_in_uniforms(shader)


@lru_cache(maxsize=1)
def _structs_in_uniforms(shader: Shader) -> set[StructLayout]:
    uniforms = (block for block in shader.blocks.values() if block.kind == "uniform")
    return {
        struct for block in uniforms for struct in structs_in(compute_layout(block.declared, WGSL))
    }


def _breaks_portability(
    reordered: Struct, node: MemberInfo, block: Block, settings: Settings
) -> bool:
    """Whether the APIs that were named would lay the new order out differently."""
    assert node.derivation is not None
    rule_sets = [rules_for(block, api) for api in settings.apis]
    layouts = [compute_layout(reordered, rules, node.derivation.major) for rules in rule_sets]
    size_counts = bool(node.parent or node.levels)
    return len({(placement_key(each), size_counts and each.size) for each in layouts}) > 1


def _reorder_edits(
    written: WrittenStruct | None, struct: Struct, reordered: Struct, language: str
) -> tuple[Edit, ...]:
    if written is None or not written.is_contiguous:
        return ()
    statements = dict(zip(struct.fields, written.statements, strict=True))
    members = [
        (statement, statement.member(field.name))
        for field in reordered.fields
        if (statement := statements[field])
    ]
    return (changes.reorder_edit(written, members, language),)


def _cost(struct: Struct, node: MemberInfo) -> int:
    """The bytes that a struct costs in a node's place: a stride in an array, and else a size."""
    assert node.derivation is not None
    _, rules, major = node.derivation
    layout = compute_layout(struct, rules, major)
    if node.levels:
        return round_up(layout.size, layout.align)
    return round_up(layout.size, 1 if node.parent else rules.block_multiple)


def _tightest_order(struct: Struct, derivation: Derivation) -> tuple[Field, ...]:
    """The fields in a greedy order: least padding first, then most aligned, then longest.

    Length matters where vectors need no alignment, since long ones fill whole rows.
    """
    _, rules, major = derivation
    fixed = len(struct.fields) - ends_in_runtime_array(struct)
    waiting: dict[Layout, list[Field]] = {}
    for field in reversed(struct.fields[:fixed]):
        layout = compute_layout(field.type, rules, field.major or major)
        waiting.setdefault(layout, []).append(field)
    position = {field: index for index, field in enumerate(struct.fields)}
    ordered, free = [], 0

    def rank(layout: Layout) -> tuple[int, ...]:
        earliest = position[waiting[layout][-1]]
        return _start(layout, free, rules), -layout.align, -min(layout.size, ROW), earliest

    while waiting:
        layout = min(waiting, key=rank)
        free = _start(layout, free, rules) + layout.size
        ordered.append(waiting[layout].pop())
        if not waiting[layout]:
            del waiting[layout]
    return (*ordered, *struct.fields[fixed:])


def _start(layout: Layout, free: int, rules: Rules) -> int:
    start = round_up(free, natural_alignment(layout, rules))
    return round_up(start, rules.row_size or 1) if crosses_row(layout, start, rules) else start


_MOST_SINGLE_PADS = 64


def sparse_arrays(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Report each array of scalars that wastes three quarters of its room or more."""
    for node in block.root.distinct_members:
        if not node.levels or not isinstance(node.element, ScalarLayout):
            continue
        array, width = node.levels[-1], node.element.size
        if array.stride >= 4 * width and array.length != 1:
            finding = warning(
                codes.SPARSE_ARRAY,
                f"`{node.qualified_name}` uses {width} of every {array.stride} bytes",
                node.declaration.span,
                notes=tuple(map(str, node.inner_reasons)),
            )
            yield _fix(node, node.element.scalar).added_to(finding)


def _fix(node: MemberInfo, scalar: Scalar) -> Fix:
    if not changes.is_plain_number(node.declaration, scalar, node.language):
        return Fix()
    # glslang leaves room for one element if a length is computed from a specialization constant.
    if node.declaration.specialized and not _ends_block(node):
        return Fix()
    if is_padding_name(node.name) and not node.declaration.specialized:
        return _tight_padding(node, scalar)
    integer = changes.without_bool(scalar, node.language, words_at(node.declaration.span))
    assert isinstance(integer, Scalar)
    return packed_in_vectors(node, integer)


def _ends_block(node: MemberInfo) -> bool:
    block = node.parent
    return bool(block and not block.parent and not block.levels and block.children[-1] is node)


@lru_cache(maxsize=8)
def _ends(struct: StructLayout) -> frozenset[int]:
    """The offsets in a struct that no padding precedes."""
    return frozenset([0, *(member.offset + member.size for member in struct.members)])


def _tight_padding(node: MemberInfo, scalar: Scalar) -> Fix:
    """Replace an array that was meant as padding with just as many bytes as its elements have."""
    total = prod(level.length or 0 for level in node.levels)
    starts_row = node.parent is not None and node.member.offset in _ends(node.parent.element)
    fills_rows = starts_row and total % 4 == 0 and scalar.size == 4
    if fills_rows and total > 4 and len(node.levels) == 1:
        fix = redeclared(node, Array(Vector(scalar, 4), total // 4), packed=4)
        if fix.help:
            return fix
    help = f"declare {total} single scalars in its place"
    statement = statement_of(node)
    if statement is None or not 0 < total <= _MOST_SINGLE_PADS:
        return Fix(help if total else None)
    member = statement.member(node.name)
    if len(member.lengths) != len(node.levels) or member != changes.unplaced(member):
        return Fix(help)
    numbered = (f"{node.name.rstrip('_')}_{number}" for number in count())
    names = islice((name for name in numbered if name not in statement.words.names), total)
    singles = [member._replace(name=name, lengths=()) for name in names]
    return Fix(help, (changes.declarator_edit(statement, node.name, singles, node.language),))
