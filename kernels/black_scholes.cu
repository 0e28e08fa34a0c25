// Prices European options by the Black-Scholes formula.
// run: spot = f32[500]=random(20, 60); strike = f32[500]=random(20, 60); years = f32[500]=random(0.25, 5)
// run: black_scholes<<<2, 256>>>(spot, strike, years, call = f32[500], put = f32[500], 0.03, 0.25, 500)

__device__ float normal_distribution(float x) { return 0.5f * erfcf(-x * 0.70710678f); }

__global__ void black_scholes(const float* spot, const float* strike, const float* years,
                              float* call, float* put, float rate, float volatility, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float price = spot[i], spread = volatility * sqrtf(years[i]);
    float discounted = strike[i] * expf(-rate * years[i]);
    float upper = logf(price / discounted) / spread + 0.5f * spread, lower = upper - spread;
    call[i] = price * normal_distribution(upper) - discounted * normal_distribution(lower);
    put[i] = discounted * normal_distribution(-lower) - price * normal_distribution(-upper);
}
