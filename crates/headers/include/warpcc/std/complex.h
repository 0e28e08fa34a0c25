// Complex numbers for cuda::std and for thrust, which differ only in their names.
//
// These are the textbook formulas. Infinities and NaNs get none of the special cases of C's annex G.
#pragma once

#define WARPCC_COMPLEX_ASSIGNMENT(symbol)                                                                                     \
    template <class U> constexpr complex& operator symbol##=(const complex<U>& z) { return *this = *this symbol complex(z); } \
    constexpr complex& operator symbol##=(const T& x) { return *this = *this symbol x; }

// The other operand of an operator converts to T, and takes no part in deduction.
#define WARPCC_REAL_OF(T) typename complex<T>::value_type
#define WARPCC_ON_COMPLEX(Result, name) template <class T> Result name(const complex<T>& z)

// `mixed` is the result for z and a real x, and `reversed` that for x and z.
#define WARPCC_COMPLEX_OPERATOR(symbol, mixed, reversed)                                                                       \
    template <class T> constexpr complex<T> operator symbol(const complex<T>& z, const WARPCC_REAL_OF(T)& x) { return mixed; } \
    template <class T> constexpr complex<T> operator symbol(const WARPCC_REAL_OF(T)& x, const complex<T>& z) { return reversed; }

// The arguments declare the constructors that take no complex number.
#define WARPCC_COMPLEX_TYPE(...)                                                                                                 \
    template <class T> class alignas(2 * sizeof(T)) complex {                                                                    \
        T re, im;                                                                                                                \
                                                                                                                                 \
    public:                                                                                                                      \
        typedef T value_type;                                                                                                    \
                                                                                                                                 \
        __VA_ARGS__                                                                                                              \
        template <class U> constexpr complex(const complex<U>& z) : re(z.real()), im(z.imag()) {}                                \
                                                                                                                                 \
        constexpr T real() const { return re; }                                                                                  \
        constexpr T imag() const { return im; }                                                                                  \
        constexpr void real(T x) { re = x; }                                                                                     \
        constexpr void imag(T y) { im = y; }                                                                                     \
        WARPCC_COMPLEX_ASSIGNMENT(+)                                                                                             \
        WARPCC_COMPLEX_ASSIGNMENT(-)                                                                                             \
        WARPCC_COMPLEX_ASSIGNMENT(*)                                                                                             \
        WARPCC_COMPLEX_ASSIGNMENT(/)                                                                                             \
    };                                                                                                                           \
    WARPCC_ON_COMPLEX(constexpr T, real) { return z.real(); }                                                                    \
    WARPCC_ON_COMPLEX(constexpr T, imag) { return z.imag(); }                                                                    \
    WARPCC_ON_COMPLEX(constexpr T, norm) { return z.real() * z.real() + z.imag() * z.imag(); }                                   \
    WARPCC_ON_COMPLEX(constexpr complex<T>, conj) { return {z.real(), -z.imag()}; }                                              \
    WARPCC_ON_COMPLEX(constexpr complex<T>, operator+) { return z; }                                                             \
    WARPCC_ON_COMPLEX(constexpr complex<T>, operator-) { return {-z.real(), -z.imag()}; }                                        \
    template <class T> constexpr complex<T> operator+(const complex<T>& a, const complex<T>& b) {                                \
        return {a.real() + b.real(), a.imag() + b.imag()};                                                                       \
    }                                                                                                                            \
    template <class T> constexpr complex<T> operator-(const complex<T>& a, const complex<T>& b) {                                \
        return {a.real() - b.real(), a.imag() - b.imag()};                                                                       \
    }                                                                                                                            \
    template <class T> constexpr complex<T> operator*(const complex<T>& a, const complex<T>& b) {                                \
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};                           \
    }                                                                                                                            \
    /* Both are first divided by the divisor's size, so that its square cannot overflow. */                                      \
    template <class T> constexpr complex<T> operator/(const complex<T>& a, const complex<T>& b) {                                \
        T size = (b.real() < 0 ? -b.real() : b.real()) + (b.imag() < 0 ? -b.imag() : b.imag());                                  \
        return a / size * conj(b / size) / norm(b / size);                                                                       \
    }                                                                                                                            \
    WARPCC_COMPLEX_OPERATOR(+, complex<T>(z.real() + x, z.imag()), z + x)                                                        \
    WARPCC_COMPLEX_OPERATOR(-, complex<T>(z.real() - x, z.imag()), -z + x)                                                       \
    WARPCC_COMPLEX_OPERATOR(*, complex<T>(z.real() * x, z.imag() * x), z * x)                                                    \
    WARPCC_COMPLEX_OPERATOR(/, complex<T>(z.real() / x, z.imag() / x), complex<T>(x) / z)                                        \
    template <class T> constexpr bool operator==(const complex<T>& a, const complex<T>& b) {                                     \
        return a.real() == b.real() && a.imag() == b.imag();                                                                     \
    }                                                                                                                            \
    template <class T> constexpr bool operator!=(const complex<T>& a, const complex<T>& b) { return !(a == b); }                 \
    template <class T> constexpr bool operator==(const complex<T>& z, const WARPCC_REAL_OF(T)& x) { return z == complex<T>(x); } \
    template <class T> constexpr bool operator!=(const complex<T>& z, const WARPCC_REAL_OF(T)& x) { return !(z == x); }

// The hyperbolic function turned by a right angle: f(iz), and that divided by i.
#define WARPCC_TURNED(function) function(complex<T>(-z.imag(), z.real()))
#define WARPCC_TURNED_BACK(function)             \
    complex<T> turned = WARPCC_TURNED(function); \
    return {turned.imag(), -turned.real()};

#define WARPCC_COMPLEX_FUNCTIONS                                                                                                 \
    WARPCC_ON_COMPLEX(T, abs) { return ::hypot(z.real(), z.imag()); }                                                            \
    WARPCC_ON_COMPLEX(T, arg) { return ::atan2(z.imag(), z.real()); }                                                            \
    template <class T> complex<T> polar(const T& radius, const T& angle = T()) {                                                 \
        T sine, cosine;                                                                                                          \
        ::sincos(angle, &sine, &cosine);                                                                                         \
        return {radius * cosine, radius * sine};                                                                                 \
    }                                                                                                                            \
    WARPCC_ON_COMPLEX(complex<T>, exp) { return polar(::exp(z.real()), z.imag()); }                                              \
    WARPCC_ON_COMPLEX(complex<T>, log) { return {::log(abs(z)), arg(z)}; }                                                       \
    WARPCC_ON_COMPLEX(complex<T>, log10) { return log(z) * (T)M_LOG10E; }                                                        \
    /* The larger part is found first, and the other from it, so that nothing cancels. */                                        \
    WARPCC_ON_COMPLEX(complex<T>, sqrt) {                                                                                        \
        T larger = ::sqrt(abs(z) / 2 + ::fabs(z.real()) / 2), other = larger == 0 ? z.imag() : z.imag() / (2 * larger);          \
        return z.real() >= 0 ? complex<T>(larger, other) : complex<T>(::fabs(other), ::copysign(larger, z.imag()));              \
    }                                                                                                                            \
    template <class T> complex<T> pow(const complex<T>& z, const complex<T>& power) {                                            \
        return z == 0 ? complex<T>(power == 0) : exp(power * log(z));                                                            \
    }                                                                                                                            \
    template <class T> complex<T> pow(const complex<T>& z, const WARPCC_REAL_OF(T)& power) { return pow(z, complex<T>(power)); } \
    template <class T> complex<T> pow(const WARPCC_REAL_OF(T)& x, const complex<T>& power) { return pow(complex<T>(x), power); } \
    WARPCC_ON_COMPLEX(complex<T>, sinh) {                                                                                        \
        return {::sinh(z.real()) * ::cos(z.imag()), ::cosh(z.real()) * ::sin(z.imag())};                                         \
    }                                                                                                                            \
    WARPCC_ON_COMPLEX(complex<T>, cosh) {                                                                                        \
        return {::cosh(z.real()) * ::cos(z.imag()), ::sinh(z.real()) * ::sin(z.imag())};                                         \
    }                                                                                                                            \
    WARPCC_ON_COMPLEX(complex<T>, tanh) {                                                                                        \
        T x = ::tanh(z.real()), y = ::tan(z.imag()), cosine = ::cosh(z.real()), below = 1 + x * y * x * y;                       \
        return {x * (1 + y * y) / below, y / (cosine * cosine) / below};                                                         \
    }                                                                                                                            \
    WARPCC_ON_COMPLEX(complex<T>, sin) { WARPCC_TURNED_BACK(sinh) }                                                              \
    WARPCC_ON_COMPLEX(complex<T>, cos) { return WARPCC_TURNED(cosh); }                                                           \
    WARPCC_ON_COMPLEX(complex<T>, tan) { WARPCC_TURNED_BACK(tanh) }
