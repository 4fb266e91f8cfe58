"""Shaders that use generated HLSL, and what they should find."""

import re

from generate.cases import EVERY_SCALAR, RUNTIME_LENGTH
from shaderlayout.types import I8, StructLayout
from shaderlayout.types.layouts import array_levels

WIDE = ("-T", "cs_6_2", "-enable-16bit-types", "-WX")
SCALARS = tuple(each for each in EVERY_SCALAR if each is not I8)

VARIANTS = """#version 460
struct Inner { float a; vec2 b; mat4 m; };
struct Outer { Inner inner[2]; float after; };
struct Same { vec4 v; };
layout(binding = 0) uniform U { Outer c; layout(row_major) Outer r; Outer again; Same same; };
layout(binding = 1) buffer S { Outer plain; };
"""


def kernel(text, body=""):
    return f'{text}\n[shader("compute")] [numthreads(1, 1, 1)] void main() {{\n{body}}}\n'


def copying(block, source, whole, text=""):
    """Statements that copy every member to `block`: at once, or piece by piece.

    A member of a cbuffer in `text` is read by its name, if it has no function.
    """

    def value(name, indices):
        if not text or f" load_{source}_{name}({', '.join(f'uint {i}' for i in indices)})" in text:
            return f"load_{source}_{name}({', '.join(indices)})"
        own = f"{source}_{name}" if re.search(rf" {source}_{name}\b", text) else name
        return own + "".join(f"[{index}]" for index in indices)

    def visit(layout, name, indices):
        levels, element = array_levels(layout)
        if levels and not (whole and layout.length and not text):
            count = layout.length or f"length_{block.name}_{name}()"
            index = f"i{len(indices)}"
            inner = visit(layout.element, name, [*indices, index])
            return f"{{ for (uint {index} = 0; {index} < {count}; {index}++) {{ {inner} }} }}"
        if not whole and isinstance(element, StructLayout):
            return "".join(visit(m.layout, f"{name}_{m.name}", indices) for m in element.members)
        return f"store_{block.name}_{name}({', '.join([*indices, value(name, indices)])});\n"

    return "".join(visit(member.layout, member.name, []) for member in block.members)


def paired(one, other, start=(0, 0)):
    """Each scalar's offset in two layouts of one type."""
    if hasattr(one, "scalar"):
        return [(*start, one.scalar)]
    if hasattr(one, "members"):
        parts = [
            (a.layout, b.layout, a.offset, b.offset)
            for a, b in zip(one.members, other.members, strict=True)
        ]
    elif hasattr(one, "rows"):
        indices = [(r, c) for r in range(one.rows) for c in range(one.columns)]
        parts = [
            (one.component, other.component, one.cell_offset(*i), other.cell_offset(*i))
            for i in indices
        ]
    else:
        a, b = (getattr(each, "element", None) or each.component for each in (one, other))
        parts = [
            (a, b, n * one.stride, n * other.stride) for n in range(one.length or RUNTIME_LENGTH)
        ]
    return [e for a, b, at, to in parts for e in paired(a, b, (start[0] + at, start[1] + to))]
