"""Generating one file for a whole project, beside only reading it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from corpus import write_corpus
from measuring import SHADERLAYOUT, Result, best_times, command
from shaderlayout import generate, parse

TARGETS = ("c", "cpp", "rust", "csharp", "typescript", "python", "glsl", "hlsl", "wgsl", "metal")
SHADERS = 300


def measure(folder: Path) -> Iterator[Result]:
    names = write_corpus(folder, SHADERS)
    jobs = [command(*SHADERLAYOUT, "generate", *names, "--to", to, cwd=folder) for to in TARGETS]
    show = command(*SHADERLAYOUT, "show", "--json", *names, cwd=folder)
    peer, *times = best_times(show, *jobs, repeats=3)
    ours, target = max(zip(times, TARGETS, strict=True))
    work = f"`generate`, {SHADERS} shaders, the slowest target (`{target}`)"
    yield Result(work, ours, "`show --json`", peer, 2)

    short, long = (sum(_lines(to, length) for to in TARGETS) for length in (2, 10_000_000))
    work = "`generate`, arrays of ten million, all targets"
    yield Result(work, long, "arrays of two", short, 1, "lines")


def _lines(target: str, length: int) -> int:
    source = f"""#version 460
    struct Bone {{ mat3 turn; float weight; }};
    layout(std140, binding = 0) buffer Skin {{ Bone bones[{length}]; float gains[{length}]; }};"""
    return generate(parse(source, language="glsl"), target).count("\n")
