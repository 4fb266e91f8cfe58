"""From a GLSL compute shader's text to the text of its translation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.diagnostics import (
    Diagnostic,
    Error,
    InputError,
    Source,
    Span,
    UsageError,
    codes,
    limits,
)
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.readers.glsl.reader import read_unit
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.readers.options import Options
from shaderlayout.readers.reading import SAVED, identify, read_data, with_options
from shaderlayout.rules.rule_sets import STD140, STD430
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.readings import Reading, agreed
from shaderlayout.shader.shader import Shader
from shaderlayout.syntax.includes import Headers
from shaderlayout.translate.glsl.program import check_program
from shaderlayout.translate.glsl.scopes import Scopes
from shaderlayout.translate.hlsl.printer import print_hlsl
from shaderlayout.translate.passes import run_passes
from shaderlayout.translate.tree.program import Program
from shaderlayout.types.walk import placement_key

TARGETS: dict[str, Callable[[Program], str]] = {"hlsl": print_hlsl}


class Translation(NamedTuple):
    text: str
    warnings: tuple[Diagnostic, ...]
    includes: tuple[str, ...]
    assumptions: tuple[Assumption, ...]


def translate(
    path: str, data: bytes | str, target: str, options: Options, headers: Headers
) -> Translation:
    """Translate a shader, which must give the same text under every reading that it leaves open."""
    if target not in TARGETS:
        message = f"shaders cannot be translated to `{target}`"
        raise UsageError(codes.INVALID_ARGUMENT, message, help=choices_hint(str(target), TARGETS))
    first = _translate(path, data, target, options, headers)

    def under(reading: Reading) -> Translation:
        found = first
        if reading.choices:
            from shaderlayout.readers.alternatives import chosen_options

            chosen = chosen_options(options, reading.choices)
            try:
                found = _translate(path, data, target, chosen, headers)
            except Error as error:
                if not (reading.origin and reading.origin.is_refuted):
                    raise
                if error.code == codes.DRIVER_LAYOUT:
                    assumed = read_data(path, data, chosen_options(options, ()), headers)
                    _require_one_layout(assumed, read_data(path, data, chosen, headers))
                return first
            if reading.flags is None:
                raise InputError(codes.AMBIGUOUS_READING, "a block's layout is not known")
        reading.assumptions += found.assumptions
        return found

    result = agreed(under, key=lambda each: each.text, subject="the translation")
    return first if result.text == first.text else result


def _require_one_layout(for_vulkan: Shader, for_opengl: Shader) -> None:
    """Raise unless Vulkan's layout can stand for each that an OpenGL driver chooses.

    It can if std140 and std430 agree: llvmpipe, for one, has std430 even for a uniform block.
    """
    for key, block in for_opengl.blocks.items():
        if block.known_layout is not None or key not in for_vulkan.blocks:
            continue
        layouts = [block.with_rules(rules).layout for rules in (STD140, STD430)]
        if len(set(map(placement_key, (for_vulkan.blocks[key].layout, *layouts)))) > 1:
            raise InputError(
                codes.AMBIGUOUS_READING,
                f"this shader is for OpenGL, where the driver chooses the layout of `{block.name}`",
                block.span,
                help="write `layout(std430)` or `layout(std140)`, or give `-V` for Vulkan's layout",
            )


def _translate(
    path: str, data: bytes | str, target: str, options: Options, headers: Headers
) -> Translation:
    try:
        limits.FILE_SIZE.check(len(data))
        program, shader = _read(*_glsl_source(path, data, options, headers), headers)
        run_passes(program)
        text = TARGETS[target](program)
    except Error as error:
        raise error.at(Span(path)) from None
    except RecursionError:
        raise limits.NESTING.error(Span(path)) from None
    return Translation(text, tuple(program.warnings), shader.includes, shader.assumptions)


def _glsl_source(
    path: str, data: bytes | str, options: Options, headers: Headers
) -> tuple[Source, Options]:
    """The text to translate, and the options to read it with."""
    language, source, programs = identify(path, data, options, headers.files)
    if programs:
        from shaderlayout.readers.containers.program import compute_program

        chosen = compute_program(path, programs, options.entry)
        language, source, options = chosen.language, chosen.source, chosen.options(options)
    if source and language == "glsl":
        return source, options
    if language == SAVED:
        message = "this is a saved layout, which holds no code to translate"
        raise InputError(codes.UNSUPPORTED_LANGUAGE, message, Span(path, 1, 1))
    message = f"this is {LANGUAGES[language].title}, and only GLSL can be translated"
    raise InputError(codes.UNSUPPORTED_LANGUAGE, message, Span(path, 1, 1))


def _read(source: Source, options: Options, headers: Headers) -> tuple[Program, Shader]:
    scopes = Scopes(Unit(source, options, headers), options.constants)
    limits.TRANSLATED_TOKENS.check(len(scopes.unit.tokens.texts))
    shader = read_unit(scopes, options, with_interface=bool(options.entry))  # To check its name.
    shader = with_options(shader, options)
    program = check_program(scopes, shader)
    # Loose uniforms get a cbuffer here, and a file that does not tell its stage is a compute one.
    settled = (codes.LOOSE_UNIFORM, codes.UNKNOWN_STAGE)
    found = dict.fromkeys([*shader.diagnostics, *scopes.unit.diagnostics])
    program.warnings[:0] = [warning for warning in found if warning.code not in settled]
    # Checking the code evaluates more constants, which may assume more.
    in_code = [each for each in scopes.unit.assumptions if each not in shader.assumptions]
    return program, replace(shader, assumptions=(*shader.assumptions, *in_code))
