// launch: grid=1 block=4
// Temporaries live as long as the reference that binds them, and each object dies once on every path.
struct Noisy {
    unsigned* log;
    unsigned id;
    __device__ Noisy(unsigned* log, unsigned id) : log(log), id(id) {}
    __device__ Noisy(const Noisy& other) : log(other.log), id(other.id + 1) {}
    __device__ ~Noisy() { *log = *log * 16 + id; }
    __device__ explicit operator bool() const { return id < 3; }
    __device__ const unsigned* begin() const { return &id; }
    __device__ const unsigned* end() const { return &id + 1; }
};
struct Pair { Noisy left, right; };
struct Holder { const Noisy& held; };
__device__ unsigned take(Noisy noisy) { return noisy.id; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 10;
    {
        const Pair& pair = Pair{{o, 1}, {o, 2}};
        Holder holder{Noisy(o, 3)};
        *o = pair.right.id + holder.held.id;
    }
    {
        Noisy named(o + 1, 4);
        const Noisy& chosen = word & 1 ? named : Noisy(o + 1, 8);
        o[1] = chosen.id;
    }
    unsigned next = 0;
    while (Noisy step{o + 2, ++next}) {
        if (next == 1) continue;
        o[2] += 8;
    }
    for (unsigned id : Noisy(o + 3, 6)) o[3] = id + 1;
    o[5] = (word & 2) && take(Noisy(o + 4, 7));
    {
        Noisy source(o + 6, 1);
        auto lambda = [source] { return source.id; };
        o[6] = lambda();
    }
    switch (Noisy guard(o + 7, 9); word & 1) {
    case 0: { Noisy inner(o + 7, 2); break; }
    default: o[7] = 1;
    }
    unsigned i = 0, slots[2] = {0, 0};
    slots[i++] = i + 5;
    o[8] = slots[0];
}
