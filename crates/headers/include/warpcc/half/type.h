// The 16-bit floating-point types. One family of macros defines both __half and __nv_bfloat16.
//
// In all of them H is the type, H2 its pair, and `name` the word in its functions' names.
#pragma once

struct __half;
struct __nv_bfloat16;

#define WARPCC_HALF_INTEGER(H, name, Integer, via)      \
    H(Integer x) : __x(__##via##2##name##_rn(x).__x) {} \
    H& operator=(Integer x) { return *this = H(x); }    \
    operator Integer() const { return (Integer)__##name##2##via##_rz(*this); }

// A character type saturates at its own limits.
#define WARPCC_HALF_CHARACTER(name, Character)                                    \
    operator Character() const {                                                  \
        int least = (Character)-1 < 0 ? -128 : 0;                                 \
        return (Character)max(least, min(__##name##2int_rz(*this), least + 255)); \
    }

#define WARPCC_DECLARE_CONVERSIONS(H, name, Integer, via) \
    H __##via##2##name##_rn(Integer);                     \
    Integer __##name##2##via##_rz(H);

#define WARPCC_HALF_TYPES(H, H2, name, Other)                                         \
    struct alignas(2) H##_raw {                                                       \
        unsigned short x;                                                             \
    };                                                                                \
    struct alignas(4) H2##_raw {                                                      \
        unsigned short x, y;                                                          \
    };                                                                                \
    struct alignas(2) H {                                                             \
        unsigned short __x;                                                           \
                                                                                      \
        H() = default;                                                                \
        constexpr H(const H##_raw& raw) : __x(raw.x) {}                               \
        H(float x) : __x(__warpcc::float_to_##name(x)) {}                             \
        H(double x) : __x(__warpcc::double_to_##name(x)) {}                           \
        template <class T, class = std::enable_if_t<__is_same(T, Other)>>             \
        explicit H(T x) : __x(__warpcc::float_to_##name((float)x)) {}                 \
        H& operator=(const H##_raw& raw) { return *this = H(raw); }                   \
        volatile H& operator=(const H##_raw& raw) volatile {                          \
            __x = raw.x;                                                              \
            return *this;                                                             \
        }                                                                             \
        H& operator=(float x) { return *this = H(x); }                                \
        H& operator=(double x) { return *this = H(x); }                               \
        operator H##_raw() const { return {__x}; }                                    \
        operator H##_raw() const volatile { return {__x}; }                           \
        operator float() const { return __warpcc::name##_to_float(__x); }             \
        constexpr operator bool() const { return (__x & 0x7fff) != 0; }               \
        WARPCC_HALF_INTEGER(H, name, short, short)                                    \
        WARPCC_HALF_INTEGER(H, name, unsigned short, ushort)                          \
        WARPCC_HALF_INTEGER(H, name, int, int)                                        \
        WARPCC_HALF_INTEGER(H, name, unsigned, uint)                                  \
        WARPCC_HALF_INTEGER(H, name, long, ll)                                        \
        WARPCC_HALF_INTEGER(H, name, unsigned long, ull)                              \
        WARPCC_HALF_INTEGER(H, name, long long, ll)                                   \
        WARPCC_HALF_INTEGER(H, name, unsigned long long, ull)                         \
        WARPCC_HALF_CHARACTER(name, char)                                             \
        WARPCC_HALF_CHARACTER(name, signed char)                                      \
        WARPCC_HALF_CHARACTER(name, unsigned char)                                    \
    };                                                                                \
    struct alignas(4) H2 {                                                            \
        H x, y;                                                                       \
                                                                                      \
        H2() = default;                                                               \
        constexpr H2(const H& low, const H& high) : x(low), y(high) {}                \
        constexpr H2(const H2##_raw& raw) : x(H##_raw{raw.x}), y(H##_raw{raw.y}) {}   \
        operator H2##_raw() const { return {x.__x, y.__x}; }                          \
    };                                                                                \
    H __ushort_as_##name(unsigned short bits) { return __builtin_bit_cast(H, bits); } \
    H __short_as_##name(short bits) { return __builtin_bit_cast(H, bits); }           \
    unsigned short __##name##_as_ushort(H x) { return x.__x; }                        \
    short __##name##_as_short(H x) { return (short)x.__x; }

// The bits of a pair, and the pair with those bits.
#define WARPCC_WORD(pair) __builtin_bit_cast(unsigned, pair)
#define WARPCC_PAIR(H2, word) __builtin_bit_cast(H2, word)

// Building pairs, taking them apart, and moving both types between lanes.
#define WARPCC_HALF_MOVES(H, H2, name)                             \
    H2 make_##name##2(H low, H high) { return H2(low, high); }     \
    H2 __halves2##name##2(H low, H high) { return H2(low, high); } \
    H2 __##name##2##name##2(H x) { return H2(x, x); }              \
    H __low2##name(H2 pair) { return pair.x; }                     \
    H __high2##name(H2 pair) { return pair.y; }                    \
    H2 __low2##name##2(H2 pair) { return H2(pair.x, pair.x); }     \
    H2 __high2##name##2(H2 pair) { return H2(pair.y, pair.y); }    \
    H2 __lows2##name##2(H2 a, H2 b) { return H2(a.x, b.x); }       \
    H2 __highs2##name##2(H2 a, H2 b) { return H2(a.y, b.y); }      \
    H2 __lowhigh2highlow(H2 pair) { return H2(pair.y, pair.x); }   \
    WARPCC_HALF_SHUFFLE(H, H2, __shfl_sync, int)                   \
    WARPCC_HALF_SHUFFLE(H, H2, __shfl_up_sync, unsigned)           \
    WARPCC_HALF_SHUFFLE(H, H2, __shfl_down_sync, unsigned)         \
    WARPCC_HALF_SHUFFLE(H, H2, __shfl_xor_sync, int)

#define WARPCC_HALF_SHUFFLE(H, H2, shuffle, Lane)                                                      \
    H shuffle(unsigned mask, H value, Lane lane, int width = 32) {                                     \
        return __builtin_bit_cast(H, (unsigned short)shuffle(mask, (unsigned)value.__x, lane, width)); \
    }                                                                                                  \
    H2 shuffle(unsigned mask, H2 value, Lane lane, int width = 32) {                                   \
        return WARPCC_PAIR(H2, shuffle(mask, WARPCC_WORD(value), lane, width));                        \
    }

// The conversions that the class's own members call.
#define WARPCC_HALF_DECLARATIONS(H, name)                       \
    WARPCC_DECLARE_CONVERSIONS(H, name, short, short)           \
    WARPCC_DECLARE_CONVERSIONS(H, name, unsigned short, ushort) \
    WARPCC_DECLARE_CONVERSIONS(H, name, int, int)               \
    WARPCC_DECLARE_CONVERSIONS(H, name, unsigned, uint)         \
    WARPCC_DECLARE_CONVERSIONS(H, name, long long, ll)          \
    WARPCC_DECLARE_CONVERSIONS(H, name, unsigned long long, ull)
