import pytest

from support.reading import codes, wgsl


@pytest.mark.parametrize(
    ("type", "kind", "access", "count"),
    [
        ("sampler_comparison", "sampler", "read", 1),
        ("texture_2d_array<f32>", "texture", "read", 1),
        ("texture_depth_multisampled_2d", "texture", "read", 1),
        ("texture_external", "texture", "read", 1),
        ("texture_storage_3d<rgba8unorm, write>", "storage_image", "write", 1),
        ("texture_storage_2d<r32uint, atomic>", "storage_image", "read_write", 1),
        ("acceleration_structure", "acceleration_structure", "read", 1),
        ("binding_array<texture_2d<f32>, 2 * 8>", "texture", "read", 16),
        ("binding_array<sampler>", "sampler", "read", None),
    ],
)
def test_resource(type, kind, access, count):
    shader = wgsl(f"const G = 2; alias T = {type}; @binding(G + 1) @group(G) var r: T;")
    (resource,) = shader.resources
    assert (resource.name, resource.set, resource.binding) == ("r", 2, 3)
    assert (resource.kind, resource.access, resource.count) == (kind, access, count)
    assert not shader.blocks


def test_a_resource_s_type_is_spelled_without_aliases():
    shader = wgsl("alias Texel = u32; @group(0) @binding(0) var t: texture_2d< Texel >;")
    assert shader.resources[0].type_name == "texture_2d<u32>"


def test_a_buffer_with_no_type_is_a_resource():
    shader = wgsl("@group(0) @binding(0) var<storage, read_write> bytes: buffer<64>;")
    (resource,) = shader.resources
    assert (resource.kind, resource.access) == ("raw_buffer", "read_write")


def test_blocks_of_each_address_space():
    shader = wgsl("""
        struct S { tint: vec3f }
        @group(0) @binding(1) var<uniform> a: S;
        @group(2) @binding(3) var<storage> b: S;
        @group(4) @binding(5) var<storage, read_write> c: S;
        var<immediate> d: S;
        var<push_constant> e: S;
        var<workgroup> f: S;""")
    assert [(b.name, b.kind, b.set, b.binding, b.access) for b in shader.blocks.values()] == [
        ("a", "uniform", 0, 1, "read"),
        ("b", "storage", 2, 3, "read"),
        ("c", "storage", 4, 5, "read_write"),
        ("d", "push_constant", None, None, "read"),
        ("e", "push_constant", None, None, "read"),
    ]
    assert shader.blocks["d"].range == (0, 12)


def test_a_binding_array_of_buffers_is_one_block_with_a_count():
    block = wgsl("""
        struct S { n: u32, items: array<vec2f> }
        @group(0) @binding(0) var<storage> all: binding_array<S, 10>;""").block()
    assert (block.count, block.size, block.layout.name) == (10, 8, "S")


def test_structs_are_listed_whether_or_not_a_buffer_uses_them():
    assert list(wgsl("struct B { a: A } struct A { on: bool }").structs) == ["B", "A"]


def test_a_binding_may_be_shared_until_one_entry_point_uses_both():
    text = """
        @group(0) @binding(0) var<uniform> a: f32;
        @group(0) @binding(0) var b: sampler;
        @fragment fn first() { _ = a; }
        @fragment fn second() { _ = b; }"""
    assert codes(wgsl(text)) == []
    assert codes(wgsl(text + "@fragment fn both() { _ = a; _ = b; }")) == ["binding-conflict"]
