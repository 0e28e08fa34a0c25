// The price of a European call option, as the mean payoff of random paths of the stock.
//
// Each thread draws from its own subsequence of one Philox generator, and each block writes the mean
// of its paths. For the launch below, the Black-Scholes formula gives 10.45.
//
// run: monte_carlo<<<4, 128>>>(1234, 64, 100.0, 100.0, 0.05, 0.2, 1.0, prices = f32[4])
#include <cub/block/block_reduce.cuh>
#include <curand_kernel.h>

constexpr int THREADS = 128;

extern "C" __global__ void monte_carlo(unsigned long long seed, int paths, float spot, float strike, float rate,
                                       float volatility, float years, float* prices) {
    curandStatePhilox4_32_10_t generator;
    curand_init(seed, blockIdx.x * THREADS + threadIdx.x, 0, &generator);
    float drift = (rate - 0.5f * volatility * volatility) * years, spread = volatility * sqrtf(years);

    float payoffs = 0;
    for (int path = 0; path < paths; ++path) {
        payoffs += fmaxf(spot * expf(drift + spread * curand_normal(&generator)) - strike, 0.0f);
    }

    typedef cub::BlockReduce<float, THREADS> Reduce;
    __shared__ Reduce::TempStorage storage;
    float total = Reduce(storage).Sum(payoffs);
    if (threadIdx.x == 0) prices[blockIdx.x] = expf(-rate * years) * total / (paths * THREADS);
}
