"""Macros, includes and conversions on which glslang, glslc, DXC and C do not all agree."""

import random

import numpy as np
import pytest

import shaderlayout
from shaderlayout.diagnostics.source import Source
from shaderlayout.readers.glsl.dialect import Dialect
from shaderlayout.readers.glsl.preprocessing import GlslPreprocessor
from shaderlayout.readers.options import Options
from shaderlayout.syntax.includes import Headers
from support.dxc import buffer_offsets, dxil_listing
from support.glslang import compile_glsl
from support.tools import run_tool

pytestmark = pytest.mark.filterwarnings("ignore::shaderlayout.ShaderWarning")

HEAD = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
BLOCK = "layout(std430, binding = 0) buffer B {{ float a[{}]; float x; }};"
MAIN = "\nvoid main() { x = 1; }\n"


def offset_of_x(path, **options):
    return shaderlayout.load(path, **options).block().locate("x").offset


def installed_glslang():
    is_12 = ":12.0." in run_tool("glslangValidator", "--version").stdout
    return "glslang-12" if is_12 else "glslang"


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (BLOCK.format("WIDE + 2"), ["-DWIDE"]),
        ("#line 10 3\n#line 20\n" + BLOCK.format("__FILE__ * 100 + __LINE__"), []),
        ('#line 1 1 + 2\n#include "h.h"\n' + BLOCK.format("A * 100 + C * 10 + __FILE__"), []),
        (
            "#define F(a, b) a * 900 + b * 30 + __LINE__\n#define L __LINE__\n"
            + BLOCK.format("F(__LINE__,\nL\n)"),
            [],
        ),
        (
            "const int N = 1;\n#define N N + 1\n#define F(x) x\n#define G(x) F(x)\n"
            + BLOCK.format("(F(N)) * 10 + G(N)"),
            [],
        ),
    ],
)
def test_a_length_is_the_one_that_glslang_gives(tmp_path, text, flags):
    (tmp_path / "h.h").write_text("const int A = __FILE__;\n#line 1 7\nconst int C = __FILE__;\n")
    binary = compile_glsl(tmp_path, "a.comp", HEAD + text + MAIN, *flags)
    ours = offset_of_x(tmp_path / "a.comp", flags=flags, compiler=installed_glslang())
    assert ours == offset_of_x(binary)


def test_dxc_gives_a_bare_macro_1_and_an_argument_its_own_line(tmp_path):
    text = """#define F(a, b) (a * 100 + b * 10 + __LINE__ + ONE)
        #define L __LINE__
        cbuffer C { float4 a[F(__LINE__,
            L
        )]; float4 x; }; float4 main() : SV_Target { return x; }"""
    theirs = dict(buffer_offsets(dxil_listing(tmp_path, text, "-T", "ps_6_0", "-DONE"))["C"])
    assert offset_of_x(tmp_path / "listed.hlsl", flags="-DONE") == theirs["x"] == 16 * 346


def random_macros(rng):
    def expression(depth, names):
        if depth and rng.random() < 0.45:
            return f"{rng.choice(['F', 'G'])}({expression(depth - 1, names)})"
        if depth and rng.random() < 0.4:
            return f"{expression(depth - 1, names)} + {expression(depth - 1, names)}"
        return rng.choice(names)

    bodies = {"A": "AB1", "B": "AB1", "F(x)": "xxxAB", "G(x)": "xxxAB"}
    lines = (f"#define {name} {expression(1, names)}\n" for name, names in bodies.items())
    return f"#version 450\n{''.join(lines)}{expression(3, 'AB')};\n"


def expanded(text, glslang):
    finder = Options().include_finder(Headers())
    preprocessor = GlslPreprocessor(Dialect("vulkan", glslang=glslang), None, finder)
    return preprocessor.run(Source("a", text)).texts, preprocessor.disputed_expansion()


def test_macros_that_name_themselves_expand_as_in_glslang(tmp_path):
    version, disputed = installed_glslang(), 0
    for seed in range(60):
        text = random_macros(random.Random(seed))
        (tmp_path / "a.comp").write_text(text)
        theirs = run_tool("glslangValidator", "-E", tmp_path / "a.comp").stdout
        assert expanded(text, version)[0] == expanded(theirs, version)[0], text
        newer, dispute = expanded(text, "glslang")
        if newer != expanded(text, "glslang-12")[0]:
            assert dispute, text
            disputed += 1
    assert disputed > 5


def host(offset):
    return np.dtype([("a", "f4", (offset // 4,)), ("x", "f4")])


def test_a_macro_on_which_the_versions_of_glslang_differ_needs_the_version(tmp_path):
    """The offsets are those of glslang 16.6 and 12.0."""
    path = tmp_path / "a.comp"
    macros = "const int N = 1;\n#define N N + 1\n#define F(x) x\n#define G(x) F(x)\n"
    path.write_text(HEAD + macros + BLOCK.format("G(N)"))
    for compiler, offset in (("glslang", 12), ("glslang-12", 16)):
        assert shaderlayout.check(path, host(offset), compiler=compiler).ok
    with pytest.raises(shaderlayout.Error, match="ambiguous-reading"):
        shaderlayout.check(path, host(12))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("int(1e10)", -(2**31)),
        ("ivec2(3e9).y", -(2**31)),
        ("int(1.0 / 0.0)", -(2**31)),
        ("int(uint(1e10))", 1410065408),
        ("int(uint(-1.0))", -1),
        ("int(uint(1e19))", 0),
        ("int(uint16_t(3e9))", 0),
        ("int(uint64_t(1e20) >> 32)", 0),
    ],
)
def test_a_float_that_does_not_fit_is_shown_as_on_x86_and_gets_no_verdict(expression, value):
    """The values are those of glslang 12.0 on x86-64."""
    length = f"{expression} == int({value % 2**32}u) ? 2 : 1"
    shader = shaderlayout.parse(HEAD + BLOCK.format(length), path="a.comp")
    assert shader.block().locate("x").offset == 8
    assert [each.code for each in shader.diagnostics] == ["compilers-differ"]
    with pytest.raises(shaderlayout.Error, match="ambiguous-reading"):
        shaderlayout.check(shader, host(8))


@pytest.fixture
def two_configurations(tmp_path):
    files = {
        "app/a.comp": f'{HEAD}#include "blocks.h"{MAIN}',
        "app/config.h": "#define N 2\n",
        "config/config.h": "#define N 8\n",
        "lib/blocks.h": f'#include "config.h"\n{BLOCK.format("N")}\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("tool", "flags", "offset"),
    [
        ("glslangValidator", "-V", 8),
        ("glslangValidator", "--target-env vulkan1.1", 8),
        ("glslc", "-c", 32),
        ("glslc", "-fshader-stage=compute", 32),
        ("glslc", "--target-env=vulkan1.1", 32),
    ],
)
def test_includes_are_found_as_by_the_compiler_of_the_flags(
    two_configurations, tool, flags, offset
):
    words = [*flags.split(), "-Ilib", "-Iconfig", "-o", "a.spv"]
    run_tool(tool, *words, "app/a.comp")
    assert offset_of_x("a.spv") == offset
    assert shaderlayout.check("app/a.comp", host(offset), flags=words).ok


def test_an_include_that_the_compilers_dispute_gets_no_verdict(two_configurations):
    with pytest.raises(shaderlayout.Error, match="ambiguous-reading"):
        shaderlayout.check("app/a.comp", host(8), flags="-Ilib -Iconfig")
    assert shaderlayout.check("app/a.comp", host(8), flags="-Ilib").ok  # glslc finds none.
    assert shaderlayout.check("app/a.comp", host(8), flags="-Ilib -Iapp -Iconfig").ok
    with pytest.raises(shaderlayout.Error, match="include-not-found"):
        shaderlayout.load("app/a.comp", flags="-Ilib -c")
