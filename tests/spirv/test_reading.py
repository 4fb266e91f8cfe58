"""Blocks and constants, from glslang's binaries and from modules written by hand."""

import math
import re

import pytest

import shaderlayout
from support.command import shaderlayout as command
from support.glslang import compile_glsl
from support.reading import offsets
from support.spirv import assemble, compile_all, module_text, to_bytes, to_words
from support.tools import run_tool

HEADER = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
"""


def compiled(folder, text, *flags, main=""):
    return compile_glsl(folder, "a.comp", f"{HEADER}{text}\nvoid main() {{ {main} }}", *flags)


def by_hand(folder, annotations, types, version="spv1.3"):
    scalars = "%float = OpTypeFloat 32\n%int = OpTypeInt 32 1\n%bool = OpTypeBool\n"
    text = module_text(annotations, scalars + types)
    return assemble(folder, text, version=version)


def shown(path, *flags):
    return command("show", path, "--json", *flags).json["files"][0]


@pytest.mark.parametrize("minor", range(7))
def test_every_version_in_either_byte_order(tmp_path, minor):
    text = "layout(binding = 3) buffer Items { float a; vec3 b[]; } data;"
    text += "layout(local_size_x = 8, local_size_z = 2) in;"
    path = compiled(tmp_path, text, "--target-env", f"spirv1.{minor}", main="data.a = 1;")
    words = to_words(path.read_bytes())
    assert words[1] == 0x10000 | minor << 8
    for order in "<>":
        shader = shaderlayout.parse(to_bytes(words, order))
        block, entry = shader.block(), shader.entry_point()
        assert (block.name, block.instance, block.kind) == ("Items", "data", "storage")
        assert (block.binding, offsets(block), block.rules) == (3, [0, 16], "std430")
        assert (entry.workgroup_size, entry.used_blocks) == ((8, 1, 2), {0})


def test_a_push_constant_range_runs_from_its_first_byte_to_its_last(tmp_path):
    members = "layout(offset = 24) vec2 pan; float zoom; layout(offset = 16) float spin;"
    (block,) = shown(compiled(tmp_path, f"layout(push_constant) uniform P {{ {members} }};"))[
        "blocks"
    ]
    assert [member["offset"] for member in block["members"]] == [24, 32, 16]
    assert block["range"] == {"offset": 16, "size": 20}
    assert (block["rules"], block["fits"], block["size"]) == (None, [], 40)


def test_a_stripped_module_keeps_its_offsets(tmp_path):
    text = """
        layout(binding = 0) uniform A { vec3 aim; float gain; } a;
        layout(binding = 1) buffer B { float c; vec2 d; } b;
        void main() { b.c = a.gain; }
    """
    (path,) = compile_all(tmp_path, {"a.comp": HEADER + text}, "-O")
    blocks = sorted(shaderlayout.load(path).blocks.values(), key=lambda block: block.binding)
    assert [(block.name, offsets(block)) for block in blocks] == [("", [0, 12]), ("", [0, 8])]
    assert [member.name for member in blocks[0].members] == ["", ""]
    assert blocks[1].locate("_1").offset == 8


def test_which_rule_sets_a_block_fits(tmp_path):
    path = compiled(tmp_path, "layout(std430, binding = 0) buffer B { float a[2]; vec3 b; };")
    (block,) = shown(path)["blocks"]
    assert (block["rules"], block["fits"]) == ("std430", ["std430", "std430-relaxed"])
    assert "fits std430, std430-relaxed\n" in command("show", path).out
    assert offsets(shaderlayout.load(path, rules="std140").block()) == [0, 32]


@pytest.mark.parametrize("stripped", [False, True])
def test_pointers_in_a_cycle_name_their_targets(tmp_path, stripped):
    text = """
        layout(buffer_reference) buffer Leaf;
        layout(buffer_reference) buffer Node;
        struct Inner { float weight; };
        layout(buffer_reference) buffer Node { Inner inner; Node next; Leaf leaves[2]; };
        layout(buffer_reference) buffer Leaf { Node parent; };
        layout(push_constant) uniform Root { Node first; };
    """
    main = "Inner copy = first.inner; first.next.leaves[1].parent.inner = copy;"
    shader = shaderlayout.load(compiled(tmp_path, text, *["-g0"] * stripped, main=main))
    root, *targets = shader.blocks.values()
    assert [block.kind for block in targets] == ["buffer_reference"] * 2
    node = shader.blocks[root.members[0].layout.target]
    leaf = shader.blocks[node.members[2].layout.element.target]
    assert offsets(node) == [0, 8, 16]
    assert shader.blocks[leaf.members[0].layout.target] is node


TAPS = """
    layout(constant_id = 7) const int TAPS = 4;
    layout(local_size_x_id = 1, local_size_y = 2) in;
    layout(binding = 0) uniform Blur { vec4 w[%s]; float norm; };
"""


def test_a_member_after_a_specialized_array_is_a_warning(tmp_path):
    shader = shaderlayout.load(compiled(tmp_path, TAPS % "TAPS * 2"))
    assert (offsets(shader.block()), shader.block().members[0].layout.length) == ([0, 16], 8)
    assert shader.diagnostics[0].code == "specialized-array"
    assert "`norm` stays at byte 16, inside `w`" in shader.diagnostics[0].message


def test_a_value_changes_lengths_and_sizes_but_no_offset(tmp_path):
    path = compiled(tmp_path, TAPS % "TAPS")
    shader = shaderlayout.load(path, constants={"TAPS": 2, 1: 32})
    assert (offsets(shader.block()), shader.block().members[0].layout.length) == ([0, 64], 2)
    assert shader.entry_point().workgroup_size == (32, 2, 1)
    for value, code in ((5, "offset-overlap"), (0, "invalid-array-length")):
        (error,) = shown(path, "--constant", f"7={value}")["diagnostics"]
        assert (error["severity"], error["code"]) == ("error", code)


@pytest.mark.parametrize("length", ["N * 2", "12 / N"])
def test_a_default_that_gives_no_length_waits_for_a_value(tmp_path, length):
    block = f"layout(binding = 0) buffer B {{ int a[{length}]; }};"
    path = compiled(tmp_path, f"layout(constant_id = 0) const int N = 0; {block}")
    waiting, given = shaderlayout.load(path), shaderlayout.load(path, constants={"N": 3})
    assert [each.code for each in waiting.diagnostics] == ["assumed-length"]
    assert waiting.block().size == 4
    assert (given.diagnostics, given.block().size) == ((), 24 if "*" in length else 16)


LENGTHS = """
    N + 9, 20 - N, N * N, 100 / N + 40, (N << 2) + 90, (N >> 1) + 50, (N & 6) + 1, (N | 1) + 30,
    (N ^ 5) + 30, ~N + 40, -N + 40, N % 5 + 9, U / 3u, U % 7u + 1u, (U >> 28u) + 1u, N < 0 ? 2 : 3,
    U > 9u ? 4 : 5, (uint(N) >> 27u) + 1u, (B && N != 3) ? 6 : 7, !B ? 8 : 9, ivec3(N, 4, 5).zx.x,
    (ivec2(N, 1) + ivec2(40)).x, (N | 64) & 127, N >= -7 ? 1 : 2, int(B) + 1
"""


@pytest.mark.parametrize("values", [(3, 100, True), (-7, 4000000000, False)])
def test_operations_on_constants_fold_as_spirv_opt_folds_them(tmp_path, values):
    lengths = [each.strip() for each in re.split(r",(?![^()]*\))", LENGTHS)]
    text = "layout(constant_id = 0) const int N = 1; layout(constant_id = 1) const uint U = 3;"
    text += "layout(constant_id = 2) const bool B = false;"
    for n, length in enumerate(lengths):
        text += f"layout(binding = {n}) uniform sampler s{n}[{length}];"
    path, folded = compiled(tmp_path, text), tmp_path / "folded.spv"
    settings = " ".join(f"{n}:{str(value).lower()}" for n, value in enumerate(values))
    passes = ("--freeze-spec-const", "--fold-spec-const-op-composite")
    run_tool("spirv-opt", "--set-spec-const-default-value", settings, *passes, path, "-o", folded)
    ours = shaderlayout.load(path, constants=dict(enumerate(values))).resources
    assert [each.count for each in ours] == [
        each.count for each in shaderlayout.load(folded).resources
    ]
    assert ours[0].count == values[0] + 9
    assert len(ours) == 25


def test_constants_of_every_width(tmp_path):
    text = """
        layout(constant_id = 0) const int8_t A = int8_t(-3);
        layout(constant_id = 1) const uint64_t B = 0x100000002ul;
        layout(constant_id = 2) const float16_t C = 0.5hf;
        layout(constant_id = 3) const double D = 3.141592653589793lf;
    """
    constants = shaderlayout.load(compiled(tmp_path, text)).constants
    assert [(each.scalar, each.default) for each in constants] == [
        *(("i8", -3), ("u64", 0x100000002), ("f16", 0.5), ("f64", math.pi))
    ]


def test_a_long_chain_of_constants_and_local_size_id(tmp_path):
    chain = "".join(f"%c{n + 1} = OpSpecConstantOp %uint IAdd %c{n} %one\n" for n in range(3000))
    path = by_hand(
        tmp_path,
        "OpExecutionModeId %main LocalSizeId %c3000 %one %c0\nOpDecorate %c0 SpecId 9",
        f"%one = OpConstant %uint 1\n%c0 = OpSpecConstant %uint 2\n{chain}",
        version="spv1.6",
    )
    assert shaderlayout.load(path, constants={9: 5}).entry_point().workgroup_size == (3005, 1, 5)


BUFFER = """
    %row = OpTypeRuntimeArray %float
    %S = OpTypeStruct %float %int %row
    %pointer = OpTypePointer Uniform %S
    %a = OpVariable %pointer Uniform
    %b = OpVariable %pointer Uniform
"""


def test_decoration_groups(tmp_path):
    annotations = """
        OpDecorate %place DescriptorSet 2
        OpDecorate %fixed NonWritable
        OpDecorate %at12 Offset 12
        %place = OpDecorationGroup
        %fixed = OpDecorationGroup
        %at12 = OpDecorationGroup
        OpGroupDecorate %place %a %b
        OpGroupMemberDecorate %fixed %S 0 %S 1 %S 2
        OpGroupMemberDecorate %at12 %S 1
        OpMemberDecorate %S 0 Offset 0
        OpMemberDecorate %S 2 Offset 20
        OpDecorate %row ArrayStride 24
        OpDecorate %S BufferBlock
        OpDecorate %b Binding 5
    """
    _, block = shaderlayout.load(by_hand(tmp_path, annotations, BUFFER)).blocks.values()
    assert (block.kind, block.set, block.binding, block.access) == ("storage", 2, 5, "read")
    assert (offsets(block), block.members[2].layout.stride, block.size) == ([0, 12, 20], 24, 20)


def test_offsets_are_never_made_up(tmp_path):
    stated = "OpMemberDecorate %S 0 Offset 0\nOpMemberDecorate %S 2 Offset 8\n"
    for more, lacking in (("", "offset"), ("OpMemberDecorate %S 1 Offset 4", "stride")):
        with pytest.raises(shaderlayout.Error, match=f"at word .* gives its {lacking}") as caught:
            shaderlayout.load(by_hand(tmp_path, stated + more, BUFFER))
        assert caught.value.code == "missing-layout"


def test_an_invalid_layout_is_shown_as_stated_with_a_warning(tmp_path):
    stated = "".join(f"OpMemberDecorate %S {n} Offset {2 * n}\n" for n in range(3))
    result = shown(by_hand(tmp_path, f"{stated}OpDecorate %row ArrayStride 4", BUFFER))
    assert [member["offset"] for member in result["blocks"][0]["members"]] == [0, 2, 4]
    assert result["blocks"][0]["vulkan"]["valid"] is False
    assert {(each["severity"], each["code"]) for each in result["diagnostics"]} == {
        ("warning", "offset-misaligned")
    }
