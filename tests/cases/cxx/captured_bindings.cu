// launch: grid=1 block=1
// A lambda captures each structured binding by itself.
#include <type_traits>

struct Pair { unsigned first, second; };
struct Mixed { unsigned& target; unsigned small : 4; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    auto [a, b] = Pair{1, 2};
    auto copies_a = [a, &b] { return a * 100 + b; };
    auto copies_b = [&a, b] { return a * 100 + b; };
    auto by_default = [=, &b](auto scale) { return [&] { return a * scale + b; }(); };
    a = 3;
    b = 5;
    out[0] = copies_a();
    out[1] = copies_b();
    out[2] = by_default(100);

    unsigned words[2] = {in[0], 0};
    auto& [weight, sum] = words;
    auto add = [weight, &sum](unsigned value) { sum += weight * value; };
    weight = 0;
    add(2);
    add(3);
    out[3] = words[1];
    out[4] = sizeof(add);

    auto [target, small] = Mixed{out[5], 9};
    static_assert(std::is_same<decltype(target), unsigned&>::value && std::is_same<decltype(sum), unsigned>::value);
    [&target, small] { target = small; }();
}
