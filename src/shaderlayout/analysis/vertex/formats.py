"""Whether a vertex format reads a host's numbers rightly, and whether any format can."""

from collections.abc import Iterator

from shaderlayout.analysis.check.shapes import ScalarShape
from shaderlayout.analysis.vertex.fields import Numbers
from shaderlayout.analysis.vertex.pairing import Input
from shaderlayout.diagnostics import Code, codes
from shaderlayout.shader.vertex_formats import ALL_FORMATS, VertexFormat

WEBGPU_STRIDE_ALIGNMENT = 4

_INTEGERS = ("int", "uint", "integer", "bool")


def spelled(format: VertexFormat, api: str | None) -> str:
    """A format's name as the host's source has it."""
    names = {"webgpu": format.wgpu, "vulkan": format.vulkan, "direct3d": format.dxgi}
    return names.get(api or "") or format.name


def alignment(format: VertexFormat, api: str | None) -> int:
    """What the offset of an attribute must be a multiple of."""
    if api == "opengl":
        return 1
    return min(4, format.size if api == "webgpu" else format.stored.size)


def holds_component(number: ScalarShape, format: VertexFormat) -> bool:
    """Whether a host's number is one component of a format, or the word of a packed one."""
    stored = format.stored
    if number.size != stored.size:
        return False
    if stored.kind == "float":  # Most hosts have no half, and keep its bits in an integer.
        return number.name == stored.name or (stored.size == 2 and number.kind == "uint")
    if number.kind == "bool" and format.input_kind == "float":  # `true` would be read as 1/255.
        return False
    return number.kind in _INTEGERS and (
        format.is_packed or {number.kind, stored.kind} != {"int", "uint"}
    )


def holds_bits(numbers: Numbers, format: VertexFormat) -> bool:
    """Whether integers of another size only carry a format's bits, as a `u32` does a colour's."""
    shapes = {number.shape for number in numbers}
    if any(shape.kind not in _INTEGERS for shape in shapes):
        return False
    if all(shape.size > format.stored.size for shape in shapes):
        return format.width > 1
    are_bytes = all(shape.size == 1 and shape.kind == "uint" for shape in shapes)
    return are_bytes and (format.is_packed or format.name in ("uint16", "uint32"))


def fitting_formats(
    numbers: Numbers, input: Input, api: str | None, stride: int
) -> Iterator[VertexFormat]:
    """The API's formats that give an input these numbers. The closest come first."""
    first, size = numbers[0], numbers[-1].end - numbers[0].offset
    needed = min(len(numbers), input.width)
    if any(
        number != (first.offset + at * first.shape.size, first.shape)
        for at, number in enumerate(numbers[:needed])
    ):
        return
    for format in sorted(ALL_FORMATS.values(), key=lambda each: abs(each.size - size)):
        if not (_has(api, format) and _converts(format, input, api)):
            continue
        if format.is_packed or not holds_component(first.shape, format):
            is_packing = len(numbers) < input.width <= format.width and format.size == size
            fits = is_packing and holds_bits(numbers, format) and first.shape.size >= 4
            fits |= is_packing and format.is_packed and holds_component(first.shape, format)
        else:  # A wider format will do if the input ignores what it reads beyond the numbers.
            fits = format.width == needed or (format.width > needed >= input.width)
        if fits and first.offset + format.size <= stride:
            yield format


def mismatch_code(*kinds: str) -> Code:
    """The code for numbers whose kinds or sizes differ."""
    return codes.SIGN_MISMATCH if set(kinds) == {"int", "uint"} else codes.TYPE_MISMATCH


def _has(api: str | None, format: VertexFormat) -> bool:
    return format.in_webgpu if api == "webgpu" else api != "direct3d" or format.dxgi is not None


def _converts(format: VertexFormat, input: Input, api: str | None) -> bool:
    """Whether a format feeds an input. OpenGL turns a number of any kind into a `float`."""
    return format.feeds(input.scalar) or (api == "opengl" and input.slot.scalar == "f32")
