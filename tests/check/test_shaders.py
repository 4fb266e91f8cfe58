"""Naming a shader's struct, and checking one shader against another."""

import numpy as np
import pytest

import shaderlayout
from support.checking import faults, glsl, write
from support.command import shaderlayout as run
from support.reading import codes

SHADER = """#version 450
struct Cell { vec4 rgba; uint kind; };
struct Two { float a[2]; };
struct Unused { float a; vec2 b; };
layout(std140) uniform U { Two two; Cell one; } u;
layout(std430) buffer S { Two two; Cell cells[]; } s;
"""
CELL = [("rgba", "f4", 4), ("kind", "u4")]


def test_a_struct_has_the_layout_and_stride_of_its_uses():
    write("a.comp", SHADER)
    assert faults(shaderlayout.check("a.comp:Cell", CELL)) == [("stride-mismatch", "")]
    assert shaderlayout.check("a.comp:Cell", [*CELL, ("pad", "u4", 3)]).diagnostics == ()


def test_a_struct_with_two_layouts_needs_one_named():
    write("a.comp", SHADER)
    with pytest.raises(shaderlayout.Error, match=r"`U\.two` or `S\.two`"):
        shaderlayout.check("a.comp:Two", [("a", "f4", 2)])
    assert shaderlayout.check("a.comp:S.two", [("a", "f4", 2)])
    assert not shaderlayout.check("a.comp:U.two", [("a", "f4", 2)])


def test_an_unused_struct_needs_rules():
    write("a.comp", SHADER)
    host = [("a", "f4"), ("b", "f4", 2)]
    with pytest.raises(shaderlayout.Error, match="--rules"):
        shaderlayout.check("a.comp:Unused", host)
    assert shaderlayout.check("a.comp:Unused", host, rules="scalar")
    assert not shaderlayout.check("a.comp:Unused", host, rules="std430")
    with pytest.raises(shaderlayout.Error, match="did you mean `Cell`"):
        shaderlayout.check("a.comp:Cel", host)


def test_a_structured_buffer_of_float3_has_two_strides():
    write("a.hlsl", "StructuredBuffer<float3> points;")
    point = np.dtype([(name, "f4") for name in "xyz"])
    assert shaderlayout.check("a.hlsl", point)
    assert faults(shaderlayout.check("a.hlsl", point, flags="-spirv")) == [("stride-mismatch", "")]


def test_each_shader_gets_its_own_compilers_flags():
    write("a.frag", "#version 450\nlayout(std140) uniform B { float a; vec2 b; };")
    write("b.hlsl", "cbuffer B { float a; float2 b; }")
    assert run("check", "a.frag", "b.hlsl").status == 1
    for words in (["--", "-spirv", "-fvk-use-gl-layout"], ["-spirv", "-fvk-use-gl-layout"]):
        assert run("check", "a.frag", "b.hlsl", *words).status == 0
    assert run("check", "b.hlsl", "a.frag", "-spirv", "-fvk-use-gl-layout").status == 0


def test_matrix_order_is_a_fault_in_one_language_and_a_note_across_two():
    columns, rows = glsl("mat4 m;"), glsl("layout(row_major) mat4 m;")
    hlsl = shaderlayout.parse("cbuffer B { row_major float4x4 m; }", language="hlsl").block()
    assert faults(shaderlayout.check(columns, rows)) == [("matrix-order", "m")]
    assert shaderlayout.check(columns, rows).findings[0].help == "declare it `column_major` in both"
    assert shaderlayout.check(columns, glsl("layout(column_major) mat4 m;"))
    across = shaderlayout.check(columns, hlsl)
    assert across.ok and codes(across) == ["matrix-order"]
    assert codes(shaderlayout.check(rows, hlsl)) == []


def test_a_hosts_matrix_order_is_not_claimed():
    assert codes(shaderlayout.check(glsl("layout(row_major) mat4 m;"), [("m", "f4", (4, 4))])) == []


def test_an_array_of_structs_across_languages():
    block = glsl("P ps[];", "std430", "struct P { vec3 at; };")
    hlsl = "struct P { float3 at; }; StructuredBuffer<P> ps;"
    for flags, is_same in (("", False), ("-spirv", True)):
        other = shaderlayout.parse(hlsl, language="hlsl", flags=flags).block()
        assert shaderlayout.check(block, other).ok is is_same
        assert shaderlayout.check(other, block).ok is is_same
