// launch: grid=1 block=1
// Outside its class too, a member hides the class's template parameters, but not a member template's.
struct Base { static constexpr unsigned size = 1; };
template <unsigned Count> struct Box : Base {
    __device__ unsigned hidden();
    __device__ unsigned seen();
    template <unsigned> __device__ unsigned own();
};
template <unsigned size> __device__ unsigned Box<size>::hidden() { return size; }
template <unsigned length> __device__ unsigned Box<length>::seen() { return length; }
template <unsigned Count> template <unsigned size> __device__ unsigned Box<Count>::own() { return size; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Box<5> box;
    out[0] = box.hidden();
    out[1] = box.seen();
    out[2] = box.own<9>();
}
