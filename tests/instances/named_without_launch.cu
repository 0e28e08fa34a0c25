// Naming an instance is enough, even as the argument of a function that we know nothing about.
#include <functional>
#include <map>
#include <thread>
template <class T, int N> __global__ void work(T* data) { *data = N; }
template <class T> __global__ void typed(T* data) { *data = 0; }
template <int N> void wrapper() { work<char, N><<<1, 1>>>(nullptr); }

template <class Kernel, class... Arguments> void launch(Kernel kernel, Arguments... arguments) {
    kernel<<<1, 1>>>(arguments...);
}

void run(float* data, bool flag) {
    cudaFuncSetAttribute(work<float, 1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16);
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, work<float, 2>, 128, 0);
    cudaLaunchKernel((void*)work<float, 3>, 1, 1, nullptr, 0, nullptr);
    auto chosen = flag ? work<float, 4> : work<float, 5>;
    chosen<<<1, 1>>>(data);
    launch(work<float, 6>, data);
    void (*pointer)(int*) = typed;
    std::map<int, std::function<void()>> runs = {{7, wrapper<7>}, {8, &wrapper<8>}};
    std::thread(wrapper<9>).join();
    runs[10] = [] { wrapper<10>(); };
}
