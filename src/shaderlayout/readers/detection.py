"""Telling a file's language from its flags, its name and its text."""

import os
import re

from shaderlayout.diagnostics import Error, InputError, Source, Span, codes, limits
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.containers import JAVASCRIPT, PYTHON, RUST
from shaderlayout.readers.flags.splitting import means_hlsl, means_slang
from shaderlayout.readers.options import Options
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.stages import STAGE_NAMES, Stage
from shaderlayout.system.text_files import Files, decode

# Languages that are not read, whose files would otherwise be taken for broken shaders.
_OTHER_LANGUAGES = {
    "Metal": "metal msl",
    "TypeScript": "ts tsx mts cts",
    "JavaScript": "js jsx mjs cjs",
    "SPIR-V assembly": "spvasm spvas",
    "CUDA": "cu cuh",
    "Kotlin": "kt kts",
    "Objective-C": "m mm",
    **{name: name.lower() for name in ("D", "Dart", "Go", "Java", "Lua", "Odin", "Swift", "Zig")},
}
# Shaders that a walk over a folder must not pass over in silence.
_OTHER_SHADER_LANGUAGES = {
    "Metal": "metal msl metallib",
    "SPIR-V assembly": "spvasm spvas",
    "Direct3D bytecode": "cso dxbc dxil",
    "Cg": "cg cgfx",
    "Godot's shading language": "gdshader gdshaderinc",
    "SkSL": "sksl agsl",
    "PSSL": "pssl",
}
# `.cs` also names a compute shader.
_C_SHARP = (
    r"\busing[ \t]+(?:System|Unity)|\[StructLayout\b"
    r"|\b(?:public|internal)[ \t]+(?:\w+[ \t]+){0,3}(?:struct|class)\b"
)

*_TITLES, _LAST_TITLE = (row.title for row in LANGUAGES.values())
_WHAT_IS_READ = (
    f"shaders are read in {', '.join(_TITLES)} and {_LAST_TITLE}, "
    "and `check` also reads hosts in C, C++, Rust, C# and Python"
)
_LANGUAGE_SUFFIXES = {suffix: row.name for row in LANGUAGES.values() for suffix in row.suffixes}
# These say which stage, and not which language: real projects keep HLSL in `.vert` files.
_STAGE_SUFFIXES: dict[str, Stage] = {
    **STAGE_NAMES,
    **dict.fromkeys(("vs", "vsh"), "vertex"),
    **dict.fromkeys(("fs", "fsh", "ps"), "fragment"),
    **dict.fromkeys(("gs", "gsh"), "geometry"),
    "tcs": "tess_control",
    "tes": "tess_evaluation",
    "cs": "compute",
}
_ALSO_OTHER_LANGUAGES = ("cs", "ps", "gs")  # C#, PostScript, Apps Script
_ALSO_DATA_FILES = ("mesh", "task", "geom")  # Such as Ogre's, Unity's and MediaPipe's.
_SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")

_VERSION = r"(?:\s|//.*\n|/\*(?:[^*]|\*(?!/))*\*/)*#[ \t]*version\s+\d"
_SEARCHED_LENGTH = 1 << 19  # Characters. The search is slower than reading the shader is.
_BYTES_INSPECTED = 1 << 14
_COMMENT = r"//.*(?:\n\s*//.*){0,1000}|/\*(?s:.*?)(?:\*/|\Z)"
# A language's `signs` tell shading languages apart. These tell a shader from any other program.
_ONLY_IN_SHADERS = (
    r"(?m)^[ \t]*(?:#[ \t]*version\s+\d|layout\s*\(.*\)\s*(?:uniform|buffer|in|out)\b"
    r"|(?:uniform|cbuffer)\s+\w+\s*[{:]|uniform\s+\w+\s+\w+\s*;|\[numthreads\b|@group\s*\("
    r"|@(?:vertex|fragment|compute)\b|gl_(?:Position|FragColor)\s*=|(?:RW)?StructuredBuffer\s*<)"
    r"|\s:\s*(?:SV_\w+|register\s*\()"
)


_LIKE_CODE = r"(?m)^[ \t]*#[ \t]*(?:version|include|define)\b|\b(?:void\s+\w+|layout)\s*\("


def without_comments(text: str) -> str:
    """The text with C's comments removed, for use before its language or version is known."""
    return re.sub(_COMMENT, " ", text, count=limits.COMMENTS.most)


def _suffixes(path: str) -> list[str]:
    """A name's suffixes, last first: `lit.vert.glsl` has two. A name with none has an empty one."""
    return os.path.basename(path).lower().split(".")[:0:-1] or [""]


def stage_from_name(path: str) -> Stage | None:
    return next(
        (_STAGE_SUFFIXES[end] for end in _suffixes(path)[:2] if end in _STAGE_SUFFIXES), None
    )


def is_shader_name(path: str) -> bool:
    """Whether a file met in a folder should be read."""
    last = _suffixes(path)[0]
    return last in _LANGUAGE_SUFFIXES or (
        last in _STAGE_SUFFIXES and last not in _ALSO_OTHER_LANGUAGES
    )


def is_data_file(path: str, files: Files) -> bool:
    """Whether a file has a stage's suffix and no sign of code, as a model in `cube.mesh` has."""
    if _suffixes(path)[0] not in _ALSO_DATA_FILES or not files.is_file(path):
        return False
    try:
        start = files.content(path)[:_BYTES_INSPECTED]
    except Error as error:  # Reading it as a shader reports why it cannot be opened.
        return error.code.group == "limit"
    if start[:4] in _SPIRV_MAGIC:
        return False
    code = without_comments(start if isinstance(start, str) else decode(start))
    return "\0" in code or not (re.search(_LIKE_CODE, code) or languages_by_signs(code))


def looks_like_a_shader(start: bytes) -> bool:
    """Whether the first bytes of a file with no telling name are those of a shader."""
    if start[:4] in _SPIRV_MAGIC:
        return True
    text = decode(start)
    return "\0" not in text and re.search(_ONLY_IN_SHADERS, without_comments(text)) is not None


def is_shader_and_not_csharp(text: str) -> bool:
    """Whether the text of a `.cs` file is plainly a shader. C# may hold one in a string."""
    code = without_comments(text[:_SEARCHED_LENGTH])
    return bool(re.search(_ONLY_IN_SHADERS, code)) and not re.search(_C_SHARP, code)


def is_spirv(path: str, data: bytes, options: Options) -> bool:
    if data[:4] in _SPIRV_MAGIC:
        return True
    return (options.language or _language_from_name(path)) == "spirv"


def _language_from_name(path: str) -> str | None:
    return _LANGUAGE_SUFFIXES.get(_suffixes(path)[0])


def source_language(source: Source, options: Options) -> str:
    """The name of a text's language: by the options, else its suffix, else what it holds."""
    if options.language:
        return options.language
    named = _language_from_name(source.path)
    if named == "slang" or (named == "hlsl" and means_slang(options.flags)):
        return "slang"
    if named != "wgsl" and (means_hlsl(options.flags) or options.compiler_of("hlsl")):
        return "hlsl"
    if stated := named or options.last("-x"):
        return stated
    if re.match(_VERSION, start := source.text[:_SEARCHED_LENGTH]):
        return "glsl"
    code = without_comments(start)
    _refuse_other_language(source.path, _suffixes(source.path)[0], code)
    found = languages_by_signs(code)
    if found == ["hlsl"] and means_slang(options.flags):
        return "slang"
    if len(found) == 1:
        return found[0]
    if not found and stage_from_name(source.path):
        return "glsl"
    first, *others = (row.name for row in LANGUAGES.values() if row.signs)
    raise InputError(
        codes.UNKNOWN_LANGUAGE,
        f"this could be {listed(found, 'or')}" if found else "cannot tell this file's language",
        Span(source.path, 1, 1),
        notes=() if found else (_WHAT_IS_READ,),
        help=f"say which with {listed([f'--language {first}', *others], 'or')}",
    )


def languages_by_signs(code: str) -> list[str]:
    """The languages that a text without comments may be in. The weaker signs break a tie."""
    rows = [row for row in LANGUAGES.values() if row.signs]
    strong = [row for row in rows if re.search(row.signs[0], code)]
    if len(strong) == 1:
        return [strong[0].name]
    weak = [row for row in strong or rows if re.search(row.signs[1], code)]
    return [row.name for row in weak or strong]


def other_shader_language(suffix: str) -> str | None:
    """The name of the unsupported shading language that has this suffix, if any."""
    return next(
        (name for name, ends in _OTHER_SHADER_LANGUAGES.items() if suffix in ends.split()), None
    )


def _refuse_other_language(path: str, suffix: str, code: str) -> None:
    """Raise an error for a file in a language that is not read. `code` has no comments."""
    if suffix in (*PYTHON, *RUST):
        message = "this is a host's source file, and none of its strings holds a shader"
        raise InputError(codes.NO_SHADERS, message, Span(path))
    found = [name for name, suffixes in _OTHER_LANGUAGES.items() if suffix in suffixes.split()]
    if suffix == "cs" and re.search(_C_SHARP, code):
        message, hint = "this is C#, not a shader", "`check` takes it second, as the host"
        raise InputError(codes.UNKNOWN_LANGUAGE, message, Span(path), help=hint)
    if found:
        raise InputError(
            codes.UNKNOWN_LANGUAGE,
            f"this is {found[0]}, which is not read"
            + (", and none of its strings holds a shader" if suffix in JAVASCRIPT else ""),
            Span(path),
            notes=(_WHAT_IS_READ,),
            help="if the file is generated, `generate --check` tells whether it is up to date",
        )
