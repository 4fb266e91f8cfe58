"""The extra constraints of the uniform address space.

WGSL lays a type out the same way everywhere. Where std140 would pad, it makes the shader invalid
instead, unless the implementation has a certain language feature.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    ScalarLayout,
    StructLayout,
    array_levels,
)
from shaderlayout.types.numbers import round_up

FEATURE = "uniform_buffer_standard_layout"

_ROW = 16
_NOTES = (
    f"WGSL does not pad for this: it is valid only with the language feature `{FEATURE}`, "
    "which naga 29 (wgpu) lacks",
)


def breaches(blocks: Iterable[Block]) -> Iterator[Diagnostic]:
    """A struct is reported once, however many uniform buffers hold it."""
    seen: set[StructLayout] = set()
    for block in blocks:
        if block.kind == "uniform":
            yield from _in_type(block.name, block.layout, block.declaration, seen)


def _breach(message: str, declaration: Declaration, fix: str) -> Diagnostic:
    fix = f"{fix}; or begin the shader with `requires {FEATURE};`"
    return warning("uniform-constraint", message, declaration.span, notes=_NOTES, help=fix)


def _in_type(
    name: str, layout: Layout, declaration: Declaration, seen: set[StructLayout]
) -> Iterator[Diagnostic]:
    levels, element = array_levels(layout)
    # An outer stride is a multiple of the inner one, so the innermost array decides.
    if levels and levels[-1].stride % _ROW:
        message = (
            f"`{name}` has stride {levels[-1].stride}, "
            f"but in a uniform buffer a stride must be a multiple of {_ROW}"
        )
        yield _breach(message, declaration, _stride_fix(levels[-1], declaration.type_name))
    if isinstance(element, StructLayout) and element not in seen:
        seen.add(element)
        yield from _in_struct(element, declaration, seen)


def _in_struct(
    struct: StructLayout, declaration: Declaration, seen: set[StructLayout]
) -> Iterator[Diagnostic]:
    previous = None
    for member, declared in zip(struct.members, declaration.members, strict=True):
        name, layout = f"{struct.name}.{member.name}", member.layout
        if isinstance(layout, ArrayLayout | StructLayout):
            if member.offset % _ROW:
                noun = "an array" if isinstance(layout, ArrayLayout) else "a struct"
                message = (
                    f"`{name}` is at byte {member.offset}, "
                    f"but in a uniform buffer {noun} must start at a multiple of {_ROW}"
                )
                yield _breach(message, declared, f"give `{name}` the attribute `@align({_ROW})`")
            yield from _in_type(name, layout, declared, seen)
        if previous and isinstance(previous.layout, StructLayout):
            distance, room = member.offset - previous.offset, round_up(previous.layout.size, _ROW)
            if distance < room:
                message = (
                    f"`{name}` is {distance} bytes after the start of the struct "
                    f"`{previous.name}`, but in a uniform buffer it must be at least {room}"
                )
                fix = f"give `{struct.name}.{previous.name}` the attribute `@size({room})`"
                yield _breach(message, declared, fix)
        previous = member


def _stride_fix(array: ArrayLayout, element_name: str) -> str:
    element, stride = array.element, round_up(array.stride, _ROW)
    if isinstance(element, StructLayout):
        last = element.members[-1]
        return f"give `{element.name}.{last.name}` the attribute `@size({stride - last.offset})`"
    if isinstance(element, ScalarLayout) and element.size == 4:
        packed = f"array<vec4<{element.scalar}>, {round_up(array.length or 0, 4) // 4}>"
        return f"keep the same bytes with `{packed}`, indexed `[i / 4][i % 4]`"
    return f"make the element `struct Padded {{ @size({stride}) value: {element_name} }}`"
