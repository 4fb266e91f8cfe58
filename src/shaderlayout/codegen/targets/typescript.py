"""TypeScript: a class for each struct, whose properties read and write an `ArrayBuffer`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from shaderlayout.codegen.inputs import Input, Output, Settings, heading
from shaderlayout.codegen.names import Naming
from shaderlayout.codegen.pipelines import pipeline_sections
from shaderlayout.codegen.plan.dialect import host_dialect
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.modules import Module, Path, nested, plan_modules
from shaderlayout.codegen.plan.types import (
    Field,
    TargetArray,
    TargetPrimitive,
    TargetStruct,
    TargetType,
)
from shaderlayout.codegen.text import comment_text, file_text, indented, spaced
from shaderlayout.types.declared import Scalar

_MEMBERS = "buffer byteOffset constructor"
_BUILTINS = """
    GPUBindGroupLayoutDescriptor GPUVertexBufferLayout
    Array ArrayBuffer ArrayBufferLike ArrayLike BigInt BigInt64Array BigUint64Array DataView
    Float32Array Float64Array Int16Array Int32Array Int8Array Math N Number Object Promise
    RangeError Strided Symbol T Uint16Array Uint32Array Uint8Array any arguments as at await bigint
    boolean break case catch class const continue count debugger default delete do else enum eval
    export exports extends false finally for function globalThis if implements import in infer
    instanceof interface keyof let module never new null number object package private protected
    public readonly require return static string super switch symbol this throw true try typeof
    undefined unique unknown value var void while with yield
"""
_NAMING = Naming(_MEMBERS, _BUILTINS)
# Besides the method `set`, these are the members that every object of values has by itself.
_INHERITED = "hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf"
_BY_NAME = Naming(f"{_MEMBERS} set {_INHERITED}", _BUILTINS)

_STRIDED = """\
/** An array whose elements lie `stride` bytes apart. `get` gives a view, not a copy. */
export class Strided<T> {
  readonly length: number;
  readonly stride: number;
  readonly byteOffset: number;
  private readonly view: (at: number) => T;

  constructor(length: number, stride: number, byteOffset: number, view: (at: number) => T) {
    this.length = length;
    this.stride = stride;
    this.byteOffset = byteOffset;
    this.view = view;
  }

  get(index: number): T {
    if (index < 0 || index >= this.length || index % 1 !== 0) {
      throw new RangeError(`index ${index} is outside an array of ${this.length}`);
    }
    return this.view(this.byteOffset + index * this.stride);
  }

  /** Fills the elements from numbers that have no padding, such as the nine of a `mat3`. */
  set<N>(this: Strided<{ readonly length: number; [i: number]: N }>, values: ArrayLike<N>): void {
    for (let index = 0, taken = 0; taken < values.length; index++) {
      const element = this.get(index);
      for (let i = 0; i < element.length && taken < values.length; i++) {
        element[i] = values[taken++] as N;
      }
    }
  }
}"""

_ASSIGN = """\
/** Fills a view. An array of typed arrays takes its elements, or all their numbers in one list. */
function $assign(view: any, values: any): void {
  if (view instanceof Strided && typeof values[0] === "object") {
    for (let index = 0; index < values.length; index++) $assign(view.get(index), values[index]);
  } else {
    view.set(values);
  }
}"""


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    dialect = host_dialect("TypeScript", _BY_NAME if settings.by_name else _NAMING, settings)
    # A typed array must be aligned, and no view needs a size that is a multiple of anything.
    rules = replace(dialect.rules, pad_structs=False)
    modules = plan_modules(inputs, replace(dialect, rules=rules, packs=False, strided=True))
    shapes = (
        f.shape for each in modules for struct in each.document.structs for f in struct.fields
    )
    uses_strided = any(map(_is_strided, shapes))
    sections = [
        [f"// {heading(inputs)}"],
        _STRIDED.splitlines() if uses_strided else [],
        _ASSIGN.splitlines() if uses_strided and settings.by_name else [],
        nested(modules, lambda module: _module(module, settings), _enclosed),
    ]
    return Output(file_text(sections))


def _enclosed(path: Path, lines: list[str]) -> list[str]:
    return _method(f"export namespace {path[-1]}", *lines)


def _module(module: Module, settings: Settings) -> list[str]:
    _, inputs, document = module
    writer = _Writer(document, settings.by_name)
    sections = [
        *(writer.view_class(struct) for struct in document.structs),
        *(
            [f"export const {name} = {value};" for name, value, _ in group]
            for group in document.constants(inputs)
        ),
        *pipeline_sections(module, settings.api, "typescript"),
    ]
    return spaced(sections)


def _kind(scalar: Scalar) -> str:
    """A scalar's name in `getFloat32` and `Float32Array`."""
    return f"{'Big' if _is_big(scalar) else ''}{scalar.kind.title()}{8 * scalar.size}"


def _is_big(scalar: Scalar) -> bool:
    return scalar.is_integer and scalar.size == 8


def _number(scalar: Scalar) -> str:
    return "bigint" if _is_big(scalar) else "number"


def _tight(shape: TargetType) -> tuple[Scalar, int] | None:
    """The scalar and the count of a type whose numbers have no gaps between them."""
    if isinstance(shape, TargetPrimitive):
        scalar, lengths = shape.components
        return scalar, prod(lengths)
    if isinstance(shape, TargetArray) and (inner := _tight(shape.element)):
        scalar, count = inner
        if count == 1 and shape.stride == scalar.size:
            return scalar, shape.length or 0
    return None


def _indent(lines: Sequence[str]) -> list[str]:
    return indented(lines, "  ")


def _method(signature: str, *body: str) -> list[str]:
    return [f"{signature} {{", *_indent(body), "}"]


class _Writer:
    def __init__(self, document: Document, by_name: bool) -> None:
        self._document = document
        self._by_name = by_name
        self._interfaces: dict[TargetStruct, str] = {}

    def view_class(self, struct: TargetStruct) -> list[str]:
        name = self._document.name(struct)
        # No parameter properties, which tools that only strip types refuse.
        state = ["readonly buffer: ArrayBufferLike;", "readonly byteOffset: number;"]
        parameters = [f"buffer: ArrayBufferLike = new ArrayBuffer({struct.size})", "byteOffset = 0"]
        steps = _method(
            f"if (byteOffset + {struct.size} > buffer.byteLength)",
            f'throw new RangeError("the buffer is too short for {name}");',
        )
        steps += ["this.buffer = buffer;", "this.byteOffset = byteOffset;"]
        if any(_is_scalar(field.shape) for field in struct.fields):
            state.append("private readonly $view: DataView;")
            steps.append("this.$view = new DataView(buffer, byteOffset);")
        allocate = []
        if struct.runtime_array:
            field, array = struct.runtime_array
            room = f"(buffer.byteLength - byteOffset - {field.offset}) / {array.stride}"
            parameters.append("count?: number")
            state.append("private readonly $count: number;")
            steps.append(f"this.$count = count ?? Math.floor({room});")
            allocate = [
                f"/** A new buffer with `count` elements in `{field.name}`. */",
                *_method(
                    f"static allocate(count: number): {name}",
                    f"return new {name}(new ArrayBuffer({field.offset} + {array.stride} * count));",
                ),
            ]
        state.insert(0, f"static readonly byteLength = {struct.size};")
        constructor = _method(f"constructor({', '.join(parameters)})", *steps)
        properties = [each for field in struct.fields for each in self._properties(field)]
        interface, setter = self._setter(struct) if self._by_name else ([], [])
        body = spaced([state, constructor, allocate, setter, *properties])
        return spaced([interface, _method(f"export class {name}", *body)])

    def _setter(self, struct: TargetStruct) -> tuple[list[str], list[str]]:
        """The interface of a struct's values, and the method that takes them."""
        interface = self._document.scope.claim(f"{self._document.name(struct)}Values")
        self._interfaces[struct] = interface
        members, steps = [], []
        for field in struct.fields:
            for name in [each.name for each in field.bits] or [field.name]:
                step = f"this.{name}.set(values.{name})"
                if _is_scalar(field.shape):
                    step = f"this.{name} = values.{name}"
                elif _is_strided(field.shape):
                    step = f"$assign(this.{name}, values.{name})"
                type = self._values(field.shape)
                members.append(f"{name}?: {type};")
                steps.append(f"if (values.{name} !== undefined) {step};")
        return _method(f"export interface {interface}", *members), [
            "/** Writes the members that are given, and leaves the others as they are. */",
            *_method(
                f"set({'' if steps else '_'}values: {interface}): this", *steps, "return this;"
            ),
        ]

    def _values(self, shape: TargetType) -> str:
        """The type that `set` takes for a member."""
        if isinstance(shape, TargetStruct):
            return self._interfaces[shape]
        if tight := _tight(shape):
            number = _number(tight[0])
            return number if _is_scalar(shape) else f"ArrayLike<{number}>"
        assert isinstance(shape, TargetArray)
        element = self._values(shape.element)
        if _tight(shape.element) and not _is_scalar(shape.element):
            return f"{element} | ArrayLike<{element}>"
        return f"ArrayLike<{element}>"

    def _properties(self, field: Field) -> Iterator[list[str]]:
        name, shape = field.name, field.shape
        note = f"/** {comment_text(field.bits_note or field.source)}, at byte {field.offset} */"
        if isinstance(shape, TargetPrimitive) and isinstance(shape.type, Scalar):
            kind, type = _kind(shape.type), _number(shape.type)
            order = ", true" if shape.size > 1 else ""
            write = f"this.$view.set{kind}({field.offset}, value{order})"
            yield [
                note,
                f"get {name}(): {type} {{ return this.$view.get{kind}({field.offset}{order}); }}",
                f"set {name}(value: {type}) {{ {write}; }}",
            ]
            yield from _bit_fields(field, type)
            return
        start = f"this.byteOffset + {field.offset}" if field.offset else "this.byteOffset"
        type, view = self._view(shape, start)
        yield [note, *_method(f"get {name}(): {type}", f"return {view};")]

    def _view(self, shape: TargetType, start: str) -> tuple[str, str]:
        """The type of a view, and the expression that makes it."""
        if isinstance(shape, TargetStruct):
            name = self._document.name(shape)
            return name, f"new {name}(this.buffer, {start})"
        count = "this.$count" if isinstance(shape, TargetArray) and shape.length is None else None
        if tight := _tight(shape):
            type = f"{_kind(tight[0])}Array"
            return type, f"new {type}(this.buffer, {start}, {count or tight[1]})"
        assert isinstance(shape, TargetArray)
        type, view = self._view(shape.element, "at")
        arguments = f"{count or shape.length}, {shape.stride}, {start}, (at) => {view}"
        return f"Strided<{type}>", f"new Strided({arguments})"


def _is_scalar(shape: TargetType) -> bool:
    return isinstance(shape, TargetPrimitive) and isinstance(shape.type, Scalar)


def _is_strided(shape: TargetType) -> bool:
    return isinstance(shape, TargetArray) and not _tight(shape)


def _bit_fields(field: Field, type: str) -> Iterator[list[str]]:
    unit = f"this.{field.name}"
    for name, offset, width, signed in field.bits:
        if type == "bigint":
            read = f"BigInt.as{'Int' if signed else 'Uint'}N({width}, {unit} >> BigInt({offset}))"
            mask, shift = f'BigInt("{(1 << width) - 1 << offset:#x}")', f"BigInt({offset})"
        else:
            read = f"({unit} << {32 - offset - width}) {'>>' if signed else '>>>'} {32 - width}"
            mask, shift = f"{(1 << width) - 1 << offset:#x}", str(offset)
        merged = f"({unit} & ~{mask}) | ((value << {shift}) & {mask})"
        yield [
            f"get {name}(): {type} {{ return {read}; }}",
            f"set {name}(value: {type}) {{ {unit} = {merged}; }}",
        ]
