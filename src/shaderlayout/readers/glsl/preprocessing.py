"""GLSL's additions to the C preprocessor, and files that hold several stages."""

import re

from shaderlayout.diagnostics import Code, InputError, Source, Span, codes, limits
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.glsl.dialect import Dialect
from shaderlayout.readers.glsl.predefined import predefined_macros
from shaderlayout.shader.stages import STAGE_NAMES, Stage
from shaderlayout.syntax.includes import IncludeFinder
from shaderlayout.syntax.lexer import c_lexicon
from shaderlayout.syntax.preprocessor import Preprocessor, object_macros

_UNDEFINED_TO_GLSLANG = ("__VERSION__", "__LINE__", "__FILE__")
_TARGET_MACROS = ("VULKAN", "GL_SPIRV")
_BEHAVIOURS = ("require", "enable", "warn", "disable")


class GlslPreprocessor(Preprocessor):
    """The preprocessor for one dialect. It also records the tests whose answers are uncertain.

    `undefined_tests` has every test of each name that was no macro at the time. `target_tests` has
    the first test of each macro that tells Vulkan from OpenGL. `disputed_includes` has the
    arguments of each call of `on_ambiguous_include`.
    """

    condition_bits = 32

    def __init__(self, dialect: Dialect, stage: Stage | None, finder: IncludeFinder) -> None:
        super().__init__(c_lexicon(r"\\" if dialect.continues_comments else None), finder)
        self._dialect = dialect
        self._has_version_defines = False
        self.undefined_tests: dict[str, list[Span]] = {}
        self.tested_after_unseen_text: dict[str, None] = {}
        self.target_tests: dict[str, Span] = {}
        self._expander.follows_glslang = dialect.compiler != "driver"
        self._expander.rescans_arguments = dialect.glslang == "glslang-12"
        self.disputed_includes: list[tuple[str, str, str, Span]] = []
        self._warned_of: set[str] = set()
        self.macros.update(predefined_macros(dialect, stage))
        self.watch(["VULKAN"] if dialect.version_stated else ["VULKAN", "__VERSION__"])

    def directive(self, name: str, words: list[str], span: Span) -> None:
        if name == "version":
            if not words or not words[0].isdecimal():
                raise InputError(codes.SYNTAX_DIRECTIVE, "expected a number after `#version`", span)
        elif name == "extension":
            self._extension(words, span)
        elif name == "VERSION_DEFINES":
            self._has_version_defines = True
            message = "Godot puts a version's macros here, and they are taken as undefined"
            self._warn_once(name, codes.ASSUMED_MACRO, message, span, "give them with `-D`")
        else:
            super().directive(name, words, span)

    def _extension(self, words: list[str], span: Span) -> None:
        if len(words) != 3 or words[1] != ":" or words[2] not in _BEHAVIOURS:
            hint = "write it like `#extension GL_EXT_scalar_block_layout : require`"
            message = "cannot read this `#extension`"
            raise InputError(codes.SYNTAX_DIRECTIVE, message, span, help=hint)
        name, _, behaviour = words
        if behaviour == "disable":
            return
        self._dialect.extensions.add(name)
        if behaviour == "require" and self._dialect.compiler == "driver":
            self.macros.update(object_macros({name: 1}))  # Or it would not get past this line.

    def implied_value(self, name: str) -> str:
        """The value of `-DNAME`: none in glslang and glslc, and 1 for a driver's `GL_` macro."""
        return "1" if self._dialect.compiler == "driver" and name.startswith("GL_") else ""

    def is_defined(self, name: str, origin: int) -> bool:
        if name in _TARGET_MACROS and name not in self.target_tests:
            self.target_tests[name] = self._map.span(origin)
        if name not in _UNDEFINED_TO_GLSLANG or self._dialect.compiler == "driver":
            return super().is_defined(name, origin)
        message = f"`{name}` has a value, but glslang, unlike a driver, calls it undefined"
        self._warn_once(name, codes.COMPILERS_DIFFER, message, self._map.span(origin))
        return False

    def on_undefined_test(self, name: str, span: Span) -> None:
        self.undefined_tests.setdefault(name, []).append(span)
        if self._has_version_defines or any(each.words[:1] == ["include"] for each in self.pragmas):
            self.tested_after_unseen_text[name] = None

    def on_ambiguous_include(self, name: str, path: str, rival: str, span: Span) -> None:
        self.disputed_includes.append((name, path, rival, span))

    def disputed_expansion(self) -> tuple[str, Span] | None:
        """The first macro that glslang 12 would expand once more than glslang 16, and its use."""
        found = self._expander.not_rescanned
        return (str(found[0]), self._map.span(found[1])) if found else None

    def _warn_once(
        self, name: str, code: Code, message: str, span: Span, fix: str | None = None
    ) -> None:
        if name not in self._warned_of:
            self._warned_of.add(name)
            self.diagnostics.warn(code, message, span, help=fix)

    def next_line_number(self, stated: int) -> int:
        return stated if self._dialect.at_least(330, 100) else stated + 1


_HEADING = re.compile(
    r"\n[ \t]*#(?:\[(\w+)\]|(?:type|shader|pragma[ \t]+stage)[ \t:]+(\w+))[ \t]*(?://.*)?(?=\n)"
)
_STAGES: dict[str, Stage | None] = {
    **STAGE_NAMES,
    "pixel": "fragment",
    "tesselation_control": "tess_control",  # As Godot spells them.
    "tesselation_evaluation": "tess_evaluation",
    "versions": None,
}


def _parts(source: Source) -> tuple[str, list[tuple[Stage | None, str]]]:
    """The text before the first heading, and each part's stage and text."""
    shared, *rest = _HEADING.split(f"\n{source.text}\n", limits.DIRECTIVES.most)
    names = [first or second for first, second in zip(rest[::3], rest[1::3], strict=True)]
    if not _STAGES.keys() >= set(names):
        return shared, []
    return shared, list(zip(map(_STAGES.get, names), rest[2::3], strict=True))


def headed_stages(source: Source) -> list[Stage]:
    """The stages that a file has a heading for."""
    return list(dict.fromkeys(stage for stage, _ in _parts(source)[1] if stage))


def one_stage(source: Source, stage: Stage | None) -> tuple[Source, Stage | None]:
    """One stage of a file with headings such as Godot's `#[vertex]`, or `#type vertex`.

    The other stages' lines are made empty. What comes before the first heading is shared.
    """
    if not (present := headed_stages(source)):
        return source, stage
    shared, parts = _parts(source)
    stage = stage or (present[0] if len(present) == 1 else None)
    if stage not in present:
        raise InputError(
            codes.UNKNOWN_ENTRY_POINT if stage else codes.AMBIGUOUS_ENTRY_POINT,
            f"this file has a part for {listed(present)}" + (f", not `{stage}`" if stage else ""),
            Span(source.path, shared.count("\n") + 1, 1),
            help="choose one with `--stage` (`stage=`)",
        )
    kept = (text if each == stage else "\n" * text.count("\n") for each, text in parts)
    return Source(source.path, "\n".join((shared, *kept))[1:-1]), stage
