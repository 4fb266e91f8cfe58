"""Deciding whether clang's layout of a type is the one that the project's real build gives.

Clang recovers from errors into wrong layouts that it calls valid: a typedef of an unknown type
becomes `int`, an unknown base vanishes, and an unknown macro swallows a member. A missing header
can also change a layout with no error at all. Each check here covers one such way.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.diagnostics import InputError, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.hosts.cpp import libclang, missing_headers, stand_ins
from shaderlayout.hosts.cpp.absent_libraries import telling_versions
from shaderlayout.hosts.cpp.conditions import Conditions
from shaderlayout.hosts.cpp.dependencies import Dependencies
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, own_name
from shaderlayout.hosts.cpp.outline import Outline
from shaderlayout.hosts.cpp.problem_index import ProblemIndex
from shaderlayout.hosts.cpp.unit import MissingHeader, Place, Problem, Unit

_FIND_HEADER = "name its folder with `-- -I FOLDER`, or the build with `--compile-commands`"
_GIVE_FLAGS = "correct it, or give the flags that the file needs after `--`"
_LOOKS_LIKE_ATTRIBUTE = re.compile(r"[A-Z][A-Z\d_]{3,}|_+\w*(?:pack|align)\w*")
_PACKING_MACRO = re.compile(r"\w*PACK(?!AGE|ET)\w*")
_STANDARD_INTEGER = re.compile(r"(?:u?int(?:\d+|ptr)|size)_t")
_ENDS_PACKING = re.compile(r"POP|END|RESTORE|RESET|OFF")


class Doubt(NamedTuple):
    """A reason for no verdict. `headers` are the missing ones that may be the cause."""

    reason: str
    place: Place
    headers: list[MissingHeader]
    hint: str | None = None


def needs_checking(unit: Unit, type: Cursor) -> bool:
    """Whether anything was amiss: an error, or a stand-in that may lack a macro."""
    if unit.stand_ins_used.keys() - stand_ins.SLOW or unit.tests_a_macro_of_a_stand_in:
        return True
    return bool(unit.problems) and not _has_only_later_gaps(unit, type)


def _has_only_later_gaps(unit: Unit, type: Cursor) -> bool:
    """Whether the only errors are uses of what the C++ stand-in lacks, all below a struct's end.

    A struct's layout is fixed there, so a `std::vector` further down cannot change it.
    """
    if any(each.place.file.path != stand_ins.CPP_LIBRARY.path for each in unit.problems):
        return False
    is_plain = type.kind in libclang.RECORDS and not type.specialized_template
    brace = unit.place(type.extent.end) if is_plain else None
    if brace is None:
        return False
    if any(len(unit.inclusions[each.file]) > 1 for each in unit.include_chain(brace)):
        return False  # `order` knows only a file's first inclusion.
    end = unit.order(Place(brace.file, brace.file.find_outside_brackets(";", brace.offset)))
    return all(any(unit.order(use) > end for use in each.related) for each in unit.problems)


def require_sound(
    unit: Unit,
    problems: ProblemIndex,
    name: str,
    dependencies: Dependencies,
    conditions: Conditions,
) -> None:
    """Raise an error that names the cause, unless nothing unknown can have changed the layout."""
    if doubt := next(_Checks(unit, problems, dependencies, conditions).doubts(), None):
        raise refusal(unit, name, doubt)


def doubt_from(unit: Unit, problem: Problem) -> Doubt:
    return Doubt(problem.message, problem.place, _missing_before(unit, problem.place))


def refusal(unit: Unit, name: str, doubt: Doubt) -> InputError:
    names = list(dict.fromkeys(header.name for header in doubt.headers))
    names.sort(key=missing_headers.is_well_known)
    message = f"cannot tell the layout of `{name}`: {doubt.reason}"
    notes: tuple[str, ...] = ()
    if len(names) == 1 and names[0] not in message:
        message += f", and the header `{names[0]}` was not found"
    elif len(names) > 1:
        message += f", and the headers {listed(names)} were not found"
    used = [each.title for each in unit.stand_ins_used if each not in stand_ins.SLOW]
    if used:
        notes = (f"small stand-ins took the place of {', '.join(used)}",)
    hint = doubt.hint or (_FIND_HEADER if names or used else _GIVE_FLAGS)
    return InputError(
        codes.HOST_COMPILE_ERROR, message, unit.span(doubt.place), notes=notes, help=hint
    )


def _missing_before(unit: Unit, place: Place) -> list[MissingHeader]:
    order = unit.order(place)
    return [each for each in unit.missing_headers if unit.order(each.place) <= order]


def _is_open(outline: Outline) -> bool:
    """Whether a class's brace is still open at the end of its file."""
    file = outline.file
    brace = file.find_outside_brackets("{;", outline.place.offset)
    has_brace = file.code.startswith("{", brace)
    return has_brace and file.find_outside_brackets("", brace + 1) == len(file.code)


class _Checks:
    def __init__(
        self, unit: Unit, problems: ProblemIndex, dependencies: Dependencies, conditions: Conditions
    ) -> None:
        self._unit = unit
        self._problems = problems
        self._dependencies = dependencies
        self._conditions = conditions
        self._outlines = dependencies.outlines
        self._last = max((Place(each.file, each.end) for each in self._outlines), key=unit.order)

    def doubts(self) -> Iterator[Doubt]:
        if self._unit.problems:
            yield from self._errors_in_declarations()
            yield from self._invalid_declarations()
            yield from self._errors_in_conditionals()
            yield from self._lost_declarations()
            yield from self._unknown_packing()
            yield from self._unknown_attributes()
            yield from self._hidden_names()
        yield from self._unknown_macros()

    def _errors_in_declarations(self) -> Iterator[Doubt]:
        by_file: dict[object, list[Outline]] = {}
        for outline in self._outlines:
            by_file.setdefault(outline.file, []).append(outline)
        for problem in self._problems.within(self._outlines):
            for file, offset in (problem.place, *problem.related):
                for outline in by_file.get(file, ()):
                    is_base = outline in self._dependencies.bases
                    if outline.is_touched_by(offset, problem.message, is_base):
                        doubt = doubt_from(self._unit, problem)
                        is_ours = not self._unit.is_toolchain(problem.place.file)
                        yield doubt if is_ours else doubt._replace(place=Place(file, offset))
            # A file that is included in the middle of a class is a part of it.
            for file, offset in self._unit.include_chain(problem.place)[1:]:
                if any(each.start < offset < each.last for each in by_file.get(file, ())):
                    yield doubt_from(self._unit, problem)

    def _invalid_declarations(self) -> Iterator[Doubt]:
        is_cut_short = any(each.place.file is self._unit.main for each in self._unit.problems)
        for outline in self._outlines:
            if outline.cursor.kind != CursorKind.FIELD_DECL and libclang.is_invalid(outline.cursor):
                reason = f"the declaration of `{own_name(outline.cursor)}` is not valid"
                yield Doubt(reason, outline.place, _missing_before(self._unit, outline.place))
            elif is_cut_short and outline.cursor.kind in libclang.CLASSES and _is_open(outline):
                reason = f"the declaration of `{own_name(outline.cursor)}` does not end"
                yield Doubt(reason, outline.place, [], "look for a missing `}` or `;`")

    def _errors_in_conditionals(self) -> Iterator[Doubt]:
        """An `#if` that cannot be evaluated, or a branch that is an `#error`."""
        for problem in self._problems.outside_code:
            file, offset = problem.place
            for directive in file.directives:
                is_decisive = directive.keyword in ("if", "elif", "error")
                if (
                    is_decisive
                    and directive.start <= offset <= directive.end
                    and directive.enclosing
                    and directive.enclosing[-1] in self._conditions.conditionals
                ):
                    yield doubt_from(self._unit, problem)

    def _lost_declarations(self) -> Iterator[Doubt]:
        """Clang drops some broken declarations, and then finds another of the same name."""
        names, last = self._dependencies.declared_names, self._unit.order(self._last)
        scopes = {
            scope.canonical
            for outline in self._outlines
            for scope in (outline.cursor, *outline.scopes)
        }
        for problem in self._problems.declaring(names):
            file, offset = problem.place
            start = Place(file, file.statement_at(offset).start)
            if self._unit.order(start) < last and self._is_lost(start, scopes):
                yield doubt_from(self._unit, problem)

    def _is_lost(self, statement: Place, scopes: set[Cursor]) -> bool:
        """Whether a broken statement left no declaration, in a scope that the type can see."""
        cursor = self._unit.cursor_at(statement)
        if cursor is None or not cursor.kind.is_declaration():
            return True
        start = self._unit.place(cursor.extent.start)
        if start and start.offset >= statement.offset:
            return statement.file.code.startswith("template", statement.offset)
        return cursor.kind in (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC) or (
            cursor.canonical in scopes
        )

    def _unknown_packing(self) -> Iterator[Doubt]:
        unit, last = self._unit, self._unit.order(self._last)
        for header in _missing_before(unit, self._last):
            if missing_headers.may_set_packing(header.name):
                reason = f"the header `{header.name}` was not found, and may set `#pragma pack`"
                yield Doubt(reason, header.place, [header])
        unknown_macro = None
        for problem in self._problems.mentioning_packing:
            is_above = unit.order(problem.place) < last
            if "#pragma pack" in problem.message:
                if "pop" not in problem.message:
                    if is_above:
                        yield doubt_from(unit, problem)
                elif not is_above and (headers := _missing_before(unit, self._last)):
                    reason = "this `#pragma pack(pop)` ends a packing whose start was not seen"
                    yield Doubt(reason, problem.place, headers)
            elif is_above:
                word = self._problems.first_word(problem)
                if _PACKING_MACRO.fullmatch(word) and not unit.is_macro(word):
                    unknown_macro = None if _ENDS_PACKING.search(word) else (word, problem.place)
        if unknown_macro:
            word, place = unknown_macro
            reason = f"`{word}` is not defined, and may set `#pragma pack`"
            yield Doubt(reason, place, _missing_before(unit, place))

    def _unknown_attributes(self) -> Iterator[Doubt]:
        """Without its macro, `struct S { ... } PACKED;` declares a variable, which is no error."""
        for outline in self._outlines if self._unit.missing_headers else ():
            file = outline.file
            place = Place(file, file.next_visible(outline.last))
            word = file.word_at(place.offset)
            if (
                outline.cursor.kind in libclang.RECORDS | {CursorKind.ENUM_DECL}
                and _LOOKS_LIKE_ATTRIBUTE.fullmatch(word)
                and (not outline.cursor.is_anonymous() or re.search("(?i)pack|align", word))
                and not self._unit.is_macro(word)
                and "typedef" not in file.code[outline.start : outline.place.offset]
                and (headers := self._may_define(word, place))
                and not re.search(rf"&{word}\b|\b{word}\s*[.[]", file.code)  # A variable is used.
            ):
                yield Doubt(f"`{word}` may be a macro for an attribute", place, headers)

    def _hidden_names(self) -> Iterator[Doubt]:
        """A name was found in an outer scope, and what is missing may declare a nearer one."""
        for outline in self._outlines:
            for reference in outline.references:
                target = reference.target
                home = self._unit.place_of(target)
                if reference.is_qualified or home is None or self._unit.is_library(home.file):
                    continue
                if _STANDARD_INTEGER.fullmatch(own_name(target)):  # Perhaps from the system's C.
                    continue
                outer = {scope.canonical for scope in libclang.enclosing_scopes(target)}
                for scope in outline.scopes:
                    if scope.canonical in outer:
                        break
                    yield from self._may_declare(scope, own_name(target), outline)

    def _may_declare(self, scope: Cursor, name: str, user: Outline) -> Iterator[Doubt]:
        place = self._unit.place_of(scope)
        if place and place.file.code.startswith("[", place.offset):
            return  # It is a lambda's class, which has no base.
        if place and scope.kind in libclang.CLASSES:
            brace = place.file.find_outside_brackets("{;", place.offset)
            for problem in self._unit.problems:
                if problem.place.file is place.file and place.offset < problem.place.offset < brace:
                    reason = (
                        f"a base class of `{own_name(scope)}` is unknown, and may declare `{name}`"
                    )
                    yield doubt_from(self._unit, problem)._replace(reason=reason)
        elif scope.kind == CursorKind.NAMESPACE and own_name(scope):
            for header in _missing_before(self._unit, user.place):
                is_own = header.is_quoted and "/" not in header.name
                is_own = is_own and not missing_headers.is_well_known(header.name)
                if is_own and header.place.file is user.file:
                    reason = (
                        f"the header `{header.name}` was not found, and may declare another "
                        f"`{name}` in the namespace `{own_name(scope)}`"
                    )
                    yield Doubt(reason, user.place, [header])

    def _may_define(
        self, macro: str, place: Place, is_tested_by_library: bool = False
    ) -> list[MissingHeader]:
        """The missing headers that may define a macro. A library's `<header>` is the system's."""
        return [
            header
            for header in _missing_before(self._unit, place)
            if (header.is_quoted or not self._unit.project.is_vendored(header.place.file.path))
            and missing_headers.may_define(
                header.name, header.is_quoted, macro, is_tested_by_library
            )
        ]

    def _unknown_macros(self) -> Iterator[Doubt]:
        """An `#if` that decides the layout tests a macro that a missing header may define."""
        unit = self._unit
        for macro, tested in self._conditions.undefined:
            place = unit.in_project(tested)
            hint = f"give `-- -D{macro}` or `-- -U{macro}`"
            reason = f"it depends on whether `{macro}` is defined"
            headers = self._may_define(macro, tested, is_tested_by_library=place != tested)
            if headers:
                yield Doubt(reason, place, headers, f"{hint}, or {_FIND_HEADER}")
            for stand_in, start in unit.stand_ins_used.items():
                is_above = unit.order(start) < unit.order(tested)
                is_own = place == tested
                if is_above and is_own and re.fullmatch(stand_in.macros, macro):
                    if telling_versions(macro, self._conditions.conditionals):
                        break  # The type is read under each of them.
                    yield Doubt(
                        f"{reason}, which the stand-in for {stand_in.title} cannot tell",
                        place,
                        [],
                        hint,
                    )
