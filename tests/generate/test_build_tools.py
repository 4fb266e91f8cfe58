"""Make, Ninja and rustfmt take generated files as they are meant."""

import os
import string

import pytest

from generate.cases import random_blocks
from shaderlayout import Error, generate, parse
from shaderlayout.codegen.depfile import depfile
from support.tools import run_tool

ODD_PATHS = [
    *(form.format(each) for each in string.punctuation.replace("/", " ") + "é" for form in
      ("{}a/b", "a{}b/c", "a/b{}")),
    *("a\\ b", "a\\#b", "a  b", "x (86)/a", "lib(a)", "[ab]", "~/a", "./~/a", "$(x)/a", "a: b"),
    *(".IGNORE", ".hidden", "include", "define", "export", "endif", "-lm"),
]  # fmt: skip


def accepted_paths():
    for path in ODD_PATHS:
        try:
            depfile("out", [path])
        except Error as error:
            assert path in str(error)
        else:
            yield path


def test_usual_paths_are_accepted():
    usual = {"a b/c", "a#b/c", "a$b/c", "a:b/c", "aéb/c", "a+b/c", "a@b/c", "a~b/c", "x (86)/a"}
    assert usual <= set(accepted_paths())


def remade(tool):
    """The numbers of the outputs that a run of the tool makes."""
    lines = run_tool(tool).stdout.splitlines()
    return {int(line.split()[1]) for line in lines if line.startswith("made ")}


@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_a_path_in_a_depfile_is_read_as_that_path(tmp_path, tool):
    paths = list(accepted_paths())
    numbers = range(len(paths))
    makefile = ["all: " + " ".join(f"out{n}" for n in numbers)]
    ninja = ["rule g\n  command = touch $out; echo made $n\n  depfile = $out.d"]
    for n, path in enumerate(paths):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).touch()
        (tmp_path / f"out{n}.d").write_text(depfile(f"out{n}", [path]), encoding="utf-8")
        makefile.append(f"out{n}:\n\t@touch $@; echo made {n}\n-include out{n}.d")
        ninja.append(f"build out{n}: g\n  n = {n}")
    (tmp_path / "Makefile").write_text("\n".join(makefile) + "\n")
    (tmp_path / "build.ninja").write_text("\n".join(ninja) + "\n")
    assert remade(tool) == set(numbers)
    assert [paths[n] for n in remade(tool)] == []
    later = os.path.getmtime("out0") + 100
    for path in paths[::2]:
        os.utime(path, (later, later))
    assert remade(tool) == set(numbers[::2])
    for path in paths:
        os.remove(path)
    assert remade(tool) == set(numbers)


def blocks_with_names_of_every_length():
    for length in range(1, 130, 7):
        name = "n" * length
        members = f"float {name}; vec3 {name}v[2]; mat3 {name}m; vec2 {name}r[];"
        yield parse(f"layout(std140, binding = 0) buffer B{name} {{ {members} }};", language="glsl")
        yield parse(
            f"struct S{name} {{ uint {name} : 3; }};"
            f"cbuffer C{name} {{ S{name} s; float a[2]; float b; }};",
            language="hlsl",
        )


@pytest.mark.parametrize("bytemuck", [False, True, "derive"])
@pytest.mark.parametrize(
    "style", ["edition=2021", "edition=2024", "edition=2021,hard_tabs=true,max_width=70"]
)
def test_rustfmt_leaves_rust_alone(tmp_path, bytemuck, style):
    sources = [*random_blocks(), *blocks_with_names_of_every_length()]
    types = {"vec2": "some::" + "long::" * 20 + "Vec2"}
    (tmp_path / "all.rs").write_text(generate(sources, "rust", bytemuck=bytemuck, types=types))
    (tmp_path / "none.rs").write_text(generate(parse("", language="wgsl"), "rust"))
    run_tool("rustfmt", "--check", "--config", style, "all.rs", "none.rs", cwd=tmp_path)
