// launch: grid=1 block=1
// Labels inside code that cannot otherwise be reached, and declarations that a jump skips.
__device__ unsigned duff(const unsigned* in, unsigned count) {
    unsigned sum = 0, rounds = (count + 3) / 4;
    switch (count % 4) {
        unsigned scratch[2];
    case 0: do { sum += *in++;
    case 3: scratch[1] = *in++; sum ^= scratch[1];
    case 2: sum -= *in++;
    case 1: sum += *in++ >> 1;
            } while (--rounds);
    }
    return sum;
}

__device__ unsigned dead_arm(unsigned x) {
    if (x & 1) goto inside;
    return x;
    if (false) {
        unsigned skipped;
    inside:
        skipped = x * 3;
        while (0) {
        in_loop:
            return skipped + 1;
        }
        if (x & 2) goto in_loop;
        return skipped;
    }
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    for (unsigned i = 1; i < 10; ++i) *out++ = duff(in, i) + dead_arm(i);
    for (unsigned i = 0; i < 6; ++i) *out++ = ({ if (i == 2) continue; if (i == 4) break; i + 1; });
    unsigned a = 1, b = 2;
    (in[0] & 1 ? a : b) += 5;
    *out++ = a << 8 | b;
    switch (in[1]) default: *out++ = 7;
    switch (0) { case 1: *out++ = 0xbad; }
}
