"""Telling, without parsing, which sources must see a type in the same way.

A hundred sources may include one header. Each gets a *fingerprint*: its flags and what its text
does above the header, as far as either concerns the names that the type depends on. Only one source
for each fingerprint is parsed. Conditionals are not evaluated, but are a part of the fingerprint.
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    """A file's text between two `#include`s. `include` follows it, and means the file `header`."""

    file: SourceText
    start: int
    end: int
    include: Include | None = None
    header: str | None = None


@dataclass(eq=False)
class _Preamble:
    """The pieces that are met up to the end of a header, each with the `#if` lines that lead to it.

    `code` is all the code that the including files have above their `#include`s.
    """

    pieces: list[tuple[_Piece, tuple[str, ...]]]
    code: tuple[str, ...]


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
        self._pieces: dict[tuple[object, ...], list[tuple[_Piece, tuple[str, ...]]]] = {}
        self._preambles: dict[tuple[object, ...], _Preamble | None] = {}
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
        end = max((piece.end for piece, _ in preamble.pieces if piece.file is source), default=0)
        pieces = tuple(piece for piece, _ in preamble.pieces if piece.file is not source)
        return pieces, source.without_comments[:end].strip(), os.path.splitext(source.path)[1]

    def fingerprints(
        self, compilations: Sequence[Compilation], header: str, interests: Interests
    ) -> list[Hashable]:
        preambles = [self._preamble(each, header) or _Preamble([], ()) for each in compilations]
        macros = {macro for each in compilations for macro in each.flags.macros}
        needed = [self._project.text(path) for path in interests.paths]
        while True:  # What one source defines a macro as, or under, is of interest in all.
            events = _Events(interests, needed)
            distinct = {each: events.of_preamble(each) for each in dict.fromkeys(preambles)}
            found = [distinct[each] for each in preambles]
            names = interests.names | events.words
            names |= {word for name, text in macros if name in names for word in words(text or "")}
            if names == interests.names:
                break
            interests = interests._replace(names=names)
        tests_compiler = any(map(compilers.COMPILER_MACRO.fullmatch, names))
        return [
            (
                _relevant_flags(each.flags, names),
                each.language,
                each.target,
                tests_compiler and compilers.is_clang(each.flags, each.target),
                events,
            )
            for each, events in zip(compilations, found, strict=True)
        ]

    def _preamble(self, compilation: Compilation, header: str) -> _Preamble | None:
        """`None` if the header is never included. A source's configurations mostly share one."""
        source, flags = compilation.source, compilation.flags
        key = source, header, flags.forced_includes, *_search_path(flags)
        if key not in self._preambles:
            self._preambles[key] = self._walk(source, flags, header)
        return self._preambles[key]

    def _walk(self, source: str, flags: Flags, header: str) -> _Preamble | None:
        met: list[tuple[_Piece, tuple[str, ...]]] = []
        code: list[str] = []
        is_certain: dict[str, bool] = {}  # Whether each file was included under no condition.

        def visit(path: str, conditions: tuple[str, ...]) -> bool:
            """Tell whether the header has now surely been included."""
            if path in is_certain and (is_certain[path] or conditions):
                return False
            is_certain[path] = not conditions
            for piece, tests in self._pieces_of(path, flags):
                met.append((piece, conditions))
                was_met = header in is_certain
                is_done = piece.header is not None and visit(piece.header, conditions + tests)
                if path != header and (is_done or was_met != (header in is_certain)):
                    code.extend(piece.file.code[: piece.end].split())
                if is_done:
                    return True
            return path == header and not conditions

        for path in [*self._project.forced_includes(source, flags), source]:
            if visit(path, ()):
                break
        if header not in is_certain:
            return None
        last = max(n for n, (piece, _) in enumerate(met) if piece.file.path == header)
        return _Preamble(met[: last + 1], tuple(code))

    def _pieces_of(self, path: str, flags: Flags) -> list[tuple[_Piece, tuple[str, ...]]]:
        """A file's pieces, each with the conditions on the `#include` that follows it."""
        key = path, *_search_path(flags)
        if key not in self._pieces:
            file, start, pieces = self._project.text(path), 0, []
            for include, header in self._project.includes(path, flags):
                end = include.directive.start
                pieces.append(
                    (_Piece(file, start, end, include, header), _tests(include.directive))
                )
                start = end
            self._pieces[key] = [*pieces, (_Piece(file, start, len(file.text)), ())]
        return self._pieces[key]


def _search_path(flags: Flags) -> tuple[Hashable, ...]:
    return flags.quote_folders, flags.folders, flags.system_folders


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


class _Events:
    """The things of interest in a preamble. `words` collects the names that they mention."""

    def __init__(self, interests: Interests, needed: list[SourceText]) -> None:
        self.words: set[str] = set()
        self._interests = interests
        self._namespaces = set().union(*(file.namespaces for file in needed))
        self._known: dict[_Piece, tuple[Hashable, ...]] = {}

    def of_preamble(self, preamble: _Preamble) -> Hashable:
        found = []
        for piece, conditions in preamble.pieces:
            events = self._known.get(piece)
            if events is None:
                events = self._known[piece] = (*self._of_text(piece), *self._of_include(piece))
            if events:
                found.append((events, conditions))
                if conditions:
                    self.words.update(words(" ".join(conditions)))
        # A second `#include` of a library does nothing, but a second `#define` or `#pragma` may.
        firsts = dict.fromkeys(found)
        ordered = [each for each in found if isinstance(each[0][0], tuple)]
        return tuple(firsts), tuple(ordered), preamble.code

    def _of_text(self, piece: _Piece) -> Iterator[Hashable]:
        file, interests = piece.file, self._interests
        directives = [
            directive
            for name in file.definitions.keys() & interests.names
            for directive in file.definitions[name]
            if piece.start <= directive.start < piece.end
        ]
        for directive in sorted(directives + file.packing_at(piece.end), key=lambda d: d.start):
            event = directive.keyword, directive.argument, *_tests(directive)
            self.words.update(words(" ".join(event[1:])))
            yield event
        if piece.include is None:
            if file.path in interests.paths or self._declares_a_namesake(file):
                yield file.path
            yield from sorted(file.used_namespaces & self._namespaces)

    def _declares_a_namesake(self, file: SourceText) -> bool:
        declared = file.names_declared_in(range(len(file.text)))
        return not self._interests.declared_names.isdisjoint(declared)

    def _of_include(self, piece: _Piece) -> Iterator[Hashable]:
        """What an `#include` of a header from outside the project may bring."""
        if piece.include is None or piece.header is not None:
            return
        name, is_quoted, directive = piece.include
        stand_in = stand_ins.for_header(name)
        if stand_in and stand_in not in stand_ins.STANDARD:
            yield frozenset([stand_in.file, *_tests(directive)])
        elif missing_headers.may_set_packing(name):
            yield name
        elif not stand_ins.is_system_header(name):
            macros = sorted(self._interests.undefined_macros)
            yield from (
                each for each in macros if missing_headers.may_define(name, is_quoted, each)
            )
