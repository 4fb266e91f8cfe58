from shaderlayout import lay_out
from shaderlayout.types import F16, F32, F64, Array, Field, Matrix, Opaque, Struct, Vector, walk
from shaderlayout.types.differences import differences

LIGHT = Struct("Light", {"power": F32, "color": Vector(F32, 3)})


def doubled(levels):
    type = Struct("S0", {"a": F16, "b": Vector(F64, 2)})
    for level in range(1, levels):
        type = Struct(f"S{level}", {"left": type, "right": type})
    return type


def test_a_repeated_struct_is_visited_once(monkeypatch):
    type, visits, array_levels = doubled(16), [], walk.array_levels
    layout, other = lay_out(type, "std430"), lay_out(type, "scalar")
    monkeypatch.setattr(walk, "array_levels", lambda each: visits.append(1) or array_levels(each))
    names = [f"S{level}" for level in range(16)]
    assert [each.name for each in walk.structs_in(layout)] == names
    assert [each.name for each in walk.declared_structs_in(Array(type, 2))] == names
    assert (walk.scalars_in(layout), walk.widest_scalar(layout)) == ({F16, F64}, 8)
    assert walk.placement_key(layout) != walk.placement_key(other)
    assert len(list(differences(layout, other, "S"))) == 16
    assert len(visits) < 300


def test_only_bytes_count_as_data():
    empty = Struct("Empty", {"sampler": Opaque("sampler"), "none": Array(F32, 0)})
    runtime = Struct("Runtime", {"empty": empty, "all": Array(F32)})
    for type, expected in ((empty, False), (Array(empty), False), (runtime, True), (LIGHT, True)):
        assert walk.holds_data(type) == walk.holds_data(lay_out(type, "std430")) == expected


def test_majorness_counts_only_with_a_matrix_index():
    matrix = Matrix(F32, rows=4, columns=4)
    by_row, by_column = (lay_out(matrix, "std140", major) for major in ("row", "column"))
    assert walk.placement_key(by_row) == walk.placement_key(by_column)
    assert walk.placement_key(by_row, "column") != walk.placement_key(by_column, "column")
    assert walk.placement_key(by_row, "row") == walk.placement_key(by_column, "column")


def test_differences_come_before_their_effects():
    scene = Struct("Scene", {"sky": Vector(F32, 4), "lights": Array(LIGHT, 2), "time": F32})
    found = list(differences(lay_out(scene, "std430"), lay_out(scene, "scalar"), "Scene"))
    assert found[0] == ("offset", "Scene.lights.color", (1, 1), 16, 16, 4)
    assert found[1] == ("stride", "Scene.lights", (1,), 0, 32, 16)
    assert found[-1] == ("offset", "Scene.time", (2,), 0, 80, 48)


def test_unnamed_members_are_paired_in_order():
    first = lay_out(Struct("S", [Field("", F32), Field("", F32), Field("x", F32)]), "c")
    second = lay_out(Struct("S", [Field("", F32), Field("", F32)]), "c")
    assert [each[:2] for each in differences(first, second, "S")] == [("absent", "S.x")]
