"""A parsed translation unit: its files, its errors, and the headers that it lacked."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.cpp import compilers, libclang, stand_ins
from shaderlayout.hosts.cpp.declarations import Declarations
from shaderlayout.hosts.cpp.inputs import note_clangs_search
from shaderlayout.hosts.cpp.invocation import Compilation, Texts, build_invocation
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, cindex
from shaderlayout.hosts.cpp.source_text import Directive, SourceText
from shaderlayout.hosts.host_type import shown_path
from shaderlayout.system.paths import is_within
from shaderlayout.system.recording import is_recording

_RECORD_MACROS, _SKIP_FUNCTION_BODIES, _KEEP_GOING = 0x01, 0x40, 0x200
_INCOMPLETE = 0x02  # Clang then omits its last step, which instantiates the bodies of functions.
_NOT_FOUND = re.compile(r"'(.*)' file not found(?!.*use \"quotes\")")
# After these, clang goes on with a guess or with nothing, where the real build would not have to.
_WARNINGS_THAT_COUNT = ("-Wimplicit-int", "-Wignored-pragmas")
_NOTE_THAT_COUNTS = re.compile(r"in instantiation of (?:template|member) class|previous definition")
_GNU_LIBRARY = re.compile(r"/include/(?:[\w-]+/)?c\+\+/")
_BUNDLED = os.path.join(os.path.dirname(cindex.Config.libcxx_dir), "")


class Place(NamedTuple):
    file: SourceText
    offset: int


class Problem(NamedTuple):
    """An error of clang's. `related` are the other declarations that it casts doubt on."""

    place: Place
    message: str
    related: tuple[Place, ...] = ()


class MissingHeader(NamedTuple):
    name: str
    is_quoted: bool
    place: Place


class Options(NamedTuple):
    """How much is parsed. `appended` is code that follows the source."""

    has_whole_library: bool = False
    has_function_bodies: bool = False
    appended: str = ""


@lru_cache(maxsize=4096)
def _is_toolchain(path: str) -> bool:
    return path.startswith(_BUNDLED) or bool(_GNU_LIBRARY.search(path))


class Unit:
    def __init__(self, compilation: Compilation, texts: Texts, options: Options) -> None:
        self.compilation = compilation
        self.project = texts.project
        self.options = options
        bundled = cindex.Config.libcxx_dir if options.has_whole_library else None
        invocation = build_invocation(compilation, texts, bundled, options.appended)
        self.library = invocation.library
        self._in_memory = invocation.files
        self._files: dict[int, SourceText] = {}
        self._chains: dict[SourceText, list[Place]] = {}
        self._orders: dict[SourceText, list[int]] = {}
        self._is_skipped: dict[Place, bool] = {}
        self._members: dict[Cursor, Declarations] = {}
        parsing = _RECORD_MACROS | _INCOMPLETE | _KEEP_GOING
        if not options.has_function_bodies:
            parsing |= _SKIP_FUNCTION_BODIES
        try:
            self._unit = cindex.Index.create().parse(
                invocation.main, invocation.arguments, list(invocation.files.items()), parsing
            )
        except cindex.TranslationUnitLoadError:
            message = f"clang cannot parse the file for the target `{compilation.target}`"
            hint = "check `--target`, and the flags that depend on it"
            raise self._unusable(message, hint) from None
        except cindex.LibclangError as error:
            hint = "reinstall the package `libclang-ng`"
            raise self._unusable(f"cannot load libclang: {error}", hint) from None
        self.main = SourceText(invocation.main, invocation.files[invocation.main].decode())
        self.pointer_size = libclang.pointer_size(self._unit)
        self.memory_used = libclang.memory_used(self._unit)
        self.problems: list[Problem] = []
        self.missing_headers: list[MissingHeader] = []
        for diagnostic in libclang.diagnostics(self._unit):
            self._collect(diagnostic)
        if is_recording():
            read = [libclang.file_name(handle) for handle, _ in libclang.inclusions(self._unit)]
            missing = filter(None, (_NOT_FOUND.match(each.message) for each in self.problems))
            note_clangs_search(invocation, read, [found[1] for found in missing])

    def _unusable(self, message: str, hint: str) -> InputError:
        span = Span(shown_path(self.compilation.source))
        return InputError(codes.HOST_COMPILE_ERROR, message, span, help=hint)

    def _collect(self, diagnostic: libclang.Diagnostic) -> None:
        is_error, message = diagnostic.is_error, diagnostic.message
        if not is_error and diagnostic.option not in _WARNINGS_THAT_COUNT:
            return
        place = self.place(diagnostic.location)
        if place is None:
            if not is_error:
                return
            if not self.problems:
                raise self._unusable(f"clang refuses the flags: {message}", "correct the flags")
            place = self.problems[-1].place  # Clang lost its place in recovering from that one.
        if not is_error and "pragma" in diagnostic.option and "pack" not in message:
            return
        # The candidates of a failed call come last, and may be hundreds.
        context = takewhile(
            lambda note: not note.message.startswith("candidate"), libclang.notes(diagnostic)
        )
        notes = (note for note in context if _NOTE_THAT_COUNTS.match(note.message))
        related = filter(None, (self.place(note.location) for note in notes))
        self.problems.append(Problem(place, message, tuple(related)))
        if (found := _NOT_FOUND.match(message)) and not self.is_toolchain(place.file):
            is_quoted = place.file.text[place.offset : place.offset + 1] == '"'
            self.missing_headers.append(MissingHeader(found[1], is_quoted, place))

    def _file(self, handle: int) -> SourceText:
        if handle not in self._files:
            path = self.project.real_path(libclang.file_name(handle))
            if path == self.main.path:
                self._files[handle] = self.main
            elif path in self._in_memory and not self.project.sources.files.is_file(path):
                self._files[handle] = SourceText(
                    path, self._in_memory[path].decode(errors="replace")
                )
            else:
                self._files[handle] = self.project.text(path)
        return self._files[handle]

    def place(self, location: Any) -> Place | None:
        """A place in a file. Code that a macro made is where the macro was used."""
        handle, line, column = libclang.position(location)
        if handle is None:
            return None
        file = self._file(handle)
        return Place(file, file.offset(line, column))

    def place_of(self, cursor: Cursor) -> Place | None:
        return self.place(libclang.location(cursor))

    def span(self, place: Place, name: str | None = None) -> Span:
        file, offset = place
        if file is self.main:
            return Span(shown_path(self.compilation.source))
        word = file.word_at(offset) if name is None else name
        return self.project.sources.span(file.path, file.line_at(offset), word)

    def is_toolchain(self, file: SourceText) -> bool:
        """Whether a file belongs to clang or to a whole C++ library."""
        return _is_toolchain(file.path)

    def is_library(self, file: SourceText) -> bool:
        """Whether a file is the toolchain's or a stand-in."""
        return self.is_toolchain(file) or is_within(file.path, stand_ins.FOLDER)

    def in_project(self, place: Place) -> Place:
        """A place, or if it is in a library, the project's `#include` that leads there."""
        project = self.project
        for each in self.include_chain(place):
            path = each.file.path
            is_own = is_within(path, project.root) and not project.is_vendored(path)
            if is_own and not self.is_library(each.file):
                return each
        return place

    @cached_property
    def inclusions(self) -> dict[SourceText, list[Place]]:
        """Each file that was read, with the `#include` lines that brought it in."""
        found: dict[SourceText, list[Place]] = {self.main: []}
        for handle, location in libclang.inclusions(self._unit):
            if place := self.place(location):
                found.setdefault(self._file(handle), []).append(place)
        return found

    @cached_property
    def own_files(self) -> list[SourceText]:
        """The files that were read, apart from the toolchain's."""
        return [file for file in self.inclusions if not self.is_toolchain(file)]

    @cached_property
    def project_files(self) -> list[SourceText]:
        """The files that were read, apart from those of any library."""
        return [file for file in self.own_files if self.in_project(Place(file, 0)).file is file]

    @cached_property
    def tests_a_macro_of_a_stand_in(self) -> bool:
        """Whether the project's own files test a macro that a stand-in may lack."""
        conditionals = (each for file in self.project_files for each in file.conditionals)
        tested = {macro for each in conditionals for macro in each.macros}
        return any(re.fullmatch(s.macros, macro) for s in self.stand_ins_used for macro in tested)

    @cached_property
    def definitions(self) -> dict[str, list[tuple[SourceText, Directive]]]:
        """Each macro's `#define` and `#undef` lines in `own_files`, reached or not."""
        found: dict[str, list[tuple[SourceText, Directive]]] = {}
        for file in self.own_files:
            for macro, directives in file.definitions.items():
                found.setdefault(macro, []).extend((file, each) for each in directives)
        return found

    @cached_property
    def used_namespaces(self) -> set[str]:
        """The namespaces in the `using namespace` directives of `own_files`."""
        return set().union(*(file.used_namespaces for file in self.own_files))

    @cached_property
    def names_a_compiler(self) -> bool:
        """Whether the project's own files name a macro such as `__clang__`."""
        return any(compilers.COMPILER_MACRO.search(file.text) for file in self.project_files)

    def include_chain(self, place: Place) -> list[Place]:
        """A place, and the `#include` lines through which its file was first reached."""
        return [place, *self._includers(place.file)]

    def _includers(self, file: SourceText) -> list[Place]:
        if file not in self._chains:
            chain = [Place(file, -1)]
            while (lines := self.inclusions.get(chain[-1].file)) and lines[0] not in chain:
                chain.append(lines[0])
            self._chains[file] = chain[1:]
        return self._chains[file]

    def order(self, place: Place) -> list[int]:
        """A key that sorts places as the preprocessor meets them."""
        if place.file not in self._orders:
            lines = self._includers(place.file)
            self._orders[place.file] = [each.offset for each in reversed(lines)]
        return [*self._orders[place.file], place.offset]

    @cached_property
    def stand_ins_used(self) -> dict[stand_ins.StandIn, Place]:
        by_path = {each.path: each for each in stand_ins.ALL}
        return {by_path[f.path]: Place(f, 0) for f in self.inclusions if f.path in by_path}

    @cached_property
    def skipped(self) -> dict[SourceText, list[range]]:
        """The text of the branches that the preprocessor did not take."""
        found: dict[SourceText, list[range]] = {}
        for extent in libclang.skipped_ranges(self._unit):
            start, end = self.place(extent.start), self.place(extent.end)
            if start and end:
                first = start.offset + 1  # The line that starts the branch is not skipped.
                found.setdefault(start.file, []).append(range(first, end.offset))
        return found

    @cached_property
    def skipped_declarations(self) -> list[tuple[Place, set[str]]]:
        """The skipped branches of `own_files` that seem to declare anything, with the names."""
        return [
            (Place(file, branch.start), names)
            for file in self.own_files
            for branch in self.skipped.get(file, ())
            if (names := file.names_declared_in(branch))
        ]

    def is_skipped(self, place: Place) -> bool:
        """Whether the preprocessor skipped a place each time that it read the file."""
        if place not in self._is_skipped:
            count = sum(place.offset in each for each in self.skipped.get(place.file, ()))
            self._is_skipped[place] = count >= max(len(self.inclusions.get(place.file, ())), 1)
        return self._is_skipped[place]

    @cached_property
    def globals(self) -> Declarations:
        return Declarations(self._unit.cursor)

    def globals_in(self, is_wanted: Callable[[SourceText], bool]) -> Iterator[Cursor]:
        """The types, variables and functions that some files declare in a namespace."""
        for handle in self.globals.files:
            if is_wanted(self._file(handle)):
                yield from self.globals.in_file(handle)

    def is_macro(self, name: str) -> bool:
        return any(each.kind == CursorKind.MACRO_DEFINITION for each in self.globals.get(name, ()))

    def members(self, scope: Cursor) -> Declarations:
        """All that a class or a function declares."""
        if scope not in self._members:
            self._members[scope] = Declarations(scope)
        return self._members[scope]

    def cursor_at(self, place: Place) -> Cursor | None:
        line = place.file.line_at(place.offset)
        column = place.offset - place.file.offset(line, 1) + 1
        location = self._unit.get_location(place.file.path, (line, column))
        return cindex.Cursor.from_location(self._unit, location)
