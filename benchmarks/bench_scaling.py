"""Ten times the input, beside the input itself. Time includes the interpreter's start."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from corpus import write_corpus
from measuring import SHADERLAYOUT, Result, best_times, command, peak_megabytes

SHOW = [*SHADERLAYOUT, "show", "--json"]
ABOUT_TEN = 12


def _each(line: str, count: int) -> str:
    return "".join(line.format(n=n, next=n + 1) + "\n" for n in range(count))


GROWTHS: dict[str, Callable[[int], str]] = {
    "members.vert": lambda n: f"uniform B {{\n{_each('vec3 m{n};', n)}}};",
    "structs.vert": lambda n: _each(
        "struct S{n} {{ vec3 a; }}; uniform B{n} {{ S{n} s; }};", n // 5
    ),
    "macros.vert": lambda n: _each("#define M{n}(x) x + {n}\nconst int c{n} = M{n}(1);", n),
    "code.vert": lambda n: _each("float f{n}(float x) {{ return x * {n}.0 + sin(x); }}", 2 * n),
    "members.hlsl": lambda n: f"cbuffer B {{\n{_each('float3 m{n};', n)}}};",
    "members.wgsl": lambda n: (
        f"struct S {{\n{_each('m{n}: vec3f,', n)}}}\n@group(0) @binding(0) var<storage> b: S;"
    ),
}


def measure(folder: Path) -> Iterator[Result]:
    for name, text_of in GROWTHS.items():
        small, large = folder / f"small-{name}", folder / f"large-{name}"
        small.write_text(text_of(5_000))
        large.write_text(text_of(50_000))
        ours, peer = best_times(command(*SHOW, large), command(*SHOW, small), repeats=2)
        yield Result(f"`{name}`, ten times as large", ours, "a tenth", peer, ABOUT_TEN)
        peaks = [peak_megabytes([*SHOW, path]) for path in (large, small)]
        yield Result("its memory", peaks[0], "a tenth", peaks[1], ABOUT_TEN, "MB")

    project = folder / "project"
    project.mkdir()
    names = write_corpus(project, 10_000, header_copies=330)
    everything, tenth = [*SHOW, *names], [*SHOW, *names[:1000]]
    ours, peer = best_times(
        command(*everything, cwd=project), command(*tenth, cwd=project), repeats=1
    )
    yield Result("10,000 shaders sharing a 2,000-line header", ours, "1,000", peer, ABOUT_TEN)
    yield Result("their memory", peak_megabytes(everything, project), "the limit", 300, 1, "MB")
