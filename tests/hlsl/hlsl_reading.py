"""Short ways to read a piece of HLSL."""

from shaderlayout.types.layouts import MatrixLayout, StructLayout, array_levels
from support.reading import codes, hlsl, refusal_by

refusal = refusal_by(hlsl)


def leaves(layout, start=0, strides=()):
    """Each leaf with data, or unit of bit-fields, with its offset and the strides around it."""
    levels, element = array_levels(layout)
    strides += tuple(level.stride for level in levels)
    for member in element.members:
        inner_levels, inner = array_levels(member.layout)
        if isinstance(inner, StructLayout):
            yield from leaves(member.layout, start + member.offset, strides)
        elif inner.extent and not (member.bits and member.bits.offset):
            own = [level.stride for level in inner_levels]
            own += [inner.stride] if isinstance(inner, MatrixLayout) else []
            yield member, start + member.offset, (*strides, *own)


def offsets(text, flags="", **options):
    """Of the leaves of the last block."""
    *_, block = hlsl(text, flags, **options).blocks.values()
    return [offset for _, offset, _ in leaves(block.layout)]


def bound(shader):
    return [*shader.blocks.values(), *shader.resources]


def warnings(text, flags="", **options):
    return codes(hlsl(text, flags, **options))
