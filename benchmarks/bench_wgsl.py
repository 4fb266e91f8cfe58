"""The WGSL reader against the GLSL reader, for a kilobyte of the same shader in each language."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import shaderlayout
from measuring import Result, best_times
from one_scene import WORKLOADS, source


def measure(folder: Path) -> Iterator[Result]:
    for work, functions in WORKLOADS:
        wgsl, glsl = source("wgsl", functions), source("glsl", functions)
        ours, peer = best_times(
            lambda text=wgsl: shaderlayout.parse(text, path="scene.wgsl"),
            lambda text=glsl: shaderlayout.parse(text, path="scene.frag"),
            repeats=15,
        )
        ours, peer = 1e6 * ours / len(wgsl), 1e6 * peer / len(glsl)
        yield Result(f"read 1 kB of WGSL, {work}", ours, "our GLSL reader", peer, 1.5, "ms")
