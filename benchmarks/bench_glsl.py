"""Reading GLSL, beside compiling it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from corpus import write_corpus
from measuring import SHADERLAYOUT, Result, best_times, command, peak_megabytes

SHOW = [*SHADERLAYOUT, "show", "--json"]


def measure(folder: Path) -> Iterator[Result]:
    names = write_corpus(folder, 300)
    ours, peer = best_times(
        command(*SHOW, *names, cwd=folder), command("glslc", "-c", *names, cwd=folder)
    )
    yield Result("`show --json`, 300 GLSL shaders", ours, "`glslc -c`", peer, 1)

    as_json, as_table, peer = best_times(
        command(*SHOW, names[0], cwd=folder),
        command(*SHADERLAYOUT, "show", names[0], cwd=folder),
        command("glslangValidator", "-V", "-l", "-q", names[0], cwd=folder),
        repeats=20,
    )
    for work, ours in (("`show --json`", as_json), ("`show`", as_table)):
        yield Result(f"{work}, one shader, cold", ours, "`glslangValidator -V -l -q`", peer, 1)

    peak = peak_megabytes([*SHOW, *names], folder)
    yield Result("memory, 300 GLSL shaders", peak, "the limit", 100, 1, "MB")
