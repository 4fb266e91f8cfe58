"""Refusing a layout that rests on something which the build may or may not do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.diagnostics import InputError, NotFoundError, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.hosts.cpp import compilers
from shaderlayout.hosts.cpp.build_files import Setting
from shaderlayout.hosts.cpp.builds import Build, Builds
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.missing_headers import is_predefined
from shaderlayout.hosts.cpp.preambles import Interests
from shaderlayout.hosts.host_type import shown_path
from shaderlayout.types.layouts import Layout

if TYPE_CHECKING:
    from shaderlayout.hosts.cpp.naming import TypeName
    from shaderlayout.hosts.cpp.parsing import Parser, Reading


_MOST_SETTINGS = 96
_COST_WITH_WHOLE_LIBRARY = 16  # It takes about so many times as long to parse as its stand-in.


class Budget:
    """How many more settings may be tried for one type, in all its builds. Each is a parse."""

    def __init__(self) -> None:
        self._left = _MOST_SETTINGS

    def spend(self, settings: list[Setting], reading: Reading, type_name: str) -> None:
        """Raise an `Error`, before any of them is tried, if these are too many."""
        self._left -= len(settings) * (_COST_WITH_WHOLE_LIBRARY if reading.has_whole_library else 1)
        if self._left < 0:
            message = f"`{type_name}` may depend on more of the build's settings than can be tried"
            macros = dict.fromkeys(each.macro for each in settings if each.macro)
            notes = (f"the build may define {listed(macros)}",) if macros else ()
            hint = "give the build's `--compile-commands`"
            raise InputError(codes.UNSEEN_MACRO, message, settings[0].span, notes=notes, help=hint)


def relevant_flags(builds: Sequence[Build], interests: Interests) -> list[frozenset[Flags]]:
    """The undecided settings that may matter in each build. Many builds share one tuple of them."""
    relevant = {
        key: frozenset(each.flags for each in settings if _may_matter(each, interests))
        for key, settings in {id(each.undecided): each.undecided for each in builds}.items()
    }
    return [relevant[id(each.undecided)] for each in builds]


def require_decided(
    parser: Parser,
    builds: Builds,
    build: Build,
    path: str,
    name: TypeName,
    reading: Reading,
    budget: Budget,
) -> None:
    """Read the type again with the settings that are in doubt, and refuse it if that differs."""
    _Trials(parser, builds, path, name, reading.host.layout, budget).run(build, reading, set())


class _Trials(NamedTuple):
    """The readings of one type under other settings, which must all give `layout`."""

    parser: Parser
    builds: Builds
    path: str
    name: TypeName
    layout: Layout
    budget: Budget

    def run(self, base: Build, seen: Reading, tried: set[Flags]) -> None:
        """One macro may uncover the test of another, or count only together with another."""
        new = {s.flags: s for s in _in_doubt(self.builds, base, seen) if s.flags not in tried}
        self.budget.spend(list(new.values()), seen, self.name.text)
        macros = []
        for setting in new.values():
            if (found := self._read_with(base, [setting])) and setting.macro:
                macros.append(setting)
                self.run(*found, tried | new.keys())
        scripts = dict.fromkeys(each.span.path for each in macros)
        for group in (*([s for s in macros if s.span.path == each] for each in scripts), macros):
            if len({each.macro for each in group}) > 1:
                self._read_with(base, group)

    def _read_with(self, base: Build, settings: list[Setting]) -> tuple[Build, Reading] | None:
        """`None` if that is no build of this type."""
        flags = reduce(Flags.then, (each.flags for each in settings), base.compilation.flags)
        compilation, last = base.compilation._replace(flags=flags), settings[-1]
        try:
            like = self.builds.preambles.first_like(compilation, self.path)
            other = self.parser.read(like, self.path, self.name)
            if other.host.layout == self.layout:
                return base._replace(compilation=compilation), other
        except NotFoundError:
            return None
        except InputError:
            if last.macro and is_predefined(last.macro):  # It is for the shaders' compiler.
                return None
            if last.flags.forced_includes:  # It is another target's, and does not fit here.
                return None
        raise _refusal(settings, self.name.text, compilation.language)


def _may_matter(setting: Setting, interests: Interests) -> bool:
    macros = setting.flags.macros
    return not macros or macros[0][0] in interests.names


def _in_doubt(builds: Builds, build: Build, reading: Reading) -> Iterator[Setting]:
    _, flags, _, target = build.compilation
    if builds.has_scripts(build):
        interests = reading.interests
        defined = interests.names.intersection(name for name, _ in flags.macros)
        yield from builds.mentions(build, sorted(interests.undefined_macros | defined))
    yield from (each for each in build.undecided if _may_matter(each, reading.interests))
    if compilers.is_clang(flags, target) is None and (span := reading.compiler_test):
        yield Setting(Flags(compiler=compilers.rival_of_clang(target)), span, "")


def _refusal(settings: list[Setting], type_name: str, language: str) -> InputError:
    first = settings[0]
    flags = first.flags
    if first.macro:
        action = f"define {listed([each.macro for each in settings if each.macro])}"
        choice = f"give `-- -D{first.macro}` or `-- -U{first.macro}`"
    elif flags.options:
        action, choice = f"use `{flags.options[0]}`", f"give `-- {flags.options[0]}`"
    elif flags.compiler:
        action = f"use `{flags.compiler}` or clang"
        choice = f"name the compiler in `{'CXX' if language == 'cpp' else 'CC'}`"
    else:
        header = shown_path(flags.forced_includes[0])
        action, choice = f"include `{header}` first", f"give `-- -include {header}`"
    message = f"the build may {action}, which changes `{type_name}`"
    hint = f"{choice}, or give the build's `--compile-commands`"
    return InputError(codes.UNSEEN_MACRO, message, first.span, help=hint)
