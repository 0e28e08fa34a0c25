// launch: grid=1 block=1
// Ties between overloads: with a built-in operator, among pointers to members, and for functions.
enum class Scoped { first, second };
enum Plain { low, high };
template <class T> __device__ bool operator==(T, T) { return true; }
template <class T> __device__ bool operator<(T, T) { return true; }

struct Top {};
struct Middle : Top {};
struct Bottom : Middle {};
__device__ unsigned nearest(int Middle::*) { return 1; }
__device__ unsigned nearest(int Bottom::*) { return 2; }

__device__ unsigned bound(unsigned (&&)(unsigned)) { return 3; }
__device__ unsigned bound(unsigned (&)(unsigned)) { return 4; }
__device__ unsigned same(unsigned value) { return value; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Scoped first = Scoped::first, second = Scoped::second;
    Plain lower = low, higher = high;
    out[0] = first == second;
    out[1] = higher < lower;
    out[2] = Top{} == Top{};
    out[3] = nearest((int Top::*)nullptr);
    out[4] = bound(same);
}
