"""Running a shader as GLSL and as its translation, on the same bytes, and comparing the buffers.

GLSL ES goes to Mesa's OpenGL, other GLSL through glslang, and the HLSL through DXC or Slang with
Direct3D's layout. Floats must agree within a tolerance, bools by truth, and everything else,
padding included, exactly.
"""

import functools
import math
import random
import re
import struct

import pytest

import shaderlayout
from shaderlayout.types import ArrayLayout, MatrixLayout, ScalarLayout, VectorLayout
from shaderlayout.types.layouts import runtime_array
from support.devices import opengl_context
from support.dxc import compile_hlsl
from support.glslang import compile_glsl
from support.slang import compile_slang
from support.vulkan import STORAGE, UNIFORM, run_spirv

each_compiler = pytest.mark.parametrize("compiler", ["slang", "dxc"])

_STORAGE_SHIFT = 100
_RUNTIME_LENGTH = 12
_PADDING = struct.pack("<f", math.nan)  # Spoils whatever is computed from it.
_FORMATS = {"f32": "<f", "f64": "<d", "i32": "<i", "u32": "<I", "bool": "<I"}


def scalars(layout, offset=0, path=""):
    """Each scalar's offset, type and path."""
    if isinstance(layout, ScalarLayout):
        yield offset, layout.scalar.name, path
    elif isinstance(layout, VectorLayout):
        for index in range(layout.length):
            yield from scalars(layout.component, offset + index * layout.stride, f"{path}[{index}]")
    elif isinstance(layout, MatrixLayout):
        for index in range(layout.columns):
            yield from scalars(
                layout.column, offset + layout.cell_offset(0, index), f"{path}[{index}]"
            )
    elif isinstance(layout, ArrayLayout):
        for index in range(layout.length or _RUNTIME_LENGTH):
            yield from scalars(layout.element, offset + index * layout.stride, f"{path}[{index}]")
    else:
        for member in layout.members:
            yield from scalars(member.layout, offset + member.offset, f"{path}.{member.name}")


def filled(block, rng):
    """No number is zero, and a true bool is not always 1."""
    tail = runtime_array(block.layout)
    size = tail[0] + _RUNTIME_LENGTH * tail[1].stride if tail else block.size
    data = bytearray(_PADDING * (size // 4))
    for offset, scalar, _ in scalars(block.layout):
        sign = rng.choice((-1, 1))
        values = {"i32": sign * rng.randint(1, 99), "u32": rng.randint(1, 999)}
        values["bool"] = rng.choice((0, 0, 1, 0x100))
        value = values.get(scalar, sign * rng.randint(1, 256) / 64)
        struct.pack_into(_FORMATS[scalar], data, offset, value)
    return bytes(data)


def differences(block, actual, expected):
    actual, expected = bytearray(actual), bytearray(expected)
    for offset, scalar, path in scalars(block.layout, path=block.name):
        got, want = (
            struct.unpack_from(_FORMATS[scalar], one, offset)[0] for one in (actual, expected)
        )
        tolerance = {"f32": 2e-4, "f64": 1e-12}.get(scalar, 0)
        if scalar == "bool":
            got, want = bool(got), bool(want)
        if not math.isclose(got, want, rel_tol=tolerance, abs_tol=tolerance):
            yield f"{path} is {got}, not {want}"
        for data in (actual, expected):
            struct.pack_into(_FORMATS[scalar], data, offset, 0)
    if actual != expected:
        yield f"the padding of {block.name} was written to"


def hlsl_to_spirv(folder, hlsl, compiler, *flags):
    """DXC reads it as HLSL 2018, with no short circuits, and must make DXIL of it as 2021 too."""
    flags = ("-fvk-use-dx-layout", *flags)
    if compiler == "slang":
        return compile_slang(folder, "a.hlsl", hlsl, "-entry", "main", "-stage", "compute", *flags)
    compile_hlsl(folder, "a.hlsl", hlsl, "-T", "cs_6_0", "-HV", "2021")
    # Its SPIR-V validator refuses packings that Direct3D allows.
    return compile_hlsl(
        folder, "a.hlsl", hlsl, "-T", "cs_6_0", "-HV", "2018", "-spirv", "-Vd", *flags
    )


def registers(hlsl):
    """By name, the number of each one's first register, from the comment at the top."""
    rows = re.findall(r"(?m)^//   [btsu](\d+)(?: and s\d+)? +(\w+) ", hlsl)
    return {name: int(number) for number, name in rows}


def _original(folder, glsl):
    if not glsl.startswith("#version 310 es"):
        spirv = compile_glsl(folder, "a.comp", glsl, "--sbb", _STORAGE_SHIFT).read_bytes()
        return functools.partial(run_spirv, spirv)
    context = opengl_context()
    program = context.compute_shader(glsl)

    def run(inputs, groups, push):
        buffers = {at: context.buffer(data) for at, (_, data) in inputs.items()}
        for at, buffer in buffers.items():
            if inputs[at][0] == STORAGE:
                buffer.bind_to_storage_buffer(at - _STORAGE_SHIFT)
            else:
                buffer.bind_to_uniform_block(at)
        program.run(*groups)
        context.memory_barrier()
        return {at: buffer.read() for at, buffer in buffers.items()}

    return run


def assert_same_buffers(folder, glsl, compiler, groups=(1, 1, 1), rounds=2):
    hlsl = shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
    blocks = list(shaderlayout.parse(glsl, path="a.comp").blocks.values())
    run_original = _original(folder, glsl)
    shift = ("-fvk-b-shift", 0, 0, "-fvk-u-shift", _STORAGE_SHIFT, 0)
    translated = hlsl_to_spirv(folder, hlsl, compiler, *shift).read_bytes()
    for seed in range(rounds):
        rng, push = random.Random(seed), b""
        inputs, own, written = {}, {}, {}
        for block in blocks:
            data = filled(block, rng)
            if block.kind == "storage":
                inputs[block.binding + _STORAGE_SHIFT] = STORAGE, data
                written[block] = block.binding + _STORAGE_SHIFT
            elif block.kind == "uniform":
                inputs[block.binding] = UNIFORM, data
            else:
                push, own[registers(hlsl)[block.name]] = data, (UNIFORM, data + bytes(16))
        if "NumWorkGroups" in registers(hlsl):
            own[registers(hlsl)["NumWorkGroups"]] = UNIFORM, struct.pack("4I", *groups, 0)
        expected = run_original(inputs, groups, push)
        assert any(expected[at] != inputs[at][1] for at in inputs), "the shader writes nothing"
        actual = run_spirv(translated, inputs | own, groups)
        wrong = [
            text
            for block, at in written.items()
            for text in differences(block, actual[at], expected[at])
        ]
        assert not wrong, "\n".join(wrong[:20])
