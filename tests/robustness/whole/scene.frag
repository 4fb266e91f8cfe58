#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
#include "lights.glsl"

#define CASCADES 3
#ifndef TAPS
#define TAPS 5
#endif
const int SLOTS = CASCADES + 2;

layout(set = 0, binding = 0) uniform Camera {
    mat3x4 view;
    vec3 eye;
} camera;

/* Every later block is stored by rows. */
layout(row_major) uniform;
layout(std430) buffer;

struct Cascade {
    mat2x3 to_shadow;
    float weights[TAPS];
};

layout(set = 0, binding = 1) uniform Shadows {
    Cascade cascades[CASCADES];
#if CASCADES > 2
    vec2 fade;
#endif
    float bias;
};

float shade(vec3 normal) {
    const int SLOTS = 7;
    if (normal.z > 0.0) {
        return bias * SLOTS;
    }
    return 0.0;
}

layout(scalar, set = 1, binding = 0)
readonly buffer Lights {
    uint count;
    Light lights[];
};

layout(buffer_reference, std430) buffer Node { vec3 value; };
layout(std140, binding = 4) uniform Fog { float density; vec3 tint; };
layout(std140, binding = 5) uniform Slots { vec2 slots[SLOTS]; };
layout(push_constant) uniform Push { Node first; float time; };

layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    for (uint i = 0; i < count; i++) {
        color.rgb += lights[i].color * shade(normal);
    }
}
