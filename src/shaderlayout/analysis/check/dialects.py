"""How each host language spells a plain member, and the words for an edit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from shaderlayout.analysis.check.result import Edit
from shaderlayout.analysis.check.shapes import Leaf, Record, Shape
from shaderlayout.types.spelling import subscripts

_BYTE = Leaf("uint", 1)


class Plain(NamedTuple):
    """Nested arrays of one scalar, which every host language lays out alike."""

    leaf: Leaf
    lengths: tuple[int | None, ...]
    size: int


def plain_form(shape: Shape, room: int) -> Plain | None:
    """Padding inside a shape becomes numbers that nothing reads. `None` if it holds a struct."""
    leaf = shape.first
    if shape.has_record or leaf is None or leaf.bits:
        return None
    lengths, size = _lengths(shape, leaf.size, None)
    if size > room and None not in lengths:  # The next member lies in the last item's padding.
        return Plain(leaf, (shape.extent // leaf.size,), shape.extent)
    return Plain(leaf, lengths, size)


def _lengths(shape: Shape, width: int, fill: int | None) -> tuple[tuple[int | None, ...], int]:
    """With `fill`, the array must take just that many bytes."""
    if isinstance(shape, Leaf | Record):
        return ((), width) if fill in (None, width) else ((fill // width,), fill)
    if fill is not None and fill % shape.stride:
        return (fill // width,), fill
    count = shape.count if fill is None else fill // shape.stride
    inner, _ = _lengths(shape.element, width, shape.stride)
    return (count, *inner), (count or 0) * shape.stride


def padding_form(size: int) -> Plain:
    return Plain(_BYTE, (size,), size)


def declaration(language: str, name: str, form: Plain) -> str:
    leaf, lengths, _ = form
    bits = 8 * leaf.size
    is_float = leaf.kind == "float" and (leaf.size > 2 or (leaf.name, language) == ("f16", "numpy"))
    letter = "f" if is_float else "i" if leaf.kind == "int" else "u"
    c_name = {"f32": "float", "f64": "double"}.get(f"{letter}{bits}")
    c_name = c_name or f"{'u' * (letter == 'u')}int{bits}"
    if language in ("c", "cpp"):
        return f"{c_name}{'_t' * (not is_float)} {name}{subscripts(lengths)};"
    counts = tuple(length or 0 for length in lengths)
    if language == "numpy":
        return f'("{name}", "{letter}{leaf.size}"{f", {counts}" * bool(counts)}),'
    if language == "ctypes":
        repeats = "".join(f" * {count}" for count in reversed(counts))
        return f'("{name}", ctypes.c_{c_name}{repeats}),'
    return f"pub {name}: {rust_array(f'{letter}{bits}', lengths)},"


def rust_array(element: str, lengths: Sequence[int | None]) -> str:
    for length in reversed(lengths):
        element = f"[{element}; {length or 0}]"
    return element


def glm_matrix(old_type: str, name: str, form: Plain) -> str | None:
    """A GLM matrix with longer columns, which the old one converts to."""
    if re.fullmatch(r"glm::mat[234](?:x[23])?", old_type) and form.leaf.name == "f32":
        for columns in (2, 3, 4):
            if form.lengths == (columns, 4):
                return f"glm::mat{columns}x4 {name};"
    return None


def aligned(language: str, type_name: str, name: str, lengths: str, align: int) -> str:
    keyword = "alignas" if language == "cpp" else "_Alignas"
    return f"{keyword}({align}) {type_name} {name}{lengths};"


def instructions(edits: Sequence[Edit]) -> str:
    return "\n".join(_sentence(edit) for edit in edits)


def _sentence(edit: Edit) -> str:
    action, member, _, text = edit
    return {
        "replace": f"declare `{member}` as `{text}`",
        "before": f"add `{text}` before `{member}`",
        "after": f"add `{text}` after `{member}`",
        "remove": f"remove `{member}`",
        "swap": f"swap `{member}` and `{text}`",
        "order": f"declare the members in this order: {text}",
        "length": f"give `{member}` {text} elements",
        "offset": f"give `{member}` offset {text}",
        "itemsize": f"give the dtype that holds `{member}` itemsize {text}",
    }[action]
