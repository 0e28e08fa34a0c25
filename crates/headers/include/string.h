// The part of <string.h> that device code can use.
#pragma once
#include <stddef.h>

void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
void* memmove(void* to, const void* from, size_t size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

// So that host code can give its result to a kernel template.
__host__ size_t strlen(const char*);

namespace std {
using ::strlen;
using ::memcpy;
using ::memmove;
using ::memset;
}
