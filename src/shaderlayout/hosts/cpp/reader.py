"""From a file and a name to the type's layouts, in every way that the project compiles the file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Error, InputError, NotFoundError, Span, codes, limits
from shaderlayout.hosts.cpp.builds import Build, Builds
from shaderlayout.hosts.cpp.inputs import includes_in, note_compiled_files
from shaderlayout.hosts.cpp.preambles import Interests
from shaderlayout.hosts.cpp.project import Project, project_root
from shaderlayout.hosts.cpp.undecided import Budget, relevant_flags, require_decided
from shaderlayout.hosts.host_type import HostType, Sources, StructSummary, Toolchain, shown_path
from shaderlayout.system import disk
from shaderlayout.system.recording import Remembered, is_recording, remember
from shaderlayout.system.text_files import read_bytes

if TYPE_CHECKING:
    from shaderlayout.hosts.cpp.flags import Flags
    from shaderlayout.hosts.cpp.invocation import Compilation
    from shaderlayout.hosts.cpp.naming import TypeName
    from shaderlayout.hosts.cpp.parsing import Parser, Reading
    from shaderlayout.shader.attribute_tables import AttributeTable

_SOURCES_TRIED = 4


class Reader:
    """Reads C and C++ types. One serves any number of files and names, and holds every cache."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._roots: dict[str, str] = {}
        self._parsers: dict[str, Parser] = {}
        self._builds: dict[tuple[str, Toolchain], Builds] = {}
        self._inputs: dict[tuple[str, Builds], Remembered[None]] = {}

    @disk.reading_only(includes_in)
    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        """Every struct that a file defines, even those that `read` refuses."""
        path, parser, builds = self._open(path, toolchain)
        for build in [*builds.including(path)[:_SOURCES_TRIED], *builds.alone(path)[:1]]:
            found = parser.structs(build.compilation, path)
            if found is not None:
                return found
        return []

    @disk.reading_only(includes_in)
    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """One `HostType` for each layout that a type has among the builds that include its file."""
        from shaderlayout.hosts.cpp.naming import parse_type_name

        type_name = parse_type_name(name, path)
        path, parser, builds = self._open(path, toolchain)
        try:
            readings = list(_Search(parser, builds, path, type_name).readings())
        except RecursionError:
            raise limits.NESTING.error(Span(shown_path(path))) from None
        distinct: dict[object, HostType] = {}
        for build, reading in readings:
            is_plain = len(readings) == 1 and build.description == shown_path(path)
            host = reading.host._replace(configuration=None if is_plain else build.description)
            read = partial(parser.read, path=path, name=type_name)
            for each in _under_open_choices(host, build.compilation, reading.open_choices, read):
                distinct.setdefault(each.layout, each)
        return list(distinct.values())

    @disk.reading_only(includes_in)
    def attribute_tables(
        self, path: str, name: str, toolchain: Toolchain, host: HostType | None
    ) -> list[AttributeTable]:
        """The Direct3D and Vulkan tables in a type's file and in those that include it."""
        from shaderlayout.hosts.cpp.attribute_tables import TableReader

        real, parser, _ = self._open(path, toolchain)
        place = host and str(host.declaration.span)
        names = [each.name for each in self.structs(path, toolchain) if str(each.span) == place]

        def size_of(file: str, other: str) -> int:
            return self.read(file, other, toolchain)[0].layout.size

        names.append(name.replace(".", "::"))
        tables = TableReader(parser.project, real, host, names, size_of).tables()
        return [each for each in tables if host or each.name == name]

    def _open(self, path: str, toolchain: Toolchain) -> tuple[str, Parser, Builds]:
        from shaderlayout.hosts.cpp.parsing import Parser

        real = disk.real_path(path) if "\0" not in path else path
        if self._sources.source(real) is None:
            read_bytes(path)  # This raises the error that says why.
            raise InputError(codes.FILE_UNREADABLE, "this is not a regular file", Span(path))
        folder = os.path.dirname(real)
        if folder not in self._roots:
            self._roots[folder] = project_root(real)
        root = self._roots[folder]
        if root not in self._parsers:
            self._parsers[root] = Parser(Project(root, self._sources))
        if (root, toolchain) not in self._builds:
            self._builds[root, toolchain] = Builds(self._parsers[root].project, toolchain)
        parser, builds = self._parsers[root], self._builds[root, toolchain]
        if is_recording():
            if (real, builds) not in self._inputs:
                note_inputs = partial(_note_inputs, real, parser.project, builds)
                self._inputs[real, builds] = remember(note_inputs)
            self._inputs[real, builds].use()
        return real, parser, builds


def _under_open_choices(
    host: HostType,
    compilation: Compilation,
    choices: list[Flags],
    read: Callable[[Compilation], Reading],
) -> list[HostType]:
    """A type, and its other layouts under what an absent library leaves open."""
    others = []
    for choice in choices:
        other = read(compilation._replace(flags=compilation.flags.then(choice))).host
        if other.layout != host.layout:
            words = " ".join(f"-D{name}={value}" for name, value in choice.macros)
            others.append(other.in_configuration(words, is_open=True))
    usual = host.in_configuration("the library's defaults", is_open=True)
    return [usual, *others] if others else [host]


def _note_inputs(path: str, project: Project, builds: Builds) -> None:
    """Note the files of every build that a type in this file may be read in."""
    for builds_of in (builds.including, builds.alone):
        with suppress(Error):  # It is raised again if those builds are needed.
            note_compiled_files(project, (build.compilation for build in builds_of(path)))


class _Search:
    """Reads one type in as few builds as will show all its layouts."""

    def __init__(self, parser: Parser, builds: Builds, path: str, name: TypeName) -> None:
        self._parser = parser
        self._builds = builds
        self._path = path
        self._name = name
        self._absent: NotFoundError | None = None
        self._budget = Budget()

    def readings(self) -> Iterator[tuple[Build, Reading]]:
        builds = self._builds.including(self._path)
        # A name that is not in the file may be misspelt, and is not worth parsing every source.
        is_in_file = all(map(self._parser.project.text(self._path).has, self._name.path[-1:]))
        tried = builds if is_in_file else builds[:_SOURCES_TRIED]
        first = next(filter(None, map(self._read, tried)), None)
        if first is None:
            builds = self._builds.alone(self._path)
            first = next(filter(None, map(self._read_in_either_language, builds)), None)
        if first is None:
            assert self._absent is not None
            raise self._absent
        yield first
        build, reading = first
        if others := [each for each in builds if self._may_differ(each, build)]:
            yield from self._other_readings(build, reading.interests, others)

    def _may_differ(self, one: Build, other: Build) -> bool:
        if one.undecided != other.undecided:
            return True
        mine, theirs = one.compilation, other.compilation
        if mine._replace(language="") == theirs._replace(language=""):
            return False
        first_like = self._builds.preambles.first_like
        return first_like(mine, self._path) != first_like(theirs, self._path)

    def _other_readings(
        self, first: Build, interests: Interests, builds: list[Build]
    ) -> Iterator[tuple[Build, Reading]]:
        """Read one build for each fingerprint. Each reading may widen the interests."""
        done, waiting = [first], list(builds)
        while waiting:
            compilations = [build.compilation for build in done + waiting]
            of_text = self._builds.preambles.fingerprints(compilations, self._path, interests)
            of_settings = relevant_flags(done + waiting, interests)
            prints = list(zip(of_text, of_settings, strict=True))
            known, widened = set(prints[: len(done)]), interests
            for build, fingerprint in zip(list(waiting), prints[len(done) :], strict=True):
                if fingerprint not in known:
                    known.add(fingerprint)
                    done.append(build)
                    waiting.remove(build)
                    if found := self._read(build):
                        widened = widened.union(found[1].interests)
                        yield found
            if widened == interests:
                break
            interests = widened

    def _read_in_either_language(self, build: Build) -> tuple[Build, Reading] | None:
        other = self._builds.in_other_language(build)
        try:
            found = self._read(build)
        except InputError as error:
            try:
                found = self._read(other) if other else None
            except Error:
                found = None
            if found is None:
                raise error from None
        return found or (self._read(other) if other else None)

    def _read(self, build: Build) -> tuple[Build, Reading] | None:
        """`None` if this build does not have the type, as when an `#if` leaves its header out."""
        try:
            reading = self._parser.read(build.compilation, self._path, self._name)
        except Error as error:
            if isinstance(error, NotFoundError) and error.code == codes.UNKNOWN_TYPE:
                self._absent = self._absent or error
                return None
            if build.description != shown_path(self._path):
                notes = (*error.diagnostic.notes, f"the file was read as for {build.description}")
                error.diagnostic = replace(error.diagnostic, notes=notes)
            raise
        require_decided(
            self._parser, self._builds, build, self._path, self._name, reading, self._budget
        )
        return build, reading
