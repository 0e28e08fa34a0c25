// y = A * x in double precision, with one warp for each row.
// run: gemv<<<8, 128>>>(a = f64[30][100]=iota, x = f64[100]=1, y = f64[30], 30, 100)

__global__ void gemv(const double* __restrict__ a, const double* __restrict__ x, double* y,
                     int rows, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    double sum = 0;
    for (int i = lane; i < columns; i += 32) sum += a[(size_t)row * columns + i] * x[i];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);
    if (lane == 0) y[row] = sum;
}
