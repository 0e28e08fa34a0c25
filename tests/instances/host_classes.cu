// A member of a class template counts when it is used, virtual, or explicitly instantiated.
#include <string>
#include <vector>
template <class T, int Tag> __global__ void step(T* data) { *data = Tag; }

template <class T> class Solver {
public:
    Solver() { step<T, 0><<<1, 1>>>(data); }
    ~Solver() { step<T, 1><<<1, 1>>>(data); }
    void used();
    void unused() { step<T, 3><<<1, 1>>>(data); }
    virtual void dynamic() { step<T, 4><<<1, 1>>>(data); }
    void operator()() { step<T, 5><<<1, 1>>>(data); }

private:
    std::vector<std::string> log;
    T* data;
};
template <class T> void Solver<T>::used() { step<T, 2><<<1, 1>>>(data); }
template class Solver<double>;

typedef Solver<float> Single;
struct Owner {
    Solver<short> member;
    void plain() { step<char, 6><<<1, 1>>>(nullptr); }
    template <class T> static void generic(T* data) { step<T, 7><<<1, 1>>>(data); }
};

void through_typedef() {
    Single solver;
    solver.used();
}
void through_operator(Solver<int>* solver) { (*solver)(); }
void through_member() {
    Owner owner;
    owner.generic((long*)nullptr);
}
