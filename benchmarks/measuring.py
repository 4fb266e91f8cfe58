"""Timing two things side by side, and judging their ratio."""

from __future__ import annotations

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


_REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes(words: Sequence[object], cwd: Path | None = None) -> float:
    """The peak resident memory of a program's largest process.

    A process inherits its parent's peak, so a small one is put between us and the program.
    """
    line = [sys.executable, "-c", _REPORT_PEAK, *map(str, words)]
    return int(subprocess.check_output(line, cwd=cwd)) / 1024
