"""`for_wgpu()` against wgpu, which must treat our layouts as it treats its own automatic ones."""

import functools
import os
import random

import pytest

import shaderlayout
from support.devices import need_current_naga, webgpu_device
from support.tools import need_module, run_tool

ROUNDS = int(os.environ.get("SHADERLAYOUT_RANDOM_PIPELINES", "250")) // 4
FORMATS = """r8unorm r8snorm r8uint r8sint r16unorm r16snorm r16uint r16sint r16float rg8unorm
    rg8snorm rg8uint rg8sint r32uint r32sint r32float rg16unorm rg16snorm rg16uint rg16sint
    rg16float rgba8unorm rgba8snorm rgba8uint rgba8sint bgra8unorm rgb10a2uint rgb10a2unorm
    rg11b10ufloat rg32uint rg32sint rg32float rgba16unorm rgba16snorm rgba16uint rgba16sint
    rgba16float rgba32uint rgba32sint rgba32float""".split()
COORDINATES = {
    "1d": "0.0",
    "2d": "vec2f()",
    "2d_array": "vec2f(), 0",
    "3d": "vec3f()",
    "cube": "vec3f()",
    "cube_array": "vec3f(), 0",
}
TEXEL_FORMATS = {"f32": "rgba8unorm", "i32": "rgba8sint", "u32": "rgba8uint"}
STRUCTS = """
struct Odd { a: vec3f, b: f32, c: f32 }
struct Tail { a: vec4f, b: f32, rest: array<f32> }
struct Wide { a: f32, rest: array<vec3f> }
"""


@functools.cache
def device():
    need_current_naga()
    adapter = webgpu_device().adapter
    wanted = "texture-adapter-specific-format-features texture-format16bit-norm bgra8unorm-storage"
    return adapter.request_device_sync(required_features=adapter.features & {*wanted.split()})


def accepted(create, **arguments):
    """What wgpu creates, or `None` if it refuses."""
    try:
        return create(**arguments)
    except need_module("wgpu").GPUValidationError:
        return None


def pipeline_of(layout, stages):
    if "compute" in stages:
        return accepted(device().create_compute_pipeline, layout=layout, **stages)
    fragment = {**stages["fragment"], "targets": [{"format": "rgba8unorm"}]}
    return accepted(
        device().create_render_pipeline, layout=layout, **stages | {"fragment": fragment}
    )


def layouts_of(groups):
    layouts = [device().create_bind_group_layout(entries=each) for each in groups]
    return layouts, device().create_pipeline_layout(bind_group_layouts=layouts)


def view(format, shape, usage="TEXTURE_BINDING", samples=1):
    texture = device().create_texture(
        size=(1, 1, 6 if "cube" in shape else 1),
        dimension=shape if shape in ("1d", "3d") else "2d",
        format=format,
        sample_count=samples,
        usage=usage + "|RENDER_ATTACHMENT" * (samples > 1),
    )
    return texture.create_view(dimension=shape.replace("_", "-"))


def buffers(usage):
    return [device().create_buffer(size=size, usage=usage) for size in (64, *range(4, 52, 4))]


def random_variable(rng, name):
    """A declaration, a use of it, and a function that makes resources to bind, a fit one first."""
    kind = rng.choice(["uniform", "storage", "texture", "texture", "depth", "samples", "image"])
    shape, scalar = rng.choice(list(COORDINATES)), rng.choice(["f32", "f32", "i32", "u32"])
    size = f"_ = textureDimensions({name});"
    if kind == "uniform":
        type = rng.choice(["f32", "vec3f", "mat3x3f", "Odd", "array<vec4f, 2>"])
        return f"<uniform> {name}: {type}", f"_ = {name};", lambda: buffers("UNIFORM")
    if kind == "storage":
        type, part = rng.choice(
            [("Tail", ".a"), ("Wide", ".a"), ("array<Odd>", "[0]"), ("f32", "")]
        )
        space = rng.choice(["storage", "storage, read", "storage, read_write"])
        return f"<{space}> {name}: {type}", f"_ = {name}{part};", lambda: buffers("STORAGE")
    if kind == "samples":
        type = rng.choice([f"multisampled_2d<{scalar}>", "depth_multisampled_2d"])
        format = "depth32float" if "depth" in type else TEXEL_FORMATS[scalar]
        use = f"_ = textureLoad({name}, vec2i(), 0);"
        return f" {name}: texture_{type}", use, lambda: [view(format, "2d", samples=4)]
    if kind == "image":
        format, shape = rng.choice(FORMATS), rng.choice(["1d", "2d", "2d_array", "3d"])
        type = f"texture_storage_{shape}<{format}, {rng.choice(['read', 'write', 'read_write'])}>"
        return f" {name}: {type}", size, lambda: [view(format, shape, "STORAGE_BINDING")]
    if kind == "depth":
        shape = rng.choice(["2d", "2d_array", "cube", "cube_array"])
        compared = f"_ = textureSampleCompareLevel({name}, shadow, {COORDINATES[shape]}, 0.0);"
        gathered = f"_ = textureGather({name}, near, {COORDINATES[shape]});"
        use = rng.choice([size, compared, gathered])
        return f" {name}: texture_depth_{shape}", use, lambda: [view("depth32float", shape)]
    uses, sampler = [size], rng.choice(["near", "far"])
    if scalar == "f32" and shape != "1d":
        uses.append(f"_ = textureSampleLevel({name}, {sampler}, {COORDINATES[shape]}, 0.0);")
    if scalar == "f32" and shape == "2d":
        uses += [f"{helper}({name}, {sampler});" for helper in ("sample", "outer", "load")]
        uses.append(f"_ = textureGather(1, {name}, {sampler}, vec2f());")
    # A depth format is one that can be read as floats, and not filtered.
    formats = [TEXEL_FORMATS[scalar], *(["depth32float"] if shape not in ("1d", "3d") else [])]
    type = f"texture_{shape}<{scalar}>"
    return f" {name}: {type}", rng.choice(uses), lambda: [view(each, shape) for each in formats]


HELPERS = """
fn sample(v0: texture_2d<f32>, s: sampler) { _ = textureSampleLevel(v0, s, vec2f(), 0.0); }
fn outer(t: texture_2d<f32>, s: sampler) { sample(t, s); }
fn load(t: texture_2d<f32>, s: sampler) { _ = textureLoad(t, vec2i(), 0); }
"""
ENTRY_POINTS = {
    "compute": "@compute @workgroup_size(1) fn compute() { %s }",
    "vertex": "@vertex fn vertex() -> @builtin(position) vec4f { %s return vec4f(); }",
    "fragment": "@fragment fn fragment() -> @location(0) vec4f { %s return vec4f(); }",
}


def random_pipeline(rng):
    """The text, its stages, and by group and binding the makers of resources."""

    def samplers():
        return [device().create_sampler(), device().create_sampler(mag_filter="linear")]

    variables = [
        (" near: sampler", "", samplers),
        (" far: sampler", "", samplers),
        (" shadow: sampler_comparison", "", lambda: [device().create_sampler(compare="less")]),
        *(random_variable(rng, f"v{n}") for n in range(rng.randint(1, 7))),
    ]
    places = rng.sample([(group, binding) for group in range(4) for binding in range(6)], 10)
    lines = [
        f"@group({group}) @binding({binding}) var{declaration};"
        for (group, binding), (declaration, _, _) in zip(places, variables, strict=False)
    ]
    stages = rng.choice([["compute"], ["vertex", "fragment"]])
    for stage in stages:
        uses = [
            use
            for declaration, use, _ in variables
            if rng.random() < 0.7 and not (stage == "vertex" and "write" in declaration)
        ]
        lines.append(ENTRY_POINTS[stage] % " ".join(uses))
    makers = {place: make for place, (*_, make) in zip(places, variables, strict=False)}
    return STRUCTS + HELPERS + "\n".join(lines), stages, makers


def binds(layout, resources):
    entries = [{"binding": n, "resource": each} for n, each in resources.items()]
    return accepted(device().create_bind_group, layout=layout, entries=entries) is not None


def test_random_pipelines_take_the_same_resources_as_with_automatic_layouts():
    compared = refused = 0
    for seed in range(ROUNDS):
        text, stages, makers = random_pipeline(random.Random(seed))
        module = device().create_shader_module(code=text)
        stages = {stage: {"module": module, "entry_point": stage} for stage in stages}
        if (automatic := pipeline_of("auto", stages)) is None:
            continue
        compared += 1
        groups = shaderlayout.link(shaderlayout.parse(text, language="wgsl")).for_wgpu()
        layouts, layout = layouts_of(groups)
        assert pipeline_of(layout, stages), text
        for group, entries in enumerate(groups):
            theirs = automatic.get_bind_group_layout(group)
            choices = {each["binding"]: makers[group, each["binding"]]() for each in entries}
            fit = {binding: each[0] for binding, each in choices.items()}
            assert binds(layouts[group], fit) and binds(theirs, fit), text
            for binding, resource in ((n, one) for n in choices for one in choices[n][1:]):
                verdict = binds(theirs, fit | {binding: resource})
                refused += not verdict
                assert binds(layouts[group], fit | {binding: resource}) == verdict, (binding, text)
    assert compared > ROUNDS * 0.7 and refused > ROUNDS


def wgsl(declarations, code):
    lines = [f"@group(0) @binding({n}) var{each};" for n, each in enumerate(declarations)]
    text = "\n".join([*lines, ENTRY_POINTS["compute"] % code])
    return text, shaderlayout.link(shaderlayout.parse(text, language="wgsl"))


def creates(text, groups):
    stage = {"module": device().create_shader_module(code=text)}
    return pipeline_of(layouts_of(groups)[1], {"compute": stage}) is not None


def test_every_storage_format_keeps_its_name():
    for format in FORMATS:
        _, linked = wgsl([f" t: texture_storage_2d<{format}, write>"], "_ = textureDimensions(t);")
        assert linked.for_wgpu()[0][0]["storage_texture"]["format"] == format


def test_an_unfilterable_texture_makes_only_its_own_sampler_non_filtering():
    text, linked = wgsl(
        [" a: texture_2d<f32>", " b: texture_2d<f32>", " s: sampler", " t: sampler"],
        "_ = textureGather(0, a, s, vec2f()); _ = textureGather(0, b, t, vec2f());",
    )
    (entries,) = groups = linked.for_wgpu(unfilterable="a")
    assert [each["texture"]["sample_type"] for each in entries[:2]] == [
        "unfilterable-float",
        "float",
    ]
    assert [each["sampler"]["type"] for each in entries[2:]] == ["non-filtering", "filtering"]
    assert creates(text, groups)
    sampler = device().create_sampler()
    resources = [view("depth32float", "2d"), view("rgba8unorm", "2d"), sampler, sampler]
    assert binds(layouts_of(groups)[0][0], dict(enumerate(resources)))


def test_gathering_integers_gets_the_sampler_that_an_automatic_layout_lacks():
    text, linked = wgsl(
        [" t: texture_2d<u32>", " s: sampler"], "_ = textureGather(0, t, s, vec2f());"
    )
    assert creates(text, linked.for_wgpu())


def test_a_dynamic_buffer_takes_an_offset():
    text, linked = wgsl(["<uniform> u: f32", "<storage, read_write> out: f32"], "out = u;")
    (layout,), whole = layouts_of(linked.for_wgpu(dynamic=["u"]))
    values = device().create_buffer_with_data(data=bytes(256) + b"\0\0\x80\x3f", usage="UNIFORM")
    out = device().create_buffer(size=4, usage="STORAGE|COPY_SRC")
    entries = [
        {"binding": 0, "resource": {"buffer": values, "size": linked.binding("u").min_size}},
        {"binding": 1, "resource": out},
    ]
    encoder = device().create_command_encoder()
    compute = encoder.begin_compute_pass()
    module = device().create_shader_module(code=text)
    compute.set_pipeline(pipeline_of(whole, {"compute": {"module": module}}))
    compute.set_bind_group(0, device().create_bind_group(layout=layout, entries=entries), [256])
    compute.dispatch_workgroups(1)
    compute.end()
    device().queue.submit([encoder.finish()])
    assert device().queue.read_buffer(out).cast("f")[0] == 1


GLSL = """#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform texture2D color;
layout(set = 0, binding = 1) uniform texture2D heights;
layout(set = 0, binding = 2) uniform texture2D depths;
layout(set = 0, binding = 3) uniform sampler linear;
layout(set = 0, binding = 4) uniform samplerShadow shadow;
layout(set = 2, binding = 0, rgba16f) writeonly uniform image2D target;
layout(set = 2, binding = 1) uniform Scale { vec3 by; } scale;
layout(set = 2, binding = 2) readonly buffer Points { vec4 first; float rest[]; };
layout(set = 2, binding = 3) buffer Sum { vec4 sum; float last; };
vec4 fetch(texture2D t, sampler s) { return textureLod(sampler2D(t, s), vec2(0), 0.0); }
void main() {
    sum = fetch(color, linear) + textureLod(sampler2DShadow(depths, shadow), vec3(0), 0.0);
    last = texelFetch(heights, ivec2(0), 0).x;
    imageStore(target, ivec2(0), first * scale.by.x);
}
""".replace("\n", "\n#extension GL_EXT_samplerless_texture_functions : require\n", 1)
HLSL = """
[[vk::binding(0)]] Texture2D color;
[[vk::binding(1)]] Texture2D<float> heights;
[[vk::binding(2)]] Texture2D<float> depths;
[[vk::binding(3)]] SamplerState linear_;
[[vk::binding(4)]] SamplerComparisonState shadow;
[[vk::binding(0, 2)]] [[vk::image_format("rgba16f")]] RWTexture2D<float4> target;
[[vk::binding(1, 2)]] cbuffer Scale { float3 by; };
[[vk::binding(2, 2)]] ByteAddressBuffer points;
[[vk::binding(3, 2)]] RWStructuredBuffer<float4> sum;
float4 fetch(Texture2D<float4> t, SamplerState s) { return t.SampleLevel(s, 0, 0); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    sum[0] = fetch(color, linear_) + depths.SampleCmpLevelZero(shadow, 0, 0) + heights.Load(0);
    target[uint2(0, 0)] = points.Load(0) * by.x;
}
"""


def assert_textures_are_told_apart(groups):
    textures = [each["texture"]["sample_type"] for each in groups[0][:3]]
    assert textures == ["float", "unfilterable-float", "depth"]
    assert [each["sampler"]["type"] for each in groups[0][3:]] == ["filtering", "comparison"]
    assert groups[1] == []


@pytest.mark.parametrize(
    ("name", "text", "compiler", "flags"),
    [
        ("a.comp", GLSL, ["glslangValidator", "-V", "-o"], ""),
        ("a.hlsl", HLSL, ["dxc", "-T", "cs_6_0", "-spirv", "-Fo"], "-spirv"),
    ],
    ids=["glsl", "hlsl"],
)
def test_source_and_its_spirv_give_a_layout_that_wgpu_takes(name, text, compiler, flags, tmp_path):
    source, binary = tmp_path / name, tmp_path / "a.spv"
    source.write_text(text)
    groups = shaderlayout.link(source, flags=flags).for_wgpu()
    assert_textures_are_told_apart(groups)
    run_tool(*compiler, binary, source)
    assert shaderlayout.link(binary).for_wgpu() == groups
    assert creates(binary.read_bytes(), groups)


def test_slang_and_a_saved_layout_know_how_textures_are_used(tmp_path):
    shader = shaderlayout.parse(HLSL, language="slang", flags="-target spirv")
    assert_textures_are_told_apart(shaderlayout.link(shader).for_wgpu())
    shaderlayout.save(shader, tmp_path / "a.json")
    assert_textures_are_told_apart(shaderlayout.link(tmp_path / "a.json").for_wgpu())
