#version 310 es
// A bool is four bytes, and anything but zero is true.
layout(local_size_x = 1) in;
struct Gate { bool open; bvec3 axes; bool past[2]; };
layout(std140, binding = 0) uniform Given { bool on; bvec2 sides; Gate gate; bool list[3]; };
layout(std430, binding = 0) buffer Data { bool a, b; bvec4 v; Gate gates[2]; ivec4 counts; vec3 weights; bool copied[3]; bvec2 same; };

void main() {
    counts = ivec4(a == on, any(v.zx), all(gate.axes), list[counts.x & 1] ^^ b);
    weights = mix(weights, vec3(gates[0].axes), gate.axes);
    gates[int(a)] = gate;
    gates[int(!a)].axes.zx = not(sides);
    same = bvec2(copied == list, gates[1] == gate);
    copied = list;
    v = bvec4(counts.y, weights.x, a || b, v.w && on);
    b = equal(v.xy, sides) != bvec2(true);
}
