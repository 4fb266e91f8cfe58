"""`map` over several processes, by forking.

`concurrent.futures` takes as long to import and start as a hundred small shaders take to read, so
on Linux a batch is spread with this instead.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple, NoReturn, TypeVar

_T = TypeVar("_T")

_CHUNK = 8
_SIGKILL = 9  # Importing `signal` takes as long as reading a shader.
_PIPE_BYTES = 1 << 20  # How far a process may run ahead of the results that are due.


class _Child(NamedTuple):
    id: int
    results: BinaryIO


def forked_map(job: Callable[[str], _T], paths: Sequence[str], processes: int) -> Iterator[_T]:
    """Chunks are dealt out in turn, to this process too, which also does a dead child's."""
    chunks = [paths[start : start + _CHUNK] for start in range(0, len(paths), _CHUNK)]
    children: dict[int, _Child] = {}
    try:
        for turn in range(1, processes):
            with contextlib.suppress(OSError):
                children[turn] = _start(job, chunks[turn::processes])
        for number, chunk in enumerate(chunks):
            results: list[_T] | None = None
            if child := children.get(number % processes):
                with contextlib.suppress(EOFError, pickle.UnpicklingError):
                    results = pickle.load(child.results)
            yield from map(job, chunk) if results is None else results
    finally:
        for child in children.values():
            os.kill(child.id, _SIGKILL)
            child.results.close()
            os.waitpid(child.id, 0)


def _start(job: Callable[[str], _T], chunks: Sequence[Sequence[str]]) -> _Child:
    reading, writing = os.pipe()
    with contextlib.suppress(OSError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    with open(writing, "wb") as pipe:
        results = open(reading, "rb")  # noqa: SIM115
        if (id := os.fork()) == 0:
            results.close()
            _work(job, chunks, pipe)
    return _Child(id, results)


def _work(job: Callable[[str], _T], chunks: Sequence[Sequence[str]], pipe: BinaryIO) -> NoReturn:
    """Whatever happens, it ends here, and never returns into its parent's code."""
    try:
        for chunk in chunks:
            pipe.write(pickle.dumps(list(map(job, chunk))))
            pipe.flush()
    finally:
        os._exit(0)
