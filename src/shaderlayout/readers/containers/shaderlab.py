"""Unity's ShaderLab: the programs between markers such as `HLSLPROGRAM` and `ENDHLSL`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.diagnostics import Excerpt, InputError, Piece, Source, TextSpan, codes, limits
from shaderlayout.readers.containers import COMMENT, unity
from shaderlayout.readers.containers.program import Program, defines, read_plain
from shaderlayout.readers.options import Options
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.stages import Stage
from shaderlayout.syntax.includes import Headers
from shaderlayout.system.text_files import Files

_SKIPPED = rf'{COMMENT}|"[^"\n]*"?'
_TOKEN = re.compile(rf"{_SKIPPED}|[{{}}]|\b(?:(?i:subshader)|(CG|HLSL|GLSL)(PROGRAM|INCLUDE))\b")
_GLSL_STAGES: tuple[Stage, ...] = ("vertex", "fragment")


class _Section(NamedTuple):
    """The text between two markers. `scopes` are the offsets of the braces that are open there."""

    dialect: str
    is_include: bool
    text: Piece
    scopes: tuple[int, ...]
    subshader: int


def programs(source: Source, files: Files) -> list[Program]:
    """Each program, after the text of the `CGINCLUDE` or `HLSLINCLUDE` sections around it."""
    sections = list(_sections(source))
    includes = [each for each in sections if each.is_include]
    found: list[Program] = []
    size = 0
    for section in (each for each in sections if not each.is_include):
        shared = [
            each.text
            for each in includes
            if each.dialect == section.dialect and section.scopes[: len(each.scopes)] == each.scopes
        ]
        text = Excerpt(source.path, [*shared, section.text])
        limits.TEXT_SIZE.check(size := size + len(text.text))
        name = f"the program at line {source.line_at(section.text.start)}"
        if section.dialect == "GLSL":
            found += (_glsl_program(name, text, stage) for stage in _GLSL_STAGES)
        else:
            program = unity.program(name, text, is_cg=section.dialect == "CG")
            found.append(replace(program, subshader=section.subshader))
    return found


def _sections(source: Source) -> Iterator[_Section]:
    text, position, subshader, count = source.text, 0, 0, 0
    scopes: list[int] = []
    while found := _TOKEN.search(text, position):
        position = found.end()
        if found[0] == "{":
            scopes.append(position)
            limits.BRACKETS.check(len(scopes))
        elif found[0] == "}":
            del scopes[-1:]
        elif found[0].lower() == "subshader":
            subshader += 1
        elif dialect := found[1]:
            limits.PROGRAMS.check(count := count + 1)
            marker = f"END{dialect}"
            words = re.compile(rf"{_SKIPPED}|\b{marker}\b").finditer(text, position)
            end = next((each for each in words if each[0] == marker), None)
            if end is None:
                message = f"this `{found[0]}` has no `{marker}`"
                raise InputError(codes.SYNTAX_UNCLOSED, message, TextSpan(source, *found.span()))
            body = Piece(text[position : end.start()] + "\n", source, position)
            yield _Section(dialect, found[2] == "INCLUDE", body, tuple(scopes), subshader)
            position = end.end()


def _glsl_program(name: str, text: Source, stage: Stage) -> Program:
    """Unity compiles a `GLSLPROGRAM` once for each stage, with a macro that names the stage."""
    flags = defines(stage.upper())
    return Program(
        name=name, source=text, language="glsl", stage=stage, flags=flags, reader=_read_for_opengl
    )


def _read_for_opengl(source: Source, options: Options, headers: Headers) -> Shader:
    """Unity's own header declares only uniforms outside any block, so nothing stands for it."""
    includes = options.includes or {"UnityCG.glslinc": ""}
    return read_plain(source, replace(options, opengl=True, includes=includes), headers)
