"""What an image's type says of the view that must be bound, in any language's spelling."""

from __future__ import annotations

import re
from typing import NamedTuple

from shaderlayout.shader.resource import Resource

_DIMENSION = re.compile(r"[123]d|cube")
_SIGNED = re.compile(
    r"^i(?:64)?(?:sampler|texture|image|subpass)|<\s*(?:i32|(?:min\d+)?int)|sint\b"
)
_UNSIGNED = re.compile(
    r"^u(?:64)?(?:sampler|texture|image|subpass)|<\s*(?:u32|(?:min16)?uint)|\duint\b"
)
_FLOAT = re.compile(r"^[^<]*$|<\s*(?:f32|f16|half|[us]norm)|[\d<]u?\s*float|\d[us]norm\b")


class ImageShape(NamedTuple):
    """`texel` is `None` where the name does not show it, as with an alias."""

    dimension: str | None
    arrayed: bool
    multisampled: bool
    texel: str | None

    def fits(self, other: ImageShape) -> bool:
        texels = (self.texel, other.texel)
        return self[:3] == other[:3] and (None in texels or self.texel == other.texel)


def one_view_suits(first: Resource, second: Resource) -> bool:
    """A view has one format, and a shader that states another gets undefined texels."""
    formats = {first.stated_format, second.stated_format} - {None}
    return len(formats) < 2 and image_shape(first.type_name).fits(image_shape(second.type_name))


def image_shape(type_name: str) -> ImageShape:
    name = type_name.lower()
    head = name.partition("<")[0]
    dimension = _DIMENSION.search(head)
    kinds = (("int", _SIGNED), ("uint", _UNSIGNED), ("float", _FLOAT))
    texel = next((kind for kind, pattern in kinds if pattern.search(name)), None)
    return ImageShape(
        dimension[0] if dimension else "2d" if head == "texture_external" else None,
        arrayed="array" in head,
        multisampled=any(sign in head for sign in ("2dms", "inputms", "multisampled")),
        texel=texel and texel + "64" * ("64" in name),
    )
