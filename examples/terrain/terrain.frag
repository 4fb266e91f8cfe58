#version 450

layout(location = 0) in vec2 uv;
layout(location = 1) in float fog;
layout(location = 0) out vec4 color;

layout(push_constant) uniform Sky { layout(offset = 16) vec3 tint; } sky;
layout(set = 1, binding = 0) uniform sampler2D ground;

void main() {
    color = vec4(mix(texture(ground, uv).rgb, sky.tint, fog), 1.0);
}
