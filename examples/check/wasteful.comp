#version 450

layout(std140, binding = 0) uniform Blur {
    float sigma;
    vec4 tint;
    float weights[8];
    bool horizontal;
};

void main() {}
