"""One program of a container, and reading it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module

from shaderlayout.diagnostics import InputError, Source, Span, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.stages import Stage
from shaderlayout.syntax.includes import Headers

Reader = Callable[[Source, Options, Headers], Shader]


@dataclass(frozen=True, kw_only=True)
class Program:
    """Text that is compiled on its own.

    name       what the container calls it. GLSL's entry point takes it, in place of `main`.
    flags      those that the container's own tool gives the compiler. The user's come after them.
    reader     stands in for the language's reader, where the container adds to the language.
    subshader  the number of its ShaderLab `SubShader`, whose passes share one material buffer.
    includes   the other files that its text was taken from.
    """

    name: str
    source: Source
    language: str
    stage: Stage | None = None
    flags: tuple[Flag, ...] = ()
    reader: Reader | None = None
    subshader: int | None = None
    includes: tuple[str, ...] = ()

    def options(self, given: Options) -> Options:
        """The options to read it with. An entry point is chosen later, among all programs'."""
        needs_stage = LANGUAGES[self.language].has_layout_qualifiers
        return replace(
            given,
            language=self.language,
            entry=None,
            stage=self.stage or (given.stage if needs_stage else None),
            flags=(*self.flags, *given.flags),
        )

    def read(self, options: Options, headers: Headers) -> Shader:
        read, options = self.reader or read_plain, self.options(options)
        if options.recover:
            from shaderlayout.readers.recovering import read_recovering

            shader = read_recovering(read, self.source, self.language, options, headers)
        else:
            shader = read(self.source, options, headers)
        return replace(shader, includes=(*self.includes, *shader.includes))


def read_plain(source: Source, options: Options, headers: Headers) -> Shader:
    """Read text with the reader of `options.language`."""
    read: Reader = import_module(LANGUAGES[options.language or ""].reader).read
    return read(source, options, headers)


def compute_program(path: str, programs: Sequence[Program], name: str | None) -> Program:
    """The one program that may be a compute shader, or the one of that name."""
    found = [each for each in programs if each.stage in (None, "compute")] or programs
    chosen = [each for each in found if name in (None, each.name)]
    if len(chosen) != 1:
        message = f"this file holds {listed(each.name for each in found)}"
        hint = "choose one with `--entry`"
        raise InputError(codes.AMBIGUOUS_ENTRY_POINT, message, Span(path), help=hint)
    return chosen[0]


def defines(*definitions: str) -> tuple[Flag, ...]:
    """A `-D` for each `NAME` or `NAME=VALUE`."""
    return tuple(Flag("-D", (each,)) for each in definitions)
