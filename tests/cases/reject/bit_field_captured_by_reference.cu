// error: line 7
// A structured binding may name a bit-field, to which no reference can be bound.
struct Flags { unsigned low : 4, high : 4; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    auto [low, high] = Flags{1, 2};
    out[0] = [&high] { return high; }();
}
