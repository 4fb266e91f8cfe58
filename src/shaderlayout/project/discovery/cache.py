"""Keeping the results of a project's jobs from one run to the next.

A job is found by a key of all that it is given: its arguments, its item and that item's settings.
With its result are stored the facts that it learned from the disk (`system/recording.py`), such as
"`a.frag` has this digest" and "there is no `common.glsl` beside it". The result is used again only
if every one of them still holds. Finding the files, working out their settings and pairing them are
not cached, so they need no facts.
"""

from __future__ import annotations

import dataclasses
import os
import pickle
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from shaderlayout.project.discovery.cache_files import CacheFile
from shaderlayout.project.discovery.records import Runner
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.workspace import Workspace
from shaderlayout.system.recording import Fact, Recorder, Remembered, recording, remember

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Pools = dict[str, set[Fact]]


class _Entry(NamedTuple):
    """A pickled result, with its own facts and the names of the pools that it rests on."""

    result: bytes
    facts: tuple[Fact, ...]
    pools: tuple[str, ...]


def project_jobs(workspace: Workspace, root: str, run: Runner, *, uses_cache: bool) -> Jobs:
    """What runs a project's jobs: through the cache, if that is wanted and has a safe place."""
    if not uses_cache or workspace.files.has_unsaved_text:  # Facts are about the disk alone.
        return Jobs(run)
    file = CacheFile.of_project(root, digest(workspace.options))
    return _CachedJobs(run, workspace, file) if file else Jobs(run)


class Jobs:
    """Runs every job anew."""

    def __init__(self, run: Runner) -> None:
        self._run = run

    def map(
        self,
        job: partial[_Result],
        items: Sequence[_Item],
        step: str,
        settings_of: Callable[[_Item], object] = lambda item: None,
    ) -> list[_Result]:
        """The job's result for each item. `settings_of` gives all it asks of `ProjectSettings`."""
        return list(self._run(job, items, step))

    def save(self) -> None:
        """Keep the results for the next run, if there is a cache."""


class _CachedJobs(Jobs):
    """Runs only the jobs whose stored results are missing or out of date."""

    def __init__(self, run: Runner, workspace: Workspace, file: CacheFile) -> None:
        super().__init__(run)
        # A copy has read nothing, and only jobs use it, so all that it remembers is recorded.
        self._workspace = copy(workspace)
        self._recorder = Recorder()
        self._file = file
        self._started = time.time_ns()
        stored: tuple[dict[str, _Entry], _Pools] = file.load() or ({}, {})
        self._old_entries, self._old_pools = stored
        self._kept: dict[str, _Entry] = {}
        self._new_entries: dict[str, _Entry] = {}
        self._new_pools: _Pools = {}
        self._facts: dict[Fact, Fact] = {}  # Equal facts become one object, which is stored once.
        self._pool_holds = cache(lambda name: all(map(self._recorder.holds, self._old_pools[name])))

    def map(
        self,
        job: partial[_Result],
        items: Sequence[_Item],
        step: str,
        settings_of: Callable[[_Item], object] = lambda item: None,
    ) -> list[_Result]:
        arguments = [each for each in job.args if not isinstance(each, ProjectSettings)]
        job_key = digest((job.func, arguments, job.keywords))
        keys = [digest((job_key, item, settings_of(item))) for item in items]
        results: dict[str, _Result] = {}
        for key in keys:
            if (entry := self._old_entries.get(key)) and self._is_current(entry):
                results[key] = pickle.loads(zlib.decompress(entry.result))
                self._kept[key] = entry
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in results}
        if missing:
            own = (self._workspace if isinstance(it, Workspace) else it for it in job.args)
            job = partial(job.func, *own, **job.keywords)
            done = self._run(partial(_recorded, self._recorder, job), list(missing.values()), step)
            for key, (result, pooled) in zip(missing, done, strict=True):
                results[key] = result.value
                self._add_to_pools(pooled)
                self._add_entry(key, result)
        return [results[key] for key in keys]

    def _is_current(self, entry: _Entry) -> bool:
        return all(map(self._recorder.holds, entry.facts)) and all(
            map(self._pool_holds, entry.pools)
        )

    def _add_to_pools(self, pooled: _Pools) -> None:
        for name, facts in pooled.items():
            self._new_pools.setdefault(name, set()).update(facts)

    def _add_entry(self, key: str, result: Remembered[Any]) -> None:
        if result.basis.is_repeatable:
            facts = tuple(self._facts.setdefault(each, each) for each in result.basis.facts)
            with suppress(RecursionError):  # A type may be nested too deeply to pickle.
                data = zlib.compress(pickle.dumps(result.value), level=1)
                self._new_entries[key] = _Entry(data, facts, tuple(result.basis.pools))

    def save(self) -> None:
        """Store this run's results, except those whose files changed while it ran."""
        if not self._new_entries and len(self._kept) == len(self._old_entries):
            self._file.mark_used()
            return
        is_steady = cache(partial(_is_steady, Recorder(), self._started))
        unsteady = {name for name, new in self._new_pools.items() if not all(map(is_steady, new))}
        entries = dict(self._kept)
        for key, entry in self._new_entries.items():
            if unsteady.isdisjoint(entry.pools) and all(map(is_steady, entry.facts)):
                entries[key] = entry
        pools: _Pools = {name: set() for entry in entries.values() for name in entry.pools}
        for name in {name for entry in self._kept.values() for name in entry.pools}:
            pools[name] |= self._old_pools[name]
        for name in pools.keys() - unsteady:
            pools[name] |= self._new_pools.get(name, set())
        self._file.save((entries, pools))


def _recorded(
    recorder: Recorder, job: Callable[[_Item], _Result], item: _Item
) -> tuple[Remembered[_Result], _Pools]:
    """Run a job, in any process. Gives its result, and what the pools gained there."""
    with recording(recorder):
        return remember(lambda: job(item)), recorder.take_pooled()


def _is_steady(recorder: Recorder, started: int, fact: Fact) -> bool:
    """Whether a fact still holds, and is not about a file that was written since the start."""
    with suppress(OSError, ValueError):
        if os.path.isfile(fact.path) and started < os.stat(fact.path).st_mtime_ns <= time.time_ns():
            return False
    return recorder.holds(fact)


def digest(value: object) -> str:
    return sha256(ascii(_plain(value)).encode()).hexdigest()[:32]


def _plain(value: object) -> object:
    """A value as lists and strings. Unlike a pickle, they are the same in every process."""
    if value is None or type(value) in (str, int, bool, float):
        return value
    if isinstance(value, tuple | list):
        return [type(value).__name__, *map(_plain, value)]
    if isinstance(value, set | frozenset):
        return sorted(ascii(_plain(each)) for each in value)
    if isinstance(value, Mapping):
        return _plain(list(value.items()))
    if isinstance(value, Workspace):
        return _plain(value.__getstate__())
    if dataclasses.is_dataclass(value):
        fields = (_plain(getattr(value, field.name)) for field in dataclasses.fields(value))
        return [type(value).__name__, *fields]
    return pickle.dumps(value)
