"""What is meant where a side is named loosely, or not at all."""

import pytest

import shaderlayout
from shaderlayout.types import F32, Struct, Vector
from support.checking import write
from support.tools import need_tool, run_tool

SHADER = """#version 450
struct Push { vec4 tint; };
layout(binding = 0) uniform Post { vec4 texel; } post;
layout(push_constant) uniform _Push { Push pc; };
"""
HOST = "#include <stdint.h>\nstruct Post { float texel[4]; }; struct Push { float tint[4]; };"


@pytest.fixture(autouse=True)
def files():
    need_tool("c++")
    write("a.frag", SHADER)
    write("a.hpp", HOST)


@pytest.mark.parametrize(("name", "type"), [("post", "Post"), ("pc", "Push"), ("_Push.pc", "Push")])
def test_a_host_without_a_type_takes_the_shaders(name, type):
    result = shaderlayout.check(f"a.frag:{name}", "a.hpp")
    assert result.ok and result.host.name == type


def test_the_only_block_names_the_host_type():
    write("a.wgsl", "struct Post { texel: vec4f } @group(0) @binding(0) var<uniform> p: Post;")
    assert shaderlayout.check("a.wgsl", "a.hpp").host.name == "Post"


def test_a_second_shader_is_searched_for_the_name():
    write("a.hlsl", "cbuffer Other { int n; } cbuffer Post { float4 texel; }")
    result = shaderlayout.check("a.frag:post", "a.hlsl")
    assert result.ok and result.host.name == "Post"


def test_only_the_users_types_are_offered_for_an_unknown_type():
    with pytest.raises(shaderlayout.Error) as caught:
        shaderlayout.check("a.frag:post", "a.hpp:Zebra")
    assert "`Post`" in caught.value.diagnostic.help and "int8_t" not in caught.value.diagnostic.help


def test_an_edit_to_a_shared_header_says_so():
    prelude = "#ifdef __cplusplus\nstruct vec2 { float x, y; };\n#endif\n"
    write("shared.h", f"{prelude}struct S {{\nfloat a;\nvec2 b; }};")
    write("own.hpp", "struct S {\nfloat a;\nfloat b[2]; };")
    write("b.comp", '#version 450\n#include "shared.h"\nbuffer B { S s; };')
    shared, own = (shaderlayout.check("b.comp:S", host) for host in ("shared.h", "own.hpp"))
    assert "the shader reads this declaration too" in shared.findings[0].notes[-1]
    assert shared.findings[0].help == "add `float _pad_a0;` before `b`"
    assert "the shader reads" not in own.findings[0].notes[-1]


def test_rules_reach_a_second_shader_only_if_it_has_no_layout():
    shaderlayout.save(Struct("Post", {"texel": Vector(F32, 4)}), "declared.json")
    assert shaderlayout.check("a.frag:Post", "declared.json", rules="std430").host.rules == "std430"
    assert shaderlayout.check("a.frag:Post", "a.frag", rules="std430").host.rules == "std140"


def test_a_stripped_block_goes_by_its_key_and_names_no_host_type():
    write("b.comp", "#version 450\nlayout(binding = 0) buffer B { vec4 a; }; void main() { a++; }")
    run_tool("glslc", "-O", "b.comp", "-o", "b.spv")
    with pytest.raises(shaderlayout.Error, match=r"a\.hpp:TYPE"):
        shaderlayout.check("b.spv", "a.hpp")
    assert shaderlayout.check("b.spv", "a.hpp:Post").shader.name == "#0"
