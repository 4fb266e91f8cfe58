"""The `#` lines of naga_oil, which cover those of most home-made preprocessors too.

This is not C's preprocessor. A value is put in only where `#NAME` or `#{NAME}` asks for it, and an
`#import` may span lines. One outside all brackets is passed on to the parser, as a statement.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count

from shaderlayout.diagnostics import InputError, Span, codes, limits
from shaderlayout.readers.wgsl.expressions import is_path
from shaderlayout.readers.wgsl.imports.selection import Selection
from shaderlayout.readers.wgsl.lexicon import WGSL_LEXICON
from shaderlayout.readers.wgsl.module import CONSTANTS
from shaderlayout.syntax.conditions import condition_value
from shaderlayout.syntax.lexer import C_TOKEN, OPENING, LexedFile, is_name
from shaderlayout.syntax.tokens import SourceMap, Tokens

FindText = Callable[[str, str], LexedFile | None]
"""Finds the file that an import names, given that name and the importer's path."""

_CLOSERS = {"{": ["}"], "#": ["#", "#"]}
_BRANCHES = ("else", "elif", "elseif")
_IMPORTS = ("import", "include")
_DIRECTIVES = frozenset((*OPENING, *_BRANCHES, *_IMPORTS, "endif", "define", "define_import_path"))


def import_cycle(paths: Sequence[str], span: Span) -> InputError:
    """The error for files that each import the next, of which the last is an earlier one."""
    cycle = " imports ".join(f"`{path}`" for path in paths[paths.index(paths[-1]) :])
    return InputError(codes.CIRCULAR_DEFINITION, f"the imports form a cycle: {cycle}", span)


@dataclass
class _Conditional:
    """An open `#if`. It is `done` once no later branch can be active."""

    at: int
    start: int
    names: set[str]
    is_active: bool = False
    is_done: bool = False


class Preprocessor:
    """Collects the active tokens of a file. `values` gains what the file `#define`s."""

    def __init__(self, values: Mapping[str, str], find: FindText) -> None:
        self.values = dict(values)
        self.defined: dict[str, int] = {}  # The origin of each `#define`.
        self.output = Selection()
        self.map = SourceMap()
        self.pasted: list[str] = []
        self.has_directives = False
        self._find = find
        self._open_files: list[str] = []
        self._depth = self._counted = 0

    def add(self, file: LexedFile) -> None:
        self._open_files.append(file.source.path)
        _File(self, file).run()
        self._open_files.pop()

    def paste(self, name: str, importer: str, origin: int) -> None:
        """Put in the text of an import inside brackets, where older Bevy shares members that way.

        For a missing file, put in a member whose type is the import, so that its struct fails.
        """
        file = self._find(name, importer)
        if file is None:
            self.output.insert(("imported", ":", f"{name}::*", ","), origin)
            return
        self.pasted.append(file.source.path)
        span = self.map.span(origin)
        if file.source.path in self._open_files:
            raise import_cycle([*self._open_files, file.source.path], span)
        limits.IMPORT_DEPTH.check(len(self._open_files), span)
        limits.IMPORTS.check(len(self.pasted), span)
        limits.TOKENS.check(len(self.output), span)
        self.add(file)

    @property
    def is_in_brackets(self) -> bool:
        new = self.output.texts[self._counted :]
        self._counted = len(self.output)
        self._depth += new.count("{") + new.count("(") - new.count("}") - new.count(")")
        return self._depth > 0


class _File:
    def __init__(self, preprocessor: Preprocessor, file: LexedFile) -> None:
        self._preprocessor, self._file = preprocessor, file
        self._output, self._values = preprocessor.output, preprocessor.values
        (self._run,) = file.runs
        self._origins = self._run.origins(preprocessor.map.add(file))
        self._tokens = Tokens(self._run.texts, self._origins, preprocessor.map, file.source.path)
        self._texts = self._tokens.texts
        self._open: list[_Conditional] = []

    def run(self) -> None:
        position = 0
        has_signs = "#" in self._file.source.text
        signs = list(compress(count(), map("#".__eq__, self._texts))) if has_signs else []
        self._preprocessor.has_directives |= bool(signs)
        limits.DIRECTIVES.check(len(signs))
        for at in signs:
            if at >= position:
                self._copy(position, at)
                position = self._obey(at)
        self._copy(position, len(self._texts) - 1)
        if self._open:
            message = "this condition has no `#endif`"
            raise self._tokens.error(codes.SYNTAX_DIRECTIVE, message, self._open[-1].at)

    @property
    def _is_active(self) -> bool:
        return not self._open or self._open[-1].is_active

    def _copy(self, start: int, stop: int) -> None:
        if self._is_active:
            self._output.extend(self._texts[start:stop], self._origins[start:stop])

    def _obey(self, at: int) -> int:
        """Obey the `#` at a position, and return the position after what belongs to it."""
        word = self._texts[at + 1]
        if word not in _DIRECTIVES:
            return self._substitute(at) if self._is_active else at + 1
        end = self._line_end(at + 1)
        if word in OPENING:
            is_skipped = not self._is_active
            self._open.append(_Conditional(at, len(self._output), set(), is_done=is_skipped))
            self._branch(word, at + 2, end)
        elif word in (*_BRANCHES, "endif"):
            self._continue_conditional(word, at, end)
        elif word in _IMPORTS and self._is_active:
            return self._import(at, end)
        elif word == "define" and self._is_active:
            name = self._name(at + 2, end)
            self._values[name] = self._text(at + 3, end) or "true"
            self._preprocessor.defined[name] = self._origins[at + 2]
        return end

    def _line_end(self, at: int) -> int:
        """The position after the last token on the line of the token at `at`."""
        return bisect_right(self._run.ends, self._file.line_end(self._run.ends[at]))

    def _text(self, start: int, stop: int) -> str:
        """Some tokens as they are written, with a space wherever one does not touch the last."""
        spaced = (
            self._texts[at] if self._touches(at) else f" {self._texts[at]}"
            for at in range(start, stop)
        )
        return "".join(spaced).strip()

    def _touches(self, at: int) -> bool:
        """Whether no space comes before a token."""
        text, ends = self._texts[at], self._run.ends
        return bool(text) and ends[at] - len(text) == (ends[at - 1] if at else 0)

    def _name(self, at: int, end: int) -> str:
        if at >= end or not (is_name(self._texts[at]) or self._texts[at].isalnum()):  # `#ifdef 0`
            raise self._tokens.error(codes.SYNTAX_DIRECTIVE, "a name must follow this", at - 1)
        return self._texts[at]

    # Conditions

    def _continue_conditional(self, word: str, at: int, end: int) -> None:
        if not self._open:
            message = f"this `#{word}` follows no `#if`"
            raise self._tokens.error(codes.SYNTAX_DIRECTIVE, message, at)
        conditional = self._open[-1]
        if word == "endif":
            self._output.guard(conditional.start, self._open.pop().names)
        elif word != "else":
            self._branch("if", at + 2, end)
        elif at + 2 < end and self._texts[at + 2] in OPENING:
            self._branch(self._texts[at + 2], at + 3, end)
        else:
            conditional.is_active, conditional.is_done = not conditional.is_done, True

    def _branch(self, keyword: str, start: int, end: int) -> None:
        conditional = self._open[-1]
        conditional.is_active = False
        if conditional.is_done:
            return
        if keyword == "if":
            words = list(self._operands(start, end, conditional.names))
            origins = [self._origins[start - 1]] * len(words)
            if not words:
                raise self._tokens.error(codes.SYNTAX_DIRECTIVE, "`#if` needs a condition", end - 1)
            tokens = Tokens(words, origins, self._preprocessor.map, self._file.source.path)
            holds = bool(condition_value(tokens, self._values.__contains__, 64))
        else:
            conditional.names.add(name := self._name(start, end))
            holds = (name in self._values) == (keyword == "ifdef")
        conditional.is_active = conditional.is_done = holds

    def _operands(self, start: int, end: int, names: set[str]) -> Iterator[str]:
        """An `#if` expression as C's tokens, with values for names. `names` gains those names."""
        words = C_TOKEN.findall(self._text(start, end))
        for at, word in enumerate(words):
            if is_name(word) and word not in ("true", "false", "defined"):
                names.add(word)
            if word in self._values and "defined" not in words[max(0, at - 2) : at]:
                yield from C_TOKEN.findall(self._values[word])
            else:
                yield word

    # Values and imports

    def _substitute(self, at: int) -> int:
        """Put in the value of `#NAME`, `#{NAME}` or `##NAME##`, joined to words that touch it.

        A name with no value becomes `constants::NAME`, which is an error only where it is needed.
        """
        closer = _CLOSERS.get(self._texts[at + 1], [])
        name_at = at + 1 + bool(closer)
        name, end = self._name(name_at, len(self._texts)), name_at + 1 + len(closer)
        if self._texts[name_at + 1 : end] != closer:
            message = f"`{''.join(closer)}` must follow this"
            raise self._tokens.error(codes.SYNTAX_DIRECTIVE, message, name_at)
        if not closer and name not in self._values and name.islower():
            message = f"`#{name[:60]}` is not a directive that is read"
            hint = "read the plain WGSL that your preprocessor produces"
            raise self._tokens.error(codes.UNSUPPORTED_PREPROCESSOR, message, at, hint)
        output, before, after = self._output, "", ""
        if output.texts and self._touches(at) and output.texts[-1][-1].isalnum():
            before, _ = output.texts.pop(), output.origins.pop()
        if self._touches(end) and self._texts[end][0].isalnum():
            after, end = self._texts[end], end + 1
        start, texts = len(output), [f"{CONSTANTS}::{name}"]
        if name in self._values:
            texts = WGSL_LEXICON.token.findall(before + self._values[name] + after)
        output.insert(texts, self._origins[at])
        output.guard(start, [name])
        limits.TOKENS.check(len(output))
        return end

    def _import(self, at: int, end: int) -> int:
        texts, start = self._texts, at + 2
        depth = texts[start:end].count("{") - texts[start:end].count("}")
        while depth > 0:
            if not texts[end]:
                raise self._tokens.error(codes.SYNTAX_UNCLOSED, "this import never ends", at)
            line, end = end, self._line_end(end)
            depth += texts[line:end].count("{") - texts[line:end].count("}")
        stop = end - (texts[end - 1] == ";")
        words, origins = texts[start:stop], self._origins[start:stop]
        if not words:
            raise self._tokens.error(codes.SYNTAX_DIRECTIVE, "a name must follow this", at + 1)
        if {"/", ".", "<", "-"}.intersection(words):  # A file's name without quotation marks.
            words, origins = [f'"{"".join(words).strip("<>")}"'], origins[:1]
        is_whole = len(words) == 1 and (is_path(words[0]) or words[0].startswith('"'))
        if is_whole and self._preprocessor.is_in_brackets:
            self._preprocessor.paste(words[0], self._file.source.path, origins[0])
        else:
            self._output.extend(["#import", *words, ";"], [origins[0], *origins, origins[-1]])
        return end
