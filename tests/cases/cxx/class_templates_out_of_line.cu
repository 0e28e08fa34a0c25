// launch: grid=1 block=4
// Members of class templates may be defined outside the class, for the primary template or a specialisation.
template <class T, int N = 2> struct Stack {
    struct Mark;
    typedef T value_type;
    enum Kind { small, large };
    static const int limit;
    T items[N];
    int size;
    __device__ Stack();
    __device__ ~Stack();
    __device__ void push(value_type value);
    __device__ value_type top() const;
    __device__ Kind kind() const;
    __device__ Mark mark() const;
    template <class U> __device__ U sum(U start) const;
    __device__ Stack& operator+=(const Stack& other);
    __device__ operator bool() const;
    template <class U> struct Rebound;
};
template <class T, int N> struct Stack<T, N>::Mark { int depth; __device__ int twice() const; };
template <class T, int N> template <class U> struct Stack<T, N>::Rebound { __device__ static int size(); };
template <class T, int N> template <class U> __device__ int Stack<T, N>::Rebound<U>::size() { return sizeof(U) * N + sizeof(T); }
template <class T, int N> __device__ int Stack<T, N>::Mark::twice() const { return depth * 2; }
template <class T, int N> const int Stack<T, N>::limit = N + 100;
template <class E, int M> __device__ Stack<E, M>::Stack() : items{}, size(0) {}
template <class T, int N> __device__ Stack<T, N>::~Stack() {}
template <class T, int N> __device__ void Stack<T, N>::push(value_type value) { items[size++] = value; }
template <class T, int N> __device__ typename Stack<T, N>::value_type Stack<T, N>::top() const { return items[size - 1]; }
template <class T, int N> __device__ auto Stack<T, N>::kind() const -> Kind { return N > 2 ? large : small; }
template <class T, int N> __device__ typename Stack<T, N>::Mark Stack<T, N>::mark() const { return {size}; }
template <class T, int N> template <class U> __device__ U Stack<T, N>::sum(U start) const {
    for (int i = 0; i < size; i++) start += items[i];
    return start;
}
template <class T, int N> __device__ Stack<T, N>& Stack<T, N>::operator+=(const Stack& other) { push(other.top()); return *this; }
template <class T, int N> __device__ Stack<T, N>::operator bool() const { return size != 0; }
template <> __device__ char Stack<char, 2>::top() const { return 'z'; }

template <class T> struct Stack<T*, 1> { __device__ int top() const; };
template <class T> __device__ int Stack<T*, 1>::top() const { return sizeof(T); }
template <> struct Stack<void, 1> { __device__ int top() const; };
__device__ int Stack<void, 1>::top() const { return 77; }

struct Plain { template <class T> __device__ static T half(T x); };
template <class T> __device__ T Plain::half(T x) { return x / 2; }
template <> __device__ int Plain::half<int>(int x) { return x >> 3; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[threadIdx.x], *o = out + threadIdx.x * 8;
    Stack<unsigned, 3> a, b;
    a.push(word);
    b.push(7);
    a += b;
    Stack<char> c;
    c.push(1);
    o[0] = a.top() + c.top();
    o[1] = a.sum(1ull) >> 1;
    o[2] = a.mark().twice() + a.kind() + Stack<int>::limit;
    o[3] = Stack<short*, 1>().top() + Stack<void, 1>().top();
    o[4] = Stack<char>::Rebound<double>::size() + (a ? 1000 : 0);
    o[5] = Plain::half(word) + Plain::half((int)word);
}
