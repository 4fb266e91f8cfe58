"""The type that a user's name selects, such as `Boid`, `Game::Flock::Boid` or `Pair<float>`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import NotFoundError, Span, UsageError, codes
from shaderlayout.diagnostics.wording import choices_hint, did_you_mean
from shaderlayout.hosts.csharp import nodes
from shaderlayout.hosts.csharp.meanings import (
    LibraryType,
    Place,
    SourceType,
    UnknownNameError,
)
from shaderlayout.hosts.csharp.names import Resolver
from shaderlayout.hosts.csharp.projects import Assembly, Workspace
from shaderlayout.hosts.csharp.syntax import File, Part
from shaderlayout.hosts.host_type import shown_path
from shaderlayout.hosts.type_names import ambiguous_type

if TYPE_CHECKING:
    from tree_sitter import Node


class TypeName:
    """The end of a type's full name."""

    def __init__(self, text: str, file: File) -> None:
        self.text = text
        self._file = file
        dotted = text.removeprefix("global::").replace("::", ".").replace("+", ".")
        if (node := nodes.parse_type(dotted)) is None:
            message = f"`{text}` is not the name of a type"
            raise UsageError(codes.UNKNOWN_TYPE, message, Span(shown_path(file.path)))
        self._node = node
        self._segments: list[tuple[str, list[Node]]] = [
            nodes.simple_name(each) for each in nodes.name_segments(node)
        ]
        self._path = tuple(name for name, _ in self._segments)

    def select(
        self, resolver: Resolver, workspace: Workspace, assembly: Assembly
    ) -> SourceType | None:
        """The type in the file, or else in its project. `None` if `#if` leaves it out."""
        parts = self._declarations([self._file], resolver, assembly)
        if not parts:
            paths = assembly.index.declaring.get(self._path[-1], ())
            parts = self._declarations(
                dict.fromkeys(map(workspace.file, paths)), resolver, assembly
            )
        active = [part for part in parts if resolver.is_active(part.file, part.position, assembly)]
        if not active:
            return None
        types = {self._instance(part, resolver, assembly): None for part in active}
        if len(types) > 1:
            candidates = [(type.name, type.parts[0].span) for type in types]
            raise ambiguous_type(self.text, candidates, shown_path(self._file.path))
        return next(iter(types))

    def library_type(self, resolver: Resolver, assembly: Assembly) -> LibraryType | None:
        """The number or library struct that the name means beside the file's first type."""
        parts = (
            part for each in resolver.tree(self._file, assembly).parts.values() for part in each
        )
        if (part := next(parts, None)) is None:
            return None
        try:
            type = resolver.type(self._node, Place(part.scope, assembly))
        except UnknownNameError:
            return None
        return type if isinstance(type, LibraryType) else None

    def not_found(self) -> NotFoundError:
        parts = [part for each in self._file.default_tree.parts.values() for part in each]
        names = {part.full_name: part.name for part in parts if part.kind == "struct"}
        is_declared = any(map(self._matches, parts))
        notes = ("`#if` or `#error` leaves it out of every configuration",) if is_declared else ()
        span = Span(shown_path(self._file.path))
        hint = did_you_mean(self._path[-1], names.values()) or choices_hint(self.text, names)
        message = f"there is no type `{self.text}`"
        return NotFoundError(codes.UNKNOWN_TYPE, message, span, notes=notes, help=hint)

    def _declarations(
        self, files: Iterable[File], resolver: Resolver, assembly: Assembly
    ) -> list[Part]:
        """A name in full wins over those that only end in it, and so does the right arity."""
        parts: list[Part] = []
        for file in files:
            tree = resolver.tree(file, assembly)
            tree.require_intact_name(self._path[-1])
            parts += filter(self._matches, tree.parts.get(self._path[-1], ()))
        arity = len(self._segments[-1][1])
        parts = [part for part in parts if len(part.type_parameters) == arity] or parts
        return [part for part in parts if part.path == self._path] or parts

    def _matches(self, part: Part) -> bool:
        return part.path[-len(self._path) :] == self._path

    def _instance(
        self, part: Part, resolver: Resolver, assembly: Assembly, depth: int = 1
    ) -> SourceType:
        outer = self._instance(part.outer, resolver, assembly, depth + 1) if part.outer else None
        type = resolver.declared_by(part, assembly, outer)
        given = self._segments[-depth][1] if depth <= len(self._segments) else []
        if not given or [nodes.text(each) for each in given] == part.type_parameters:
            return type
        if len(given) != len(part.type_parameters):
            message = f"`{self.text}` has the wrong number of type arguments for `{part.full_name}`"
            raise NotFoundError(codes.UNKNOWN_TYPE, message, part.span)
        place = Place(part.scope, assembly, outer, part.outer)
        return replace(type, arguments=tuple(resolver.type(each, place) for each in given))
