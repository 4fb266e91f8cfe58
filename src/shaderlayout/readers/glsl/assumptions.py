"""What the GLSL reader assumes in preprocessing: macros that others may set, and the compiler."""

import re
from collections.abc import Iterator, Sequence

from shaderlayout.diagnostics import Span, TextSpan, codes, warning
from shaderlayout.readers.flags.splitting import glsl_tool
from shaderlayout.readers.glsl.dialect import Dialect
from shaderlayout.readers.glsl.predefined import STAGE_MACROS, is_extension
from shaderlayout.readers.glsl.preprocessing import GlslPreprocessor
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.stages import Stage
from shaderlayout.system.paths import portable

_STAGES = {macro: stage for stage, macro in STAGE_MACROS.items()}
_EARLIER_VERSIONS = (100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450)
_VERSION_HELP = "give the version with `--glsl-version`"

OLDER_GLSLANG = Choice("--compiler glslang-12", compiler="glslang-12")
GLSLANG_VERSION_HINT = "give `--compiler glslang` for 16, or `--compiler glslang-12`"


def predefined_by_others(
    preprocessor: GlslPreprocessor, dialect: Dialect, stage: Stage | None, options: Options
) -> Iterator[Assumption]:
    """An assumption for each tested `GL_` macro, and for `__VERSION__` with no `#version`."""
    by_driver = dialect.compiler == "driver"
    for name, spans in preprocessor.undefined_tests.items():
        if not name.startswith("GL_") or options.sets_macro(name):
            continue
        choice = _defining(name, 1)
        if by_driver and is_extension(name):
            depends_on = "the driver"
            fix = f"give `-D{name}` if yours has this extension, or `-U{name}` if not"
        elif not by_driver and stage is None and name in _STAGES:
            depends_on, fix = "the stage", "give the stage with `--stage`"
            choice = Choice(f"--stage {_STAGES[name]}", flags=("-S", _STAGES[name]))
        elif name == "GL_ES" and not dialect.version_stated:
            depends_on, fix = "the version", _VERSION_HELP
        else:
            continue
        message = f"`{name}` is taken as undefined, but that depends on {depends_on}"
        yield Assumption(warning(codes.ASSUMED_MACRO, message, spans[0], help=fix), (choice,))
    span = preprocessor.first_use("__VERSION__")
    if span and not options.sets_macro("__VERSION__"):
        message = f"`__VERSION__` is taken as {dialect.version}, as there is no `#version`"
        choices = tuple(_defining("__VERSION__", version) for version in _EARLIER_VERSIONS)
        yield Assumption(warning(codes.ASSUMED_MACRO, message, span, help=_VERSION_HELP), choices)


def defined_by_unseen_text(
    preprocessor: GlslPreprocessor, options: Options
) -> Iterator[Assumption]:
    """An assumption for each macro that is tested after text which an engine inserts."""
    for name in preprocessor.tested_after_unseen_text:
        later = preprocessor.macros.get(name)
        is_guard = later is not None and not later.body
        if is_guard or name.startswith(("GL_", "__")) or options.sets_macro(name):
            continue
        spans = preprocessor.undefined_tests[name]
        values = {1, *_neighbouring_values(spans, preprocessor)}
        if later is not None:  # The shader gives a default, and one of two values is not that.
            values.add(2)
        found = warning(
            codes.ASSUMED_MACRO,
            f"`{name}` is taken as undefined, but text that is not read here may define it",
            spans[0],
            help=f"give `-D{name}=VALUE`, or `-U{name}` if it is not defined",
        )
        yield Assumption(found, tuple(_defining(name, value) for value in sorted(values)))


def _neighbouring_values(spans: Sequence[Span], preprocessor: GlslPreprocessor) -> Iterator[int]:
    """A value below, at and above each number that these conditions may compare a macro with."""
    lines = (span.line_text for span in spans if isinstance(span, TextSpan))
    for word in re.findall(r"\w+", " ".join(lines)):
        macro = preprocessor.macros.get(word)
        for text in macro.body if macro else (word,):
            if re.fullmatch("[0-9]{1,9}", text):
                yield from (int(text) - 1, int(text), int(text) + 1)


def _defining(name: str, value: int) -> Choice:
    flag = f"-D{name}={value}"
    return Choice(flag, flags=(flag,))


def assumed_tool(
    preprocessor: GlslPreprocessor, dialect: Dialect, options: Options
) -> Iterator[Assumption]:
    """An assumption for each place where glslc or glslang 12 would preprocess otherwise."""
    if preprocessor.disputed_includes and glsl_tool(options.flags) is None:
        name, path, rival, span = preprocessor.disputed_includes[0]
        path, rival = portable(path), portable(rival)  # The warning may be saved.
        message = f"`{name}` is taken as `{path}`, as glslang finds it, but glslc finds `{rival}`"
        hint = "give a flag that only your compiler has, such as glslang's `-V` or glslc's `-c`"
        found = warning(codes.COMPILERS_DIFFER, message, span, help=hint)
        yield Assumption(found, (Choice("-c", flags=("-c",)),))
    disputed = preprocessor.disputed_expansion()
    if disputed and dialect.compiler != "driver" and dialect.glslang is None:
        name, span = disputed
        message = f"glslang 12 expands the macro `{name}` here once more than glslang 16 does"
        found = warning(codes.COMPILERS_DIFFER, message, span, help=GLSLANG_VERSION_HINT)
        yield Assumption(found, (OLDER_GLSLANG,))
