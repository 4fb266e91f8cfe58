"""Noticing that files have changed, without the editor's help."""

import os
import time

from shaderlayout.system import disk
from shaderlayout.system.recording import Fact, Question, Recorder

_Stamp = tuple[int, ...] | bool | None

_CLOCK_TICK = 50_000_000  # Nanoseconds. Two writes within one tick may leave the same times.


class Watcher(Recorder):
    """A recorder that also notes the size and times of each file and folder that is looked at."""

    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[tuple[Question, str], _Stamp] = {}

    def ask(self, question: Question, path: str) -> Fact:
        if (question, path) not in self._stamps:
            self._stamps[question, path] = _stamp(question, path)
        return super().ask(question, path)

    def sees_change(self) -> bool:
        """Whether a look at the disk may now give another answer."""
        return any(old is None or old != _stamp(*key) for key, old in self._stamps.items())


def _stamp(question: Question, path: str) -> _Stamp:
    """What changes if the answer does. `None` if the file is too new to tell."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return False
    if question is disk.entry:
        return status.st_mode, status.st_ino
    if 0 <= time.time_ns() - status.st_mtime_ns < _CLOCK_TICK:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
