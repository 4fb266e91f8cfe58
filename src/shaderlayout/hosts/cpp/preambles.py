"""Telling, without parsing, which sources must see a type in the same way.

A hundred sources may include one header. Each gets a *fingerprint*: its flags and what its text
does above the header, as far as either concerns the names that the type depends on. Only one source
for each fingerprint is parsed. Conditionals are not evaluated, but are a part of the fingerprint.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from shaderlayout.hosts.cpp import compilers, missing_headers, stand_ins
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.invocation import Compilation
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.hosts.cpp.source_text import Directive, Include, SourceText, words


class Interests(NamedTuple):
    """What one type depends on: words, the types and constants among them, and their files."""

    names: frozenset[str]
    declared_names: frozenset[str]
    paths: frozenset[str]
    undefined_macros: frozenset[str]

    def union(self, other: Interests) -> Interests:
        return Interests(*(mine | theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(eq=False)
class _Piece:
    """A file's text between two `#include`s.

    `include` follows it, under the `#if` lines `tests`, and means the file `header`.
    """

    file: SourceText
    start: int
    end: int
    include: Include | None = None
    header: str | None = None
    tests: tuple[str, ...] = ()

    @cached_property
    def definitions(self) -> list[tuple[str, Directive]]:
        """The piece's `#define` and `#undef` lines, each after its macro."""
        directives = self.file.directives
        first = bisect_left(directives, self.start, key=attrgetter("start"))
        end = bisect_left(directives, self.end, key=attrgetter("start"))
        return [(each.macro, each) for each in directives[first:end] if each.macro]

    @cached_property
    def code_so_far(self) -> str:
        return " ".join(self.file.code[: self.end].split())


class _Visit(NamedTuple):
    """One inclusion of a file. `includers` end in the `#include`s that lead to it, outermost first.

    `end` is the number of pieces that have been met at the file's end.
    """

    includers: tuple[_Piece, ...]
    end: int


class _Walk:
    """The pieces that a compilation meets, in order, and the `#if` lines that lead to each.

    A file is visited when it is first included, and if that was under a condition, once more when
    it is surely included.
    """

    def __init__(self, starts: list[str], pieces_of: Callable[[str], list[_Piece]]) -> None:
        self.pieces: list[_Piece] = []
        self.conditions: list[tuple[str, ...]] = []
        self.visits: dict[str, list[_Visit]] = {}
        self._pieces_of = pieces_of
        self._is_certain: dict[str, bool] = {}
        for path in starts:
            self._visit(path, (), ())

    def _visit(self, path: str, conditions: tuple[str, ...], includers: tuple[_Piece, ...]) -> None:
        if path in self._is_certain and (self._is_certain[path] or conditions):
            return
        self._is_certain[path] = not conditions
        for piece in self._pieces_of(path):
            self.pieces.append(piece)
            self.conditions.append(conditions)
            if piece.header is not None:
                self._visit(piece.header, conditions + piece.tests, (*includers, piece))
        self.visits.setdefault(path, []).append(_Visit(includers, len(self.pieces)))


@dataclass(eq=False)
class _Preamble:
    """The start of a walk, up to the end of a header's last visit."""

    walk: _Walk
    visits: list[_Visit]

    @property
    def pieces(self) -> list[_Piece]:
        return self.walk.pieces[: self.visits[-1].end]

    @cached_property
    def code(self) -> str:
        """All the code that the including files have above their `#include`s."""
        includers = dict.fromkeys(each for visit in self.visits for each in visit.includers)
        return " ".join(filter(None, (each.code_so_far for each in includers)))


def _tests(directive: Directive) -> tuple[str, ...]:
    """The `#if`, `#elif` and `#else` lines that lead to a directive."""
    return tuple(
        f"{line.keyword} {line.argument}"
        for conditional in directive.conditions
        for line in conditional.branches
        if line.start < directive.start
    )


class Preambles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._pieces: dict[Hashable, Callable[[str], list[_Piece]]] = {}
        self._walks: dict[tuple[object, ...], _Walk] = {}
        self._preambles: dict[tuple[_Walk, str], _Preamble] = {}
        self._first_like: dict[tuple[Compilation, str], Compilation] = {}
        self._by_text: dict[Hashable, Compilation] = {}

    def reaches(self, compilation: Compilation, header: str) -> bool:
        return self._preamble(compilation, header) is not None

    def first_like(self, compilation: Compilation, header: str) -> Compilation:
        """The first one asked about that has the same flags, and the same text up to a header."""
        if (compilation, header) not in self._first_like:
            key = compilation[1:], header, self._text(compilation, header)
            self._first_like[compilation, header] = self._by_text.setdefault(key, compilation)
        return self._first_like[compilation, header]

    def _text(self, compilation: Compilation, header: str) -> Hashable:
        """The preamble in a form that does not tell which source it is from."""
        source = self._project.text(compilation.source)
        preamble = self._preamble(compilation, header)
        if preamble is None or compilation.source == header:
            return source
        end = max((piece.end for piece in preamble.pieces if piece.file is source), default=0)
        pieces = tuple(piece for piece in preamble.pieces if piece.file is not source)
        return pieces, source.without_comments[:end].strip(), os.path.splitext(source.path)[1]

    def fingerprints(
        self, compilations: Sequence[Compilation], header: str, interests: Interests
    ) -> list[Hashable]:
        preambles = [self._preamble(each, header) for each in compilations]
        all_flags = {each.flags for each in compilations}
        macros = {macro for each in all_flags for macro in each.macros}
        needed = [self._project.text(path) for path in interests.paths]
        while True:  # What one source defines a macro as, or under, is of interest in all.
            events = _Events(interests, needed)
            found = {each: events.of_preamble(each) for each in set(preambles)}
            names = interests.names | events.words
            names |= {word for name, text in macros if name in names for word in words(text or "")}
            if names == interests.names:
                break
            interests = interests._replace(names=names)
        tests_compiler = any(map(compilers.COMPILER_MACRO.fullmatch, names))
        relevant = {each: _relevant_flags(each, names) for each in all_flags}
        return [
            (
                relevant[each.flags],
                each.language,
                each.target,
                tests_compiler and compilers.is_clang(each.flags, each.target),
                found[preamble],
            )
            for each, preamble in zip(compilations, preambles, strict=True)
        ]

    def _preamble(self, compilation: Compilation, header: str) -> _Preamble | None:
        """`None` if the header is never included."""
        walk = self._walk(compilation.source, compilation.flags)
        if header in walk.visits and (walk, header) not in self._preambles:
            self._preambles[walk, header] = _Preamble(walk, walk.visits[header])
        return self._preambles.get((walk, header))

    def _walk(self, source: str, flags: Flags) -> _Walk:
        """A source's configurations mostly share one, and so do all its headers."""
        key = source, flags.forced_includes, flags.search_path
        if key not in self._walks:
            if flags.search_path not in self._pieces:
                self._pieces[flags.search_path] = cache(partial(_pieces, self._project, flags))
            starts = [*self._project.forced_includes(source, flags), source]
            self._walks[key] = _Walk(starts, self._pieces[flags.search_path])
        return self._walks[key]


def _pieces(project: Project, flags: Flags, path: str) -> list[_Piece]:
    file, start, pieces = project.text(path), 0, []
    for include, header in project.includes(path, flags):
        end = include.directive.start
        pieces.append(_Piece(file, start, end, include, header, _tests(include.directive)))
        start = end
    return [*pieces, _Piece(file, start, len(file.text))]


def _relevant_flags(flags: Flags, names: frozenset[str]) -> Flags:
    """The folders matter only through the files that they lead to."""
    macros = {name: text for name, text in flags.macros if name.partition("(")[0] in names}
    options = flags.options
    if "__OPTIMIZE__" not in names:
        options = tuple(each for each in options if not each.startswith("-O"))
    return replace(
        flags,
        compiler="",
        macros=tuple(sorted(macros.items())),
        options=options,
        quote_folders=(),
        folders=(),
        forced_includes=(),
    )


class _Events(dict[_Piece, tuple[Hashable, ...]]):
    """The things of interest in each piece."""

    def __init__(self, interests: Interests, needed: list[SourceText]) -> None:
        self._texts: set[str] = set()
        self._interests = interests
        self._namespaces = set().union(*(file.namespaces for file in needed))

    @property
    def words(self) -> set[str]:
        """The names that the events so far, and the conditions on them, mention."""
        return set(words(" ".join(self._texts)))

    def __missing__(self, piece: _Piece) -> tuple[Hashable, ...]:
        events = (
            tuple(self._of_directives(piece)) if piece.definitions or piece.file.packing else ()
        )
        if piece.include is None:
            events += tuple(self._of_file(piece.file))
        elif piece.header is None:
            events += tuple(self._of_missing(piece.include))
        self[piece] = events
        return events

    def of_preamble(self, preamble: _Preamble | None) -> Hashable:
        if preamble is None:
            return None
        events = list(map(self.__getitem__, preamble.pieces))
        found = list(
            zip(filter(None, events), compress(preamble.walk.conditions, events), strict=True)
        )
        self._texts.update(*(conditions for _, conditions in found))
        # A second `#include` of a library does nothing, but a second `#define` or `#pragma` may.
        firsts = dict.fromkeys(found)
        ordered = [each for each in found if isinstance(each[0][0], tuple)]
        return tuple(firsts), tuple(ordered), preamble.code

    def _of_directives(self, piece: _Piece) -> Iterator[Hashable]:
        file, interests = piece.file, self._interests
        directives = [each for macro, each in piece.definitions if macro in interests.names]
        if file.packing:
            directives = sorted(directives + file.packing_at(piece.end), key=attrgetter("start"))
        for directive in directives:
            event = directive.keyword, directive.argument, *_tests(directive)
            self._texts.update(event[1:])
            yield event

    def _of_file(self, file: SourceText) -> Iterator[Hashable]:
        if file.path in self._interests.paths or self._declares_a_namesake(file):
            yield file.path
        yield from sorted(file.used_namespaces & self._namespaces)

    def _declares_a_namesake(self, file: SourceText) -> bool:
        declared = file.names_declared_in(range(len(file.text)))
        return not self._interests.declared_names.isdisjoint(declared)

    def _of_missing(self, include: Include) -> Iterator[Hashable]:
        """What an `#include` of a header from outside the project may bring."""
        name, is_quoted, directive = include
        stand_in = stand_ins.for_header(name)
        if stand_in and stand_in not in stand_ins.SLOW:
            yield frozenset([stand_in.file, *_tests(directive)])
        elif missing_headers.may_set_packing(name):
            yield name
        elif not stand_ins.is_system_header(name):
            macros = sorted(self._interests.undefined_macros)
            yield from (
                each for each in macros if missing_headers.may_define(name, is_quoted, each)
            )
