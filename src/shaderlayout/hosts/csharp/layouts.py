"""A C# type as a layout, either as it lies in memory or as it is marshalled."""

from shaderlayout.diagnostics import Error, InputError, Span, codes, limits
from shaderlayout.hosts.csharp import libraries, nodes, placing
from shaderlayout.hosts.csharp.attributes import Attributes, FieldAttributes, TypeAttributes
from shaderlayout.hosts.csharp.configurations import Copying, LanguageVersion, Runtime, System
from shaderlayout.hosts.csharp.constants import Constants
from shaderlayout.hosts.csharp.fields import FieldFinder, InstanceField
from shaderlayout.hosts.csharp.meanings import (
    ArrayType,
    LibraryType,
    Place,
    PointerType,
    SourceType,
    Type,
    UnknownType,
    UnlaidType,
)
from shaderlayout.hosts.csharp.names import Resolver
from shaderlayout.hosts.csharp.placing import SizedField
from shaderlayout.hosts.csharp.projects import Assembly
from shaderlayout.hosts.csharp.syntax import Part, require_intact
from shaderlayout.hosts.opaque import opaque
from shaderlayout.shader.declaration import Declaration
from shaderlayout.types.declared import BOOL, U8, U16
from shaderlayout.types.layouts import Layout, PointerLayout, ScalarLayout, StructLayout

Read = tuple[Layout, Declaration]

_BOOL_SIZES = {None: 4, "Bool": 4, "I1": 1, "U1": 1, "VariantBool": 2}
_CHARACTERS = {"I1": U8, "U1": U8, "I2": U16, "U2": U16}
_BOOL, _CHAR = LibraryType(libraries.BOOLEAN), LibraryType(libraries.CHAR)
_STRING = LibraryType(libraries.STRING)
_PLAIN = FieldAttributes()
_SEQUENTIAL = TypeAttributes("Sequential")
_PLAIN_DATA_HINT = "a struct for the GPU holds only numbers, enums and other such structs"


class NotCopiedSoError(InputError):
    """A type cannot be copied in this way, though it may be in the other."""


class Layouts:
    """Lays types out for one way of copying them, and records what the layouts rest on.

    `is_blittable` stays true while no field has been met that marshalling converts.
    """

    def __init__(self, resolver: Resolver, copying: Copying, assembly: Assembly) -> None:
        self.is_blittable = True
        self.enums: set[str] = set()
        self.library_types: dict[str, None] = {}
        self.lone_parts: list[SourceType] = []
        self._resolver = resolver
        self._configuration = resolver.configuration
        self._constants = Constants(resolver)
        self._attributes = Attributes(resolver, self._constants)
        self._copying = copying
        self._assembly = assembly
        self._known: dict[SourceType, Read] = {}
        self._open: list[SourceType] = []
        self.explicit: set[Layout] = set()

    def of_declared(self, type: SourceType) -> Read:
        """The layout of a struct or a class."""
        if type not in self._known:
            span = type.parts[0].span
            if type in self._open:
                raise InputError(codes.CIRCULAR_DEFINITION, f"`{type.name}` contains itself", span)
            limits.NESTING.check(len(self._open), span)
            self._open.append(type)
            try:
                self._known[type] = self._struct(type)
            except Error as error:
                raise error.at(span) from None
            self._open.pop()
        return self._known[type]

    def of_library(self, type: LibraryType, span: Span) -> Read:
        """The layout of a number or a library's struct, such as `Vector3`."""
        layout, declaration = self._value(type, _PLAIN, _SEQUENTIAL, type.name, span)
        return layout, declaration._replace(type_name=type.name.rpartition(".")[2], span=span)

    def _struct(self, type: SourceType) -> Read:
        for part in type.parts:
            self._resolver.tree(part.file, type.assembly).require_intact_name(part.name)
            require_intact(part.file, part.node)
        attributes = self._attributes.of_type(type)
        self._require_fixed_layout(type, attributes)
        found = self._fields(type, attributes)
        read = [self._field(each, type.place(each.part), attributes) for each in found]
        fields, span = [field for field, _ in read], type.parts[0].span
        if attributes.inline_length is None:
            layout = placing.place_fields(type.name, fields, attributes, self._copying, self._is_on)
            if any(map(_has_pointer_indexer, type.parts)):
                layout = placing.with_first_field_repeated(layout)
            if attributes.kind == "Explicit":
                self.explicit.add(layout)
        elif len(fields) == 1 and attributes.inline_length and attributes.kind == "Sequential":
            layout = placing.inline_array(
                type.name, fields[0], attributes.inline_length, attributes.pack
            )
        else:
            raise _unsupported("an `InlineArray` needs a length and exactly one field", span)
        return layout, Declaration(type.name, span, tuple(declaration for _, declaration in read))

    def _is_on(self, runtime: Runtime) -> bool:
        if len(known := self._assembly.settings.runtimes) == 1:
            return runtime in known
        return self._configuration.choose(Runtime) is runtime

    def _require_fixed_layout(self, type: SourceType, attributes: TypeAttributes) -> None:
        span = type.parts[0].span
        if attributes.kind == "Auto":
            cause = "is a class" if type.kind == "class" else "has `LayoutKind.Auto`"
            message = f"`{type.name}` {cause}, so the runtime chooses the order of its fields"
            raise _unsupported(message, span, "make it a struct with the default layout")
        if type.kind == "class":
            self._require_marshalling(f"`{type.name}` is a class", span)
            for part in type.parts:
                for node in part.bases[:1]:
                    base = self._resolver.type(node, type.place(part))
                    if not isinstance(base, SourceType) or base.kind != "interface":
                        message = (
                            f"`{type.name}` has a base class, which runtimes place differently"
                        )
                        raise _unsupported(message, span, "make it a struct")

    def _require_marshalling(self, cause: str, span: Span) -> None:
        self.is_blittable = False
        if self._copying is Copying.IN_MEMORY:
            message = f"{cause}, whose data can only be marshalled"
            raise NotCopiedSoError(codes.UNSUPPORTED_HOST_TYPE, message, span)

    def _fields(self, type: SourceType, attributes: TypeAttributes) -> list[InstanceField]:
        finder = FieldFinder(
            type.parts,
            lambda node, part: self._resolver.holds(node, type.place(part)),
            lambda: self._configuration.choose(LanguageVersion) is LanguageVersion.NEWER,
        )
        fields = list(finder.fields())
        holders = list(dict.fromkeys(field.part for field in fields))
        if len(holders) > 1 and attributes.kind != "Explicit":
            raise InputError(
                codes.UNRESOLVED_HOST_TYPE,
                f"several parts of `{type.name}` have fields, so their order is not defined",
                holders[0].span,
                notes=tuple(f"another part with fields is at {part.span}" for part in holders[1:]),
                help="move all the fields into one part",
            )
        if "partial" in type.parts[0].modifiers:
            if not fields:
                message = f"no part of `{type.name}` in the project has fields"
                hint = "if a source generator writes them, put its output in the project"
                raise InputError(codes.UNRESOLVED_HOST_TYPE, message, type.parts[0].span, help=hint)
            if len(type.parts) == 1:
                self.lone_parts.append(type)
        return fields

    def _field(
        self, field: InstanceField, place: Place, owner: TypeAttributes
    ) -> tuple[SizedField, Declaration]:
        name, span = nodes.identifier(field.name), place.span(field.name)
        if field.doubt:
            message = f"cannot tell what storage `{name}` has: {field.doubt}"
            raise InputError(
                codes.UNRESOLVED_HOST_TYPE, message, span, help="declare a field for it"
            )
        if field.member.type == "event_field_declaration":
            raise _unsupported(f"`{name}` is an event, which is a reference", span)
        attributes = self._attributes.of_field(field, place)
        if (attributes.offset is None) == (owner.kind == "Explicit"):
            need = "needs a" if attributes.offset is None else "cannot have a"
            message = f"`{name}` {need} `FieldOffset` in a layout that is `LayoutKind.{owner.kind}`"
            raise _unsupported(message, span, None)
        node = nodes.declared_type(field.member)
        type, spelled = self._resolver.type(node, place), nodes.text(node)
        if isinstance(type, ArrayType):
            spelled = spelled.rstrip("?").removesuffix("[]")
        if field.length:
            length = self._constants.evaluate(field.length, place)
            layout, declaration = self._fixed_buffer(type, length, owner, name, span)
        else:
            layout, declaration = self._value(type, attributes, owner, name, span)
        element = type.element if isinstance(type, ArrayType) else type
        if isinstance(element, SourceType) and element.kind == "enum":
            is_parameter = any(spelled in part.type_parameters for part in field.part.enclosing)
            spelled = element.name if is_parameter else spelled
            self.enums.add(spelled)
        declaration = declaration._replace(type_name=spelled, span=span)
        return SizedField(name, layout, attributes.offset), declaration

    def _fixed_buffer(
        self, type: Type, length: int, owner: TypeAttributes, name: str, span: Span
    ) -> Read:
        if length < 1 or not isinstance(type, LibraryType) or type.name not in libraries.SCALARS:
            raise _unsupported(f"`{name}` needs a primitive type and a positive length", span, None)
        element, declaration = self._value(type, _PLAIN, owner, name, span)
        if element.size != (1 if type == _BOOL else libraries.SCALARS[type.name].size):
            message = f"marshalling converts only the first element of `{name}`"
            raise NotCopiedSoError(
                codes.UNSUPPORTED_HOST_TYPE, message, span, help="make it `byte`"
            )
        return placing.array(element, length), declaration

    def _value(
        self, type: Type, attributes: FieldAttributes, owner: TypeAttributes, name: str, span: Span
    ) -> Read:
        """The layout of a field of some type, which has `attributes` and lies in `owner`."""
        if type in (_BOOL, _CHAR):
            self.is_blittable = False
            if self._copying is Copying.MARSHALLED:
                return self._converted(type, attributes.marshal_as, owner, name, span), Declaration(
                    ""
                )
        if scalar := self._constants.scalar(type):
            return ScalarLayout(scalar, size=1 if scalar is BOOL else None), Declaration("")
        if isinstance(type, PointerType):
            return PointerLayout(), Declaration("")
        if isinstance(type, UnknownType):
            raise type.error
        if isinstance(type, UnlaidType):
            raise _unsupported(f"`{name}` is {type.reason}", span, type.hint)
        if isinstance(type, SourceType) and self._is_stored_inline(type, attributes):
            return self.of_declared(type)
        if isinstance(type, LibraryType) and type.name in libraries.OPAQUE:
            return opaque(type.name, *libraries.OPAQUE[type.name])
        if isinstance(type, LibraryType) and type.name in libraries.STRUCTS:
            self.library_types[type.name] = None
            return self._library_struct(type, name, span)
        if isinstance(type, ArrayType) and attributes.marshal_as == "ByValArray":
            return self._inline_elements(type.element, attributes, owner, name, span)
        if type == _STRING and attributes.marshal_as == "ByValTStr":
            return self._inline_elements(_CHAR, attributes, owner, name, span)
        if isinstance(type, ArrayType):
            hint = "use a `fixed` buffer or an `InlineArray`"
            raise _unsupported(f"`{name}` is a reference to an array, not its elements", span, hint)
        raise _unsupported(f"`{name}` is a reference to an object, not plain data", span)

    def _is_stored_inline(self, type: SourceType, attributes: FieldAttributes) -> bool:
        if type.kind != "class":
            return type.kind == "struct"
        is_formatted = self._attributes.of_type(type).kind != "Auto"
        return is_formatted and attributes.marshal_as in (None, "Struct")

    def _converted(
        self, type: Type, marshal_as: str | None, owner: TypeAttributes, name: str, span: Span
    ) -> Layout:
        """A `bool` or a `char` as it is marshalled."""
        if type == _BOOL and marshal_as in _BOOL_SIZES:
            return ScalarLayout(BOOL, size=_BOOL_SIZES[marshal_as])
        if type == _CHAR and marshal_as in _CHARACTERS:
            return ScalarLayout(_CHARACTERS[marshal_as])
        if marshal_as:
            message = f"`{name}` cannot be marshalled as `UnmanagedType.{marshal_as}`"
            raise NotCopiedSoError(codes.UNSUPPORTED_HOST_TYPE, message, span)
        if owner.char_set == "Auto":
            return ScalarLayout(U16 if self._configuration.choose(System) is System.WINDOWS else U8)
        return ScalarLayout(U16 if owner.char_set == "Unicode" else U8)

    def _inline_elements(
        self, type: Type, attributes: FieldAttributes, owner: TypeAttributes, name: str, span: Span
    ) -> Read:
        self._require_marshalling(f"`{name}` is a reference", span)
        if not attributes.length:
            raise _unsupported(f"`{name}` needs a `SizeConst` of 1 or more", span, None)
        element_as = attributes.element_as
        if element_as and type in (_BOOL, _CHAR) and self._is_on(Runtime.MONO):
            element_as = None  # Mono leaves room as if there were no `ArraySubType`.
        if isinstance(type, SourceType) and type.kind == "class":
            raise _unsupported(f"the elements of `{name}` are references", span)
        of_element = FieldAttributes(marshal_as=element_as)
        element, declaration = self._value(type, of_element, owner, name, span)
        return placing.array(element, attributes.length), declaration

    def _library_struct(self, type: LibraryType, name: str, span: Span) -> Read:
        fields, declarations = [], []
        for field_name, type_name in libraries.STRUCTS[type.name].fields:
            field_type = self._library_field_type(type_name, type)
            if isinstance(field_type, LibraryType) and field_type.name in libraries.STRUCTS:
                layout, declaration = self._library_struct(field_type, name, span)
            else:
                layout, declaration = self._value(field_type, _PLAIN, _SEQUENTIAL, name, span)
            fields.append(SizedField(field_name, layout))
            declarations.append(declaration._replace(type_name=_spelling(field_type)))
        layout = placing.place_fields(type.name, fields, _SEQUENTIAL, self._copying, self._is_on)
        if align := libraries.ALIGNMENTS.get(type.name):
            layout = StructLayout(type.name, layout.members, align=align)
        return layout, Declaration(type.name, None, tuple(declarations))

    def _library_field_type(self, name: str, owner: LibraryType) -> Type:
        if name == libraries.TYPE_ARGUMENT:
            return owner.arguments[0]
        if name == libraries.GODOT_REAL:
            symbol = libraries.GODOT_DOUBLE_SYMBOL
            is_double = self._configuration.symbols.get(
                symbol, symbol in self._assembly.settings.symbols
            )
            name = libraries.KEYWORDS["double" if is_double else "float"]
        return LibraryType(name, owner.arguments if name in libraries.STRUCTS else ())


def _spelling(type: Type) -> str:
    name = type.name if isinstance(type, LibraryType | SourceType) else "(pointer)"
    return libraries.SPELLINGS.get(name, name)


def _unsupported(message: str, span: Span, hint: str | None = _PLAIN_DATA_HINT) -> InputError:
    return InputError(codes.UNSUPPORTED_HOST_TYPE, message, span, help=hint)


def _has_pointer_indexer(part: Part) -> bool:
    """Whether an indexer steps on from a field's address: the idiom for an array in place."""
    members = nodes.grandchildren(part.node, "declaration_list", "indexer_declaration")
    inside = (node for indexer in members for node in nodes.descendants(indexer))
    return any(node.type == "fixed_statement" for node in inside)
