"""What works in one command or call is tried in the others."""

import re
import shlex

import pytest

import shaderlayout
from support.command import shaderlayout as run
from support.tools import run_tool

TEXT = "#version 450\nlayout(binding = 0) buffer B { vec4 a; };\n"


@pytest.mark.parametrize("call", ["lint", "compare", "vertex_buffer", "validate"])
def test_a_path_where_a_shader_is_due_leads_to_load(call):
    with pytest.raises(shaderlayout.Error, match="`load` reads"):
        getattr(shaderlayout, call)("a.comp")


def test_text_where_a_path_is_due_leads_to_parse():
    with pytest.raises(shaderlayout.Error, match="`parse` reads"):
        shaderlayout.load(TEXT)


def test_a_block_where_a_file_is_due_is_named(tmp_path):
    (tmp_path / "a.comp").write_text(TEXT)
    outcome = run("save", tmp_path / "a.comp:B")
    assert outcome.status == 2 and "takes no `:B`" in outcome.err


def test_a_pattern_that_no_shell_expanded_is_expanded(tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ("a.comp", "deep/b.comp", "c.frag"):
        (tmp_path / name).write_text(TEXT)
    assert "in 2 files" in run("lint", tmp_path / "**/*.comp").out
    assert run("lint", tmp_path / "*.vert").status == 2


def test_glsl_with_a_flag_of_dxc_says_why_it_fails():
    with pytest.raises(shaderlayout.Error, match="drop DXC's flags"):
        shaderlayout.parse(TEXT, flags="-Zpr")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.comp").write_text("struct P { float x; }; buffer B { P p[]; }; void main() {}")
    (tmp_path / "a.hpp").write_text("#include <glm/glm.hpp>\n")
    (tmp_path / "gl.comp").write_text("layout(shared) buffer B { float x; }; void main() {}")
    return tmp_path


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("check a.hpp:P a.comp:P -DN=1", "the shader comes first"),
        ("compare a.comp --apis=metal", "`--apis` is a flag only of `lint`"),
        ("link .", "name a file in this folder"),
        ("generate a.comp --to c -o gen/a.h", "make the folder `gen`"),
        ("generate gl.comp --to c --opengl", "[driver-layout]"),
    ],
)
def test_a_mistaken_command_is_told_the_way_once(call, words, folder):
    outcome = run(*call.split())
    assert outcome.status == 2 and outcome.err.count(words) == 1


def test_a_name_that_the_compiler_stripped(folder):
    (folder / "b.comp").write_text(TEXT + "void main() { a = vec4(1); }")
    run_tool("glslc", "-O", "b.comp", "-o", "b.spv")
    for call in ("compare b.spv:B", "check b.spv:B a.comp"):
        message = run(*call.split()).err
        assert "names were stripped" in message and message.endswith("help: choose `#0`\n")


def test_python_takes_a_name_after_a_file_where_the_command_does(folder):
    assert shaderlayout.link("a.comp:main:compute").stages[0].stage == "compute"
    with pytest.raises(shaderlayout.Error, match="takes no `:B`"):
        shaderlayout.load("a.comp:B")
    with pytest.raises(shaderlayout.Error, match="each as an argument"):
        shaderlayout.link(["a.comp"])


@pytest.mark.parametrize("command", ["", "check", "lint"])
def test_a_suggested_command_keeps_a_path_as_one_word(command, folder):
    path = "my $(shaders); it's.comp"
    (folder / path).write_text("buffer B { float a; vec3 b; }; void main() {}")
    outcome = run(*command.split(), path)
    suggested = re.search("`(shaderlayout .*?)`", outcome.out + outcome.err)
    assert shlex.split(suggested[1])[2].removesuffix(":B") == path
