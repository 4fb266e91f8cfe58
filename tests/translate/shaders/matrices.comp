#version 450
// Products and functions of matrices of every shape, from buffers and uniforms of both orders.
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Given { mat4 a; layout(row_major) mat3x4 b; mat2x3 c[2]; mat4x2 d[2]; uint k; } g;
layout(std430, binding = 1) buffer Out { mat4 m4[4]; mat3 m3[3]; mat2 m2[4]; mat2x4 tall; mat4x2 wide[2]; mat2x3 c[2]; vec4 v[6]; int same; };

mat2 turned(mat2 m) { return mat2(m[1], -m[0]); }

void main() {
    uint i = g.k % 3u, j = g.k & 1u;
    m4[0] = inverse(g.a + mat4(15.0));
    m3[0] = inverse(mat3(g.b) - mat3(13.0));
    m2[0] = inverse(mat2(g.c[1]) + mat2(9.0));
    tall = g.b * g.c[j];
    m4[1] = tall * g.d[j];
    m4[2] *= g.a;
    mat4 local = g.a;
    local *= m4[3];
    local[i] += 1.0;
    local++;
    m4[3] = local / 8.0 - 1.0;
    m3[1] = transpose(g.b) * g.b;
    m3[2] = outerProduct(g.a[0].xyz, g.a[1].zyx);
    m2[1] = j == 0u ? turned(m2[1]) : matrixCompMult(m2[1], m2[2]);
    m2[2] = 3.0 / -m2[2];
    m2[3][j] *= m2[0];
    wide = g.d;
    wide[1] += outerProduct(v[0].xy, v[1]);
    c = g.c;
    v[0] = g.b * v[0].xyz;
    v[1].xyz = v[1] * g.b;
    v[2] = g.b[i] + vec4(g.d[j][i], g.d[1][i][j], g.c[j][j][i]);
    v[3] = vec4(determinant(g.a), determinant(mat3(g.a)), determinant(mat2(g.a)), (g.a * g.a)[i][j]);
    v[4].zx *= mat2(g.a);
    same = int(c == g.c) + 2 * int(wide == g.d) + 4 * int(g.b != mat3x4(g.a)) + 8 * int(wide[0] == g.d[0]);
}
