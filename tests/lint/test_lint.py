import re

import pytest

import shaderlayout
from shaderlayout.types import Struct
from support.command import shaderlayout as run
from support.random_types import GLSL_HEADER, glsl_block, random_struct

HEALTHY = """
struct Light { vec3 position; float radius; vec3 color; float power; };
layout(std140, binding = 0) uniform Scene { mat4 view; Light lights[8]; vec3 eye; float t; };
layout(std430, binding = 1) buffer Data { uint count; float values[]; };
layout(push_constant) uniform Push { mat4 model; mat4 normal; };
"""
KEY = "struct Key { uint64_t hash; int slot; };"


def lint(text, apis=(), **options):
    header = "" if "language" in options else GLSL_HEADER
    shader = shaderlayout.parse(header + text, **{"language": "glsl", **options})
    return shaderlayout.lint(shader, apis=apis)


def labels(text, **options):
    return [each.label for each in lint(text, **options)]


def test_a_healthy_shader_has_nothing_to_say():
    assert lint(HEALTHY) == []


# Each with the shader that its help asks for.
@pytest.mark.parametrize(
    ("label", "faulty", "fixed", "options"),
    [
        ("error[bool-in-buffer]", "uniform B { bvec2 on; };", "uniform B { uvec2 on; };", {}),
        ("warning[sparse-array]", "uniform B { float w[7]; };", "uniform B { vec4 w[2]; };", {}),
        (
            "error[block-too-large]",
            "layout(push_constant) uniform B { layout(offset = 68) float a[16]; };",
            "layout(push_constant) uniform B { layout(offset = 64) float a[16]; };",
            {},
        ),
        (
            "error[block-too-large]",
            "uniform B { vec4 a[1025]; };",
            "buffer B { vec4 a[1025]; };",
            {},
        ),
        (
            "error[offset-overlap]",
            "layout(std430) buffer B { vec4 a; layout(offset = 8) float b; };",
            "layout(std430) buffer B { vec4 a; layout(offset = 16) float b; };",
            {},
        ),
        (
            "note[needs-feature]",
            "cbuffer B { float w[2]; float k; }",
            "cbuffer B { float k; float w[2]; }",
            {"language": "hlsl", "flags": "-spirv -fvk-use-dx-layout"},
        ),
        (
            "error[driver-layout]",
            "uniform B { vec4 a; };",
            "layout(std140) uniform B { vec4 a; };",
            {"opengl": True},
        ),
        (
            "error[specialized-array]",
            "layout(constant_id = 0) const int N = 2; buffer B { vec4 w[N]; vec4 k; };",
            "layout(constant_id = 0) const int N = 2; buffer B { vec4 k; vec4 w[N]; };",
            {},
        ),
        (
            "note[shared-binding]",
            "layout(binding = 1) buffer A { int a; }; layout(binding = 1) buffer B { int b; };",
            "layout(binding = 1) buffer A { int a; }; layout(binding = 2) buffer B { int b; };",
            {},
        ),
        (
            "note[apis-differ]",
            "uniform B { float a; vec2 b; };",
            "uniform B { vec2 b; float a; };",
            {},
        ),
        (
            "error[apis-differ]",
            "uniform B { vec3 a; float b; };",
            "uniform B { vec4 a; float b; };",
            {"apis": ["vulkan", "metal"]},
        ),
        (
            "warning[compilers-differ]",
            KEY + "layout(scalar) buffer B { Key key; int next; };",
            KEY + "layout(scalar) buffer B { int next; Key key; };",
            {},
        ),
        (
            "error[compilers-differ]",
            KEY + "cbuffer B { Key key; int next; }",
            KEY + "cbuffer B { int next; Key key; }",
            {"language": "hlsl", "flags": "-spirv -fvk-use-scalar-layout"},
        ),
    ],
)
def test_each_finding_has_a_reason_and_a_fix_that_works(label, faulty, fixed, options):
    [finding] = [each for each in lint(faulty, **options) if each.label == label]
    assert finding.notes and finding.help and finding.span.line
    assert label not in labels(fixed, **options)


def test_limits_are_the_apis_own():
    assert labels("cbuffer B { float4 a[4096]; }", language="hlsl") == []
    big = "@group(0) @binding(0) var<uniform> a: array<vec4f, 4097>;"
    assert labels(big, language="wgsl") == ["error[block-too-large]"]
    assert labels("cbuffer B { float4 a[4096]; }", language="hlsl", apis=["vulkan"]) != []


def test_separate_binding_spaces_do_not_collide():
    two = "layout(std140, binding = 0) uniform A { int a; };"
    two += "layout(std430, binding = 0) buffer B { int b; };"
    assert labels(two, opengl=True) == []
    registers = "cbuffer A : register(b0) { int a; } StructuredBuffer<int> b : register(t0);"
    assert labels(registers, language="hlsl") == []


@pytest.mark.parametrize("rules", ["std140", "std430"])
def test_a_new_order_saves_the_bytes_that_it_promises(rules):
    def read(struct):
        text = GLSL_HEADER + glsl_block(struct, f"layout({rules}) buffer")
        return shaderlayout.parse(text, language="glsl")

    promises = 0
    for struct in (random_struct(seed, depth=0) for seed in range(80)):
        for finding in shaderlayout.lint(read(struct)):
            if finding.code == "wasted-padding":
                after, before = map(int, re.findall(r"\b\d+\b", finding.message))
                fields = {field.name: field for field in struct.fields}
                order = [fields[name] for name in re.findall(r"`(\w+)`", finding.help)]
                sizes = [read(each).block().size for each in (struct, Struct("Block", order))]
                assert (sizes, len(order)) == ([before, after], len(fields))
                promises += 1
    assert promises >= 5


def test_a_struct_is_reported_once_and_its_runtime_array_stays_last():
    struct = "struct P { float a; vec4 b; float c; };"
    found = lint(struct + "buffer A { P a[]; }; buffer B { float x; vec4 y; float z; P b[]; };")
    helps = [each.help.partition(": ")[2] for each in found if each.code == "wasted-padding"]
    assert sorted(helps)[0] == "`b`, `a`, `c`" and all(h.endswith(("`c`", "`b`")) for h in helps)
    assert helps.count("`b`, `a`, `c`") == 1


@pytest.mark.parametrize(
    "text",
    [
        "uniform B {\nbool on; // shaderlayout: ignore[bool-in-buffer]\n};",
        "uniform B {\n/* shaderlayout: ignore[other, bool-in-buffer] */\nbool on;\n};",
        "uniform B { // shaderlayout: ignore[bool-in-buffer]\n\nbool on;\n};",
        "// shaderlayout: ignore-file[bool-in-buffer]\n\n\nuniform B {\nbool on;\n};",
    ],
)
def test_comments_silence(text):
    assert labels(text) == []
    assert labels(text.replace("bool-in-buffer", "sparse-array")) == ["error[bool-in-buffer]"]


def test_a_comment_after_a_member_leaves_the_next_one_alone():
    [finding] = lint("uniform B {\nbool a; // shaderlayout: ignore[bool-in-buffer]\nbool b;\n};")
    assert "`B.b`" in finding.message


def test_the_command(tmp_path):
    (tmp_path / "shaders").mkdir()
    texts = {
        "good": HEALTHY,
        "advice": "uniform B { float w[8]; };",
        "bad": "uniform B { bool b; };",
    }
    for name, text in texts.items():
        (tmp_path / f"shaders/{name}.comp").write_text(GLSL_HEADER + text)
    assert run("lint", "shaders/good.comp")[:2] == (0, b"nothing found in 1 file\n")
    assert [run("lint", "shaders/advice.comp", *flag).status for flag in ([], ["--strict"])] == [
        0,
        1,
    ]
    assert run("lint", "shaders", "--ignore", "bool-in-buffer").status == 0
    files = run("lint", "shaders", "--json").json["files"]
    assert [each["code"] for each in files[1]["diagnostics"]] == ["bool-in-buffer"]
    assert (
        "::error file=shaders/bad.comp,line=4" in run("lint", "shaders", "--format", "github").out
    )
    assert len(run("lint", "shaders", "--format", "sarif").json["runs"][0]["results"]) == 3
    assert (run("lint").status, run("lint", "shaders", "absent.comp").status) == (2, 2)
    assert run("lint", "shaders", "--apis", "vulcan").status == 2

    (tmp_path / "shaderlayout.toml").write_text('[lint]\nfiles = ["shaders"]')
    assert run("lint").status == 1
    (tmp_path / "shaderlayout.toml").write_text(
        '[lint]\nfiles = ["shaders"]\nignore = ["bool-in-buffer"]'
    )
    assert run("lint").status == 0


@pytest.mark.parametrize("opengl", [True, False])
def test_a_drivers_layout_is_reported_once(opengl):
    assert labels("layout(shared) uniform B { vec4 a; };", opengl=opengl) == [
        "error[driver-layout]"
    ]
