// launch: grid=1 block=1
// An alias carries an alignment as a typedef does.
typedef float Spaced __attribute__((aligned(8)));
using Renamed = Spaced;
using Wide [[gnu::aligned(16)]] = float;
struct First { char tag; Renamed value; };
struct Second { char tag; Wide value; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = sizeof(First);
    out[1] = sizeof(Second);
}
