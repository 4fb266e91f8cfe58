"""Programs fill a buffer through the generated code, and get the bytes that `pack` gives."""

import glob
import os
import re

import numpy as np
import pytest

import shaderlayout
from generate import compilers
from generate.cases import glsl, random_blocks
from shaderlayout import generate
from support.reading import hlsl
from support.tools import run_tool

SWARM = shaderlayout.parse(
    """#version 460
    layout(local_size_x = 64, local_size_y = 2) in;
    struct Bee { vec3 at; float wings[2]; };
    layout(std140, set = 1, binding = 3) buffer Swarm { mat2 turn; bool awake; Bee bees[]; };
    void main() {}""",
    path="swarm.comp",
)
SWARM_BYTES = bytes(
    SWARM.block().pack(
        {
            "turn": [[0, 0], [0, 1]],
            "awake": True,
            "bees": {"at": [[0, 0, 0], [0, 0, 2]], "wings": [[0, 0], [0, 3]]},
        }
    )
).hex()
TAGS = hlsl("""struct Tag { uint kind : 5; int slot : 20; uint after; };
    RWStructuredBuffer<Tag> tags;""")
TAG_BYTES = bytes(TAGS.block().pack([{"kind": 17, "slot": -3, "after": 9}])).hex()
EXPECTED = f"{SWARM_BYTES} {TAG_BYTES} 17 -3 1 3 48 64"

DUMP = """
#include <stdio.h>
#include <stdlib.h>
static void dump(const void* data, size_t size) {
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char*)data)[i]);
    printf(" ");
}
"""
FILL = """
    swarm->turn[1].value[1] = 1; swarm->awake = 1; bees[1].at[2] = 2; bees[1].wings[1].value = 3;
    dump(swarm, size);
    Tag* tag = (Tag*)calloc(1, sizeof(Tag)); tag->kind = 17; tag->slot = -3; tag->after = 9;
    dump(tag, sizeof(Tag));
    printf("%d %d %d %d %d %d", (int)tag->kind, (int)tag->slot, (int)SWARM_SET, (int)SWARM_BINDING,
           (int)SWARM_BEES_STRIDE, (int)SWARM_WORKGROUP_SIZE_X);
"""


@pytest.mark.parametrize(
    ("compiler", "target", "size", "bees"),
    [
        ("gcc", "c", "SWARM_SIZE_FOR(2)", "swarm->bees"),
        ("g++", "cpp", "Swarm::size_for(2)", "Swarm::bees_in(swarm)"),
    ],
)
def test_c_and_cpp(tmp_path, compiler, target, size, bees):
    using = "using namespace shaders;" if target == "cpp" else ""
    start = f"size_t size = {size}; Swarm* swarm = (Swarm*)calloc(1, size); Bee* bees = {bees};"
    code = f"{DUMP}{using}int main(void) {{ {start} {FILL} }}"
    compilers.compile_c(tmp_path, compiler, target, generate([SWARM, TAGS], target), code, "-O2")
    assert compilers.run_built(tmp_path) == EXPECTED


RUST = """fn main() {
    let bees = [Bee::new([0.0; 3], [0.0; 2]), Bee::new([0.0, 0.0, 2.0], [0.0, 3.0])];
    let mut buffer = vec![0xee; Swarm::size_for(2) + 8];
    Swarm::new([[0.0, 0.0], [0.0, 1.0]], 1).write(&bees, &mut buffer);
    let mut tag = Tag::new(0, 9);
    tag.set_kind(17);
    tag.set_slot(-3);
    tags::new().write(&[tag], &mut buffer[Swarm::size_for(2)..]);
    let hex: String = buffer.iter().map(|byte| format!("{byte:02x}")).collect();
    let (swarm, rest) = hex.split_at(hex.len() - 16);
    print!("{swarm} {rest} {} {} {SWARM_SET} {SWARM_BINDING} ", tag.kind(), tag.slot());
    print!("{SWARM_BEES_STRIDE} {SWARM_WORKGROUP_SIZE_X}");
}"""


def test_rust(tmp_path):
    compilers.compile_rust(tmp_path, generate([SWARM, TAGS], "rust"), RUST, "-Dunsafe_code")
    assert compilers.run_built(tmp_path) == EXPECTED


def build_bytemuck(folder, *features):
    """Returns the flags that link it."""
    sources = glob.glob("/usr/share/cargo/registry/bytemuck-1*/src/lib.rs")
    if not sources:
        pytest.skip("needs Debian's librust-bytemuck-dev")
    library = ("--crate-type=rlib", "--crate-name=bytemuck", "--edition=2018", "--cap-lints=allow")
    chosen = (f'--cfg=feature="{feature}"' for feature in features)
    run_tool("rustc", *library, *chosen, sources[0], cwd=folder)
    return "--extern", "bytemuck=libbytemuck.rlib"


def test_rust_with_bytemuck(tmp_path):
    text = generate([SWARM, TAGS], "rust", bytemuck=True, types={"vec3": "crate::V"})
    link = (*build_bytemuck(tmp_path), "-Dunsafe_code")
    compilers.compile_rust(tmp_path, text, f"type V = [f32; 3];{RUST}", *link)
    assert compilers.run_built(tmp_path) == EXPECTED
    not_pod = "#[derive(Clone, Copy, Debug)] pub struct V(pub [char; 3]); fn main() {}"
    assert "Pod" in compilers.compile_rust(tmp_path, text, not_pod, *link, check=False).stderr


def test_derives_need_no_unsafe_code():
    text = generate([SWARM, TAGS], "rust", bytemuck="derive")
    assert text.count("bytemuck::Pod, bytemuck::Zeroable)]") == text.count("pub struct ")
    assert "unsafe" not in text


def without_derives(text):
    """Debian 12 has no derives. In their place go the traits, and what `Pod`'s demands: C's
    layout, no generics, fields that are `Pod`, and no padding."""
    derives = ", bytemuck::Pod, bytemuck::Zeroable"
    head = rf"#\[repr\(C\b.*\n#\[derive\(Clone, Copy, Debug{derives}\)\]\n(?:#.*\n)*"
    structs = re.findall(rf"{head}pub struct (\w+) \{{\n((?: .*\n)*)\}}", text)
    assert len(structs) == text.count("pub struct ") > 0
    lines = ["const fn pod_size<T: bytemuck::Pod>() -> usize { core::mem::size_of::<T>() }"]
    for name, body in structs:
        fields = [re.search(r"\w: ([^,]+),", line)[1] for line in body.splitlines()]
        sizes = " + ".join(f"pod_size::<{type}>()" for type in fields)
        lines += [
            f"unsafe impl bytemuck::Zeroable for {name} {{}}",
            f"unsafe impl bytemuck::Pod for {name} {{}}",
            f"const _: () = assert!(pod_size::<{name}>() == {sizes or 0});",
        ]
    return text.replace(derives, "") + "\n".join(lines)


def test_rust_meets_the_conditions_of_the_derives(tmp_path):
    link = build_bytemuck(tmp_path, "min_const_generics")
    text = generate([SWARM, TAGS], "rust", bytemuck="derive")
    compilers.compile_rust(tmp_path, without_derives(text), RUST, *link)
    assert compilers.run_built(tmp_path) == EXPECTED
    text = generate(random_blocks(), "rust", bytemuck="derive")
    compilers.compile_rust(tmp_path, without_derives(text), "fn main() {}", *link)


def test_csharp(tmp_path):
    code = """using System; using Shaders; using static Shaders.Constants;
    static class Program { static unsafe void Main() {
        var buffer = new byte[Swarm.SizeFor(2)]; var other = new byte[tags.SizeFor(1)];
        fixed (byte* start = buffer) fixed (byte* second = other) {
            var swarm = (Swarm*)start; var bees = Swarm.bees(start); var tag = tags.items(second);
            swarm->turn[1].value.y = 1; swarm->awake = 1;
            var bee = new Bee { at = new Float3(0, 0, 2) }; bee.wings[1].value = 3;
            bees[1] = Copy(bee);
            tag->kind = 17; tag->slot = -3; tag->after = 9;
            try { bees[1].wings[2].value = 4; } catch (IndexOutOfRangeException) {
                Console.Write($"{Hex(buffer)} {Hex(other)} {tag->kind} {tag->slot} {SWARM_SET} ");
            }
        }
        Console.Write($"{SWARM_BINDING} {SWARM_BEES_STRIDE} {SWARM_WORKGROUP_SIZE_X}");
    }
    static T Copy<T>(T value) => value;
    static string Hex(byte[] data) => BitConverter.ToString(data).Replace("-", "").ToLower(); }"""
    compilers.compile_csharp(tmp_path, generate([SWARM, TAGS], "csharp"), code)
    assert run_tool("mono", tmp_path / "use.exe").stdout == EXPECTED


def test_typescript(tmp_path):
    code = """import * as g from "./generated";
    const hex = (data: ArrayBufferLike) =>
      Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
    const swarm = g.Swarm.allocate(2), tag = new g.Tag();
    swarm.turn.set([0, 0, 0, 1]); swarm.awake = 1;
    swarm.bees.get(1).at.set([0, 0, 2]); swarm.bees.get(1).wings.get(1)[0] = 3;
    tag.kind = 17; tag.slot = -3; tag.after = 9;
    try { swarm.bees.get(2); } catch {
      console.log(hex(swarm.buffer), hex(tag.buffer), tag.kind, tag.slot, g.SWARM_SET,
        g.SWARM_BINDING, g.SWARM_BEES_STRIDE, g.SWARM_WORKGROUP_SIZE_X);
    }"""
    compilers.compile_typescript(tmp_path, generate([SWARM, TAGS], "typescript"), code)
    assert run_tool("node", tmp_path / "use.js").stdout == f"{EXPECTED}\n"


def test_python():
    text, module = generate(SWARM, "python"), {}
    assert re.findall(r"(?m)^(?:import|from) .*", text) == ["import numpy as np"]
    exec(text, module)
    swarm = np.zeros((), module["swarm_dtype"](2))
    swarm["turn"]["value"][1, 1], swarm["awake"] = 1, 1
    swarm["bees"]["at"][1, 2], swarm["bees"]["wings"]["value"][1, 1] = 2, 3
    assert swarm.tobytes().hex() == SWARM_BYTES


CAMERA = glsl("mat3 turn; vec3 eye; float near_; layout(row_major) mat4 rows; vec2 taps[2];")


def test_glm(tmp_path):
    if not os.path.isdir("/usr/include/glm"):
        pytest.skip("needs GLM")
    text = generate(CAMERA, "cpp", glm=True, namespace="game::gpu")
    for line in ("glm::mat3x4 turn;", "glm::vec3 eye;", "float rows[4][4];", "glm::vec2 value;"):
        assert line in text
    code = "void set(game::gpu::B& b) { b.turn = glm::mat3x4(glm::mat3(1)); }"
    compilers.compile_c(tmp_path, "g++", "cpp", text, code, "-fsyntax-only")
    aligned = ("-DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES", "-DGLM_FORCE_INTRINSICS", "-fsyntax-only")
    done = compilers.compile_c(tmp_path, "g++", "cpp", text, "", *aligned, check=False)
    assert "sizeof(glm::vec3) == 12" in done.stderr


@pytest.mark.parametrize(("floats", "fits"), [(12, True), (9, False)])
def test_assertions_guard_a_mapped_type(tmp_path, floats, fits):
    (tmp_path / "math.h").write_text(f"typedef struct {{ float m[{floats}]; }} M;")
    text = generate(CAMERA, "c", types={"float3x3": "M"}, includes=["math.h"])
    done = compilers.compile_c(tmp_path, "gcc", "c", text, "", "-fsyntax-only", check=False)
    assert (done.returncode == 0) == fits

    text = generate(CAMERA, "rust", types={"mat3x3f": "crate::M"})
    code = f"#[derive(Clone, Copy, Debug)] pub struct M(pub [f32; {floats}]);"
    flags = ("--crate-type=lib", "--emit=metadata")
    assert (
        compilers.compile_rust(tmp_path, text, code, *flags, check=False).returncode == 0
    ) == fits


@pytest.mark.parametrize(("type", "fits"), [("Vector3", True), ("Vector4", False)])
def test_csharp_verifies_a_mapped_type(tmp_path, type, fits):
    text = generate(CAMERA, "csharp", types={"vec3": f"System.Numerics.{type}"}, namespace="Gpu")
    code = "class Program { static void Main() { Gpu.Constants.VerifyTypes(); } }"
    compilers.compile_csharp(tmp_path, text, code)
    assert (run_tool("mono", tmp_path / "use.exe", check=False).returncode == 0) == fits


def test_a_row_major_matrix_is_mapped_only_by_name():
    assert "M4" not in generate(CAMERA, "rust", types={"mat4": "M4"})
    assert "pub rows: M4," in generate(CAMERA, "rust", types={"row_major mat4": "M4"})


def test_a_padded_matrix_prefers_the_type_that_it_fills():
    assert "pub turn: A," in generate(CAMERA, "rust", types={"mat3": "T", "mat3x4": "A"})
