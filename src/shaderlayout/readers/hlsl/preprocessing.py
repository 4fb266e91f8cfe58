"""The preprocessor with DXC's predefined macros, and `#pragma pack_matrix`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

from shaderlayout.diagnostics import Error, Span, codes
from shaderlayout.readers.hlsl.target import PROFILES, Target
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import Choice
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.lexer import Run, c_lexicon
from shaderlayout.syntax.macros import Macro
from shaderlayout.syntax.preprocessor import Inclusion, Pragma, Preprocessor, object_macros
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.types.declared import Major
from shaderlayout.types.spelling import MAJOR_KEYWORDS

LEXICON = c_lexicon(r"\\[ \t]*")


# By a profile's first letters: the stage's name in the macros, and its number.
STAGES = {
    "ps": ("PIXEL", 0),
    "vs": ("VERTEX", 1),
    "gs": ("GEOMETRY", 2),
    "hs": ("HULL", 3),
    "ds": ("DOMAIN", 4),
    "cs": ("COMPUTE", 5),
    "lib": ("LIBRARY", 6),
    "ms": ("MESH", 13),
    "as": ("AMPLIFICATION", 14),
}
_PROFILES_BY_MACRO: dict[tuple[str, ...], str] = {
    (str(number),): profile for profile, (_, number) in STAGES.items()
}
_ALWAYS = object_macros(
    {
        **dict.fromkeys(("__hlsl_dx_compiler", "__clang__", "__llvm__", "__LITTLE_ENDIAN__"), 1),
        **{f"__SHADER_STAGE_{name}": number for name, number in STAGES.values()},
        **dict.fromkeys(("__COUNTER__", "__has_include"), 0),  # Their values are made on use.
        "__GNUC__": 4,
        "__DXC_VERSION_MAJOR": 1,
        "__DXC_VERSION_COMMITS": 0,
    }
)
STAGE_MACRO = "__SHADER_TARGET_STAGE"
MINOR_MACRO = "__SHADER_TARGET_MINOR"
MINOR_CHOICES = {
    minor: Choice(f"-T *_6_{minor}", flags=(f"-D{MINOR_MACRO}={minor}",)) for minor in range(1, 10)
}
_SPIRV_MACROS = ("__spirv__", "__SPIRV_MAJOR_VERSION__", "__SPIRV_MINOR_VERSION__")
_SPIRV_MINORS = {"vulkan1.0": 0, "vulkan1.1": 3, "vulkan1.2": 5, "vulkan1.3": 6, "vulkan1.4": 6}


class HlslPreprocessor(Preprocessor):
    """The preprocessor with DXC's macros. It watches those whose values no flag gives.

    `profile` is the one whose stage the macros state: the target's, or else `assumed_profile`.
    `spirv_test` is the first test of an undefined macro that `-spirv` would define.
    """

    expanding_pragmas = ("pack_matrix",)

    def __init__(
        self, target: Target, options: Options, headers: Headers, assumed_profile: str
    ) -> None:
        super().__init__(LEXICON, options.include_finder(headers))
        of_stage = (name for name, stage in PROFILES.items() if stage and stage == target.stage)
        stated = target.profile or next(of_stage, "lib" if target.stage else None)
        self.spirv_test: tuple[str, Span] | None = None
        self.macros.update(_ALWAYS)
        self.macros.update(object_macros(_predefined(target, options, stated or assumed_profile)))
        for name in ("__has_feature", "__has_extension"):
            self.macros[name] = Macro(name, ("0",), ("feature",))
        self._expander.expands_before_pasting = options.has("-flegacy-macro-expansion")
        self.apply(options.definitions)
        is_open = {
            STAGE_MACRO: stated is None,
            MINOR_MACRO: target.model is None,
            "__DXC_VERSION_MINOR": target.compiler is None,
            "__DXC_VERSION_RELEASE": target.compiler is None,
        }
        self.watch(name for name in is_open if is_open[name] and not options.sets_macro(name))
        self.is_stage_assumed = stated is None
        stage = self.macros.get(STAGE_MACRO)
        self.profile = _PROFILES_BY_MACRO.get(stage.body) if stage else None
        labels = {choice.label for choice in options.choices}
        chosen = [minor for minor, choice in MINOR_CHOICES.items() if choice.label in labels]
        if chosen and options.layouts_only:  # The next choice is offered only from this one.
            self.watch([MINOR_MACRO])
        self.minor = max(chosen, default=0)
        self._first_other_minor = max(MINOR_CHOICES) + 1
        self._minor_uses_in_conditions = 0

    @property
    def next_distinct_minor(self) -> int:
        """The first shader model 6.x after `minor` for which `run` may have given other tokens."""
        if self._expander.use_counts[MINOR_MACRO] > self._minor_uses_in_conditions:
            return self.minor + 1
        return self._first_other_minor

    def _is_true(self, name: str, run: Run, inclusion: Inclusion) -> bool:
        """Try a condition on the shader model under each later model too."""
        uses = self._expander.use_counts
        before = uses[MINOR_MACRO]
        holds = super()._is_true(name, run, inclusion)
        if uses[MINOR_MACRO] > before:
            own = self.macros[MINOR_MACRO]
            for minor in range(self.minor + 1, self._first_other_minor):
                self.macros.update(object_macros({MINOR_MACRO: minor}))
                with suppress(Error):
                    if super()._is_true(name, run, inclusion) == holds:
                        continue
                self._first_other_minor = minor
                break
            self.macros[MINOR_MACRO] = own
            self._minor_uses_in_conditions += uses[MINOR_MACRO] - before
        return holds

    def expansion_of(self, name: str) -> list[str] | None:
        """The words that a macro expands to at the end of the file, if it is defined there."""
        if name not in self.macros:
            return None
        return [text for text, _ in self._expander.expand([(name, 0)])]

    def on_undefined_test(self, name: str, span: Span) -> None:
        if name in _SPIRV_MACROS and self.spirv_test is None:
            self.spirv_test = name, span


def _predefined(target: Target, options: Options, profile: str) -> dict[str, int]:
    minor, release = (8, 2505) if target.compiler == "dxc-1.8" else (9, 2602)
    values = {
        "__HLSL_VERSION": target.version,
        "__DXC_VERSION_MINOR": minor,
        "__DXC_VERSION_RELEASE": release,
    }
    if target.native_16_bit:
        values["__HLSL_ENABLE_16_BIT"] = 1
    if target.spirv:
        values["__spirv__"] = 1
    if target.spirv and (environment := options.last("-fspv-target-env")):
        stated = re.search(r"(?:spirv|universal)1\.(\d)", environment)
        values["__SPIRV_MAJOR_VERSION__"] = 1
        values["__SPIRV_MINOR_VERSION__"] = (
            int(stated[1]) if stated else _SPIRV_MINORS.get(environment, 0)
        )
    if profile in STAGES:
        values[STAGE_MACRO] = STAGES[profile][1]
    values["__SHADER_TARGET_MAJOR"], values[MINOR_MACRO] = target.model or (6, 0)
    return values


def _pragma_operators(tokens: Tokens) -> Iterator[Pragma]:
    """Each `_Pragma("...")`, with which a macro can give a pragma."""
    texts = tokens.texts
    for at in range(len(texts) - 2) if "_Pragma" in texts else ():
        if texts[at] == "_Pragma":
            words = Run(texts[at + 2][1:-1], 0, False, LEXICON.token).texts
            yield Pragma(at, words, tokens.span(at))


class MatrixPragmas:
    """Which `#pragma pack_matrix` is in force at each token."""

    def __init__(self, preprocessor: Preprocessor, tokens: Tokens) -> None:
        self._positions = [0]
        self._majors: list[Major | None] = [None]
        pragmas = [*preprocessor.pragmas, *_pragma_operators(tokens)]
        for position, words, span in sorted(pragmas, key=lambda each: each.position):
            if words[:1] != ["pack_matrix"]:
                continue
            if len(words) == 4 and words[1::2] == ["(", ")"] and words[2] in MAJOR_KEYWORDS:
                self._positions.append(position)
                self._majors.append(MAJOR_KEYWORDS[words[2]])
            else:
                message = (
                    "`pack_matrix` takes `(row_major)` or `(column_major)`, so DXC ignores this"
                )
                preprocessor.diagnostics.warn(codes.IGNORED_ANNOTATION, message, span)

    def major_at(self, position: int) -> Major | None:
        return self._majors[bisect_right(self._positions, position) - 1]
