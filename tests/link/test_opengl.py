"""OpenGL's rules between stages, with Mesa's linker as the judge."""

from itertools import product

import pytest

from support.devices import opengl_context
from support.pipelines import findings, glsl, only_finding
from support.tools import need_module

STRUCTS = "struct AB { vec4 a, b; }; struct BA { vec4 b, a; }; struct AC { vec4 a, c; };"
# `@` is the location and the direction. Each has an expression that reads it.
VARIABLES = {
    "@ vec4 v;": "v",
    "@ vec3 v;": "v.xyzz",
    "@ vec4 v[1];": "v[0]",
    "@ vec4 v[2];": "v[0] + v[1]",
    "@ vec4 v[2][1];": "v[0][0]",
    "@ mat2x4 v;": "v[0]",
    "@ AB v;": "v.a",
    "@ BA v;": "v.a",
    "@ AC v;": "v.a",
    "@ AB v[2];": "v[0].a",
}
BLOCKS = {
    "@ vec4 v;": "v",
    "@ B { vec4 a; } v;": "v.a",
    "@ B { vec4 a, b; } v;": "v.a",
    "@ B { vec4 a, b; } other;": "other.a",
    "@ B { vec4 b, a; } v;": "v.a",
    "@ B { vec4 a, c; } v;": "v.a",
    "@ B { mat2x4 a; } v;": "v.a[0]",
    "@ B { vec4 a[2]; } v;": "v.a[0]",
}


def mesa_links(vertex, fragment):
    context = opengl_context()
    try:
        context.program(vertex_shader=vertex, fragment_shader=fragment).release()
    except need_module("moderngl").Error as error:
        assert "Linker failed" in str(error)
        return False
    return True


@pytest.mark.parametrize("location", ["", "layout(location = 1)"])
@pytest.mark.parametrize("forms", [VARIABLES, BLOCKS], ids=["variables", "blocks"])
def test_the_verdict_is_mesas(forms, location):
    for output, input in product(forms, repeat=2):
        stages = {
            "vert": (STRUCTS + output.replace("@", f"{location} out"), "gl_Position = vec4(1);"),
            "frag": (
                STRUCTS + input.replace("@", f"{location} in") + "out vec4 color;",
                f"color = {forms[input]};",
            ),
        }
        texts = (
            f"#version 450\n{head}\nvoid main() {{ {body} }}" for head, body in stages.values()
        )
        found = findings(*(glsl(stage, *parts, opengl=True) for stage, parts in stages.items()))
        assert (found == []) == mesa_links(*texts), (output, input, found)
        assert not found or "error" in dict(found)


def test_the_first_member_that_differs_is_named():
    vertex = glsl("vert", "out Surface { vec2 uv; vec3 tint; };", opengl=True)
    swapped = glsl("frag", "in Surface { vec2 uv; vec3 hue; };", opengl=True)
    assert only_finding(vertex, swapped).message == (
        "the fragment input `Surface` has `Surface.hue` "
        "where `Surface` of the vertex stage has `Surface.tint`"
    )
    shorter = glsl("frag", "in Surface { vec2 uv; };", opengl=True)
    assert "has nothing where" in only_finding(vertex, shorter).message
