"""The formats of vertex attributes, with their names in WebGPU, wgpu, Vulkan and DXGI."""

from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.types.declared import U32, Scalar


class _Family(NamedTuple):
    """A way to store numbers.

    stored_letter  starts the name of the scalar that holds one component.
    input_kind     the kind of scalar that a shader reads it as.
    """

    stored_letter: str
    input_kind: str
    bits: tuple[int, ...]
    vulkan: str
    dxgi: str | None


_FAMILIES = {
    "float": _Family("f", "float", (16, 32, 64), "SFLOAT", "FLOAT"),
    "uint": _Family("u", "uint", (8, 16, 32, 64), "UINT", "UINT"),
    "sint": _Family("i", "int", (8, 16, 32, 64), "SINT", "SINT"),
    "unorm": _Family("u", "float", (8, 16), "UNORM", "UNORM"),
    "snorm": _Family("i", "float", (8, 16), "SNORM", "SNORM"),
    "uscaled": _Family("u", "float", (8, 16), "USCALED", None),
    "sscaled": _Family("i", "float", (8, 16), "SSCALED", None),
    "ufloat": _Family("u", "float", (), "UFLOAT", "FLOAT"),
}


class VertexFormat(NamedTuple):
    """How one attribute is stored.

    component_bits  the width of each component, from the lowest bits of the first byte.
    is_bgra         the first and the third component are stored in each other's place.
    """

    family: str
    component_bits: tuple[int, ...]
    is_bgra: bool = False

    @property
    def width(self) -> int:
        """The number of components."""
        return len(self.component_bits)

    @property
    def size(self) -> int:
        return sum(self.component_bits) // 8

    @property
    def is_packed(self) -> bool:
        """Whether its components are bit fields of one 32-bit word."""
        return self.component_bits[0] % 8 != 0

    @property
    def is_normalized(self) -> bool:
        return self.family in ("unorm", "snorm")

    @property
    def stored(self) -> Scalar:
        """The scalar that holds one component, or all those of a packed format."""
        if self.is_packed:
            return U32
        return Scalar(f"{_FAMILIES[self.family].stored_letter}{self.component_bits[0]}")

    @property
    def input_kind(self) -> str:
        """The kind of scalar that a shader reads it as: `float`, `int` or `uint`."""
        return _FAMILIES[self.family].input_kind

    def feeds(self, input: Scalar) -> bool:
        """Whether an input can read it. A device converts widths, but not kinds nor 64 bits."""
        return self.input_kind == input.kind and (self.stored.size == 8) == (input.size == 8)

    @property
    def name(self) -> str:
        """WebGPU's name. A format that WebGPU lacks is named in the same way."""
        if self.is_packed:
            shape = "-".join(map(str, self.component_bits))
        elif self.width > 1:
            shape = f"{self.component_bits[0]}x{self.width}"
        else:
            shape = str(self.component_bits[0])
        return f"{self.family}{shape}-bgra" if self.is_bgra else f"{self.family}{shape}"

    @property
    def in_webgpu(self) -> bool:
        """Whether WebGPU has it. 64-bit floats count, as an extension of wgpu's."""
        if self.is_packed or self.is_bgra:
            return self.name in ("unorm10-10-10-2", "unorm8x4-bgra")
        if self.stored.size == 8:
            return self.family == "float"
        return self.family not in ("uscaled", "sscaled") and self._has_common_width

    @property
    def wgpu(self) -> str | None:
        """The variant of `wgpu::VertexFormat` in Rust, such as `Float32x3`."""
        if not self.in_webgpu:
            return None
        return self.name.capitalize().replace("-bgra", "Bgra").replace("-", "_")

    @property
    def vulkan(self) -> str:
        """The `VkFormat`. A packed one lists its components from the highest bits."""
        suffix = _FAMILIES[self.family].vulkan
        if self.is_packed:
            return f"VK_FORMAT_{''.join(reversed(self._channels))}_{suffix}_PACK32"
        return f"VK_FORMAT_{''.join(self._channels)}_{suffix}"

    @property
    def dxgi(self) -> str | None:
        """The `DXGI_FORMAT`, if Direct3D has one."""
        suffix = _FAMILIES[self.family].dxgi
        if self.is_bgra:
            exists = self.name == "unorm8x4-bgra"
        elif self.is_packed:
            exists = self.family in ("unorm", "uint", "ufloat")
        else:
            exists = suffix is not None and self.stored.size < 8 and self._has_common_width
        return f"DXGI_FORMAT_{''.join(self._channels)}_{suffix}" if exists else None

    @property
    def _has_common_width(self) -> bool:
        """Whether it is not three small components, which only Vulkan has."""
        return self.width != 3 or self.stored.size >= 4

    @property
    def _channels(self) -> list[str]:
        letters = "BGRA" if self.is_bgra else "RGBA"
        return [f"{letters[at]}{bits}" for at, bits in enumerate(self.component_bits)]


def _all_formats() -> Iterator[VertexFormat]:
    for name, family in _FAMILIES.items():
        for bits in family.bits:
            yield from (VertexFormat(name, (bits,) * width) for width in (1, 2, 3, 4))
        if 8 in family.bits:
            yield from (VertexFormat(name, (8,) * width, is_bgra=True) for width in (3, 4))
            yield from (VertexFormat(name, (10, 10, 10, 2), is_bgra) for is_bgra in (False, True))
    yield VertexFormat("ufloat", (11, 11, 10))


ALL_FORMATS = {format.name: format for format in _all_formats()}
WEBGPU_FORMATS = {name: format for name, format in ALL_FORMATS.items() if format.in_webgpu}


def natural_format(input: Scalar, width: int) -> VertexFormat | None:
    """The narrowest of WebGPU's formats that stores an input's values as they are."""
    fitting = (
        format
        for format in WEBGPU_FORMATS.values()
        if format.stored is input and format.feeds(input) and format.width >= width
    )
    return next(fitting, None)
