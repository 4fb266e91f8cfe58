"""The walk over a project, with git as the judge of what is ignored."""

import os
import shutil
import subprocess

import pytest

from shaderlayout.project.discovery.files import find_files
from shaderlayout.system.paths import portable


@pytest.fixture
def write(tmp_path):

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


def shaders(root="."):
    return sorted(map(portable, find_files(root).shaders))


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("root", [".", "a"])
def test_ignores_what_git_ignores(write, root):
    subprocess.run(["git", "init", "-q"], check=True)
    names = "x.frag x.gen.frag keep.gen.frag top.frag mine.frag out/x.frag Tmp/x.frag".split()
    write({f"{folder}{name}": "" for folder in ("", "a/", "a/b/", "c/") for name in names})
    write(
        {
            ".gitignore": "*.gen.frag\n!keep.gen.frag\n/top.frag\nout/\n!out/x.frag\n[Tt]mp\n!\n\\",
            "a/.gitignore": "!x.gen.frag\r\n/x.frag\r\n!out/\r\n",
            "c/.gitignore": "*\n!mine.frag\n",
            ".git/info/exclude": "mine.frag\n",
        }
    )
    command = ["git", "-c", "core.ignoreCase=false", "ls-files", "-o", "--exclude-standard", root]
    listed = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert shaders(root) == sorted(name for name in listed if name.endswith(".frag"))


def test_a_folder_that_is_named_is_walked_although_ignored(write):
    write({".git/HEAD": "", ".gitignore": "out/\n", "out/a/x.frag": ""})
    assert shaders() == []
    assert shaders("out") == ["out/a/x.frag"]


def test_built_and_vendored_folders_are_left_out(write):
    marks = "b/CMakeCache.txt env/pyvenv.cfg Cargo.toml ProjectSettings/x clone/.git".split()
    left_out = "b env target Library node_modules third_party libs/sub clone bin/Debug".split()
    kept = ["bin", "build", "libs/own", "src/Library", "src/target"]
    write(dict.fromkeys([*marks, *(f"{each}/x.frag" for each in left_out + kept)], ""))
    write({".gitmodules": '[submodule "s"]\n\tpath = libs/sub\n'})
    assert shaders() == [f"{each}/x.frag" for each in kept]
    assert os.path.join("third_party", "x.frag") in find_files(".").includable


def test_a_copy_of_a_library_is_left_out_but_not_the_projects_own_folder_of_that_name(write):
    write(dict.fromkeys(["Assimp/LICENSE", "src/imgui-1.90/imgui.h", "demos/imgui/imgui.cpp"], ""))
    write({f"{each}/x.frag": "" for each in ("Assimp", "src/imgui-1.90", "demos/imgui")})
    assert shaders() == ["demos/imgui/x.frag"]


def test_a_binary_in_another_folder_is_its_only_sources(write):
    sources = ["src/a.vert", "src/b.comp.glsl", "src/c.frag.hlsl", "src/d.frag", "src/old/d.frag"]
    binaries = ["bin/a_vert.spv", "bin/b_comp.spv", "bin/c.frag.spv", "bin/d.frag.spv"]
    write(dict.fromkeys([*sources, *binaries, "bin/frag.spv"], ""))
    assert shaders() == ["bin/frag.spv", *sources]
    compiled = [tuple(map(portable, each)) for each in find_files(".").compiled]
    assert sorted(compiled) == list(zip(sources, binaries, strict=False))[:3]


def test_a_binary_with_a_source_is_not_a_second_shader(write):
    sources = ["a.frag", "b.slang", "c.hlsl"]
    binaries = ["a.frag.spv", "b.vert.spv", "c_vs.spv", "spv/a.frag.spv", "alone.spv"]
    write(dict.fromkeys(sources + binaries, ""))
    assert shaders() == ["a.frag", "alone.spv", "b.slang", "c.hlsl"]
