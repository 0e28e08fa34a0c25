// launch: grid=1 block=8
// flags: -enable-loop-vectorize -enable-loop-unroll-and-jam
// Some threads' arrays are aligned and others' are not, and the trip counts leave every remainder.
extern "C" __global__ void test(const unsigned* __restrict__ in, unsigned* __restrict__ out) {
    int t = threadIdx.x, count = 5 + t;
    const unsigned* from = in + 2 * t;
    unsigned* row = out + 34 * t;
    for (int i = 0; i < count; i++) row[i] = from[i] * 3 + i;
    for (int i = 0; i < count; i++) {
        unsigned sum = i;
        for (int k = 0; k < 200; k++) sum = sum * 5 + from[k];
        row[16 + i] = sum;
    }
    // Each iteration needs the one before.
    for (int i = 1; i < count; i++) row[i] += row[i - 1];
}
