import pytest

from shaderlayout import RULE_SETS, Error, Rules, lay_out
from shaderlayout.types import BOOL, F32, I32, U32, U64, Array, Matrix, Scalar, Struct, Vector


def offsets(fields, rules):
    return [member.offset for member in lay_out(Struct("S", fields), rules).members]


@pytest.mark.parametrize(
    ("rules", "after"), [("scalar", 12), ("scalar-dxc-1.8", 12), ("scalar-dxc", 16), ("c", 16)]
)
def test_compilers_disagree_about_a_structs_tail(rules, after):
    assert offsets({"key": Struct("Key", {"a": U64, "b": I32}), "after": I32}, rules) == [0, after]


def test_metals_packed_vector_lowers_its_structs_alignment():
    plain = Struct("S", {"at": Vector(F32, 3), "id": U32})
    packed = Struct("S", {"at": Vector(F32, 3, packed=True), "id": U32})
    facts = [lay_out(struct, "metal") for struct in (plain, packed)]
    assert [(one.members[1].offset, one.align) for one in facts] == [(16, 16), (12, 4)]


@pytest.mark.parametrize(
    ("rules", "size"), [("std430", 4), ("d3d-cbuffer", 4), ("metal", 1), ("c", 1)]
)
def test_the_size_of_a_bool(rules, size):
    assert lay_out(BOOL, rules).size == size


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("std140", [0, 16, 32, 48, 80, 128]),
        ("std430", [0, 16, 32, 40, 48, 96]),
        ("std140-relaxed", [0, 4, 16, 32, 64, 112]),
        ("std430-relaxed", [0, 4, 16, 24, 32, 80]),
        ("scalar", [0, 4, 16, 24, 32, 68]),
        ("d3d-cbuffer", [0, 4, 16, 32, 64, 108]),
        ("d3d-structured", [0, 4, 16, 24, 32, 68]),
        ("wgsl", [0, 16, 32, 40, 48, 96]),
    ],
)
def test_one_struct_under_each_rule_set(rules, expected):
    fields = {
        "a": F32,
        "b": Vector(F32, 3),
        "c": Vector(F32, 2),
        "d": Array(F32, 2),
        "e": Matrix(F32, rows=3, columns=3),
        "f": F32,
    }
    assert offsets(fields, rules) == expected


@pytest.mark.parametrize(
    "measure",
    [
        lambda type: (8, 8),
        lambda type: (4, 4) if isinstance(type, Scalar) else (12, 12),
        lambda type: (4, 4) if isinstance(type, Scalar) else (12, 2),
        lambda type: (4, 4) if isinstance(type, Scalar) else (8, 4),
    ],
)
def test_a_users_impossible_rules_are_refused(measure):
    with pytest.raises(Error):
        lay_out(Vector(F32, 3), Rules("mine", measure))


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(Error, match="std430"):
        lay_out(F32, "std43O")


def test_a_built_in_rule_set_cannot_be_replaced():
    with pytest.raises(TypeError):
        RULE_SETS["std140"] = RULE_SETS["std430"]
