import json
import os
import pickle
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shaderlayout as library
from shaderlayout import RULE_SETS, Error, Rules, lay_out, load, load_type, parse, save
from shaderlayout.report.json import shader_json
from shaderlayout.saved.encode import saved_text
from shaderlayout.saved.format import KEYS, checksum, saved_fields
from shaderlayout.types import (
    BOOL,
    F16,
    F32,
    F64,
    U8,
    U32,
    Array,
    ArrayLayout,
    Field,
    Matrix,
    MatrixLayout,
    Opaque,
    Pointer,
    ScalarLayout,
    Struct,
    Vector,
)
from support.command import shaderlayout
from support.glslang import compile_glsl
from support.random_types import random_struct
from support.tools import ROOT

HERE = Path(__file__).parent
EVERYTHING = HERE / "everything.comp"
# These are never written again: they stand for the files that users keep.
FORMAT_1, FORMAT_2 = HERE / "format_1.json", HERE / "format_2.json"
BIT_FIELDS = [Field("a", U32, bits=5), Field("b", U32, bits=1), Field("c", U8, size=9, note="n")]
ODD_TYPES = [
    F32,
    Opaque("sampler"),
    Array(Pointer("Node")),
    Vector(F16, 3, packed=True),
    Struct("Empty", {}),
    Struct("Fifteen", {f"m{index}": F32 for index in range(15)}),
    Struct("Aligned", [Field("x", F32, align=1 << 14), Field("y", F32, boundary=1 << 30)]),
    Array(Array(Vector(F64, 4), 1 << 11), 100_000_000),
    Struct("Packed", {"a": U8, "b": F64}, packed=True, align=64),
    Struct('"\ud800\n', [Field("", Struct("Base", BIT_FIELDS), base=True)]),
    Struct("Rows", [Field("m", Matrix(F32, rows=2, columns=3), major="row", offset=64)]),
]
ODD_LAYOUTS = [
    MatrixLayout(F32, rows=3, columns=2, major="row", stride=1 << 16, align=1 << 15),
    MatrixLayout(F32, rows=4, columns=4, stride=4, checked=False),
    ArrayLayout(ScalarLayout(BOOL, size=1), 3, stride=(1 << 32) + 1),
    ArrayLayout(ScalarLayout(F64), 3, stride=0, checked=False),
]


def reloaded(shader):
    return parse(saved_text(shader), path=shader.path)


def assert_same_shader(found, expected):
    assert shader_json(found, explain=True) == shader_json(expected, explain=True)
    assert (found.entry_points, found.constants) == (expected.entry_points, expected.constants)
    assert [each.type for each in found.structs.values()] == [
        each.type for each in expected.structs.values()
    ]
    for name, block in expected.blocks.items():
        assert found.blocks[name].known_layout is block.known_layout
        assert found.blocks[name].declared is block.declared


@pytest.mark.parametrize("type", [*ODD_TYPES, *ODD_LAYOUTS], ids=range(15))
def test_a_type_comes_back_as_the_same_object(tmp_path, type):
    for subject in (type, lay_out(type, "metal")) if type in ODD_TYPES else (type,):
        save(subject, tmp_path / "type.json")
        assert load_type(tmp_path / "type.json") is subject


@given(st.integers(0, 1 << 32), st.sampled_from(list(RULE_SETS)))
def test_random_layouts_come_back(seed, rules):
    layout = lay_out(random_struct(seed, runtime=seed % 2, majors=True), rules)
    assert parse(saved_text(layout)).block().layout is layout


def test_a_shared_type_is_stored_once():
    type = F32
    for level in range(16):
        type = Struct(f"S{level}", {"left": type, "right": type})
    assert len(json.loads(saved_text(type))["types"]) == 1 + 16 * 3


@pytest.mark.parametrize(
    "path",
    [EVERYTHING, *sorted((ROOT / "examples" / "particles").glob("fountain.[cvw]*"))],
    ids=lambda path: path.name,
)
def test_a_shader_comes_back_whole_and_saves_the_same_again(path):
    shader = load(path)
    assert_same_shader(reloaded(shader), shader)
    assert saved_text(reloaded(shader)) == saved_text(shader)


def test_spirv_driver_layouts_and_captures_come_back(tmp_path):
    binary = compile_glsl(tmp_path, "a.comp", EVERYTHING.read_text())
    text = """#version 450
        uniform Shared { vec3 v; };
        layout(constant_id = 0) const float FAR = 1.0;
        layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out mat2 m;"""
    opengl = parse(text, stage="vertex", opengl=True, constants={"FAR": float("inf")})
    for shader in (load(binary), opengl):
        assert_same_shader(reloaded(shader), shader)


def test_a_users_rules_come_back_without_their_code():
    def measure(type):
        return (4, 4) if not isinstance(type, Vector) else (32, 32)

    text = "#version 450\nuniform U { float x; vec2 v; mat2x3 m; };"
    shader = parse(text, stage="vertex", rules=Rules("wide", measure, block_multiple=256))
    found = reloaded(shader)
    assert_same_shader(found, shader)
    assert pickle.loads(pickle.dumps(found.block())).size == 256


@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2], ids=lambda path: path.stem)
def test_a_file_of_each_format_is_read(path):
    with pytest.warns(library.ShaderWarning, match="specialized-array"):
        shader = load(path)
    for name, block in load(EVERYTHING).blocks.items():
        assert shader.blocks[name].layout is block.layout
    scene = shader.blocks["scenes"]
    assert (scene.set, scene.binding, scene.count, scene.rules) == (1, 2, 3, "std140")
    assert scene.locate("lights[1].cone[2].y").offset == 48 + 16 + 16 + 8
    assert shader.blocks["Push"].range == (16, 8)
    assert shader.entry_point().workgroup_size == (8, 4, 1)
    assert [(each.name, each.count) for each in shader.resources] == [("maps", 4)]
    assert [each.value for each in shader.constants] == [2, 0.5]


def test_a_file_of_format_2_keeps_what_format_1_lacks():
    shader = parse(FORMAT_2.read_text())
    assert json.loads(FORMAT_2.read_text())["version"] == 2
    assert (shader.glsl.version, shader.block("Scene").api) == (460, "vulkan")
    assert shader.resources[0].image == load(EVERYTHING).resources[0].image


def test_every_attribute_of_the_model_has_a_key():
    unsaved = {
        (cls.__name__, name)
        for cls in KEYS
        for name in (
            [each.name for each in fields(cls)] if is_dataclass(cls) else cls.__match_args__
        )
        if name not in [attribute for attribute, _ in saved_fields(cls).values()]
    }
    assert unsaved == {
        ("Unreadable", "span"),
        ("Unreadable", "later_errors"),
        ("Shader", "path"),
        ("Shader", "includes"),
        ("Rules", "measure"),
        ("Choice", "successors"),  # Only a project's check has any, and it saves nothing.
    }


@pytest.mark.parametrize("of_block", [False, True])
def test_an_unknown_language_is_damage(of_block):
    document = json.loads(FORMAT_2.read_text())
    (document["shader"]["blocks"][0] if of_block else document["shader"])["language"] = "cg"
    document["checksum"] = checksum(document)
    with pytest.raises(Error, match="there is no language `cg`"):
        parse(json.dumps(document))


def test_the_manual_names_every_key():
    def keys(value):
        if isinstance(value, dict):
            yield from value
        for item in value.values() if isinstance(value, dict) else value:
            yield from keys(item) if isinstance(item, dict | list) else ()

    vertex = replace(load(ROOT / "examples/particles/fountain.vert"), structs={}, alternatives={})
    subjects = [replace(load(EVERYTHING), structs={}), vertex, *ODD_TYPES, *ODD_LAYOUTS]
    manual = (ROOT / "docs" / "saved.md").read_text()
    used = {key for subject in subjects for key in keys(json.loads(saved_text(subject)))}
    used.remove("--opengl")  # The name of one of the vertex shader's `alternatives`.
    assert {key for key in used if f"`{key}`" not in manual} == set()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=8, sort_keys=True).encode(),
    ],
)
def test_another_encoding_or_formatting_does_no_harm(change):
    assert parse(change(FORMAT_1.read_text())).blocks["Lights"].size == 16


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"offset": 16', '"offset": 12', "saved-damaged"),
        ('"version": 1', '"version": 3', "saved-newer"),
        ('"version": 1', '"version": "1"', "saved-damaged"),
        ('"format"', '"schema"', "saved-foreign"),
        ('"rules": [],', '"rules": [', "syntax-json"),
        ('"version": 1', '"version": ' + "9" * 5000, "saved-"),
    ],
    ids=range(6),
)
def test_a_damaged_or_newer_file_is_an_error(tmp_path, old, new, code):
    (tmp_path / "bad.json").write_text(FORMAT_1.read_text().replace(old, new, 1))
    done = shaderlayout("show", tmp_path / "bad.json")
    assert (done.status, done.err.startswith(f"error[{code}"), "bad.json" in done.err) == (2, 1, 1)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@given(st.data())
def test_a_wrong_value_under_a_right_checksum_never_crashes(data):
    document = json.loads(data.draw(st.sampled_from([FORMAT_1, FORMAT_2])).read_text())
    holder, key = data.draw(st.sampled_from(list(places(document))))
    wrong = (None, True, -1, 0, 7, 1 << 70, 0.5, "x", [], [0], {}, {"kind": "eval"})
    holder[key] = data.draw(st.sampled_from(wrong))
    document["checksum"] = checksum(document)
    try:
        json.loads(shader_json(parse(json.dumps(document)), explain=True))
    except Error as error:
        assert error.diagnostic.message


def test_the_command_saves_what_other_commands_take(tmp_path):
    saved = tmp_path / "out.json"
    assert shaderlayout("save", EVERYTHING, "--constant", "TAPS=1", "-o", saved).status == 0
    flags = ("--json", "--rules", "scalar", "--constant", "TAPS=1")
    ours, theirs = (shaderlayout("show", path, *flags).json for path in (saved, EVERYTHING))
    assert ours["files"][0]["blocks"] == theirs["files"][0]["blocks"]
    assert shaderlayout("save", saved).data == saved.read_bytes()
    assert "saved with `TAPS` at 1" in shaderlayout("show", saved, "--constant", "3=9").err
    assert "would replace an input" in shaderlayout("save", saved, "-o", saved).err


def test_a_declared_type_needs_rules(tmp_path):
    save(ODD_TYPES[5], tmp_path / "type.json")
    with pytest.raises(Error, match="no layout yet"):
        load(tmp_path / "type.json").block().pack({})
    assert load(tmp_path / "type.json", rules="std140").blocks["Fifteen"].size == 64
    with pytest.raises(Error, match="holds a shader"):
        load_type(FORMAT_1)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    save(F32, tmp_path / "type.json")
    monkeypatch.setattr(os, "replace", disk_full)
    with pytest.raises(Error, match="No space left"):
        save(F64, tmp_path / "type.json")
    assert load_type(tmp_path / "type.json") is F32
    assert os.listdir(tmp_path) == ["type.json"]
