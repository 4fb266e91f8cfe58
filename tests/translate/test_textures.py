"""Textures and images. The HLSL reaches OpenGL, which has both, through SPIRV-Cross."""

import re

import numpy as np
import pytest

import shaderlayout
from support.devices import opengl_context
from support.dxc import compile_hlsl
from support.glslang import compile_glsl
from support.slang import compile_slang
from support.tools import run_tool
from translate.both_ways import each_compiler, hlsl_to_spirv

SAMPLING = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) uniform sampler2D flat_;
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform isampler2D numbers;
layout(binding = 5) uniform sampler2DShadow depth;
layout(std430, binding = 0) buffer Out { vec4 results[4][16]; };

vec4 blurred(sampler2D source, vec2 at) {
    return textureLod(source, at, 1.0) + textureLodOffset(source, at, 0.0, ivec2(1, -1));
}

void main() {
    int i = int(gl_LocalInvocationIndex);
    vec3 p = vec3(0.13, 0.31, 0.57) * float(i + 1) * 0.4;
    results[i] = vec4[](
        texture(flat_, p.xy),
        blurred(flat_, p.yz),
        textureOffset(flat_, p.xy, ivec2(-2, 1)),
        textureGrad(flat_, p.xy, vec2(0.25, 0.0), vec2(0.0, 0.5)),
        texelFetch(flat_, ivec2(i, 1), 1) + texelFetchOffset(flat_, ivec2(i), 0, ivec2(2, 0)),
        textureGather(flat_, p.xy) + 8.0 * textureGatherOffset(flat_, p.zx, ivec2(1, 0), 2),
        vec4(textureSize(flat_, i & 1), textureQueryLevels(flat_), textureSize(sky, 0).y),
        textureLod(volume, p, 0.0),
        texelFetch(volume, ivec3(i, 2, 1), 0),
        vec4(textureSize(volume, 0), textureSize(layers, 0).z),
        texture(layers, vec3(p.xy, i & 1)),
        texelFetch(layers, ivec3(1, i, 1), 0),
        textureLod(sky, p - 0.4, 0.0),
        vec4(texelFetch(numbers, ivec2(i, 3), 0)),
        vec4(texture(depth, p), textureLod(depth, p.zyx, 0.0), 0.0, 0.0),
        textureGather(depth, p.xy, 0.5));
}
"""
IMAGES = """#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0, rgba32f) uniform image2D colour;
layout(binding = 1, r32f) uniform image2D height;
layout(binding = 2, r32i) coherent uniform iimage2D counts;
layout(binding = 3, rgba32ui) writeonly uniform uimage3D cells;

void put(writeonly image2D target, ivec2 at, vec4 value) { imageStore(target, at, value); }

void main() {
    ivec2 at = ivec2(gl_LocalInvocationID.xy);
    imageStore(colour, at, imageLoad(colour, at).wzyx + imageLoad(height, at));
    put(height, at, vec4(imageSize(height), 7.0, 8.0).yxzw);
    imageAtomicAdd(counts, ivec2(0, 2), at.x - 9);
    imageAtomicMin(counts, ivec2(1, 2), -at.x);
    int before = imageAtomicExchange(counts, at, 3) + imageAtomicCompSwap(counts, at, 3, at.y);
    imageStore(cells, ivec3(at, 1), uvec4(imageSize(cells), before));
}
"""


def in_opengl(folder, glsl, compiler):
    """The shader as it is, or its translation. Each texture is found by its name."""
    if compiler:
        spirv = hlsl_to_spirv(folder, shaderlayout.translate_text(glsl, "hlsl"), compiler)
        flags = ("--version", 450, "--no-es", "--combined-samplers-inherit-bindings")
        formats = dict(re.findall(r"layout\(binding = (\d), (\w+)\)", glsl))
        glsl = run_tool("spirv-cross", spirv, *flags).stdout
        # In HLSL an image's format is the program's business, and OpenGL wants it in the shader.
        glsl = re.sub(r"#extension GL_EXT_shader_image_load_formatted.*", "", glsl)
        for binding, format in formats.items():
            declared = rf"(?<=layout\(binding = {binding})[^)]*(?=\).*image\dD)"
            glsl = re.sub(declared, f", {format}", glsl)
    return opengl_context().compute_shader(glsl)


def noise(*shape, dtype=np.float32):
    return (np.random.default_rng(0).random(shape) * (1 if dtype is np.float32 else 99)).astype(
        dtype
    )


def sampled(program):
    context = opengl_context()
    textures = [
        context.texture((8, 4), 4, noise(4, 8, 4), dtype="f4"),
        context.texture3d((4, 3, 2), 4, noise(2, 3, 4, 4), dtype="f4"),
        context.texture_array((3, 4, 2), 4, noise(2, 4, 3, 4), dtype="f4"),
        context.texture_cube((2, 2), 4, noise(6, 2, 2, 4), dtype="f4"),
        context.texture((4, 4), 4, noise(4, 4, 4, dtype=np.int32), dtype="i4"),
        context.depth_texture((4, 4), noise(4, 4)),
    ]
    textures[0].build_mipmaps()
    for unit, texture in enumerate(textures):
        texture.use(unit)
    results = context.buffer(bytes(4 * 16 * 16))
    results.bind_to_storage_buffer(0)
    program.run()
    context.memory_barrier()
    return np.frombuffer(results.read(), np.float32).reshape(4, 16, 4)


@each_compiler
def test_sampling(tmp_path, compiler):
    expected, actual = (sampled(in_opengl(tmp_path, SAMPLING, one)) for one in (None, compiler))
    assert expected.any(axis=(0, 2)).all()
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def stored(program):
    context = opengl_context()
    images = [
        context.texture((4, 2), 4, noise(2, 4, 4), dtype="f4"),
        context.texture((4, 2), 1, noise(2, 4), dtype="f4"),
        context.texture((4, 3), 1, noise(3, 4, dtype=np.int32), dtype="i4"),
        context.texture3d((4, 2, 3), 4, noise(3, 2, 4, 4, dtype=np.uint32), dtype="u4"),
    ]
    for unit, image in enumerate(images):
        image.bind_to_image(unit)
    before = [image.read() for image in images]
    program.run()
    context.memory_barrier()
    after = [image.read() for image in images]
    assert all(map(bytes.__ne__, before, after))
    return after


@each_compiler
def test_images(tmp_path, compiler):
    assert stored(in_opengl(tmp_path, IMAGES, compiler)) == stored(
        in_opengl(tmp_path, IMAGES, None)
    )


OTHER_KINDS = """#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler1DArray strips;
layout(binding = 1) uniform usamplerBuffer words;
layout(binding = 2) uniform sampler2DMSArray samples;
layout(binding = 3) uniform samplerCubeArray skies;
layout(binding = 4) uniform samplerCubeShadow lamp;
layout(binding = 5) uniform sampler2DArrayShadow cascades;
layout(binding = 6) uniform texture2D apart;
layout(binding = 7) uniform sampler nearest;
layout(binding = 8) uniform samplerShadow less;
layout(binding = 9) uniform sampler2D pair[2];
layout(set = 1, binding = 0) uniform texture2D all_[];
layout(set = 2, binding = 0, rgba8) uniform imageCubeArray faces;
layout(set = 2, binding = 1, rg16_snorm) uniform image1D line;
layout(set = 2, binding = 2, r11f_g11f_b10f) uniform image2DArray glow;
layout(set = 2, binding = 3, r32ui) uniform uimageBuffer tallies;
layout(set = 3, binding = 0) buffer Out { vec4 v; int i; float tail[]; } outs[2];
layout(set = 3, binding = 4) uniform In { float f[2]; mat2 m; } ins[3];

vec4 first(sampler2D both[2], texture2D one, sampler how) {
    return textureLod(both[outs[0].i++], vec2(0.5), 0.0)
        + textureLod(sampler2D(one, how), vec2(0.5), 1.0);
}

void main() {
    vec4 v = outs[1].v + ins[outs[0].i].f[1] + ins[2].m[0].xyxy;
    ivec4 n = ivec4(v);
    v += textureLod(strips, v.xy, 1.0) + texelFetch(strips, n.xy, 0) + vec4(texelFetch(words, n.x));
    v += texelFetch(samples, n.xyz, 1) + texture(skies, v);
    v += texture(lamp, v) + texture(cascades, v);
    v += texture(sampler2DShadow(apart, less), v.xyz) + texelFetch(apart, n.xy, 0);
    v += first(pair, apart, nearest);
    v += textureLod(sampler2D(all_[nonuniformEXT(n.x)], nearest), v.xy, 0.0);
    v += texture(pair[n.y], v.xy);
    n.xyz += textureSize(samples) + textureSize(skies, 1) + imageSize(faces) + imageSize(glow);
    n.x += textureSize(words) + textureSize(strips, 0).y + imageSize(line) + imageSize(tallies);
    imageStore(faces, n.xyz, imageLoad(line, n.x) + imageLoad(glow, n.xyz));
    imageStore(line, n.y, imageLoad(faces, n.xyz));
    imageStore(glow, n.xyz, v + float(imageAtomicOr(tallies, n.x, 1u) + textureSamples(samples)));
    outs[n.w & 1].v = v * outs[1].tail[outs[n.z].tail.length() - 1];
}
"""


@each_compiler
def test_other_kinds_compile(tmp_path, compiler):
    compile_glsl(tmp_path, "a.comp", OTHER_KINDS)
    hlsl = shaderlayout.translate_text(OTHER_KINDS, "hlsl")
    if compiler == "dxc":
        binary = compile_hlsl(tmp_path, "a.hlsl", hlsl, "-T", "cs_6_0")
    else:
        binary = compile_slang(tmp_path, "a.hlsl", hlsl, "-entry", "main", "-stage", "compute")
    assert binary.stat().st_size


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("layout(rgba8) uniform image2D x", "RWTexture2D<unorm float4> x"),
        ("layout(rg8_snorm) uniform image3D x", "RWTexture3D<snorm float2> x"),
        ("layout(rgb10_a2) uniform imageCube x", "RWTexture2DArray<unorm float4> x"),
        ("layout(r11f_g11f_b10f) uniform image1D x", "RWTexture1D<float3> x"),
        ("layout(r16ui) coherent uniform uimageBuffer x", "globallycoherent RWBuffer<uint> x"),
        ("writeonly uniform image2DArray x", "RWTexture2DArray<float4> x"),
        ("uniform sampler2DShadow x", "SamplerComparisonState x_sampler"),
    ],
)
def test_declarations(declaration, expected):
    glsl = f"#version 450\n{declaration};\nvoid main() {{}}"
    assert f"\n{expected} : register(" in shaderlayout.translate_text(glsl, "hlsl", path="a.comp")
