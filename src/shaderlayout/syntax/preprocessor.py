"""The C preprocessor, as GLSL and HLSL have it. A subclass adds a language's directives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from itertools import compress, count
from typing import NamedTuple

from shaderlayout.diagnostics import (
    Diagnostics,
    Error,
    InputError,
    Source,
    Span,
    TextSpan,
    UsageError,
    codes,
    limits,
)
from shaderlayout.syntax.includes import Found, IncludeFinder
from shaderlayout.syntax.lexer import OPENING, LexedFile, Lexicon, Run, is_name
from shaderlayout.syntax.macro_trace import MacroTrace
from shaderlayout.syntax.macros import Expander, Macro, Token, parse_definition, spelled
from shaderlayout.syntax.tokens import SourceMap, Tokens

_WITH_PARAMETERS = re.compile(r"\s*#\s*define\s+\w+\(")
_HEADER_NAME = re.compile(r'\s*(?:"([^"]*)"|<([^>]*)>)')
_HAS_INCLUDE = rf"\b__has_include\s*\({_HEADER_NAME.pattern}\s*\)"
_CONDITIONALS = OPENING | {"elif", "else", "endif"}
_EXPANSION_PER_TOKEN = 8  # The budget grows with the input, so that size alone never exhausts it.


class Pragma(NamedTuple):
    """A `#pragma` and its words. `position` is the index of the first token after it."""

    position: int
    words: list[str]
    span: Span


@dataclass(eq=False, repr=False)
class _Conditional:
    """An open `#if`. It is `settled` once no later branch can be taken."""

    origin: int
    active: bool
    settled: bool
    has_else: bool = False


@dataclass(eq=False, repr=False)
class Inclusion:
    """A file that is being read. Its origins count from `base`."""

    file: LexedFile
    key: object
    base: int
    runs: Iterator[Run]
    includer_number: int
    """What `__FILE__` becomes again at the end of this file."""
    conditionals: list[_Conditional] = field(default_factory=list)

    @property
    def active(self) -> bool:
        return not self.conditionals or self.conditionals[-1].active


def object_macros(values: Mapping[str, object]) -> dict[str, Macro]:
    """Predefined macros, each of one token."""
    return {name: Macro(name, (str(value),)) for name, value in values.items()}


class Preprocessor:
    """Preprocesses one shader. Fill `macros`, `apply` the user's definitions, then `run`."""

    condition_bits = 64
    expanding_pragmas: tuple[str, ...] = ()
    """The pragmas whose arguments may be macros."""
    include_directives: tuple[str, ...] = ("include",)

    def __init__(self, lexicon: Lexicon, finder: IncludeFinder) -> None:
        self.macros = object_macros({"__LINE__": 0, "__FILE__": 0})
        self.pragmas: list[Pragma] = []
        self.includes: dict[str, None] = {}
        self.diagnostics = Diagnostics()
        self._lexicon = lexicon
        self._finder = finder
        self._map = SourceMap()
        self._trace = MacroTrace()
        self._expander = Expander(self.macros, self._map, lexicon.token, self._trace.deciding)
        self._stack: list[Inclusion] = []
        self._once: set[object] = set()
        self._entered: set[str] = set()
        self._file_number = 0
        self._inclusions = self._directives = self._tokens_read = self._characters = 0
        self._texts: list[str] = []
        self._origins: list[int] = []
        self._run_texts: list[str] = []
        self._run_origins = range(0)
        self._position = 0
        self._expanded_condition: list[str] = []  # A macro may leave an undefined name in it.

    def apply(self, definitions: Iterable[tuple[str, str]]) -> None:
        """Obey flags: `-U` with a name, or `-D` with a name and perhaps parameters and a value."""
        for flag, written in definitions:
            name, equals, value = written.partition("=")
            if flag == "-U":
                self.macros.pop(written, None)
                continue
            if not equals:
                value = self.implied_value(name)
            texts = Run(f"{name} {value}", 0, False, self._lexicon.token).texts
            try:
                macro = parse_definition(texts if name else [], "(" in name)
            except Error:
                raise UsageError(
                    codes.INVALID_ARGUMENT, f"`{name}` is not a macro's name"
                ) from None
            self.macros[macro.name] = macro
            self._trace.given(macro.name)

    def run(self, source: Source, preamble: str = "") -> Tokens:
        headers = self._finder.headers
        if (states := headers.preprocessed) is None:
            self._expand_file(source, preamble)
        else:
            key = source.path, source.text, preamble, *self.macros.values()
            if key not in states:
                self._expand_file(source, preamble)
                states[key] = dict(vars(self))
            copies = {name: copy(value) for name, value in states[key].items()}  # Readers add more.
            vars(self).update(copies, _finder=self._finder)
        tokens = Tokens(self._texts, self._origins, self._map, source.path)
        tokens.trace = self._trace
        if headers.screen:
            headers.screen(tokens, ())
        return tokens

    def _expand_file(self, source: Source, preamble: str) -> None:
        self._enter(LexedFile(source, self._lexicon), self._finder.key_of(source.path))
        if preamble:
            self._enter(LexedFile(Source("<preamble>", preamble), self._lexicon), None)
        while self._next_run():
            self._expand_run()
        limits.TOKENS.check(len(self._texts))
        Tokens(self._texts, self._origins, self._map, source.path).check_nesting()

    def watch(self, names: Iterable[str]) -> None:
        """Have `run` note where the value of each of these macros is first used."""
        self._expander.watched.update(names)

    def first_use(self, name: str) -> Span | None:
        """Where the value of a watched macro was first used, if it was."""
        origin = self._expander.first_uses.get(name)
        return None if origin is None else self._map.span(origin)

    def directive(self, name: str, words: list[str], span: Span) -> None:
        """Handle a directive that C does not have. `words` are the tokens after its name."""
        hint = "this looks like GLSL: drop DXC's flags, or give `--language glsl`"
        is_glsl = name in ("version", "extension")
        message = f"there is no directive `#{name}`"
        raise InputError(codes.SYNTAX_DIRECTIVE, message, span, help=hint if is_glsl else None)

    def implied_value(self, name: str) -> str:
        """The value that `-DNAME` gives."""
        return "1"

    def is_defined(self, name: str, origin: int) -> bool:
        """The answer to `#ifdef` and `defined`."""
        if name not in self.macros:
            self.on_undefined_test(name, self._map.span(origin))
        return name in self.macros

    def on_undefined_test(self, name: str, span: Span) -> None:
        """A hook for each name that a condition tests and that is not a macro."""

    def on_condition(self, words: list[str], origin: int) -> None:
        """A hook for each condition that is evaluated, with its words as written."""

    def on_missing_include(self, name: str, span: Span) -> None:
        """Handle an include that is not found. If this returns, the rest is read without it."""
        hint = "name its folder with `-I`"
        raise InputError(codes.INCLUDE_NOT_FOUND, f"cannot find `{name}`", span, help=hint)

    def on_ambiguous_include(self, name: str, path: str, rival: str, span: Span) -> None:
        """A hook for each include for which glslc, unlike other compilers, would read `rival`."""

    def next_line_number(self, stated: int) -> int:
        """The number of the line after `#line stated`."""
        return stated

    # Text

    def _next_run(self) -> bool:
        """Obey directives up to the next run of active text, and make it the current one."""
        while self._stack:
            inclusion = self._stack[-1]
            run = next(inclusion.runs, None)
            if run is None:
                self._leave()
                continue
            self._trace.run(len(self._texts), run, is_active=inclusion.active)
            if run.is_directive or inclusion.active:
                self._tokens_read += len(run.texts)
                if self._tokens_read > limits.TOKENS.most:
                    raise limits.TOKENS.error(self._map.span(inclusion.base + run.start))
                if run.is_directive:
                    self._run_directive(run, inclusion)
                    continue
                self._expander.budget += _EXPANSION_PER_TOKEN * len(run.texts)
                self._run_texts, self._run_origins = run.texts, run.origins(inclusion.base)
                self._position = 0
                return True
        return False

    def _expand_run(self) -> None:
        """Expand the current run, copying the text between macros in bulk."""
        while self._position < len(self._run_texts):
            texts, origins = self._run_texts, self._run_origins
            for index in compress(count(), map(self.macros.__contains__, texts)):
                if index < self._position:
                    continue
                self._copy_up_to(index)
                self._position += 1
                self._expand_use(texts[index], origins[index])
                if self._run_origins is not origins:
                    break
            else:
                self._copy_up_to(len(texts))

    def _expand_use(self, name: str, origin: int) -> None:
        if (body := self._expander.plain_body(name, origin)) is not None:
            self._texts += body
            self._origins += [origin] * len(body)
        else:
            start = len(self._texts)
            for text, at in self._expander.expand([(name, origin)], self._feed):
                self._texts.append(str(text))
                self._origins.append(at)
            if switches := self._expander.take_switches():
                self._trace.expansion(start, len(self._texts), switches)
        if len(self._texts) > limits.TOKENS.most:
            raise limits.TOKENS.error(self._map.span(origin))

    def _copy_up_to(self, end: int) -> None:
        self._texts += self._run_texts[self._position : end]
        self._origins += self._run_origins[self._position : end]
        self._position = end

    def _feed(self, past_directives: bool) -> Token | None:
        if self._position == len(self._run_texts) and not (past_directives and self._next_run()):
            return None
        self._position += 1
        return self._run_texts[self._position - 1], self._run_origins[self._position - 1]

    # Directives

    def _run_directive(self, run: Run, inclusion: Inclusion) -> None:
        name, words = run.directive or "", run.texts[2:]
        origin = inclusion.base + run.start
        self._directives += 1
        try:
            limits.DIRECTIVES.check(self._directives)
            if name in ("define", "undef") and words:
                self._trace.definition(words[0], is_active=inclusion.active)
            if name in _CONDITIONALS:
                self._conditional(name, run, inclusion)
                self._trace_conditional(name, words)
            elif not name or not inclusion.active:
                return
            elif name == "define":
                macro = parse_definition(words, bool(_WITH_PARAMETERS.match(run.text)))
                if macro.name not in self.macros and _may_be_guard(words, inclusion.file):
                    self._trace.guard(len(self._texts), macro.name)
                self.macros[macro.name] = macro
            elif name == "undef":
                self.macros.pop(_macro_name(name, words), None)
            elif name in self.include_directives:
                self._include(run, inclusion)
            elif name == "line" or name.isdigit():
                self._line(self._operands(run, inclusion, 1 + (name == "line")), run, inclusion)
            elif name == "pragma" and words == ["once"]:
                self._once.add(inclusion.key)
            elif name == "pragma":
                if words and words[0] in self.expanding_pragmas:
                    words = [words[0], *(text for text, _ in self._operands(run, inclusion, 3))]
                self.pragmas.append(Pragma(len(self._texts), words, self._map.span(origin)))
            elif name == "error":
                raise InputError(codes.ERROR_DIRECTIVE, run.text.strip())
            elif name == "warning":
                self.diagnostics.warn(
                    codes.WARNING_DIRECTIVE, run.text.strip(), self._map.span(origin)
                )
            else:
                self.directive(name, words, self._map.span(origin))
        except Error as error:
            raise error.at(self._map.span(origin)) from None

    def _operands(self, run: Run, inclusion: Inclusion, first: int = 2) -> list[Token]:
        tokens = list(zip(run.texts, run.origins(inclusion.base), strict=True))[first:]
        self._expander.budget += _EXPANSION_PER_TOKEN * len(tokens)
        return self._expander.expand(tokens, in_condition=True)

    def _conditional(self, name: str, run: Run, inclusion: Inclusion) -> None:
        conditionals = inclusion.conditionals
        if name in OPENING:
            outer_active = inclusion.active
            holds = outer_active and self._is_true(name, run, inclusion)
            conditionals.append(
                _Conditional(inclusion.base + run.start, holds, holds or not outer_active)
            )
        elif not conditionals:
            raise InputError(codes.SYNTAX_DIRECTIVE, f"`#{name}` has no `#if`")
        elif name == "endif":
            conditionals.pop()
        elif conditionals[-1].has_else:
            raise InputError(codes.SYNTAX_DIRECTIVE, f"`#{name}` comes after `#else`")
        else:
            current = conditionals[-1]
            current.has_else = name == "else"
            current.active = not current.settled and self._is_true(name, run, inclusion)
            current.settled |= current.active

    def _trace_conditional(self, name: str, words: list[str]) -> None:
        if name == "endif":
            self._trace.end_conditional(len(self._texts))
            return
        tested = [*(() if "__has_include" in words else words), *self._expanded_condition]
        expanded, self._expanded_condition = self._expander.take_switches(), []
        self._trace.branch(len(self._texts), tested, expanded, is_first=name in OPENING)

    def _is_true(self, name: str, run: Run, inclusion: Inclusion) -> bool:
        def is_defined(macro: str) -> bool:
            return self.is_defined(macro, inclusion.base + run.start)

        if name == "else":
            return True
        self.on_condition(run.texts[2:], inclusion.base + run.start)
        if name in ("ifdef", "ifndef"):
            return is_defined(_macro_name(name, run.texts[2:])) == (name == "ifdef")
        if "__has_include" in run.texts and "__has_include" in self.macros:
            answered = re.sub(_HAS_INCLUDE, self._has_include, run.text)
            run = Run(answered, run.start, True, self._lexicon.token)
        from shaderlayout.syntax.conditions import condition_value

        operands = self._tokens(self._operands(run, inclusion), name)
        self._expanded_condition = operands.texts
        return condition_value(operands, is_defined, self.condition_bits) != 0

    def _tokens(self, operands: list[Token], directive: str) -> Tokens:
        if not operands:
            hint = "if it names a macro that is empty, give that a value, as in `-DNAME=1`"
            raise InputError(
                codes.SYNTAX_DIRECTIVE, f"`#{directive}` needs an expression", help=hint
            )
        return Tokens([text for text, _ in operands], [at for _, at in operands], self._map, "")

    def _line(self, operands: list[Token], run: Run, inclusion: Inclusion) -> None:
        from shaderlayout.syntax.conditions import line_numbers

        path = next((text[1:-1] for text, _ in operands if text[0] == '"'), None)
        tokens = self._tokens(operands, "line")
        number, file_number = line_numbers(tokens, self.macros.__contains__, self.condition_bits)
        if file_number is not None:
            self._number_file(file_number)
        end = inclusion.file.line_end(run.start + len(run.text))
        path = path and path.replace("\\\\", "\\")
        self._map.renumber(inclusion.base + end, self.next_line_number(number), path)

    def _number_file(self, number: int) -> None:
        if number != self._file_number:
            self._file_number = number
            self.macros.update(object_macros({"__FILE__": number}))

    # Files

    def _include(self, run: Run, inclusion: Inclusion) -> None:
        operand = run.text.partition(run.texts[1])[2]
        written = _HEADER_NAME.match(operand) or _HEADER_NAME.match(
            spelled([text for text, _ in self._operands(run, inclusion)])
        )
        if written is None:
            raise InputError(codes.SYNTAX_DIRECTIVE, '`#include` needs a "file" or a <file>')
        name = written[1] or written[2] or ""
        span = self._map.span(run.origins(inclusion.base)[2])
        found = self._find(name, quoted=written[1] is not None)
        if found is None:
            self.on_missing_include(name, span)
            return
        path = found.file.source.path
        if found.rival:
            self.on_ambiguous_include(name, path, found.rival, span)
        if not found.exact:
            message = f"`{name}` is found only as `{path}`, which works only where case is ignored"
            self.diagnostics.warn(codes.INCLUDE_CASE, message, span)
        if found.on_disk:
            self.includes[path] = None
        self._inclusions += 1
        limits.INCLUDES.check(self._inclusions, span)
        is_guarded = path in self._entered and found.file.guard in self.macros
        if found.key not in self._once and not is_guarded:
            limits.INCLUDE_DEPTH.check(len(self._stack), span)
            limits.SELF_INCLUSION.check(sum(each.key == found.key for each in self._stack), span)
            self._enter(found.file, found.key)

    def _has_include(self, asked: re.Match[str]) -> str:
        """The `0` or `1` for a `__has_include`."""
        found = self._find(asked[1] or asked[2] or "", quoted=asked[1] is not None)
        return " 0 " if found is None else " 1 "

    def _find(self, name: str, *, quoted: bool) -> Found | None:
        includers = [outer.file.source.path for outer in reversed(self._stack)]
        return self._finder.find(name, includers, self._lexicon, quoted=quoted)

    def _enter(self, file: LexedFile, key: object) -> None:
        base = self._map.add(file)
        self._stack.append(Inclusion(file, key, base, iter(file.runs), self._file_number))
        if file.source.path in self._entered:
            return
        self._entered.add(file.source.path)
        self._characters += len(file.source.text)
        limits.TEXT_SIZE.check(self._characters)
        if (offset := file.continued_comment) is not None:
            message = "this comment ends in a backslash, so the next line is a part of it"
            note = "in Shift-JIS, the second byte of some characters is a backslash"
            hint = "remove the backslash, or save the file as UTF-8"
            span = TextSpan(file.source, offset, offset + 1)
            self.diagnostics.warn(
                codes.AMBIGUOUS_CONTINUATION, message, span, notes=(note,), help=hint
            )

    def _leave(self) -> None:
        inclusion = self._stack.pop()
        self._number_file(inclusion.includer_number)
        if unclosed := inclusion.conditionals:
            span = self._map.span(unclosed[-1].origin)
            raise InputError(codes.SYNTAX_UNCLOSED, "this `#if` has no `#endif`", span)


def _may_be_guard(words: list[str], file: LexedFile) -> bool:
    """Whether the words after `#define` are like an include guard's, and not like a default's."""
    return len(words) == 1 or (words[0] == file.guard and len(file.runs) > 3)


def _macro_name(directive: str, words: list[str]) -> str:
    if not words or not is_name(words[0]):
        raise InputError(codes.SYNTAX_DIRECTIVE, f"`#{directive}` needs a macro's name")
    return words[0]
