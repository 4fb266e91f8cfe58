"""One shader, written in each language, for comparing the readers."""

from __future__ import annotations

from string import Template

DECLARATIONS = {
    "hlsl": """
static const uint LIGHTS$n = 4u;
struct Light$n {
    float3 position;
    float radius;
    float4 color;
    float4x4 shadow;
};
struct Scene$n {
    float4x4 view;
    float3 eye;
    uint count;
    Light$n lights[LIGHTS$n * 2];
};
ConstantBuffer<Scene$n> scene$n : register(b$n);
Texture2D<float4> albedo$n : register(t$n, space1);
""",
    "wgsl": """
const LIGHTS$n = 4u;
struct Light$n {
    position: vec3f,
    radius: f32,
    color: vec4<f32>,
    shadow: mat4x4f,
}
struct Scene$n {
    view: mat4x4f,
    eye: vec3f,
    count: u32,
    lights: array<Light$n, LIGHTS$n * 2>,
}
@group(0) @binding($n) var<uniform> scene$n: Scene$n;
@group(1) @binding($n) var albedo$n: texture_2d<f32>;
""",
    "glsl": """
const uint LIGHTS$n = 4u;
struct Light$n {
    vec3 position;
    float radius;
    vec4 color;
    mat4 shadow;
};
layout(set = 0, binding = $n) uniform Scene$n {
    mat4 view;
    vec3 eye;
    uint count;
    Light$n lights[LIGHTS$n * 2];
} scene$n;
layout(set = 1, binding = $n) uniform texture2D albedo$n;
""",
}
FUNCTION = {
    "hlsl": """
// The light that reaches a point.
float3 shade${n}_$k(float3 place, float3 normal) {
    float3 total = 0.0;
    for (uint i = 0u; i < scene$n.count; i++) {
        float3 offset = scene$n.lights[i].position - place;
        float fade = clamp(1.0 - length(offset) / scene$n.lights[i].radius, 0.0, 1.0);
        total += scene$n.lights[i].color.rgb * fade * max(dot(normal, normalize(offset)), 0.0);
    }
    return total;
}
""",
    "wgsl": """
// The light that reaches a point.
fn shade${n}_$k(place: vec3f, normal: vec3f) -> vec3f {
    var total = vec3f(0.0);
    for (var i = 0u; i < scene$n.count; i++) {
        let offset = scene$n.lights[i].position - place;
        let fade = clamp(1.0 - length(offset) / scene$n.lights[i].radius, 0.0, 1.0);
        total += scene$n.lights[i].color.rgb * fade * max(dot(normal, normalize(offset)), 0.0);
    }
    return total;
}
""",
    "glsl": """
// The light that reaches a point.
vec3 shade${n}_$k(vec3 place, vec3 normal) {
    vec3 total = vec3(0.0);
    for (uint i = 0u; i < scene$n.count; i++) {
        vec3 offset = scene$n.lights[i].position - place;
        float fade = clamp(1.0 - length(offset) / scene$n.lights[i].radius, 0.0, 1.0);
        total += scene$n.lights[i].color.rgb * fade * max(dot(normal, normalize(offset)), 0.0);
    }
    return total;
}
""",
}
WHOLE = {
    "hlsl": """$parts
float3 main(float3 place : POSITION, float3 normal : NORMAL) : SV_Target { return 0.0$calls; }
""",
    "wgsl": """$parts
@fragment fn main(@location(0) place: vec3f, @location(1) normal: vec3f) -> @location(0) vec3f {
    return vec3f(0.0)$calls;
}
""",
    "glsl": """#version 450
$parts
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 color;
void main() { color = vec3(0.0)$calls; }
""",
}
BLOCKS = 40
WORKLOADS = (("declarations only", 0), ("mostly functions", 6))


def source(language: str, functions: int) -> str:
    """A shader with `functions` functions for each block, all of which its entry place calls."""
    pairs = [(n, k) for n in range(BLOCKS) for k in range(functions)]
    parts = [Template(DECLARATIONS[language]).substitute(n=n) for n in range(BLOCKS)]
    parts += [Template(FUNCTION[language]).substitute(n=n, k=k) for n, k in pairs]
    calls = "".join(f"\n        + shade{n}_{k}(place, normal)" for n, k in pairs)
    return Template(WHOLE[language]).substitute(parts="".join(parts), calls=calls)
