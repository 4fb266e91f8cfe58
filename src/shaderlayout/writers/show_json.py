"""A shader as the JSON of `show --json`. `show.schema.json` describes it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import repeat
from typing import TYPE_CHECKING, Any

from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.rules.fitting import fitting
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.entry_point import EntryPoint, Slot
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vulkan import needs
from shaderlayout.types.declared import Struct, Type, peel_arrays
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    StructLayout,
    array_levels,
)

if TYPE_CHECKING:
    from shaderlayout.shader.outline import Node

Json = dict[str, Any]

SCHEMA_VERSION = 1

json_text = json.JSONEncoder(check_circular=False).encode


def diagnostic_json(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "path": span.path if span else None,
        "line": span.line if span else None,
        "column": span.column if span else None,
        "notes": list(diagnostic.notes),
        "help": diagnostic.help,
    }


def failure_json(path: str, diagnostics: Iterable[Diagnostic]) -> Json:
    return {
        "path": path,
        "language": None,
        "api": None,
        "diagnostics": [diagnostic_json(diagnostic) for diagnostic in diagnostics],
        "blocks": [],
        "resources": [],
        "constants": [],
        "entry_points": [],
    }


def shader_json(shader: Shader, explain: bool = False) -> Json:
    return failure_json(shader.path, shader.diagnostics) | {
        "language": shader.language,
        "api": shader.api,
        "blocks": [
            block_json(block, explain) | _vulkan(block, shader.api)
            for block in shader.blocks.values()
        ],
        "resources": [
            {"name": each.name, "kind": each.kind, "type": each.type_name, **_binding(each)}
            for each in shader.resources
        ],
        "constants": [
            {key: _finite(value) for key, value in vars(each).items() if key != "span"}
            for each in shader.constants
        ],
        "entry_points": [_entry_point(entry) for entry in shader.entry_points],
    }


def _vulkan(block: Block, api: str) -> Json:
    if api != "vulkan" or block.known_layout is None:
        return {}
    found = needs(block)
    features, extensions = list(found.features), list(found.extensions)
    return {"vulkan": {"valid": found.valid, "features": features, "extensions": extensions}}


def _finite(value: object) -> object:
    """JSON has no infinity and no NaN."""
    return None if isinstance(value, float) and value - value != 0 else value


def _binding(bound: Bound) -> Json:
    return {
        "set": bound.set,
        "binding": bound.binding,
        "register": bound.register,
        "count": bound.count,
        "access": bound.access,
    }


def block_json(block: Block, explain: bool = False) -> Json:
    result = {
        "name": block.name,
        "instance": block.instance,
        "kind": block.kind,
        "rules": block.rules,
        **_binding(block),
    }
    if block.known_layout is None:
        return result | _unplaced(block.name, block.declared, block.declaration)
    if block.kind == "push_constant":
        result["range"] = block.range._asdict()
    if block.language == "spirv":
        result["fits"] = list(fitting(block.layout))
    if block.language == "wgsl":
        result["min_binding_size"] = block.min_binding_size
    layout, declaration = block.layout, block.declaration
    result.update(type=declaration.type_name, offset=0, size=block.size, align=layout.align)
    return _with_parts(result, layout, declaration, _outline(block) if explain else None)


def _outline(block: Block) -> Node:
    """Only reasons need it, and it takes longer to make than the rest of the JSON."""
    from shaderlayout.shader.outline import outline

    return outline(block)


def _member(member: Member, declaration: Declaration, explained: Node | None) -> Json:
    result: Json = {
        "name": member.name,
        "type": declaration.type_name,
        "offset": member.offset,
        "size": member.size,
        "align": member.align,
    }
    if member.bits:
        result["bits"] = member.bits._asdict()
    return _with_parts(result, member.layout, declaration, explained)


def _with_parts(
    result: Json, element: Layout, declaration: Declaration, explained: Node | None
) -> Json:
    if isinstance(element, ArrayLayout):
        levels, element = array_levels(element)
        result["array"] = [{"length": level.length, "stride": level.stride} for level in levels]
    if isinstance(element, MatrixLayout):
        result["matrix"] = {"stride": element.stride, "major": element.major}
    if explained:
        result["reasons"] = [explained.reason, *explained.inner_reasons]
    if isinstance(element, StructLayout):
        children = explained.children if explained else repeat(None)
        result["members"] = list(map(_member, element.members, declaration.members, children))
        if explained:
            result["padding"] = _padding(explained)
    return result


def _padding(node: Node) -> list[Json]:
    return [
        {"offset": item.start - node.start, "size": item.size, "reason": item.reason}
        for item in node.padding()
    ]


def _unplaced(name: str, type: Type, declaration: Declaration) -> Json:
    """A member whose place only the driver knows: every number is null."""
    element, lengths = peel_arrays(type)
    result: Json = {"name": name, "type": declaration.type_name}
    result |= dict.fromkeys(("offset", "size", "align"))
    if lengths:
        result["array"] = [{"length": length, "stride": None} for length in lengths]
    if isinstance(element, Struct):
        pairs = zip(element.fields, declaration.members, strict=True)
        result["members"] = [_unplaced(field.name, field.type, each) for field, each in pairs]
    return result


def _entry_point(entry: EntryPoint) -> Json:
    return {
        "name": entry.name,
        "stage": entry.stage,
        "inputs": [slot_json(slot) for slot in entry.inputs],
        "outputs": [slot_json(slot) for slot in entry.outputs],
        "workgroup_size": entry.workgroup_size and list(entry.workgroup_size),
        "tessellation": entry.tessellation and dict(vars(entry.tessellation)),
    }


def slot_json(slot: Slot) -> Json:
    return {
        "name": slot.name,
        "location": slot.location,
        "component": slot.component,
        "scalar": slot.scalar,
        "width": slot.width,
        "builtin": slot.builtin,
        "patch": slot.patch,
        "per_vertex": slot.per_vertex,
        "per_primitive": slot.per_primitive,
        "used": slot.used,
        "index": slot.index,
        "interpolation": slot.interpolation,
        "sampling": slot.sampling,
        "semantic": slot.semantic,
        "register": slot.register and list(slot.register),
        "xfb": slot.xfb and dict(vars(slot.xfb)),
    }
