"""How each host language declares a member that is a number or an array of numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from shaderlayout.analysis.check.shapes import ScalarShape, Shape, StructShape
from shaderlayout.shader.host_languages import HostLanguage
from shaderlayout.types.spelling import subscripts

_MOST_LOOSE_FIELDS = 16
_CSHARP_NUMBERS = {
    "i8": "sbyte", "i16": "short", "i32": "int", "i64": "long", "f32": "float",
    "u8": "byte", "u16": "ushort", "u32": "uint", "u64": "ulong", "f64": "double",
}  # fmt: skip
_BUILT_IN_INTEGERS = {
    "int8": "signed char",
    "uint8": "unsigned char",
    "int16": "short",
    "uint16": "unsigned short",
    "int32": "int",
    "uint32": "unsigned int",
    "int64": "long long",
    "uint64": "unsigned long long",
}


class PlainArray(NamedTuple):
    """Nested arrays of one scalar, which every host language lays out alike."""

    scalar: ScalarShape
    lengths: tuple[int | None, ...]
    size: int


def plain_array(shape: Shape, room: int) -> PlainArray | None:
    """The shape as plain arrays, its inner padding as spare numbers. `None` if it has a struct."""
    scalar = shape.first
    if shape.has_struct or scalar is None or scalar.bits:
        return None
    lengths, size = _lengths(shape, scalar.size, None)
    if size > room and None not in lengths:  # The next member lies in the last item's padding.
        return PlainArray(scalar, (shape.extent // scalar.size,), shape.extent)
    return PlainArray(scalar, lengths, size)


def _lengths(shape: Shape, width: int, fill: int | None) -> tuple[tuple[int | None, ...], int]:
    """The lengths and the size of a plain array. With `fill`, it takes just that many bytes."""
    if isinstance(shape, ScalarShape | StructShape):
        return ((), width) if fill in (None, width) else ((fill // width,), fill)
    if fill is not None and fill % shape.stride:
        return (fill // width,), fill
    count = shape.count if fill is None else fill // shape.stride
    inner, _ = _lengths(shape.element, width, shape.stride)
    return (count, *inner), (count or 0) * shape.stride


def csharp_padding(size: int, has_words: bool, names: Iterator[str]) -> str | None:
    """Loose fields that fill `size` bytes, since an array in place would need `unsafe`.

    `has_words` says that the bytes end at a multiple of 4, in a struct that is aligned so.
    """
    words = size // 4 if has_words else 0
    counts = {"byte": size - 4 * words, "uint": words}
    if sum(counts.values()) > _MOST_LOOSE_FIELDS:
        return None
    fields = ((type, ", ".join(islice(names, count))) for type, count in counts.items() if count)
    return " ".join(f"private {type} {declared};" for type, declared in fields)


def _csharp_declaration(name: str, form: PlainArray, allows_unsafe: bool) -> str | None:
    """An array is a `fixed` buffer, which is unsafe code."""
    number = _csharp_number(form)
    if not form.lengths:
        return f"public {number} {name};"
    if None in form.lengths or not allows_unsafe:
        return None
    return f"public unsafe fixed {number} {name}[{form.size // form.scalar.size}];"


def csharp_vector(old_type: str, name: str, form: PlainArray) -> str | None:
    """The declaration of a vector of floats from the same library as the old type, if any fits."""
    family = re.fullmatch(r"((?:\w+\.)*(?:Vector|float))[234]", old_type)
    if family and form.scalar.name == "f32" and form.lengths in ((2,), (3,), (4,)):
        return f"public {family[1]}{form.lengths[0]} {name};"
    return None


def csharp_new_member(name: str, form: PlainArray, source: str, has_offset: bool) -> str | None:
    """A new field, or for a short array a field for each element, which needs no unsafe code.

    A `FieldOffset` places only one field, so with `has_offset` an array is always a `fixed` buffer.
    """
    if type := _csharp_library_type(form, source):
        return f"public {type} {name};"
    count, *inner = form.lengths or (None,)
    if count and count <= _MOST_LOOSE_FIELDS and not has_offset:
        element = form._replace(lengths=tuple(inner))
        if type := _csharp_library_type(element, source) if inner else _csharp_number(form):
            stem = f"{name}_" if name[-1].isdigit() else name
            return f"public {type} {', '.join(f'{stem}{at}' for at in range(count))};"
    return _csharp_declaration(name, form, allows_unsafe=True)


def _csharp_number(form: PlainArray) -> str:
    scalar = form.scalar
    is_float = scalar.kind == "float" and scalar.size > 2
    letter = "f" if is_float else "i" if scalar.kind == "int" else "u"
    return _CSHARP_NUMBERS[f"{letter}{8 * scalar.size}"]


def _csharp_library_type(form: PlainArray, source: str) -> str | None:
    """A vector or a 4x4 matrix, from a library that the file uses or else from .NET's own."""
    if form.lengths not in ((2,), (3,), (4,), (4, 4)):
        return None
    size, number = "x".join(map(str, form.lengths)), form.scalar.name
    used = set(re.findall(r"\busing\s+([\w.]+)\s*;", source))
    if "Unity.Mathematics" in used and number in ("f32", "i32", "u32"):
        return f"{_CSHARP_NUMBERS[number]}{size}"
    if number != "f32":
        return None
    type = f"Matrix{size}" if size == "4x4" else f"Vector{size}"
    is_in_scope = used & {"System.Numerics", "UnityEngine"} or re.search(rf"\s{type}\s", source)
    return type if is_in_scope else f"System.Numerics.{type}"


def declaration(language: HostLanguage, name: str, form: PlainArray, source: str) -> str | None:
    """A member's declaration, if one needs only what the file with the text `source` has."""
    scalar, lengths, _ = form
    bits, syntax = 8 * scalar.size, language.member_syntax
    is_float = scalar.kind == "float" and (
        scalar.size > 2 or (scalar.name, syntax) == ("f16", "numpy")
    )
    letter = "f" if is_float else "i" if scalar.kind == "int" else "u"
    c_name = {"f32": "float", "f64": "double"}.get(f"{letter}{bits}")
    c_name = c_name or (f"uint{bits}" if letter == "u" else f"int{bits}")
    if syntax == "c":
        if not is_float:
            has_stdint = not source or re.search(r"stdint|\bu?int\d+_t\b", source)
            c_name = f"{c_name}_t" if has_stdint else _BUILT_IN_INTEGERS[c_name]
        return f"{c_name} {name}{subscripts(lengths)};"
    if syntax == "csharp":
        return _csharp_declaration(name, form, bool(re.search(r"\bunsafe\b", source)))
    counts = tuple(length or 0 for length in lengths)
    if syntax == "numpy":
        shape = f", {counts}" if counts else ""
        return f'("{name}", "{letter}{scalar.size}"{shape}),'
    if syntax == "ctypes":
        repeats = "".join(f" * {count}" for count in reversed(counts))
        return f'("{name}", {_ctypes_prefix(source)}c_{c_name}{repeats}),'
    return f"pub {name}: {rust_array(f'{letter}{bits}', lengths)},"


def _ctypes_prefix(source: str) -> str:
    """The prefix, such as `ctypes.`, that a file's imports require before `c_float`."""
    if imported := re.search(r"\bimport ctypes(?: as (\w+))?", source):
        return f"{imported[1] or 'ctypes'}."
    return "" if "from ctypes import *" in source else "ctypes."


def rust_array(element: str, lengths: Sequence[int | None]) -> str:
    for length in reversed(lengths):
        element = f"[{element}; {length or 0}]"
    return element


def glm_matrix(old_type: str, name: str, form: PlainArray) -> str | None:
    """The declaration of a GLM matrix with columns of four, if the old type converts to one."""
    is_glm = re.fullmatch(r"glm::mat[234](?:x[23])?", old_type)
    if is_glm and form.scalar.name == "f32" and form.lengths in ((2, 4), (3, 4), (4, 4)):
        return f"glm::mat{form.lengths[0]}x4 {name};"
    return None
