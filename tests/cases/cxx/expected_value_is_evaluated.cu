// launch: grid=1 block=1
// Both arguments of `__builtin_expect` are evaluated.
constexpr __device__ long hinted(long value, long hint) { return __builtin_expect(value, hint); }
static_assert(hinted(3, 0) == 3);

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = __builtin_expect(in[0] & 0xff, ++out[1]);
    if (__builtin_expect(in[1] != 0, out[2] = 7)) out[3] = 1;
}
