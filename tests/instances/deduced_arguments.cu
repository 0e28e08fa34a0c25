// Deduction reads the types of locals, fields, arrays, calls and pointer arithmetic.
#include <cstdint>
#include <string>
struct Buffers {
    std::string name;
    float* weights;
    struct { double* values; } inner[2];
    int8_t* quantised() const;
};
template <class T> struct Wide { typedef long long type; };
short* global_buffer;

template <class T> __global__ void clear(T* data) { data[threadIdx.x] = 0; }
template <class T, class U> __global__ void scale(const T* in, U by) {}
template <int N, class T> __global__ void partly(T value) {}

void run(Buffers* buffers, const Buffers& same, size_t offset) {
    unsigned* words = nullptr;
    cudaMalloc(&words, 64);
    clear<<<1, 32>>>(words + offset);
    clear<<<1, 32>>>(buffers->weights);
    clear<<<1, 32>>>(&same.inner[1].values[offset]);
    clear<<<1, 32>>>(same.quantised());
    clear<<<1, 32>>>(global_buffer);
    Wide<int>::type* wide = (Wide<int>::type*)malloc(8);
    auto alias = wide;
    clear<<<1, 32>>>(offset ? alias : nullptr);
    char text[8];
    scale<<<1, 1>>>(text, offset * 2.0f);
    scale<<<1, 1>>>(words, text[0] + 1);
    partly<4><<<1, 1>>>(make_float2(0, 1));
    partly<5><<<1, 1>>>(sizeof text);
}
