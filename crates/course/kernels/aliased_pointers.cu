// Two pointers with different names, and for half of the threads the same address.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned* mine = out + t;
    unsigned* other = out + t + 64 * (t & 1);
    *mine = 3;
    unsigned before = *mine;
    *other = 4;
    out[t + 128] = before * 10 + *mine;
}
