"""What the editor shows of a shader. The offsets are those that the languages' rules give."""

import re

import pytest

from shaderlayout.lsp.analyzer import Analyzer
from shaderlayout.lsp.documents import Document, Position, Snapshot
from support.editor import Editor
from support.editor_projects import FOG, write

GLSL = "layout(std140, binding = 0) uniform Fog { float density; vec3 color; };\n"
WGSL = "struct Fog { density: f32, color: vec3f }\n@group(0) @binding(0) var<uniform> fog: Fog;\n"
HLSL = "cbuffer Fog : register(b0) { float2 density; float3 color; };\n"
SHADERS = {
    "a.frag": f"#version 450\n{GLSL}void main() {{}}\n",
    "a.wgsl": WGSL,
    "a.hlsl": HLSL,
    "a.slang": "struct Fog { float2 density; float3 color; };\nConstantBuffer<Fog> fog;\n",
    "a.compute": f"#pragma kernel Main\n{HLSL}[numthreads(1, 1, 1)] void Main() {{}}\n",
    "a.shader": f'Shader "A" {{ SubShader {{ Pass {{\nHLSLPROGRAM\n{HLSL}ENDHLSL\n}} }} }}\n',
    "sokol.glsl": f"@fs fs\n{GLSL}void main() {{}}\n@end\n",
    "app.py": f'raise SystemExit\nCODE = """\n{WGSL}"""\n',
    "app.rs": f'const CODE: &str = r#"\n{WGSL}"#;\n',
    "app.js": f"const code = `\n{WGSL}`;\n",
}


@pytest.mark.parametrize("name", SHADERS)
def test_every_language_and_container(shared_editor, name):
    editor = shared_editor
    editor.open(name, SHADERS[name])
    member = editor.hover(name, "color")
    assert "**offset 16, size 12" in member and "of padding before it, because" in member
    assert "[color" in member
    assert "`Fog`" in editor.hover(name, "Fog") and "[density" in editor.hover(name, "Fog")
    labels = [label for labels in editor.hints(name).values() for label in labels]
    assert [each for each in labels if "offset" in each] == ["offset 0", "offset 16"]
    page = editor.request("shaderlayout/byteMap", textDocument={"uri": editor.uri(name)})["html"]
    assert page.startswith("<!doctype html>") and "density" in page
    editor.close(name)


def test_a_struct_with_two_layouts_shows_both(shared_editor):
    editor = shared_editor
    text = """#version 450
struct Item {
    float weights[2];
    float last;
};
layout(std140, binding = 0) uniform Few { vec4 first; Item few; };
layout(std430, binding = 1) buffer Many { Item many[]; };
struct Unused { float alone; };
"""
    editor.open("two.comp", text)
    few, many = editor.hover("two.comp", "last").split("\n---\n")
    assert "std140, in `Few`" in few and "offset 32" in few and "byte 48 of the block" in few
    assert "std430, in `Many`" in many and "offset 8" in many
    assert "stride 16" in editor.hover("two.comp", "weights")
    assert "size set by the buffer, alignment 4, stride 12" in editor.hover("two.comp", "many")
    assert "Nothing decides its layout" in editor.hover("two.comp", "Unused")
    hints = editor.hints("two.comp")
    assert hints["struct Item"] == ["size 48 | 12"]
    assert hints["float last;"] == ["offset 32 | 8", "padding 12 | 0"]


def test_each_open_reading_is_shown_with_its_flags(shared_editor):
    text = "#ifdef WIDE\n#define T float4\n#else\n#define T float\n#endif\n"
    write(shared_editor.root, {"p.hlsl": text + "cbuffer C { T first; float second; };\n"})
    write(shared_editor.root, {"shaderlayout.toml": "permutations = ['{WIDE,}']\n"})
    shared_editor.open("p.hlsl")
    wide, plain = shared_editor.hover("p.hlsl", "second").split("\n---\n")
    assert "WIDE" in wide and "offset 16" in wide and "offset 4" in plain
    (shared_editor.root / "shaderlayout.toml").unlink()


def test_hints_follow_a_whole_declarator(shared_editor):
    text = "struct S {\n  a: array<vec3<f32>, 2>, // note\n  b: f32\n}\n"
    shared_editor.open("s.wgsl", text)
    assert shared_editor.hints("s.wgsl") == {
        "struct S": ["size 48"],
        "a: array<vec3<f32>, 2>,": ["offset 0"],
        "b: f32": ["offset 32", "padding 12"],
    }
    assert shared_editor.hover("s.wgsl", "note") == ""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_positions(shared_editor, ending, mark):
    editor, name = shared_editor, "wide.hlsl"
    lines = ["/* 😀😀 */ cbuffer A { float a; /* 😀 */ float4 b; };", "// \f\u2028", "/* é😀 */ ?"]
    editor.open(name, mark + ending.join(lines))
    editor.until(lambda: editor.reported.get(editor.uri(name)) == editor.versions[editor.uri(name)])
    (error,) = (each for each in editor.diagnostics[editor.uri(name)] if each["severity"] == 1)
    assert editor.covered(name, error["range"]) == "?"
    editor.replace(name, "?", "cbuffer B { float c; /* 😀 */ float d; };")
    for word, offset in (("b;", 16), ("d;", 4)):
        found = editor.request("textDocument/hover", **editor.at(name, word))
        assert f"offset {offset}," in found["contents"]["value"]
        assert editor.covered(name, found["range"]) == word[0]
    assert sum(before.endswith((" a;", " b;", " c;", " d;")) for before in editor.hints(name)) == 4
    assert editor.capabilities["positionEncoding"] == "utf-16"
    editor.close(name)


def test_a_header_is_laid_out_by_the_shaders_that_include_it(root):
    files = {
        "include/light.h": "struct Light {\n    float weights[COUNT];\n    float radius;\n};\n",
        "lit.frag": '#version 450\n#define COUNT 2\n#include "light.h"\n'
        "layout(std140, binding = 0) uniform Scene { Light light; float last; };\n",
    }
    with Editor(write(root, files)) as editor:
        editor.open("include/light.h")
        editor.settle()
        assert "offset 32" in editor.hover("include/light.h", "radius")
        assert "unknown-name" not in editor.codes("include/light.h")
        editor.open("lit.frag")
        editor.replace("include/light.h", "[COUNT]", "[COUNT + 1]")
        assert "offset 64" in editor.hover("lit.frag", "last")
        editor.close("include/light.h")
        assert "offset 48" in editor.hover("lit.frag", "last")
        write(root, {"include/light.h": "struct Light { float radius; };\n"})
        assert "offset 16" in editor.hover("lit.frag", "last")


def test_a_header_has_its_includers_before_the_first_index(root, monkeypatch):
    files = {
        "light.glsl": "struct Light { float weights[COUNT]; float radius; };\n",
        "all.glsl": '#include "light.glsl"\n',
        "lit.frag": '#version 450\n#define COUNT 2\n#include "all.glsl"\n'
        "layout(std140, binding = 0) uniform Scene { Light light; };\n",
    }
    monkeypatch.chdir(write(root, files))
    uri, analyzer = (root / "light.glsl").as_uri(), Analyzer(root.as_uri())
    snapshot = Snapshot((Document(uri, 1, "glsl", files["light.glsl"]),), frozenset([uri]))
    assert "offset 32" in analyzer.hover(snapshot, uri, Position(0, 45))["contents"]["value"]
    assert all(it["severity"] > 1 for it in analyzer.diagnostics(snapshot).diagnostics.get(uri, []))


@pytest.mark.parametrize(
    ("suffix", "shader", "module"),
    [
        (
            "slang",
            "import shapes;\nConstantBuffer<A> first;\nConstantBuffer<C> last;\n",
            "struct A { float a; float b; };\nstruct B { float c; float d; };\n"
            "struct C { float2 x; float y; };\n",
        ),
        (
            "wesl",
            "import package::shapes::{A, C};\n@group(0) @binding(0) var<uniform> first: A;\n"
            "@group(0) @binding(1) var<uniform> last: C;\n",
            "struct A { a: f32, b: f32 }\nstruct B { c: f32, d: f32 }\n"
            "struct C { x: vec2f, y: f32 }\n",
        ),
    ],
    ids=["slang", "wesl"],
)
def test_edits_and_typos_in_an_imported_module(root, suffix, shader, module):
    main, shapes = f"main.{suffix}", f"shapes.{suffix}"
    with Editor(write(root, {main: shader, shapes: module})) as editor:
        editor.open(main)
        editor.open(shapes)
        assert "offset 8" in editor.hover(shapes, "y")
        editor.set_text(shapes, module := re.sub(r"(?<!3)2", "4", module))
        assert "offset 16" in editor.hover(shapes, "y")
        editor.set_text(shapes, re.sub(r"(?<=[ac]);|(?<=f32),", "", module))
        editor.settle()
        assert editor.codes(shapes, most_severity=1) == ["syntax-error"] * 2
        assert "offset 16" in editor.hover(shapes, "y") and "size 32" in editor.hover(main, "last")
        assert editor.hover(main, "first") == ""


def test_a_module_is_shown_whole(root):
    files = {
        "main.wesl": "import package::parts::Used;\n@group(0) @binding(0) var<uniform> a: Used;\n",
        "parts.wesl": "struct Used { x: f32, y: vec2f }\nstruct Other { z: f32, w: vec4f }\n",
    }
    with Editor(write(root, files)) as editor:
        editor.open("parts.wesl")
        editor.settle()
        assert "(wgsl, in `a`)" in editor.hover("parts.wesl", "y:")
        assert "offset 16" in editor.hover("parts.wesl", "w:")
        editor.replace("parts.wesl", "w: vec4f", "w: vec4g")  # No importer uses this struct.
        editor.settle()
        assert editor.codes("parts.wesl", most_severity=1) == ["unknown-type"]


def test_the_first_answer_has_the_flags_of_the_build(root):
    files = {
        "a.hlsl": "StructuredBuffer<Item> items;".join(["struct Item { float a; float4 b; };", ""]),
        "build.sh": "dxc -spirv -T cs_6_0 a.hlsl\n",
    }
    with Editor(write(root, files)) as editor:
        editor.open("a.hlsl")
        hover = editor.hover("a.hlsl", "b;")
        assert "offset 16" in hover and "offset 4" not in hover


def test_each_kind_of_hint_can_be_switched_off(root):
    def kinds():
        return {label.split()[0] for each in editor.hints("a.hlsl").values() for label in each}

    with Editor(root, options={"inlayHints": {"offsets": False}}) as editor:
        editor.open("a.hlsl", HLSL)
        assert kinds() == {"padding"}
        pushed = {"shaderlayout": {"inlayHints": {"offsets": True, "padding": False}}}
        editor.notify("workspace/didChangeConfiguration", settings=pushed)
        assert kinds() == {"offset", "size"}
        editor.settings = {"inlayHints": {"offsets": False, "padding": False}}
        asked = editor.methods.count("workspace/configuration")
        editor.notify("workspace/didChangeConfiguration", settings=None)
        editor.until(lambda: editor.methods.count("workspace/configuration") > asked)
        editor.settle()
        assert kinds() == set() and "workspace/inlayHint/refresh" in editor.methods


def test_no_folder_and_untitled_documents(root, tmp_path):
    write(tmp_path, {"alone.frag": FOG["fog.frag"]})
    with Editor(root, folders=[]) as editor:
        editor.open("untitled:Untitled-1", WGSL, "wgsl")
        editor.open("untitled:Untitled-2", "struct A { x: f32, y: vec2f }", "wgsl")
        editor.open(alone := (tmp_path / "alone.frag").as_uri(), FOG["fog.frag"])
        assert "offset 16" in editor.hover("untitled:Untitled-1", "color")
        assert "offset 8" in editor.hover("untitled:Untitled-2", "y:")
        assert "offset 20" in editor.hover(alone, "start")
        editor.open("fog.hpp")  # Its repository becomes a project.
        assert "matches `Fog` in `fog.frag`" in editor.hover("fog.hpp", "Fog")
        editor.replace("untitled:Untitled-1", "vec3f", "nothing")
        editor.until(lambda: editor.codes("untitled:Untitled-1"))


def test_a_file_that_the_editor_calls_f_sharp_is_a_shader_only_if_it_reads_like_one(editor):
    editor.open("Program.fs", 'module Program\nlet show (x: \'a) = printfn "%A" x\n', "fsharp")
    editor.open("sky.fs", SHADERS["a.frag"], "fsharp")
    editor.settle()
    assert editor.codes("Program.fs") == []
    assert "offset 16" in editor.hover("sky.fs", "color")
