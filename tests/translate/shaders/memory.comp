#version 450
// Shared memory, barriers, atomics and the compute built-ins; dispatched as 2 3 1.
layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
struct Tally { int low; uint bins[2]; };
layout(std430, binding = 0) coherent buffer Totals { int sum; uint bits[3]; uvec2 unsignedRange; ivec4 groups[6]; };
layout(std430, binding = 1) buffer Lanes { int lead; ivec3 lanes[]; } data;
layout(std430, binding = 2) volatile buffer Own { ivec4 own[48]; };
shared Tally tally;
shared int high, slots[gl_WorkGroupSize.x * 4];
shared ivec4 parts;

uint groupIndex() { return gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y; }

void main() {
    uint lane = gl_LocalInvocationIndex, me = groupIndex() * 8u + lane;
    int value = data.lanes[me % uint(data.lanes.length())].y;
    if (lane == 0u) { tally = Tally(0, uint[](0u, 0u)); high = -100; }
    slots[lane] = value;
    if (lane < 2u) { if (lane == 0u) parts.xz = ivec2(value); else parts.wy = ivec2(1, value); }
    memoryBarrierShared();
    barrier();
    atomicMin(tally.low, value);
    atomicMax(high, value);
    atomicAdd(tally.bins[value & 1], 1u);
    int neighbour = slots[7u - lane];
    barrier();
    own[me].x = atomicExchange(slots[lane], 5) + atomicCompSwap(slots[lane], 5, neighbour) + slots[lane];
    atomicExchange(own[me].y, neighbour);
    atomicCompSwap(own[me].z, own[me].z, -3);
    own[me].w = atomicAdd(own[me].w, -7) / 2 + int(gl_GlobalInvocationID.y + 8u * gl_LocalInvocationID.z);
    atomicAdd(sum, value);
    atomicAnd(bits[0], ~(1u << lane));
    atomicOr(bits[1], 1 << me % 32u);
    atomicXor(bits[2], uint(value));
    atomicMin(unsignedRange.x, uint(value));
    atomicMax(unsignedRange.y, uint(value));
    memoryBarrier();
    memoryBarrierBuffer();
    groupMemoryBarrier();
    barrier();
    if (lane == 7u) groups[groupIndex()] = ivec4(tally.low, high, tally.bins[1], gl_NumWorkGroups.y) + 100 * parts;
}
