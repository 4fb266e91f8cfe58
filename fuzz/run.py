"""Fuzz one parser: `python fuzz/run.py TARGET FOLDER [--minutes N]`. Needs atheris.

FOLDER holds sample inputs, and gains those that reach new code. A fault does not end the run:
the smallest input of each kind is kept in FOLDER-faults, beside its traceback.
"""

from __future__ import annotations

import argparse
import os
import pkgutil
import signal
import sys
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random

import atheris
import mutations

_SECONDS_FOR_ONE_INPUT = 10  # Instrumented code is several times slower.
_LONGEST_INPUT = 6000
_MUTATIONS = {"spirv": mutations.change_words, "saved": mutations.change_values}


class TooSlow(BaseException):
    pass


class Session:
    def __init__(self, target: Callable[[bytes], None], faults: Path, minutes: float) -> None:
        self._target = target
        self._faults = faults
        self._seconds = 60 * minutes
        self._start = time.process_time()
        self._runs = 0
        self._shortest: dict[str, int] = {}

    def try_input(self, data: bytes) -> None:
        self._runs += 1
        signal.setitimer(signal.ITIMER_PROF, _SECONDS_FOR_ONE_INPUT)
        try:
            self._target(data)
        except (Exception, TooSlow) as fault:
            self._keep(data, fault)
        if (spent := time.process_time() - self._start) > self._seconds:
            print(f"{self._runs} inputs, {spent:.0f} s of CPU time, {len(self._shortest)} faults")
            sys.stdout.flush()
            os._exit(bool(self._shortest))  # libFuzzer reports any other exit as a crash.

    def _keep(self, data: bytes, fault: BaseException) -> None:
        frames = traceback.extract_tb(fault.__traceback__)
        place = [frame for frame in frames if "shaderlayout" in frame.filename] or frames
        kind = f"{type(fault).__name__}-{Path(place[-1].filename).stem}-{place[-1].lineno}"
        if len(data) < self._shortest.get(kind, sys.maxsize):
            self._shortest[kind] = len(data)
            self._faults.mkdir(exist_ok=True)
            (self._faults / kind).write_bytes(data)
            text = "".join(traceback.format_exception(fault, limit=-12))
            (self._faults / f"{kind}.txt").write_text(text, errors="backslashreplace")


def _give_up(*_: object) -> None:
    raise TooSlow


def _instrumented_targets() -> dict[str, Callable[[bytes], None]]:
    """The readers are imported on first use, which would be too late to instrument them."""
    with atheris.instrument_imports(include=["shaderlayout"]):
        readers = import_module("shaderlayout.readers")
        for module in pkgutil.walk_packages(readers.__path__, f"{readers.__name__}."):
            import_module(module.name)
        return import_module("targets").TARGETS


def main() -> None:
    targets = _instrumented_targets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=targets)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=5, help="of CPU time")
    arguments = parser.parse_args()
    change = _MUTATIONS.get(arguments.target, mutations.change_tokens)

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        return change(data, Random(seed))[:most] if seed % 4 else atheris.Mutate(data, most)

    signal.signal(signal.SIGPROF, _give_up)
    session = Session(
        targets[arguments.target], Path(f"{arguments.folder}-faults"), arguments.minutes
    )
    flags = [str(arguments.folder), f"-max_len={_LONGEST_INPUT}", "-len_control=0"]
    flags.append(f"-artifact_prefix={arguments.folder}-")
    atheris.Setup([sys.argv[0], *flags], session.try_input, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
