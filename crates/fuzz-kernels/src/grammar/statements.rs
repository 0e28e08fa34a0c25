//! The templates of statements, loops and branches.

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
        "($X)++;",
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
