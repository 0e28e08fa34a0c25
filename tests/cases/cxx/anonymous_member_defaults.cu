// launch: grid=1 block=1
// A default initialiser in an anonymous member names members inside it and around it.
struct Chain {
    unsigned a = 3;
    union { unsigned b = a + 1; float unused; };
    struct { unsigned c = b + 1; unsigned d = c + a; };
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Chain constructed;
    Chain listed{10};
    out[0] = constructed.d;
    out[1] = listed.d;
}
