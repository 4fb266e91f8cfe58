"""Random shaders, read by us and compiled by DXC, or compared with its recorded answers.

`SHADERLAYOUT_SEEDS=100:200` tries other shaders, which need `dxc`.
"""

import pytest

import shaderlayout
from hlsl import random_hlsl
from hlsl.dxc_answers import SEEDS, as_json, dxc_answer
from shaderlayout.types.layouts import StructLayout, array_levels
from support import dxc
from support.reading import bound, hlsl, leaves

STAGE_SEEDS = [f"{seed}.{step}" for seed in SEEDS for step in range(12)]
BLOCKS = 40  # In each shader, besides `$Globals`.
VARIANTS = ("", "-Zpr", "-enable-16bit-types")
LAYOUTS = ("", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout")
# Unoptimized, DXC keeps what is unused; unvalidated, it packs as tightly as its flags ask.
SPIRV = ("-spirv", "-fcgl", "-Vd", "-fspv-target-env=vulkan1.1")


@pytest.fixture
def both(request, tmp_path):
    """A function that gives our reading of a shader, and `extract` of what DXC makes of it.

    `extract` is given the binary as a shader if `-spirv` is among the flags, or else the listing.
    """

    def read(text, flags, extract):
        def ask():
            if "-spirv" not in flags:
                return extract(dxc.dxil_listing(tmp_path, text, *flags))
            return extract(shaderlayout.load(dxc.compile_hlsl(tmp_path, "a.hlsl", text, *flags)))

        expected, compiler = dxc_answer(request.node, text, flags, ask)
        return hlsl(text, flags, compiler=compiler), expected

    return read


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_direct3d_buffers(both, seed, variant):
    flags = ["-T", "cs_6_6", *variant.split(), "-Vd"]
    text = random_hlsl.Buffers(f"{seed}{variant}", flags, BLOCKS).text
    shader, expected = both(text, flags, dxc.buffer_offsets)
    assert len(expected) == BLOCKS + 1
    for name in expected:
        block = shader.blocks[name]
        found = [[member.name, at] for member, at, _ in leaves(block.layout) if not member.bits]
        size = block.layout.stride if block.rules == "d3d-structured" else block.layout.size
        assert [*found, ["sizeof", size]] == expected[name], name


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_vulkan_buffers(both, seed, variant, layout):
    def buffers(compiled):
        blocks = compiled.blocks.values()
        return {each.instance: (each.kind, each.binding, placed_leaves(each)) for each in blocks}

    flags = ["-T", "cs_6_6", *SPIRV, *variant.split(), *layout.split()]
    text = random_hlsl.Buffers(f"{seed}{variant}{layout}", flags, BLOCKS).text
    shader, expected = both(text, flags, buffers)
    assert shader.blocks.keys() == expected.keys()
    for name, block in shader.blocks.items():
        kind, binding, stated = expected[name]
        assert (block.kind, block.binding) == (kind, binding)
        if not (block.rules == "scalar-dxc-1.8" and repeats_ragged_struct(block.layout)):
            assert placed_leaves(block) == stated, name


def placed_leaves(block):
    return [[member.name, offset, *strides] for member, offset, strides in leaves(block.layout)]


def repeats_ragged_struct(layout):
    """The releases of DXC 1.8 differ on an array of structs whose size is not their stride."""
    levels, element = array_levels(layout)
    return isinstance(element, StructLayout) and (
        bool(levels and element.size % element.align)
        or any(repeats_ragged_struct(member.layout) for member in element.members)
    )


@pytest.mark.parametrize(
    "extra", ["", "", "-flegacy-resource-reservation", "-auto-binding-space 1"]
)
@pytest.mark.parametrize("seed", SEEDS)
def test_direct3d_registers(both, request, seed, extra):
    text = random_hlsl.resources(request.node.name, spirv=False)
    shader, expected = both(text, ["-T", "cs_6_0", *extra.split()], dxc.bound_registers)
    found = {each.name: [each.register, each.binding, each.set] for each in bound(shader)}
    assert expected
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    "extra",
    [
        "",
        "-fvk-t-shift 100 0 -fvk-u-shift 200 all -fvk-b-shift 300 1",
        "-fvk-t-shift 100 all -fvk-u-shift 200 0 -fvk-b-shift 300 0 -fvk-auto-shift-bindings",
        "-auto-binding-space 1 -fvk-bind-globals 1 1",
    ],
)
@pytest.mark.parametrize("seed", SEEDS)
def test_vulkan_bindings(both, seed, extra):
    def bindings(compiled):
        return {
            getattr(each, "instance", None) or each.name: (each.set, each.binding, each.count)
            for each in bound(compiled)
            if each.binding is not None
        }

    text = random_hlsl.resources(f"{seed}{extra}", spirv=True)
    shader, expected = both(text, ["-T", "cs_6_0", *SPIRV, *extra.split()], bindings)
    found = {
        ".var.".join(reversed(each.name.split("."))): [each.set, each.binding, each.count]
        for each in bound(shader)
        if each.binding is not None
    }
    assert found == expected


def random_stage(seed):
    profile, text = random_hlsl.stage(seed)
    flags = ["-T", f"{profile}_6_6"]
    if seed.endswith("1"):
        flags.append("-enable-16bit-types")
    return text, flags


@pytest.mark.parametrize("seed", STAGE_SEEDS)
def test_direct3d_signatures(both, seed):
    def signatures(listing):
        titles = ("Input signature", "Output signature", "Patch Constant signature signature")
        return [dxc.signature_registers(listing, title) for title in titles]

    text, flags = random_stage(seed)
    shader, expected = both(text, [*flags, "-Vd"], signatures)
    entry = shader.entry_point()
    tables = (
        [slot for slot in entry.inputs if not slot.patch],
        [slot for slot in entry.outputs if not slot.patch],
        [slot for slot in (*entry.inputs, *entry.outputs) if slot.patch],
    )
    found = [{slot.semantic: slot.register for slot in slots if slot.register} for slots in tables]
    assert as_json(found) == expected


@pytest.mark.parametrize("seed", STAGE_SEEDS)
def test_vulkan_stage_interfaces(both, seed):
    text, flags = random_stage(seed)
    flags += SPIRV
    if seed.endswith("2"):
        flags.append("-fvk-stage-io-order=alpha")
    shader, expected = both(text, flags, stage_interface)
    assert as_json(stage_interface(shader)) == expected


def stage_interface(shader):
    entry = shader.entry_point()
    found = {"tessellation": entry.tessellation and entry.tessellation._asdict()}
    for side, slots in (("inputs", entry.inputs), ("outputs", entry.outputs)):
        found[f"built-in {side}"] = sorted({slot.builtin for slot in slots if slot.builtin})
        found[side] = [
            (each.location, each.scalar, each.width, each.patch, each.per_vertex, each.semantic)
            for each in slots
            if not each.builtin
        ]
    return found
