"""Packing, against the NumPy and `struct` code that one would write by hand."""

from __future__ import annotations

import struct
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from measuring import Result, best_times
from shaderlayout import lay_out
from shaderlayout.types import F32, I32, Array, Matrix, Struct, Vector

VEC2, VEC3 = Vector(F32, 2), Vector(F32, 3)
MAT3, MAT4 = (Matrix(F32, rows=size, columns=size) for size in (3, 4))
PARTICLE = Struct("Particle", {"pos": VEC3, "mass": F32, "vel": VEC3, "rot": MAT3, "uv": VEC2})
CAMERA = Struct("Camera", {"view": MAT4, "eye": VEC3, "time": F32, "size": VEC2, "mode": I32})
BY_HAND = np.dtype(
    {
        "names": ["pos", "mass", "vel", "rot", "uv"],
        "formats": ["3f4", "f4", "3f4", "(3,4)f4", "2f4"],
        "offsets": [0, 12, 16, 32, 80],
        "itemsize": 96,
    }
)
PARTICLES = 1_000_000
CALLS = 20_000


def measure(folder: Path) -> Iterator[Result]:
    yield from particles()
    yield from camera()


def particles() -> Iterator[Result]:
    layout = lay_out(Array(PARTICLE), "std430")
    shapes = {"pos": (3,), "mass": (), "vel": (3,), "rot": (3, 3), "uv": (2,)}
    random = np.random.default_rng(0).random
    values = {name: random((PARTICLES, *shape), np.float32) for name, shape in shapes.items()}
    out, by_hand = bytearray(layout.size_for(PARTICLES)), np.zeros(PARTICLES, BY_HAND)
    spare = np.ones(len(out), np.uint8)

    def assign_fields() -> None:
        for name in ("pos", "mass", "vel", "uv"):
            by_hand[name] = values[name]
        by_hand["rot"][:, :, :3] = values["rot"].transpose(0, 2, 1)

    def copy_fields() -> object:
        fields = {name: by_hand[name].copy() for name in ("pos", "mass", "vel", "uv")}
        return fields, by_hand["rot"][:, :, :3].transpose(0, 2, 1).copy()

    ours, hand, memcpy, unpack, unpack_by_hand = best_times(
        lambda: layout.pack(values, out=out),
        assign_fields,
        lambda: np.copyto(spare, by_hand.view(np.uint8)),
        lambda: layout.unpack(out),
        copy_fields,
        repeats=15,
    )
    assert np.array_equal(np.frombuffer(out, np.uint8), by_hand.view(np.uint8))
    work = "pack a million particles"
    yield Result(work, ours * 1e3, "assigning fields", hand * 1e3, 1 / 1.7, "ms")
    yield Result(work, ours * 1e3, "memcpy", memcpy * 1e3, None, "ms")
    yield Result("unpack them", unpack * 1e3, "copying fields", unpack_by_hand * 1e3, None, "ms")

    tracemalloc.start()
    layout.pack(values, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    yield Result(f"{work}: extra memory", peak / 1e6, "the limit", 16, 1, "MB")


def camera() -> Iterator[Result]:
    layout = lay_out(CAMERA, "std140")
    pack_into = struct.Struct("<16f3ff2fi").pack_into
    out, by_hand = bytearray(layout.size), bytearray(layout.size)
    view, eye, size = np.arange(16, dtype="f4").reshape(4, 4), (1.0, 2.0, 3.0), (640.0, 480.0)
    lists = {"view": view.tolist(), "eye": eye, "time": 0.5, "size": size, "mode": 2}
    arrays = lists | {"view": view, "eye": np.array(eye, "f4"), "size": np.array(size, "f4")}

    def from_lists(values: dict) -> None:
        a, b, c, d = zip(*values["view"])  # noqa: B905
        pack_into(
            by_hand, 0, *a, *b, *c, *d, *values["eye"], values["time"], *values["size"],
            values["mode"],
        )  # fmt: skip

    def from_arrays(values: dict) -> None:
        pack_into(
            by_hand, 0, *values["view"].T.ravel().tolist(), *values["eye"].tolist(),
            values["time"], *values["size"].tolist(), values["mode"],
        )  # fmt: skip

    def compare(form: str, values: dict, pack_by_hand: Callable[[dict], None]) -> Result:
        def ours() -> None:
            for _ in range(CALLS):
                layout.pack(values, out=out)

        def theirs() -> None:
            for _ in range(CALLS):
                pack_by_hand(values)

        our_time, their_time = (1e6 * t / CALLS for t in best_times(ours, theirs, repeats=15))
        assert out == by_hand
        return Result(f"pack a camera from {form}", our_time, "pack_into", their_time, 2, "µs")

    yield compare("lists", lists, from_lists)
    yield compare("arrays", arrays, from_arrays)
