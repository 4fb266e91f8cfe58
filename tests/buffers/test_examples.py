import runpy
import sys

import numpy as np
import pytest

from support.devices import opengl_context, webgpu_device
from support.tools import ROOT, run_tool

FOLDER = ROOT / "examples" / "particles"


@pytest.mark.parametrize(
    ("program", "need_device"), [("on_wgpu.py", webgpu_device), ("on_moderngl.py", opengl_context)]
)
def test_the_particles_fly_and_are_drawn_where_physics_puts_them(tmp_path, program, need_device):
    need_device()
    done = run_tool(sys.executable, "-B", FOLDER / program, tmp_path / "out.ppm")

    given = runpy.run_path(str(FOLDER / "fountain.py"))
    steps, side, scene = given["STEPS"], given["SIDE"], given["SCENE"]
    fall = np.array(scene["gravity"]) * scene["dt"] ** 2 * steps * (steps + 1) / 2
    positions = given["PARTICLES"]["vel"] * scene["dt"] * steps + fall
    printed = [float(word) for word in done.stdout.split()[-3:]]
    np.testing.assert_allclose(printed, positions.mean(axis=0), atol=2e-3)

    pixels = np.frombuffer((tmp_path / "out.ppm").read_bytes()[-3 * side**2 :], "u1")
    red, _, blue = pixels.reshape(side, side, 3).transpose(2, 0, 1)
    x, y, _, _ = np.array(scene["camera"]) @ np.c_[positions, np.ones(len(positions))].T
    rows, columns = (np.clip(side * at / 2, 0, side - 1).astype(int) for at in (1 - y, 1 + x))
    assert (red[rows, columns] >= 200).mean() > 0.95
    assert (red > 0).mean() < 0.25
    assert 0 < blue.max() <= 77
