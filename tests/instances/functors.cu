// Kernels take the user's function objects, by value and as types, from any namespace.
#include <iostream>
namespace ops {
struct Add {
    float amount;
    __device__ float operator()(float x) const { return x + amount; }
};
template <class T> struct Square {
    __device__ T operator()(T x) const { return x * x; }
};
namespace detail {
template <class Op> __global__ void map(float* data, Op op) { data[threadIdx.x] = op(data[threadIdx.x]); }
}
template <class Op> void map(float* data, Op op) { detail::map<<<1, 32>>>(data, op); }
}

template <template <class> class Op> __global__ void apply(int* data) { *data = Op<int>()(*data); }
__device__ int negate(int x) { return -x; }
template <int (*Function)(int)> __global__ void call(int* data) { *data = Function(*data); }

using namespace std;
int main(int argc, char** argv) {
    float* data;
    cudaMalloc(&data, 128);
    map(data, ops::Add{float(atof(argv[1]))});
    ops::map(data, ops::Square<float>());
    apply<ops::Square><<<1, 1>>>((int*)data);
    call<::negate><<<1, 1>>>((int*)data);
    cout << "done" << endl;
}
