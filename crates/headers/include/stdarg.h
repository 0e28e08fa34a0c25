// Variable arguments. The caller packs them into a buffer, each at its natural alignment.
#pragma once

typedef char* va_list;

template <class T>
T __warpcc_next_argument(va_list& next) {
    next += -(unsigned long long)next % alignof(T) + sizeof(T);
    return *(T*)(next - sizeof(T));
}

#define va_start(list, ...) (void)((list) = (char*)__builtin_variable_arguments())
#define va_arg(list, type) __warpcc_next_argument<type>(list)
#define va_copy(to, from) (void)((to) = (from))
#define va_end(list) (void)0

namespace std {
using ::va_list;
}
