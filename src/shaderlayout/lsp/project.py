"""One project's two workers, and when each of them runs."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
import time
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from shaderlayout.lsp.documents import Document, Json, Snapshot, file_path
from shaderlayout.lsp.workers import Worker, WorkerCrash, WorkerError

_log = logging.getLogger(__name__)

_PAUSE_IN_TYPING = 0.3
_LEAST_SECONDS_BETWEEN_POLLS = 1.0
_IDLE_TO_POLLING_RATIO = 30  # Polling for changed files takes at most a thirtieth of a core.
_SECONDS_AFTER_FAILURE = 5.0


class HintSettings(NamedTuple):
    offsets: bool = True
    padding: bool = True


class Report(NamedTuple):
    """The diagnostics of each URI. Those of `awaiting_index` are not known yet."""

    diagnostics: dict[str, list[Json]]
    awaiting_index: frozenset[str] = frozenset()


class Update(NamedTuple):
    """A pickled `Index`, and whether it has every pair.

    `paired_lines` has, for each open document, the lines that declare a part of a pair.
    """

    pickled: bytes
    is_complete: bool
    paired_lines: dict[str, set[int]]


class Unchanged(NamedTuple):
    """The last index still holds. It took this much processor time to find that out."""

    seconds: float


class _Question(NamedTuple):
    """A call to the indexer that waits for the next index."""

    method: str
    arguments: tuple[object, ...]
    answer: asyncio.Future[Any]


class Owner(Protocol):
    """What a project needs of the server."""

    def snapshot(self, project: Project) -> Snapshot: ...

    def publish(self) -> None: ...

    def indexed(self, project: Project) -> None: ...


class Project:
    """A folder. With no `uri`, the documents that lie in none: they have no index and no pairs."""

    def __init__(self, owner: Owner, uri: str | None) -> None:
        self.uri = uri
        self.report, self.reported_for = Report({}), Snapshot((), frozenset())
        self.update: Update | None = None
        self._indexed_for = self.reported_for
        self._owner = owner
        folder = (uri and file_path(uri)) or os.path.dirname(sys.executable)
        self._analyzer = Worker(
            "shaderlayout.lsp.analyzer:Analyzer", uri, folder, is_background=False
        )
        self._indexer = Worker("shaderlayout.lsp.indexer:Indexer", uri, folder, is_background=True)
        self._crashed: dict[str, str] = {}
        self._is_outdated, self._is_wanted = asyncio.Event(), asyncio.Event()
        self._index_after = 0.0
        self._questions: list[_Question] = []
        self._tasks = [
            asyncio.create_task(self._keep_diagnosed()),
            asyncio.create_task(self._keep_indexed()),
        ]

    def close(self) -> None:
        for each in (*self._tasks, *(each.answer for each in self._questions)):
            each.cancel()
        self._analyzer.close()
        self._indexer.close()

    def changed(self, *, is_shader_edit: bool = False) -> None:
        """The analyzer answers an edit to a shader, so the indexer may wait for a pause."""
        self._is_outdated.set()
        self._index_after = time.monotonic() + _PAUSE_IN_TYPING if is_shader_edit else 0
        self._is_wanted.set()

    def may_be_paired(self, document: Document, line: int) -> bool:
        """Whether a line may declare a part of a pair, and so is worth waiting for an index.

        An editor waits for all its servers, so a needless wait delays the user's usual one too.
        """
        if self.update is None or document.uri not in self.update.paired_lines:
            return self.uri is not None
        indexed = next(each for each in self._indexed_for.documents if each.uri == document.uri)
        paired, text = self.update.paired_lines[document.uri], document.lines[line : line + 1]
        earlier = {number for number, each in enumerate(indexed.lines) if [each] == text}
        return bool(paired & earlier if earlier else paired)

    async def synchronize(self) -> None:
        """Wait until the diagnostics of the present texts and files have all been published."""
        while await self.ask_indexer("end_pause"):
            pass
        await self._diagnose()

    async def ask_analyzer(self, method: str, *arguments: object) -> Any:
        """A process may be ended from outside, so a call that it does not survive is made twice."""
        call = partial(self._analyzer.call, method, self._owner.snapshot(self), *arguments)
        with suppress(WorkerCrash):
            return await asyncio.wrap_future(call())
        return await asyncio.wrap_future(call())

    async def ask_indexer(self, method: str, *arguments: object) -> Any:
        """An answer from an index of the present texts and files. `None` if there are no pairs."""
        if self.uri is None:
            return None
        question = _Question(method, arguments, asyncio.get_running_loop().create_future())
        self._questions.append(question)
        self._is_wanted.set()
        return await question.answer

    async def _keep_diagnosed(self) -> None:
        while True:
            await self._is_outdated.wait()
            await self._diagnose()

    async def _diagnose(self) -> None:
        self._is_outdated.clear()
        snapshot = self._owner.snapshot(self)
        try:
            report = await self.ask_analyzer("diagnostics")
        except WorkerError as error:
            _log.error("%s", error)
            report = Report({})
        self.report, self.reported_for = report, snapshot
        self._owner.publish()

    async def _keep_indexed(self) -> None:
        while True:
            self._is_wanted.clear()
            questions, snapshot = list(self._questions), self._owner.snapshot(self)
            try:
                idle_time = await self._index(snapshot)
            except WorkerError as error:
                _log.error("%s", error)
                if isinstance(error, WorkerCrash) and error.risk:
                    self._crashed.update([error.risk])
                    continue
                idle_time = _SECONDS_AFTER_FAILURE
            if snapshot == self._owner.snapshot(self):
                await self._answer(questions)
            await self._idle(idle_time)
            while (pause := self._index_after - time.monotonic()) > 0 and not self._questions:
                self._is_wanted.clear()
                await self._idle(pause)

    async def _index(self, snapshot: Snapshot) -> float:
        """Bring the index up to date, and return the seconds until files are next polled."""
        update: Update | Unchanged = Unchanged(0)
        if self.uri:
            is_awaited = any(each.method != "end_pause" for each in self._questions)
            call = self._indexer.call("update", snapshot, self._crashed, is_awaited)
            update = await asyncio.wrap_future(call)
        if isinstance(update, Unchanged):
            self._is_outdated.set()  # An open shader may read files that the index does not.
            return max(_LEAST_SECONDS_BETWEEN_POLLS, _IDLE_TO_POLLING_RATIO * update.seconds)
        self._analyzer.set_state("take_index", update.pickled)
        self.update, self._indexed_for = update, snapshot
        await self._diagnose()
        self._owner.indexed(self)
        return _LEAST_SECONDS_BETWEEN_POLLS if update.is_complete else 0

    async def _answer(self, questions: list[_Question]) -> None:
        for question in questions:
            method, arguments, answer = question
            result = None
            try:
                if not answer.done():
                    result = await asyncio.wrap_future(self._indexer.call(method, *arguments))
            except WorkerError as error:
                _log.error("%s", error)
            self._questions.remove(question)
            if not answer.done():
                answer.set_result(result)

    async def _idle(self, seconds: float) -> None:
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._is_wanted.wait(), seconds)
