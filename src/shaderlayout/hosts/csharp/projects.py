"""Which files are compiled together, and which of them may declare a name.

An assembly is the files under a `.csproj` or an `.asmdef`. The files of a Unity project that have
no `.asmdef` are one more, and so are the files of a repository that belong to no project.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from shaderlayout.diagnostics import InputError, Source, Span, codes
from shaderlayout.hosts.csharp.configurations import Runtime
from shaderlayout.hosts.csharp.project_files import Settings, read_settings, unity_symbols
from shaderlayout.hosts.csharp.syntax import File
from shaderlayout.hosts.host_type import Sources, shown_path
from shaderlayout.hosts.project_top import possible_tops
from shaderlayout.syntax.includes import IncludeFinder
from shaderlayout.system import disk
from shaderlayout.system.paths import folders_upward
from shaderlayout.system.recording import note
from shaderlayout.system.text_files import read_bytes

_SOLUTION = re.compile(r".*\.slnx?|project\.godot")
_TOP_OF_PROJECT = re.compile(r"(?i)(?:readme|licen[cs]e)(?:\.\w+)?|\.gitignore")
_BUILD_FOLDERS = ("bin", "obj", "node_modules")
_UNITY_BUILD_FOLDERS = ("Library", "Temp", "Logs")
_MOST_FOLDERS_WITHOUT_PROJECT = 500

_GAP = r"(?:\s|/\*[^*]*\*/|//.*\n|#.*\n)+"
_DECLARED_NAME = re.compile(
    rf"(?:struct|class|enum|interface|record)(?={_GAP}@?(\w+))"
    r"|delegate\s(?=[^;{}=]{0,200}?(\w+)\s*(?:<[\w\s,]*>\s*)?\()"
)
_NAMESPACE = re.compile(r"namespace\s+(@?\w+(?:\s*\.\s*@?\w+)*)\s*(?:[{;#]|/[/*])")
_GLOBAL_USING = re.compile(r"global\s+using\s")


@dataclass
class _Listing:
    """One folder's C# files, project files and subfolders, as paths, and all its names."""

    names: list[str]
    files: list[str]
    project_files: list[str]
    subfolders: list[str]
    is_unity_project: bool
    is_hidden_from_unity: bool

    @property
    def starts_assembly(self) -> bool:
        return self.is_unity_project or self.is_hidden_from_unity or bool(self.project_files)


@dataclass
class Index:
    """What a search of an assembly's text finds. `declaring` may list too many files."""

    declaring: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    namespaces: set[tuple[str, ...]] = field(default_factory=set)
    with_global_usings: list[str] = field(default_factory=list)
    shares_internals: bool = False


class Workspace:
    """Every folder, file and assembly that has been looked at."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._files: dict[object, File] = {}
        self._listings: dict[str, _Listing] = {}
        self._assemblies: dict[object, Assembly] = {}
        self._homes: dict[str, Assembly] = {}
        self._below: dict[str, list[Assembly]] = {}

    def file(self, path: str) -> File:
        if path not in self._files:
            if (source := self.sources.source(path)) is None:
                read_bytes(shown_path(path))  # For the error that gives the reason.
                raise InputError(
                    codes.FILE_UNREADABLE, "this is not a file", Span(shown_path(path))
                )
            identity = IncludeFinder.key_of(path)  # One file may be spelled in several cases.
            if identity not in self._files:
                self._files[identity] = File(path, source)
            self._files[path] = self._files[identity]
        return self._files[path]

    def assembly_of(self, folder: str) -> Assembly:
        """The assembly that the files of a folder belong to."""
        if folder not in self._homes:
            homes = (each for each in folders_upward(folder) if self.listing(each).starts_assembly)
            home = next(homes, None) or self.top(folder)
            self._homes[folder] = self.assembly_at(home)
        return self._homes[folder]

    def assembly_at(self, folder: str) -> Assembly:
        if (identity := IncludeFinder.key_of(folder)) not in self._assemblies:
            self._assemblies[identity] = Assembly(self, folder)
        return self._assemblies[identity]

    def assemblies_around(self, folder: str) -> list[Assembly]:
        """Every assembly of the repository that holds a folder."""
        if (top := self.top(folder)) not in self._below:
            homes = (each for each in self.walk(top) if self.listing(each).project_files)
            self._below[top] = [self.assembly_at(home) for home in homes]
        return self._below[top]

    def top(self, folder: str) -> str:
        """The root of the repository, or else the nearest folder that looks like a project's."""
        if marked := _marked_top(folder):
            return marked
        tops = possible_tops(folder, lambda names: any(map(_TOP_OF_PROJECT.fullmatch, names)))
        top = next(tops, None)
        return top if top and self._is_small(top) else folder

    def walk(self, start: str, into_assemblies: bool = True) -> Iterator[str]:
        """A folder and those below it. Of a large folder that is no project, only itself."""
        is_project = self.listing(start).starts_assembly or _marked_top(start)
        if is_project or self._is_small(start):
            return self._folders(start, into_assemblies)
        return iter([start])

    def listing(self, folder: str) -> _Listing:
        if folder not in self._listings:
            self._listings[folder] = _list_folder(folder)
        return self._listings[folder]

    def _is_small(self, folder: str) -> bool:
        return not any(islice(self._folders(folder, True), _MOST_FOLDERS_WITHOUT_PROJECT, None))

    def _folders(self, start: str, into_assemblies: bool) -> Iterator[str]:
        waiting, entered = [start], set()
        while waiting:
            folder = waiting.pop()
            if folder != start and not into_assemblies and self.listing(folder).starts_assembly:
                continue
            if (real := disk.real_path(folder)) not in entered:
                entered.add(real)
                yield folder
                waiting += reversed(self.listing(folder).subfolders)


def _marked_top(folder: str) -> str | None:
    """The repository's root, or the nearest folder of a solution or of an engine's project."""

    def is_top(names: Collection[str]) -> bool:
        return _is_unity_project(names) or any(map(_SOLUTION.fullmatch, names))

    return next(possible_tops(folder, is_top), None)


def _is_unity_project(names: Collection[str]) -> bool:
    return "Assets" in names and "ProjectSettings" in names


def _list_folder(folder: str) -> _Listing:
    note(disk.listing, folder)
    try:
        with os.scandir(folder) as entries:
            is_folder = {entry.name: entry.is_dir() for entry in entries}
    except OSError:
        is_folder = {}
    is_unity = _is_unity_project(is_folder)
    skipped = (*_BUILD_FOLDERS, *(_UNITY_BUILD_FOLDERS if is_unity else ()))
    listing = _Listing(sorted(is_folder), [], [], [], is_unity, folder.endswith("~"))
    for name in listing.names:
        path = os.path.join(folder, name)
        if name.startswith(".") or name in skipped:
            continue
        if is_folder[name]:
            leads_upward = os.path.islink(path) and disk.real_path(path) in folders_upward(folder)
            if not leads_upward:
                listing.subfolders.append(path)
        elif name.lower().endswith(".cs"):
            listing.files.append(path)
        elif name.endswith((".csproj", ".asmdef")) and not is_unity:  # Unity generates its own.
            listing.project_files.append(path)
    return listing


class Assembly:
    """Files that are compiled together."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self._workspace = workspace
        self._folder = folder
        self._listing = workspace.listing(folder)
        # By simple name first. Under `None` are the files that may declare it anywhere.
        self._by_full_name: dict[str, dict[tuple[str, ...] | None, list[File]]] = {}
        self.is_project = self._listing.is_unity_project or bool(self._listing.project_files)

    @cached_property
    def settings(self) -> Settings:
        if self._listing.is_unity_project:
            symbols = unity_symbols(self._folder, self._workspace.sources)
            return Settings(symbols=symbols, runtimes={Runtime.MONO})
        return read_settings(self._listing.project_files, self._workspace.sources)

    @cached_property
    def visible(self) -> list[Assembly]:
        """This assembly, and then those whose types it can name."""
        found = {self: None}
        waiting = [self]
        while waiting:
            new = [each for each in waiting.pop()._references if each not in found]
            found.update(dict.fromkeys(new))
            waiting += [each for each in new if not each._is_assembly_definition]
        return list(found)

    @cached_property
    def implicit_file(self) -> File:
        """The global `using`s that the project file asks for."""
        text = "".join(f"global using {each};\n" for each in self.settings.global_usings)
        path = next(iter(self._listing.project_files), self._folder)
        return File(path, Source(shown_path(path), text))

    @cached_property
    def index(self) -> Index:
        workspace, settings = self._workspace, self.settings
        folders = workspace.walk(self._folder, into_assemblies=False)
        own = {path for folder in folders for path in workspace.listing(folder).files}
        index = Index(shares_internals=settings.shares_internals)
        for path in sorted((own - settings.removed_files) | settings.added_files):
            if source := workspace.sources.source(path):
                self._search(path, source.text, index)
        return index

    def files_declaring(self, path: tuple[str, ...]) -> list[File]:
        """The files that may declare a type of this full name, in some configuration."""
        if (name := path[-1]) not in self._by_full_name:
            found: dict[tuple[str, ...] | None, list[File]] = defaultdict(list)
            for file in map(self._workspace.file, self.index.declaring.get(name, ())):
                paths = {part.path for part in file.default_tree.parts.get(name, ())}
                for key in paths if file.has_one_sound_tree else [None]:
                    found[key].append(file)
            self._by_full_name[name] = found
        return [*self._by_full_name[name].get(path, ()), *self._by_full_name[name].get(None, ())]

    def _search(self, path: str, text: str, index: Index) -> None:
        for name in {type or delegate for type, delegate in _DECLARED_NAME.findall(text)}:
            index.declaring[name].append(path)
        if _GLOBAL_USING.search(text):
            index.with_global_usings.append(path)
        index.shares_internals |= "InternalsVisibleTo" in text
        namespaces = _NAMESPACE.findall(text)
        if len(set(namespaces)) > 1:  # Only a parse tells whether one is inside the other.
            index.namespaces |= self._parsed_namespaces(path)
        elif namespaces:
            names = tuple(re.findall(r"\w+", namespaces[0]))
            index.namespaces.update(names[: count + 1] for count in range(len(names)))

    def _parsed_namespaces(self, path: str) -> set[tuple[str, ...]]:
        try:
            return self._workspace.file(path).default_tree.namespaces
        except InputError:  # It is raised again if a name is looked up in this file.
            return set()

    @property
    def _is_assembly_definition(self) -> bool:
        return any(path.endswith(".asmdef") for path in self._listing.project_files)

    @cached_property
    def _references(self) -> list[Assembly]:
        workspace = self._workspace
        if not self._listing.project_files:
            around = workspace.assemblies_around(self._folder)
            is_unity = self._listing.is_unity_project
            return [each for each in around if each._is_assembly_definition or not is_unity]
        found = []
        for reference in self.settings.references:
            if os.path.isabs(reference) and disk.is_file(reference):
                found.append(workspace.assembly_at(os.path.dirname(reference)))
            else:  # Unity's name for an assembly, or a path that starts with an MSBuild property.
                name = os.path.basename(reference).rpartition(")")[2]
                around = workspace.assemblies_around(self._folder)
                found += [each for each in around if name in each.settings.names]
        return found
