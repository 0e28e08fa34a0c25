// launch: grid=1 block=4
// A virtual base is shared by all the paths to it, and is made once, by the most derived class.
struct Root { unsigned value; unsigned* log; __device__ Root(unsigned* log, unsigned v = 1) : value(v), log(log) { *log = *log * 8 + 1; }
    __device__ virtual unsigned get() { return value; } __device__ virtual ~Root() { *log = *log * 8 + 5; } };
struct Left : virtual Root { unsigned l = 2; __device__ Left(unsigned* log) : Root(log, 10) { *log = *log * 8 + 2; } __device__ unsigned get() override { return value + l; } };
struct Right : virtual Root { unsigned r = 3; __device__ Right(unsigned* log) : Root(log, 20) { *log = *log * 8 + 3; } __device__ unsigned twice() { return 2 * value; } };
struct Diamond : Left, Right { __device__ Diamond(unsigned* log, unsigned v) : Root(log, v), Left(log), Right(log) {} };
struct Plain { int x = 4; };
struct Side : virtual Plain { int y = 5; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 6;
    {
        Diamond d(o, word);
        Right* right = &d;
        Root& root = d;
        o[1] = right->get() + right->twice() + root.value + d.get() + sizeof d;
    }
    Right alone(o + 2);
    o[3] = alone.get();
    Side a, b = a;
    b.x = word;
    a = b;
    o[4] = a.x + a.y + sizeof(Side);
}
