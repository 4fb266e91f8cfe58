"""Finding the few errors of a unit that may bear on one type.

A source that lacks its libraries has thousands of errors, and dozens of types may be read from it.
Each lookup here gives its errors in the order in which clang reported them.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from shaderlayout.hosts.cpp.outline import Outline
from shaderlayout.hosts.cpp.source_text import SourceText
from shaderlayout.hosts.cpp.unit import Problem, Unit


class ProblemIndex:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._problems = unit.problems

    def within(self, outlines: Iterable[Outline]) -> list[Problem]:
        """The errors that lie in some declarations, refer to them, or are in files they include."""
        numbers: set[int] = set()
        for outline in outlines:
            places = self._by_file.get(outline.file, [])
            first = bisect_left(places, outline.start, key=_offset)
            end = bisect_right(places, max(outline.end, outline.last), key=_offset)
            numbers.update(number for _, number in places[first:end])
        return [self._problems[number] for number in sorted(numbers)]

    def declaring(self, names: Iterable[str]) -> list[Problem]:
        """The errors in statements that seem to declare any of some names."""
        numbers = {number for name in names for number in self._by_declared_name.get(name, ())}
        return [self._problems[number] for number in sorted(numbers)]

    @cached_property
    def outside_code(self) -> list[Problem]:
        """The errors in directives and literals."""
        return [each for each in self._problems if not _is_in_code(each)]

    @cached_property
    def mentioning_packing(self) -> list[Problem]:
        """The errors about `#pragma pack`, or in a statement whose first word holds `PACK`."""
        return [
            each
            for each in self._problems
            if "#pragma pack" in each.message or "PACK" in self.first_word(each)
        ]

    def first_word(self, problem: Problem) -> str:
        """The word that starts an error's statement. It is empty for the toolchain's files."""
        file, offset = problem.place
        return (
            "" if self._unit.is_toolchain(file) else file.word_at(file.statement_at(offset).start)
        )

    @cached_property
    def _by_file(self) -> dict[SourceText, list[tuple[int, int]]]:
        found: dict[SourceText, list[tuple[int, int]]] = defaultdict(list)
        for number, problem in enumerate(self._problems):
            for file, offset in (*self._unit.include_chain(problem.place), *problem.related):
                found[file].append((offset, number))
        return {file: sorted(places) for file, places in found.items()}

    @cached_property
    def _by_declared_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for number, problem in enumerate(self._problems):
            file, offset = problem.place
            if not self._unit.is_toolchain(file) and _is_in_code(problem):
                for name in file.names_declared_in(file.statement_at(offset)):
                    found[name].append(number)
        return found


def _offset(place: tuple[int, int]) -> int:
    return place[0]


def _is_in_code(problem: Problem) -> bool:
    file, offset = problem.place
    return bool(file.code[offset : offset + 1].strip())
