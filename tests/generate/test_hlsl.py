"""The HLSL target: cbuffers as DXC packs them, and accessors as they run."""

import re
from dataclasses import replace

import numpy as np
import pytest

import shaderlayout
from generate.cases import (
    EVERY_SCALAR,
    RUNTIME_LENGTH,
    WORDS,
    assert_same_cells,
    cells,
    glsl,
    make_block,
    random_blocks,
)
from shaderlayout import generate
from shaderlayout.types import BOOL, F32, F64, I8, U16, Field, Matrix, Struct, StructLayout, Vector
from shaderlayout.types.layouts import array_levels, runtime_array
from support.devices import dispatch, webgpu_device
from support.dxc import buffer_offsets, compile_hlsl, dxil_listing
from support.reading import hlsl, wgsl
from support.tools import need_module

WIDE = ("-T", "cs_6_2", "-enable-16bit-types", "-WX")
SPIRV = ("-T", "cs_6_0", "-spirv", "-fvk-use-dx-layout", "-Vd")
SCALARS = tuple(each for each in EVERY_SCALAR if each is not I8)
ROWS = ("std140", "std140-relaxed", "d3d-cbuffer")


def kernel(text, body=""):
    return f'{text}\n[shader("compute")] [numthreads(1, 1, 1)] void main() {{\n{body}}}\n'


def cbuffers():
    scalars = tuple(each for each in SCALARS if each is not F64)
    blocks = random_blocks(scalars, small_bools=False, rounds=10, kind="uniform")
    blocks = [each for each in blocks if each.rules in ROWS]
    text = generate(blocks, "hlsl")
    declared = [each for each in blocks if f"cbuffer {each.name} " in text]
    assert all(each in declared for each in blocks if each.rules == "std140")
    return text, declared


def test_our_reader_finds_the_same_bytes_in_each_cbuffer():
    text, blocks = cbuffers()
    read = hlsl(text, flags="-enable-16bit-types -T cs_6_2").blocks
    assert_same_cells({each.name: cells(read[each.name].layout) for each in blocks}, blocks)


def leaf_offsets(layout, start=0):
    _, element = array_levels(layout)
    if not isinstance(element, StructLayout):
        return [start]
    return [at for m in element.members for at in leaf_offsets(m.layout, start + m.offset)]


def last_scalar(name, layout):
    levels, element = array_levels(layout)
    name += "".join(f"[{level.length - 1}]" for level in levels)
    if isinstance(element, StructLayout):
        return last_scalar(f"{name}.{element.members[-1].name}", element.members[-1].layout)
    return f"(float){name}"


def test_dxc_packs_each_cbuffer_as_the_input(tmp_path):
    text, blocks = cbuffers()
    body = ""
    for block in blocks:  # DXC lists only those that are used.
        name = re.search(rf"cbuffer {block.name} .*\n{{\n[^:;]* (\w+)[\[\]\d]*( :|;)", text)
        member = next(m for m in block.members if name[1].endswith(m.name)) if name else None
        body += f"result[{block.binding}] = {last_scalar(name[1], member.layout)};\n"
    text = kernel(f"{text}\nRWStructuredBuffer<float> result;", body)
    listed = buffer_offsets(dxil_listing(tmp_path, text, *WIDE, "-Wno-conversion"))
    for block in blocks:
        found = [at for name, at in listed[block.name] if not re.match("_pad|sizeof", name)]
        assert found == leaf_offsets(block.layout), block.name


def copying(block, source, whole):
    """Statements that copy every member through its accessors: at once, or piece by piece."""

    def visit(layout, name, indices):
        levels, element = array_levels(layout)
        if levels and not (whole and layout.length):
            count = layout.length or f"length_{block.name}_{name}()"
            index = f"i{len(indices)}"
            inner = visit(layout.element, name, [*indices, index])
            return f"{{ for (uint {index} = 0; {index} < {count}; {index}++) {{ {inner} }} }}"
        if not whole and isinstance(element, StructLayout):
            return "".join(visit(m.layout, f"{name}_{m.name}", indices) for m in element.members)
        value = f"load_{source}_{name}({', '.join(indices)})"
        return f"store_{block.name}_{name}({', '.join([*indices, value])});\n"

    return "".join(visit(member.layout, member.name, []) for member in block.members)


def test_accessors_of_every_scalar_compile(tmp_path):
    blocks = random_blocks(SCALARS, small_bools=False, rounds=2, kind="storage")
    text = generate(blocks, "hlsl")
    # For DXIL, DXC 1.8 can crash on a whole array of one struct that holds a matrix.
    for whole, flags in ((True, ["-spirv"]), (False, [])):
        body = "".join(copying(block, block.name, whole) for block in blocks)
        compile_hlsl(tmp_path, "all.hlsl", kernel(text, body), *WIDE, *flags)


def test_slang_takes_it_without_a_warning(capfd):
    slang = need_module("slangpy")
    device = slang.Device(type=slang.DeviceType.cpu)
    blocks = random_blocks(SCALARS, small_bools=False, rounds=2)
    body = "".join(copying(b, b.name, whole=True) for b in blocks if b.kind == "storage")
    capfd.readouterr()
    module = device.load_module_from_source("all", kernel(generate(blocks, "hlsl"), body), "a.hlsl")
    assert [entry.name for entry in module.entry_points] == ["main"]
    assert "warning" not in "".join(capfd.readouterr())


def run_hlsl(folder, text, contents):
    """The buffers after a run. `contents` has the bytes of each, by its register's number."""
    device = webgpu_device()
    buffers = {
        binding: device.create_buffer_with_data(data=data, usage="STORAGE|UNIFORM|COPY_SRC")
        for binding, data in contents.items()
    }
    dispatch(compile_hlsl(folder, "run.hlsl", text, *SPIRV).read_bytes(), buffers)
    return {binding: bytes(device.queue.read_buffer(each)) for binding, each in buffers.items()}


def numbered_words(size):
    """Each holds its own number, as a normal float."""
    return np.arange(0x3F800000, 0x3F800000 + size // 4, dtype="<u4")


@pytest.mark.parametrize("whole", [True, False])
def test_accessors_copy_between_layouts_and_leave_padding_alone(tmp_path, whole):
    for first in random_blocks(WORDS, small_bools=False, rounds=1, kind="storage")[whole::2]:
        source = replace(first, name="From", binding=0, access="read")
        target = replace(first.with_rules("std140"), binding=1)
        count = RUNTIME_LENGTH if runtime_array(source.layout) else None
        sizes = [each.size_for(count) if count else each.size for each in (source, target)]
        data, blank = numbered_words(sizes[0]), b"\xee" * sizes[1]
        text = kernel(generate([source, target], "hlsl"), copying(target, "From", whole))
        result = run_hlsl(tmp_path, text, {0: data, 1: blank})[1]
        expected = np.frombuffer(blank, "<u4").copy()
        for before, after, scalar in paired(source.layout, target.layout):
            expected[after // 4] = 1 if scalar is BOOL else data[before // 4]
        assert result == expected.tobytes(), first.rules


def paired(one, other, start=(0, 0)):
    """Each scalar's offset in two layouts of one type."""
    if hasattr(one, "scalar"):
        return [(*start, one.scalar)]
    if hasattr(one, "members"):
        parts = [
            (a.layout, b.layout, a.offset, b.offset)
            for a, b in zip(one.members, other.members, strict=True)
        ]
    elif hasattr(one, "rows"):
        indices = [(r, c) for r in range(one.rows) for c in range(one.columns)]
        parts = [
            (one.component, other.component, one.cell_offset(*i), other.cell_offset(*i))
            for i in indices
        ]
    else:
        a, b = (getattr(each, "element", None) or each.component for each in (one, other))
        parts = [
            (a, b, n * one.stride, n * other.stride) for n in range(one.length or RUNTIME_LENGTH)
        ]
    return [e for a, b, at, to in parts for e in paired(a, b, (start[0] + at, start[1] + to))]


# wgpu runs these, and in a cbuffer it takes only square matrices.
@pytest.mark.parametrize(("packing", "columns"), [("std140", 3), ("std430", 4)])
def test_a_matrix_keeps_its_columns_and_its_products(tmp_path, packing, columns):
    shader = glsl(f"mat{columns}x3 by_columns; layout(row_major) mat{columns}x3 by_rows;", packing)
    matrix, vector = np.arange(3 * columns).reshape(3, columns), 10 ** np.arange(columns)
    factor = f"float{columns}{tuple(vector.tolist())}"
    data = shader.block().pack({"by_columns": matrix, "by_rows": matrix})
    values = ["by_columns", "by_rows"]
    if packing == "std430":
        values = [f"load_B_{name}()" for name in values]
    body = "".join(
        f"result.Store3({24 * n}, asuint({m}[2]));"
        f"result.Store3({24 * n + 12}, asuint(mul({factor}, {m})));"
        for n, m in enumerate(values)
    )
    text = f"{generate(shader, 'hlsl')}\nRWByteAddressBuffer result : register(u1);"
    result = run_hlsl(tmp_path, kernel(text, body), {0: bytes(data), 1: bytes(48)})[1]
    assert np.frombuffer(result, "f4").tolist() == [*matrix[:, 2], *(matrix @ vector)] * 2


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


def test_a_layout_that_no_cbuffer_has_is_read_from_words(tmp_path):
    shader = glsl("float w[3]; mat2 m;", "std140", rules="std430")
    data = shader.block().pack({"w": [1, 2, 3], "m": [[4, 5], [6, 7]]})
    text = f"{generate(shader, 'hlsl')}\nRWByteAddressBuffer result : register(u1);"
    body = "result.Store4(0, asuint(float4(load_B_w(1), load_B_w()[2], load_B_m()[1])));"
    result = run_hlsl(tmp_path, kernel(text, body), {0: bytes(data), 1: bytes(16)})[1]
    assert np.frombuffer(result, "f4").tolist() == [2, 3, 5, 7]


VARIANTS = """#version 460
struct Inner { float a; vec2 b; mat4 m; };
struct Outer { Inner inner[2]; float after; };
struct Same { vec4 v; };
layout(binding = 0) uniform U { Outer c; layout(row_major) Outer r; Outer again; Same same; };
layout(binding = 1) buffer S { Outer plain; };
"""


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


def test_a_padded_struct_converts_to_the_plain_one(tmp_path):
    shader = shaderlayout.parse(VARIANTS, language="glsl")
    uniform, storage = shader.blocks.values()
    data = numbered_words(uniform.size)
    text = kernel(generate(shader, "hlsl"), "store_S_plain(load_U_r());")
    result = run_hlsl(tmp_path, text, {0: data, 1: bytes(storage.size)})[1]
    assert bytes(storage.pack({"plain": uniform.unpack(data)["r"]})) == result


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


def test_a_store_to_a_bit_field_keeps_its_neighbours(tmp_path):
    shader = hlsl("""struct Tag { int kind : 5; int slot : 20; int after; };
        RWStructuredBuffer<Tag> tags : register(u0);""")
    pack = shader.block().pack
    body = "store_tags_slot(0, -7); store_tags_after(0, load_tags_kind(0));"
    before = bytes(pack([{"kind": -3, "slot": 1, "after": 0}]))
    result = run_hlsl(tmp_path, kernel(generate(shader, "hlsl"), body), {0: before})[0]
    assert result == bytes(pack([{"kind": -3, "slot": -7, "after": -3}]))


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
