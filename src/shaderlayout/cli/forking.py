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
from select import select
from typing import BinaryIO, NoReturn, TypeVar

_T = TypeVar("_T")

_LEAST_CHUNK = 4
_TICKET_BYTES = 2
_MOST_TICKETS = 4096 // _TICKET_BYTES  # Any pipe holds a page.
_PIPE_BYTES = 1 << 20  # How far a process may run ahead of the results that are due.
_SIGKILL = 9  # Importing `signal` takes as long as reading a shader.


def forked_map(job: Callable[[str], _T], paths: Sequence[str], processes: int) -> Iterator[_T]:
    """Whichever process is free takes the next chunk, this one too. It redoes a dead one's."""
    size = max(_LEAST_CHUNK, -(-len(paths) // _MOST_TICKETS))
    count = -(-len(paths) // size)

    def work(number: int) -> list[_T]:
        return [job(path) for path in paths[number * size : (number + 1) * size]]

    with contextlib.ExitStack() as stack:
        tickets = stack.enter_context(_tickets(count))
        pipes: list[BinaryIO] = []
        with contextlib.suppress(OSError):  # Fewer processes do the same work.
            for _ in range(1, processes):
                pipes.append(stack.enter_context(_child(work, tickets)))
        done: dict[int, list[_T]] = {}
        for due in range(count):
            while due not in done:
                if _receive(pipes, done, wait=False):
                    continue
                if (number := next(tickets, None)) is not None:
                    done[number] = work(number)
                elif not _receive(pipes, done, wait=True):
                    done[due] = work(due)
            yield from done.pop(due)


@contextlib.contextmanager
def _tickets(count: int) -> Iterator[Iterator[int]]:
    """The numbers below `count`. They wait in a pipe, so that each goes to one process only."""
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.writelines(number.to_bytes(_TICKET_BYTES, "big") for number in range(count))
    with open(reading, "rb", buffering=0) as source:
        tickets = iter(lambda: source.read(_TICKET_BYTES), b"")
        yield (int.from_bytes(ticket, "big") for ticket in tickets)


def _receive(pipes: list[BinaryIO], done: dict[int, list[_T]], wait: bool) -> bool:
    """Whether any child had news: a chunk's results, or its own end."""
    ready = select(pipes, [], [], None if wait else 0)[0] if pipes else []
    for pipe in ready:
        try:
            done.update(pickle.load(pipe))
        except (EOFError, pickle.UnpicklingError):
            pipes.remove(pipe)
    return bool(ready)


@contextlib.contextmanager
def _child(work: Callable[[int], object], tickets: Iterator[int]) -> Iterator[BinaryIO]:
    """A process that works through the tickets, and the pipe that its results come from."""
    reading, writing = os.pipe()
    with contextlib.suppress(OSError):
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    with open(reading, "rb") as results:
        with open(writing, "wb") as pipe:
            if (id := os.fork()) == 0:
                results.close()
                _serve(work, tickets, pipe)
        try:
            yield results
        finally:
            os.kill(id, _SIGKILL)
            os.waitpid(id, 0)


def _serve(work: Callable[[int], object], tickets: Iterator[int], pipe: BinaryIO) -> NoReturn:
    """Whatever happens, it ends here, and never returns into its parent's code."""
    try:
        for number in tickets:
            pipe.write(pickle.dumps({number: work(number)}))
            pipe.flush()
    finally:
        os._exit(0)
