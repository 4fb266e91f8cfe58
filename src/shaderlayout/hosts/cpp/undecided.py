"""Refusing a layout that rests on something which the build may or may not do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import InputError, NotFoundError, codes
from shaderlayout.hosts.cpp import compilers
from shaderlayout.hosts.cpp.build_files import Setting
from shaderlayout.hosts.cpp.builds import Build, Builds
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.missing_headers import is_predefined
from shaderlayout.hosts.cpp.preambles import Interests
from shaderlayout.hosts.host_type import shown_path

if TYPE_CHECKING:
    from shaderlayout.hosts.cpp.naming import TypeName
    from shaderlayout.hosts.cpp.parsing import Parser, Reading


def relevant_flags(settings: Iterable[Setting], interests: Interests) -> frozenset[Flags]:
    return frozenset(each.flags for each in settings if _may_matter(each, interests))


def require_decided(
    parser: Parser, builds: Builds, build: Build, path: str, name: TypeName, reading: Reading
) -> None:
    """Read the type again with each setting that is in doubt, and refuse it if that differs."""
    compilation = build.compilation
    for setting in {each.flags: each for each in _in_doubt(builds, build, reading)}.values():
        flags = compilation.flags.then(setting.flags)
        try:
            other = parser.read(compilation._replace(flags=flags), path, name)
            if other.host.layout == reading.host.layout:
                continue
        except NotFoundError:
            continue
        except InputError:
            if setting.macro and is_predefined(setting.macro):  # It is for the shaders' compiler.
                continue
            if setting.flags.forced_includes:  # It is another target's, and does not fit here.
                continue
        action, choice = _action_and_choice(setting, compilation.language)
        message = f"the build may {action}, which changes `{name.text}`"
        hint = f"{choice}, or give the build's `--compile-commands`"
        raise InputError(codes.UNSEEN_MACRO, message, setting.span, help=hint)


def _may_matter(setting: Setting, interests: Interests) -> bool:
    return setting.macro is None or setting.macro in interests.names


def _in_doubt(builds: Builds, build: Build, reading: Reading) -> Iterator[Setting]:
    _, flags, _, target = build.compilation
    if builds.has_scripts(build):
        interests = reading.interests
        defined = interests.names.intersection(name for name, _ in flags.macros)
        yield from builds.mentions(build, sorted(interests.undefined_macros | defined))
    yield from (each for each in build.undecided if _may_matter(each, reading.interests))
    if compilers.is_clang(flags, target) is None and (span := reading.compiler_test):
        yield Setting(Flags(compiler=compilers.rival_of_clang(target)), span, "")


def _action_and_choice(setting: Setting, language: str) -> tuple[str, str]:
    """What the build may do, and how a user says whether it does."""
    flags = setting.flags
    if macro := setting.macro:
        return f"define `{macro}`", f"give `-- -D{macro}` or `-- -U{macro}`"
    if flags.options:
        return f"use `{flags.options[0]}`", f"give `-- {flags.options[0]}`"
    if flags.compiler:
        variable = "CXX" if language == "cpp" else "CC"
        return f"use `{flags.compiler}` or clang", f"name the compiler in the variable `{variable}`"
    header = shown_path(flags.forced_includes[0])
    return f"include `{header}` first", f"give `-- -include {header}`"
