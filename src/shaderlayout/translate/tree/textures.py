"""The types of textures and images."""

from typing import NamedTuple

from shaderlayout.types.declared import F32, I32, U32, Opaque, Scalar, Type, peel_arrays

SAMPLER, SHADOW_SAMPLER = Opaque("sampler"), Opaque("samplerShadow")

_SCALARS = {"float": F32, "int": I32, "uint": U32}
_SHAPES = {"1d": "1D", "2d": "2D", "3d": "3D", "cube": "Cube", "buffer": "Buffer"}
_AXES = {"1D": 1, "2D": 2, "3D": 3, "Cube": 3, "Buffer": 1}


class Texture(NamedTuple):
    """A texture's type. `kind` is `texture`, `image`, or `sampler` for a combined sampler."""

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
        """The number of components in an offset or a gradient."""
        return _AXES[self.shape]

    @property
    def coordinates(self) -> int:
        """The number of coordinates, with the layer. A cube image has one for face and layer."""
        return self.axes + (self.arrayed and not self.is_cube_image)

    @property
    def sizes(self) -> int:
        """The number of components in its size."""
        return self.axes - (self.shape == "Cube") + self.arrayed

    @property
    def has_levels(self) -> bool:
        """Whether it has mipmap levels, without which it cannot be sampled."""
        return self.kind != "image" and self.shape != "Buffer" and not self.multisampled


def texture_of(type: Type) -> Texture | None:
    """The description of a texture or an image type that can be translated, or else `None`."""
    if not isinstance(type, Opaque):
        return None
    from shaderlayout.shader.images import image_type

    found = image_type(type.name)
    if found is None or not found.is_core:
        return None
    image = found.image
    if image.dimension not in _SHAPES:
        return None
    scalar, shape = _SCALARS[image.texel or "float"], _SHAPES[image.dimension]
    return Texture(scalar, found.family, shape, image.multisampled, image.arrayed, image.depth)


def element_texture(type: Type) -> Texture | None:
    """Like `texture_of`, but an array of textures gives its element."""
    return texture_of(peel_arrays(type)[0])
