"""The pairs that `check` is given, and the options that each side of one is read with."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.flags.splitting import means_hlsl
from shaderlayout.readers.options import Options, make_options
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.languages import LANGUAGES, Language
from shaderlayout.shader.shader import Shader
from shaderlayout.types.layouts import Layout


class FileTarget(NamedTuple):
    """`FILE:NAME`: a file, and perhaps the name of a block or a type in it."""

    path: str
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.name}" if self.name else self.path


@dataclass(frozen=True)
class PythonType:
    """A host type that is a live object, such as a NumPy dtype or a ctypes class."""

    value: object


ShaderTarget = FileTarget | Shader | EntryPoint | Block | Layout
HostTarget = ShaderTarget | PythonType


class PairSettings(NamedTuple):
    """What a `[[check]]` table, a command line or a call adds to a pair's settings."""

    options: Options
    host_flags: tuple[str, ...]
    compile_commands: str | None
    ignore: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Pair:
    """A shader's block or struct, and the host type or second shader to check against it.

    `host_flags` are those of the host's build, with paths from `folder`, or the second shader's.
    `second_shader_flags` are those that the configuration gives the second file, if it is a shader.
    """

    shader: ShaderTarget
    host: HostTarget
    options: Options = field(default_factory=Options)
    host_flags: tuple[str, ...] = ()
    second_shader_flags: tuple[Flag, ...] = ()
    compile_commands: str | None = None
    folder: str = ""
    ignore: frozenset[str] = frozenset()

    def with_settings(self, settings: PairSettings) -> Pair:
        return replace(
            self,
            options=merged_options(self.options, settings.options),
            host_flags=self.host_flags + settings.host_flags,
            compile_commands=settings.compile_commands or self.compile_commands,
            ignore=self.ignore | settings.ignore,
        )


def as_target(workspace: Workspace, given: object) -> HostTarget:
    """One side of a pair, from what a user gave for it."""
    if isinstance(given, str | os.PathLike):
        return FileTarget(*workspace.split_target(os.fspath(given)))
    return given if isinstance(given, Shader | EntryPoint | Block | Layout) else PythonType(given)


def merged_options(general: Options, specific: Options) -> Options:
    """Two sets of options as one. Flags and constants add up; otherwise `specific` wins."""
    chosen: dict[str, Any] = {
        each.name: getattr(specific, each.name) or getattr(general, each.name)
        for each in fields(Options)
    }
    chosen["flags"] = general.flags + specific.flags
    chosen["constants"] = {**general.constants, **specific.constants}
    chosen["optional_constants"] = specific.optional_constants.union(
        general.optional_constants.difference(specific.constants)
    )
    return Options(**chosen)


def first_options(workspace: Workspace, pair: Pair) -> Options:
    """The first shader's options, less DXC's flags if they were plainly meant for the second."""
    options = pair.options
    if not means_hlsl(options.flags) or not _takes_dxc_flags(workspace, pair.host):
        return options
    if (language := _language(workspace, pair.shader)) and not language.takes_dxc_flags:
        compiler = None if _is_dxc(options.compiler) else options.compiler
        return replace(options, flags=_preprocessor_flags(options), compiler=compiler)
    return options


def second_options(workspace: Workspace, pair: Pair) -> Options:
    """The second shader's options.

    It shares the first shader's flags. If it has its own, or those are for another language's
    compiler, it shares only `-D`, `-U` and `-I`.
    """
    first = pair.options
    own = pair.second_shader_flags + make_options(flags=pair.host_flags).flags
    is_for_dxc = _takes_dxc_flags(workspace, pair.host)
    shares_all = not own and (is_for_dxc or not means_hlsl(first.flags))
    return Options(
        flags=first.flags if shares_all else _preprocessor_flags(first) + own,
        includes=first.includes,
        compiler=first.compiler if is_for_dxc or not _is_dxc(first.compiler) else None,
        direct3d=first.direct3d,
    )


def _preprocessor_flags(options: Options) -> tuple[Flag, ...]:
    return tuple(flag for flag in options.flags if flag.name in ("-D", "-U", "-I"))


def _is_dxc(compiler: str | None) -> bool:
    return any(each.takes_dxc_flags and compiler in each.compilers for each in LANGUAGES.values())


def _takes_dxc_flags(workspace: Workspace, target: HostTarget) -> bool:
    language = _language(workspace, target)
    return language is not None and language.takes_dxc_flags


def _language(workspace: Workspace, target: HostTarget) -> Language | None:
    """The shading language that a file's name and text show, whatever the flags say."""
    if isinstance(target, FileTarget) and not workspace.host_language(target.path):
        return workspace.language(target.path, Options())
    return None
