"""Root signatures: reading them, and holding shaders against them as DXC does."""

import random
import re

import pytest

import shaderlayout
from hlsl.dxc_answers import SEEDS, dxc_answer
from hlsl.random_root_signatures import constant_reader, signed_shader
from support.command import shaderlayout as command
from support.dxc import dxil_listing
from support.pipelines import findings
from support.tools import run_tool

pytestmark = pytest.mark.filterwarnings("ignore::shaderlayout.ShaderWarning")


def hlsl(text, flags=()):
    return shaderlayout.parse(text, language="hlsl", flags=flags)


def linted(text, flags=()):
    found = shaderlayout.lint(hlsl(text, flags))
    return [(each.severity, each.code) for each in found if "root" in each.code]


def dxc_verdict(folder, text, flags):
    (folder / "a.hlsl").write_text(text)
    output = run_tool("dxc", folder / "a.hlsl", *flags, "-Fo", folder / "a.dxil", check=False)
    if "root signature error" in output.stderr:
        return "invalid"
    assert output.returncode == 0 or "not compatible with shader" in output.stderr, output.stderr
    return "unfit" if output.returncode else "fit"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_is_that_of_dxc(seed, request, tmp_path):
    rng = random.Random(seed)
    cases = [signed_shader(rng) for _ in range(60)]
    verdicts, _ = dxc_answer(
        request.node, cases, [], lambda: [dxc_verdict(tmp_path, *each) for each in cases]
    )
    for (text, flags), verdict in zip(cases, verdicts, strict=True):
        codes = {code for severity, code in linted(text, flags) if severity == "error"}
        ours = "invalid" if "invalid-root-signature" in codes else "unfit" if codes else "fit"
        assert ours == verdict, text
        assert shaderlayout.link(hlsl(text, flags)).ok == (verdict == "fit"), text
    assert set(verdicts) == {"invalid", "unfit", "fit"}


def words_read(folder, text):
    """How many words of its one constant buffer DXC's code needs."""
    listing = dxil_listing(folder, text.replace("COUNT", "64"), "-T", "ps_6_0")
    rows = dict(re.findall(r"(%\d+) = call .*cbufferLoadLegacy.*, i32 (\d+)\)", listing))
    parts = re.findall(r"extractvalue %dx.types.CBufRet\S+ (%\d+), (\d)", listing)
    return max((4 * int(rows[row]) + int(part) + 1 for row, part in parts), default=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_root_constants_must_reach_as_far_as_dxc_reads(seed, request, tmp_path):
    rng = random.Random(seed)
    texts = [constant_reader(rng) for _ in range(30)]
    counts, _ = dxc_answer(
        request.node, texts, [], lambda: [words_read(tmp_path, each) for each in texts]
    )
    for text, count in zip(texts, counts, strict=True):
        assert linted(text.replace("COUNT", str(count))) == [], text
        if count:
            too_few = linted(text.replace("COUNT", str(count - 1)))
            assert too_few == [("error", "too-few-root-constants")], text


DRAW = """cbuffer Draw : register(b0) { float4 tint; float4 more[2]; };
Texture2D image : register(t0);
static const bool FANCY = false;
float4 pick(bool is_fancy) { if (is_fancy) return image.Load(0); return 0; }
float4 either(float x) { return x; } float4 either(int x) { return image.Load(x); }
[RootSignature("RootConstants(b0, num32BitConstants = 4)")]
float4 main(uint i : I) : SV_Target { %s return tint; }
"""


@pytest.mark.parametrize(
    "code",
    [
        "if (0) return image.Load(0);",
        "if (i && FANCY) { return more[0]; }",
        "if (!FANCY) return 0; else return more[0];",
        "return FANCY ? more[0] : 0;",
        "return pick(false);",
        "return either(1.0);",
        "float4 unused = image.Load(0);",
    ],
)
def test_an_access_that_the_compiler_may_remove_is_only_a_note(code):
    assert [severity for severity, _ in linted(DRAW % code)] == ["note"]


@pytest.mark.parametrize(
    "code",
    [
        "if (i) return image.Load(0);",
        "return pick(i);",
        "return more[i];",
        "{ int more; } return more[0];",
    ],
)
def test_an_access_under_a_condition_of_the_run_is_an_error(code):
    assert [severity for severity, _ in linted(DRAW % code)] == ["error"]


def test_a_resource_with_no_register_is_checked_only_if_its_register_is_evident():
    text = """Texture2D a[] : register(space1); Texture2D b, c;
        [RootSignature("")] float4 one() : SV_Target { return a[0].Load(0) + c.Load(0); }
        float4 two() : SV_Position { return b.Load(0); }"""
    found = [(each.severity, each.code) for each in shaderlayout.lint(hlsl(text))]
    assert found == [("error", "root-binding-missing"), ("note", "assumed-binding")]


def test_a_method_named_like_a_built_in_one_is_not_taken_for_it():
    text = """Texture2D a : register(t0), b : register(t1);
        struct Own { float4 Load(int3 at) { return b.Load(at); } };
        [RootSignature("DescriptorTable(SRV(t0))")]
        float4 main() : SV_Target { Texture2D local = a; return (local).Load(0); }"""
    assert linted(text) == []
    own = text.replace("Texture2D local = a; return (local)", "Own own; return own")
    assert linted(own) == [("error", "root-binding-missing")]


def test_vulkan_ignores_root_signatures():
    assert linted(DRAW % "return more[0];", "-spirv") == []


def test_graphics_stages_share_a_signature():
    vertex = '[RootSignature("%s")] float4 main() : SV_Position { return 0; }'
    pixel = "cbuffer C : register(b0) { float4 c; }; %s float4 main() : SV_Target { return c; }"
    hidden = hlsl(vertex % "CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)")
    assert findings(hidden, hlsl(pixel % "")) == [("error", "root-binding-hidden")]
    signed = hlsl(pixel % '[RootSignature("cbv( b0 )")]')
    assert findings(hlsl(vertex % "CBV(b0)"), signed) == []
    assert findings(hidden, signed) == [("warning", "root-signatures-differ")]


RAYS = """
GlobalRootSignature global = { "UAV(u0)" };
LocalRootSignature local = { "RootConstants(b1, " "num32BitConstants = 1)" };
TriangleHitGroup group = { "", "hit" };
SubobjectToExportsAssociation association = { "local", "group;other" };
RWStructuredBuffer<float> result : register(u0);
cbuffer Record : register(b1) { float first, second; };
cbuffer Absent : register(b2) { float absent; };
struct Payload { float x; };
[shader("raygeneration")] void start() { result[0] = %s; }
[shader("closesthit")]
void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { result[0] = %s; }
"""


@pytest.mark.parametrize(
    ("reads", "found"),
    [
        (("0", "first"), []),
        (("0", "second"), [("error", "too-few-root-constants")]),
        (("0", "absent"), [("error", "root-binding-missing")]),
        (("first", "0"), [("note", "root-binding-missing")]),
    ],
)
def test_subobjects_serve_the_exports_that_they_are_associated_with(reads, found):
    assert linted(RAYS % reads) == found


def test_more_than_64_words_are_refused():
    text = '[RootSignature("RootConstants(b0, num32BitConstants = %d), CBV(b1)")] void f() {}'
    assert (linted(text % 62), linted(text % 63)) == ([], [("error", "invalid-root-signature")])


def test_show_and_a_saved_layout_keep_a_signature(tmp_path):
    source, saved = tmp_path / "a.hlsl", tmp_path / "a.json"
    source.write_text(RAYS % ("0", "second"))
    assert command("save", source, "-o", saved).status == 0
    for path in (source, saved):
        assert "local root signature local  of hit\n  0  1 constant" in command("show", path).out
        assert "[too-few-root-constants]" in command("link", path).err
    (file,) = command("show", source, "--json").json["files"]
    assert [each["entry_points"] for each in file["root_signatures"]] == [["start", "hit"], ["hit"]]


IN_STRUCTS = """struct Maps { Texture2D color; Texture2D bump; };
struct Material { Maps maps; float4 tint; float4 shine() { return maps.bump.Load(0); } };
Material material : register(t2);
Maps sky : register(t5);
Texture2D extra : register(t7);
float4 base(Material it) { return it.maps.color.Load(0); }
[RootSignature("%s")] float4 main() : SV_Target { return %s; }"""


@pytest.mark.parametrize(
    ("value", "needed", "severity"),
    [
        ("material.maps.bump.Load(0)", "DescriptorTable(SRV(t3))", "error"),
        ("sky.color.Load(0)", "DescriptorTable(SRV(t5))", "error"),
        ("base(material)", "DescriptorTable(SRV(t2))", "error"),
        ("material.tint", "CBV(b0)", "error"),
        ("material.shine()", "DescriptorTable(SRV(t3))", "error"),
    ],
)
def test_a_resource_in_a_struct_needs_its_own_register(value, needed, severity):
    assert set(linted(IN_STRUCTS % ("", value))) == {(severity, "root-binding-missing")}
    assert ("error", "root-binding-missing") not in linted(IN_STRUCTS % (needed, value))


@pytest.mark.parametrize("operator", ["+(Sum other)", "()(int at)", "[](int at)"])
def test_a_resource_in_an_operator_may_be_used(operator):
    text = f"""Texture2D extra : register(t7);
    struct Sum {{ float4 value; float4 operator{operator} {{ return extra.Load(0); }} }};
    [RootSignature("")] float4 main() : SV_Target {{ return 0; }}"""
    assert linted(text) == [("note", "root-binding-missing")]


MEMBERS = """Texture2D extra : register(t0);
struct Plain {
    float4 value, extra;
    Plain operator+(Plain other) { return other; }
    float4 get() { return value + extra; }
};
struct Base { float4 inherited() { return extra.Load(0); } };
struct Sum : Base {
    float4 value;
    Sum operator+(Sum other) { other.value += extra.Load(0); return other; }
    Sum operator*(float by) { Sum it; it.value = value * by; return it; }
    float4 operator[](int at) { return extra.Load(at); }
    float4 operator()(int at, int more) { return extra.Load(at); }
    float4 get() { return extra.Load(0); }
    float4 twice() { return 2 * get(); }
    float4 by_this() { return this.get(); }
    float4 outside();
    static float4 alone() { return extra.Load(0); }
};
float4 Sum::outside() { return extra.Load(0); }
template <class T> struct Box { T first() { return extra.Load(0); } T last() { return 1; } };
struct Both { Sum sum; Plain plain; };
struct Maps { Texture2D used, unused; float4 get() { return used.Load(0); } };
struct Tail { float4 head, tail; float4 front() { return head; } };
Maps maps : register(t1);
StructuredBuffer<Sum> sums : register(t3);
ConstantBuffer<Tail> constants : register(b0);
Sum made(float4 value) { Sum it; it.value = value; return it; }
float4 get() { return 1; }
[RootSignature("DescriptorTable(SRV(t1), SRV(t3)), RootConstants(b0, num32BitConstants = 4)")]
float4 main(float4 v : COLOR) : SV_Target {
    Sum a = made(v), b[2]; b[0] = b[1] = a;
    Plain p = {v, v};
    Both both; both.sum = a; both.plain = p;
    Box<float4> box;
    %s;
}"""
MEMBER_USES = [
    *(
        f"return {value}"
        for value in (
            *("(a + a).value", "(a * 2 + a).value", "(a + a * -2).value", "(a * (1 + v.x)).value"),
            *("(p + p).value", "a.value + p.value", "(b[1] + a).value", "(made(v) + a).value"),
            *("a[1]", "b[1].value", "b[1][2]", "a(1, 2)", "sums[0].value", "sums[0].get()"),
            *("a.get()", "p.get()", "get()", "both.sum.get()", "both.plain.get()", "(a * 2).get()"),
            *("a.twice()", "a.by_this()", "a.inherited()", "a.outside()", "Sum::alone()"),
            *("box.first()", "box.last()", "maps.get()", "constants.front()", "(p + p).get()"),
        )
    ),
    "{ Plain a = p; return (a + a).get(); }",
    "{ Plain a = p; } return a.get()",
    "for (Plain a = p; v.x > 0; ) { return a.get(); } return 0",
    "if (false) return a.get(); return 0",
]


@pytest.mark.parametrize("uses", [MEMBER_USES], ids=["all"])
def test_methods_and_operators_are_followed_as_dxc_does(uses, request, tmp_path):
    cases = [(MEMBERS % each, ["-T", "ps_6_0"]) for each in uses]
    verdicts, _ = dxc_answer(
        request.node, cases, [], lambda: [dxc_verdict(tmp_path, *each) for each in cases]
    )
    ours = ["unfit" if "error" in dict(linted(*each)) else "fit" for each in cases]
    assert dict(zip(uses, ours, strict=True)) == dict(zip(uses, verdicts, strict=True))
