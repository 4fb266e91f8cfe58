"""The names of GLSL's own types."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from shaderlayout.types.declared import Matrix, Opaque, Scalar, Type, Vector
from shaderlayout.types.spelling import GLSL_SCALARS

if TYPE_CHECKING:
    from shaderlayout.shader.resource import ResourceKind

_EXPLICIT_WIDTHS = {
    "i32": ("int32_t", "i32"),
    "u32": ("uint32_t", "u32"),
    "f32": ("float32_t", "f32"),
    "f64": ("float64_t", "f64"),
}
_SCALARS = [*GLSL_SCALARS.items(), *_EXPLICIT_WIDTHS.items()]
_BY_NAME = {name: scalar for scalar, (name, _) in _SCALARS}
_BY_PREFIX = {prefix: scalar for scalar, (_, prefix) in _SCALARS}
_SHAPED = re.compile(r"(\w*?)(?:vec([234])|mat([234])(?:x([234]))?)")

_RESOURCES: dict[ResourceKind, str] = {
    "sampler": "sampler(?:Shadow)?",
    "acceleration_structure": "accelerationStructure(?:EXT|NV)",
    "counter": "atomic_uint",
    "other": r"[iu]?attachmentEXT|rayQueryEXT|hitObject(?:EXT|NV)|[fiu]?coop(?:mat|vec)(?:NV)?"
    r"|tensor(?:ARM|LayoutNV|ViewNV)|spirv_type|yuvCscStandardEXT"
    r"|float(?:e2m1|e2m3|e3m2|ue8m0|mxint8)_t|f(?:e2m1|e2m3|e3m2|ue8m0|mxint8)vec[234]",
}


@lru_cache(maxsize=1024)
def builtin_type(name: str) -> Type | None:
    if name in _BY_NAME:
        return Scalar(_BY_NAME[name])
    if (shaped := _SHAPED.fullmatch(name)) and shaped[1] in _BY_PREFIX:
        scalar = Scalar(_BY_PREFIX[shaped[1]])
        if shaped[2]:
            return Vector(scalar, int(shaped[2]))
        if scalar.name in ("f16", "f32", "f64"):
            return Matrix(scalar, rows=int(shaped[4] or shaped[3]), columns=int(shaped[3]))
    return Opaque(name) if resource_kind(name) else None


@lru_cache(maxsize=256)
def resource_kind(name: str) -> ResourceKind | None:
    from shaderlayout.shader.images import image_type

    if found := image_type(name):
        return found.kind
    return next((kind for kind, names in _RESOURCES.items() if re.fullmatch(names, name)), None)


def common_type_names() -> list[str]:
    """What a misspelled type may have been meant as."""
    shapes = [f"{shape}{size}" for shape in ("vec", "ivec", "uvec", "mat") for size in "234"]
    return [*_BY_NAME, *shapes, "sampler2D", "samplerCube", "texture2D", "image2D"]
