"""Stand-ins for the standard library and for common crates, as a few lines of Rust each.

They hold only what decides a layout, and are read as any other source is. Attributes of our own say
what Rust's syntax cannot:

    wgsl = "TYPE"   encase writes it as this type; `Shape<T, ROWS, COLUMNS>` is a vector or matrix
    scalar = "f16"  it is this number
    opaque          its bytes are no data for a shader
    never_zero      an `Option` of it is promised to be the value itself
    has_niche       an `Option` of it has its size, with no promise of how
    uses_niche      it is `Option` or `Result`
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product

from shaderlayout.hosts.rust.resolved import INTEGERS, PRIMITIVES

_SIZES = (2, 3, 4)
_AXES = "xyzw"
_GLAM_AXES = ("x_axis", "y_axis", "z_axis", "w_axis")


def _struct(name: str, fields: str, *attributes: str) -> str:
    lines = "".join(f"#[{each}] " for each in ("repr(C)", *attributes) if each)
    return f"{lines}pub struct {name} {{ {fields} }}\n"


def _each(names: Iterable[str], type: str) -> str:
    return ", ".join(f"{name}: {type}" for name in names)


def _shape(component: str, rows: int | str, columns: int | str = 1) -> str:
    return f'wgsl = "::std::Shape<{component}, {rows}, {columns}>"'


def _std() -> str:
    integers = sorted(INTEGERS)
    non_zero = "".join(f"pub type NonZero{n.capitalize()} = NonZero<{n}>;" for n in integers)
    atomics = "".join(
        _struct(f"Atomic{name.capitalize()}", f"v: {name}", f'wgsl = "{name}"', align)
        for name in (*integers, "bool")
        for align in ["repr(align(8))" if name.endswith("64") else ""]
    )
    registers = "".join(
        _struct(name, f"lanes: [{lane}; {count}]", "repr(align(16))")
        for name, lane, count in [
            ("__m128", "f32", 4),
            ("__m128d", "f64", 2),
            ("__m128i", "i64", 2),
            ("float32x4_t", "f32", 4),
        ]
    )
    modules = "".join(f"pub mod {name} {{}}" for name in sorted(PRIMITIVES - {"bool"}))
    primitives = "".join(f"pub use {name};" for name in sorted(PRIMITIVES))
    return f"""
    #[wgsl_shape] pub struct Shape<T, const ROWS: usize, const COLUMNS: usize>;
    {modules}
    pub mod prelude {{
        pub use crate::{{boxed::Box, option::Option, result::Result, string::String, vec::Vec}};
        pub use crate::mem::{{align_of, size_of}};
    }}
    pub mod primitive {{ {primitives} }}
    pub mod mem {{
        pub const fn size_of<T>() -> usize {{}}
        pub const fn align_of<T>() -> usize {{}}
        #[repr(C)] pub struct MaybeUninit<T>(T);
        #[repr(C)] pub struct ManuallyDrop<T>(T);
    }}
    pub mod marker {{ pub struct PhantomData<T>; pub struct PhantomPinned; }}
    pub mod cell {{
        #[repr(C)] #[wgsl = "T"] pub struct Cell<T>(T);
        #[repr(C)] pub struct UnsafeCell<T>(T);
        #[repr(C)] #[opaque] pub struct RefCell<T>(isize, T);
    }}
    pub mod num {{
        #[repr(C)] #[wgsl = "T"] pub struct Wrapping<T>(T);
        #[repr(C)] pub struct Saturating<T>(T);
        #[repr(C)] #[wgsl = "T"] #[never_zero] pub struct NonZero<T>(T);
        {non_zero}
    }}
    pub mod option {{ #[uses_niche] #[wgsl = "T"] pub enum Option<T> {{}} }}
    pub mod result {{ #[uses_niche] pub enum Result<T, E> {{}} }}
    pub mod ptr {{
        #[repr(C)] #[never_zero] pub struct NonNull<T> {{ pointer: *const T }}
    }}
    pub mod boxed {{
        #[repr(C)] #[opaque] #[never_zero] #[wgsl = "T"] pub struct Box<T>(*const T);
    }}
    pub mod rc {{ #[repr(C)] #[opaque] #[wgsl = "T"] pub struct Rc<T>(*const T); }}
    pub mod vec {{
        #[repr(C)] #[opaque] #[has_niche] #[wgsl = "[T]"] pub struct Vec<T>([usize; 3]);
    }}
    pub mod string {{ #[repr(C)] #[opaque] #[has_niche] pub struct String([usize; 3]); }}
    pub mod borrow {{ #[wgsl = "T"] pub enum Cow<T> {{}} }}
    pub mod ops {{ pub struct Range<T> {{ start: T, end: T }} }}
    pub mod collections {{
        #[wgsl = "[T]"] pub struct VecDeque<T>(usize);
        #[wgsl = "[T]"] pub struct LinkedList<T>(usize);
    }}
    pub mod sync {{
        #[repr(C)] #[opaque] #[wgsl = "T"] pub struct Arc<T>(*const T);
        pub mod atomic {{ {atomics} }}
    }}
    pub mod arch {{
        pub mod x86_64 {{ {registers} }}
        pub use self::{{x86_64 as x86, x86_64 as aarch64}};
    }}
    pub mod os {{ pub use crate::ffi as raw; }}
    pub mod ffi {{
        #[repr(u8)] pub enum c_void {{ A, B }}
        pub type c_float = f32; pub type c_double = f64;
        pub type c_schar = i8; pub type c_uchar = u8; pub type c_short = i16;
        pub type c_ushort = u16; pub type c_int = i32; pub type c_uint = u32;
        pub type c_longlong = i64; pub type c_ulonglong = u64;
        #[cfg(any(windows, target_pointer_width = "32"))] pub type c_long = i32;
        #[cfg(any(windows, target_pointer_width = "32"))] pub type c_ulong = u32;
        pub use self::otherwise::*;
        #[cfg(not(any(windows, target_vendor = "apple", target_arch = "x86_64",
            target_arch = "x86", target_arch = "wasm32")))] pub type c_char = u8;
        mod otherwise {{ pub type c_long = i64; pub type c_ulong = u64; pub type c_char = i8; }}
    }}
    """


def _glam(has_simd: bool = True) -> str:
    def cuda(alignment: int) -> str:
        return f'cfg_attr(feature = "cuda", repr(align({min(alignment, 16)})))'

    simd = 'cfg_attr(not(feature = "scalar-math"), repr(align(16)))' if has_simd else ""
    prefixes = {"f32": "", "f64": "D", "i32": "I", "u32": "U", "usize": "USize", "isize": "ISize"}
    prefixes |= {f"{sign}{bits}": f"{sign.upper()}{bits}" for sign in "iu" for bits in (8, 16, 64)}
    text = ""
    for (scalar, prefix), size in product(prefixes.items(), _SIZES):
        width = 8 if scalar.endswith("size") else int(scalar[1:]) // 8
        attributes = [_shape(scalar, size), cuda(width * size) if size != 3 else ""]
        if (scalar, size) == ("f32", 4):
            attributes.append(simd)
        text += _struct(f"{prefix}Vec{size}", _each(_AXES[:size], scalar), *attributes)
    for size in _SIZES:
        axes = _GLAM_AXES[:size]
        text += _struct(f"BVec{size}", _each(_AXES[:size], "bool"))
        text += _struct(f"DMat{size}", _each(axes, f"DVec{size}"))
        columns = _each(axes, f"Vec{size}")
        text += _struct(f"Mat{size}", columns, _shape("f32", size, size), simd if size == 2 else "")
    text += _struct("Vec3A", _each("xyz", "f32"), "repr(align(16))")
    text += _struct("Mat3A", _each(_GLAM_AXES[:3], "Vec3A"))
    text += _struct("Quat", _each(_AXES, "f32"), simd)
    text += _struct("DQuat", _each(_AXES, "f64"))
    for prefix, size, suffix in [
        ("", 2, ""),
        ("", 3, ""),
        ("", 3, "A"),
        ("D", 2, ""),
        ("D", 3, ""),
    ]:
        end = f"{size}{suffix}"
        fields = f"matrix{size}: {prefix}Mat{end}, translation: {prefix}Vec{end}"
        text += _struct(f"{prefix}Affine{end}", fields)
    return text + "".join(f"pub mod {n} {{ pub use super::*; }}" for n in (*prefixes, "prelude"))


def _cgmath() -> str:
    text = "pub mod prelude {} #[repr(C)] pub struct Rad<S>(S); #[repr(C)] pub struct Deg<S>(S);"
    for size in (1, *_SIZES):
        for kind in ("Vector", "Point") if size < 4 else ("Vector",):
            text += _struct(f"{kind}{size}<S>", _each(_AXES[:size], "S"), _shape("S", size))
    for size in _SIZES:
        columns = _each(_AXES[:size], f"Vector{size}<S>")
        text += _struct(f"Matrix{size}<S>", columns, _shape("S", size, size))
    text += _struct("Euler<A>", _each("xyz", "A"))
    return text + _struct("Quaternion<S>", "v: Vector3<S>, s: S")


def _mint() -> str:
    text = _struct("Quaternion<T>", "v: Vector3<T>, s: T")
    for size in _SIZES:
        for kind in ("Vector", "Point") if size < 4 else ("Vector",):
            text += _struct(f"{kind}{size}<T>", _each(_AXES[:size], "T"), _shape("T", size))
    for rows, columns in product(_SIZES, _SIZES):
        shape = f"{rows}<T>" if rows == columns else f"{rows}x{columns}<T>"
        vectors = _each(_AXES[:columns], f"Vector{rows}<T>")
        text += _struct(f"ColumnMatrix{shape}", vectors, _shape("T", rows, columns))
        text += _struct(f"RowMatrix{shape}", _each(_AXES[:rows], f"Vector{columns}<T>"))
    return text


def _nalgebra() -> str:
    size = "const D: usize"
    text = _struct(
        "SMatrix<T, const R: usize, const C: usize>", "data: [[T; R]; C]", _shape("T", "R", "C")
    )
    text += _struct(f"SVector<T, {size}>", "data: [T; D]", _shape("T", "D"))
    text += _struct(f"RowSVector<T, {size}>", "data: [T; D]", _shape("T", "D"))
    text += _struct(f"Point<T, {size}>", "coords: SVector<T, D>", _shape("T", "D"))
    text += _struct(f"Translation<T, {size}>", "vector: SVector<T, D>")
    text += _struct(f"Rotation<T, {size}>", "matrix: SMatrix<T, D, D>")
    text += _struct("Quaternion<T>", "coords: Vector4<T>")
    text += _struct("Unit<T>", "value: T")
    text += _struct("Perspective3<T>", "matrix: Matrix4<T>")
    text += _struct("Orthographic3<T>", "matrix: Matrix4<T>")
    aliases = {"UnitQuaternion": "Unit<Quaternion<T>>"}
    for rows, columns in product(range(1, 7), repeat=2):
        name = f"Matrix{rows}" if rows == columns else f"Matrix{rows}x{columns}"
        aliases[name] = f"SMatrix<T, {rows}, {columns}>"
    for length in range(1, 7):
        aliases[f"Vector{length}"] = f"SVector<T, {length}>"
        aliases[f"RowVector{length}"] = f"RowSVector<T, {length}>"
        aliases[f"UnitVector{length}"] = f"Unit<SVector<T, {length}>>"
        aliases |= {
            f"{k}{length}": f"{k}<T, {length}>" for k in ("Point", "Translation", "Rotation")
        }
    text += "".join(f"pub type {name}<T> = {type};\n" for name, type in aliases.items())
    return text + "pub mod base { pub use crate::*; } pub use self::base as geometry;"


def _nalgebra_glm() -> str:
    aliases = {"Qua<T>": "Quaternion<T>", "Quat": "Quaternion<f32>", "DQuat": "Quaternion<f64>"}
    for prefix, scalar in {"T": "T", "": "f32", "D": "f64", "I": "i32", "U": "u32"}.items():
        generics = "<T>" if prefix == "T" else ""
        for rows in _SIZES:
            aliases[f"{prefix}Vec{rows}{generics}"] = f"SVector<{scalar}, {rows}>"
        for rows, columns in product(_SIZES, _SIZES) if prefix not in ("I", "U") else ():
            matrix = f"SMatrix<{scalar}, {rows}, {columns}>"
            aliases[f"{prefix}Mat{rows}x{columns}{generics}"] = matrix
            if rows == columns:
                aliases[f"{prefix}Mat{rows}{generics}"] = matrix
    return "".join(f"pub type {name} = nalgebra::{type};\n" for name, type in aliases.items())


def _ultraviolet() -> str:
    text = ""
    for prefix, scalar in {"": "f32", "D": "f64", "I": "i32", "U": "u32"}.items():
        for size in _SIZES:
            text += _struct(f"{prefix}Vec{size}", _each(_AXES[:size], scalar), _shape(scalar, size))
    for prefix, scalar in {"": "f32", "D": "f64"}.items():
        text += _struct(f"{prefix}Bivec2", f"xy: {scalar}")
        text += _struct(f"{prefix}Bivec3", _each(("xy", "xz", "yz"), scalar))
        for size in _SIZES:
            columns = f"cols: [{prefix}Vec{size}; {size}]"
            text += _struct(f"{prefix}Mat{size}", columns, _shape(scalar, size, size))
        for size in (2, 3):
            text += _struct(f"{prefix}Rotor{size}", f"s: {scalar}, bv: {prefix}Bivec{size}")
    modules = ("vec", "mat", "int", "bivec", "rotor")
    return text + "".join(f"pub mod {name} {{ pub use crate::*; }}" for name in modules)


def _euclid() -> str:
    """`U` and `V` name units, which take no bytes."""

    def cells(rows: int, columns: int) -> str:
        places = product(range(1, rows + 1), range(1, columns + 1))
        return _each((f"m{row}{column}" for row, column in places), "T")

    in_one_unit = {
        "HomogeneousVector": _each(_AXES, "T"),
        "Rect": "origin: Point2D<T, U>, size: Size2D<T, U>",
    }
    between_units = {
        "Transform2D": cells(3, 2),
        "Transform3D": cells(4, 4),
        "Rotation2D": "angle: T",
        "Rotation3D": _each("ijkr", "T"),
    }
    for size in (2, 3):
        axes = _each(_AXES[:size], "T")
        in_one_unit[f"Vector{size}D"] = in_one_unit[f"Point{size}D"] = axes
        in_one_unit[f"Size{size}D"] = _each(("width", "height", "depth")[:size], "T")
        in_one_unit[f"Box{size}D"] = _each(("min", "max"), f"Point{size}D<T, U>")
        between_units[f"Translation{size}D"] = axes
    text, aliases = "pub struct UnknownUnit;", ""
    for structs, units in ((in_one_unit, "U"), (between_units, "UV")):
        unknown = ", ".join("super::UnknownUnit" for _ in units)
        for name, fields in structs.items():
            text += _struct(f"{name}<T, {', '.join(units)}>", fields)
            aliases += f"pub type {name}<T> = super::{name}<T, {unknown}>;"
    return f"{text} pub mod default {{ {aliases} }}"


def _macroquad() -> str:
    """It builds its glam with `scalar-math`."""
    return f"""
    pub mod color {{ {_struct("Color", _each("rgba", "f32"))} }}
    mod own {{ pub mod glam {{ {_glam(has_simd=False)} }} }}
    pub mod math {{ pub use crate::own::glam::*; }}
    pub mod prelude {{ pub use crate::{{color::Color, math::*, own::glam}}; }}
    """


def _wgpu_types() -> str:
    draw = _each(("vertex_count", "instance_count", "first_vertex", "first_instance"), "u32")
    indexed = _each(("index_count", "instance_count", "first_index"), "u32")
    return (
        "pub type BufferAddress = u64; pub type DynamicOffset = u32;"
        + _struct("DrawIndirectArgs", draw)
        + _struct("DrawIndexedIndirectArgs", f"{indexed}, base_vertex: i32, first_instance: u32")
        + _struct("DispatchIndirectArgs", _each("xyz", "u32"))
    )


def _bevy_color() -> str:
    channels = _each(("red", "green", "blue", "alpha"), "f32")
    text = _struct("LinearRgba", channels, _shape("f32", 4))
    return text + f"pub struct Srgba {{ {channels} }} pub mod prelude {{ pub use crate::*; }}"


_HALF = """
#[scalar = "f16"] pub struct f16;
#[scalar = "bf16"] pub struct bf16;
pub mod prelude { pub use crate::{bf16, f16}; }
"""
_VULKANO = """
pub type DeviceSize = u64;
pub mod padded { #[repr(C)] pub struct Padded<T, const N: usize> { value: T, _padding: [u8; N] } }
"""
_WGPU = """
pub use wgpu_types::{BufferAddress, DynamicOffset};
pub mod util {
    pub use wgpu_types::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};
}
"""
_BEVY_MATH = """
pub use glam::*;
pub mod prelude {
    pub use glam::{BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4};
    pub use glam::{Mat2, Mat3, Mat3A, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4};
}
"""
_BEVY = """
pub use {bevy_color as color, bevy_math as math, bevy_render as render};
pub mod prelude { pub use {bevy_color::prelude::*, bevy_math::prelude::*}; }
"""

SOURCES: dict[str, Callable[[], str]] = {
    "std": _std,
    "glam": _glam,
    "cgmath": _cgmath,
    "mint": _mint,
    "nalgebra": _nalgebra,
    "nalgebra_glm": _nalgebra_glm,
    "ultraviolet": _ultraviolet,
    "euclid": _euclid,
    "macroquad": _macroquad,
    "half": lambda: _HALF,
    "encase": lambda: '#[wgsl = "u32"] pub struct ArrayLength;',
    "bevy": lambda: _BEVY,
    "bevy_math": lambda: _BEVY_MATH,
    "bevy_color": _bevy_color,
    "bevy_render": lambda: "pub mod render_resource { pub use ::encase; }",
    "spirv_std": lambda: "pub use ::glam;",
    "vulkano": lambda: _VULKANO,
    "wgpu": lambda: _WGPU,
    "wgpu_types": _wgpu_types,
    "ash": lambda: (
        "pub mod vk { pub type DeviceAddress = u64; pub type DeviceSize = u64; "
        "pub type Bool32 = u32; }"
    ),
}
# Before these versions, some type had another layout than its stand-in has.
OLDEST_VERSIONS = {
    "glam": (0, 21),
    "cgmath": (0, 18),
    "nalgebra": (0, 26),
    "bevy": (0, 8),
    "euclid": (0, 22),
    "macroquad": (0, 4),
}
