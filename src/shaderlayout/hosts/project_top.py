"""Where the project of a host file ends, so that no search wanders over the whole disk."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from shaderlayout.system import disk
from shaderlayout.system.paths import folders_upward, repository_root


def is_shared(folder: str) -> bool:
    """Whether a folder holds unrelated things, as a home folder does."""
    shared = (os.path.expanduser("~"), tempfile.gettempdir())
    return folder == os.path.dirname(folder) or folder in map(disk.real_path, shared)


def possible_tops(folder: str, is_top: Callable[[Sequence[str]], bool]) -> Iterator[str]:
    """The root of a folder's repository, or else each folder that may be its project's top.

    `is_top` judges a folder by the names in it. The nearest folder comes first.
    """
    repository = repository_root(folder)
    if repository and not is_shared(repository):
        return iter([repository])
    unshared = takewhile(lambda each: not is_shared(each), folders_upward(folder))
    return (each for each in unshared if is_top(disk.names_in(each)))
