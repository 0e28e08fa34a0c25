// launch: grid=1 block=4
// Aggregates take elided braces, strings, designators, bases and default members that read earlier ones.
struct Inner { int a; short b[2]; };
struct Outer { Inner inner[2]; char name[6]; float x; };
struct Defaults { int a = 3; int b = a * 2; int c; };
struct Derived : Defaults { int d; };
union Word { unsigned char bytes[4]; unsigned all; };
struct Ref { const int& value; };
struct Options { int width; bool flag; Inner inner; };
__device__ const char* const names[] = {"zero", "one"};
__constant__ Outer table[] = {{1, 2, 3, 4, 5, 6, "abc", 1.f}, {{{7}, {8, {9}}}, {'x'}}};
__device__ unsigned counter = 5;
__device__ unsigned* pointer = &counter;
static constexpr struct { int lo, hi; } limits{2, 9};
typedef struct { int quot; } Quot;
enum { Count = sizeof table / sizeof *table, Next };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    int word = in[threadIdx.x];
    unsigned* o = out + threadIdx.x * 10;
    Outer outer = {word, 2, 3, {4, 5}, "hi"};
    o[0] = outer.inner[0].a + outer.inner[1].b[0] + outer.inner[1].b[1] + outer.name[1] + outer.name[5] + outer.x;
    Defaults d{word}, e{};
    Derived f{{1}, 2}, g{1, 2, 3, 4};
    o[1] = d.b + e.b + e.c + f.b + f.d + g.c * g.d;
    Word w = {1, 2};
    o[2] = w.all;
    Ref r{word + 1};
    Options options = {.width = 3, .inner = {.a = 8}};
    o[3] = r.value + options.width + options.flag + options.inner.a;
    o[4] = names[word & 1][1] + table[word & 1].inner[1].a + table[word & 1].name[0] + Next;
    static const int primes[] = {2, 3, 5, 7};
    o[5] = primes[word & 3] + *pointer + limits.hi;
    int matrix[][3] = {{1}, 2, 3, 4, {5, 6}};
    o[6] = sizeof matrix + matrix[1][2] + matrix[2][1];
    o[7] = (Quot){word}.quot + ({ int t = word; t * 2; }) + (word & 1 ?: 7);
    float2 v = {1, 2};
    v = {v.y, 5};
    dim3 shape(2, 3), whole = blockDim;
    uint3 id = threadIdx;
    o[8] = v.x + v.y + shape.z + whole.x + id.x + warpSize;
}
