"""How close a host's file is to a shader: by what its code names, and then by folders."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from pathlib import PurePath

from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.evidence_folders import (
    folders_of,
    nearest,
    shared_depth,
    shared_length,
    stem_of,
    upward,
)
from shaderlayout.project.discovery.records import Place
from shaderlayout.readers.detection import is_shader_name
from shaderlayout.shader.languages import LANGUAGES

_COMPILED_SUFFIXES = frozenset("spv spirv cso dxil dxbc fxc bin h inc".split())
_SHADER_SUFFIXES = _COMPILED_SUFFIXES | {"shader", "compute"}
_LANGUAGE_SUFFIXES = frozenset(suffix for row in LANGUAGES.values() for suffix in row.suffixes)
_STAGE_IN_STEM = re.compile(r"(?<=\w)[-_](?:vert(?:ex)?|frag(?:ment)?|comp(?:ute)?|[vpfc]s)$")
_SOURCE_FOLDERS = _LANGUAGE_SUFFIXES.union(
    ("src", "source", "include", "shader", "shaders", "assets", "scripts", "spirv")
)


class Closeness(IntEnum):
    """How a host's file is tied to a shader, the weakest first."""

    ELSEWHERE = 0
    ONE_SIDED = 1  # One is among the other's nearest, but the other has nearer ones of its own.
    NEAREST_FOLDER = 2
    IMPORTED = 3  # By a file that names the shader.
    NAMES_SHADER = 4


class Neighbourhood:
    """The ties between the shaders and the host files of one project."""

    def __init__(self, shaders: Sequence[str], hosts: Sequence[HostFile]) -> None:
        self._hosts = {each.path: each for each in hosts}
        containers = self._hosts.keys() & shaders
        self._shaders_by_stem = _by_stem(shaders)
        self._shaders_by_program = _by_stem(shaders, _without_stage)
        shader_folders = {each for path in shaders for each in upward(path)}
        self._by_shader_folder: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._hosts_by_stem = _by_stem(self._hosts)
        self._naming: dict[str, list[str]] = defaultdict(list)
        self._below: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._by_folder_name: dict[str, list[str]] = defaultdict(list)
        self._units: dict[str, list[str]] = {}
        self._own_headers = cache(self._find_own_headers)
        self._imported: dict[str, list[str]] = {}
        self._ties: dict[str, dict[str, Closeness]] = {}
        by_bare_word: dict[str, list[str]] = defaultdict(list)
        for host in hosts:
            named = [(e, shader) for e in host.literals for shader in self._named(e, host.path)]
            by_path = [shader for literal, shader in named if "." in literal or "/" in literal]
            for shader in by_path:
                self._naming[shader].append(host.path)
            for _, shader in () if by_path else named:  # Beside paths, a bare word is a label.
                by_bare_word[shader].append(host.path)
            if host.path in containers:
                self._naming[host.path].append(host.path)
            if any(each.is_plain and not each.is_doubtful for each in host.structs):
                for folder in upward(host.path):
                    self._below[folder].append(host.path)
                self._by_folder_name[_own_folder(host.path)].append(host.path)
            home = next((e for e in upward(host.path) if e in shader_folders), ())
            self._by_shader_folder[home].append(host.path)
        self._named_by_path = set(self._naming)
        self._naming = by_bare_word | self._naming
        for host in hosts:
            for shader in host.assigned_shaders:
                self._naming.setdefault(shader, []).append(host.path)
        naming = {path for paths in self._naming.values() for path in paths}
        self._with_own_shaders = {each for path in naming for each in self.unit(path)}

    def ties(self, shader: str) -> dict[str, Closeness]:
        """The host files that are closer to a shader than `ELSEWHERE`, in order of their paths."""
        if shader not in self._ties:
            naming = self._naming.get(shader, [])
            ties = self._by_folders(shader)
            for path in self._with_own_shaders.intersection(ties) if naming else ():
                if ties.pop(path) == Closeness.NEAREST_FOLDER and shared_depth(path, shader):
                    ties[path] = Closeness.ONE_SIDED
            for path in naming:
                imported = self.imported_by(path)
                if shader not in self._named_by_path:
                    imported = [each for each in imported if each not in self._with_own_shaders]
                ties |= dict.fromkeys(imported, Closeness.IMPORTED)
            for path in naming:
                ties |= dict.fromkeys(self.unit(path), Closeness.NAMES_SHADER)
            self._ties[shader] = dict(sorted(ties.items()))
        return self._ties[shader]

    def is_named(self, shader: str) -> bool:
        """Whether any host file has a string that names a shader."""
        return shader in self._naming

    def names_a_shader(self, host: str) -> bool:
        """Whether a host file, or one of the same name beside it, names any shader."""
        return host in self._with_own_shaders

    def named_beside(self, struct: Place) -> set[str]:
        """The shaders whose files are named in the function that defines a struct."""
        literals = dict(self._hosts[struct.path].literals_beside).get(struct.line, ())
        paths = filter(is_shader_name, literals)
        return {shader for each in paths for shader in self._named(each, struct.path)}

    def imported_by(self, path: str) -> list[str]:
        """The project's files that a file, or the header of the same name, includes or mentions."""
        if path not in self._imported:
            names = (name for each in self.unit(path) for name in self._hosts[each].imports)
            self._imported[path] = [each for name in names for each in self._import(name, path)]
        return self._imported[path]

    def unit(self, path: str) -> list[str]:
        """A file, those of the same name beside it, and its header or source in another folder."""
        if path not in self._units:
            self._units[path] = [
                each
                for each in self._hosts_by_stem[stem_of(path)]
                if folders_of(each) == folders_of(path)
                or path in self._own_headers(each)
                or each in self._own_headers(path)
            ]
        return self._units[path]

    def _find_own_headers(self, path: str) -> list[str]:
        """The header of its own name that a file includes, if it is plain which that is."""
        host = self._hosts[path]
        names = host.imports if host.has_includes else ()
        own = (name for name in names if stem_of(name.replace("\\", "/")) == stem_of(path))
        found = [each for name in own for each in self._import(name, path) if each != path]
        return found if len(found) == 1 else []

    def _import(self, name: str, importer: str) -> list[str]:
        if importer.endswith(".rs"):
            files = [each for each in self._hosts_by_stem.get(name, ()) if each.endswith(".rs")]
            crate = _crate_folder(importer)
            own = [each for each in files if _crate_folder(each) == crate]
            roots = (each for each in self._by_folder_name.get(name, ()))
            return nearest(own or [e for e in roots if stem_of(e) in ("lib", "mod")], importer)
        file_name = re.split(r"[/\\]", name)[-1].lower()
        namesakes = self._hosts_by_stem.get(stem_of(file_name), ())
        return nearest([e for e in namesakes if PurePath(e).name.lower() == file_name], importer)

    def _named(self, literal: str, host: str) -> list[str]:
        """The shaders that a string may stand for, as source or compiled."""
        *folders, name = re.split(r"[/\\]+", literal.lower())
        stem, *suffixes = name.split(".")
        namesakes = self._shaders_by_stem.get(stem) or self._shaders_by_program.get(stem)
        if not namesakes and suffixes and _without_stage(stem) != stem:  # `sky_vert.spv`
            namesakes = self._shaders_by_stem.get(_without_stage(stem))
        if not namesakes:
            return []
        if suffixes and not (suffixes[-1] in _SHADER_SUFFIXES or is_shader_name(name)):
            return []
        if not suffixes and not any(
            os.path.basename(each).startswith(literal[-len(stem) :]) for each in namesakes
        ):
            return []  # In another case, a bare word is more likely a label.
        if suffixes == ["h"] and self._import(name, host):
            return []  # An ordinary header, and not a compiled shader.
        stages = _stage_suffixes(name)
        alike = [each for each in namesakes if not stages or _stage_suffixes(each) in (stages, [])]
        agreeing = {each: shared_length(folders[::-1], folders_of(each)[::-1]) for each in alike}
        most = max(agreeing.values(), default=0)
        found = nearest([each for each in alike if agreeing[each] == most], host)
        # The folder may be in another string, as in `load("sky", "main.vert")`.
        known = {_own_folder(host), *map(str.lower, self._hosts[host].literals)}
        return [each for each in found if _own_folder(each) in known] or found

    def _by_folders(self, shader: str) -> dict[str, Closeness]:
        """The files that are a shader's nearest with structs, and those that it is nearest to.

        Where trees mirror each other, as `shaders/sky/` and `source/sky/` do, the twin is nearest.
        """
        around = next(filter(None, map(self._below.get, upward(shader))), [])
        served = {e for folder in upward(shader) for e in self._by_shader_folder.get(folder, ())}
        mirrored = set(self._by_folder_name.get(_own_folder(shader), ())).intersection(around)
        if 0 < len(mirrored) < len(around):
            return dict.fromkeys(mirrored, Closeness.NEAREST_FOLDER)
        one_sided = (served - self._with_own_shaders).union(around)
        if any(self._hosts[each].has_includes for each in self._naming.get(shader, ())):
            one_sided = set(around)  # The includes say which further files count.
        return dict.fromkeys(one_sided, Closeness.ONE_SIDED) | dict.fromkeys(
            served.intersection(around), Closeness.NEAREST_FOLDER
        )


def _own_folder(path: str) -> str:
    """The name of the innermost folder that says more than `src` does."""
    telling: Iterator[str] = (e for e in reversed(folders_of(path)) if e not in _SOURCE_FOLDERS)
    return next(telling, "").replace("-", "_")


def _crate_folder(path: str) -> tuple[str, ...]:
    folders = folders_of(path)
    return folders[: len(folders) - folders[::-1].index("src")] if "src" in folders else folders


def _stage_suffixes(path: str) -> list[str]:
    suffixes = os.path.basename(path).lower().split(".")[1:]
    return [e for e in suffixes if e not in _COMPILED_SUFFIXES and e not in _LANGUAGE_SUFFIXES]


def _without_stage(path: str) -> str:
    """The name that the stages of one program share: `sky` for `sky-vertex.glsl`."""
    return _STAGE_IN_STEM.sub("", stem_of(path))


def _by_stem(paths: Iterable[str], stem: Callable[[str], str] = stem_of) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(stem(path), []).append(path)
    return found
