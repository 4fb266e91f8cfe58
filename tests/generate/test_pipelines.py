"""Which stages `--api` takes for a pipeline, the user's choices, and what is refused."""

import re
from pathlib import Path

import pytest

import shaderlayout
from support.command import shaderlayout as command

VERTEX = """#version 450
    #include "camera.glsl"
    layout(location = 0) in vec3 at;
    layout(location = 1) in vec4 tint;
    void main() { gl_Position = camera.view * vec4(at, 1) + tint; }"""
FRAGMENT = """#version 450
    #include "camera.glsl"
    layout(set = 2, binding = 1) uniform sampler2D albedo;
    void main() { gl_FragDepth = camera.view[0].x + texture(albedo, vec2(0)).x; }"""
MODULE = """
    struct Instance { @location(4) shift: vec2f, @location(5) scale: f32 }
    @group(0) @binding(0) var<uniform> time: f32;
    @group(0) @binding(1) var<storage, read_write> state: array<u32>;
    @vertex fn vs(@location(0) at: vec2f, instance: Instance) -> @builtin(position) vec4f {
        return vec4f(time);
    }
    @fragment fn plain() {}
    @fragment fn wire() { _ = time; }
    @compute @workgroup_size(8) fn clear() { state[0] = 0; }
    @compute @workgroup_size(64) fn advance() { state[0] = u32(time); }"""
VULKAN = ("--to", "c", "--api", "vulkan")


@pytest.fixture(autouse=True)
def _shaders():
    Path("camera.glsl").write_text("layout(binding = 0) uniform Camera { mat4 view; } camera;")
    for name, text in {"lit.vert": VERTEX, "lit.frag": FRAGMENT, "sky.frag": FRAGMENT}.items():
        Path(name).write_text(text)


def pipelines_in(text):
    return dict(re.findall(r"// The pipeline `(.*)`: (.*)", text))


def test_files_that_are_named_alike_share_a_layout():
    outcome = command("generate", ".", *VULKAN)
    assert pipelines_in(outcome.out) == {
        "lit": "lit.vert:main, lit.frag:main",
        "sky": "sky.frag:main",
    }
    assert (
        "VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, NULL},  // Camera"
        in outcome.out
    )
    assert "warning[missing-stage]" in outcome.err and "`sky`" in outcome.err


@pytest.mark.parametrize(
    ("vertex", "pixel", "name"),
    [
        ("LitVertexShader", "LitPixelShader", "Lit"),
        ("BlendHDRVS", "BlendHDRPS", "BlendHDR"),
        ("vs_lit", "ps_lit", "lit"),
        ("VertexColor_vs", "VertexColor_ps", "VertexColor"),
        ("VertexShader", "PixelShader", "water"),
        ("vert", "frag", "water"),
    ],
)
def test_the_word_for_a_stage_is_no_part_of_a_files_name(vertex, pixel, name):
    Path("water").mkdir()
    Path(f"water/{vertex}.hlsl").write_text("float4 main() : SV_Position { return 0; }")
    Path(f"water/{pixel}.hlsl").write_text("float4 main() : SV_Target { return 0; }")
    outcome = command("generate", "water", "--to", "c", "--api", "direct3d")
    assert list(pipelines_in(outcome.out)) == [name] and "missing-stage" not in outcome.err


def test_the_immediate_size_holds_the_whole_type():
    """WebGPU's "validating GPUProgrammableStage" asks for `SizeOf` of the variable's type."""
    text = """struct Push { tint: vec4f, count: u32 }
        var<immediate> push: Push;
        @compute @workgroup_size(1) fn main() { _ = push.count; }"""
    shader = shaderlayout.parse(text, path="k.wgsl")
    assert "K_IMMEDIATE_SIZE: u32 = 32;" in shaderlayout.generate(shader, "rust", api="wgpu")
    assert shaderlayout.link(shader).push_constants[0].size == 32


def test_named_stages_leave_the_groups_and_need_not_be_inputs():
    named = ("--pipeline", "night=sky.frag,lit.vert", "-o", "out.h", "--depfile", "out.d")
    assert command("generate", "sky.frag", *VULKAN, *named) == (0, b"", "")
    assert pipelines_in(Path("out.h").read_text()) == {"night": "lit.vert:main, sky.frag:main"}
    assert "lit.vert" in Path("out.d").read_text()
    assert command("generate", "sky.frag", *VULKAN, *named, "--check").status == 0
    Path("lit.vert").write_text(VERTEX.replace("location = 1", "location = 2"))
    assert command("generate", "sky.frag", *VULKAN, *named, "--check").status == 1


def test_a_shared_vertex_stage_stays_with_its_namesake():
    text = command("generate", ".", *VULKAN, "--pipeline", "lit=lit.vert,sky.frag").out
    assert pipelines_in(text) == {
        "lit": "lit.vert:main, sky.frag:main",
        "lit_2": "lit.vert:main, lit.frag:main",
    }


def test_stages_that_do_not_fit_are_an_error_only_if_the_user_named_them():
    text = "#version 450\nlayout(location = 2) in float fog; void main() { gl_FragDepth = fog; }"
    Path("lit.frag").write_text(text)
    guessed = command("generate", ".", *VULKAN)
    assert guessed.status == 0 and "warning[missing-output]" in guessed.err
    named = command("generate", ".", *VULKAN, "--pipeline", "lit=lit.vert,lit.frag")
    assert named.status == 2 and "error[missing-output]" in named.err


def test_a_named_stage_must_give_the_same_structs_under_every_reading():
    text = """struct S { float a; float3 b; float4 c; }; [[vk::binding(0)]] RWStructuredBuffer<S> s;
        [numthreads(1, 1, 1)] void main() { s[0].a = 1; }"""
    kernel = shaderlayout.parse(text, path="k.hlsl")
    with pytest.raises(shaderlayout.Error) as caught:
        shaderlayout.generate([], "c", api="vulkan", pipelines={"k": [kernel]})
    assert caught.value.code == "ambiguous-reading"


def test_hlsl_beside_glsl_is_not_packed_for_direct3d():
    Path("lit.frag").unlink()
    text = "cbuffer B : register(b1) { float2x2 m; }; float4 ps() : SV_Target { return m[0][0]; }"
    Path("lit_ps.hlsl").write_text(text)
    assert "-spirv" in command("generate", "lit.vert", "lit_ps.hlsl", *VULKAN).err
    Path("a.toml").write_text('[[settings]]\nfiles = ["*.hlsl"]\nshader-flags = ["-spirv"]')
    outcome = command("generate", "lit.vert", "lit_ps.hlsl", *VULKAN, "--config", "a.toml")
    assert pipelines_in(outcome.out) == {"lit": "lit.vert:main, lit_ps.hlsl:ps"}, outcome.err


def test_a_block_alone_has_no_pipeline():
    outcome = command("generate", "lit.vert:Camera", *VULKAN)
    assert outcome.status == 0 and "there is no pipeline" in outcome.err


def test_skipping_and_patterns():
    outcome = command("generate", ".", *VULKAN, "--skip-pipeline", "*/sky", "--per-instance", "t*")
    assert list(pipelines_in(outcome.out)) == ["lit"] and not outcome.err
    assert "offsetof(LitInstance, tint)" in outcome.out and "offsetof(LitVertex, at)" in outcome.out


def test_a_module_has_one_graphics_pipeline_and_one_for_each_kernel():
    shader = shaderlayout.parse(MODULE, path="sim.wgsl")
    text = shaderlayout.generate(shader, "typescript", api="webgpu", per_instance=["instance"])
    assert list(pipelines_in(text)) == ["sim", "sim_clear", "sim_advance"]
    assert 'SIM_FRAGMENT_WIRE_ENTRY_POINT = "wire"' in text
    assert re.search(r"class SimInstance {\s+static readonly byteLength = 12", text)


def test_vertex_structs_take_no_name_from_the_shader_or_each_other():
    text = """struct SimLowVertex { a: vec4f }
        @group(0) @binding(0) var<storage> all: array<SimLowVertex>;
        @vertex fn low(@location(0) a: vec2f) -> @builtin(position) vec4f { return all[0].a; }
        @vertex fn high(@location(0) a: vec3f) -> @builtin(position) vec4f { return all[0].a; }
        @fragment fn shade() {}"""
    header = shaderlayout.generate(shaderlayout.parse(text, path="sim.wgsl"), "c", api="vulkan")
    sizes = dict(re.findall(r"sizeof\((\w+)\) == (\d+)", header))
    assert sizes == {"SimLowVertex": "16", "SimLowVertexData": "8", "SimHighVertex": "12"}


def test_namesakes_gain_their_folders_unless_there_are_modules():
    for folder in ("day", "night"):
        Path(folder).mkdir()
        Path(folder, "step.comp").write_text("#version 450\nvoid main() {}")
    flat = command("generate", "day", "night", *VULKAN)
    assert list(pipelines_in(flat.out)) == ["step_day", "step_night"] and not flat.err
    assert (
        "NIGHT_STEP_PIPELINE_LAYOUT"
        in command("generate", "day", "night", *VULKAN, "--modules").out
    )


def test_flags_configuration_and_python_agree():
    Path("shaderlayout.toml").write_text("""[[link]]
        name = "glow"
        stages = ["lit.vert", "lit.frag"]
        per-instance = ["tint"]
        vertex-format = { tint = "unorm8x4" }
        dynamic = ["camera"]
        unfilterable = ["albedo"]""")
    flags = "--per-instance tint --vertex-format glow:tint=unorm8x4 --dynamic Camera".split()
    files = ["lit.vert", "lit.frag"]
    text = command("generate", *files, *VULKAN, "--pipeline", "glow=lit.vert,lit.frag", *flags).out
    assert "UNIFORM_BUFFER_DYNAMIC" in text and "1, VK_FORMAT_R8G8B8A8_UNORM" in text
    assert command("generate", *files, *VULKAN, "--config", "shaderlayout.toml").out == text
    assert text == shaderlayout.generate(
        map(shaderlayout.load, files),
        "c",
        api="vulkan",
        pipelines={"glow": files},
        per_instance=["tint"],
        vertex_formats={"tint": "unorm8x4"},
        dynamic=["camera"],
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--to c --dynamic camera", "`--dynamic` needs `--api`"),
        ("--to rust --api vulkan", "choose `wgpu`"),
        ("--to c --api vulkan --dynamic camra", "did you mean `camera`"),
        ("--to c --api vulkan --dynamic albedo", "not a buffer in any pipeline"),
        ("--to c --api vulkan --per-instance sky:at", "not a vertex input"),
        ("--to c --api vulkan --vertex-format at=uint8x4", "lit.vert:3"),
        ("--to c --api vulkan --array-length maps=0", "positive 32-bit length"),
        ("--to c --api vulkan --root-constants camera", "means nothing for `vulkan`"),
        ("--to c --api vulkan --pipeline lit.vert", "takes NAME=STAGE"),
        ("--to c --api vulkan --pipeline a=lit.frag,sky.frag", "two fragment stages"),
        ("--to c --api vulkan --opengl", "was read for OpenGL"),
        ("--to c --api direct3d", "was not read for Direct3D"),
        ("--to rust --api wgpu", "lit.frag:3"),
        ("--to c --api vulkan --skip-pipeline skye", "did you mean `sky`"),
        ("--to glsl --modules", "means nothing for `glsl`"),
    ],
)
def test_bad_requests(flags, message):
    outcome = command("generate", ".", *flags.split())
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("layout(binding = 0) uniform sampler2D t;", "no one layout serves the pipeline `lit`"),
        ("layout(binding = 1) uniform sampler2D t[];", "--array-length t=1024"),
        ("layout(set = 4000000, binding = 1) uniform sampler2D t;", "at most 64 sets"),
    ],
)
def test_what_no_layout_can_say(declaration, message):
    extension = "#extension GL_EXT_nonuniform_qualifier : require"
    Path("lit.frag").write_text(f"#version 450\n{extension}\n{declaration}\nvoid main() {{ t; }}")
    outcome = command("generate", ".", *VULKAN)
    assert outcome.status == 2 and message in outcome.err and "lit.frag:3" in outcome.err


@pytest.mark.parametrize(
    ("target", "api", "output"),
    [
        ("rust", "wgpu", "a.rs"),
        ("c", "vulkan", "a.c"),
        ("cpp", "vulkan", "a.hpp"),
        ("cpp", "direct3d", "a.hpp"),
    ],
)
def test_check_passes_the_vertex_structs_with_their_tables(target, api, output):
    Path("mesh.hlsl").write_text("""
        [shader("vertex")] float4 vs(float3 at : POSITION, float4 tint : COLOR, float3 n : NORMAL,
            uint2 joints : JOINTS, float2 uv : UV, float4x3 model : MODEL) : SV_Position
            { return 0; }
        [shader("pixel")] void ps() {}""")
    reading = ["--direct3d" if api == "direct3d" else "-spirv"]
    formats = "tint=unorm8x4 n=unorm10-10-10-2 joints=uint8x2 uv=float16x2".split()
    flags = ["--per-instance", "model", *(f"--vertex-format={each}" for each in formats), *reading]
    assert (
        command("generate", "mesh.hlsl", "--to", target, "--api", api, "-o", output, *flags).status
        == 0
    )
    for struct in ("MeshVertex", "MeshInstance"):
        outcome = command("check", "mesh.hlsl:vs", f"{output}:{struct}", "--strict", *reading)
        assert outcome.status == 0 and "[attribute-table]" in outcome.out + outcome.err, outcome
