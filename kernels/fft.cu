// A radix-2 Fourier transform of each block's complex samples, in shared memory.
// run: fft<<<2, 128>>>(samples = f32[2][256][2]=random)

constexpr int LOG_SIZE = 8, SIZE = 1 << LOG_SIZE;

__global__ void fft(float2* samples) {
    __shared__ float2 own[SIZE];
    samples += blockIdx.x * SIZE;
    for (unsigned i = threadIdx.x; i < SIZE; i += SIZE / 2) own[__brev(i) >> (32 - LOG_SIZE)] = samples[i];

    for (unsigned span = 1; span < SIZE; span *= 2) {
        __syncthreads();
        unsigned k = threadIdx.x % span, low = 2 * (threadIdx.x - k) + k, high = low + span;
        float sine, cosine;
        sincospif(-(float)k / span, &sine, &cosine);
        float2 even = own[low], odd = own[high];
        float2 turned = {odd.x * cosine - odd.y * sine, odd.x * sine + odd.y * cosine};
        own[low] = {even.x + turned.x, even.y + turned.y};
        own[high] = {even.x - turned.x, even.y - turned.y};
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < SIZE; i += SIZE / 2) samples[i] = own[i];
}
