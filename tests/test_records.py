"""`record` against `dataclass`, which it stands in for."""

import dataclasses
import inspect
import pickle
import subprocess
import sys
from types import SimpleNamespace

import pytest

from shaderlayout import Diagnostic, records


def define(tools, decorator):
    @decorator(frozen=True)
    class Base:
        name: str
        size: int = 4

    @decorator(frozen=True)
    class Item(Base):
        _: tools.KW_ONLY
        kind: str
        note: str = tools.field(default="", compare=False, repr=False)

    @decorator
    class Open:
        parts: list = tools.field(default_factory=list)

        def __post_init__(self):
            self.parts.append("end")

    return SimpleNamespace(Item=Item, Open=Open, replace=tools.replace)


OURS, THEIRS = define(records, records.record), define(dataclasses, dataclasses.dataclass)

QUESTIONS = {
    "repr": lambda of: repr(of.Item("a", kind="k", note="n")),
    "equal": lambda of: of.Item("a", kind="k", note="n") == of.Item("a", 4, kind="k"),
    "unequal": lambda of: of.Item("a", kind="k") == of.Item("a", 8, kind="k"),
    "no tuple": lambda of: of.Item("a", kind="k") == ("a", 4, "k"),
    "hash": lambda of: len({of.Item("a", kind="k", note="n"), of.Item("a", kind="k")}),
    "unhashable": lambda of: hash(of.Open()),
    "missing": lambda of: of.Item("a"),
    "by position": lambda of: of.Item("a", 4, "k"),
    "unknown": lambda of: of.replace(of.Item("a", kind="k"), colour=1),
    "frozen": lambda of: setattr(of.Item("a", kind="k"), "size", 1),
    "factory": lambda of: [of.Open().parts, of.Open().parts, of.Open([1]).parts],
    "replace": lambda of: vars(of.replace(of.Item("a", kind="k", note="n"), size=2)),
    "their replace": lambda of: vars(dataclasses.replace(of.Item("a", kind="k"), size=2)),
    "asdict": lambda of: dataclasses.asdict(of.Item("a", kind="k")),
    "match": lambda of: of.Item.__match_args__,
    "signature": lambda of: [
        (each.name, each.kind, each.default)
        for each in inspect.signature(of.Item).parameters.values()
    ],
}


def answer(question, of):
    try:
        return question(of)
    except (TypeError, AttributeError) as error:
        return TypeError if isinstance(error, TypeError) else AttributeError


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_a_record_behaves_as_a_dataclass(question):
    assert answer(question, OURS) == answer(question, THEIRS)


def test_a_frozen_record_pickles():
    diagnostic = Diagnostic("error", "code", "message", notes=("why",))
    assert pickle.loads(pickle.dumps(diagnostic)) == diagnostic


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_showing_a_shader_imports_nothing_slow(tmp_path, flags):
    shader = tmp_path / "a.vert"
    shader.write_text("#version 450\nlayout(binding = 0) uniform B { vec3 a; };\nvoid main() {}")
    line = [sys.executable, "-X", "importtime", "-m", "shaderlayout", "show", shader, *flags]
    log = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "shaderlayout.records" in imported
    assert not imported & {"dataclasses", "inspect", "numpy", "rich"}
