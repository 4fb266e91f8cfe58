"""`check FOLDER`: the idioms of host code that tie a type to a block, and those that do not."""

import json
import os
import subprocess
import sys

import pytest

from support.checking import write
from support.command import shaderlayout as run


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path):
    (tmp_path / ".git").mkdir()


def glsl(members, name="Params", kind="uniform"):
    layout = "binding = 0" if kind == "uniform" else "std430, binding = 0"
    return f"#version 450\nlayout({layout}) {kind} {name} {{ {members} }};\nvoid main() {{}}\n"


def wgsl(name, members):
    return f"struct {name} {{ {members} }}\n@group(0) @binding(0) var<uniform> u: {name};\n"


def verdicts():
    """Whether each paired host type matches, by its name."""
    pairs = run("check", ".", "--json").json["pairs"]
    assert all(pair["host"]["size"] for pair in pairs)
    return {pair["host"]["name"]: pair["ok"] for pair in pairs}


def reasons():
    return [each["reason"] for each in run("check", ".", "--json").json["unpaired"]]


LOADS = 'const char* path = "wave.frag";\n'
WAVE = "float speed; float height; float phase; float chop;"


@pytest.mark.parametrize(
    ("members", "host"),
    [
        ("vec4 position; vec4 color;", "struct Sea { float x, y, z, w; float r, g, b, a; };"),
        ("vec2 wind; vec2 drift;", "struct Sea { float wind_x, wind_y, drift_x, drift_y; };"),
        (
            f"{WAVE} float foam;",
            f"struct Part {{ {WAVE} }};\nstruct Sea {{ Part part; float foam; }};",
        ),
        (f"{WAVE} float foam;", f"struct Part {{ {WAVE} }};\nstruct Sea : Part {{ float foam; }};"),
        (
            f"float gain; {WAVE}",
            f"struct Part {{ {WAVE} }};\nstruct Sea {{ float gain; Part chop_part; }};",
        ),
        ("mat4 worldViewProj;", "struct Sea { float mvp[16]; };"),
        (WAVE, f"class Sea {{ public: {WAVE} }};\nint size = sizeof(Sea);"),
    ],
)
def test_a_host_may_group_or_spell_its_members_otherwise(members, host):
    write("wave.frag", glsl(members))
    write("main.cpp", f"{host}\n{LOADS}")
    assert verdicts() == {"Sea": True}


def test_a_struct_that_only_holds_the_host_is_no_rival():
    write("wave.frag", glsl(WAVE))
    write("main.cpp", f"struct Sea {{ {WAVE} }};\nstruct App {{ int id; Sea sea; }};\n{LOADS}")
    assert verdicts() == {"Sea": True}


def test_a_class_that_is_not_uploaded_is_named_in_the_reason():
    write("wave.frag", glsl(WAVE))
    write("main.cpp", f"class Sea {{ {WAVE} }};\n{LOADS}")
    assert reasons() == [
        "the likeliest type is `main.cpp:Sea`, but nothing shows that it is uploaded as it is"
    ]


def test_an_uploaded_rust_struct_with_no_defined_layout_is_never_a_match():
    write("sky.wgsl", wgsl("Sky", "tint: vec4f, haze: vec4f"))
    struct = 'struct Sky { tint: [f32; 4], haze: [f32; 4] }\nconst S: &str = "sky.wgsl";\n'
    write("main.rs", struct + "const N: usize = size_of::<Sky>();\n")
    assert [pair["ok"] for pair in run("check", ".", "--json").json["pairs"]] == [False]


def test_types_may_have_a_crate_of_their_own():
    write("gpu/shaders/tile.wgsl", wgsl("Tile", "backdrop: i32, count: u32"))
    write("gpu/src/util.rs", "#[repr(C)] struct Point { x: f32, y: f32 }")
    write("types/src/tile.rs", "#[repr(C)] struct GpuTile { count: u32, backdrop: i32 }")
    assert verdicts() == {"GpuTile": False}


def test_a_type_that_serves_other_shaders_needs_more_than_two_names():
    write("tests/lamp.wgsl", wgsl("Lamp", "position: vec4f, color: vec4f"))
    write("demo/mesh.wgsl", "@fragment fn main() {}")
    write("demo/mesh.rs", "#[repr(C)] struct Corner { position: [f32; 3], color: [u8; 4] }")
    assert verdicts() == {}


@pytest.mark.parametrize(
    ("shader", "literal"), [("sea-vertex.glsl", "sea"), ("sea.vert", "sea_vert.spv")]
)
def test_a_string_may_leave_out_or_add_the_stage(shader, literal):
    write(f"gpu/{shader}", glsl(WAVE))
    write("gpu/old.h", f"struct Old {{ {WAVE} }};")
    write("app/sea.cpp", f'struct Sea {{ {WAVE} }};\nconst char* path = "{literal}";\n')
    assert verdicts() == {"Sea": True}


def test_an_uploaded_type_named_after_the_shader_needs_no_like_member():
    write("wave.frag", glsl("vec4 kind;"))
    write("main.cpp", f"struct WaveUniforms {{ float effect[4]; }};\n{LOADS}")
    assert verdicts() == {}
    write("main.h", "int size = sizeof(WaveUniforms);")
    assert verdicts() == {"WaveUniforms": True}


def test_a_library_type_is_found_where_it_is_uploaded():
    struct = "#version 450\nstruct DrawCommand { uint count; uint first; };\n"
    write("wave.frag", glsl("DrawCommand all[];", kind="buffer").replace("#version 450\n", struct))
    write("vendor/api.h", "struct ApiDrawCommand { unsigned first, count; };")
    write("main.cpp", f'#include "vendor/api.h"\nint size = sizeof(ApiDrawCommand);\n{LOADS}')
    assert verdicts() == {"ApiDrawCommand": False}


def unity(element, *statements):
    kernel = "#pragma kernel Step\n[numthreads(1,1,1)] void Step() {}\n"
    write("Assets/Flock.compute", f"RWStructuredBuffer<{element}> spots;\n{kernel}")
    write("Assets/Ids.cs", 'class Ids { public static int Spots = Shader.PropertyToID("spots"); }')
    body = ";\n".join(statements)
    write("Assets/Flock.cs", f"using UnityEngine;\nclass Flock {{ void Start() {{\n{body}; }} }}")


BINDS = "commands.SetComputeBufferParam(shader, 0, Ids.Spots, buffer)"


@pytest.mark.parametrize(
    ("element", "fills", "expected"),
    [
        ("float3", "var all = new Vector3[9]; buffer.SetData(all)", {"Vector3": True}),
        ("float4", "var all = new Vector3[9]; buffer.SetData(all)", {"Vector3": False}),
        ("float", "buffer.SetData(new int[9])", {"int": False}),
        ("float3", "buffer.SetData(new float[9])", {}),
        ("float", "buffer = new ComputeBuffer(9, sizeof(int))", {}),
        ("float3", "buffer.SetData(new Vector3[9]); buffer.SetData(new Vector4[9])", {}),
    ],
)
def test_a_buffer_of_numbers_is_paired_with_what_fills_it(element, fills, expected):
    unity(element, fills, BINDS)
    assert verdicts() == expected


def test_a_csharp_class_needs_a_layout():
    fields = "public float speed, height, phase, chop;"
    write("wave.frag", glsl(WAVE))
    write("Lake.cs", f"class Lake {{ {fields} }}")
    sequential = "using System.Runtime.InteropServices;\n[StructLayout(LayoutKind.Sequential)]"
    write("Sea.cs", f"{sequential} class Sea {{ {fields} }}")
    assert verdicts() == {"Sea": True}


@pytest.mark.parametrize(
    ("target", "expected"), [("GL_SHADER_STORAGE_BUFFER", {"vec3": False}), ("GL_ARRAY_BUFFER", {})]
)
def test_an_array_that_is_uploaded_under_the_shaders_name(target, expected):
    write("wave.frag", glsl("vec3 crests[];", kind="buffer"))
    write("vendor/math.h", "struct vec3 { float x, y, z; };\ntemplate<class> struct vector {};")
    upload = f"void f() {{ glBufferData({target}, n, crests.data(), 0); }}"
    write("main.cpp", f'#include "vendor/math.h"\nvector<vec3> crests;\n{upload}\n{LOADS}')
    assert verdicts() == expected
    assert all("its elements are padded" in each for each in reasons())
    assert len(reasons()) == 1 - len(expected)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["MOST as u32"], {"Lamps": True}),
        (["MOST as u32 + 1", "5"], {"Lamps": False}),
        (["MOST as u32", "5"], {}),
        (["limits.most"], {}),
    ],
)
def test_a_shader_def_counts_if_all_code_gives_it_one_value(values, expected):
    write("Cargo.toml", '[package]\nname = "game"\n[dependencies]\nbevy = "0.16"\n')
    write("assets/lamps.wgsl", wgsl("Lamps", "colors: array<vec4f, #{MOST}u>, ambient: vec4f"))
    struct = "#[repr(C)] struct Lamps { colors: [[f32; 4]; MOST], ambient: [f32; 4] }"
    calls = "".join(f'ShaderDefVal::UInt("MOST".into(), {each});' for each in values)
    write("src/main.rs", f"const MOST: usize = 2 * 2;\n{struct}\nfn main() {{ {calls} }}")
    assert verdicts() == expected


def test_a_struct_between_macros_in_a_shared_header_is_its_own_host():
    macros = "#define STRUCT_BEGIN(name) struct Gpu##name {\n#define STRUCT_END };\n"
    write("shared.h", f"{macros}STRUCT_BEGIN(Wave)\n{WAVE}\nSTRUCT_END\n")
    write("main.cpp", f'#include "shared.h"\nstruct Wave {{ double id; {WAVE} }};')
    write("sea.hlsl", '#include "shared.h"\nStructuredBuffer<GpuWave> waves;\n')
    assert verdicts() == {"GpuWave": True}


FOG = wgsl("Fog", "start: f32, end: f32")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("fog.wesl", FOG.replace("@group", "@if(FOG && !SIMPLE) @group")),
        ("fog.wgsl", f"#ifdef FOG\n{FOG}#endif\n"),
        ("fog.wgsl", FOG.replace("@group(0) @binding(0)", "")),
        ("fog.hlsl", "#if defined(FOG) // ON\ncbuffer Fog { float start, end; }\n#endif\n"),
    ],
)
def test_a_block_under_a_macro_or_with_no_binding_is_found(path, text):
    write("Cargo.toml", '[package]\nname = "game"\n[dependencies]\nnaga = "25"\n')
    write(f"src/{path}", text)
    write("src/main.rs", "#[repr(C)] struct Fog { end: f32, start: f32 }")
    assert verdicts() == {"Fog": False}


def test_another_form_of_a_known_block_is_not_paired():
    old, new = (f"cbuffer Fog {{ {each} start, end; }}" for each in ("int", "float"))
    write("fog.hlsl", f"#ifdef OLD\n{old}\n#else\n{new}\n#endif\n")
    write("fog.h", "struct Fog { float start, end; };")
    assert len(run("check", ".", "--json").json["pairs"]) == 1


def test_a_script_that_is_named_after_the_shader_outweighs_other_binders():
    unity("float4", "buffer.SetData(new Vector4[9])", BINDS)
    other = 'buffer.SetData(new Vector2[9]); other.SetBuffer(0, "spots", buffer);'
    write("Assets/Other.cs", f"using UnityEngine;\nclass Other {{ void Start() {{ {other} }} }}")
    assert verdicts() == {"Vector4": True}


def test_a_bind_group_counts_only_with_its_uniform_fields():
    write("sky.wgsl", wgsl("Slots", "clouds: u32, stars: u32"))
    fields = "#[texture(1)] clouds: Handle<Image>, #[texture(2)] stars: Handle<Image>"
    write(
        "sky.rs", f'#[derive(AsBindGroup)] struct Sky {{ {fields} }}\nconst S: &str = "sky.wgsl";'
    )
    assert verdicts() == {}


@pytest.mark.parametrize("name", ["worldViewProj", "transform"])
def test_a_matrix_under_another_name_is_not_matched_across_members(name):
    write("wave.frag", glsl(f"mat4 {name};", "SeaUniforms"))
    struct = "struct SeaUniforms { float added; float mvp[16]; float padding[48]; };"
    write("main.cpp", f"{struct}\n{LOADS}")
    assert verdicts() == {"SeaUniforms": False}


def test_a_host_with_one_renamed_member_may_still_gain_another():
    write("sort.wgsl", wgsl("Entry", "key: u32, value: u32"))
    struct = "#[repr(C)] struct SortEntry { added: f32, key: u32, index: u32 }"
    write("sort.rs", f'{struct}\nconst S: &str = "sort.wgsl";')
    assert verdicts() == {"SortEntry": False}


def hlsl(members, name="Params"):
    return f"cbuffer {name} {{ {members} }};\nfloat4 main() : SV_Target {{ return 0; }}\n"


def test_one_common_word_does_not_pair_types_with_unlike_names():
    write("wave.frag", glsl("uint count;", "Crests"))
    write("sea.cpp", f"{LOADS}struct Queue {{ char list[63], count; }};\nint n = sizeof(Queue);")
    assert verdicts() == {}


def test_a_struct_that_a_macro_aligns_is_found():
    write("wave.frag", glsl(WAVE))
    macro = "#define ALIGNED_STRUCT(n) struct alignas(n)\n"
    write("sea.cpp", f"{LOADS}{macro}ALIGNED_STRUCT(16) Sea {{ {WAVE} }};")
    assert verdicts() == {"Sea": True}


def test_one_name_of_the_host_may_list_two_of_the_shader():
    write("wave.frag", glsl("vec3 wind; float chop;"))
    write("sea.cpp", f"{LOADS}struct Sea {{ float windAndChop[4]; }};")
    assert verdicts() == {"Sea": True}


def test_each_renderer_in_one_folder_has_its_own_host():
    write("wave.frag", glsl(WAVE, "SeaUniforms"))
    write("vk.cpp", f"{LOADS}struct SeaUniforms {{ {WAVE} }};\nint n = sizeof(SeaUniforms);")
    write("gl.cpp", f"{LOADS}struct SeaUB {{ float extra; {WAVE} }};\nint n = sizeof(SeaUB);")
    assert verdicts() == {"SeaUniforms": True, "SeaUB": False}


def test_a_struct_of_two_members_that_loses_one_is_still_paired():
    write("wave.frag", glsl("vec4 sun_position; vec4 sun_color;", "Sun"))
    write("sea.cpp", "struct SunUniform { float color[4]; };")
    assert verdicts() == {"SunUniform": False}


def test_local_structs_of_one_name_are_told_apart():
    write("wave.frag", glsl(WAVE))
    scopes = f"{{ struct Sea {{ int id; }}; }}\n{{ struct Sea {{ {WAVE} }}; }}"
    write("sea.cpp", f"{LOADS}void draw() {{\n{scopes}\n}}")
    assert verdicts() == {"draw::Sea#2": True}


def test_a_block_may_hold_another_struct_under_a_macro():
    structs = f"struct Swell {{ {WAVE} }};\nstruct Drop {{ float mass; float age; }};\n"
    buffers = "#ifdef RAIN\nStructuredBuffer<Drop> items;\n#else\nStructuredBuffer<Swell> items;\n"
    write("wave.hlsl", f"{structs}{buffers}#endif\n")
    write("sea.cpp", structs)
    assert verdicts() == {"Swell": True, "Drop": True}


@pytest.mark.parametrize(("sizes", "is_ok"), [("[2][3][4]", True), ("[2][2][4]", False)])
def test_a_padded_array_may_have_more_dimensions_on_the_host(sizes, is_ok):
    write("wave.hlsl", hlsl("float heights[6];", "Sea"))
    write("sea.cpp", f"struct Sea {{ float heights{sizes}; }};")
    assert verdicts() == {"Sea": is_ok}


def test_a_stage_that_declares_part_of_a_grown_struct_keeps_its_pair():
    write("wave.frag", glsl(WAVE, "Params"))
    write("foam.frag", glsl("float speed; float height;", "Params"))
    more = "float a1, b2, c3, d4, e5;"
    write("sea.cpp", f'{LOADS}auto other = "foam.frag";\nstruct Params {{ {more} {WAVE} }};')
    pairs = run("check", ".", "--json").json["pairs"]
    assert [pair["ok"] for pair in pairs] == [False, False]


def test_by_folder_alone_a_vertex_is_not_blamed_for_a_skinned_shader():
    inputs = ["vec3 position", "vec3 normal", "vec4 weights"]
    for name, count in ("plain.vert", 2), ("skinned.vert", 3):
        lines = (f"layout(location = {n}) in {each};\n" for n, each in enumerate(inputs[:count]))
        write(name, f"#version 450\n{''.join(lines)}void main() {{}}\n")
    write("mesh.h", "struct Vertex { float position[3]; float normal[3]; };")
    pairs = run("check", ".", "--json").json["pairs"]
    assert [(pair["shader"]["path"], pair["ok"]) for pair in pairs] == [("plain.vert", True)]


def test_a_table_with_no_like_names_is_not_given_to_each_entry_point_of_a_file():
    entry = "@vertex fn {}(@location(0) {}: vec4f) -> @builtin(position) vec4f {{ return v; }}\n"
    entries = entry.format("boxes", "corner") + entry.format("lines", "start")
    write("debug.wgsl", f"const v = vec4f();\n{entries}")
    table = (
        "wgpu::VertexBufferLayout { array_stride: size_of::<Mark>() as u64, "
        "step_mode: wgpu::VertexStepMode::Vertex, "
        "attributes: &wgpu::vertex_attr_array![0 => Uint32x2] }"
    )
    code = f'fn make() {{ include_wgsl!("debug.wgsl"); let layout = {table}; }}'
    write("lib.rs", f"#[repr(C)]\nstruct Mark {{ id: u32, kind: u32 }}\n{code}")
    assert verdicts() == {}


def test_two_like_names_among_many_do_not_pair_a_files_header():
    write("tile.frag", glsl("uint IndexBytes; uint PatchOffset;", "TileInfo"))
    members = "Indices, Colors, Normals, Patches, Borders, Heights, Checksum"
    write("load.cpp", f"struct TileHeader {{ unsigned {members}; }};\nint n = sizeof(TileHeader);")
    assert verdicts() == {}


@pytest.mark.parametrize(
    ("members", "host"),
    [
        ("float height; float speed;", "float speed;"),
        ("float height; float speed;", "float pace, height;"),
        ("float depth;", "int level;"),
    ],
)
def test_a_struct_that_loses_or_renames_a_member_keeps_its_pair(members, host):
    write("sea/wave.frag", glsl(members, "Sea"))
    write("sea/main.cpp", f"struct SeaData {{ {host} }};")
    assert verdicts() == {"SeaData": False}


def test_an_intact_copy_further_away_does_not_hide_a_broken_struct():
    write("sea/wave.frag", glsl("float speed; float height; float phase;", "Sea"))
    write("sea/main.cpp", "struct Sea { float speed, phase; };")
    write("old/main.cpp", "namespace old { struct Sea { float speed, height, phase; }; }")
    assert verdicts()["Sea"] is False


def test_another_blocks_host_is_not_taken_for_a_broken_struct():
    write("wave.frag", glsl("float speed; float height; float phase;", "Wave"))
    write("foam.frag", glsl("float speed; float height;", "Foam"))
    write("main.cpp", "struct FoamUniforms { float speed, height; };")
    assert verdicts() == {"FoamUniforms": True}


def test_the_shaders_file_name_outweighs_the_name_of_a_stage():
    write("Depth.hlsl", hlsl("float speed, height;", "VSConstants"))
    structs = (
        f"struct {name}Constants {{ float speed, height; }};" for name in ("MeshVS", "Depth")
    )
    write("main.cpp", "\n".join(structs) + 'auto path = "Depth.hlsl";')
    assert verdicts() == {"DepthConstants": True}


def test_a_copy_that_serves_other_shaders_loses_to_one_that_serves_none():
    write("gpu/wave.frag", glsl(WAVE, "Sea"))
    write("gpu/lake.frag", "#version 450\nvoid main() {}\n")
    write("app/main.cpp", f'#include "app.h"\n{LOADS}')
    write("lib/sea.cpp", f"struct Sea {{ {WAVE} }};")
    lake = f'namespace lake {{ struct Sea {{ {WAVE} }}; }}\nauto path = "lake.frag";'
    write("demo/lake.cpp", lake)
    assert verdicts() == {"Sea": True}


def test_a_shader_that_only_includes_a_block_does_not_tie_it_to_its_program():
    write("gpu/sea.glsl", "layout(binding = 0) uniform Sea { float speed, height, phase; };\n")
    for name, code, members in ("wave", "speed;", "speed, height, phase"), ("grid", "", "speed"):
        main = f'#version 450\n#include "sea.glsl"\nvoid main() {{ {code} }}\n'
        write(f"gpu/{name}.frag", main)
        struct = f"namespace {name} {{ struct Sea {{ float {members}; }}; }}"
        write(f"{name}/main.cpp", f'{struct}\nauto path = "{name}.frag";')
    assert verdicts() == {"wave::Sea": True}


def unity_asset(name, number, text):
    write(f"Assets/{name}", text)
    write(f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {number:032x}\n")


@pytest.mark.parametrize("field", [3, 5], ids=["compute shader", "material"])
def test_a_unity_scene_says_which_script_has_a_shader(field):
    buffer = "struct Bird { float speed, age; };\nStructuredBuffer<Bird> birds;\n"
    binds = 'b = new ComputeBuffer(9, 8); b.SetData(new Bird[9]); s.SetBuffer("birds", b);'
    for number, name, members in (1, "Geese", "age, speed"), (2, "Crows", "speed, age"):
        struct = f"struct Bird {{ public float {members}; }}"
        unity_asset(f"{name}.cs", number, f"class {name} {{ {struct} void F() {{ {binds} }} }}")
    if field == 3:
        unity_asset("Fly.compute", 3, buffer)
    else:
        program = f'Shader "Fly" {{ SubShader {{ Pass {{\nCGPROGRAM\n{buffer}ENDCG\n}} }} }}'
        unity_asset("Fly.shader", 4, program)
        unity_asset("Fly.mat", 5, f"Material:\n  m_Shader: {{fileID: 1, guid: {4:032x}}}\n")
    assert verdicts() == {"Geese.Bird": False, "Crows.Bird": True}
    script, shader = (f"{{fileID: 1, guid: {each:032x}, type: 3}}" for each in (2, field))
    component = f"--- !u!114 &7\nMonoBehaviour:\n  m_Script: {script}\n  flying: {shader}\n"
    write("Assets/Sky.unity", f"%YAML 1.1\n{component}")
    assert verdicts() == {"Crows.Bird": True}


def test_a_copy_of_unitys_own_header_is_not_included():
    write("reference/UnityCG.cginc", "#error It needs the rest of Unity.\n")
    unity("float4", "buffer.SetData(new Vector4[9])", BINDS)
    write("Assets/Flock.compute", '#include "UnityCG.cginc"\nStructuredBuffer<float4> spots;\n')
    assert verdicts() == {"Vector4": True}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('const S: &str = concat!(include_str!("a.wgsl"), include_str!("b.wgsl"));', True),
        (
            'const A: &str = include_str!("a.wgsl");\n'
            'fn f() { let s = format!("{A}{}", include_str!("b.wgsl")); }',
            True,
        ),
        ('const S: [&str; 2] = [include_str!("a.wgsl"), include_str!("b.wgsl")];', False),
    ],
)
def test_rust_may_join_wgsl_files_into_one_module(code, expected):
    struct, variable = FOG.splitlines()
    write("a.wgsl", struct)
    write("b.wgsl", variable)
    write("c.wgsl", struct)
    write("main.rs", f"#[repr(C)] struct Fog {{ end: f32, start: f32 }}\n{code}")
    assert verdicts() == ({"Fog": False} if expected else {})


@pytest.mark.parametrize(
    ("other", "text", "expected"),
    [
        ("far/c.wgsl", "", {"Fog": False}),
        ("near/c.wgsl", "", {}),
        ("near/c.wgsl", "@compute @workgroup_size(1) fn main() {}", {"Fog": False}),
    ],
)
def test_a_wgsl_type_may_come_from_the_nearest_library(other, text, expected):
    struct, variable = FOG.splitlines()
    write("near/a.wgsl", struct)
    write("near/b.wgsl", variable)
    write(other, f"struct Fog {{ end: f32, start: f32 }} {text}")
    write("near/main.rs", "#[repr(C)] struct Fog { end: f32, start: f32 }")
    assert verdicts() == expected


def test_a_header_in_another_folder_belongs_to_its_source():
    write("wave.frag", glsl("uint speed; uint height;"))
    write("include/sea.h", "struct Push { unsigned height, speed; };")
    write("include/lake.h", "struct Lake { unsigned speed, height; };")
    write("src/sea.cpp", f"#include <lake.h>\n#include <sea.h>\n{LOADS}")
    assert verdicts() == {"Push": False}


def test_each_name_may_have_a_further_word_on_the_host():
    write("wave.frag", glsl("uint foam; uint depth; uint ripple;"))
    write("sea.cpp", f"struct Push {{ unsigned foamId, depthId, rippleId; }};\n{LOADS}")
    assert verdicts() == {"Push": True}


def test_members_may_repeat_the_name_of_their_type():
    write("a/gpu/sky.wgsl", wgsl("Sun", "position: vec4f, color: vec4f"))
    write("a/gpu/other.rs", "#[repr(C)] struct Other { id: u32 }")
    struct = "#[repr(C)] struct SunInfo { sun_color: [f32; 4], sun_position: [f32; 4] }"
    write("b/sky.rs", struct)
    assert verdicts() == {"SunInfo": False}


def test_a_unique_namesake_that_shares_few_names_may_gain_a_member():
    write("wave.frag", glsl("float alpha; float drift; float swirl;", "Pixel"))
    write("sea.cpp", f"struct Pixel {{ float added, alpha, speed, rho; }};\n{LOADS}")
    assert verdicts() == {"Pixel": False}


def test_a_shaders_folder_may_be_in_a_string_of_its_own():
    for folder, members in (("sea", WAVE), ("sky", f"float time; {WAVE}")):
        write(f"shaders/{folder}/glsl/main.frag", glsl(members))
        loads = f'auto shader = load("{folder}", "main.frag.spv");'
        write(f"demos/{len(members)}/app.cpp", f"struct {folder} {{ {members} }};\n{loads}")
    pairs = run("check", ".", "--json").json["pairs"]
    assert [(each["host"]["name"], each["ok"]) for each in pairs] == [("sea", True), ("sky", True)]


def test_a_far_type_that_is_uploaded_serves_each_stages_copy():
    for stage in ("vert", "frag"):
        write(f"src/shaders/a.{stage}", glsl("float wetness;", "SurfaceUbo"))
    write("src/near.h", "struct Other { float x; };")
    write("src/gpu/b.cpp", "struct SurfaceUbo { float wetness; }; int n = sizeof(SurfaceUbo);")
    assert verdicts() == {"SurfaceUbo": True}
    assert reasons() == []


def test_a_struct_of_a_shared_header_is_no_host_for_a_block_that_resembles_it():
    write("shared.h", "#ifdef __cplusplus\n#endif\nstruct LightGrid { float offset, count; };")
    includes = '#version 450\n#include "shared.h"\n'
    write("a.comp", f"{includes}layout(binding = 0) buffer G {{ LightGrid grids[]; }};")
    write("b.comp", f"{includes}layout(binding = 0) buffer LightArgs {{ uvec3 num_groups; }};")
    write("main.cpp", '#include "shared.h"\nauto a = "b.comp"; int n = sizeof(LightGrid);')
    assert verdicts() == {"LightGrid": True}


def test_a_vertex_struct_is_no_host_for_uniforms():
    write("wave.frag", glsl("vec3 positions[6]; vec2 texcoords[6];", "Blade"))
    host = "struct QuadVertex { float pos[3], tex[2]; }; int n = sizeof(QuadVertex);"
    write("main.cpp", f"{host}\n{LOADS}")
    assert verdicts() == {}


def test_a_stage_in_two_names_breaks_a_tie():
    write("wave.frag", glsl("vec4 param;", "cbPS"))
    hosts = "struct CB_CS { int param[4]; }; struct CB_PS { float param[4]; };"
    write("main.cpp", f"{hosts} int n = sizeof(CB_CS);\n{LOADS}")
    assert verdicts() == {"CB_PS": True}


@pytest.mark.parametrize(("version", "severity"), [("330", "warning"), ("300 es", "error")])
def test_missing_tail_padding_fails_only_where_opengl_may_be_webgl(version, severity):
    block = "layout(std140) uniform Sea { highp vec4 speed; highp float height; };"
    write("wave.frag", f"#version {version}\n{block}\nvoid main() {{}}")
    write("main.cpp", f"struct Sea {{ float speed[4], height; }};\n{LOADS}")
    [pair] = run("check", ".", "--json", "--opengl").json["pairs"]
    assert [(each["code"], each["severity"]) for each in pair["diagnostics"]] == [
        ("host-too-small", severity)
    ]


def test_a_local_struct_is_for_the_shaders_that_its_function_names():
    functions = []
    for name, members in (("down", "float size; float gain;"), ("up", "float size;")):
        write(f"{name}.frag", glsl(members, "Push"))
        functions.append(
            f'void {name}() {{\n load("{name}.frag");\n struct Push {{ {members} }};\n}}'
        )
    write("main.cpp", "struct alignas(16) Other { int x; };\n" + "\n".join(functions))
    pairs = run("check", ".", "--json").json["pairs"]
    found = [(each["shader"]["path"], each["host"]["name"]) for each in pairs]
    assert found == [("down.frag", "down::Push"), ("up.frag", "up::Push")]


@pytest.mark.parametrize(
    ("type", "flags", "expected"),
    [("float", [], None), ("int", [], False), ("float", ["--constant", "N=8"], True)],
)
def test_a_specialization_constants_default_proves_no_wrong_length(type, flags, expected):
    constant = "layout(constant_id = 0) const int N = 1;"
    write("wave.frag", glsl("vec4 wind; vec4 waves[N];").replace("\n", f"\n{constant}", 1))
    write("main.cpp", f"struct Params {{ {type} wind[4]; float waves[8][4]; }};\n{LOADS}")
    [pair] = run("check", ".", "--json", *flags).json["pairs"]
    assert (pair["host"]["size"] and pair["ok"]) == expected


def test_a_struct_that_only_wraps_another_is_checked_too():
    write("fog.wgsl", "struct Fog { start: f32, end: f32 }\n" + wgsl("Globals", "fog: Fog"))
    fog = "#[repr(C)] struct Fog { start: f32, end: f32 }"
    write("main.rs", f"{fog}\n#[repr(C)] struct Globals {{ time: f32, fog: Fog }}")
    assert verdicts() == {"Fog": True, "Globals": False}


def test_one_rare_name_is_enough_in_a_header_of_the_code_that_loads_the_shader():
    write("shaders/wave.frag", glsl("float point_count;", "Info"))
    write("src/gpu/types.h", "struct SplatInfo { float point_count; };")
    write("src/main.cpp", f'#include "gpu/types.h"\nstruct Other {{ int x; }};\n{LOADS}')
    assert verdicts() == {"SplatInfo": True}


@pytest.mark.parametrize(("length", "expected"), [("4", {"Params": True}), ("COUNT", {})])
def test_only_a_macro_that_a_layout_needs_stops_a_glsl_block(length, expected):
    block = f"layout(set = SET, binding = 0) uniform Params {{ vec4 waves[{length}]; }};"
    stage = "layout(location = WHERE) in vec2 uv;\nvoid main() {}"
    write("wave.frag", f"#version 450\n#ifdef SEA\n{block}\n{stage}\n#endif\n")
    write("main.cpp", f"struct Params {{ float waves[4][4]; }};\n{LOADS}")
    assert verdicts() == expected
    assert len(run("check", ".", "--json").json["unread_files"]) == (not expected)


NEED_A_CONSTANT = {
    "wave.vert": glsl("float speed; float chop;") + "layout(location = WHERE) in vec3 position;",
    "wave.wgsl": "#import missing::WHERE\n"
    + wgsl("Params", "speed: f32, chop: f32")
    + "@vertex fn main(@location(WHERE) position: vec4f) -> @builtin(position) vec4f {}",
}


@pytest.mark.parametrize("name", NEED_A_CONSTANT)
def test_a_file_is_listed_if_its_vertex_inputs_cannot_be_read(name):
    write(name, NEED_A_CONSTANT[name])
    write("main.cpp", f'struct Params {{ float speed, chop; }};\nconst char* path = "{name}";')
    assert verdicts() == {"Params": True}
    assert [each["path"] for each in run("check", ".", "--json").json["unread_files"]] == [name]


def test_a_cbuffer_named_after_the_struct_that_it_holds_is_checked_once():
    cbuffer = "#ifdef HLSL\ncbuffer Params { Params params; }\n#endif"
    write("wave.h", f"struct Params {{ {WAVE} }};\n{cbuffer}\n")
    write("wave.hlsl", '#define HLSL\n#include "wave.h"\n')
    write("main.cpp", '#include "wave.h"\n')
    assert [pair["ok"] for pair in run("check", ".", "--json").json["pairs"]] == [True]


def test_the_report_does_not_depend_on_the_order_of_sets():
    entry = "@vertex fn main(@location(0) position: vec3f, @location(1) color: vec3f)"
    write("mesh.wgsl", f"{entry} -> @builtin(position) vec4f {{ return vec4f(); }}")
    for name in ("cube", "cone", "ball", "disc", "ring"):
        write(f"{name}.rs", "#[repr(C)] struct Vertex { position: [f32; 3], color: [f32; 3] }")
    command = [sys.executable, "-m", "shaderlayout", "check", ".", "--json", "--no-cache"]
    first, second = (
        json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}))
        for seed in "12"
    )
    assert len(first["pairs"]) == 5
    assert first == second
