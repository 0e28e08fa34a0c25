// How soon each point escapes. Neighbours take different numbers of steps, so warps diverge.
// run: mandelbrot<<<dim3(4, 4), dim3(16, 8)>>>(steps = u8[32][64], 64, 32, 100)

__global__ void mandelbrot(unsigned char* steps, int width, int height, int limit) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    double cx = 3.0 * column / width - 2, cy = 2.0 * row / height - 1;
    double x = 0, y = 0;
    int step = 0;
    while (step < limit && x * x + y * y <= 4) {
        double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        step++;
    }
    steps[row * width + column] = step;
}
