"""The HLSL target: its declarations, and cbuffers as Slang and DXC pack them."""

import re

import pytest

import shaderlayout
from generate.cases import ROUNDS, cell, cells, glsl, is_padding, make_block, random_blocks
from generate.hlsl_code import SCALARS, VARIANTS, WIDE, copying, kernel
from shaderlayout import generate
from shaderlayout.types import F32, U16, Field, Matrix, Struct, StructLayout, Vector
from shaderlayout.types.layouts import array_levels
from support.dxc import bound_registers, buffer_offsets, compile_hlsl, dxil_listing
from support.reading import hlsl, wgsl
from support.slang import direct3d_types


def cbuffers(scalars=SCALARS):
    """Random uniform blocks under every rule set, without those that no cbuffer holds."""
    blocks = random_blocks(scalars, small_bools=False, rounds=2 * ROUNDS, kind="uniform")
    text = generate(blocks, "hlsl")
    declared = [each for each in blocks if f"cbuffer {each.name} " in text]
    assert {each.rules for each in declared} == set(shaderlayout.RULE_SETS)
    assert all(each in declared for each in blocks if each.rules == "std140")
    assert len(declared) > 0.7 * len(blocks)
    return text, declared


def assert_same_numbers(found, block):
    """Rows that hold an array of structs do not have the names of its members."""
    wanted, found = cells(block.layout), sorted(found)
    assert [each[:3] for each in found] == [each[:3] for each in wanted], block.name
    for one, other in zip(found, wanted, strict=True):
        assert one.path and one.path == other.path[: len(one.path)], block.name


def test_our_reader_finds_the_same_bytes_in_each_cbuffer():
    text, blocks = cbuffers()
    read = hlsl(text, flags="-enable-16bit-types -T cs_6_2").blocks
    for block in blocks:
        assert_same_numbers(cells(read[block.name].layout), block)


def reflected_cells(type, offset=0, path="", size=0):
    """Slang gives no matrix's order, but the size of one that is not square tells it."""
    if type["kind"] == "scalar":
        kind, bits = re.fullmatch(r"(\D+)(\d*)", type["scalarType"]).groups()
        return [cell(offset, int(bits or 32) // 8, kind, path)]
    if type["kind"] == "struct":
        fields = [(f, f["binding"]) for f in type["fields"] if not is_padding(f["name"])]
        parts = [(f["type"], at["offset"], f".{f['name']}", at["size"]) for f, at in fields]
    elif type["kind"] == "array":
        count, stride = type["elementCount"], type["uniformStride"]
        last = size - (count - 1) * stride
        parts = [(type["elementType"], n * stride, "", last) for n in range(count)]
    else:
        width = reflected_cells(type["elementType"])[0].size
        count, length = type.get("rowCount", 1), type.get("columnCount") or type["elementCount"]
        if size != 16 * (count - 1) + width * length:
            count, length = length, count
        starts = [16 * row + width * n for row in range(count) for n in range(length)]
        parts = [(type["elementType"], start, "", width) for start in starts]
    found = (reflected_cells(part, offset + at, path + name, n) for part, at, name, n in parts)
    return [each for part in found for each in part]


def test_slang_packs_each_cbuffer_as_the_input(tmp_path):
    text, blocks = cbuffers()
    types = direct3d_types(tmp_path, kernel(text))
    for block in blocks:
        if re.search(r"float16_t\dx", generate(block, "hlsl")):
            continue  # We follow DXC, which gives a 16-bit matrix more room than Slang does.
        assert_same_numbers(reflected_cells(types[block.name]["elementType"]), block)


def first_scalar(name, layout):
    levels, element = array_levels(layout)
    name += "[0]" * len(levels)
    if isinstance(element, StructLayout):
        return first_scalar(f"{name}.{element.members[0].name}", element.members[0].layout)
    return f"(float){name}"


def test_dxc_packs_each_cbuffer_as_our_reader_does(tmp_path):
    text, blocks = cbuffers()
    read = hlsl(text, flags="-enable-16bit-types -T cs_6_2").blocks
    firsts = [read[block.name].members[0] for block in blocks]  # DXC lists only those in use.
    body = "".join(f"result[{n}] = {first_scalar(m.name, m.layout)};" for n, m in enumerate(firsts))
    text = kernel(f"{text}\nRWStructuredBuffer<float> result;", body)
    listed = buffer_offsets(dxil_listing(tmp_path, text, *WIDE, "-Wno-conversion"))
    for block in blocks:
        found = [at for name, at in listed[block.name] if name != "sizeof"]
        assert found == leaf_offsets(read[block.name].layout), block.name


def leaf_offsets(layout, start=0):
    _, element = array_levels(layout)
    if not isinstance(element, StructLayout):
        return [start]
    return [at for m in element.members for at in leaf_offsets(m.layout, start + m.offset)]


def test_accessors_of_every_scalar_compile(tmp_path):
    blocks = random_blocks(SCALARS, small_bools=False, rounds=2, kind="storage")
    text = generate(blocks, "hlsl")
    # For DXIL, DXC 1.8 can crash on a whole array of one struct that holds a matrix.
    for whole, flags in ((True, ["-spirv"]), (False, [])):
        body = "".join(copying(block, block.name, whole) for block in blocks)
        compile_hlsl(tmp_path, "all.hlsl", kernel(text, body), *WIDE, *flags)


def test_slang_takes_them_without_a_warning(tmp_path):
    blocks = random_blocks(SCALARS, small_bools=False, rounds=2, kind="storage")
    body = "".join(copying(block, block.name, whole=True) for block in blocks)
    assert len(direct3d_types(tmp_path, kernel(generate(blocks, "hlsl"), body))) == len(blocks)


def test_matrices_from_hlsl_stay_as_they_are_written():
    shader = hlsl("cbuffer C { float3x4 a; row_major float2x3 b; };")
    text = generate([shader, glsl("mat3x4 c;")], "hlsl")
    assert "column_major float3x4 a : packoffset(c0);" in text
    assert "row_major float2x3 b : packoffset(c4);" in text
    assert "row_major float3x4 c : packoffset(c0);" in text


def test_a_matrix_is_loaded_as_vectors():
    text = generate(glsl("mat4 m;", "std430"), "hlsl")
    assert text.count("bytes.Load4(") == 4
    assert "Load<" not in text


def test_each_variant_in_use_is_written_once_before_its_use():
    text = generate(shaderlayout.parse(VARIANTS, language="glsl"), "hlsl")
    structs = re.findall(r"(?m)^struct (\w+)", text)
    assert sorted(structs) == [
        *("Inner", "Inner_padded", "Inner_padded_row_major"),
        *("Outer", "Outer_padded", "Outer_padded_row_major"),
        "Same",
    ]
    for name in structs:
        assert re.search(rf"\b{name}\b", text).start() == text.index(f"struct {name}\n") + 7


def test_a_member_in_the_last_row_of_a_struct_of_doubles(tmp_path):
    shader = hlsl("struct S { double a; float b; }; cbuffer C { S s[2]; uint x; };")
    text = f"{generate(shader, 'hlsl')}\nRWByteAddressBuffer result;"
    assert "packoffset" not in text  # DXC would take it for an overlap.
    listing = dxil_listing(tmp_path, kernel(text, "result.Store(0, x);"), *WIDE)
    assert dict(buffer_offsets(listing)["C"])["x"] == 28


def test_samplers_take_no_place_and_a_struct_needs_no_name(tmp_path):
    shader = hlsl("""
        struct Layer { Texture2D map; float gain; SamplerState how; float2 at; };
        cbuffer C { Layer layer; struct { float3 v; } loose; float last; };""")
    text = generate(shader, "hlsl")
    assert "Texture2D" not in text
    assert cells(hlsl(text).block().layout) == cells(shader.block().layout)
    compile_hlsl(tmp_path, "a.hlsl", kernel(text), *WIDE)


def test_every_kind_of_block_compiles(tmp_path):
    from_glsl = """#version 460
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_nonuniform_qualifier : require
        struct T { float f; vec2 v; };
        layout(buffer_reference) buffer Node { Node next; T items[]; };
        layout(set = 1, binding = 0) uniform Many { T t; } many[2][3];
        layout(set = 2, binding = 0) readonly buffer Open { float x[]; } open[];
        layout(push_constant) uniform Push { layout(offset = 16) Node root; } push;"""
    from_wgsl = """
        @group(3) @binding(0) var<uniform> view: mat4x4f;
        @group(3) @binding(1) var<storage, read_write> grid: array<array<vec3f, 2>>;"""
    text = generate([shaderlayout.parse(from_glsl, language="glsl"), wgsl(from_wgsl)], "hlsl")
    body = """store_grid(0, 1, load_Many(5).t.f + load_Open_x(7, length_Open_x(7) - 1)
        + view_value[0].xyz + load_Node_items_f(grid, (uint)root, length_grid()));"""
    compile_hlsl(tmp_path, "a.hlsl", kernel(text, body), *WIDE)


@pytest.mark.parametrize("order", ["-Zpr", "-Zpc"])
def test_sixteen_bit_vectors_and_thin_matrices_keep_their_places(tmp_path, order):
    fields = [Field("m0", F32)]
    for major in ("row", "column"):
        for rows, columns in ((1, 2), (2, 1)):
            matrix = Matrix(F32, rows=rows, columns=columns)
            fields.append(Field(f"m{len(fields)}", matrix, major=major, boundary=16))
    members = {"m0": Vector(F32, 3), "m1": Vector(U16, 2), "m2": Struct("S", fields)}
    block = make_block(Struct("C", members), "d3d-cbuffer", kind="uniform", language="hlsl")
    text = f"{generate(block, 'hlsl')}\nRWStructuredBuffer<float> result;"
    listing = dxil_listing(tmp_path, kernel(text, "result[0] = m2.m0;"), *WIDE, order)
    found = [at for name, at in buffer_offsets(listing)["C"] if not re.match("_pad|sizeof", name)]
    assert found == leaf_offsets(block.layout)


CROWDED = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform Lights { float x; } lights[4];
layout(binding = 1) uniform Frame { float time; };
layout(binding = 2) buffer Floats { float f; } floats[];
layout(binding = 2) buffer Ints { int n; } ints[];
layout(binding = 3) buffer Result { float sum; };
"""
USE_ALL = "store_Result_sum(Lights[1].x + time + load_Floats_f(1) + load_Ints_n(2));"


def test_arrays_of_blocks_and_views_of_one_buffer_overlap_in_no_register(tmp_path):
    frame = "#version 460\nlayout(binding = 1) uniform Frame { float time; };"
    shaders = [shaderlayout.parse(each, language="glsl") for each in (frame, CROWDED)]
    with pytest.warns(shaderlayout.ShaderWarning, match="binding-changed") as doubts:
        text = kernel(generate(shaders, "hlsl"), USE_ALL)
    assert len(doubts) == 2
    assert bound_registers(dxil_listing(tmp_path, text, *WIDE)) == {
        "Frame": ("b", 1, 0),
        "Lights": ("b", 2, 0),
        "Result": ("u", 3, 0),
        "Floats": ("u", 4, 0),
    }
    binary = compile_hlsl(tmp_path, "a.hlsl", text, *WIDE, "-spirv")
    assert sorted(each.binding for each in shaderlayout.load(binary).blocks.values()) == [
        0,
        1,
        2,
        3,
    ]


def test_blocks_of_two_inputs_may_have_one_register():
    array = "#version 460\nlayout(binding = 0) buffer Many { float x; } many[4];"
    others = [glsl("float y;", "std430"), glsl("int z;", "std430")]
    text = generate([shaderlayout.parse(array, language="glsl"), *others], "hlsl")
    assert re.findall(r"register\((\w+)\)", text) == ["u0"] * 3


def test_a_cbuffer_that_becomes_bytes_takes_no_register_from_another():
    shader = hlsl(
        """struct P { half a; float b; }; cbuffer C : register(b0) { P p[3]; };
        StructuredBuffer<float> s : register(t0);""",
        flags="-spirv -fvk-use-scalar-layout -enable-16bit-types",
    )
    with pytest.warns(shaderlayout.ShaderWarning):
        text = generate(shader, "hlsl")
    assert re.findall(r"Buffer (\w+) : register\((\w+)\)", text) == [("C", "t1"), ("s", "t0")]
