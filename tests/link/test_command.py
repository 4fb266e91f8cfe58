"""Naming stages, exit statuses and JSON."""

import pytest

from support.command import shaderlayout

WGSL = """
    @vertex fn fragment() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn lit() {}
    @fragment fn textured(@location(0) uv: vec2f) -> @location(0) vec4f { return uv.xyxy; }
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.wgsl").write_text(WGSL)
    (tmp_path / "a.mesh").write_text("#version 460\nvoid main() {}")
    (tmp_path / "a.glsl").write_text("#version 460\nvoid main() {}")


@pytest.mark.parametrize(
    ("stages", "names"),
    [
        (["a.wgsl:lit", "a.wgsl:vertex"], ["fragment", "lit"]),
        (["a.wgsl:fragment", "a.wgsl:lit:frag"], ["fragment", "lit"]),
        (["a.glsl:frag", "a.wgsl::vert"], ["fragment", "main"]),
    ],
)
def test_an_entry_point_is_named_by_name_stage_or_both(stages, names):
    outcome = shaderlayout("link", *stages, "--json")
    assert outcome.status == 0
    assert [each["entry_point"] for each in outcome.json["stages"]] == names
    assert [each["stage"] for each in outcome.json["stages"]] == ["vertex", "fragment"]
    assert outcome.json["tessellation"] is None


def test_glsl_that_meets_by_name_is_for_opengl(tmp_path):
    (tmp_path / "a.vs").write_text("#version 330\nout vec4 uv; void main() {}")
    (tmp_path / "a.fs").write_text("#version 330\nin vec2 uv; void main() { uv; }")
    results = [shaderlayout("link", "a.vs", "a.fs", "--json", *flag).json for flag in ([], ["-V"])]
    assert [(each["api"], each["ok"]) for each in results] == [("opengl", False), ("vulkan", True)]


def test_a_constant_need_be_in_one_stage_only(tmp_path):
    text = "#version 460\nlayout(constant_id = 0) const int N = 1; void main() {}"
    (tmp_path / "a.vert").write_text(text)
    values = ("--constant", "N=2", "--constant", "M=2")
    (found,) = shaderlayout("link", "a.vert", "a.wgsl:lit", "--json", *values).json["diagnostics"]
    assert (found["code"], "`M`" in found["message"]) == ("unknown-constant", True)


def test_a_failure_to_link_is_a_finding():
    outcome = shaderlayout("link", "a.wgsl:vertex", "a.wgsl:textured")
    assert outcome.status == 1
    assert "the stages do not fit: 1 error" in outcome.out
    assert "error[missing-output]: the fragment input `uv` (location 0)" in outcome.err
    result = shaderlayout("link", "a.wgsl:vertex", "a.wgsl:textured", "--json").json
    assert (result["ok"], result["diagnostics"][0]["line"]) == (False, 4)


@pytest.mark.parametrize(
    ("stages", "code"),
    [
        (["a.wgsl"], "invalid-pipeline"),
        (["a.wgsl:vertex", "a.mesh"], "invalid-pipeline"),
        (["a.wgsl:absent"], "unknown-entry-point"),
        (["a.wgsl::fragment"], "ambiguous-entry-point"),
        (["a.wgsl:lit:fragmant"], "invalid-argument"),
        (["a.glsl", "a.wgsl:lit"], "unknown-entry-point"),
        (["absent.vert", "a.wgsl:lit"], "file-unreadable"),
    ],
)
def test_a_wrong_call(stages, code):
    outcome = shaderlayout("link", *stages)
    assert (outcome.status, outcome.out) == (2, "")
    assert f"error[{code}]" in outcome.err
    outcome = shaderlayout("link", *stages, "--json")
    assert (outcome.status, outcome.json["diagnostics"][0]["code"]) == (2, code)


@pytest.mark.parametrize("before", [[], ["a.wgsl:vertex"], ["a.mesh"]])
def test_inputs_that_no_stage_writes_are_said_to_be_unchecked(before):
    outcome = shaderlayout("link", *before, "a.wgsl:lit")
    assert outcome.status == 0
    assert ("the fragment stage, so its inputs were not checked" in outcome.out) == (not before)
