// launch: grid=1 block=1
// A packed enumeration shrinks, and inside the braces an enumerator has its initialiser's type.
enum __attribute__((packed)) Byte { none, most = 200 };
enum Short { low = -1, high = 200 } __attribute__((packed));
enum Early { one = 1u, wraps = one - 2 > 0, wide = 1LL, next, width = sizeof(next), top = (wide << 40) >> 38 };
struct Tagged { Byte kind; char flag; Short range; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Tagged* tagged = (Tagged*)out;
    *tagged = {most, 1, low};
    out[1] = sizeof(Tagged);
    out[2] = tagged->kind + tagged->range;
    out[3] = wraps;
    out[4] = width;
    out[5] = top;
}
