"""Reading a shader that has errors: all of its errors, and the blocks that none can affect.

`syntax/recovery` explains the method.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from typing import TypeVar

from shaderlayout.diagnostics import Diagnostic, Diagnostics, Error, Source, TextSpan, codes
from shaderlayout.readers.containers import programs_in
from shaderlayout.readers.options import Options
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.languages import LANGUAGES, Api
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.unreadable import Kind, Unreadable
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.recovery.grammar import Grammar
from shaderlayout.syntax.recovery.losses import Fault, Losses, is_syntax
from shaderlayout.syntax.recovery.masks import Masks
from shaderlayout.syntax.recovery.segments import Place, is_in_directive, place_of
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.system.text_files import Files

Read = Callable[[Source, Options, Headers], Shader]
_Bound = TypeVar("_Bound", bound=Bound)

MOST_ERRORS = 20
_MOST_AT_ONCE = 200
_MOST_READINGS = 64
_MOST_WORK = 1_500_000  # In characters and tokens over all readings, so that time stays bounded.
_LOOSE_UNIFORMS = "$Globals"
_UNDECLARED = (codes.UNKNOWN_TYPE, codes.UNKNOWN_NAME)
_LOOKS_LIKE_MACRO = re.compile(r"\b[A-Z][A-Z\d_]{2,}\b")


def read_recovering(
    read: Read, source: Source, language: str, options: Options, headers: Headers
) -> Shader:
    """Read a shader whatever errors it has. They are among its diagnostics."""
    headers = headers.preprocessing_once()
    try:
        shader = read(source, replace(options, recover=False), headers)
        if (first := next(_errors_in_modules(shader), None)) is None:
            return shader
    except Error as error:
        if error.code.group == "limit" or not isinstance(error.diagnostic.span, TextSpan):
            raise
        first = error.diagnostic
    return _Recovery(read, source, language, options, headers).shader(first)


def _errors_in_modules(shader: Shader) -> Iterator[Diagnostic]:
    """The syntax errors for which a reader has left out a whole imported module."""
    for error in dict.fromkeys(each.error for each in shader.unreadable):
        if is_syntax(error) and (place := place_of(error.span)) and place.path != shader.path:
            yield error


def read_before(error: Error, path: str, options: Options, headers: Headers) -> Shader:
    """The programs of a container that come before an error in the container's own syntax."""
    from shaderlayout.readers.containers.merging import read_programs

    span, shader = error.diagnostic.span, None
    if error.code.group == "limit" or not isinstance(span, TextSpan):
        raise error
    text = span.source.text
    # A later section of ShaderLab may hold text that all programs share.
    if span.source.path == path and "INCLUDE" not in text[span.start :]:
        for _ in range(2):  # The cut may leave a section open.
            try:
                if programs := programs_in(Source(path, text[: span.start]), headers.files):
                    shader = read_programs(path, programs, options, headers)
                break
            except Error as earlier:
                if not isinstance(span := earlier.diagnostic.span, TextSpan):
                    break
    shader = shader or Shader(path=path, language="hlsl", api="direct3d", blocks=Blocks())
    return replace(shader, diagnostics=(error.diagnostic, *shader.diagnostics))


class _MaskedFiles(Files):
    def __init__(self, files: Files, masks: Masks) -> None:
        vars(self).update(vars(files))
        self._masks = masks

    def source(self, path: str, name: str | None = None) -> Source:
        return self._masks.apply(super().source(path, name))


class _Recovery:
    """Reads one shader again and again, each time without what the errors so far have broken.

    A segment that is only affected stays as long as it can, so that its own syntax errors are
    found too. `_losses` has those of the last reading, one for each stream of tokens in it.
    """

    def __init__(
        self, read: Read, source: Source, language: str, options: Options, headers: Headers
    ) -> None:
        self._read, self._source, self._language, self._options = read, source, language, options
        package = LANGUAGES[language].reader.rpartition(".")[0]
        self._grammar: Grammar = import_module(f"{package}.recovery").GRAMMAR
        self._masks = Masks()
        self._headers = headers
        self._faults: list[Fault] = []
        self._losses: list[Losses] = []
        self._errors = Diagnostics()
        self._lost_in_modules: dict[str, Diagnostic] = {}
        self._drops_affected = False
        self._work = 0

    def shader(self, first: Diagnostic) -> Shader:
        self._errors.add(first)
        self._faults.append(Fault(place_of(first.span) or Place("", 0, 0), first))
        for _ in range(_MOST_READINGS):
            shader, errors = self._attempt()
            errors = [first if str(each) == str(first) else each for each in errors[:_MOST_AT_ONCE]]
            if shader and not errors:
                if self._spread_lost_names():
                    continue
                if self._drops_affected or not any(each.affected for each in self._losses):
                    return self._only_certain_parts(shader)
                self._drops_affected = True
            elif not [each for each in errors if self._get_past(each)]:
                break
            if self._work > _MOST_WORK or len(self._errors) > MOST_ERRORS:
                break
        return self._unread(first)

    def _attempt(self) -> tuple[Shader | None, list[Diagnostic]]:
        headers, self._losses = self._headers, []
        if self._masks:
            headers = Headers(_MaskedFiles(headers.files, self._masks))
        options = replace(self._options, entry=None)
        if options.includes is not None:
            options = replace(options, includes=self._supplied)
        self._work += len(self._source.text) // 4
        try:
            shader = self._read(
                self._masks.apply(self._source), options, headers.screened(self._screen)
            )
        except Error as error:
            return None, [error.diagnostic]
        except RecursionError:
            return None, []
        errors = [each for each in shader.diagnostics if each.severity == "error"]
        return shader, [*errors, *_errors_in_modules(shader)]

    def _supplied(self, name: str) -> str | None:
        text = self._options.include_finder(Headers()).supplied(name)
        return text and self._masks.apply(Source(name, text)).text

    def _screen(self, tokens: Tokens, guarded: Sequence[range]) -> None:
        self._work += len(tokens.texts) * (1 + len(self._faults) // 4)
        names = self._lost_in_modules | self._masks.macros
        losses = Losses(tokens, guarded, self._grammar, self._faults, self._masks.gaps, names)
        losses.erase(with_affected=self._drops_affected)
        self._losses.append(losses)

    def _spread_lost_names(self) -> bool:
        """Have the other modules lose the names that one has lost. Returns whether any is new."""
        count = len(self._lost_in_modules)
        for losses in self._losses[1:] if LANGUAGES[self._language].has_modules else ():
            self._lost_in_modules.update(losses.names)
        return len(self._lost_in_modules) > count

    # Errors

    def _get_past(self, error: Diagnostic) -> bool:
        """Arrange for the next reading to get past an error. Returns whether it may."""
        span, place = error.span, place_of(error.span)
        if not isinstance(span, TextSpan) or place is None or error.code.group == "limit":
            return False
        holders = [(each, part) for each in self._losses for part in each.segments.around(place)]
        intact = [(each, part) for each, part in holders if part not in each.broken]
        if is_in_directive(span) or not holders:
            cause = self._cause_in_text(error)
            if self._masks.add(cause or error, span, place):
                self._blame(error, place, cause)
                return True
        for losses, segment in intact[-1:]:
            if segment in losses.affected and not is_syntax(error) and not self._drops_affected:
                self._drops_affected = True
            else:
                self._blame(error, place, self._cause(error, span, losses, segment))
        return bool(intact)

    def _blame(self, error: Diagnostic, place: Place, cause: Diagnostic | None) -> None:
        """Note a fault. It is an error of its own unless it follows from an earlier one."""
        self._faults.append(Fault(place, cause or self._errors.add(error)))

    def _cause_in_text(self, error: Diagnostic) -> Diagnostic | None:
        """The earlier error that one in a directive may follow from."""
        is_about_conditions = error.code in (codes.ERROR_DIRECTIVE, codes.SYNTAX_ERROR)
        gaps = (each for each in self._masks.gaps if each.is_conditional or is_about_conditions)
        causes = chain(
            (each.error for each in gaps),
            (gap.error for each in self._losses for _, gap in each.gaps if is_about_conditions),
        )
        return next(causes, None)

    def _cause(
        self, error: Diagnostic, span: TextSpan, losses: Losses, segment: range
    ) -> Diagnostic | None:
        """The earlier error that one in a segment may follow from."""
        words = losses.words(segment)
        for name in (*(words & self._masks.macros.keys()), *losses.declared(segment)):
            if name in losses.names and (name in self._masks.macros or "@" in words):
                return losses.names[name]
        if is_in_directive(span):  # The directive is masked already.
            return self._faults[-1].error
        may_be_macro = _LOOKS_LIKE_MACRO.search(span.line_text[:400]) is not None
        for _, gap in losses.gaps:
            if gap.is_conditional or may_be_macro or not is_syntax(error):
                return gap.error
        if not is_syntax(error):
            if losses.is_function(segment) and span.text in losses.names:
                return losses.names[span.text]
            if segment in losses.affected:
                return losses.affected[segment]
            if error.code in _UNDECLARED:
                return losses.cause_of_garbled(span.text) or self._same_macro(span, losses, segment)
        elif cause := losses.cause_running_into(segment, span.physical_line):
            return cause
        return self._same_macro(span, losses, segment)

    def _same_macro(self, span: TextSpan, losses: Losses, segment: range) -> Diagnostic | None:
        """An earlier error at another use of the macro that a span is at, if it is at one."""
        is_from_macro = span.text not in losses.segments.texts[segment.start : segment.stop]
        for earlier in self._errors if is_from_macro else ():
            if isinstance(earlier.span, TextSpan) and earlier.span.text == span.text:
                return earlier
        return None

    def _reported(self) -> tuple[Diagnostic, ...]:
        """The first error, and then the others in the order of their places."""
        first, *others = self._errors
        shown = sorted(others[: MOST_ERRORS - 1], key=lambda each: place_of(each.span) or ())
        if len(others) > len(shown):
            note = f"there are more errors, and only {MOST_ERRORS} are listed"
            shown[-1] = replace(shown[-1], notes=(*shown[-1].notes, note))
        return first, *shown

    # The result

    def _unread(self, cause: Diagnostic) -> Shader:
        """The shader of a text in which the errors cannot be set apart from the rest."""
        return Shader(
            path=self._source.path,
            language=self._language,
            api=LANGUAGES[self._language].default_api,
            blocks=Blocks(),
            diagnostics=self._reported(),
            unreadable=tuple(self._unreadable(lambda each: dict.fromkeys(each.segments, cause))),
        )

    def _unreadable(
        self, lost: Callable[[Losses], dict[range, Diagnostic]]
    ) -> Iterator[Unreadable]:
        patterns: dict[Kind, str] = {"block": self._grammar.block, "struct": r"\bstruct (\w+)"}
        for losses in self._losses:
            for segment, cause in sorted(lost(losses).items(), key=lambda each: each[0].start):
                text = losses.segments.text(segment)
                for kind, pattern in patterns.items():
                    at, offset = segment.start, 0
                    for found in re.finditer(pattern, text):
                        start = found.start(found.lastindex or 0)
                        at, offset = at + text.count(" ", offset, start), start
                        span = losses.segments.tokens.span(at)
                        yield Unreadable(kind, found[found.lastindex or 0], cause, span)

    def _only_certain_parts(self, shader: Shader) -> Shader:
        """Take from the last reading all that rests on the whole shader, such as what it uses."""
        bound = set(self._stating_bindings(shader.api))

        def settled(each: _Bound, name: str) -> _Bound:
            unbound = replace(each, set=None, binding=None, is_binding_assumed=False)
            return each if name in bound else unbound

        unreadable = [
            *self._unreadable(lambda each: each.lost),
            *map(self._with_cause, shader.unreadable),
        ]
        blocks = []
        for block in shader.blocks.values():
            if cause := self._error_affecting(block):
                unreadable.append(Unreadable("block", block.name, cause, block.span))
            else:
                blocks.append(replace(settled(block, block.name), used_members=None))
        names = {each.name for each in blocks}
        return replace(
            shader,
            blocks=Blocks(blocks),
            resources=tuple(settled(each, each.name) for each in shader.resources),
            entry_points=tuple(self._certain_vertex_inputs(shader)),
            glsl=None,
            diagnostics=(*self._reported(), *shader.diagnostics),
            unreadable=tuple(u for u in unreadable if u.kind != "block" or u.name not in names),
        )

    def _certain_vertex_inputs(self, shader: Shader) -> Iterator[EntryPoint]:
        """The vertex entry points whose inputs no error can affect, with nothing but those."""
        for entry in shader.entry_points:
            place = place_of(entry.span)
            if entry.stage == "vertex" and not any(
                it.may_change_inputs(place) for it in self._losses
            ):
                yield EntryPoint(
                    name=entry.name, stage="vertex", inputs=entry.inputs, span=entry.span
                )

    def _with_cause(self, unreadable: Unreadable) -> Unreadable:
        """Blame an earlier error for a declaration that the reader left out for an unknown name."""
        span = unreadable.error.span
        if unreadable.error.code not in _UNDECLARED or not isinstance(span, TextSpan):
            return unreadable
        for losses in self._losses:
            gaps = (gap.error for _, gap in losses.gaps)
            cause = losses.names.get(span.text) or losses.cause_of_garbled(span.text)
            if cause := cause or next(gaps, None):
                return unreadable._replace(error=cause)
        return unreadable

    def _stating_bindings(self, api: Api) -> Iterator[str]:
        """The names in the declarations that state their bindings. The rest depend on others."""
        for losses in self._losses:
            for segment in losses.segments:
                head = "".join(losses.segments.text(segment[:200]).partition("{")[:2])
                if api == "direct3d":
                    yield from re.findall(self._grammar.register, head)
                elif re.search(self._grammar.binding, head):
                    yield from head.split()

    def _error_affecting(self, block: Block) -> Diagnostic | None:
        """The error that may affect a block which no one declaration makes."""
        if block.name == _LOOSE_UNIFORMS:
            return next(filter(None, (each.loose_data_cause for each in self._losses)), None)
        if block.pointer_stride or not (block.kind == "buffer_reference" or block.reached_by):
            return None
        # Code that measures it, or steps a pointer to it, would round its size up.
        name = block.declaration.type_name
        return next(filter(None, (each.cause_in_code_about(name) for each in self._losses)), None)
