"""`init`, the pairs that a configuration adds, forbids and expects, and the baseline."""

import os
from pathlib import Path

import pytest

from shaderlayout import Error, assert_matches
from support.command import shaderlayout

SHADER = """#version 450
layout(binding = 0) uniform Fog { float density; vec3 tint; };
void main() {}
"""
RIGHT = "struct Fog { float density; alignas(16) float tint[3]; };\n"
WRONG = "struct Fog { float density; float tint[3]; };\n"
LONELY = "#version 450\nlayout(binding = 0) uniform Taps { vec4 weights; };\nvoid main() {}\n"
BASELINE = Path("shaderlayout-baseline.json")


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    write({"fog/fog.frag": SHADER, "fog/fog.hpp": RIGHT})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def check(*words):
    """The status, and the codes of what is said about the project as a whole."""
    outcome = shaderlayout("check", "--json", *words)
    return outcome.status, [each["code"] for each in outcome.json["diagnostics"]]


def test_after_init_the_project_passes_from_any_folder(monkeypatch):
    write({"blur/blur.frag": LONELY})
    assert "with 1 pair and 1 block with no host" in shaderlayout("init").out
    text = Path("shaderlayout.toml").read_text("utf-8")
    assert '{ shader = "fog/fog.frag:Fog", host = "fog/fog.hpp:Fog" }' in text
    assert check() == check(".") == check(os.getcwd()) == (0, [])
    monkeypatch.chdir("blur")
    assert check() == (0, [])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"blur/blur.frag": LONELY}, (1, ["missing-host"])),
        ({"fog/fog.hpp": ""}, (1, ["missing-pair"])),
        ({"fog/fog.frag": "void main() {}"}, (1, ["missing-pair"])),
        ({"fog/fog.frag": "uniform {{"}, (1, ["missing-pair"])),
        ({"fog/fog.hpp": RIGHT.replace("float density", "Absent density")}, (1, ["missing-pair"])),
        ({"fog/fog.hpp": WRONG}, (1, [])),
        ({"fog/fog.hpp": f"\n\n{RIGHT}", "new/a.frag": SHADER, "new/a.hpp": RIGHT}, (0, [])),
    ],
)
def test_changes_after_init(files, expected):
    write({"sky/sky.frag": LONELY.replace("weights", "zenith").replace("Taps", "Sky")})
    write({"sky/sky.hpp": "struct Sky { float zenith[4]; };"})
    assert shaderlayout("init").status == 0
    write(files)
    assert check() == expected


def test_a_block_that_gains_a_host_makes_its_entry_stale():
    write({"blur/blur.frag": LONELY})
    shaderlayout("init")
    write({"blur/blur.hpp": "struct Taps { float weights[4]; };"})
    assert check() == (0, ["stale-entry"])
    assert check("--strict")[0] == 1


@pytest.mark.parametrize(
    ("name", "text"), [("shaderlayout.toml", ""), ("pyproject.toml", "[tool.shaderlayout]\n")]
)
def test_init_replaces_and_hides_no_configuration(name, text):
    write({name: text})
    assert shaderlayout("init").status == shaderlayout("init", "fog").status == 2
    assert [str(each) for each in Path().rglob("*.toml")] == [name]
    assert Path(name).read_text() == text
    write({name: text + shaderlayout("init", "--print").out, "blur/blur.frag": LONELY})
    assert check() == (1, ["missing-host"])


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_stay_text():
    folder = 'a "b" \\ é\x7f\n[lint] #😀'
    os.rename("fog", folder)
    os.remove(f"{folder}/fog.hpp")
    host = "#[repr(C)] struct Fog { density: f32, pad: [f32; 3], tint: [f32; 3] }"
    write({f"{folder}/x:y.frag": LONELY, f"{folder}/fog.rs": host})
    assert shaderlayout("init").status == 0
    assert check() == (0, [])


def test_a_forbidden_pair_leaves_its_block_without_a_host():
    write({"fog/fog.hpp": WRONG, "b/fog.frag": SHADER, "b/fog.hpp": RIGHT})
    assert check(".")[0] == 1
    write({"shaderlayout.toml": '[[forbid]]\nshader = "fog"\nhost = "**/*.hpp:Fog"'})
    outcome = shaderlayout("check", "--json")
    assert outcome.status == 0
    assert [each["path"] for each in outcome.json["unpaired"]] == ["fog/fog.frag"]


@pytest.mark.parametrize(
    ("name", "expected"), [("Fog", "Mist"), ("a::Fog", "Mist"), ("b::Fog", "a::Fog")]
)
def test_a_forbidden_host_gives_way_to_the_next_best(name, expected):
    write({"fog/fog.hpp": f"namespace a {{ {WRONG} }}\n{RIGHT.replace('Fog', 'Mist')}"})
    write({"shaderlayout.toml": f'[[forbid]]\nhost = "fog/fog.hpp:{name}"'})
    (pair,) = shaderlayout("check", "--json").json["pairs"]
    assert pair["host"]["name"] == expected


def test_assert_matches_agrees_with_the_command():
    assert_matches()
    shaderlayout("init")
    write({"fog/fog.hpp": WRONG})
    with pytest.raises(AssertionError, match="layout-mismatch"):
        assert_matches()
    shaderlayout("check", "--update-baseline")
    assert_matches()
    write({"blur/blur.frag": LONELY})
    with pytest.raises(AssertionError, match="missing-host"):
        assert_matches()
    assert_matches(ignore=["missing-host"])
    os.remove("fog/fog.hpp")
    with pytest.raises(Error, match="nothing to check"):
        assert_matches()


def test_assert_matches_applies_the_baseline_to_listed_pairs():
    write({"fog/fog.hpp": WRONG})
    write({"shaderlayout.toml": '[[check]]\nshader = "fog/fog.frag"\nhost = "fog/fog.hpp:Fog"'})
    with pytest.raises(AssertionError, match="layout-mismatch"):
        assert_matches()
    shaderlayout("check", "--update-baseline")
    assert_matches()


def test_a_listed_pair_gives_a_block_its_host_and_must_be_readable():
    settings = '[[check]]\nshader = "blur/blur.frag"\nhost = "k.hpp:Kernel"\n'
    settings += '[[check]]\nshader = "fog/fog.frag:Fog"\nhost = "fog/fog.hpp:Fog"\n'
    write({"shaderlayout.toml": settings, "blur/blur.frag": LONELY})
    write({"k.hpp": "struct Kernel { float k[4]; };"})
    found = shaderlayout("check", ".", "--json").json
    assert found["ok"] and not found["unpaired"]
    assert [each["paired_by"] for each in found["pairs"]] == ["configuration"] * 2
    os.remove("k.hpp")
    assert check(".")[0] == 2
    assert check("fog")[0] == 0


def test_a_search_uses_the_configured_settings():
    settings = '[[settings]]\nfiles = ["fog"]\nshader-flags = "-DT=vec3"\nhost-flags = "-Iinc"'
    write({"shaderlayout.toml": settings, "fog/fog.frag": SHADER.replace("vec3", "T")})
    write({"fog/fog.hpp": '#include "n.h"\n' + RIGHT.replace("3", "N")})
    write({"inc/n.h": "#define N 3", "fog/other/n.h": "#define N 1"})
    assert check(".") == (0, [])


def test_a_search_reads_a_folder_under_its_permutations():
    write({"fog/fog.frag": SHADER.replace("vec3", "T")})
    for types, status in (("vec3", 0), ("{vec3,ivec3}", 1)):
        write({"shaderlayout.toml": f'[[settings]]\nfiles = ["fog"]\npermutations = ["T={types}"]'})
        assert check() == (status, [])


@pytest.mark.parametrize("settings", [None, '[[check]]\nshader="fog/fog.frag"\nhost="fog/fog.hpp"'])
def test_accepted_findings_survive_line_shifts_and_go_stale(settings, monkeypatch):
    write({"fog/fog.hpp": WRONG, **({"shaderlayout.toml": settings} if settings else {})})
    assert shaderlayout("check").status == 1
    assert check("--update-baseline") == (0, [])
    write({"fog/fog.hpp": f"// Fog.\n\n{WRONG}", "fog/fog.frag": SHADER.replace(";", ";\n")})
    assert "0 pairs match, 0 differ, 1 accepted" in shaderlayout("check").out
    monkeypatch.chdir("fog")
    assert check("--strict") == (0, [])
    write({"fog.hpp": RIGHT})
    status, found = check()
    assert (status, set(found)) == (0, {"stale-entry"})
    assert check("--update-baseline") == check() == (0, [])


@pytest.mark.parametrize(
    "files",
    [
        {"fog/fog.hpp": WRONG.replace("float density", "int density")},
        {"fog/fog.hpp": WRONG.replace("float tint", "alignas(8) float tint")},
        {"fog/fog.hpp": WRONG.replace("float tint", "int tint")},
        {"new/fog.frag": SHADER, "new/fog.hpp": WRONG},
    ],
)
def test_an_accepted_finding_hides_no_other(files):
    write({"fog/fog.hpp": WRONG})
    assert check("--update-baseline")[0] == 0
    write(files)
    assert check()[0] == 1


def test_an_accepted_finding_hides_none_in_another_configuration():
    host = "struct Fog {\n#if A\npublic float density;\n#else\npublic float density;\n#endif\n"
    host += "public System.Numerics.Vector3 tint; }"
    settings = '[[check]]\nshader = "fog/fog.frag"\nhost = "Fog.cs"'
    for changed in ("#if A\npublic ", "#else\npublic "):
        write({"shaderlayout.toml": settings, "Fog.cs": host})
        assert check("--update-baseline")[0] == 0
        write({"Fog.cs": host.replace(f"{changed}float", f"{changed}int")})
        assert check()[0] == 1


def test_updating_one_folder_keeps_the_entries_of_others():
    write({"fog/fog.hpp": WRONG, "b/fog.frag": SHADER, "b/fog.hpp": WRONG})
    check("--update-baseline")
    write({"b/fog.hpp": RIGHT})
    assert check("fog") == check("b", "--update-baseline") == check() == (0, [])
    assert "fog/fog.hpp" in BASELINE.read_text() and "b/fog.hpp" not in BASELINE.read_text()


@pytest.mark.parametrize("text", ["<<<<<<< ours", "[]", '{"accepted": [{"code": 1}]}'])
def test_a_damaged_baseline_is_an_error_and_is_kept(text):
    BASELINE.write_text(text)
    for flags in ([], ["--update-baseline"]):
        outcome = shaderlayout("check", *flags)
        assert outcome.status == 2 and "invalid-baseline" in outcome.err
    assert BASELINE.read_text() == text
