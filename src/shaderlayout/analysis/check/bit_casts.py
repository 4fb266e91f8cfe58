"""The components of a float vector that carry an integer's bits, as in `asuint(light.data.w)`."""

import re
from dataclasses import replace

from shaderlayout.analysis.check.shapes import ArrayShape, MemberShape, ScalarShape
from shaderlayout.diagnostics.source import TextSpan

_CAST = r"(?:bitcast\s*<\s*[ui]32\s*>|asu?int|floatBitsTo(?:Ui|I)nt)\s*\([^;,]{0,200}?"
_LETTERS = ("xr", "yg", "zb", "wa")


def as_read(shader: MemberShape, piece: MemberShape) -> MemberShape:
    """A host's integer as a float, if the file that declares the vector casts that component."""
    vector, number, span = shader.shape, piece.shape, shader.node.declaration.span
    if not (isinstance(vector, ArrayShape) and vector.item == "component" and vector.stride == 4):
        return piece
    is_integer = isinstance(number, ScalarShape) and number.kind in ("int", "uint")
    if not (is_integer and number.extent == 4 and isinstance(span, TextSpan)):
        return piece
    letters = _LETTERS[(piece.offset - shader.offset) // 4 % 4]
    cast = rf"{_CAST}\b{re.escape(shader.name)}\.[{letters}]\s*\)"
    return replace(piece, shape=vector.element) if re.search(cast, span.source.text) else piece
