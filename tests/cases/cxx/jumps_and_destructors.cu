// launch: grid=1 block=1
// Every way out of a scope destroys exactly what was constructed, in reverse order.
struct Log {
    unsigned* next;
    __device__ void add(unsigned value) { *next++ = value; }
};

struct Tracked {
    Log& log;
    unsigned id;
    __device__ Tracked(Log& log, unsigned id) : log(log), id(id) { log.add(0x100 + id); }
    __device__ Tracked(const Tracked& other) : log(other.log), id(other.id + 0x10) { log.add(0x200 + id); }
    __device__ ~Tracked() { log.add(0x300 + id); }
    __device__ explicit operator bool() const { return id & 1; }
};

__device__ unsigned by_value(Tracked tracked) { return tracked.id; }

__device__ Tracked named_result(Log& log, unsigned id) {
    Tracked result(log, id);
    Tracked other(log, id + 1);
    if (id & 2) return result;
    result.id += 4;
    return result;
}

__device__ unsigned early_return(Log& log, unsigned x) {
    Tracked outer(log, 1);
    for (unsigned i = 0; i < 4; ++i) {
        Tracked inner(log, 2);
        if (i == 0) continue;
        switch (i + x) {
        case 1: { Tracked in_case(log, 3); break; }
        case 2: { Tracked in_case(log, 4); continue; }
        default: { Tracked in_case(log, 5); return in_case.id + inner.id; }
        }
    }
    return 0;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Log log{out};
    unsigned zero = in[0] - in[0], rounds = 0;
    log.add(early_return(log, zero));
again:
    {
        Tracked a(log, 6);
        {
            Tracked b(log, 7);
            if (++rounds < 3) goto again;
            if (rounds == 3) goto done;
        }
        log.add(0xbad);
    }
done:
    for (unsigned i = 0; i < 3; ++i) {
        log.add(i == 1 ? Tracked(log, 8).id : 0xf);
        if (i != 1 && Tracked(log, 9 + i) && Tracked(log, 12)) log.add(0xbad);
    }
    {
        const Tracked& kept = Tracked(log, Tracked(log, 1).id + 1);
        Tracked grid[2][2] = {{{log, 1}, {log, 2}}, {{log, 3}, {log, 4}}};
        log.add(by_value(kept) + grid[1][0].id);
    }
    log.add(named_result(log, 1).id);
    log.add(named_result(log, 2).id);
}
