"""libclang's Python bindings, and direct calls where they leave a function out or are slow.

The bindings check every cursor for null on every access. That is a call into the library, which
triples the cost. A null cursor has a kind of its own, so the check is replaced with a test of that.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_int, c_uint, c_void_p
from functools import cache
from typing import Any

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


_Visitor = CFUNCTYPE(c_int, cindex.Cursor, cindex.Cursor, c_void_p)
_InclusionVisitor = CFUNCTYPE(None, c_void_p, POINTER(cindex.SourceLocation), c_uint, c_void_p)
_KINDS = {each.value: each for each in CursorKind}
_CONTINUE = 1
_OUT = POINTER(c_uint)
_NULL_KIND = CursorKind.INVALID_FILE.value

cindex.Cursor.is_null = lambda cursor: cursor._kind_id == _NULL_KIND


@cache
def _library() -> Any:
    """A handle of our own, so that these signatures do not replace those of the bindings."""
    library = CDLL(cindex.conf.get_filename())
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


def children(parent: Cursor) -> list[tuple[CursorKind, Cursor]]:
    found, unit = [], parent.translation_unit

    def visit(child: Cursor, _parent: Cursor, _data: object) -> int:
        child._tu = unit
        found.append((_KINDS.get(child._kind_id, CursorKind.UNEXPOSED_DECL), child))
        return _CONTINUE

    _library().clang_visitChildren(parent, _Visitor(visit), None)
    return found


def location(cursor: Cursor) -> Any:
    return _library().clang_getCursorLocation(cursor)


def position(location: Any) -> tuple[int | None, int, int]:
    """A location's file handle, line and column. For code from a macro, it is the macro's use."""
    file, line, column = c_void_p(), c_uint(), c_uint()
    _library().clang_getExpansionLocation(location, byref(file), line, column, None)
    return file.value, line.value, column.value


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
