#version 450

layout(quads, fractional_odd_spacing) in;

layout(location = 0) in vec3 corners[];
layout(location = 1) patch in float detail;
layout(location = 0) out vec2 uv;
layout(location = 1) out float fog;

layout(set = 0, binding = 0) uniform Camera { mat4 to_clip; vec3 eye; float sharpness; } camera;
layout(set = 1, binding = 0) uniform sampler2D ground;

void main() {
    vec3 near = mix(corners[0], corners[1], gl_TessCoord.x);
    vec3 at = mix(near, mix(corners[3], corners[2], gl_TessCoord.x), gl_TessCoord.y);
    uv = at.xz;
    fog = 1.0 / detail;
    gl_Position = camera.to_clip * vec4(at.x, textureLod(ground, uv, 0.0).a, at.z, 1.0);
}
