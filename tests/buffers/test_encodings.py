"""Numbers that NumPy has no type for."""

import numpy as np
import pytest

from shaderlayout import Error, lay_out
from shaderlayout.types import BF16, BOOL, F8E4M3, F8E5M2, I32, I64, U8, U32, Array, Field, Struct
from support.tools import run_tool

FLAGS = Struct(
    "Flags",
    [
        Field("kind", U32, bits=5),
        Field("delta", I32, bits=7),
        Field("on", BOOL, bits=1),
        Field("tag", U8),
        Field("wide", I64, bits=40),
    ],
)


def test_bit_fields_are_where_gcc_puts_them(tmp_path):
    (tmp_path / "flags.c").write_text("""#include <stdio.h>
        struct { unsigned kind:5; int delta:7; _Bool on:1; unsigned char tag; long long wide:40; }
            flags[] = {{31, -64, 1, 200, -549755813888}, {2, 63, 0, 1, -1}};
        int main(void) {
            for (int i = 0; i < sizeof flags; i++) printf("%02x", ((unsigned char *)flags)[i]);
        }""")
    run_tool("gcc", tmp_path / "flags.c", "-o", tmp_path / "flags")
    expected = bytes.fromhex(run_tool(str(tmp_path / "flags")).stdout)
    values = {"kind": [31, 2], "delta": [-64, 63], "on": [1, 0], "tag": [200, 1]}
    values["wide"] = [-(2**39), -1]
    layout = lay_out(Array(FLAGS), "c")
    for repeats in (1, 3000):
        many = {name: column * repeats for name, column in values.items()}
        assert layout.pack(many) == expected * repeats
        assert {k: v.tolist() for k, v in layout.unpack(expected * repeats).items()} == many


def test_a_bit_field_leaves_its_neighbours_alone_and_has_its_own_range():
    data = bytearray(b"\xff" * 8)
    view = lay_out(FLAGS, "c").view(data)
    view["delta"] = 0
    assert data == b"\x1f\xf0" + b"\xff" * 6
    assert (view["kind"], view["delta"], view["on"], view["wide"]) == (31, 0, True, -1)
    with pytest.raises(Error, match="7-bit field, -64 to 63"):
        view["delta"] = 64


@pytest.mark.parametrize(("scalar", "wider", "bits"), [(BF16, "f4", 16), (F8E5M2, "f2", 8)])
def test_a_truncated_float_is_the_top_of_a_wider_one(scalar, wider, bits):
    layout, codes = lay_out(Array(scalar), "scalar"), np.arange(1 << bits, dtype=f"u{bits // 8}")
    widened = codes.astype(f"u{bits // 4}") << bits
    values = layout.unpack(codes)
    np.testing.assert_array_equal(values, widened.view(wider))
    real = ~np.isnan(values)
    assert layout.pack(values[real]) == codes[real].tobytes()
    assert np.isnan(layout.unpack(layout.pack([np.nan]))).all()

    below_largest = np.isfinite(values) & np.isfinite(np.roll(values, -1))
    ties, lower = widened[below_largest] + (1 << bits - 1), codes[below_largest]
    assert layout.pack(ties.view(wider)) == (lower + lower % 2).tobytes()
    assert layout.pack((ties - 1).view(wider)) == lower.tobytes()
    assert layout.pack((ties + 1).view(wider)) == (lower + 1).tobytes()


def test_e4m3_has_no_infinity():
    layout = lay_out(Array(F8E4M3), "scalar")
    assert layout.pack([448, 464, -1, 2**-9, 2**-6, np.nan]) == bytes.fromhex("7e7eb801087f")
    for number in (465, np.inf):
        with pytest.raises(Error, match="too large for f8e4m3"):
            layout.pack([number])
