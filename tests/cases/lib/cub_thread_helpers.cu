// launch: grid=1 block=4,2
// Exposes a hinted access that moves only part of its value, or an operation that narrows an operand.
#include <cub/cub.cuh>
#include <cuda.h>

struct Triple {
    unsigned a, b, c;
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = cub::RowMajorTid(4, 2, 1);
    Triple triple = cub::ThreadLoad<cub::LOAD_CS>((Triple*)in + t);
    cub::CacheModifiedInputIterator<cub::LOAD_LDG, unsigned> words(in);
    unsigned items[] = {triple.a, triple.c, (words + 3)[t], cub::ThreadLoad<cub::LOAD_VOLATILE>((unsigned*)in + 50 + t)};
    triple.b = cub::ThreadReduce(items, cuda::maximum<>{});
    cub::ThreadStore<cub::STORE_CG>((Triple*)out + t, triple);
    if (t == 0) {
        out[24] = cub::Log2<33>::VALUE + 10 * cub::Log2<32>::VALUE + 100 * cub::PowerOfTwo<8>::VALUE;
        out[25] = 4 * cuda::maximum<>{}(2, 2.5) + cuda::minimum<unsigned>{}(7, 9u);
        out[26] = alignof(CUtensorMap);
    }
}
