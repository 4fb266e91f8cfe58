"""The HLSL reader against the GLSL reader, for a kilobyte of the same shader in each language."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import shaderlayout
from measuring import Result, best_times
from one_scene import WORKLOADS, source


def measure(folder: Path) -> Iterator[Result]:
    for work, functions in WORKLOADS:
        hlsl, glsl = source("hlsl", functions), source("glsl", functions)
        *ours, peer = best_times(
            lambda text=hlsl: shaderlayout.parse(text, path="scene.hlsl"),
            lambda text=hlsl: shaderlayout.parse(text, path="scene.hlsl", flags=["-spirv"]),
            lambda text=glsl: shaderlayout.parse(text, path="scene.frag"),
            repeats=15,
        )
        for api, time in zip(("Direct3D", "Vulkan"), ours, strict=True):
            figures = 1e6 * time / len(hlsl), "our GLSL reader", 1e6 * peer / len(glsl)
            yield Result(f"read 1 kB of HLSL for {api}, {work}", *figures, 1.5, "ms")
