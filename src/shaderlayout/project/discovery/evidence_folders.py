"""How near two files are in a project's tree. Case plays no part."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import PurePath
from typing import TypeVar

_T = TypeVar("_T")


@cache
def folders_of(path: str) -> tuple[str, ...]:
    return PurePath(path.lower()).parent.parts


def stem_of(path: str) -> str:
    """A file's name up to its first dot."""
    return os.path.basename(path).partition(".")[0].lower()


def upward(path: str) -> Iterator[tuple[str, ...]]:
    """A file's folder, and then each one above it."""
    folders = folders_of(path)
    return (folders[:depth] for depth in range(len(folders), -1, -1))


def shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """The number of names that two lists start with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


def shared_depth(first: str, second: str) -> int:
    """The number of folders that two paths start with in common."""
    return shared_length(folders_of(first), folders_of(second))


def nearness(path: str, other: str) -> float:
    """A number that is greater for files that are nearer, and greatest for one file."""
    return math.inf if path == other else shared_depth(path, other)


def nearest(items: Sequence[_T], to: str, path_of: Callable[[_T], str] = str) -> list[_T]:
    """The items whose files are nearest to a file."""
    closest = max((nearness(path_of(each), to) for each in items), default=0)
    return [each for each in items if nearness(path_of(each), to) == closest]
