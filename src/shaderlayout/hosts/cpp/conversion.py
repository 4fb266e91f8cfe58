"""A type of clang's as a layout. Every offset and size is clang's own."""

import re

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.cpp import libclang
from shaderlayout.hosts.cpp.abi import is_windows
from shaderlayout.hosts.cpp.invocation import usual_library
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, Type, TypeKind, own_name
from shaderlayout.hosts.cpp.unit import Unit
from shaderlayout.hosts.host_type import HostType
from shaderlayout.hosts.opaque import hides_its_data, opaque
from shaderlayout.hosts.primitives import lone_component, number_layout, raw_bytes
from shaderlayout.shader.declaration import Declaration
from shaderlayout.types.declared import BOOL
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    Member,
    PointerLayout,
    ScalarLayout,
    StructLayout,
    has_opaque_member,
)

_Read = tuple[Layout, Declaration]

_LETTERS = {
    **dict.fromkeys("CHAR_S SCHAR SHORT INT LONG LONGLONG".split(), "i"),
    **dict.fromkeys("CHAR_U UCHAR USHORT UINT ULONG ULONGLONG CHAR16 CHAR32".split(), "u"),
    **dict.fromkeys("HALF FLOAT16 FLOAT DOUBLE LONGDOUBLE".split(), "f"),
}
_LETTERS_BY_NAME = {"_Float16": "f", "__bf16": "bf", "char8_t": "u"}
_REFERENCES = (TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)
_STATED_ALIGNMENT = re.compile(r"\b(?:alignas|_Alignas|aligned|align)\((\d+)\)")
_SAME_IN_EVERY_LIBRARY = re.compile(r"std::(?:unique_ptr|shared_ptr|weak_ptr|basic_string_view)<")


class Converter:
    """Converts the types of one unit, and each record among them once."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._language = unit.compilation.language
        self._enums: set[str] = set()
        self._records: dict[Cursor, tuple[_Read, set[str]]] = {}
        self._names: dict[Cursor, str] = {}
        # Layouts whose size is that of another C++ library than the project's, with the cause.
        self._uncertain: dict[Layout, str] = {}

    def host_type(self, cursor: Cursor) -> HostType:
        """The type that a cursor declares, or that its variable has."""
        self._enums = set()
        layout, declaration = self._read(cursor.type, cursor)
        target = self._unit.compilation.target
        return HostType(self._language, layout, declaration, frozenset(self._enums), abi=target)

    def _read(self, type: Type, user: Cursor) -> _Read:
        kind = type.kind
        if kind == TypeKind.ELABORATED:
            return self._read(type.get_named_type(), user)
        if kind == TypeKind.TYPEDEF:
            alias = type.get_declaration()
            return self._renamed(self._read(alias.underlying_typedef_type, user), self._name(alias))
        if kind in libclang.ARRAYS:
            element, declaration = self._read(type.element_type, user)
            self._require_certain_size(element, user)
            length = max(type.get_array_size(), 0)
            array = ArrayLayout(element, length, stride=element.size, checked=False)
            if element in self._uncertain:
                self._uncertain[array] = self._uncertain[element]
            return array, declaration
        canonical = type.get_canonical()
        if kind != canonical.kind:
            read, spelling = self._read(canonical, user), _without_qualifiers(type.spelling)
            return self._renamed(read, spelling) if re.fullmatch(r"[\w:]+", spelling) else read
        if canonical.get_size() < 0:
            raise self._unsupported(f"`{type.spelling}` has no definition, and so no size", user)
        return self._read_canonical(canonical, user)

    def _renamed(self, read: _Read, name: str) -> _Read:
        layout, declaration = read
        if isinstance(layout, ArrayLayout):
            return read
        if declaration.type_name in self._enums:
            self._enums.add(name)
        return layout, declaration._replace(type_name=name)

    def _read_canonical(self, type: Type, user: Cursor) -> _Read:
        kind = type.kind
        if kind == TypeKind.RECORD:
            return self._known_record(type, type.get_declaration())
        size, name = type.get_size(), _without_qualifiers(type.spelling)
        if kind == TypeKind.ENUM:
            name = self._name(type.get_declaration()) or "(enum)"
            self._enums.add(name)
            return number_layout("u", size), Declaration(name)
        if kind == TypeKind.POINTER:
            return PointerLayout(size=size), Declaration("(pointer)")
        if kind in _REFERENCES:
            return opaque("(reference)", self._unit.pointer_size, self._unit.pointer_size)
        if kind == TypeKind.ATOMIC:
            return self._read(libclang.atomic_value_type(type), user)
        if kind in (TypeKind.VECTOR, TypeKind.EXTVECTOR):
            element, declaration = self._read(type.element_type, user)
            length, align = type.element_count, type.get_align()
            vector = ArrayLayout(element, length, stride=element.size, size=size, align=align)
            return vector, declaration
        if kind == TypeKind.COMPLEX:
            return ArrayLayout(self._read(type.element_type, user)[0], 2), Declaration(name)
        if kind == TypeKind.BOOL:
            return ScalarLayout(BOOL, size=size), Declaration(name)
        if kind == TypeKind.WCHAR:
            target = self._unit.compilation.target
            is_unsigned = is_windows(target) or bool(re.match("(?:aarch64|arm).*linux", target))
            return number_layout("u" if is_unsigned else "i", size), Declaration(name)
        if letter := _LETTERS.get(kind.name) or _LETTERS_BY_NAME.get(name):
            return number_layout(letter, size), Declaration(name)
        return raw_bytes(size), Declaration("(opaque)")

    def _known_record(self, type: Type, record: Cursor) -> _Read:
        if record not in self._records:
            outer, self._enums = self._enums, set()
            self._records[record] = self._record(type, record), self._enums
            self._enums = outer
        read, enums = self._records[record]
        self._enums |= enums
        return read

    def _record(self, type: Type, record: Cursor) -> _Read:
        name, size, align = self._name(record), type.get_size(), type.get_align()
        parts = [self._base(base, record, name) for base in type.get_bases()]
        if _is_polymorphic(type) and not any(_is_polymorphic(b.type) for b in type.get_bases()):
            pointer, declaration = opaque("(vtable pointer)", *[self._unit.pointer_size] * 2)
            parts.append((Member("", pointer, 0), declaration))
        for field in type.get_fields():
            if own_name(field) or not field.is_bitfield():
                parts.append(self._field(field, align))
        members = [member for member, _ in parts]
        if size and hides_its_data(self._language, name, members):
            read = opaque(name, size, align)
            is_foreign = self._unit.library != usual_library(self._unit.compilation)
            if is_foreign and not _SAME_IN_EVERY_LIBRARY.match(name):
                self._uncertain[read[0]] = name.partition("<")[0]
            return read
        struct = StructLayout(name, members, size=size, align=align, checked=False)
        self._pass_on_uncertain_size(struct, record)
        keyword = "union" if record.kind == CursorKind.UNION_DECL else "struct"
        if not name:
            name = f"({keyword})"
        elif self._language == "c":
            name = f"{keyword} {name}"
        return struct, Declaration(name, self._span(record), tuple(each for _, each in parts))

    def _pass_on_uncertain_size(self, struct: StructLayout, record: Cursor) -> None:
        """Only more of the library's types may follow one, since their place is not known."""
        members = struct.members
        for member, following in zip(members, [*members[1:], None], strict=False):
            if cause := self._uncertain.get(member.layout):
                self._uncertain[struct] = cause
                if following and following.layout not in self._uncertain:
                    self._require_certain_size(member.layout, record)

    def _require_certain_size(self, layout: Layout, user: Cursor) -> None:
        place = self._unit.place_of(user)
        is_users = place is not None and not self._unit.is_toolchain(place.file)
        if is_users and (cause := self._uncertain.get(layout)):
            library = usual_library(self._unit.compilation)
            message = f"the size of `{cause}` in {library} is not known, and other data follows it"
            raise self._unsupported(message, user)

    def _base(self, base: Cursor, record: Cursor, owner: str) -> tuple[Member, Declaration]:
        if base.is_virtual_base():
            message = f"`{owner}` has a virtual base class, whose place is not fixed"
            raise self._unsupported(message, record)
        layout, declaration = self._read(base.type, record)
        offset = self._bit_offset(base.get_base_offsetof(record), record) // 8
        is_open = isinstance(layout, StructLayout) and not has_opaque_member(layout)
        return Member("", layout, offset, base=is_open), declaration

    def _field(self, field: Cursor, struct_align: int) -> tuple[Member, Declaration]:
        name = own_name(field)
        layout, declaration = self._read(field.type, field)
        first = self._bit_offset(field.get_field_offsetof(), field)
        if field.is_bitfield() and isinstance(layout, ScalarLayout):
            member = _bit_field(name, layout, first, field.get_bitfield_width(), struct_align)
        elif not name and (component := lone_component(layout)):
            member = Member(component.name, component.layout, first // 8)
            return member, declaration.members[0]
        else:
            align = _alignment(field, layout, first // 8, struct_align)
            member = Member(name, layout, first // 8, align=align)
        return member, declaration._replace(span=self._span(field) or declaration.span)

    def _bit_offset(self, offset: int, cursor: Cursor) -> int:
        if offset < 0:
            raise self._unsupported(f"clang gives no offset for `{cursor.spelling}`", cursor)
        return offset

    def _name(self, declaration: Cursor) -> str:
        if declaration not in self._names:
            self._names[declaration] = self._full_name(declaration)
        return self._names[declaration]

    def _full_name(self, declaration: Cursor) -> str:
        """A type's name with its namespaces and classes. A struct that a typedef names has none."""
        if declaration.kind not in libclang.ALIASES and libclang.is_unnamed(declaration):
            return ""
        names = [declaration.displayname]
        for scope in libclang.enclosing_scopes(declaration) if self._language == "cpp" else ():
            if scope.kind in libclang.FUNCTIONS:
                break
            if own_name(scope) and not libclang.is_inline_namespace(scope):
                names.append(scope.displayname)
        return "::".join(reversed(names))

    def _span(self, cursor: Cursor) -> Span | None:
        place = self._unit.place_of(cursor)
        return self._unit.span(place, own_name(cursor)) if place else None

    def _unsupported(self, message: str, cursor: Cursor) -> InputError:
        return InputError(codes.UNSUPPORTED_HOST_TYPE, message, self._span(cursor))


def _without_qualifiers(spelling: str) -> str:
    return re.sub(r"\b(?:const|volatile) ", "", spelling)


def _is_polymorphic(type: Type) -> bool:
    type = type.get_canonical()
    has_virtual = any(method.is_virtual_method() for method in type.get_methods())
    return has_virtual or any(_is_polymorphic(base.type) for base in type.get_bases())


def _alignment(field: Cursor, layout: Layout, offset: int, struct_align: int) -> int:
    """The alignment by which a member was placed. libclang gives only that of its type."""
    most = min(struct_align, offset & -offset or struct_align)
    natural = layout.align if field.type.kind in _REFERENCES else max(field.type.get_align(), 1)
    if field.has_attrs() and any(c.kind == CursorKind.ALIGNED_ATTR for c in field.get_children()):
        printed = field.pretty_printed(libclang.cindex.PrintingPolicy.create(field))
        stated = [int(each) for each in _STATED_ALIGNMENT.findall(printed)] or [most]
        natural = max(natural, *stated)
    return min(natural, most)


def _bit_field(name: str, unit: ScalarLayout, first: int, width: int, struct_align: int) -> Member:
    layout: Layout = unit
    width = min(width, 8 * unit.size)
    offset = first // 8 // unit.size * unit.size
    if first + width > 8 * (offset + unit.size):  # Only in a packed struct.
        offset, layout = first // 8, number_layout("u", 8)
    align = min(layout.align, struct_align)
    return Member(name, layout, offset, align=align, bits=(first - 8 * offset, width))
