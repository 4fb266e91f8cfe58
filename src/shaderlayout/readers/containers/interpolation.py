"""Reading a shader from a string of which the host supplies some parts when it runs.

Each interpolated value is a `$`. A function's body is not parsed, so there any name stands for it.
As a binding or a workgroup size, it makes just that unknown. Any other declaration that holds one
is cut out and listed as unreadable. So is each declaration that then fails, or that needs a name
from another string, and the rest is read again.
"""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from shaderlayout.diagnostics import (
    Diagnostic,
    Error,
    Excerpt,
    InputError,
    Source,
    TextSpan,
    codes,
    warning,
)
from shaderlayout.readers.containers import COMMENT
from shaderlayout.readers.containers.program import read_plain
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import unproved_layouts
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.unreadable import Kind, Unreadable
from shaderlayout.syntax.includes import Headers

HOLE = "$"

_Bound = TypeVar("_Bound", bound=Bound)
_MOST_FAILURES = 64
_UNDECLARED = (codes.UNKNOWN_TYPE, codes.UNKNOWN_NAME)

_WORD = re.compile(r"^[ \t]*#.*|\S", re.MULTILINE)
_STANDS_ALONE = re.compile(r"[ \t]*(?:\n|\Z|[#@$]|(?:struct|fn|layout|uniform|cbuffer)\b)")
_INSTANCE = re.compile(r"\s*(?:[\w$]+\s*(?:\[[^\]]*\]\s*)?)?;")  # As in `} lights[2];`.
_BEFORE_MEMBERS = re.compile(r"\b(?:uniform|[ct]?buffer|struct|in|out)\s+[\w$]+\s*(?::[^{]*)?\Z")
_SIZE = re.compile(r"(?:workgroup_size|numthreads)\s*\([^()]*\)|local_size_\w\s*=[^,()]*")
_BINDING = re.compile(r"@(?:group|binding)\s*\([^()]*\)|\b(?:set|binding)\s*=[^,()]*")
_DECLARES: Sequence[tuple[Kind, str]] = (
    ("entry point", r"@(?:vertex|fragment|compute)\b[^{]*?\bfn\s+([\w$]+)"),
    ("block", r"\bvar\s*<\s*(?:uniform|storage|push_constant|immediate|\$)[^>]*>\s*([\w$]+)"),
    ("resource", r"@group\b[^{]*?\bvar\s+([\w$]+)"),
    ("struct", r"\Astruct\s+([\w$]+)"),
    ("block", r"\b(?:uniform|[ct]?buffer)\s+([\w$]+)\s*[{:]|Buffer\s*<.*>\s*([\w$]+)"),
    ("resource", r"\buniform\b[^;=\[]*?([\w$]+)\s*[;=\[]"),
    ("entry point", r"\b(main)\s*\(|(\w+)\s*\([^{]*:\s*(?i:sv_)"),
)
# Without one of these, a shader's conditions or default layouts are unknown.
_AFFECTS_ALL = re.compile(r"\A#\s*(?!version|define|extension)\w|\b(?:uniform|buffer)\s*;")
_VARYING = re.compile(r"\A[^{=]*\b(?:in|out|attribute|varying)\b[^(]*\Z|\Alayout.*\b(?:in|out)\b")


def read_around_holes(source: Source, options: Options, headers: Headers) -> Shader:
    """Read a string's shader without the declarations that need text from elsewhere."""
    assert isinstance(source, Excerpt)
    return _Reader(source).read(options, headers)


class _Reader:
    """Holds the string's `code`, from which declarations are blanked one by one."""

    def __init__(self, source: Excerpt) -> None:
        self._source = source
        self._code = re.sub(COMMENT, lambda found: " " * len(found[0]), source.text)
        self._has_holes = HOLE in self._code
        self._has_unknown_size = False
        self._unbound: set[str] = set()
        self._unreadable: list[Unreadable] = []
        self._interface_error: Diagnostic | None = None
        self._unseen_text: TextSpan | None = None

    def read(self, options: Options, headers: Headers) -> Shader:
        text: Source = self._source
        if self._has_holes:
            self._code = "".join(self._without_holes()).replace(HOLE, "x")
            text = self._remaining()
        for _ in range(_MOST_FAILURES):
            try:
                shader = read_plain(text, options, headers)
            except Error as error:
                self._cut_failure(error)
                text, last = self._remaining(), error
            else:
                return shader if text is self._source else self._finished(shader)
        raise last

    def _remaining(self) -> Source:
        remaining = copy.copy(self._source)
        remaining.text = self._code
        return remaining

    def _without_holes(self) -> Iterator[str]:
        """The code, in parts, with each hole outside a function's body filled or cut out."""
        position = 0
        for part in _declarations(self._code):
            written = self._code[part.start : part.stop]
            sized = _SIZE.sub(_filled, written)
            bound = _BINDING.sub(_filled, sized)
            self._has_unknown_size |= sized != written
            if bound != sized and (declared := _declared(written)):
                self._unbound.add(declared[1])
            if (at := _head(bound).find(HOLE)) >= 0:
                message = "this text is known only when the host runs"
                span = TextSpan(self._source, part.start + at, part.start + at + 1)
                hint = "write the value out, or save the finished shader to a file and read that"
                error = Diagnostic("error", codes.INTERPOLATED, message, span, help=hint)
                bound = self._cut(written, error)
                if written == HOLE or re.match(r"#\s*define", written):
                    self._unseen_text = self._unseen_text or span
            yield self._code[position : part.start] + bound
            position = part.stop

    def _cut_failure(self, error: Error) -> None:
        """Cut out the declaration that an error is in, if a name there is not declared."""
        span, source = error.diagnostic.span, self._source
        if error.code not in _UNDECLARED or not isinstance(span, TextSpan):
            raise error
        for part in _declarations(self._code) if span.source.path == source.path else ():
            if source.origin(part.start)[1] <= span.start <= source.origin(part[-1])[1]:
                note = "it may come from text that the host joins to this string when it runs"
                found = replace(error.diagnostic, notes=(*error.diagnostic.notes, note))
                blank = self._cut(self._code[part.start : part.stop], found)
                self._code = self._code[: part.start] + blank + self._code[part.stop :]
                return
        raise error

    def _cut(self, written: str, error: Diagnostic) -> str:
        """Record what is lost with a declaration, and return the blank that takes its place."""
        if declared := _declared(written):
            self._unreadable.append(Unreadable(*declared, error))
        elif _AFFECTS_ALL.search(written):
            raise InputError(error.code, error.message, error.span, help=error.help)
        elif _VARYING.search(written):
            self._interface_error = error
        return " " * len(written)

    def _finished(self, shader: Shader) -> Shader:
        """The shader without the facts that the missing text could change."""
        entry_points = tuple(
            replace(
                entry,
                workgroup_size=None if self._has_unknown_size else entry.workgroup_size,
                used_blocks=None,
                used_resources=None,
                samplings=None,
                accesses=None,
            )
            for entry in shader.entry_points
        )
        if error := self._interface_error:
            self._unreadable += (Unreadable("entry point", e.name, error) for e in entry_points)
            entry_points = ()
        blocks = [replace(self._bound(b), used_members=None) for b in shader.blocks.values()]
        diagnostics = [
            each
            for each in shader.diagnostics
            if not (self._unbound and each.code == codes.BINDING_CONFLICT)
        ]
        assumptions = list(shader.assumptions)
        if self._unseen_text and blocks and re.search(r"#\s*if", self._code):
            message = "interpolated text may define the macros that this shader tests"
            diagnostics.append(warning(codes.INTERPOLATED, message, self._unseen_text))
            assumptions.append(unproved_layouts(diagnostics[-1], tuple(b.name for b in blocks)))
        elif self._unseen_text:
            message = "whatever the host declares here when it runs is not read"
            diagnostics.append(warning(codes.INTERPOLATED, message, self._unseen_text))
        return replace(
            shader,
            blocks=Blocks(blocks),
            resources=tuple(map(self._bound, shader.resources)),
            entry_points=entry_points,
            diagnostics=tuple(diagnostics),
            assumptions=tuple(assumptions),
            unreadable=(*shader.unreadable, *self._unreadable),
        )

    def _bound(self, bound: _Bound) -> _Bound:
        return replace(bound, set=None, binding=None) if bound.name in self._unbound else bound


def _filled(found: re.Match[str]) -> str:
    return found[0].replace(HOLE, "1")


def _declarations(code: str) -> Iterator[range]:
    """The top-level declarations. A directive is one, and so is a hole that stands alone."""
    start, depth = None, 0
    for found in _WORD.finditer(code):
        word = found[0].lstrip()
        depth += (word == "{") - (word == "}")
        is_end = not depth and (
            word == ";" or (word == "}" and not _INSTANCE.match(code, found.end()))
        )
        if start is None:
            start = found.end() - len(word)
            is_end |= word[0] == "#" or bool(
                word == HOLE and _STANDS_ALONE.match(code, found.end())
            )
        if is_end:
            yield range(start, found.end())
            start = None
    if start is not None:
        yield range(start, len(code))


def _head(declaration: str) -> str:
    """A declaration, without its body if it is a function."""
    head = declaration.partition("{")[0]
    return head if "(" in head and not _BEFORE_MEMBERS.search(head) else declaration


def _declared(declaration: str) -> tuple[Kind, str] | None:
    """What a declaration declares, as far as patterns can tell."""
    head = "".join(declaration[:2000].partition("{")[:2])
    for kind, pattern in _DECLARES:
        if found := re.search(pattern, head):
            return kind, found[found.lastindex or 0]
    return None
