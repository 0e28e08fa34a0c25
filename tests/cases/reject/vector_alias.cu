// error: line 2
using Four = float __attribute__((vector_size(16)));
__global__ void test(unsigned* out) { out[0] = sizeof(Four); }
