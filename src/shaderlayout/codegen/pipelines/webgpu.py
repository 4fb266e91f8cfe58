"""WebGPU, in TypeScript, with the types of `@webgpu/types`.

Visibility is a number, since `GPUShaderStage` is missing where WebGPU is, and the file must load
there too for the program to say so.
"""

import json
from collections.abc import Iterable, Iterator
from functools import partial

from shaderlayout.codegen.names import camel
from shaderlayout.codegen.pipelines.records import Descriptor, PipelineCode, StageCode
from shaderlayout.codegen.pipelines.structs import planned, vertex_struct
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.text import commented, indented
from shaderlayout.diagnostics import UsageError, codes


def write(pipeline: PipelineCode, document: Document, target: str) -> Iterator[list[str]]:
    claim = partial(document.claim, pipeline.name)
    values: list[tuple[str, object, str]] = [
        *((f"{each.label}_entry_point", each.entry_point, "") for each in pipeline.stages),
        *((f"override_{name}", key, note) for name, key, note in overrides(pipeline)),
        *((words, value, "") for words, value in pipeline.resource_places()),
    ]
    if pipeline.push_size:
        values.append(("immediate_size", pipeline.push_size, ""))
    yield [
        commented(f"export const {claim(words)} = {_literal(value)};", note)
        for words, value, note in values
    ]
    groups = (
        line
        for number, descriptors in enumerate(pipeline.sets)
        for line in _object(
            f"label: {_literal(f'{pipeline.name} {number}')},",
            *_list("entries: ", map(_entry, descriptors), ","),
        )
    )
    start = f"export const {claim('bind_group_layouts')}: GPUBindGroupLayoutDescriptor[] = "
    yield _list(start, groups, ";")
    for stage in pipeline.vertex_stages:
        start = f"export const {claim(stage.label, 'buffers')}: GPUVertexBufferLayout[] = "
        yield _list(start, _vertex_buffers(pipeline, stage, document), ";")


def overrides(pipeline: PipelineCode) -> Iterator[tuple[str, str, str]]:
    """For each overridable constant: its name, the key that sets it, and a comment."""
    for each in dict.fromkeys(each for stage in pipeline.stages for each in stage.constants):
        key = each.name if each.id is None else str(each.id)
        note = each.scalar
        if each.scalar == "f32" and each.default is not None:
            note += f", by default {each.default:.7g}"
        elif each.default is not None:
            note += f", by default {str(each.default).lower()}"
        yield each.name or key, key, note


def _literal(value: object) -> str:
    if not isinstance(value, dict):
        return json.dumps(value)
    members = ", ".join(f"{camel(key)}: {_literal(each)}" for key, each in value.items())
    return f"{{ {members} }}" if members else "{}"


def _object(*members: str) -> list[str]:
    return ["{", *indented(members, "  "), "},"]


def _list(start: str, items: Iterable[str], end: str) -> list[str]:
    lines = indented(items, "  ")
    return [f"{start}[", *lines, f"]{end}"] if lines else [f"{start}[]{end}"]


def _entry(descriptor: Descriptor) -> str:
    comment = f"{descriptor.name} ({', '.join(descriptor.stages)})"
    return commented(f"{_literal(descriptor.webgpu_entry)},", comment)


def _vertex_buffers(pipeline: PipelineCode, stage: StageCode, document: Document) -> Iterator[str]:
    for buffer in stage.buffers:
        for name, input, format, _ in buffer.inputs:
            if format.stored.size == 8:
                message = f"`{name}` needs the format {format.name}, which only wgpu has"
                raise UsageError(codes.UNSUPPORTED_VERTEX_INPUT, message, input.slots[0].span)
        attributes = (
            {"format": each.format.name, "offset": each.offset, "shader_location": each.location}
            for each in buffer.attributes
        )
        struct = planned(document, vertex_struct(pipeline, stage, buffer))
        yield from _object(
            f"arrayStride: {document.name(struct)}.byteLength,",
            f'stepMode: "{"instance" if buffer.per_instance else "vertex"}",',
            *_list("attributes: ", (f"{_literal(each)}," for each in attributes), ","),
        )
