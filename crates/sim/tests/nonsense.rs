//! The parser takes any modifiers and operands on any opcode, so the simulator must survive them all.

use std::panic::catch_unwind;

use fastrand::Rng;
use warpcc_ptx::Type;
use warpcc_sim::{Device, Launch, Options, Texture};

const MNEMONICS: &str = "add addc.cc sub.sat mul.hi mul.wide mad.lo madc.hi.cc mul24.hi mad24.hi.sat fma.rz div div.approx rem abs neg \
    min max.relu sad dp2a.hi dp4a rcp rcp.approx.ftz sqrt.rp rsqrt sin ex2 tanh copysign testp.normal not cnot lop3 shl shr \
    shf.l.clamp popc clz bfind.shiftamt brev bfe bfi bmsk fns szext prmt set.lt setp.eq setp.ltu.and selp slct mov cvt cvt.rzi.sat \
    cvt.rn.satfinite cvta.local isspacep.shared ld ld.shared ld.local ld.param ld.volatile st st.local atom.add atom.min atom.cas \
    atom.exch atom.inc red.max cp.async.shared.global cp.async.bulk.shared.global cp.async.mbarrier.arrive alloca stacksave \
    stackrestore bra brx.idx call bar.sync bar.red.popc bar.warp.sync mbarrier.init mbarrier.arrive mbarrier.test_wait \
    mbarrier.pending_count shfl.sync.up shfl.idx vote.ballot match.any redux.min activemask elect.sync wmma.load.a.m8n8k4 \
    wmma.store.d.m8n8k4 mma.m8n8k4.f64.f64 mma.m8n8k16.s32.u8 ldmatrix stmatrix.trans movmatrix tex.2d tex.acube tld4.r.2d \
    txq.width suld.b.2d.clamp sust.b.1d.zero vadd.sat vmin4.add vset2.lt vavrg4 mapa";
const TYPES: &str = "pred b8 b16 b32 b64 b128 u8 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 tf32 f32 f64 s16x2 e4m3x2 texref";
const OPERANDS: &str = "r r r r r w w w p h q v 0 1 -1 4 64 1.5 0f7FC00000 _ r|p !p -r r.b3 r.h10 r.b7654 v.y {} {r} {r,r} {w,w} \
    {r,r,r} {r,r,r,r} [data] [data] [data+-1] [s] [l] [r] [0] [one,{r,r}] [one,{}] (r) (l,w) () s l f top table %tid.x %clock";

fn pick(random: &mut Rng, words: &'static str) -> &'static str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[random.usize(..words.len())]
}

fn random_instruction(random: &mut Rng) -> String {
    let mut mnemonic = pick(random, MNEMONICS).to_owned();
    for _ in 0..[1, 1, 1, 2, 2, 3][random.usize(..6)] {
        mnemonic = format!("{mnemonic}.{}", pick(random, TYPES));
    }
    let operands: Vec<_> = (0..[1, 2, 2, 2, 3, 3, 3, 4, 4, 5][random.usize(..10)])
        .map(|_| pick(random, OPERANDS))
        .collect();
    format!("{mnemonic} {};", operands.join(", "))
}

/// Whether the instruction ran without a fault.
fn runs(instruction: &str) -> bool {
    let ptx = format!(
".version 8.0 .target sm_90 .address_size 64
        .func (.param .b32 result) f(.param .b64 argument) {{ ret; }}
        .entry k(.param .u64 bytes) {{
            .reg .b32 r; .reg .b16 h; .reg .b64 data, w, one; .reg .pred p; .reg .b128 q; .reg .v4 .b32 v;
            .shared .align 16 .b8 s[64]; .local .align 16 .b8 l[16];
            ld.param.u64 data, [bytes]; mov.u64 one, 1; mul.lo.u32 r, %tid.x, 0x87654321; mul.wide.s32 w, r, r;
            table: .branchtargets top; top: {instruction}
        }}"
);
    let mut device = Device::new(warpcc_ptx_parser::parse(&ptx).unwrap()).unwrap();
    let data = device.allocate("data", vec![0x81; 1024]);
    device.create_texture(Texture::new(data, Type::F32, [4, 4, 1]));
    let launch = Launch::new("k", [1, 1, 1], [32, 1, 1]).argument(data.to_le_bytes());
    let options = Options {
        step_limit: 100,
        profile: true,
        ..Options::default()
    };
    device.launch(&launch, &options).is_ok()
}

#[test]
fn no_instruction_makes_the_simulator_panic() {
    let mut random = Rng::with_seed(1);
    let mut completed = 0;
    for _ in 0..20_000 {
        let instruction = random_instruction(&mut random);
        let outcome = catch_unwind(|| runs(&instruction));
        completed += u32::from(outcome.unwrap_or_else(|_| panic!("on `{instruction}`")));
    }
    assert!(
        completed > 500,
        "only {completed} got past the decoder and the checks"
    );
}
