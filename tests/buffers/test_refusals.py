"""Each fault is an error that names the member, and leaves the buffer as it was."""

import pickle

import numpy as np
import pytest

from shaderlayout import Error, lay_out, parse
from shaderlayout.types import (
    BOOL,
    F16,
    F32,
    I32,
    I64,
    U8,
    U64,
    Array,
    Matrix,
    Member,
    ScalarLayout,
    Struct,
    StructLayout,
    Vector,
)

LIGHT = Struct("Light", {"color": Vector(F32, 3), "kind": U8})
FIELDS = {"first": F32, "m": Matrix(F32, rows=2, columns=2), "n": I32, "on": BOOL, "half": F16}
GOOD_LIGHT = {"color": (1, 2, 3), "kind": 1}
GOOD = {"first": 1, "m": np.eye(2), "n": 1, "on": True, "half": 1, "lights": [GOOD_LIGHT] * 2}
FIXED, GROWING = (
    lay_out(Struct("Scene", FIELDS | {"lights": Array(LIGHT, length)}), "std430")
    for length in (2, None)
)


def refusal(layout, values, size=256, **options):
    out = bytearray(b"\xaa" * size)
    with pytest.raises(Error) as raised:
        layout.pack(values, out=out, **options)
    assert out == b"\xaa" * size
    return raised.value


def second(**changes):
    return {"lights": [GOOD_LIGHT, GOOD_LIGHT | changes]}


@pytest.mark.parametrize("layout", [FIXED, GROWING], ids=["fixed", "growing"])
@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"frist": 1}, "unknown-member", "did you mean `first`?"),
        (second(colour=1), "unknown-member", "`lights[1]` has no member `colour`"),
        ({"lights": [GOOD_LIGHT, {"kind": 1}]}, "missing-value", "`lights[1].color`"),
        ({"lights": {"kind": [1, 2]}}, "missing-value", "`lights.color`"),
        (second(color=(1, 2)), "wrong-shape", "`lights[1].color` needs shape (3,)"),
        (second(color=1), "wrong-shape", "`lights[1].color` needs shape (3,), and was given 1"),
        (second(color={1, 2, 3}), "wrong-shape", "`lights[1].color`"),
        (second(color={0: 5, 1: 5, 2: 5}), "wrong-shape", "`lights[1].color`"),
        (second(color="123"), "wrong-shape", "`lights[1].color`"),
        (second(color=(1, "2", 3)), "wrong-type", "`lights[1].color.y` is '2'"),
        (second(color=(1, 2, None)), "wrong-type", "`lights[1].color.z` is None"),
        (second(kind=256), "value-out-of-range", "`lights[1].kind` is 256"),
        (second(kind=-1), "value-out-of-range", "0 to 255"),
        ({"lights": {"color": np.ones((2, 3)), "kind": [1]}}, "wrong-shape", "`lights.kind`"),
        ({"lights": {"color": np.ones(3), "kind": [1, 2]}}, "wrong-shape", "`lights.color`"),
        ({"lights": [GOOD_LIGHT, 5]}, "wrong-type", "`lights[1]` needs a mapping"),
        ({"lights": None}, "wrong-type", "`lights`"),
        ({"m": [1, 0, 0, 1]}, "wrong-shape", "`m` needs shape (2, 2)"),
        ({"m": [[1, 0], [0]]}, "wrong-shape", "different lengths"),
        ({"m": [[1, 0], [1e39, 0]]}, "value-out-of-range", "`m[1, 0]` is 1e+39"),
        ({"first": [1]}, "wrong-shape", "`first` needs one number"),
        ({"first": 1j}, "wrong-type", "not a real number"),
        ({"first": 10**5000}, "value-out-of-range", "too large for f32"),
        ({"n": 1.5}, "not-an-integer", "`n` is 1.5"),
        ({"n": np.nan}, "not-an-integer", "`n` is nan"),
        ({"n": np.inf}, "value-out-of-range", "`n` is inf"),
        ({"n": 2**31}, "value-out-of-range", "`n` is 2147483648"),
        ({"n": np.float32(2**31)}, "value-out-of-range", "`n`"),
        ({"n": 2**70}, "value-out-of-range", "`n`"),
        ({"on": 2}, "value-out-of-range", "`on` is 2"),
        ({"on": "false"}, "wrong-type", "`on`"),
        ({"half": 70000}, "value-out-of-range", "too large for f16"),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_bad_values(layout, changes, code, words):
    error = refusal(layout, GOOD | changes)
    assert error.code == code
    assert words in str(error)


def test_a_fault_at_the_end_of_a_long_array_is_found_before_any_write():
    values = np.zeros(200_000)
    values[-1] = 0.5
    assert "`[199999]` is 0.5" in str(refusal(lay_out(Array(I32), "std430"), values, 800_000))


def test_big_integers_are_exact():
    signed, unsigned = (lay_out(Array(scalar), "std430") for scalar in (I64, U64))
    assert unsigned.unpack(unsigned.pack([2**64 - 1, 2.0])).tolist() == [2**64 - 1, 2]
    assert signed.unpack(signed.pack([2**60 + 1, -1.0])).tolist() == [2**60 + 1, -1]
    assert refusal(unsigned, [2**63, -1]).code == "value-out-of-range"
    assert refusal(signed, np.array([2.0**63])).code == "value-out-of-range"


@pytest.mark.parametrize("layout", [FIXED, GROWING], ids=["fixed", "growing"])
def test_bad_buffers(layout):
    assert "needs 80 bytes, and the buffer has 79" in str(refusal(layout, GOOD, 79))
    assert "`lights.color` does not fit" in str(refusal(layout, GOOD, 80, offset=8))
    assert refusal(layout, GOOD, offset=-80).code == "invalid-argument"
    assert refusal(layout, GOOD, offset=4.0).code == "invalid-argument"
    for out, code in [
        (bytes(80), "read-only-buffer"),
        ([0] * 80, "invalid-buffer"),
        (np.zeros(160, "u1")[::2], "invalid-buffer"),
        (np.zeros(80, object), "invalid-buffer"),
    ]:
        with pytest.raises(Error) as raised:
            layout.pack(GOOD, out=out)
        assert raised.value.code == code
    with pytest.raises(Error, match="`offset` is a place in `out`"):
        layout.pack(GOOD, offset=4)
    with pytest.raises(Error, match="`m` does not fit"):
        layout.unpack(bytes(12))


def test_members_that_overlap_can_be_read_but_not_packed():
    members = [Member(name, ScalarLayout(I32), 0) for name in "ab"]
    layout = StructLayout("Union", members)
    assert "`b` overlaps `a`" in str(refusal(layout, {"a": 1, "b": 2}))
    assert layout.unpack(b"\x05\0\0\0") == {"a": 5, "b": 5}


@pytest.mark.filterwarnings("ignore::shaderlayout.ShaderWarning")
def test_a_blocks_layout_refuses_an_open_target_as_the_block_does():
    text = """
        [[vk::binding(0)]] StructuredBuffer<float3> points;
        [[vk::binding(1)]] cbuffer Frame { float4 tint; };"""
    settled, blocks = parse(text, direct3d=True).blocks, parse(text).blocks
    assert len(settled["points"].layout.pack([(1, 2, 3)])) == 12
    layout = blocks["points"].layout
    for call in (
        lambda: layout.pack([(1, 2, 3)]),
        lambda: layout.view(bytes(48), matrices="stored"),
        lambda: layout.element_dtype,
        lambda: layout.size_for(2),
        lambda: layout.element.dtype,
        lambda: pickle.loads(pickle.dumps(blocks["points"])).layout.element_dtype,
    ):
        with pytest.raises(Error, match="ambiguous-reading"):
            call()
    assert layout.stride == 12 and settled["points"].layout.size_for(2) == 24
    assert blocks["Frame"].layout is settled["Frame"].layout
