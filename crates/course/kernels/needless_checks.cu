// The hardware and the arithmetic decide every one of these tests.
extern "C" __global__ void __launch_bounds__(64) test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    if (t < 1024) out[t] = x;
    if (t >= 64) out[t + 64] = 1;
    if ((x & 31) < 32) out[t + 128] = 2;
    if (t / 32 <= 1) out[t + 192] = 3;
    if (x % 10 + t * 2 < 200) out[t + 256] = 4;
    if ((x >> 28) + 1 > 0) out[t + 320] = 5;
}
