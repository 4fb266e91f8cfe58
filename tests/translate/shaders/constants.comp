#version 450
#extension GL_EXT_scalar_block_layout : require
// Push constants and uniforms that no cbuffer can declare, constants, and globals.
layout(local_size_x_id = 7, local_size_x = 2) in;
layout(constant_id = 0) const int TAPS = 3;
layout(constant_id = 1) const float GAIN = 0.1;
layout(constant_id = 2) const bool FLIP = true;
struct Step { vec2 by; int times; };
layout(push_constant) uniform Push { layout(offset = 8) float weights[3]; mat2 turn; Step steps[2]; bool on; uint pick; } push;
layout(scalar, binding = 0) uniform Tight { float lead; vec3 points[2]; layout(row_major) mat2x3 m; };
layout(scalar, binding = 0) buffer Out { float lead; vec3 v[4]; Step steps[2]; mat2 turn; float f[2][6]; } o;

const float TABLE[][2] = { { 1.0, 2 }, { 3.5, -1e-2 } };
const Step STEPS[2] = Step[](Step(vec2(1, 2), 3), Step(vec2(0.5), 4));
const mat2 TURN = mat2(1, 2, 3, 4);
const Step CHOSEN = TABLE.length() > 1 ? Step(vec2(3.0), 1) : Step(vec2(4.0), 2);
float scale = push.weights[1] * 2.0, doubled = scale * 2.0;

void main() {
    uint i = gl_LocalInvocationID.x;
    float sum = 0.0;
    for (int tap = 0; tap < TAPS; tap++) sum += push.weights[tap] * GAIN;
    o.f[i] = float[](FLIP ? -sum : sum, TABLE[i][push.pick & 1u], STEPS[i].by.y * STEPS[i].times,
                     TURN[i].y + CHOSEN.by.x, doubled + lead, float(push.on) + gl_WorkGroupSize.x);
    o.v[i] = points[i].zxy;
    o.v[2u + i] = m[i] + m * push.steps[i].by;
    o.steps[i] = push.steps[1u - i];
    if (i == 0u) o.turn = push.turn;
}
