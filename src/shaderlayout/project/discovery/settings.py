"""How each shader of a project is compiled, and how each host is built.

A shader gets one *build* for each way in which the project may compile it. The calls that name it
count first, and then the nearest calls for its language. Binaries beside it, and the APIs that the
host code drives, add the targets that no call shows. Several builds become readings, so a verdict
must hold for each. For a project that has

    compile.sh   dxc -spirv -fvk-use-dx-layout -T cs_6_0 "$file"
    device.cpp   ID3D12Device *device;

an HLSL shader has two builds: Direct3D's, and `-spirv -fvk-use-dx-layout`.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from shaderlayout.diagnostics import Error, Source
from shaderlayout.hosts.cpp.project import project_root
from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.project.discovery.files import SPIRV_SUFFIXES, ProjectFiles, find_files
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.project.discovery.settings_builds import beneath, spelled, target_of
from shaderlayout.project.discovery.settings_concatenation import Libraries, concatenated_files
from shaderlayout.project.discovery.settings_evidence import Evidence, Place
from shaderlayout.project.discovery.settings_includes import IncludeSearch, Reach
from shaderlayout.project.discovery.settings_shader_defs import ShaderDef, certain_shader_defs
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.containers import HOST_SUFFIXES, suffix_of
from shaderlayout.readers.detection import source_language
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options
from shaderlayout.system.paths import portable


class Origin(NamedTuple):
    """A setting as a user would type it, such as `-spirv`, and the file that showed it."""

    setting: str
    path: str
    line: int | None = None


class ShaderSettings(NamedTuple):
    """The options that a project's files give a shader, and where each came from."""

    options: Options
    origins: tuple[Origin, ...] = ()


class ProjectSettings:
    """The settings that a project's own files give. It is sent to worker processes."""

    def __init__(self, workspace: Workspace, files: ProjectFiles | None = None) -> None:
        """With no `files`, the current folder is searched when a shader is first asked about."""
        self._workspace = workspace
        self._root = files.root if files else os.curdir
        self._files = files
        self._found: dict[str, ShaderSettings] = {}
        for path in files.shaders if files else ():
            self.found_for(path)

    def limited_to(self, paths: Iterable[str]) -> ProjectSettings:
        """A copy that is quick to send, since it has the results for only these shaders."""
        part = copy(self)
        part._found = {os.path.abspath(path): self.found_for(path) for path in paths}
        return part

    def __getstate__(self) -> dict[str, Any]:
        """Send a worker process the results, and not the texts that they came from."""
        kept = {name: vars(self)[name] for name in ("_workspace", "_root", "_found")}
        return {**kept, "_files": None}

    def options_for(self, path: str) -> Options:
        """The options to read a shader with. The user's flags and configuration win."""
        options = beneath(self.found_for(path).options, self._workspace.options_for(path))
        return replace(options, layouts_only=True)

    def with_origins(self, pair: CheckedPair) -> CheckedPair:
        """A pair whose errors say which flags the project gave the shader, and where."""
        if (result := pair.result) is None or result.ok:
            return pair
        options = self.options_for(pair.target.path)
        flags = (*options.flags, *(flag for each in options.builds for flag in each.flags))
        used = {spelled(flag) for flag in flags if flag.name != "-I"}
        by_file: dict[str, list[str]] = defaultdict(list)
        for origin in self.found_for(pair.target.path).origins:
            if origin.setting in used:
                by_file[portable(origin.path)].append(origin.setting)
        notes = [f"`{' '.join(each)}` is taken from {path}" for path, each in by_file.items()]
        diagnostics = tuple(
            replace(each, notes=(*each.notes, *notes)) if each.severity == "error" else each
            for each in result.diagnostics
        )
        return pair._replace(outcome=replace(result, diagnostics=diagnostics))

    def toolchain_for(self, path: str) -> Toolchain:
        """The configured flags of a host. Its reader finds the rest in the project."""
        return self._workspace.toolchain_for(path)

    def found_for(self, path: str) -> ShaderSettings:
        """What the project says of a shader, without the user's flags."""
        path = os.path.abspath(path)
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def includers_of(self, header: str) -> list[str]:
        """The shaders that may include a file, going by their text, and that none includes."""
        return list(map(self._shown, self._outermost_includers.get(os.path.abspath(header), ())))

    @cached_property
    def _outermost_includers(self) -> dict[str, list[str]]:
        shaders, search = map(os.path.abspath, self._all_files.shaders), self._sources[1]
        reached = {path: search.reach(path, ()).files[1:] for path in shaders}
        included = {header for headers in reached.values() for header in headers}
        found: dict[str, list[str]] = defaultdict(list)
        for path in sorted(reached.keys() - included):
            for header in reached[path]:
                found[header].append(path)
        return found

    @cached_property
    def _all_files(self) -> ProjectFiles:
        """The whole project is searched, also when only one of its folders is checked."""
        top, files = project_root(os.path.join(os.path.abspath(self._root), "")), self._files
        if files is None or top != os.path.abspath(self._root):
            return find_files(top, with_containers=False)
        return files

    @cached_property
    def _shader_defs(self) -> list[ShaderDef]:
        files, read = self._all_files, self._sources[0].read
        hosts, shaders = (map(os.path.abspath, each) for each in (files.hosts, files.shaders))
        return list(certain_shader_defs(self._workspace, hosts, shaders, read))

    @cached_property
    def _concatenated(self) -> dict[str, list[str]]:
        hosts = map(os.path.abspath, self._all_files.hosts)
        return concatenated_files(hosts, self._sources[0].read)

    @cached_property
    def _libraries(self) -> Libraries:
        return Libraries(map(os.path.abspath, self._all_files.shaders), self._sources[0].read)

    @cached_property
    def _sources(self) -> tuple[Evidence, IncludeSearch]:
        files = self._all_files
        evidence = Evidence(files, self._workspace.files)
        paths = map(os.path.abspath, files.includable)
        return evidence, IncludeSearch(paths, evidence.project_folders, evidence.read)

    def _find(self, path: str) -> ShaderSettings:
        evidence, includes = self._sources
        language = _language_of(path, evidence)
        if language is None:
            return ShaderSettings(Options())
        named = evidence.commands_naming(path)
        if any(each.tool == "slangc" for each in named):
            language = "slang"
        commands = named or evidence.commands_near(os.path.dirname(path), language)
        folders = {
            flag.values[0]: Place(each.path, each.line)
            for each in commands
            for flag in each.flags
            if flag.name == "-I"
        }
        reach = Reach([], {})
        if language != "embedded":
            reach = includes.reach(path, list(folders), is_unity=language == "unity")
        folders |= {folder: Place(file) for folder, file in reach.folders.items()}
        texts = list(map(evidence.read, reach.files))
        target = target_of(path, language, commands, bool(named), evidence, texts)
        flags = tuple(Flag("-I", (self._shown(folder),)) for folder in folders)
        places = {**target.origins, **{f"-I{self._shown(k)}": v for k, v in folders.items()}}
        for name, value, file, line in self._shader_defs if language == "wgsl" else ():
            flags += (Flag("-D", (f"{name}={value}",)),)
            places[spelled(flags[-1])] = Place(file, line)
        origins = (Origin(name, self._shown(at.path), at.line) for name, at in places.items())
        options = replace(target.options, flags=(*target.options.flags, *flags))
        if language == "wgsl":
            joined = self._concatenated.get(path) or self._libraries.needed_by(path)
            options = replace(options, concatenated=tuple(joined))
        return ShaderSettings(options, tuple(origins))

    def _shown(self, path: str) -> str:
        """A path spelled as the root is: absolute, or from the current folder."""
        return path if os.path.isabs(self._root) else os.path.relpath(path)


def _language_of(path: str, evidence: Evidence) -> str | None:
    """The language by a file's name and text. `None` for a binary, or if that is not known.

    A host's strings are `embedded`, and Unity's shaders `unity`: no compiler's call names those.
    """
    suffix = suffix_of(path)
    if suffix in SPIRV_SUFFIXES:
        return None
    if suffix in HOST_SUFFIXES:
        return "embedded"
    if suffix in ("shader", "compute", "cginc") or evidence.is_in_unity_project(path):
        return "unity"
    try:
        return source_language(Source(path, evidence.read(path)), Options())
    except Error:
        return None
