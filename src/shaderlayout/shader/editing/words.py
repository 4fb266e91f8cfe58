"""A file's words and punctuation as written, before any macro is expanded."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from shaderlayout.diagnostics import Error, Source, Span, TextSpan
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.syntax.lexer import OPENING, LexedFile, c_lexicon

_WORD = re.compile(r'\w+|"[^"\n]*"|<<|::|\S')
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_CPP_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl")
_CPP_TYPES = ("int", "float", "double")


class Words:
    """The words of one file, by position. A whole directive is one word, such as `#if`.

    `texts` ends with an empty word, which is therefore also the word before the first.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.texts: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        for run in LexedFile(source, c_lexicon(None)).runs:
            if run.is_directive:
                name = "if" if run.directive in OPENING else run.directive
                self._add(f"#{name}", run.start + run.text.index("#"), run.start + len(run.text))
                continue
            words = list(_WORD.finditer(run.text))
            self.texts += map(re.Match.group, words)
            self.starts += map(run.start.__add__, map(re.Match.start, words))
            self.ends += map(run.start.__add__, map(re.Match.end, words))
        self._add("", len(source.text), len(source.text))

    def _add(self, text: str, start: int, end: int) -> None:
        self.texts.append(text)
        self.starts.append(start)
        self.ends.append(end)

    def at(self, offset: int) -> int:
        """The position of the first word that starts at or after a character."""
        return bisect_left(self.starts, offset)

    def text(self, first: int, stop: int) -> str:
        """The words from `first` up to `stop` on one line, without comments."""
        return "".join(
            f" {self.texts[at]}"
            if at > first and self.starts[at] > self.ends[at - 1]
            else self.texts[at]
            for at in range(first, stop)
        )

    def edit(self, start: int, end: int, text: str) -> Edit:
        """An edit that replaces a range of the file's characters."""
        return Edit(self.source.path, start, end, text)

    def is_directive(self, at: int) -> bool:
        return self.texts[at].startswith("#")

    def ends_line(self, at: int) -> bool:
        return "\n" in self.source.text[self.ends[at] : self.starts[at + 1]]

    @cached_property
    def _structure(self) -> tuple[dict[int, int], list[int | None]]:
        partners: dict[int, int] = {}
        enclosing: list[int | None] = []
        opened: list[int] = []
        conditionals: list[int] = []
        for at, text in enumerate(self.texts):
            enclosing.append(opened[-1] if opened else None)
            stack = conditionals if text in ("#if", "#endif") else opened
            if text == "#if" or _BRACKETS.get(text) == 1:
                stack.append(at)
            elif stack and (text == "#endif" or text in _BRACKETS):
                other = partners[at] = stack.pop()
                partners[other] = at
        return partners, enclosing

    def partner(self, at: int) -> int:
        """The bracket, `#if` or `#endif` that pairs with one. Any other word is its own partner."""
        return self._structure[0].get(at, at)

    def enclosing(self, at: int) -> int | None:
        """The innermost bracket that is open at a word."""
        return self._structure[1][at]

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name in the file, those in directives and comments included."""
        return frozenset(re.findall(r"\w+", self.source.text))

    @cached_property
    def called(self) -> frozenset[str]:
        """The names that a `(` follows, such as those of structs that are constructed."""
        return frozenset(self.texts[at - 1] for at, text in enumerate(self.texts) if text == "(")

    @cached_property
    def is_shared_with_cpp(self) -> bool:
        """Whether C++ may read the file too."""
        text, path = self.source.text, self.source.path
        return "__cplusplus" in text or path.lower().endswith(_CPP_HEADERS)

    def allows_type(self, name: str) -> bool:
        """Whether a built-in type can be named here. C++ must know it if it may read the file."""
        return not self.is_shared_with_cpp or name in self._known_to_cpp

    @cached_property
    def _known_to_cpp(self) -> frozenset[str]:
        """C++'s own types, the aliases that the file defines, and what it uses unconditionally."""
        texts, known = self.texts, set(_CPP_TYPES)
        has_guard = texts[0] == "#if" and self.partner(0) == len(texts) - 2
        depth, keyword = -1 if has_guard and texts[1] == "#define" else 0, None
        for at, text in enumerate(texts):
            depth += (text == "#if") - (text == "#endif")
            if depth <= 0 or (keyword and texts[at + 1 : at + 2] in ([";"], ["="])):
                known.add(text)
            if text in ("typedef", "using", ";", "="):
                keyword = text if text.isalpha() else None
        return frozenset(known)


def words_at(span: Span | None) -> Words | None:
    """The words of the file that a span lies in, or `None` if it cannot be edited."""
    if not isinstance(span, TextSpan) or not span.source.is_editable:
        return None
    return _words_of(span.source)


@lru_cache(maxsize=16)
def _words_of(source: Source) -> Words | None:
    try:
        return Words(source)
    except Error:  # WGSL's nested comments can look unclosed to C's lexer.
        return None
