"""The names by which a user selects a type, and finding the type that a name selects."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from shaderlayout.diagnostics import Span, UsageError, codes
from shaderlayout.hosts.cpp import libclang, local_structs
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, TypeKind, own_name
from shaderlayout.hosts.cpp.source_text import SourceText
from shaderlayout.hosts.cpp.unit import Place, Unit
from shaderlayout.hosts.host_type import StructSummary

PROBE = "shaderlayout_probe"
_PATH = re.compile(r"(?:::)?\w+(?:::\w+)*")
_TYPE_EXPRESSION = re.compile(r"[\w:<>,\[\] *+-]+")
_MAY_BE_NAMED = libclang.RECORDS | libclang.ALIASES | libclang.VARIABLES | {CursorKind.ENUM_DECL}


class TypeName(NamedTuple):
    """What the user asked for: a path of names, or else an `expression` for clang to work out.

    `ordinal` is 2 in `Vertex#2`, the second of several types that have one full name.
    """

    text: str
    path: tuple[str, ...] = ()
    is_variable: bool = False
    expression: str | None = None
    ordinal: int | None = None

    @property
    def probe(self) -> str:
        """Code that declares the type and instantiates it."""
        if self.expression is None:
            return ""
        return f"\n;typedef {self.expression} {PROBE}; enum {{ {PROBE}_size = sizeof({PROBE}) }};\n"


class Named(NamedTuple):
    """A type's declaration, or for an unnamed struct, its variable's."""

    path: tuple[str, ...]
    cursor: Cursor
    place: Place

    @property
    def name(self) -> str:
        return "::".join(self.path)


def parse_type_name(text: str, path: str) -> TypeName:
    if numbered := re.fullmatch(r"([^#]+)#([1-9][0-9]{0,5})", text):
        return parse_type_name(numbered[1], path)._replace(ordinal=int(numbered[2]))
    name = re.sub(r"^(?:struct|class|union|enum)\s+", "", text.strip())
    variable = re.fullmatch(r"decltype\((.*)\)", name)
    name = (variable[1] if variable else name).replace("()::", "::").replace(".", "::")
    if _PATH.fullmatch(name):
        return TypeName(text, tuple(name.removeprefix("::").split("::")), bool(variable))
    if variable or not _TYPE_EXPRESSION.fullmatch(name):
        raise UsageError(codes.UNKNOWN_TYPE, f"`{text}` is not the name of a type", Span(path))
    return TypeName(text, expression=name)


def find_type(unit: Unit, file: SourceText, name: TypeName) -> list[Named]:
    """The types that a name may mean. A full name wins, and then a type of the file itself."""
    path = name.path or (PROBE,)

    def matches(cursors: Iterable[Cursor]) -> list[Named]:
        return [
            each
            for each in _named(unit, cursors, path[-1])
            if each.path[-len(path) :] == path and _is_selectable(each.cursor, name.is_variable)
        ]

    on_the_path = [cursor for word in path for cursor in unit.globals.get(word, ())]
    found = matches(on_the_path)
    if not any(each.path == path and each.cursor.kind in libclang.RECORDS for each in found):
        found += matches(unit.globals_in(lambda each: each is file))
    if not found:
        found = matches(unit.globals_in(lambda each: each.has(path[-1])))
    types = [each for each in found if each.cursor.kind not in libclang.VARIABLES]
    found = found if name.is_variable else types or found
    found = [each for each in found if each.path == path] or found
    found = [each for each in found if each.place.file is file] or found
    distinct: dict[object, Named] = {}
    for each in found:  # `typedef struct S S;` declares one type twice.
        type = each.cursor.type.get_canonical()
        key = type.get_declaration() if type.kind == TypeKind.RECORD else type.spelling
        distinct.setdefault(key, each)
    if name.ordinal:
        in_order = sorted(distinct.values(), key=lambda each: each.place.offset)
        return in_order[name.ordinal - 1 : name.ordinal]
    return list(distinct.values())


def list_structs(unit: Unit, file: SourceText) -> list[StructSummary]:
    """The structs that a file defines, in order, whether or not they have errors."""
    found: dict[Cursor, Named] = {}
    for each in _named(unit, unit.globals_in(lambda each: each is file), None):
        record = each.cursor
        if record.kind not in libclang.RECORDS:
            record = _unnamed_record(record)
        if record and record.kind in libclang.RECORDS and record.is_definition():
            found.setdefault(record, each)
    return [
        StructSummary(
            each.name, unit.span(each.place, each.path[-1]), tuple(_members(unit, record))
        )
        for record, each in sorted(found.items(), key=lambda item: item[1].place.offset)
    ]


def _members(unit: Unit, record: Cursor) -> Iterator[tuple[str, Span]]:
    """The data members, with those of bases and of anonymous structs and unions."""
    for child in record.get_children():
        if child.kind == CursorKind.FIELD_DECL:
            if (name := own_name(child)) and (place := unit.place_of(child)):
                yield name, unit.span(place, name)
        elif child.kind == CursorKind.CXX_BASE_SPECIFIER:
            if base := child.type.get_canonical().get_declaration().get_definition():
                yield from _members(unit, base)
        elif child.kind in libclang.RECORDS and child.is_anonymous_record_decl():
            yield from _members(unit, child)


def _named(unit: Unit, cursors: Iterable[Cursor], word: str | None) -> Iterator[Named]:
    """The declarations of one name, or all, among some cursors and in the scopes that they open."""
    for cursor in cursors:
        kind = cursor.kind
        name = own_name(cursor) if kind in _MAY_BE_NAMED else ""
        is_wanted = name and word in (None, name)
        if is_wanted and kind in libclang.VARIABLES and word is None:
            is_wanted = _unnamed_record(cursor) is not None
        is_scope = kind in libclang.RECORDS or kind in libclang.FUNCTIONS
        if (is_wanted or is_scope) and (place := unit.place_of(cursor)):
            if is_wanted:
                yield Named((*_scope_names(cursor), name), cursor, place)
            if is_scope and _may_declare(unit, cursor, place, word):
                yield from _named(unit, chain.from_iterable(unit.members(cursor).values()), word)


def _may_declare(unit: Unit, scope: Cursor, start: Place, word: str | None) -> bool:
    file, end = start.file, unit.place(scope.extent.end)
    end_offset = end.offset if end and end.file is file else len(file.text)
    if scope.kind in libclang.FUNCTIONS:
        return bool(local_structs.DEFINITION.search(file.code, start.offset, end_offset))
    return word is None or file.has(word, start.offset, end_offset)


def _scope_names(cursor: Cursor) -> list[str]:
    """An unnamed struct on the way goes by its variable's name."""
    names = []
    for scope in libclang.enclosing_scopes(cursor):
        name = own_name(scope)
        if not name and scope.kind in libclang.RECORDS:
            siblings = scope.semantic_parent.get_children()
            holders = (each for each in siblings if each.kind in libclang.VARIABLES)
            name = next((own_name(each) for each in holders if _unnamed_record(each) == scope), "")
        if name.isidentifier() and not libclang.is_inline_namespace(scope):
            names.append(name)
    return names[::-1]


def _unnamed_record(declaration: Cursor) -> Cursor | None:
    """The struct without a name that a variable or a typedef is declared with."""
    for child in declaration.get_children():
        if child.kind in libclang.RECORDS and child.is_anonymous():
            return child
    return None


def _is_selectable(cursor: Cursor, is_variable: bool) -> bool:
    if cursor.kind in libclang.VARIABLES:
        return is_variable or _unnamed_record(cursor) is not None
    if cursor.kind in libclang.RECORDS and cursor.specialized_template:
        return False
    return not is_variable and (cursor.kind in libclang.ALIASES or cursor.is_definition())
