"""What a scope declares, by name.

A unit that includes Vulkan and GLM declares tens of thousands of names, and a type needs a few
hundred. So the one pass over them does as little as it can for each.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

from shaderlayout.hosts.cpp import libclang
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, own_name


def _ids(*kinds: CursorKind) -> frozenset[int]:
    return frozenset(each.value for each in kinds)


_TRANSPARENT = _ids(CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL)
_NAMELESS = _ids(CursorKind.MACRO_INSTANTIATION, CursorKind.INCLUSION_DIRECTIVE)
_LEAVES = _ids(CursorKind.MACRO_DEFINITION, CursorKind.ENUM_CONSTANT_DECL)
_CLASSES = _ids(*libclang.CLASSES)
_ENUM = CursorKind.ENUM_DECL.value
_VARIABLE_TEMPLATE = CursorKind.UNEXPOSED_DECL.value  # libclang has no kind of its own for it.
_STANDARD_NAMESPACES = ("std", "__gnu_cxx")


class Declarations(Mapping[str, list[Cursor]]):
    """The members of a class or a function, or a unit's macros and all that its namespaces hold.

    The constants of an enum count as members of its scope. The standard library's namespaces are
    left out.
    """

    def __init__(self, scope: Cursor) -> None:
        self._scope = scope
        self._by_name: dict[str, list[Cursor]] = {}
        self._in_order: list[Cursor] = []
        is_function = scope.kind in libclang.FUNCTIONS
        libclang.visit(scope, self._visit_code if is_function else self._visit)

    def _visit(self, cursor: Cursor, *_: object) -> int:
        kind = cursor._kind_id
        if kind in _NAMELESS:
            return libclang.CONTINUE
        name = own_name(cursor)
        if kind in _TRANSPARENT and not (name and kind == _VARIABLE_TEMPLATE):
            return libclang.CONTINUE if name in _STANDARD_NAMESPACES else libclang.RECURSE
        self._by_name.setdefault(name, []).append(cursor)
        if kind not in _LEAVES:
            self._in_order.append(cursor)
        return libclang.RECURSE if kind == _ENUM else libclang.CONTINUE

    def _visit_code(self, cursor: Cursor, *_: object) -> int:
        if libclang.is_declaration(cursor):
            self._visit(cursor)
        return libclang.CONTINUE if cursor._kind_id in _CLASSES else libclang.RECURSE

    def __getitem__(self, name: str) -> list[Cursor]:
        return libclang.adopted(self._by_name[name], self._scope)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    @cached_property
    def _by_file(self) -> dict[int | None, list[Cursor]]:
        found: dict[int | None, list[Cursor]] = {}
        for cursor in self._in_order:
            found.setdefault(libclang.file_of(cursor), []).append(cursor)
        return found

    @property
    def files(self) -> list[int]:
        """The handles of the files that have any of the types, variables or functions."""
        return list(filter(None, self._by_file))

    def in_file(self, handle: int) -> list[Cursor]:
        return libclang.adopted(self._by_file[handle], self._scope)
