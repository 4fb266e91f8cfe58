"""C# as a host: its fixes compile and then match, and so does what `generate` writes."""

from pathlib import Path

import pytest

import shaderlayout
from hosts.csharp.judges import judge
from support.checking import glsl, write
from support.command import shaderlayout as run
from support.hosts import apply_fixes

USINGS = "using System.Numerics; using System.Runtime.InteropServices;"
EXPLICIT = "[StructLayout(LayoutKind.Explicit)]"


@pytest.fixture(autouse=True)
def in_a_repository():
    write(".git/HEAD", "")


FAULTS = [
    ("float a; vec3 b; float c;", "", "float a; Vector3 b; float c;", "private uint _pad0, _pad1"),
    ("bool a; float b;", "", "bool a; float b;", "public uint a;"),
    ("vec4 a;", "", "Vector3 a;", "public Vector4 a;"),
    ("float a, b;", "", "float b; float a;", "swap"),
    ("float a; vec2 b;", "", "float a;", "public Vector2 b;"),
    ("float a; uvec2 b;", "", "float a;", "public uint b0, b1;"),
    ("float a; uint b[20];", "", "float a;", "public unsafe fixed uint b[20];"),
    ("vec3 a;", "", "Vector3 a;", "private uint _pad0;"),
    ("vec3 a;", "[StructLayout(LayoutKind.Sequential, Size = 32)]", "Vector3 a;", "Size = 16"),
    ("float a; vec2 b;", EXPLICIT, "[FieldOffset(0)] float a; [FieldOffset(4)] Vector2 b;", "8"),
    ("vec3 a;", EXPLICIT, "[FieldOffset(0)] Vector3 a;", "Size = 16"),
    ("float a, b;", EXPLICIT, "[FieldOffset(0)] float a; [FieldOffset(4)] int b;", "Offset(4)"),
]


@pytest.mark.parametrize(("shader", "head", "fields", "advice"), FAULTS)
def test_a_fix_compiles_and_matches(shader, head, fields, advice):
    block = glsl("E items[];", "std430", f"struct E {{ {shader} }};")
    head += " unsafe" if "fixed" in advice else ""
    text = f"{USINGS}\n{head} struct B {{ {fields} }}"
    result = shaderlayout.check(block, write("b.cs", text) + ":B")
    steps = [step for finding in result.findings for step in finding.steps]
    assert not result and advice in "\n".join(map(str, steps))
    apply_fixes("b.cs", result.findings)
    fixed = shaderlayout.check(block, "b.cs:B")
    assert fixed.findings == ()
    assert judge("Mono", Path.cwd())["B"]["in memory"][0] == fixed.host.size


def test_no_fix_needs_unsafe_code_that_the_file_lacks_or_edits_a_library():
    write("b.cs", f"{USINGS} struct B {{ Vector3 a; Vector3 b; }} struct C {{ float a; }}")
    for shader, name in (("mat2x4 a;", "B"), ("float a; float b[3];", "C")):
        for finding in shaderlayout.check(glsl(shader, "std430"), f"b.cs:{name}").findings:
            assert "fixed" not in finding.help and all(step.span for step in finding.steps)


def test_new_fields_are_said_to_concern_a_constructor():
    write("b.cs", "struct B { float a; public B(float x) { a = x; } }")
    [finding] = shaderlayout.check(glsl("float a, b;", "std430"), "b.cs:B").findings
    assert "`: this()`" in finding.notes[-1]


@pytest.mark.parametrize("rules", ["std140", "std430"])
def test_what_generate_writes_matches(rules):
    members = (
        "mat3 m; L one[1]; float w[3]; bool on; L lights[2]; mat4 view; vec2 grid[2][3]; vec3 tail;"
    )
    text = "#version 450\nstruct L { vec3 at; float r; vec2 uv; };\n"
    write("a.comp", f"{text}layout({rules}, binding = 0) buffer B {{ {members} }};")
    assert run("generate", "a.comp", "--to", "csharp", "-o", "a.cs").status == 0
    outcome = run("check", "a.comp:B", "a.cs:B", "--strict")
    assert outcome.status == 0, outcome.out + outcome.err
    write("a.comp", Path("a.comp").read_text().replace("w[3]", "w[2]"))
    assert run("check", "a.comp:B", "a.cs:B").status == 1


def test_a_cs_file_is_a_shader_only_if_it_plainly_is_one():
    write("sim.cs", "#version 450\nlayout(std430, binding = 0) buffer B { float a; };")
    write("host.cs", 'public struct B { float a; const string Code = @"\n#version 450\n"; }')
    for other, language in (("sim.cs", "glsl"), ("host.cs", "csharp")):
        result = shaderlayout.check("sim.cs:B", f"{other}:B")
        assert result and result.host.language == language
    assert "this is C#, not a shader" in run("check", "host.cs:B", "sim.cs:B").err
