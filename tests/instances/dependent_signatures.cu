// The name of an instance spells out the expressions in its template's signature.
#include <type_traits>
#include <utility>
template <int> struct Value {};
template <class> struct Type {};
namespace math {
constexpr int twice(int x) { return 2 * x; }
template <class T> struct Traits { struct Inner { static constexpr int n = 1; }; };
}
struct Point {
    int x;
    static constexpr int scale(int x) { return x; }
    template <class T> static constexpr int rank = 1;
};

template <class T> __global__ std::enable_if_t<std::is_integral_v<T>> whole(T) {}
template <class... T> __global__ std::enable_if_t<(std::is_arithmetic_v<T> && ...)> numbers(T...) {}
template <int... N> __global__ void folds(Value<(... + N)>, Value<(1 * ... * N)>, std::integer_sequence<int, N...>) {}
template <class T, int N>
__global__ void names(Value<math::twice(N)>, Value<math::Traits<T>::Inner::n>, Value<Point::scale(N)>, Value<Point::rank<T>>) {}
template <class T, int N> __global__ void casts(Value<static_cast<int>(N)>, Type<decltype(T{})>, Value<noexcept(T())>, Value<N + sizeof(int)>) {}
template <class T> __global__ void parameters(T t, Type<decltype((t))>, Type<decltype(std::declval<T>().x + 1.0f)>) {}
template <class T> __global__ auto result(T t) -> decltype(++t.x, void()) {}
template <auto V, std::nullptr_t> __global__ void values(decltype(V), void (*)() noexcept) {}
template <class F> __global__ void each(F) {}
template <class T> void generic(T) { each<<<1, 1>>>([] __device__(auto, auto*) {}); }
template <class> struct Sorter {
    template <class Key> void sort(Key*) { each<<<1, 1>>>([] __device__() {}); }
};
template <> struct Sorter<char> {
    template <class Key> void sort(Key*) { each<<<1, 1>>>([] __device__() {}); }
};

void* table[] = {(void*)whole<int>,        (void*)numbers<int, float>, (void*)folds<1, 2>,  (void*)names<Point, 1>,
                 (void*)casts<Point, 1>,   (void*)parameters<Point>,   (void*)result<Point>, (void*)values<1u, nullptr>};
void run() {
    generic(1);
    Sorter<int>().sort(table);
    Sorter<char>().sort(table);
}
