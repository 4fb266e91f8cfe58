"""Blocks that are wide or deep, but within the limits, are answered by every command."""

import pytest

from shaderlayout.analysis.compare import rewriting
from shaderlayout.shader.members import MemberInfo
from support.command import shaderlayout

DEPTH = 98
LEVELS = range(1, DEPTH + 1)
C_STRUCTS = "struct S0 { float a; };" + "".join(f"struct S{n} {{ S{n - 1} a; }};" for n in LEVELS)
DEEP = {
    "a.comp": f"{C_STRUCTS} layout(binding = 0) buffer B {{ S{DEPTH} s; }};",
    "a.hlsl": f"{C_STRUCTS} cbuffer B {{ S{DEPTH} s; }};",
    "a.wgsl": "struct S0 { a: f32 }"
    + "".join(f"struct S{n} {{ a: S{n - 1} }}" for n in LEVELS)
    + f"@group(0) @binding(0) var<storage> B: S{DEPTH};",
}


@pytest.mark.parametrize("name", DEEP)
def test_structs_nested_to_the_limit(tmp_path, name):
    (tmp_path / name).write_text(DEEP[name])
    (tmp_path / "dump").write_bytes(bytes(16))
    for line in (
        "save @ -o a.json",
        "show @ a.json --json --explain",
        "show @ --html -",
        "check @ a.json",
        "lint @",
        "decode @ dump",
        "decode @ dump --json",
        *(f"generate @ --to {to}" for to in "c python hlsl wgsl spirv-text".split()),
    ):
        outcome = shaderlayout(*line.replace("@", name).split())
        assert outcome.status == 0, (line, outcome.err)


def test_compare_pads_without_going_over_all_earlier_members(tmp_path, monkeypatch):
    place, placed = rewriting.place_members, []

    def counting(struct, *rules):
        placed.append(len(struct.fields))
        return place(struct, *rules)

    monkeypatch.setattr(rewriting, "place_members", counting)
    members = "".join(f"float a{n}; vec3 b{n};" for n in range(60))
    (tmp_path / "a.comp").write_text(f"buffer B {{ {members} }};")
    assert "pad0" in shaderlayout("compare", tmp_path / "a.comp").out
    assert 0 < max(placed) < 70


def test_check_goes_through_a_struct_once_for_all_its_findings(tmp_path, monkeypatch):
    contents, asked = MemberInfo.contents, []
    monkeypatch.setattr(MemberInfo, "contents", lambda node: asked.append(node) or contents(node))
    for type in ("float", "int"):
        members = "".join(f"{type} a{n};" for n in range(50))
        (tmp_path / f"{type}.comp").write_text(f"buffer B {{ {members} }};")
    outcome = shaderlayout("check", tmp_path / "float.comp", tmp_path / "int.comp")
    assert outcome.out.count("error[") >= 50 and len(asked) < 10
