// launch: grid=1 block=4
// Names bind where they are written: later overloads, dependent bases and hidden friends are seen only as C++ says.
__device__ int pick(long) { return 1; }
__device__ int early(int x) { return pick(x); }
template <class T> __device__ int late(T x) { return pick(x); }
__device__ int pick(int) { return 2; }
namespace lib {
struct Tag {};
__device__ int pick(Tag) { return 3; }
struct Meter { int v; friend __device__ int length(Meter m) { return m.v; } };
template <int N> __device__ int get(Tag) { return N; }
enum class Colour { red = 4 };
__device__ int operator+(Colour c) { return int(c); }
}
struct Base { __device__ int f(int) { return 1; } __device__ int f(float) { return 2; } protected: int secret = 8; };
struct Hides : Base { __device__ int f(double) { return 3; } };
struct Shows : Base { using Base::f; using Base::secret; __device__ int f(int) { return 4; } };
class Private { int x = 6; friend struct Reader; friend __device__ int read(const Private&); public: struct Nested { __device__ int get(Private p) { return p.x + later(); } }; __device__ static int later() { return 1; } };
struct Reader { __device__ int get(Private p) { return p.x; } };
__device__ int read(const Private& p) { return p.x; }
__device__ int with_default(int a, int b = 2);
__device__ int with_default(int a = 1, int b) { return a * 10 + b; }
__device__ constexpr unsigned long long operator""_k(unsigned long long x) { return x * 1000; }
struct Node;
struct Link { struct Node* next; struct Other* other; };
struct Node { int value; };
typedef struct Node Node;
template <class T> struct Outer { struct Inner { T v; }; static constexpr int size = sizeof(Inner); Inner* self; Outer* next; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned* o = out + threadIdx.x * 6;
    o[0] = early(0) * 1000 + late(0) * 100 + late(lib::Tag{}) * 10 + pick(0);
    using lib::get;
    o[1] = length(lib::Meter{5}) + get<20>(lib::Tag{}) + +lib::Colour::red * 100;
    o[2] = Hides().f(1) * 1000 + Shows().f(1) * 100 + Shows().f(1.f) * 10 + Shows().secret + Hides().Base::f(1);
    o[3] = Reader().get({}) + read({}) + Private::Nested().get({});
    o[4] = with_default() + 3_k;
    Node node{9};
    struct Local { static __device__ int twice(int x) { return 2 * x; } };
    o[5] = Local::twice(Link{&node}.next->value) + Outer<double>::size;
}
