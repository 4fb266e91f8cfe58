"""`translate` against the way through SPIR-V, and against itself on a longer shader."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import shaderlayout
from measuring import SHADERLAYOUT, Result, best_times, command

_HEADER = """#version 450
layout(local_size_x = 64) in;
struct Body { vec3 position; float mass; vec3 velocity; uint flags; mat3 inertia; };
layout(std140, binding = 0) uniform Step { float dt; vec3 gravity; mat4 view; vec4 planes[6]; };
layout(std430, binding = 1) buffer Bodies { uint contacts; Body bodies[]; };
shared vec4 tile[64];
"""
_STAGE = """
// Stage NUMBER of the solver.
vec3 stageNUMBER(uint index, inout Body body) {
    vec3 force = gravity * body.mass;
    tile[gl_LocalInvocationIndex] = vec4(body.position, body.mass);
    barrier();
    for (int i = 0; i < 64 && body.flags != 0u; i++) {
        vec3 apart = tile[i].xyz - body.position;
        float distance2 = max(dot(apart, apart), 0.01 * NUMBER.0);
        force += apart * tile[i].w * inversesqrt(distance2 * distance2 * distance2);
    }
    vec4 plane = planes[index % 6u];
    if (dot(plane, view * vec4(body.position, 1.0)) < 0.0) {
        body.velocity = reflect(body.velocity, plane.xyz);
        bodies[atomicAdd(contacts, 1u) % bodies.length()].flags |= 1u << (index & 31u);
    }
    bodies[index].inertia[1].zx += mod(force.xy, 2.0);
    return body.inertia * force;
}
"""


def shader(lines: int) -> str:
    count = round(lines / (_STAGE.count("\n") + 1))
    stages = "".join(_STAGE.replace("NUMBER", str(number)) for number in range(count))
    calls = "".join(f"    body.velocity += stage{n}(index, body) * dt;\n" for n in range(count))
    return f"""{_HEADER}{stages}
void main() {{
    uint index = gl_GlobalInvocationID.x;
    Body body = bodies[index];
{calls}    bodies[index] = body;
}}
"""


def measure(folder: Path) -> Iterator[Result]:
    text = shader(200)
    (folder / "a.comp").write_text(text)
    ours = command(*SHADERLAYOUT, "translate", "a.comp", "--to", "hlsl", cwd=folder)
    to_spirv = command("glslangValidator", "-V", "a.comp", "-o", "a.spv", cwd=folder)
    to_hlsl = command("spirv-cross", "a.spv", "--hlsl", "--shader-model", 60, cwd=folder)
    times = best_times(ours, lambda: (to_spirv(), to_hlsl()), repeats=15)
    work = f"translate {len(text.splitlines())} lines, from a cold start"
    yield Result(work, times[0], "glslangValidator and spirv-cross", times[1], most=1)

    short, long = shader(1_000), shader(10_000)
    times = best_times(
        lambda: shaderlayout.translate_text(long, "hlsl"),
        lambda: [shaderlayout.translate_text(short, "hlsl") for _ in range(10)],
        repeats=3,
    )
    yield Result("translate 10,000 lines", times[0], "1,000 lines ten times", times[1], most=1.3)
