// launch: grid=1 block=1
// After a virtual destructor, the complete object's class says how the memory is freed.
__device__ unsigned freed;
struct Base { __device__ virtual ~Base() {} };
struct Other { long long padding; __device__ virtual void first() {} };
struct Plain : Base { int value; };
struct Sized : Base {
    long long value;
    __device__ static void operator delete(void* memory, size_t size) { freed = size; free(memory); }
};
struct Larger : Other, Sized { long long more[3]; };
template <unsigned mark> struct Unsized : virtual Base {
    int value;
    __device__ static void operator delete(void* memory) { freed = mark; free(memory); }
};
struct NotVirtual {
    int values[5];
    __device__ static void operator delete(void* memory, size_t size) { freed = size; free(memory); }
};
template <class T> __device__ __noinline__ unsigned release(T* object) {
    freed = 1;
    delete object;
    return freed;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = release<Base>(new Plain);
    out[1] = release<Base>(new Sized);
    out[2] = release<Base>(new Larger);
    out[3] = release<Sized>(new Larger);
    out[4] = release<Base>(new Unsized<7>);
    out[5] = release(new NotVirtual);
}
