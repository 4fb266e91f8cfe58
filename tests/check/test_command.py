"""The command: its text, formats, configuration and exit statuses."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import shaderlayout
from support.checking import need_glm, write
from support.command import shaderlayout as run
from support.tools import ROOT, need_tool, run_tool

SHADER = "#version 450\nlayout(std140) uniform Light {\n  vec3 position;\n  vec3 color;\n};\n"
WRONG = "struct Light {\n  float position[3];\n  float color[3];\n};\n"
RIGHT = "struct Right { float position[4], color[4]; };\n"


@pytest.fixture(autouse=True)
def files():
    need_tool("c++")
    write("lit.frag", SHADER)
    write("light.hpp", WRONG + RIGHT)


def test_text_shows_both_sides_the_rule_and_the_fix():
    outcome = run("check", "lit.frag:Light", "light.hpp", "--", "--target=arm64-apple-macos")
    assert outcome.status == 1
    assert outcome.out == (
        "error[layout-mismatch]: `Light::color` is at byte 12 on the host and at byte 16 in the "
        "shader\n"
        "  -->  light.hpp:3                   lit.frag:4 (std140)\n"
        "         0  float position[3]          0  vec3 position\n"
        "                                      12  (4 bytes of padding)\n"
        "        12  float color[3]  <--       16  vec3 color  <--\n"
        "                                      28  (4 bytes of padding)\n"
        "  note: in std140 `vec3` is aligned to 16, like a vector of 4, so it cannot start at byte "
        "12\n"
        "  help: declare `color` as `alignas(16) float color[3];`\n\n"
        "failed: light.hpp:Light differs from lit.frag:Light (Vulkan, std140); "
        "host: arm64-apple-macos\n"
    )


def test_json():
    document = run("check", "lit.frag", "light.hpp:Light", "--json").json
    [pair] = document["pairs"]
    [finding] = pair["diagnostics"]
    assert (document["ok"], pair["shader"]["size"], pair["host"]["size"]) == (False, 32, 24)
    assert finding["host"] == {
        "member": "color",
        "offset": 12,
        "size": 12,
        "path": "light.hpp",
        "line": 3,
    }
    assert (finding["shader"]["offset"], finding["shader"]["line"]) == (16, 4)


def test_sarif_and_github():
    shutil.move("light.hpp", "a, b%.hpp")
    words = ("check", "lit.frag", "a, b%.hpp:Light", "--format")
    [result] = run(*words, "sarif").json["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "a%2C%20b%25.hpp",
        3,
    )
    assert (
        result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "lit.frag"
    )
    [line] = run(*words, "github").out.splitlines()
    assert line.startswith("::error file=a%2C b%25.hpp,line=3,col=9,title=layout-mismatch::`Light")


def test_findings_can_be_silenced_or_made_strict():
    assert run("check", "lit.frag", "light.hpp:Light", "--ignore", "layout-mismatch").status == 0
    write(
        "quiet.hpp",
        WRONG.replace("color[3];", "color[3]; // shaderlayout: ignore[layout-mismatch]"),
    )
    assert run("check", "lit.frag", "quiet.hpp:Light").status == 0
    write("short.hpp", "struct S { float position[4], color[3]; };")
    assert run("check", "lit.frag", "short.hpp:S").status == 0
    assert run("check", "lit.frag", "short.hpp:S", "--strict").status == 1


@pytest.mark.parametrize(
    ("target", "text", "code", "detail"),
    [
        ("light.hpp:Ligth", None, "unknown-type", "did you mean `Light`"),
        ("other.hpp", "struct Other { int a; };", "unknown-type", "`Other`"),
        ("absent.h:S", None, "file-unreadable", "absent.h"),
        ("bad.hpp:S", "\nstruct S { vec3 a; };", "host-compile-error", "bad.hpp:2"),
        (
            "v.hpp:S",
            "struct B {int b;}; struct S : virtual B {};",
            "unsupported-host-type",
            "virtual",
        ),
        ("bad.py:S", "\n1 / 0", "host-import-error", "bad.py:2"),
        ("bad.py:S", "raise SystemExit(0)", "host-import-error", "SystemExit"),
        ("p.py:Lights", "import numpy\nLight = numpy.dtype('f4')", "unknown-type", "`Light`"),
        ("cut:S", "\x7fELF\x02\x01\x01", "invalid-debug-information", "cut"),
    ],
)
def test_bad_input_is_status_2_with_the_cause(target, text, code, detail):
    if text:
        write(target.partition(":")[0], text)
    outcome = run("check", "lit.frag", target)
    assert (outcome.status, outcome.out) == (2, "")
    assert f"error[{code}]" in outcome.err and detail in outcome.err


def test_the_sides_in_the_wrong_order():
    outcome = run("check", "light.hpp:Light", "lit.frag")
    assert outcome.status == 2 and "the shader comes first" in outcome.err


def test_a_stripped_program():
    run_tool("c++", "-s", write("main.cpp", WRONG + "Light l; int main() {}"), "-o", "main")
    outcome = run("check", "lit.frag", "main:Light", "--json")
    assert outcome.status == 2
    assert outcome.json["pairs"][0]["diagnostics"][0]["code"] == "no-debug-information"


def test_what_a_python_file_prints_stays_out_of_the_json():
    write("host.py", "print('hello')\nLight = [('position', 'f4', 4), ('color', 'f4', 4)]")
    assert run("check", "lit.frag:Light", "host.py", "--json").json["ok"]


CONFIGURATION = """
shader-flags = ["-Ishared", "-DCOUNT=2"]
host-flags = "-Iinclude -DREAL=float"

[[check]]
shader = "s.comp:A"
host = "host.hpp:A"

[[check]]
shader = "s.comp:B"
host = "host.hpp"
"""


def configure(name="shaderlayout.toml", text=CONFIGURATION):
    write("project/shared/a.glsl", "layout(std430) buffer A { float a[COUNT]; };")
    write("project/s.comp", '#version 450\n#include "a.glsl"\nlayout(std430) buffer B { int b; };')
    write("project/include/a.h", "struct A { REAL a[2]; };")
    write("project/host.hpp", "#include <a.h>\nstruct B { int b; };")
    return write(f"project/{name}", text)


def test_configured_pairs_need_no_compiler(monkeypatch):
    configure()
    monkeypatch.setenv("PATH", "")
    monkeypatch.chdir("project/shared")
    outcome = run("check")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (0, "2 of 2 pairs match")


def test_pyproject_and_assert_matches():
    text = "[tool.shaderlayout]" + CONFIGURATION.replace("[[check]]", "[[tool.shaderlayout.check]]")
    path = configure("pyproject.toml", text)
    shaderlayout.assert_matches(config=path)
    write(path, text.replace("=float", "=int"))
    with pytest.raises(AssertionError, match="type-mismatch"):
        shaderlayout.assert_matches(config=path)
    with pytest.raises(AssertionError, match="alignas"):
        shaderlayout.assert_matches("lit.frag", "light.hpp:Light")


def test_one_bad_pair_does_not_stop_the_others():
    path = configure(text=CONFIGURATION.replace('hpp:A"', 'hpp:Absent"'))
    outcome = run("check", "--config", path, "--json")
    assert (outcome.status, [pair["ok"] for pair in outcome.json["pairs"]]) == (2, [False, True])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "error[no-pairs]"),
        ("\n[[check]\n", "shaderlayout.toml:2"),
        ("\nhost_flags = []", "did you mean `host-flags`"),
        ("host-flags = [1]", "must be a list of strings"),
        ("[[check]]\nshader = 'a'", "has no `host`"),
        ("check = [1]", "must be a table"),
        ("rules = 'std141'", "did you mean `std140`"),
    ],
)
def test_a_bad_configuration(text, expected):
    write("shaderlayout.toml", text)
    outcome = run("check")
    assert outcome.status == 2 and expected in outcome.err


def test_the_cmake_example_fails_the_build_on_a_mismatch(monkeypatch):
    need_glm()
    shutil.copytree(ROOT / "examples/check", "example")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    run_tool("cmake", "-S", "example", "-B", "example/build")
    run_tool("cmake", "--build", "example/build", "--target", "check_layouts")
    header = Path("example/scene.h")
    header.write_text(header.read_text().replace("alignas(16) ", ""))
    done = run_tool("cmake", "--build", "example/build", "--target", "check_layouts", check=False)
    assert done.returncode and "layout-mismatch" in done.stdout


def test_the_hooks_run_commands_that_exist(monkeypatch):
    monkeypatch.chdir(Path(configure()).parent)
    entries = re.findall(
        r"entry: shaderlayout (\w+)", (ROOT / ".pre-commit-hooks.yaml").read_text()
    )
    assert entries == ["check", "lint"]
    assert (run("check").status, run("lint", "s.comp").status) == (0, 0)
