"""A host's type against vertex inputs, with no attribute table in sight."""

from pathlib import Path

import numpy as np
import pytest

from shaderlayout import Error, check, load, parse
from support.checking import write
from support.command import shaderlayout as run
from support.glslang import compile_glsl


def glsl(inputs, version="450"):
    """Inputs such as "vec3 at; mat4 model", each used, four locations apart."""
    pairs = [each.split() for each in inputs.split(";")]
    lines = [f"layout(location = {4 * at}) in {t} {name};" for at, (t, name) in enumerate(pairs)]
    uses = "".join(f"{name};" for _, name in pairs)
    return "\n".join([f"#version {version}", *lines, f"void main() {{ {uses} }}\n"])


def findings(inputs, members, before=""):
    write("a.vert", glsl(inputs))
    write("a.h", f"#include <stdint.h>\n#include <stdbool.h>\n{before}\nstruct V {{ {members} }};")
    return [(each.severity, each.code) for each in check("a.vert", "a.h:V").findings]


@pytest.mark.parametrize(
    ("inputs", "members"),
    [
        ("vec3 inPos; vec2 inUV", "float position[3]; float tex_coords[2];"),
        ("vec3 at; vec2 uv", "float uv[2]; char pad[8]; float at[3];"),
        ("vec3 a; vec2 b", "float first[3], second[2];"),
        ("vec4 color; vec3 normal", "uint8_t color[4]; int16_t normal[4];"),
        ("vec4 color; vec2 uv", "uint32_t color; uint16_t uv[2];"),
        ("vec3 normal", "struct { int x : 10, y : 10, z : 10, w : 2; } normal;"),
        ("vec4 position; vec3 color", "float position[3]; float color[4];"),
        ("mat4 model; mat3 turn", "float model[16]; float turn[3][4];"),
        ("vec4 model_0; vec4 model_1; vec4 model_2", "float model[3][4];"),
        ("mat2 turn", "float turn0[2], turn1[2];"),
        ("vec3 position; vec4 color; vec2 uv", "float x, y, z; uint8_t r, g, b, a; float u, v;"),
        ("vec3 at; vec3 normal; vec2 uv", "float data[8];"),
        ("vec3 at; uvec4 joints", "struct { float at[3]; uint8_t joints[4]; } skin;"),
        ("vec3 at", "void *owner; float at[3]; double age;"),
        ("dvec2 far; int id", "double far[2]; enum { A, B } id;"),
    ],
)
def test_right_structs_pass(inputs, members):
    assert findings(inputs, members) == []


@pytest.mark.parametrize(
    ("inputs", "members", "code"),
    [
        ("vec2 at; ivec4 ids", "float at[2]; uint8_t ids[4];", "sign-mismatch"),
        ("vec3 at", "double at[3];", "type-mismatch"),
        ("vec3 at", "int32_t at[3];", "type-mismatch"),
        ("float size", "uint32_t size;", "type-mismatch"),
        ("uint id", "float id;", "type-mismatch"),
        ("dvec2 far", "float far[2];", "type-mismatch"),
        ("vec2 a; uint b", "float first[2], second;", "type-mismatch"),
        ("vec2 uv", "bool uv[2];", "type-mismatch"),
        ("vec3 at; vec2 uv", "float first[2], second[3];", "shape-mismatch"),
        ("vec3 at; vec3 normal", "float first[3], added, second[3];", "shape-mismatch"),
        ("mat4 model", "float model[9];", "shape-mismatch"),
        ("vec2 uv; float size", "float uv_x, size, uv_y;", "layout-mismatch"),
        ("vec3 at; vec3 normal; vec2 uv", "float at[3], uv[2];", "missing-member"),
        ("vec3 at", "char tag; float at[3] __attribute__((packed));", "offset-misaligned"),
    ],
)
def test_faults_are_found(inputs, members, code):
    assert findings(inputs, members) == [("error", code)]


def test_defaults_beyond_w_are_a_warning():
    assert findings("vec3 normal", "float normal[2];") == [("warning", "shape-mismatch")]


@pytest.mark.parametrize(
    ("inputs", "before"),
    [
        ("vec3 at; vec4 tint", "struct Instance { float tint[4], age; };"),
        ("vec3 at; vec4 tint; float size", "struct Copy { float tint[4], size; };"),
        ("vec3 at; vec3 instance_offset", ""),
        ("vec3 at; mat4 model; vec4 tint", ""),
    ],
)
def test_a_struct_may_cover_a_part_if_another_buffer_is_seen(inputs, before):
    assert findings(inputs, "float at[3];", before) == [("note", "uncovered-input")]


@pytest.mark.parametrize(
    ("inputs", "members", "before"),
    [
        ("vec3 at; vec4 tint", "float at[3];", ""),
        ("vec3 at; vec4 tint", "float tint[4];", ""),
        ("vec3 at; vec4 tint", "float at[3];", "struct Push { float tint[4]; };"),
        ("vec3 at; vec4 tint", "float at[3];", "struct WholeVertex { float at[3], tint[4]; };"),
        ("vec3 at; vec3 world_normal", "float at[3];", ""),
        ("vec3 at; vec2 uv; mat4 model", "float at[3];", ""),
        ("vec3 at; vec3 instance_shift; float scale", "float shift[3];", ""),
    ],
)
def test_a_struct_that_may_lack_a_first_or_last_member_has_no_verdict(inputs, members, before):
    with pytest.raises(Error, match="no other buffer is seen"):
        findings(inputs, members, before)
    assert run("check", "a.vert", "a.h:V").status == 2
    assert run("check", "a.vert", "a.h:V", "--ignore", "uncovered-input").status == 0


WGSL = """struct Point { @location(0) position: vec3f, @location(1) uv: vec2f }
struct Copy { @location(2) position_scale: vec4f, @location(3) id: u32 }
@vertex fn draw(point: Point, copy: Copy) -> @builtin(position) vec4f { return vec4f(); }"""
POINT = [("position", "f4", 3), ("uv", "f4", 2)]


def test_each_parameter_has_its_own_struct():
    entry = parse(WGSL, language="wgsl").entry_point()
    copy = check(entry, np.dtype([("position", "f4", 4), ("id", "u2"), ("pad", "u2")]))
    assert copy and copy.paired_members == (("position_scale", "position"), ("id", "id"))
    assert [each.code for each in copy.diagnostics] == ["uncovered-input", "no-attribute-table"]
    assert check(entry, np.dtype(POINT))
    assert [each.code for each in check(entry, np.dtype(POINT[:1])).findings] == [
        "missing-member",
        "uncovered-input",
    ]


def test_a_spare_member_is_not_held_against_another_parameter():
    text = WGSL.replace("point: Point", "@location(0) corner: vec4i")
    host = np.dtype([("position_scale", "f4", 4), ("spare", "f4"), ("id", "u4")])
    result = check(parse(text, language="wgsl").entry_point(), host)
    assert result and [name for name, _ in result.paired_members] == ["position_scale", "id"]


def test_a_plain_array_has_a_vertex_in_each_row():
    write("a.wgsl", WGSL)
    assert check("a.wgsl:Point", np.zeros((3, 5), "f4"))
    assert check("a.wgsl:Point", np.zeros(15, "f4"))
    assert not check("a.wgsl:Point", np.zeros((5, 4), "f4"))
    assert check("a.wgsl:Point", np.zeros((3, 5), "f8")).findings[0].code == "type-mismatch"


def test_webgpu_needs_a_stride_of_whole_words():
    write("a.wgsl", WGSL)
    (finding,) = check("a.wgsl:Point", np.dtype([*POINT, ("flag", "u1")])).findings
    assert finding.code == "stride-mismatch"


def test_a_struct_in_a_buffer_keeps_buffer_rules():
    write("a.wgsl", WGSL)
    assert check("a.wgsl:Point", np.dtype(POINT))
    assert not check("a.wgsl:Point", np.dtype(POINT), rules="wgsl")
    write("a.wgsl", f"{WGSL} @group(0) @binding(0) var<storage> points: array<Point>;")
    assert not check("a.wgsl:Point", np.dtype(POINT))
    assert check("a.wgsl:draw", np.dtype(POINT))
    assert check("a.wgsl:draw", "a.wgsl:Point")


def test_a_struct_that_its_file_does_not_use_may_be_either():
    write("a.wgsl", WGSL.partition("@vertex")[0])
    with pytest.raises(Error, match="only as vertex inputs"):
        check("a.wgsl:Point", np.dtype(POINT))
    assert check("a.wgsl:Point:vertex", np.dtype(POINT))
    assert not check("a.wgsl:Point", np.dtype(POINT), rules="wgsl")
    assert not check("a.wgsl:Point", np.dtype([POINT[0], ("uv", "i4", 2)]))
    assert check("a.wgsl:Point", np.dtype([POINT[0], ("pad", "f4"), POINT[1], ("pad2", "f4", 2)]))


HLSL = "struct In { float3 p : POSITION; uint4 b : BLENDINDICES; };\n"


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.hlsl", HLSL + "float4 VS(In i) : SV_Position { return 0; }", "In"),
        ("a.hlsl", HLSL + "float4 Pass(In i) : COLOR { return 0; }", "Pass"),
        (
            "a.slang",
            HLSL
            + '[shader("vertex")] float4 vs(In i, uniform float t) : SV_Position { return t; }',
            "vs:vertex",
        ),
    ],
)
def test_semantics_name_the_inputs(path, text, name):
    write(path, text)
    right = [("blend_indices", "u1", 4), ("position", "f4", 3)]
    assert check(f"{path}:{name}", np.dtype(right))
    assert not check(f"{path}:{name}", np.dtype([("blend_indices", "f4", 4), right[1]]))


def test_stripped_spirv_pairs_by_order():
    text = glsl("vec3 at; uint id").replace("at;id;", "gl_Position = vec4(at, id);")
    binary = compile_glsl(Path(), "a.vert", text, "-g0")
    assert check(load(binary), np.dtype("3f4,u2,"))
    assert not check(f"{binary}:main", np.dtype("3f4,f4"))


def test_opengl_converts_any_number_to_a_float():
    write("a.vert", glsl("vec3 at", "330"))
    assert check("a.vert", np.dtype([("at", "f8", 3)]), opengl=True)


def test_each_permutation_is_checked():
    write("a.vert", glsl("KIND id"))
    host = np.dtype([("id", "u4")])
    assert check("a.vert:main", host, permutations=["KIND=uint"])
    assert not check("a.vert:main", host, permutations=["KIND={uint,int}"])


@pytest.mark.parametrize(
    ("path", "text"), [("a.frag", "in vec2 uv; void main() {}"), ("a.vert", "void main() {}")]
)
def test_an_entry_point_with_no_vertex_inputs_has_no_verdict(path, text):
    write(path, text)
    with pytest.raises(Error, match="vertex"):
        check(f"{path}:main", np.dtype(POINT))


def test_every_report_shows_a_finding():
    write("a.vert", glsl("mat2 turn; uint id"))
    write("a.cs", "struct V { public float a, b, c, d; public float id; }")
    outcome = run("check", "a.vert", "a.cs:V", "--json", "--html", "a.html")
    (finding,) = [each for each in outcome.json["pairs"][0]["diagnostics"] if "host" in each]
    assert (finding["shader"]["member"], finding["host"]["offset"]) == ("id", 16)
    assert "type-mismatch" in Path("a.html").read_text("utf-8")
    assert "uint id (location 4)" in run("check", "a.vert", "a.cs:V").out
    assert run("check", "a.vert", "a.cs:V", "--ignore", "type-mismatch").status == 0
