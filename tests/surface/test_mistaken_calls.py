"""What works in one command or call is tried in the others."""

import pytest

import shaderlayout
from support.command import shaderlayout as run

TEXT = "#version 450\nlayout(binding = 0) buffer B { vec4 a; };\n"


@pytest.mark.parametrize("call", ["lint", "compare", "vertex_buffer"])
def test_a_path_where_a_shader_is_due_leads_to_load(call):
    with pytest.raises(shaderlayout.Error, match="`load` reads"):
        getattr(shaderlayout, call)("a.comp")


def test_text_where_a_path_is_due_leads_to_parse():
    with pytest.raises(shaderlayout.Error, match="`parse` reads"):
        shaderlayout.load(TEXT)


def test_a_block_where_a_file_is_due_is_named(tmp_path):
    (tmp_path / "a.comp").write_text(TEXT)
    outcome = run("show", tmp_path / "a.comp:B")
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
