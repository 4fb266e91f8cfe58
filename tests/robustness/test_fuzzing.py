"""The fuzzers' targets, on inputs that once broke them and on a few fresh ones."""

import importlib.util
from random import Random

import pytest

from support.command import shaderlayout
from support.glslang import compile_glsl
from support.tools import ROOT


def harness(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "fuzz" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


TARGETS, mutations = harness("targets").TARGETS, harness("mutations")
FOUND = sorted((ROOT / "tests/robustness/found").iterdir())


@pytest.mark.parametrize("path", FOUND, ids=lambda path: path.name)
def test_what_fuzzing_found(path):
    """A name is the code of the error that the input deserves, and then what is wrong with it."""
    outcome = shaderlayout("show", path)
    assert outcome.status == 2
    assert outcome.err.startswith(f"error[{path.name.partition('.')[0]}]")


@pytest.mark.parametrize("target", TARGETS)
def test_changed_examples_raise_only_our_errors(tmp_path, target):
    name = {"hlsl": "five_layouts.hlsl", "wgsl": "flock.wgsl"}.get(target, "lit.frag")
    sample, change = (ROOT / "examples" / name).read_bytes(), mutations.change_tokens
    if target == "spirv":
        sample = compile_glsl(tmp_path, name, sample.decode()).read_bytes()
        change = mutations.change_words
    elif target == "saved":
        sample, change = (
            shaderlayout("save", ROOT / "examples" / name).data,
            mutations.change_values,
        )
    inputs = {change(sample, Random(seed)) for seed in range(80)}
    assert len(inputs) > 40
    for data in inputs:
        TARGETS[target](data)
