// A `__device__` lambda of a host function becomes a kernel's template argument.
template <class Body> __global__ void for_each(int count, Body body) {
    if (threadIdx.x < count) body(threadIdx.x);
}

template <class T> void fill(T* data, T value) {
    for_each<<<1, 32>>>(32, [=] __device__(int i) { data[i] = value; });
}

void run(float* x, float* y, float a) {
    auto host_only = [&] { return a; };
    for_each<<<1, 32>>>(32, [=] __device__(int i) { y[i] += a * x[i]; });
    auto both = [x] __host__ __device__(int i) { x[i] = 0; };
    for_each<<<1, 32>>>(16, both);
    fill(x, 1.0f);
}
