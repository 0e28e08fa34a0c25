// Each of these goes both ways, if only for one thread.
extern "C" __global__ void __launch_bounds__(64) test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    if (t < 63) out[t] = 1;
    if (t - 1 < 64) out[t + 64] = 2;
    if ((x & 15) + 0xfffffff8 > 100) out[t + 128] = 3;
    if ((int)(t << 26) >= 0) out[t + 192] = 4;
    if (x % 10 < 9) out[t + 256] = 5;
}
