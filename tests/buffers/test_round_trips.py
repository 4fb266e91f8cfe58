"""Random types under every rule set, against bytes placed one number at a time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shaderlayout import RULE_SETS, Error, lay_out
from shaderlayout.types import BOOL, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64, Array
from support.random_types import random_struct
from support.random_values import as_lists, assert_same, numbers, numpy_type, random_columns

SCALARS = (BOOL, F16, F32, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64)


def placed_one_by_one(layout, type, lists, size, filler):
    data = bytearray([filler]) * size
    for path, scalar, number in numbers(type, lists):
        place = layout.locate(path)
        dtype = f"u{place.size}" if scalar is BOOL else numpy_type(scalar)
        data[place.offset : place.offset + place.size] = np.array(number, dtype).tobytes()
    return data


@pytest.mark.parametrize("rules", RULE_SETS)
@settings(max_examples=15)
@given(seed=st.integers(0, 1 << 32), runtime=st.booleans(), count=st.integers(0, 3))
def test_every_form_gives_the_same_bytes_and_comes_back(rules, seed, runtime, count):
    type = random_struct(seed, scalars=SCALARS, runtime=runtime, majors=True)
    layout = lay_out(type, rules)
    columns = random_columns(type, np.random.default_rng(seed), count)
    lists = as_lists(type, columns)
    size = layout.size_for(count) if runtime else layout.size

    expected = placed_one_by_one(layout, type, lists, size, 0)
    over_filler = b"\xaa" * 5 + placed_one_by_one(layout, type, lists, size, 0xAA) + b"\xaa"
    for values in (columns, lists):
        assert layout.pack(values) == expected
        assert layout.pack(values, out=bytearray(b"\xaa" * (size + 6)), offset=5) == over_filler
    assert_same(layout.unpack(expected), columns)
    assert layout.pack(layout.view(expected)) == expected


@pytest.mark.parametrize("rules", RULE_SETS)
@settings(max_examples=10)
@given(seed=st.integers(0, 1 << 32))
def test_a_dtype_has_the_layouts_bytes_and_survives_numpy(rules, seed):
    type = random_struct(seed, scalars=SCALARS, majors=True)
    layout = lay_out(Array(type), rules)
    data = layout.pack(random_columns(Array(type), np.random.default_rng(seed)))
    try:
        records = np.frombuffer(data, layout.element_dtype)
    except Error as error:
        assert not RULE_SETS[rules].pad_arrays
        assert "shorter than its stride" in str(error)
        return
    assert len(records) == 3
    assert layout.pack(records) == data
    assert layout.element.pack(records[0], out=bytearray(layout.stride)) == data[: layout.stride]
    assert memoryview(np.concatenate([records, records])).cast("B") == data * 2


@pytest.mark.parametrize("seed", range(8))
def test_long_arrays_agree_with_their_elements_packed_alone(seed):
    """Long enough for the copies to go in runs, through each way of moving them."""
    element = random_struct(seed, scalars=SCALARS, majors=True, depth=1)
    layout = lay_out(Array(element), ("std140", "std430", "scalar", "d3d-cbuffer")[seed % 4])
    count = (2 << 20) // layout.stride + 7
    columns = random_columns(Array(element), np.random.default_rng(seed), count)
    data = layout.pack(columns, out=bytearray(b"\x55" * layout.size_for(count)))
    for index in (0, count // 2, count - 1):
        alone = bytearray(b"\x55" * layout.stride)
        layout.element.pack(as_lists(element, columns, (index,)), out=alone)
        assert data[index * layout.stride :][: layout.stride] == alone
    assert_same(layout.unpack(data), columns)
