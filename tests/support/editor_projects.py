"""Small projects for the tests of the language server."""

FOG = {
    "fog.frag": """#version 450
layout(std140, binding = 0) uniform Fog {
    vec4 color;
    float density;
    float start;
    vec2 wind;
} fog;
layout(location = 0) out vec4 result;
void main() { result = fog.color * fog.density * fog.start * fog.wind.x; }
""",
    "fog.hpp": """struct Fog {
    float color[4];
    float density;
    float start;
    float wind[2];
};
""",
}
# The arguments of `Editor.replace` that move `start` in the shader.
ADD_MEMBER = ("    float start;", "    float height;\n    float falloff;\n    float start;")


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root
