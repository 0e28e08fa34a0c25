// The pack of a template template parameter is part of a kernel's name, and a parameter that
// teaches nothing takes a converted argument.
template <class T> struct One {};
template <class... T> struct Many {};
template <class T> struct Identity { using type = T; };

template <template <class> class C, class T> __global__ void single(C<T>) {}
template <template <class...> class C, class... T> __global__ void expanded(C<T...>) {}
template <template <class...> class C, class T> __global__ void listed(C<int, T>, C<>) {}
template <template <class, class...> class C, class T, class... Rest> __global__ void led(C<T, Rest...>) {}
template <class T> __global__ void biased(T*, const typename Identity<T>::type*) {}

void run(float* data) {
    single<<<1, 1>>>(One<int>{});
    expanded<<<1, 1>>>(Many<int, float>{});
    listed<<<1, 1>>>(Many<int, float>{}, Many<>{});
    led<<<1, 1>>>(Many<int, float>{});
    biased<<<1, 1>>>(data, nullptr);
}
