"""One job for each of many files: in their order, on every core, with progress on a terminal."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from shaderlayout.cli.inputs import read_whole_file
from shaderlayout.cli.terminal import is_terminal
from shaderlayout.diagnostics import Diagnostic, Error, Span
from shaderlayout.project.workspace import Workspace
from shaderlayout.shader.shader import Shader
from shaderlayout.system.cpu_count import usable_cores
from shaderlayout.system.text_files import STDIN

_T = TypeVar("_T")
_Item = TypeVar("_Item")
_Read = Callable[[Workspace, str], Shader]

_FILES_FOR_EACH_PROCESS = 48  # Fewer would not repay the start of a process.
_SLOW_JOBS_FOR_EACH_PROCESS = 4
_CHUNKS_FOR_EACH_PROCESS = 12  # With fewer, one process is left to finish alone for longer.
_CHUNKS_OF_SLOW_JOBS_FOR_EACH_PROCESS = 100
_FILES_FOR_PROGRESS = 500
_MOST_PROCESSES = 61  # The standard pool's limit on Windows.

_worker_job: Callable[[Any], Any]


class Failure(NamedTuple):
    """A file that gave errors instead of a result."""

    path: str
    diagnostics: tuple[Diagnostic, ...]


def for_each_shader(
    workspace: Workspace,
    targets: Sequence[str],
    work: Callable[[Shader], _T],
    read: _Read = read_whole_file,
) -> Iterator[_T | Failure]:
    """The result of `work` for each shader, in order.

    `work` and its results cross between processes, so they must pickle, and should be small.
    """
    workspace.share_constants(targets)
    job: Callable[[str], _T | Failure] = partial(_result, workspace, read, work)
    processes = min(usable_cores(), _MOST_PROCESSES, len(targets) // _FILES_FOR_EACH_PROCESS)
    if processes < 2 or any(target.partition(":")[0] == STDIN for target in targets):
        results: Iterator[_T | Failure] = map(job, targets)
    else:
        first = job(targets[0])  # Imports the reader once, for forked workers to inherit.
        results = chain([first], parallel_map(job, targets[1:], processes))
    is_long = len(targets) >= _FILES_FOR_PROGRESS
    if is_long and is_terminal(sys.stderr) and not is_terminal(sys.stdout):
        results = _with_progress(results, len(targets), "reading")
    yield from results


def run_jobs(job: Callable[[_Item], _T], items: Sequence[_Item], step: str) -> Iterator[_T]:
    """Like `map`, for jobs that may each take a second. `step` names them on a terminal."""
    processes = min(usable_cores(), _MOST_PROCESSES, len(items) // _SLOW_JOBS_FOR_EACH_PROCESS)
    results: Iterator[_T] = map(job, items)
    if processes > 1:
        results = parallel_map(job, items, processes, _CHUNKS_OF_SLOW_JOBS_FOR_EACH_PROCESS)
    return _with_progress(results, len(items), step) if is_terminal(sys.stderr) else results


def _with_progress(results: Iterator[_T], count: int, step: str) -> Iterator[_T]:
    from rich.console import Console
    from rich.progress import Progress

    # A thread that refreshed the display could hold a lock at the moment that a worker is forked.
    display = Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    )
    with display:
        yield from display.track(results, count, description=step)


def _result(
    workspace: Workspace, read: _Read, work: Callable[[Shader], _T], target: str
) -> _T | Failure:
    try:
        return work(read(workspace, target))
    except Error as error:
        return Failure(target, error.at(Span(target)).diagnostics)
    except Exception as error:  # A fault of ours in one file must not lose the others.
        from shaderlayout.diagnostics.failures import unexpected_failure

        return Failure(target, (unexpected_failure(error, Span(target)),))


def parallel_map(
    job: Callable[[_Item], _T],
    items: Sequence[_Item],
    processes: int,
    chunks_for_each: int = _CHUNKS_FOR_EACH_PROCESS,
) -> Iterator[_T]:
    """Like `map`, on a pool of processes. If the pool fails, this process does the rest."""
    from concurrent.futures import ProcessPoolExecutor

    done = 0
    chunk = max(1, min(64, len(items) // (chunks_for_each * processes)))
    sys.stdout.flush()
    gc.freeze()  # The collector would make a forked worker copy every page that it inherits.
    pool = None
    try:
        pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(job,))
        for result in pool.map(_run_in_worker, items, chunksize=chunk):
            yield result
            done += 1
    except (OSError, RuntimeError):  # A worker died, or the system allows no more processes.
        pass
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
        gc.unfreeze()
    yield from map(job, items[done:])


def _start_worker(job: Callable[[Any], Any]) -> None:
    """Keep the job for the worker's life, so that its workspace parses each module only once."""
    global _worker_job
    _worker_job = job
    _follow_parent()


def _run_in_worker(item: object) -> Any:
    return _worker_job(item)


def _follow_parent() -> None:
    """Make a worker leave Ctrl-C to its parent, and end if that parent is killed."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
