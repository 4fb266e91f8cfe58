"""What GLSL adds to the C preprocessor: `#version`, `#extension` and its own macros."""

from __future__ import annotations

from shaderlayout.diagnostics.diagnostic import warning
from shaderlayout.diagnostics.errors import InputError
from shaderlayout.diagnostics.source import Span
from shaderlayout.readers.glsl.dialect import Dialect
from shaderlayout.readers.glsl.predefined import STAGE_MACROS, is_extension, predefined_macros
from shaderlayout.shader.entry_point import Stage
from shaderlayout.syntax.files import IncludeFinder
from shaderlayout.syntax.lexer import c_lexicon
from shaderlayout.syntax.preprocessor import Preprocessor, object_macros

_LEXICONS = {True: c_lexicon(r"\\"), False: c_lexicon(None)}
_BEHAVIOURS = ("require", "enable", "warn", "disable")


class GlslPreprocessor(Preprocessor):
    condition_bits = 32

    def __init__(self, dialect: Dialect, stage: Stage | None, finder: IncludeFinder) -> None:
        super().__init__(_LEXICONS[dialect.at_least(420, 300)], finder)
        self._dialect = dialect
        self._stage = stage
        self._doubted: set[str] = set()
        self.macros.update(predefined_macros(dialect, stage))

    def directive(self, name: str, words: list[str], span: Span) -> None:
        if name == "version":
            if not words or not words[0].isdecimal():
                raise InputError("syntax-directive", "expected a number after `#version`", span)
        elif name == "extension":
            self._extension(words, span)
        else:
            super().directive(name, words, span)

    def _extension(self, words: list[str], span: Span) -> None:
        if len(words) != 3 or words[1] != ":" or words[2] not in _BEHAVIOURS:
            hint = "write it like `#extension GL_EXT_scalar_block_layout : require`"
            raise InputError("syntax-directive", "cannot read this `#extension`", span, help=hint)
        name, _, behaviour = words
        if behaviour == "disable":
            return
        self._dialect.extensions.add(name)
        if behaviour == "require":  # Any compiler that gets past this line has the macro.
            self.macros.update(object_macros({name: 1}))

    def tested(self, name: str, span: Span) -> None:
        if name in self._doubted or not name.startswith("GL_"):
            return
        if self._dialect.compiler == "driver" and is_extension(name):
            depends_on, fix = "the driver", f"give `-D{name}` if yours has this extension"
        elif self._stage is None and name in STAGE_MACROS.values():
            depends_on, fix = "the stage", "give the stage with `--stage`"
        elif name == "GL_ES" and not self._dialect.version_stated:
            depends_on, fix = "the version", "give the version with `--glsl-version`"
        else:
            return
        self._doubted.add(name)
        message = f"`{name}` is taken as undefined, but that depends on {depends_on}"
        self.warnings.append(warning("assumed-macro", message, span, help=fix))

    def next_line_number(self, stated: int) -> int:
        return stated if self._dialect.at_least(330, 100) else stated + 1
