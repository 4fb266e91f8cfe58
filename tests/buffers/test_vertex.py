import json
import re
import struct

import numpy as np
import pytest

from shaderlayout import Error, parse, vertex_buffer
from shaderlayout.saved.encode import saved_text
from shaderlayout.saved.format import checksum
from shaderlayout.shader.vertex_formats import WEBGPU_FORMATS
from support.devices import opengl_context, webgpu_device
from support.glslang import compile_glsl
from support.tools import need_module

BOTH_WAYS = """
struct Vertex { @location(0) pos: vec3f, @location(2) normal: vec3f, @location(1) id: u32 }
@group(0) @binding(0) var<storage> stored: array<Vertex>;
@vertex fn main(v: Vertex, @builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(v.pos, 1);
}"""
INSTANCED = """#version 450
layout(location = 0) in vec3 pos;
layout(location = 1) in mat2x3 basis;
layout(location = 3) in vec2 knots[2];
layout(location = 5) in float unused;
layout(location = 6) in dvec3 far;
layout(location = 0) out vec3 moved;
layout(location = 1) out vec2 knot;
void main() { moved = pos + basis * knots[0] + vec3(far); knot = knots[1]; }"""
PORTABLE = [format for format in WEBGPU_FORMATS.values() if format.stored.size < 8]


def test_buffer_rules_do_not_apply():
    shader = parse(BOTH_WAYS, language="wgsl")
    vertices = vertex_buffer(shader)
    assert vertices.attributes == (
        ("pos", 0, "float32x3", 0),
        ("id", 1, "uint32", 12),
        ("normal", 2, "float32x3", 16),
    )
    tight = vertex_buffer(shader, ["pos", "normal"])
    assert (vertices.stride, tight.stride, shader.block().layout.stride) == (28, 24, 32)
    assert (
        tight.pack([{"pos": (1, 2, 3), "normal": (4, 5, 6)}])
        == np.arange(1, 7, dtype="f4").tobytes()
    )


def test_a_format_may_be_wider_or_narrower_than_its_input():
    formats = {"pos": "float16x2", "id": "uint8", "normal": "snorm8x4"}
    vertices = vertex_buffer(parse(BOTH_WAYS, language="wgsl"), formats=formats)
    data = vertices.pack({"pos": [(1, -2)], "id": [9], "normal": [(0, 1, -1)]})
    assert data == bytes.fromhex("003c00c0 09000000 007f8100")
    assert vertices.unpack(data)["normal"].tolist() == [[0, 1, -1]]
    assert vertices.pack(np.frombuffer(data, vertices.element_dtype)) == data
    with pytest.raises(Error, match="moderngl cannot normalize"):
        vertices.for_moderngl(data, ["v.normal"])
    with pytest.raises(Error, match=r"`\[0\].normal.y` is 127, .* snorm8, -1 to 1"):
        vertices.pack({"pos": [(1, 2)], "id": [9], "normal": [(0, 127, 0)]})


def test_spirv_gives_the_buffer_that_its_source_does(tmp_path):
    binary = compile_glsl(tmp_path, "a.vert", INSTANCED).read_bytes()
    from_source = vertex_buffer(parse(INSTANCED, stage="vertex"))
    assert vertex_buffer(parse(binary)).layout is from_source.layout
    assert [each.location for each in from_source.attributes] == list(range(7))


def fed_back(text, buffers, varyings, **draw):
    """The vertex shader's outputs, as floats."""
    context = opengl_context()
    program = context.program(vertex_shader=text, varyings=varyings)
    content = [each.for_moderngl(context.buffer(data), program) for each, data in buffers]
    out = context.buffer(reserve=1024)
    context.simple_framebuffer((1, 1)).use()
    context.vertex_array(program, content).transform(out, **draw)
    return np.frombuffer(out.read(), "f4")


def test_matrices_arrays_and_instances_on_moderngl():
    shader, rng = parse(INSTANCED, stage="vertex", opengl=True), np.random.default_rng(0)
    vertices = vertex_buffer(shader, ["unused", "pos", "far"])
    instances = vertex_buffer(
        shader, ["basis", "knots"], per_instance=True, formats={"basis": "float16x4"}
    )
    pos, far, basis, knots = (rng.integers(9, size=(2, *s)) for s in ([3], [3], [3, 2], [2, 2]))
    buffers = [
        (vertices, vertices.pack({"pos": pos, "far": far, "unused": [7, 7]})),
        (instances, instances.pack({"basis": basis, "knots": knots})),
    ]
    found = fed_back(INSTANCED, buffers, ["moved", "knot"], vertices=2, instances=2)
    expected = [
        [*pos[v] + far[v] + basis[i] @ knots[i, 0], *knots[i, 1]] for i, v in np.ndindex(2, 2)
    ]
    assert found[:20].reshape(4, 5).tolist() == expected


def numbers_for(format):
    """Two vertices, with values that only the right kind and width would give back."""
    largest = 2 ** min(format.component_bits[0], 24) - 1
    numbers = {
        "float": [0.5, -3, 1024, 7],
        "uint": [largest, 0, 1, 100],
        "sint": [-(largest // 2), -1, 1, 100],
        "unorm": [1, 0, 0.2, 2 / 3],
        "snorm": [-1, 1, 0, -0.5],
    }[format.family]
    return np.array([numbers, numbers[::-1]])[:, : format.width]


def cases(formats, shader):
    chosen = {f"a{at}": format.name for at, format in enumerate(formats)}
    vertices = vertex_buffer(shader, formats=chosen)
    values = {f"a{at}": numbers_for(format) for at, format in enumerate(formats)}
    expected = np.tile([0.0, 0, 0, 1], (2, len(formats), 1))
    for at, format in enumerate(formats):
        expected[:, at, : format.width] = numbers_for(format)
    return vertices, vertices.pack(values), expected


@pytest.mark.parametrize("third", range(3))
def test_every_format_on_moderngl(third):
    formats = [
        format
        for format in PORTABLE
        if format.family not in ("unorm", "snorm") or re.fullmatch(r"unorm8(x.)?", format.name)
    ][third::3]
    prefixes = [{"uint": "u", "sint": "i"}.get(format.family, "") for format in formats]
    text = "#version 330\n" + "".join(
        f"in {prefix}vec4 a{at}; out vec4 b{at};\n" for at, prefix in enumerate(prefixes)
    )
    text += f"void main() {{ {''.join(f'b{at} = vec4(a{at});' for at in range(len(formats)))} }}"
    vertices, data, expected = cases(formats, parse(text, stage="vertex", opengl=True))
    found = fed_back(text, [(vertices, data)], [f"b{at}" for at in range(len(formats))], vertices=2)
    np.testing.assert_allclose(found[: expected.size], expected.ravel(), atol=0.004)
    with pytest.raises(Error, match="`a0` has no location"):
        vertices.for_wgpu()


@pytest.mark.parametrize("third", range(3))
def test_every_format_on_wgpu(third):
    """Each point is one pixel, which shows one attribute of one vertex."""
    device, formats = webgpu_device(), [each for each in PORTABLE if not each.is_bgra][third::3]
    suffixes = [{"uint": "u", "sint": "i"}.get(format.family, "f") for format in formats]
    inputs = ", ".join(f"@location({at}) a{at}: vec4{end}" for at, end in enumerate(suffixes))
    text = f"""
        struct Out {{ @builtin(position) at: vec4f, @location(0) @interpolate(flat) seen: vec4f }}
        @vertex
        fn v(@builtin(vertex_index) y: u32, @builtin(instance_index) x: u32, {inputs}) -> Out {{
            var all = array({", ".join(f"vec4f(a{at})" for at in range(len(formats)))});
            return Out(vec4f((f32(x) + 0.5) / 8 - 1, 0.5 - f32(y), 0, 1), all[x]);
        }}
        @fragment fn f(out: Out) -> @location(0) vec4f {{ return out.seen; }}"""
    vertices, data, expected = cases(formats, parse(text, language="wgsl"))
    module, layout = device.create_shader_module(code=text), vertices.for_wgpu()
    for attribute in layout["attributes"]:
        if attribute["format"] == "unorm10-10-10-2":
            attribute["format"] = 0x28  # webgpu.h's number, since wgpu-py 0.33 lacks the name.
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "buffers": [layout]},
        primitive={"topology": "point-list"},
        fragment={"module": module, "targets": [{"format": "rgba32float"}]},
    )
    usage = "RENDER_ATTACHMENT|COPY_SRC"
    texture = device.create_texture(size=(16, 2, 1), format="rgba32float", usage=usage)
    encoder = device.create_command_encoder()
    target = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
    frame = encoder.begin_render_pass(color_attachments=[target])
    frame.set_pipeline(pipeline)
    frame.set_vertex_buffer(0, device.create_buffer_with_data(data=data, usage="VERTEX"))
    frame.draw(2, len(formats))
    frame.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": texture}, {"bytes_per_row": 256}, texture.size)
    found = np.frombuffer(pixels, "f4").reshape(2, 16, 4)[:, : len(formats)]
    np.testing.assert_allclose(found, expected, atol=0.004)


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"inputs": ["pso"]}, "unknown-member", "did you mean `pos`?"),
        ({"formats": {"colour": "unorm8x4"}}, "unknown-member", "no input `colour`"),
        ({"inputs": ["pos", "pos"]}, "invalid-argument", "only once"),
        ({"inputs": ["v", "pos"]}, "invalid-argument", "only once"),
        ({"formats": {"v": "unorm8x4"}}, "invalid-argument", "its members are `pos`"),
        ({"formats": {"id": "unorm8x4"}}, "invalid-vertex-format", "made of u32"),
        ({"formats": {"pos": "unorm8x3"}}, "invalid-vertex-format", "`unorm8x4`"),
    ],
)
def test_bad_choices(options, code, words):
    with pytest.raises(Error) as raised:
        vertex_buffer(parse(BOTH_WAYS, language="wgsl"), **options)
    assert (raised.value.code, words in str(raised.value)) == (code, True)


def test_inputs_that_share_a_location_are_refused():
    text = "#version 450\nlayout(location=0) in vec2 a; layout(location=0, component=2) in vec2 b;"
    with pytest.raises(Error, match="`b` starts inside its location"):
        vertex_buffer(parse(text + "void main() {}", stage="vertex"))


@pytest.mark.parametrize(
    ("modifier", "flags", "stored"),
    [
        ("column_major", "", [1, 4, 2, 5, 3, 6]),
        ("row_major", "", [1, 2, 3, 4, 5, 6]),
        ("column_major", "-spirv", [1, 2, 3, 4, 5, 6]),
    ],
)
def test_an_hlsl_matrix_is_given_by_rows_however_it_passes(modifier, flags, stored):
    text = f"float4 main({modifier} float2x3 m[2] : M) : SV_Position {{ return m[1][0].xyzz; }}"
    vertices = vertex_buffer(parse(text, flags=f"-T vs_6_0 {flags}"))
    data = vertices.pack([{"m": [[[1, 2, 3], [4, 5, 6]]] * 2}])
    assert np.frombuffer(data, "f4").tolist() == stored * 2


def test_each_location_of_a_stripped_module_is_an_input(tmp_path):
    source = """#version 450
    layout(location = 0) in mat2 turn;
    void main() { gl_Position = vec4(turn[0], turn[1]); }"""
    module = parse(compile_glsl(tmp_path, "a.vert", source, "-g0").read_bytes())
    assert vertex_buffer(module).attributes == (
        ("location0", 0, "float32x2", 0),
        ("location1", 1, "float32x2", 8),
    )


def test_a_layout_saved_in_format_1_keeps_its_arrays_and_matrices():
    shader = parse(INSTANCED, stage="vertex")
    document = json.loads(saved_text(shader))
    for slot in document["shader"]["entry_points"][0]["inputs"]:
        del slot["indices"]
    document["version"] = 1
    document["checksum"] = checksum(document)
    assert vertex_buffer(parse(json.dumps(document))).layout is vertex_buffer(shader).layout


def test_bgra_has_the_bytes_of_the_texture_format():
    """wgpu-py 0.33 aborts on this vertex format. Vulkan has one format for both uses."""
    device, color = webgpu_device(), (1, 0, 0.2, 0.6)
    data = one_input("vec4f", "unorm8x4-bgra").pack([color])
    texture = device.create_texture(
        size=(1, 1, 1), format="bgra8unorm", usage="RENDER_ATTACHMENT|COPY_SRC"
    )
    target = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
    encoder = device.create_command_encoder()
    encoder.begin_render_pass(color_attachments=[target | {"clear_value": color}]).end()
    device.queue.submit([encoder.finish()])
    assert data == device.queue.read_texture(
        {"texture": texture}, {"bytes_per_row": 4}, texture.size
    )


def test_every_format_of_webgpu_is_known():
    assert {format.name for format in PORTABLE} == set(need_module("wgpu").VertexFormat)


def one_input(type, format):
    text = f"@vertex fn v(@location(0) a: {type}) -> @builtin(position) vec4f {{ return vec4f(); }}"
    return vertex_buffer(parse(text, language="wgsl"), formats={"a": format})


@pytest.mark.parametrize("count", [1, 70_000])
@pytest.mark.parametrize(
    ("type", "format", "value", "word"),
    [
        ("vec4f", "unorm10-10-10-2", (1, 0, 1 / 1023, 2 / 3), 1023 | 1 << 20 | 2 << 30),
        ("vec3f", "unorm10-10-10-2", (0, 1, 2 / 1023), 1023 << 10 | 2 << 20),
        ("f32", "unorm10-10-10-2", 1, 1023),
        ("vec4f", "unorm8x4-bgra", (1, 0, 0.2, 0.4), 0x66FF0033),
        ("vec2f", "unorm8x4-bgra", (1, 0.2), 0xFF3300),
        ("f32", "unorm8x4-bgra", 0.2, 0x330000),
    ],
)
def test_a_packed_attribute_is_one_word(type, format, value, word, count):
    vertices, values = one_input(type, format), np.array([value] * count)
    data = vertices.pack({"a": values})
    assert data == np.full(count, word, "<u4").tobytes()
    np.testing.assert_allclose(vertices.unpack(data)["a"], values, rtol=1e-6)
    np.testing.assert_allclose(vertices.view(data)[-1]["a"], value, rtol=1e-6)
    records = np.frombuffer(data, vertices.element_dtype)
    assert vertices.pack(records) == data and vertices.pack(list(records[:1])) == data[:4]
    assert vertices.pack([{}], bytearray(b"used"), missing="zero") == bytes(4)


def test_what_a_packed_attribute_refuses():
    with pytest.raises(Error, match=r"`\[0\].a.w` is 1.5, .* unorm10-10-10-2, 0 to 1"):
        one_input("vec4f", "unorm10-10-10-2").pack({"a": [(0, 0, 0, 1.5)]})
    colors = one_input("vec4f", "unorm8x4-bgra")
    with pytest.raises(Error, match="could be `r g b a` or `b g r a`"):
        colors.pack({"a": np.ones((1, 4), "u1")})
    assert colors.pack({"a": np.array([[1, 2, 3, 4]], "u1").view("<u4")[..., 0]}) == bytes(
        [1, 2, 3, 4]
    )
    with pytest.raises(Error, match="moderngl cannot"):
        colors.for_moderngl(None, ["a"])
    with pytest.raises(Error, match="`basis` is a matrix"):
        vertex_buffer(parse(INSTANCED, stage="vertex"), formats={"basis": "unorm8x4-bgra"})


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            """struct Each { @location(1) shift: vec2f, @location(2) size: f32 }
            @vertex fn main(@location(0) tip: vec2f, each: Each) -> @builtin(position) vec4f {
                return vec4f();
            }""",
            {"language": "wgsl"},
        ),
        (
            """struct Each { float2 shift : A; float size : B; uint id : SV_InstanceID; };
            float4 main(float2 tip : T, Each each) : SV_Position { return 0; }""",
            {"flags": "-T vs_6_0 -spirv"},
        ),
    ],
)
def test_a_struct_parameter_stands_for_its_members(text, options):
    vertices = vertex_buffer(parse(text, **options), ["each", "tip"])
    assert [(each.name, each.offset) for each in vertices.attributes] == [
        ("shift", 0),
        ("size", 8),
        ("tip", 12),
    ]


TABLE = np.array([[1, 2, 3, 7, 0, 1, -1], [4, 5, 6, 8, 1, 0, 0]], "f4")


@pytest.mark.parametrize(
    "table",
    [TABLE, TABLE.ravel(), TABLE.tolist(), TABLE.ravel().tolist(), list(TABLE), TABLE.astype(int)],
)
def test_a_table_has_a_column_for_each_component(table):
    vertices = vertex_buffer(parse(BOTH_WAYS, language="wgsl"), formats={"normal": "snorm8x4"})
    assert vertices.pack(table) == struct.pack(
        "<" + "3fI3bx" * 2, 1, 2, 3, 7, 0, 127, -127, 4, 5, 6, 8, 127, 0, 0
    )
    assert vertices.pack([]) == vertices.pack(TABLE[:0]) == b""


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (TABLE.T, "needs shape (N, 7), and was given shape (7, 2)"),
        (TABLE.ravel()[1:], "3 for `pos`, 1 for `id`, 3 for `normal`"),
        ([[1] * 7, [1] * 6], "rows of different lengths"),
        (TABLE / 2, "`[0].id` is 3.5"),
        (np.ma.masked_equal(TABLE, 5), "`[1].pos.y` is masked"),
    ],
)
def test_a_wrong_table(table, words):
    with pytest.raises(Error, match=re.escape(words)):
        vertex_buffer(parse(BOTH_WAYS, language="wgsl")).pack(table)


def test_a_matrix_in_a_table_must_be_as_stored():
    instances = vertex_buffer(parse(INSTANCED, stage="vertex"), ["basis", "knots"])
    table = np.arange(20, dtype="f4").reshape(2, 10)
    assert instances.pack(table, matrices="stored") == table.tobytes()
    assert instances.unpack(table, matrices="stored")["basis"][0].tolist() == [[0, 1, 2], [3, 4, 5]]
    with pytest.raises(Error, match='matrices="stored"'):
        instances.pack(table)


def test_a_buffer_of_one_input_takes_its_values_directly():
    glm = need_module("pyglm.glm")
    instances = vertex_buffer(parse(INSTANCED, stage="vertex"), "basis")
    m = glm.mat2x3(*range(6))
    for values in ([m], glm.array(m), np.array([[[0, 3], [1, 4], [2, 5]]]), [{"basis": m}]):
        assert instances.pack(values) == m.to_bytes()
    with pytest.raises(Error, match="did you mean `basis`"):
        instances.pack([{"bases": m}])
    words = np.array([1, 0, 1, 7], "u4")
    assert one_input("vec4f", "unorm10-10-10-2").pack(words) == words.tobytes()
