//! The templates that random kernels are made of. A `$` and a letter is a hole:
//!
//! | hole | is filled with |
//! |---|---|
//! | `U`, `L`, `F`, `D`, `B` | an `unsigned`, `unsigned long long`, `float`, `double` or `bool` expression |
//! | `I` | an `int` expression too small to overflow |
//! | `K`, `k` | an `unsigned` constant; a constant from 0 to 7 |
//! | `C` | a loop counter, from 0 to 40 |
//! | `X` | a place for an `unsigned` that belongs to this thread |
//! | `P` | a pointer to 8 such places |
//! | `S` | statements |
//! | `N` | a number that makes the names of this template unique |
//! | `T` | the number of trips of a loop |
//!
//! Every template is well defined whatever fills its holes, and no expression has a side effect.
//! A thread writes only its own memory, but for `board` and `tile`, which anyone in the block may
//! read at any time, and which change only between two barriers.

/// Which threads are sure to agree on a value, or to take a path together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Block,
    Warp,
    Thread,
}

/// The ways to write an expression of one type.
pub struct Expressions {
    pub simplest: &'static str,
    /// The leaves that are the same across a block, across a warp, and in general not.
    pub leaves: [&'static [&'static str]; 3],
    pub operations: &'static [&'static str],
}

pub const UNSIGNED: Expressions = Expressions {
    simplest: "1u",
    leaves: [
        &[
            "$K",
            "$K",
            "u0",
            "u1",
            "blockIdx.x",
            "(unsigned)n",
            "(unsigned)$C",
            "in[$C * $k + $C]",
            "table[$k]",
            "tile[$k]",
            "board[$C]",
        ],
        &["(unsigned)(t / 32)"],
        &[
            "x0",
            "x1",
            "x2",
            "x0",
            "x1",
            "x2",
            "$X",
            "$X",
            "$X",
            "$X",
            "$X",
            "$X",
            "(unsigned)t",
            "threadIdx.x",
            "in[$C * 64 + t]",
            "in[t + $C * $k + $k]",
            "in[(int)$C - t * $k]",
            "in[t * 4 + $k]",
            "tile[t]",
            "tile[t ^ $k]",
            "tile[t + $k]",
            "board[63 - t]",
            "(unsigned)r.half",
            "(unsigned)r.byte",
            "(unsigned)r.narrow",
            "(unsigned)spare.field",
            "((const uint4*)in)[t + $C].y",
            "(unsigned)((unsigned char*)p)[$k * 3]",
        ],
    ],
    operations: &[
        "($U + $U)",
        "($U + $K)",
        "($U - $U)",
        "($U * $U)",
        "($U * $K)",
        "($U & $U)",
        "($U & $K)",
        "($U | $U)",
        "($U | $K)",
        "($U ^ $U)",
        "(~$U)",
        "(0u - $U)",
        "($U << ($U & 31))",
        "($U >> ($U & 31))",
        "($U << ($K & 31))",
        "($U >> ($K & 31))",
        "(unsigned)((int)$U >> ($K & 31))",
        "(unsigned)((int)$U >> ($U & 31))",
        "($U / ($U | 1))",
        "($U % ($U | 2))",
        "($U / ($K + ($K == 0) | 1))",
        "($U % ($k + 1))",
        "($U / ($k + 2))",
        "(unsigned)((int)$U / ($k + 2))",
        "(unsigned)((int)$U % ($k + 2))",
        "(unsigned)((int)$U / (-2 - $k))",
        "(unsigned)((int)$U / (int)(($U & 255) + 1))",
        "($B ? $U : $U)",
        "($B ? $K : $K)",
        "(unsigned)$B",
        "(unsigned)$I",
        "(unsigned)$I",
        "(unsigned)$L",
        "(unsigned)($L >> 32)",
        "(unsigned)(unsigned char)$U",
        "(unsigned)(signed char)$U",
        "(unsigned)(unsigned short)$U",
        "(unsigned)(short)$U",
        "min($U, $U)",
        "max($U, $U)",
        "(unsigned)min((int)$U, (int)$U)",
        "(unsigned)max((int)$U, $I)",
        "(unsigned)__popc($U)",
        "(unsigned)__clz($U)",
        "__brev($U)",
        "__umulhi($U, $U)",
        "__funnelshift_l($U, $U, $U)",
        "__byte_perm($U, $U, $K & 0x7777)",
        "bits($F)",
        "(unsigned)(int)fminf(fmaxf($F, -1e6f), 1e6f)",
        "in[$U % 1000]",
        "in[$I % 1000]",
        "table[$U & 7]",
        "tile[$U % 64]",
        "board[$U & 63]",
    ],
};

/// A leaf is at most 128 in size and an operation at most multiplies two operands, so two levels
/// of operations cannot overflow.
pub const SMALL: Expressions = Expressions {
    simplest: "1",
    leaves: [
        &[
            "$k",
            "(-1 - $k)",
            "n",
            "(int)$C",
            "(int)$C",
            "(int)($U & 127)",
            "(int)(signed char)$U",
            "((int)$U % 100)",
        ],
        &["(t >> 5)"],
        &["s0", "s1", "s0", "t", "(int)r.narrow"],
    ],
    operations: &[
        "($I + $I)",
        "($I + $k)",
        "($I - $I)",
        "($I * $I)",
        "($I * $k)",
        "(-$I)",
        "($I / ($I | 1))",
        "($I % ($I | 1))",
        "($I / ($k + 1))",
        "($I % ($k + 1))",
        "($I >> $k)",
        "($I & $I)",
        "abs($I)",
        "min($I, $I)",
        "max($I, $I)",
        "($B ? $I : $I)",
    ],
};

pub const LONG: Expressions = Expressions {
    simplest: "1ull",
    leaves: [
        &[
            "(unsigned long long)$U",
            "(unsigned long long)(int)$U",
            "(unsigned long long)$I",
            "((unsigned long long)$K << 32 | $K)",
            "(unsigned long long)$C",
        ],
        &[],
        &["w0", "w0", "r.wide"],
    ],
    operations: &[
        "($L + $L)",
        "($L - $L)",
        "($L * $L)",
        "($L & $L)",
        "($L | $L)",
        "($L ^ $L)",
        "($L << ($U & 63))",
        "($L >> ($K & 63))",
        "($L << ($K & 63))",
        "(unsigned long long)((long long)$L >> ($U & 63))",
        "($L / ($L | 1))",
        "($L % ($U | 1))",
        "($L / ($K | 1))",
        "(unsigned long long)((long long)$L / ($k + 2))",
        "(unsigned long long)((long long)$L % ($I & 255 | 1))",
        "(unsigned long long)((long long)$I * $I + $I)",
        "($B ? $L : $L)",
        "min($L, $L)",
        "bits($D)",
    ],
};

/// Adding zero hides which zero `fminf` and `fmaxf` choose, as `bits` hides which NaN arises.
pub const FLOAT: Expressions = Expressions {
    simplest: "1.0f",
    leaves: [
        &[
            "0.0f",
            "(-0.0f)",
            "1.0f",
            "(-1.0f)",
            "2.0f",
            "0.5f",
            "$k.3f",
            "1e-40f",
            "3e38f",
            "(float)$I",
            "(float)$U",
            "__uint_as_float($U & 0xFFBFFFFFu)",
        ],
        &[],
        &["f0", "f1", "f0", "f1", "f0", "f1", "r.real", "(float)s0"],
    ],
    operations: &[
        "($F + $F)",
        "($F - $F)",
        "($F * $F)",
        "($F / $F)",
        "($F * $F + $F)",
        "fmaf($F, $F, $F)",
        "(-$F)",
        "fabsf($F)",
        "sqrtf($F)",
        "floorf($F)",
        "(fminf($F, $F) + 0.0f)",
        "(fmaxf($F, $F) + 0.0f)",
        "($B ? $F : $F)",
        "(float)$D",
        "(float)(long long)$L",
    ],
};

pub const DOUBLE: Expressions = Expressions {
    simplest: "1.0",
    leaves: [
        &[
            "0.0",
            "1.0",
            "(-$k.7)",
            "(double)$F",
            "(double)$F",
            "(double)(int)$U",
        ],
        &[],
        &["d0", "d0", "(double)f0"],
    ],
    operations: &[
        "($D + $D)",
        "($D - $D)",
        "($D * $D)",
        "($D / $D)",
        "(-$D)",
        "fabs($D)",
        "($B ? $D : $D)",
        "(double)$L",
    ],
};

pub const BOOLEAN: Expressions = Expressions {
    simplest: "true",
    leaves: [
        &[
            "($U < $U)",
            "($U <= $K)",
            "($U > $K)",
            "($U == $K)",
            "($U != $U)",
            "(($U & $K) == 0)",
            "(($U & 1) != 0)",
            "((int)$U < 0)",
            "((int)$U >= (int)$U)",
            "($I < $I)",
            "($I >= $k)",
            "($I <= $I)",
            "($I == $k)",
            "($I != $k)",
            "($I > $I)",
            "(n > $k)",
            "($C == $k)",
            "($C < $k)",
            "($L < $L)",
            "((long long)$L > $I)",
            "($F < $F)",
            "($F >= $F)",
            "($F == $F)",
            "($D != $D)",
        ],
        &["(t < 32)"],
        &[
            "(t < $k * 9)",
            "(t == $k)",
            "(t % 2 == 0)",
            "(x0 < x1)",
            "(x0 == x2)",
            "(s0 < s1)",
            "(s0 > $k)",
            "(s1 == 0)",
            "(p == q)",
            "flag",
            "flag",
        ],
    ],
    operations: &[
        "($B && $B)",
        "($B || $B)",
        "(!$B)",
        "(bool)($B & $B)",
        "(bool)($B | $B)",
        "($B != $B)",
        "($B ? $B : $B)",
    ],
};

/// `other` may be `mine`, or lie four words into it.
pub const PLACES: &[&str] = &[
    "x0",
    "x1",
    "x2",
    "a[$k]",
    "a[$k]",
    "a[$C % 8]",
    "a[$U & 7]",
    "b[$k / 2]",
    "p[$k]",
    "p[$U & 7]",
    "q[$k]",
    "*q",
    "mine[$k]",
    "mine[$k]",
    "mine[$C]",
    "mine[$C + $k]",
    "mine[$U % 48]",
    "other[$k]",
    "other[$C]",
    "column[$C * 128]",
    "own[t * 8 + $k]",
    "own[t * 8 + $C % 8]",
    "r.word",
    "spare.word",
];

pub const POINTERS: &[&str] = &[
    "a",
    "p",
    "q",
    "mine",
    "(mine + $k)",
    "(mine + $C)",
    "(other + $k)",
    "(own + t * 8)",
    "($B ? p : q)",
    "($B ? mine : other)",
];

pub const CONSTANTS: &[u32] = &[
    0,
    1,
    1,
    2,
    3,
    4,
    7,
    8,
    10,
    15,
    16,
    24,
    31,
    32,
    63,
    64,
    100,
    127,
    128,
    255,
    256,
    0x7FFF,
    0xFF00,
    0xFFFF,
    0x1_0000,
    0x7FFF_FFFF,
    0x8000_0000,
    0xFFFF_0000,
    0xFFFF_FFF0,
    0xFFFF_FFFE,
    0xFFFF_FFFF,
];

/// The simple statements that need the whole block, those that need the whole warp, and the rest.
pub const STATEMENTS: [&[&str]; 3] = [
    &[
        "{ unsigned v = $U; __syncthreads(); tile[t] = v; __syncthreads(); }",
        "{ unsigned v = $U; bool c = $B; __syncthreads(); if (c) tile[t ^ $k] = v; __syncthreads(); }",
        "{ unsigned v = $U; __syncthreads(); board[t] = v; __syncthreads(); }",
        "{ unsigned v = tile[t ^ 1]; __syncthreads(); tile[t] += v; __syncthreads(); x0 += tile[t ^ 1]; }",
        "{ unsigned v = board[$k]; __syncthreads(); if (t < 8) board[t] = v + x1; __syncthreads(); x2 ^= board[$k]; }",
        // This thread's own stores plainly miss what it reads, so only the barriers say that it changes.
        "for (int j = 0; j <= n; j++) { unsigned v = tile[t + 1]; __syncthreads(); tile[t] += v + j; __syncthreads(); }",
        "{ unsigned v = tile[t + 2]; __syncthreads(); tile[t] = v + x0; __syncthreads(); x1 += tile[t + 2]; }",
        "{ __syncthreads(); tile[t] = x2; __syncthreads(); x0 += tile[t + 1]; __syncthreads(); tile[t] = x1; __syncthreads(); }",
        "__syncthreads();",
        "x1 += __syncthreads_count($B);",
    ],
    &[
        "x0 = __shfl_sync(~0u, $U, $U & 31);",
        "x1 += __shfl_xor_sync(~0u, $U, $k);",
        "x2 += __shfl_down_sync(~0u, x2, $k);",
        "f0 += __shfl_up_sync(~0u, $F, $k, 16);",
        "w0 ^= __shfl_sync(~0u, $L, $k);",
        "x2 ^= __ballot_sync(~0u, $B);",
        "flag = __any_sync(~0u, $B);",
        "{ unsigned v = __shfl_xor_sync(~0u, $U, 1); if ($B) x0 += v; }",
    ],
    &[
        "$X = $U;",
        "$X = $U;",
        "$X = $X;",
        "$X = $K;",
        "$X += $U;",
        "$X += $X;",
        "$X ^= $U;",
        "$X++;",
        "x0 = x0 * 31 + $U;",
        "x1 += $U;",
        "x2 = $U;",
        "x0 += $X;",
        "{ unsigned v = x0; x0 = x1; x1 = x2; x2 = v; }",
        "s0 = $I % 128;",
        "s1 = (signed char)$U;",
        "s1 = (s1 + $k) % 100;",
        "w0 = $L;",
        "w0 += $L;",
        "f0 = $F;",
        "f1 += $F;",
        "d0 = $D;",
        "flag = $B;",
        "p = $P;",
        "q = $P;",
        "r.half = $U;",
        "r.byte += $U;",
        "r.narrow = (int)($U & 15) - 8;",
        "r.field = $U;",
        "r.real = $F;",
        "r.wide = $L;",
        "spare = r;",
        "r = $B ? r : spare;",
        "((unsigned char*)$P)[$U & 31] = $U;",
        "((uint4*)mine)[$k] = make_uint4($U, x1, $U, x2);",
        "{ uint2 v = ((uint2*)other)[$k]; x0 += v.x; x1 ^= v.y; }",
        "{ uint4* v = (uint4*)mine + $k; v->x = $U; v->y = $U; other[$k] = x0; v->z = v->w + x1; }",
        "{ unsigned v[4]; memcpy(v, $P, 16); $X += $U; memcpy($P + 4, v, 16); }",
        "memset($P, $k, 4 * $k + 1);",
        "atomicAdd(&totals[$U & 7], $U);",
        "atomicMax(&totals[8 + $k], $U);",
        "x0 += atomicAdd(&mine[$k], $U);",
        "x1 ^= atomicExch(&own[t * 8 + $k], $U);",
        "*(volatile unsigned*)&mine[$k] = $U;",
        "{ unsigned v = $U, d = $U | 1; x0 += v / d; x1 += v % d; }",
        "{ unsigned d = $U & 3; if (d != 0) x2 += x0 / d; }",
        "{ unsigned i = $U & 15; if (i < 8) x1 += a[i]; }",
        "{ unsigned i = $U; if (i < 1000) x0 ^= in[i]; }",
        "{ unsigned v = $U; $X = $B ? v + $K : v & $K; }",
        "{ int v = $I; if (v > $k && v < 50) x0 += v / 4; else if (v >= 0) x1 += v % 8; }",
    ],
];

/// These change only where the whole block goes together.
pub const UNIFORM_ASSIGNMENTS: &[&str] = &["u0 = $U;", "u1 += $U;"];

/// In each, the counter `i$N` stays between 0 and 40 if `$T` is at most 12. `$T` is read once or
/// never changes, and `continue` skips no step.
pub const LOOPS: &[&str] = &[
    "for (int i$N = 0, end = $T; i$N < end; i$N++) {\n$S}",
    "for (int i$N = 0, end = $T; i$N < end; i$N++) {\n$S}",
    "for (unsigned i$N = 0, end = $T; i$N != end; ++i$N) {\n$S}",
    "for (int i$N = $k / 2, end = $T * 3; i$N <= end; i$N += 3) {\n$S}",
    "for (int i$N = $T - 1; i$N >= 0; i$N--) {\n$S}",
    "for (unsigned i$N = $T; i$N-- > 0;) {\n$S}",
    "for (size_t i$N = $k / 4, end = $T; i$N < end; i$N++) {\n$S}",
    "for (unsigned char i$N = $T * 2; i$N > 1; i$N -= 2) {\n$S}",
    "for (int i$N = 1, end = $T * 3; i$N < end; i$N *= 2) {\n$S}",
    "for (int i$N = $T * 3; i$N > 0; i$N >>= 1) {\n$S}",
    "{ int i$N = 0, end = $T; while (i$N++ < end) {\n$S} x0 += i$N; }",
    "{ short i$N = 0, end = $T; do {\n$S} while (++i$N < end); x1 ^= i$N; }",
    "{ int i$N = 0; for (int end = $T; i$N < end && $B; i$N++) {\n$S} x2 += i$N; }",
    "{ int i$N = 0; for (unsigned *at = mine + $k, *end = at + $T; at < end; at++, i$N++) { *at += x0;\n$S} }",
    "{ unsigned sum = x0; for (int i$N = 0, end = $T; i$N < end; i$N++, sum += $K) {\n$S} x0 = sum; }",
];

/// A loop with two entries.
pub const IRREDUCIBLE_LOOP: &str = "{ int i$N = 0, end = $T; if ($B) goto middle$N;\ntop$N: {\n$S}\nmiddle$N: {\n$S}\nif (++i$N < end) goto top$N; }";

pub const BRANCHES: &[&str] = &[
    "if ($B) {\n$S}",
    "if ($B) {\n$S}",
    "if ($B) {\n$S} else {\n$S}",
    "if ($B) {\n$S} else if ($B) {\n$S} else {\n$S}",
];

pub const SWITCHES: &[&str] = &[
    "switch ($U % 5) {\ncase 0: {\n$S} break;\ncase 1: {\n$S}\ncase 3: {\n$S} break;\ndefault: {\n$S}\n}",
    "switch ($I) {\ncase -1: case 2: {\n$S} break;\ncase 1: case 100: {\n$S}\n}",
    "switch ($U & 7) { case 0: x0 = $K; break; case 1: x0 = $K; break; case 2: x0 = $K; break; case 3: x1 = $K; case 4: x0 += $K; break; case 6: x0 = $K; }",
];

/// What comes before the functions of every kernel.
pub const PRELUDE: &[&str] = &[
    "struct Record { unsigned word; unsigned short half; unsigned char byte; int narrow : 5; unsigned field : 9; float real; unsigned long long wide; };",
    "__device__ unsigned bits(float x) { return x != x ? 1 : __float_as_uint(x); }",
    "__device__ unsigned long long bits(double x) { return x != x ? 1 : __double_as_longlong(x); }",
    "__shared__ unsigned tile[72];",
    "__shared__ unsigned own[64 * 8];",
    "__constant__ unsigned table[8] = {$K, $K, $K, $K, $K, $K, $K, $K};",
];

/// The parameters by which a helper shares its caller's memory, and the arguments for them.
pub const SHARED_PARAMETERS: &str = "const unsigned* in, unsigned* mine, unsigned* other, unsigned* column, unsigned* board, unsigned* totals, int t, int n";
pub const SHARED_ARGUMENTS: &str = "in, mine, other, column, board, totals, t, n";

/// What a kernel has that a helper is given.
pub const KERNEL_VARIABLES: &[&str] = &[
    "int t = threadIdx.x;",
    "unsigned* mine = out + (blockIdx.x * 64 + t) * 64;",
    "unsigned* other = alias + (blockIdx.x * 64 + t) * 64;",
    "unsigned* column = columns + blockIdx.x * blockDim.x + t;",
    "board += blockIdx.x * 64;",
    "unsigned x0 = in[t], *p = mine;",
    "Record r = {$K, 2, 3, -4, 5, 1.5f, in[t + 64]};",
    "for (int i = 0; i < 8; i++) own[t * 8 + i] = in[i * 64 + t];",
    "{ tile[t] = in[-t]; if (t < 8) tile[64 + t] = t; __syncthreads(); }",
];

pub const VARIABLES: &[&str] = &[
    "unsigned x1 = $K;",
    "unsigned x2 = in[t + 1] >> ($K & 31);",
    "unsigned u0 = $K;",
    "unsigned u1 = in[n];",
    "int s0 = t - $k * 9;",
    "int s1 = $k;",
    "unsigned long long w0 = x0;",
    "float f0 = t * 0.37f - $k;",
    "float f1 = $k.5f;",
    "double d0 = n;",
    "bool flag = t & $k;",
    "unsigned a[8] = {x0, $K, $K, 3u * t};",
    "unsigned b[4] = {$K, $K, x0};",
    "unsigned* q = other;",
    "Record spare = {};",
];

/// What a function may have changed, besides global memory.
pub const RESULTS: &[&str] = &[
    "x0",
    "x1",
    "x2",
    "u0 + u1",
    "s0 * 256 + s1",
    "(unsigned)(w0 ^ w0 >> 32)",
    "bits(f0) + 3 * bits(f1)",
    "(unsigned)(bits(d0) >> 20)",
    "flag + p[1] + *q",
    "a[0] + 3 * a[1] + 5 * a[2] + 7 * a[3] + (a[4] ^ a[5]) + 9 * a[6] - a[7]",
    "b[0] + 3 * b[1] + 5 * b[2] + 7 * b[3]",
    "r.word + r.half + r.byte + r.narrow + r.field + bits(r.real) + (unsigned)r.wide",
    "spare.word + spare.field",
    "tile[t] + own[t * 8] + 3 * own[t * 8 + $k]",
];
