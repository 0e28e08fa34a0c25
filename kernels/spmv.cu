// y = A * x for a sparse matrix in compressed-row form, with one thread for each row.
// run: starts = i32[201]=iota(0, 6); columns = i32[1200]=random(0, 300); values = f32[1200]=random
// run: spmv<<<2, 128>>>({200, starts, columns, values}, x = f32[300]=random, y = f32[200])

struct SparseMatrix {
    int rows;
    const int* starts;  // row r is the entries from starts[r] up to starts[r + 1]
    const int* columns;
    const float* values;
};

__global__ void spmv(SparseMatrix a, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows) return;
    float sum = 0;
    for (int entry = a.starts[row]; entry < a.starts[row + 1]; entry++)
        sum += a.values[entry] * x[a.columns[entry]];
    y[row] = sum;
}
