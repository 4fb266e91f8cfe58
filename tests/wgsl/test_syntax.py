import random

import pytest

import shaderlayout
from shaderlayout.readers.wgsl.lexicon import WGSL_LEXICON
from support.devices import need_current_naga
from support.reading import codes, offsets, wgsl, wgsl_refusal
from wgsl.shaders import STORAGE, naga_accepts

# Each has a `data` of 32 bytes.
VALID = {
    "any order": f"{STORAGE} alias S = array<T, N>; struct T {{ a: f32 }} const N = M * 2;"
    "const M = 4;",
    "nested comments": f"/* a /* b */ struct S {{ */ alias S = mat2x4f; // /*\n{STORAGE}",
    "a line comment in a block": f"/* // */ alias S = mat2x4f; /**/ /***/ {STORAGE}",
    "other line ends": f"// a\u2028alias S = // b\x0bmat2x4f;\u200e{STORAGE}",
    "unicode": f"const größe = 2; struct S {{ 赤: array<vec4f, größe>, }} {STORAGE}",
    "combining marks": f"const गुलाबी = 8; alias S = array<f32, गुलाबी>; {STORAGE}",
    "closing two lists": f"alias S = array<array<f32, 4>, 2>; alias T = array<vec2<f32>>;{STORAGE}",
    "a list before =": f"const V: vec2<i32>= vec2(8, 1); alias S = array<f32, V.x>; {STORAGE}",
    "shifts in a list": f"alias S = array<array<f32, 1 << 2>, (8 >> 2)>; {STORAGE}",
    "comparisons in a list": "const a = 1; const b = 2;"
    f"alias S = array<f32, select(1, 8, a < b && (b >= a))>; {STORAGE}",
    "comparisons that look like a list": "const a = 1; const b = 2; const c = a < b || b > a;"
    f"alias S = array<f32, 8 * i32(c)>; {STORAGE}",
    "trailing commas": "enable f16,; alias S = array<vec2<f32,>, 4,>;"
    "@group(0,) @binding(0,) var<storage, read,> data: S;",
    "hidden predeclared names": "alias f32 = vec4u; struct vec2f { a: f32, b: f32 }"
    f"alias S = vec2f; {STORAGE}",
    "attribute names as names": "const align = 32; const size = 4;"
    f"struct S {{ @align(align) @size(size) location: f32 }};; {STORAGE}",
    "directives": f"diagnostic(off, derivative_uniformity); alias S = mat2x4f; {STORAGE}",
    "other variables": "override n = 4; var<workgroup> w: array<bool, n>; var<private> p = 1;"
    f"alias S = mat2x4f; {STORAGE}",
    "functions": "@must_use fn f(p: ptr<function, array<f32, 2>>,) -> vec2<f32> {"
    f"if (*p)[0] > 1 {{ }} return vec2f(); }} alias S = mat2x4f; {STORAGE}",
}


@pytest.mark.parametrize("text", VALID.values(), ids=VALID)
def test_valid_syntax(text):
    shader = wgsl(text)
    assert (shader.block().size, codes(shader)) == (32, [])


@pytest.mark.parametrize("text", VALID.values(), ids=VALID)
def test_naga_agrees_that_it_is_valid(text):
    need_current_naga()
    assert naga_accepts(text)


def test_windows_text():
    text = f"\ufeffstruct S {{\r\n a: f32, // é\r\n b: vec2f\r\n}}\r\n{STORAGE}"
    block = shaderlayout.parse(text.encode(), path="a.wgsl").block()
    assert offsets(block) == [0, 8]
    assert block.declaration.members[1].span.line == 3


def test_the_language_is_told_from_the_text():
    assert shaderlayout.parse(f"alias S = f32; {STORAGE}").language == "wgsl"


def test_an_empty_module():
    assert not wgsl("// nothing\n").blocks


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("#pragma once", "unsupported-preprocessor", "#pragma"),
        ("alias S = array<f32, ${count}>;", "unsupported-preprocessor", "template"),
    ],
)
def test_dialects_are_named(text, code, named):
    error = wgsl_refusal(text)
    assert error.code == code
    assert named in error.message
    assert error.span.line


def test_a_dialect_s_signs_mean_nothing_in_comments():
    assert wgsl(f"// #import a::b $\nalias S = f32; {STORAGE}").block().size == 4


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("[[block]] struct S { a: f32; };", "@name"),
        ("type T = f32;", "alias"),
        ("let n = 1;", "const"),
    ],
)
def test_drafts_of_the_language_are_recognized(text, hint):
    assert hint in wgsl_refusal(text).help


def test_a_missing_semicolon_does_not_hide_the_next_declaration():
    error = wgsl_refusal(f"alias S = f32; const n = 1\n{STORAGE}")
    assert (error.code, error.span.line) == ("syntax-error", 2)


def test_an_unknown_attribute_is_never_passed_over_quietly():
    (warning,) = wgsl(f"struct S {{ a: f32, @alig(16) b: f32 }} {STORAGE}").diagnostics
    assert (warning.code, warning.help) == ("unknown-attribute", "did you mean `align`?")


@pytest.mark.parametrize(
    "text",
    [
        "const n = " + "(" * 5000 + "1" + ")" * 5000 + "; alias S = array<f32, n>;",
        "alias S = " + "array<" * 5000 + "f32" + ", 1>" * 5000 + ";",
        "".join(f"struct T{n} {{ a: T{n + 1} }}" for n in range(5000))
        + "alias T5000 = f32; alias S = T0;",
        "".join(f"struct T{n + 1} {{ a: T{n}, b: T{n} }}" for n in range(60))
        + "alias T0 = f32; alias S = T60;",
        "const zeros = array<array<i32, 60000>, 60000>(); alias S = array<f32, zeros[0][0]>;",
    ],
    ids=["brackets", "arrays", "structs", "doubling", "constant"],
)
def test_boundless_input_meets_a_limit(text):
    assert wgsl_refusal(text + STORAGE).code.startswith("limit-")


def test_damaged_text_gives_a_layout_or_a_located_error():
    rng = random.Random(7)
    entry = """
        override n: u32; const v = array(vec2(1, 2), vec2(3, 4))[1].y + bitcast<i32>(1u);
        struct O { @builtin(position) p: vec4f, @location(v) @interpolate(flat) id: u32 }
        @group(1) @binding(0) var t: binding_array<texture_storage_2d<r32uint, write>, 2>;
        @fragment fn f(o: O) -> @location(0) vec4f { for (var t = 0; ; ) { } return o.p; }
        @compute @workgroup_size(n, v) fn c() { let data = data; }"""
    samples = [WGSL_LEXICON.token.findall(text + entry) for text in VALID.values()]
    refused = 0
    for _ in range(1500):
        tokens = list(rng.choice(samples))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randint(0, 2)] = rng.choices(
                rng.choice(samples), k=rng.randint(0, 1)
            )
        try:
            wgsl(" ".join(tokens))
        except shaderlayout.Error as error:
            assert error.diagnostic.span.line, error
            refused += 1
    assert 500 < refused < 1500
