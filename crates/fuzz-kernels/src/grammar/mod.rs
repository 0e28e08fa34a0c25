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

mod expressions;
mod statements;

pub use expressions::{
    BOOLEAN, CONSTANTS, DOUBLE, Expressions, FLOAT, LONG, PLACES, POINTERS, SMALL, UNSIGNED,
};
pub use statements::{
    BRANCHES, IRREDUCIBLE_LOOP, LOOPS, STATEMENTS, SWITCHES, UNIFORM_ASSIGNMENTS,
};

/// Which threads are sure to agree on a value, or to take a path together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Block,
    Warp,
    Thread,
}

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
