"""Input that would take for ever is refused, and input that only looks large is answered."""

import random
import re
import struct
import subprocess
import sys

import numpy as np
import pytest

from shaderlayout.diagnostics import limits
from shaderlayout.spirv.grammar import Decoration, Op, StorageClass
from support.command import shaderlayout
from support.glslang import compile_glsl
from support.reading import glsl_refusal
from support.tools import ROOT, need_module, need_tool


def numbered(line, count):
    """`@` counts from 1, and `~` is one less."""
    return "".join(line.replace("@", str(n)).replace("~", str(n - 1)) for n in range(1, count + 1))


DOUBLING = "#define A0 1\n" + numbered("#define A@ A~ + A~\n", 60)
DEEP = "(" * 100_000 + "1" + ")" * 100_000
PAIRS = numbered("struct S@ { S~ a; S~ b; };\n", 60)
FEW_PAIRS = PAIRS[: PAIRS.index("struct S17")]
NOISE = random.Random(0).randbytes(200_000)
HEADER = struct.pack("<3I", 0x07230203, 0x10000, 0)

REFUSED = {
    "doubling.comp": (DOUBLING + "buffer B { float a[A60]; };", "limit-macro-expansion"),
    "doubling.hlsl": (DOUBLING + "#if A60\n#endif", "limit-macro-expansion"),
    "pasting.comp": (
        "#define P(a) a##a\n#define Q(a) P(a)\n" + "Q(" * 60 + "a" + ")" * 60,
        "limit-macro-expansion",
    ),
    "itself.comp": ('#include "itself.comp"\n', "limit-include-depth"),
    "itself.hlsl": ('#include "itself.hlsl"\n' * 2, "limit-include-depth"),
    "deep.comp": (f"buffer B {{ float a[{DEEP}]; }};", "limit-nesting"),
    "deep.frag": (f"void main() {{ {DEEP}; }}", "limit-nesting"),
    "deep.hlsl": (f"#if {DEEP}\n#endif", "limit-nesting"),
    "deep.wgsl": (f"const a = {DEEP};", "limit-nesting"),
    "deep.json": ('{"a":' * 100_000, "saved-damaged"),
    "pairs.comp": (f"struct S0 {{ int a; }}; {PAIRS} buffer B {{ S60 s; }};", "limit-members"),
    "pairs.hlsl": (f"struct S0 {{ }}; {PAIRS} cbuffer B {{ S60 s; }};", "limit-members"),
    "pairs.wgsl": (
        "struct S0 { a: f32 }" + numbered("struct S@ { a: S~, b: S~ }", 60),
        "limit-members",
    ),
    "blocks.comp": (
        f"struct S0 {{ int a; }}; {FEW_PAIRS}" + numbered("buffer B@ { S16 s@; };", 300),
        "limit-members",
    ),
    "samplers.frag": (
        f"struct S0 {{ sampler2D a; }}; {FEW_PAIRS}" + numbered("uniform S16 s@;", 300),
        "limit-resources",
    ),
    "cycle.comp": ("const int a = b, b = a; buffer B { float x[a]; };", "unknown-name"),
    "cycle.hlsl": ("static const int a = b, b = a; float x[a];", "unknown-name"),
    "cycle.wgsl": (
        "const a = b; const b = a; struct S { x: array<f32, a> }",
        "circular-definition",
    ),
    "constants.wgsl": (
        numbered("const a@ = array<i32, 600000>();", 200)
        + f"struct S {{ x: array<f32, {numbered('a@[0] + ', 200)} 1> }}",
        "limit-constant-size",
    ),
    "outputs.vert": ("layout(location=0) out vec4 o[100000000]; void main(){}", "limit-locations"),
    "outputs.hlsl": (
        "void main(out float4 o[100000000] : A, out float4 p : SV_Position) {}",
        "limit-locations",
    ),
    "vast.comp": ("buffer B { vec4 a[2000000000][2000000000]; };", "limit-layout-size"),
    "directives.comp": ("#\n" * 600_000, "limit-directives"),
    "tokens.wgsl": (";" * 6_000_000, "limit-tokens"),
    "comments.comp": ("/**/" * 1_100_000, "limit-comments"),
    "comments.wgsl": ("/*" * 1_100_000, "limit-comments"),
    "splices.hlsl": ("//" + "\\\n" * 10_000_000, "limit-comments"),
    "number.comp": ("1" * 20_000_000, "syntax-error"),
    "lines.wgsl": ("\n" * 30_000_000 + "x", "syntax-error"),
    "names.comp": ("float " + "a," * 300_000, "limit-declarations"),
    "names.hlsl": ("enum E { " + numbered("a@,", 210_000), "limit-declarations"),
    "uses.comp": (f"#define A {'; ' * 7}\n" + "A " * 500_000, "limit-macro-expansion"),
    "values.json": ('{"a": [' + "[]," * 20_000_000, "limit-tokens"),
    "noise.comp": (NOISE, "syntax"),
    "noise.hlsl": (NOISE.replace(b"\0", b"a"), "syntax"),
    "noise.wgsl": (NOISE.replace(b"\0", b"a"), "syntax"),
    "noise.spv": (NOISE, "syntax-spirv"),
    "cut.spv": (HEADER + struct.pack("<3I", 9, 0, 9 << 16 | 17), "syntax-spirv"),
    "ids.spv": (HEADER + struct.pack("<2I", 2**32 - 1, 0), "limit-spirv-ids"),
}


def show_in_one_gibibyte(path):
    resource = need_module("resource")
    return subprocess.run(
        [sys.executable, "-m", "shaderlayout", "show", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("name", REFUSED)
def test_refused(tmp_path, name):
    content, code = REFUSED[name]
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert_refused(tmp_path / name, code)


def assert_refused(path, code):
    done = show_in_one_gibibyte(path)
    assert (done.returncode, done.stdout) == (2, "")
    first, *later = done.stderr.split("\nerror[")
    assert first.startswith(f"error[{code}") and len(later) <= 20
    assert all(len(each) < 1000 for each in (first, *later))


NEW_ID = -1  # In a flood, one that no other word has.
VERTEX_SHADER = [
    (Op.MemoryModel, 0, 1),
    (Op.EntryPoint, 0, 1, 0),
    (Op.TypeStruct, 2),
    (Op.TypePointer, 3, StorageClass.Input, 2),
    (Op.Variable, 3, 4, StorageClass.Input),
]
FLOODS = {
    "decorations": ([], [(Op.MemberDecorate, NEW_ID, 0, Decoration.RowMajor)], "declarations"),
    "entry points": ([], [(Op.EntryPoint, 0, NEW_ID, 0)], "declarations"),
    "groups": (
        [(Op.Decorate, 1, Decoration.Block)],
        [(Op.GroupDecorate, 1, *[NEW_ID] * 60_000)],
        "declarations",
    ),
    "functions": (
        VERTEX_SHADER,
        [(Op.Function, 2, NEW_ID, 0, 2), (Op.FunctionEnd,)],
        "declarations",
    ),
    "accesses": (
        [*VERTEX_SHADER, (Op.Function, 2, 1, 0, 2)],
        [(Op.AccessChain, 3, NEW_ID, 4)],
        "call-graph",
    ),
}


def assembled(instructions):
    words = [(len(each) << 16 | each[0], *each[1:]) for each in instructions]
    return np.array([word for each in words for word in each], int)


@pytest.mark.parametrize("name", FLOODS)
def test_spirv_that_repeats_an_instruction_for_sixty_megabytes(tmp_path, name):
    before, repeated, limit = FLOODS[name]
    flood = np.resize(assembled(repeated), 15_000_000)
    flood = np.where(flood == NEW_ID, np.arange(5, len(flood) + 5), flood)
    words = np.concatenate([[1 << 25, 0], assembled(before), flood])
    (tmp_path / "a.spv").write_bytes(HEADER + words.astype("<u4").tobytes())
    assert_refused(tmp_path / "a.spv", f"limit-{limit}")


@pytest.mark.parametrize("name", ["a.comp", "a.wgsl"])
def test_millions_of_comment_lines_are_read(tmp_path, name):
    block = (
        "buffer B { float a; };"
        if name == "a.comp"
        else "@group(0) @binding(0) var<storage> B: f32;"
    )
    (tmp_path / name).write_text("//\n" * 2_000_000 + block)
    done = show_in_one_gibibyte(tmp_path / name)
    assert done.returncode == 0 and "f" in done.stdout and "B" in done.stdout, done.stderr


def test_includes_share_the_limit_on_size():
    text = numbered('#include "@.h"\n', 9)
    found = glsl_refusal(text, includes=lambda name: f"//{' ' * (8 << 20)}")
    assert (found.code, found.span.line) == ("limit-file-size", 9)


@pytest.mark.parametrize(
    "text", ["a = " + "[" * 100_000, "a = " + "1" * 100_000, "#" * 2_000_000], ids=len
)
def test_a_configuration_is_limited_too(tmp_path, text):
    (tmp_path / "a.toml").write_text(text)
    done = shaderlayout("lint", "--config", tmp_path / "a.toml")
    assert done.status == 2 and re.match(r"error\[(\w+-configuration|limit-file-size)", done.err)


def test_a_file_that_never_ends():
    done = show_in_one_gibibyte("/dev/zero")
    assert done.returncode == 2 and "limit-file-size" in done.stderr


@pytest.mark.parametrize(
    ("before", "length"),
    [
        ("const int a0 = 3;" + numbered("const int a@ = a~;", 3000), "a3000"),
        (
            "float a0[3];" + numbered("float a@[2 * a~.length() - a~.length()];", 40),
            "a40.length()",
        ),
        (f"#if {'defined(A) || ' * 2000} 1\n#define N 3\n#endif\n", "N"),
        ("", "0 + " * 2000 + "3"),
    ],
    ids=["constants", "lengths", "condition", "sum"],
)
def test_long_chains_are_not_nesting(tmp_path, before, length):
    (tmp_path / "a.comp").write_text(f"{before} buffer B {{ float x[{length}]; }};")
    assert (
        shaderlayout("show", tmp_path / "a.comp", "--json").json["files"][0]["blocks"][0]["size"]
        == 3 * 4
    )


def test_the_manual_states_every_limit():
    manual = (ROOT / "docs/diagnostics.md").read_text()
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert re.search(rf"`{limit.code}`.* {limit.most:,}\b", manual), limit


LARGE = "layout(std430, binding = 0) buffer B { float head; vec4 x[100000000]; float tail; } b;"
TARGETS = "c cpp rust python typescript csharp glsl hlsl wgsl metal spirv-text".split()


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    for name, body in (
        ("a.vert", "gl_Position = b.x[1];"),
        ("a.frag", ""),
        ("a.comp", "b.x[1]++;"),
    ):
        compile_glsl(folder, name, f"#version 450\n{LARGE}\nvoid main() {{ {body} }}")
    (folder / "a.hlsl").write_text(
        "struct T { float head; float4 x[100000000]; float tail; }; StructuredBuffer<T> B;"
    )
    (folder / "a.wgsl").write_text(
        "struct T { head: f32, x: array<vec4f, 100000000>, tail: f32 }"
        "@group(0) @binding(0) var<storage> B: T;"
    )
    (folder / "a.h").write_text("struct B { float head; float x[100000000][4]; float tail; };")
    with open(folder / "dump.bin", "wb") as dump:
        dump.truncate(1_600_000_032)  # A hole, which takes no room.
    return folder


@pytest.mark.parametrize(
    ("line", "status", "shown"),
    [
        ("show a.comp a.comp.spv a.hlsl a.wgsl --explain", 0, "1600000016"),
        ("show a.comp --json", 0, "1600000016"),
        ("show a.comp --map", 0, "tail"),
        ("show a.comp --html -", 0, "tail"),
        ("show a.comp --svg -", 0, "tail"),
        ("compare a.comp --rules std430,scalar", 1, "1600000004"),
        ("lint a.comp --apis vulkan,direct3d", 1, "x"),
        ("link a.vert a.frag", 0, "B"),
        ("check a.comp:B a.wgsl:B", 0, "B"),
        ("check a.comp:B a.h:B", 1, "x"),
        ("translate a.comp --to hlsl", 0, "numthreads"),
        ("save a.comp", 0, "100000000"),
        ("decode a.comp dump.bin --elements 99999999", 0, "1600000000"),
        ("decode a.comp dump.bin --elements :3000000", 0, "choose with `--elements`"),
        *((f"generate a.comp --to {target}", 0, "tail") for target in TARGETS),
    ],
)
def test_every_command_answers_for_a_hundred_million_elements(
    large, monkeypatch, line, status, shown
):
    if "a.h:" in line:
        need_tool("cc")
    monkeypatch.chdir(large)
    outcome = shaderlayout(*line.split())
    assert outcome.status == status, outcome.err
    assert shown in outcome.out and len(outcome.out) < 100_000
