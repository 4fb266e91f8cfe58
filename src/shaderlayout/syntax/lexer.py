"""From text to tokens.

A token is nothing but its text. An object for each token would cost more than all the rest of
reading a shader, and most tokens lie in function bodies that are skipped. So one regular
expression cuts a whole run of text at once, and beside the texts go plain numbers, the *origins*.
A token's origin is its run's offset plus its index in the run. No run has more tokens than
characters, so origins are distinct and in order, and they cost nothing to make. `SourceMap` works
out a token's real position from its origin when somebody asks for one.

Comments are blanked, not removed, so that an offset means the same before and after.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from shaderlayout.diagnostics import InputError, Source, Span, TextSpan, codes, limits

OPENING = frozenset(("if", "ifdef", "ifndef"))

_START = attrgetter("start")
_DIRECTIVE = re.compile(r"\n[^\S\n]*#.*")
_CONTINUED_INTO_CODE = r"\\[ \t]*\n[ \t]*(?!//)\S"
_STRING = r'"(?:[^"\\\n]+|\\(?s:.))*"?'  # One that is never closed ends with its line.
_CHARACTER = r"'(?:[^'\\\n]|\\.\w{0,2})'"
_SPLICE = r"\\[ \t]*\n"

# `re` keeps a record of each round of a group, so a count, or `BACKSLASHES`, bounds every group.
NUMBER = r"0[xX][0-9a-fA-F.]*(?:[pP][-+]?)?\w*|\.?\d[\w.]*(?:(?<=[eE])[-+][\w.]*){0,100}"

C_TOKEN = re.compile(
    r"\s*([^\W\d]\w*|[(),;{}\[\]]"
    rf"|{NUMBER}|{_STRING}|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|::|##|\.\.\.|[-+*/%&|^<>=!]="
    rf"|{_CHARACTER}|\S)"
)


class Blanked(NamedTuple):
    """A text with spaces in place of its comments.

    `continued_comment` is the offset of the first backslash that makes a line of code part of a
    `//` comment.
    """

    text: str
    continued_comment: int | None = None


class Lexicon(NamedTuple):
    """A language's comments and tokens. `token` matches any space, and then its group a token."""

    blank: Callable[[Source], Blanked]
    token: re.Pattern[str]
    has_directive_lines: bool = True


def comment_lines(one: str) -> str:
    """A pattern for many line comments in a row. Its group is what follows the first."""
    return rf"{one}((?:\n\s*{one}){{0,1000}})"


@cache
def c_lexicon(line_comment_continues: str | None) -> Lexicon:
    """C's tokens and comments. The argument matches what continues `//` on the next line."""
    line_comment = "//.*"
    if line_comment_continues is not None:
        line_comment = rf"//(?:.*{line_comment_continues}\n)*.*"
    spliced = rf'{_SPLICE}(?:[^\s/"\\]+|{_SPLICE})*'
    skipped = re.compile(
        rf"{comment_lines(line_comment)}|/\*(?s:.*?)(?:\*/|\Z)|{_STRING}|{spliced}|{_CHARACTER}"
    )

    def blank(source: Source) -> Blanked:
        continued: list[int] = []

        def replacement(found: re.Match[str]) -> str:
            text = found[0]
            if text[0] == '"':
                return text.replace("\\\n", "").ljust(len(text))
            if text[0] == "'":  # It may hold a quotation mark.
                return text
            if text[0] == "\\":
                return _without_splice(found)
            if text[1] == "*" and not (len(text) >= 4 and text.endswith("*/")):
                span = TextSpan(source, found.start(), found.start() + 2)
                raise InputError(codes.SYNTAX_UNCLOSED, "this comment never ends", span)
            if (
                "\\" in text
                and text[1] == "/"
                and (joined := re.search(_CONTINUED_INTO_CODE, text))
            ):
                continued.append(found.start() + joined.start())
            if more := found[1]:  # Only the first line's end is kept, as it may end a directive.
                return "\n".ljust(len(more)).rjust(len(text))
            return " " * len(text)

        blanked, count = skipped.subn(replacement, source.text, limits.COMMENTS.most + 1)
        limits.COMMENTS.check(count, Span(source.path))
        return Blanked(blanked, min(continued, default=None))

    return Lexicon(blank, C_TOKEN)


def _without_splice(found: re.Match[str]) -> str:
    """Text without its line continuations, padded so that a token which was cut stays whole."""
    text, before = found[0], found.string[found.start() - 1 : found.start()]
    joined = re.sub(_SPLICE, "", text)
    return joined.ljust(len(text)) if before.strip() else joined.rjust(len(text))


is_name = str.isidentifier


def is_number(token: str) -> bool:
    return token[:1].isdigit() or (token[:1] == "." and token[1:2].isdigit())


def is_character(token: str) -> bool:
    return token[:1] == "'" and len(token) > 1


class Run:
    """One directive, or the text between two. It is cut into tokens when first needed."""

    def __init__(self, text: str, start: int, is_directive: bool, token: re.Pattern[str]) -> None:
        self.text = text.rstrip()
        self.start = start
        self.is_directive = is_directive
        self._token = token

    @cached_property
    def texts(self) -> list[str]:
        most = limits.TOKENS.most
        if len(self.text) > most:  # Counting them takes a fraction of the time and the memory.
            limits.TOKENS.check(self._token.subn("", self.text, most + 1)[1])
        return self._token.findall(self.text)

    @cached_property
    def ends(self) -> Sequence[int]:
        """The offset in the run at which each token ends."""
        return array("I", map(re.Match.end, self._token.finditer(self.text)))

    @property
    def directive(self) -> str | None:
        return "".join(self.texts[1:2]) if self.is_directive else None

    def origins(self, base: int) -> range:
        """Each token's origin, if the file's origins count from `base`."""
        return range(base + self.start, base + self.start + len(self.texts))


class LexedFile:
    """A source file as runs. Macros play no part yet, so the shaders that include it share it."""

    def __init__(self, source: Source, lexicon: Lexicon) -> None:
        self.source = source
        self._lexicon = lexicon
        limits.BACKSLASHES.check(source.text.count("\\"), Span(source.path))
        self._blanked, self.continued_comment = lexicon.blank(source)

    @cached_property
    def runs(self) -> list[Run]:
        """The directives and the text between them. In a language with none, that is one run."""
        if not self._lexicon.has_directive_lines:
            return [Run(self._blanked, 0, False, self._lexicon.token)]
        return [run for run in self._split() if run.text]

    @cached_property
    def guard(self) -> str | None:
        """The macro that makes the file empty, if one `#ifndef` is around all of it."""
        if not self.runs or self.runs[0].directive != "ifndef":
            return None
        depth = 0
        for run in self.runs:
            name = run.directive or ""
            depth += (name in OPENING) - (name == "endif")
            if not depth or (depth == 1 and name in ("elif", "else")):
                break
        return "".join(self.runs[0].texts[2:3]) if run is self.runs[-1] and not depth else None

    def _split(self) -> Iterator[Run]:
        text, token, position = self._blanked, self._lexicon.token, 0
        if text.count("#") > limits.DIRECTIVES.most:
            count = _DIRECTIVE.subn("", text, limits.DIRECTIVES.most + 1)[1]
            limits.DIRECTIVES.check(count, Span(self.source.path))
        for found in _DIRECTIVE.finditer("\n" + text):
            start, end = found.start(), found.end() - 1
            if start > position + 1:
                yield Run(text[position:start], position, False, token)
            yield Run(text[start:end], start, True, token)
            position = end
        yield Run(text[position:], position, False, token)

    def line_end(self, offset: int) -> int:
        """Where a logical line ends, past any comment or continuation in it."""
        end = self._blanked.find("\n", offset)
        return end if end >= 0 else len(self._blanked)

    def token_at(self, origin: int) -> tuple[int, int]:
        """The start and the end of a token, from its origin in this file."""
        run = self.runs[bisect_right(self.runs, origin, key=_START) - 1]
        index = origin - run.start
        end = run.start + run.ends[index]
        return end - len(run.texts[index]), end
