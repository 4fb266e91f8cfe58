"""What each shading language calls a type."""

from __future__ import annotations

from shaderlayout.types.declared import (
    F16,
    F32,
    I32,
    U32,
    Array,
    Major,
    Matrix,
    Pointer,
    Scalar,
    Type,
    Vector,
    peel_arrays,
)

SWIZZLES = ("xyzw", "rgba", "stpq")
MAJOR_KEYWORDS: dict[str, Major] = {"row_major": "row", "column_major": "column"}

# By our name for a scalar: GLSL's name for it, and the prefix of its vectors and matrices.
GLSL_SCALARS = {
    "bool": ("bool", "b"),
    "i8": ("int8_t", "i8"),
    "i16": ("int16_t", "i16"),
    "i32": ("int", "i"),
    "i64": ("int64_t", "i64"),
    "u8": ("uint8_t", "u8"),
    "u16": ("uint16_t", "u16"),
    "u32": ("uint", "u"),
    "u64": ("uint64_t", "u64"),
    "f16": ("float16_t", "f16"),
    "f32": ("float", ""),
    "f64": ("double", "d"),
    "bf16": ("bfloat16_t", "bf16"),
    "f8e4m3": ("floate4m3_t", "fe4m3"),
    "f8e5m2": ("floate5m2_t", "fe5m2"),
}
# What ends a WGSL literal, as in `1u`, and the short name of a type, as in `vec3u`.
WGSL_SUFFIXES = {F32: "f", F16: "h", I32: "i", U32: "u"}


def spell(type: Type, language: str) -> str:
    """A type's name for a message. Whether the language has such a type is not checked.

    SPIR-V is spelled as GLSL; WGSL's spelling is the types' own.
    """
    if language not in ("glsl", "spirv", "hlsl"):
        return str(type)
    if isinstance(type, Array):
        element, lengths = peel_arrays(type)
        return spell(element, language) + subscripts(lengths)
    if isinstance(type, Pointer):
        return type.target or "pointer"
    if not isinstance(type, Scalar | Vector | Matrix):
        return str(type)
    return _hlsl(type) if language == "hlsl" else _glsl(type)


def spell_array(element: str, lengths: tuple[int | None, ...], language: str) -> str:
    """An array of a type whose name is given, outermost length first."""
    if language != "wgsl":
        return element + subscripts(lengths)
    for length in reversed(lengths):
        element = f"array<{element}>" if length is None else f"array<{element}, {length}>"
    return element


def subscripts(lengths: tuple[int | None, ...]) -> str:
    return "".join("[]" if length is None else f"[{length}]" for length in lengths)


def _glsl(type: Scalar | Vector | Matrix) -> str:
    if isinstance(type, Scalar):
        return GLSL_SCALARS[type.name][0]
    name, prefix = GLSL_SCALARS[type.scalar.name]
    if isinstance(type, Matrix):
        return f"{prefix}mat{type.columns}" + ("" if type.rows == type.columns else f"x{type.rows}")
    return (
        f"{prefix}vec{type.length}" if 2 <= type.length <= 4 else f"vector<{name}, {type.length}>"
    )


def _hlsl(type: Scalar | Vector | Matrix) -> str:
    if isinstance(type, Scalar):
        return _glsl(type)  # The two languages agree on every scalar that both have.
    name = _glsl(type.scalar)
    if isinstance(type, Matrix):
        return f"{name}{type.rows}x{type.columns}"
    return f"{name}{type.length}" if type.length <= 4 else f"vector<{name}, {type.length}>"
