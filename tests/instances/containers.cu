// The element types of the commonest containers reach a kernel.
#include <array>
#include <memory>
#include <vector>
template <class T> __global__ void clear(T* data) { *data = 0; }
template <class T> __global__ void take(T value) {}

template <class T> struct Runner {
    T* data;
    void run() { clear<<<1, 1>>>(data); }
};

void run(std::vector<float>& values, const std::vector<double*>& pointers) {
    clear<<<1, 1>>>(values.data());
    take<<<1, 1>>>(values.size());
    for (auto* pointer : pointers) clear<<<1, 1>>>(pointer);
    std::array<int*, 2> pair;
    clear<<<1, 1>>>(pair[0]);
    std::unique_ptr<short[]> owned(new short[4]);
    clear<<<1, 1>>>(owned.get());
    auto runner = std::make_unique<Runner<char>>();
    runner->run();
}

template <class Iterator> void by_traits(Iterator) { take<<<1, 1>>>(typename std::iterator_traits<Iterator>::value_type()); }
template void by_traits(const unsigned*);

struct Scene {
    std::vector<float> weights;
    std::shared_ptr<int> owner;
    int* count;
};
__global__ void draw(Scene scene, std::vector<int>* unused) { *scene.count = 1; }
