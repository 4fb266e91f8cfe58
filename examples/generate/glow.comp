#version 460
#extension GL_GOOGLE_include_directive : require
#include "light.glsl"

layout(local_size_x = 64) in;

layout(set = 0, binding = 0) uniform Scene {
    mat3 turn;
    vec3 eye;
    float time;
    Light sun;
} scene;

layout(std430, set = 0, binding = 1) buffer Lamps {
    uint count;
    Light lamps[];
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        lamps[i].color = scene.turn * scene.sun.color * sin(scene.time);
}
