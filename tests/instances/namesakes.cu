// Host code may call other things by the names of kernel templates, and that is no mistake.
#include <algorithm>
#include <numeric>
#include <sstream>
#include <string>
#include <list>
using namespace std;
template <class T> __global__ void fill(T* data) { *data = 1; }
template <class T> __global__ void clear(T* data) { *data = 0; }
template <int N> __global__ void step() {}

void run(float* data, list<int>& values, stringstream& text) {
    std::fill(values.begin(), values.end(), 0);
    std::fill<list<int>::iterator>(values.begin(), values.end(), 0);
    fill(values.begin(), values.end(), 1);
    text.clear();
    values.clear();
    for (size_t step = 0; step < values.size(); ++step) text << (step < text.str().size() ? "a" : "b");
    ::fill<<<1, 1>>>(data);
    clear<<<1, 1>>>(data);
    step<1><<<1, 1>>>();
}
