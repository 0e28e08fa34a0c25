// launch: grid=1 block=16
// Exposes a carry, a borrow or a sign that leaks between the lanes of a word, or a missed saturation.
#define MIX(...) sum = sum * 33 + (__VA_ARGS__)
#define BOTH(name) MIX(name##2(a, b)), MIX(name##4(a, b))
#define EITHER_SIGN(name) BOTH(name##s), BOTH(name##u)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const unsigned edges[4] = {0x80007fff, 0x7f80ff00, 0xffff0001, 0x80808080};
    unsigned t = threadIdx.x, sum = 0, c = in[32 + t];
    unsigned a = t < 8 ? edges[t & 3] : in[t], b = t < 6 ? edges[t / 2] : t == 9 ? a ^ 0xff : in[16 + t];
    unsigned* row = out + 8 * t;
    row[0] = (BOTH(__vadd), BOTH(__vsub), BOTH(__vaddss), BOTH(__vsubss), BOTH(__vaddus), BOTH(__vsubus));
    row[1] = (EITHER_SIGN(__vavg), BOTH(__vhaddu));
    row[2] = (BOTH(__vcmpeq), BOTH(__vcmpne), EITHER_SIGN(__vcmplt), EITHER_SIGN(__vcmpge), EITHER_SIGN(__vcmple));
    row[3] = (BOTH(__vseteq), BOTH(__vsetne), EITHER_SIGN(__vsetgt), EITHER_SIGN(__vsetle), EITHER_SIGN(__vsetge));
    row[4] = (EITHER_SIGN(__vmin), EITHER_SIGN(__vmax), EITHER_SIGN(__vabsdiff), EITHER_SIGN(__vsad));
    row[5] = (MIX(__vabs2(a)), MIX(__vabs4(a)), MIX(__vabsss2(a)), MIX(__vabsss4(a)), MIX(__vneg4(a)), MIX(__vnegss2(a)));
    row[6] = (MIX(__dp4a(a, b, c)), MIX(__dp4a((int)a, (int)b, (int)c)), MIX(__dp2a_lo(a, b, c)), MIX(__dp2a_hi((int)a, (int)b, 1)));
    row[7] = (MIX(__mul24(a, b)), MIX(__umul24(a, b)), MIX(__sad(a, b, c)), MIX(__rhadd(a, b)), MIX(__uhadd(a, b)),
              MIX(__vimax3_s32_relu(a, b, c)), MIX(__viaddmin_u32(a, b, c)));
}
