// launch: grid=1 block=96
// Exposes a sort that is not stable, or that misplaces negative keys, and an exchange that loses an item.
#include <cub/cub.cuh>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    typedef cub::BlockRadixSort<int, 96, 3> Integers;
    typedef cub::BlockRadixSort<float, 96, 3, unsigned> Floats;
    typedef cub::BlockExchange<int, 96, 3> Exchange;
    __shared__ union {
        Integers::TempStorage integers;
        Floats::TempStorage floats;
        Exchange::TempStorage exchange;
    } storage;
    unsigned t = threadIdx.x, places[3];
    int keys[3];
    float reals[3];
    auto record = [&](int slot, auto& items) {
        for (int i = 0; i < 3; ++i) atomicAdd(out + slot, (unsigned)(int)items[i] * in[500 + 3 * t + i]);
        __syncthreads();
    };
    for (int i = 0; i < 3; ++i) {
        keys[i] = in[3 * t + i];
        reals[i] = (keys[i] >> 28) * (t % 2 ? 0.5f : -0.5f);
        places[i] = 3 * t + i;
    }

    Integers(storage.integers).SortDescendingBlockedToStriped(keys, 3, 8);
    record(0, keys);
    Exchange(storage.exchange).StripedToBlocked(keys, keys);
    record(1, keys);
    Integers(storage.integers).Sort(keys);
    record(2, keys);
    Floats(storage.floats).SortDescending(reals, places);
    record(3, places);
    Exchange(storage.exchange).ScatterToStriped(keys, keys, places);
    record(4, keys);
}
