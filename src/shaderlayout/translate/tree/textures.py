"""What the name of a texture's or an image's type says."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from shaderlayout.types.declared import F32, I32, U32, Opaque, Scalar, Type

SAMPLER, SHADOW_SAMPLER = Opaque("sampler"), Opaque("samplerShadow")

_NAME = re.compile(r"([iu]?)(sampler|texture|image)([123]D|Cube|Buffer)(MS)?(Array)?(Shadow)?")
_SCALARS = {"": F32, "i": I32, "u": U32}
_AXES = {"1D": 1, "2D": 2, "3D": 3, "Cube": 3, "Buffer": 1}


class Texture(NamedTuple):
    """`kind` is `sampler` for one that comes with its sampler, `texture` or `image`."""

    scalar: Scalar
    kind: str
    shape: str
    multisampled: bool
    arrayed: bool
    shadow: bool

    @property
    def is_cube_image(self) -> bool:
        return self.kind == "image" and self.shape == "Cube"

    @property
    def axes(self) -> int:
        """Of a direction in it, as an offset or a gradient has them."""
        return _AXES[self.shape]

    @property
    def coordinates(self) -> int:
        """With the layer. An image of cubes counts faces and layers in one."""
        return self.axes + (self.arrayed and not self.is_cube_image)

    @property
    def sizes(self) -> int:
        """The numbers that give its size."""
        return self.axes - (self.shape == "Cube") + self.arrayed

    @property
    def has_levels(self) -> bool:
        """Only such a texture can be sampled."""
        return self.kind != "image" and self.shape != "Buffer" and not self.multisampled


def texture_of(type: Type) -> Texture | None:
    return _texture_named(type.name) if isinstance(type, Opaque) else None


@cache
def _texture_named(name: str) -> Texture | None:
    found = _NAME.fullmatch(name)
    if not found:
        return None
    prefix, kind, shape, multisampled, arrayed, shadow = found.groups()
    return Texture(_SCALARS[prefix], kind, shape, bool(multisampled), bool(arrayed), bool(shadow))
