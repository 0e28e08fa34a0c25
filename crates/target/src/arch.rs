//! The table of GPU architectures.

use std::{fmt, str::FromStr};

/// A version of the PTX language, as in `.version 7.8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PtxVersion(pub u8, pub u8);

impl PtxVersion {
    pub const NEWEST: PtxVersion = PtxVersion(9, 0);
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

impl FromStr for PtxVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<PtxVersion, String> {
        let parts = text.split_once('.');
        let version = parts
            .and_then(|(major, minor)| Some(PtxVersion(major.parse().ok()?, minor.parse().ok()?)));
        version.ok_or_else(|| format!("`{text}` is not a PTX version such as 8.0"))
    }
}

/// Which GPUs can run code for an architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variant {
    /// `sm_90`: this one and all later ones.
    Portable,
    /// `sm_100f`: later ones of the same family.
    Family,
    /// `sm_90a`: this one alone.
    Specific,
}

/// A GPU architecture, such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arch {
    number: u32,
    variant: Variant,
}

/// Each architecture, with the lowest PTX version that can name it. To add a target, add a row.
const ARCHITECTURES: &[(u32, Variant, PtxVersion)] = {
    use Variant::{Family, Portable, Specific};
    &[
        (50, Portable, PtxVersion(4, 0)),
        (52, Portable, PtxVersion(4, 1)),
        (53, Portable, PtxVersion(4, 2)),
        (60, Portable, PtxVersion(5, 0)),
        (61, Portable, PtxVersion(5, 0)),
        (62, Portable, PtxVersion(5, 0)),
        (70, Portable, PtxVersion(6, 0)),
        (72, Portable, PtxVersion(6, 1)),
        (75, Portable, PtxVersion(6, 3)),
        (80, Portable, PtxVersion(7, 0)),
        (86, Portable, PtxVersion(7, 1)),
        (87, Portable, PtxVersion(7, 4)),
        (88, Portable, PtxVersion(7, 3)),
        (89, Portable, PtxVersion(7, 8)),
        (90, Portable, PtxVersion(7, 8)),
        (90, Specific, PtxVersion(8, 0)),
        (100, Portable, PtxVersion(8, 6)),
        (100, Family, PtxVersion(8, 8)),
        (100, Specific, PtxVersion(8, 6)),
        (103, Portable, PtxVersion(8, 8)),
        (103, Family, PtxVersion(8, 8)),
        (103, Specific, PtxVersion(8, 8)),
        (110, Portable, PtxVersion(9, 0)),
        (110, Family, PtxVersion(9, 0)),
        (110, Specific, PtxVersion(9, 0)),
        (120, Portable, PtxVersion(8, 7)),
        (120, Family, PtxVersion(8, 8)),
        (120, Specific, PtxVersion(8, 7)),
        (121, Portable, PtxVersion(8, 8)),
        (121, Family, PtxVersion(8, 8)),
        (121, Specific, PtxVersion(8, 8)),
    ]
};

impl Arch {
    pub fn all() -> impl Iterator<Item = Arch> {
        ARCHITECTURES
            .iter()
            .map(|&(number, variant, _)| Arch { number, variant })
    }

    /// The 90 of `sm_90a`.
    pub fn number(self) -> u32 {
        self.number
    }

    pub fn variant(self) -> Variant {
        self.variant
    }

    /// The value of `__CUDA_ARCH__`.
    pub fn cuda_arch(self) -> u32 {
        self.number * 10
    }

    pub fn lowest_ptx_version(self) -> PtxVersion {
        let row = ARCHITECTURES
            .iter()
            .find(|row| (row.0, row.1) == (self.number, self.variant));
        row.expect("every Arch comes from the table").2
    }

    /// The nearest architecture that ptxas 13 can make machine code for. It dropped those below
    /// sm_75, but still reads their PTX.
    pub fn assembled_as(self) -> Arch {
        self.max(Arch::default())
    }
}

/// sm_75, as with nvcc.
impl Default for Arch {
    fn default() -> Arch {
        Arch {
            number: 75,
            variant: Variant::Portable,
        }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.variant {
            Variant::Portable => "",
            Variant::Family => "f",
            Variant::Specific => "a",
        };
        write!(out, "sm_{}{suffix}", self.number)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown GPU architecture `{0}`; {advice}", advice = self.advice())]
pub struct UnknownArch(pub String);

impl UnknownArch {
    fn advice(&self) -> &'static str {
        if self.0 == "native" {
            "warpcc does not look for a GPU, so name it: `nvidia-smi --query-gpu=compute_cap --format=csv` prints 8.6 for sm_86"
        } else {
            "`warpcc --list-gpu-code` lists the known ones"
        }
    }
}

/// Reads `sm_90a` or `compute_90a`.
impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Arch, UnknownArch> {
        let name = text.replacen("compute_", "sm_", 1);
        Arch::all()
            .find(|arch| arch.to_string() == name)
            .ok_or_else(|| UnknownArch(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_spellings_and_refuses_unknown_ones() {
        let arch: Arch = "compute_90a".parse().unwrap();
        assert_eq!(arch.to_string(), "sm_90a");
        assert_eq!(
            (arch.cuda_arch(), arch.lowest_ptx_version()),
            (900, PtxVersion(8, 0))
        );
        assert!("sm_80a".parse::<Arch>().is_err());
        assert!("90".parse::<Arch>().is_err());
    }
}
