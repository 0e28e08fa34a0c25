// The gravitational pull on each body from all the others. A body is x, y, z and its mass.
// run: accelerate<<<2, 128>>>(bodies = f32[256][4]=random, pulls = f32[256][3], 256, 0.01)

constexpr int BLOCK = 128;

// The number of bodies is a multiple of the block size.
__global__ void accelerate(const float4* bodies, float3* pulls, int n, float softening) {
    __shared__ float4 others[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float4 self = bodies[i];
    float3 pull = {0, 0, 0};
    for (int first = 0; first < n; first += BLOCK) {
        others[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < BLOCK; j++) {
            float4 other = others[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float closeness = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float strength = other.w * closeness * closeness * closeness;
            pull.x += dx * strength;
            pull.y += dy * strength;
            pull.z += dz * strength;
        }
        __syncthreads();
    }
    pulls[i] = pull;
}
