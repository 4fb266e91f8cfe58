"""Recording what a job learns from the disk, so that its result can be kept while that holds.

A *fact* is a question about a path, with its answer: what a file contains, what a folder lists, or
that nothing is there. `disk.py` and `text_files.py` note one for each look that they take.

Whatever remembers a file would hide it from the next job, so it does one of these things:

- It calls `note` on each use, as the cache of lexed headers does.
- It is filled by `remember`, whose facts count again each time that the value is used.
- It is used only inside `shared(name)`. All that is learned there goes into one pool, and every job
  that enters depends on the whole pool. This suits a reader with many caches of its own.
- It calls `join(name)` when it is handed out. All that the job learns then goes into that pool too.

Outside `recording`, all of these do nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

_T = TypeVar("_T")

Question = Callable[[str], str]
"""A function of a module, so that it can be stored by its name. It raises nothing."""


class Fact(NamedTuple):
    question: Question
    path: str
    answer: str


@dataclass(eq=False, repr=False)
class Basis:
    """What a result rests on: its own facts, and pools by name."""

    facts: set[Fact] = field(default_factory=set)
    pools: set[str] = field(default_factory=set)
    joined: set[str] = field(default_factory=set)
    is_repeatable: bool = True

    def add(self, other: Basis) -> None:
        self.facts |= other.facts
        self.pools |= other.pools
        self.is_repeatable &= other.is_repeatable


class Recorder:
    """The facts of one run in one process. It asks each question once."""

    def __init__(self) -> None:
        self.basis = Basis()
        self.pool: str | None = None
        self.pooled: dict[str, set[Fact]] = defaultdict(set)
        self._facts: dict[tuple[Question, str], Fact] = {}

    def __reduce__(self) -> tuple[type[Recorder], tuple[()]]:
        """A worker process that is sent an empty workspace starts with no facts either."""
        return Recorder, ()

    def ask(self, question: Question, path: str) -> Fact:
        if (question, path) not in self._facts:
            self._facts[question, path] = Fact(question, path, question(path))
        return self._facts[question, path]

    def holds(self, fact: Fact) -> bool:
        return self.ask(fact.question, fact.path) == fact

    def take_pooled(self) -> dict[str, set[Fact]]:
        """What each pool has gained since the last call."""
        pooled, self.pooled = self.pooled, defaultdict(set)
        return pooled


_current: ContextVar[Recorder | None] = ContextVar("recorder", default=None)


@contextmanager
def recording(recorder: Recorder | None) -> Iterator[None]:
    token = _current.set(recorder)
    try:
        yield
    finally:
        _current.reset(token)


def is_recording() -> bool:
    return _current.get() is not None


def note(question: Question, path: str) -> None:
    """Make the current job, or the pool that it has entered, depend on an answer."""
    if recorder := _current.get():
        facts = recorder.pooled[recorder.pool] if recorder.pool else recorder.basis.facts
        facts.add(recorder.ask(question, path))


def note_unrepeatable() -> None:
    """Keep the current job's result out of the cache, as when memory has run out."""
    if recorder := _current.get():
        recorder.basis.is_repeatable = False


def join(pool: str) -> None:
    """Make the current job depend on a pool, and add all that the job learns to that pool."""
    if recorder := _current.get():
        recorder.basis.pools.add(pool)
        recorder.basis.joined.add(pool)


@contextmanager
def shared(pool: str | None) -> Iterator[None]:
    """Send facts to a pool, or with `None`, to the current job alone."""
    if (recorder := _current.get()) is None:
        yield
        return
    if pool:
        recorder.basis.pools.add(pool)
    outer, recorder.pool = recorder.pool, pool
    try:
        yield
    finally:
        recorder.pool = outer


@dataclass(eq=False, repr=False)
class Remembered(Generic[_T]):
    """A value, and what it rests on."""

    value: _T
    basis: Basis

    def use(self) -> _T:
        """The value, on whose basis the current job now depends too."""
        if recorder := _current.get():
            recorder.basis.add(self.basis)
        return self.value


def remember(compute: Callable[[], _T]) -> Remembered[_T]:
    """Call a function, and collect the facts that it notes."""
    if (recorder := _current.get()) is None:
        return Remembered(compute(), Basis(is_repeatable=False))
    outer, recorder.basis = recorder.basis, Basis()
    try:
        return Remembered(compute(), recorder.basis)
    except BaseException:
        outer.is_repeatable = False
        raise
    finally:
        for pool in recorder.basis.joined:
            recorder.pooled[pool] |= recorder.basis.facts
        recorder.basis = outer
