// launch: grid=1 block=1
// not for nvcc: it destroys these temporaries at once, against the standard
// A temporary lives as long as a reference to its element, its member, or an arm of `?:`.
struct Counted {
    unsigned* deaths;
    unsigned one, many[2];
    __device__ ~Counted() { *deaths += one; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned deaths = 0;
    {
        const unsigned& element = Counted{&deaths, 1, {2, 3}}.many[1];
        const unsigned& member = Counted{&deaths, 0x10}.*&Counted::one;
        const unsigned& arm = out[0] ? Counted{&deaths, 0x100}.one : Counted{&deaths, 0x1000}.one;
        out[1] = deaths;
        out[2] = element + member + arm;
    }
    out[3] = deaths;
}
