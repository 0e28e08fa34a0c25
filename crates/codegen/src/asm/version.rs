//! The lowest PTX version that a piece of inline assembly can be written in.
//!
//! An old driver refuses a file whose version is newer than itself, so the lowest is the best. Each
//! word of each mnemonic is looked up, and one that is not known asks for the newest version: too
//! high only shuts out old drivers, but too low is an error. The versions are those of the PTX ISA's
//! notes, where they exceed what the first target with the instruction needs anyway.
//!
//! Words alone cannot always tell two forms of an instruction apart. So there are two answers: the
//! version that is surely enough, which we write, and the one that is surely needed, below which
//! `--ptx-version` is refused.

use warpcc_target::PtxVersion;

/// The lowest version that any of our targets has.
const OLDEST: PtxVersion = PtxVersion(4, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub needed: PtxVersion,
    pub enough: PtxVersion,
}

impl Versions {
    fn exactly(version: PtxVersion) -> Self {
        Versions {
            needed: version,
            enough: version,
        }
    }

    fn at_most(enough: PtxVersion) -> Self {
        Versions {
            needed: OLDEST,
            enough,
        }
    }

    fn of_all(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::exactly(OLDEST), |all, part| Versions {
            needed: all.needed.max(part.needed),
            enough: all.enough.max(part.enough),
        })
    }
}

pub fn versions(text: &str) -> Versions {
    let code = without_comments(text);
    Versions::of_all(code.split([';', '{', '}']).map(statement_versions))
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code.extend([before, " "]);
        text = match after.split_at_checked(1) {
            Some(("/", comment)) => comment.split_once('\n').map_or("", |it| it.1),
            Some(("*", comment)) => comment.split_once("*/").map_or("", |it| it.1),
            _ => after,
        };
    }
    code + text
}

fn statement_versions(statement: &str) -> Versions {
    let registers = statement.split('%').skip(1).map(register_version);
    let wide = statement.contains(".b128").then_some(PtxVersion(8, 3));
    let own = mnemonic_of(statement).map(|it| mnemonic_versions(&it));
    Versions::of_all(registers.chain(wide).map(Versions::exactly).chain(own))
}

/// The opcode with its modifiers, which may stand apart. Guards and labels come before it.
fn mnemonic_of(statement: &str) -> Option<String> {
    let mut tokens = statement
        .split(|it: char| it.is_whitespace() || it == '$')
        .filter(|token| !token.is_empty())
        .peekable();
    while let Some(token) = tokens.next() {
        let label = token.split('.').next()?.rfind(':').map_or(0, |end| end + 1);
        let mut mnemonic = token[label..].to_owned();
        if mnemonic.starts_with('.') {
            continue;
        }
        mnemonic.extend(std::iter::from_fn(|| {
            tokens.next_if(|it| it.starts_with('.'))
        }));
        if is_mnemonic(&mnemonic) {
            return Some(mnemonic);
        }
    }
    None
}

/// A lone word such as `lo`, inside braces, is a register; the mnemonics without a dot are all old.
fn is_mnemonic(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_lowercase())
        && token.contains('.')
        && !token.contains(',')
}

fn mnemonic_versions(mnemonic: &str) -> Versions {
    let words: Vec<&str> = mnemonic.split('.').collect();
    let alone = words.iter().map(|word| {
        word_version(word).map_or(Versions::at_most(PtxVersion::NEWEST), Versions::exactly)
    });
    let newest_of = |combinations: &[Combination]| {
        let matching = combinations.iter().filter(|(opcodes, needed, _)| {
            opcodes.contains(&words[0])
                && needed
                    .iter()
                    .all(|choices| choices.iter().any(|word| words[1..].contains(word)))
        });
        matching
            .map(|combination| combination.2)
            .max()
            .unwrap_or(OLDEST)
    };
    let together = [
        Versions::exactly(newest_of(LATER_FORMS)),
        Versions::at_most(newest_of(PERHAPS_LATER_FORMS)),
    ];
    Versions::of_all(alone.chain(together))
}

fn register_version(name: &str) -> PtxVersion {
    const REGISTERS: [(&str, PtxVersion); 6] = [
        ("dynamic_smem_size", PtxVersion(4, 1)),
        ("total_smem_size", PtxVersion(4, 1)),
        ("clock_hi", PtxVersion(5, 0)),
        ("reserved_smem_offset", PtxVersion(7, 6)),
        ("current_graph_exec", PtxVersion(8, 0)),
        ("aggr_smem_size", PtxVersion(8, 1)),
    ];
    REGISTERS
        .iter()
        .find(|entry| name.starts_with(entry.0))
        .map_or(OLDEST, |entry| entry.1)
}

/// The version that brought an opcode or a modifier.
fn word_version(word: &str) -> Option<PtxVersion> {
    let (major, minor) = match word {
        "add" | "addc" | "sub" | "subc" | "mul" | "mul24" | "mad" | "mad24" | "madc" | "fma"
        | "div" | "rem" | "abs" | "neg" | "min" | "max" | "sad" | "rcp" | "sqrt" | "rsqrt"
        | "sin" | "cos" | "lg2" | "ex2" | "copysign" | "testp" | "and" | "or" | "xor" | "not"
        | "cnot" | "shl" | "shr" | "shf" | "popc" | "clz" | "bfind" | "brev" | "bfe" | "bfi"
        | "prmt" | "set" | "setp" | "selp" | "slct" | "mov" | "cvt" | "cvta" | "isspacep"
        | "ld" | "ldu" | "st" | "atom" | "red" | "prefetch" | "prefetchu" | "bra" | "call"
        | "ret" | "bar" | "membar" | "shfl" | "vote" | "tex" | "tld4" | "txq" | "suld" | "sust"
        | "sured" | "suq" | "pmevent" => (4, 0),
        "vadd" | "vsub" | "vabsdiff" | "vmin" | "vmax" | "vshl" | "vshr" | "vmad" | "vset"
        | "vadd2" | "vsub2" | "vavrg2" | "vabsdiff2" | "vmin2" | "vmax2" | "vset2" | "vadd4"
        | "vsub4" | "vavrg4" | "vabsdiff4" | "vmin4" | "vmax4" | "vset4" => (4, 0),
        "pred" | "b8" | "b16" | "b32" | "b64" | "b128" | "u8" | "u16" | "u32" | "u64" | "s8"
        | "s16" | "s32" | "s64" | "f16" | "f32" | "f64" | "v2" | "v4" | "global" | "shared"
        | "local" | "const" | "param" | "to" => (4, 0),
        "rn" | "rz" | "rm" | "rp" | "rni" | "rzi" | "rmi" | "rpi" | "approx" | "full" | "ftz"
        | "sat" | "lo" | "hi" | "wide" | "cc" | "l" | "r" | "wrap" | "clamp" | "shiftamt"
        | "f4e" | "b4e" | "rc8" | "ecl" | "ecr" | "rc16" | "eq" | "ne" | "lt" | "le" | "gt"
        | "ge" | "ls" | "hs" | "equ" | "neu" | "ltu" | "leu" | "gtu" | "geu" | "num" | "nan"
        | "finite" | "infinite" | "number" | "notanumber" | "normal" | "subnormal" => (4, 0),
        "nc" | "volatile" | "ca" | "cg" | "cs" | "lu" | "cv" | "wb" | "wt" | "L1" | "L2"
        | "cta" | "gl" | "sys" | "inc" | "dec" | "cas" | "exch" | "uni" | "sync" | "arrive"
        | "up" | "down" | "bfly" | "idx" | "all" | "any" | "ballot" | "1d" | "2d" | "3d"
        | "a1d" | "a2d" | "cube" | "acube" | "level" | "grad" | "base" | "a" | "b" | "c" | "d"
        | "g" | "p" | "trap" | "zero" | "width" | "height" | "depth" => (4, 0),
        "f16x2" => (4, 2),
        "lop3" => (4, 3),
        "dp2a" | "dp4a" | "gpu" => (5, 0),
        "barrier" | "aligned" | "warp" | "match" | "fns" | "fence" | "sc" | "acq_rel"
        | "acquire" | "release" | "relaxed" | "weak" | "brx" | "wmma" | "load" | "store"
        | "mma" | "row" | "col" | "satfinite" | "m16n16k16" => (6, 0),
        "m8n32k16" | "m32n8k16" => (6, 1),
        "activemask" | "noftz" => (6, 2),
        "nanosleep" | "s4" | "u4" | "b1" | "m8n8k32" | "m8n8k128" => (6, 3),
        "m8n8k4" => (6, 4),
        "ldmatrix" | "m8n8" | "x1" | "x2" | "x4" | "trans" | "m16n8k8" | "m8n8k16" | "pack" => {
            (6, 5)
        }
        "tanh" | "bf16" | "bf16x2" | "tf32" | "rna" | "relu" | "NaN" | "redux" | "cp" | "async"
        | "commit_group" | "wait_group" | "wait_all" | "mbarrier" | "init" | "inval"
        | "test_wait" | "arrive_drop" | "noComplete" | "noinc" | "pending_count" | "m16n8k4"
        | "m16n8k16" | "m16n8k32" | "m16n8k64" | "m16n16k8" => (7, 0),
        "sp" | "parity" => (7, 1),
        "xorsign" => (7, 2),
        "alloca" | "stacksave" | "stackrestore" => (7, 3),
        "L2::64B"
        | "L2::128B"
        | "L2::256B"
        | "L2::cache_hint"
        | "L1::no_allocate"
        | "L1::evict_first"
        | "L1::evict_last"
        | "L1::evict_normal"
        | "L1::evict_unchanged"
        | "createpolicy"
        | "fractional"
        | "discard" => (7, 4),
        "szext" | "bmsk" => (7, 6),
        "stmatrix" | "movmatrix" | "cluster" | "shared::cta" | "shared::cluster" | "mapa"
        | "getctarank" | "try_wait" | "wait" | "griddepcontrol" | "launch_dependents" => (7, 8),
        "elect"
        | "setmaxnreg"
        | "expect_tx"
        | "complete_tx"
        | "proxy"
        | "bulk"
        | "bulk_group"
        | "tensor"
        | "tile"
        | "read"
        | "mbarrier::complete_tx::bytes"
        | "multicast::cluster"
        | "mbarrier_init"
        | "wgmma"
        | "mma_async"
        | "u16x2"
        | "s16x2"
        | "4d"
        | "5d" => (8, 0),
        _ if word.starts_with("m64n") => (8, 0),
        "e4m3x2" | "e5m2x2" => (7, 8),
        "e4m3" | "e5m2" => (8, 0),
        _ => return None,
    };
    Some(PtxVersion(major, minor))
}

type Words = &'static [&'static str];

const HALF: Words = &["f16", "f16x2"];
const BFLOAT: Words = &["bf16", "bf16x2"];

/// Any of the opcodes, with one word from each set.
type Combination = (Words, &'static [Words], PtxVersion);

/// Uses of old words that came later.
const LATER_FORMS: &[Combination] = &[
    (&["shfl", "vote"], &[&["sync"]], PtxVersion(6, 0)),
    (
        &["add", "sub", "mad", "addc", "subc", "madc"],
        &[&["cc"], &["u64", "s64"]],
        PtxVersion(4, 3),
    ),
    (
        &["addc", "subc", "madc"],
        &[&["u64", "s64"]],
        PtxVersion(4, 3),
    ),
    (&["neg"], &[HALF], PtxVersion(6, 0)),
    (&["atom", "red"], &[&["f16", "b16"]], PtxVersion(6, 3)),
    (&["abs"], &[HALF], PtxVersion(6, 5)),
    (&["ex2"], &[HALF], PtxVersion(7, 0)),
    (&["mma", "wmma"], &[&["and"]], PtxVersion(7, 1)),
    (&["cvta", "isspacep"], &[&["param"]], PtxVersion(7, 7)),
    (&["bar", "barrier"], &[&["cta"]], PtxVersion(7, 8)),
    (&["cvt"], &[BFLOAT, &["ftz"]], PtxVersion(7, 8)),
    (
        &["barrier", "mbarrier"],
        &[&["release", "acquire", "relaxed"]],
        PtxVersion(8, 0),
    ),
    (&["atom", "red"], &[&["v2", "v4"]], PtxVersion(8, 1)),
    (&["st", "red"], &[&["async"]], PtxVersion(8, 1)),
    (&["lop3"], &[&["and", "or"]], PtxVersion(8, 2)),
];

/// Those that came later with some operands, or on some targets.
const PERHAPS_LATER_FORMS: &[Combination] = &[
    (&["set"], &[HALF], PtxVersion(6, 5)),
    (&["cvt"], &[&["bf16"], &["f32"]], PtxVersion(7, 1)),
    (&["cp"], &[&["ca", "cg"]], PtxVersion(7, 5)),
    (&["cvt"], &[&["satfinite"]], PtxVersion(8, 1)),
    (&["fence"], &[&["acquire", "release"]], PtxVersion(8, 6)),
    (
        &["cp"],
        &[&["shared::cta"], &["mbarrier::complete_tx::bytes"]],
        PtxVersion(8, 6),
    ),
    (&["cvt"], &[&["e4m3x2", "e5m2x2"]], PtxVersion(8, 1)),
    (&["mma", "wgmma"], &[&["e4m3", "e5m2"]], PtxVersion(8, 7)),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_newest_word_of_any_statement() {
        for (text, version) in [
            ("mov.u32 $0, %laneid;", PtxVersion(4, 0)),
            (
                "{ .reg .b16 lo, hi; mov.b32 {lo, hi}, $1; @p abs.f16 $0, lo; }",
                PtxVersion(6, 5),
            ),
            (
                "again: // wgmma.fence\n tanh.approx.f32 $0, $1;",
                PtxVersion(7, 0),
            ),
            (
                "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {$0, $1}, {$2};",
                PtxVersion(6, 5),
            ),
            (
                "/* mma.sp; */ Top:@ !p tanh.approx.f32 $0, $1;",
                PtxVersion(7, 0),
            ),
            ("Top:ld.global\n .L2::128B .u32 $0, [$1];", PtxVersion(7, 4)),
            ("tcgen05.fence::before_thread_sync;", PtxVersion::NEWEST),
        ] {
            assert_eq!(versions(text).enough, version, "{text}");
        }
    }

    #[test]
    fn a_guess_is_not_needed() {
        let copy = versions("cp.async.ca.shared.global [$0], [$1], 4;");
        assert_eq!(
            (copy.needed, copy.enough),
            (PtxVersion(7, 0), PtxVersion(7, 5))
        );
        assert_eq!(versions("txq.array_size.b32 $0, [$1];").needed, OLDEST);
    }
}
