"""The one walk over folders and patterns.

Hidden files and folders are passed over. Symbolic links and Windows' junctions to folders are
followed, but each folder is entered once, and never by a link that leads back above the start. What
cannot be listed is handed to the caller, never dropped.
"""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.system import disk
from shaderlayout.system.paths import is_within, portable
from shaderlayout.system.recording import note


class Folder(NamedTuple):
    """One folder of a walk: its files, and its links that lead above the start, both sorted."""

    path: str
    files: Sequence[str] = ()
    links_upward: Sequence[str] = ()
    is_readable: bool = True


def walk(
    start: str, without: Collection[str] = (), enters: Callable[[str], bool] | None = None
) -> Iterator[Folder]:
    """A folder and those below it, depth first, except those with a name in `without`.

    `enters` is asked about each folder below the start, after the folder that holds it.
    Linked folders come last, so that a folder which has a path without links goes by that path.
    """
    real_start = os.path.realpath(start)
    entered: set[str] = set()
    waiting = deque([start])
    while waiting:
        path = waiting.popleft()
        if (real := os.path.realpath(path)) in entered:
            continue
        entered.add(real)
        note(disk.listing, path or os.curdir)
        try:
            with os.scandir(path or os.curdir) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield Folder(path, is_readable=False)
            continue
        files: list[str] = []
        subfolders: list[str] = []
        links_upward = []
        for entry in entries:
            if entry.name.startswith(".") or entry.name in without:
                continue
            child = os.path.join(path, entry.name)
            if not (os.path.isdir(child) if entry.is_symlink() else entry.is_dir()):
                files.append(child)
            elif enters and not enters(child):
                continue
            elif (target := os.path.realpath(child)) == os.path.join(real, entry.name):
                subfolders.append(child)
            elif target != real_start and is_within(real_start, target):
                links_upward.append(child)
            else:
                waiting.append(child)
        waiting.extendleft(reversed(subfolders))
        yield Folder(path, files, links_upward)


def matching_paths(pattern: str) -> list[str]:
    """The paths that fit a pattern with `*`, `**` or `?`, and any folder that cannot be listed.

    No shell expands a pattern in the configuration, or on Windows. A part of the pattern that names
    an existing file or folder, such as `game [old]`, is taken as it stands. The order is the same
    on every system.
    """
    drive, rest = os.path.splitdrive(pattern)
    parts = portable(rest).split("/")
    start = drive + os.sep if not parts[0] else drive
    return sorted(set(_matches(start, [part for part in parts if part])), key=portable)


def _matches(path: str, parts: Sequence[str]) -> Iterator[str]:
    from fnmatch import fnmatch

    if not parts or list(parts) == ["**"]:
        yield path or os.curdir
    elif parts[0] == "**":
        for folder in walk(path):
            yield from _matches(folder.path, parts[1:]) if folder.is_readable else [folder.path]
    elif disk.has_entry(literal := os.path.join(path, parts[0])):
        yield from _matches(literal, parts[1:])
    else:
        note(disk.listing, path or os.curdir)
        try:
            names = os.listdir(path or os.curdir)
        except PermissionError:
            yield path
            return
        except OSError:  # It is a file, or a link to nothing.
            return
        for name in names:
            if fnmatch(name, parts[0]) and (parts[0].startswith(".") or not name.startswith(".")):
                yield from _matches(os.path.join(path, name), parts[1:])
