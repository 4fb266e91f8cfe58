"""Finding a file that a build would find through a search path which the user has not given."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import islice

from shaderlayout.readers.options import Options
from shaderlayout.syntax.includes import Found, Headers, IncludeFinder
from shaderlayout.syntax.lexer import Lexicon
from shaderlayout.system import disk
from shaderlayout.system.paths import folders_upward
from shaderlayout.system.text_files import Files

_MOST_LEVELS = 7


class _Roots:
    """The folders of a project that a path may count from. It remembers what it has seen."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._subfolders = cache(_subfolders)
        self.root_of = cache(self._root_of)

    def _root_of(self, name: str, start: str) -> str | None:
        """The nearest folder above `start` that has `name`, or else the only one beside that."""
        for folder in islice(folders_upward(start), _MOST_LEVELS):
            if folder in (os.path.expanduser("~"), os.path.dirname(folder)):
                break
            if self._files.is_file(os.path.join(folder, name)):
                return folder
            # A bare file name is too weak a sign that a neighbour's file is meant.
            beside = self._subfolders(folder) if "/" in name else ()
            if found := [each for each in beside if self._files.is_file(os.path.join(each, name))]:
                return found[0] if len(found) == 1 else None
        return None


def _subfolders(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in disk.names_in(folder) if name[0] != ".")
    return list(filter(disk.is_folder, paths))


class ProjectFinder(IncludeFinder):
    """Looks where slangc does and then, if no `-I` is given, in the project around the file."""

    def __init__(self, options: Options, headers: Headers) -> None:
        super().__init__(options.values("-I"), options.includes, headers)
        self._is_path_stated = options.has("-I") or options.includes is not None

    def find(
        self, name: str, includers: Sequence[str], lexicon: Lexicon, *, quoted: bool
    ) -> Found | None:
        found = super().find(name, includers, lexicon, quoted=quoted)
        if found or self._is_path_stated:
            return found
        start = os.path.dirname(includers[0]) or "."
        root = self.headers.shared(_Roots).root_of(name.replace("\\", "/"), start)
        if root is None:
            return None
        if not os.path.isabs(includers[0]):
            root = os.path.relpath(root)
        return super().find(name, [os.path.join(root, "")], lexicon, quoted=True)
