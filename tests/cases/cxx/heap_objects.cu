// launch: grid=1 block=4
// new and delete run constructors and destructors, for single objects and for arrays.
#include <new>
struct Logger {
    unsigned* log = nullptr;
    unsigned id = 7;
    __device__ ~Logger() { if (log) *log = *log * 16 + id; }
};
struct Pooled {
    unsigned value;
    __device__ static void* operator new(size_t, unsigned* pool) { return pool; }
};
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 6;
    delete new Logger{o, 3};
    unsigned count = 2 + (word & 1);
    Logger* many = new Logger[count];
    for (unsigned i = 0; i < count; i++) many[i].log = o + 1, many[i].id += i;
    delete[] many;
    int* zeros = new int[count]();
    int* some = new int[3]{1, 2};
    o[2] = zeros[1] + some[1] + some[2];
    delete[] zeros;
    delete[] some;
    new (o + 3) Pooled{word};
}
