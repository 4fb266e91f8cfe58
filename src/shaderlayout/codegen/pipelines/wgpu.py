"""wgpu 28 and later, in Rust."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from shaderlayout.codegen.names import pascal
from shaderlayout.codegen.pipelines.records import Descriptor, PipelineCode, StageCode
from shaderlayout.codegen.pipelines.structs import planned, vertex_struct
from shaderlayout.codegen.pipelines.webgpu import overrides
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.text import comment_lines, commented, indented

_SKIP_FORMATTING = "#[rustfmt::skip]"
_DIMENSIONS = {
    "1d": "D1", "2d": "D2", "2d-array": "D2Array", "3d": "D3", "cube": "Cube",
    "cube-array": "CubeArray",
}  # fmt: skip
_BUFFER_TYPES = {
    "uniform": "Uniform",
    "storage": "Storage { read_only: false }",
    "read-only-storage": "Storage { read_only: true }",
}
_SAMPLE_TYPES = {
    "float": "Float { filterable: true }",
    "unfilterable-float": "Float { filterable: false }",
    "depth": "Depth",
    "sint": "Sint",
    "uint": "Uint",
}


def write(pipeline: PipelineCode, document: Document, target: str) -> Iterator[list[str]]:
    claim = partial(document.claim, pipeline.name)
    names = [
        f"pub const {claim(each.label, 'entry_point')}: &str = {_string(each.entry_point)};"
        for each in pipeline.stages
    ]
    names += (
        commented(f"pub const {claim('override', name)}: &str = {_string(key)};", note)
        for name, key, note in overrides(pipeline)
    )
    numbers = [*pipeline.resource_places(), ("immediate_size", pipeline.push_size)]
    names += (f"pub const {claim(words)}: u32 = {value};" for words, value in numbers)
    yield [line for each in names for line in (_SKIP_FORMATTING, each)]
    groups = [
        _struct(
            "wgpu::BindGroupLayoutDescriptor",
            f"label: Some({_string(f'{pipeline.name} {number}')}),",
            *_slice("entries", (line for each in descriptors for line in _entry(each))),
        )
        for number, descriptors in enumerate(pipeline.sets)
    ]
    yield _array(claim("bind_group_layouts"), "BindGroupLayoutDescriptor", groups)
    for stage in pipeline.vertex_stages:
        buffers = list(_vertex_buffers(pipeline, stage, document))
        yield _array(claim(stage.label, "buffers"), "VertexBufferLayout", buffers)


def _string(text: str) -> str:
    escaped = re.sub(r"[^A-Za-z0-9_. -]", lambda found: f"\\u{{{ord(found[0]):x}}}", text)
    return f'"{escaped}"'


def _struct(start: str, *fields: str) -> list[str]:
    return [f"{start} {{", *indented(fields), "},"]


def _slice(field: str, items: Iterable[str]) -> list[str]:
    lines = indented(items)
    return [f"{field}: &[", *lines, "],"] if lines else [f"{field}: &[],"]


def _array(name: str, type: str, items: list[list[str]]) -> list[str]:
    start = f"pub const {name}: [wgpu::{type}<'static>; {len(items)}] = ["
    lines = indented(line for item in items for line in item)
    return [_SKIP_FORMATTING, start, *lines, "];"] if items else [_SKIP_FORMATTING, f"{start}];"]


def _entry(descriptor: Descriptor) -> list[str]:
    entry = descriptor.webgpu_entry
    first, *others = (f"wgpu::ShaderStages::{stage.upper()}" for stage in descriptor.stages)
    count = f"core::num::NonZeroU32::new({entry['count']})" if "count" in entry else "None"
    return comment_lines(descriptor.name) + _struct(
        "wgpu::BindGroupLayoutEntry",
        f"binding: {descriptor.binding},",
        f"visibility: {first}{''.join(f'.union({each})' for each in others)},",
        *_binding_type(entry),
        f"count: {count},",
    )


def _binding_type(entry: dict[str, Any]) -> list[str]:
    start = "ty: wgpu::BindingType::"
    if buffer := entry.get("buffer"):
        return _struct(
            f"{start}Buffer",
            f"ty: wgpu::BufferBindingType::{_BUFFER_TYPES[buffer['type']]},",
            f"has_dynamic_offset: {str(buffer['has_dynamic_offset']).lower()},",
            f"min_binding_size: wgpu::BufferSize::new({buffer['min_binding_size']}),",
        )
    if sampler := entry.get("sampler"):
        return [f"{start}Sampler(wgpu::SamplerBindingType::{pascal(sampler['type'])}),"]
    if texture := entry.get("texture"):
        return _struct(
            f"{start}Texture",
            f"sample_type: wgpu::TextureSampleType::{_SAMPLE_TYPES[texture['sample_type']]},",
            _view_dimension(texture),
            f"multisampled: {str(texture['multisampled']).lower()},",
        )
    if image := entry.get("storage_texture"):
        format = pascal(re.sub(r"(?<=\d)(?=[a-z]+$)", "_", image["format"]))
        return _struct(
            f"{start}StorageTexture",
            f"access: wgpu::StorageTextureAccess::{pascal(image['access'])},",
            f"format: wgpu::TextureFormat::{format},",
            _view_dimension(image),
        )
    if "external_texture" in entry:
        return [f"{start}ExternalTexture,"]
    return [f"{start}AccelerationStructure {{ vertex_return: false }},"]


def _view_dimension(layout: dict[str, Any]) -> str:
    return f"view_dimension: wgpu::TextureViewDimension::{_DIMENSIONS[layout['view_dimension']]},"


def _vertex_buffers(
    pipeline: PipelineCode, stage: StageCode, document: Document
) -> Iterator[list[str]]:
    for buffer in stage.buffers:
        name = document.name(planned(document, vertex_struct(pipeline, stage, buffer)))
        attributes = (
            f"wgpu::VertexAttribute {{ format: wgpu::VertexFormat::{each.format.wgpu}, "
            f"offset: {each.offset}, shader_location: {each.location} }},"
            for each in buffer.attributes
        )
        yield _struct(
            "wgpu::VertexBufferLayout",
            f"array_stride: core::mem::size_of::<{name}>() as wgpu::BufferAddress,",
            f"step_mode: wgpu::VertexStepMode::{'Instance' if buffer.per_instance else 'Vertex'},",
            *_slice("attributes", attributes),
        )
