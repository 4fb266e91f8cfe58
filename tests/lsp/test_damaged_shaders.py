"""Shaders are cut and damaged at random places. Every number still shown is the whole text's."""

import os
import re
from random import Random

import pytest

from shaderlayout.readers.options import make_options
from shaderlayout.readers.reading import read_data
from support.damage import damaged, recovered
from support.editor import EVERYWHERE, offset
from support.editor_projects import FOG, write
from support.tools import ROOT

WHOLE = ROOT / "tests" / "robustness" / "whole"
ROUNDS = int(os.environ.get("SHADERLAYOUT_DAMAGES", "40"))
HOVERS_IN_A_ROUND = 3


def hinted(editor, name):
    """The numbers of each hint, by its place in the text and its kind, and the hints' positions."""
    document, numbers, positions = {"uri": editor.uri(name)}, {}, {}
    for hint in editor.request("textDocument/inlayHint", textDocument=document, range=EVERYWHERE):
        at = offset(editor.text(name), hint["position"])
        for part in hint["label"].split(", "):
            numbers[at, part.split()[0]] = set(re.findall(r"\d+", part))
        positions[at] = hint["position"]
    return numbers, positions


def hovered(editor, name, position):
    """The lines of numbers in the hover of the declaration that ends at a hint's position."""
    place = {**position, "character": position["character"] - 2}
    document = {"uri": editor.uri(name)}
    found = editor.request("textDocument/hover", textDocument=document, position=place)
    return set(re.findall(r"\*\*(.*)\*\*", found["contents"]["value"])) if found else set()


@pytest.mark.parametrize("name", sorted(set(os.listdir(WHOLE)) - {"lights.glsl"}))
def test_no_number_changes(shared_editor, name):
    editor, random, text = shared_editor, Random(name), (WHOLE / name).read_text()
    write(editor.root, {each.name: each.read_text() for each in WHOLE.iterdir()})
    path = str(editor.root / name)
    options = make_options(language=read_data(path, text, make_options()).language)
    editor.open(name)
    whole, positions = hinted(editor, name)
    whole_hovers = {at: hovered(editor, name, position) for at, position in positions.items()}
    compared = 0
    for _ in range(ROUNDS):
        typed, at = damaged(text, random)
        editor.set_text(name, typed)
        numbers, positions = hinted(editor, name)
        editor.until(lambda: editor.reported[editor.uri(name)] == editor.versions[editor.uri(name)])
        assert "internal-error" not in editor.codes(name), typed
        is_directive = text[text.rfind("\n", 0, at) + 1 :].startswith(("#define", "#pragma"))
        if is_directive or not recovered(path, typed, options):
            continue  # The text may be a whole shader with another meaning.
        deleted = text[at : at + len(text) - len(typed)] if len(typed) > at else ""
        if len(deleted) > 1 and ";" in deleted:
            continue  # Two declarations have become one, and no trace of the other is left.
        assert editor.codes(name, most_severity=1), typed
        original = {n: n if n < at else n + len(text) - len(typed) for n in positions}
        for (place, kind), shown in numbers.items():
            if expected := whole.get((original[place], kind)):
                assert shown <= expected, f"{typed[:at]}<here>{typed[at:]}"
                compared += 1
        for place in random.sample(sorted(positions), min(HOVERS_IN_A_ROUND, len(positions))):
            if abs(place - at) > 40 and (expected := whole_hovers.get(original[place])):
                assert hovered(editor, name, positions[place]) <= expected, typed
    assert compared > ROUNDS / 2
    editor.close(name)


def test_a_typo_hides_only_its_own_block(editor):
    other = "layout(binding = 1) uniform Sun { vec3 axis; float heat; };\n"
    editor.open("fog.frag", FOG["fog.frag"].replace("float start", "int start") + other)
    editor.until(lambda: editor.codes("fog.hpp"))
    editor.replace("fog.frag", "vec3 axis", "vec3 axis oops")
    editor.settle()
    assert editor.hover("fog.frag", "heat") == "" and "offset 20" in editor.hover(
        "fog.frag", "start"
    )
    assert editor.codes("fog.hpp") == ["type-mismatch"] and len(editor.codes("fog.frag")) == 2
    editor.replace("fog.frag", "axis oops", "axis")
    editor.replace("fog.frag", "vec4 color;", "vec4 color")
    editor.settle()
    assert editor.hover("fog.frag", "start") == "" and "offset 12" in editor.hover(
        "fog.frag", "heat"
    )
    assert not editor.codes("fog.hpp") and list(editor.hints("fog.frag").values())[1] == [
        "offset 0"
    ]
