"""The JSON document of each command. `show.schema.json` describes that of `show`.

The analysis packages are imported for annotations only, so that `show --json` starts quickly.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.entry_point import EntryPoint, Slot
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.vulkan import device_requirements
from shaderlayout.system.paths import portable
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
    from shaderlayout.analysis.check.result import CheckResult, Side, Site
    from shaderlayout.analysis.compare.result import Column, Comparison, Row
    from shaderlayout.analysis.link.pipeline import Pipeline
    from shaderlayout.shader.members import MemberInfo

Json = dict[str, Any]

_SCHEMA_VERSION = 1
_SIDE_KEYS = ("path", "name", "language", "api", "rules", "size")
_HOST_KEYS = (*_SIDE_KEYS, "abi", "configuration", "stand_ins")
_encode = json.JSONEncoder(check_circular=False).encode


def document(**fields: object) -> str:
    """A command's whole output: the version of the schema, and then `fields`."""
    return json.dumps({"schema": _SCHEMA_VERSION, **fields})


def streamed_document(key: str, pieces: Iterable[str], **fields: object) -> Iterator[str]:
    """A `document` whose last value, that of `key`, comes as pieces of JSON text.

    Nothing is yielded until the first piece is ready, so an early error leaves no half document.
    """
    opening = f"{document(**fields).removesuffix('}')}, {json.dumps(key)}: "
    for index, piece in enumerate(pieces):
        yield piece if index else opening + piece
    yield "}\n"


def streamed_array(items: Iterable[str]) -> Iterator[str]:
    """The pieces of an array of one or more items, which are JSON text already, a line each."""
    for index, item in enumerate(items):
        yield (",\n" if index else "[\n") + item
    yield "\n]"


def diagnostic_json(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "path": portable(span.path) if span else None,
        "line": span.line if span else None,
        "column": span.column if span else None,
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    }


def diagnostics_json(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    return [diagnostic_json(each) for each in diagnostics]


def failure_json(path: str, errors: Iterable[Diagnostic]) -> str:
    """The entry in the `files` of `show` for a file that could not be read."""
    entry = {"path": portable(path), "language": None, "api": None}
    lists = dict.fromkeys(("blocks", "resources", "constants", "entry_points"), ())
    return json.dumps({**entry, "diagnostics": diagnostics_json(errors), **lists})


def shader_json(shader: Shader, explain: bool = False) -> str:
    """A shader's entry in the `files` of `show`, as text, which a worker process sends cheaply."""
    entry = {
        "path": portable(shader.path),
        "language": shader.language,
        "api": shader.api,
        "diagnostics": diagnostics_json(shader.diagnostics),
        "blocks": [_block(block, shader.api, explain) for block in shader.blocks.values()],
        "resources": [
            {"name": each.name, "kind": each.kind, "type": each.type_name, **_binding(each)}
            for each in shader.resources
        ],
        "constants": [_constant(each) for each in shader.constants],
        "entry_points": [_entry_point(each) for each in shader.entry_points],
    }
    if shader.root_signatures:
        entry["root_signatures"] = [
            {key: value for key, value in asdict(replace(each, span=None)).items() if key != "span"}
            for each in shader.root_signatures
        ]
    return _encode(entry)


def _attributes(record: object, keys: Iterable[str]) -> Json:
    return {key: getattr(record, key) for key in keys}


def _binding(bound: Bound) -> Json:
    return {
        "set": bound.set,
        "binding": bound.binding,
        "register": bound.register,
        "count": bound.count,
        "access": bound.access,
    }


def _constant(constant: Constant) -> Json:
    entry = {key: value for key, value in vars(constant).items() if key != "span"}
    for key, value in entry.items():
        if isinstance(value, float) and not math.isfinite(value):
            entry[key] = None  # JSON has no infinity and no NaN.
    return entry


def _block(block: Block, api: str, explain: bool) -> Json:
    entry: Json = {
        "name": block.name,
        "instance": block.instance,
        "kind": block.kind,
        "rules": block.rules,
        **_binding(block),
    }
    if block.depends_on:
        entry["depends_on"] = block.depends_on
    if block.reached_by:
        entry["reached_by"] = block.reached_by
    if block.known_layout is None:
        return entry | _without_layout(block.declared, block.declaration)
    language = LANGUAGES[block.language]
    if block.kind == "push_constant":
        entry["range"] = block.range._asdict()
    if block.pointer_stride:
        entry["pointer_stride"] = block.pointer_stride
    if language.is_binary:
        entry["fits"] = block.fits
    if language.default_api == "webgpu":
        entry["min_binding_size"] = block.min_binding_size
    layout = block.layout
    entry |= {"type": block.declaration.type_name, "offset": 0}
    entry |= {"size": block.size, "align": layout.align}
    _add_parts(entry, layout, block.declaration)
    if explain:
        _add_reasons(entry, block.root)
    if api == "vulkan":
        needs = device_requirements(block)
        entry["vulkan"] = needs._asdict() | {"extensions": needs.extensions}
    return entry


def _member(member: Member, declaration: Declaration) -> Json:
    entry: Json = {
        "name": member.name,
        "type": declaration.type_name,
        "offset": member.offset,
        "size": member.size,
        "align": member.align,
    }
    if member.bits:
        entry["bits"] = member.bits._asdict()
    _add_parts(entry, member.layout, declaration)
    return entry


def _add_parts(entry: Json, element: Layout, declaration: Declaration) -> None:
    """Add a layout's array levels, and its matrix or its members."""
    if isinstance(element, ArrayLayout):
        levels, element = array_levels(element)
        entry["array"] = [{"length": each.length, "stride": each.stride} for each in levels]
    if isinstance(element, MatrixLayout):
        entry["matrix"] = {"stride": element.stride, "major": element.major}
    elif isinstance(element, StructLayout):
        entry["members"] = list(map(_member, element.members, declaration.members))


def _add_reasons(entry: Json, info: MemberInfo) -> None:
    """Add what `--explain` says to a member's entry, and to those inside it."""
    entry["reasons"] = [str(each) for each in (info.reason, *info.inner_reasons)]
    if "members" in entry:
        entry["members"] = entry.pop("members")  # Last but for the padding, as it is long.
        for inner, child in zip(entry["members"], info.children, strict=True):
            _add_reasons(inner, child)
        entry["padding"] = [
            {"offset": gap.start - info.start, "size": gap.size, "reason": str(gap.reason)}
            for gap in info.padding()
        ]


def _without_layout(type: Type, declaration: Declaration) -> Json:
    """The keys of a block or member whose offsets the driver chooses. Its sizes are null."""
    element, lengths = peel_arrays(type)
    entry: Json = {"type": declaration.type_name, "offset": None, "size": None, "align": None}
    if lengths:
        entry["array"] = [{"length": length, "stride": None} for length in lengths]
    if isinstance(element, Struct):
        entry["members"] = [
            {"name": field.name, **_without_layout(field.type, each)}
            for field, each in zip(element.fields, declaration.members, strict=True)
        ]
    return entry


def _entry_point(entry: EntryPoint) -> Json:
    return {
        "name": entry.name,
        "stage": entry.stage,
        "inputs": [_slot(each) for each in entry.inputs],
        "outputs": [_slot(each) for each in entry.outputs],
        "workgroup_size": entry.workgroup_size,
        "tessellation": entry.tessellation and entry.tessellation._asdict(),
    }


def _slot(slot: Slot) -> Json:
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
        "register": slot.register,
        "xfb": slot.xfb and slot.xfb._asdict(),
    }


def check_json(result: CheckResult) -> Json:
    """An entry in the `pairs` of `check`. Its findings have more keys than other diagnostics."""
    details = {
        id(finding): {
            "shader": _site(finding.shader),
            "host": _site(finding.host),
            "consequences": finding.consequences,
        }
        for finding in result.findings
    }
    return {
        "ok": result.ok,
        "shader": _side(result.shader, _SIDE_KEYS),
        "host": _side(result.host, _HOST_KEYS),
        "diagnostics": [
            diagnostic_json(each) | details.get(id(each), {}) for each in result.diagnostics
        ],
    }


def unread_pair_json(shader: str, host: str, *errors: Diagnostic) -> Json:
    """The entry in the `pairs` of `check` for a pair that could not be read."""
    sides = {
        "shader": {"target": portable(shader), **dict.fromkeys(_SIDE_KEYS)},
        "host": {"target": portable(host), **dict.fromkeys(_HOST_KEYS)},
    }
    return {"ok": False, **sides, "diagnostics": diagnostics_json(errors)}


def _side(side: Side, keys: tuple[str, ...]) -> Json:
    path = side.path and portable(side.path)
    return {"target": portable(str(side)), **_attributes(side, keys), "path": path}


def _site(site: Site) -> Json:
    offset, size = site.bytes or (None, None)
    return {
        "member": site.member,
        "offset": offset,
        "size": size,
        "path": portable(site.span.path) if site.span else None,
        "line": site.span.line if site.span else None,
    }


def comparison_json(comparison: Comparison) -> Json:
    """An entry in the `blocks` of `compare`."""
    portable = comparison.portable
    return {
        "name": comparison.block.name,
        "same": comparison.same,
        "columns": [
            {
                "rules": column.rules,
                "api": column.api,
                "size": column.block.size if column.block else None,
                "error": diagnostic_json(column.error) if column.error else None,
            }
            for column in comparison.columns
        ],
        "members": [_row(row, comparison.columns) for row in comparison.rows],
        "notes": comparison.notes,
        "portable": portable and _attributes(portable, ("declaration", "changes")),
    }


def _row(row: Row, columns: Sequence[Column]) -> Json:
    cells = iter(row.cells)  # A row has cells only for the columns that could be laid out.
    return {
        "path": row.path,
        "type": row.type_name,
        "moves": row.moves,
        "places": [next(cells)._asdict() if column.block else None for column in columns],
    }


def pipeline_json(pipeline: Pipeline | None, diagnostics: Sequence[Diagnostic]) -> Json:
    """The fields of the document of `link`. `pipeline` is `None` if a stage could not be read."""
    modes = pipeline and pipeline.tessellation
    return {
        "api": pipeline and pipeline.api,
        "stages": [
            {"stage": entry.stage, "path": portable(shader.path), "entry_point": entry.name}
            for shader, entry in (pipeline.stages if pipeline else ())
        ],
        "bindings": [
            {key: value for key, value in vars(each).items() if key != "uses"}
            for each in (pipeline.bindings if pipeline else ())
        ],
        "push_constants": [asdict(each) for each in pipeline.push_constants] if pipeline else [],
        "tessellation": modes._asdict() if modes else None,
        "diagnostics": diagnostics_json(diagnostics),
    }
