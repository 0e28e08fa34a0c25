// Member templates of dependent classes, in the signatures that an instance's name spells out.
template <int> struct Value {};
template <class> struct Type {};
struct Tile {
    typedef Tile Self;
    template <int N> static constexpr int width = N;
    template <int N> static constexpr __host__ __device__ int size() { return N; }
    template <int N> __host__ __device__ int at() const { return N; }
};
template <class> struct Traits : Tile {};

template <class T, int N>
__global__ void calls(Value<T::template size<N>()>, Value<T::Self::template size<3>()>, Value<Traits<T>::template size<N>()>, T*) {}
template <class T, int N> __global__ void variables(Value<T::template width<N> + 1>, Value<Traits<T>::template width<N>>) {}
template <class T, int N> __global__ void address(Type<decltype(&T::template size<N>)>) {}
template <class T, int N> __global__ void member(T tile, decltype(tile.template at<N>())) {}

void* table[] = {(void*)calls<Tile, 2>, (void*)variables<Tile, 2>, (void*)address<Tile, 2>, (void*)member<Tile, 2>};
