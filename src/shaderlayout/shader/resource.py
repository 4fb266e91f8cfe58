"""Textures, samplers and whatever else is bound but has no layout."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from shaderlayout.diagnostics import NotFoundError, Span, codes
from shaderlayout.shader.binding import Bound
from shaderlayout.types.declared import Scalar

DECLARES_NO_LAYOUT = "declares no layout"

ResourceKind = Literal[
    "sampler",
    "texture",
    "combined_sampler",
    "storage_image",
    "uniform_texel_buffer",
    "storage_texel_buffer",
    "input_attachment",
    "acceleration_structure",
    "raw_buffer",
    "counter",
    "other",
]
Dimension = Literal["1d", "2d", "3d", "cube", "rect", "buffer", "subpass"]
Texel = Literal["float", "int", "uint", "int64", "uint64"]


def texel_of(scalar: Scalar) -> Texel:
    """The class of image formats that a shader can read as this scalar."""
    if scalar.kind == "float":
        return "float"
    if scalar.kind == "int":
        return "int64" if scalar.size == 8 else "int"
    return "uint64" if scalar.size == 8 else "uint"


@dataclass(frozen=True)
class Image:
    """What a shader requires of the image view, or the texel buffer, that is bound to it.

    texel   `None` where the type does not settle it.
    depth   the type can only be bound to a depth image, as `texture_depth_2d` or `sampler2DShadow`.
    format  the format that a storage image states, under GLSL's name for it.
    external, atomic  it is WGSL's `texture_external`, or has naga's `atomic` access mode.
    """

    dimension: Dimension
    arrayed: bool = False
    multisampled: bool = False
    texel: Texel | None = "float"
    depth: bool = False
    format: str | None = None
    external: bool = False
    atomic: bool = field(default=False, compare=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Resource(Bound):
    """A descriptor that is not a block.

    image       `None` for a resource that has no texels, such as a sampler.
    comparison  it is, or includes, a sampler that compares depths.
    """

    kind: ResourceKind
    type_name: str
    image: Image | None = None
    comparison: bool = False
    span: Span | None = None


def raw_buffers(resources: Iterable[Resource]) -> list[Resource]:
    """The buffers that are only bytes to a shader, so that its code alone knows their layout."""
    return [each for each in resources if each.kind == "raw_buffer"]


def raw_buffer_error(buffer: Resource) -> NotFoundError:
    """The error for checking a raw buffer."""
    return layout_only_in_code(buffer.name, f"is a raw buffer (`{buffer.type_name}`)", buffer.span)


def layout_only_in_code(name: str, what: str, span: Span | None) -> NotFoundError:
    """The error for checking a buffer that declares no layout. `what` follows its name."""
    return NotFoundError(
        codes.NO_DECLARED_LAYOUT,
        f"`{name}` {what}, and {DECLARES_NO_LAYOUT}",
        span,
        notes=("its members' offsets are only in the code that loads and stores them",),
        help="if this file is generated, `generate --check` tells whether it is up to date",
    )
