"""A result prints the report of its command, and is safe as HTML."""

import html
import pickle
import re
from types import SimpleNamespace

import pytest

import shaderlayout as library
from support.command import shaderlayout
from support.tools import ROOT

CALLS = {
    "check lit.frag:Scene check/scene.frag:Scene": lambda: library.check(
        "lit.frag:Scene", "check/scene.frag:Scene"
    ),
    "compare check/portable.comp": lambda: library.compare(
        library.load("check/portable.comp").block()
    ),
    "lint check/wasteful.comp": lambda: library.lint(library.load("check/wasteful.comp")),
    "link terrain/terrain.vert lit.frag": lambda: library.link("terrain/terrain.vert", "lit.frag"),
}


def text_of(markup):
    text = html.unescape(re.sub(r"</?(pre|span)\b[^>]*>", "", markup))
    return [line.rstrip() for line in text.splitlines()]


@pytest.mark.parametrize("command", CALLS)
def test_the_report_is_the_commands(command, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    result, outcome = CALLS[command](), shaderlayout(*command.split())
    assert f"{result}\n" == outcome.out + outcome.err
    assert text_of(result._repr_html_()) == str(result).splitlines()
    shown = []
    vars(type(result))["_repr_pretty_"](result, SimpleNamespace(text=shown.append), False)
    assert shown == [str(result)]  # IPython looks for the hook in this way.


def test_markup_in_a_shader_stays_text():
    text = "buffer B { bool on; /* </pre><script>alert(1)</script> */ };"
    found = library.lint(library.parse(text, language="glsl", path="<img src=x>.comp"))
    markup = found._repr_html_()
    assert set(re.findall(r"</?(\w+)", markup)) == {"pre", "span"} and markup.count("</pre>") == 1
    assert "&lt;script&gt;" in markup and "&lt;img" in markup


def test_lints_result_is_still_a_list():
    found = library.lint(library.parse("buffer B { float a; };", language="glsl"))
    assert found == [] == pickle.loads(pickle.dumps(found))
    assert str(found) == "nothing found in 1 file"
