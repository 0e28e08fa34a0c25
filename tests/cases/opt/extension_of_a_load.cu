// launch: grid=1 block=4
// A narrow load is needed both as it is, to be packed or stored, and extended.
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const unsigned short* halves = (const unsigned short*)in + threadIdx.x * 16;
    unsigned* o = out + threadIdx.x * 6;
    unsigned low = halves[0], high = halves[5];
    o[0] = low | high << 16;
    o[2] = low;
    int wide = ((const signed char*)halves)[20];
    signed char narrow = wide;
    *(signed char*)(o + 3) = narrow ^ (signed char)1;
    o[4] = narrow;
    o[5] = wide;
}
