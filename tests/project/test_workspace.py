"""The workspace: unsaved text, caches, and constants that several inputs share."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from shaderlayout import Error
from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.project.checking import check_pairs
from shaderlayout.project.config import configured_pairs
from shaderlayout.project.pairs import FileTarget, Pair
from shaderlayout.project.stages import link_requests, stage_request
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import make_options
from shaderlayout.system.text_files import decode

BLOCK = "#version 450\nlayout(binding = 0) buffer B {{ {} }};\nvoid main() {{}}\n"
INCLUDER = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/count.glsl"
layout(binding = 0) buffer B { float a[COUNT]; };
void main() {}
"""
WITH_CONSTANT = """#version 450
layout(constant_id = 0) const int TAPS = 1;
layout(binding = 0) buffer B { float a[TAPS]; };
void main() {}
"""


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    Path("plain.comp").write_text(BLOCK.format("float a;"))
    Path("host.py").write_text("B = [('a', 'f4')]")


def run(*words, stdin=""):
    line = [sys.executable, "-m", "shaderlayout", *words]
    return subprocess.run(line, input=stdin, capture_output=True, text=True)


def test_unsaved_text_replaces_a_shader_under_any_spelling_of_its_path():
    workspace = Workspace(overlays={os.path.abspath("plain.comp"): BLOCK.format("vec4 a;")})
    assert workspace.shader("./plain.comp").block().size == 16
    assert Workspace().shader("plain.comp").block().size == 4


@pytest.mark.parametrize("is_on_disk", [True, False])
def test_an_include_sees_unsaved_text(is_on_disk):
    Path("a.comp").write_text(INCLUDER)
    if is_on_disk:
        Path("common").mkdir()
        Path("common/count.glsl").write_text("#define COUNT 1\n")
    workspace = Workspace(overlays={"common/count.glsl": "#define COUNT 7\n"})
    assert workspace.shader("a.comp").block().size == 28
    assert workspace.translate("a.comp", "hlsl").includes == (os.path.join("common", "count.glsl"),)


def test_a_file_that_was_never_saved_can_be_checked_and_linked():
    workspace = Workspace(
        overlays={
            "new.comp": BLOCK.format("float a;"),
            "shaderlayout.toml": '[[check]]\nshader = "new.comp:B"\nhost = "host.py"',
        }
    )
    assert [each.ok for each in check_pairs(workspace, configured_pairs(workspace))] == [True]
    assert link_requests(workspace, [stage_request(workspace, "new.comp:main")]).ok


def test_a_host_is_read_from_its_unsaved_text():
    pairs = [Pair(shader=FileTarget("plain.comp"), host=FileTarget("host.py"))]
    assert check_pairs(Workspace(), pairs)[0].ok
    assert not check_pairs(Workspace(overlays={"host.py": "B = [('a', 'i4')]"}), pairs)[0].ok


@pytest.mark.parametrize("is_on_disk", [False, True])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("host.h", "struct B { float a; };"),
        ("host.rs", "#[repr(C)] struct B { a: f32 }"),
        ("host.cs", "struct B { float a; }"),
    ],
)
def test_each_source_reader_sees_unsaved_text(name, text, is_on_disk):
    if is_on_disk:
        Path(name).write_text(text.replace("B", "Old"))
    workspace = Workspace(overlays={name: text})
    pair = Pair(shader=FileTarget("plain.comp"), host=FileTarget(name))
    assert check_pairs(workspace, [pair])[0].ok
    assert [each.name for each in workspace.hosts.structs(name, Toolchain())] == ["B"]


def test_a_shader_is_read_once_for_each_set_of_options():
    workspace = Workspace()
    first = workspace.shader("plain.comp")
    assert workspace.shader("plain.comp", make_options()) is first
    assert workspace.shader("plain.comp", make_options(rules="std140")) is not first


def test_a_workspace_crosses_to_another_process_with_its_text_and_options():
    workspace = Workspace(make_options(constants={"TAPS": 3}), {"new.comp": WITH_CONSTANT})
    workspace.shader("new.comp")
    assert pickle.loads(pickle.dumps(workspace)).shader("new.comp").block().size == 12


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_each_unicode_encoding_gives_the_same_text(encoding):
    assert decode("#version 450 // 光".encode(encoding)) == "#version 450 // 光"


def test_a_constant_that_only_standard_input_has_is_known():
    words = ["show", "plain.comp", "-", "--stage", "compute", "--constant"]
    shown = run(*words, "TAPS=5", stdin=WITH_CONSTANT)
    assert (shown.returncode, shown.stderr) == (0, "") and "float[5]" in shown.stdout
    assert "unknown-constant" in run(*words, "TAPZ=5", stdin=WITH_CONSTANT).stderr


@pytest.mark.parametrize(("name", "is_known"), [("TAPS", True), ("TAPZ", False)])
def test_check_finds_a_configured_constant_among_the_lint_files_or_refuses_it(name, is_known):
    Path("blur.comp").write_text(WITH_CONSTANT)
    Path("shaderlayout.toml").write_text(
        f'constants = {{ {name} = 5 }}\n[lint]\nfiles = ["*.comp"]\n'
        '[[check]]\nshader = "plain.comp"\nhost = "host.py"\n'
    )
    workspace = Workspace()
    [outcome] = check_pairs(workspace, configured_pairs(workspace))
    if is_known:
        assert outcome.ok
    else:
        assert isinstance(outcome, Error) and outcome.code == "unknown-constant"


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_showing_a_shader_imports_nothing_that_it_does_not_need(flags):
    program = (
        "import sys; from shaderlayout.cli.main import main\n"
        "main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    )
    line = [sys.executable, "-c", program, "show", "plain.comp", *flags]
    imported = set(subprocess.run(line, capture_output=True, text=True, check=True).stderr.split())
    assert "shaderlayout.readers.glsl.reader" in imported
    generators = ("codegen.plan", "codegen.registry", "codegen.spirv", "codegen.targets")
    ours = (
        *generators,
        "analysis",
        "buffers",
        "hosts",
        "translate",
        "readers.hlsl",
        "readers.wgsl",
    )
    libraries = ("numpy", "rich", "elftools", "clang", "tree_sitter", "multiprocessing")
    assert not imported & {*libraries, *(f"shaderlayout.{name}" for name in ours)}


def test_packing_imports_no_host_reader():
    program = (
        "import sys, shaderlayout\n"
        "shader = shaderlayout.parse('#version 450\\nbuffer B { int a; };', language='glsl')\n"
        "shader.block().pack({'a': 1}); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    imported = set(done.stdout.decode().split())
    assert "shaderlayout.buffers" in imported
    assert not imported & {"shaderlayout.hosts", "clang", "tree_sitter", "elftools"}
