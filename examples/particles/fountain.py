"""The values that both programs start from, and how they save a picture."""

from pathlib import Path

import numpy as np

COUNT, STEPS, SIDE = 2000, 60, 256

_random = np.random.default_rng(1)

SCENE = {
    "camera": [[0.25, 0, 0, 0], [0, 0.25, 0, -0.5], [0, 0, 0.05, 0.5], [0, 0, 0, 1]],
    "gravity": (0, -9.8, 0),
    "dt": 1 / 60,
}
PARTICLES = {
    "pos": np.zeros((COUNT, 3)),
    "mass": _random.uniform(0.01, 0.02, COUNT),
    "vel": _random.normal((0, 7, 0), 1, (COUNT, 3)),
}
CORNERS = {"corner": [(-1, -1), (1, -1), (0, 1)]}
COLORS = {"color": _random.uniform((0.8, 0.3, 0, 1), (1, 0.9, 0.3, 1), (COUNT, 4))}


def save_picture(path, rgba, *, bottom_up=False):
    pixels = np.frombuffer(rgba, np.uint8).reshape(SIDE, SIDE, 4)[:: -1 if bottom_up else 1, :, :3]
    Path(path).write_bytes(f"P6 {SIDE} {SIDE} 255\n".encode() + pixels.tobytes())
