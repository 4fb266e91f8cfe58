"""A project's files: where its top is, which file an `#include` means, and who includes a file."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile

from shaderlayout.diagnostics import Error
from shaderlayout.hosts.cpp import stand_ins
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.local_structs import LocalStruct, local_structs, with_plain_loops
from shaderlayout.hosts.cpp.source_text import Include, SourceText
from shaderlayout.hosts.host_type import Sources
from shaderlayout.hosts.project_top import is_shared, possible_tops
from shaderlayout.system import disk
from shaderlayout.system.folders import walk
from shaderlayout.system.paths import is_repository_root, is_vendored, is_within
from shaderlayout.system.recording import note

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".hip", ".cppm", ".ixx")
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".inc", ".ipp", ".tpp", ".cuh")
_TOP_FILE = re.compile(
    r"(?i)(?:licen[cs]e|copying)(?:\.\w+)?|\.gitmodules|.*\.sln|cmakelists\.txt|meson\.build"
    r"|premake5\.lua|xmake\.lua|compile_commands\.json|shaderlayout\.toml"
)
_GENERATED_NAME = re.compile(r"(?:config|version|settings|options|export)\.h\w*", re.IGNORECASE)
_INCLUDED_NAME = re.compile(r'#[ \t]*(?:include|import)[ \t]*["<](?:[^">\n]*[\\/])?([^">\n]+)[">]')
_MOST_FOLDERS = 50_000


def project_root(path: str) -> str:
    """The repository's root, or else the highest folder that looks like a project's top."""
    folder = os.path.dirname(path)
    tops = list(possible_tops(folder, lambda names: any(map(_TOP_FILE.fullmatch, names))))
    if tops and is_repository_root(tops[0]):
        return tops[0]
    current = disk.real_path(os.curdir)
    if is_within(folder, current) and not any(is_within(top, current) for top in tops):
        tops.append(current)
    if os.path.basename(folder).lower() in ("src", "source", "include", "inc"):
        tops.append(os.path.dirname(folder))
    return min([folder, *(top for top in tops if not is_shared(top))], key=len)


def _search_path(is_quoted: bool, folder: str, flags: Flags) -> tuple[str, ...]:
    folders = (*flags.folders, *flags.system_folders)
    return (folder, *flags.quote_folders, *folders) if is_quoted else folders


def shared_depth(path: str, other: str) -> int:
    """How many leading folders two paths have in common."""
    pairs = zip(path.split(os.sep)[:-1], other.split(os.sep)[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Project:
    """The files under one root. Every path that it takes or gives has its links resolved."""

    def __init__(self, root: str, sources: Sources) -> None:
        self.root = root
        self.sources = sources
        self._texts: dict[str, SourceText] = {}
        self._plain_texts: dict[str, str] = {}
        self._local_structs: dict[str, list[LocalStruct]] = {}
        self._found: dict[tuple[object, ...], str | None] = {}
        self._includes: dict[tuple[object, ...], list[tuple[Include, str | None]]] = {}
        self._real_folders: dict[str, str] = {}
        self._real_paths: dict[str, str] = {}
        self._entries: dict[str, dict[str, str]] = {}

    def text(self, path: str) -> SourceText:
        if path not in self._texts:
            source = self.sources.source(path)
            self._texts[path] = SourceText(path, source.text if source else "")
        return self._texts[path]

    def text_with_plain_loops(self, path: str) -> str:
        if path not in self._plain_texts:
            self._plain_texts[path] = with_plain_loops(self.text(path))
        return self._plain_texts[path]

    def local_structs(self, path: str) -> list[LocalStruct]:
        if path not in self._local_structs:
            self._local_structs[path] = local_structs(self.text(path))
        return self._local_structs[path]

    def real_path(self, path: str) -> str:
        """A path with its links resolved, and each folder resolved once."""
        if path not in self._real_paths:
            self._real_paths[path] = self._resolve(path)
        return self._real_paths[path]

    def _resolve(self, path: str) -> str:
        folder, name = os.path.split(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = disk.real_path(folder)
        path = os.path.join(self._real_folders[folder], name)
        note(disk.entry, path)
        return disk.real_path(path) if os.name == "nt" or os.path.islink(path) else path

    @cached_property
    def files(self) -> list[str]:
        folders = walk(self.root, without=("node_modules", "CMakeFiles"))
        most = 1 if is_shared(self.root) else _MOST_FOLDERS
        return [path for folder in islice(folders, most) for path in folder.files]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            found.setdefault(os.path.basename(path).lower(), []).append(path)
        return found

    def is_vendored(self, path: str) -> bool:
        return is_vendored(path.removeprefix(self.root))

    def includes(self, path: str, flags: Flags) -> list[tuple[Include, str | None]]:
        """A file's `#include` lines, each with the file that it means, if the project has it."""
        key = path, flags.search_path
        if key not in self._includes:
            self._includes[key] = [
                (each, self.find(each.name, each.is_quoted, os.path.dirname(path), flags))
                for each in self.text(path).includes
            ]
        return self._includes[key]

    def forced_includes(self, source: str, flags: Flags) -> list[str]:
        """The files that the flags include first. One that is not found keeps its name."""
        folder = os.path.dirname(source)
        return [self.find(name, True, folder, flags) or name for name in flags.forced_includes]

    def reachable(self, starts: list[str], flags: Flags, *, always: bool = False) -> list[str]:
        """The files that some files may include, or with `always`, include under no condition."""
        found = list(starts)
        seen = set(starts)
        for path in found:
            for include, header in self.includes(path, flags):
                if header and header not in seen and not (always and include.directive.conditions):
                    seen.add(header)
                    found.append(header)
        return found

    def find(self, name: str, is_quoted: bool, folder: str, flags: Flags) -> str | None:
        """The file that a name means in a folder: by the compiler's search, or else by ours."""
        folders = _search_path(is_quoted, folder, flags)
        key = name, is_quoted, folder, folders
        if key not in self._found:
            name = name.replace("\\", "/")
            exact = (os.path.join(each, name) for each in folders)
            path = next(filter(self.sources.files.is_file, exact), None)
            if path is None and not (stand_ins.is_system_header(name) and name.islower()):
                inexact = (self._join_ignoring_case(each, name) for each in folders)
                path = next(filter(disk.is_file, inexact), None)
            if path is None and not stand_ins.is_system_header(name):
                path = self._search(name, folder)
            path = path and self.real_path(path)
            self._found[key] = path if path and self.sources.source(path) else None
        return self._found[key]

    @staticmethod
    def compiler_finds(include: Include, includer: str, flags: Flags) -> bool:
        """Whether the compiler's own search finds a header."""
        folders = _search_path(include.is_quoted, os.path.dirname(includer), flags)
        paths = (os.path.join(each, include.name) for each in folders)
        return any(disk.exists(path) and not disk.is_folder(path) for path in paths)

    def _join_ignoring_case(self, folder: str, name: str) -> str:
        for part in name.split("/"):
            if folder not in self._entries:
                self._entries[folder] = {each.lower(): each for each in disk.names_in(folder)}
            folder = os.path.join(folder, self._entries[folder].get(part.lower(), part))
        return folder

    def _search(self, name: str, folder: str) -> str | None:
        """The nearest file whose path ends in the name. Two that are as near, and differ, tie."""
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if not parts:
            return None
        ending = os.sep + os.sep.join(parts)
        named = self._by_name.get(parts[-1].lower(), [])
        candidates = [path for path in named if path.endswith(ending)]
        candidates = candidates or [path for path in named if path.lower().endswith(ending.lower())]
        if _GENERATED_NAME.fullmatch(name):  # Another library's `config.h` is not this one's.
            candidates = [
                path
                for path in candidates
                if not self.is_vendored(path) or self.is_vendored(folder + os.sep)
            ]
        depths = {path: shared_depth(path, os.path.join(folder, "")) for path in candidates}
        deepest = max(depths.values(), default=0)
        nearest = [path for path in candidates if depths[path] == deepest]
        nearest = [path for path in nearest if not self.is_vendored(path)] or nearest
        if len(nearest) > 1:
            for path in nearest:
                note(disk.content, path)
        return nearest[0] if len({self.text(path).text for path in nearest}) == 1 else None

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        """For each file name, in lower case, the files that include a file of that name."""
        found: dict[str, list[str]] = {}
        for path in self.files:
            if path.lower().endswith(SOURCE_SUFFIXES + HEADER_SUFFIXES):
                real = self.real_path(path)
                for name in set(_INCLUDED_NAME.findall(self._text_once(path))):
                    found.setdefault(name.lower(), []).append(real)
        return found

    def _text_once(self, path: str) -> str:
        """A file's text, which is not kept: most of a large project's files are needed no more."""
        files = self.sources.files
        try:
            return files.source(path).text if files.is_file(path) else ""
        except Error:
            return ""

    def possible_includers(self, header: str) -> Iterator[str]:
        """The files that may include a header, directly or not, judging by file names alone."""
        waiting, seen = [header], {header}
        for path in waiting:
            name = os.path.basename(path)
            for includer in self._mentions.get(name.lower(), ()):
                if includer not in seen and not self._has_its_own(includer, name, path):
                    seen.add(includer)
                    waiting.append(includer)
                    yield includer

    def _has_its_own(self, includer: str, name: str, path: str) -> bool:
        """Whether a file plainly includes a namesake beside it, as copied samples do."""
        beside = os.path.join(os.path.dirname(includer), name)
        source = self.sources.source(includer)
        return (
            source is not None
            and f'"{name}"' in source.text
            and f"/{name}" not in source.text
            and disk.is_file(beside)
            and disk.real_path(beside) != path
        )
