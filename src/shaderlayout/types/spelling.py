"""The names of types in GLSL and HLSL. A type's own `str` is its name in WGSL."""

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


def subscripts(lengths: tuple[int | str | None, ...]) -> str:
    """Array lengths as C writes them after a name, such as `[][4]`."""
    return "".join("[]" if length is None else f"[{length}]" for length in lengths)


def glsl_name(type: Type) -> str:
    match type:
        case Scalar():
            return GLSL_SCALARS[type.name][0]
        case Vector() if 2 <= type.length <= 4:
            return f"{GLSL_SCALARS[type.scalar.name][1]}vec{type.length}"
        case Vector():
            return f"vector<{glsl_name(type.scalar)}, {type.length}>"
        case Matrix():
            rows = "" if type.rows == type.columns else f"x{type.rows}"
            return f"{GLSL_SCALARS[type.scalar.name][1]}mat{type.columns}{rows}"
        case Array():
            element, lengths = peel_arrays(type)
            return glsl_name(element) + subscripts(lengths)
        case Pointer():
            return type.target or "pointer"
    return str(type)


def hlsl_name(type: Type) -> str:
    match type:
        case Vector() if type.length <= 4:
            return f"{glsl_name(type.scalar)}{type.length}"
        case Matrix():
            return f"{glsl_name(type.scalar)}{type.rows}x{type.columns}"
        case Array():
            element, lengths = peel_arrays(type)
            return hlsl_name(element) + subscripts(lengths)
    return glsl_name(type)  # The two languages agree on every other type that both have.


def join(path: str, name: str) -> str:
    """A path with one more member. An empty name, as of a base class, adds nothing."""
    return f"{path}.{name}" if path and name else path or name
