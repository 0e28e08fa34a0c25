// launch: grid=1 block=1
// `alignas` on an enumeration moves its objects, and leaves its size as it is.
enum alignas(16) Wide { wide = 3 };
enum class alignas(8) Early : char;
enum class Early : char { early = 5 };
// After the brace it belongs to what is declared there, if anything is.
enum Late { late } __attribute__((aligned(16)));
typedef enum { named } __attribute__((aligned(16))) Named;
struct Pair { char before; enum Inner { inner } __align__(16) first, second; };
struct Holder { char before; Wide w; char between; Early e; };
struct Bits { char before; Wide w : 3; char after; };

__device__ __noinline__ int sum(char first, Wide w, Holder holder) { return first + w + holder.w + int(holder.e); }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = sizeof(Wide);
    out[1] = alignof(Wide);
    out[2] = alignof(Early);
    out[3] = offsetof(Holder, w);
    out[4] = offsetof(Holder, e);
    out[5] = sizeof(Holder);
    out[6] = sizeof(Bits);
    out[7] = sum(in[0] & 1, wide, {1, wide, 2, Early::early});
    out[8] = alignof(Late);
    out[9] = alignof(Named);
    out[10] = sizeof(Pair);
    out[11] = alignof(Pair::Inner);
}
