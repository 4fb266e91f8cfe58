"""`matrices="stored"`: a matrix's numbers go into the buffer in the order that they are given."""

import numpy as np
import pytest

from shaderlayout import Error, lay_out, parse
from shaderlayout.types import F32, Array, Matrix, Struct
from support.devices import dispatch, webgpu_device
from support.tools import need_module

MAT4 = Matrix(F32, rows=4, columns=4)


def floats(data):
    return np.frombuffer(data, "<f4").tolist()


@pytest.mark.parametrize(
    "value",
    [
        [[1, 2, 3], [4, 5, 6]],
        np.array([[1, 2, 3], [4, 5, 6]], "f4"),
        [1, 2, 3, 4, 5, 6],
        [[1, 2, 3, 9], [4, 5, 6, 9]],
        np.array([1, 2, 3, 9, 4, 5, 6, 9]),
    ],
)
@pytest.mark.parametrize(("major", "rows", "columns"), [("column", 3, 2), ("row", 2, 3)])
def test_nested_flat_or_padded(value, major, rows, columns):
    matrix, stored = Matrix(F32, rows=rows, columns=columns), [1, 2, 3, 0, 4, 5, 6, 0]
    layout = lay_out(Struct("S", {"one": matrix, "two": Array(matrix, 2)}), "std140", major)
    data = layout.pack({"one": value, "two": [value, [1, 2, 3, 4, 5, 6]]}, matrices="stored")
    assert floats(data) == stored * 3
    assert floats(lay_out(matrix, "std140", major).pack(value, matrices="stored")) == stored
    assert layout.unpack(data, matrices="stored")["one"].tolist() == [[1, 2, 3], [4, 5, 6]]
    view = layout.view(fresh := bytearray(len(data)), matrices="stored")
    view["one"] = value
    view.update({"two": {1: value}})
    view["two"][0, :] = view["one"]
    assert fresh == data and view["two"][1, 0].tolist() == [1, 2, 3]
    assert layout.unpack(data)["one"].shape == (rows, columns)


@pytest.mark.parametrize("shape", [(-1, 16), (-1, 4, 4)])
def test_many_matrices_keep_their_bytes(shape):
    numbers = np.arange(16 * 5000, dtype="f4").reshape(shape)
    assert lay_out(Array(MAT4), "std430").pack(numbers, matrices="stored") == numbers.tobytes()


def test_a_shader_indexes_the_stored_vectors():
    text = """
        @group(0) @binding(0) var<storage> m: mat2x3f;
        @group(0) @binding(1) var<storage, read_write> second: vec3f;
        @compute @workgroup_size(1) fn main() { second = m[1]; }"""
    device, blocks = webgpu_device(), parse(text, language="wgsl").blocks
    data = blocks["m"].pack([1, 2, 3, 4, 5, 6], matrices="stored")
    result = device.create_buffer(size=16, usage="STORAGE|COPY_SRC")
    dispatch(text, {0: device.create_buffer_with_data(data=data, usage="STORAGE"), 1: result})
    assert floats(device.queue.read_buffer(result))[:3] == [4, 5, 6]


def test_pyglm_gives_its_own_bytes_and_keeps_its_meaning():
    glm = need_module("pyglm.glm")
    m = glm.mat2x4(*range(8))
    matrix = Matrix(F32, rows=4, columns=2)
    layout, array = lay_out(matrix, "std430"), lay_out(Array(matrix), "std430")
    for value in (m, m.to_list(), [m[0], m[1]]):
        assert layout.pack(value, matrices="stored") == m.to_bytes() == layout.pack(m)
    for values in ([m, m], glm.array(m, m)):
        assert array.pack(values, matrices="stored") == m.to_bytes() * 2
    with pytest.raises(Error, match="the buffer stores rows"):
        lay_out(MAT4, "std430", "row").pack(glm.mat4(), matrices="stored")


@pytest.mark.parametrize("library", ["pyglet.math", "pyrr", "panda3d.core"])
def test_other_libraries_give_the_order_of_their_memory(library):
    module = need_module(library)
    make = {
        "pyglet.math": lambda: module.Mat4.from_translation(module.Vec3(5, 6, 7)),
        "pyrr": lambda: module.Matrix44.from_translation([5.0, 6, 7]),
        "panda3d.core": lambda: module.LMatrix4f.translate_mat(5, 6, 7),
    }[library]
    assert floats(lay_out(MAT4, "std140").pack(make(), matrices="stored"))[12:] == [5, 6, 7, 1]


def test_a_mathutils_matrix_keeps_its_meaning():
    rows = type("Matrix", (list,), {"__module__": "builtins"})([[1, 2], [3, 4]])
    layout = lay_out(Matrix(F32, rows=2, columns=2), "std430")
    assert floats(layout.pack(rows)) == floats(layout.pack(rows, matrices="stored")) == [1, 3, 2, 4]


@pytest.mark.parametrize("major", ["column", "row"])
def test_a_dtypes_records_go_back_as_they_were(major):
    layout = lay_out(Struct("S", {"m": Matrix(F32, rows=3, columns=3)}), "std140", major)
    data = layout.pack({"m": np.arange(9).reshape(3, 3)})
    assert layout.pack(np.frombuffer(data, layout.dtype)[0], matrices="stored") == data


def test_errors_name_the_other_choice():
    layout = lay_out(Matrix(F32, rows=3, columns=2), "std140")
    with pytest.raises(Error, match='matrices="stored"'):
        layout.pack([0] * 6)
    with pytest.raises(Error, match="stored as 2 columns of 3"):
        layout.pack(np.zeros((3, 2)), matrices="stored")
    for wrong in ("columns", True, []):
        with pytest.raises(Error, match="`matrices` must be 'rows' or 'stored'"):
            layout.view(bytes(32), matrices=wrong)
