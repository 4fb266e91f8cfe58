"""`--modules`: a namespace for each folder, and one type for a header's struct."""

import re

import pytest

import shaderlayout
from generate import compilers
from support.command import shaderlayout as command

HEADER = "struct Light { vec3 color; float falloff[2]; };"
ODD_FOLDERS = ["class", "2d", "self/self", "std", "a-b", "a_b", "Light", "größe", "core", "sky/sky"]


@pytest.fixture
def tree(tmp_path):
    root = tmp_path / "shaders"
    root.mkdir()
    (root / "light.glsl").write_text(HEADER)
    for at, folder in enumerate(["", "deferred", "forward/plus", *ODD_FOLDERS]):
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / folder / "lit.frag").write_text(f"""#version 450
            #include "{"../" * len((root / folder).relative_to(root).parts)}light.glsl"
            layout(binding = 0) uniform UBO {{ vec4 own[{at + 1}]; Light Light; }};
            layout(binding = 1) uniform Alike {{ float time; }};
            layout(std140, binding = 2) buffer Lamps {{ Light lamps[]; }};
            void main() {{}}""")
    return root


def generated(tree, target):
    outcome = command("generate", tree, "--to", target, "--modules")
    assert (outcome.status, outcome.err) == (0, "")
    assert not re.search(
        r"UBO_(?!SIZE|SET|BINDING|OWN)|Light_(?!\d|UBO|Light|Alike|Lamps|Padded)", outcome.out
    )
    return outcome.out


def test_cpp(tree, tmp_path):
    code = """#include <type_traits>
        using namespace shaders;
        static_assert(std::is_same_v<deferred::Light, forward::plus::Light>);
        static_assert(!std::is_same_v<deferred::Alike, forward::plus::Alike>);
        static_assert(sizeof(deferred::UBO) == 80 && class_::UBO_SIZE == 112);
        static_assert(sizeof(a_b::UBO) == 192 && sizeof(a_b_2::UBO) == 176);"""
    compilers.compile_c(tmp_path, "g++", "cpp", generated(tree, "cpp"), code, "-c")


def test_c(tree, tmp_path):
    code = """static_assert(sizeof(forward_plus_UBO) == 96 && DEFERRED_UBO_SIZE == 80, "");
        void copy(deferred_UBO* to, forward_plus_Light from) { to->Light = from; }"""
    compilers.compile_c(tmp_path, "gcc", "c", generated(tree, "c"), code, "-c")


def test_rust(tree, tmp_path):
    code = """pub fn make() -> deferred::UBO {
        deferred::UBO::new([[0.0; 4]; 2], forward::plus::Light::new([0.0; 3], [1.0, 2.0]))
    }
    const _: () = assert!(self_::self_::UBO_SIZE == 144);"""
    compilers.compile_rust(tmp_path, generated(tree, "rust"), code, "--crate-type=lib")


def test_csharp(tree, tmp_path):
    code = """class Use { static int Main() {
        return (int)new Shaders.Forward.Plus.UBO().own[2].x + Shaders.Deferred.Constants.UBO_SIZE;
    } }"""
    compilers.compile_csharp(tmp_path, generated(tree, "csharp"), code)


def test_typescript(tree, tmp_path):
    code = """import { class_, forward } from "./generated";
        console.log(new forward.plus.UBO().Light.color, class_.UBO_SIZE);"""
    (tmp_path / "out").mkdir()
    compilers.compile_typescript(tmp_path / "out", generated(tree, "typescript"), code)


def test_python(tree):
    names = {}
    exec(generated(tree, "python"), names)
    assert names["deferred_UBO"].itemsize == names["DEFERRED_UBO_SIZE"] == 80
    assert names["forward_plus_lamps_dtype"](3).itemsize == 3 * 48


def test_the_named_folder_is_the_root_wherever_it_is(tree, monkeypatch):
    text = generated(tree / "forward", "cpp")
    assert "namespace lit_frag::plus {" in text and str(tree) not in text
    monkeypatch.chdir(tree / "forward")
    assert generated(".", "cpp") == text


def test_from_python(tree):
    shaders = [shaderlayout.load(tree / name / "lit.frag") for name in ("deferred", "class")]
    assert "pub type Light = super::class::Light;" in shaderlayout.generate(
        shaders, "rust", modules=True
    )
