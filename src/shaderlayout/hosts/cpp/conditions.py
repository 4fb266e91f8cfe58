"""The `#if`s that decide a type's layout, and the macros that they test."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.hosts.cpp.dependencies import Dependencies
from shaderlayout.hosts.cpp.libclang import CursorKind
from shaderlayout.hosts.cpp.source_text import (
    Conditional,
    Directive,
    SourceText,
    tested_names,
    words,
)
from shaderlayout.hosts.cpp.unit import Place, Unit

_PACK_LABEL = re.compile(r"pack\s*\(\s*push\s*,\s*([A-Za-z_]\w*)\s*\)")


class Test(NamedTuple):
    """A macro that is tested at a place where it is not defined."""

    macro: str
    place: Place


class Conditions:
    """`names` are all the words that the layout depends on, macros that are tested among them.

    A conditional counts if it holds a part of a declaration that the type needs, another
    declaration of the same name, the definition of a macro that counts, or a `#pragma pack`.
    """

    def __init__(self, unit: Unit, dependencies: Dependencies) -> None:
        self.names = set(dependencies.words)
        self.conditionals: dict[Conditional, SourceText] = {}
        self.undefined: list[Test] = []
        self._unit = unit
        self._outlines = dependencies.outlines
        self._waiting = list(self.names)
        root = dependencies.outlines[0]
        # If one of these were false the type would be absent, not different.
        self._around_root = {
            conditional
            for file, offset in unit.include_chain(root.place)
            for conditional in file.conditionals
            if conditional.start < offset < conditional.end
            and (
                file is not root.file
                or conditional.start < root.start <= root.end < conditional.end
            )
        }
        self._root_order = unit.order(Place(root.file, root.end))
        self._places_of_interest: dict[SourceText, set[int]] = {}
        for outline in dependencies.outlines:
            for file, offset in unit.include_chain(outline.place):
                self._places_of_interest.setdefault(file, set()).add(offset)
            parts = list(outline.parts())
            for conditional in outline.file.conditionals:
                if any(p.start < conditional.end and conditional.start < p.stop for p in parts):
                    self._add_unless_around_root(outline.file, conditional)
            self._add_include_chain(outline.place)
        self._add_alternatives(dependencies.declared_names)
        for file in unit.own_files:
            if file.packing:
                self._add_packing(file)
        while self._waiting:
            self._add_definitions(self._waiting.pop())

    def texts(self) -> Iterator[tuple[SourceText, range]]:
        """All the text that the layout rests on: tests, macros' definitions and declarations."""
        for conditional, file in self.conditionals.items():
            yield from ((file, range(each.start, each.end)) for each in conditional.branches)
        for name in sorted(self.names):
            for file, directive in self._unit.definitions.get(name, ()):
                yield file, range(directive.start, directive.end)
        for outline in self._outlines:
            yield from ((outline.file, part) for part in outline.parts())

    def _add(self, file: SourceText, conditional: Conditional) -> None:
        if conditional in self.conditionals:
            return
        self.conditionals[conditional] = file
        self._add_names(conditional.macros)
        place = Place(file, conditional.start)
        if not self._unit.is_skipped(place):
            self.undefined += [Test(name, place) for name in self._undefined(conditional, place)]

    def _undefined(self, conditional: Conditional, place: Place) -> Iterator[str]:
        """The undefined macros that a test names, or reaches as in `#define FAST USE_SIMD`."""
        names = sorted(conditional.macros)
        for name in names:
            if not self._is_defined(name, place):
                yield name
                continue
            for file, directive in self._unit.definitions.get(name, ()):
                has_parameters = directive.argument.startswith(f"{name}(")
                if not has_parameters and not self._unit.is_skipped(Place(file, directive.start)):
                    names += sorted(tested_names(directive.argument).difference(names))

    def _add_unless_around_root(self, file: SourceText, conditional: Conditional) -> None:
        if conditional not in self._around_root:
            self._add(file, conditional)

    def _add_names(self, names: frozenset[str]) -> None:
        self._waiting += names - self.names
        self.names |= names

    def _add_include_chain(self, place: Place) -> None:
        for file, offset in self._unit.include_chain(place)[1:]:
            for conditional in file.conditionals:
                if conditional.start < offset < conditional.end:
                    self._add_unless_around_root(file, conditional)

    def _add_directive(self, file: SourceText, directive: Directive) -> None:
        place = Place(file, directive.start)
        if self._unit.order(place) < self._root_order:
            for conditional in directive.conditions:
                self._add_unless_around_root(file, conditional)
            self._add_include_chain(place)

    def _add_definitions(self, macro: str) -> None:
        for file, directive in self._unit.definitions.get(macro, ()):
            self._add_directive(file, directive)
            if not self._unit.is_skipped(Place(file, directive.start)):
                self._add_names(frozenset(words(directive.argument)))

    def _add_alternatives(self, names: set[str]) -> None:
        """Skipped branches that would have declared one of the names."""
        for (file, start), declared in self._unit.skipped_declarations:
            if not names.isdisjoint(declared):
                for conditional in file.conditionals:
                    if conditional.start < start < conditional.end:
                        self._add(file, conditional)

    def _add_packing(self, file: SourceText) -> None:
        """The packing that a file leaves in force at its end, or where it leads to a dependency."""
        ends = [len(file.text), *self._places_of_interest.get(file, ())]
        for directive in {each for end in ends for each in file.packing_at(end)}:
            self._add_directive(file, directive)
            self._add_names(frozenset(words(directive.argument)))
            place = Place(file, directive.start)
            label = _PACK_LABEL.match(directive.argument)
            if label and not self._is_defined(label[1], place):
                self.undefined.append(Test(label[1], place))

    def _is_defined(self, name: str, place: Place) -> bool:
        """Whether a macro is defined before a place, or is settled by a flag."""
        if any(each == name for each, _ in self._unit.compilation.flags.macros):
            return True
        order = self._unit.order(place)
        for cursor in self._unit.globals.get(name, ()):
            if cursor.kind == CursorKind.MACRO_DEFINITION:
                definition = self._unit.place_of(cursor)
                if definition is None or self._unit.order(definition) < order:
                    return True
        return False
