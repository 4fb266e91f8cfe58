"""Laying one block out under several rule sets, and finding the members that move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from shaderlayout.analysis.compare.result import Cell, Column, Comparison, Row
from shaderlayout.diagnostics.errors import LayoutError, UsageError
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.rules.rule_sets import RULE_SETS, Rules, find_rules
from shaderlayout.shader.block import Block
from shaderlayout.shader.outline import Node, outline
from shaderlayout.types.declared import Matrix, Pointer, Scalar, Struct, Type, Vector, peel_arrays
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    ScalarLayout,
    StructLayout,
    VectorLayout,
    array_levels,
)
from shaderlayout.types.spelling import spell

APIS = {"vulkan": "Vulkan", "direct3d": "Direct3D", "webgpu": "WebGPU", "metal": "Metal"}

_IN_WGSL_BUFFERS = ("i32", "u32", "f32", "f16")


def rules_of_api(api: str, block: Block) -> str:
    """The rule set that an API gives a block of this kind, written in this language."""
    own = block.rules if block.derivation else None
    if api == "direct3d":
        if own and own.startswith("d3d"):
            return own
        return "d3d-cbuffer" if block.kind in ("uniform", "push_constant") else "d3d-structured"
    if api != "vulkan":
        return "wgsl" if api == "webgpu" else "metal"
    if own and own.startswith(("std", "scalar")):
        return own
    strict = "std140" if block.kind == "uniform" else "std430"
    return f"{strict}-relaxed" if block.language == "hlsl" else strict


def api_hint(name: str, known: Iterable[str]) -> str:
    """For a name that is not known."""
    if name.lower() in ("opengl", "gl", "gles", "webgl"):
        return "OpenGL's std140 and std430 are Vulkan's, so name `vulkan`"
    return choices_hint(name, known)


def compare_block(block: Block, choices: Iterable[str | Rules] = APIS) -> Comparison:
    """Each choice is a rule set or the name of an API. `portable` is left for `with_portable`."""
    columns = tuple(_column(block, choice) for choice in choices)
    if len(columns) < 2:
        raise UsageError("invalid-argument", "a comparison needs at least two rule sets")
    roots = [outline(column.block) for column in columns if column.block]
    rows: list[Row] = []
    if roots and roots[0].children and not roots[0].levels:
        rows += _member_rows(roots, 0)
    elif roots:
        rows += _rows(roots, 0)
    return Comparison(block, columns, tuple(rows), notes=tuple(_missing_types(block, columns)))


def _column(block: Block, choice: str | Rules) -> Column:
    if isinstance(choice, str) and choice not in (*APIS, *RULE_SETS):
        hint = api_hint(choice, (*APIS, *RULE_SETS))
        raise UsageError("invalid-argument", f"there is no API or rule set `{choice}`", help=hint)
    api = choice if isinstance(choice, str) and choice in APIS else None
    rules = find_rules(rules_of_api(api, block) if api else choice)
    if block.derivation and block.derivation.rules is rules:
        return Column(rules.name, api, block)  # With its compiler's oddities.
    try:
        return Column(rules.name, api, block.with_rules(rules))
    except LayoutError as error:
        return Column(rules.name, api, None, error.diagnostic)


def _member_rows(parents: Sequence[Node], depth: int) -> Iterator[Row]:
    for nodes in zip(*(parent.children for parent in parents), strict=True):
        if nodes[0].element.extent:
            yield from _rows(nodes, depth)


def _rows(nodes: Sequence[Node], depth: int) -> Iterator[Row]:
    first = nodes[0]
    places = {(node.start, node.member.bits, _spacing(node.member.layout)) for node in nodes}
    cells = tuple(Cell(node.start, node.member.layout.extent, _strides(node)) for node in nodes)
    name = first.member.name
    yield Row(first.path or name, name, first.type_name, depth, cells, len(places) > 1)
    yield from _member_rows(nodes, depth + 1)


def _strides(node: Node) -> tuple[int, ...]:
    of_matrix = [node.element.stride] if isinstance(node.element, MatrixLayout) else []
    return (*(level.stride for level in node.levels), *of_matrix)


def _spacing(layout: Layout) -> tuple[int, ...]:
    """The strides that move data, down to a struct or to the width of a scalar."""
    match layout:
        case ArrayLayout():
            return (0 if layout.length == 1 else layout.stride, *_spacing(layout.element))
        case MatrixLayout():
            return (0 if layout.vector_count == 1 else layout.stride, layout.component.size)
        case VectorLayout():
            return (layout.component.size,)
    return (layout.size,) if isinstance(layout, ScalarLayout) else ()


def placement(layout: Layout) -> object:
    """Equal for two layouts of one type just if they put its data at the same bytes."""
    _, element = array_levels(layout)
    members = element.members if isinstance(element, StructLayout) else ()
    inner = tuple((m.offset, m.bits, placement(m.layout)) for m in members)
    return _spacing(layout), inner


def _missing_types(block: Block, columns: Sequence[Column]) -> Iterator[str]:
    names = {column.rules for column in columns}
    for type in dict.fromkeys(_components(block.declared)):
        scalar = type.name if isinstance(type, Scalar) else None
        spelled = f"`{spell(type, block.language)}`" if scalar else "pointer"
        if "wgsl" in names and scalar not in _IN_WGSL_BUFFERS:
            yield f"WebGPU allows no {spelled} in a buffer"
        if "metal" in names and scalar == "f64":
            yield f"Metal has no {spelled}"


def _components(type: Type) -> Iterator[Type]:
    element, _ = peel_arrays(type)
    if isinstance(element, Struct):
        for inner in dict.fromkeys(field.type for field in element.fields):
            yield from _components(inner)
    elif isinstance(element, Vector | Matrix):
        yield element.scalar
    elif isinstance(element, Scalar | Pointer):
        yield element
