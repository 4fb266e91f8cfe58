"""Shaders are damaged at random places. Every number that is still shown is the whole text's."""

import os
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from shaderlayout.readers.options import make_options
from shaderlayout.readers.reading import read_data
from support.damage import damaged, errors_of, numbers, recovered

WHOLE = Path(__file__).parent / "whole"
ROUNDS = int(os.environ.get("SHADERLAYOUT_DAMAGES", "150"))


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("scene.frag", ""),
        ("scene.hlsl", "-T ps_6_0"),
        ("scene.hlsl", "-spirv"),
        ("scene.slang", ""),
        ("scene.wgsl", ""),
        ("composed.wgsl", ""),
        ("switched.wesl", ""),
        ("passes.shader", ""),
        ("sokol.glsl", ""),
    ],
)
def test_no_number_changes_and_most_blocks_stay(name, flags):
    path, text, random = str(WHOLE / name), (WHOLE / name).read_text(), Random(name + flags)
    options = make_options(flags=flags)
    whole = read_data(path, text, replace(options, first_reading_only=True))
    assert not whole.unreadable
    options, expected = make_options(flags=flags, language=whole.language), numbers(whole)
    shown, error_counts = [], []
    for _ in range(ROUNDS):
        typed, at = damaged(text, random)
        line = text[text.rfind("\n", 0, at) + 1 :]
        if line.startswith(("#define", "#pragma")) and typed.startswith("\n", at):
            continue  # What is left of the directive is valid, and means something else.
        if shader := recovered(path, typed, options):
            changed = [key for key, n in numbers(shader).items() if expected.get(key, n) != n]
            assert not changed, f"{text[max(0, at - 40) : at]}<here>{typed[at : at + 40]}"
            error_counts.append(len(errors_of(shader)))
            if len(typed) > at:  # It is not cut short.
                shown.append(len(shader.blocks) / len(whole.blocks))
    assert len(error_counts) > ROUNDS / 4
    assert sum(shown) / len(shown) > 0.65
    assert error_counts.count(1) / len(error_counts) > 0.8


def test_no_number_changes_if_an_imported_module_is_damaged(tmp_path):
    text, random = (WHOLE / "scene.slang").read_text().partition("[shader")[0], Random(0)
    shader = (
        "import scene;\nstruct Own { Light light; float weights[SLOTS]; };\n"
        "uniform float3 loose;\nConstantBuffer<Own> own;\ncbuffer Sky { Color sky; float sun; }\n"
    )
    path, options = str(tmp_path / "main.slang"), replace(make_options(), first_reading_only=True)
    (tmp_path / "scene.slang").write_text(text)
    expected, compared = numbers(read_data(path, shader, options)), 0
    for _ in range(ROUNDS):
        typed, _ = damaged(text, random)
        (tmp_path / "scene.slang").write_text(typed)
        if found := recovered(path, shader, options):
            shown = numbers(found)
            assert all(expected.get(key, each) == each for key, each in shown.items()), typed
            compared += len(shown)
    assert compared > ROUNDS


GLSL_VERTEX = """#version 450
const int FIRST = 2;
struct Fog { float density; vec3 color; };
layout(std140, binding = 0) uniform Scene {
    mat4 view;
    Fog fog;
};
layout(location = 0) in vec3 at;
layout(location = FIRST) in mat2 turn;
layout(location = 0) out vec4 shade;
vec3 faded(in vec3 color) {
    return color * fog.density;
}
layout(location = 5) in uvec2 ids;
void main() {
    gl_Position = view * vec4(turn * at.xy, ids);
}
"""
HLSL_VERTEX = """typedef float2 Turn;
struct Skin { uint4 joints : JOINTS; };
struct In {
    float3 at : POSITION;
    Skin skin;
};
cbuffer Scene : register(b0) {
    float4x4 view;
    float density;
};
float3 faded(float3 color) {
    return color * density;
}
[shader("vertex")] float4 main(In it, Turn turn : TURN) : SV_Position {
    return mul(view, float4(faded(it.at), turn.x));
}
"""
WGSL_VERTEX = """const first = 2;
alias Turn = vec2f;
struct In {
    @location(0) at: vec3f,
    @location(first) turn: Turn,
}
struct Scene { view: mat4x4f, density: f32 }
@group(0) @binding(0) var<uniform> scene: Scene;
fn faded(color: vec3f) -> vec3f {
    return color * scene.density;
}
@vertex fn main(it: In, @location(5) id: u32) -> @builtin(position) vec4f {
    return scene.view * vec4f(faded(it.at), 1);
}
"""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.vert", GLSL_VERTEX),
        ("a.hlsl", HLSL_VERTEX),
        ("a.slang", HLSL_VERTEX),
        ("a.wgsl", WGSL_VERTEX),
    ],
    ids=["glsl", "hlsl", "slang", "wgsl"],
)
def test_the_vertex_inputs_that_are_left_are_all_those_of_the_whole_text(path, text):
    def inputs(shader):
        return [
            [(it.name, it.scalar, it.width, it.location, it.semantic) for it in entry.inputs]
            for entry in shader.entry_points
        ]

    whole, random, kept = read_data(path, text, make_options()), Random(path), 0
    for _ in range(ROUNDS):
        typed, _ = damaged(text, random)
        if shader := recovered(path, typed, make_options(language=whole.language)):
            assert inputs(shader) in ([], inputs(whole)), typed
            kept += len(shader.entry_points)
    assert kept > ROUNDS / 20
