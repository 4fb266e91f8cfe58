"""Random shaders, read by us and compiled by DXC. `SHADERLAYOUT_SEEDS=100:200` tries others."""

import os

import pytest

import shaderlayout
from hlsl import random_hlsl
from hlsl.hlsl_reading import bound, leaves
from shaderlayout.types.layouts import StructLayout, array_levels
from support import dxc

SEEDS = range(*map(int, os.environ.get("SHADERLAYOUT_SEEDS", "0:1").split(":")))
BLOCKS = 40  # In each shader, besides `$Globals`.
VARIANTS = ("", "-Zpr", "-enable-16bit-types")
LAYOUTS = ("", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout")
# Unoptimized, DXC keeps what is unused; unvalidated, it packs as tightly as its flags ask.
SPIRV = ("-spirv", "-fcgl", "-Vd", "-fspv-target-env=vulkan1.1")


def ours(text, flags):
    return shaderlayout.parse(text, language="hlsl", flags=flags, compiler=dxc.dxc_generation())


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_direct3d_buffers(tmp_path, seed, variant):
    flags = ["-T", "cs_6_6", *variant.split()]
    text = random_hlsl.Buffers(f"{seed}{variant}", flags, BLOCKS).text
    expected = dxc.buffer_offsets(dxc.dxil_listing(tmp_path, text, *flags, "-Vd"))
    blocks = ours(text, flags).blocks
    assert len(expected) == BLOCKS + 1
    for name in expected:
        block = blocks[name]
        found = [(member.name, at) for member, at, _ in leaves(block.layout) if not member.bits]
        size = block.layout.stride if block.rules == "d3d-structured" else block.layout.size
        assert [*found, ("sizeof", size)] == expected[name], name


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_vulkan_buffers(tmp_path, seed, variant, layout):
    flags = ["-T", "cs_6_6", *SPIRV, *variant.split(), *layout.split()]
    text = random_hlsl.Buffers(f"{seed}{variant}{layout}", flags, BLOCKS).text
    compiled = shaderlayout.load(dxc.compile_hlsl(tmp_path, "random.hlsl", text, *flags))
    expected = {block.instance: block for block in compiled.blocks.values()}
    blocks = ours(text, flags).blocks
    assert blocks.keys() == expected.keys()
    for name, block in blocks.items():
        assert (block.kind, block.binding) == (expected[name].kind, expected[name].binding)
        if not (block.rules == "scalar-dxc-1.8" and repeats_ragged_struct(block.layout)):
            found, stated = (
                [(member.name, *place) for member, *place in leaves(each.layout)]
                for each in (block, expected[name])
            )
            assert found == stated, name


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
def test_direct3d_registers(tmp_path, request, seed, extra):
    flags = ["-T", "cs_6_0", *extra.split()]
    text = random_hlsl.resources(request.node.name, spirv=False)
    expected = dxc.bound_registers(dxc.dxil_listing(tmp_path, text, *flags))
    found = {
        each.name: (each.register, each.binding, each.set) for each in bound(ours(text, flags))
    }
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
def test_vulkan_bindings(tmp_path, seed, extra):
    flags = ["-T", "cs_6_0", *SPIRV, *extra.split()]
    text = random_hlsl.resources(f"{seed}{extra}", spirv=True)
    compiled = shaderlayout.load(dxc.compile_hlsl(tmp_path, "random.hlsl", text, *flags))
    expected = {
        getattr(each, "instance", None) or each.name: (each.set, each.binding, each.count)
        for each in bound(compiled)
        if each.binding is not None
    }
    found = {
        ".var.".join(reversed(each.name.split("."))): (each.set, each.binding, each.count)
        for each in bound(ours(text, flags))
        if each.binding is not None
    }
    assert found == expected


@pytest.mark.parametrize("seed", [f"{seed}.{step}" for seed in SEEDS for step in range(12)])
def test_stage_interfaces(tmp_path, seed):
    profile, text = random_hlsl.stage(seed)
    flags = ["-T", f"{profile}_6_6", *["-enable-16bit-types"] * seed.endswith("1")]
    entry = ours(text, flags).entry_point()
    listing = dxc.dxil_listing(tmp_path, text, *flags, "-Vd")
    for title, slots in (
        ("Input signature", [slot for slot in entry.inputs if not slot.patch]),
        ("Output signature", [slot for slot in entry.outputs if not slot.patch]),
        (
            "Patch Constant signature signature",
            [s for s in (*entry.inputs, *entry.outputs) if s.patch],
        ),
    ):
        expected = dxc.signature_registers(listing, title)
        found = {slot.semantic: slot.register for slot in slots if slot.register}
        assert found == expected

    flags += [*SPIRV, *["-fvk-stage-io-order=alpha"] * seed.endswith("2")]
    entry = ours(text, flags).entry_point()
    binary = dxc.compile_hlsl(tmp_path, "stage.hlsl", text, *flags)
    expected = shaderlayout.load(binary).entry_point()
    assert entry.tessellation == expected.tessellation
    for found, stated in ((entry.inputs, expected.inputs), (entry.outputs, expected.outputs)):
        assert located(found) == located(stated)
        assert {slot.builtin for slot in found} == {slot.builtin for slot in stated}


def located(slots):
    return [
        (each.location, each.scalar, each.width, each.patch, each.per_vertex, each.semantic)
        for each in slots
        if not each.builtin
    ]
