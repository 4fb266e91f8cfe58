"""With `recover`, a reader finds every error, and answers for the blocks that none can affect."""

import json
import pickle
import re
import subprocess
import sys

import pytest

from shaderlayout import Error, parse
from shaderlayout.readers.options import Options
from shaderlayout.readers.reading import read_data
from support.command import shaderlayout
from support.damage import errors_of

SOURCES = {
    "a.vert": """#version 450
        layout(binding = 0) uniform First { Missing a; };
        layout(binding = 1) uniform Good { float b; vec3 c; };
        layout(binding = 2) uniform Second { Absent d; };
        layout(location = 0) in vec4 one;
        layout(location = 0) in vec4 other;
        void main() {}""",
    "a.hlsl": """
        cbuffer First { Missing a; };
        cbuffer Good { float b; float4 c; };
        cbuffer Second { Absent d; };
        [shader("vertex")] float4 main(float4 bare) : SV_Position { return c; }""",
    "a.wgsl": """
        struct S { b: f32, c: vec3f }
        @group(0) @binding(0) var<uniform> First: Missing;
        @group(0) @binding(1) var<uniform> Good: S;
        @group(0) @binding(2) var<uniform> Second: Absent;
        @compute fn main() {}""",
}


@pytest.mark.parametrize("path", SOURCES)
def test_the_good_block_is_read_and_each_error_is_collected(path):
    shader = read_data(path, SOURCES[path], Options(recover=True))
    assert list(shader.blocks) == ["Good"]
    assert shader.blocks["Good"].layout.members[1].offset == 16
    assert not shader.entry_points
    errors = [each for each in shader.diagnostics if each.severity == "error"]
    assert len(errors) == 3
    unknown = [each.span.text for each in errors if each.code == "unknown-type"]
    assert unknown == ["Missing", "Absent"]
    with pytest.raises(Error) as raised:
        parse(SOURCES[path], path=path)
    assert str(raised.value) == "\n".join(map(str, errors))
    assert str(raised.value.diagnostic) == str(errors[0])
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.vert", "struct S { int a; };\nstruct S { int b; };"),
        ("a.wgsl", "const a = 1;\nconst a = 2;"),
    ],
)
def test_a_second_definition_is_related_to_the_first(path, source):
    with pytest.raises(Error) as raised:
        parse(source, path=path)
    found = raised.value.diagnostic
    assert (found.span.line, [each.span.line for each in found.related]) == (2, [1])


GLSL = """#version 450
layout(std140, binding = 0) uniform Before {{ vec3 a; }};
{}
layout(std140, binding = 1) uniform After {{ vec3 b; }};
layout(binding = 2) uniform Default {{ vec3 c; }};
layout(std140, binding = 3) uniform Matrix {{ mat2x3 d; }};
"""
HLSL = """float first;
cbuffer Before {{ float3 a; }};
{}
cbuffer After {{ float3 b; }};
cbuffer Matrix {{ float2x3 d; }};
"""
WGSL = """@group(0) @binding(0) var<uniform> Before: vec3f;
{}
@group(0) @binding(1) var<uniform> After: vec3f;
"""
FRAMES = {"frag": GLSL, "hlsl": HLSL, "slang": HLSL, "wgsl": WGSL}


@pytest.mark.parametrize(
    ("suffix", "typed", "answered"),
    [
        ("frag", "void f() {", "Before After Default Matrix"),
        ("frag", "void f() {\n    if (a.x > 0) {\n}", "Before After Default Matrix"),
        ("frag", "void f() {\n    int i; }\n    i++;\n}", "Before After Default Matrix"),
        ("frag", "struct S {\n    float x;", "Before After Default Matrix"),
        ("frag", "struct S { float x; }", "Before After Default Matrix"),
        ("frag", "layout(location = 0) in vec3 p", "Before After Default Matrix"),
        ("frag", "const int N = 4", "Before After Default Matrix"),
        ("frag", "layout(std140, binding = 9) unif", "Before After Default Matrix"),
        ("frag", '"text', "Before After Default Matrix"),
        ("frag", "$", "Before After Default Matrix"),
        ("frag", "#defi", "Before After Default Matrix"),
        ("frag", "#ifdef FOG", "Before After Default Matrix"),
        ("frag", "#endif", "Before After Default Matrix"),
        ("frag", "layout(row_major) unifrom;", "Before After"),
        ("frag", '#include "absent.glsl"', "Before After"),
        ("frag", "/* uniform", "Before"),
        ("hlsl", "void f() {\n    if (a.x) {\n}", "$Globals Before After Matrix"),
        ("hlsl", "void f() {\n    }\n    float local;\n}", "$Globals Before After Matrix"),
        ("hlsl", "struct S { float x };", "$Globals Before After Matrix"),
        ("hlsl", "cbuffer Open {\n    float x;", "Before After Matrix"),
        ("hlsl", "float4 second", "Before After Matrix"),
        ("hlsl", "flaot4 second;", "Before After Matrix"),
        ("hlsl", "static const int N = 4", "Before After Matrix"),
        ("hlsl", "#pragm pack_matrix(row_major)", "Before After"),
        ("hlsl", '#include "absent.h"', "Before After"),
        ("hlsl", "#define F(x) x\nF(1,", "Before After Matrix"),
        ("slang", "void f() {", "Before After Matrix"),
        ("slang", "struct S { float x }", "$Globals Before After Matrix"),
        ("slang", "import ", "Before After Matrix"),
        ("wgsl", "fn f() {", "Before After"),
        ("wgsl", "struct S {\n    x: f32,", "Before After"),
        ("wgsl", "const n = 4", "Before After"),
        ("wgsl", "@group(0) @binding(2) var<unif", "Before After"),
        ("wgsl", "/* var", "Before"),
    ],
)
def test_one_typo_gives_one_error_and_costs_only_what_it_may_affect(suffix, typed, answered):
    shader = read_data(f"a.{suffix}", FRAMES[suffix].format(typed), Options(recover=True))
    assert len(errors_of(shader)) == 1
    assert set(shader.blocks) == set(answered.split())


def test_a_lost_struct_is_not_replaced_by_one_that_it_shadows():
    text = """struct Light { float a; };
        cbuffer Outer { float x; };
        namespace inner {
        struct Light { float4 b };
        cbuffer Inner { Light light; };
        }"""
    shader = read_data("a.hlsl", text, Options(recover=True))
    assert list(shader.blocks) == ["Outer"]
    lost = {(each.kind, each.span.text, each.span.line, each.error) for each in shader.unreadable}
    assert {
        ("block", "Inner", 5, *errors_of(shader)),
        ("struct", "Light", 4, *errors_of(shader)),
    } <= lost


def test_a_block_that_a_lost_macro_decides_has_no_numbers():
    text = """#version 450
        #define N 2
        #defin N 3
        layout(std140) uniform Sized { vec4 a[N]; };
        layout(std140) uniform Tested { vec4 b;
        #ifdef FOG
            vec4 c;
        #endif
        };
        layout(std140) uniform Plain { vec4 d; };"""
    shader = read_data("a.frag", text, Options(recover=True))
    assert (list(shader.blocks), len(errors_of(shader))) == (["Plain"], 1)


def test_only_stated_bindings_and_no_uses_are_kept():
    text = """Texture2D lost lost;
        StructuredBuffer<float> automatic;
        StructuredBuffer<float> stated : register(t5);
        [shader("pixel")] float4 main() : SV_Target { return automatic[0]; }"""
    shader = read_data("a.hlsl", text, Options(recover=True))
    assert [(b.binding, b.used_members) for b in shader.blocks.values()] == [
        (None, None),
        (5, None),
    ]
    assert not shader.entry_points


def test_a_length_that_lost_code_decides_has_no_numbers():
    text = """#version 450
        layout(std140) uniform Implicit { vec4 a[]; };
        layout(std430) buffer Runtime { vec4 b[]; };
        void main() {
            b[0] = a[7];"""
    assert list(read_data("a.comp", text, Options(recover=True)).blocks) == ["Runtime"]


def test_an_error_in_a_header_is_placed_in_its_real_text(tmp_path):
    (tmp_path / "a.h").write_text("#bad\nstruct Good { float a; };\nstruct Bad { float b };\n")
    text = '#include "a.h"\ncbuffer A { Good good; };\ncbuffer B { Bad bad; };'
    shader = read_data(str(tmp_path / "a.hlsl"), text, Options(recover=True))
    assert list(shader.blocks) == ["A"]
    assert [each.span.line for each in errors_of(shader)] == [1, 3]
    assert shader.structs["Good"].declaration.span.source.text.startswith("#bad")


THREE_ERRORS = """#version 450
struct Light { vec3 color float range; };
layout(std140) uniform A { Light light; vec2 size };
layout(std140) uniform B { Light light; };
layout(std140) uniform C { flaot x; };
"""


@pytest.mark.parametrize(
    "call",
    [
        "show a.frag",
        "show a.frag --json",
        "lint a.frag",
        "lint a.frag --format json",
        "lint a.frag --format sarif",
        "lint a.frag --format github",
        "check a.frag:A a.frag:B",
        "check a.frag:A a.frag:B --json",
        "compare a.frag --json",
        "link a.frag",
    ],
)
def test_a_command_reports_every_error(call, tmp_path):
    (tmp_path / "a.frag").write_text(THREE_ERRORS)
    outcome = shaderlayout(*call.split())
    printed = outcome.out + outcome.err
    messages = ("found `float`", "expected `;`", "there is no type `flaot`")
    assert outcome.status == 2
    assert [printed.count(each) for each in messages] == [1, 2, 1]
    if "json" in call:
        json.loads(outcome.out)


@pytest.mark.parametrize("flags", ["", "--json", "--format sarif"])
def test_checking_a_folder_reports_every_error(flags, tmp_path):
    (tmp_path / "a.frag").write_text(THREE_ERRORS)
    printed = shaderlayout("check", ".", *flags.split()).out
    assert printed.count("expected `;`") == 2 and "there is no type `flaot`" in printed


def test_a_struct_lost_in_a_module_is_not_replaced_by_one_that_it_shadows(tmp_path):
    (tmp_path / "shapes.slang").write_text("namespace N {\nstruct A { float4 a float b; };\n}\n")
    text = "import shapes;\nstruct A { float c; };\nnamespace N {\nConstantBuffer<A> data;\n}\n"
    shader = read_data(str(tmp_path / "main.slang"), text, Options(recover=True))
    assert not shader.blocks


def test_at_most_twenty_errors_are_listed():
    with pytest.raises(Error) as raised:
        parse("".join(f"struct S{n} {{ float x }};\n" for n in range(500)), path="a.hlsl")
    found = raised.value.diagnostics
    assert [each.span.line for each in found] == list(range(1, 21))
    assert "more errors" in found[-1].notes[-1]


def test_a_correct_shader_does_not_import_recovery():
    code = """import sys, shaderlayout
shaderlayout.parse("cbuffer A { float a; };", path="a.hlsl")
assert not [name for name in sys.modules if "recover" in name]"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_missing_include_is_reported_once_and_what_it_may_declare_is_not():
    with pytest.raises(Error) as raised:
        parse('#include "a.h"\n#include "b.h"\ncbuffer B { FromA a; float b[N]; };', path="a.hlsl")
    assert [each.message for each in raised.value.diagnostics] == [
        "cannot find `a.h`",
        "cannot find `b.h`",
    ]


def test_checking_a_folder_goes_on_past_a_missing_include(tmp_path):
    (tmp_path / "a.hlsl").write_text('#include "gone.h"\ncbuffer B { float a };\nFromGone b;')
    printed = shaderlayout("check", str(tmp_path)).out
    assert "`gone.h`" in printed and "a.hlsl:2" in printed and "FromGone" not in printed


def test_every_error_of_one_program_in_a_container_is_reported(tmp_path):
    passes = ("cbuffer A { float a };\ncbuffer B { 3 };", "cbuffer C { float c; };")
    text = "".join(f"Pass {{\nHLSLPROGRAM\n{each}\nENDHLSL\n}}\n" for each in passes)
    (tmp_path / "a.shader").write_text(f'Shader "a" {{\n{text}}}')
    outcome = shaderlayout("show", str(tmp_path / "a.shader"))
    assert (outcome.status, outcome.err.count("error[syntax-error]")) == (2, 2)


def test_a_stray_brace_after_a_declaration_that_lacks_one():
    text = "    };\n        if (x > 0) { x *= 2\n    {\n"
    text += "    cbuffer S : register(b2)\n}\n    float4 m;\n#else"
    assert errors_of(read_data("a.hlsl", text, Options(recover=True)))


def test_every_error_of_an_imported_module_is_reported(tmp_path):
    module = "struct A { float a float b; };\nstruct B { float x; };\nstruct C { int y int z; };"
    (tmp_path / "shapes.slang").write_text(module)
    (tmp_path / "main.slang").write_text("import shapes;\nConstantBuffer<B> b;")
    for command in (["show"], ["generate", "--to", "c"]):
        outcome = shaderlayout(*command, str(tmp_path / "main.slang"))
        assert re.findall(r"--> .*shapes.slang:(\d)", outcome.err) == ["1", "3"]
