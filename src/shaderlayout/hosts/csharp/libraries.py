"""The types of .NET and of well-known graphics libraries, whose source a project does not hold.

Each struct is listed with its fields in the order of memory. A private field goes by the name of
the property that shows it.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from shaderlayout.types.declared import BOOL, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64

BOOLEAN, CHAR, STRING = "System.Boolean", "System.Char", "System.String"
TYPE_ARGUMENT = "(type argument)"
GODOT_REAL = "(Godot's real_t)"
GODOT_DOUBLE_SYMBOL = "GODOT_REAL_T_IS_DOUBLE"
_BYTE_BOOL = "(bool that is marshalled as one byte)"

KEYWORDS = {
    keyword: f"System.{name}"
    for keyword, name in {
        "bool": "Boolean", "char": "Char", "sbyte": "SByte", "byte": "Byte", "short": "Int16",
        "ushort": "UInt16", "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64",
        "nint": "IntPtr", "nuint": "UIntPtr", "float": "Single", "double": "Double",
        "decimal": "Decimal", "string": "String", "object": "Object", "dynamic": "Object",
    }.items()
}  # fmt: skip
_FLOAT, _DOUBLE, _INT, _UINT, _BYTE = map(
    KEYWORDS.__getitem__, "float double int uint byte".split()
)
_HALF = "System.Half"

SCALARS = {
    BOOLEAN: BOOL, _BYTE_BOOL: BOOL, CHAR: U16, "System.SByte": I8, _BYTE: U8,
    "System.Int16": I16, "System.UInt16": U16, _INT: I32, _UINT: U32, "System.Int64": I64,
    "System.UInt64": U64, "System.IntPtr": I64, "System.UIntPtr": U64, _FLOAT: F32, _DOUBLE: F64,
    _HALF: F16, "Unity.Mathematics.half": F16, "OpenTK.Mathematics.Half": F16,
    "SharpDX.Half": F16,
}  # fmt: skip
SPELLINGS = {_BYTE_BOOL: "bool", **{name: keyword for keyword, name in KEYWORDS.items()}}
CLASSES = frozenset((STRING, "System.Object"))
# Their bytes are known, and mean nothing to a shader: the size and the alignment.
OPAQUE = {"System.Decimal": (16, 8), "System.Guid": (16, 4)}

STRUCT_LAYOUT = "System.Runtime.InteropServices.StructLayoutAttribute"
FIELD_OFFSET = "System.Runtime.InteropServices.FieldOffsetAttribute"
MARSHAL_AS = "System.Runtime.InteropServices.MarshalAsAttribute"
INLINE_ARRAY = "System.Runtime.CompilerServices.InlineArrayAttribute"
EXTENDED_LAYOUT = "System.Runtime.InteropServices.ExtendedLayoutAttribute"
ATTRIBUTES = (STRUCT_LAYOUT, FIELD_OFFSET, MARSHAL_AS, INLINE_ARRAY, EXTENDED_LAYOUT)

LAYOUT_KIND = {"Sequential": 0, "Explicit": 2, "Auto": 3}
CHAR_SET = {"None": 1, "Ansi": 2, "Unicode": 3, "Auto": 4}
UNMANAGED_TYPE = {
    "Bool": 2, "I1": 3, "U1": 4, "I2": 5, "U2": 6, "I4": 7, "U4": 8, "I8": 9, "U8": 10, "R4": 11,
    "R8": 12, "BStr": 19, "LPStr": 20, "LPWStr": 21, "LPTStr": 22, "ByValTStr": 23, "Struct": 27,
    "ByValArray": 30, "SysInt": 31, "SysUInt": 32, "VariantBool": 37, "FunctionPtr": 38,
    "LPArray": 42, "LPStruct": 43, "Error": 45, "LPUTF8Str": 48,
}  # fmt: skip
ENUMS = {
    "System.Runtime.InteropServices.LayoutKind": LAYOUT_KIND,
    "System.Runtime.InteropServices.CharSet": CHAR_SET,
    "System.Runtime.InteropServices.UnmanagedType": UNMANAGED_TYPE,
}

_Fields = list[tuple[str, str]]  # A field's name, and the full name of its type.
_Entries = Iterator[tuple[str, _Fields]]
_LENGTHS = (2, 3, 4)


class LibraryStruct(NamedTuple):
    """A generic one has one type parameter, and hands its argument to its fields' types."""

    library: str
    fields: _Fields
    is_generic: bool = False


def _each(type: str, names: Iterable[str]) -> _Fields:
    return [(name, type) for name in names]


def _cells(rows: int, columns: int) -> _Fields:
    """`M11`, `M12` and so on, row by row."""
    cells = product(range(1, rows + 1), range(1, columns + 1))
    return _each(_FLOAT, (f"M{row}{column}" for row, column in cells))


def _float_vectors(axes: str = "XYZW", component: str = _FLOAT) -> _Entries:
    for length in _LENGTHS:
        yield f"Vector{length}", _each(component, axes[:length])
    yield "Quaternion", _each(component, axes)


def _numerics(namespace: str) -> _Entries:
    yield from _float_vectors()
    yield "Matrix3x2", _cells(3, 2)
    yield "Matrix4x4", _cells(4, 4)
    yield "Plane", [("Normal", f"{namespace}.Vector3"), ("D", _FLOAT)]


def _unity_engine(namespace: str) -> _Entries:
    vector = f"{namespace}.Vector3"
    yield from _float_vectors("xyzw")
    yield "Vector2Int", _each(_INT, "xy")
    yield "Vector3Int", _each(_INT, "xyz")
    yield "Matrix4x4", _each(_FLOAT, (f"m{row}{column}" for column in "0123" for row in "0123"))
    yield "Color", _each(_FLOAT, "rgba")
    yield "Color32", _each(_BYTE, "rgba")
    yield "Rect", _each(_FLOAT, ("x", "y", "width", "height"))
    yield "RectInt", _each(_INT, ("x", "y", "width", "height"))
    yield "Bounds", _each(vector, ("center", "extents"))
    yield "BoundsInt", _each(f"{vector}Int", ("position", "size"))
    yield "Plane", [("normal", vector), ("distance", _FLOAT)]
    yield "Ray", _each(vector, ("origin", "direction"))
    yield "LayerMask", [("value", _INT)]


def _unity_mathematics(namespace: str) -> _Entries:
    for name in ("float", "double", "int", "uint", "bool", "half"):
        component = {"bool": _BYTE_BOOL, "half": _HALF}.get(name) or KEYWORDS[name]
        for rows in _LENGTHS:
            yield f"{name}{rows}", _each(component, "xyzw"[:rows])
            for columns in _LENGTHS if name != "half" else ():
                names = (f"c{column}" for column in range(columns))
                yield f"{name}{rows}x{columns}", _each(f"{namespace}.{name}{rows}", names)
    yield "quaternion", [("value", f"{namespace}.float4")]
    yield "RigidTransform", [("rot", f"{namespace}.quaternion"), ("pos", f"{namespace}.float3")]
    yield "AffineTransform", [("rs", f"{namespace}.float3x3"), ("t", f"{namespace}.float3")]
    yield "Random", [("state", _UINT)]


def _monogame(namespace: str) -> _Entries:
    vector = f"{namespace}.Vector3"
    yield from _float_vectors()
    yield "Matrix", _cells(4, 4)
    yield "Color", [("PackedValue", _UINT)]
    yield "Point", _each(_INT, "XY")
    yield "Rectangle", _each(_INT, ("X", "Y", "Width", "Height"))
    yield "BoundingBox", _each(vector, ("Min", "Max"))
    yield "BoundingSphere", [("Center", vector), ("Radius", _FLOAT)]
    yield "Plane", [("D", _FLOAT), ("Normal", vector)]
    yield "Ray", _each(vector, ("Direction", "Position"))


def _monogame_packed_vectors(_: str) -> _Entries:
    for type, names in (
        ("ushort", "HalfSingle"),
        ("uint", "HalfVector2 Byte4 Short2 NormalizedShort2 NormalizedByte4"),
        ("ulong", "HalfVector4 Short4 NormalizedShort4"),
    ):
        for name in names.split():
            yield name, [("PackedValue", KEYWORDS[type])]


def _godot(namespace: str) -> _Entries:
    vector = f"{namespace}.Vector"
    yield from _float_vectors(component=GODOT_REAL)
    for length in _LENGTHS:
        yield f"Vector{length}I", _each(_INT, "XYZW"[:length])
    yield "Color", _each(_FLOAT, "RGBA")
    yield "Rect2", _each(f"{vector}2", ("Position", "Size"))
    yield "Rect2I", _each(f"{vector}2I", ("Position", "Size"))
    yield "Aabb", _each(f"{vector}3", ("Position", "Size"))
    yield "Plane", [("Normal", f"{vector}3"), ("D", GODOT_REAL)]
    yield "Basis", _each(f"{vector}3", ("Row0", "Row1", "Row2"))
    yield "Transform2D", _each(f"{vector}2", ("X", "Y", "Origin"))
    yield "Transform3D", [("Basis", f"{namespace}.Basis"), ("Origin", f"{vector}3")]
    yield "Projection", _each(f"{vector}4", "XYZW")


def _opentk(namespace: str) -> _Entries:
    for suffix, component in (("", _FLOAT), ("d", _DOUBLE), ("i", _INT), ("h", _HALF)):
        for length in _LENGTHS:
            yield f"Vector{length}{suffix}", _each(component, "XYZW"[:length])
    for suffix, component in (("", _FLOAT), ("d", _DOUBLE)):
        yield f"Quaternion{suffix}", _each(component, "XYZW")
        for rows, columns in product(_LENGTHS, _LENGTHS):
            shape = rows if rows == columns else f"{rows}x{columns}"
            names = (f"Row{row}" for row in range(rows))
            yield f"Matrix{shape}{suffix}", _each(f"{namespace}.Vector{columns}{suffix}", names)
    yield "Color4", _each(_FLOAT, "RGBA")


def _silk(namespace: str) -> _Entries:
    for length in _LENGTHS:
        yield f"Vector{length}D", _each(TYPE_ARGUMENT, "XYZW"[:length])
    for rows, columns in product(_LENGTHS, _LENGTHS):
        names = (f"Row{row + 1}" for row in range(rows))
        yield f"Matrix{rows}X{columns}", _each(f"{namespace}.Vector{columns}D", names)
    yield "Quaternion", _each(TYPE_ARGUMENT, "XYZW")


def _sharpdx(namespace: str) -> _Entries:
    vector, channels = f"{namespace}.Vector3", ("Red", "Green", "Blue", "Alpha")
    yield from _float_vectors()
    yield "Matrix", _cells(4, 4)
    for rows, columns in ((3, 2), (3, 3), (5, 4)):
        yield f"Matrix{rows}x{columns}", _cells(rows, columns)
    for length in _LENGTHS:
        yield f"Half{length}", _each(_HALF, "XYZW"[:length])
    for length in (3, 4):
        yield f"Int{length}", _each(_INT, "XYZW"[:length])
        yield f"Color{length}", _each(_FLOAT, channels[:length])
    yield "Bool4", _each(_INT, "XYZW")
    yield "Color", _each(_BYTE, "RGBA")
    yield "ColorBGRA", _each(_BYTE, "BGRA")
    yield "Point", _each(_INT, "XY")
    for suffix, component in (("", _INT), ("F", _FLOAT)):
        yield f"Rectangle{suffix}", _each(component, ("Left", "Top", "Right", "Bottom"))
        yield f"Size2{suffix}", _each(component, ("Width", "Height"))
    yield "BoundingBox", _each(vector, ("Minimum", "Maximum"))
    yield "BoundingSphere", [("Center", vector), ("Radius", _FLOAT)]
    yield "Plane", [("Normal", vector), ("D", _FLOAT)]
    yield "Ray", _each(vector, ("Position", "Direction"))


def _sharpdx_interop(_: str) -> _Entries:
    yield from ((f"Raw{name}", fields) for name, fields in _float_vectors())
    yield "RawMatrix", _cells(4, 4)
    yield "RawMatrix3x2", _cells(3, 2)
    for length in (3, 4):
        yield f"RawInt{length}", _each(_INT, "XYZW"[:length])
        yield f"RawColor{length}", _each(_FLOAT, "RGBA"[:length])


def _vortice(_: str) -> _Entries:
    vector = "System.Numerics.Vector3"
    for name, component in (("Int", _INT), ("UInt", _UINT), ("Double", _DOUBLE)):
        for length in _LENGTHS:
            yield f"{name}{length}", _each(component, "XYZW"[:length])
    for rows, columns in ((3, 3), (3, 4), (4, 3), (5, 4)):
        yield f"Matrix{rows}x{columns}", _cells(rows, columns)
    yield "Color", _each(_BYTE, "RGBA")
    yield "ColorBgra", _each(_BYTE, "BGRA")
    yield "Color3", _each(_FLOAT, "RGB")
    yield "Color4", _each(_FLOAT, "RGBA")
    yield "BoundingBox", _each(vector, ("Min", "Max"))
    yield "BoundingSphere", [("Center", vector), ("Radius", _FLOAT)]
    yield "Ray", _each(vector, ("Position", "Direction"))
    yield "Viewport", _each(_FLOAT, ("X", "Y", "Width", "Height", "MinDepth", "MaxDepth"))


def _veldrid(_: str) -> _Entries:
    yield "RgbaFloat", _each(_FLOAT, "RGBA")
    yield "RgbaByte", _each(_BYTE, "RGBA")


STRUCTS = {
    f"{namespace}.{name}": LibraryStruct(library, fields, is_generic=entries is _silk)
    for library, namespace, entries in (
        ("System.Numerics", "System.Numerics", _numerics),
        ("UnityEngine", "UnityEngine", _unity_engine),
        ("Unity.Mathematics", "Unity.Mathematics", _unity_mathematics),
        ("MonoGame", "Microsoft.Xna.Framework", _monogame),
        ("MonoGame", "Microsoft.Xna.Framework.Graphics.PackedVector", _monogame_packed_vectors),
        ("Godot", "Godot", _godot),
        ("OpenTK", "OpenTK.Mathematics", _opentk),
        ("Silk.NET", "Silk.NET.Maths", _silk),
        ("SharpDX", "SharpDX", _sharpdx),
        ("SharpDX", "SharpDX.Mathematics.Interop", _sharpdx_interop),
        ("Vortice", "Vortice.Mathematics", _vortice),
        ("Veldrid", "Veldrid", _veldrid),
    )
    for name, fields in entries(namespace)
}
# An `int` shares the four bytes.
ALIGNMENTS = dict.fromkeys(
    ("UnityEngine.Color32", "Vortice.Mathematics.Color", "Vortice.Mathematics.ColorBgra"), 4
)

# The number of type parameters of every type above.
ARITIES = {
    **dict.fromkeys([*SCALARS, *CLASSES, *OPAQUE, *ATTRIBUTES, *ENUMS], 0),
    **{name: int(struct.is_generic) for name, struct in STRUCTS.items()},
}
NAMESPACES = frozenset(
    path[:count]
    for path in (tuple(name.split(".")) for name in ARITIES)
    for count in range(1, len(path))
)
# Libraries whose other namespaces do not use the names above again for types of their own.
FAMILIAR_ROOTS = ("UnityEngine", "UnityEditor", "Unity", "Godot", "Veldrid", "System")
UNFAMILIAR_NAMESPACES = (("System", "Drawing"), ("System", "Windows"))
