// launch: grid=1 block=4
// The sum leaves one loop and is used after another, which holds a cycle with two entries.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, sum = t;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) sum += 3;
    for (int round = 0; round < 3; round++) {
        int step = 0;
        if (t & 1) goto middle;
    top:
        out[4 + t] += 16;
    middle:
        if (++step < 2) goto top;
    }
    out[t] = sum;
}
