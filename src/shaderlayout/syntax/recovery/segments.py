"""Cutting tokens into top-level declarations, even where their brackets do not match."""

import re
from bisect import bisect_right, insort
from collections.abc import Iterator
from itertools import compress, count, pairwise
from typing import NamedTuple

from shaderlayout.diagnostics import Span, TextSpan
from shaderlayout.syntax.lexer import is_name
from shaderlayout.syntax.recovery.grammar import Grammar
from shaderlayout.syntax.tokens import Tokens

_HEAD = 48  # The most tokens that are looked at to tell how a declaration starts.
_QUALIFIER_STARTS = ("layout", "[", "@", "template")
_AFTER_A_DECLARATOR = (";", "[", ",", "=", ":")
_BODY_SIGNS = frozenset(("{", "struct", "cbuffer", "tbuffer", "uniform", "buffer", "fn"))
_QUALIFIERS = re.compile(r"layout|template|[\[\]@]|_major|binding|push_constant|std\d|scalar")


class Place(NamedTuple):
    """A position that stays the same from one reading of a text to the next."""

    path: str
    line: int
    column: int


def place_of(span: Span | None) -> Place | None:
    if isinstance(span, TextSpan):
        return Place(span.source.path, span.physical_line, span.column)
    return None


def is_in_directive(span: Span) -> bool:
    return isinstance(span, TextSpan) and span.line_text.lstrip().startswith("#")


class Segments:
    """The top-level declarations of some tokens, as ranges. A namespace's braces are two more."""

    def __init__(self, tokens: Tokens, grammar: Grammar) -> None:
        self.tokens = tokens
        self.texts = tokens.texts.copy()
        self._end = len(self.texts) - 1
        self._grammar = grammar
        self._places: dict[int, Place] = {}
        self._closers = _closers(self.texts)
        self._open_braces = self.texts.count("{") - self.texts.count("}")
        self._starts: list[int] = []
        self._namespaces: list[int] = []  # The starts of those that are open.
        self._extents: dict[int, range] = {}  # What a fault in the segment at a position breaks.
        self._unclosed: list[int] = []  # The segments that lack a `}`, until a fault breaks them.
        self._split()

    def __iter__(self) -> Iterator[range]:
        return (range(*each) for each in pairwise((*self._starts, self._end)))

    def text(self, part: range) -> str:
        return " ".join(self.texts[part.start : part.stop])

    def place(self, at: int) -> Place:
        if at not in self._places:
            self._places[at] = place_of(self.tokens.span(at)) or Place("", 0, 0)
        return self._places[at]

    def around(self, place: Place) -> list[range]:
        """The segments that hold a place. A file that is included twice has two."""
        return [each for each in self if self._holds(each, place)]

    def _holds(self, segment: range, place: Place) -> bool:
        first, last = self.place(segment[0]), self.place(segment[-1])
        if first.path == last.path == place.path and first <= place <= last:
            return True
        # A macro's arguments, and an include among members, lie outside the first and last token.
        may_hold = first.path != last.path or (first == last and place[:2] == last[:2])
        return may_hold and place in map(self.place, segment)

    def broken_by(self, segment: range) -> list[range]:
        """The segments that a fault in this one breaks.

        Without its `;`, a segment runs on into the next declaration, which is split off here.
        Without its `}`, it is the cause of the first error after it.
        """
        start = segment.start
        if self._unclosed and self._unclosed[0] <= start:
            start = self._unclosed.pop(0)
        if extent := self._extents.get(start):
            broken = [each for each in self if each.start in extent or extent.start in each]
        else:
            starts = (at for at in self._next_declarations(segment) if not self._is_qualified(at))
            broken = [range(start, next(starts, segment.stop))]
            if broken != [segment]:
                insort(self._starts, broken[0].stop)
        stop = broken[-1].stop
        while stop < self._end and self._runs_on(broken[-1]):
            index = bisect_right(self._starts, stop)
            broken.append(range(stop, (*self._starts[index : index + 1], self._end)[0]))
            stop = broken[-1].stop
        return broken

    def _runs_on(self, segment: range) -> bool:
        """Whether the next segment may be the rest of a broken one."""
        # A masked directive leaves a `;`, which may cut a declaration in two.
        is_cut = len(segment) > 1 and is_in_directive(self.tokens.span(segment[-1]))
        return is_cut or self._is_qualified(segment.stop) or not self._may_start(segment.stop)

    def swallows_declaration(self, segment: range) -> bool:
        """Whether a line in a segment is indented as a declaration of its own would be."""
        return any(self._is_outdented(at, segment.start) for at in segment[1:])

    # Splitting

    def _split(self) -> None:
        at = 0
        while at < self._end:
            self._starts.append(at)
            if self.texts[at] == "}" and self._closes_namespace():
                start = self._namespaces.pop()
                self._extents.setdefault(start, range(start, at + 1))
                self._extents[at] = range(start, at + 1)
                at += 1
            else:
                at = self._end_of(at)
        for start in self._namespaces:
            self._extents[start] = range(start, self._end)

    def _end_of(self, start: int) -> int:
        texts, at, head = self.texts, start, start
        while at < self._end:
            text = texts[at]
            if text == ";":
                return at + 1
            if text == "{" and "namespace" in texts[head : head + 2]:
                self._namespaces.append(start)
                return at + 1
            if text == "{" and (stop := self._end_if_unclosed(start, at)):
                return stop
            if text == "}":
                self._join_to_head(at)
            if text in ("{", "}"):
                before = range(head if text == "{" else at, at)
                head = self._closers.get(at, at) + 1
                if not self._continues(before, head):
                    return head
                at = head
            else:
                at += 1
        return at

    def _continues(self, head: range, at: int) -> bool:
        """Whether a declaration goes on at `at`, after a `}`."""
        if self.texts[at] in (";", ",", ")", "]"):
            return True
        if is_name(self.texts[at]) and self.texts[at + 1] in _AFTER_A_DECLARATOR:
            return True
        return re.search(self._grammar.needs_semicolon, self.text(head[-_HEAD:])) is not None

    def _end_if_unclosed(self, start: int, brace: int) -> int | None:
        """Where a declaration ends if its `{` has no partner, or has taken its namespace's."""
        closer = self._closers.get(brace)
        may_have_taken = any(each not in self._extents for each in self._namespaces[-1:])
        if closer is not None and not (self._open_braces > 0 and may_have_taken):
            return None
        inside = range(brace + 1, closer or self._end)
        stop = next((at for at in inside if self._follows_body(at, start)), None)
        if stop is None and closer is not None:
            return None
        stop = stop or self._end
        self._open_braces -= 1
        self._unclosed.append(start)
        self._extents.update(dict.fromkeys((start, *self._namespaces), range(start, stop)))
        return stop

    def _closes_namespace(self) -> bool:
        """Whether the `}` that starts the last segment is a namespace's, and not one too many."""
        if not self._namespaces or self._open_braces >= 0:
            return bool(self._namespaces)
        first = self._starts[bisect_right(self._starts, self._namespaces[-1])]
        return self._indent(self._starts[-2]) <= self._indent(first)

    def _join_to_head(self, brace: int) -> None:
        """Make one segment of a `}` too many and all since the declaration that it belongs to."""
        self._open_braces += 1
        indent, stop = self._indent(brace), brace
        floor = self._namespaces[-1] if self._namespaces else -1
        while True:
            start = self._starts[-1]
            has_body = start in self._extents or not _BODY_SIGNS.isdisjoint(self.texts[start:stop])
            is_over_body = max(self._indent(stop - 1), self._indent(stop)) > indent
            has_body |= is_over_body and self._starts_line(start)
            if start < stop and has_body and self._indent(start) <= indent:
                break
            if len(self._starts) == 1 or self._starts[-2] == floor:
                break
            stop = self._starts.pop()
        self._extents[start] = range(start, brace + 1)

    # Telling where a declaration starts

    def _next_declarations(self, segment: range) -> Iterator[int]:
        """The positions in a segment, outside its braces, where another declaration may start."""
        at = segment.start + 1
        while at < segment.stop:
            if self.texts[at - 1] == "{":
                at = self._closers.get(at - 1, segment.stop)
            elif self._is_outdented(at, segment.start) or self.is_certain_start(at):
                yield at
            at += 1

    def _follows_body(self, at: int, start: int) -> bool:
        """Whether a declaration starts at `at`, after one at `start` that lacks its `}`."""
        if not self._is_outdented(at, start):
            return self.is_certain_start(at)
        is_apart = self.place(at).line - self.place(at - 1).line != 1
        follows_body = self._indent(at - 1) > self._indent(at) or "}" in self.texts[at - 2 : at]
        return is_apart or follows_body or self.texts[at] == "struct" or self.is_certain_start(at)

    def is_certain_start(self, at: int) -> bool:
        if self.texts[at - 1] not in (";", "{", "}") and not self._starts_line(at):
            return False
        return re.match(self._grammar.start, self.text(range(at, at + _HEAD))) is not None

    def _is_outdented(self, at: int, start: int) -> bool:
        """Whether a line that reads as a declaration starts here, no deeper than `start`."""
        if not self._starts_line(at) or not self._may_start(at) or self.texts[at] in (";", "}"):
            return False
        is_next_file = self.place(at).path != self.place(start).path
        return self.place(at).column - 1 <= (0 if is_next_file else self._indent(start))

    def _may_start(self, at: int) -> bool:
        first, second = self.texts[at : at + 2]
        if first in (*_QUALIFIER_STARTS, ";", "}", "#import"):
            return True
        return is_name(first) and (is_name(second) or second in ("<", "::") or "::" in second)

    def _is_qualified(self, at: int) -> bool:
        """Whether the text before a position may be qualifiers of the declaration there."""
        last, first = self.place(at - 1), self.place(at)
        lines_apart = first.line - last.line if first.path == last.path else 2
        if lines_apart > 1 or (lines_apart and self.texts[at - 1] in (";", "}")):
            return False
        if self._indent(at - 1) > self._indent(at):
            return False
        line = [n for n in range(max(0, at - _HEAD), at) if self.place(n)[:2] == last[:2]]
        text = self.text(range(line[0], at))
        if "{" in text and text.endswith((";", "}")):
            return False
        starts_alike = self.texts[at : at + 2] == self.texts[line[0] : line[0] + 2]
        has_own = self.texts[at] == "layout" or (self.texts[at] == "@" and starts_alike)
        return not has_own and _QUALIFIERS.search(text) is not None

    def _starts_line(self, at: int) -> bool:
        return self.place(at)[:2] != self.place(at - 1)[:2]

    def _indent(self, at: int) -> int:
        """The indentation of a token's line, up to a depth that no top-level declaration has."""
        span = self.tokens.span(at)
        if not isinstance(span, TextSpan):
            return 0
        start = span.source.line_start(span.physical_line)
        line = span.source.text[start : start + 100]
        return len(line) - len(line.lstrip(" \t"))


def _closers(texts: list[str]) -> dict[int, int]:
    """The position of each `}`, by that of its `{`."""
    closers, opened = {}, []
    for at in compress(count(), map(("{", "}").__contains__, texts)):
        if texts[at] == "{":
            opened.append(at)
        elif opened:
            closers[opened.pop()] = at
    return closers
