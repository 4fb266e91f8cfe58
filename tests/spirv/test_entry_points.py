"""Entry points, their interfaces, and what they use."""

import pytest

import shaderlayout
from support.command import shaderlayout as command
from support.glslang import compile_glsl
from support.tools import run_tool


def compiled(folder, name, text, *flags):
    return compile_glsl(folder, name, f"#version 460\n{text}", *flags)


def entry(folder, name, text, *flags, **options):
    return shaderlayout.load(compiled(folder, name, text, *flags), **options).entry_point()


def used(slots):
    return [slot.name for slot in slots if slot.used]


CONTROL = """
    layout(vertices = 4) out;
    struct Pair { float a; mat2 b; };
    layout(location = 0) out vec3 p[4];
    layout(location = 1) patch out Pair pairs[2];
    layout(location = 8) patch out Edges { dvec3 wide; layout(location = 20) vec2 far[2]; } edges;
    layout(location = 10, component = 3) out float w[];
    layout(location = 10) out vec2 uv[];
    void never() { edges.wide.x = 1; gl_out[gl_InvocationID].gl_PointSize = 1; }
    void deep(int i) { pairs[i].b[1].x = 2; }
    void shallow() { deep(gl_PrimitiveID); edges.far[1] = vec2(0); }
    void main() {
        shallow();
        p[gl_InvocationID] = gl_in[0].gl_Position.xyz;
        gl_out[gl_InvocationID].gl_Position = vec4(0);
        gl_TessLevelOuter[0] = 1;
    }
"""


def test_locations_run_on_through_any_depth(tmp_path):
    outputs = entry(tmp_path, "a.tesc", CONTROL).outputs
    assert [
        (slot.name, slot.location, slot.component, slot.width, slot.patch, slot.per_vertex)
        for slot in outputs
        if not slot.builtin
    ] == [
        ("p", 0, 0, 3, False, True),
        ("pairs[0].a", 1, 0, 1, True, False),
        ("pairs[0].b[0]", 2, 0, 2, True, False),
        ("pairs[0].b[1]", 3, 0, 2, True, False),
        ("pairs[1].a", 4, 0, 1, True, False),
        ("pairs[1].b[0]", 5, 0, 2, True, False),
        ("pairs[1].b[1]", 6, 0, 2, True, False),
        ("Edges.wide", 8, 0, 2, True, False),
        ("Edges.wide", 9, 0, 1, True, False),
        ("uv", 10, 0, 2, False, True),
        ("w", 10, 3, 1, False, True),
        ("Edges.far[0]", 20, 0, 2, True, False),
        ("Edges.far[1]", 21, 0, 2, True, False),
    ]
    assert {slot.location for slot in outputs if slot.builtin} == {None}


@pytest.mark.parametrize("flags", [(), ("--keep-uncalled",), ("-gVS",)])
def test_used_follows_the_call_graph_member_by_member(tmp_path, flags):
    found = entry(tmp_path, "a.tesc", CONTROL, *flags)
    assert used(found.outputs) == [
        *("p", "pairs[0].b[1]", "pairs[1].b[1]", "Edges.far[1]", "gl_Position", "gl_TessLevelOuter")
    ]
    assert sorted(used(found.inputs)) == ["gl_InvocationID", "gl_Position", "gl_PrimitiveID"]
    assert "PointSize" in [slot.builtin for slot in found.outputs if slot.used is False]


def test_every_way_to_touch_a_variable(tmp_path):
    text = """
        layout(binding = 0) buffer Counted { uint count; };
        layout(binding = 1) buffer Measured { float items[]; };
        layout(binding = 2) buffer Idle { float idle; };
        layout(binding = 3, r32ui) uniform uimage2D image;
        layout(binding = 4) uniform sampler2D passed;
        layout(binding = 5) uniform sampler2D spare;
        layout(location = 0) in vec2 centroidal;
        layout(location = 1) in vec2 ignored;
        layout(location = 0) out vec4 color;
        vec4 fetch(sampler2D map) { return texture(map, interpolateAtCentroid(centroidal)); }
        void main() {
            atomicAdd(count, items.length());
            imageAtomicMax(image, ivec2(0), 1u);
            color = fetch(passed);
        }
    """
    shader = shaderlayout.load(compiled(tmp_path, "a.frag", text))
    found, blocks = shader.entry_point(), list(shader.blocks)
    assert {blocks[n] for n in found.used_blocks} == {"Counted", "Measured"}
    assert {shader.resources[n].name for n in found.used_resources} == {"image", "passed"}
    assert used(found.inputs + found.outputs) == ["centroidal", "color"]


def test_several_entry_points_are_chosen_by_name_and_stage(tmp_path):
    vertex = "layout(location = 3) out vec2 a; void main() { a = vec2(0); }"
    fragment = "layout(location = 0) out vec4 b; void main() { b = vec4(0); }"
    parts = [
        compiled(tmp_path, "a.vert", vertex),
        compiled(tmp_path, "a.frag", fragment),
        compiled(
            tmp_path, "b.frag", "void main() {}", "-e", "depth", "--source-entrypoint", "main"
        ),
    ]
    path = tmp_path / "all.spv"
    run_tool("spirv-link", *parts, "-o", path)
    shader = shaderlayout.load(path)
    assert [[slot.name for slot in each.outputs] for each in shader.entry_points] == [
        ["a"],
        ["b"],
        [],
    ]
    with pytest.raises(shaderlayout.Error, match="more than one entry point `main`"):
        shader.entry_point("main")
    shown = command("show", path, "--json", "--entry", "main", "--stage", "frag").json
    assert [each["outputs"][0]["name"] for each in shown["files"][0]["entry_points"]] == ["b"]
    assert "unknown-entry-point" in command("show", path, "--entry", "absent").err


@pytest.mark.parametrize("suffix", ["", ".spv"])
def test_outputs_with_no_location_can_be_numbered(tmp_path, suffix):
    text = """
        out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
        layout(location = 4) out mat2 m;
        layout(location = 1) out float f;
        void main() { gl_Position = vec4(0); gl_PointSize = 1; }
    """
    compiled(tmp_path, "a.vert", text)
    shown = command("show", tmp_path / f"a.vert{suffix}", "--json", "--number-outputs").json
    outputs = shown["files"][0]["entry_points"][0]["outputs"]
    assert [(each["location"], each["builtin"]) for each in outputs] == [
        *((1, None), (4, None), (5, None), (6, "Position"), (7, "PointSize"))
    ]


def test_a_wide_vertex_input_overlaps_although_glslang_accepts_it(tmp_path):
    text = "layout(location = 0) in dvec4 a; layout(location = 1) in vec4 b; void main() {}"
    with pytest.raises(shaderlayout.Error, match="`b` is at location 1, which `a` takes"):
        entry(tmp_path, "a.vert", text)


def test_only_tessellation_stages_have_tessellation_modes(tmp_path):
    text = "layout(triangles) in; layout(points, max_vertices = 3) out; void main() {}"
    assert entry(tmp_path, "a.geom", text).tessellation is None


def test_a_module_for_opengl(tmp_path):
    text = "layout(binding = 0) uniform atomic_uint n; void main() { atomicCounterIncrement(n); }"
    (tmp_path / "a.frag").write_text(f"#version 460\n{text}")
    run_tool("glslangValidator", "-G", "a.frag", "-o", "a.spv", cwd=tmp_path)
    shader = shaderlayout.load(tmp_path / "a.spv")
    assert (shader.api, shader.resources[0].kind) == ("opengl", "counter")
