"""Calling the methods of an object that lives in another process.

The process is started with `subprocess`, since `multiprocessing` would let the project's own
Python files stand in for modules of the standard library.
"""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, BinaryIO

_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from shaderlayout.lsp.workers import serve; serve()"
)
_NICENESS = 5  # Much more would starve the indexer whenever a build runs.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000

_replies: BinaryIO


class WorkerError(Exception):
    """A call has failed. If it raised an exception, the message is that one's traceback."""


class WorkerCrash(WorkerError):
    """The process ended during a call. `risk` is what `blaming_crash_on` had named, if anything."""

    def __init__(self, risk: Any) -> None:
        super().__init__("a worker process has ended, and will be started again")
        self.risk = risk


class Worker:
    """An object of the class `module:Class`, in a process that is started again if it ends."""

    def __init__(self, factory: str, argument: object, folder: str, *, is_background: bool) -> None:
        self._opening = factory, argument, folder, is_background
        self._calls = ThreadPoolExecutor(1)
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._state: tuple[str, tuple[object, ...]] | None = None

    def call(self, method: str, *arguments: object) -> Future[Any]:
        """Calls run in their order. One that is cancelled before its turn is not made."""
        return self._calls.submit(self._call, method, arguments)

    def set_state(self, method: str, *arguments: object) -> Future[Any]:
        """A call that is repeated for each new process."""
        self._state = method, arguments
        return self.call(method, *arguments)

    def close(self) -> None:
        self._calls.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
            self._end_process()

    def _call(self, method: str, arguments: tuple[object, ...]) -> Any:
        with self._lock:
            if self._is_closed:
                raise WorkerCrash(None)
            is_new = self._process is None or self._process.poll() is not None
            if is_new:
                self._end_process()
                self._process = _start()
            process = self._process
        assert process
        if is_new:
            self._exchange(process, self._opening)
            if self._state:
                self._exchange(process, self._state)
        return self._exchange(process, (method, arguments))

    def _exchange(self, process: subprocess.Popen[bytes], request: object) -> Any:
        assert process.stdin and process.stdout
        risk = None
        try:
            _send(process.stdin, request)
            while (reply := pickle.load(process.stdout))[0] == "risk":
                risk = reply[1]
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with self._lock:
                self._end_process()
            raise WorkerCrash(risk) from None
        if reply[0] == "error":
            raise WorkerError(reply[1])
        return reply[1]

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()


def _start() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)]
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, creationflags=flags)
    except OSError as error:
        raise WorkerError(f"cannot start a worker process: {error}") from None


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, for the caller alone. What others print goes to standard error."""
    streams = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


@contextmanager
def blaming_crash_on(what: object) -> Iterator[None]:
    """In a worker, tell the server what to blame if the process now ends."""
    _send(_replies, ("risk", what))
    try:
        yield
    finally:
        _send(_replies, ("risk", None))


def serve() -> None:
    """A worker's main function."""
    global _replies
    requests, _replies = take_standard_streams()
    waiting: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_receive, args=(requests, waiting), daemon=True).start()
    factory, argument, folder, is_background = waiting.get()
    if is_background:
        _lower_priority()
    os.chdir(folder)
    module, _, name = factory.partition(":")
    target = getattr(import_module(module), name)(argument)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _send(_replies, ("result", None))
    while True:
        method, arguments = waiting.get()
        try:
            _send(_replies, ("result", getattr(target, method)(*arguments)))
        except Exception:
            _send(_replies, ("error", traceback.format_exc()))


def _receive(requests: BinaryIO, waiting: SimpleQueue[Any]) -> None:
    """Queue the calls, and end the process as soon as the server is gone, even during a call."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    finally:
        os._exit(0)


def _lower_priority() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process = c_void_p(-1)
        windll.kernel32.SetPriorityClass(this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        with suppress(OSError):
            os.nice(_NICENESS)
