// nvcuda::wmma: matrix multiplication on the tensor cores, by a whole warp at once.
//
// A fragment is one lane's share of a matrix. Which elements a lane holds is up to the hardware.
#pragma once
#include <cuda_bf16.h>
#include <warpcc/mma/fragment.h>
#include <warpcc/ptx.h>

// Every instruction here takes each matrix as a list of eight operands, and names as many of them
// as the matrix has registers. So operand numbers never depend on the shape.
#define WARPCC_FIRST1(a, b, c, d, e, f, g, h) "{%" #a "}"
#define WARPCC_FIRST2(a, b, c, d, e, f, g, h) "{%" #a ", %" #b "}"
#define WARPCC_FIRST4(a, b, c, d, e, f, g, h) "{%" #a ", %" #b ", %" #c ", %" #d "}"
#define WARPCC_FIRST8(a, b, c, d, e, f, g, h) "{%" #a ", %" #b ", %" #c ", %" #d ", %" #e ", %" #f ", %" #g ", %" #h "}"
#define WARPCC_EIGHT(constraint, r)                                                             \
    constraint(r.word[0]), constraint(r.word[1]), constraint(r.word[2]), constraint(r.word[3]), \
        constraint(r.word[4]), constraint(r.word[5]), constraint(r.word[6]), constraint(r.word[7])

#define WARPCC_SHAPE(M, N, K) ".m" #M "n" #N "k" #K

// A matrix is in shared or global memory, and the instruction is faster for being told which.
#define WARPCC_IN_ITS_SPACE(access, opcode, ...)                                               \
    if (__isShared(memory)) {                                                                  \
        access(opcode ".shared", "r"((unsigned)__cvta_generic_to_shared(memory)), __VA_ARGS__) \
    } else {                                                                                   \
        access(opcode ".global", "l"(__cvta_generic_to_global(memory)), __VA_ARGS__)           \
    }

// `Word` is the type of the registers, and `count` their number.
#define WARPCC_LOAD_AT(opcode, address, type, Word, count)                                                  \
    __warpcc::matrix_registers<WARPCC_TYPE_##Word> loaded;                                                  \
    asm volatile("wmma.load." opcode "." type " " WARPCC_FIRST##count(0, 1, 2, 3, 4, 5, 6, 7) ", [%8], %9;" \
                 : WARPCC_EIGHT("=" WARPCC_REGISTER_##Word, loaded)                                         \
                 : address, "r"(stride)                                                                     \
                 : "memory");                                                                               \
    loaded.write_to(matrix);

#define WARPCC_STORE_AT(opcode, address, type, Word, count)                                                  \
    __warpcc::matrix_registers<WARPCC_TYPE_##Word> stored(matrix);                                           \
    asm volatile("wmma.store." opcode "." type " [%8], " WARPCC_FIRST##count(0, 1, 2, 3, 4, 5, 6, 7) ", %9;" \
                 :                                                                                           \
                 : WARPCC_EIGHT(WARPCC_REGISTER_##Word, stored), address, "r"(stride)                        \
                 : "memory");

#define WARPCC_LOAD_MATRIX(...) WARPCC_IN_ITS_SPACE(WARPCC_LOAD_AT, __VA_ARGS__)
#define WARPCC_STORE_MATRIX(...) WARPCC_IN_ITS_SPACE(WARPCC_STORE_AT, __VA_ARGS__)

#define WARPCC_FACTOR_IN(layout, use, M, N, K, T, Memory, type, Word, count, since)                         \
    WARPCC_SINCE(since)                                                                                     \
    void load_matrix_sync(fragment<matrix_##use, M, N, K, T, layout##_major>& matrix, const Memory* memory, \
                          unsigned stride) {                                                                \
        WARPCC_LOAD_MATRIX(#use ".sync.aligned." #layout WARPCC_SHAPE(M, N, K), type, Word, count)          \
    }
#define WARPCC_FACTOR(...) WARPCC_FACTOR_IN(row, __VA_ARGS__) WARPCC_FACTOR_IN(col, __VA_ARGS__)

#define WARPCC_ACCUMULATOR(M, N, K, T, type, Word, count)                                                                  \
    WARPCC_SINCE(700)                                                                                                      \
    void load_matrix_sync(fragment<accumulator, M, N, K, T>& matrix, const T* memory, unsigned stride, layout_t layout) {  \
        if (layout == mem_row_major) {                                                                                     \
            WARPCC_LOAD_MATRIX("c.sync.aligned.row" WARPCC_SHAPE(M, N, K), type, Word, count)                              \
        } else {                                                                                                           \
            WARPCC_LOAD_MATRIX("c.sync.aligned.col" WARPCC_SHAPE(M, N, K), type, Word, count)                              \
        }                                                                                                                  \
    }                                                                                                                      \
    WARPCC_SINCE(700)                                                                                                      \
    void store_matrix_sync(T* memory, const fragment<accumulator, M, N, K, T>& matrix, unsigned stride, layout_t layout) { \
        if (layout == mem_row_major) {                                                                                     \
            WARPCC_STORE_MATRIX("d.sync.aligned.row" WARPCC_SHAPE(M, N, K), type, Word, count)                             \
        } else {                                                                                                           \
            WARPCC_STORE_MATRIX("d.sync.aligned.col" WARPCC_SHAPE(M, N, K), type, Word, count)                             \
        }                                                                                                                  \
    }

// d = a b + c
#define WARPCC_MULTIPLY(opcode, Word, a_count, b_count, DWord, d_count, CWord, c_count)                         \
    {                                                                                                           \
        __warpcc::matrix_registers<WARPCC_TYPE_##Word> left(a), right(b);                                       \
        __warpcc::matrix_registers<WARPCC_TYPE_##CWord> addend(c);                                              \
        __warpcc::matrix_registers<WARPCC_TYPE_##DWord> result;                                                 \
        asm volatile("wmma.mma" opcode " " WARPCC_FIRST##d_count(0, 1, 2, 3, 4, 5, 6, 7) ", "                   \
                     WARPCC_FIRST##a_count(8, 9, 10, 11, 12, 13, 14, 15) ", "                                   \
                     WARPCC_FIRST##b_count(16, 17, 18, 19, 20, 21, 22, 23) ", "                                 \
                     WARPCC_FIRST##c_count(24, 25, 26, 27, 28, 29, 30, 31) ";"                                  \
                     : WARPCC_EIGHT("=" WARPCC_REGISTER_##DWord, result)                                        \
                     : WARPCC_EIGHT(WARPCC_REGISTER_##Word, left), WARPCC_EIGHT(WARPCC_REGISTER_##Word, right), \
                       WARPCC_EIGHT(WARPCC_REGISTER_##CWord, addend));                                          \
        result.write_to(d);                                                                                     \
    }

#define WARPCC_MULTIPLY_IN_LAYOUTS(suffix, ...)                                                                                    \
    if constexpr (__is_same(A, row_major) && __is_same(B, row_major)) WARPCC_MULTIPLY(".sync.aligned.row.row" suffix, __VA_ARGS__) \
    else if constexpr (__is_same(A, row_major)) WARPCC_MULTIPLY(".sync.aligned.row.col" suffix, __VA_ARGS__)                       \
    else if constexpr (__is_same(B, row_major)) WARPCC_MULTIPLY(".sync.aligned.col.row" suffix, __VA_ARGS__)                       \
    else WARPCC_MULTIPLY(".sync.aligned.col.col" suffix, __VA_ARGS__)

#define WARPCC_MMA_SIGNATURE(M, N, K, T, D, C, since)                                                     \
    template <class A, class B>                                                                           \
    WARPCC_SINCE(since)                                                                                   \
    void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, A>& a,       \
                  const fragment<matrix_b, M, N, K, T, B>& b, const fragment<accumulator, M, N, K, C>& c, \
                  bool saturate = false)

#define WARPCC_FLOAT_MMA(M, N, K, T, D, C, since, types, ...)                \
    WARPCC_MMA_SIGNATURE(M, N, K, T, D, C, since) {                          \
        WARPCC_MULTIPLY_IN_LAYOUTS(WARPCC_SHAPE(M, N, K) types, __VA_ARGS__) \
        if (saturate) __warpcc::make_finite(d);                              \
    }

#define WARPCC_INTEGER_MMA(M, N, K, T, since, type, a_count, b_count, count)                         \
    WARPCC_MMA_SIGNATURE(M, N, K, T, int, int, since) {                                              \
        if (saturate) {                                                                              \
            WARPCC_MULTIPLY_IN_LAYOUTS(WARPCC_SHAPE(M, N, K) ".s32." type "." type ".s32.satfinite", \
                                       u32, a_count, b_count, u32, count, u32, count)                \
        } else {                                                                                     \
            WARPCC_MULTIPLY_IN_LAYOUTS(WARPCC_SHAPE(M, N, K) ".s32." type "." type ".s32",           \
                                       u32, a_count, b_count, u32, count, u32, count)                \
        }                                                                                            \
    }

#define WARPCC_BYTE_MATRICES(M, N, T, type, a_count, b_count) \
    WARPCC_FACTOR(a, M, N, 16, T, T, type, u32, a_count, 720) \
    WARPCC_FACTOR(b, M, N, 16, T, T, type, u32, b_count, 720) \
    WARPCC_INTEGER_MMA(M, N, 16, T, 720, type, a_count, b_count, 8)

// The counts are the registers of the two factors, for bytes and for __nv_bfloat16.
#define WARPCC_MATRICES(M, N, a_bytes, b_bytes, a_bfloats, b_bfloats)                              \
    WARPCC_ACCUMULATOR(M, N, 16, float, "f32", f32, 8)                                             \
    WARPCC_ACCUMULATOR(M, N, 16, __half, "f16", u32, 4)                                            \
    WARPCC_ACCUMULATOR(M, N, 16, int, "s32", u32, 8)                                               \
    WARPCC_FACTOR(a, M, N, 16, __half, __half, "f16", u32, 8, 700)                                 \
    WARPCC_FACTOR(b, M, N, 16, __half, __half, "f16", u32, 8, 700)                                 \
    WARPCC_FLOAT_MMA(M, N, 16, __half, float, float, 700, ".f32.f32", u32, 8, 8, f32, 8, f32, 8)   \
    WARPCC_FLOAT_MMA(M, N, 16, __half, float, __half, 700, ".f32.f16", u32, 8, 8, f32, 8, u32, 4)  \
    WARPCC_FLOAT_MMA(M, N, 16, __half, __half, float, 700, ".f16.f32", u32, 8, 8, u32, 4, f32, 8)  \
    WARPCC_FLOAT_MMA(M, N, 16, __half, __half, __half, 700, ".f16.f16", u32, 8, 8, u32, 4, u32, 4) \
    WARPCC_FACTOR(a, M, N, 16, __nv_bfloat16, __nv_bfloat16, "bf16", u32, a_bfloats, 800)          \
    WARPCC_FACTOR(b, M, N, 16, __nv_bfloat16, __nv_bfloat16, "bf16", u32, b_bfloats, 800)          \
    WARPCC_FLOAT_MMA(M, N, 16, __nv_bfloat16, float, float, 800, ".f32.bf16.bf16.f32",             \
                     u32, a_bfloats, b_bfloats, f32, 8, f32, 8)                                    \
    WARPCC_BYTE_MATRICES(M, N, signed char, "s8", a_bytes, b_bytes)                                \
    WARPCC_BYTE_MATRICES(M, N, unsigned char, "u8", a_bytes, b_bytes)

// Elements smaller than a byte come only as a row-major times a column-major matrix.
#define WARPCC_PACKED_FACTORS(K, type)                                                         \
    WARPCC_FACTOR_IN(row, a, 8, 8, K, experimental::precision::type, void, #type, u32, 1, 750) \
    WARPCC_FACTOR_IN(col, b, 8, 8, K, experimental::precision::type, void, #type, u32, 1, 750)

namespace nvcuda {
namespace wmma {
WARPCC_MATRICES(16, 16, 2, 2, 4, 4)
WARPCC_MATRICES(32, 8, 4, 1, 8, 2)
WARPCC_MATRICES(8, 32, 1, 4, 2, 8)

WARPCC_ACCUMULATOR(16, 16, 8, float, "f32", f32, 8)
WARPCC_FACTOR(a, 16, 16, 8, precision::tf32, float, "tf32", u32, 4, 800)
WARPCC_FACTOR(b, 16, 16, 8, precision::tf32, float, "tf32", u32, 4, 800)
WARPCC_FLOAT_MMA(16, 16, 8, precision::tf32, float, float, 800, ".f32.tf32.tf32.f32", u32, 4, 4, f32, 8, f32, 8)

WARPCC_ACCUMULATOR(8, 8, 4, double, "f64", f64, 2)
WARPCC_FACTOR(a, 8, 8, 4, double, double, "f64", f64, 1, 800)
WARPCC_FACTOR(b, 8, 8, 4, double, double, "f64", f64, 1, 800)
WARPCC_FLOAT_MMA(8, 8, 4, double, double, double, 800, ".f64.f64.f64.f64", f64, 1, 1, f64, 2, f64, 2)

WARPCC_ACCUMULATOR(8, 8, 32, int, "s32", u32, 2)
WARPCC_PACKED_FACTORS(32, s4)
WARPCC_PACKED_FACTORS(32, u4)
WARPCC_INTEGER_MMA(8, 8, 32, experimental::precision::s4, 750, "s4", 1, 1, 2)
WARPCC_INTEGER_MMA(8, 8, 32, experimental::precision::u4, 750, "u4", 1, 1, 2)

WARPCC_ACCUMULATOR(8, 8, 128, int, "s32", u32, 2)
WARPCC_PACKED_FACTORS(128, b1)

// Adds to c the number of set bits in each row of a combined with each column of b.
WARPCC_SINCE(750)
void bmma_sync(fragment<accumulator, 8, 8, 128, int>& d,
               const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
               const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
               const fragment<accumulator, 8, 8, 128, int>& c,
               experimental::bmmaBitOp combine = experimental::bmmaBitOpXOR,
               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
#if __CUDA_ARCH__ >= 800
    if (combine == experimental::bmmaBitOpAND) {
        WARPCC_MULTIPLY(".and.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", u32, 1, 1, u32, 2, u32, 2)
        return;
    }
#else
    if (combine == experimental::bmmaBitOpAND) __builtin_trap();
#endif
    WARPCC_MULTIPLY(".xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", u32, 1, 1, u32, 2, u32, 2)
}

WARPCC_SINCE(800) float __float_to_tf32(float x) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
    return __builtin_bit_cast(float, bits);
}
}
}
