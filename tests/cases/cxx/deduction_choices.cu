// launch: grid=1 block=1
// Deduction among several bases, packs inside a pattern, `explicit` guides and values of other types.
template <class T> struct Base {};
struct One : Base<short> {};
struct Two : Base<int>, Base<char> {};
struct Left : virtual Base<long long> {};
struct Right : virtual Base<long long> {};
struct Diamond : Left, Right {};
template <class T> __device__ unsigned element_size(const Base<T>&) { return sizeof(T); }
__device__ unsigned element_size(...) { return 100; }

template <class... Types> struct List {};
template <class> struct Last;
template <class Head, class... Rest> struct Last<List<Head, Rest...>> : Last<List<Rest...>> {};
template <class Head> struct Last<List<Head>> { using type = Head; };
template <class Head, class... Rest> __device__ unsigned length(List<Head, Rest...>) { return 20; }
template <class Head> __device__ unsigned length(List<Head>) { return 1; }

template <class T> struct Box {
    T value;
    __device__ Box(T value) : value(value) {}
};
__device__ explicit Box(int) -> Box<long long>;

struct Record { int member; };
template <auto Value> struct Kind { static constexpr unsigned id = 1; };
template <int Value> struct Kind<Value> { static constexpr unsigned id = 2; };

template <class T> __device__ auto can_be_unset(int) -> decltype(new T, 0u) { return 1; }
template <class T> __device__ unsigned can_be_unset(...) { return 2; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    out[0] = element_size(One{});
    out[1] = element_size(Two{});
    out[2] = element_size(Diamond{});
    out[3] = sizeof(Last<List<int, char, short>>::type);
    out[4] = length(List<int>{}) * 100 + length(List<int, int>{});
    Box copied = 1;
    Box direct(1);
    out[5] = sizeof copied * 10 + sizeof direct;
    out[6] = Kind<&Record::member>::id * 10 + Kind<3>::id;
    out[7] = can_be_unset<const int>(0) * 10 + can_be_unset<int>(0);
}
