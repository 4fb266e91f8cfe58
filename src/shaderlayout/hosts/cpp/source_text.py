"""What a C or C++ file's text shows without preprocessing it: directives, words and statements."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

_LITERAL = (
    r'R"(?P<delimiter>\w*)\((?s:.*?)\)(?P=delimiter)"'
    r'|"(?:\\(?s:.)|[^"\\\n])*"'
    r"|'(?:\\.\w*|[^'\\\n])'"
)
_COMMENT_OR_LITERAL = re.compile(r"//(?:\\\n|.)*|/\*(?s:.*?)(?:\*/|\Z)|" + _LITERAL)
# In Shift-JIS, Big5 and GBK, a character's second byte may be that of a backslash.
_SECOND_BYTE_AT_LINE_END = re.compile(r"(?m)(?<=[^\x00-\x7f])\\$")
_DIRECTIVE = re.compile(r"(?m)^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)")
_LITERALS = re.compile(_LITERAL)
_WORD = re.compile(r"(?<![\w\x80-\xff])[A-Za-z_\x80-\xff][\w\x80-\xff]*", re.ASCII)
_HEADER_NAME = re.compile(r'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_FEATURE_TEST = re.compile(r"__has_\w+\s*\([^)]*\)|\bdefined\b|\btrue\b|\bfalse\b")
_PACKING = re.compile(r"pragma pack\b|include .(?:pshpack\d+|poppack)\.h", re.IGNORECASE)
_PACK_OPERATOR = re.compile(r'(?:_Pragma|__pragma)\(\s*"?(pack[^)]*\))')
_PUNCTUATION = re.compile(r"[][(){};,=:]")
_GUARD_NAME = re.compile(r"\w+_(?:H|HPP|INCLUDED)_*")
_VISIBLE = re.compile(r"\S")
_DECLARED = re.compile(
    r"(?=[scuet}])(?:"  # Testing the first letter makes the search three times as quick.
    r"\b(?:struct|class|union|enum)\s+(?:\w+(?:\([^()]*\))?\s+){0,3}?(\w+)\s*(?:final\s*)?[:{<]"
    r"|\busing\s+(?:[\w:]*::)?(\w+)\s*[=;]"
    r"|\btypedef\b[^;{]{0,200}?(\w+)\s*(?:\[[^;]*)?;"
    r"|\bconst(?:expr)?\b[^;(){}=]{0,200}?(\w+)\s*(?:<[^;=]*>\s*)?[={]"
    r"(?!(?:[^;(){}]|\([^;()]{0,200}\)){0,400}\))"  # It is no parameter with a default.
    r"|\}[ \t]*(\w+)\s*;)"
)
_NAMESPACE = re.compile(r"namespace\s+([\w:]+)\s*\{")
_USING_NAMESPACE = re.compile(r"using\s+(?:namespace|enum)\s+([\w:]+)")
_ENUM_BODY = re.compile(r"enum\b(?<!\wenum)[^;{}()]{0,200}\{([^{}]*)\}")


@dataclass(eq=False)
class Conditional:
    """An `#if` with all its branches. `branches` are its `#if`, `#elif` and `#else` lines."""

    start: int
    end: int
    branches: list[Directive] = field(default_factory=list)
    is_include_guard: bool = False

    @cached_property
    def macros(self) -> frozenset[str]:
        """The names that decide which branch is taken."""
        return tested_names(" ".join(each.argument for each in self.branches))


class Directive(NamedTuple):
    """A line that starts with `#`, and the conditionals around it, outermost first."""

    keyword: str
    argument: str
    start: int
    end: int
    enclosing: tuple[Conditional, ...]

    @property
    def conditions(self) -> list[Conditional]:
        return [each for each in self.enclosing if not each.is_include_guard]

    @property
    def macro(self) -> str | None:
        """The name that a `#define` or an `#undef` is about."""
        found = _WORD.match(self.argument) if self.keyword in ("define", "undef") else None
        return from_bytes(found[0]) if found else None

    @property
    def is_pack(self) -> bool:
        """Whether it is `#pragma pack`, or includes one of Windows' headers that are just that."""
        return bool(_PACKING.match(f"{self.keyword} {self.argument}"))


class Include(NamedTuple):
    name: str
    is_quoted: bool
    directive: Directive


def words(text: str) -> list[str]:
    return [from_bytes(word) for word in _WORD.findall(text)]


def tested_names(expression: str) -> frozenset[str]:
    """The names in the expression of an `#if` that may be macros."""
    return frozenset(words(_FEATURE_TEST.sub(" ", expression)))


def declared_names(code: str) -> set[str]:
    """The types and constants that some code seems to declare. It errs toward too many."""
    names = {found[found.lastindex or 0] for found in _DECLARED.finditer(code)}
    return names.union(*map(words, _ENUM_BODY.findall(code)))


def from_bytes(text: str) -> str:
    """The real characters of a piece of `SourceText.text`."""
    return text if text.isascii() else text.encode("latin-1").decode(errors="replace")


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


class SourceText:
    """One file. `text` has a character for each byte of UTF-8, since clang counts in bytes."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        if "\N{REPLACEMENT CHARACTER}" in text:  # The file is not Unicode.
            text = _SECOND_BYTE_AT_LINE_END.sub(" ", text)
        self.text = text.encode(errors="replace").decode("latin-1")
        self._statements: dict[int, range] = {}
        self._declared: dict[range, set[str]] = {}

    @cached_property
    def _line_starts(self) -> array[int]:
        return array("I", accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def offset(self, line: int, column: int) -> int:
        starts = self._line_starts
        if line >= len(starts):
            return len(self.text)
        return min(starts[line - 1] + column, starts[line]) - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset, hi=len(self._line_starts) - 1)

    @cached_property
    def without_comments(self) -> str:
        return _COMMENT_OR_LITERAL.sub(
            lambda found: _blank(found) if found[0][0] in "/R" else found[0], self.text
        )

    @cached_property
    def code(self) -> str:
        """The text with comments, directives and literals blanked, so that offsets still hold."""
        return _LITERALS.sub(_blank, _DIRECTIVE.sub(_blank, self.without_comments))

    @cached_property
    def directives(self) -> list[Directive]:
        directives: list[Directive] = []
        stack: list[Conditional] = []
        for found in _DIRECTIVE.finditer(self.without_comments):
            keyword, argument = found[1], found[2].replace("\\\n", " ").strip()
            if keyword in ("if", "ifdef", "ifndef"):
                stack.append(Conditional(found.start(), len(self.text)))
            directive = Directive(keyword, argument, found.start(), found.end(), tuple(stack))
            if stack and keyword.startswith(("if", "el")):
                stack[-1].branches.append(directive)
            elif stack and keyword == "endif":
                stack.pop().end = found.end()
            directives.append(directive)
        for test, definition in pairwise(directives):
            if test.keyword == "ifndef" and _GUARD_NAME.fullmatch(test.argument):
                test.enclosing[-1].is_include_guard = definition.argument == test.argument
        self._mark_include_guard([each for each in directives if each.keyword != "pragma"])
        return directives

    def _mark_include_guard(self, directives: list[Directive]) -> None:
        """A guard is `#ifndef NAME` and `#define NAME` around all of a file's other text."""
        if len(directives) < 3 or not directives[0].enclosing:
            return
        conditional, definition = directives[0].enclosing[0], directives[1]
        text = self.without_comments
        conditional.is_include_guard |= (
            conditional.macros == {definition.macro}
            and definition.argument.split()[1:] in ([], ["1"])
            and conditional.end == directives[-1].end
            and not text[conditional.end :].strip()
            and bool(text[definition.end : directives[-1].start].strip())
        )

    @cached_property
    def conditionals(self) -> list[Conditional]:
        """All but the include guard."""
        opened = (each.enclosing[-1] for each in self.directives if each.keyword.startswith("if"))
        return [each for each in opened if not each.is_include_guard]

    @cached_property
    def includes(self) -> list[Include]:
        return [
            Include(from_bytes(found[1] or found[2]), bool(found[1]), directive)
            for directive in self.directives
            if directive.keyword in ("include", "import")
            and (found := _HEADER_NAME.match(directive.argument))
        ]

    @cached_property
    def definitions(self) -> dict[str, list[Directive]]:
        """Each macro's `#define` and `#undef` lines, whether or not they are reached."""
        found: dict[str, list[Directive]] = {}
        for directive in self.directives:
            if macro := directive.macro:
                found.setdefault(macro, []).append(directive)
        return found

    @cached_property
    def packing(self) -> list[Directive]:
        """The packing directives, with `_Pragma("pack(1)")` as if it were one."""
        found = [each for each in self.directives if each.is_pack]
        for each in _PACK_OPERATOR.finditer(self.text) if "ragma(" in self.text else ():
            if self.code[each.start()] == "_":
                around = (c for c in self.conditionals if c.start < each.start() < c.end)
                found.append(Directive("pragma", each[1], *each.span(), tuple(around)))
        return sorted(found, key=lambda each: each.start)

    def packing_at(self, offset: int) -> list[Directive]:
        """The packing directives above an offset, less those that a `pop` has undone."""
        found: list[Directive] = []
        for directive in self.packing:
            if directive.start >= offset:
                break
            conditions = [each.macros for each in directive.conditions]
            pushes = [
                n for n, each in enumerate(found) if re.search("pu?sh", each.argument.lower())
            ]
            if (
                pushes
                and "pop" in directive.argument.lower()
                and conditions == [each.macros for each in found[pushes[-1]].conditions]
            ):
                del found[pushes[-1] :]
            else:
                found.append(directive)
        return found

    def words_between(self, start: int, end: int) -> Iterator[tuple[str, int]]:
        return (
            (from_bytes(each[0]), each.start()) for each in _WORD.finditer(self.code, start, end)
        )

    @cached_property
    def namespaces(self) -> set[str]:
        """The namespaces that the file opens."""
        return set(words(" ".join(_NAMESPACE.findall(self.code))))

    @cached_property
    def used_namespaces(self) -> set[str]:
        """The namespaces and enums whose members its `using` directives bring in."""
        return set(words(" ".join(_USING_NAMESPACE.findall(self.code))))

    def has(self, word: str, start: int = 0, end: int | None = None) -> bool:
        return self.text.find(word.encode(errors="replace").decode("latin-1"), start, end) >= 0

    def names_declared_in(self, part: range) -> set[str]:
        if part not in self._declared:
            self._declared[part] = declared_names(self.code[part.start : part.stop])
        return self._declared[part]

    def word_at(self, offset: int) -> str:
        found = _WORD.match(self.code, offset)
        return from_bytes(found[0]) if found else ""

    def next_visible(self, offset: int) -> int:
        found = _VISIBLE.search(self.code, offset)
        return found.start() if found else len(self.code)

    def statement_start(self, offset: int) -> int:
        """The first character after the `;` or brace that precedes an offset."""
        boundary = -1
        for mark in ";{}":
            boundary = max(boundary, self.code.rfind(mark, boundary + 1, offset))
        return min(self.next_visible(boundary + 1), offset)

    def statement_at(self, offset: int) -> range:
        """The statement around an offset, up to its `;` or its opening brace."""
        if offset not in self._statements:
            start = self.statement_start(offset)
            self._statements[offset] = range(start, self.find_outside_brackets(";{", start) + 1)
        return self._statements[offset]

    def find_outside_brackets(self, marks: str, offset: int) -> int:
        """The next of some punctuation marks, or the bracket that closes the enclosing group."""
        depth = 0
        for found in _PUNCTUATION.finditer(self.code, offset):
            mark = found[0]
            if depth == 0 and (mark in marks or mark in ")]}"):
                return found.start()
            depth += (mark in "([{") - (mark in ")]}")
        return len(self.code)
