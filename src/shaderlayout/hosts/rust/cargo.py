"""Cargo's manifests: a package's targets, dependencies and features, and its workspace."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.host_type import Sources
from shaderlayout.hosts.rust.paths import stated_path
from shaderlayout.system import disk
from shaderlayout.system.paths import absolute, folders_upward

Table = dict[str, Any]
Feature = tuple[str, str]  # A package's name, and one of its features.
# The versions of glam that macroquad 0.4 uses. Cargo gives its `scalar-math` to every other user.
_GLAM_OF_MACROQUAD = ((0, 21), (0, 27))

_DEPENDENCY_TABLES = ("build-dependencies", "dev-dependencies", "dependencies")
_TARGET_FOLDERS = {"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}


def _table(table: Table, *keys: str) -> Table:
    for key in keys:
        inner = table.get(key)
        table = inner if isinstance(inner, dict) else {}
    return table


def _string(table: Table, key: str) -> str:
    value = table.get(key)
    return value if isinstance(value, str) else ""


def _list(table: Table, key: str, kind: type = str) -> list[Any]:
    value = table.get(key)
    return [each for each in value if isinstance(each, kind)] if isinstance(value, list) else []


def crate_name(package_name: str) -> str:
    return package_name.replace("-", "_")


class Dependency(NamedTuple):
    """`key` is its name in the manifest. `folder` is set if its source is in the project.

    `version` holds the first two numbers of the requirement. `platform` is the key of the
    `[target]` table that lists it.
    """

    key: str
    package: str
    folder: str | None
    version: tuple[int, ...]
    features: tuple[str, ...]
    platform: str


class Manifests:
    """Finds and reads Cargo's files, each once."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._tables: dict[str, Table | None] = {}
        self._packages: dict[str, Package] = {}

    def table(self, *path_parts: str) -> Table | None:
        path = os.path.join(*path_parts)
        if path not in self._tables:
            if sys.version_info >= (3, 11):
                import tomllib
            else:
                import tomli as tomllib
            source = self._sources.source(path)
            try:
                self._tables[path] = tomllib.loads(source.text) if source else None
            except tomllib.TOMLDecodeError as error:
                span = Span(source.path if source else path)
                raise InputError(codes.INVALID_HOST_PROJECT, f"not TOML: {error}", span) from None
        return self._tables[path]

    def package_in(self, folder: str) -> Package | None:
        key = os.path.normcase(folder)
        if key not in self._packages:
            table = self.table(folder, "Cargo.toml")
            if not table or "package" not in table:
                return None
            self._packages[key] = Package(folder, table, self)
        return self._packages[key]

    def package_around(self, path: str) -> Package | None:
        packages = map(self.package_in, folders_upward(os.path.dirname(path)))
        return next(filter(None, packages), None)

    def default_target(self, path: str) -> str | None:
        """The `build.target` of the nearest `.cargo/config.toml` that names one."""
        for folder in folders_upward(os.path.dirname(path)):
            build = _table(self.table(folder, ".cargo", "config.toml") or {}, "build")
            if target := _string(build, "target") or next(iter(_list(build, "target")), None):
                return target
        return None


class Package:
    def __init__(self, folder: str, table: Table, manifests: Manifests) -> None:
        self.folder = folder
        self.name = _string(_table(table, "package"), "name")
        self._table = table
        self._manifests = manifests

    @cached_property
    def _workspace(self) -> tuple[str, Table]:
        """The folder and the manifest of the workspace, or else the package's own."""
        stated = _string(_table(self._table, "package"), "workspace")
        for folder in folders_upward(os.path.join(self.folder, stated)):
            table = self._manifests.table(folder, "Cargo.toml")
            if table and "workspace" in table:
                return folder, table
        return self.folder, self._table

    @property
    def edition(self) -> str:
        package = _table(self._table, "package")
        if _table(package, "edition"):
            return _string(_table(self._workspace[1], "workspace", "package"), "edition")
        return _string(package, "edition") or "2015"

    @property
    def library_name(self) -> str:
        return _string(_table(self._table, "lib"), "name") or crate_name(self.name)

    @cached_property
    def library_root(self) -> str:
        return self._path(_string(_table(self._table, "lib"), "path") or "src/lib.rs")

    @cached_property
    def roots(self) -> list[str]:
        """The root file of each of the package's crates. Some may not exist."""
        found = [self.library_root, self._path("src/main.rs"), self._path("build.rs")]
        for kind, folder in _TARGET_FOLDERS.items():
            stated = (_string(target, "path") for target in _list(self._table, kind, dict))
            found += map(self._path, filter(None, stated))
            for pattern in ("*.rs", "*/main.rs"):
                found += _matching(self._path(folder), pattern)
        return list(dict.fromkeys(found))

    def _path(self, relative: str) -> str:
        return stated_path(self.folder, relative)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        platforms = _table(self._table, "target")
        tables = {"": self._table} | {key: _table(platforms, key) for key in platforms}
        return [
            self._dependency(key, entry, platform)
            for platform, table in tables.items()
            for kind in reversed(_DEPENDENCY_TABLES)
            for key, entry in _table(table, kind).items()
        ]

    def _dependency(self, key: str, entry: object, platform: str) -> Dependency:
        table = entry if isinstance(entry, dict) else {"version": entry}
        base, features = self.folder, _list(table, "features")
        top, workspace = self._workspace
        if table.get("workspace"):
            entry = _table(workspace, "workspace", "dependencies").get(key)
            base, table = top, entry if isinstance(entry, dict) else {"version": entry}
            features += _list(table, "features")
        if table.get("default-features", table.get("default_features", True)):
            features.append("default")
        package, path = _string(table, "package") or key, _string(table, "path")
        if not path:
            base, path = top, _string(_table(workspace, "patch", "crates-io", package), "path")
        folder = stated_path(base, path) if path else None
        numbers = re.match(r"[\^~= ]*(\d+)\.(\d+)", _string(table, "version"))
        version = tuple(map(int, numbers.groups())) if numbers else ()
        return Dependency(key, package, folder, version, tuple(features), platform)

    def source_of(self, dependency: Dependency) -> Package | None:
        return self._manifests.package_in(dependency.folder) if dependency.folder else None

    @cached_property
    def features(self) -> frozenset[str]:
        """The features that a build may choose. An optional dependency is one of them."""
        return frozenset([*_table(self._table, "features"), *(d.key for d in self.dependencies)])

    def enabled_by(self, features: Iterable[str]) -> set[Feature]:
        """All the features, here and in dependencies, that a build with these ones has."""
        return _unified([(self, name) for name in ("", *features)])

    @cached_property
    def possible_features(self) -> set[Feature]:
        """The features that some build of the workspace has, as Cargo unifies them."""
        top, workspace = self._workspace
        owner = self._manifests.package_in(top)
        if owner and owner is not self:
            return owner.possible_features | self.enabled_by(self.features)
        patterns = _list(_table(workspace, "workspace"), "members")
        folders = [folder for pattern in patterns for folder in _matching(top, pattern)]
        members = filter(None, [self, *map(self._manifests.package_in, folders)])
        return _unified([(each, name) for each in members for name in ("", *each.features)])

    def implications(self, feature: str) -> Iterator[tuple[Package | str, str]]:
        """What a feature turns on. The empty name stands for building the package at all."""
        wanted = [] if feature else [(d, f) for d in self.dependencies for f in ("", *d.features)]
        if not feature and any(each.package == "macroquad" for each in self.dependencies):
            glams = (each for each in self.dependencies if each.package == "glam")
            wanted += [(d, "scalar-math") for d in glams if d.version in _GLAM_OF_MACROQUAD]
        for entry in _list(_table(self._table, "features"), feature):
            key, slash, inner = entry.partition("/")
            if slash:
                wanted += [(d, inner) for d in self.dependencies if d.key == key.rstrip("?")]
            if not key.endswith("?") and not key.startswith("dep:"):
                yield self, key
        for dependency, name in wanted:
            yield self.source_of(dependency) or dependency.package, name


def _unified(start: Iterable[tuple[Package | str, str]]) -> set[Feature]:
    pending = list(start)
    seen = set(pending)
    while pending:
        package, feature = pending.pop()
        if isinstance(package, Package):
            new = set(package.implications(feature)) - seen
            seen |= new
            pending += new
    return {(each if isinstance(each, str) else each.name, feature) for each, feature in seen}


def _matching(folder: str, pattern: str) -> list[str]:
    return sorted(map(absolute, disk.glob(os.path.join(glob.escape(folder), pattern))))
