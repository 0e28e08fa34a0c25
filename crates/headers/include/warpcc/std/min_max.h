// std::min and std::max, which are there without any include.
#pragma once
#include <initializer_list>

namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> constexpr const T& min(const T& a, const T& b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> constexpr const T& max(const T& a, const T& b, Less less) { return less(a, b) ? b : a; }

template <class T> constexpr T min(initializer_list<T> values) {
    T least = *values.begin();
    for (const T& value : values) least = value < least ? value : least;
    return least;
}

template <class T> constexpr T max(initializer_list<T> values) {
    T greatest = *values.begin();
    for (const T& value : values) greatest = greatest < value ? value : greatest;
    return greatest;
}
}
