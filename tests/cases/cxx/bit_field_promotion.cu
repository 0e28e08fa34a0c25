// launch: grid=1 block=1
// A narrow bit-field promotes to `int`, also through a comma or an assignment. As in nvcc, a `?:`
// of two arms of one type keeps that type.
struct Fields { unsigned a : 3, b : 5; int i : 4; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Fields f = {1, 2, 1};
    bool yes = in[0] != in[1];
    out[0] = (yes ? f.a : f.b) - 5 < 0;
    out[1] = (yes ? f.a : 1u) - 5 < 0;
    out[2] = (yes ? f.a : 1) - 5 < 0;
    out[3] = (yes ? f.a : f.i) - 5 < 0;
    out[4] = (yes ? -1 : ((void)0, f.a)) < 0;
    out[5] = ((void)0, f.a) - 5 < 0;
    out[6] = (f.a = 1) - 5 < 0;
    out[7] = (f.a += 1) - 5 < 0;
    out[8] = f.a++ - 5 < 0;
}
