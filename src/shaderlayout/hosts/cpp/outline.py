"""Which parts of one declaration's text can affect a layout, and what those parts refer to.

For a class that is all its text, less the *asides*: methods, initializers, and nested declarations,
which matter only if a data member uses them.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from shaderlayout.hosts.cpp import libclang
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, TypeKind, own_name
from shaderlayout.hosts.cpp.unit import Place, Unit

_REFERENCES = frozenset(
    [
        CursorKind.TYPE_REF,
        CursorKind.TEMPLATE_REF,
        CursorKind.NAMESPACE_REF,
        CursorKind.MEMBER_REF,
        CursorKind.DECL_REF_EXPR,
        CursorKind.MEMBER_REF_EXPR,
        CursorKind.CALL_EXPR,
    ]
)
_NESTED = libclang.CLASSES | {CursorKind.ENUM_DECL}
_SIMPLE_ASIDE = re.compile(r"(?<=[;{}:])\s*(?:using|typedef|friend|static_assert)\b[^;{}]*;")
_UNKNOWN_NAME = re.compile(r"unknown type name|no (?:type|template|member) named|use of undeclared")


class Aside(NamedTuple):
    """Text that cannot affect layout. An error before `safe_from` may be an unknown macro's."""

    start: int
    safe_from: int
    end: int
    has_result_type: bool = False
    affects_derived_classes: bool = False


class Reference(NamedTuple):
    """A use of a declaration. `is_scope` if it only stands before a `::`."""

    target: Cursor
    is_scope: bool
    is_qualified: bool
    is_base: bool


class Outline:
    """A declaration's text runs from `start` to `end`, which is the place of its `;`."""

    def __init__(self, unit: Unit, cursor: Cursor, name: Place) -> None:
        self.cursor = cursor
        self.file = file = name.file
        self.place = name
        self._unit = unit
        first, self.last = self._extent(cursor)
        self.start = file.statement_start(first)
        self.end = self.last
        if cursor.kind in _NESTED:
            self.end = file.find_outside_brackets(";={", self.last)
        elif cursor.kind not in libclang.FUNCTIONS:
            self.end = file.find_outside_brackets(";", self.last)
        self.asides: list[Aside] = []
        self.references: list[Reference] = []
        self._understood = {name.offset}
        if cursor.kind in libclang.CLASSES:
            self._read_class()
        elif cursor.kind == CursorKind.FIELD_DECL or _defines_its_struct(cursor):
            self._read_field(cursor, name.offset)
        else:
            self._read_references(cursor, range(0))
        self.words = [
            (word, offset)
            for part in self.parts()
            for word, offset in file.words_between(part.start, part.stop)
        ]

    @cached_property
    def name(self) -> str:
        return own_name(self.cursor)

    @cached_property
    def scopes(self) -> list[Cursor]:
        return list(libclang.enclosing_scopes(self.cursor))

    @cached_property
    def unresolved_words(self) -> set[str]:
        """Words for which clang kept no reference, as in `alignas(N)` or after an error."""
        return {word for word, offset in self.words if offset not in self._understood}

    def parts(self) -> Iterator[range]:
        """The runs of text that can affect layout."""
        start = self.start
        for aside in sorted(self.asides):
            if start < aside.start:
                yield range(start, aside.start)
            start = max(start, aside.end)
        yield range(start, self.end + 1)

    def is_touched_by(self, offset: int, message: str, is_base: bool) -> bool:
        """Whether an error at an offset of this file could have changed a layout."""
        if not self.start <= offset <= self.end:
            return False
        for aside in self.asides:
            if aside.start <= offset < aside.end:
                if is_base and aside.affects_derived_classes:
                    return True
                is_result_type = aside.has_result_type and _UNKNOWN_NAME.match(message)
                if offset >= aside.safe_from:
                    return False
                if message.startswith("cannot default"):
                    return False
                is_static = "static" in self.file.code[aside.start : offset].split()
                if is_result_type and (is_static or not self.file.word_at(offset).isupper()):
                    return False
        return True

    def _extent(self, cursor: Cursor) -> tuple[int, int]:
        extent = cursor.extent
        start, end = self._unit.place(extent.start), self._unit.place(extent.end)
        return (
            start.offset if start and start.file is self.file else self.place.offset,
            end.offset if end and end.file is self.file else len(self.file.text),
        )

    def _read_class(self) -> None:
        for kind, child in libclang.children(self.cursor):
            place = self._unit.place_of(child)
            if kind == CursorKind.FIELD_DECL and place and place.file is not self.file:
                self.references.append(Reference(child, False, True, False))
            elif kind == CursorKind.FIELD_DECL and place:
                self._read_field(child, place.offset)
            elif kind == CursorKind.CXX_BASE_SPECIFIER:
                self._read_references(child, range(0), is_base=True)
            elif kind.is_declaration() and "PARAMETER" not in kind.name:
                if place and place.file is self.file:
                    self._set_aside(child, place.offset)
                if kind in libclang.RECORDS and self._is_anonymous_member(child):
                    self.references.append(Reference(child, False, True, False))
            else:
                self._read_reference(child, range(0), False)
        for found in _SIMPLE_ASIDE.finditer(self.file.code, self.place.offset, self.last):
            self.asides.append(Aside(found.start(), found.start(), found.end()))

    def _is_anonymous_member(self, record: Cursor) -> bool:
        """Clang does not call `union { ... };` an anonymous member if it has an error."""
        after = self.file.next_visible(self._extent(record)[1])
        is_unnamed = record.is_anonymous() and self.file.code.startswith(";", after)
        return bool(is_unnamed or record.is_anonymous_record_decl())

    def _read_field(self, field: Cursor, offset: int) -> None:
        initializer = self._set_initializer_aside(field, offset)
        is_pointer = field.type.kind in (TypeKind.POINTER, TypeKind.LVALUEREFERENCE)
        known = len(self.references)
        self._read_references(field, initializer)
        if is_pointer:  # Its size does not depend on what it points to.
            del self.references[known:]

    def _set_initializer_aside(self, variable: Cursor, offset: int) -> range:
        file = self.file
        if file.word_at(offset) != own_name(variable):  # A macro declared it.
            return range(0)
        self._understood.add(offset)
        start = file.find_outside_brackets("={,;", offset)
        if file.code[start : start + 1] not in ("=", "{"):
            return range(0)
        end = file.find_outside_brackets(",;", start)
        while file.code[end : end + 1] == "," and _has_open_angle(file.code[start:end]):
            end = file.find_outside_brackets(",;", end + 1)
        self.asides.append(Aside(start, start, end))
        return range(start, end)

    def _set_aside(self, member: Cursor, offset: int) -> None:
        file, kind = self.file, member.kind
        start, end = self._extent(member)
        if kind in _NESTED:
            brace = file.code.find("{", start, end)
            if brace >= 0:
                self.asides.append(Aside(start, brace, end))
        elif kind == CursorKind.VAR_DECL and file.word_at(offset) == own_name(member):
            initializer = self._set_initializer_aside(member, offset)
            self.asides.append(Aside(start, offset, initializer.start or end, True))
        elif kind in libclang.FUNCTIONS and self._is_spelled_out(member, offset):
            end = self._end_of_body(end)
            brace = file.find_outside_brackets("{;", offset)
            is_special = kind in libclang.SPECIAL_METHODS or member.spelling == "operator="
            is_invalid = libclang.is_invalid(member)
            # Clang forgets an invalid method, and with it the vtable or the constructor.
            if is_invalid and "virtual" in file.code[start:offset]:
                self.asides.append(Aside(brace, brace, end))
            else:
                has_result = kind not in libclang.SPECIAL_METHODS
                self.asides.append(
                    Aside(start, offset + 1, end, has_result, is_special and is_invalid)
                )

    def _is_spelled_out(self, method: Cursor, offset: int) -> bool:
        """Whether no macro declared a method. One that did may have declared members too."""
        word = self.file.word_at(self.file.next_visible(offset + (self.file.code[offset] == "~")))
        return bool(word) and method.spelling.removeprefix("~").startswith(word)

    def _end_of_body(self, end: int) -> int:
        """Clang's extent leaves out a body that it skipped."""
        file = self.file
        while file.code.startswith(("{", ":", ","), file.next_visible(end)):
            brace = file.find_outside_brackets("{;", end)
            if file.code[brace : brace + 1] != "{":
                break
            end = file.find_outside_brackets("", brace + 1) + 1
        return end

    def _read_references(self, parent: Cursor, ignored: range, is_base: bool = False) -> None:
        for _, child in libclang.children(parent):
            self._read_reference(child, ignored, is_base)

    def _read_reference(self, cursor: Cursor, ignored: range, is_base: bool) -> None:
        kind = cursor.kind
        place = self._unit.place_of(cursor)
        offset = place.offset if place and place.file is self.file else -1
        if offset in ignored:
            return
        if kind in _NESTED:
            self.references.append(Reference(cursor, False, True, False))
            if cursor != self.cursor:
                self._set_aside(cursor, offset)
            return
        target = cursor.referenced if kind in _REFERENCES else None
        if target or kind.is_declaration():
            word, code = self.file.word_at(max(offset, 0)), self.file.code
            if word == (target or cursor).spelling:
                self._understood.add(offset)
            if target and kind != CursorKind.NAMESPACE_REF:
                after = self.file.next_visible(offset + len(word))
                is_scope = code.startswith("::", after) and target.kind in libclang.RECORDS
                is_qualified = code[max(offset - 8, 0) : offset].rstrip().endswith("::")
                self.references.append(Reference(target, is_scope, is_qualified, is_base))
        self._read_references(cursor, ignored, is_base)


def _defines_its_struct(cursor: Cursor) -> bool:
    """Whether this is a variable such as `struct { ... } name;`, whose value cannot matter."""
    if cursor.kind != CursorKind.VAR_DECL or cursor.type.is_const_qualified():
        return False
    return any(child.kind in libclang.RECORDS for child in cursor.get_children())


def _has_open_angle(code: str) -> bool:
    """Whether a comma after some code would be between a template's arguments."""
    return len(re.findall(r"\w<(?![<=])", code)) > code.count(">")
