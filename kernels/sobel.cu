// Finds the edges in a colour image: the brightness of each pixel, then its gradient.
// run: brighten<<<6, 256>>>(pixels = u8[32][48][4]=random(0, 256), grey = u8[32][48], 1536)
// run: sobel<<<dim3(3, 2), dim3(16, 16)>>>(grey, edges = u8[32][48], 48, 32)

__global__ void brighten(const uchar4* pixels, unsigned char* grey, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uchar4 pixel = pixels[i];
    grey[i] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

__global__ void sobel(const unsigned char* grey, unsigned char* edges, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    auto at = [&](int dx, int dy) -> int { return grey[(y + dy) * width + x + dx]; };
    int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    edges[y * width + x] = min(abs(across) + abs(down), 255);
}
