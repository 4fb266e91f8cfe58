"""`check FOLDER`: which types are paired, on what evidence, and what the user then sees."""

import json

import pytest

from shaderlayout.project.discovery import checking
from shaderlayout.project.discovery.evidence_code import scan_file
from support.checking import write
from support.command import shaderlayout as run


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path):
    (tmp_path / ".git").mkdir()


def glsl(members, name="Params"):
    return f"#version 450\nlayout(binding = 0) uniform {name} {{ {members} }};\nvoid main() {{}}\n"


def found(*words):
    """Each pair as its shader's name, its host's path and name, its evidence and its verdict."""
    return sorted(
        (p["shader"]["name"], p["host"]["path"], p["host"]["name"], p["paired_by"], p["ok"])
        for p in run("check", ".", "--json", *words).json["pairs"]
    )


WAVE = "float speed; float height; float phase;"


def test_the_nearest_folder_wins_even_though_another_matches():
    write("sea/wave.frag", glsl(WAVE))
    write("sea/sea.h", "struct Sea { float height, speed, phase; };")
    write("lake/lake.h", f"struct Params {{ {WAVE} }};")
    assert found() == [("Params", "sea/sea.h", "Sea", "members", False)]
    assert run("check", ".").status == 1


def test_mirrored_trees_pair_by_the_folders_names():
    for name in ("sea", "lake"):
        write(f"shaders/{name}/wave.frag", glsl(WAVE, name))
        write(f"source/{name}/main.cpp", f"struct Wave {{ {WAVE} }};")
    assert [pair[:2] for pair in found()] == [
        ("lake", "source/lake/main.cpp"),
        ("sea", "source/sea/main.cpp"),
    ]


@pytest.mark.parametrize("literal", ["gpu/wave.frag", "wave.frag.spv", "..\\\\gpu\\\\wave.spv"])
def test_code_that_names_the_shader_outweighs_the_folder(literal):
    write("gpu/wave.frag", glsl(WAVE))
    write("gpu/old.h", f"struct Old {{ {WAVE} }};")
    write("app/sea.h", f"struct Sea {{ {WAVE} }};")
    write("app/sea.cpp", f'#include "sea.h"\nconst char* path = "{literal}";\n')
    assert found() == [("Params", "app/sea.h", "Sea", "code", True)]


@pytest.mark.parametrize(
    "broken",
    [
        "float added; float speed; float height; float phase;",
        "float phase; float height; float speed;",
        "double speed; float height; float phase;",
        "float height; float phase;",
        "const char* label; float speed; float height; float phase;",
    ],
)
def test_a_pair_survives_being_broken(broken):
    write("wave.frag", glsl(WAVE))
    write("main.cpp", f'struct Sea {{ {broken} }};\nconst char* path = "wave.frag";\n')
    assert found() == [("Params", "main.cpp", "Sea", "code", False)]


def test_a_struct_that_gains_a_member_does_not_lose_to_its_twin():
    write("wave.frag", glsl(WAVE))
    twins = f"struct Sea {{ float added; {WAVE} }};\nstruct Lake {{ {WAVE} }};\n"
    write("main.cpp", twins + 'const char* path = "wave.frag";\n')
    assert [(pair[2], pair[4]) for pair in found()] == [("Lake", True), ("Sea", False)]


def test_a_label_names_no_shader_and_a_struct_of_pointers_is_no_host():
    write("sea/wave.frag", glsl("mat4 model;"))
    write("sea/sea.cpp", 'struct Models { float* model; };\nconst char* path = "wave.frag";\n')
    write("menu/menu.cpp", 'struct Item { float model; };\nconst char* label = "wave";\n')
    assert found() == []


def test_each_program_that_loads_a_shader_has_its_own_host():
    write("src/sky.wgsl", "struct Sky { tint: vec4f, haze: vec4f }\n"
          "@group(0) @binding(0) var<uniform> sky: Sky;\n")  # fmt: skip
    load = 'fn main() { wgpu::include_wgsl!("sky.wgsl"); }\n'
    write("src/day.rs", "#[repr(C)]\nstruct SkyUniform { tint: [f32; 4], haze: [f32; 4] }\n" + load)
    write("src/night.rs", "#[repr(C)]\nstruct SkyUniform { tint: [f32; 4] }\n" + load)
    write("src/cpu.rs", "struct Sky { tint: String, haze: f64 }\n" + load)
    assert [(pair[1], pair[4]) for pair in found()] == [
        ("src/day.rs", True),
        ("src/night.rs", False),
    ]


def test_set_buffer_pairs_types_that_share_no_name():
    write("Assets/Flock.compute", "#pragma kernel Step\nstruct Boid { float a; float b; };\n"
          "RWStructuredBuffer<Boid> boids;\n[numthreads(1,1,1)] void Step() {}\n")  # fmt: skip
    write(
        "Assets/Flock.cs",
        """using UnityEngine;
        public struct Bird { public float heading; public float speed; }
        public struct Boid { public double a; public double b; }
        public class Flock {
            static int id = Shader.PropertyToID("boids");
            void Start(ComputeShader shader, Bird[] birds) {
                var buffer = new ComputeBuffer(birds.Length, 8);
                buffer.SetData(birds);
                shader.SetBuffer(0, id, buffer);
            }
        }""",
    )
    assert found() == [("Boid", "Assets/Flock.cs", "Bird", "code", True)]


SHARED = """#ifdef __cplusplus
struct float3 { float x, y, z; };
#endif
struct Light { float range; float angle; float3 color; };
struct Corner { float u; float v; float3 normal; };
"""


def test_a_shared_struct_is_checked_under_the_rules_of_each_buffer():
    write("shared.h", SHARED)
    write("main.cpp", '#include "shared.h"\n')
    write("a.hlsl", '#include "shared.h"\nStructuredBuffer<Light> lights;\n')
    assert found("--direct3d") == [("Light", "shared.h", "Light", "header", True)]
    for name in "bc":
        write(f"{name}.hlsl", '#include "shared.h"\nConstantBuffer<Light> sun;\n')
    (pair,) = run("check", ".", "--json", "--direct3d").json["pairs"]
    assert not pair["ok"]
    assert [(use["path"], use["block"]) for use in pair["uses"]] == [
        ("a.hlsl", "lights"),
        ("b.hlsl", "sun"),
        ("c.hlsl", "sun"),
    ]


def test_a_fault_is_printed_once_with_why_the_two_were_paired():
    write("shared.h", SHARED + "struct Scene { Light sun; };\nstruct Room { Light lamp; };\n")
    write("a.hlsl", '#include "shared.h"\nConstantBuffer<Scene> a;\nConstantBuffer<Room> b;\n')
    text = run("check", ".", "--direct3d").out
    assert text.count("error[layout-mismatch]") == 1
    assert "the two were paired because `shared.h` declares both" in text
    sarif = json.loads(run("check", ".", "--direct3d", "--format", "sarif").out)
    assert [each["ruleId"] for each in sarif["runs"][0]["results"]] == ["layout-mismatch"]
    assert run("check", ".", "--direct3d", "--format", "github").out.count("::error ") == 1


@pytest.mark.parametrize(
    ("buffer", "status", "words"),
    [("ConstantBuffer", 1, "it is not checked with"), ("StructuredBuffer", 2, "it matches with")],
)
def test_a_build_that_cannot_be_read_hides_no_fault_and_allows_no_match(buffer, status, words):
    write("shared.h", SHARED)
    extra = "#ifdef __spirv__\ncbuffer Extra { float4 values[COUNT]; };\n#endif\n"
    write("a.hlsl", f'#include "shared.h"\n{extra}{buffer}<Light> light;\n')
    write("build.sh", "dxc -T ps_6_0 a.hlsl\ndxc -T ps_6_0 -spirv a.hlsl\n")
    outcome = run("check", ".")
    assert outcome.status == status
    assert words in outcome.out and "`COUNT` is not declared" in outcome.out


def test_a_vertex_input_is_not_checked_as_a_buffer():
    write("shared.h", SHARED)
    write("a.hlsl", '#include "shared.h"\nStructuredBuffer<Light> lights;\n'
          "float4 main(Corner corner : CORNER) : SV_Position { return 0; }\n")  # fmt: skip
    assert [pair[0] for pair in found("--direct3d")] == ["Light"]


def test_a_header_that_only_shaders_include_is_no_host():
    write("wave.h", f"struct Wave {{ {WAVE} }};\n")
    write("a.hlsl", '#include "wave.h"\nStructuredBuffer<Wave> waves;\n')
    write("main.cpp", "struct Wave { float height, speed, phase; };\n")
    assert found("--direct3d") == [("Wave", "main.cpp", "Wave", "members", False)]


def test_weak_or_even_evidence_leaves_a_block_unpaired():
    write("wave.frag", glsl(WAVE))
    write("fog.frag", glsl("float density; float start;", "Fog"))
    write("car.h", "struct Car { float speed, mass, drag; };")
    for name in "abcd":
        write(f"{name}.h", f"struct {name.upper()} {{ float density, start; }};")
    outcome = run("check", ".", "--json")
    fog, wave = outcome.json["unpaired"]
    assert (outcome.status, outcome.json["pairs"]) == (2, [])
    assert (fog["block"], wave["block"]) == ("Fog", "Params")
    assert "the evidence is the same for `a.h:A`" in fog["reason"]
    assert "no host type" in wave["reason"]


def test_a_healthy_project_is_quiet_even_when_strict():
    write("wave.frag", glsl(WAVE))
    write("wave.vert", glsl("float speed; float height;"))
    write("sea.h", f"struct Sea {{ {WAVE} }};")
    outcome = run("check", "--strict")
    assert outcome.out == "2 pairs match, 0 differ, 0 blocks with no host, 0 files not read\n"
    assert (outcome.status, outcome.err) == (0, "")


def test_one_bad_file_loses_nothing_else(monkeypatch):
    for name in ("wave", "ours"):
        write(f"{name}.frag", glsl(WAVE))
    write("broken.frag", "#version 450\nuniform Broken { float ; ")
    write("sea.h", f"struct Sea {{ {WAVE} }};")
    summarize = checking.summarize
    monkeypatch.setattr(
        checking, "summarize", lambda shader: 1 / 0 if "ours" in shader.path else summarize(shader)
    )
    outcome = run("check", ".", "--json")
    assert (outcome.status, len(outcome.json["pairs"])) == (0, 1)
    assert [each["path"] for each in outcome.json["unread_files"]] == ["broken.frag", "ours.frag"]


def test_a_host_that_cannot_be_read_is_never_a_match():
    write("wave.frag", glsl(WAVE))
    write("sea.h", "struct Sea { Unknown speed; float height, phase; };")
    outcome = run("check", ".", "--json")
    (pair,) = outcome.json["pairs"]
    assert (outcome.status, pair["ok"], pair["host"]["size"]) == (2, False, None)


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("cpp", "struct alignas(16) S final : B<int> { T<1, 2> a{1, 2}, b[2] = {}; };", "S"),
        ("cpp", "struct S { S() : a(1) {} int a : 3; int f() const { return 1; } int b; };", "S"),
        ("cpp", "struct S { static int n; union { int a; }; /* int c; */ int b = f(1, 2); };", "S"),
        ("cpp", "typedef struct { int a;\n#if X\nint b;\n#endif\n} S;", "S"),
        ("cpp", "struct { int a, b; } settings;", "settings"),
        ("rust", "#[repr(C)] struct S<T> { #[size(4)] pub a: m::V<T, U>, b: [f32; 2] }", "S"),
        ("csharp", "struct S { [FieldOffset(0)] int a; const int N = 1; int P => 2; int b; }", "S"),
    ],
)
def test_the_scan_finds_the_data_members(language, text, name):
    (struct,) = scan_file("file", text, language).structs
    assert (struct.place.name, struct.members) == (name, ("a", "b"))
