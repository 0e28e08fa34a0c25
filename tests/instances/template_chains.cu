// Each instance of a host template counts, however it is reached, and so does each of its branches.
#include <iostream>
template <class T, unsigned N> __global__ void reduce(T* data) { data[0] = N; }

template <class T, unsigned N> void launch(T* data) { reduce<T, N><<<1, N>>>(data); }

// The wrapper shares the kernel's name.
template <class T> void reduce(int threads, T* data) {
    switch (threads) {
    case 64: launch<T, 64>(data); break;
    case 32: launch<T, 32>(data); break;
    }
    std::cout << "done " << threads << std::endl;
}
template void reduce<int>(int, int*);

template <class T> bool declared_first(T* data);
int main() {
    double* data = nullptr;
    return declared_first(data);
}
template <class T> bool declared_first(T* data) {
    reduce(64, data);
    return true;
}

template <unsigned N> void halve(char* data) {
    launch<char, N>(data);
    halve<N / 2>(data);
}
template <> void halve<1>(char*) {}
void recurse() { halve<4>(nullptr); }

template <class T> void never_instantiated() { launch<float, 1>(nullptr); }

template <class... T> void each(T*... data) { (launch<T, 7>(data), ...); }
void variadic(short* a, long* b) { each(a, b); }
