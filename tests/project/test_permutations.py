"""Which macros a block depends on, and checking under each set of them."""

# ruff: noqa: E501

import pytest

import shaderlayout as library
from shaderlayout.shader.permutations import parse_permutations
from support.command import shaderlayout
from support.reading import glsl, hlsl


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("uniform B { float a; };", "-DX", ""),
        ("uniform B { float a;\n#ifdef X\nfloat b;\n#endif\n};", "", "X"),
        ("uniform B { float a;\n#if X\n#if Y\nfloat b;\n#endif\n#endif\n};", "", "X Y"),
        ("#if X\n#else\nuniform B { float a; };\n#endif", "", "X"),
        ("#if X\nuniform C { int c; };\n#endif\nuniform B { float a; };", "", ""),
        ("uniform B { float a; };\n#if X\nuniform C { int c; };\n#endif", "", ""),
        ("uniform B { float a[N]; };", "-DN=2", "N"),
        ("#define N 2\nuniform B { float a[N]; };", "", ""),
        ("#ifndef N\n#define N 2\n#endif\nconst int M = N;\nuniform B { float a[M]; };", "", "N"),
        ("#if X\n#define N 2\n#else\n#define N 3\n#endif\n#define M N\nuniform B { int a[M]; };", "", "X"),
        ("#define ON X\nuniform B { float a;\n#if ON\nfloat b;\n#endif\n};", "", "X"),
        ("#if X\n#define ON\n#endif\nuniform B { int a;\n#ifdef ON\nint b;\n#endif\n};", "", "ON X"),
        ("#ifdef X\n#define float double\n#endif\nuniform B { float a; };", "", "X"),
        ("struct S { int a;\n#if X\nint b;\n#endif\n};\nuniform B { S s; };", "", "X"),
        ("struct S { int a;\n#if X\nint b;\n#endif\n};\nuniform B { int s; };", "", ""),
        ("#if X\nlayout(std430)\n#endif\nbuffer B { float a; };", "", "X"),
        ("#if X\nlayout(row_major) uniform;\n#endif\nuniform B { mat4 a; };", "", "X"),
        ("#define T vec4\n#ifdef T\nuniform B { T a; };\n#endif", "", ""),
        ("#ifndef H\n#define H\nuniform B { float a; };\n#endif", "", ""),
    ],
)  # fmt: skip
def test_a_glsl_block_depends_on(text, flags, expected):
    assert list(glsl(text + "\n", flags=flags).blocks["B"].depends_on) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#if X\n#pragma pack_matrix(row_major)\n#endif\ncbuffer B { float4x4 m; }", "X"),
        ("#if X\n#pragma pack_matrix(row_major)\n#endif\ncbuffer B { float4 v; }", ""),
        ("#if X\ntypedef int T;\n#else\ntypedef float T;\n#endif\ncbuffer B { T t; }", "X"),
        ("namespace n { enum { A,\n#if X\nC,\n#endif\nN }; }\ncbuffer B { int a[n::N]; }", "X"),
        ("struct S { int a; int f() {\n#if X\n#endif\nreturn 1; } };\nConstantBuffer<S> B;", ""),
        ("cbuffer B { int a; }\ncbuffer C { int b;\n#if X\nint c;\n#endif\n}", ""),
        ("template <class T> struct S { T a;\n#if X\nT b;\n#endif\n};\nStructuredBuffer<S<int> > B;", "X"),
    ],
)  # fmt: skip
def test_an_hlsl_block_depends_on(text, expected):
    assert list(hlsl(text).blocks["B"].depends_on) == expected.split()


def test_braces_give_a_product():
    assert parse_permutations(["{A,} -DN={1,2}", "N=1", ""]) == (
        *(("A", "N=1"), ("A", "N=2"), ("N=1",), ("N=2",), ()),
    )


@pytest.mark.parametrize("text", ["A,B", "{A", "N={1,2", "1A", "{A,B} " * 11])
def test_a_bad_permutation_is_refused(text):
    with pytest.raises(library.Error, match="permutation"):
        parse_permutations(text)


SHADER = """#version 450
#ifdef BAD
#error not built
#endif
#ifndef GONE
layout(std140) uniform B { vec4 a;
#ifdef WIDE
    vec4 b;
#endif
    float c; };
#endif
"""


@pytest.fixture
def check(tmp_path):
    (tmp_path / "a.frag").write_text(SHADER)
    (tmp_path / "a.py").write_text(
        "import numpy as np\nB = np.dtype([('a', 'f4', 4), ('c', 'f4'), ('pad', 'f4', 3)])"
    )
    return lambda text: shaderlayout("check", "a.frag:B", "a.py:B", "--permutation", text)


def test_show_lists_the_macros(check):
    assert "depends on GONE, WIDE" in shaderlayout("show", "a.frag").out
    shown = shaderlayout("show", "a.frag", "--json").json
    assert shown["files"][0]["blocks"][0]["depends_on"] == ["GONE", "WIDE"]


def test_one_mismatch_fails_and_names_its_permutation(check):
    outcome = check("{,WIDE} N={1,2}")
    assert outcome.status == 1 and "with `-DWIDE -DN=1` or with `-DWIDE -DN=2`" in outcome.out
    assert "checked 4 permutations, with 2 layouts" in outcome.out


def test_permutations_without_the_block_are_passed_over(check):
    outcome = check("{,GONE,BAD}")
    assert outcome.status == 0 and "nothing is checked with `-DGONE`" in outcome.out
    assert check("{GONE,BAD}").status == 2


def test_a_permutation_that_cannot_be_read_allows_no_pass(check):
    outcome = check("{,vec4=nothing}")
    assert outcome.status == 2 and "with `-Dvec4=nothing`" in outcome.err
    assert check("{WIDE,vec4=nothing}").status == 1


def test_python_and_the_configuration(check, tmp_path):
    assert library.check("a.frag:B", "a.py:B", permutations="N={1,2}")
    assert not library.check("a.frag:B", "a.py:B", permutations=["", "WIDE"])
    pair = '[[check]]\nshader = "a.frag:B"\nhost = "a.py:B"\n'
    for own, status in (("", 1), ('permutations = ["N=1"]', 0)):
        (tmp_path / "shaderlayout.toml").write_text(f'permutations = ["{{,WIDE}}"]\n{pair}{own}')
        assert shaderlayout("check").status == status
