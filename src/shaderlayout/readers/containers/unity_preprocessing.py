"""Preprocessing Unity's HLSL without Unity's own include files.

A few declarations stand in for those files, as Unity has them for Direct3D. Any other macro of
theirs is left unexpanded. In a struct or a buffer it becomes a member of an unknown type, so that
what holds it gets an error and never a layout.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from shaderlayout.diagnostics import Source, Span, TextSpan
from shaderlayout.readers.hlsl.preprocessing import LEXICON, HlslPreprocessor
from shaderlayout.readers.hlsl.target import Target
from shaderlayout.readers.options import Options
from shaderlayout.syntax.cursor import Cursor
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.lexer import LexedFile, is_name
from shaderlayout.syntax.tokens import END, Tokens

STAND_IN = "<Unity>"
"""The path of the declarations that stand in for Unity's."""

_SHAPES = ("", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4")


def _aliases(name: str, meaning: str) -> str:
    return "".join(f"#define {name}{shape} {meaning}{shape}\n" for shape in _SHAPES)


def _textures(**macros: str) -> str:
    return "".join(f"#define {name}(name) {type} name\n" for name, type in macros.items())


_ALWAYS = """
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#ifdef INSTANCING_ON
#define UNITY_INSTANCING_ENABLED
#define UNITY_INSTANCING_BUFFER_START(name) cbuffer UnityInstancing_##name { struct {
#define UNITY_INSTANCING_BUFFER_END(name) } name##Array[2]; };
#else
#define UNITY_INSTANCING_BUFFER_START(name) cbuffer name {
#define UNITY_INSTANCING_BUFFER_END(name) };
#endif
#ifdef PROCEDURAL_INSTANCING_ON
#define UNITY_PROCEDURAL_INSTANCING_ENABLED
#endif
#if defined(INSTANCING_ON) || defined(PROCEDURAL_INSTANCING_ON)
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
#else
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#endif
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_POSITION(name) float4 name : SV_POSITION
"""
_CG = _aliases("fixed", "half") + "".join(
    f"#define {type}_{precision} {type}\n"
    for type in ("sampler2D", "sampler3D", "samplerCUBE", "Texture2D", "Texture3D", "TextureCube")
    for precision in ("half", "float")
)
_RENDER_PIPELINES = _aliases("real", "float") + _textures(
    TEXTURE2D="Texture2D",
    TEXTURE2D_ARRAY="Texture2DArray",
    TEXTURE3D="Texture3D",
    TEXTURECUBE="TextureCube",
    SAMPLER="SamplerState",
    SAMPLER_CMP="SamplerComparisonState",
)
_UNITY_CG = """
#define INTERNAL_DATA
#define UNITY_VERTEX_(members) { float4 vertex : POSITION; members UNITY_VERTEX_INPUT_INSTANCE_ID };
#define UNITY_NORMAL_AND_UV_ float3 normal : NORMAL; float4 texcoord : TEXCOORD0;
struct appdata_base UNITY_VERTEX_(UNITY_NORMAL_AND_UV_)
struct appdata_tan UNITY_VERTEX_(float4 tangent : TANGENT; UNITY_NORMAL_AND_UV_)
struct appdata_full UNITY_VERTEX_(float4 tangent : TANGENT; UNITY_NORMAL_AND_UV_
    float4 texcoord1 : TEXCOORD1; float4 texcoord2 : TEXCOORD2; float4 texcoord3 : TEXCOORD3;
    half4 color : COLOR;)
struct appdata_img UNITY_VERTEX_(half2 texcoord : TEXCOORD0;)
struct v2f_img { float4 pos : SV_POSITION; half2 uv : TEXCOORD0; UNITY_VERTEX_INPUT_INSTANCE_ID };
#if !defined(FOG_LINEAR) && !defined(FOG_EXP) && !defined(FOG_EXP2)
#define UNITY_FOG_COORDS(index)
#endif
"""
# By a pattern for the name of an absent file, what stands in for it.
_STAND_INS = {
    r"[^/\\]+\.cginc": _CG,
    r"UnityCG\.cginc": _UNITY_CG,
    r"Packages/.*": "",
    r"Packages/com\.unity\.render-pipelines.*": _RENDER_PIPELINES,
}
_MACRO_NAME = re.compile(r"[A-Z][A-Z\d_]{2,}")
_AFTER_A_DECLARED_NAME = frozenset(";[:,=(")


class Test(NamedTuple):
    """A condition on macros that Unity may set, with the numbers that it compares them to."""

    names: list[str]
    numbers: list[int]
    span: Span


class UnityPreprocessor(HlslPreprocessor):
    """HLSL's preprocessor with Unity's macros. It marks the `entry_points` with their stages.

    After `run`, `open_tests` has the conditions outside functions that a keyword or an absent file
    may change, and `lacks_includes` says whether any such file is absent.
    """

    include_directives = ("include", "include_with_pragmas")

    def __init__(
        self,
        target: Target,
        options: Options,
        headers: Headers,
        entry_points: Mapping[str, str],
        keywords: Collection[str],
        is_cg: bool,
    ) -> None:
        super().__init__(target, options, headers, "ps")
        self.open_tests: list[Test] = []
        self.lacks_includes = is_cg
        self._entry_points = entry_points
        self._keywords = keywords
        self._stood_in: set[str] = set()
        self._tests: dict[tuple[int, str], tuple[dict[str, None], TextSpan]] = {}
        self._function_bounds: list[int] = []  # The start and the end of each, in turn.

    def run(self, source: Source, preamble: str = "") -> Tokens:
        has_cg_types = self.lacks_includes or source.path.lower().endswith(".compute")
        tokens = super().run(source, _ALWAYS + _CG if has_cg_types else _ALWAYS)
        texts, positions = self._parsable(tokens)
        for (position, _), (names, span) in self._tests.items():
            is_code = bisect_right(self._function_bounds, position) % 2 == 1
            if not is_code and (open := [each for each in names if self._is_open(each, span)]):
                numbers = re.findall(r"[<>=]\s*(\d{1,9})\b", span.line_text)
                place = Span(source.path) if span.path[:1] == "<" else span
                self.open_tests.append(Test(open, list(map(int, numbers)), place))
        moved = partial(bisect_left, positions)
        self.pragmas = [each._replace(position=moved(each.position)) for each in self.pragmas]
        origins = list(map(self._origins.__getitem__, positions))
        parsable = Tokens(texts, origins, self._map, source.path)
        parsable.trace = tokens.trace
        parsable.trace.renumber(moved)
        return parsable

    def on_missing_include(self, name: str, span: Span) -> None:
        patterns = [each for each in _STAND_INS if re.fullmatch(each, name, re.IGNORECASE)]
        if not patterns:
            super().on_missing_include(name, span)
        self.lacks_includes = True
        text = "".join(_STAND_INS[each] for each in patterns if each not in self._stood_in)
        self._stood_in.update(patterns)
        self._enter(LexedFile(Source(STAND_IN, text), LEXICON), None)

    def is_defined(self, name: str, origin: int) -> bool:
        if name not in self.macros:
            self._note_test(name, origin)
        return super().is_defined(name, origin)

    def on_condition(self, words: list[str], origin: int) -> None:
        for name in filter(self._keywords.__contains__, words):
            self._note_test(name, origin)

    def _note_test(self, name: str, origin: int) -> None:
        span = self._map.span(origin)
        names, _ = self._tests.setdefault((len(self._texts), str(span)), ({}, span))
        names[name] = None

    def _is_open(self, name: str, span: Span) -> bool:
        """Whether Unity may define a macro. One that the program defines later is a guard."""
        if name in self._keywords:
            return True
        if name in self.macros or name.startswith(("SHADER_API_", "__")) or span.path[:1] == "<":
            return False
        return self.lacks_includes or name.startswith(("UNITY_", "SHADER_"))

    def _parsable(self, tokens: Tokens) -> tuple[list[str], list[int]]:
        """The tokens without unknown macros, and the position of the one that each is from."""
        cursor, texts, depth = Cursor(tokens), tokens.texts, 0
        kept: list[str] = []
        positions: list[int] = []
        while cursor.peek() != END:
            start, added = cursor.position, list[str]()
            if self._skip_unknown_macro(cursor):
                added = [texts[start], f"unknown{start}", ";"] if depth else []
                written = range(0)
            else:
                while cursor.peek() not in (";", "{", "}", END):
                    cursor.skip_brackets() if cursor.peek() in ("(", "[") else cursor.advance()
                head = texts[start : cursor.position]
                if cursor.peek() == "{" and _is_function(head):
                    self._function_bounds += start + 1, cursor.skip_brackets().stop + 1
                    if stage := self._stage_of(head):
                        added = ["[", "shader", "(", f'"{stage}"', ")", "]"]
                elif cursor.peek() == "{" and "=" in head:
                    cursor.skip_brackets()
                elif cursor.peek() != END:
                    depth = max(0, depth + {"{": 1, "}": -1}.get(cursor.advance(), 0))
                written = range(start, cursor.position)
            kept += added + texts[written.start : written.stop]
            positions += [start] * len(added)
            positions += written
        return kept, positions

    def _skip_unknown_macro(self, cursor: Cursor) -> bool:
        """Pass over the use of an absent file's macro, if one starts a declaration here."""
        if not self.lacks_includes or not _MACRO_NAME.fullmatch(cursor.peek()):
            return False
        second, third = cursor.peek(1), cursor.peek(2)
        is_call_next = third == "(" and _MACRO_NAME.fullmatch(second)
        if second in ("<", "::") or (
            is_name(second) and third in _AFTER_A_DECLARED_NAME and not is_call_next
        ):
            return False  # It is a type.
        if second in (";", "[", ",") and cursor.texts[cursor.position - 1] == "}":
            return False  # It is the variable in `struct { ... } NAME;`.
        cursor.advance()
        if second == "(":
            cursor.skip_brackets()
        return True

    def _stage_of(self, head: list[str]) -> str | None:
        """The stage of a function that a pragma names. A kernel's overloads have none."""
        names = (text for text, after in pairwise(head) if after == "(")
        stage = next(filter(None, map(self._entry_points.get, names)), None)
        return None if stage == "compute" and "numthreads" not in head else stage


def _is_function(head: list[str]) -> bool:
    """Whether the tokens before a `{` are a function's."""
    return "(" in head and {"cbuffer", "tbuffer", "struct"}.isdisjoint(head)
