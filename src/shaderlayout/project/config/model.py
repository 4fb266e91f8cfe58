"""What a configuration says. Paths count from the current folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import reduce
from pathlib import PurePath
from typing import NamedTuple

from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.project.layout_choices import LayoutChoice
from shaderlayout.project.pairs import FileTarget, HostTarget, Pair, ShaderTarget, merged_options
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options
from shaderlayout.shader.host_languages import host_language_of


class PathPattern(NamedTuple):
    """A file, a folder with all that is in it, or a pattern for these with `*`, `**` and `?`."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, pattern: str) -> PathPattern:
        return cls(_parts(pattern))

    def covers(self, path: str) -> bool:
        return _starts_like(_parts(path), self.parts)


def _parts(path: str) -> tuple[str, ...]:
    return PurePath(os.path.abspath(path)).parts


def _starts_like(names: Sequence[str], patterns: Sequence[str]) -> bool:
    positions = {0}  # How many names the patterns so far may have taken.
    for pattern in patterns:
        if pattern == "**" and positions:
            positions = set(range(min(positions), len(names) + 1))
        else:
            positions = {
                at + 1
                for at in positions
                if at < len(names) and (names[at] == pattern or fnmatch(names[at], pattern))
            }
    return bool(positions)


@dataclass(frozen=True, kw_only=True)
class BuildSettings:
    """How shaders and hosts are compiled: the top level's keys, or a `[[settings]]` table's.

    `host_flags` has the compiler flags under each setting's name.
    """

    options: Options = field(default_factory=Options)
    host_flags: Mapping[str | None, tuple[str, ...]] = field(default_factory=dict)
    compile_commands: str | None = None


class ScopedSettings(NamedTuple):
    """A `[[settings]]` table."""

    files: tuple[PathPattern, ...]
    settings: BuildSettings


class Selector(NamedTuple):
    """One side of a `[[forbid]]` table. Without a name, it is for everything in the files."""

    files: PathPattern
    name: str | None


class Forbidden(NamedTuple):
    """A `[[forbid]]` table. A side that is `None` is for every file."""

    shader: Selector | None
    host: Selector | None


class Expectations(NamedTuple):
    """The `[expect]` table: the pairs that a search must find, and the blocks that need no host.

    A shader's side is named by the file that declares it.
    """

    pairs: tuple[tuple[FileTarget, FileTarget], ...] = ()
    without_host: tuple[FileTarget, ...] = ()


class ListedPipeline(NamedTuple):
    """A `[[link]]` table. Each stage is a `FILE[:ENTRY][:STAGE]`.

    `name` and `choices` are for `generate`.
    """

    stages: tuple[str, ...]
    options: Options
    ignore: frozenset[str] = frozenset()
    name: str | None = None
    choices: tuple[LayoutChoice, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Configuration:
    """A project's settings. `path` is empty if the project has no such file."""

    path: str = ""
    top_level: BuildSettings = field(default_factory=BuildSettings)
    scoped: tuple[ScopedSettings, ...] = ()
    ignore: frozenset[str] = frozenset()
    pairs: tuple[Pair, ...] = ()
    forbidden: tuple[Forbidden, ...] = ()
    expectations: Expectations | None = None
    pipelines: tuple[ListedPipeline, ...] = ()
    lint_files: tuple[str, ...] = ()
    lint_ignore: frozenset[str] = frozenset()
    lint_apis: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)

    @property
    def searches_for_pairs(self) -> bool:
        """Whether a bare `check` searches the project, and does not only run the listed pairs."""
        if not self.path or self.expectations is not None:
            return True
        return not self.pairs and bool(self.scoped or self.forbidden)

    def options_for(self, path: str, overriding: Options | None = None) -> Options:
        """A shader's options: the top level's, each table's that covers it, then `overriding`."""
        layers = [each.options for each in (self.top_level, *self._scoped_for(path))]
        return reduce(merged_options, [*layers, overriding] if overriding else layers)

    def toolchain_for(self, path: str) -> Toolchain:
        """A host's flags for its own language, and its compilation database."""
        language = host_language_of(path)
        flags: tuple[str, ...] = ()
        database = None
        for each in (self.top_level, *self._scoped_for(path)):
            flags += each.host_flags.get(language.flags_setting, ()) if language else ()
            database = each.compile_commands or database
        return Toolchain(flags, database, self.folder)

    def pair(self, shader: ShaderTarget, host: HostTarget) -> Pair:
        """A pair with the settings for each of its two files."""
        options = self.top_level.options
        if isinstance(shader, FileTarget):
            options = self.options_for(shader.path)
        host_path = host.path if isinstance(host, FileTarget) else None
        toolchain = self.toolchain_for(host_path) if host_path else Toolchain()
        return Pair(
            shader=shader,
            host=host,
            options=options,
            host_flags=toolchain.flags,
            second_shader_flags=self._own_shader_flags(host_path) if host_path else (),
            compile_commands=toolchain.compile_commands,
            folder=self.folder,
            ignore=self.ignore,
        )

    def _own_shader_flags(self, path: str) -> tuple[Flag, ...]:
        """All of a shader's flags if a table gives it some, and otherwise none."""
        if any(each.options.flags for each in self._scoped_for(path)):
            return self.options_for(path).flags
        return ()

    def _scoped_for(self, path: str) -> Iterator[BuildSettings]:
        for files, settings in self.scoped:
            if any(pattern.covers(path) for pattern in files):
                yield settings
