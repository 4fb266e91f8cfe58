"""`check` finds nothing against what `generate` wrote."""

import random

import pytest

from generate.cases import EVERY_SCALAR, WORDS, random_blocks
from shaderlayout import check, generate
from shaderlayout.api.configuration import Pair
from shaderlayout.api.pairs import check_pairs
from shaderlayout.readers.options import make_options
from shaderlayout.types import F16
from support.reading import hlsl, wgsl
from support.tools import need_tool


def complaints(blocks, path):
    pairs = [
        Pair(shader=block, host=f"{path}:{block.name}", options=make_options()) for block in blocks
    ]
    found = []
    for block, result in zip(blocks, check_pairs(pairs), strict=True):
        diagnostics = [result.diagnostic] if isinstance(result, Exception) else result.diagnostics
        found += [f"{block.rules}: {each}" for each in diagnostics if each.severity != "note"]
    return "\n".join(found)


@pytest.mark.parametrize(
    ("target", "name", "tool", "options"),
    [
        ("c", "made.h", "cc", {}),
        ("cpp", "made.hpp", "c++", {}),
        ("cpp", "made.hpp", "c++", {"glm": True}),
        ("rust", "made.rs", "rustc", {}),
        ("python", "made.py", None, {}),
    ],
)
def test_hosts(tmp_path, target, name, tool, options):
    if tool:
        need_tool(tool)
    blocks = random_blocks()
    (tmp_path / name).write_text(generate(blocks, target, **options))
    assert not complaints(blocks, tmp_path / name)


@pytest.mark.parametrize("kind", [None, "uniform"])
@pytest.mark.parametrize(("target", "scalars"), [("glsl", EVERY_SCALAR), ("wgsl", (*WORDS, F16))])
def test_shaders(tmp_path, target, scalars, kind):
    blocks = random_blocks(scalars, small_bools=target == "glsl", kind=kind)
    (tmp_path / f"made.{target}").write_text(generate(blocks, target))
    assert not complaints(blocks, tmp_path / f"made.{target}")


def test_an_array_of_structs_whose_last_row_holds_the_next_member(tmp_path):
    need_tool("cc")
    shader = hlsl("struct L { float3 at; float2 uv; }; cbuffer B { L lights[4]; float gain; };")
    text = generate(shader, "c")
    assert "L_size32 lights[3];" in text
    assert "L_size24 lights_last;" in text
    (tmp_path / "made.h").write_text(text)
    assert not complaints([shader.block()], tmp_path / "made.h")


def test_cbuffers(tmp_path):
    blocks = random_blocks(WORDS, rounds=8, kind="uniform")
    blocks = [each for each in blocks if each.rules in ("std140", "d3d-cbuffer")]
    (tmp_path / "made.hlsl").write_text(generate(blocks, "hlsl"))
    assert not complaints(blocks, tmp_path / "made.hlsl")


SPREAD = {
    "one row": "struct L { float3 at; float2 uv; }; cbuffer B { L ls[1][3]; float gain; };",
    "prefix": "struct L { float4 d; float e; }; cbuffer B { L m[1]; float2 d; };",
    "component": "struct L { float4 e[2]; uint n; }; cbuffer B { L x; float2 u; L a; };",
    "unit": "struct L { uint a : 3; uint b : 4; }; cbuffer B { L l; float e; };",
    "units": "struct L { float x; uint a : 3; uint b : 4; }; cbuffer B { L l[2]; float e; };",
}
FILES = {"wgsl": "made.wgsl", "glsl": "made.glsl", "python": "made.py"}


@pytest.mark.parametrize("target", FILES)
@pytest.mark.parametrize("case", SPREAD)
def test_members_that_are_declared_in_pieces(tmp_path, case, target):
    block = hlsl(SPREAD[case]).block()
    (tmp_path / FILES[target]).write_text(generate(block, target))
    assert not complaints([block], tmp_path / FILES[target])


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("one row", "array<L, 2>", "array<L, 1>"),
        ("one row", "ls_last_uv: vec2f", "ls_last_uv: vec2u"),
        ("prefix", "m_d: vec4f", "m_d: vec4i"),
        ("unit", "l_a_bits: u32", "l_a_bits: f32"),
        ("units", "l_last_a_bits: u32", "l_last_a_bits: f32"),
    ],
)
def test_a_wrong_piece_is_still_found(case, right, wrong):
    block = hlsl(SPREAD[case]).block()
    text = generate(block, "wgsl")
    assert right in text
    assert not check(block, wgsl(text.replace(right, wrong)).block()).ok


def crowded_cbuffer(seed):
    """Few and short names, arrays of one and bit-fields, so that pieces and names get confused."""
    rng, types, text = random.Random(seed), ["float", "float2", "float3", "float4", "uint"], ""
    ranks = [""] * 7 + ["[1]", "[2]", "[1][3]", "[2][1]", "[1][2][2]"]

    def members(has_bits):
        return " ".join(
            f"uint {name} : {rng.choice((3, 9, 12))};"
            if has_bits and rng.random() < 0.3
            else f"{rng.choice(types)} {name}{rng.choice(ranks)};"
            for name in rng.sample("mdgauxe", rng.randint(1, 4))
        )

    for number in range(rng.randint(1, 2)):
        text += f"struct S{number} {{ {members(seed % 2)} }}; "
        types += [f"S{number}"] * 3
    return f"{text}cbuffer B {{ {members(False)} }};"


@pytest.mark.parametrize("target", ["wgsl", "glsl"])
def test_crowded_cbuffers(tmp_path, target):
    for seed in range(100):
        block = hlsl(crowded_cbuffer(seed)).block()
        (tmp_path / FILES[target]).write_text(generate(block, target))
        assert not complaints([block], tmp_path / FILES[target]), crowded_cbuffer(seed)
