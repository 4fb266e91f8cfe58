"""Rust.

Committed output must pass both `rustfmt --check` and `generate --check`. How rustfmt breaks a line
depends on its version, the edition and the project's `rustfmt.toml`, so no text could suit them
all. Each item therefore tells rustfmt to leave it alone. One attribute for the whole file would be
shorter, but `include!` does not allow it.
"""

import re
from collections.abc import Iterator, Sequence

from shaderlayout.codegen.inputs import Input, Output, Settings, heading
from shaderlayout.codegen.names import Naming
from shaderlayout.codegen.pipelines import pipeline_sections
from shaderlayout.codegen.plan.dialect import host_dialect
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.modules import Module, Path, nested, plan_modules
from shaderlayout.codegen.plan.types import (
    Field,
    Gap,
    TargetArray,
    TargetPrimitive,
    TargetStruct,
    TargetType,
    peel,
)
from shaderlayout.codegen.text import WIDTH, comment_lines, commented, file_text, indented, spaced

# A constructor's parameters are patterns, in which `None` and its like are not new names.
_KEYWORDS = """
    Err None Ok Self Some abstract as async await become box break const continue crate do dyn else
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual
    where while yield
"""
_BUILTINS = """
    Clone Copy Debug bool bytemuck char core f32 f64 glam i16 i32 i64 i8 isize rustfmt std str
    u16 u32 u64 u8 usize
"""
_NAMING = Naming(_KEYWORDS, _BUILTINS)
_WGPU_NAMING = Naming(_KEYWORDS, f"{_BUILTINS} wgpu")
_CAMEL_CASE = re.compile(r"[A-Z][A-Za-z0-9]*")
_ARGUMENTS_FOR_CLIPPY = 7
_ALLOW_UNSAFE = "#[allow(unsafe_code)]"
_SKIP_FORMATTING = "#[rustfmt::skip]"
_SHORT_LINE = 60  # A constant of up to this many columns is as rustfmt would write it.


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    naming = _WGPU_NAMING if settings.api else _NAMING
    modules = plan_modules(inputs, host_dialect("Rust", naming, settings), qualify=_qualified)
    lines = nested(modules, lambda module: _module(module, settings), _enclosed)
    return Output(file_text([[f"// {heading(inputs)}"], lines]))


def _qualified(here: Path, there: Path, name: str) -> str:
    """A relative path, since the file may be anywhere in its crate."""
    return "::".join([*["super"] * len(here), *there, name])


def _enclosed(path: Path, lines: list[str]) -> list[str]:
    attributes = [_SKIP_FORMATTING] if len(path) == 1 else []
    if path[-1] != path[-1].lower():
        attributes.append("#[allow(non_snake_case)]")
    if path[-2:-1] == path[-1:]:
        attributes.append("#[allow(clippy::module_inception)]")
    items = (line for line in lines if line != _SKIP_FORMATTING)
    return [*attributes, f"pub mod {path[-1]} {{", *indented(items), "}"]


def _module(module: Module, settings: Settings) -> list[str]:
    _, inputs, document = module
    writer = _Writer(document, settings)
    mapped = document.mapped_sizes()
    sections = [
        _asserted([f"core::mem::size_of::<{name}>() == {size}" for name, size in mapped]),
        *map(_require_pod, dict.fromkeys(name for name, _ in mapped if settings.bytemuck)),
        *(section for struct in document.structs for section in writer.struct(struct)),
        *(
            [line for constant in group for line in _constant(*constant)]
            for group in document.constants(inputs)
        ),
        *pipeline_sections(module, settings.api, "rust"),
    ]
    return spaced(sections)


def _constant(name: str, value: int, is_host_size: bool) -> list[str]:
    """A `usize` for bytes on the host, or a `u32` for a number that goes to a graphics API."""
    line = f"pub const {name}: {'usize' if is_host_size else 'u32'} = {value};"
    return [line] if len(line) <= _SHORT_LINE else [_SKIP_FORMATTING, line]


def _asserted(conditions: Sequence[str]) -> list[str]:
    if not conditions:
        return []
    assertions = indented(f"assert!({each});" for each in conditions)
    return [_SKIP_FORMATTING, "const _: () = {", *assertions, "};"]


def _require_pod(name: str) -> list[str]:
    """An item that compiles only if one of the user's own types is `Pod`."""
    item = f"const _: fn(&{name}) -> &[u8] = bytemuck::bytes_of;"
    return ["// It must be `Pod`.", _SKIP_FORMATTING, item]


def _pod(name: str) -> list[str]:
    """The two `impl`s for bytemuck, written out because its derives are an optional feature."""
    return [
        "// SAFETY: every field is `Pod`, and the fields fill the struct.",
        _SKIP_FORMATTING,
        _ALLOW_UNSAFE,
        f"unsafe impl bytemuck::Zeroable for {name} {{}}",
        _SKIP_FORMATTING,
        _ALLOW_UNSAFE,
        f"unsafe impl bytemuck::Pod for {name} {{}}",
    ]


def _whole_length(struct: TargetStruct) -> int | None:
    """The length of the array that a trimmed struct stands for."""
    head = struct.fields[0].shape
    is_trimmed = struct.role == "trimmed"
    return (head.length or 0) + 1 if is_trimmed and isinstance(head, TargetArray) else None


def _listed(opening: str, items: Sequence[str], closing: str, margin: str = "") -> list[str]:
    line = f"{opening}{margin}{', '.join(items)}{margin}{closing}"
    if len(line) <= WIDTH - 8:
        return [line]
    return [opening, *indented(f"{item}," for item in items), closing]


def _default(name: str, struct: TargetStruct) -> list[str]:
    """`Default`, written out because its derive takes no array of over 32 elements."""
    values = [
        f"{item.name}: {f'[0; {item.size}]' if isinstance(item, Gap) else _zero(item.shape)}"
        for item in struct.contents()
    ]
    function = ["fn default() -> Self {", *indented(_listed("Self {", values, "}", " ")), "}"]
    heading = ["#[allow(clippy::derivable_impls)]", f"impl Default for {name} {{"]
    return [_SKIP_FORMATTING, *heading, *indented(function), "}"]


def _zero(shape: TargetType) -> str:
    element, lengths = peel(shape)
    value = "Default::default()"
    if isinstance(element, TargetPrimitive) and not element.mapped:
        scalar, inner = element.components
        value, lengths = "0" if scalar.is_integer else "0.0", [*lengths, *inner]
    for length in reversed(lengths):
        value = f"[{value}; {length}]" if length else "[]"
    return value


class _Writer:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._document = document
        self._bytemuck = bool(settings.bytemuck)
        self._derives = settings.bytemuck == "derive"
        self._by_name = settings.by_name

    def struct(self, struct: TargetStruct) -> list[list[str]]:
        name = self._document.name(struct)
        camel = [] if _CAMEL_CASE.fullmatch(name) else ["#[allow(non_camel_case_types)]"]
        if origin := self._document.origins.get(struct):
            return [[*camel, f"pub type {name} = {origin};"]]
        # `..Default::default()` needs every field to be visible.
        visibility = "#[doc(hidden)] pub " if self._by_name else ""
        snake = ["#[allow(non_snake_case)]"] if any(n != n.lower() for n in struct.names) else []
        fields = [
            f"{visibility}{item.name}: [u8; {item.size}],"
            if isinstance(item, Gap)
            else commented(f"pub {item.name}: {self._type(item.shape)},", item.host_note)
            for item in struct.contents()
        ]
        derives = "Clone, Copy, Debug"
        if self._derives:
            derives += ", bytemuck::Pod, bytemuck::Zeroable"
        definition = [
            *comment_lines(struct.note, "///"),
            _SKIP_FORMATTING,
            f"#[repr(C, packed({struct.align}))]" if struct.packed else "#[repr(C)]",
            f"#[derive({derives})]",
            *camel,
            *snake,
            f"pub struct {name} {{",
            *indented(fields),
            "}",
        ]
        methods = spaced([self._constructor(struct), *self._methods(struct)])
        conditions = [
            f"core::mem::size_of::<{name}>() == {struct.size}",
            *(f"core::mem::offset_of!({name}, {f.name}) == {f.offset}" for f in struct.fields),
        ]
        return [
            definition,
            [_SKIP_FORMATTING, *snake, f"impl {name} {{", *indented(methods), "}"],
            _default(name, struct) if self._by_name else [],
            _asserted(conditions),
            _pod(name) if self._bytemuck and not self._derives else [],
        ]

    def _type(self, shape: TargetType) -> str:
        if isinstance(shape, TargetStruct):
            return self._document.name(shape)
        if isinstance(shape, TargetArray):
            return f"[{self._type(shape.element)}; {shape.length or 0}]"
        if shape.mapped:
            return shape.mapped
        scalar, lengths = shape.components
        name = scalar.name
        for length in reversed(lengths):
            name = f"[{name}; {length}]"
        return name

    def _unpadded(self, shape: TargetType) -> str:
        """The type that a constructor takes for a field, which has no padding wrappers."""
        if isinstance(shape, TargetArray):
            return f"[{self._unpadded(shape.element)}; {shape.length}]"
        if isinstance(shape, TargetStruct) and shape.role == "padded":
            return self._unpadded(shape.fields[0].shape)
        if isinstance(shape, TargetStruct) and (length := _whole_length(shape)):
            return f"[{self._unpadded(shape.fields[1].shape)}; {length}]"
        return self._type(shape)

    def _padded(self, shape: TargetType, value: str) -> str:
        """An expression of a field's type, from one of its unpadded type."""
        if self._unpadded(shape) == self._type(shape):
            return value
        if not isinstance(shape, TargetArray):
            return f"{self._type(shape)}::new({value})"
        if isinstance(shape.element, TargetStruct):
            return f"{value}.map({self._type(shape.element)}::new)"
        return f"{value}.map(|each| {self._padded(shape.element, 'each')})"

    def _constructor(self, struct: TargetStruct) -> list[str]:
        given = struct.fields[:-1] if struct.runtime_array else struct.fields
        parameters = [f"{field.name}: {self._unpadded(field.shape)}" for field in given]
        values = {field.name: self._padded(field.shape, field.name) for field in given}
        if length := _whole_length(struct):
            head, last = (field.shape for field in struct.fields)
            assert isinstance(head, TargetArray)
            parameters = [f"values: {self._unpadded(struct)}"]
            values = {
                "head": f"core::array::from_fn(|i| {self._padded(head.element, 'values[i]')})",
                "last": self._padded(last, f"values[{length - 1}]"),
            }
        initial = []
        for item in struct.contents():
            value = f"[0; {item.size}]" if isinstance(item, Gap) else values.get(item.name, "[]")
            initial.append(value if value == item.name else f"{item.name}: {value}")
        constant = "const " if all(name == value for name, value in values.items()) else ""
        attributes = []
        if len(parameters) > _ARGUMENTS_FOR_CLIPPY:
            attributes.append("#[allow(clippy::too_many_arguments)]")
        elif not parameters:
            attributes.append("#[allow(clippy::new_without_default)]")
        return [
            *attributes,
            *_listed(f"pub {constant}fn new(", parameters, ") -> Self {"),
            *indented(_listed("Self {", initial, "}", " ")),
            "}",
        ]

    def _methods(self, struct: TargetStruct) -> Iterator[list[str]]:
        taken = {"new", "size_for", "write"}
        for field in struct.fields:
            yield from self._bit_fields(field, taken)
        if not struct.runtime_array:
            return
        field, array = struct.runtime_array
        start, element = f"{field.offset} + " if field.offset else "", self._type(array.element)
        yield [
            f"/// The bytes of a buffer with `count` elements in `{field.name}`.",
            "pub const fn size_for(count: usize) -> usize {",
            f"    {start}{array.stride} * count",
            "}",
        ]
        copies = [
            "head.copy_from_slice(bytemuck::bytes_of(self));",
            "rest.copy_from_slice(bytemuck::cast_slice(elements));",
        ]
        if not self._bytemuck:
            copies = [
                "// SAFETY: the sizes are those asserted, and all padding is in fields.",
                _ALLOW_UNSAFE,
                "unsafe {",
                "    head.as_mut_ptr().copy_from((self as *const Self).cast(), head.len());",
                "    rest.as_mut_ptr().copy_from(elements.as_ptr().cast(), rest.len());",
                "}",
            ]
        yield [
            f"/// Writes this, with `elements` as `{field.name}`. Panics if `buffer` is too short.",
            f"pub fn write(&self, elements: &[{element}], buffer: &mut [u8]) {{",
            "    let size = Self::size_for(elements.len());",
            f"    let (head, rest) = buffer[..size].split_at_mut({field.offset});",
            *indented(copies),
            "}",
        ]

    def _bit_fields(self, field: Field, taken: set[str]) -> Iterator[list[str]]:
        size, unit = 8 * field.shape.size, f"self.{field.name}"
        for name, offset, width, signed in field.bits:
            while {name, f"set_{name}"} & taken:
                name += "_bits"
            taken |= {name, f"set_{name}"}
            type, mask = f"{'i' if signed else 'u'}{size}", f"{(1 << width) - 1 << offset:#x}"
            yield [
                f"pub const fn {name}(&self) -> {type} {{",
                f"    ({unit} << {size - offset - width}) as {type} >> {size - width}",
                "}",
            ]
            yield [
                f"pub fn set_{name.lstrip('_')}(&mut self, value: {type}) {{",
                f"    {unit} = ({unit} & !{mask}) | (((value as u{size}) << {offset}) & {mask});",
                "}",
            ]
