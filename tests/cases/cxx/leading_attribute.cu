// launch: grid=1 block=1
// A standard attribute at the start of a statement belongs to what the statement declares.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    [[gnu::aligned(64)]] __shared__ unsigned tile[4];
    [[maybe_unused]] [[gnu::aligned(32)]] unsigned local[2];
    out[0] = __alignof__(tile);
    out[1] = __alignof__(local);
}
