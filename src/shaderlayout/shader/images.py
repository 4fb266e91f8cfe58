"""What the names of image types and of image formats say. Both go by GLSL's names."""

import re
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.shader.resource import Dimension, Image, ResourceKind, Texel

_TYPE_NAME = re.compile(
    r"(?P<prefix>[iu](?:64)?|f16|)(?P<family>sampler|texture|image|subpassInput)"
    r"(?P<shape>2DRect|[123]D|Cube|Buffer|)(?P<ms>MS)?(?P<array>Array)?(?P<shadow>Shadow)?"
)
_EXTERNAL = ("samplerExternalOES", "__samplerExternal2DY2YEXT")
_TEXELS: dict[str, Texel] = {
    "": "float",
    "f16": "float",
    "i": "int",
    "u": "uint",
    "i64": "int64",
    "u64": "uint64",
}
_DIMENSIONS: dict[str, Dimension] = {
    "1D": "1d",
    "2D": "2d",
    "3D": "3d",
    "Cube": "cube",
    "2DRect": "rect",
    "Buffer": "buffer",
    "": "subpass",
}
# The kind of descriptor of each family of types: that of an image, then that of a texel buffer.
_KINDS: dict[str, tuple[ResourceKind, ResourceKind]] = {
    "sampler": ("combined_sampler", "uniform_texel_buffer"),
    "texture": ("texture", "uniform_texel_buffer"),
    "image": ("storage_image", "storage_texel_buffer"),
    "subpassInput": ("input_attachment", "input_attachment"),
}


class ImageType(NamedTuple):
    """An image type. `is_core` says that it needs no extension.

    `family` is the word in its name: `sampler`, `texture`, `image` or `subpassInput`.
    """

    family: str
    kind: ResourceKind
    image: Image
    is_core: bool


@lru_cache(maxsize=256)
def image_type(name: str) -> ImageType | None:
    """The image type of that name, such as `usampler2DArray`. `None` for any other name."""
    found = _TYPE_NAME.fullmatch("sampler2D" if name in _EXTERNAL else name)
    if found is None:
        return None
    prefix, family, shape, multisampled, arrayed, shadow = found.groups()
    if bool(shape) == (family == "subpassInput"):
        return None
    if multisampled and shape not in ("2D", ""):
        return None
    if (arrayed or shadow) and shape in ("Buffer", ""):
        return None
    image = Image(
        _DIMENSIONS[shape], bool(arrayed), bool(multisampled), _TEXELS[prefix], bool(shadow)
    )
    is_core = prefix in ("", "i", "u") and name not in _EXTERNAL
    return ImageType(family, _KINDS[family][shape == "Buffer"], image, is_core)


# In the order of SPIR-V's numbers, from 1. Its 0 leaves the format to the image view.
_FORMAT_NAMES = """
    rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8
    r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i
    rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui
    r64ui r64i
"""
IMAGE_FORMATS = dict(enumerate(_FORMAT_NAMES.split(), 1))

_BY_SPELLING = {
    **{name.replace("_", ""): name for name in IMAGE_FORMATS.values()},
    **dict.fromkeys(("r11g11b10f", "rg11b10ufloat"), "r11f_g11f_b10f"),
    "bgra8": "bgra8",
}
_WGSL_ENDINGS = {"unorm": "", "uint": "ui", "sint": "i", "float": "f"}
_INTEGER_TEXELS: dict[str, Texel] = {"64ui": "uint64", "64i": "int64", "ui": "uint", "i": "int"}


def format_texel(format: str) -> Texel:
    """What a shader reads from an image of this format."""
    return next((texel for end, texel in _INTEGER_TEXELS.items() if format.endswith(end)), "float")


def webgpu_format(format: str) -> str:
    """WebGPU's name for a format: `rgba8unorm` for `rgba8`."""
    if format == "r11f_g11f_b10f":
        return "rg11b10ufloat"
    channels = format.replace("_", "").removesuffix("snorm").rstrip("uif")
    short = format.replace("_", "").removeprefix(channels)
    return channels + next((long for long, end in _WGSL_ENDINGS.items() if end == short), short)


def image_format(word: str) -> str | None:
    """The format that a word of GLSL, HLSL or WGSL names, if it names one."""
    word = word.replace("_", "")
    for ending, short in _WGSL_ENDINGS.items():
        if word.endswith(ending) and word not in _BY_SPELLING:
            word = word.removesuffix(ending) + short
    return _BY_SPELLING.get(word)
