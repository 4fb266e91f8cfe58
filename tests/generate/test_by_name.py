"""`--by-name`: Rust's `..Default::default()`, and TypeScript's `set({...})`."""

import json

import shaderlayout
from generate import compilers
from generate.cases import glsl, random_blocks
from support.tools import run_tool

SHADER = glsl(
    "vec3 eye; mat3 turn; float weights[40]; Light sun; Light lamps[2]; vec2 grid[2][2]; int set;",
    structs="struct Light { vec3 color; float reach; uint kind; };",
)


def expected_bytes():
    block = SHADER.block()
    data = bytearray(block.size)
    view = block.view(data)
    view["eye"] = (1, 2, 3)
    view["turn"] = [[1, 4, 7], [2, 5, 8], [3, 6, 9]]
    view["weights"][1] = 0.5
    view["sun"]["kind"] = 7
    view["lamps"][1]["reach"] = 9
    view["grid"][1][0] = (5, 6)
    view["set"] = -1
    return list(data)


def test_rust(tmp_path):
    code = """fn main() {
        let sun = Light { kind: 7, ..Default::default() };
        let turn = [[1., 2., 3.], [4., 5., 6.], [7., 8., 9.]].map(PaddedVec3::new);
        let mut b = B { eye: [1., 2., 3.], turn, sun, set: -1, ..Default::default() };
        b.weights[1].value = 0.5;
        b.lamps[1].reach = 9.;
        b.grid[1][0].value = [5., 6.];
        println!("{:?}", unsafe { core::mem::transmute::<B, [u8; B_SIZE]>(b) });
    }"""
    compilers.compile_rust(tmp_path, shaderlayout.generate(SHADER, "rust", by_name=True), code)
    assert json.loads(compilers.run_built(tmp_path)) == expected_bytes()


def test_typescript(tmp_path):
    code = """import { B } from "./generated";
        const b = new B().set({
            eye: [1, 2, 3], turn: [1, 2, 3, 4, 5, 6, 7, 8, 9], weights: [0, 0.5], sun: { kind: 7 },
            lamps: [{}, { reach: 9 }], grid: [[], [[5, 6]]],
        }).set({ set_: -1 });
        // @ts-expect-error
        b.set({ eyes: [1] });
        for (const tooLong of [{ eye: [1, 2, 3, 4] }, { lamps: [{}, {}, {}] }]) {
            try { b.set(tooLong); console.log("accepted"); } catch {}
        }
        console.log(JSON.stringify(Array.from(new Uint8Array(b.buffer))));"""
    text = shaderlayout.generate(SHADER, "typescript", by_name=True)
    compilers.compile_typescript(tmp_path, text, code)
    assert json.loads(run_tool("node", "use.js", cwd=tmp_path).stdout) == expected_bytes()


def test_random_blocks_compile(tmp_path):
    blocks = random_blocks()
    rust = shaderlayout.generate(blocks, "rust", by_name=True)
    compilers.compile_rust(tmp_path, rust, "", "--crate-type=lib", "--emit=metadata")
    typescript = shaderlayout.generate(blocks, "typescript", by_name=True)
    compilers.compile_typescript(tmp_path, typescript, 'import "./generated"; console.log();')
