"""Blanking the text that stops a preprocessor: a directive, a comment or a macro's call."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Excerpt, Piece, Source, TextSpan, codes
from shaderlayout.syntax.recovery.segments import Place

_LINE = r"(?:.*\\[ \t]*\n)*.*"
_DIRECTIVE = re.compile(rf"[ \t]*#[ \t]*(\w*){_LINE}")
_LONG_IMPORT = re.compile(r"[ \t]*#[ \t]*import\b.*\{.*(?:\n[ \t]+\S.*)*(?:\n\}.*)?")
_DEFINITION = re.compile(rf"^[ \t]*#[ \t]*(define|undef|include|import)\b[ \t]*(\w*){_LINE}", re.M)
_GUARD = re.compile(r"^[ \t]*#[ \t]*ifndef[ \t]+(\w+)\s*#[ \t]*define[ \t]+\1[ \t]*$", re.M)
_NEXT_CONDITION = re.compile(r"^[ \t]*#[ \t]*if|\Z", re.M)
_OPENING = ("if", "ifdef", "ifndef")
_CONDITIONALS = (*_OPENING, "elif", "else", "endif")
_MAY_SET_DEFAULTS = re.compile(r"include|pack_matrix|(?:uniform|buffer)\s*;")
_MAY_HIDE_TEXT = re.compile(r'["<:]|include|import|pragma|matrix|_major|version|error')


class Gap(NamedTuple):
    """A place from which on some text is unknown.

    `is_conditional` marks a broken conditional, after which text may be read that should not be.
    """

    place: Place
    error: Diagnostic
    is_conditional: bool = False
    may_set_defaults: bool = True


class Masks:
    """What is blanked in each file. `macros` are the names whose definitions are unknown."""

    def __init__(self) -> None:
        self.gaps: list[Gap] = []
        self.macros: dict[str, Diagnostic] = {}
        self._edits: dict[str, dict[tuple[Place, int], str]] = {}

    def __bool__(self) -> bool:
        return bool(self._edits)

    def apply(self, source: Source) -> Source:
        """A text with its masks. Spans in it lie in the original."""
        if not self:
            return source
        pieces = source.pieces if isinstance(source, Excerpt) else [Piece(source.text, source, 0)]
        masked = [each._replace(text=self._masked(each)) for each in pieces]
        return source if masked == list(pieces) else Excerpt(source.path, masked)

    def _masked(self, piece: Piece) -> str:
        text = piece.text
        for (place, length), mark in self._edits.get(piece.source.path, {}).items():
            start = piece.source.line_start(place.line) + place.column - 1 - piece.start
            if start < len(text) and start + length > 0:
                stop, mark, start = start + length, mark if start >= 0 else "", max(0, start)
                text = text[:start] + mark + _blank(text[start:stop])[len(mark) :] + text[stop:]
        if self.macros:
            text = _DEFINITION.sub(lambda m: _blank(m[0]) if m[2] in self.macros else m[0], text)
        return text

    def add(self, error: Diagnostic, span: TextSpan, place: Place) -> bool:
        """Mask the text at an error. Returns whether that is new."""
        text, start = span.source.text, span.start - place.column + 1
        edits = self._edits.setdefault(place.path, {})
        count = len(edits)
        if span.text == "/*":
            edits[place, len(text)] = "?"
            self.gaps.append(Gap(place, error, is_conditional=True))
        elif directive := _LONG_IMPORT.match(text, start) or _DIRECTIVE.match(text, start):
            edits[place._replace(column=1), len(directive[0])] = ";"  # To find its position.
            self._note_directive(directive[0], span.source, place._replace(column=2), error)
        else:
            edits[place, len(span.text)] = "?"  # It stays a token, so that its declaration breaks.
        return len(edits) > count

    def _note_directive(self, line: str, source: Source, place: Place, error: Diagnostic) -> None:
        name, *words = re.findall(r"\w+", line) or [""]
        is_known = error.code != codes.SYNTAX_DIRECTIVE or name in ("define", "undef", "line")
        names = (*_CONDITIONALS, "define", "undef", "include") if words else ("else", "endif")
        meant = get_close_matches(name, names, 1, 0.5 if words else 0.6)
        if not is_known and name not in _CONDITIONALS:
            name = "".join(meant)
        if name in _CONDITIONALS:
            self._note_conditional(name in _OPENING, source, place, error)
        elif error.code != codes.SYNTAX_DIRECTIVE or _MAY_HIDE_TEXT.search(line):
            self.gaps.append(Gap(place, error))
        else:  # It may be meant to define any macro.
            self.gaps.append(Gap(place, error, may_set_defaults=False))
            self.macros.update(dict.fromkeys(words[:1], error))

    def _note_conditional(
        self, is_opening: bool, source: Source, place: Place, error: Diagnostic
    ) -> None:
        """Distrust all that a file defines or includes from where a conditional may start."""
        start = source.line_start(place.line)
        if guard := _GUARD.match(source.text, start):
            start = next(_NEXT_CONDITION.finditer(source.text, guard.end())).start()
        elif not is_opening:
            if any(each.is_conditional and each.place.path == place.path for each in self.gaps):
                return
            start = 0
        may_set_defaults = _MAY_SET_DEFAULTS.search(source.text, start) is not None
        place = place._replace(line=source.line_at(start))
        self.gaps.append(Gap(place, error, True, may_set_defaults))
        for line, length, macro in _definitions(source, start):
            if macro:
                self.macros.setdefault(macro, error)
            else:
                self._edits[place.path][Place(place.path, line, 1), length] = ""


def _definitions(source: Source, start: int) -> Iterator[tuple[int, int, str]]:
    """The line and length of each definition or include from an offset on, with its macro."""
    guards = {found[1] for found in _GUARD.finditer(source.text)}
    for found in _DEFINITION.finditer(source.text, start):
        macro = found[2] if found[1] in ("define", "undef") else ""
        if macro not in guards:
            yield source.line_at(found.start()), len(found[0]), macro


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
