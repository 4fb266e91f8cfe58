"""Whole shaders leave the same bytes as GLSL and as HLSL."""

import re
import struct
from pathlib import Path

import pytest

import shaderlayout
from support.tools import ROOT
from support.vulkan import STORAGE, run_spirv
from translate.both_ways import assert_same_buffers, each_compiler, hlsl_to_spirv

SHADERS = [
    *sorted((Path(__file__).parent / "shaders").glob("*.comp")),
    *sorted((ROOT / "examples" / "translate").glob("*.comp")),
]


@each_compiler
@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.stem)
def test_same_buffers(tmp_path, path, compiler):
    glsl = path.read_text()
    stated = re.search(r"dispatched as (\d+) (\d+) (\d+)", glsl)
    groups = tuple(map(int, stated.groups())) if stated else (1, 1, 1)
    assert_same_buffers(tmp_path, glsl, compiler, groups)


def test_what_slang_reads_differently(tmp_path):
    glsl = (Path(__file__).parent / "not_for_slang.comp").read_text()
    assert_same_buffers(tmp_path, glsl, "dxc", rounds=4)


def words_after(folder, compiler, format, body):
    """For where the specification and not a compiler must say what is right."""
    glsl = f"#version 450\nlayout(local_size_x = 1) in;\n{body}"
    hlsl = shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
    spirv = hlsl_to_spirv(folder, hlsl, compiler).read_bytes()
    buffers = {0: (STORAGE, bytes(struct.calcsize(format)))}
    return struct.unpack(format, run_spirv(spirv, buffers, (1, 1, 1))[0])


@each_compiler
def test_mod_takes_the_sign_of_the_divisor(tmp_path, compiler):
    body = """
        layout(binding = 0) buffer Out { vec2 v; float f; };
        void main() { f = mod(f - 1.0, 4.0); v = mod(v + vec2(-1.0, 1.0), vec2(4.0, -4.0)); }"""
    assert words_after(tmp_path, compiler, "3f", body) == (3, -3, 3)


@each_compiler
def test_an_argument_is_read_before_the_next_one_changes_it(tmp_path, compiler):
    """glslang reads a bare variable late, against section 6.1.1."""
    body = """
        layout(binding = 0) buffer Out { int digits; };
        int join(int a, int b, int c) { return 100 * a + 10 * b + c; }
        void main() { int i = 1; digits = join(i, i++, i); }"""
    assert words_after(tmp_path, compiler, "i", body) == (112,)


@each_compiler
def test_a_function_is_not_taken_for_an_intrinsic_of_its_name(tmp_path, compiler):
    glsl = """#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out { float f[8]; uint word; };
        float dst(float a, float b) { return abs(a - b); }
        float lit(float a, float b, float c) { return a * b + c; }
        uint pack_u8(uvec4 parts) { return parts.x + parts.w; }
        uint InstanceID() { return 7u; }
        void main() {
            f[0] = dst(f[0], f[1]);
            f[4] = lit(f[5], f[6], f[7]);
            word = pack_u8(uvec4(word)) + InstanceID();
        }"""
    assert_same_buffers(tmp_path, glsl, compiler)


@each_compiler
def test_a_number_in_a_buffer_is_tested_for_nan_and_infinity(tmp_path, compiler):
    body = """
        layout(binding = 0) buffer Out { vec2 odd; ivec2 nan; int infinite; };
        void main() {
            odd = uintBitsToFloat(uvec2(0x7fc00000, 0x7f800000) + infinite);
            nan = ivec2(isnan(odd));
            if (isinf(odd.y)) infinite = 1;
        }"""
    assert words_after(tmp_path, compiler, "8x3i", body) == (1, 0, 1)


@each_compiler
def test_two_blocks_at_one_binding_are_one_buffer(tmp_path, compiler):
    body = """
        layout(binding = 0) buffer Words { uint words[]; };
        layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
        uint set() { pairs[0].x = 7u; return 1u; }
        void main() { words[1] = words[0] + set() + words[0]; }"""
    assert words_after(tmp_path, compiler, "2I", body) == (7, 8)
