"""Vulkan, in C and C++: the create-infos of a pipeline layout and of the vertex input."""

import math
import struct
from collections.abc import Iterable

from shaderlayout.codegen.pipelines.c_tables import Tables, braced
from shaderlayout.codegen.pipelines.records import Descriptor, PipelineCode, StageCode
from shaderlayout.codegen.pipelines.structs import constants_struct, numbered_constants, planned
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.types import Gap
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import F16, F32, F64, Scalar

# The ends of the names of `VkDescriptorType`, by the kind of a binding.
DESCRIPTOR_TYPES = {
    "uniform": "UNIFORM_BUFFER",
    "storage": "STORAGE_BUFFER",
    "sampler": "SAMPLER",
    "texture": "SAMPLED_IMAGE",
    "combined_sampler": "COMBINED_IMAGE_SAMPLER",
    "storage_image": "STORAGE_IMAGE",
    "uniform_texel_buffer": "UNIFORM_TEXEL_BUFFER",
    "storage_texel_buffer": "STORAGE_TEXEL_BUFFER",
    "input_attachment": "INPUT_ATTACHMENT",
    "acceleration_structure": "ACCELERATION_STRUCTURE_KHR",
}
_STAGE_BITS: dict[Stage, str] = {
    "vertex": "VERTEX_BIT",
    "tess_control": "TESSELLATION_CONTROL_BIT",
    "tess_evaluation": "TESSELLATION_EVALUATION_BIT",
    "geometry": "GEOMETRY_BIT",
    "fragment": "FRAGMENT_BIT",
    "compute": "COMPUTE_BIT",
    "task": "TASK_BIT_EXT",
    "mesh": "MESH_BIT_EXT",
    "ray_generation": "RAYGEN_BIT_KHR",
    "intersection": "INTERSECTION_BIT_KHR",
    "any_hit": "ANY_HIT_BIT_KHR",
    "closest_hit": "CLOSEST_HIT_BIT_KHR",
    "miss": "MISS_BIT_KHR",
    "callable": "CALLABLE_BIT_KHR",
}
_MOST_SETS = 64


def write(pipeline: PipelineCode, document: Document, target: str) -> list[list[str]]:
    tables = Tables(pipeline, document, target)
    tables.entry_points()
    for words, value in pipeline.resource_places():
        tables.number(words, value)
    tables.next_section()
    _pipeline_layout(tables)
    for stage in pipeline.stages:
        if stage.stage == "vertex":
            tables.next_section()
            _vertex_input(tables, stage)
        if numbered_constants(stage):
            tables.next_section()
            _specialization(tables, stage)
    return tables.sections


def _start(tables: Tables, structure: str) -> str:
    """The `sType`, `pNext` and `flags` of a create-info."""
    return f"VK_STRUCTURE_TYPE_{structure}_CREATE_INFO, {tables.null}, 0"


def _stage_flags(stages: Iterable[Stage]) -> str:
    return " | ".join(f"VK_SHADER_STAGE_{_STAGE_BITS[stage]}" for stage in stages)


def _pipeline_layout(tables: Tables) -> None:
    for each in tables.pipeline.descriptors:
        if each.set >= _MOST_SETS:
            raise each.refusal(f"is in set {each.set}, and at most {_MOST_SETS} sets are written")
    sets = []
    for number, descriptors in enumerate(tables.pipeline.sets):
        rows = [(_binding(tables, each), each.name) for each in descriptors]
        bindings = tables.array("VkDescriptorSetLayoutBinding", f"set_{number}_bindings", rows)
        sets.append((braced(_start(tables, "DESCRIPTOR_SET_LAYOUT"), *bindings), ""))
    tables.array("VkDescriptorSetLayoutCreateInfo", "set_layouts", sets)
    rows = [
        (braced(_stage_flags(stages), offset, size), "")
        for offset, size, stages in tables.pipeline.push_ranges
    ]
    ranges = tables.array("VkPushConstantRange", "push_constant_ranges", rows)
    if sets:
        tables.add("// Copy this, and point `pSetLayouts` at the layouts that you have created.")
    start = _start(tables, "PIPELINE_LAYOUT")
    tables.record(
        "VkPipelineLayoutCreateInfo", "pipeline_layout", start, len(sets), tables.null, *ranges
    )


def _binding(tables: Tables, descriptor: Descriptor) -> str:
    if descriptor.kind not in DESCRIPTOR_TYPES:
        raise descriptor.refusal("is a kind of binding that has no known descriptor type")
    type = f"VK_DESCRIPTOR_TYPE_{DESCRIPTOR_TYPES[descriptor.kind]}"
    if descriptor.is_dynamic:
        type += "_DYNAMIC"
    stages = _stage_flags(descriptor.stages)
    return braced(descriptor.binding, type, descriptor.count, stages, tables.null)


def _vertex_input(tables: Tables, stage: StageCode) -> None:
    rows = []
    for number, buffer in enumerate(stage.buffers):
        rate = f"VK_VERTEX_INPUT_RATE_{'INSTANCE' if buffer.per_instance else 'VERTEX'}"
        rows.append((braced(number, f"sizeof({tables.struct_name(stage, buffer)})", rate), ""))
    bindings = tables.array("VkVertexInputBindingDescription", f"{stage.label}_bindings", rows)
    rows = [
        (braced(slot.location, number, placed.format.vulkan, offset), "")
        for number, placed, slot, offset in tables.attributes(stage)
    ]
    attributes = tables.array(
        "VkVertexInputAttributeDescription", f"{stage.label}_attributes", rows
    )
    start = _start(tables, "PIPELINE_VERTEX_INPUT_STATE")
    tables.record(
        "VkPipelineVertexInputStateCreateInfo",
        f"{stage.label}_input",
        start,
        *bindings,
        *attributes,
    )


def _specialization(tables: Tables, stage: StageCode) -> None:
    constants = numbered_constants(stage)
    values = planned(tables.document, constants_struct(tables.pipeline, stage))
    name = tables.document.name(values)
    rows = [
        (braced(constant.id, f"offsetof({name}, {field.name})", field.shape.size), "")
        for constant, field in zip(constants, values.fields, strict=True)
    ]
    entries = tables.array("VkSpecializationMapEntry", f"{stage.label}_map_entries", rows)
    literals = list(map(_literal, constants))
    if None in literals:
        tables.add("// A default is not known. Copy this, and point `pData` at your values.")
        data = tables.null
    else:
        padding = ("{0}" for each in values.contents() if isinstance(each, Gap))
        data = "&" + tables.record(name, f"{stage.label}_defaults", *literals, *padding)
    size = f"sizeof({name})"
    tables.record("VkSpecializationInfo", f"{stage.label}_specialization", *entries, size, data)


def _literal(constant: Constant) -> str | None:
    """A constant's value as its member holds it, if C has a literal for that."""
    value, scalar = constant.value, Scalar(constant.scalar)
    if value is None or not math.isfinite(value):
        return None
    if scalar.kind == "bool":
        return "VK_TRUE" if value else "VK_FALSE"
    if scalar.is_integer:
        if value == -(1 << 63):
            return "INT64_MIN"
        return f"{value}u" if scalar.kind == "uint" else str(value)
    if scalar is F64:
        return repr(float(value))
    try:
        stored = struct.pack("<f" if scalar is F32 else "<e", value)
    except OverflowError:
        return None
    if scalar is not F32:
        return f"{int.from_bytes(stored, 'little'):#06x}" if scalar is F16 else None
    (exact,) = struct.unpack("<f", stored)
    short = float(f"{exact:.7g}")
    return f"{short if struct.pack('<f', short) == stored else exact!r}f"
