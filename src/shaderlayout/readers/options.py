"""Everything besides its text that decides how a shader is read."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.flags.splitting import split_flags, unknown_flag
from shaderlayout.rules.rule_sets import Rules, find_rules
from shaderlayout.shader.assumptions import Choice
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.permutations import Permutation, parse_permutations
from shaderlayout.shader.stages import STAGE_NAMES, STAGES, Stage
from shaderlayout.syntax.includes import Headers, IncludeFinder, Includes
from shaderlayout.types.numbers import Number

COMPILERS = {name: row.name for row in LANGUAGES.values() for name in row.compilers}
"""Each compiler whose results differ from another's, with the language that it reads."""


class Build(NamedTuple):
    """One of several ways in which a project compiles a shader. `label` is its flags as typed."""

    label: str
    flags: tuple[Flag, ...]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The user's settings for reading a shader. A reader ignores other compilers' `flags`."""

    language: str | None = None
    stage: Stage | None = None
    entry: str | None = None
    rules: Rules | None = None
    compiler: str | None = None
    opengl: bool = False
    direct3d: bool = False
    number_outputs: bool = False
    constants: Mapping[str, Number] = field(default_factory=dict)
    optional_constants: frozenset[str] = frozenset()
    """Those of `constants` that may be meant for another shader of the same run."""
    flags: tuple[Flag, ...] = ()
    builds: tuple[Build, ...] = ()
    """Sets of flags that may come before `flags`. Each is a reading, and the first the default."""
    includes: Includes | None = None
    concatenated: tuple[str, ...] = ()
    """The files that the host joins with this WGSL file. They are searched for unknown names."""
    permutations: tuple[Permutation, ...] = ()
    """The sets of macros under each of which `check` reads the shader. No reader sees these."""
    first_reading_only: bool = False
    """Skip the alternatives to the reader's assumptions, for a command that gives no verdict."""
    choices: tuple[Choice, ...] = ()
    """The alternatives that this reading is under. The other fields already have their effect."""
    layouts_only: bool = False
    """Only layouts are compared, so a reader may leave out bindings and what cannot change them."""
    skips_usage: bool = False
    """A reader may leave unknown which members and bindings the code uses, as nothing will ask."""
    recover: bool = False
    """Return errors among the shader's diagnostics, and leave out what they may affect."""
    is_partial: bool = False
    """Some of the shader's text is absent, so a declaration that fails is only `Unreadable`."""

    def compiler_of(self, language: str) -> str | None:
        """The compiler whose behaviour to follow for a language, or `None` if that is open."""
        row = LANGUAGES[language]
        if self.rules and row.neutral_compiler:
            return row.neutral_compiler
        return self.compiler if self.compiler in row.compilers else None

    def sets_macro(self, name: str) -> bool:
        """Whether a `-D` or a `-U` names this macro."""
        return any(written.partition("=")[0] == name for _, written in self.definitions)

    def has(self, *names: str) -> bool:
        return any(flag.name in names for flag in self.flags)

    def values(self, *names: str) -> list[str]:
        """The first value of each use of these flags, in order."""
        return [flag.values[0] for flag in self.flags if flag.name in names and flag.values]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.values(*names)), None)

    @property
    def definitions(self) -> list[tuple[str, str]]:
        """Each `-D` and `-U` with its value, in order."""
        return [(flag.name, flag.values[0]) for flag in self.flags if flag.name in ("-D", "-U")]

    @property
    def required_constants(self) -> list[str]:
        return [name for name in self.constants if name not in self.optional_constants]

    def tolerating(self, constants: Iterable[str]) -> Options:
        """A copy under which it is no error for the shader to lack these constants."""
        return replace(self, optional_constants=self.optional_constants.union(constants))

    def include_finder(self, headers: Headers) -> IncludeFinder:
        return IncludeFinder(self.values("-I"), self.includes, headers)


def make_options(
    *,
    language: str | None = None,
    stage: str | None = None,
    entry: str | None = None,
    rules: str | Rules | None = None,
    compiler: str | None = None,
    opengl: bool = False,
    direct3d: bool = False,
    number_outputs: bool = False,
    constants: Mapping[str, Number] | Mapping[int, Number] | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    includes: Includes | None = None,
    flags: str | Sequence[str] | Sequence[Flag] = (),
    permutations: str | Iterable[str] = (),
) -> Options:
    """Options from what a user gave, with every name checked."""
    if isinstance(include_dirs, str | os.PathLike):
        include_dirs = [include_dirs]
    return Options(
        language=_chosen(language, LANGUAGES, "language"),
        stage=stage_named(stage) if stage else None,
        entry=entry,
        rules=None if rules is None else find_rules(rules),
        compiler=_chosen(compiler, COMPILERS, "compiler"),
        opengl=opengl,
        direct3d=direct3d,
        number_outputs=number_outputs,
        constants={str(key): value for key, value in (constants or {}).items()},
        flags=(
            *_parsed(flags),
            *(
                Flag("-D", (f"{name}={_macro_text(value)}",))
                for name, value in (defines or {}).items()
            ),
            *(Flag("-I", (os.fspath(folder),)) for folder in include_dirs),
        ),
        includes=includes,
        permutations=parse_permutations(permutations),
    )


def stage_named(name: str) -> Stage:
    if name not in STAGE_NAMES:
        hint = choices_hint(name, STAGES)
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no stage `{name}`", help=hint)
    return STAGE_NAMES[name]


def _chosen(name: str | None, choices: Collection[str], what: str) -> str | None:
    if name is not None and name not in choices:
        hint = choices_hint(name, choices)
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no {what} `{name}`", help=hint)
    return name


def _macro_text(value: object) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _parsed(flags: str | Sequence[str] | Sequence[Flag]) -> list[Flag]:
    if isinstance(flags, str):
        from shaderlayout.system.command_lines import split_flag_string

        flags = split_flag_string(flags)
    parsed, others = split_flags([word for word in flags if isinstance(word, str)])
    if others:
        raise unknown_flag(others[0])
    return [*(flag for flag in flags if isinstance(flag, Flag)), *parsed]
