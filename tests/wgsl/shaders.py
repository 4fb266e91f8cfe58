"""Small WGSL shaders for tests, and what naga makes of them."""

import pytest

import shaderlayout
from support.devices import webgpu_device
from support.tools import need_module

STORAGE = "@group(0) @binding(0) var<storage, read_write> data: S;"
UNIFORM = "@group(0) @binding(0) var<uniform> data: S;"


def parse(text, **options):
    return shaderlayout.parse(text, language="wgsl", **options)


def offsets(block):
    return [member.offset for member in block.members]


def codes(shader):
    return [diagnostic.code for diagnostic in shader.diagnostics]


def refusal(text, **options):
    with pytest.raises(shaderlayout.Error) as caught:
        parse(text, **options)
    return caught.value.diagnostic


def naga_accepts(text):
    try:
        webgpu_device().create_shader_module(code=text)
    except need_module("wgpu").GPUError:
        return False
    return True
