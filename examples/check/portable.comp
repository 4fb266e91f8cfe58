#version 450

layout(std140, binding = 0) uniform Camera {
    float time;
    vec2 jitter;
    mat4 view;
    float exposure;
};

void main() {}
