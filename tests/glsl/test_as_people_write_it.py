"""Forms that real projects use, each compared with what glslang makes of it."""

from pathlib import Path

import pytest

import shaderlayout
from support.decorations import placed_members, stated_blocks
from support.glslang import compile_glsl
from support.reading import codes, glsl, glsl_refusal, offsets

# What comes before a block, and then the length of an array in it. `@` keeps names apart.
LENGTHS = [
    ("const int A@ = 1, B@ = A@ + 2, C@ = B@ * 2;", "C@"),
    ("", "int(100.0 * 0.29)"),
    ("", "int(log(1000.0) / log(10.0))"),
    ("", "int(16777217.0) - 16777210"),
    ("const vec2 V@ = vec2(1.0 / 0.0, 3);", "int(V@.y)"),
    ("mat4x3 M@;", "M@[0].length()"),
    ("vec4 V@;", "V@.xy.length()"),
    ("const uint W@ = gl_WorkGroupSize.x; layout(local_size_x = 8) in;", "W@"),
    ("", "false ? N : 2"),
    ("", "ZERO * 4"),
    ("", "64 / ZERO"),
    ("layout(constant_id = 9) const int M@ = N;", "M@"),
    ("float s@[N];", "s@.length()"),
    ("float s@[N][4];", "s@[0].length()"),
    ("struct S@ { float fixed_[4]; float varied[N]; } s@;", "s@.fixed_.length()"),
    ("#ifdef __VERSION__\n#define L@ 2\n#else\n#define L@ 3\n#endif", "L@"),
    (
        "#extension GL_KHR_memory_scope_semantics : require\n"
        "#ifdef GL_KHR_memory_scope_semantics\n#define L@ 2\n#else\n#define L@ 3\n#endif",
        "L@",
    ),
    ("#define LINE@(x) __LINE__", "LINE@(\n2\n)"),
    ("#define F@\\\n(x) x", "F@(3)"),
    ("#define L@ 1 <\\\n< 1\\\n\\\n-\\\n0", "L@"),
    ("#def\\\ni\\\nne L@ 3", "L@"),
]


def test_array_lengths(tmp_path):
    text = (
        "#version 460\nlayout(local_size_x = 8) in;\n"
        "layout(constant_id = 0) const int N = 3; layout(constant_id = 1) const int ZERO = 0;\n"
    )
    for index, (before, length) in enumerate(LENGTHS):
        block = f"layout(std430, binding = @) buffer Block@ {{ float a[{length}]; float z; }} b@;"
        text += f"{before}\n{block}\n".replace("@", str(index))
    stated = stated_blocks(compile_glsl(tmp_path, "a.comp", text + "void main() {}\n"))
    shader = shaderlayout.parse(text, stage="compute")
    for index, case in enumerate(LENGTHS):
        assert placed_members(shader.block(f"Block{index}").layout) == stated[f"Block{index}"], case


def test_named_constants_in_a_list_of_qualifiers():
    shader = glsl(
        "const int SIDE = 8, SET = 1;\nlayout(local_size_x = SIDE, local_size_y = SIDE / 2) in;\n"
        "layout(set = SET, binding = SET + 2, std140) buffer B { float a; }; void main() {}"
    )
    assert shader.entry_point().workgroup_size == (8, 4, 1)
    assert (shader.block().set, shader.block().binding) == (1, 3)


def test_a_driver_folds_with_32_bits_and_defines_its_version():
    block = "layout(std430) buffer B { float a[int(16777217.0) - 16777210]; float z; };"
    assert offsets(glsl(f"#ifdef __VERSION__\n{block}\n#endif", opengl=True)) == [0, 24]
    assert codes(glsl("#if defined(__VERSION__)\n#endif")) == ["compilers-differ"]


def test_a_default_that_only_stands_in_for_the_pipelines_value():
    text = "layout(local_size_x_id = 0) in; buffer B { float a[gl_WorkGroupSize.x / 32]; };"
    assert codes(glsl(text)) == ["assumed-length"]
    given = glsl(text, constants={0: 128})
    assert (given.block().size, given.diagnostics) == (16, ())
    assert glsl_refusal(text, constants={0: 16}).code == "invalid-array-length"


def test_a_default_that_no_layout_needs_may_be_unknown():
    text = "layout(constant_id = 2) const float FAR = uintBitsToFloat(0x7f000000u);"
    assert codes(glsl(text)) == ["not-constant"]
    assert glsl(text, constants={"FAR": 2}).constants[0].value == 2


def test_420pack_lets_a_backslash_continue_a_comment(tmp_path):
    text = (
        "#version 330\n#extension GL_ARB_shading_language_420pack : require\n"
        "layout(std140, binding = 0) uniform B { float a; // C:\\\nvec4 lost;\nfloat z; };\n"
        "void main() {}"
    )
    stated = stated_blocks(compile_glsl(tmp_path, "a.vert", text))
    assert placed_members(shaderlayout.load(tmp_path / "a.vert").block().layout) == stated["B"]


def test_words_that_later_versions_reserve():
    text = "layout(std140) uniform sample { float patch; } precise;"
    block = glsl(text, version="330").block("sample")
    assert (block.instance, block.members[0].name) == ("precise", "patch")


def test_extensions_of_mobile_and_desktop_drivers():
    text = (
        "__pixel_localEXT Local { layout(rgba8) vec4 albedo; } local;\n"
        "layout(location = 1) inout vec4 color; void main() {}"
    )
    entry = glsl(text, version="300 es", stage="fragment", opengl=True).entry_point()
    assert [(slot.name, slot.location) for slot in entry.outputs] == [("color", 1)]
    text = "#extension GL_NV_bindless_texture : require\n"
    assert offsets(
        glsl(text + "layout(std140) uniform B { int a; sampler2D t; };", opengl=True)
    ) == [
        0,
        8,
    ]


STAGES = """\
{}
#version 450
uniform B {{ vec4 a; }};
void main() {{}}
{} // lit
#version 450
uniform B {{ mat4 a; }};
void main() {{}}"""


@pytest.mark.parametrize(
    "headings",
    [
        ("#[vertex]", "#[fragment]"),
        ("#pragma stage vertex", "#pragma stage : frag"),
        ("#type vertex", "#type pixel"),
        ("#shader vertex", "#shader fragment"),
    ],
)
def test_several_stages_in_one_file(headings):
    text = STAGES.format(*headings)
    for stage, size, line in (("vertex", 16, 4), ("fragment", 64, 8)):
        shader = shaderlayout.parse(text, stage=stage)
        assert (shader.block().size, shader.entry_point().span.line) == (size, line)
    for stage in (None, "compute"):
        with pytest.raises(shaderlayout.Error, match="`--stage`"):
            shaderlayout.parse(text, stage=stage)


@pytest.mark.parametrize("name", ["lit.glsl", "lit.shader"])
def test_a_file_of_several_stages_has_the_blocks_of_all(name):
    Path(name).write_text(STAGES.format("#shader vertex", "#shader fragment"))
    shader = shaderlayout.load(name)
    assert [each.size for each in shader.blocks.values()] == [16, 64]
    assert [each.stage for each in shader.entry_points] == ["vertex", "fragment"]
    assert shaderlayout.load(name, stage="fragment").block().size == 64


def test_an_engines_own_include_is_not_passed_over_quietly():
    assert codes(glsl('#pragma include "settings.glsl"')) == ["assumed-macro"]


def test_a_godot_compute_shader_needs_no_flag():
    text = '#[versions]\nfast = "#define FAST";\n#[compute]\n#version 450\n#VERSION_DEFINES\n'
    shader = shaderlayout.parse(
        text + "layout(binding = 0) buffer B { float a[]; }; void main() {}"
    )
    assert shader.entry_point().stage == "compute"
    assert [found.code for found in shader.diagnostics] == ["assumed-macro"]
