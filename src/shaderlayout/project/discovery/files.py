"""The files of a project, as git would list them, less what is built or vendored."""

from __future__ import annotations

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from shaderlayout.diagnostics import Error
from shaderlayout.readers.containers import is_container, suffix_of
from shaderlayout.readers.detection import is_data_file, is_shader_name
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.system import disk
from shaderlayout.system.folders import walk
from shaderlayout.system.paths import (
    folders_upward,
    is_repository_root,
    is_vendored,
    portable,
    repository_root,
)
from shaderlayout.system.text_files import Files

SPIRV_SUFFIXES = LANGUAGES["spirv"].suffixes
_BINARY_SUFFIXES = (*SPIRV_SUFFIXES, "cso", "dxbc", "dxil")
_BUILD_FILE = re.compile(
    r"cmakelists\.txt|meson\.build|(?:gnu)?makefile|justfile|cargo\.toml|pyproject\.toml"
    r"|.*\.(?:cmake|mk|sh|bash|bat|cmd|ps1|py|lua|vcxproj|vcxitems|csproj|props|targets)"
)
_BUILT_NAMES = ("node_modules", "CMakeFiles", "__pycache__", "site-packages", "vcpkg_installed")
_BUILT_MARKS = ("CMakeCache.txt", "CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "meson-private")
# Folders that a tool fills, by the entry beside them that shows the tool.
_BUILT_BESIDE = {
    "target": "Cargo.toml",
    **dict.fromkeys(("Library", "Temp", "Logs"), "ProjectSettings"),
}
# Libraries that come with shaders, and that projects copy into a folder of the library's name.
_LIBRARY_NAME = re.compile(
    r"(assimp|bgfx|bullet3?|glfw|glslang|imgui|jolt|ktx|nuklear|physx|raylib|sdl[23]?|shaderc|sokol"
    r"|spirv-cross|tracy)(?:[-_](?:v?\d[\d.]*|master|main|docking))*"
)
_SUBMODULE = re.compile(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$')
_STAGE_ENDING = re.compile(r"[._-](?:[vpcghdmaf]s|vert|frag|comp)(?:main)?$")


class ProjectFiles(NamedTuple):
    """Paths count from the current folder. A file may be both a shader and a host.

    skipped     the folders that are ignored, built or vendored.
    compiled    each source of a shader, with a binary that was made from it.
    includable  all that an `#include` may mean, vendored files too.
    unity_assets  the files that may hold a Unity GUID, or refer to one.
    """

    root: str
    shaders: tuple[str, ...]
    hosts: tuple[str, ...]
    build_files: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    compiled: tuple[tuple[str, str], ...] = ()
    includable: tuple[str, ...] = ()
    unity_assets: tuple[str, ...] = ()


def find_files(root: str, *, with_containers: bool = True) -> ProjectFiles:
    """The shaders, the hosts' sources and the build files below a folder.

    A folder that cannot be listed is among the shaders, so that reading it reports why.
    """
    tree = _Tree(root)
    every: list[str] = []
    unlisted: list[str] = []
    for folder in walk(root, enters=tree.is_own_folder):
        every += map(os.path.normpath, folder.files)
        if not folder.is_readable:
            unlisted.append(os.path.normpath(folder.path))
    own = [path for path in every if _is_plain_file(path) and not tree.is_ignored(path)]
    shaders = [p for p in own if is_shader_name(p) or (with_containers and is_container(p))]
    shaders = [path for path in shaders if not is_data_file(path, Files())]
    compiled, duplicates = _match_binaries(every, shaders)
    for start in tree.vendored:
        below = walk(start, without=_BUILT_NAMES)
        every += (os.path.normpath(path) for folder in below for path in folder.files)
    return ProjectFiles(
        root,
        shaders=(*(path for path in shaders if path not in duplicates), *unlisted),
        hosts=tuple(p for p in own if (each := host_language_of(p)) and not each.is_imported),
        build_files=tuple(p for p in own if _BUILD_FILE.fullmatch(os.path.basename(p).lower())),
        skipped=tuple(map(os.path.normpath, tree.skipped)),
        compiled=tuple(compiled),
        includable=tuple(every),
        unity_assets=tuple(p for p in own if p.endswith((".meta", ".unity", ".prefab", ".asset"))),
    )


def text_of(path: str, files: Files | None = None) -> str:
    """The text of a file that is only evidence. It is empty if the file cannot be read."""
    files = files or Files()
    with contextlib.suppress(Error):
        if files.is_file(path):
            return files.source(path).text
    return ""


def _is_plain_file(path: str) -> bool:
    """Whether a path is no pipe or device, which would block its reader."""
    return os.path.isfile(path) or not os.path.exists(path)


class _Tree:
    """Decides which folders and files below a root are the project's own."""

    def __init__(self, root: str) -> None:
        self.skipped: list[str] = []
        self.vendored: list[str] = []
        self._submodules: set[str] = set()
        self._rules: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}
        start = os.path.abspath(root)
        folders = list(folders_upward(start)) if repository_root(start) else [start]
        rules = _ignore_rules(folders[-1], os.path.join(".git", "info", "exclude"))
        for folder in reversed(folders):
            rules = [*self._read_git_files(folder), *rules]
        # The user named this folder, so a rule that ignores all of it does not count.
        self._rules[start] = [
            rule for rule in rules if rule[0] == start or not _ignores([rule], start, "/")
        ]

    def _read_git_files(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        """Note a folder's submodules, and return the rules of its `.gitignore`."""
        for name in _SUBMODULE.findall(text_of(os.path.join(folder, ".gitmodules"))):
            self._submodules.add(os.path.normpath(os.path.join(folder, name)))
        return _ignore_rules(folder, ".gitignore")

    def is_ignored(self, path: str, ending: str = "") -> bool:
        path = os.path.abspath(path)
        return _ignores(self._rules.get(os.path.dirname(path), ()), path, ending)

    def is_own_folder(self, path: str) -> bool:
        folder = os.path.abspath(path)
        parent = os.path.dirname(folder)
        if _is_built(folder):
            self.skipped.append(path)
        elif folder in self._submodules or _is_of_another_project(folder):
            self.skipped.append(path)
            self.vendored.append(path)
        elif self.is_ignored(folder, "/"):
            self.skipped.append(path)
        else:
            self._rules[folder] = [*self._read_git_files(folder), *self._rules.get(parent, ())]
            return True
        return False


def _ignore_rules(folder: str, name: str) -> list[tuple[str, GitIgnoreSpec]]:
    valid: list[str] = []
    for line in text_of(os.path.join(folder, name)).splitlines():
        with contextlib.suppress(ValueError, re.error):  # Git passes over a malformed pattern.
            if GitIgnoreSpec.from_lines([line]).patterns:
                valid.append(line)
    return [(folder, GitIgnoreSpec.from_lines(valid))] if valid else []


def _ignores(rules: Iterable[tuple[str, GitIgnoreSpec]], path: str, ending: str) -> bool:
    """The answer of the innermost file of rules that has one. A folder's `ending` is `/`."""
    for folder, spec in rules:
        relative = portable(path[len(os.path.join(folder, "")) :]) + ending
        if (answer := spec.check_file(relative).include) is not None:
            return answer
    return False


def _is_of_another_project(folder: str) -> bool:
    """A project's own `imgui` folder has neither that library's header nor a licence."""
    name = os.path.basename(folder)
    if library := _LIBRARY_NAME.fullmatch(name.lower()):
        stems = ("license", "licence", "copying", f"{library[1]}.h")
        if any(each.lower().startswith(stems) for each in disk.names_in(folder)):
            return True
    return is_vendored(name + os.sep) or is_repository_root(folder)


def _is_built(folder: str) -> bool:
    parent, name = os.path.split(folder)

    def holds(place: str, *entries: str) -> bool:
        return any(os.path.exists(os.path.join(place, entry)) for entry in entries)

    if name in _BUILT_NAMES or (name in _BUILT_BESIDE and holds(parent, _BUILT_BESIDE[name])):
        return True
    if name == "obj" and holds(folder, "project.assets.json"):  # .NET
        return True
    if name in ("Debug", "Release") and os.path.basename(parent) == "bin":
        return True
    return holds(folder, *_BUILT_MARKS) and not holds(folder, "CMakeLists.txt")


def _match_binaries(
    paths: Sequence[str], shaders: Sequence[str]
) -> tuple[list[tuple[str, str]], set[str]]:
    """The sources that surely made a binary, each with it, and all binaries that have a source."""
    # By folder and name. The folder `None` stands for the whole project.
    sources: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for path in shaders:
        if suffix_of(path) not in _BINARY_SUFFIXES and is_shader_name(path):
            folder, name = os.path.split(path)
            stem, suffix = os.path.splitext(name.lower())
            sources[folder, suffix[1:]].append(path)  # glslang calls its output `frag.spv`.
            for key in {name.lower(), stem, name.lower().replace(".", "_"), stem.replace(".", "_")}:
                sources[folder, key].append(path)
                sources[None, key].append(path)
    compiled, duplicates = [], set()
    for path in paths:
        if suffix_of(path) in _BINARY_SUFFIXES:
            folder, name = os.path.split(path)
            stem = os.path.splitext(name.lower())[0]
            keys = (stem, os.path.splitext(stem)[0], _STAGE_ENDING.sub("", stem))
            places = (*((folder, key) for key in keys), (None, stem))
            found = next(filter(None, map(sources.get, places)), [])
            if len(found) == 1:
                compiled.append((found[0], path))
            if found:
                duplicates.add(path)
    return compiled, duplicates
