"""One struct declaration that several buffers read in different ways."""

import pytest

import shaderlayout as library
from support.command import shaderlayout

HEADER = "struct S { float4x4 m; float3 a; float3 b; };"
INCLUDE = '#include "s.hlsli"\n'
CONSTANT, STRUCTURED = "ConstantBuffer<S> b;", "StructuredBuffer<S> b;"
ROWS = "#pragma pack_matrix(row_major)\n"


@pytest.fixture
def lint(tmp_path):

    def run(first, second, header=HEADER):
        for name, text in (("s.hlsli", header), ("a.hlsl", first), ("b.hlsl", second)):
            (tmp_path / name).write_text(text)
        files = shaderlayout("lint", "a.hlsl", "b.hlsl", "--json").json["files"]
        return [d["code"] for f in files for d in f["diagnostics"] if d["code"].startswith("two-")]

    return run


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (INCLUDE + CONSTANT, INCLUDE + CONSTANT, []),
        (INCLUDE + CONSTANT, ROWS + INCLUDE + CONSTANT, ["two-matrix-orders"]),
        (INCLUDE + CONSTANT, INCLUDE + STRUCTURED, ["two-layouts"]),
        (INCLUDE + CONSTANT + "StructuredBuffer<S> c;", "", ["two-layouts"]),
        (HEADER + CONSTANT, ROWS + HEADER + STRUCTURED, []),  # Only the name is the same.
    ],
)
def test_uses_of_one_declaration_are_compared(lint, first, second, expected):
    assert lint(first, second) == expected


def test_two_rule_sets_that_agree_are_not_reported(lint):
    assert lint(INCLUDE + CONSTANT, INCLUDE + STRUCTURED, "struct S { float4 a; float b; };") == []


def test_a_cbuffer_in_a_header_is_compared(lint):
    assert lint(INCLUDE, ROWS + INCLUDE, "cbuffer C { float4x4 m; }") == ["two-matrix-orders"]


def test_a_comment_silences_it(lint):
    header = HEADER + " // shaderlayout: ignore[two-layouts]"
    assert lint(INCLUDE + CONSTANT, INCLUDE + STRUCTURED, header) == []


def test_python_takes_a_list_and_names_both_uses(lint):
    lint(INCLUDE + CONSTANT, ROWS + INCLUDE + CONSTANT)
    found = library.lint([library.load("a.hlsl"), library.load("b.hlsl")])
    (finding,) = (each for each in found if each.code == "two-matrix-orders")
    assert [each.span.path for each in finding.related] == ["a.hlsl", "b.hlsl"]
