// `extern template` leaves an instance, and the kernels that it launches, to another file.
template <class T, int N> __global__ void mark(T* data) {}
template <class T> void launch(T* data) { mark<T, 1><<<1, 1>>>(data); }
template <class T> inline void launch_inline(T* data) { mark<T, 2><<<1, 1>>>(data); }
template <class T> struct Runner {
    void inside() { mark<T, 3><<<1, 1>>>(nullptr); }
    void outside();
};
template <class T> void Runner<T>::outside() { mark<T, 4><<<1, 1>>>(nullptr); }

extern template void launch<int>(int*);
extern template void launch<char>(char*);
extern template void launch_inline<int>(int*);
extern template struct Runner<int>;
extern template __global__ void mark<int, 5>(int*);
extern template __global__ void mark<int, 6>(int*);

void run(int* data, float* other, char* text) {
    launch(data);
    launch(other);
    launch(text);
    launch_inline(data);
    Runner<int> runner;
    runner.inside();
    runner.outside();
    mark<int, 5><<<1, 1>>>(data);
    mark<int, 6><<<1, 1>>>(data);
}

template void launch<char>(char*);
template __global__ void mark<int, 6>(int*);
