import pickle

import pytest

from shaderlayout import Error, lay_out
from shaderlayout.types import (
    BF16,
    F8E4M3,
    F32,
    F64,
    U8,
    Array,
    ArrayLayout,
    Field,
    Matrix,
    MatrixLayout,
    Member,
    Opaque,
    Pointer,
    ScalarLayout,
    Struct,
    StructLayout,
    Vector,
    VectorLayout,
)
from support.random_types import random_struct

VEC3 = Vector(F32, 3)
FLOAT = ScalarLayout(F32)
LIGHT = Struct("Light", {"power": F32, "color": VEC3})


def test_equal_types_are_one_immutable_object():
    assert Struct("Light", [Field("power", F32), Field("color", Vector(F32, 3))]) is LIGHT
    layout = lay_out(LIGHT, "std430")
    assert pickle.loads(pickle.dumps(layout)) is layout
    with pytest.raises(AttributeError):
        VEC3.length = 4
    with pytest.raises(AttributeError):
        layout.size = 4


def test_stride_majorness_and_alignment_are_part_of_identity():
    members = [Member("a", FLOAT, 0)]
    assert StructLayout("S", members, size=16, align=4) is not StructLayout(
        "S", members, size=16, align=16
    )
    assert ArrayLayout(FLOAT, 2, stride=4) is not ArrayLayout(FLOAT, 2, stride=16)
    square = Matrix(F32, rows=2, columns=2)
    by_columns, by_rows = lay_out(square, "std430"), lay_out(square, "std430", "row")
    assert by_columns is not by_rows
    assert by_columns.bare is by_rows.bare is square


@pytest.mark.parametrize("rules", ["std140", "scalar", "metal", "d3d-cbuffer"])
def test_a_layout_gives_back_its_bare_type(rules):
    for seed in range(30):
        struct = random_struct(seed, runtime=True)
        assert lay_out(struct, rules).bare is struct


def test_columns_and_rows_are_types():
    matrix = Matrix(F32, rows=3, columns=2)
    by_columns, by_rows = lay_out(matrix, "std140"), lay_out(matrix, "std140", "row")
    facts = [
        (vector.length, vector.stride, vector.align)
        for vector in (by_columns.column, by_columns.row, by_rows.column, by_rows.row)
    ]
    assert facts == [(3, 4, 16), (2, 16, 4), (3, 16, 4), (2, 4, 16)]


def test_narrow_floats_pointers_and_opaque_types():
    fields = {"a": F8E4M3, "b": BF16, "texture": Opaque("sampler2D"), "next": Pointer("S")}
    layout = lay_out(Struct("S", fields), "std430")
    assert [(one.offset, one.size) for one in layout.members] == [(0, 1), (2, 2), (4, 0), (8, 8)]


def test_a_fields_own_size_offset_and_alignment():
    fields = [
        Field("a", U8, size=3),
        Field("b", U8),
        Field("c", U8, align=8),
        Field("d", F32, offset=20),
    ]
    layout = lay_out(Struct("S", fields), "c")
    assert ([one.offset for one in layout.members], layout.size) == ([0, 3, 8, 20], 24)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Vector(F32, 0),
        lambda: Array(F32, -1),
        lambda: Array(Array(F32), 2),
        lambda: Struct("S", {"open": Array(F32), "after": F32}),
        lambda: Field("a", F32, align=12),
        lambda: VectorLayout(FLOAT, 3, align=12),
        lambda: MatrixLayout(FLOAT, rows=3, columns=3, stride=12, align=16),
        lambda: lay_out(Struct("S", [Field("a", F64, offset=4)]), "std430"),
        lambda: lay_out(Struct("S", [Field("a", VEC3), Field("b", F32, offset=8)]), "std430"),
    ],
)
def test_impossible_types_are_errors(build):
    with pytest.raises(Error):
        build()


def test_a_faulty_layout_can_still_be_held():
    faulty = MatrixLayout(FLOAT, rows=3, columns=3, stride=12, align=16, checked=False)
    assert (faulty.stride, faulty.align) == (12, 16)


class TestPaths:
    HUGE = lay_out(Struct("S", {"count": F32, "lights": Array(LIGHT, 10**12)}), "std140")

    def test_a_path_gives_an_offset_and_a_type(self):
        place = self.HUGE.locate("lights[999999999999].color.y")
        assert (place.offset, place.layout) == (16 + 32 * 999999999999 + 20, FLOAT)

    def test_a_byte_gives_its_member_or_its_padding(self):
        start = 16 + 32 * 10**11
        assert self.HUGE.at_byte(start + 21).path == "lights[100000000000].color.y"
        gap = self.HUGE.at_byte(start + 9)
        assert (gap.is_padding, gap.offset, gap.size) == (True, start + 4, 12)

    @pytest.mark.parametrize("path", ["light", "lights[1000000000000]", "count.q", "lights[", "."])
    def test_a_wrong_path_is_an_error(self, path):
        with pytest.raises(Error):
            self.HUGE.locate(path)

    @pytest.mark.parametrize("seed", range(10))
    def test_bytes_and_paths_agree(self, seed):
        layout = lay_out(random_struct(seed, depth=1, majors=True), "std140")
        places = [layout.at_byte(byte) for byte in range(layout.size)]
        held = [(byte, place) for byte, place in enumerate(places) if not place.is_padding]
        assert len(held) == layout.data_size
        assert all(0 <= byte - layout.locate(place.path).offset < 4 for byte, place in held)
