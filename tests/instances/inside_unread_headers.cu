// Members that only the code of the standard library uses.
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>
template <class T, int N> __global__ void mark() {}

template <class T> struct Made { Made() { mark<T, 1><<<1, 1>>>(); } };
template <class T> struct Freed { ~Freed() { mark<T, 2><<<1, 1>>>(); } };
template <class T> struct Sized {
    Sized() { mark<T, 3><<<1, 1>>>(); }
    explicit Sized(int) { mark<T, 4><<<1, 1>>>(); }
};
template <class T> struct Copied {
    Copied() {}
    Copied(const Copied&) { mark<T, 5><<<1, 1>>>(); }
};
template <class T> struct Job {
    void start() { mark<T, 6><<<1, 1>>>(); }
    template <class U> void feed(U*) { mark<U, 7><<<1, 1>>>(); }
    void unused() { mark<T, 8><<<1, 1>>>(); }
};
template <class T> struct Matrix {
    Matrix operator+(const Matrix&) const { mark<T, 9><<<1, 1>>>(); return *this; }
    Matrix operator/(const Matrix&) const { mark<T, 10><<<1, 1>>>(); return *this; }
    Matrix operator%(const Matrix&) const { mark<T, 11><<<1, 1>>>(); return *this; }
};
template <class T> struct Order {
    bool operator()(int a, int b) const { mark<T, 12><<<1, 1>>>(); return a < b; }
};
template <class T> struct Pool {
    typedef T value_type;
    T* allocate(size_t) { mark<T, 13><<<1, 1>>>(); return nullptr; }
    void deallocate(T*, size_t) {}
};
template <class T> struct Gate {
    void lock() { mark<T, 14><<<1, 1>>>(); }
    void unlock() {}
};
template <class T> struct Shown {
    operator std::string() const { mark<T, 15><<<1, 1>>>(); return ""; }
};
template <class T> struct Counted {
    operator int() const { mark<T, 16><<<1, 1>>>(); return 0; }
};
struct Labelled { std::string name = (mark<int, 17><<<1, 1>>>(), ""); Sized<long> sized{1}; };
struct Plain { Made<short> inner; };
struct Cache { std::map<std::string, Made<char>> entries; };
template <class T> using Table = std::map<int, T>;

void containers(Cache& cache) {
    cache.entries["a"];
    Table<Made<int>> table;
    table[1];
    std::list<Plain> plain(2);
    std::optional<Freed<int>> optional;
    std::set<int, Order<int>> set;
    set.insert(1);
    Gate<int> gate;
    std::lock_guard<Gate<int>> guard(gate);
}

void vectors(const char* text) {
    std::vector<Made<float>> made(3);
    std::vector<Made<double>> never_filled;
    std::vector<Sized<float>> sized;
    sized.emplace_back(3);
    std::vector<Copied<float>> copied;
    copied.reserve(8);
    std::vector<float, Pool<float>> pooled(4);
    std::unique_ptr<Freed<float>> owner(new Freed<float>);
    Sized<double> parsed(std::stoi(text));
}

void elements(std::deque<Job<int>>& jobs, std::list<Matrix<int>>& all, double* data) {
    for (auto& job : jobs) job.start();
    jobs.front().feed(data);
    std::accumulate(all.begin(), all.end(), Matrix<int>());
    all.front() / all.back();
}

void conversions(std::string text) {
    text = Shown<int>();
    text.size() + Counted<int>();
    Labelled labelled;
    std::make_unique<Made<long>[]>(2);
}
