"""The include folders that a shader needs, found from the names of the files that it includes."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from shaderlayout.system.paths import is_vendored, is_within, portable

_DIRECTIVE = re.compile(r"(?m)^[ \t]*#[ \t]*(include|if\w*|el\w+|endif)\b(.*)")
_FILE_NAME = re.compile(r'\s*["<]([^">]+)[">]')
_CPP_TEST = re.compile(r"\s*(!?)\s*(?:defined[\s(]*)?__cplusplus[\s)]*(?:/[/*].*)?")
_SLANG_IMPORT = re.compile(r"(?m)^[ \t]*(?:__exported[ \t]+)?(?:import|__include)[ \t]+([\w.]+);")


class Reach(NamedTuple):
    """A shader with all that it may include, and each added folder with the file that showed it."""

    files: list[str]
    folders: dict[str, str]


class IncludeSearch:
    def __init__(
        self, paths: Iterable[str], project_folders: Collection[str], read: Callable[[str], str]
    ) -> None:
        self._project_folders = project_folders
        self._read = read
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[os.path.basename(path).lower()].append(path)
        self._names = cache(self._included_names)
        self._in_folder = cache(self._file_in_folder)
        self._anywhere = cache(self._only_file)

    def reach(self, shader: str, known_folders: Sequence[str], *, is_unity: bool = False) -> Reach:
        """Follow each include that a shader may reach. A missing one is looked for by name.

        Unity has no include folders, so there a missing name with no folder is one of Unity's own.
        """
        found = Reach([shader], {})
        # For each file, its own folder and those of the files that led to it.
        includers: dict[str, tuple[str, ...]] = {shader: (os.path.dirname(shader),)}
        for path in found.files:
            for name in self._names(path):
                folders = (*includers[path], *known_folders, *found.folders)
                file = next(filter(None, (self._in_folder(each, name) for each in folders)), None)
                is_sought = file is None and ("/" in name or not is_unity)
                if is_sought and (file := self._anywhere(name, os.path.dirname(shader))):
                    found.folders[os.path.normpath(file[: -len(name)])] = file
                if file and file not in includers:
                    includers[file] = tuple(
                        dict.fromkeys((os.path.dirname(file), *includers[path]))
                    )
                    found.files.append(file)
        return found

    def _included_names(self, path: str) -> list[str]:
        text = self._read(path)
        names = list(_includes_outside_cpp(text))
        if path.endswith((".slang", ".slangh")):
            names += (f"{name.replace('.', '/')}.slang" for name in _SLANG_IMPORT.findall(text))
        return names

    def _file_in_folder(self, folder: str, name: str) -> str | None:
        """The file of that name in a folder, in any letter case, as Windows would find it."""
        path = os.path.normpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
        namesakes = self._by_name.get(os.path.basename(path).lower(), ())
        return next((each for each in namesakes if each.lower() == path.lower()), None)

    def _only_file(self, name: str, folder: str) -> str | None:
        """The one file whose path ends in a name. Equal copies count as one.

        Those in the innermost project around `folder` that has any come before the others.
        """
        ending = f"/{name.lower()}"
        namesakes = self._by_name.get(ending.rpartition("/")[2], ())
        found = [path for path in namesakes if f"/{portable(path).lower()}".endswith(ending)]
        around = (each for each in self._project_folders if is_within(folder, each))
        inside = (
            [path for path in found if is_within(path, each)]
            for each in sorted(around, key=len, reverse=True)
        )
        found = next(filter(None, inside), found) if len(found) > 1 else found
        found = [path for path in found if not is_vendored(path)] or found
        return found[0] if len(set(map(self._read, found))) == 1 else None


def _includes_outside_cpp(text: str) -> Iterator[str]:
    """The names that a file includes, except in the branches of a shared header that are C++'s."""
    is_cpp: list[bool | None] = []  # For each open `#if`; `None` if it tests something else.
    for directive, rest in _DIRECTIVE.findall(text):
        if directive == "include":
            if not any(is_cpp) and (name := _FILE_NAME.match(rest)):
                yield name[1].replace("\\", "/")
        elif directive.startswith("if"):
            test = _CPP_TEST.fullmatch(rest.rstrip())
            is_cpp.append(None if test is None else not test[1] and directive != "ifndef")
        elif is_cpp:
            was_cpp = is_cpp.pop()
            if directive != "endif":
                is_cpp.append(None if was_cpp is None else not was_cpp)
