"""The language server after an edit, against glslangValidator on the same file.

A shader of 1,000 lines includes a header of 2,000, in the 300-shader project of `bench_project`.
Each edit gives its block a member with a new name. The time runs from sending the edit until the
hover has that member, or until the diagnostics say that the host lacks it. The median counts.
The last edits also leave another declaration half-typed.
"""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from unittest import mock

from bench_project import EFFECTS, write_project
from measuring import Result, best_times, command

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.editor import Editor

SHADER, HOST = "large/surface.frag", "large/surface.hpp"
TIMED_EDITS = 15
EDITS_TO_FILL_CACHES, EDITS_FOR_MEMORY = 500, 1000

STRUCT = """struct Layer{n} {{
    vec4 tint;
    vec2 scale;
    float weight;
    uint flags;
}};
"""
FUNCTION = """// Step {n} of the shading.
vec3 {name}{n}(vec3 color, vec3 normal) {{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {{
        float lit = SATURATE(dot(normal, frame.lights[i].xyz)) * {n}.5;
        sum += frame.lights[i].w * lit * color;
    }}
    return mix(color, sum, 0.5);
}}

"""
HEADER = """#define LIGHTS 16
#define SATURATE(x) clamp(x, 0.0, 1.0)
layout(std140, binding = 0) uniform Frame { mat4 view; vec4 lights[LIGHTS]; } frame;
"""
START = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"
layout(std140, binding = 1) uniform Surface {
    vec4 albedo;
    vec4 emission;
    float roughness;
    float metalness;
    float occlusion;
} surface;
layout(std430, binding = 2) readonly buffer Layers { Layer0 layers[]; };
layout(location = 0) out vec4 result;
"""
MAIN = "void main() { result = surface.albedo * own0(layers[0].tint.rgb, vec3(1)).rgbr; }\n"
NEXT_BLOCK = "layout(std430, binding = 2)"
HALF_TYPED = {
    "with a struct left open": "struct Decal {\n    vec4 tint;\n",
    "with a syntax error": "struct Decal {\n    vec4 tint\n    float fade;\n};\n",
}
HOST_TEXT = """#include <glm/glm.hpp>
struct Surface { glm::vec4 albedo, emission; float roughness, metalness, occlusion; };
"""


def write_large_shader(root: Path) -> None:
    def functions(name: str, lines: int) -> str:
        return "".join(FUNCTION.format(name=name, n=n) for n in range(lines // 10))

    (root / "large").mkdir()
    structs = "".join(STRUCT.format(n=n) for n in range(50))
    (root / "large" / "shading.glsl").write_text(HEADER + structs + functions("common", 1700))
    (root / SHADER).write_text(START + functions("own", 990) + MAIN)
    (root / HOST).write_text(HOST_TEXT)


class Typist:
    def __init__(self, editor: Editor) -> None:
        self.editor, self._numbers = editor, count()
        editor.open(SHADER)
        self._original = editor.text(SHADER)

    def _edit(self, half_typed: str = "") -> str:
        name = f"added{next(self._numbers)}"
        added = f"    vec4 {name};\n    float roughness;"
        text = self._original.replace("    float roughness;", added)
        self.editor.set_text(SHADER, text.replace(NEXT_BLOCK, half_typed + NEXT_BLOCK))
        return name

    def hover(self, half_typed: str = "") -> float:
        start = time.perf_counter()
        if "offset 32" not in self.editor.hover(SHADER, self._edit(half_typed)):
            raise RuntimeError("the hover lacks the new member's offset")
        return time.perf_counter() - start

    def diagnose(self, half_typed: str = "") -> float:
        start, name = time.perf_counter(), self._edit(half_typed)
        self.editor.until(lambda: name in str(self.editor.diagnostics.get(self.editor.uri(HOST))))
        return time.perf_counter() - start


def megabytes(process: int) -> float:
    """The resident memory of a process and its children, on Linux."""
    threads = Path(f"/proc/{process}/task").iterdir()
    children = [int(each) for it in threads for each in (it / "children").read_text().split()]
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(map(megabytes, children))


def measure(folder: Path) -> Iterator[Result]:
    root = folder / "project"
    write_project(root, EFFECTS)
    write_large_shader(root)
    glslang = command("glslangValidator", "-V", "-o", os.devnull, SHADER, cwd=root)
    peer = "glslangValidator -V", best_times(glslang)[0]
    environment = mock.patch.dict(os.environ, SHADERLAYOUT_CACHE_DIR=str(folder / "cache"))
    with environment, Editor(root) as editor:
        typist = Typist(editor)
        typist.hover()  # The first answers wait for the processes to start, and the host's parse.
        typist.diagnose()
        for moment, text in {"while indexing": "", "once indexed": "", **HALF_TYPED}.items():
            times = [(typist.hover(text), typist.diagnose(text)) for _ in range(TIMED_EDITS)]
            if moment == "while indexing" and "end" in editor.methods:
                raise RuntimeError("the indexing ended before the edits did")
            hover, diagnostics = map(statistics.median, zip(*times, strict=True))
            yield Result(f"hover after an edit, {moment}", hover, *peer, 1)
            yield Result(f"diagnostics after an edit, {moment}", diagnostics, *peer, 1)
            editor.settle()
        sizes = []
        for edits in (EDITS_TO_FILL_CACHES, EDITS_FOR_MEMORY):
            for number in range(edits):
                typist.diagnose()
                if number % 50 == 49:  # A pause in the typing, in which the indexer runs.
                    editor.settle()
            sizes.append(megabytes(editor.process.pid))
    work = f"memory after {EDITS_FOR_MEMORY:,} more edits"
    yield Result(work, sizes[1], "before them", sizes[0], 1.05, "MB")
