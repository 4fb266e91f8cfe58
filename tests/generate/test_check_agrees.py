"""`check` finds nothing against what `generate` wrote."""

import pytest

from generate.cases import EVERY_SCALAR, WORDS, random_blocks
from shaderlayout import generate
from shaderlayout.api.configuration import Pair
from shaderlayout.api.pairs import check_pairs
from shaderlayout.readers.options import make_options
from shaderlayout.types import F16
from support.reading import hlsl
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
