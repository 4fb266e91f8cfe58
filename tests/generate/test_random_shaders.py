"""GLSL and WGSL for random blocks, as glslang compiles it, wgpu runs it and we read it back."""

import numpy as np
import pytest

import shaderlayout
from generate.cases import (
    RUNTIME_LENGTH,
    WORDS,
    assert_same_cells,
    cell,
    cells,
    is_padding,
    random_blocks,
)
from shaderlayout import generate
from shaderlayout.types import F16, Array, Matrix, Struct, Vector
from support.decorations import placed_members, stated_blocks
from support.devices import dispatch, webgpu_device
from support.glslang import compile_glsl
from support.spirv import complaint

FIRST = 0x0400  # Each 16 bits hold this plus their position, which is a normal float of any width.


@pytest.mark.parametrize("kind", [None, "uniform"])
def test_glsl(tmp_path, kind):
    blocks = random_blocks(kind=kind)
    text = f"#version 460\n{generate(blocks, 'glsl')}\nvoid main() {{}}\n"
    binary = compile_glsl(tmp_path, "all.comp", text)
    assert not complaint(binary, "--scalar-block-layout")
    stated, read = stated_blocks(binary), shaderlayout.parse(text, path="all.comp")
    assert not read.diagnostics
    for block in blocks:
        assert placed_members(read.blocks[block.name].layout) == stated[block.name]
    assert_same_cells({name: cells(each.layout) for name, each in read.blocks.items()}, blocks)


def scalars_in(type, path):
    if isinstance(type, Struct):
        fields = [each for each in type.fields if not is_padding(each.name)]
        return [each for f in fields for each in scalars_in(f.type, f"{path}.{f.name}")]
    if isinstance(type, Matrix):
        type = Array(Vector(type.scalar, type.rows), type.columns)
    if isinstance(type, Array | Vector):
        part = type.element if isinstance(type, Array) else type.scalar
        indices = range(type.length or RUNTIME_LENGTH)
        return [each for index in indices for each in scalars_in(part, f"{path}[{index}]")]
    return [(path, type)]


def cells_on_wgpu(text, block):
    """Fills the buffer with its own offsets, and has a shader copy out every scalar."""
    found = scalars_in(block.declared, block.name)
    copies = [
        f"pack2x16float(vec2(f32({path}), 0))" if scalar is F16 else f"bitcast<u32>({path})"
        for path, scalar in found
    ]
    text += "@group(0) @binding(999) var<storage, read_write> out: array<u32>;\n"
    body = "".join(f"out[{n}] = {copy};\n" for n, copy in enumerate(copies))
    device, usage = webgpu_device(), "STORAGE|UNIFORM|COPY_SRC"
    size = block.size_for(RUNTIME_LENGTH) if "tail" in block.layout.by_name else block.size
    halves = np.arange(FIRST, FIRST + size // 2 + 16, dtype="<u2")
    data = device.create_buffer_with_data(data=halves, usage=usage)
    out = device.create_buffer(size=4 * len(found), usage=usage)
    text += f"@compute @workgroup_size(1) fn main() {{\n{body}}}"
    dispatch(text, {block.binding: data, 999: out})
    read = np.frombuffer(device.queue.read_buffer(out), "<u4") & 0xFFFF
    return [
        cell(2 * (int(half) - FIRST), scalar.size, scalar.kind, path)
        for half, (path, scalar) in zip(read, found, strict=True)
    ]


@pytest.mark.parametrize("kind", [None, "uniform"])
def test_wgsl_is_valid_and_reads_back(kind):
    blocks = random_blocks((*WORDS, F16), small_bools=False, kind=kind)
    text = generate(blocks, "wgsl")
    webgpu_device().create_shader_module(code=text)
    read = shaderlayout.parse(text, language="wgsl")
    assert not read.diagnostics
    by_type = {each.layout.name: each for each in read.blocks.values()}
    assert_same_cells({name: cells(each.layout) for name, each in by_type.items()}, blocks)
    for block in blocks:  # WebGPU binds whole words.
        assert block.size <= by_type[block.name].size <= block.size + -block.size % 4
    usual = [each for each in blocks if each.rules == "std140"]
    assert {by_type[each.name].kind for each in usual} == {"uniform"}


def test_wgsl_on_wgpu():
    for block in random_blocks((*WORDS, F16), small_bools=False):
        # naga can lose the device on a uniform's nested matCx2. Both spaces have one layout.
        text = generate(block, "wgsl").replace("var<uniform>", "var<storage>")
        found = cells_on_wgpu(text, shaderlayout.parse(text, language="wgsl").block())
        assert_same_cells({block.name: found}, [block])
