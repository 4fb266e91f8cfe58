"""What holds in one command holds in the others."""

import pytest

import shaderlayout as library
from shaderlayout.cli.main import COMMANDS
from support.command import shaderlayout

SHADER = '#include "a.h"\nbuffer B { bool a; };\nvoid main() {}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / "a.comp").write_text(SHADER)
    (tmp_path / "a.h").write_text("// header\n")
    (tmp_path / "a.vert").write_text("layout(location = 0) out vec2 uv; void main() {}")
    (tmp_path / "a.frag").write_text("void main() {}")
    return tmp_path


@pytest.mark.parametrize("output", ["a.comp", "a.h"])
@pytest.mark.parametrize("call", ["save", "generate --to c", "translate --to hlsl"])
def test_no_command_writes_over_what_it_read(call, output, folder):
    before = (folder / output).read_text()
    outcome = shaderlayout(*call.split(), "a.comp", "-o", output)
    assert outcome.status == 2 and outcome.err.startswith("error[output-is-input]")
    assert (folder / output).read_text() == before


@pytest.mark.parametrize("command", [name for name in COMMANDS if name not in ("init", "lsp")])
def test_a_wrong_value_has_a_code(command):
    outcome = shaderlayout(command, "a.comp", "--language", "cg")
    assert outcome.status == 2 and outcome.err.startswith("error[invalid-argument]")


def test_link_takes_the_flags_for_findings():
    call = ("link", "a.vert", "a.frag")
    assert shaderlayout(*call).status == 0
    assert shaderlayout(*call, "--strict").status == 1
    assert shaderlayout(*call, "--strict", "--json").json["ok"] is False
    quiet = shaderlayout(*call, "--strict", "--ignore", "unread-output")
    assert (quiet.status, quiet.err) == (0, "")
    assert shaderlayout(*call, "--format", "github").out.startswith("::warning file=a.vert,line=1")
    (run,) = shaderlayout(*call, "--format", "sarif").json["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["unread-output"]


def test_lint_takes_one_code_as_a_string():
    shader = library.load("a.comp")
    assert "bool-in-buffer" in [each.code for each in library.lint(shader)]
    assert library.lint(shader, ignore="bool-in-buffer") == []


@pytest.mark.parametrize("call", ["lint a.comp", "check a.comp a.comp", "link a.vert a.frag"])
def test_a_misspelt_code_is_refused_as_a_flag(call):
    outcome = shaderlayout(*call.split(), "--ignore", "sparse-array,bool-in-bufer")
    assert outcome.status == 2 and "did you mean `bool-in-buffer`" in outcome.err


@pytest.mark.parametrize("table", ["", "[lint]", '[[check]]\nshader = "a.comp"\nhost = "a.comp"'])
def test_a_misspelt_code_is_refused_in_the_configuration(table, folder):
    (folder / "shaderlayout.toml").write_text(f'{table}\nignore = ["bool-in-bufer"]\n')
    outcome = shaderlayout("lint", "a.comp")
    assert outcome.status == 2 and "did you mean `bool-in-buffer`" in outcome.err
    assert f"shaderlayout.toml:{table.count(chr(10)) + 2}" in outcome.err


@pytest.mark.parametrize(("call", "sides"), [("lint", 1), ("check", 2), ("assert_matches", 2)])
def test_a_misspelt_code_is_refused_in_python(call, sides):
    with pytest.raises(library.Error, match="did you mean `bool-in-buffer`"):
        getattr(library, call)(*[library.load("a.comp")] * sides, ignore=["bool-in-bufer"])


def test_assert_matches_adds_its_arguments_to_the_configuration_as_the_command_does(folder):
    (folder / "n.comp").write_text("buffer B { float a[N]; float b[M]; };")
    pair = '[[check]]\nshader = "n.comp"\nhost = "m.comp"'
    (folder / "m.comp").write_text("buffer B { float a[2]; float b[3]; };")
    (folder / "shaderlayout.toml").write_text(f'shader-flags = "-DN=2"\n{pair}')
    library.assert_matches(flags="-DM=3")
    library.assert_matches("n.comp", "m.comp", config="shaderlayout.toml", flags="-DM=3")
    with pytest.raises(AssertionError):
        library.assert_matches(flags="-DM=4")


def test_show_takes_a_block_as_the_other_commands_do(folder):
    text = "uniform U { int u; } u; buffer B { int b; }; uniform sampler2D s; void main() {}"
    (folder / "two.frag").write_text(f"#version 450\n{text}")
    one, whole = shaderlayout("show", "two.frag:u", "two.frag", "--json").json["files"]
    assert one == whole | {"blocks": whole["blocks"][:1], "resources": [], "entry_points": []}
    missing = shaderlayout("show", "two.frag:C")
    assert missing.status == 2 and missing.err == shaderlayout("compare", "two.frag:C").err
