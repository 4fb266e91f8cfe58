#version 450
// Built-in functions of floats, on scalars and vectors, with operands of both signs.
layout(local_size_x = 8) in;
struct Lane { vec4 x, y, z; vec4 v[40]; float s[16]; ivec4 exponent; uint packed_[5]; bvec4 b[3]; };
layout(std430, binding = 0) buffer Lanes { Lane lanes[8]; };
#define V(n) lanes[i].v[n]
#define S(n) lanes[i].s[n]

void main() {
    uint i = gl_LocalInvocationIndex;
    vec4 x = lanes[i].x, y = lanes[i].y, z = lanes[i].z, unit = x / 4.5, big = abs(y) + 1.0;
    V(0) = mod(x, y * 1.01);
    V(1) = mod(x, 0.77) + mod(-1.0, 4.0);
    V(2) = radians(x) + degrees(y) / 64.0;
    V(3) = sin(x) + cos(y) + tan(unit);
    V(4) = asin(unit) + acos(unit) * 2.0;
    V(5) = atan(x, y) + atan(z);
    V(6) = sinh(x) + cosh(y) + tanh(z);
    V(7) = asinh(x) + acosh(big) + atanh(unit);
    V(8) = pow(big, x) + exp(x) + exp2(y);
    V(9) = log(big) + log2(big) + sqrt(big) + inversesqrt(big);
    V(10) = abs(x) + sign(y) / 2.0 + floor(z);
    V(11) = trunc(x) + ceil(y) * 8.0 + fract(z);
    V(12) = roundEven(floor(x) + 0.5) + round(y + 0.001);
    V(13) = min(x, y) + max(x, 0.5) + min(z, -1.0);
    V(14) = clamp(x, -big, big) + clamp(y, -1.0, 2.0);
    V(15) = mix(x, y, z) + mix(x, y, 0.25);
    V(16) = mix(x, y, lessThan(z, vec4(0.0)));
    V(17) = step(x, y) + 2.0 * step(0.5, z);
    V(18) = smoothstep(-big, big, x) + smoothstep(-1.0, 3.0, z);
    V(19) = fma(x, y, z);
    V(20) = modf(x, V(21));
    V(22) = frexp(vec4(x.xyz, 0.0), lanes[i].exponent);
    V(23) = ldexp(x, ivec4(y));
    V(24) = normalize(x) + faceforward(x, y, z);
    V(25) = reflect(x, normalize(y));
    V(26) = refract(normalize(x), normalize(y), abs(z.x) / 2.0);
    V(27) = vec4(cross(x.xyz, y.xyz), dot(x, y));
    V(28) = vec4(length(x), distance(x.xy, y.zw), length(x.x), distance(x.y, y.y));
    V(29) = vec4(normalize(x.x), dot(x.x, y.x), reflect(x.x, 1.0), faceforward(x.x, y.x, z.x));
    V(30) = uintBitsToFloat(floatBitsToUint(x) ^ 0x80000000u) + intBitsToFloat(floatBitsToInt(y) + 8);
    lanes[i].packed_ = uint[](packUnorm2x16(x.xy / 3.1), packSnorm2x16(x.zw / 3.1), packHalf2x16(y.xy),
                              packUnorm4x8(x / 3.1), packSnorm4x8(y / 3.1));
    uint word = (floatBitsToUint(x.x) >> 15) * 2654435761u;
    V(31) = vec4(unpackUnorm2x16(word), unpackSnorm2x16(word));
    V(32) = unpackUnorm4x8(word) + 4.0 * unpackSnorm4x8(word | 0x80u);
    V(33).xy = unpackHalf2x16(word & 0xBFFFBFFFu);
    S(0) = mod(x.x, y.x * 1.01);
    S(1) = mix(x.x, y.x, z.x > 0.0);
    S(2) = sign(x.x) / 2 + asinh(x.y);
    int exponent;
    S(3) = frexp(x.x, exponent) + exponent + ldexp(x.y, 3);
    S(4) = pow(2, 3) + sqrt(16) + max(1, x.x) + clamp(3, 0.5, 1) + 1e-3 + .5 + 2.f;
    S(5) = -(-x.x) - -x.y + 1 / 2 + 1.0 / 3.0;
    vec4 odd = uintBitsToFloat(uvec4(0x7f800000u, 0x7fc00000u, 0xff800000u, 0u) + (word & 0u) * i);
    lanes[i].b[0] = bvec4(isinf(odd.xzw), isinf(x.x));
    lanes[i].b[1] = equal(greaterThanEqual(x, y), not(lessThanEqual(y, z)));
    lanes[i].b[2] = bvec4(any(greaterThan(x, big)), all(notEqual(x, y)), x == y, x != x.xyzz);
}
