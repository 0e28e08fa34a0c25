// Written-out arguments may be macros, constants, and locals whose name is reused in sibling blocks.
#include <vector>
#define LAUNCH(T, n) fill<T, n><<<1, n>>>((T*)buffer)
enum Mode { Fast, Exact };
constexpr int twice(int n) { return 2 * n; }
const int width = 16;

template <class T, int N> __global__ void fill(T* out) { out[threadIdx.x] = N; }
template <Mode M, bool Checked = false> __global__ void mode(int* out) { *out = M + Checked; }

void run(void* buffer, std::vector<int>& sizes, int kind) {
    LAUNCH(char, 1);
    if (sizes.size() > 2) {
        const unsigned tile = 32;
        fill<float, tile><<<sizes[0], tile>>>((float*)buffer);
    } else {
        const unsigned tile = twice(width) * 2;
        fill<float, tile><<<sizes.at(1), tile>>>(static_cast<float*>(buffer));
    }
    switch (kind) {
    case 0: mode<Fast><<<1, 1>>>(sizes.data()); break;
    default: mode<Exact, (width > 8)><<<1, 1>>>(&sizes[0]);
    }
    typedef unsigned short Half;
    for (auto size : sizes) fill<Half, sizeof(Half) << 2><<<size, 1>>>(nullptr);
}
