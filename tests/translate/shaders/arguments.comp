#version 450
// Arguments are copied in and out, never passed by reference, whatever they are.
layout(local_size_x = 1) in;
struct Box { vec2 size; int tags[2]; };
layout(std430, binding = 0) buffer Data { int n[12]; vec4 v[4]; layout(row_major) mat3x2 m; Box boxes[2]; float wide; };
shared ivec3 common_;

int total = 5;
Box kept = Box(vec2(1.0), int[](2, 3));
int seed = 3;

void addTotal(inout int x) { x += 10; x += total; }
void both(inout int x, inout int y) { x += 1; y += x; x += 100; }
int peek(Box box) { kept.tags[0] = 40; return box.tags[0]; }
int mixUp(Box before, inout Box after) { after.tags[1] = 8; return before.tags[1]; }
int next(inout int state) { state = state * 5 + 1; return state & 15; }
void give(out int whole, out vec2 part) { whole = 7; part = vec2(0.5, 1.5); }
void twice(inout vec2 x) { x *= 2.0; }
void twice(inout float x) { x *= 2.0; }
void twice(inout Box box) { twice(box.size); twice(box.size.y); }
int spoil(int x, const int y, int list[2]) { x += y; list[0] = x; return list[0] + list[1]; }
float[2] halves(float x) { return float[](x / 2, x / 4); }
int pick(int x) { return 1; }
int pick(uint x) { return 2; }
int pick(float x) { return 3; }
int pick(bool x) { return 4; }
int pick(ivec2 x) { return 5; }
int pick(int x[2]) { return 6; }
int pick(vec4 x) { return 7; }
int pick(mat2 x) { return 8; }
int pick(Box x) { return 9; }
int later(int);

void main() {
    addTotal(total);
    n[0] = total;
    int a = n[1];
    both(a, a);
    n[1] = a;
    n[2] = peek(kept);
    Box box = boxes[0];
    n[3] = mixUp(box, box) + box.tags[1];
    n[4] = next(seed) - 16 * next(seed);
    give(wide, v[0].wy);
    vec4 local = v[1];
    twice(local.zx);
    twice(local[n[5] & 3]);
    v[1] = local;
    twice(m[n[6] & 1]);
    twice(m[2].y);
    twice(boxes[n[7] & 1]);
    common_ = ivec3(1, 2, 3);
    both(common_.z, common_[0]);
    v[2].xyz = common_;
    n[8] = spoil(a, 2, box.tags) + a + box.tags[0];
    v[3].x = halves(v[3].y)[1];
    n[9] = pick(1) + 10 * pick(1u) + 100 * pick(1.0) + 1000 * pick(a > 0) + 10000 * pick(ivec2(1));
    n[10] = pick(box.tags) + 10 * pick(a > 0 ? 1 : 2) + 100 * pick(bitCount(a)) + 1000 * pick(sign(wide));
    n[11] = later(a) + 10 * pick(local) + 100 * pick(mat2(local)) + 1000 * pick(box);
}

int later(int x) { return pick(x) - x; }
