"""Generated HLSL reads and writes the right bytes, compiled by Slang or DXC and run on lavapipe."""

import re
from dataclasses import replace

import numpy as np
import pytest

import shaderlayout
from generate.cases import ROUNDS, RUNTIME_LENGTH, WORDS, glsl, random_blocks
from generate.hlsl_code import VARIANTS, copying, kernel, paired
from shaderlayout import generate
from shaderlayout.types import BOOL, F64
from shaderlayout.types.layouts import runtime_array
from support.dxc import compile_hlsl
from support.reading import hlsl
from support.slang import compile_slang
from support.vulkan import STORAGE, UNIFORM, run_spirv

each_compiler = pytest.mark.parametrize("compiler", ["slang", "dxc"])

_IN_ONE_SHADER = 6
_FLAGS = ("-fvk-use-dx-layout", *(word for x in "btu" for word in (f"-fvk-{x}-shift", 0, 0)))


def run_hlsl(folder, compiler, text, contents):
    """The buffers after a run. `contents` has the bytes of each, by its register's number."""
    if compiler == "slang":
        binary = compile_slang(folder, "run.hlsl", text, *_FLAGS)
    else:  # Its SPIR-V validator refuses packings that Direct3D allows.
        binary = compile_hlsl(folder, "run.hlsl", text, "-T", "cs_6_0", "-spirv", "-Vd", *_FLAGS)
    uniforms = {int(number) for number in re.findall(r"register\(b(\d+)", text)}
    buffers = {
        at: (UNIFORM, bytes(data) + bytes(16)) if at in uniforms else (STORAGE, bytes(data))
        for at, data in contents.items()
    }
    return run_spirv(binary.read_bytes(), buffers, (1, 1, 1))


def numbered_words(size):
    """Each holds its own number, as a normal float."""
    return np.arange(0x3F800000, 0x3F800000 + size // 4, dtype="<u4")


def assert_copies(folder, compiler, blocks, whole):
    """Each block is copied to a std140 storage block, whose padding must stay as it is."""
    sources = [
        replace(b, name=f"From{n}", binding=2 * n, access="read") for n, b in enumerate(blocks)
    ]
    targets = [
        replace(block.with_rules("std140"), kind="storage", access="read_write", binding=2 * n + 1)
        for n, block in enumerate(blocks)
    ]
    text, body, contents = generate([*sources, *targets], "hlsl"), "", {}
    for source, target in zip(sources, targets, strict=True):
        count = RUNTIME_LENGTH if runtime_array(source.layout) else None
        sizes = [each.size_for(count) if count else each.size for each in (source, target)]
        contents |= {source.binding: numbered_words(sizes[0]), target.binding: b"\xee" * sizes[1]}
        body += copying(target, source.name, whole, text * (source.kind == "uniform"))
    result = run_hlsl(folder, compiler, kernel(text, body), contents)
    for source, target in zip(sources, targets, strict=True):
        data, expected = bytes(contents[source.binding]), bytearray(contents[target.binding])
        for before, after, scalar in paired(source.layout, target.layout):
            value = b"\1\0\0\0" if scalar is BOOL else data[before : before + scalar.size]
            expected[after : after + len(value)] = value
        assert result[target.binding] == expected, f"{target.name}, {source.rules}"


def in_batches(blocks):
    return [blocks[at : at + _IN_ONE_SHADER] for at in range(0, len(blocks), _IN_ONE_SHADER)]


@each_compiler
def test_accessors_copy_between_layouts_and_leave_padding_alone(tmp_path, compiler):
    blocks = random_blocks((*WORDS, F64), small_bools=False, rounds=ROUNDS // 2, kind="storage")
    for number, batch in enumerate(in_batches(blocks)):
        assert_copies(tmp_path, compiler, batch, whole=number % 2)


@each_compiler
def test_a_uniform_block_is_read_whole_in_pieces_or_from_words(tmp_path, compiler):
    blocks = random_blocks((*WORDS, F64), small_bools=False, rounds=ROUNDS, kind="uniform")
    text = generate(blocks, "hlsl")
    assert "in pieces" in text
    assert "Words" in text
    if compiler == "dxc":  # For SPIR-V, it gives no stride to an array of arrays of matrices.
        nested = re.compile(r"_major \w+ \w+\[\d+\]\[")
        blocks = [each for each in blocks if not nested.search(generate(each, "hlsl"))]
    for batch in in_batches(blocks):
        assert_copies(tmp_path, compiler, batch, whole=True)


@each_compiler
@pytest.mark.parametrize(("packing", "columns"), [("std140", 3), ("std140", 4), ("std430", 4)])
def test_a_matrix_keeps_its_columns_and_its_products(tmp_path, compiler, packing, columns):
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
    result = run_hlsl(tmp_path, compiler, kernel(text, body), {0: bytes(data), 1: bytes(48)})[1]
    assert np.frombuffer(result, "f4").tolist() == [*matrix[:, 2], *(matrix @ vector)] * 2


@each_compiler
@pytest.mark.parametrize("count", ["", "[1]"])
def test_a_tight_array_is_read_from_rows(tmp_path, compiler, count):
    block = f"layout(std430, binding = 0) uniform B {{ float f; float w[9]; mat2 m; }} b{count};"
    header = "#version 460\n#extension GL_EXT_scalar_block_layout : require\n"
    shader, first = shaderlayout.parse(header + block, language="glsl"), "0" * bool(count)
    data = shader.block().pack({"f": 0, "w": np.arange(9), "m": [[4, 5], [6, 7]]})
    text = f"{generate(shader, 'hlsl')}\nRWByteAddressBuffer result : register(u1);"
    assert re.findall(r"float\d w_\w+", text) == ["float3 w_head", "float4 w_rows", "float2 w_last"]
    one = f"load_B_w({first}{', ' * bool(count)}result.Load(0))"
    body = f"result.Store4(0, asuint(float4({one}, load_B_w({first})[8], load_B_m({first})[1])));"
    result = run_hlsl(tmp_path, compiler, kernel(text, body), {0: data, 1: b"\4" + bytes(15)})[1]
    assert np.frombuffer(result, "f4").tolist() == [4, 8, 5, 7]


@each_compiler
def test_a_padded_struct_converts_to_the_plain_one(tmp_path, compiler):
    shader = shaderlayout.parse(VARIANTS, language="glsl")
    uniform, storage = shader.blocks.values()
    data = numbered_words(uniform.size)
    text = kernel(generate(shader, "hlsl"), "store_S_plain(load_U_r());")
    result = run_hlsl(tmp_path, compiler, text, {0: data, 1: bytes(storage.size)})[1]
    assert bytes(storage.pack({"plain": uniform.unpack(data)["r"]})) == result


@each_compiler
def test_a_store_to_a_bit_field_keeps_its_neighbours(tmp_path, compiler):
    shader = hlsl("""struct Tag { int kind : 5; int slot : 20; int after; };
        RWStructuredBuffer<Tag> tags : register(u0);""")
    pack = shader.block().pack
    body = "store_tags_slot(0, -7); store_tags_after(0, load_tags_kind(0));"
    before = bytes(pack([{"kind": -3, "slot": 1, "after": 0}]))
    result = run_hlsl(tmp_path, compiler, kernel(generate(shader, "hlsl"), body), {0: before})[0]
    assert result == bytes(pack([{"kind": -3, "slot": -7, "after": -3}]))


@each_compiler
def test_bit_fields_in_a_cbuffer(tmp_path, compiler):
    shader = hlsl("""struct Tag { uint kind : 5; uint slot : 20; uint wide : 30; float after; };
        cbuffer C : register(b0) { float first; Tag tag; };
        RWStructuredBuffer<Tag> tags : register(u1);""")
    value = {"kind": 17, "slot": 70_000, "wide": 1 << 29, "after": 2}
    text = kernel(generate(shader, "hlsl"), "store_tags(0, load_C_tag());")
    assert "uint slot : 20;" in text
    data = shader.blocks["C"].pack({"first": 1, "tag": value})
    result = run_hlsl(tmp_path, compiler, text, {0: data, 1: bytes(12)})[1]
    assert result == bytes(shader.blocks["tags"].pack([value]))
