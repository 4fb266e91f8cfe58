"""HLSL whose target, profile or compiler no flag gives."""

import pickle

import pytest

import shaderlayout
from shaderlayout import Error, check, generate, link, load, parse, save
from support.checking import write
from support.command import shaderlayout as command
from support.decorations import stated_blocks
from support.dxc import compile_hlsl
from support.reading import codes, hlsl, offsets
from support.tools import run_tool
from targets.unsettled import floats, is_settled, refusal

BOID = "struct Boid { float3 at; float3 speed; };\n"
FLOCK = BOID + (
    "[[vk::binding(0)]] RWStructuredBuffer<Boid> boids : register(u0);\n"
    "[[vk::binding(1)]] cbuffer Step : register(b1) { float3 wind; float time; };\n"
)
TIGHT = floats(24, at=(0, 3), speed=(12, 3))
PADDED = floats(32, at=(0, 3), speed=(16, 3))


@pytest.mark.parametrize(
    ("sign", "flags"),
    [
        ("[[vk::binding(3)]] Texture2D t;", ""),
        ("uint f() { return vk::RawBufferLoad<uint>(0); }", ""),
        ("SubpassInput<float4> previous;", ""),
        ("#ifdef __spirv__\n#endif", ""),
        ("#if __SPIRV_MAJOR_VERSION__ > 0\n#endif", ""),
        ("", "-fspv-target-env=vulkan1.2"),
    ],
)
def test_a_sign_of_vulkan_leaves_the_target_open(sign, flags):
    text = f"{sign}\n{BOID}StructuredBuffer<Boid> boids;"
    shader = hlsl(text, flags)
    assert (shader.api, codes(shader)) == ("direct3d", ["assumed-target"])
    found = refusal(shader.block().pack, [])
    assert "`-spirv`" in found.help and "`direct3d=True`" in found.help
    assert found.notes[1] == "with `-spirv`, `boids.speed` has offset 16, not 12"
    assert hlsl(text, flags, direct3d=True).block().size_for(1) == 24
    assert hlsl(text, f"{flags} -spirv", direct3d=True).block().size_for(1) == 32


def test_no_sign_is_no_doubt():
    shader = hlsl(f"#if 0\n[[vk::binding(0)]]\n#endif\n{BOID}StructuredBuffer<Boid> vk;")
    assert codes(shader) == [] and check(shader.struct("Boid"), TIGHT).ok


@pytest.mark.parametrize("host", [TIGHT, PADDED])
def test_a_host_that_suits_one_target_gets_no_verdict(host):
    path = write("a.hlsl", FLOCK)
    for subject in (f"{path}:Boid", load(path).blocks["boids"], load(path).struct("Boid")):
        refusal(check, subject, host)
    assert check(f"{path}:Boid", host, direct3d=True).ok == (host is TIGHT)
    assert check(f"{path}:Boid", host, flags="-spirv").ok == (host is PADDED)


def test_a_host_that_suits_none_is_a_mismatch():
    path, host = write("a.hlsl", FLOCK), floats(36, at=(0, 3), speed=(20, 3))
    assert not check(f"{path}:Boid", host).ok
    assert not check(load(path).blocks["boids"], host).ok


def test_a_block_that_the_target_does_not_touch_passes_with_no_warning():
    path = write("a.hlsl", FLOCK)
    result = check(f"{path}:Step", floats(16, wind=(0, 3), time=12))
    assert (result.ok, result.diagnostics) == (True, ())
    assert len(load(path).blocks["Step"].pack({"wind": (1, 2, 3), "time": 4})) == 16
    outcome = command("generate", f"{path}:Step", "--to", "c")
    assert (outcome.status, outcome.err) == (0, "")


def test_every_command_that_needs_the_bytes_refuses():
    path, dump = write("a.hlsl", FLOCK), write("a.bin", "\0" * 96)
    for words in (["generate", path, "--to", "c"], ["decode", f"{path}:boids", dump]):
        outcome = command(*words)
        assert (outcome.status, outcome.out) == (2, "") and "ambiguous-reading" in outcome.err
        assert command(*words, "--direct3d").status == 0
    assert command("show", path).status == 0
    block = load(path).blocks["boids"]
    refusal(lambda: block.element_dtype)
    refusal(block.view, bytearray(96))
    refusal(block.size_for, 2)
    refusal(generate, block, "c")
    assert block.with_rules("scalar").size_for(2) == 48


def test_a_binding_that_differs_stops_generate_but_not_pack():
    shader = hlsl("[[vk::binding(4, 1)]] cbuffer B : register(b0) { float4 a; };")
    assert "another binding" in refusal(generate, shader, "c").notes[1]
    assert is_settled(shader.block())


def test_a_push_constant_is_not_taken_for_a_global():
    path = write("a.hlsl", "struct S { float a[2]; }; [[vk::push_constant]] S pushed;")
    refusal(check, f"{path}:pushed", floats(8, a=(0, 2)))
    assert not is_settled(load(path).block())


def test_a_target_that_does_not_compile_is_not_open():
    text = f"#ifdef __spirv__\n#error Direct3D only\n#endif\n{BOID}StructuredBuffer<Boid> b;"
    assert is_settled(hlsl(text).block())
    assert not is_settled(hlsl(text.replace("#error Direct3D only", '#include "vk.h"')).block())


def test_saving_keeps_the_doubt():
    save(load(write("a.hlsl", FLOCK)), "a.json")
    shader = load("a.json", direct3d=True)
    assert "save it again" in refusal(shader.blocks["boids"].pack, []).notes[-1]
    assert is_settled(shader.blocks["Step"])
    refusal(check, "a.json:Boid", TIGHT)
    assert is_settled(load("a.json", rules="scalar").blocks["boids"])


def test_two_shaders_are_read_for_one_target():
    assert check(f"{write('a.hlsl', FLOCK)}:Boid", f"{write('b.hlsl', FLOCK)}:Boid").ok


def test_one_stage_s_sign_counts_for_the_whole_pipeline():
    vertex = write(
        "a.hlsl",
        "struct V { float4 at : SV_Position; [[vk::location(1)]] float2 uv : UV; };\n"
        "V main() { return (V)0; }",
    )
    pixel = "float4 main(float4 at : SV_Position, %s float2 uv : UV) : SV_Target { return uv.x; }"
    assert link(vertex, write("b.hlsl", pixel % "[[vk::location(1)]]")).ok
    assert "-spirv" in refusal(link, vertex, write("b.hlsl", pixel % "")).help
    assert link(vertex, "b.hlsl", direct3d=True).ok
    assert not link(vertex, "b.hlsl", flags="-spirv").ok


def test_vertex_inputs_that_depend_on_the_target():
    text = """
        float4 main(float4 at : POSITION
        #ifdef __spirv__
            , float2 uv : UV
        #endif
        ) : SV_Position { return at; }
    """
    for source in (hlsl(text), hlsl(text).entry_point()):
        refusal(shaderlayout.vertex_buffer, source)
        assert shaderlayout.vertex_buffer(source, ["at"]).stride == 16


def test_the_new_flags_leave_other_languages_alone():
    path = write("a.frag", "#version 450\nlayout(binding = 0) uniform B { vec3 a; };")
    assert load(path, direct3d=True, compiler="naga").language == "glsl"


CONDITIONAL = (
    "cbuffer A {{\n#if {}\nfloat4 extra;\n#endif\nfloat4 last; }}; cbuffer B {{ int b; }};"
)


def test_the_shader_model_is_at_least_6():
    shader = hlsl(CONDITIONAL.format("__SHADER_TARGET_MAJOR >= 6"))
    assert (offsets(shader.blocks["A"]), codes(shader)) == ([0, 16], [])


@pytest.mark.parametrize(
    ("condition", "settling"),
    [
        ("__SHADER_TARGET_MINOR == 6", {"flags": "-T lib_6_6"}),
        ("__SHADER_TARGET_STAGE == __SHADER_STAGE_HULL", {"stage": "vertex"}),
        ("__DXC_VERSION_MINOR > 8", {"compiler": "dxc"}),
        ("defined(__spirv__) && __SHADER_TARGET_MINOR > 7", {"direct3d": True}),
    ],
)
def test_a_predefined_macro_that_no_flag_gives(condition, settling):
    text = CONDITIONAL.format(condition)
    assert [is_settled(block) for block in hlsl(text).blocks.values()] == [False, True]
    assert is_settled(hlsl(text, **settling).blocks["A"])


def test_the_only_entry_point_gives_the_stage():
    text = CONDITIONAL.format("__SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE")
    block = hlsl(f"{text}\n[numthreads(1, 1, 1)] void run() {{}}").blocks["A"]
    assert offsets(block) == [0, 16] and is_settled(block)


def test_link_reads_each_entry_point_with_its_own_stage_macro():
    text = """
        struct V {
            float4 at : SV_Position;
        #if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL
            float fog : FOG;
        #endif
        };
        V place() { return (V)0; }
        float4 shade(V v) : SV_Target { return v.fog; }
    """
    assert "missing-output" in codes(link(write("a.hlsl", text)))


def test_an_assumed_register_is_not_generated_or_linked():
    path = write(
        "a.hlsl",
        "cbuffer Off { float4 off; }; cbuffer On { float4 on; };\n"
        "float4 main() : SV_Target { return false ? off : on; }",
    )
    assert load(path).blocks["On"].binding == 1  # What `show` gives, with a warning.
    assert "ON_BINDING" not in generate(load(path), "c")
    assert {each.names: each.binding for each in link(path).bindings}["On",] is None


def test_the_generations_of_scalar_layout():
    text = "struct K { double d; int i; }; cbuffer A { K k; int n; }; cbuffer B { float b; };"
    flags = "-spirv -fvk-use-scalar-layout"
    assert [is_settled(block) for block in hlsl(text, flags).blocks.values()] == [False, True]
    for compiler in ("dxc", "dxc-1.8"):
        assert is_settled(hlsl(text, flags, compiler=compiler).blocks["A"])


@pytest.mark.parametrize(
    ("text", "flags", "later_dxc_settles"),
    [
        ("cbuffer A { float a; float2x1 m; };", "", True),
        ("struct S { double2x2 m; }; cbuffer A { S s; }; StructuredBuffer<S> fine;", "", True),
        ("cbuffer A { float4x4 m[2][2]; };", "-spirv", True),
        ("[[vk::constant_id(0)]] const int n = 1; float loose;", "-spirv", True),
        ("interface I {}; struct S : I { float x; }; StructuredBuffer<S> a;", "", False),
        ("cbuffer A { float a; [[vk::ext_decorate(35, 64)]] float b; };", "-spirv", False),
    ],
)
def test_bytes_that_dxc_may_put_elsewhere(text, flags, later_dxc_settles):
    text += "\ncbuffer Other { float other; };"
    first, *others = hlsl(text, flags).blocks.values()
    assert not is_settled(first) and all(map(is_settled, others))
    first, *_ = hlsl(text, flags, compiler="dxc").blocks.values()
    assert is_settled(first) == later_dxc_settles


MAIN = "\nfloat4 main() : SV_Target { return last; }"


def test_groupshared_in_a_cbuffer_is_a_member(tmp_path):
    text = "cbuffer B { float first; groupshared float tile[2]; float last; };" + MAIN
    binary = compile_hlsl(tmp_path, "a.hlsl", text, "-spirv", "-T", "ps_6_0")
    assert offsets(hlsl(text, "-spirv").block()) == offsets(load(binary).block()) == [0, 16, 48]


@pytest.mark.parametrize(
    ("members", "is_alike"),
    [
        ("float a; float3 b;", True),
        ("float4x4 m; float2 a; float3 b;", True),
        ("float4 v[2];", True),
        ("float w[3];", False),  # glslang 16 puts `last` in the array's last row.
        ("float1x3 m;", False),
    ],
)
def test_hlsl_that_glslang_compiles(tmp_path, members, is_alike):
    path = write("a.frag.hlsl", f"cbuffer B : register(b0) {{ {members} float last; }};{MAIN}")
    shader = load(path, flags="-V")
    assert (shader.api, is_settled(shader.block())) == ("vulkan", is_alike)
    assert load(path, flags="-V", direct3d=True).api == "direct3d"
    if is_alike:
        run_tool("glslangValidator", "-V", "-D", "-e", "main", path, "-o", "a.spv")
        compiled = stated_blocks(tmp_path / "a.spv")["B"]
        assert offsets(shader.block()) == [offset for _, offset, _, _ in compiled]


PARTS = """struct Point { float3 at; float2 uv; };
[[vk::binding(0)]] StructuredBuffer<Point> points;
struct Inner { float2 a; float b; };
[[vk::binding(1)]] cbuffer Frame { float4 tint; float2x2 turn; Inner inner; float last; };"""


@pytest.mark.parametrize(
    ("block", "path"),
    [
        *(("points", each) for each in ("[1]", "[1].at", "[1].uv.x")),
        *(("Frame", each) for each in ("tint", "turn", "turn[0, 1]", "inner", "inner.b", "last")),
    ],
)
def test_a_part_of_a_block_packs_only_if_every_target_has_the_same_bytes(block, path):
    def filled(place):
        """The buffer after a program has written one part of it."""
        value = place.layout.unpack(bytes(range(64)))
        return place.layout.pack(value, bytearray(128), place.offset), place.layout.size

    flags = ({"direct3d": True}, {"flags": "-spirv"})
    first, second = (filled(parse(PARTS, **each).blocks[block].locate(path)) for each in flags)
    place = parse(PARTS).blocks[block].locate(path)
    if first == second:
        assert filled(place) == first
        return
    for each in (place, pickle.loads(pickle.dumps(place))):
        with pytest.raises(Error, match="depends on how the shader is compiled"):
            filled(each)


def test_the_members_of_an_open_block_refuse_as_its_places_do():
    frame = parse(PARTS).blocks["Frame"]
    tint, *_, last = frame.members
    assert len(tint.layout.pack((1, 1, 1, 1))) == 16
    for layout in (last.layout, frame.at_byte(last.offset).layout):
        with pytest.raises(Error, match="depends on how"):
            layout.pack(1.0)
