// launch: grid=1 block=32
// Exposes a complex function on the wrong branch, or with a sign wrong. Results are compared in steps of 1/64.
#include <cuda/std/complex>
#include <thrust/complex.h>

template <class Complex> __device__ void record_all(unsigned bits, unsigned* out) {
    typedef typename Complex::value_type T;
    Complex z((int)(bits % 31 - 15) / T(8), (int)(bits / 31 % 31 - 15) / T(8) + T(0.0625)), w(T(0.5), T(-1.25));
    Complex assigned = z;
    assigned *= w;
    assigned -= T(2);
    assigned /= w;
    Complex results[] = {z + w * T(3), T(1) - z * w, z / w,   T(2) / z, assigned, conj(z) * abs(z), Complex(norm(z), arg(z)),
                         exp(z),       log(z),       sqrt(z), sin(z),   cos(z),   tanh(z / T(2)),   pow(w, z)};
    for (int i = 0; i < 14; ++i) {
        int x = floor(results[i].real() * 64 + T(0.37)), y = floor(results[i].imag() * 64 + T(0.37));
        atomicAdd(out + i, (x * 1001 + y) * (threadIdx.x + 1));
    }
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    record_all<thrust::complex<float>>(in[threadIdx.x], out);
    record_all<cuda::std::complex<double>>(in[32 + threadIdx.x], out + 16);
    out[14] = alignof(thrust::complex<float>) + cuda::std::abs(-100) + (unsigned)cuda::std::sqrt(1e6f);
}
