"""`--entry` and `--stage` mean the same in every language."""

import pytest

import shaderlayout
from support.command import shaderlayout as command
from support.glslang import compile_glsl

SOURCES = {
    "a.wgsl": "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }\n"
    "@compute @workgroup_size(1) fn other() {}",
    "a.hlsl": '[shader("vertex")] float4 main() : SV_Position { return 0; }\n'
    '[shader("compute")] [numthreads(1, 1, 1)] void other() {}',
    "a.vert": "#version 450\nvoid main() {}",
}


@pytest.fixture(params=[*SOURCES, "a.vert.spv", "a.json"])
def path(request, tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    if request.param == "a.vert.spv":
        compile_glsl(tmp_path, "a.vert", SOURCES["a.vert"])
    command("save", tmp_path / "a.wgsl", "-o", tmp_path / "a.json")
    return tmp_path / request.param


@pytest.mark.parametrize(
    "choice", [{"entry": "main"}, {"stage": "vertex"}, {"entry": "main", "stage": "vert"}]
)
def test_a_choice_keeps_what_matches(path, choice):
    entries = shaderlayout.load(path, **choice).entry_points
    assert [(entry.name, entry.stage) for entry in entries] == [("main", "vertex")]


def test_a_name_that_is_not_there(path):
    with pytest.raises(shaderlayout.Error, match="unknown-entry-point"):
        shaderlayout.load(path, entry="absent")


@pytest.mark.parametrize("path", ["a.wgsl", "a.hlsl", "a.vert.spv", "a.json"], indirect=True)
def test_a_stage_that_is_not_there(path):
    if path.suffix == ".hlsl":  # A `main` would take any stage.
        path.write_text(path.read_text().replace("main", "first"))
    with pytest.raises(shaderlayout.Error, match="unknown-entry-point"):
        shaderlayout.load(path, stage="fragment")


@pytest.mark.parametrize("language", ["glsl", "hlsl", "wgsl"])
def test_a_header_takes_any_stage(language):
    assert shaderlayout.parse("", language=language, stage="fragment").entry_points == ()
