// The basic C types.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
typedef struct alignas(16) {
    long long __words[4];
} max_align_t;

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

namespace std {
using ::max_align_t;
using ::nullptr_t;
using ::ptrdiff_t;
using ::size_t;
enum class byte : unsigned char {};
}
