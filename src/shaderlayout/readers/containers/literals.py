"""Shaders in the string literals of a host's source file."""

import copy
import re
from dataclasses import replace

from shaderlayout.diagnostics import Excerpt, Piece, Source
from shaderlayout.readers.containers.interpolation import HOLE, read_around_holes
from shaderlayout.readers.containers.program import Program
from shaderlayout.readers.containers.strings import Hole, String, strings_in
from shaderlayout.readers.detection import languages_by_signs, without_comments
from shaderlayout.readers.flags import Flag
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.stages import Stage
from shaderlayout.system.text_files import Files

# A string is a shader if it declares a buffer or an entry point, and not if it only mentions one.
_SHADER = re.compile(
    r"@(?:group|binding)\s*\([^()]{0,99}\)\s*var\b[^;{@]{0,300};"
    r"|@(?:vertex|fragment|compute)\s[^;{]{0,200}?\bfn\s+[\w$]+\s*\("
    r"|\bvoid\s+main\s*\(\s*(?:void\s*)?\)\s*\{|\b(?:uniform|[ct]buffer)\s+\w+\s*(?::[^;{]{0,99})?\{"
    r"|\blayout\s*\([^()]{0,300}\)[\w\s]{0,99}\{|Buffer\s*<[^;{]{1,99}>\s*\w+\s*[;:\[]"
    r"|\[numthreads\s*\(|\)\s*:\s*(?i:sv_)\w+\s*\{|\w\s*:\s*(?i:sv_)\w+\s*[;,)]"
)
_NAME_BEFORE = re.compile(r"(\w+)\s*(?:\[\w*\]|:[^=;(){}\n]*)?\s*[=:][^=;{},]*\Z")
_STAGE_SIGNS: dict[Stage, str] = {
    "compute": r"\blocal_size_x\b",
    "geometry": r"\bEmitVertex\b",
    "tess_control": r"\bgl_out\b",
    "tess_evaluation": r"\bgl_TessCoord\b",
    "vertex": r"\bgl_Position\b",
    "fragment": r"\bgl_(?:Frag|PointCoord|FrontFacing)|\bdiscard\b|\bout\s+(?:\w+p\s+)?[iu]?vec4\b",
}


def programs(source: Source, files: Files) -> list[Program] | None:
    """Each string that holds a shader, under the name that the host gives it."""
    escaped = copy.copy(source)
    escaped.is_editable = False
    found = (_program(string, source, escaped) for string in strings_in(source))
    return list(filter(None, found)) or None


def _program(string: String, source: Source, escaped: Source) -> Program | None:
    texts = (HOLE if isinstance(each, Hole) else each.text for each in string.parts)
    if "{" not in (text := "".join(texts)) and ";" not in text:
        return None
    code = without_comments(text)
    if not _SHADER.search(code) or code.count("{") != code.count("}"):
        return None
    if not (languages := languages_by_signs(code)):
        return None
    home = source if len(string.parts) == 1 else escaped
    pieces = [
        Piece(HOLE, home, each.start) if isinstance(each, Hole) else each._replace(source=home)
        for each in string.parts
    ]
    named = _NAME_BEFORE.search(source.text, max(0, string.start - 100), string.start)
    name = named[1] if named else f"line{source.line_at(string.start)}"
    program = Program(
        name=name,
        source=Excerpt(source.path, pieces),
        language=languages[0],
        reader=read_around_holes,
    )
    if not LANGUAGES[program.language].has_layout_qualifiers:
        return program
    stage = next((stage for stage, sign in _STAGE_SIGNS.items() if re.search(sign, code)), None)
    return replace(program, stage=stage, flags=(Flag("-e", (name,)),))
