"""Spelling and comparing paths, and searches upward that stop at a repository's root."""

import os
import re
from collections.abc import Iterator

from shaderlayout.system import disk

_REPOSITORY_MARKS = (".git", ".hg", ".jj", ".svn")
_VENDORED = r"(?:^|[\\/])(?:(?:third|3rd)[-_]?party|extern(?:als?)?|vendor|_?deps|submodules)[\\/]"


def absolute(path: str) -> str:
    """Like `os.path.abspath`, but `link/..` is the folder above the link's target, as it opens."""
    if os.name == "nt" or os.pardir not in path.split(os.sep):
        return os.path.abspath(path)
    before, _, after = f"/{path}/".rpartition("/../")
    return os.path.normpath(os.path.join(disk.real_path(f"{before}/.."[1:]), f"./{after}"))


def portable(path: str) -> str:
    """A path with `/` between its parts, as every system reads it. For files and other programs."""
    return path.replace(os.sep, "/")


def identity(path: str) -> str:
    """One spelling for all the paths to a file, which need not exist."""
    return os.path.normcase(disk.real_path(path))


def is_within(path: str, folder: str) -> bool:
    """Whether an absolute path is a folder, or lies below it."""
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def is_vendored(path: str) -> bool:
    """Whether a path leads through a folder whose name says that it holds other people's code."""
    return re.search(_VENDORED, path, re.IGNORECASE) is not None


def is_repository_root(folder: str) -> bool:
    return any(disk.exists(os.path.join(folder, mark)) for mark in _REPOSITORY_MARKS)


def folders_upward(folder: str) -> Iterator[str]:
    """A folder and those above it, up to the root of its repository, or else of its disk."""
    folder = absolute(folder)
    yield folder
    while not is_repository_root(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


def repository_root(folder: str) -> str | None:
    *_, top = folders_upward(folder)
    return top if is_repository_root(top) else None


def is_pattern(path: str) -> bool:
    """Whether a path has a `*` or a `?` that stands for other characters."""
    rest = os.path.splitdrive(path)[1]
    return ("*" in rest or "?" in rest) and not disk.exists(path)
