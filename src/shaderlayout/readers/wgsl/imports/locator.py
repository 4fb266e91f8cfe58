"""Which file a module's path means.

WESL's paths follow the folders below a package's root. naga_oil's are declared inside the files,
so those are found by searching the project. Paths here are absolute.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice, takewhile
from typing import Any

from shaderlayout.diagnostics import Error, InputError, Source, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.system.folders import walk
from shaderlayout.system.paths import folders_upward, is_repository_root, is_within
from shaderlayout.system.text_files import Files
from shaderlayout.system.toml_files import parse_toml

_SUFFIXES = (".wesl", ".wgsl")
_MANIFESTS = ("wesl.toml", "Cargo.toml", "package.json", "pyproject.toml", "shaderlayout.toml")
_PACKAGE_FOLDERS = ("", "crates", "packages", "node_modules")
_USUAL_ROOTS = ("src", "assets", "shaders", os.path.join("src", "shaders"))
_NOT_SEARCHED = ("target", "node_modules")
_MOST_FOLDERS_SEARCHED = 20_000
_MOST_LEVELS_TO_ROOT = 4  # For a file with no sign of a project around it.
_DECLARED_PATH = re.compile(r"^[ \t]*#[ \t]*define_import_path[ \t]+([^\s;/]+)", re.MULTILINE)


def _may_be_project(folder: str) -> bool:
    return folder not in (os.path.expanduser("~"), os.path.dirname(folder))


@lru_cache(maxsize=64)
def _parsed_manifest(path: str, text: str) -> dict[str, Any]:
    """An editor asks after each edit, and a large `Cargo.toml` takes longer than the shader."""
    return parse_toml(Source(path, text))


class Locator:
    """Finds modules, first in the `-I` folders. It remembers what it has seen of the disk."""

    def __init__(self, files: Files, include_folders: Sequence[str]) -> None:
        self._files = files
        self._include_folders = [os.path.abspath(folder) for folder in include_folders]
        self._project_folders = cache(self._list_project_folders)
        self._manifest = cache(self._read_manifest)
        self._index = cache(self._make_index)
        self.by_folders = cache(self._by_folders)
        self.by_search = cache(self._by_search)

    def _list_project_folders(self, folder: str) -> list[str]:
        """A folder and those above it in its project.

        The top is the repository's root, or the highest manifest, or else the current folder.
        """
        folders = list(takewhile(_may_be_project, folders_upward(folder))) or [folder]
        tops = [each for each in folders if self._is_top(each)]
        top = tops[-1] if tops else os.getcwd()
        return folders[: folders.index(top) + 1] if top in folders else [folder]

    def _is_top(self, folder: str) -> bool:
        return is_repository_root(folder) or any(self._has(folder, name) for name in _MANIFESTS)

    def _has(self, folder: str, name: str) -> bool:
        return self._files.is_file(os.path.join(folder, name))

    def _first_file(self, paths: Iterable[str]) -> str | None:
        return next(map(os.path.normpath, filter(self._files.is_file, paths)), None)

    # WESL

    def _by_folders(self, path: tuple[str, ...], folder: str) -> str | None:
        """The file of a WESL module, as a module in `folder` names it."""
        first, *rest = path
        if first == "super":
            while rest[:1] == ["super"]:
                folder, rest = os.path.dirname(folder), rest[1:]
            roots: Iterable[str] = [folder]
        elif first == "package":
            roots = self._own_roots(folder)
        else:
            roots = self._named_roots(first, folder)
        for root in roots:
            stems = [os.path.join(root, *rest)]
            if first == "super" or not rest:
                stems += (os.path.join(stems[0], name) for name in ("package", "lib"))
            if file := self._first_file(stem + suffix for stem in stems for suffix in _SUFFIXES):
                return file
        return None

    def _own_roots(self, folder: str) -> list[str]:
        """The folders that `package::` may stand for, the likeliest first."""
        folders = self._project_folders(folder)
        top = next((each for each in folders if self._is_top(each)), None)
        if top is None:
            return [*self._include_folders, *islice(folders_upward(folder), _MOST_LEVELS_TO_ROOT)]
        roots = self._roots(top)
        holding = [root for root in roots if is_within(folder, root)]
        if holding and self._has(top, "wesl.toml"):
            return [*holding, *self._include_folders]
        return [*self._include_folders, *holding, *folders[: folders.index(top)], *roots]

    def _named_roots(self, name: str, folder: str) -> Iterator[str]:
        """The folders that a package's name may stand for, the likeliest first."""
        folders = self._project_folders(folder)
        for each in folders:
            dependencies = self._manifest(each, "wesl.toml").get("dependencies")
            entry = dependencies.get(name) if isinstance(dependencies, dict) else None
            if isinstance(entry, dict):
                if isinstance(path := entry.get("path"), str):
                    yield from self._roots(os.path.join(each, path))
                    return
                name = str(entry.get("package", name))
                break
        spellings = dict.fromkeys((name, name.replace("_", "-")))
        for each in (*self._include_folders, *folders):
            crate = self._manifest(each, "Cargo.toml").get("package")
            names = os.path.basename(each), isinstance(crate, dict) and crate.get("name")
            if any(spelling in names for spelling in spellings):
                yield from self._roots(each)
            for parent in _PACKAGE_FOLDERS:
                for spelling in spellings:
                    yield from self._roots(os.path.join(each, parent, spelling))

    def _roots(self, package: str) -> list[str]:
        """The folders that may hold the modules of the package in a folder."""
        if not self._has(package, "wesl.toml"):
            return [*(os.path.join(package, name) for name in _USUAL_ROOTS), package]
        settings = self._manifest(package, "wesl.toml")
        if isinstance(settings.get("package"), dict):
            settings = settings["package"]
        root = os.path.normpath(os.path.join(package, str(settings.get("root", "shaders"))))
        return [os.path.dirname(root) if root.endswith(_SUFFIXES) else root]

    def _read_manifest(self, folder: str, name: str) -> dict[str, Any]:
        if not self._has(folder, name):
            return {}
        source = self._files.source(os.path.join(folder, name))
        return _parsed_manifest(source.path, source.text)

    # naga_oil and home-made imports

    def _by_search(self, path: tuple[str, ...], folder: str) -> str | None:
        """The file that declares this path, or else has this name, as `folder` names it.

        The nearest package that has such a file decides. Raises an `Error` if it has several.
        """
        folders = self._project_folders(folder)
        packages = [each for each in folders if self._is_top(each)] or folders[-1:]
        scopes = (*self._include_folders, *packages)
        if path[0].startswith('"'):  # Bevy writes `embedded://CRATE/FILE` for a file in `src`.
            name = re.sub(r"^\w+://[^/]*/", "", path[0].strip('"').replace("\\", "/")).lstrip("/")
        else:
            if declaring := self._unique("::".join(path), scopes, folder):
                return declaring
            name = "/".join(path)
        names = [name] if os.path.splitext(name)[1] else [name + each for each in _SUFFIXES[::-1]]
        assets = (os.path.join(each, "assets") for each in packages)
        near = (folder, *self._include_folders, *assets)
        found = self._first_file(os.path.join(base, each) for base in near for each in names)
        anywhere = (self._unique(f"/{each}", scopes, folder) for each in names)
        return found or next(filter(None, anywhere), None)

    def _unique(self, key: str, scopes: Iterable[str], folder: str) -> str | None:
        """The one file with a declared path, or for a key such as `/a/b.wgsl`, with that ending.

        One in `folder` itself wins over the others.
        """
        for scope in scopes:
            if key.startswith("/"):
                alike = self._index(scope).get(f"/{os.path.basename(key)}", ())
                found = [each for each in alike if each.replace(os.sep, "/").endswith(key)]
            else:
                found = self._index(scope).get(key, [])
            found = [each for each in found if os.path.dirname(each) == folder] or found
            if len(found) > 1:
                choices = listed((os.path.relpath(each, scope) for each in found), "or")
                message = f"`{key.lstrip('/')}` could be {choices}"
                hint = "give the folder of the right one with `-I`"
                raise InputError(codes.INCLUDE_NOT_FOUND, message, help=hint)
            if found:
                return found[0]
        return None

    def _make_index(self, scope: str) -> dict[str, list[str]]:
        """The shaders below a folder, under `/NAME` and under the path that each declares."""
        index: dict[str, list[str]] = {}
        for folder in islice(walk(scope, _NOT_SEARCHED), _MOST_FOLDERS_SEARCHED):
            for file in folder.files:
                if file.endswith(_SUFFIXES) and self._files.is_file(file):
                    index.setdefault(f"/{os.path.basename(file)}", []).append(file)
                    with suppress(Error):  # A file that cannot be read declares nothing.
                        if declared := _DECLARED_PATH.search(self._files.source(file).text):
                            index.setdefault(declared[1], []).append(file)
        return index
