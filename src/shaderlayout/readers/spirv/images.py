"""The kind of an image, a sampler or another opaque type, and its name in GLSL."""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.readers.spirv.scalars import scalar_type
from shaderlayout.shader.image_formats import IMAGE_FORMATS
from shaderlayout.shader.resource import ResourceKind
from shaderlayout.spirv.grammar import Dim, Op
from shaderlayout.spirv.module import Module, corrupt
from shaderlayout.types.spelling import GLSL_SCALARS


class Description(NamedTuple):
    kind: ResourceKind
    type_name: str
    format: str | None = None


_PLAIN = {
    Op.TypeSampler: Description("sampler", "sampler"),
    Op.TypeAccelerationStructureKHR: Description(
        "acceleration_structure", "accelerationStructureEXT"
    ),
    Op.TypeTensorARM: Description("other", "tensorARM"),
}
OPAQUE_TYPES = (Op.TypeImage, Op.TypeSampledImage, *_PLAIN)

_DIMENSIONS = dict(enumerate(("1D", "2D", "3D", "Cube", "2DRect", "Buffer")))
_IS_DEPTH, _IS_STORAGE = 1, 2


def describe_opaque(module: Module, position: int) -> Description:
    opcode, operands = module.instruction(position)
    if opcode in _PLAIN:
        return _PLAIN[opcode]
    combined = opcode == Op.TypeSampledImage
    if combined:
        position = module.definition(operands[1], position)
        opcode, operands = module.instruction(position)
        if opcode != Op.TypeImage:
            raise corrupt(position, "a sampled image's type is not an image")
    _, texel, dimension, depth, arrayed, multisampled, sampled, format = operands[:8]
    is_void = module.words[module.definition(texel, position)] & 0xFFFF == Op.TypeVoid
    prefix = "" if is_void else GLSL_SCALARS[scalar_type(module, texel, position).name][1]
    samples = "MS" if multisampled else ""
    if dimension == Dim.SubpassData:
        return Description("input_attachment", f"{prefix}subpassInput{samples}")
    shape = f"{_DIMENSIONS.get(dimension, '')}{samples}{'Array' if arrayed else ''}"
    is_buffer = dimension == Dim.Buffer
    if sampled == _IS_STORAGE:
        name = f"{prefix}image{shape}"
        kind: ResourceKind = "storage_texel_buffer" if is_buffer else "storage_image"
        return Description(kind, name, IMAGE_FORMATS.get(format))
    if combined:
        name = f"{prefix}sampler{shape}{'Shadow' if depth == _IS_DEPTH else ''}"
        return Description("uniform_texel_buffer" if is_buffer else "combined_sampler", name)
    name = f"{prefix}texture{shape}"
    return Description("uniform_texel_buffer" if is_buffer else "texture", name)
