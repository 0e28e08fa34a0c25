// launch: grid=1 block=1
// A `nullptr_t` expression keeps its side effects, and pointers compare across qualifiers.
__device__ decltype(nullptr) count(unsigned& calls) {
    ++calls;
    return nullptr;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned calls = 0;
    const unsigned* none = count(calls);
    out[0] = (in != (calls += 10, nullptr)) + 2 * (none == count(calls)) + 4 * !count(calls);
    out[1] = calls;
    unsigned** plain = &out;
    const unsigned** qualified = &in;
    out[2] = plain != qualified;
}
