// launch: grid=1 block=1
// Which arms of `?:` stay lvalues or constant, when a move is a copy, and which `begin` a range has.
#include <type_traits>
#include <utility>

struct Proxy {
    unsigned* target;
    __device__ operator unsigned&() const { return *target; }
};
struct Plain { unsigned value; };
__device__ unsigned which(Plain&&) { return 1; }
__device__ unsigned which(const Plain&&) { return 2; }

struct Pinned {
    Pinned() = default;
    Pinned(const Pinned&) = default;
    Pinned(Pinned&&) = delete;
};
struct Counted {
    unsigned copies = 0;
    Counted() = default;
    __device__ Counted(const Counted& other) : copies(other.copies + 1) {}
    Counted(Counted&&) = default;
};
struct Holder { Pinned pinned; Counted counted; };

struct Loud {
    unsigned copies;
    __device__ Loud(int) : copies(0) {}
    __device__ Loud(const Loud& other) : copies(other.copies + 1) {}
};
struct LoudMaker {
    __device__ operator Loud() const { return 0; }
};

struct Span { unsigned begin, words[2]; };
__device__ unsigned* begin(Span& span) { return span.words + span.begin; }
__device__ unsigned* end(Span& span) { return span.words + 2; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    bool is_set = in[0] != 0;
    unsigned first = 1, second = 2;
    const unsigned& chosen = is_set ? Proxy{&first} : second;
    (is_set ? Proxy{&first} : second) = 5;
    out[0] = chosen;

    const Plain constant{3};
    out[1] = which(is_set ? Plain() : constant) * 10 + which(is_set ? Plain() : Plain());

    Holder holder;
    Holder copy(std::move(holder));
    out[2] = copy.counted.copies * 10 + std::is_move_constructible<Holder>::value;

    Loud braced{LoudMaker{}};
    out[3] = braced.copies;

    Span span{1, {7, 8}};
    for (unsigned word : span) out[4] += word;
}
