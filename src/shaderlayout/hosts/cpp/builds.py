"""The ways in which a project compiles a file: from which sources, with which flags, for what."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.cpp.abi import choose_target, is_big_endian, is_windows
from shaderlayout.hosts.cpp.build_files import BuildFiles, Setting
from shaderlayout.hosts.cpp.database import Database, nearest_database
from shaderlayout.hosts.cpp.flags import Flags, read_command, read_flags, split_command
from shaderlayout.hosts.cpp.invocation import Compilation
from shaderlayout.hosts.cpp.preambles import Preambles
from shaderlayout.hosts.cpp.project import SOURCE_SUFFIXES, Project, shared_depth
from shaderlayout.hosts.host_type import Toolchain, shown_path
from shaderlayout.system import disk

_CPP_CODE = re.compile(
    r"\b(?:namespace|template|class|constexpr|using|alignas|public|private)\b|::"
)
_CPP_HEADER = re.compile(r"\w+|.*\.(?:hpp|hh|hxx)|(?i:directxmath\.h)")
# What nvcc defines before it reads a source.
_CUDA_FLAGS = Flags(
    macros=(
        ("__CUDACC__", "1"),
        ("CUDA_VERSION", "12000"),
        ("__align__(bytes)", "__attribute__((aligned(bytes)))"),
        ("__forceinline__", "inline"),
        *((f"__{word}__", "") for word in ("host", "device", "global", "constant", "shared")),
    )
)


class Build(NamedTuple):
    """A compilation, and how to tell a user which it is.

    `undecided` are settings that the build files give only under some condition. `is_exact`
    if a database gave the whole command, so that the build files have no say.
    """

    compilation: Compilation
    description: str | None = None
    undecided: tuple[Setting, ...] = ()
    is_exact: bool = False


class Builds:
    """The builds of one project under one choice of flags and database."""

    def __init__(self, project: Project, toolchain: Toolchain) -> None:
        self.preambles = Preambles(project)
        self._project = project
        self._toolchain = toolchain
        self._build_files = BuildFiles(project)
        self._flags = read_flags(toolchain.flags, toolchain.folder, project.sources)
        self._databases: dict[str, Database] = {}
        self._settings: dict[tuple[Setting, ...], tuple[Setting, ...]] = {}
        self._including: dict[str, list[Build]] = {}
        self._of_source: dict[tuple[str, Database | None], list[Build]] = {}

    def including(self, path: str) -> list[Build]:
        """The builds of a source, or of the sources that include a header, the nearest first."""
        if path not in self._including:
            self._including[path] = self._find_including(path)
        return self._including[path]

    def _find_including(self, path: str) -> list[Build]:
        database = self._database(path)
        listed = set(database.sources) if database else set()
        if path in listed or (_is_source(path) and not listed):
            return self._builds_of(path, database)
        if _is_source(path):
            return []
        includers = list(self._project.possible_includers(path))
        # A header that is forced on a source is named in no file, and a source may lie elsewhere.
        in_database = self._reaching(path, listed, database)
        return (
            in_database
            or self._reaching(path, filter(_is_source, includers), database)
            or self._reaching(path, self._outermost(includers), database)
        )

    def alone(self, path: str) -> list[Build]:
        """The builds of a file by itself. If the first language fails, the second may not."""
        return self._builds_of(path, self._database(path))

    def in_other_language(self, build: Build) -> Build | None:
        """A `.h` file that no source includes may be C or C++."""
        compilation = build.compilation
        if not compilation.source.endswith(".h") or _stated_language(self._flags):
            return None
        other = "c" if compilation.language == "cpp" else "cpp"
        return build._replace(compilation=compilation._replace(language=other))

    def has_scripts(self, build: Build) -> bool:
        return not build.is_exact and self._build_files.has_scripts

    def mentions(self, build: Build, macros: Iterable[str]) -> list[Setting]:
        """The definitions that scripts may give to some macros, where the user has not chosen."""
        given = self._given_flags(build.compilation.language)
        return [
            each for each in self._build_files.mentions(macros) if not each.is_settled_by(given)
        ]

    def _outermost(self, headers: list[str]) -> Iterator[str]:
        return (each for each in headers if not any(self._project.possible_includers(each)))

    def _reaching(
        self, path: str, sources: Iterable[str], database: Database | None
    ) -> list[Build]:
        return [
            build
            for source in _nearest_first(path, sources)
            for build in self._builds_of(source, database)
            if self.preambles.reaches(build.compilation, path)
        ]

    def _database(self, path: str) -> Database | None:
        """Flags that the user gives replace those of a database that the user did not name."""
        named = self._toolchain.compile_commands
        if named is None and not self._toolchain.flags:
            named = nearest_database(path, self._project.root)
        if named is not None and named not in self._databases:
            self._databases[named] = Database(named, self._project.root, self._project.sources)
        return None if named is None else self._databases[named]

    def _builds_of(self, source: str, database: Database | None) -> list[Build]:
        if (source, database) not in self._of_source:
            listed = database and list(self._from_database(source, database))
            self._of_source[source, database] = listed or list(
                map(self._sharing_settings, self._from_build_files(source))
            )
        return self._of_source[source, database]

    def _sharing_settings(self, build: Build) -> Build:
        """The build, with the one tuple that all builds with equal `undecided` settings share."""
        return build._replace(undecided=self._settings.setdefault(build.undecided, build.undecided))

    def _from_database(self, source: str, database: Database) -> Iterator[Build]:
        """A file that the build lacks borrows the commands of the nearest source."""
        lender, commands = source, database.commands(source)
        if not commands:
            is_cpp = self._language(source, Flags()) == "cpp"
            sources = [each for each in database.sources if _is_source(each)]
            usable = [each for each in sources if not (is_cpp and each.endswith(".c"))] or sources
            lender = next(iter(_nearest_first(source, usable)), source)
            commands = database.commands(lender)
        for number, flags in enumerate(commands, 1):
            which = f"command {number}" if len(commands) > 1 else "the command"
            description = f"{which} for {shown_path(lender)} in {shown_path(database.path)}"
            language = self._language(lender if source.endswith(".h") else source, flags)
            is_either = "__cplusplus" in self._project.text(source).text
            if not _is_source(source) and self._shows_cpp(source) and not is_either:
                language = _stated_language(self._flags) or "cpp"
            system = self._only_system(source)
            compilation = self._compilation(source, flags, language, system)
            yield Build(compilation, description, is_exact=True)

    def _from_build_files(self, source: str) -> list[Build]:
        """A build for each system that the source has files for, with the likeliest ABI first."""
        language, systems = self._language(source, Flags()), self._build_files.systems(source)
        given = self._given_flags(language)
        settings = [
            each
            for each in self._build_files.settings
            if each.may_reach(source) and not each.is_settled_by(given)
        ]
        certain = (each.flags for each in settings if each.surely_reaches(source))
        flags = reduce(Flags.then, certain, Flags())
        undecided = tuple(each for each in settings if not each.surely_reaches(source))
        usual = self._compilation(source, flags, language, self._only_system(source))
        shared = undecided
        if "portable" in systems:  # A precompiled header belongs to the build that names it.
            shared = tuple(each for each in undecided if not each.flags.forced_includes)
        builds = list(self._from_visual_studio(source, language, shared))
        if "portable" in systems or not builds:
            builds.append(Build(usual, shown_path(source), undecided))
        if "xcode" in systems:
            apple = self._compilation(source, flags, language, "xcode")
            if all(each.compilation.target != apple.target for each in builds):
                builds.append(Build(apple, f"{shown_path(source)} (Xcode)", shared))
        return sorted(builds, key=lambda each: each.compilation.target != usual.target)

    def _from_visual_studio(
        self, source: str, language: str, undecided: tuple[Setting, ...]
    ) -> Iterator[Build]:
        given = self._given_flags(language)
        for path, name, flags, macros in self._build_files.visual_studio.configurations(source):
            compilation = self._compilation(source, flags, language, "msbuild")
            if is_windows(compilation.target):
                description = f"{shown_path(source)} ({name or os.path.basename(path)})"
                span, folder = Span(shown_path(path)), os.path.dirname(path)
                possible = (Setting(Flags(macros=(each,)), span, folder) for each in macros)
                own = tuple(each for each in possible if not each.is_settled_by(given))
                yield Build(compilation, description, own + undecided)

    def _only_system(self, source: str) -> str | None:
        systems = self._build_files.systems(source)
        if not systems and any(self._build_files.visual_studio.configurations(source)):
            return "msbuild"
        return systems.pop() if len(systems) == 1 else None

    def _given_flags(self, language: str) -> Flags:
        return self._environment_flags(language).then(self._flags)

    def _compilation(
        self, source: str, build_flags: Flags, language: str, build_system: str | None
    ) -> Compilation:
        flags = build_flags.then(self._given_flags(language))
        if source.endswith(".cu"):
            flags = _CUDA_FLAGS.then(flags)
        project = self._project
        starts = [*filter(disk.is_file, project.forced_includes(source, flags)), source]
        headers = (
            include.name
            for path in project.reachable(starts, flags, always=True)
            for include, found in project.includes(path, flags)
            if not found and not include.directive.conditions
        )
        target = choose_target(flags, headers, build_system)
        if is_big_endian(target):
            message = f"the target `{target}` is big-endian, and a shader's buffers are not"
            raise InputError(codes.UNSUPPORTED_HOST_FILE, message, Span(shown_path(source)))
        return Compilation(source, flags, language, target)

    def _environment_flags(self, language: str) -> Flags:
        command = os.environ.get("CXX" if language == "cpp" else "CC", "").strip()
        words = [command] if disk.is_file(command) else split_command(command)
        return read_command(words, os.curdir, self._project.sources) if words else Flags()

    def _language(self, path: str, build_flags: Flags) -> str:
        if stated := self._flags.language or build_flags.language:
            return stated
        if path.endswith((".c", ".m")):
            return _stated_language(self._flags) or ("cpp" if "++" in build_flags.compiler else "c")
        if path.endswith(".h"):
            return _stated_language(self._flags) or ("cpp" if self._shows_cpp(path) else "c")
        return "cpp"

    def _shows_cpp(self, path: str) -> bool:
        file = self._project.text(path)
        names = (include.name for include in file.includes)
        if any("__cplusplus" in each.macros for each in file.conditionals):
            return True
        return bool(_CPP_CODE.search(file.code)) or any(map(_CPP_HEADER.fullmatch, names))


def _stated_language(flags: Flags) -> str | None:
    return flags.language or (flags.standard and ("cpp" if "++" in flags.standard else "c"))


def _is_source(path: str) -> bool:
    return path.lower().endswith(SOURCE_SUFFIXES)


def _nearest_first(path: str, sources: Iterable[str]) -> list[str]:
    """A source with the same stem comes first, as `light.cpp` for `light.h`."""
    stem = os.path.splitext(os.path.basename(path))[0]

    def distance(source: str) -> tuple[bool, int, str]:
        is_twin = os.path.splitext(os.path.basename(source))[0] == stem
        return not is_twin, -shared_depth(path, source), source

    return sorted(sources, key=distance)
