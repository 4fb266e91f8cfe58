"""The command, and its place in a build."""

import os
import shutil
import subprocess
import sys

import pytest

from support.command import shaderlayout
from support.tools import ROOT, need_tool, run_tool

SHADER = """#version 460
#include "light #1 $x.glsl"
layout(binding = 0) uniform Scene { Light sun; };
layout(binding = 1) uniform Fog { float density; };
"""
HEADER = "light #1 $x.glsl"
LONG_AGO = 1_000_000_000


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / "lit.frag").write_text(SHADER)
    (tmp_path / HEADER).write_text("struct Light { vec3 color; float k[2]; };")
    return tmp_path


def generate(*words):
    return shaderlayout("generate", *words)


def test_one_block_under_other_rules():
    text = generate("lit.frag:Scene", "--to", "c", "--rules", "scalar").out
    assert "#define SCENE_SIZE 20" in text
    assert "Fog" not in text
    assert "did you mean `Scene`" in generate("lit.frag:Scen", "--to", "c").err


def test_the_output_is_the_same_from_anywhere(project):
    command = [sys.executable, "-m", "shaderlayout", "generate", project, "--to", "cpp"]
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    elsewhere = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True)
    assert elsewhere.stdout == generate(".", "--to", "cpp").data


def test_an_unchanged_file_keeps_its_time():
    assert generate("lit.frag", "--to", "rust", "-o", "out.rs") == (0, b"", "")
    os.utime("out.rs", (LONG_AGO, LONG_AGO))
    generate("lit.frag", "--to", "rust", "-o", "out.rs")
    assert os.path.getmtime("out.rs") == LONG_AGO


@pytest.mark.parametrize("members", ["double d;", "float"])
def test_a_failure_leaves_the_old_file(project, members):
    (project / "bad.frag").write_text(f"#version 460\nuniform Bad {{ {members} }};")
    (project / "out.wgsl").write_text("old")
    outcome = generate("lit.frag", "bad.frag", "--to", "wgsl", "-o", "out.wgsl", "--depfile", "d")
    assert (outcome.status, (project / "out.wgsl").read_text()) == (2, "old")
    assert "bad.frag:2" in outcome.err
    assert not (project / "d").exists()


def test_an_input_is_never_overwritten(project):
    before = (project / HEADER).read_text()
    assert generate("lit.frag", "--to", "glsl", "-o", HEADER).status == 2
    assert (project / HEADER).read_text() == before


def test_a_folder_may_hold_its_own_output(project):
    words = (".", "--to", "wgsl", "-o", "out.wgsl", "--depfile", "out.d")
    assert generate(*words).status == 0
    written = [(project / name).read_text() for name in ("out.wgsl", "out.d")]
    assert generate(*words).status == generate(*words, "--check").status == 0
    assert [(project / name).read_text() for name in ("out.wgsl", "out.d")] == written
    (project / "out.wgsl").write_text("struct Mine { f: f32 }")
    assert "output-is-input" in generate(*words).err


def test_check(project):
    words = ("lit.frag", "--to", "python", "-o", "out.py")
    assert generate(*words, "--check").status == 1
    assert not (project / "out.py").exists()
    generate(*words)
    assert generate(*words, "--check") == (0, b"", "")
    (project / HEADER).write_text("struct Light { vec4 color; };")
    stale = generate(*words, "--check")
    assert stale.status == 1
    assert "stale-output" in stale.err


@pytest.mark.parametrize(
    "words",
    [
        ("--check",),
        ("--depfile", "d"),
        ("-o", "d", "--depfile", "d"),
        ("--type", "vec3"),
        ("--bytemuck",),
    ],
)
def test_wrong_calls(words):
    assert generate("lit.frag", "--to", "c", *words)[:2] == (2, b"")


def test_spirv():
    assert generate("lit.frag", "--to", "spirv", "-o", "lit.spv").status == 0
    run_tool("spirv-val", "lit.spv")
    assert "OpMemberDecorate" in generate("lit.frag", "--to", "spirv-text").out


COMMAND = f'"{sys.executable}" -m shaderlayout generate lit.frag --to c -o out.h --depfile out.d'
BUILD_FILES = {
    "make": ("Makefile", f"out.h:\n\t{COMMAND}\n-include out.d\n"),
    "ninja": (
        "build.ninja",
        f"rule g\n  command = {COMMAND}\n  depfile = out.d\n  restat = 1\nbuild out.h: g\n",
    ),
}


@pytest.mark.parametrize("tool", BUILD_FILES)
def test_a_build_runs_again_when_an_include_changes(project, tool):
    need_tool(tool)
    name, text = BUILD_FILES[tool]
    (project / name).write_text(text)
    assert "shaderlayout generate" in run_tool(tool).stdout
    assert "shaderlayout generate" not in run_tool(tool).stdout
    (project / HEADER).write_text("struct Light { vec4 hue; };")
    later = os.path.getmtime("out.h") + 5
    os.utime(HEADER, (later, later))
    run_tool(tool)
    assert "hue" in (project / "out.h").read_text()


def test_the_cmake_example(project):
    if not os.path.isdir("/usr/include/glm"):
        pytest.skip("needs GLM")
    need_tool("ninja")
    shutil.copytree(ROOT / "examples/generate", "source")
    program = f"-DSHADERLAYOUT={sys.executable};-m;shaderlayout"
    run_tool("cmake", "-GNinja", "-Ssource", "-Bbuild", program)
    run_tool("cmake", "--build", "build")
    assert run_tool("build/glow").stdout == "112 bytes to binding 0, 3216 to binding 1\n"
    assert "no work to do" in run_tool("ninja", "-nCbuild").stdout
    later = os.path.getmtime("build/glow") + 5
    os.utime("source/light.glsl", (later, later))
    assert "Generating layouts.hpp" in run_tool("ninja", "-nCbuild").stdout
