// Adds two arrays, four floats at a time. The grid strides over them, so it may have any size.
// run: vector_add<<<2, 128>>>(a = f32[4096]=iota, b = f32[4096]=0.5, sum = f32[4096], 1024)

__global__ void vector_add(const float4* __restrict__ a, const float4* __restrict__ b,
                           float4* __restrict__ sum, int quads) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) {
        float4 x = a[i], y = b[i];
        sum[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    }
}
