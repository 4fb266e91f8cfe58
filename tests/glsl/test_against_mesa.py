"""An OpenGL driver's own compiler, which reports its offsets through the API."""

import ctypes
import ctypes.util

import pytest

import shaderlayout
from support.devices import opengl_context
from support.random_types import glsl_block, random_struct

GL_UNIFORM, GL_OFFSET = 0x92E1, 0x92FC


def driver_offset(program, name):
    egl = ctypes.CDLL(ctypes.util.find_library("EGL"))
    egl.eglGetProcAddress.restype = ctypes.c_void_p

    def function(name, result):
        return ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(name))

    index = function(b"glGetProgramResourceIndex", ctypes.c_int)(program, GL_UNIFORM, name.encode())
    assert index >= 0, name
    asked, answer = ctypes.c_uint(GL_OFFSET), ctypes.c_int()
    function(b"glGetProgramResourceiv", None)(
        program, GL_UNIFORM, index, 1, ctypes.byref(asked), 1, None, ctypes.byref(answer)
    )
    return answer.value


def compiled(block, used):
    text = (
        f"#version 450\nlayout(local_size_x = 1) in;\n{block}\n"
        "layout(std430, binding = 1) buffer Out { float result; };\n"
        f"void main() {{ result = {used}; }}\n"
    )
    shader = shaderlayout.parse(text, stage="compute", opengl=True)
    return shader, opengl_context().compute_shader(text).glo


@pytest.mark.parametrize("seed", range(15))
def test_std140(seed):
    fields = {field.name: field.type for field in random_struct(seed).fields}
    struct = shaderlayout.types.Struct("B", fields | {"last": shaderlayout.types.F32})
    shader, program = compiled(glsl_block(struct, "layout(std140) uniform"), "last")
    assert shader.block("B").locate("last").offset == driver_offset(program, "last")


def test_align_counts_under_a_default_statement():
    block = "layout(std140) uniform; uniform B { float a; layout(align = 64) float b; };"
    shader, program = compiled(block, "a + b")
    assert shader.block("B").locate("b").offset == driver_offset(program, "b") == 64
