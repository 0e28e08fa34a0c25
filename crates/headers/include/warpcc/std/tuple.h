// A tuple, for std and for cuda::std. The two differ only in the order of their fields in memory.
#pragma once
#include <utility>

namespace std {
// As a base class from this namespace, it lets `get` be found by argument-dependent lookup.
template <size_t index, class T> struct __tuple_field {
    T value;
};
}

namespace __warpcc {
// Deduction picks the one base class that has this index.
template <size_t index, class T> constexpr std::__tuple_field<index, T>& field(std::__tuple_field<index, T>& base) { return base; }
template <size_t index, class T> constexpr const std::__tuple_field<index, T>& field(const std::__tuple_field<index, T>& base) { return base; }

template <class Indices, class... Types> struct tuple_fields;
template <size_t... indices, class... Types>
struct tuple_fields<std::integer_sequence<size_t, indices...>, Types...> : std::__tuple_field<indices, Types>... {
    constexpr tuple_fields() : std::__tuple_field<indices, Types>()... {}
    constexpr tuple_fields(int, const Types&... values) : std::__tuple_field<indices, Types>{values}... {}
    template <class Other>
    constexpr tuple_fields(std::true_type, const Other& from)
        : std::__tuple_field<indices, Types>{static_cast<Types>(field<indices>(from).value)}... {}

    template <class Other> constexpr void __assign(const Other& from) {
        ((void)(field<indices>(*this).value = field<indices>(from).value), ...);
    }
    constexpr bool __equals(const tuple_fields& other) const {
        return ((field<indices>(*this).value == field<indices>(other).value) && ...);
    }
};

template <class... Types> using fields_in_order = tuple_fields<std::index_sequence_for<Types...>, Types...>;
template <size_t index, class Fields> using field_type = decltype(field<index>(std::declval<Fields&>()).value);

template <class Fields> struct reversed;
template <size_t... indices, class... Types> struct reversed<tuple_fields<std::integer_sequence<size_t, indices...>, Types...>> {
    typedef tuple_fields<std::integer_sequence<size_t, sizeof...(Types) - 1 - indices...>,
                         field_type<sizeof...(Types) - 1 - indices, fields_in_order<Types...>>...>
        type;
};
template <class... Types> using fields_in_reverse = typename reversed<fields_in_order<Types...>>::type;

struct ignored {
    template <class T> constexpr void operator=(const T&) const {}
};

template <class Function, class Tuple, size_t... indices>
constexpr decltype(auto) apply(Function& function, Tuple& tuple, std::integer_sequence<size_t, indices...>) {
    return function(field<indices>(tuple).value...);
}
}

// The class, and the functions that make one, for the current namespace.
#define WARPCC_TUPLE(layout)                                                                                               \
    template <class... Types> struct tuple : __warpcc::layout<Types...> {                                                  \
        typedef __warpcc::layout<Types...> Fields;                                                                         \
                                                                                                                           \
        constexpr tuple() {}                                                                                               \
        template <class Void = void, class = ::std::enable_if_t<sizeof...(Types) != 0, Void>>                              \
        constexpr tuple(const Types&... values)                                                                            \
            : Fields(::std::true_type(), __warpcc::fields_in_order<const Types&...>(0, values...)) {}                      \
        template <class... Others> constexpr tuple(const tuple<Others...>& other) : Fields(::std::true_type(), other) {}   \
                                                                                                                           \
        template <class... Others> constexpr tuple& operator=(const tuple<Others...>& other) {                             \
            this->__assign(other);                                                                                         \
            return *this;                                                                                                  \
        }                                                                                                                  \
        template <class T1, class T2> constexpr tuple& operator=(const ::std::pair<T1, T2>& other) {                       \
            return *this = tuple<T1, T2>(other.first, other.second);                                                       \
        }                                                                                                                  \
                                                                                                                           \
        friend constexpr bool operator==(const tuple& a, const tuple& b) { return a.__equals(b); }                         \
        friend constexpr bool operator!=(const tuple& a, const tuple& b) { return !a.__equals(b); }                        \
    };                                                                                                                     \
    template <class... Types> constexpr tuple<Types...> make_tuple(Types... values) { return tuple<Types...>(values...); } \
    template <class... Types> constexpr tuple<Types&...> tie(Types&... places) { return tuple<Types&...>(places...); }

// What namespace std needs to know of the class.
#define WARPCC_TUPLE_ACCESS(Tuple)                                                                                 \
    template <class... Types> struct tuple_size<Tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {}; \
    template <size_t index, class... Types> struct tuple_element<index, Tuple<Types...>> {                         \
        typedef __warpcc::field_type<index, Tuple<Types...>> type;                                                 \
    };

namespace std {
template <size_t index, class T> constexpr T& get(__tuple_field<index, T>& all) { return all.value; }
template <size_t index, class T> constexpr const T& get(const __tuple_field<index, T>& all) { return all.value; }
template <size_t index, class T> constexpr T&& get(__tuple_field<index, T>&& all) { return static_cast<T&&>(all.value); }
template <class T, size_t index> constexpr T& get(__tuple_field<index, T>& all) { return all.value; }
template <class T, size_t index> constexpr const T& get(const __tuple_field<index, T>& all) { return all.value; }

constexpr __warpcc::ignored ignore{};

template <class Function, class Tuple> constexpr decltype(auto) apply(Function&& function, Tuple&& all) {
    return __warpcc::apply(function, all, make_index_sequence<tuple_size<remove_reference_t<Tuple>>::value>());
}
}
