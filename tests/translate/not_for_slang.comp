#version 450
// HLSL that DXC reads as Direct3D defines it, and Slang does not.
layout(local_size_x = 12) in;
layout(std140, binding = 0) uniform Given { layout(row_major) mat4x2 rows[2]; mat4 square; uint k; };
layout(std430, binding = 0) buffer Data { int low, high, fixed_[2]; mat4x2 copies[2]; mat4 cells; vec2 v[2]; ivec2 lanes[]; };

// Slang wants no call in a constant's initializer.
const mat2 TURN = mat2(2.0) * mat2(1, 2, 3, 4);
const vec2 SPAN = vec2(mod(-7.0, 3.0), radians(180.0));

void main() {
    // Its byte-address buffers have only the unsigned minimum and maximum.
    uint i = gl_LocalInvocationIndex;
    atomicMin(low, lanes[i].x);
    atomicMax(high, lanes[i].x);
    atomicMin(fixed_[0], 5);
    atomicMax(fixed_[1], -5);
    lanes[i].x = atomicMin(lanes[i].y, -7) / 2;
    if (i > 0u) return;

    // It misplaces a cell with two run-time indices.
    copies = rows;
    v = vec2[](rows[k & 1u][k % 4u], TURN * SPAN);
    mat4 local = square;
    local[k % 3u][k & 1u]--;
    cells = local;
}
