"""What a linked binding knows, finding it by name, and what `for_wgpu()` refuses."""

import pytest

import shaderlayout
from shaderlayout.analysis.link.webgpu_layout import bind_group_layouts
from support.pipelines import glsl


def wgsl(declarations, code):
    lines = [f"@group(0) @binding({n}) var{each};" for n, each in enumerate(declarations)]
    text = "\n".join([*lines, f"@compute @workgroup_size(1) fn main() {{ {code} }}"])
    return shaderlayout.link(shaderlayout.parse(text, language="wgsl"))


def fragment(declarations, code):
    return shaderlayout.link(glsl("frag", declarations, code, flags="-V"))


def test_a_binding_serves_every_stage():
    block = "layout(binding = 0) %s buffer Data { vec4 a; %s } data;"
    vertex = glsl("vert", block % ("readonly", ""), "data.a;")
    linked = shaderlayout.link(vertex, glsl("frag", block % ("writeonly", "vec4 b[];"), "data.a;"))
    found = linked.binding("data")
    assert found is linked.binding("Data")
    assert (found.access, found.min_size, found.size) == ("read_write", 32, 16)
    with pytest.raises(shaderlayout.Error, match="no one layout serves both"):
        linked.for_wgpu()


@pytest.mark.parametrize(
    ("type", "facts"),
    [
        ("uniform samplerCubeArrayShadow", ("cube-array", False, "depth", None, True)),
        ("uniform isampler2DMS", ("2d", True, "sint", None, False)),
        ("layout(rg8_snorm) uniform image3D", ("3d", False, "float", "rg8snorm", False)),
        (
            "layout(rgb10_a2ui) uniform uimageBuffer",
            ("buffer", False, "uint", "rgb10a2uint", False),
        ),
        ("uniform samplerShadow", (None, False, None, None, True)),
    ],
)
def test_the_facts_of_an_image(type, facts):
    each = fragment(f"layout(binding = 0) {type} t;", "t;").binding("t")
    found = each.view_dimension, each.multisampled, each.sample_type, each.storage_format
    assert (*found, each.comparison) == facts


def test_a_name_that_is_wrong_or_shared_is_refused():
    declared = "layout(binding = %d) uniform sampler2D sky;"
    vertex = glsl("vert", declared % 0, "sky;", flags="-V")
    linked = shaderlayout.link(vertex, glsl("frag", declared % 1, "sky;", flags="-V"))
    assert (vertex.resource("sky").binding, linked.binding("sky", "fragment").binding) == (0, 1)
    for find in (vertex.resource, linked.binding):
        with pytest.raises(shaderlayout.Error, match="did you mean `sky`"):
            find("skye")
    with pytest.raises(shaderlayout.Error, match="2 bindings are named `sky`"):
        linked.binding("sky")


@pytest.mark.parametrize(
    ("declaration", "problem"),
    [
        ("layout(binding = 0) uniform sampler2D t;", "a kind of binding"),
        ("layout(binding = 0) uniform textureBuffer t;", "a kind of binding"),
        ("layout(binding = 0) uniform texture2D t[2];", "an array of bindings"),
        ("layout(binding = 0) uniform texture1DArray t;", "a view dimension"),
        ("layout(binding = 0) writeonly uniform image2D t;", "states no format"),
        ("layout(binding = 0, r32f) uniform imageCube t;", "has a shape"),
        ("layout(set = 4000000, binding = 0) uniform sampler t;", "no device has"),
    ],
)
def test_what_webgpu_cannot_express_is_a_located_error(declaration, problem):
    with pytest.raises(shaderlayout.Error, match=problem) as caught:
        fragment(declaration, "t;").for_wgpu()
    assert (caught.value.code, caught.value.diagnostic.span.line) == ("inexpressible-binding", 2)


def test_a_comparison_that_cannot_be_traced_to_its_texture_is_refused():
    text = """Texture2D<float> a : register(t0), b : register(t1);
        SamplerComparisonState s : register(s2);
        float4 main() : SV_Target { Texture2D<float> b = a; return b.SampleCmp(s, 0, 0); }"""
    with pytest.raises(shaderlayout.Error, match="may be sampled with comparison"):
        shaderlayout.link(shaderlayout.parse(text, language="hlsl", flags="-spirv")).for_wgpu()


def test_unused_bindings_and_push_constants_are_in_no_group():
    declarations = (
        "layout(binding = 0) uniform sampler s; layout(push_constant) uniform P { int p; };"
    )
    linked = fragment(declarations, "p;")
    assert linked.for_wgpu() == [] and linked.push_constants[0].size == 4


def test_a_mark_must_suit_its_binding():
    linked = wgsl([" t: texture_external", "<uniform> u: f32"], "_ = t; _ = u;")
    assert linked.for_wgpu()[0][0] == {"binding": 0, "visibility": 4, "external_texture": {}}
    for marks in ({"dynamic": ["t"]}, {"unfilterable": ["u"]}):
        with pytest.raises(shaderlayout.Error, match="cannot be"):
            linked.for_wgpu(**marks)


def test_rust_has_arrays_of_bindings_and_browsers_filter_no_depth():
    linked = wgsl([" t: binding_array<texture_2d<f32>, 3>"], "_ = t[0];")
    assert bind_group_layouts(linked.bindings, "webgpu", implementation="wgpu")[0][0]["count"] == 3
    linked = wgsl([" t: texture_depth_2d", " s: sampler"], "_ = textureGather(t, s, vec2f());")
    ((_, sampler),) = bind_group_layouts(linked.bindings, "webgpu", implementation="browser")
    assert sampler["sampler"] == {"type": "non-filtering"}
