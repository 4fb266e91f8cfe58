import numpy as np
import pytest

from shaderlayout import Error, lay_out
from shaderlayout.types import BF16, F32, U32, Array, Field, Matrix, Struct, Vector

VEC3, MAT3 = Vector(F32, 3), Matrix(F32, rows=3, columns=3)


def test_offsets_out_of_order_pass_through_memoryview():
    layout = lay_out(Struct("S", [Field("b", F32, offset=8), Field("a", U32, offset=0)]), "std430")
    records = np.zeros(1, layout.dtype)
    records["a"], records["b"] = 1, 2
    assert bytes(memoryview(records)) == layout.pack({"a": 1, "b": 2})


def test_concatenating_keeps_the_padding():
    records = np.zeros(2, lay_out(Struct("S", {"x": F32, "v": VEC3}), "std430").dtype)
    joined = np.concatenate([records, records])
    assert (joined.itemsize, joined.dtype.fields["v"][1]) == (32, 16)


def test_a_matrix_cannot_be_taken_for_its_transpose():
    type, nine = Struct("S", {"m": MAT3, "k": F32}), np.arange(9).reshape(3, 3)
    for rules, major, read in [
        ("scalar", "row", lambda m: m[0]),
        ("std430", "row", lambda m: m["row0"]),
        ("d3d-cbuffer", "column", lambda m: [m[f"column{at}"][0] for at in range(3)]),
    ]:
        layout = lay_out(type, rules, major)
        (record,) = np.frombuffer(layout.pack({"m": nine, "k": 9}), layout.dtype)
        assert (list(read(record["m"])), record["k"]) == ([0, 1, 2], 9)


def test_padded_elements_are_records():
    layout = lay_out(Struct("S", {"w": Array(F32, 3)}), "std140")
    (record,) = np.frombuffer(layout.pack({"w": [1, 2, 3]}), layout.dtype)
    assert record["w"]["value"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("fields", "rules", "reason"),
    [
        ({"w": Array(F32, 2), "k": F32}, "d3d-cbuffer", "last element of `w` is shorter"),
        ({"n": U32, "items": Array(F32)}, "std430", "`items` is a runtime array"),
        ([Field("kind", U32, bits=3)], "c", "`kind` is a bit-field"),
        ({"x": BF16}, "scalar", "`x` is bf16"),
        ({"x": Array(F32, 1 << 30)}, "scalar", "more than NumPy allows"),
    ],
)
def test_a_layout_with_no_dtype_says_why(fields, rules, reason):
    with pytest.raises(Error, match=reason):
        _ = lay_out(Struct("S", fields), rules).dtype


def test_records_of_columns_pack_as_the_matrices_that_they_are():
    layout = lay_out(Array(MAT3, 2), "scalar")
    data = layout.pack(np.arange(18).reshape(2, 3, 3))
    assert layout.pack(np.frombuffer(data, layout.element_dtype)) == data
