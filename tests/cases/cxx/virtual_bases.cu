// launch: grid=1 block=1
// A diamond shares its top, which the most derived class constructs and destroys.
struct Top {
    unsigned*& log;
    unsigned value;
    __device__ Top(unsigned*& log, unsigned value) : log(log), value(value) { *log++ = 0x100 + value; }
    __device__ virtual unsigned name() const { return 1; }
    __device__ virtual ~Top() { *log++ = 0x200 + name(); }
};
struct Left : virtual Top {
    unsigned left = 20;
    __device__ Left(unsigned*& log) : Top(log, 2) { *log++ = name() + value; }
    __device__ unsigned name() const override { return left; }
    __device__ ~Left() { *log++ = 0x300 + value; }
};
struct Right : virtual Top {
    unsigned right = 30;
    __device__ Right(unsigned*& log) : Top(log, 3) { *log++ = name() + value; }
    __device__ unsigned sum() const { return right + value + name(); }
};
struct Bottom : Left, Right {
    unsigned bottom = 40;
    __device__ Bottom(unsigned*& log) : Top(log, 4), Left(log), Right(log) {}
};

__device__ __noinline__ unsigned value_of(const Right* right) {
    const Top* top = right;
    return top ? top->value + top->name() : 0xf;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Bottom bottom(out);
    Right right(out);
    unsigned results[] = {bottom.sum(), right.sum(), value_of(&bottom), value_of(&right), value_of(nullptr), sizeof bottom};
    for (unsigned result : results) *out++ = result;
}
