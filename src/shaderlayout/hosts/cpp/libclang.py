"""libclang's Python bindings, and direct calls where they leave a function out or are slow.

The bindings check every cursor for null on every access. That is a call into the library, which
triples the cost. A null cursor has a kind of its own, so the check is replaced with a test of that.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from ctypes import (
    CFUNCTYPE,
    POINTER,
    PyDLL,
    Structure,
    byref,
    c_char_p,
    c_int,
    c_uint,
    c_ulong,
    c_void_p,
)
from functools import cache
from typing import Any, NamedTuple

from clang import cindex
from clang.cindex import CursorKind, TypeKind

__all__ = ["CursorKind", "TypeKind", "cindex"]

Cursor = Any
Type = Any

RECORDS = frozenset([CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.UNION_DECL])
TEMPLATES = frozenset([CursorKind.CLASS_TEMPLATE, CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION])
CLASSES = RECORDS | TEMPLATES
ALIASES = frozenset([CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL])
VARIABLES = frozenset([CursorKind.VAR_DECL, CursorKind.FIELD_DECL])
SPECIAL_METHODS = frozenset([CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR])
FUNCTIONS = SPECIAL_METHODS | {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONVERSION_FUNCTION,
}
ARRAYS = frozenset([TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY])


class _RangeList(Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(cindex.SourceRange)))


class _String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _MemoryEntry(Structure):
    _fields_ = (("kind", c_int), ("bytes", c_ulong))


class _MemoryUsage(Structure):
    _fields_ = (("data", c_void_p), ("count", c_uint), ("entries", POINTER(_MemoryEntry)))


class Diagnostic(NamedTuple):
    """An error, a warning or a note. `option` is the flag that enables a warning."""

    handle: int
    is_error: bool
    option: str
    message: str
    location: Any


_Visitor = CFUNCTYPE(c_int, cindex.Cursor, cindex.Cursor, c_void_p)
_InclusionVisitor = CFUNCTYPE(None, c_void_p, POINTER(cindex.SourceLocation), c_uint, c_void_p)
_KINDS = {each.value: each for each in CursorKind}
CONTINUE, RECURSE = 1, 2
_OUT = POINTER(c_uint)
_NULL_KIND = CursorKind.INVALID_FILE.value

cindex.Cursor.is_null = lambda cursor: cursor._kind_id == _NULL_KIND


@cache
def _library() -> Any:
    """A handle of our own, so that these signatures do not replace those of the bindings.

    These calls are so short that releasing the interpreter's lock would add a third to each.
    """
    library = PyDLL(cindex.conf.get_filename())
    for name, arguments, result in [
        ("clang_getAllSkippedRanges", [cindex.TranslationUnit], POINTER(_RangeList)),
        ("clang_disposeSourceRangeList", [POINTER(_RangeList)], None),
        ("clang_isInvalidDeclaration", [cindex.Cursor], c_uint),
        ("clang_Cursor_isInlineNamespace", [cindex.Cursor], c_uint),
        ("clang_Type_getValueType", [cindex.Type], cindex.Type),
        ("clang_getTranslationUnitTargetInfo", [cindex.TranslationUnit], c_void_p),
        ("clang_TargetInfo_getPointerWidth", [c_void_p], c_int),
        ("clang_TargetInfo_dispose", [c_void_p], None),
        ("clang_visitChildren", [cindex.Cursor, _Visitor, c_void_p], c_uint),
        ("clang_getInclusions", [cindex.TranslationUnit, _InclusionVisitor, c_void_p], None),
        ("clang_getCursorSpelling", [cindex.Cursor], _String),
        ("clang_getCursorLocation", [cindex.Cursor], cindex.SourceLocation),
        ("clang_getExpansionLocation", [cindex.SourceLocation, c_void_p, _OUT, _OUT, _OUT], None),
        ("clang_isDeclaration", [c_int], c_uint),
        ("clang_getDiagnosticSetFromTU", [cindex.TranslationUnit], c_void_p),
        ("clang_getChildDiagnostics", [c_void_p], c_void_p),
        ("clang_getNumDiagnosticsInSet", [c_void_p], c_uint),
        ("clang_getDiagnosticInSet", [c_void_p, c_uint], c_void_p),
        ("clang_getDiagnosticSeverity", [c_void_p], c_int),
        ("clang_getDiagnosticOption", [c_void_p, c_void_p], _String),
        ("clang_getDiagnosticSpelling", [c_void_p], _String),
        ("clang_getDiagnosticLocation", [c_void_p], cindex.SourceLocation),
        ("clang_getCXTUResourceUsage", [cindex.TranslationUnit], _MemoryUsage),
        ("clang_disposeCXTUResourceUsage", [_MemoryUsage], None),
        ("clang_getFileName", [c_void_p], _String),
        ("clang_getCString", [_String], c_char_p),
        ("clang_disposeString", [_String], None),
    ]:
        function = getattr(library, name)
        function.argtypes, function.restype = arguments, result
    return library


def skipped_ranges(unit: Any) -> Iterator[Any]:
    """The ranges that the preprocessor skipped."""
    found = _library().clang_getAllSkippedRanges(unit)
    try:
        yield from found.contents.ranges[: found.contents.count]
    finally:
        _library().clang_disposeSourceRangeList(found)


def inclusions(unit: Any) -> list[tuple[int, Any]]:
    """The handle of each included file, with the location of its `#include`.

    The bindings' own `get_includes` keeps locations whose memory has been freed.
    """
    found = []

    def visit(file: int, stack: Any, depth: int, _data: object) -> None:
        if depth:
            found.append((file, cindex.SourceLocation.from_buffer_copy(stack[0])))

    _library().clang_getInclusions(unit, _InclusionVisitor(visit), None)
    return found


def diagnostics(unit: Any) -> Iterator[Diagnostic]:
    """A unit's errors and warnings. The unit owns them, so none has to be freed."""
    return _diagnostics_in(_library().clang_getDiagnosticSetFromTU(unit))


def notes(diagnostic: Diagnostic) -> Iterator[Diagnostic]:
    return _diagnostics_in(_library().clang_getChildDiagnostics(diagnostic.handle))


def _diagnostics_in(group: int | None) -> Iterator[Diagnostic]:
    library = _library()
    for index in range(library.clang_getNumDiagnosticsInSet(group)):
        handle = library.clang_getDiagnosticInSet(group, index)
        severity = library.clang_getDiagnosticSeverity(handle)
        has_option = severity == cindex.Diagnostic.Warning
        yield Diagnostic(
            handle,
            severity >= cindex.Diagnostic.Error,
            _bytes(library.clang_getDiagnosticOption(handle, None)).decode() if has_option else "",
            _bytes(library.clang_getDiagnosticSpelling(handle)).decode(errors="replace"),
            library.clang_getDiagnosticLocation(handle),
        )


def memory_used(unit: Any) -> int:
    """The bytes of a unit's syntax tree, texts and tables."""
    usage = _library().clang_getCXTUResourceUsage(unit)
    try:
        return sum(each.bytes for each in usage.entries[: usage.count])
    finally:
        _library().clang_disposeCXTUResourceUsage(usage)


def is_declaration(cursor: Cursor) -> bool:
    return bool(_library().clang_isDeclaration(cursor._kind_id))


def is_invalid(cursor: Cursor) -> bool:
    return bool(_library().clang_isInvalidDeclaration(cursor))


def is_inline_namespace(cursor: Cursor) -> bool:
    return bool(_library().clang_Cursor_isInlineNamespace(cursor))


def atomic_value_type(atomic: Type) -> Type:
    return cindex.Type.from_result(_library().clang_Type_getValueType(atomic), atomic)


def _bytes(string: _String) -> bytes:
    library = _library()
    data = library.clang_getCString(string) or b""
    library.clang_disposeString(string)
    return data


def own_name(cursor: Cursor) -> str:
    """A declaration's name; empty where it has none, though clang then describes its place."""
    name = _bytes(_library().clang_getCursorSpelling(cursor)).decode(errors="replace")
    return "" if name.endswith(")") and not name.startswith("operator") else name


def visit(parent: Cursor, visitor: Callable[..., int]) -> None:
    """Call a visitor with each child first. It answers `CONTINUE` or `RECURSE`.

    The cursors that it is given must be `adopted` before the bindings' methods are used on them.
    """
    _library().clang_visitChildren(parent, _Visitor(visitor), None)


def adopted(cursors: list[Cursor], parent: Cursor) -> list[Cursor]:
    """The same cursors, each now with the reference to its unit that the bindings expect."""
    for cursor in cursors:
        cursor._tu = parent._tu
    return cursors


def children(parent: Cursor) -> list[tuple[CursorKind, Cursor]]:
    found = []

    def collect(child: Cursor, *_: object) -> int:
        found.append(child)
        return CONTINUE

    visit(parent, collect)
    return [
        (_KINDS.get(child._kind_id, CursorKind.UNEXPOSED_DECL), child)
        for child in adopted(found, parent)
    ]


def location(cursor: Cursor) -> Any:
    return _library().clang_getCursorLocation(cursor)


def position(location: Any) -> tuple[int | None, int, int]:
    """A location's file handle, line and column. For code from a macro, it is the macro's use."""
    file, line, column = c_void_p(), c_uint(), c_uint()
    _library().clang_getExpansionLocation(location, byref(file), line, column, None)
    return file.value, line.value, column.value


def file_of(cursor: Cursor) -> int | None:
    """The file handle of a cursor's `position`, which is quicker to find without the line."""
    file = c_void_p()
    _library().clang_getExpansionLocation(location(cursor), byref(file), None, None, None)
    return file.value


def file_name(handle: int) -> str:
    return os.fsdecode(_bytes(_library().clang_getFileName(handle)))


def enclosing_scopes(cursor: Cursor) -> Iterator[Cursor]:
    """The classes, functions and namespaces around a declaration, innermost first."""
    while (cursor := cursor.semantic_parent) and cursor.kind != CursorKind.TRANSLATION_UNIT:
        yield cursor


def is_unnamed(declaration: Cursor) -> bool:
    """Whether a struct or an enum has no name of its own. Clang may give its typedef's."""
    usr: str = declaration.get_usr()
    return bool(declaration.is_anonymous()) or bool(re.search(r"@[SUE]A@\w+$", usr))


def pointer_size(unit: Any) -> int:
    information = _library().clang_getTranslationUnitTargetInfo(unit)
    try:
        return int(_library().clang_TargetInfo_getPointerWidth(information)) // 8
    finally:
        _library().clang_TargetInfo_dispose(information)
