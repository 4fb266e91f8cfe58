"""Seeded GLSL shaders of about 150 lines that share a header, as an engine's do."""

from __future__ import annotations

import random
from pathlib import Path

_HEADER = """#ifndef COMMON_GLSL
#define COMMON_GLSL
#define MAX_LIGHTS 16
#define SATURATE(x) clamp(x, 0.0, 1.0)
const float PI = 3.14159265;
const int CASCADES = 4;

struct Light {
    vec3 position;
    float radius;
    vec3 color;
    uint flags;
    mat4 shadow;
};

layout(std140, set = 0, binding = 0) uniform Frame {
    mat4 view;
    mat4 projection;
    vec3 eye;
    float time;
    float splits[CASCADES];
    Light lights[MAX_LIGHTS];
} frame;

// The distribution of microfacet normals.
float distribution(float n_dot_h, float roughness) {
    float a = roughness * roughness;
    float d = n_dot_h * n_dot_h * (a * a - 1.0) + 1.0;
    return a * a / (PI * d * d);
}
#endif
"""
_TYPES = ("float", "float", "uint", "vec2", "vec3", "vec4", "vec4", "mat3", "mat4")
_STEP = """
// Step {n} of the shading.
vec3 step{n}(vec3 color, vec3 normal, vec2 at) {{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < {count}; i++) {{
        vec3 to_light = normalize(frame.lights[i].position - frame.eye);
        float lit = SATURATE(dot(normal, to_light)) * {weight:.3f};
        if (lit > 0.0) {{
            sum += frame.lights[i].color * lit * distribution(lit, material.roughness);
        }}
    }}
    return mix(color, sum * texture(map{map}, at).rgb, {weight:.3f});
}}
"""


def _members(rng: random.Random, count: int) -> str:
    return "".join(
        f"    {rng.choice(_TYPES)} value{index}{rng.choice(('', '', '', '[4]'))};\n"
        for index in range(count)
    )


def shader_text(seed: int) -> str:
    rng = random.Random(seed)
    steps = range(rng.randint(3, 7))
    text = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "common.h"\n\n'
    text += f"struct Item {{\n{_members(rng, rng.randint(2, 6))}}};\n"
    text += "layout(set = 1, binding = 0) uniform Material {\n    float roughness;\n"
    text += f"{_members(rng, rng.randint(3, 12))}}} material;\n"
    text += "layout(std430, set = 1, binding = 1) readonly buffer Items { Item items[]; };\n"
    for index in range(3):
        text += f"layout(set = 2, binding = {index}) uniform sampler2D map{index};\n"
    text += "layout(location = 0) in vec3 normal;\nlayout(location = 1) in vec2 uv;\n"
    text += "layout(location = 0) out vec4 result;\n"
    for n in steps:
        text += _STEP.format(n=n, count=rng.randint(2, 16), weight=rng.random(), map=n % 3)
    calls = "".join(f"    color = step{n}(color, normal, uv);\n" for n in steps)
    return (
        f"{text}\nvoid main() {{\n    vec3 color = vec3(0);\n{calls}    result.rgb = color;\n}}\n"
    )


def write_corpus(folder: Path, count: int, header_copies: int = 0) -> list[str]:
    """The files' names. `header_copies` more functions make the shared header large."""
    function = _HEADER[_HEADER.index("// The dist") : _HEADER.index("#endif")]
    more = "".join(function.replace("distribution(", f"other{n}(") for n in range(header_copies))
    (folder / "common.h").write_text(_HEADER.replace("#endif", more + "#endif"))
    names = [f"shader{seed:05}.frag" for seed in range(count)]
    for seed, name in enumerate(names):
        (folder / name).write_text(shader_text(seed))
    return names
