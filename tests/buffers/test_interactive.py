"""What a user meets at a prompt: tensors, printed views and tracebacks."""

import sys
import traceback
from functools import partial

import numpy as np
import pytest

from shaderlayout import Error, lay_out, parse, vertex_buffer
from shaderlayout.types import BF16, BOOL, F32, Array, Matrix, Struct, Vector

VEC3 = Vector(F32, 3)
POINTS = lay_out(Struct("Points", {"scale": F32, "at": Array(VEC3, 2)}), "std430")


class Tensor:
    """An array that offers DLPack and nothing else."""

    def __init__(self, values, device=1):
        self.array, self.device = np.array(values, "f4"), device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


def test_dlpack_objects_are_values_and_buffers():
    rows = [[1, 2, 3], [4, 5, 6]]
    expected = POINTS.pack({"scale": 7, "at": rows})
    for at in (Tensor(rows), [Tensor(row) for row in rows]):
        assert POINTS.pack({"scale": Tensor(7), "at": at}) == expected
    buffer = Tensor(np.frombuffer(expected, "f4"))
    assert POINTS.unpack(buffer)["at"].tolist() == rows
    if np.from_dlpack(buffer).flags.writeable:  # Older NumPy takes every tensor as read-only.
        POINTS.pack({"scale": 8, "at": rows}, out=buffer)
        assert buffer.array[0] == 8
    shader = parse("layout(location = 0) in vec3 at; void main() {}", stage="vertex")
    assert vertex_buffer(shader).pack(Tensor(rows)) == np.array(rows, "f4").tobytes()


def test_a_tensor_on_a_gpu_is_refused():
    on_cuda = partial(Tensor, device=2)
    with pytest.raises(Error, match=r"`at\[1\]` is in a device's memory"):
        POINTS.pack({"scale": 1, "at": [(1, 2, 3), on_cuda([4, 5, 6])]})
    with pytest.raises(Error, match="the buffer is in a device's memory"):
        POINTS.unpack(on_cuda([0] * 12))


def test_a_view_prints_its_values():
    members = {"m": Matrix(F32, rows=2, columns=2), "on": BOOL, "h\x1b": BF16, "at": Array(VEC3)}
    layout = lay_out(Struct("S", members), "std430")
    values = {
        "m": [[0.1, 2], [3, 4]],
        "on": True,
        "h\x1b": 1.5,
        "at": np.arange(3000).reshape(-1, 3),
    }
    view = layout.view(layout.pack(values))
    assert str(view).splitlines() == [
        "<View S at 0>",
        "  m = [[0.1, 2.0], [3.0, 4.0]]",
        "  on = True",
        "  h\\x1b = 1.5",
        "  at[0] = [0.0, 1.0, 2.0]",
        "  at[1] = [3.0, 4.0, 5.0]",
        "  ...",
        "  at[998] = [2994.0, 2995.0, 2996.0]",
        "  at[999] = [2997.0, 2998.0, 2999.0]",
    ]


def test_a_view_of_many_short_arrays_prints_a_bounded_text():
    type = F32
    for _ in range(7):
        type = Array(type, 8)
    layout = lay_out(type, "std430")
    lines = repr(layout.view(bytes(layout.size))).splitlines()
    assert len(lines) < 70 and lines[-1] == "  ..."


@pytest.mark.parametrize(
    "call",
    [
        lambda: POINTS.pack({"scale": "x", "at": [(1, 2, 3)] * 2}),
        lambda: POINTS.pack({}, missing="zeros"),
        lambda: POINTS.unpack(b""),
        lambda: POINTS.view(object()),
        lambda: POINTS.element_dtype,
        lambda: POINTS.view(bytearray(48))["scael"],
        lambda: POINTS.view(bytearray(48)).__setitem__("at", [1]),
        lambda: POINTS.view(bytearray(48)).update({"at": {5: (1, 2, 3)}}),
        lambda: vertex_buffer("a.vert"),
    ],
)
def test_a_traceback_ends_at_the_callers_line(call):
    with pytest.raises(Error) as raised:
        call()
    files = [frame.filename for frame in traceback.extract_tb(raised.tb)]
    assert files[:2] == [__file__] * 2
    assert len(files) == (2 if sys.version_info >= (3, 11) else 3)
    assert raised.value.__context__ is None or raised.value.__suppress_context__
