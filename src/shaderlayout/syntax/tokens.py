"""A stream of tokens, and the map from their origins back to the user's files."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import indexOf
from typing import Any, NamedTuple

from shaderlayout.diagnostics import Code, InputError, Span, TextSpan, limits
from shaderlayout.syntax.lexer import LexedFile
from shaderlayout.syntax.macro_trace import MacroTrace

END = ""
"""The token after the last."""
_STEPS = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}


class _Region(NamedTuple):
    file: LexedFile
    base: int
    path: str
    line_shift: int


class SourceMap:
    """Gives each inclusion its own range of origins, so that one integer is a whole position."""

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._regions: list[_Region] = []
        self._next_base = 0

    def add(self, file: LexedFile) -> int:
        """Number one more inclusion of a file, and return the start of its origins."""
        base = self._next_base
        self._next_base += len(file.source.text) + 1
        self._starts.append(base)
        self._regions.append(_Region(file, base, file.source.path, 0))
        return base

    def renumber(self, origin: int, next_line: int, path: str | None) -> None:
        """Obey a `#line` that ends at `origin`."""
        index = bisect_right(self._starts, origin)
        file, base, old_path, _ = self._regions[index - 1]
        shift = next_line - file.source.line_at(origin - base) - 1
        self._starts.insert(index, origin)
        self._regions.insert(index, _Region(file, base, path or old_path, shift))

    def span(self, origin: int) -> TextSpan:
        return _TokenSpan(self, origin)

    def locate(self, origin: int) -> tuple[LexedFile, int, int]:
        """A token's file, and its start and its end there."""
        file, base, _, _ = self.region_of(origin)
        return file, *file.token_at(origin - base)

    def region_of(self, origin: int) -> _Region:
        return self._regions[bisect_right(self._starts, origin) - 1]


class _TokenSpan(TextSpan):
    """A token's span. Most are never looked at, so its attributes are filled in on first use."""

    __slots__ = ("_map", "_origin")

    def __init__(self, map: SourceMap, origin: int) -> None:
        self._map = map
        self._origin = origin

    def __getattr__(self, name: str) -> Any:
        file, base, path, shift = self._map.region_of(self._origin)
        super().__init__(file.source, *file.token_at(self._origin - base), path, shift)
        return self.__getattribute__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return TextSpan, (self.source, self.start, self.end, self.path, self._line_shift)


class Tokens:
    """A shader's tokens. `texts` ends with `END`. A macro's tokens are placed at its use."""

    def __init__(self, texts: list[str], origins: Sequence[int], map: SourceMap, path: str) -> None:
        self.texts = [*texts, END]
        self.trace = MacroTrace()
        self._origins = origins
        self._map = map
        self._path = path

    def span(self, index: int) -> Span:
        """A token's place in its file. The end of the input is placed at the last token."""
        try:
            return _TokenSpan(self._map, self._origins[index])
        except IndexError:
            return self.span(-1) if self._origins else Span(self._path, 1, 1)

    def gap_before(self, index: int) -> tuple[str, bool]:
        """The text that leads up to a token in its file, and whether another token precedes it."""
        if index >= len(self._origins):
            return "", False
        file, start, _ = self._map.locate(self._origins[index])
        if index:
            earlier_file, _, end = self._map.locate(self._origins[index - 1])
            if earlier_file is file:
                return file.source.text[end:start], True
        return file.source.text[:start], False

    def check_nesting(self) -> None:
        """Refuse deeply nested brackets anywhere, so that the limit holds in skipped bodies too."""
        most = limits.BRACKETS.most
        steps = filter(None, map(_STEPS.get, self.texts))
        if len(self.texts) > most and max(accumulate(steps), default=0) > most:
            depths = accumulate(map(_STEPS.get, self.texts, repeat(0)))
            raise limits.BRACKETS.error(self.span(indexOf(depths, most + 1)))

    @cached_property
    def unclosed_brace(self) -> int | None:
        """The position of the last `{` that no `}` closes."""
        if self.texts.count("{") <= self.texts.count("}"):
            return None
        opened: list[int] = []
        for at in compress(count(), map(("{", "}").__contains__, self.texts)):
            if self.texts[at] == "{":
                opened.append(at)
            else:
                del opened[-1:]
        return opened[-1]

    def error(self, code: Code, message: str, at: int, help: str | None = None) -> InputError:
        return InputError(code, message, self.span(at), notes=self.macro_notes(at), help=help)

    def macro_notes(self, index: int) -> tuple[str, ...]:
        """A note that names the macro which made a token, if one did."""
        span, text = self.span(index), self.texts[index]
        if isinstance(span, TextSpan) and text not in (END, span.text) and span.text.isidentifier():
            return (f"`{text}` comes from the macro `{span.text}`",)
        return ()


def base_position(texts: Sequence[str], member: int) -> int:
    """The position of the name that a member is selected from: `a` in `a.b` or `a[i].b`."""
    at, depth = member - 2, 0
    while at > 0 and (depth or texts[at] == "]"):
        depth += (texts[at] == "]") - (texts[at] == "[")
        at -= 1
    return at
