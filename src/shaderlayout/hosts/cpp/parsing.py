"""Reading one type in one compilation, with as little parsing as settles it."""

import re
from collections import OrderedDict
from functools import cached_property
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Error, InputError, Span, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.hosts.cpp import absent_libraries, compilers, naming, soundness, stand_ins
from shaderlayout.hosts.cpp.conditions import Conditions
from shaderlayout.hosts.cpp.conversion import Converter
from shaderlayout.hosts.cpp.dependencies import Dependencies, Outlines
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.invocation import Compilation, Texts
from shaderlayout.hosts.cpp.libclang import Cursor
from shaderlayout.hosts.cpp.local_structs import LocalStruct
from shaderlayout.hosts.cpp.naming import TypeName
from shaderlayout.hosts.cpp.preambles import Interests
from shaderlayout.hosts.cpp.problem_index import ProblemIndex
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.hosts.cpp.source_text import SourceText
from shaderlayout.hosts.cpp.unit import Options, Place, Unit
from shaderlayout.hosts.host_type import HostType, StructSummary, shown_path
from shaderlayout.hosts.type_names import ambiguous_type, unknown_type

_UNDECLARED = re.compile("no (?:template|type) named(?!.*'std')|unknown type|use of undeclared")
_MOST_BYTES = 450 << 20  # For the units that are kept.
_BYTES_FOR_EACH_BYTE_OF_CLANGS = 2  # Clang does not count its copies of the text, or our indexes.
_LEAST_BYTES_OF_A_UNIT = 6 << 20


class _Parsed(NamedTuple):
    unit: Unit
    problems: ProblemIndex
    outlines: Outlines
    converter: Converter


class Reading:
    """A type in one compilation. What it rests on is worked out only if something is in doubt."""

    def __init__(self, parsed: _Parsed, cursor: Cursor, name: str) -> None:
        self._parsed = parsed
        self._cursor = cursor
        unit = parsed.unit
        self.has_whole_library = unit.options.has_whole_library
        paths: frozenset[str] = frozenset()
        self.open_choices: list[Flags] = []
        if soundness.needs_checking(unit, cursor):
            soundness.require_sound(
                unit, parsed.problems, name, self._dependencies, self._conditions
            )
            paths = self.interests.paths
            self.open_choices = absent_libraries.open_choices(unit, self._conditions)
        self.host = _with_stand_ins(parsed.converter.host_type(cursor), unit, paths)

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(self._parsed.unit, self._cursor, self._parsed.outlines)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self._parsed.unit, self._dependencies)

    @property
    def compiler_test(self) -> Span | None:
        """Where the project's own files test for a compiler, if the layout may rest on that."""
        unit = self._parsed.unit
        if not unit.names_a_compiler:
            return None
        own = set(unit.project_files)
        for file, part in self._conditions.texts():
            found = file in own and compilers.COMPILER_MACRO.search(
                file.text, part.start, part.stop
            )
            if found:
                return unit.span(Place(file, found.start()))
        return None

    @cached_property
    def interests(self) -> Interests:
        return Interests(
            frozenset(self._conditions.names),
            frozenset(self._dependencies.declared_names),
            frozenset(outline.file.path for outline in self._dependencies.outlines),
            frozenset(test.macro for test in self._conditions.undefined),
        )


class _NotInstantiated(Exception):
    """The name is an alias of a template that nothing uses, so clang has not laid it out."""

    def __init__(self, name: str) -> None:
        self.name = name


class Parser:
    """Parses a project's compilations, and keeps the latest."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._texts = Texts(project)
        self._parsed: OrderedDict[tuple[Compilation, Options], _Parsed] = OrderedDict()

    def structs(self, compilation: Compilation, path: str) -> list[StructSummary] | None:
        """A file's structs; `None` if the compilation does not include the file."""
        unit, file = self._parse(compilation, self._options(path)).unit, self.project.text(path)
        if file not in unit.inclusions:
            return None
        kept = naming.list_structs(unit, file)
        return kept + [_summary(unit, file, each) for each in _dropped_structs(unit, file, kept)]

    def read(self, compilation: Compilation, path: str, name: TypeName) -> Reading:
        try:
            return self._read(compilation, path, name)
        except _NotInstantiated as alias:
            return self._read(compilation, path, TypeName(name.text, expression=alias.name))

    def _read(self, compilation: Compilation, path: str, name: TypeName) -> Reading:
        """Read with stand-ins for the standard libraries, and if that fails, with whole ones."""
        options = self._options(path)._replace(appended=name.probe)
        quick = self._parse(compilation, options)
        file = self.project.text(path)
        try:
            return _read(quick, file, name)
        except InputError:
            if not quick.unit.stand_ins_used.keys() & stand_ins.SLOW:
                raise
        return _read(self._parse(compilation, options._replace(has_whole_library=True)), file, name)

    def _options(self, path: str) -> Options:
        return Options(has_function_bodies=bool(self.project.local_structs(path)))

    def _parse(self, compilation: Compilation, options: Options) -> _Parsed:
        key = compilation, options
        if key not in self._parsed:
            unit = Unit(compilation, self._texts, options)
            self._parsed[key] = _Parsed(unit, ProblemIndex(unit), Outlines(unit), Converter(unit))
            while len(self._parsed) > 2 and self._holds_too_much():
                self._parsed.popitem(last=False)
        self._parsed.move_to_end(key)
        return self._parsed[key]

    def _holds_too_much(self) -> bool:
        sizes = (
            _BYTES_FOR_EACH_BYTE_OF_CLANGS * each.unit.memory_used for each in self._parsed.values()
        )
        return sum(max(size, _LEAST_BYTES_OF_A_UNIT) for size in sizes) > _MOST_BYTES


def _read(parsed: _Parsed, file: SourceText, name: TypeName) -> Reading:
    unit = parsed.unit
    found = naming.find_type(unit, file, name) if file in unit.inclusions else []
    is_misspelt = any(
        problem.place.file is unit.main and _UNDECLARED.match(problem.message)
        for problem in (unit.problems if name.expression else ())
    )
    if not found or is_misspelt:
        raise _not_found(unit, file, name)
    if len(found) > 1:
        candidates = [(each.name, unit.span(each.place)) for each in found]
        raise ambiguous_type(name.text, candidates, shown_path(file.path))
    type = found[0].cursor.type.get_canonical()
    if name.path and type.get_size() < 0 < type.get_num_template_arguments():
        raise _NotInstantiated(found[0].name)
    if unit.is_toolchain(found[0].place.file):  # It is one of clang's own, such as `__m128`.
        raise _not_found(unit, file, name)
    return Reading(parsed, found[0].cursor, name.text)


def _with_stand_ins(host: HostType, unit: Unit, paths: frozenset[str]) -> HostType:
    """The host type, with the name of each stand-in among `paths` and a note on it."""
    titles, notes = [], []
    for stand_in, start in unit.stand_ins_used.items():
        if stand_in.path in paths and stand_in not in stand_ins.SLOW:
            span = unit.span(unit.in_project(start), "")
            message = f"the header was not found, so a stand-in gave the types of {stand_in.title}"
            titles.append(stand_in.title)
            notes.append(Diagnostic("note", codes.STAND_IN, message, span))
    return host._replace(stand_ins=tuple(titles), diagnostics=tuple(notes))


def _dropped_structs(unit: Unit, file: SourceText, kept: list[StructSummary]) -> list[LocalStruct]:
    """The local structs that clang left out, along with a broken statement or function."""
    written = (
        [each for each in unit.project.local_structs(file.path) if each.name]
        if unit.problems
        else []
    )
    lines = {each.span.line for each in kept}
    return [
        each
        for each in written
        if file.line_at(each.offset) not in lines and not unit.is_skipped(Place(file, each.offset))
    ]


def _summary(unit: Unit, file: SourceText, struct: LocalStruct) -> StructSummary:
    members = tuple((name, unit.span(Place(file, at))) for name, at in struct.members(file))
    return StructSummary(struct.name, unit.span(Place(file, struct.offset)), members)


def _not_found(unit: Unit, file: SourceText, name: TypeName) -> Error:
    """Why a name selects nothing: an error may have swallowed the type's declaration."""
    for problem in unit.problems:
        text, offset = problem.place
        if text is file and set(name.path[-1:]) & file.names_declared_in(file.statement_at(offset)):
            return soundness.refusal(unit, name.text, soundness.doubt_from(unit, problem))
    kept = naming.list_structs(unit, file)
    for struct in _dropped_structs(unit, file, kept) if file in unit.inclusions else ():
        if name.path[-1:] == (struct.name,):
            order = unit.order(Place(file, struct.offset))
            above = [each for each in unit.problems if unit.order(each.place) < order]
            cause = (above or unit.problems)[-1]
            return soundness.refusal(unit, name.text, soundness.doubt_from(unit, cause))
    known = [each.name for each in kept]
    missing = list(dict.fromkeys(header.name for header in unit.missing_headers))
    notes = [f"these headers were not found: {listed(missing)}"] if missing else []
    return unknown_type(name.text, known, shown_path(file.path), *notes)
