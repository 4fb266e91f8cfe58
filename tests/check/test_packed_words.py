"""Host members that a shader takes out of a word or a float's bits."""

import pytest

from shaderlayout import check


def matches(tmp_path, members, code, fields):
    shader, host = tmp_path / "a.wgsl", tmp_path / "a.rs"
    variable = "@group(0) @binding(0) var<storage> node: Node;"
    shader.write_text(f"struct Node {{ {members} }}\n{variable}\nfn f() {{ {code} }}", "utf-8")
    host.write_text(f"#[repr(C)] struct Node {{ {fields} }}", "utf-8")
    return check(f"{shader}:node", f"{host}:Node").ok


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("bitcast<u32>(node.data.w)", True),
        ("bitcast<u32>(node.data.x)", False),
        ("node.data.w", False),
    ],
)
def test_an_integer_fits_a_float_component_only_if_the_code_casts_it(tmp_path, read, expected):
    fields = "center: [f32; 3], child: u32"
    assert matches(tmp_path, "data: vec4f", f"let child = {read};", fields) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("a: u8, b: u8, padding: u16", True),
        ("a: u8, b: u8", False),
        ("a: u16, padding: u16", False),
    ],
)
def test_padding_may_complete_a_word_of_several_numbers(tmp_path, fields, expected):
    assert matches(tmp_path, "packed: u32, id: u32", "", f"{fields}, id: u32") == expected


@pytest.mark.parametrize(
    ("padding", "read", "expected"),
    [
        ("_pad: half::f16,", "unpack2x16float(node.alpha).x", True),
        ("_pad: half::f16,", "node.alpha", False),
        ("", "unpack2x16float(node.alpha).x", False),
        ("_pad: half::f16,", "unpack2x16float(node.alpha).y", False),
    ],
)
def test_padding_may_complete_a_word_that_holds_one_half(tmp_path, padding, read, expected):
    code = f"let a = {read}; }}\n@fragment fn main() {{ f();"
    fields = f"alpha: half::f16, {padding} id: u32"
    assert matches(tmp_path, "alpha: u32, id: u32", code, fields) == expected
