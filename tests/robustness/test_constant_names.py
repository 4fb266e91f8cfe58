"""A value for a constant that no shader of the run has is an error."""

import pytest

import shaderlayout
from support.command import shaderlayout as command

BLOCK = "layout(std430, binding = 0) buffer B { float a; };"
PAIRS = "".join(f'[[check]]\nshader = "{name}.comp:B"\nhost = "b.comp:B"\n' for name in "ab")


@pytest.fixture(autouse=True)
def shaders(tmp_path):
    constant = "layout(constant_id = 3) const int COUNT = 1;"
    (tmp_path / "a.comp").write_text(f"#version 450\n{constant}{BLOCK} void main() {{}}")
    (tmp_path / "b.comp").write_text(f"#version 450\n{BLOCK} void main() {{}}")
    (tmp_path / "shaderlayout.toml").write_text(PAIRS)


@pytest.mark.parametrize(
    "words",
    [
        "show a.comp",
        "show b.comp a.comp:B",
        "lint .",
        "generate b.comp a.comp --to c",
        "translate a.comp --to hlsl",
        "check a.comp:B b.comp:B",
        "check",
    ],
)
def test_one_shader_of_the_run_must_have_it(words):
    for name in ("COUNT", "3"):
        assert command(*words.split(), "--constant", f"{name}=2").status == 0
    done = command(*words.split(), "--constant", "CUONT=2")
    assert (done.status, "unknown-constant" in done.out + done.err) == (2, True)


def test_load_refuses_it():
    with pytest.raises(shaderlayout.Error, match="unknown-constant"):
        shaderlayout.load("b.comp", constants={"COUNT": 2})


@pytest.mark.parametrize(("name", "status"), [("COUNT", 0), ("CUONT", 2)])
def test_a_configured_constant_is_for_any_shader_of_the_configuration(tmp_path, name, status):
    configuration = tmp_path / "shaderlayout.toml"
    configuration.write_text(f"constants = {{ {name} = 2 }}\n{PAIRS}")
    assert command("check").status == status
    assert command("check", "b.comp:B", "b.comp:B").status == 0
    configuration.write_text(f'constants = {{ {name} = 2 }}\n{PAIRS}[lint]\nfiles = ["b.comp"]')
    assert command("lint").status == status
