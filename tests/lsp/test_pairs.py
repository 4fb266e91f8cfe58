"""Both sides of a pair: diagnostics, fixes and the way across. The command line is the judge."""

import json
import shutil
import sysconfig

import pytest

from shaderlayout.hosts.reading import Hosts
from shaderlayout.lsp.workspace import AnsweredHosts
from support.command import shaderlayout
from support.editor import CAPABILITIES, Editor
from support.editor_projects import ADD_MEMBER, FOG, write

HOSTS = {
    "fog.hpp": FOG["fog.hpp"],
    "fog.rs": "#[repr(C)]\nstruct Fog {\n    color: [f32; 4],\n    density: f32,\n"
    "    start: f32,\n    wind: [f32; 2],\n}\n",
    "Fog.cs": "using System.Numerics;\npublic struct Fog {\n    public Vector4 color;\n"
    "    public float density;\n    public float start;\n    public Vector2 wind;\n}\n",
}
SWAPPED = FOG["fog.hpp"].replace("density;\n    float start", "start;\n    float density")


def check_saved(editor, monkeypatch):
    """Save every document, and run `check .`."""
    for path in editor.root.rglob("*"):
        if path.as_uri() in editor.texts:
            path.write_bytes(editor.texts[path.as_uri()].encode())
    monkeypatch.chdir(editor.root)
    return shaderlayout("check", ".", "--json")


def errors(editor, name):
    return editor.codes(name, most_severity=1)


@pytest.mark.parametrize("host", HOSTS)
def test_a_new_member_underlines_the_host_and_one_action_mends_it(root, host, monkeypatch):
    (root / "fog.hpp").unlink()
    with Editor(write(root, {host: HOSTS[host].replace("\n", "\r\n")})) as editor:
        editor.open("fog.frag")
        editor.settle()
        assert not errors(editor, host) and not errors(editor, "fog.frag")
        editor.replace("fog.frag", *ADD_MEMBER)
        editor.until(lambda: errors(editor, host) and errors(editor, "fog.frag"))
        found = editor.diagnostics[editor.uri(host)][0]
        there = found["relatedInformation"][0]["location"]
        assert (found["code"], editor.covered(host, found["range"])) == ("missing-member", "Fog")
        assert there["uri"] == editor.uri("fog.frag")
        assert editor.covered("fog.frag", there["range"]) == "height"
        fix = editor.actions("fog.frag", "height")[0]
        assert "needs a value" in fix["title"] and not fix["isPreferred"]
        editor.apply(fix)
        editor.until(lambda: not errors(editor, host) and not errors(editor, "fog.frag"))
        assert "\n" not in editor.text(host).replace("\r\n", "")
        assert check_saved(editor, monkeypatch).status == 0


@pytest.mark.parametrize(
    ("using", "member", "added"),
    [
        ("using System.Numerics;", "vec4", "public Vector4 tint;"),
        ("using UnityEngine;", "mat4", "public Matrix4x4 tint;"),
        ("using Unity.Mathematics;", "uvec4", "public uint4 tint;"),
        ("", "vec4", "public System.Numerics.Vector4 tint;"),
    ],
)
def test_csharp_gains_a_vector_or_a_matrix(tmp_path, monkeypatch, using, member, added):
    shader = f"#version 450\nlayout(binding = 0) uniform Sky {{ {member} tint; float haze, sun; }};"
    host = f"{using}\nstruct Sky {{ public float haze, sun; }}"
    monkeypatch.chdir(write(tmp_path, {"sky.frag": shader, "Sky.cs": host}))
    assert added in shaderlayout("check", "sky.frag:Sky", "Sky.cs:Sky").out
    write(tmp_path, {"Sky.cs": host.replace("{", "{ " + added)})
    assert shaderlayout("check", "sky.frag:Sky", "Sky.cs:Sky").status == 0


@pytest.mark.parametrize(
    ("member", "added"),
    [
        ("vec4 tint[2]", "public Vector4 tint0, tint1;"),
        ("mat4 bone2[2]", "public Matrix4x4 bone2_0, bone2_1;"),
        ("int ids[3]", "public int ids0, ids1, ids2;"),
        ("float taps[64]", "public unsafe fixed float taps[64];"),
    ],
)
def test_csharp_gains_an_array(root, member, added, monkeypatch):
    shader = "#version 450\nlayout(binding = 0) buffer Sky { vec4 haze; vec2 sun; float a, b; };\n"
    host = "using UnityEngine;\nstruct Sky { public Vector4 haze; public Vector2 sun; float a, b; }"
    with Editor(write(root, {"sky.comp": shader, "Sky.cs": host})) as editor:
        editor.open("sky.comp")
        editor.settle()
        editor.replace("sky.comp", "b; }", f"b; {member}; }}")
        editor.until(lambda: errors(editor, "Sky.cs"))
        editor.apply(editor.actions("sky.comp", member.split()[1].partition("[")[0])[0])
        assert added in editor.text("Sky.cs")
        assert check_saved(editor, monkeypatch).status == 0


def test_a_fix_names_the_versions_that_it_is_for(root, monkeypatch):
    monkeypatch.setitem(CAPABILITIES["workspace"], "workspaceEdit", {"documentChanges": True})
    with Editor(root) as editor:
        editor.open("fog.frag")
        editor.replace("fog.frag", *ADD_MEMBER)
        editor.settle()
        fix, *_, silence = editor.actions("fog.frag", "height")
        assert [it["edit"]["documentChanges"][0]["textDocument"] for it in (fix, silence)] == [
            {"uri": editor.uri("fog.hpp"), "version": None},
            {"uri": editor.uri("fog.frag"), "version": 2},
        ]


def test_a_model_with_a_stages_suffix_is_no_shader(root):
    files = {"cube.mesh": "# A cube\nVertices 8\n0 0 0\n", "grass.mesh": "void main() {\n"}
    with Editor(write(root, files)) as editor:
        for name in files:
            editor.open(name)
        editor.settle()
        assert not editor.codes("cube.mesh") and errors(editor, "grass.mesh")
    for command in ("check", "show"):
        outcome = shaderlayout(command, str(root))
        assert "cube" not in outcome.out + outcome.err and "grass" in outcome.out + outcome.err


def test_a_pair_outlasts_a_typo(editor):
    editor.open("fog.frag")
    editor.settle()
    editor.replace("fog.frag", "float start;", "int start")
    editor.settle()
    editor.replace("fog.frag", "int start", "int start;")
    editor.until(lambda: editor.reported[editor.uri("fog.frag")] == 3)
    assert errors(editor, "fog.frag") == ["type-mismatch"]


def test_vertex_inputs_are_checked_while_there_is_a_typo_elsewhere(root):
    shader = "#version 450\nlayout(location = 0) in vec3 place;\nlayout(location = 1) in vec2 uv;\n"
    files = {
        "sky/mesh.vert": shader + "void main() {}\n",
        "sky/mesh.hpp": "struct Vertex { float place[3]; float uv[2]; };\n",
    }
    with Editor(write(root, files)) as editor:
        editor.open("sky/mesh.vert")
        editor.settle()
        editor.replace("sky/mesh.vert", "vec2 uv;", "ivec2 uv;\nstruct Open { int a };")
        editor.settle()
        assert "type-mismatch" in errors(editor, "sky/mesh.hpp")


def test_a_typo_does_not_make_a_listed_entry_point_unknown(root):
    files = {
        "mesh.vert": "#version 450\nlayout(location = 0) in vec3 place;\nvoid main() {}\n",
        "mesh.hpp": "struct Vertex { float place[3]; };\n",
        "shaderlayout.toml": '[[check]]\nshader = "mesh.vert:main"\nhost = "mesh.hpp:Vertex"\n',
    }
    with Editor(write(root, files)) as editor:
        editor.open("mesh.vert", files["mesh.vert"] + "struct Open {\n")
        editor.settle()
        assert [code.startswith("syntax") for code in errors(editor, "mesh.vert")] == [True]


def test_a_lone_folder_is_a_project_if_the_editor_names_none(tmp_path):
    with Editor(write(tmp_path, {**FOG, "fog.hpp": SWAPPED}), folders=[]) as editor:
        editor.open("fog.frag")
        editor.until(lambda: errors(editor, "fog.hpp"))


def test_every_question_to_a_host_is_answered_from_the_index():
    """A method that is not overridden would have the analyzer parse the host after each edit."""
    parsing = {
        name
        for name, method in vars(Hosts).items()
        if callable(method) and name[0] != "_" and name != "find"  # `find` only calls the others.
    }
    assert parsing <= vars(AnsweredHosts).keys()


def test_a_certain_fix_is_that_of_the_command_line(editor, root, monkeypatch):
    editor.open("fog.hpp", unsaved := f"\ufeff/* 😀 */ {SWAPPED}")
    editor.until(lambda: errors(editor, "fog.hpp") and errors(editor, "fog.frag"))
    fix = editor.actions("fog.hpp", "density")[0]
    assert fix["isPreferred"]
    editor.apply(fix)
    monkeypatch.chdir(write(root, {"fog.hpp": unsaved}))
    assert shaderlayout("check", ".", "--fix").status == 0
    assert editor.text("fog.hpp") == (root / "fog.hpp").read_bytes().decode() != unsaved


@pytest.mark.parametrize("side", ["fog.hpp", "fog.frag"])
def test_the_command_line_honours_a_silenced_finding(editor, side, monkeypatch):
    editor.open("fog.frag")
    editor.open("fog.hpp")
    editor.replace("fog.hpp", "float start", "// shaderlayout: ignore[extra-member]\nint start")
    editor.until(lambda: errors(editor, "fog.hpp"))
    assert check_saved(editor, monkeypatch).status == 1
    editor.apply(editor.actions(side, "start")[-1])
    editor.settle()
    assert not errors(editor, "fog.hpp") and not errors(editor, "fog.frag")
    assert check_saved(editor, monkeypatch).status == 0


def test_the_fixes_of_lint(editor, root, monkeypatch):
    text = "layout(binding = 0) uniform A {\n  float a;\n  vec4 b;\n  float c;\n  vec4 d;\n};\n"
    monkeypatch.chdir(root)
    for choice in (0, -1):
        editor.open("a.frag", f"#version 450\n{text}")
        editor.until(lambda: editor.codes("a.frag") == ["wasted-padding"])
        titled = [it for it in editor.actions("a.frag", "A {") if "apis-" not in it["title"]]
        editor.apply(titled[choice])
        editor.until(lambda: not editor.codes("a.frag"))
        write(root, {"saved.frag": editor.text("a.frag")})
        assert shaderlayout("lint", "saved.frag", "--strict").status == 0
        editor.close("a.frag")


def test_hover_on_a_host_and_the_way_across(editor):
    def across(name, word):
        found = editor.request("textDocument/definition", **editor.at(name, word)) or []
        return [(each["uri"], editor.covered(each["uri"], each["range"])) for each in found]

    editor.open("fog.hpp")
    editor.open("fog.frag")
    assert "matches `Fog` in `fog.frag` (std140)" in editor.hover("fog.hpp", "Fog")
    assert across("fog.hpp", "start") == [(editor.uri("fog.frag"), "start")]
    assert across("fog.frag", "Fog") == [(editor.uri("fog.hpp"), "Fog")]
    assert across("fog.frag", "main") == across("fog.hpp", "float") == []
    editor.replace("fog.frag", *ADD_MEMBER)
    assert "differs from" in editor.hover("fog.hpp", "Fog")
    member = editor.hover("fog.hpp", "start")
    assert "in the host: offset 20" in member and "**offset 28" in member
    editor.replace("fog.hpp", "float density", "double density")
    assert "in the host: offset 16, size 8" in editor.hover("fog.hpp", "density")


def test_unsaved_includes_of_both_sides(root):
    files = {
        "fog.frag": FOG["fog.frag"]
        .replace("vec2", "WIND")
        .replace("\n", '\n#include "a.glsl"\n', 1),
        "a.glsl": "#define WIND vec2\n",
        "fog.hpp": '#include "sizes.hpp"\n' + FOG["fog.hpp"].replace("[2]", "[WIND]"),
        "sizes.hpp": "constexpr int WIND = 2;\n",
    }
    with Editor(write(root, files)) as editor:
        for name, old, new in (("a.glsl", "vec2", "ivec2"), ("sizes.hpp", "2", "1")):
            editor.open(name)
            editor.replace(name, old, new)
            editor.until(lambda: errors(editor, "fog.hpp") and errors(editor, "fog.frag"))
            editor.close(name)
            editor.until(lambda: not errors(editor, "fog.hpp") and not errors(editor, "fog.frag"))


def test_changes_on_the_disk_are_seen_with_no_events(editor, root):
    editor.settle()
    steps = [
        ({"fog.hpp": SWAPPED}, True),
        ({"shaderlayout.toml": "[[forbid]]\nhost = 'fog.hpp'\n"}, False),
        ({"shaderlayout.toml": ""}, True),
    ]
    for files, is_faulty in steps:
        write(root, files)
        editor.until(lambda: bool(errors(editor, "fog.hpp")) == is_faulty)  # noqa: B023
    (root / "fog.hpp").unlink()
    editor.until(lambda: not errors(editor, "fog.hpp") and not errors(editor, "fog.frag"))
    write(root, {"new/mist.hpp": SWAPPED})
    editor.until(lambda: errors(editor, "new/mist.hpp"))


def test_a_new_struct_is_paired_before_it_is_saved(editor):
    editor.open("fog.frag")
    editor.open("fog.hpp")
    block = "layout(binding = 1) uniform Sun { vec4 glow; vec4 axis; float heat; };\n"
    editor.replace("fog.frag", "void main", f"{block}void main")
    editor.replace("fog.hpp", "struct", "struct Sun { float glow[3], axis[4], heat; };\nstruct")
    editor.until(lambda: errors(editor, "fog.hpp"))


def test_the_configuration_and_the_baseline(root, monkeypatch):
    configuration = "[[check]]\nshader = 'fog.frag:Fog'\nhost = 'fog.hpp:Other'\n"
    other = SWAPPED.replace("Fog", "Other")
    monkeypatch.chdir(write(root, {"shaderlayout.toml": configuration, "fog.hpp": other}))
    assert shaderlayout("check", ".", "--update-baseline").status == 0
    with Editor(root) as editor:
        editor.open("fog.frag")
        editor.settle()
        assert not errors(editor, "fog.hpp")
        editor.replace("fog.frag", "vec2 wind", "ivec2 wind")
        editor.until(lambda: errors(editor, "fog.hpp"))
        editor.settle()
        report = check_saved(editor, monkeypatch).json
        expected = [each["code"] for each in report["pairs"][0]["diagnostics"]]
        assert errors(editor, "fog.hpp") == sorted(expected)
        assert set(editor.codes("shaderlayout-baseline.json")) == {"stale-entry"}
        editor.open("shaderlayout.toml")
        editor.replace("shaderlayout.toml", "[[check]]", "[[check]")
        editor.until(lambda: errors(editor, "shaderlayout.toml"))
        assert "its flags are not applied" in editor.hover("fog.frag", "start")


def test_the_files_that_the_configuration_lints(root):
    broken = "#version 450\nlayout(binding = 0) uniform A { Missing a; };\n"
    files = {"a/x.frag": broken, "b/x.frag": broken, "shaderlayout.toml": "[lint]\nfiles = ['a']\n"}
    with Editor(write(root, files)) as editor:
        editor.settle()
        assert errors(editor, "a/x.frag") and not errors(editor, "b/x.frag")


def test_nothing_of_the_project_is_run(root):
    trap = f"open({json.dumps(str(root / 'ran'))}, 'w')\n"
    files = dict.fromkeys(("host.py", "pickle.py", "subprocess.py", "clang/__init__.py"), trap)
    files["shaderlayout.toml"] = "[[check]]\nshader = 'fog.frag:Fog'\nhost = 'host.py:FOG'\n"
    command = [shutil.which("shaderlayout", path=sysconfig.get_path("scripts")), "lsp", "--stdio"]
    with Editor(write(root, files), command=command, cwd=root) as editor:
        editor.open("fog.frag")
        editor.open("host.py")
        editor.settle()
        assert editor.codes("host.py", most_severity=3) == ["host-import-error"]
        editor.replace("fog.frag", *ADD_MEMBER)
        editor.until(lambda: errors(editor, "fog.hpp"))
        editor.settle()
    assert not (root / "ran").exists()


def test_folders_come_and_go(tmp_path):
    write(tmp_path / "one", {**FOG, "fog.hpp": SWAPPED})
    write(tmp_path / "two", {**FOG, "fog.hpp": SWAPPED})
    (tmp_path / "link").symlink_to(tmp_path / "two")
    with Editor(tmp_path, folders=["one"]) as editor:
        editor.until(lambda: errors(editor, "one/fog.hpp"))
        one, link = ([{"uri": editor.uri(name), "name": name}] for name in ("one", "link"))
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": link, "removed": []})
        editor.until(lambda: errors(editor, "link/fog.hpp"))
        editor.open("link/fog.hpp", FOG["fog.hpp"])
        editor.until(lambda: not errors(editor, "link/fog.hpp"))
        assert errors(editor, "one/fog.hpp")
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": one})
        editor.until(lambda: not errors(editor, "one/fog.hpp"))


def test_a_vertex_struct_has_locations_and_no_offsets_in_the_shader(root):
    files = {
        "mesh.wgsl": "struct Vertex {\n  @location(0) position: vec3f,\n"
        "  @location(1) normal: vec3f,\n  @location(2) uv: vec2f,\n}\n"
        "@vertex fn main(in: Vertex) -> @builtin(position) vec4f { return vec4f(1); }\n",
        "mesh.rs": 'const S: &str = include_str!("mesh.wgsl");\n#[repr(C)]\n'
        "struct Vertex {\n    position: [f32; 3],\n    normal: [f32; 3],\n    uv: [f32; 2],\n}\n"
        "impl Vertex {\n    const ATTRIBUTES: [wgpu::VertexAttribute; 3] =\n"
        "        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2];\n}\n",
    }
    with Editor(write(root, files)) as editor:
        editor.open("mesh.wgsl")
        editor.open("mesh.rs")
        assert editor.hints("mesh.wgsl") == {}
        assert "`normal`: `vec3<f32>` at location 1" in editor.hover("mesh.rs", "normal")
        assert "**offset" not in editor.hover("mesh.rs", "normal")
        editor.replace("mesh.wgsl", "uv: vec2f", "uv: vec2u")
        editor.until(lambda: errors(editor, "mesh.rs") and errors(editor, "mesh.wgsl"))
