// launch: grid=1 block=1
// A covariant result finds its virtual base through the returned object's own table.
struct Padding {
    unsigned unused = 0;
    __device__ virtual void pad() {}
};
struct Shape {
    unsigned id = 42;
    __device__ virtual Shape* self(bool) { return this; }
    __device__ virtual Shape& itself() { return *this; }
    __device__ virtual unsigned kind() { return 1; }
};
struct Padded : Padding, Shape {};

template <class Base> struct Middle : virtual Base {
    unsigned middle = 5;
    __device__ Middle* self(bool exists) override { return exists ? this : nullptr; }
    __device__ Middle& itself() override { return *this; }
};
template <class Base> struct Side : virtual Base {
    unsigned side[5] = {};
    __device__ unsigned kind() override { return 2; }
};
template <class Base> struct Leaf : Middle<Base>, Side<Base> {};

__device__ __noinline__ void describe(Shape& shape, unsigned* out) {
    out[0] = shape.self(true)->id;
    out[1] = shape.self(false) == nullptr;
    out[2] = shape.itself().kind();
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Middle<Shape> middle;
    Leaf<Shape> leaf;
    Leaf<Padded> padded;
    describe(middle, out);
    describe(leaf, out + 3);
    describe(padded, out + 6);
}
