#version 450
// Operators and built-in functions of integers, where signs and 32-bit wrapping matter.
layout(local_size_x = 8) in;
struct Lane { ivec4 a; uvec4 b; ivec4 i[18]; uvec4 u[18]; };
layout(std430, binding = 0) buffer Lanes { Lane lanes[8]; };
#define I(n) lanes[k].i[n]
#define U(n) lanes[k].u[n]

void main() {
    uint k = gl_LocalInvocationIndex;
    ivec4 a = lanes[k].a, large = a * 0x1234567;
    uvec4 b = lanes[k].b, huge = b * 2654435761u;
    uint n = b.x & 31u;
    I(0) = abs(a) + sign(a) * 100 + min(a, 3) + max(a, a.wzyx) + clamp(a, -5, 7);
    I(1) = large / a.wzyx + abs(large) % 1000;
    I(2) = (large >> n) + (large >> (b & 7u)) + (a << 3u);
    I(3) = ivec4(1 << n, -64 >> (n & 3u), (1 << 31) >> n, ((1 << n) - 5) / 2);
    I(4) = ivec4((0x7fffffff + 2) / 2, 0xFFFFFFFF, -2147483648, 017);
    I(5) = findMSB(ivec4(a.xy, 0, -1)) + 64 * findMSB(uvec4(huge.xyz, 0u));
    I(6) = findLSB(ivec4(a.xyz, 0)) + 64 * findLSB(b) + 4096 * (bitCount(a) - bitCount(huge)) / 2;
    I(7) = bitfieldExtract(large, int(n / 2u), 9) + bitfieldExtract(a, 0, 32) + bitfieldExtract(a, 4, 0);
    I(8) = bitfieldInsert(large, a, 5, int(n / 2u)) ^ bitfieldInsert(a, large, 0, 32);
    I(9) = bitfieldReverse(a) >> 3;
    imulExtended(large, large.yzwx, I(10), I(11));
    I(12) = mix(a, large, greaterThan(b, uvec4(500u)));
    I(13) = ~a & large | a ^ 5;
    I(14) = ivec4(-(a.x > 0 ? 1 : 2), (a.y > 0 ? 1 : 2) << n, min(1, 2) - 3, (a.z > 0 ? -7 : 9) / (a.w > 0 ? 2 : 3));
    I(15) = ivec4(vec4(a) / 7.0);
    I(16) = large;
    I(16) >>= b & 15u;
    U(0) = min(b, 300u) + max(huge, 7u) + clamp(huge, b, uvec4(0x80000000u));
    U(1) = huge / b + huge % 77u - b;
    U(2) = (huge >> (a & 31)) + (b << 30);
    U(3) = bitfieldExtract(huge, 20, 12) + bitfieldInsert(huge, b, 28, 4);
    U(4) = bitfieldReverse(huge);
    U(5) = uaddCarry(huge, huge.wzyx, U(6));
    U(7) = usubBorrow(huge, huge.wzyx, U(8));
    umulExtended(huge, huge.yzwx, U(9), U(10));
    U(11) = (a + b) / 3u;
    U(12) = -b >> 4;
    U(13) = uvec4(a.x < b.x, max(a.y, b.y), a.z > 0 ? a.w : b.w, -1);
    U(14) = uvec4(a) >> 1;
    U(15) = uvec4(bvec4(a & 1)) + uvec4(vec4(b) * 1.5);
}
