"""A host's value that is shorter than the shader's, with padding in place of the rest."""

import pytest

from shaderlayout import check
from support.checking import write
from support.command import shaderlayout as run

BLOCK = "layout(binding = 0) uniform View { vec4 eye; float time; } u;\n"
PADDED = "float eye[3]; float pad; float time;"


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path):
    (tmp_path / ".git").mkdir()


def shader(name, value):
    write("view.glsl", BLOCK)
    head = '#version 450\n#include "view.glsl"\nlayout(location = 0) out vec4 o;\n'
    return write(name, f"{head}void main() {{ o = vec4({value}) * u.time; }}\n")


@pytest.mark.parametrize(
    ("host", "value", "expected"),
    [
        (PADDED, "u.eye.xyz, 1", True),
        (PADDED, "vec3(u.eye), u.eye.b /* u.eye.w */", True),
        (PADDED, "1", True),
        (PADDED, "u.eye", False),
        (PADDED, "u.eye.xyz, u.eye.w", False),
        (PADDED, "u.eye.xyz, u.eye[3]", False),
        ("int eye[3]; float pad; float time;", "u.eye.xyz, 1", False),
        ("float eye[3]; alignas(16) float time;", "u.eye.xyz, 1", True),
        ("float eye[3]; alignas(16) float time;", "u.eye", False),
        ("float eye[3]; float time; float pad;", "u.eye.xyz, 1", False),
        ("struct { float y, x, z; } eye; float pad; float time;", "u.eye.xyz, 1", False),
        ("struct alignas(16) { float x, y; } eye; float time;", "u.eye.xy, 0, 1", True),
        ("struct alignas(16) { float x, y; } eye; float time;", "u.eye.xyz, 1", False),
    ],
)
def test_padding_may_stand_for_components_that_are_never_read(host, value, expected):
    write("view.hpp", f"struct View {{ {host} }};")
    assert check(f"{shader('a.frag', value)}:View", "view.hpp:View").ok == expected


def test_a_shader_with_no_code_may_read_every_component():
    write("view.hpp", f"struct View {{ {PADDED} }};")
    assert not check(f"{write('view.glsl', BLOCK)}:View", "view.hpp:View").ok


@pytest.mark.parametrize("host", [PADDED, "float pad[4]; float time;"])
def test_each_shader_of_a_project_has_a_say_in_what_is_read(host):
    write("view.hpp", f"struct View {{ {host} }};")
    shader("a.frag", "1")
    assert run("check", ".").status == 0
    shader("b.frag", "u.eye")
    assert run("check", ".").status == 1


def test_each_shader_of_a_project_has_a_say_in_what_is_padding():
    write("view.hpp", "struct View { float time, speed; };")
    write("view.glsl", "layout(binding = 0) uniform View { float time, speed, pad; } u;")
    for name, member in ("a.frag", "time"), ("b.frag", "pad"):
        write(name, f'#version 450\n#include "view.glsl"\nvoid main() {{ u.{member}; }}\n')
    assert run("check", ".").status == 1
