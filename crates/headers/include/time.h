// Clocks. On the device they count the multiprocessor's cycles.
#pragma once

typedef long clock_t;
typedef long time_t;

#define CLOCKS_PER_SEC ((clock_t)1000000)

long long clock64() __asm__("llvm.nvvm.read.ptx.sreg.clock64");
clock_t clock() { return (clock_t)clock64(); }

namespace std {
using ::clock;
using ::clock_t;
using ::time_t;
}
