"""Our HLSL reader finds the GLSL block's offsets in each translated cbuffer."""

import pytest

import shaderlayout
from shaderlayout.types import F32, F64, I32, ArrayLayout, MatrixLayout, StructLayout
from support.dxc import buffer_offsets, dxil_listing
from support.random_types import glsl_block, random_struct

MAIN = "layout(local_size_x = 1) in;\nvoid main() {}\n"


def leaves(layout, offset=0, path=""):
    """The offset and the strides of each scalar, vector and matrix, with arrays unrolled."""
    if isinstance(layout, StructLayout):
        for member in layout.members:
            if not member.name.startswith("_pad"):
                yield from leaves(member.layout, offset + member.offset, f"{path}.{member.name}")
    elif isinstance(layout, ArrayLayout):
        for index in range(layout.length):
            yield from leaves(layout.element, offset + index * layout.stride, f"{path}[{index}]")
    elif isinstance(layout, MatrixLayout):
        yield path, offset, layout.vector_count, layout.vector_length, layout.stride
    else:
        yield path, offset, layout.bare


def assert_same_places(glsl):
    (original,) = shaderlayout.parse(glsl, path="a.comp").blocks.values()
    hlsl = shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
    (translated,) = shaderlayout.parse(hlsl, language="hlsl").blocks.values()
    prefix = f".{original.instance}" if original.instance else ""
    assert translated.name == original.name
    assert sorted(leaves(translated.layout)) == sorted(leaves(original.layout, path=prefix))


@pytest.mark.parametrize("instance", ["", "given"])
@pytest.mark.parametrize("seed", range(60))
def test_random_blocks(seed, instance):
    block = glsl_block(random_struct(seed, majors=True), "layout(std140) uniform", instance)
    assert_same_places(f"#version 450\n{block}{MAIN}")


@pytest.mark.parametrize("seed", range(20))
def test_random_blocks_with_doubles(seed):
    struct = random_struct(seed, scalars=(F32, I32, F64))
    block = glsl_block(struct, "layout(std140) uniform", "given").replace("dmat", "mat")
    assert_same_places(f"#version 450\n{block}{MAIN}")


@pytest.mark.parametrize("instance", ["", "given"])
def test_own_offsets_in_any_order(instance):
    members = """layout(offset = 4000) vec2 far; layout(offset = 8) float near;
                 layout(offset = 68, align = 64) int aligned;"""
    block = f"layout(std140) uniform Block {{ {members} }} {instance};"
    assert_same_places(f"#version 450\n{block}\n{MAIN}")


def test_dxc_agrees_on_the_offsets(tmp_path):
    glsl = """#version 450
        layout(local_size_x = 1) in;
        layout(std140, binding = 0) uniform Block {
            float a; vec2 b; float list[2]; float c; mat2 m; int d; vec3 e; float f;
        } given;
        layout(binding = 0) buffer Out { float x; };
        void main() { x = given.f; }"""
    hlsl = shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
    found = dict(buffer_offsets(dxil_listing(tmp_path, hlsl, "-T", "cs_6_0"))["Block"])
    expected = {"a": 0, "b": 8, "list": 16, "c": 48, "m": 64, "d": 96, "e": 112, "f": 124}
    assert {name: found[name] for name in expected} == expected


def test_loose_uniforms_are_a_std140_block():
    glsl = f"#version 430\nuniform float dt; uniform vec2 size, taps[2]; uniform int n;\n{MAIN}"
    hlsl = shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
    members = shaderlayout.parse(hlsl, language="hlsl").blocks["Uniforms"].members
    assert {one.name: one.offset for one in members} == {"dt": 0, "size": 8, "taps": 16, "n": 48}
