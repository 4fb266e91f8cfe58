"""Attribute tables in Rust, C and C++, held against the struct and the shader."""

import re
from pathlib import Path

import pytest

from shaderlayout import Error, check
from shaderlayout.shader.vertex_formats import ALL_FORMATS, WEBGPU_FORMATS
from support.checking import write
from support.command import shaderlayout as run
from support.devices import webgpu_device
from support.tools import need_module

WGSL = """struct In { @location(0) position: vec3f,
    @location(1) normal: vec3f, @location(2) tint: vec4f }
@vertex fn main(v: In) -> @builtin(position) vec4f { return v.tint; }"""
GLSL = """#version 450
layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tint;
void main() { gl_Position = tint + vec4(position + normal, 0); }"""
HLSL = """float4 main(float3 position : POSITION, float3 normal : NORMAL, float4 tint : COLOR)
    : SV_Position { return tint; }"""
RUST = "#[repr(C)] struct Vertex { position: [f32; 3], normal: [f32; 3], tint: [u8; 4], }\n"
CPP = "struct Vertex { float position[3]; float normal[3]; unsigned char tint[4]; };\n"

SPELLED_OUT = """impl Vertex { fn layout() -> wgpu::VertexBufferLayout<'static> {
    use std::mem;
    const TINT: wgpu::ShaderLocation = 2;
    let array_stride = mem::size_of::<Vertex>() as wgpu::BufferAddress;
    wgpu::VertexBufferLayout { array_stride, step_mode: Vertex, attributes: &[
        wgpu::VertexAttribute { offset: 0, shader_location: 0, format: F::Float32x3 },
        wgpu::VertexAttribute { offset: F::Float32x3.size(), shader_location: 1,
            format: F::Float32x3 },
        wgpu::VertexAttribute { offset: mem::offset_of!(Self, tint) as _,
            shader_location: TINT, format: F::Unorm8x4 },
    ] } } }"""
BY_MACRO = """const ALL: [VertexAttribute; 3] =
    vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4];
fn build() { go(VertexBufferLayout { array_stride: size_of::<Vertex>() as u64,
    attributes: &ALL }); }"""
IN_VEC = """fn build() { go(VertexBufferLayout { array_stride: 28, attributes: vec![
    VertexAttribute { offset: 0, shader_location: 0, format: Float32x3 },
    VertexAttribute { offset: 12, shader_location: 1, format: Float32x3 },
    VertexAttribute { offset: 24, shader_location: 2, format: Unorm8x4 }] }); }"""
BRACES = """#define FLOATS 3
VkVertexInputBindingDescription buffer = {0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
std::array<VkVertexInputAttributeDescription, 3> all = {{
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
    {.location = 1, .format = VK_FORMAT_R32G32B32_SFLOAT, .offset = sizeof(float) * FLOATS},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, (uint32_t)offsetof(Vertex, tint)}}};"""
ASSIGNED = """void build() {
    VkVertexInputBindingDescription buffer{}; buffer.stride = sizeof(Vertex);
    VkVertexInputAttributeDescription all[3]{};
    all[0].format = VK_FORMAT_R32G32B32_SFLOAT;
    all[1].location = 1; all[1].format = VK_FORMAT_R32G32B32_SFLOAT; all[1].offset = 12;
    all[2] = {2, 0, VK_FORMAT_R8G8B8A8_UNORM, 24}; }"""
PUSHED = """VkVertexInputAttributeDescription make(int offset, VkFormat format, int location) {
    VkVertexInputAttributeDescription it{};
    it.location = location; it.format = format; it.offset = offset; return it; }
void build() {
    std::vector<VkVertexInputAttributeDescription> all;
    all.push_back(make(offsetof(Vertex, position), VK_FORMAT_R32G32B32_SFLOAT, 0));
    VkVertexInputAttributeDescription one = {};
    one.location = 1; one.format = VK_FORMAT_R32G32B32_SFLOAT; one.offset = 12;
    all.push_back(one);
    all.push_back(vk::VertexInputAttributeDescription(2, 0, vk::Format::eR8G8B8A8Unorm, 24)); }"""
DIRECT3D = """void build() { const D3D11_INPUT_ELEMENT_DESC all[] = {
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0},
    {"Normal", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, D3D11_APPEND_ALIGNED_ELEMENT},
    {"COLOR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, 24}};
    view.StrideInBytes = sizeof(Vertex); }"""
COMPOUND = """void build(void) { create(&(VkPipelineVertexInputStateCreateInfo){
    .pVertexAttributeDescriptions = (VkVertexInputAttributeDescription[]){
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct Vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 12}, {2, 0, VK_FORMAT_R8G8B8A8_UNORM, 24}}}); }"""
FORMS = {
    "compound": ("a.vert", GLSL, "a.c", CPP + COMPOUND),
    "spelled out": ("a.wgsl", WGSL, "a.rs", RUST + SPELLED_OUT),
    "macro": ("a.wgsl", WGSL, "a.rs", RUST + BY_MACRO),
    "vec": ("a.wgsl", WGSL, "a.rs", RUST + IN_VEC),
    "braces": ("a.vert", GLSL, "a.cpp", CPP + BRACES),
    "assigned": ("a.vert", GLSL, "a.cpp", CPP + ASSIGNED),
    "pushed": ("a.vert", GLSL, "a.cpp", CPP + PUSHED),
    "direct3d": ("a.hlsl", HLSL, "a.cpp", CPP + DIRECT3D),
}


def checked(form, old="", new="", name="Vertex"):
    shader, shader_text, host, text = FORMS[form]
    assert old in text
    write(shader, shader_text)
    write(host, text.replace(old, new, 1))
    return check(f"{shader}:main", f"{host}:{name}")


def codes(result):
    return [each.code for each in result.diagnostics if each.code != "stand-in"]


@pytest.mark.parametrize("form", FORMS)
def test_a_right_table_passes_and_a_changed_struct_does_not(form):
    assert codes(checked(form)) == ["attribute-table"]
    if "rs" in FORMS[form][2]:
        changes = [
            ("position: [f32; 3], normal", "normal: [f32; 3], position"),
            ("normal: [f32", "normal: [i32"),
            ("{ position", "{ added: f32, position"),
            ("normal: [f32; 3],", ""),
        ]
    else:
        changes = [
            ("position[3]; float normal", "normal[3]; float position"),
            ("float normal", "int normal"),
            ("float normal", "float added; float normal"),
            ("float normal[3];", ""),
        ]
    assert [change for change in changes if checked(form, *change)] == []


@pytest.mark.parametrize(
    ("form", "old", "new", "code"),
    [
        ("spelled out", "F::Float32x3.size()", "8", "layout-mismatch"),
        ("spelled out", "Self, tint", "Self, normal", "layout-mismatch"),
        ("spelled out", "format: F::Float32x3", "format: F::Float32x2", "shape-mismatch"),
        ("spelled out", "F::Unorm8x4", "F::Uint8x4", "type-mismatch"),
        ("spelled out", "F::Unorm8x4", "F::Snorm8x4", "sign-mismatch"),
        ("spelled out", "= 2;", "= 3;", "missing-attribute"),
        ("spelled out", "::<Vertex>", "::<[f32; 6]>", "stride-mismatch"),
        ("macro", "2 => Unorm8x4", "1 => Unorm8x4", "location-overlap"),
        ("macro", "2 => Unorm8x4", "2 => Unorm16x4", "type-mismatch"),
        ("vec", "28", "32", "stride-mismatch"),
        ("vec", "28", "0", "stride-mismatch"),
        ("braces", "sizeof(Vertex)", "0", "stride-mismatch"),
        ("assigned", "stride = sizeof(Vertex)", "inputRate = RATE", "stride-mismatch"),
        ("direct3d", "sizeof(Vertex)", "0", "stride-mismatch"),
        # VUID-VkPipelineVertexInputStateCreateInfo-binding-00615
        ("braces", "{2, 0,", "{2, 1,", "input-slot-mismatch"),
        ("braces", "{0, 0,", "{0, 1,", "input-slot-mismatch"),
        ("braces", "{0, sizeof", "{1, sizeof", "input-slot-mismatch"),
        (
            "assigned",
            "all[1].location",
            "all[1].binding = 1; all[1].location",
            "input-slot-mismatch",
        ),
        ("compound", "{1, 0,", "{1, 1,", "input-slot-mismatch"),
        ("direct3d", "0, 24}", "1, 24}", "input-slot-mismatch"),
        ("braces", "FLOATS 3", "FLOATS 4", "layout-mismatch"),
        ("braces", "{2, 0,", "{3, 0,", "missing-attribute"),
        ("assigned", "sizeof(Vertex)", "sizeof(Vertex) + 4", "stride-mismatch"),
        ("pushed", "R32G32B32_SFLOAT, 0", "R32G32B32_SINT, 0", "type-mismatch"),
        ("direct3d", '"COLOR", 0', '"COLOR", 1', "missing-attribute"),
        ("direct3d", "0, 24}", "0, 28}", "layout-mismatch"),
        ("direct3d", "sizeof(Vertex)", "32", "stride-mismatch"),
    ],
)
def test_a_fault_in_the_table_is_found_there(form, old, new, code):
    finding = checked(form, old, new).findings[0]
    assert (finding.severity, finding.code) == ("error", code)
    assert finding.span.path == FORMS[form][2] and finding.span.line > 1


def test_a_matrix_keeps_its_order_whatever_it_is_called():
    write("a.vert", "#version 450\nlayout(location = 0) in mat2 model; void main() { model; }")
    for locations, is_right in ((0, 1), True), ((1, 0), False):
        attributes = ", ".join(f"{each} => Float32x2" for each in locations)
        table = BY_MACRO.replace("0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4", attributes)
        write("a.rs", f"#[repr(C)] struct Vertex {{ turn: [[f32; 2]; 2] }}\n{table}")
        assert check("a.vert", "a.rs:Vertex").ok == is_right


def test_a_name_that_contains_another_is_not_taken_for_it():
    write("a.wgsl", WGSL.replace("position:", "tangent:").replace("normal", "bitangent"))
    write("a.rs", RUST.replace("position", "bitangent").replace("normal", "tangent") + BY_MACRO)
    assert not check("a.wgsl", "a.rs:Vertex")


def test_one_headers_struct_has_no_table_where_several_sources_give_one():
    write("a.vert", GLSL)
    write("vertex.h", CPP)
    write("sea.cpp", f'#include "vertex.h"\n{ASSIGNED.replace("location = 1", "location = 7")}')
    assert not check("a.vert", "vertex.h:Vertex")
    write("sky.cpp", f'#include "vertex.h"\n{ASSIGNED}')
    result = check("a.vert", "vertex.h:Vertex")
    assert result and codes(result) == ["unread-attribute-table", "no-attribute-table"]


@pytest.mark.parametrize(
    ("old", "new", "named", "is_right"),
    [
        ("location = 1", "location = 7", "a.vert.spv", False),
        ("location = 1", "location = 7", "other/a.vert", True),
        ("offset = 12", "offset = 16", "b.vert", True),
        ("offset = 12", "offset = 16", "b.png", False),
    ],
)
def test_of_several_sources_tables_one_is_for_the_shaders_that_it_names(old, new, named, is_right):
    write("a.vert", GLSL)
    write("vertex.h", CPP)
    write("sky.cpp", f'#include "vertex.h"\n{ASSIGNED}')
    write("sea.cpp", f'#include "vertex.h"\nauto s = "{named}";\n{ASSIGNED.replace(old, new)}')
    assert check(f"{Path.cwd()}/a.vert", "vertex.h:Vertex").ok == is_right


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("spelled out", "step_mode: Vertex", "step_mode: wgpu::VertexStepMode::Instance"),
        ("braces", "RATE_VERTEX", "RATE_INSTANCE"),
        (
            "assigned",
            "buffer.stride",
            "buffer.inputRate = vk::VertexInputRate::eInstance; buffer.stride",
        ),
        ("direct3d", "0, 24}", "0, 24, D3D11_INPUT_PER_INSTANCE_DATA, 1}"),
    ],
)
def test_vertices_do_not_step_per_instance(form, old, new):
    assert [each.code for each in checked(form, old, new).findings] == ["step-mode-mismatch"]


def test_a_vertex_may_step_per_instance_if_the_shader_makes_the_corners():
    checked("braces", "RATE_VERTEX", "RATE_INSTANCE")
    write("a.vert", GLSL.replace("normal, 0", "normal, gl_VertexIndex"))
    assert check("a.vert", "a.cpp:Vertex")


INSTANCE = """#[repr(C)] struct Instance { shift: [f32; 2] }
impl Instance { const LAYOUT: VertexBufferLayout = VertexBufferLayout { array_stride: 8,
    step_mode: VertexStepMode::Instance, attributes: &vertex_attr_array![3 => Float32x2] }; }"""


def test_instances_do_not_step_per_vertex():
    write("a.wgsl", WGSL.replace("v: In", "v: In, @location(3) shift: vec2f"))
    for mode, is_right in ("Instance", True), ("Vertex", False):
        write("a.rs", INSTANCE.replace("Mode::Instance", f"Mode::{mode}"))
        assert check("a.wgsl", "a.rs:Instance").ok == is_right


@pytest.mark.parametrize(
    ("shader", "buffers", "is_right"),
    [
        ("a.wgsl", "&[Vertex::layout()]", False),
        ("a.wgsl", "&[Some(Vertex::layout()), Some(Instance::LAYOUT)]", False),
        ("a.wgsl", "&[Vertex::layout(), engine::Extra::layout()]", True),
        ("a.wgsl", "vec![Vertex::layout()]", True),
        ("b.wgsl", "&[Vertex::layout()]", True),
    ],
)
def test_a_literal_list_of_buffers_must_feed_every_input(shader, buffers, is_right):
    write("a.wgsl", WGSL.replace("v: In", "v: In, @location(4) world_up: vec3f"))
    pipeline = f'fn draw() {{ create(include_wgsl!("{shader}"), {buffers}); }}'
    write("a.rs", RUST + SPELLED_OUT + INSTANCE + pipeline)
    assert check("a.wgsl", "a.rs:Vertex").ok == is_right


def test_a_table_that_the_list_of_buffers_leaves_out_feeds_nothing():
    write("a.wgsl", WGSL.replace("v: In", "v: In, @location(3) shift: vec2f"))
    for buffers, is_right in ("", False), (", Instance::LAYOUT", True):
        pipeline = f'fn draw() {{ create(include_wgsl!("a.wgsl"), &[Vertex::layout(){buffers}]); }}'
        write("a.rs", RUST + SPELLED_OUT + INSTANCE + pipeline)
        assert check("a.wgsl", "a.rs:Vertex").ok == is_right


def test_a_stride_of_zero_may_be_a_constant_or_dynamic():
    write("a.wgsl", WGSL.replace("v: In", "v: In, @location(3) shift: vec2f"))
    for name, status in ("Instance", 1), ("Shift", 2):
        write("a.rs", INSTANCE.replace("stride: 8", "stride: 0").replace("Instance {", name + "{"))
        assert run("check", "a.wgsl", f"a.rs:{name}").status == status
    dynamic = "0, RATE}; auto state = {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE"
    assert checked("braces", "sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX", dynamic)


TINT_APART = ("0, 24}};", "1, 0}};")


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ([TINT_APART], 2),
        ([("view.", "other.StrideInBytes = 0; view.")], 2),
        ([TINT_APART, ("view.", "list->IASetVertexBuffers(0, 1, &view); view.")], 1),
        ([TINT_APART, ("view.", "list->IASetVertexBuffers(0, 2, views); view.")], 0),
        ([TINT_APART, (" unsigned char tint[4];", "")], 0),
        ([("0, 24}", "1, 0, D3D11_INPUT_PER_INSTANCE_DATA, 1}")], 0),
        ([("view.", "list->IASetVertexBuffers(1, 1, &view); view.")], 2),
    ],
)
def test_a_second_input_slot_passes_where_it_is_seen_to_have_its_own_data(changes, status):
    text = CPP + DIRECT3D
    for old, new in changes:
        text = text.replace(old, new)
    write("a.hlsl", HLSL)
    write("a.cpp", text)
    assert run("check", "a.hlsl:main", "a.cpp:Vertex").status == status


@pytest.mark.parametrize("slots", [(0, 1), (1, 0)])
@pytest.mark.parametrize(("has_right_twin", "status"), [(False, 1), (True, 2)])
def test_either_of_two_attributes_may_be_in_the_wrong_slot(slots, has_right_twin, status):
    table = """{ D3D12_INPUT_ELEMENT_DESC all[] = {{"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT, %d, 0},
        {"COLOR", 0, DXGI_FORMAT_R32_FLOAT, %d, 8}}; list->IASetVertexBuffers(0, 1, &view); }"""
    twin = "void other()" + table % (0, 0) if has_right_twin else ""
    write(
        "a.hlsl", "float4 main(float2 at : POSITION, float c : COLOR) : SV_Position { return c; }"
    )
    write(
        "a.cpp", f"struct Vertex {{ float position[2], color; }}; void f() {table % slots} {twin}"
    )
    outcome = run("check", "a.hlsl:main", "a.cpp:Vertex")
    assert outcome.status == status and "from input slot 1" in outcome.out + outcome.err


def test_a_helpers_result_may_stand_in_braces():
    buffer = """VkVertexInputBindingDescription buffer_of(int stride) {
        VkVertexInputBindingDescription it{}; it.stride = stride; return it; }
        void build() { VkVertexInputBindingDescription buffer = {buffer_of(%d)};"""
    assert checked("pushed", "void build() {", buffer % 28)
    assert not checked("pushed", "void build() {", buffer % 32)


TWO_BUFFERS = """struct Vertex { float position[3], normal[3]; };
struct Instance { float tint[4]; };
void build() {
    VkVertexInputBindingDescription buffers[] = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX},
        {1, sizeof(Instance), VK_VERTEX_INPUT_RATE_INSTANCE}};
    VkVertexInputAttributeDescription all[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
        {2, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Instance, tint)}}; }"""


@pytest.mark.parametrize("has_literals", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "is_right"),
    [
        ("", "", True),
        ("{0, 0,", "{0, 1,", False),
        ("{1, 0,", "{1, 1,", False),
        ("{2, 1,", "{2, 2,", False),
        ("{1, sizeof(Instance), VK_VERTEX_INPUT_RATE_INSTANCE}", "described_elsewhere()", True),
    ],
)
def test_an_attribute_in_the_other_buffers_binding_is_found(old, new, is_right, has_literals):
    text = TWO_BUFFERS.replace(old, new)
    if has_literals:
        text = re.sub(r"offsetof\(.*?\)", "0", text.replace("offsetof(Vertex, normal)", "12"))
    write("a.vert", GLSL)
    write("a.cpp", text)
    assert check("a.vert", "a.cpp:Vertex").ok == is_right


def test_a_table_with_no_struct_must_fit_the_storage_buffer_that_has_the_vertices():
    assert checked("vec", name="build")
    stored = WGSL + "@group(0) @binding(0) var<storage> all: array<In>;"
    write("a.wgsl", stored)
    (finding, *_) = check("a.wgsl:main", "a.rs:build").findings
    assert finding.code == "layout-mismatch" and "a buffer of the shader" in finding.notes[-1]
    right = IN_VEC.replace("12", "16").replace("24", "32").replace("28", "48")
    write("a.rs", right.replace("Unorm8x4", "Float32x4"))
    assert check("a.wgsl:main", "a.rs:build")


@pytest.mark.parametrize(
    "members",
    [
        "float a[4], b[2]; char c[4];",
        "float position[3], a, b[3], c[2], d[2], e[2]; unsigned char f[4];",
    ],
)
def test_a_files_only_table_is_held_against_its_only_struct(members):
    old, new = CPP, f"struct Vertex {{ {members} }};"
    if "position" in members:
        old, new = CPP + DIRECT3D, new + DIRECT3D.replace("view.StrideInBytes", "size")
    assert not checked("direct3d", old, new)


def test_an_attribute_past_the_end_is_harmless_if_the_shader_lacks_it():
    result = checked("direct3d", "0, 24}", '0, 24}, {"TEXCOORD", 0, DXGI_FORMAT_R32_FLOAT, 0, 28}')
    assert result and [each.severity for each in result.findings] == ["warning"]
    assert not checked("macro", "Unorm8x4]", "Unorm8x4, 3 => Float32]")


def test_a_table_in_another_folder_is_read_if_it_measures_the_type():
    write("a.vert", GLSL)
    write("base/vertex.h", CPP)
    write("app/sea.cpp", f'#include "../base/vertex.h"\n{ASSIGNED.replace("= 12", "= 16")}')
    assert not check("a.vert", "base/vertex.h:Vertex")


@pytest.mark.parametrize(("row", "is_right"), [(2, True), (3, False)])
def test_an_attribute_may_read_several_whole_rows(row, is_right):
    inputs = "@location(0) colors_1: vec4u, @location(1) colors_2: vec4u"
    write("a.wgsl", f"@vertex fn main({inputs}) -> @builtin(position) vec4f {{ return vec4f(); }}")
    table = BY_MACRO.replace("0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4", "0 => U, 1 => U")
    host = f"#[repr(C)] struct Vertex {{ colors: [[u32; {row}]; 4] }}"
    write("a.rs", f"{host}\n{table.replace('U', 'Uint32x4')}")
    assert check("a.wgsl", "a.rs:Vertex").ok == is_right


def test_a_leading_zero_is_octal():
    assert checked("assigned", "= 12", "= 014")


def test_reading_past_a_member_is_harmless_if_the_input_ignores_it():
    result = checked("assigned", "R32G32B32_SFLOAT", "R32G32B32A32_SFLOAT")
    assert result and codes(result) == ["shape-mismatch", "attribute-table"]


@pytest.mark.parametrize(
    ("form", "old", "new", "reason"),
    [
        ("macro", "&ALL", "&all()", "`all()` is not a literal"),
        ("spelled out", "let array", "let mut array", "built at run time"),
        ("braces", "    {2,", "#if TINTED\n{2,", "`#if`"),
        ("assigned", "all[2] =", "all[last] =", "`last`"),
        ("assigned", "all[2] =", "auto &last = all[2]; last =", "changed at run time"),
        ("pushed", "all.push_back(one)", "if (lit) all.push_back(one)", "decided at run time"),
        ("direct3d", "0, 24}", "0, offset}", "`offset`"),
    ],
)
def test_a_table_that_cannot_be_read_is_said_to_be(form, old, new, reason):
    result = checked(form, old, new)
    assert result and codes(result) == ["unread-attribute-table", "no-attribute-table"]
    assert reason in result.diagnostics[-2].message


def test_there_is_no_verdict_if_one_of_two_likely_tables_does_not_fit():
    second = DIRECT3D.replace("build", "other").replace("0, 24}", "0, 20}")
    with pytest.raises(Error, match=r"(?s)`tint` at byte 20.*a\.cpp:10"):
        checked("direct3d", DIRECT3D, f"{DIRECT3D}\n{second}")


def test_a_table_that_names_no_type_is_found_in_a_source_beside_the_header():
    write("a.hlsl", HLSL)
    write("frame.h", CPP)
    table = DIRECT3D.replace("view.StrideInBytes", "size").replace("0, 24}", "0, 20}")
    write("app.cpp", f'#include "frame.h"\n{table}')
    assert not check("a.hlsl", "frame.h:Vertex")


def test_another_types_table_is_not_used():
    other = "struct Other { float a[9]; };\nVkVertexInputBindingDescription"
    write("a.vert", GLSL)
    text = ASSIGNED.replace("VkVertexInputBindingDescription", other).replace("(Vertex)", "(Other)")
    write("a.cpp", CPP + text)
    assert codes(check("a.vert", "a.cpp:Vertex")) == ["no-attribute-table"]


@pytest.mark.parametrize(("form", "name"), [("vec", "build"), ("direct3d", "all")])
def test_a_table_needs_no_struct(form, name):
    unnamed = ("sizeof(Vertex)", "28") if form == "direct3d" else ("", "")
    assert checked(form, *unnamed, name=name)
    write(
        FORMS[form][0], FORMS[form][1].replace("vec4f }", "vec4u }").replace("float4 t", "int4 t")
    )
    assert not check(f"{FORMS[form][0]}:main", f"{FORMS[form][2]}:{name}")


def test_wgpu_accepts_the_same_formats_for_each_input():
    device, wgpu = webgpu_device(), need_module("wgpu")
    # wgpu-native aborts on the two formats with a hyphen in their names.
    formats = [WEBGPU_FORMATS[name] for name in wgpu.VertexFormat if "-" not in name]
    tables = (
        f"const T{at}: L = VertexBufferLayout {{ array_stride: 16, "
        f"attributes: &vertex_attr_array![0 => {each.wgpu}] }};"
        for at, each in enumerate(formats)
    )
    write("a.rs", "\n".join(tables))
    for type in ("vec3f", "vec4u", "i32"):
        text = f"""@fragment fn paint() -> @location(0) vec4f {{ return vec4f(); }}
        @vertex fn main(@location(0) a: {type}) -> @builtin(position) vec4f {{ return vec4f(); }}"""
        write("a.wgsl", text)
        module = device.create_shader_module(code=text)
        for at, format in enumerate(formats):
            attribute = {"format": format.name, "offset": 0, "shader_location": 0}
            buffers = [{"array_stride": 16, "attributes": [attribute]}]
            try:
                device.create_render_pipeline(
                    layout="auto",
                    vertex={"module": module, "buffers": buffers},
                    fragment={"module": module, "targets": [{"format": "rgba8unorm"}]},
                )
                is_accepted = True
            except wgpu.GPUError:
                is_accepted = False
            assert check("a.wgsl", f"a.rs:T{at}").ok == is_accepted, (type, format.name)


@pytest.mark.parametrize(
    ("header", "spelling"), [("vulkan/vulkan_core.h", "vulkan"), ("directx/dxgiformat.h", "dxgi")]
)
def test_the_formats_are_spelled_as_in_the_sdk(header, spelling):
    if not (path := Path("/usr/include", header)).exists():
        pytest.skip(f"needs {header}")
    names = {getattr(each, spelling) for each in ALL_FORMATS.values()} - {None}
    assert names <= set(path.read_text().split())


def found():
    pairs = run("check", ".", "--json").json["pairs"]
    return sorted((each["shader"]["path"], each["host"]["name"], each["ok"]) for each in pairs)


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("spelled out", "Self, tint", "Self, normal"),
        ("assigned", "= 12", "= 16"),
        ("direct3d", "24}", "20}"),
    ],
)
def test_a_folder_has_vertex_pairs_and_fix_leaves_them_alone(form, old, new):
    shader, _, host, _ = FORMS[form]
    checked(form)
    assert found() == [(shader, "Vertex", True)]
    checked(form, old, new)
    before = Path(host).read_bytes()
    assert found() == [(shader, "Vertex", False)]
    assert run("check", ".", "--fix").status == 1
    assert Path(host).read_bytes() == before


def test_the_cache_sees_an_edit_to_a_table_in_another_file():
    write("a.vert", GLSL)
    write("mesh.h", CPP)
    for offset, is_right in (12, True), (16, False):
        write("draw.cpp", '#include "mesh.h"\n' + ASSIGNED.replace("= 12", f"= {offset}"))
        assert found() == [("a.vert", "Vertex", is_right)]


def test_a_shader_that_another_struct_feeds_is_no_fault_of_this_one():
    write("a.vert", GLSL)
    write("b.vert", GLSL.replace("= 0)", "= 5)"))
    write("a.cpp", CPP + ASSIGNED)
    assert found() == [("a.vert", "Vertex", True), ("b.vert", "Vertex", False)]
    other = ASSIGNED.replace("all[0].", "all[0].location = 5; all[0].")
    write("b.cpp", (CPP + other).replace("Vertex ", "SkyVertex ").replace("(Vertex", "(SkyVertex"))
    assert found() == [("a.vert", "Vertex", True), ("b.vert", "SkyVertex", True)]


def test_a_vertex_struct_is_not_taken_for_a_buffers():
    checked("spelled out", "impl", 'const S: &str = include_str!("a.wgsl");\nimpl')
    write("a.rs", Path("a.rs").read_text().replace("4], }", "4], uv: [f32; 2] }", 1))
    storage = "struct Vertex { position: vec3f, normal: vec3f }"
    write("a.wgsl", f"{WGSL} {storage} @group(0) @binding(0) var<storage> all: array<Vertex>;")
    assert found() == [("a.wgsl", "Vertex", True)]


def test_a_uniform_struct_with_like_names_is_no_vertex():
    write("a.vert", GLSL)
    write("a.cpp", CPP.replace("Vertex", "Light") + "int size = sizeof(Light);")
    assert run("check", ".").status == 2
