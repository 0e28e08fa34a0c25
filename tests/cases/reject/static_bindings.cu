// error: line 4
struct Pair { int first, second; };
__global__ void test(int* out) {
    static auto [first, second] = Pair{1, 2};
    out[0] = ++first;
}
