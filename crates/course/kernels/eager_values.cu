// Twelve values are computed long before they are needed.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    unsigned x = in[t];
    unsigned v1 = (x ^ 37) * 3;
    unsigned v2 = (x ^ 74) * 5;
    unsigned v3 = (x ^ 111) * 7;
    unsigned v4 = (x ^ 148) * 9;
    unsigned v5 = (x ^ 185) * 11;
    unsigned v6 = (x ^ 222) * 13;
    unsigned v7 = (x ^ 259) * 15;
    unsigned v8 = (x ^ 296) * 17;
    unsigned v9 = (x ^ 333) * 19;
    unsigned v10 = (x ^ 370) * 21;
    unsigned v11 = (x ^ 407) * 23;
    unsigned v12 = (x ^ 444) * 25;
    unsigned sum = 0;
    for (unsigned i = 0; i < in[1]; i++) sum += in[t + i];
    sum = sum * 3 + v1;
    sum = sum * 3 + v2;
    sum = sum * 3 + v3;
    sum = sum * 3 + v4;
    sum = sum * 3 + v5;
    sum = sum * 3 + v6;
    sum = sum * 3 + v7;
    sum = sum * 3 + v8;
    sum = sum * 3 + v9;
    sum = sum * 3 + v10;
    sum = sum * 3 + v11;
    sum = sum * 3 + v12;
    out[t] = sum;
}
