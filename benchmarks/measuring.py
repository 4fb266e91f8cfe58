"""Timing two things side by side, and judging their ratio."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

SHADERLAYOUT = [sys.executable, "-m", "shaderlayout"]


class Result(NamedTuple):
    """The target is met if `ours / peer` is at most `most`."""

    work: str
    ours: float
    peer_name: str
    peer: float
    most: float | None
    unit: str = "s"


def best_times(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's least time. They take turns, so that a busy moment hits all of them."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def command(*words: object, cwd: Path | None = None) -> Callable[[], object]:
    """A job that runs a program, which must succeed."""
    line = [str(word) for word in words]
    return lambda: subprocess.run(line, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def peak_megabytes(words: Sequence[object], cwd: Path | None = None) -> float:
    """The peak resident memory of a program's largest process."""
    process = subprocess.Popen([str(word) for word in words], cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage.ru_maxrss / 1024
