// launch: grid=1 block=2
// Corners of arrays, bases, packed members and bit-fields.
#include <initializer_list>
struct Noisy { unsigned* deaths; __device__ ~Noisy() { ++*deaths; } };
struct Holder { const Noisy& held; };
struct __attribute__((packed)) Packed { char first; unsigned left, right; };
struct Bits { unsigned small : 3; };

// `Padded` has a byte of tail padding, and `Shared` comes to lie in it.
struct Padded {
    unsigned short flag : 3;
    char last;
    short wide;
    char tail;
    __device__ Padded() : flag(1), last(2), wide(3), tail(4) {}
};
__device__ __noinline__ Padded padded() { return Padded(); }
struct Shared { char value = 9; };
struct Whole : Padded, virtual Shared { __device__ Whole() : Padded(padded()) {} };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned* o = out + threadIdx.x * 12;
    {
        Holder holders[2] = {{Noisy{o}}, {Noisy{o}}};
        std::initializer_list<std::initializer_list<Noisy>> nested = {{Noisy{o}}};
        o[1] = o[0];
    }
    Packed* packed = (Packed*)(o + 2);
    (threadIdx.x ? packed->left : packed->right) = in[0];
    Bits bits{1};
    o[5] = bits.small++ - 5 < 0;
    Whole whole;
    o[6] = whole.value * 16 + whole.tail;
}
