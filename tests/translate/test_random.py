"""Seeded random shaders leave the same bytes as GLSL and as HLSL."""

import pytest

from translate.both_ways import assert_same_buffers
from translate.random_shaders import access_shader, constructor_shader, effects_shader


@pytest.mark.parametrize(("compiler", "seed"), [("slang", 0), ("slang", 1), ("dxc", 2), ("dxc", 3)])
@pytest.mark.parametrize("shader", [constructor_shader, access_shader, effects_shader])
def test_same_buffers(tmp_path, shader, compiler, seed):
    assert_same_buffers(tmp_path, shader(seed), compiler)
