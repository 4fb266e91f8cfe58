#version 450
// Doubles keep all their bits.
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Given { float f; double a; dvec3 b; dvec2 list[2]; };
layout(std430, binding = 0) buffer Data { int n; double x[6]; dvec3 v[2]; layout(row_major) dmat2x3 m; uvec2 bits; float narrow; };

void main() {
    x[0] = a / 3.0lf + f;
    x[1] += n * 0.1lf;
    x[2] = max(abs(a), 1.0000000001lf) + clamp(b.y, -0.3lf, 0.3lf);
    x[3] = fma(a, 1.0lf / 7, list[1].y);
    v[0] = -b / 7 + v[1].zxy;
    v[1].zx = list[n & 1] * 1.1lf;
    m[1] += b / 9;
    m[0].y = a > x[4] ? a : 0.7lf;
    bits = unpackDouble2x32(x[5]);
    x[5] = packDouble2x32(bits + 1u);
    narrow = float(x[0]);
    n = int(x[1]);
}
