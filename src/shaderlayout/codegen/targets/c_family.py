"""The keywords, structs and assertions that C, C++ and Metal spell alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from shaderlayout.codegen.names import Naming, c_identifier
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.types import Field, Gap, TargetPrimitive, TargetStruct, peel
from shaderlayout.codegen.text import commented, indented
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.types.declared import F32, F64, Scalar

# A C header is often read by a C++ compiler, so both avoid the keywords of both.
KEYWORDS = """
    NULL _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal128 _Decimal32 _Decimal64
    _Float128 _Float16 _Float32 _Float64 _Generic _Imaginary _Noreturn _Nonnull _Nullable _Pragma
    _Static_assert _Thread_local alignas alignof and and_eq asm auto bitand bitor bool break case
    catch char char16_t char32_t char8_t class co_await co_return co_yield compl concept const
    const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast
    else enum errno explicit export extern false float for friend goto i386 if inline int linux long
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
    register reinterpret_cast requires restrict return short signed sizeof static static_assert
    static_cast struct switch template this thread_local throw true try typedef typeid typename
    typeof typeof_unqual union unix unsigned using virtual void volatile wchar_t while xor xor_eq
"""
BUILTINS = "assert glm main max_align_t nullptr_t offsetof ptrdiff_t size_t std"
STDINT = (
    r"u?int(?:_least|_fast)?(?:8|16|32|64|max|ptr)_t"
    r"|(?:U?INT(?:_LEAST|_FAST)?(?:8|16|32|64|MAX|PTR)|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)"
    r"_(?:MAX|MIN|WIDTH)"
)
NAMING = Naming(KEYWORDS, BUILTINS, pattern=STDINT, spell=c_identifier)
# Direct3D's headers include <windows.h>, whose macros and types take common words.
_WINDOWS_MACROS = """
    ABSOLUTE ALTERNATE CONST DELETE DIFFERENCE ERROR FALSE FAR IGNORE IN INFINITE NEAR OPAQUE
    OPTIONAL OUT PURE RELATIVE THIS TRANSPARENT TRUE VOID WINDING cdecl far hyper interface near
    pascal small
"""
_WINDOWS_TYPES = """
    Arc BITMAP BOOL BYTE Chord DWORD Ellipse FLOAT HANDLE INPUT INT MSG PATTERN POINT Pie Polygon
    Polyline RECT Rectangle SIZE UINT WORD boolean byte
"""
_NAMINGS: dict[str | None, Naming] = {
    None: NAMING,
    "vulkan": Naming(
        KEYWORDS, BUILTINS, pattern=STDINT, api_types=r"Vk[A-Z]\w*", spell=c_identifier
    ),
    "direct3d": Naming(
        KEYWORDS + _WINDOWS_MACROS,
        BUILTINS + _WINDOWS_TYPES,
        pattern=STDINT,
        api_types=r"(?:D3D|D3D12|DXGI)_\w+",
        spell=c_identifier,
    ),
}
_HEADER = re.compile(r'<[\w./+ -]+>|"[\w./+ -]+"|([\w./+ -]+)')

# The name of a leaf's type, and the array lengths that go after the member's name.
PrimitiveSpelling = Callable[[TargetPrimitive], tuple[str, Sequence[int]]]


def naming_for(api: str | None) -> Naming:
    return _NAMINGS[api]


def scalar_name(scalar: Scalar) -> str:
    return {F32: "float", F64: "double"}.get(scalar) or f"{scalar.kind}{8 * scalar.size}_t"


def as_arrays(primitive: TargetPrimitive, namespace: str = "") -> tuple[str, Sequence[int]]:
    """A primitive type as C spells it: the user's type, or a scalar with array lengths."""
    if primitive.mapped:
        return primitive.mapped, ()
    scalar, lengths = primitive.components
    return (namespace if scalar.is_integer else "") + scalar_name(scalar), lengths


def include_lines(headers: Sequence[str]) -> list[str]:
    lines = []
    for header in headers:
        if not (found := _HEADER.fullmatch(header)) or "//" in header:
            raise UsageError(codes.INVALID_ARGUMENT, f"`{header}` is not the name of a header")
        lines.append(f'#include "{header}"' if found[1] else f"#include {header}")
    return lines


class StructWriter:
    """Writes the members and the assertions of structs. `byte` is the type of padding."""

    def __init__(self, document: Document, primitive: PrimitiveSpelling, byte: str) -> None:
        self._document = document
        self._primitive = primitive
        self._byte = byte

    def members(
        self, struct: TargetStruct, open_length: str, *, is_shader: bool = False
    ) -> list[str]:
        """A struct's lines. `open_length` is what stands for the length of a runtime array.

        A shader leaves out the gaps that alignment makes anyway.
        """
        contents = list(struct.contents())
        lines = []
        for item, following in zip(contents, [*contents[1:], None], strict=True):
            if isinstance(item, Gap):
                align = following.shape.align if isinstance(following, Field) else struct.align
                if not is_shader or struct.packed or item.size >= align:
                    lines.append(f"{self._byte} {item.name}[{item.size}];")
            elif item.bits:
                lines += self._bit_fields(item)
            else:
                note = item.shader_note if is_shader else item.host_note
                lines.append(commented(self._member(item, struct, open_length), note))
        return indented(lines)

    def _member(self, field: Field, struct: TargetStruct, open_length: str) -> str:
        element, lengths = peel(field.shape)
        inner: Sequence[int]
        if isinstance(element, TargetStruct):
            name, inner = self._document.name(element), ()
            if name in struct.names:  # In C++ the member would hide the type.
                name = self._document.tag(element)
        else:
            name, inner = self._primitive(element)
        subscripts = "".join(f"[{open_length if n is None else n}]" for n in (*lengths, *inner))
        return f"{name} {field.name}{subscripts};"

    def _bit_fields(self, field: Field) -> Iterator[str]:
        """The bit-fields of one unit, filled out so that the next member cannot join it."""
        size = field.shape.size
        unsigned, signed = (
            self._primitive(TargetPrimitive(Scalar(f"{kind}{8 * size}"), size, size))[0]
            for kind in "ui"
        )
        end = 0
        for name, offset, width, is_signed in field.bits:
            if offset > end:
                yield f"{unsigned} : {offset - end};"
            yield f"{signed if is_signed else unsigned} {name} : {width};"
            end = offset + width
        if end < 8 * size:
            yield f"{unsigned} : {8 * size - end};"

    def assertions(
        self, struct: TargetStruct, offsetof: str = "offsetof"
    ) -> Iterator[tuple[str, str]]:
        """The conditions on a struct's size and offsets, each with its subject."""
        name = self._document.name(struct)
        if not struct.runtime_array:
            yield f"sizeof({name}) == {struct.size}", f"the size of {name}"
        for field in struct.fields:
            if not field.bits:
                condition = f"{offsetof}({name}, {field.name}) == {field.offset}"
                yield condition, f"the offset of {name}.{field.name}"

    def mapped_assertions(self) -> Iterator[tuple[str, str]]:
        """The conditions on the sizes of the user's types, whose errors could hide in padding."""
        for name, size in self._document.mapped_sizes():
            yield f"sizeof({name}) == {size}", f"the size of {name}"


def packed(struct: TargetStruct, lines: list[str]) -> list[str]:
    if not struct.packed:
        return lines
    return [f"#pragma pack(push, {struct.align})", *lines, "#pragma pack(pop)"]


def static_asserts(assertions: Iterable[tuple[str, str]]) -> list[str]:
    return [f'static_assert({condition}, "{about}");' for condition, about in assertions]
