// launch: grid=1 block=1
// Bit-fields that straddle words or share them with ordinary members, and where they lie.
struct Mixed { char tag; int wide : 20; unsigned char tail; long long far : 40; bool flag : 1; unsigned : 0; short last : 3; };
struct __attribute__((packed)) Tight { unsigned a : 3; unsigned long long b : 61; int c : 30; char d; };
#pragma pack(push, 2)
struct Two { char a; int b; double c; unsigned d : 19; unsigned e : 19; };
#pragma pack(pop)
struct Empty {};
struct Padded { int a; char b; __device__ Padded() {} };
struct Reuses : Padded { char c; };
struct Apart : Empty { Empty member; int x; };
union Overlay { struct { unsigned low : 12, high : 20; } parts; unsigned whole; };

template <class T> __device__ unsigned* dump(const T& value, unsigned* out) {
    *out++ = sizeof(T) << 8 | alignof(T);
    for (unsigned i = 0; i < sizeof(T); ++i) *out++ = reinterpret_cast<const unsigned char*>(&value)[i];
    return out;
}

__device__ Mixed initialised = {1, -2, 3, -4, true, -1};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Mixed mixed;
    Tight tight;
    Two two;
    memset(&mixed, 0, sizeof mixed);
    memset(&tight, 0, sizeof tight);
    memset(&two, 0, sizeof two);
    mixed.tag = 7, mixed.tail = 9;
    *out++ = mixed.wide = in[0];
    *out++ = (mixed.far = (long long)in[1] << 9) >> 16;
    mixed.flag = in[2], mixed.last = 3;
    *out++ = ++mixed.last;
    *out++ = mixed.wide--;
    tight.a = 5, tight.b = (unsigned long long)in[3] << 31 | in[4], tight.c = in[5], tight.d = 1;
    *out++ = tight.b >> 30;
    *out++ = tight.c /= 3;
    two.a = 1, two.b = in[6], two.c = 1.5, two.d = in[7], two.e = in[8];
    out = dump(initialised, dump(two, dump(tight, dump(mixed, out))));
    Reuses reuses;
    reuses.c = 5;
    Padded other;
    other.a = 1, other.b = 2;
    static_cast<Padded&>(reuses) = other;
    *out++ = sizeof(Reuses) << 16 | sizeof(Apart) << 8 | reuses.c;
    Overlay overlay;
    overlay.whole = in[9];
    overlay.parts.high += overlay.parts.low;
    *out++ = overlay.whole;
}
