// launch: grid=1 block=1
// A lambda's copy is as constant as the variable, whatever the lambda around it sees.
__device__ unsigned which(const unsigned&) { return 1; }
__device__ unsigned which(unsigned&) { return 2; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned word = in[0];
    const unsigned fixed = in[1];
    out[0] = [=] { return [=]() mutable { return which(word) * 10 + which(fixed); }(); }();
    out[1] = [=] { return [=]() mutable { return ++word; }() - word; }();
    out[2] = [=] { return [&]() mutable { return which(word); }(); }();
}
