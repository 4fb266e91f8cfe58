"""Generated Direct3D code compiles, and DXC accepts its root signature for the shaders."""

import random

import pytest

import shaderlayout
from generate.cases import ROUNDS
from generate.compilers import HOSTS, compile_c, need_header, run_built
from support.command import shaderlayout as command
from support.dxc import compile_hlsl
from support.tools import run_tool

HEADERS = ("-isystem/usr/include/directx", "-isystem/usr/include/wsl/stubs")
ADAPTER = ("--include", "<wsl/winadapter.h>")
# A register's letter, how many it takes, a declaration, and an expression that reads a float.
BINDINGS = [
    ("b", 1, "cbuffer @ : # { float3 @_a; float2 @_b; }", "@_b.y"),
    ("t", 1, "StructuredBuffer<float> @ : #;", "@[0]"),
    ("t", 1, "ByteAddressBuffer @ : #;", "@.Load(0)"),
    ("u", 1, "RWStructuredBuffer<float> @ : #;", "@[0]"),
    ("t", 3, "Texture2D @[3] : #;", "@[2].Load(0).x"),
    ("t", None, "Texture2D @[] : #;", "@[5].Load(0).x"),
    ("u", 1, "RWTexture2D<float> @ : #;", "@[int2(0, 0)]"),
    ("s", 1, "SamplerState @ : #;", "image.SampleLevel(@, 0, 0).x"),
]
SIGNATURES = {
    "vs": "float4 main(float3 at : POSITION, float4x4 m : M, uint i : SV_VertexID) : SV_Position",
    "gs": "[maxvertexcount(1)] void main(point P i[1], inout PointStream<P> o)",
    "ps": "float4 main() : SV_Target",
}


def write_random_pipeline(folder, name, rng):
    """Stages share some declarations, and put their own on the same registers. Returns flags."""
    flags, shared = [], [rng.choice(BINDINGS) for _ in range(4)]
    for stage, signature in SIGNATURES.items():
        lines = ["struct P { float4 p : SV_Position; }; Texture2D image : register(t0, space9);"]
        terms = ["0"]
        for at, kind in enumerate(shared):
            is_own = rng.random() < 0.3
            own = f"{stage}{at}" if is_own else f"r{at}"
            letter, count, declaration, term = rng.choice(BINDINGS) if is_own else kind
            register = f"register({letter}{4 * at}, space{at % 2 if count else 2 + at})"
            lines.append(declaration.replace("@", own).replace("#", register))
            terms.append(term.replace("@", own))
            if "uffer" in declaration and rng.random() < 0.5:
                option = rng.choice(
                    ["--dynamic", "--root-constants"] if letter == "b" else ["--dynamic"]
                )
                flags += [option, f"{name}:{own}"]
        total = " + ".join(terms)
        body = f"P v; v.p = {total}; o.Append(v);" if stage == "gs" else f"return {total};"
        (folder / f"{name}_{stage}.hlsl").write_text(
            "\n".join([*lines, f"{signature} {{ {body} }}"])
        )
    return flags


@pytest.fixture(scope="module")
def pipelines(tmp_path_factory):
    need_header("directx/d3d12.h")
    folder, rng = tmp_path_factory.mktemp("direct3d"), random.Random(3)
    names = [f"p{at}" for at in range(2 * ROUNDS)]
    return folder, names, [f for name in names for f in write_random_pipeline(folder, name, rng)]


def printed_signatures(pipelines, compiler, language):
    folder, names, flags = pipelines
    outcome = command("generate", folder, "--to", language, "--api", "direct3d", *ADAPTER, *flags)
    assert outcome.status == 0, outcome.err
    scope = "using namespace shaders;" if language == "cpp" else ""
    calls = " ".join(f"print({name.upper()}_ROOT_SIGNATURE);" for name in names)
    code = f'#include "{HOSTS}/direct3d.c"\n{scope}\nint main(void) {{ {calls} }}'
    compile_c(folder, compiler, language, outcome.out, code, *HEADERS)
    return run_built(folder).splitlines()


def test_c_and_cpp_have_the_same_signatures(pipelines):
    compilers = [("gcc", "c"), ("clang", "c"), ("g++", "cpp"), ("clang++", "cpp")]
    first, *others = (printed_signatures(pipelines, *each) for each in compilers)
    assert others == [first] * 3
    assert all(word in "".join(first) for word in ("RootConstants", "unbounded", "GEOMETRY", "ALL"))


def test_dxc_accepts_each_signature(pipelines, tmp_path):
    folder, names, _ = pipelines
    for name, signature in zip(names, printed_signatures(pipelines, "gcc", "c"), strict=True):
        for stage in SIGNATURES:
            text = (folder / f"{name}_{stage}.hlsl").read_text()
            text = f'#define RS "{signature}"\n{text}'
            compile_hlsl(tmp_path, "a.hlsl", text, f"-T{stage}_6_0", "-rootsig-define", "RS")


SCENE = """
    cbuffer Camera : register(b0) { float near; float far; float small; };
    cbuffer Draw : register(b1) { uint id; };
    Texture2D first : register(t0); Texture2D others[2] : register(t1);
    Texture2D last : register(t3);
    [shader("vertex")] float4 vs(float3 at : POSITION, float4 tint : COLOR2, float3x2 m : MODEL1)
        : SV_Position { return near + id; }
    [shader("pixel")] float4 ps() : SV_Target
        { return far + first.Load(0) + others[1].Load(0) + last.Load(0); }
"""


def scene_header(**options):
    return shaderlayout.generate(
        shaderlayout.parse(SCENE, path="scene.hlsl", direct3d=True),
        "cpp",
        api="direct3d",
        root_constants=["Draw"],
        per_instance=["m"],
        vertex_formats={"tint": "unorm8x4"},
        **options,
    )


def test_indices_and_input_elements(tmp_path):
    need_header("directx/d3d12.h")
    code = """using namespace scene_hlsl;
        static_assert(SCENE_DRAW_PARAMETER == 0 && SCENE_CAMERA_PARAMETER == 1);
        static_assert(SCENE_LAST_PARAMETER == 2 && SCENE_LAST_TABLE_OFFSET == 3);
        static_assert(sizeof(SceneVertex) == 16 && sizeof(SceneInstance) == 24);
        constexpr auto tint = SCENE_VERTEX_INPUT.pInputElementDescs[1];
        constexpr auto m = SCENE_VERTEX_ELEMENTS[3];
        static_assert(tint.SemanticName[0] == 'C' && !tint.SemanticName[5]);
        static_assert(tint.SemanticIndex == 2);
        static_assert(tint.Format == DXGI_FORMAT_R8G8B8A8_UNORM && tint.AlignedByteOffset == 12);
        static_assert(SCENE_VERTEX_INPUT.NumElements == 4);
        static_assert(m.SemanticIndex == 2 && m.InputSlot == 1);
        static_assert(m.Format == DXGI_FORMAT_R32G32B32_FLOAT && m.AlignedByteOffset == 12);
        static_assert(m.InstanceDataStepRate == 1 && tint.InstanceDataStepRate == 0);"""
    compile_c(tmp_path, "g++", "cpp", scene_header(includes=ADAPTER[1:]), code, *HEADERS, "-c")


def test_names_avoid_the_macros_of_windows(tmp_path):
    target = "--target=x86_64-w64-mingw32"
    need_header("d3d12.h", "clang", target)
    # MinGW's own C++ library is not installed, and these two headers are all that is needed of it.
    (tmp_path / "cstddef").write_text("#include <stddef.h>\n")
    (tmp_path / "cstdint").write_text(
        "#include <stdint.h>\nnamespace std { using ::uint8_t; using ::uint32_t; }\n"
    )
    (tmp_path / "a.cpp").write_text(
        f"{scene_header()}\nauto far_plane = &scene_hlsl::Camera::far_;"
    )
    run_tool("clang", target, "-std=c++17", "-fsyntax-only", "-I.", "a.cpp", cwd=tmp_path)


def test_a_stated_root_signature_is_not_replaced():
    text = """RWBuffer<uint> b : register(u0);
        [RootSignature("DescriptorTable(UAV(u0))")]
        [numthreads(1, 1, 1)] void main() { b[0] = 1; }"""
    shader = shaderlayout.parse(text, path="k.hlsl", direct3d=True)
    header = shaderlayout.generate(shader, "c", api="direct3d")
    assert "from the shader's bytecode" in header and "K_ROOT_SIGNATURE" not in header


@pytest.mark.parametrize(("compiler", "language"), [("gcc", "c"), ("clang++", "cpp")])
def test_the_flags_allow_the_heaps_that_the_code_indexes(tmp_path, compiler, language):
    need_header("directx/d3d12.h")
    text = """
        Texture2D image() { return ResourceDescriptorHeap[0]; }
        [shader("vertex")] float4 vs(float2 at : AT) : SV_Position { return image().Load(0); }
        [shader("pixel")] void ps() {}
        [shader("compute")] [numthreads(1, 1, 1)]
        void blur() { SamplerState s = SamplerDescriptorHeap[1]; }"""
    shader = shaderlayout.parse(text, path="k.hlsl", direct3d=True)
    header = shaderlayout.generate(shader, language, api="direct3d", includes=ADAPTER[1:])
    scope = "using namespace k_hlsl;" if language == "cpp" else ""
    wrong = "K_ROOT_SIGNATURE.Flags != 0x401 || K_BLUR_ROOT_SIGNATURE.Flags != 0x800"
    code = f"{scope} int main(void) {{ return {wrong}; }}"
    compile_c(tmp_path, compiler, language, header, code, *HEADERS)
    run_built(tmp_path)


def test_what_no_root_signature_holds():
    def refusal(declarations, value, **options):
        text = f"{declarations} [numthreads(1, 1, 1)] void main() {{ o[0] = {value}; }}"
        shader = shaderlayout.parse(text, path="k.hlsl", direct3d=True)
        with pytest.raises(shaderlayout.Error) as caught:
            shaderlayout.generate(shader, "c", api="direct3d", **options)
        return str(caught.value)

    output = "RWBuffer<float> o : register(u0);"
    large = f"{output} cbuffer C : register(b0) {{ float4 v[17]; }};"
    assert "64 32-bit words" in refusal(large, "v[16].x", root_constants=["C"])
    crossing = f"{output} Buffer<float> a[2] : register(t0); Buffer<float> b : register(t1);"
    assert "overlaps the registers" in refusal(crossing, "a[1][0] + b[0]")


@pytest.mark.parametrize(
    ("declaration", "use", "parameter", "is_allowed"),
    [
        ("AppendStructuredBuffer<uint> it : register(u1)", "it.Append(1)", "UAV(u1)", False),
        ("RWStructuredBuffer<uint> it : register(u1)", "it.IncrementCounter()", "UAV(u1)", False),
        ("RWStructuredBuffer<uint> it : register(u1)", "it[0] = 1", "UAV(u1)", True),
        ("tbuffer it : register(t0) { uint x; }", "result[0] = x", "SRV(t0)", False),
        (
            "RaytracingAccelerationStructure it : register(t0)",
            "RayQuery<0> q; q.TraceRayInline(it, 0, 1, (RayDesc)0); result[0] = q.Proceed()",
            "SRV(t0)",
            True,
        ),
    ],
)
def test_a_root_descriptor_is_only_what_dxc_allows(
    declaration, use, parameter, is_allowed, tmp_path
):
    text = f"""RWStructuredBuffer<uint> result : register(u0); {declaration};
        [numthreads(1, 1, 1)] void main() {{ {use}; }}"""
    (path := tmp_path / "k.hlsl").write_text(text)
    outcome = command("generate", path, "--to", "c", "--api", "direct3d", "--dynamic", "it")
    assert (f"PARAMETER_TYPE_{parameter[:3]}" in outcome.out) == is_allowed
    assert ("cannot be a root descriptor" in outcome.err) != is_allowed
    flags = ("-T", "cs_6_5", f'-DRS="UAV(u0), {parameter}"', "-rootsig-define", "RS")
    assert (run_tool("dxc", path, *flags, check=False).returncode == 0) == is_allowed


@pytest.mark.parametrize(
    ("api", "name"), [("direct3d", "D3D12_DRAW_ARGUMENTS"), ("vulkan", "VkDrawIndirectCommand")]
)
def test_a_struct_may_be_named_like_one_of_the_api(api, name, tmp_path):
    need_header("directx/d3d12.h" if api == "direct3d" else "vulkan/vulkan_core.h")
    text = f"""struct {name} {{ uint vertices, instances, first, firstInstance; }};
        RWStructuredBuffer<{name}> draws : register(u0);
        [numthreads(1, 1, 1)] void main() {{ draws[0].first = 1; }}"""
    flags, includes = ("", ADAPTER[1:]) if api == "direct3d" else ("-spirv", ())
    shader = shaderlayout.parse(text, path="k.hlsl", flags=flags)
    header = shaderlayout.generate(shader, "c", api=api, includes=includes)
    compile_c(tmp_path, "gcc", "c", header, f"{name} theirs; {name}_ ours;", *HEADERS, "-c")
