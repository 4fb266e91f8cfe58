"""A host may hold a struct's members as its own, under the struct's name."""

from pathlib import Path

import numpy as np
import pytest

import shaderlayout

SHADER = "struct Fog { float near; float far; }; buffer B { Fog fog; float time; };"


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        (["fog_near", "fog_far"], []),
        (["fogNear", "fogFar"], []),
        (["fog_far", "fog_near"], ["member-order"]),
        (["fogFar", "fogNear"], ["member-order"]),
    ],
)
def test_their_order_counts(names, codes):
    host = np.dtype([(name, "f4") for name in (*names, "time")])
    result = shaderlayout.check(shaderlayout.parse(SHADER, language="glsl").block(), host)
    assert [finding.code for finding in result.findings] == codes


def is_match(shader_members, host):
    Path("a.comp").write_text(f"#version 450\nbuffer B {{ {shader_members} }};")
    Path("a.hpp").write_text(host)
    return shaderlayout.check("a.comp:B", "a.hpp:B").ok


VARIANT = """struct Box { float low[2], high[2]; }; struct Disc { float centre[2], radius; };
struct B { unsigned kind; union { Box box; Disc disc; }; };"""


@pytest.mark.parametrize(
    ("words", "matches"),
    [
        ("uint a; uvec2 b; uint c;", True),
        ("uint data[4];", True),
        ("uint data[5];", False),
        ("uvec4 data;", False),
        ("int data[4];", False),
    ],
)
def test_a_shader_may_take_a_union_of_structs_as_words(words, matches):
    assert is_match(f"uint kind; {words}", VARIANT) == matches


@pytest.mark.parametrize(
    ("last", "matches"), [("textScale", True), ("border", False), ("inverseScale", False)]
)
def test_a_namesake_of_another_size_gives_way_to_a_like_name_in_place(last, matches):
    host = "struct B { float transform[4]; float scale; };"
    assert is_match(f"vec2 scale; vec2 shift; float {last};", host) == matches
