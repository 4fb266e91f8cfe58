"""The `#` lines of naga_oil and of home-made preprocessors."""

import pytest

import shaderlayout
from support.reading import offsets, wgsl, wgsl_refusal
from wgsl.projects import LIGHT, PLAIN, SUN, load, sizes, unreadable, write
from wgsl.shaders import STORAGE


@pytest.mark.parametrize(
    ("line", "type"),
    [
        ("#import my::lights::Light", "Light"),
        ("#import my::lights::Light as Lamp;", "Lamp"),
        ("#import my::{\n  lights::{Light}, // why\n  gone::x,\n}", "Light"),
        ("#import my::lights", "lights::Light"),
        ("#import my::lights", "my::lights::Light"),
        ("#import my::lights as l", "l::Light"),
        ("#import my::lights  ONE, Light", "Light"),
        ('#import "shaders/lamps.wgsl"::Light', "Light"),
        ('#import "embedded://game/shaders/lamps.wgsl"::{Light}', "Light"),
        ("#import my::lights", "Light"),
        ("#import lamps", "Light"),
        ("#import shaders/lamps.wgsl", "Light"),
        ('#include "lamps.wgsl"', "Light"),
    ],
)
def test_every_form_of_import(tmp_path, line, type):
    files = {
        "src/main.wgsl": f"{line}\r\n{SUN.replace('Light', type)}",
        "assets/shaders/lamps.wgsl": f"#define_import_path my::lights\n{LIGHT} const ONE = 1;",
    }
    shader = load(tmp_path, files)
    assert (sizes(shader), unreadable(shader)) == ({"sun": 32}, [])


def test_pasted_files_see_one_another_and_their_importer(tmp_path):
    files = {
        "main.wgsl": "#import types\n#import bindings\nconst N = 2; alias L = Light;",
        "shared/types.wgsl": "struct Light { a: array<vec4f, N> }",
        "shared/bindings.wgsl": SUN + "\n#import types",
    }
    assert sizes(load(tmp_path, files)) == {"sun": 32}


def test_a_pasted_variable_may_have_its_file_s_name(tmp_path):
    files = {"main.wgsl": "#import time\n@fragment fn f() { _ = time; }", "time.wgsl": PLAIN}
    assert load(tmp_path, files).entry_point().used_blocks == {0}


def test_members_are_pasted_into_a_struct(tmp_path):
    files = {"main.wgsl": f"struct S {{\n#import members\nlast: f32 }} {STORAGE}"}
    assert ("block", "data", "include-not-found") in unreadable(load(tmp_path, files))
    assert offsets(load(tmp_path, {**files, "members.wgsl": "a: f32, b: vec3f,"})) == [0, 16, 28]


def test_a_name_that_two_files_have_is_not_guessed(tmp_path):
    files = {"main.wgsl": f"#import x\n{SUN}{PLAIN}", "a/x.wgsl": LIGHT, "b/x.wgsl": LIGHT}
    shader = load(tmp_path, files)
    assert list(shader.blocks) == ["time"]
    assert "could be" in shader.unreadable[0].error.message
    assert "sun" in load(tmp_path, files, include_dirs=[tmp_path / "b"]).blocks


def test_the_current_folder_is_the_top_of_a_project_with_no_other_sign(tmp_path):
    write(tmp_path, {"shaders/main.wgsl": f"#import x\n{SUN}", "lib/x.wgsl": LIGHT})
    (tmp_path / ".git").rmdir()
    assert sizes(shaderlayout.load("shaders/main.wgsl")) == {"sun": 32}


def test_an_unused_item_may_be_missing():
    assert not wgsl(f"#import gone::Thing\n#import gone::{{a, b}}\n{PLAIN}").unreadable


@pytest.mark.parametrize(
    ("flags", "size"),
    [("", 16), ("-DA", 4), ("-DN=3", 8), ("-DN=2", 16), ("-DB", 12), ("-DA -DN=3", 4)],
)
def test_conditions(flags, size):
    text = f"""
        #ifdef A
            alias S = f32;
        #else if N >= 3
            alias S = vec2f;
        #else
            #ifndef B
                alias S = vec4f;
            #elif B == true && defined(B)
                alias S = vec3f;
            #endif
        #endif // A
        #ifdef 0
            not WGSL
        #endif
        {STORAGE}"""
    assert wgsl(text, flags=flags).block().size == size


@pytest.mark.parametrize(
    "type", ["array<f32, #{N}>", "array<f32, #N>", "array<f32, #{N}u>", "vec#{N}f", "vec##N##f"]
)
def test_values(type):
    text = f"alias S = {type}; {STORAGE} {PLAIN}"
    assert wgsl(text, defines={"N": 3}).blocks["data"].size == 12
    assert wgsl(f"#define N 2\n{text}", defines={"N": 3}).blocks["data"].size == 8
    assert unreadable(wgsl(text)) == [("block", "data", "unknown-name")]


def test_the_shader_s_define_reaches_its_imports(tmp_path):
    files = {
        "main.wgsl": f"#define N 5\n#import a\n{STORAGE}",
        "a.wgsl": "alias S = array<f32, #N>;",
    }
    assert sizes(load(tmp_path, files)) == {"data": 20}


def test_an_imported_define_is_refused_if_another_file_tests_it():
    includes = {"a": "#ifndef A\n#define A\n#endif"}
    assert wgsl(f"#import a\n{PLAIN}", includes=includes).block().size == 4
    error = wgsl_refusal("#import a\n#ifdef A\n#endif", includes=includes)
    assert (error.code, error.span.path) == ("unsupported-import", "a")


def test_virtual_functions():
    text = f"#import a\nvirtual fn f() {{}} override fn a::g() {{ _ = time; }} {PLAIN}"
    assert sizes(wgsl(text, includes={"a": "virtual fn g() {}"})) == {"time": 4}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("#ifdef A", "syntax-directive"),
        ("#endif", "syntax-directive"),
        ("#ifdef\n#endif", "syntax-directive"),
        ("#import", "syntax-directive"),
        ("#import a::{b,\nc", "syntax-unclosed"),
        ("#import cycle", "circular-definition"),
        ("struct S {\n#import cycle\n}", "circular-definition"),
    ],
)
def test_mistakes(text, code):
    error = wgsl_refusal(text, includes={"cycle": "#import cycle"})
    assert (error.code, error.span.line) == (code, 1)
