"""`check`, against compiling the same header with debug information."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import shaderlayout
from measuring import SHADERLAYOUT, Result, best_times, command

PAIRS = 50
MEMBERS = {
    "mat4 model": "glm::mat4 model",
    "mat3 normal": "glm::mat3x4 normal",
    "vec3 eye": "glm::vec3 eye",
    "float time": "float time",
    "vec4 colors[4]": "glm::vec4 colors[4]",
    "vec2 size": "glm::vec2 size",
    "ivec2 tile": "glm::ivec2 tile",
}


def measure(folder: Path) -> Iterator[Result]:
    yield glm_header(folder)
    yield long_array()


def glm_header(folder: Path) -> Result:
    structs, pairs = ["#include <glm/glm.hpp>"], []
    for number in range(PAIRS):
        in_shader, on_host = (
            "".join(f"{member.replace(' ', f' m{number}_')};\n" for member in side)
            for side in (MEMBERS, MEMBERS.values())
        )
        block = f"#version 450\nlayout(std140, binding = 0) uniform B {{\n{in_shader}}};\n"
        (folder / f"s{number}.frag").write_text(block + "void main() {}\n")
        structs.append(f"struct S{number} {{\n{on_host}}};")
        pairs.append(f'[[check]]\nshader = "s{number}.frag"\nhost = "types.h:S{number}"\n')
    (folder / "types.h").write_text("\n".join(structs))
    (folder / "shaderlayout.toml").write_text("\n".join(pairs))
    # Without a use, the compiler would describe none of the structs.
    uses = "".join(f"S{number} s{number};\n" for number in range(PAIRS))
    (folder / "uses.cpp").write_text(f'#include "types.h"\n{uses}')
    compiler = os.environ.get("CXX", "c++")
    ours, peer = best_times(
        command(*SHADERLAYOUT, "check", cwd=folder),
        command(compiler, "-g", "-c", "uses.cpp", cwd=folder),
        repeats=9,
    )
    return Result(f"check {PAIRS} pairs from one GLM header", ours, f"{compiler} -g", peer, 2)


def long_array() -> Result:
    def job(length: int) -> object:
        text = (
            f"struct P {{ vec3 at; float m; }}; buffer B {{ P ps[{length}]; vec2 uv[{length}]; }};"
        )
        block = shaderlayout.parse(f"#version 450\n{text}", language="glsl").block()
        host = [("ps", [("at", "f4", 3), ("m", "f4")], length), ("uv", "f4", 2 * length)]
        assert shaderlayout.check(block, host)
        return lambda: [shaderlayout.check(block, host) for _ in range(100)]

    long, short = (10 * each for each in best_times(job(50_000_000), job(4), repeats=9))
    return Result("check arrays of 50 million", long, "arrays of 4", short, 1.5, "ms")
