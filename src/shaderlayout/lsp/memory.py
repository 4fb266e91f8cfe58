"""Results that are kept from one edit to the next, for as long as their files stay the same.

`system/recording.py` says how a result comes to know its files. Here unsaved text counts as a
file's content, so an edit discards exactly the results that read it.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from shaderlayout.diagnostics import Error
from shaderlayout.lsp.places import Places
from shaderlayout.project.discovery.cache import Jobs, digest
from shaderlayout.system import disk
from shaderlayout.system.recording import Fact, Recorder, Remembered, recording, remember

_T = TypeVar("_T")
_Item = TypeVar("_Item")


class Memory:
    """Results by key. It is used only inside `seeing`."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, Remembered[Any]] = {}
        self._pools: dict[str, set[Fact]] = defaultdict(set)
        self._recorder = Recorder()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_recorder": Recorder()}

    @contextmanager
    def seeing(self, places: Places, recorder: Recorder) -> Iterator[None]:
        """Work with a snapshot's files. The recorder looks at each file once, so it is new."""
        self._recorder = recorder
        with recording(recorder), disk.with_unsaved_text(places.unsaved_text):
            broken = {name for name, facts in self._pools.items() if not self._all_hold(facts)}
            for name in broken:
                del self._pools[name]
            if broken:
                self.forget(lambda key: not broken.isdisjoint(self._entries[key].basis.pools))
            try:
                yield
            finally:
                for name, facts in recorder.take_pooled().items():
                    self._pools[name] |= facts

    def get(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """Call `compute`, or repeat the result or the `Error` that it gave for the same files."""
        entry = self._entries.get(key)
        if entry is None or not self._all_hold(entry.basis.facts):
            self._entries.pop(key, None)
            entry = remember(lambda: _outcome(compute))
            if entry.basis.is_repeatable:
                self._entries[key] = entry
        return cast(_T, value_of(entry.use()))

    def outcomes(self, is_wanted: Callable[[Any], bool]) -> dict[Any, Any]:
        """The results and errors that still hold, for some keys."""
        wanted = ((key, entry) for key, entry in self._entries.items() if is_wanted(key))
        return {key: entry.value for key, entry in wanted if self._all_hold(entry.basis.facts)}

    def forget(self, is_unwanted: Callable[[Any], bool]) -> None:
        self._entries = {key: each for key, each in self._entries.items() if not is_unwanted(key)}

    def _all_hold(self, facts: set[Fact]) -> bool:
        return all(map(self._recorder.holds, facts))


class _JobKey(NamedTuple):
    step: str
    digest: str


class RememberedJobs(Jobs):
    """Runs only the jobs whose files or settings have changed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._used: set[Hashable] = set()

    def map(
        self,
        job: partial[_T],
        items: Sequence[_Item],
        step: str,
        settings_of: Callable[[_Item], object] = lambda item: None,
    ) -> list[_T]:
        keys = [_JobKey(step, digest((item, settings_of(item)))) for item in items]
        self._used.update(keys)
        return [self._memory.get(k, partial(job, it)) for k, it in zip(keys, items, strict=True)]

    def save(self) -> None:
        self._memory.forget(lambda key: isinstance(key, _JobKey) and key not in self._used)


def _outcome(compute: Callable[[], _T]) -> _T | Error:
    try:
        return compute()
    except Error as error:
        return copy.copy(error)  # A copy has no traceback, which would keep the reader's frames.


def value_of(outcome: _T | Error) -> _T:
    """A kept result. A kept error is raised as a copy, since callers add notes to it."""
    if isinstance(outcome, Error):
        raise copy.copy(outcome)
    return outcome
