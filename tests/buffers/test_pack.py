import array
import copy
import mmap
import pickle
import struct
import tracemalloc
from collections import namedtuple
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

import shaderlayout
from shaderlayout import lay_out
from shaderlayout.types import (
    BOOL,
    F32,
    F64,
    I32,
    U32,
    Array,
    Field,
    Matrix,
    Opaque,
    Pointer,
    Struct,
    Vector,
)
from support.glslang import compile_glsl
from support.tools import need_module

VEC3, MAT3 = Vector(F32, 3), Matrix(F32, rows=3, columns=3)
NINE = np.arange(1, 10).reshape(3, 3)
LIGHT = Struct("Light", {"color": VEC3, "gain": F32})


def floats(data):
    return np.frombuffer(data, "<f4").tolist()


@pytest.fixture(params=["compiled", "general"])
def pack(request):
    """Small layouts have a path of their own, which must not be the only one tried."""
    if request.param == "compiled":
        return lambda layout, values, out=None: layout.pack(values, out)
    return lambda layout, values, out=None: layout._plan.pack_arrays(values, out, 0)


def test_a_mat3_has_padding_after_each_column(pack):
    layout = lay_out(Struct("S", {"basis": MAT3, "rate": F32}), "std430")
    data = pack(layout, {"basis": NINE, "rate": 10})
    assert floats(data) == [1, 4, 7, 0, 2, 5, 8, 0, 3, 6, 9, 0, 10, 0, 0, 0]


def test_a_member_in_a_matrixs_tail_survives_a_write_to_the_matrix(pack):
    layout = lay_out(Struct("S", {"rot": MAT3, "k": F32}), "d3d-cbuffer")
    data = pack(layout, {"k": 10, "rot": NINE})
    layout.view(data)["rot"] = -NINE
    assert floats(data) == [-1, -4, -7, 0, -2, -5, -8, 0, -3, -6, -9, 10]


def test_a_row_major_matrix_is_given_the_same_way(pack):
    layout = lay_out(Matrix(F32, rows=2, columns=3), "std430", "row")
    assert floats(pack(layout, [[1, 2, 3], [4, 5, 6]])) == [1, 2, 3, 0, 4, 5, 6, 0]


@pytest.mark.parametrize(("rules", "format"), [("std430", "<II"), ("metal", "<BB"), ("c", "<BB")])
def test_a_bool_has_its_languages_size(pack, rules, format):
    layout = lay_out(Struct("S", {"a": BOOL, "b": BOOL}), rules)
    out = bytearray(b"\xff" * layout.size)
    assert pack(layout, {"a": True, "b": np.False_}, out) == struct.pack(format, 1, 0)


def test_a_bool_is_a_uint_in_spirv_and_packs_the_same(tmp_path):
    text = "#version 450\nlayout(binding = 0) buffer B { bool a; bool b; }; void main() { a = b; }"
    binary = shaderlayout.load(compile_glsl(tmp_path, "a.comp", text)).block()
    source = shaderlayout.parse(text, stage="compute").block()
    for block, dtype in ((source, np.bool_), (binary, np.uint32)):
        data = block.pack({"a": True, "b": False})
        assert data == struct.pack("<II", 1, 0)
        assert block.unpack(data)["a"].dtype == dtype


def test_any_bits_are_true():
    assert lay_out(Array(BOOL), "std430").unpack(struct.pack("<3I", 256, 0, 2)).tolist() == [
        1,
        0,
        1,
    ]


def test_a_block_that_is_no_struct_takes_its_value_directly():
    blocks = shaderlayout.parse(
        """@group(0) @binding(0) var<uniform> scale: f32;
           @group(0) @binding(1) var<storage> points: array<vec3f>;""",
        language="wgsl",
    ).blocks
    assert floats(blocks["scale"].pack(2)) == [2]
    assert blocks["scale"].unpack(struct.pack("f", 2)) == np.float32(2)
    assert floats(blocks["points"].pack([(1, 2, 3), (4, 5, 6)])) == [1, 2, 3, 0, 4, 5, 6, 0]
    assert blocks["points"].pack([]) == b""
    assert blocks["points"].unpack(b"").shape == (0, 3)


def test_offsets_out_of_order_pointers_bases_and_textures(pack):
    base = Struct("Base", {"id": U32})
    fields = [
        Field("", base, base=True, offset=16),
        Field("next", Pointer("Node"), offset=0),
        Field("maps", Array(Opaque("Texture2D"), 2)),
    ]
    layout = lay_out(Struct("Node", fields), "scalar")
    data = pack(layout, {"next": 2**64 - 16, "id": 7})
    assert data == struct.pack("<Q8xI", 2**64 - 16, 7)
    assert layout.unpack(data) == {"id": 7, "next": 2**64 - 16}


@dataclass
class Light:
    color: tuple
    gain: float


@pytest.mark.parametrize(
    "lights",
    [
        [{"color": (1, 2, 3), "gain": 4}, MappingProxyType({"gain": 8, "color": range(5, 8)})],
        [Light((1, 2, 3), Fraction(4)), Light(array.array("d", [5, 6, 7]), Decimal(8))],
        (namedtuple("L", "gain color")(4, [1, 2, 3]), Light(np.array([5, 6, 7]), np.int8(8))),
        {"color": np.array([[1, 5], [2, 6], [3, 7]], ">f4").T, "gain": [4, 8]},
        Light(np.array([[1, 2, 3], [5, 6, 7]], "u1"), np.array([8, 4], "f2")[::-1]),
        np.array([(4, (1, 2, 3)), (8, (5, 6, 7))], [("gain", "f8"), ("color", "i2", 3)]),
        list(np.array([((1, 2, 3), 4), ((5, 6, 7), 8)], [("color", "f4", 3), ("gain", "f4")])),
    ],
)
def test_forms_of_an_array_of_structs(pack, lights):
    assert floats(pack(lay_out(Array(LIGHT, 2), "std430"), lights)) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_the_filler_of_a_pygfx_dtype_is_passed_over(pack):
    fields = [("color", "f4", 3), ("__padding1", "u1", 4), ("gain", "f4"), ("__meta_x", "u1", 0)]
    record = np.zeros((), fields)
    record["color"], record["gain"] = (1, 2, 3), 4
    assert floats(pack(lay_out(LIGHT, "std140"), record)) == [1, 2, 3, 4]


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (4, 4), (2, 3), (4, 2)])
def test_pyglm_matrices_keep_their_meaning(pack, shape):
    glm, (rows, columns) = need_module("pyglm.glm"), shape
    by_column = list(range(rows * columns))
    matrix = getattr(glm, f"mat{columns}x{rows}")(*by_column)
    type = Matrix(F32, rows=rows, columns=columns)
    assert floats(pack(lay_out(type, "scalar"), matrix)) == by_column
    for two in ([matrix, matrix], glm.array(matrix, matrix)):
        assert floats(pack(lay_out(Array(type, 2), "scalar"), two)) == by_column * 2


def test_pyglm_vectors_and_quaternions(pack):
    glm, layout = need_module("pyglm.glm"), lay_out(Vector(F32, 4), "std430")
    assert floats(pack(layout, glm.ivec4(1, 2, 3, 4))) == [1, 2, 3, 4]
    assert floats(pack(layout, glm.mat4(5)[1])) == [0, 5, 0, 0]
    with pytest.raises(shaderlayout.Error, match="quaternion"):
        pack(layout, glm.quat())


@pytest.mark.parametrize(
    "make",
    [
        lambda: mmap.mmap(-1, 32),
        lambda: memoryview(bytearray(32)).cast("f", (2, 4)),
        lambda: np.zeros((2, 2), "f8"),
        lambda: array.array("I", [0] * 8),
        lambda: np.zeros(2, {"names": ["b", "a"], "formats": ["f8", "f8"], "offsets": [8, 0]}),
    ],
)
def test_out_is_any_writable_buffer(make):
    out, layout = make(), lay_out(LIGHT, "std430")
    assert layout.pack({"color": (1, 2, 3), "gain": 4}, out=out, offset=16) is out
    assert floats(out.tobytes() if isinstance(out, np.ndarray) else bytes(out))[3:] == [
        0,
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize("count", [2, 5000])
def test_a_mapping_can_be_closed_as_soon_as_a_call_returns(count):
    layout = lay_out(Array(LIGHT), "std430")
    with mmap.mmap(-1, layout.size_for(count)) as mapped:
        layout.pack({"color": np.ones((count, 3)), "gain": np.ones(count)}, out=mapped)
        layout.view(mapped).update({1: {"gain": 5}})
        values = layout.unpack(mapped)
    assert values["gain"][:2].tolist() == [1, 5]


def test_values_may_be_views_of_the_buffer_being_written():
    layout = lay_out(Array(Struct("P", {"a": I32, "b": I32})), "std430")
    data = layout.pack({"a": np.arange(5000), "b": -np.arange(5000)})
    view = layout.view(data)
    layout.pack({"a": view["b"], "b": view["a"][::-1]}, out=data)
    assert view["a"].tolist() == list(range(0, -5000, -1))
    assert view["b"].tolist() == list(range(4999, -1, -1))


def test_nans_keep_their_bits_in_a_long_array():
    words = np.full((5000, 3, 3), 0x7F80_0001, "u4")
    layout = lay_out(Array(MAT3), "std430")
    assert (layout.unpack(layout.pack(words.view("f4"))).view("u4") == words).all()


@pytest.mark.parametrize("lengths", [(600_000,), (2, 300_000)])
def test_a_large_buffer_is_shared_between_threads_in_little_memory(lengths):
    type = Struct("P", {"pos": VEC3, "on": BOOL, "mass": F64})
    for length in reversed(lengths):
        type = Array(type, length)
    layout, rng = lay_out(type, "std430"), np.random.default_rng(0)
    values = {"pos": rng.random((*lengths, 3)), "on": rng.random(lengths) < 0.5}
    values["mass"] = rng.random(lengths)
    out = np.full((600_000, 8), 7, "u4")
    tracemalloc.start()
    layout.pack(values, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 << 20
    assert (out[:, :3].view("f4") == values["pos"].reshape(-1, 3).astype("f4")).all()
    assert (out[:, 3] == values["on"].ravel()).all()
    assert (out[:, 4:6].view("f8").ravel() == values["mass"].ravel()).all()
    assert (out[:, 6:] == 7).all()


def test_names_are_never_code():
    name = '"]); raise SystemExit #{0}\n'
    assert floats(lay_out(Struct("S", {name: F32}), "c").pack({name: 1})) == [1]


def test_a_block_that_has_packed_can_still_be_copied():
    block = shaderlayout.parse("#version 450\nuniform U { float x; };", stage="vertex").block()
    data = block.pack({"x": 1})
    for twin in (pickle.loads(pickle.dumps(block)), copy.deepcopy(block)):
        assert twin.pack({"x": 1}) == data


def test_sizes_counts_and_dynamic_strides():
    growing = lay_out(Struct("S", {"n": U32, "lights": Array(LIGHT)}), "std430")
    assert [growing.size_for(count) for count in (0, 1, 10)] == [16, 32, 176]
    assert [growing.count_for(size) for size in (16, 31, 32, 176)] == [0, 0, 1, 10]
    assert growing.dynamic_stride(64, count=4) == 128
    fixed = lay_out(Array(LIGHT, 17), "std140")
    assert [fixed.dynamic_stride(each) for each in (1, 16, 256)] == [272, 272, 512]
    for call, code in [
        (lambda: fixed.size_for(1), "no-runtime-array"),
        (lambda: fixed.unpack(bytes(272), count=1), "no-runtime-array"),
        (lambda: fixed.dynamic_stride(0), "invalid-argument"),
        (lambda: growing.dynamic_stride(256), "invalid-argument"),
        (lambda: growing.size_for(1.5), "invalid-argument"),
        (lambda: growing.count_for(15), "short-buffer"),
    ]:
        with pytest.raises(shaderlayout.Error) as raised:
            call()
        assert raised.value.code == code
