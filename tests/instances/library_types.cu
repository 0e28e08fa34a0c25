// The types of cuda::std have names of their own in a kernel's symbol.
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/utility>
#include <utility>

__global__ void pairs(cuda::std::pair<int, float>*, std::pair<int, float>) {}
template <class Operation> __global__ void reduce(Operation) {}

void run() {
    reduce<<<1, 1>>>(cuda::std::plus<>());
    reduce<<<1, 1>>>(cuda::std::identity());
    reduce<<<1, 1>>>(cuda::maximum<int>());
    reduce<<<1, 1>>>(cuda::std::make_pair(1, 2));
}
