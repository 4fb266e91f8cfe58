"""From bytes or text to a `Shader`, through the reader for its language."""

from __future__ import annotations

import gc
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.diagnostics import (
    Diagnostic,
    Error,
    InputError,
    Source,
    Span,
    TextSpan,
    codes,
    limits,
    warning,
)
from shaderlayout.readers.containers import programs_in
from shaderlayout.readers.detection import is_spirv, source_language
from shaderlayout.readers.options import Build, Options
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import constant_names, require_constants
from shaderlayout.syntax.includes import Headers
from shaderlayout.system.text_files import Files, as_source

if TYPE_CHECKING:
    from shaderlayout.readers.containers.program import Program

SAVED = "saved"
_LARGEST_REREAD = 4 << 20  # A larger file is not read again to find its later errors.


class Identity(NamedTuple):
    """What an input is.

    language  `SAVED` for a saved layout. A container has the language of its first program.
    source    its text, unless it is a binary.
    programs  those that it holds, if it is a container.
    """

    language: str
    source: Source | None
    programs: Sequence[Program] | None = None


def read_data(
    path: str, data: bytes | str, options: Options, headers: Headers | None = None
) -> Shader:
    """Read a shader, and its alternatives if its reader had to assume anything.

    `path` names the input in messages, and is where its includes are looked for.
    """
    read = partial(_read_once, path, data, headers or Headers())
    try:
        shader = read(options)
    except Error as error:
        is_located = isinstance(error.diagnostic.span, TextSpan)
        if is_located and error.code.group != "limit" and len(data) <= _LARGEST_REREAD:
            error.find_others = partial(_later_errors, read, options)
        raise
    if shader.unreadable and not options.recover:
        shader = _with_later_errors_of_modules(shader, read, options)
    if options.recover and not _has_errors(shader):
        options = replace(options, recover=False)  # An error rules an alternative out.
    if options.first_reading_only or not any(each.choices for each in shader.assumptions):
        return shader
    if _starts_as_json(as_source(path, data)):
        return shader  # Its alternatives were saved with it.
    from shaderlayout.readers.alternatives import with_alternatives

    return with_alternatives(shader, read, options)


def _later_errors(read: Callable[[Options], Shader], options: Options) -> list[Diagnostic]:
    """The errors after the first, in a shader that has failed to be read."""
    try:
        shader = read(replace(options, recover=True))
    except Error:
        return []
    errors = [each for each in shader.diagnostics if each.severity == "error"]
    errors += (each.error for each in shader.unreadable if each.kind == "block")
    return list(dict.fromkeys(errors))[1:]


def _with_later_errors_of_modules(
    shader: Shader, read: Callable[[Options], Shader], options: Options
) -> Shader:
    """A reader leaves out a module at its first typo. Give the lost blocks the other errors."""
    typos = (codes.SYNTAX_ERROR, codes.SYNTAX_UNCLOSED)
    lost = [each for each in shader.unreadable if each.kind == "block" and each.error.code in typos]
    if not lost:
        return shader
    known = {str(each.error) for each in lost}
    later = tuple(each for each in _later_errors(read, options) if str(each) not in known)
    unreadable = (
        each._replace(later_errors=later) if each.error == lost[0].error else each
        for each in shader.unreadable
    )
    return replace(shader, unreadable=tuple(unreadable))


def _has_errors(shader: Shader) -> bool:
    return any(each.severity == "error" for each in shader.diagnostics)


def identify(
    path: str, data: bytes | str, options: Options, files: Files | None = None
) -> Identity:
    """Tell what an input is, from the options, its name and its content."""
    if isinstance(data, bytes) and is_spirv(path, data, options):
        return Identity("spirv", None)
    source = as_source(path, data)
    if "\0" in source.text or options.language == "spirv":
        message = "this is neither text nor a SPIR-V module"
        raise InputError(codes.SYNTAX_BINARY, message, Span(path, 1, 1))
    if _starts_as_json(source):
        return Identity(SAVED, source)
    if (programs := programs_in(source, files or Files())) is not None:
        return Identity(programs[0].language if programs else "hlsl", source, programs)
    return Identity(source_language(source, options), source)


def _starts_as_json(source: Source) -> bool:
    """Whether a text starts as a JSON object does. A template's `{%` or `{{` does not."""
    start = r"\s*\{" if source.path.lower().endswith(".json") else r'\s*\{\s*(?:["}]|\Z)'
    return re.match(start, source.text) is not None


def _read_once(path: str, data: bytes | str, headers: Headers, options: Options) -> Shader:
    try:
        limits.FILE_SIZE.check(len(data))
        shader = _run_reader(path, data, _in_first_build(options), headers)
        limits.SHADER_MEMBERS.check(
            sum(each.declared.member_count for each in shader.blocks.values())
        )
        if len(options.builds) > 1:
            assumptions = (_assumed_build(path, options.builds), *shader.assumptions)
            shader = replace(shader, assumptions=assumptions)
        if options.recover and _has_errors(shader):  # What the options name may have been lost.
            options = replace(options, entry=None, stage=None).tolerating(options.constants)
        return with_options(shader, options)
    except Error as error:
        raise error.at(Span(path)) from None
    except RecursionError:
        raise limits.NESTING.error(Span(path)) from None
    except MemoryError as error:  # Free the reader's frames, or there is no room left to unwind.
        error.__traceback__ = error.__context__ = None
        gc.collect()
        raise


def _in_first_build(options: Options) -> Options:
    if not options.builds:
        return options
    return replace(options, flags=(*options.builds[0].flags, *options.flags), builds=())


def _assumed_build(path: str, builds: Sequence[Build]) -> Assumption:
    first, *others = builds
    found = warning(
        codes.ASSUMED_TARGET,
        f"the project may compile this in several ways, and it is read with {first.label}",
        Span(path, 1, 1),
        help="give the flags of the build that you mean, such as `-spirv` or `--direct3d`",
    )
    return Assumption(found, tuple(Choice(build.label) for build in others))


def _run_reader(path: str, data: bytes | str, options: Options, headers: Headers) -> Shader:
    """Import and call the input's reader, so that a cold start pays for one language only."""
    try:
        language, source, programs = identify(path, data, options, headers.files)
    except Error as error:
        if not options.recover:
            raise
        from shaderlayout.readers.recovering import read_before

        return read_before(error, path, options, headers)
    if programs is not None:
        from shaderlayout.readers.containers.merging import read_programs

        return read_programs(path, programs, options, headers)
    module = (
        "shaderlayout.readers.saved.reader" if language == SAVED else LANGUAGES[language].reader
    )
    read: Callable[..., Shader] = import_module(module).read
    if source is None:
        return read(path, data, options)
    if language == SAVED:
        return read(source, options)
    if options.recover:
        from shaderlayout.readers.recovering import read_recovering

        return read_recovering(read, source, language, options, headers)
    return read(source, options, headers)


def with_options(shader: Shader, options: Options) -> Shader:
    """Apply the options that mean the same in every language."""
    if options.entry or options.stage:
        shader = _with_chosen_entry_points(shader, options)
    if options.constants:
        known = constant_names(shader.constants)
        require_constants(options.required_constants, known, shader.path)
    if options.number_outputs:
        from shaderlayout.shader.locations import number_outputs

        entries = (
            replace(each, outputs=number_outputs(each.outputs)) for each in shader.entry_points
        )
        shader = replace(shader, entry_points=tuple(entries))
    if options.rules:
        shader = with_rules(shader, options.rules)
    if shader.alternatives:
        options = options.tolerating(options.constants)
        others = {key: with_options(each, options) for key, each in shader.alternatives.items()}
        shader = replace(shader, alternatives=others)
    return shader


def with_rules(shader: Shader, rules: Rules) -> Shader:
    """The shader with every block laid out under a rule set that the user chose."""
    blocks = Blocks(block.with_rules(rules) for block in shader.blocks.values())
    return replace(shader, blocks=blocks, chosen_rules=rules)


def _with_chosen_entry_points(shader: Shader, options: Options) -> Shader:
    """Keep the entry points that `--entry` and `--stage` choose. To choose none is an error."""
    name = options.entry and options.entry.rpartition("::")[2]
    lacks_stage = any(found.code == codes.UNKNOWN_STAGE for found in shader.diagnostics)
    if name:
        shader.require("entry point", name)
    if not shader.entry_points and (not name or lacks_stage):
        return shader  # A header needs a stage only for its macros.
    chosen = tuple(
        entry
        for entry in shader.entry_points
        if (not name or entry.name in (name, options.entry))
        and options.stage in (None, entry.stage)
    )
    return replace(
        shader, entry_points=chosen or (shader.entry_point(options.entry, options.stage),)
    )
