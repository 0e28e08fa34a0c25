// Address spaces, and loads and stores with a cache hint.
#pragma once
#include <stddef.h>
#include <vector_types.h>
#include <warpcc/ptx.h>

#define WARPCC_ADDRESS_SPACE(Name, name, space)                                           \
    namespace __warpcc {                                                                  \
    bool is_in_##space(const void*) __asm__("llvm.nvvm.isspacep." #space);                \
    }                                                                                     \
    unsigned __is##Name(const void* pointer) { return __warpcc::is_in_##space(pointer); } \
    void* __cvta_##name##_to_generic(size_t address) {                                    \
        void* pointer;                                                                    \
        asm("cvta." #space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                \
        return pointer;                                                                   \
    }

WARPCC_ADDRESS_SPACE(Global, global, global)
WARPCC_ADDRESS_SPACE(Shared, shared, shared)
WARPCC_ADDRESS_SPACE(Constant, constant, const)
WARPCC_ADDRESS_SPACE(Local, local, local)

#define WARPCC_FROM_GENERIC(name, space)                                      \
    size_t __cvta_generic_to_##name(const void* pointer) {                    \
        size_t address;                                                       \
        asm("cvta.to." #space ".u64 %0, %1;" : "=l"(address) : "l"(pointer)); \
        return address;                                                       \
    }

WARPCC_FROM_GENERIC(global, global)
WARPCC_FROM_GENERIC(constant, const)
WARPCC_FROM_GENERIC(local, local)

// The address of a __grid_constant__ parameter lies in the kernel's parameter space.
WARPCC_SINCE(700) WARPCC_FROM_GENERIC(grid_constant, param)
WARPCC_SINCE(700) void* __cvta_grid_constant_to_generic(size_t address) {
    void* pointer;
    asm("cvta.param.u64 %0, %1;" : "=l"(pointer) : "l"(address));
    return pointer;
}
WARPCC_SINCE(700) unsigned __isGridConstant(const void* pointer) {
    unsigned holds;
    asm(WARPCC_TEST("isspacep.param holds, %1;") : "=r"(holds) : "l"(pointer));
    return holds;
}

// The optimiser sees through this one, so the address that an asm statement takes stays in 32 bits.
size_t __cvta_generic_to_shared(const void* pointer) { return __builtin_nvvm_shared_address((const char*)pointer); }

// Loads through the read-only cache, which does not see the kernel's own stores.
template <class T> T __ldg(const T* pointer) { return __builtin_nvvm_ldg(pointer); }

// A hinted access moves a value of 1, 2, 4, 8 or 16 bytes as plain bits.
#define WARPCC_HINTED_LOAD(hint)                                                                      \
    template <class T> T __ld##hint(const T* pointer) {                                               \
        if constexpr (sizeof(T) == 1) {                                                               \
            unsigned short bits;                                                                      \
            asm volatile("ld.global." #hint ".u8 %0, [%1];" : "=h"(bits) : "l"(pointer) : "memory");  \
            return __builtin_bit_cast(T, (unsigned char)bits);                                        \
        } else if constexpr (sizeof(T) == 2) {                                                        \
            unsigned short bits;                                                                      \
            asm volatile("ld.global." #hint ".b16 %0, [%1];" : "=h"(bits) : "l"(pointer) : "memory"); \
            return __builtin_bit_cast(T, bits);                                                       \
        } else if constexpr (sizeof(T) == 4) {                                                        \
            unsigned bits;                                                                            \
            asm volatile("ld.global." #hint ".b32 %0, [%1];" : "=r"(bits) : "l"(pointer) : "memory"); \
            return __builtin_bit_cast(T, bits);                                                       \
        } else if constexpr (sizeof(T) == 8) {                                                        \
            unsigned long long bits;                                                                  \
            asm volatile("ld.global." #hint ".b64 %0, [%1];" : "=l"(bits) : "l"(pointer) : "memory"); \
            return __builtin_bit_cast(T, bits);                                                       \
        } else {                                                                                      \
            uint4 bits;                                                                               \
            asm volatile("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];"                         \
                         : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)                     \
                         : "l"(pointer)                                                               \
                         : "memory");                                                                 \
            return __builtin_bit_cast(T, bits);                                                       \
        }                                                                                             \
    }

WARPCC_HINTED_LOAD(ca)
WARPCC_HINTED_LOAD(cg)
WARPCC_HINTED_LOAD(cs)
WARPCC_HINTED_LOAD(lu)
WARPCC_HINTED_LOAD(cv)

namespace __warpcc {
// Keeps a parameter from taking part in deduction.
template <class T> struct same {
    typedef T type;
};
}

#define WARPCC_HINTED_STORE(hint)                                                                     \
    template <class T> void __st##hint(T* pointer, typename __warpcc::same<T>::type value) {          \
        if constexpr (sizeof(T) == 1) {                                                               \
            unsigned short bits = __builtin_bit_cast(unsigned char, value);                           \
            asm volatile("st.global." #hint ".u8 [%0], %1;" : : "l"(pointer), "h"(bits) : "memory");  \
        } else if constexpr (sizeof(T) == 2) {                                                        \
            unsigned short bits = __builtin_bit_cast(unsigned short, value);                          \
            asm volatile("st.global." #hint ".b16 [%0], %1;" : : "l"(pointer), "h"(bits) : "memory"); \
        } else if constexpr (sizeof(T) == 4) {                                                        \
            unsigned bits = __builtin_bit_cast(unsigned, value);                                      \
            asm volatile("st.global." #hint ".b32 [%0], %1;" : : "l"(pointer), "r"(bits) : "memory"); \
        } else if constexpr (sizeof(T) == 8) {                                                        \
            unsigned long long bits = __builtin_bit_cast(unsigned long long, value);                  \
            asm volatile("st.global." #hint ".b64 [%0], %1;" : : "l"(pointer), "l"(bits) : "memory"); \
        } else {                                                                                      \
            uint4 bits = __builtin_bit_cast(uint4, value);                                            \
            asm volatile("st.global." #hint ".v4.b32 [%0], {%1, %2, %3, %4};"                         \
                         :                                                                            \
                         : "l"(pointer), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w)           \
                         : "memory");                                                                 \
        }                                                                                             \
    }

WARPCC_HINTED_STORE(wb)
WARPCC_HINTED_STORE(cg)
WARPCC_HINTED_STORE(cs)
WARPCC_HINTED_STORE(wt)
