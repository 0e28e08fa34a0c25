// Private macros that turn one PTX instruction into a function.
//
// Operand types are spelt as in PTX: WARPCC_PTX1(s32, to_int, f32, "cvt.rni.s32.f32") defines
// `int to_int(float)`.
#pragma once

#define WARPCC_TYPE_s16 short
#define WARPCC_TYPE_u16 unsigned short
#define WARPCC_TYPE_s32 int
#define WARPCC_TYPE_u32 unsigned
#define WARPCC_TYPE_s64 long long
#define WARPCC_TYPE_u64 unsigned long long
#define WARPCC_TYPE_f32 float
#define WARPCC_TYPE_f64 double

#define WARPCC_REGISTER_s16 "h"
#define WARPCC_REGISTER_u16 "h"
#define WARPCC_REGISTER_s32 "r"
#define WARPCC_REGISTER_u32 "r"
#define WARPCC_REGISTER_s64 "l"
#define WARPCC_REGISTER_u64 "l"
#define WARPCC_REGISTER_f32 "f"
#define WARPCC_REGISTER_f64 "d"

#define WARPCC_PTX1(Result, name, A, opcode)                                                    \
    WARPCC_TYPE_##Result name(WARPCC_TYPE_##A a) {                                              \
        WARPCC_TYPE_##Result result;                                                            \
        asm(opcode " %0, %1;" : "=" WARPCC_REGISTER_##Result(result) : WARPCC_REGISTER_##A(a)); \
        return result;                                                                          \
    }

#define WARPCC_PTX2(Result, name, A, opcode)                          \
    WARPCC_TYPE_##Result name(WARPCC_TYPE_##A a, WARPCC_TYPE_##A b) { \
        WARPCC_TYPE_##Result result;                                  \
        asm(opcode " %0, %1, %2;"                                     \
            : "=" WARPCC_REGISTER_##Result(result)                    \
            : WARPCC_REGISTER_##A(a), WARPCC_REGISTER_##A(b));        \
        return result;                                                \
    }

// The third operand has the type of the result, as in an accumulation.
#define WARPCC_PTX3(Result, name, A, opcode)                                                  \
    WARPCC_TYPE_##Result name(WARPCC_TYPE_##A a, WARPCC_TYPE_##A b, WARPCC_TYPE_##Result c) { \
        WARPCC_TYPE_##Result result;                                                          \
        asm(opcode " %0, %1, %2, %3;"                                                         \
            : "=" WARPCC_REGISTER_##Result(result)                                            \
            : WARPCC_REGISTER_##A(a), WARPCC_REGISTER_##A(b), WARPCC_REGISTER_##Result(c));   \
        return result;                                                                        \
    }

// Runs an instruction that sets the predicate `holds`, and leaves 1 or 0 in the first operand.
#define WARPCC_TEST(instruction) "{\n\t.reg .pred holds;\n\t" instruction "\n\tselp.b32 %0, 1, 0, holds;\n\t}"

// Using the function on an older target is an error that names this one.
#define WARPCC_SINCE(arch) __attribute__((min_arch(arch)))

// Takes the brackets off a list that had to travel as one macro argument.
#define WARPCC_LIST(...) __VA_ARGS__
