"""sokol-shdc's files: GLSL snippets between tags such as `@vs NAME` and `@end`."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.diagnostics import (
    Excerpt,
    InputError,
    Piece,
    Source,
    TextSpan,
    codes,
    limits,
    warning,
)
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.readers.containers import COMMENT
from shaderlayout.readers.containers.program import Program, defines, read_plain
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.stages import Stage
from shaderlayout.syntax.includes import Headers
from shaderlayout.system.text_files import Files

_TAG = re.compile(
    rf"{COMMENT}"
    r"|^[ \t]*(?:#[ \t]*pragma[ \t]+sokol[ \t]+)?(@\w+)[ \t]*((?:[^\s/]|/(?![/*]))*)[^\n/]*",
    re.MULTILINE,
)
_SNIPPETS: dict[str, Stage | None] = {
    "@vs": "vertex",
    "@fs": "fragment",
    "@cs": "compute",
    "@block": None,
}
_OUTPUT_MACROS = ("SOKOL_GLSL", "SOKOL_HLSL", "SOKOL_MSL", "SOKOL_WGSL")
# sokol numbers each kind of resource apart, which sets can express.
_SETS = {"uniform": 0, "storage": 1, "texture": 2, "storage_image": 3, "sampler": 4}
_FLAGS = (Flag("-V"), Flag("--auto-map-locations"))


def programs(source: Source, files: Files) -> list[Program] | None:
    """Each `@vs`, `@fs` and `@cs`. In a file of nothing but `@block`s, each of those."""
    snippets: dict[str, tuple[Stage | None, list[Piece]]] = {}
    opened: re.Match[str] | None = None
    pieces: list[Piece] = []
    includes: list[str] = []
    size = 0
    for text, tag in _tags(source, files, includes, 0):
        pieces.append(text)
        if tag is None:
            continue
        span = TextSpan(text.source, *tag.span(1))
        if tag[1] in _SNIPPETS:
            if opened:
                break
            opened, start, pieces = tag, span, []
        elif tag[1] == "@end" and opened:
            if opened[2] in snippets:
                raise InputError(codes.DUPLICATE_NAME, f"`{opened[2]}` is defined twice", start)
            snippets[opened[2]] = _SNIPPETS[opened[1]], pieces
            opened, pieces = None, []
        elif tag[1] == "@include_block":
            if tag[2] not in snippets:
                hint = did_you_mean(tag[2], snippets)
                raise InputError(
                    codes.UNKNOWN_NAME, f"there is no block `{tag[2]}`", span, help=hint
                )
            pieces += snippets[tag[2]][1]
            size += sum(len(each.text) + 64 for each in snippets[tag[2]][1])  # 64 for its record.
            limits.TEXT_SIZE.check(size, span)
    if opened:
        raise InputError(codes.SYNTAX_UNCLOSED, f"this `{opened[1]}` has no `@end`", start)
    has_stages = any(stage for stage, _ in snippets.values())
    return [
        Program(
            name=name,
            source=Excerpt(source.path, pieces),
            language="glsl",
            stage=stage,
            flags=(*_FLAGS, Flag("-e", (name,))),
            reader=_read,
            includes=tuple(includes),
        )
        for name, (stage, pieces) in snippets.items()
        if stage or not has_stages
    ] or None


def _tags(
    source: Source, files: Files, includes: list[str], depth: int
) -> Iterator[tuple[Piece, re.Match[str] | None]]:
    """Each run of text with the tag after it, if there is one. `@include` is followed."""
    position = 0
    for tag in (each for each in _TAG.finditer(source.text) if each[1]):
        yield Piece(source.text[position : tag.start()], source, position), tag
        position = tag.end()
        if tag[1] == "@include":
            span = TextSpan(source, *tag.span(2))
            path = os.path.join(os.path.dirname(source.path), tag[2])
            if not files.is_file(path):
                raise InputError(codes.INCLUDE_NOT_FOUND, f"cannot find `{tag[2]}`", span)
            includes.append(path := os.path.normpath(path))
            limits.INCLUDE_DEPTH.check(depth, span)
            limits.INCLUDES.check(len(includes), span)
            yield from _tags(files.source(path), files, includes, depth + 1)
    yield Piece(source.text[position:] + "\n", source, position), None


def _read(source: Source, options: Options, headers: Headers) -> Shader:
    """Read a snippet for GLSL output. If it tests the output language, the others stay open."""
    is_settled = any(map(options.sets_macro, _OUTPUT_MACROS))
    values = (f"{name}={int(not is_settled and not at)}" for at, name in enumerate(_OUTPUT_MACROS))
    shader = read_plain(
        source, replace(options, flags=(*defines(*values), *options.flags)), headers
    )
    shader = replace(
        shader,
        blocks=Blocks(replace(b, set=_SETS.get(b.kind, b.set)) for b in shader.blocks.values()),
        resources=tuple(replace(r, set=_SETS.get(r.kind, r.set)) for r in shader.resources),
    )
    if is_settled or not (test := re.search("|".join(_OUTPUT_MACROS), source.text)):
        return shader
    found = warning(
        codes.ASSUMED_MACRO,
        "this is read as for sokol-shdc's GLSL output",
        TextSpan(source, *test.span()),
        help="choose an output language, as with `-DSOKOL_GLSL=1`",
    )
    choices = tuple(Choice(f"-D{name}=1", flags=(f"-D{name}=1",)) for name in _OUTPUT_MACROS[1:])
    return replace(shader, assumptions=(*shader.assumptions, Assumption(found, choices)))
