"""`missing="zero"` gives the bytes that writing out all the zeros would."""

import copy
import re

import numpy as np
import pytest

from shaderlayout import Error, lay_out
from shaderlayout.types import BF16, BOOL, F32, U32, U64, Array, Field, Matrix, Struct, Vector
from support.random_values import as_lists, random_columns

VEC3 = Vector(F32, 3)
LIGHT = Struct("Light", {"color": VEC3, "id": U64, "weights": Array(F32, 3), "on": BOOL})
FIXED = {
    "time": F32,
    "basis": Matrix(F32, rows=3, columns=2),
    "lights": Array(LIGHT, 3),
    "grid": Array(Array(Struct("Cell", {"sun": LIGHT, "n": U32}), 2), 2),
    "points": Array(Array(VEC3, 2), 2),
}
SCENE = Struct("Scene", FIXED)
OPEN = Struct("Open", FIXED | {"rest": Array(LIGHT)})


def thinned(type, value, rng):
    """Some of a value, and the whole with zeros in place of the rest."""
    if isinstance(type, Struct):
        pairs = {each.name: thinned(each.type, value[each.name], rng) for each in type.fields}
        some = {
            name: pair[0] for name, pair in pairs.items() if name == "rest" or rng.random() < 0.7
        }
        return some, {
            name: pair[1] if name in some else zeroed(pair[1]) for name, pair in pairs.items()
        }
    if isinstance(type, Array):
        pairs = [thinned(type.element, item, rng) for item in value]
        kept = len(pairs) if type.length is None else rng.integers(len(pairs) + 1)
        whole = [pair[1] if at < kept else zeroed(pair[1]) for at, pair in enumerate(pairs)]
        return [pair[0] for pair in pairs[:kept]], whole
    return value, value


def zeroed(value):
    if isinstance(value, dict):
        return {name: zeroed(each) for name, each in value.items()}
    return [zeroed(each) for each in value] if isinstance(value, list) else 0


@pytest.mark.parametrize("type", [SCENE, OPEN], ids=["compiled", "general"])
def test_random_parts_are_left_out(type):
    layout, rng = lay_out(type, "std140"), np.random.default_rng(0)
    for _ in range(60):
        some, whole = thinned(type, as_lists(type, random_columns(type, rng)), rng)
        given, expected = copy.deepcopy(some), layout.pack(whole)
        assert layout.pack(some, missing="zero") == expected
        used = b"\xaa" * (len(expected) + 32)
        found = layout.pack(some, bytearray(used), 16, missing="zero")
        assert found == layout.pack(whole, bytearray(used), 16) and some == given


@pytest.mark.parametrize("length", [2, 3000])
def test_out_gets_every_member_and_no_padding(length):
    layout = lay_out(Struct("S", {"a": Array(F32, length), "b": Array(VEC3, length)}), "std140")
    out = np.full(layout.size // 4 + 2, 9, "f4")
    layout.pack({"a": np.array([1])}, out, 4, missing="zero")
    assert out.tolist() == [9, 1, 9, 9, 9, *[0, 9, 9, 9] * (length - 1), *[0, 0, 0, 9] * length, 9]


def test_bit_fields_and_small_floats_are_cleared():
    fields = [Field("low", U32, bits=4), Field("high", U32, bits=4), Field("half", BF16)]
    layout = lay_out(Struct("S", fields), "c")
    out = layout.pack({"high": 1}, bytearray(b"\xff" * 8), missing="zero")
    assert out.hex() == "10ff0000ffffffff"


def test_a_runtime_array_is_as_long_as_what_is_given():
    layout = lay_out(
        Struct("S", {"n": U32, "items": Array(Struct("I", {"a": U32, "b": U32}))}), "std430"
    )

    def packed(values):
        return layout.pack(values, np.full(7, 9, "u4"), missing="zero").tolist()

    assert packed({}) == [0, 9, 9, 9, 9, 9, 9]
    assert packed({"items": {"b": [1, 2]}}) == [0, 0, 1, 0, 2, 9, 9]
    assert packed({"items": [{}, {}]}) == [0, 0, 0, 0, 0, 9, 9]
    with pytest.raises(Error, match="needs 2 elements"):
        packed({"items": {"a": [1, 2], "b": [1]}})


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"tiem": 1}, "did you mean `time`?"),
        ({"lights": [{}, {"colour": (1, 1, 1)}]}, "`lights[1]` has no member `colour`"),
        ({"lights": [{}] * 4}, "needs 3 elements, and was given 4"),
        (
            {"lights": [{"weights": [1]}, {"weights": [1] * 4}]},
            "`lights[1].weights` needs shape (3,)",
        ),
        ({"lights": [{}, {"color": (1, 1)}]}, "`lights[1].color` needs shape (3,)"),
        ({"lights": [{}, {"weights": [1, "x"]}]}, "`lights[1].weights[1]` is 'x'"),
        ({"basis": [[1, 2]]}, "needs shape (3, 2)"),
        ({"basis": []}, "needs shape (3, 2)"),
        ({"time": None}, "is not a real number"),
        ({"lights": {"weights": 1}}, "needs shape (3, 3)"),
    ],
)
def test_mistakes_are_still_errors(values, words):
    layout = lay_out(SCENE, "std140")
    out = bytearray(b"\xaa" * layout.size)
    with pytest.raises(Error, match=re.escape(words)):
        layout.pack(values, out, missing="zero")
    assert set(out) == {0xAA}


@pytest.mark.parametrize("values", [{}, {"a": [1]}])
def test_the_default_refuses_and_names_the_choice(values):
    with pytest.raises(Error, match='missing="zero"'):
        lay_out(Struct("S", {"a": Array(F32, 2)}), "std430").pack(values)
