"""What SARIF's text asks for, and its schema cannot check."""

from shaderlayout.diagnostics.diagnostic import warning
from shaderlayout.writers.findings import sarif
from support.command import shaderlayout


def text_of(message):
    return sarif([warning("code", message)])["runs"][0]["results"][0]["message"]["text"]


def test_no_text_becomes_a_placeholder_or_a_link():
    assert text_of("struct { float a[2]; } {0}") == "struct {{ float a[2]; }} {{0}}"
    assert text_of(r"a\[42](0)") == r"a\\\[42\](0)"


def test_columns_are_in_the_stated_unit(tmp_path):
    line = "/* \N{ROCKET} */ buffer B { bool flag; };"
    (tmp_path / "a.comp").write_text(line, encoding="utf-8")
    (run,) = shaderlayout("lint", tmp_path / "a.comp", "--format", "sarif").json["runs"]
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert (run["columnKind"], region["startColumn"]) == (
        "unicodeCodePoints",
        line.index("flag") + 1,
    )
