"""A real shader reads each number that we packed, and writes each that we unpack."""

import numpy as np
import pytest

import shaderlayout
from shaderlayout.types import BOOL, F16, F32, I32, U32, Struct
from support.devices import dispatch, opengl_context, webgpu_device
from support.random_types import glsl_members, nested_structs, random_struct
from support.random_values import as_lists, assert_same, numbers, random_columns
from support.tools import need_module

MOST_NUMBERS = 250  # The software drivers compile slowly.


def sample(seed, **options):
    """A type, its values, and each number as a path and as a word for the shader to pass on."""
    for attempt in range(seed * 100, seed * 100 + 100):
        type = random_struct(attempt, "Data", **options)
        columns = random_columns(type, np.random.default_rng(attempt))
        listed = list(numbers(type, as_lists(type, columns)))
        if 20 <= len(listed) <= MOST_NUMBERS:
            break
    words = [np.float32(n).view("u4") if t.kind == "float" else n % 2**32 for _, t, n in listed]
    return type, columns, [(path, scalar) for path, scalar, _ in listed], np.array(words, "u4")


GLSL_FROM_WORD = {F32: "uintBitsToFloat", I32: "int", U32: "uint", BOOL: "bool"}


def glsl_copier(type, paths, source):
    structs = "".join(f"struct {s.name} {{{glsl_members(s)}}};\n" for s in nested_structs(type))
    copies = "".join(
        f"seen[{at}] = {'floatBitsToUint' if scalar is F32 else 'uint'}(source.{path});\n"
        f"target.{path} = {GLSL_FROM_WORD[scalar]}(given[{at}]);\n"
        for at, (path, scalar) in enumerate(paths)
    )
    packing, storage = source.split()
    return f"""#version 450
        layout(local_size_x = 1) in;
        {structs}
        layout({packing}, binding = 0) {storage} Source {{{glsl_members(type)}}} source;
        layout({packing}, binding = 1) buffer Target {{{glsl_members(type)}}} target;
        layout(std430, binding = 2) buffer Seen {{ uint seen[]; }};
        layout(std430, binding = 3) buffer Given {{ uint given[]; }};
        void main() {{ {copies} }}"""


@pytest.mark.parametrize("source", ["std140 uniform", "std140 buffer", "std430 buffer"])
@pytest.mark.parametrize("seed", range(4))
def test_glsl_on_moderngl(seed, source):
    context, is_uniform = opengl_context(), "uniform" in source
    seed += 10 * len(source) + int(source[4])
    type, columns, paths, words = sample(seed, majors=True, runtime=not is_uniform)
    text = glsl_copier(type, paths, source)
    blocks = shaderlayout.parse(text, stage="compute", opengl=True).blocks
    packed = blocks["Source"].pack(columns)

    contents = (packed, bytes(len(packed)), bytes(words.nbytes), words)
    buffers = [context.buffer(data) for data in contents]
    for binding, buffer in enumerate(buffers):
        buffer.bind_to_storage_buffer(binding)
    buffers[0].bind_to_uniform_block(0)
    context.compute_shader(text).run()
    context.memory_barrier()

    np.testing.assert_array_equal(np.frombuffer(buffers[2].read(), "u4"), words)
    assert_same(blocks["Target"].unpack(buffers[1].read()), columns)


def wgsl_copier(type: Struct, paths):
    structs = "".join(
        f"struct {each.name} {{ {', '.join(map(str, each.fields))} }}\n"
        for each in (*nested_structs(type), type)
    )
    wide = {F16: F32}
    copies = "".join(
        f"seen[{at}] = bitcast<u32>({wide.get(scalar, scalar)}(source.{path}));\n"
        f"result.{path} = {scalar}(bitcast<{wide.get(scalar, scalar)}>(given[{at}]));\n"
        for at, (path, scalar) in enumerate(paths)
    )
    return f"""{"enable f16;" * ("f16" in structs)}
        {structs}
        @group(0) @binding(0) var<storage> source: Data;
        @group(0) @binding(1) var<storage, read_write> result: Data;
        @group(0) @binding(2) var<storage, read_write> seen: array<u32>;
        @group(0) @binding(3) var<storage> given: array<u32>;
        @compute @workgroup_size(1) fn main() {{ {copies} }}"""


@pytest.mark.parametrize("seed", range(10))
def test_wgsl_on_wgpu(seed):
    device = webgpu_device()
    scalars = (F32, F32, I32, U32, *[F16] * ("shader-f16" in device.features))
    type, columns, paths, words = sample(seed, scalars=scalars, runtime=bool(seed % 2))
    text = wgsl_copier(type, paths)
    blocks = shaderlayout.parse(text, language="wgsl").blocks
    packed = blocks["source"].pack(columns)
    size = max(-(-len(packed) // 4) * 4, blocks["source"].min_binding_size)

    contents = (packed.ljust(size, b"\0"), bytes(size), bytes(words.nbytes), words)
    buffers = [device.create_buffer_with_data(data=d, usage="STORAGE|COPY_SRC") for d in contents]
    dispatch(text, dict(enumerate(buffers)))

    np.testing.assert_array_equal(np.frombuffer(device.queue.read_buffer(buffers[2]), "u4"), words)
    written = device.queue.read_buffer(buffers[1])
    assert_same(blocks["result"].unpack(written, count=3 if seed % 2 else None), columns)


def test_an_updated_range_reaches_the_device():
    device = webgpu_device()
    block = shaderlayout.parse(
        "enable f16; struct S { a: vec3f, h: array<f16, 4> }"
        "@group(0) @binding(0) var<storage> s: S;",
        language="wgsl",
    ).block()
    data = block.pack({"a": (1, 2, 3), "h": (4, 5, 6, 7)})
    buffer = device.create_buffer(
        size=block.size, usage="COPY_SRC|COPY_DST", mapped_at_creation=True
    )
    buffer.write_mapped(data)
    buffer.unmap()
    offset, size = block.view(data).update({"h": {3: -1}})
    device.queue.write_buffer(buffer, offset, data, offset, size)
    assert (offset, size) == (16, 4)
    assert block.unpack(device.queue.read_buffer(buffer))["h"].tolist() == [4, 5, 6, -1]


def test_pyglm_matrices_multiply_alike_on_the_device():
    context, glm = opengl_context(), need_module("pyglm.glm")
    text = """#version 450
        layout(local_size_x = 1) in;
        layout(std430) buffer B { mat3x2 m; layout(row_major) mat3 r; vec3 v; vec2 p; };
        void main() { p = m * (r * v); }"""
    block = shaderlayout.parse(text, stage="compute", opengl=True).block()
    m, r, v = glm.mat3x2(*range(6)), glm.mat3(*range(9)), glm.vec3(1, -2, 5)
    buffer = context.buffer(block.pack({"m": m, "r": r, "v": v, "p": (0, 0)}))
    buffer.bind_to_storage_buffer(0)
    context.compute_shader(text).run()
    context.memory_barrier()
    assert block.unpack(buffer.read())["p"].tolist() == list(m * (r * v))
