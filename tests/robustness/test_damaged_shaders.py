"""Shaders are damaged at random places. Every number that is still shown is the whole text's."""

import os
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from shaderlayout.readers.options import make_options
from shaderlayout.readers.reading import read_data
from support.damage import damaged, errors_of, numbers, recovered

WHOLE = Path(__file__).parent / "whole"
ROUNDS = int(os.environ.get("SHADERLAYOUT_DAMAGES", "150"))


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("scene.frag", ""),
        ("scene.hlsl", "-T ps_6_0"),
        ("scene.hlsl", "-spirv"),
        ("scene.slang", ""),
        ("scene.wgsl", ""),
        ("composed.wgsl", ""),
        ("switched.wesl", ""),
        ("passes.shader", ""),
        ("sokol.glsl", ""),
    ],
)
def test_no_number_changes_and_most_blocks_stay(name, flags):
    path, text, random = str(WHOLE / name), (WHOLE / name).read_text(), Random(name + flags)
    options = make_options(flags=flags)
    whole = read_data(path, text, replace(options, first_reading_only=True))
    assert not whole.unreadable
    options, expected = make_options(flags=flags, language=whole.language), numbers(whole)
    shown, error_counts = [], []
    for _ in range(ROUNDS):
        typed, at = damaged(text, random)
        line = text[text.rfind("\n", 0, at) + 1 :]
        if line.startswith(("#define", "#pragma")) and typed.startswith("\n", at):
            continue  # What is left of the directive is valid, and means something else.
        if shader := recovered(path, typed, options):
            changed = [key for key, n in numbers(shader).items() if expected.get(key, n) != n]
            assert not changed, f"{text[max(0, at - 40) : at]}<here>{typed[at : at + 40]}"
            error_counts.append(len(errors_of(shader)))
            if len(typed) > at:  # It is not cut short.
                shown.append(len(shader.blocks) / len(whole.blocks))
    assert len(error_counts) > ROUNDS / 4
    assert sum(shown) / len(shown) > 0.65
    assert error_counts.count(1) / len(error_counts) > 0.8


def test_no_number_changes_if_an_imported_module_is_damaged(tmp_path):
    text, random = (WHOLE / "scene.slang").read_text().partition("[shader")[0], Random(0)
    shader = (
        "import scene;\nstruct Own { Light light; float weights[SLOTS]; };\n"
        "uniform float3 loose;\nConstantBuffer<Own> own;\ncbuffer Sky { Color sky; float sun; }\n"
    )
    path, options = str(tmp_path / "main.slang"), replace(make_options(), first_reading_only=True)
    (tmp_path / "scene.slang").write_text(text)
    expected, compared = numbers(read_data(path, shader, options)), 0
    for _ in range(ROUNDS):
        typed, _ = damaged(text, random)
        (tmp_path / "scene.slang").write_text(typed)
        if found := recovered(path, shader, options):
            shown = numbers(found)
            assert all(expected.get(key, each) == each for key, each in shown.items()), typed
            compared += len(shown)
    assert compared > ROUNDS
