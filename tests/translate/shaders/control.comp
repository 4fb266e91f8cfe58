#version 450
// Loops and switches, with effects in their conditions and jumps in their bodies.
layout(local_size_x = 4) in;
struct Lane { int n; uint mode; int list[4]; int sums[12]; };
layout(std430, binding = 0) buffer Lanes { Lane lanes[4]; };
#define ME lanes[gl_LocalInvocationIndex]
const int LAST = 3;
int start = ME.n & 3;

int classify(uint mode) {
    switch (mode % 4u) {
    case 0u: return 10;
    case 1u: case 2u: return 20;
    default: return 30;
    }
}

bool countDown(inout int n) { return n-- > 0; }

void main() {
    int i = 100;
    for (int i = 0; i < 3; i++) ME.sums[0] += i;
    ME.sums[0] += i;
    for (int j = 0, k = 5; j < k; j++, k--) { int i = j * k; ME.sums[1] += i; }
    int j = 7;
    for (j = start; j <= LAST && ME.list[j] < 50; j++) ME.sums[2] += j;
    for (int n = 6; countDown(n); ME.list[n & 3] = n-- + 1) {
        switch (n) {
        case 3: continue;
        case LAST - 2: ME.sums[3]++;
        default: break;
        }
        int n2 = n * 2;
        ME.sums[3] += n2;
    }
    do {
        if ((++j & 1) == 0) continue;
        for (int q = 0; q < 4; q++) { if (q == 1) continue; if (q == 3) break; ME.sums[4] += q; }
    } while (j < 9 && ME.sums[5]++ < 60);
    while (bool going = j-- > 4) ME.sums[6] += int(going);
    for (int q = 0; bool more = q < 5; q += more ? 2 : 1) { if (q == 2) continue; ME.sums[6] += 10 + q; }
    for (int q = 0; const bool more = q < 2; q++) ME.sums[6] += 100 * int(more);
    switch (int(ME.mode % 5u) - 1) {
    case -1:
        int carried = 4;
        ME.sums[7] += carried;
    default:
        carried = 6;
        ME.sums[7] += carried;
        break;
    case 1:
        int own = ME.sums[8]++;
        if (own > 0) break;
        ME.sums[8] = own * 2;
    case 2:
        ME.sums[8] -= 1000;
    }
    if (ME.n > 50) ME.sums[9] = 1;
    else if (ME.sums[9]++ > 0) ME.sums[9] += 2;
    else if (ME.n < -50) { if (ME.mode > 500u) ME.sums[9] = 3; }
    else ME.sums[9] = classify(ME.mode);
    for (int t = ME.sums[10]++ & 3, u = 0; u < t; atomicAdd(ME.sums[10], 5)) u++;
    for (;;) if (++i > 103) break;
    { const int WIDTH = LAST + 1; int row[WIDTH] = ME.list; ME.sums[11] = row[row.length() - 1] + i; }
}
