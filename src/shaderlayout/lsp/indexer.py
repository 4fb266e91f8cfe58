"""The process that keeps a project checked, and answers what only the hosts' side can."""

from __future__ import annotations

import os
import pickle
import time
from collections.abc import Mapping
from contextlib import suppress

from shaderlayout.lsp import hover, navigation
from shaderlayout.lsp.documents import Json, Position, Range, Snapshot
from shaderlayout.lsp.fixes import HostFixes
from shaderlayout.lsp.index import Index
from shaderlayout.lsp.index_run import IndexRun
from shaderlayout.lsp.memory import Memory
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.project import Unchanged, Update
from shaderlayout.project.discovery.cache_files import CacheFile

_SECONDS_BETWEEN_REPORTS = 2.0
_SECONDS_BEFORE_FINDING_PAIRS = 2.0


class Indexer:
    """Its answers are for the snapshot of the last `update`.

    Its memory is stored once, in the cache of `check`, so that the next start has less to read.
    """

    def __init__(self, folder_uri: str) -> None:
        self._folder_uri = folder_uri
        self._cache = CacheFile.of_project(os.curdir, "lsp")
        self._memory: Memory = (self._cache and self._cache.load()) or Memory()
        self._snapshot: Snapshot | None = None
        self._index = Index()
        self._quiet_from = 0.0
        self._run: IndexRun
        self._fixes: HostFixes

    def update(
        self, snapshot: Snapshot, crashed: Mapping[str, str], is_awaited: bool
    ) -> Update | Unchanged:
        """A new index, if anything has changed. A slow one comes in parts, open files' pairs first.

        `crashed` has the hosts that ended an earlier process, with the digest that each had then.
        With `is_awaited`, a request is waiting, so a provisional run is not yet replaced.
        """
        start, places = time.process_time(), Places(snapshot, self._folder_uri)
        earlier, self._snapshot = self._snapshot, None  # After an exception, start a new run.
        is_quiet = time.monotonic() >= self._quiet_from and not is_awaited
        if earlier is None or not self._run.holds_for(places):
            self._run = IndexRun(places, self._memory, crashed, earlier and self._run)
            self._quiet_from = time.monotonic() + _SECONDS_BEFORE_FINDING_PAIRS
        elif self._run.is_provisional and is_quiet:
            self._run = IndexRun(places, self._memory, crashed)
        elif self._run.is_complete and snapshot == earlier:
            self._snapshot = snapshot
            seconds = time.process_time() - start
            self._store(places)
            return Unchanged(seconds)
        self._index = self._run.advance(places, self._index, _SECONDS_BETWEEN_REPORTS)
        self._snapshot, self._fixes = snapshot, HostFixes(self._run)
        paired = {uri: navigation.paired_in(places, self._run.pairs, uri) for uri in places.own}
        lines = {uri: {span.physical_line - 1 for span, _ in each} for uri, each in paired.items()}
        return Update(pickle.dumps(self._index), self._run.is_complete, lines)

    def _store(self, places: Places) -> None:
        if self._cache and not places.unsaved:
            with suppress(RecursionError):  # A type may be nested too deeply to pickle.
                self._cache.save(self._memory)
            self._cache = None

    def end_pause(self) -> bool:
        """Wait for no pause in the typing. Returns whether any work is left."""
        self._quiet_from = 0.0
        return self._run.is_provisional or not self._run.is_complete

    def hover(self, uri: str, position: Position) -> Json | None:
        return hover.host_hover(self._run.workspace.places, self._run.pairs, uri, position)

    def other_side(self, uri: str, position: Position) -> list[Json]:
        return navigation.other_sides(self._run.workspace.places, self._run.pairs, uri, position)

    def fixes(self, uri: str, lines: Range) -> list[Json]:
        return self._fixes.at(uri, lines)
