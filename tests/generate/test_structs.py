"""A struct that no block uses is shown, generated and packed, and no result is empty in silence."""

import json
import struct

import pytest

import shaderlayout as library
from generate import compilers
from shaderlayout.codegen.registry import TARGETS
from support.command import shaderlayout
from support.glslang import compile_glsl
from support.tools import run_tool

FILES = {
    "stones.wgsl": """
        struct Stone { weight: f32, place: vec3f, turn: mat3x3f }
        struct Heap { count: u32, stones: array<Stone> }""",
    "lamp.glsl": "struct Lamp { float power; vec3 color; float fade[2]; };",
    "lamp.hlsli": "struct Lamp { float power; row_major float2x3 turn; float fade[2]; };",
    "lit.comp": '#version 450\n#include "lamp.glsl"\n'
    "layout(binding = 0) buffer B { Lamp lamp; };\nvoid main() {}",
    "other.comp": "#version 450\nlayout(binding = 0) buffer C { float x; };\nvoid main() {}",
    "bare.frag": "#version 450\nstruct Ray { vec3 to; };\nvoid main() {}",
}


@pytest.fixture(autouse=True)
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def offsets(block):
    return [member.offset for member in block.members]


def test_wgsl_has_one_layout():
    stone = library.load("stones.wgsl").block("Stone")
    assert (stone.kind, offsets(stone), stone.size) == ("struct", [0, 16, 32], 80)
    data = stone.pack({"weight": 1, "place": (2, 3, 4), "turn": [[0] * 3] * 3})
    assert struct.unpack_from("<7f", data) == (1, 0, 0, 0, 2, 3, 4)
    assert library.load("stones.wgsl").struct("Heap").size_for(2) == 176


def test_other_languages_need_rules():
    with pytest.raises(library.Error, match="--rules") as raised:
        library.load("lamp.glsl").block()
    assert raised.value.code == "unused-struct"
    assert library.load("lamp.glsl", rules="std140").block().size == 64
    assert offsets(library.load("lamp.glsl").struct("Lamp", "scalar")) == [0, 4, 16]
    for target in ("lamp.glsl", "lamp.glsl:Lamp", "lamp.hlsli"):
        outcome = shaderlayout("generate", target, "--to", "c", "-o", "out.h")
        assert outcome.status == 2 and "--rules" in outcome.err
    assert "--rules" in shaderlayout("show", "lamp.glsl").out


def test_a_struct_that_blocks_hold_has_their_layout():
    text = "struct S { float a[2]; }; uniform U { S s; }; buffer B { S t[3]; };"
    shader = library.parse(text, language="glsl")
    assert [shader.struct(path).size for path in ("U.s", "B.t")] == [32, 8]
    with pytest.raises(library.Error, match=r"`U\.s` or `B\.t`"):
        shader.block("S")
    rows = library.parse("struct S { float3 a; }; cbuffer C { S s[2]; };", language="hlsl")
    assert rows.struct("S").size == 16


def test_show_lists_a_file_of_structs():
    (file,) = json.loads(shaderlayout("show", "stones.wgsl", "--json").out)["files"]
    assert [(each["name"], each["kind"]) for each in file["blocks"]] == [
        ("Stone", "struct"),
        ("Heap", "struct"),
    ]


def test_a_saved_file_keeps_its_rules():
    shaderlayout("save", "lamp.glsl", "--rules", "std140", "-o", "lamp.json")
    assert library.load("lamp.json").block("Lamp").size == 64


@pytest.mark.parametrize("target", [each for each in TARGETS if each != "spirv"])
def test_every_target_writes_a_file_of_structs(target):
    outcome = shaderlayout("generate", "stones.wgsl", "--to", target)
    assert (outcome.status, outcome.err) == (0, "")
    assert "Stone" in outcome.out and "Heap" in outcome.out and "struct Stone_" not in outcome.out
    assert outcome.out == library.generate(library.load("stones.wgsl"), target)
    named = shaderlayout("generate", "stones.wgsl:Stone", "--to", target).out
    assert "Stone" in named and "Heap" not in named


def test_a_host_compiler_agrees(project):
    header = library.generate(library.load("stones.wgsl"), "c")
    code = '_Static_assert(offsetof(Stone, turn) == 32 && sizeof(Stone) == 80, "");'
    compilers.compile_c(project, "gcc", "c", header, code, "-c")


@pytest.mark.parametrize("rules", ["std140", "std430", "scalar", "d3d-cbuffer"])
def test_a_shader_language_gets_the_struct_and_no_buffer(project, rules):
    lamp = library.load("lamp.glsl").struct("Lamp", rules)
    wgsl = library.generate(lamp, "wgsl")
    assert "var<" not in wgsl
    glsl = library.generate(lamp, "glsl")
    assert "buffer" not in glsl
    packing = glsl.partition("Laid out for a ")[2].split()[0]
    use = f"layout({packing}, binding = 0) buffer B {{ Lamp lamp; }};"
    extension = "#extension GL_EXT_scalar_block_layout : require"
    text = f"#version 450\n{extension}\n{glsl}{use}\nvoid main() {{}}"
    binary = compile_glsl(project, "used.comp", text)
    for shader in (library.load(binary), library.parse(wgsl, language="wgsl")):
        found = {m.name: m.offset for m in shader.struct("Lamp").members}
        assert found.get("color", found.get("color_x")) == lamp.locate("color").offset


def test_hlsl_gets_the_struct_and_its_functions(project):
    text = library.generate(library.load("stones.wgsl").block("Stone"), "hlsl")
    main = "RWByteAddressBuffer b; [numthreads(1, 1, 1)] void main() "
    main += "{ Stone stone = load_Stone(b, 0); store_Stone(b, 80, stone); }"
    (project / "use.hlsl").write_text(text + main)
    run_tool("dxc", "-T", "cs_6_0", "use.hlsl")


def test_a_header_beside_its_user_needs_no_rules():
    outcome = shaderlayout("generate", "lamp.glsl", "lit.comp", "--to", "c")
    assert (outcome.status, outcome.err) == (0, "")
    outcome = shaderlayout("generate", "lamp.glsl", "other.comp", "--to", "c")
    assert outcome.status == 0 and "warning[unused-struct]" in outcome.err


@pytest.mark.parametrize("target", TARGETS)
def test_an_empty_result_is_announced(target):
    outcome = shaderlayout("generate", "bare.frag", "--to", target, "-o", "out")
    assert "warning[nothing-generated]" in outcome.err and "bare.frag:Ray" in outcome.err
    with pytest.warns(library.ShaderWarning, match="declares no types"):
        library.generate(library.parse("", language="wgsl"), target)
