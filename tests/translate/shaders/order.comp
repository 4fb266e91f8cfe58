#version 450
// Side effects among operands, arguments and indices happen once, from left to right.
layout(local_size_x = 1) in;
struct Pair { int first; ivec2 second; };
layout(std430, binding = 0) buffer Data { int log[24]; int count; int seen[20]; ivec4 hops[4]; Pair pair; } d;

int calls = 0;
int tick(int mark) { d.log[calls++] = mark; return calls; }
int three(int a, int b, int c) { return a + 10 * b + 100 * c; }
int bump() { return d.count += 7; }
int grow(inout int x) { x *= 3; return 1; }
Pair pairOf(int x) { return Pair(tick(x), ivec2(tick(-x), calls)); }

void main() {
    int i = 1;
    d.seen[0] = three(tick(1), tick(2), tick(3));
    d.seen[1] = three(-i, i++, i);
    d.seen[2] = d.count + bump() - d.count;
    d.seen[3] = i + grow(i) * i;
    d.seen[4] = calls * 100 + tick(4);
    d.seen[5 + (i &= 1)] = i++;
    d.seen[7] = (i = 5, i++, i * 2);
    d.pair = Pair(i--, ivec2(i--, i));
    d.seen[8] = pairOf(5).second[tick(6) & 1];
    d.count += bump();
    int list[3] = int[](1, 2, 3);
    i = 0;
    list[i++] = list[i++] + list[i];
    d.seen[9] = three(list[0], list[1], list[2]);
    d.seen[10] = i > 1 ? tick(7) : tick(8);
    i < 1 ? tick(9) : tick(10);
    i > 1 && tick(11) > 0;
    i > 1 || tick(12) > 0;
    d.seen[11] = int(tick(13) > 99 && tick(14) > 0 || tick(15) > 0 && tick(16) > 0);
    d.seen[12] = d.seen[13] = d.seen[14]++;
    d.hops[0].x = 0;
    d.hops[d.hops[0].x].xw = ivec2(2, 77);
    d.hops[1].x = 1;
    d.hops[d.hops[1].x].zx += ivec2(5, 2);
    d.seen[15] = (d.hops[3].yx = ivec2(3, 4)).x;
    d.seen[16] = min(i++, 9) * max(i++, -9) - i;
    ivec3 v = ivec3(4, 5, 6);
    d.seen[17] = v.zxy[i & 1] + (v.zx[i & 1] = 9) + three(v.x, v.y, v.z);
}
