#version 450

layout(vertices = 4) out;

layout(location = 0) in vec3 position[];
layout(location = 0) out vec3 corners[4];
layout(location = 1) patch out float detail;

layout(set = 0, binding = 0) uniform Camera { mat4 to_clip; vec3 eye; float sharpness; } camera;

void main() {
    corners[gl_InvocationID] = position[gl_InvocationID];
    detail = camera.sharpness / distance(camera.eye, position[0]);
    gl_TessLevelOuter[gl_InvocationID] = detail;
    gl_TessLevelInner[gl_InvocationID / 2] = detail;
}
