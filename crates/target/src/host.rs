//! The host's data model. Device code shares it, so that both sides lay a struct out alike.

use target_lexicon::{Architecture, CDataModel, OperatingSystem, Triple};

/// The triple of the code that we generate.
pub const TRIPLE: &str = "nvptx64-nvidia-cuda";

/// The ways in which the 64-bit hosts of CUDA differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataModel {
    /// 32 on Windows, and 64 elsewhere.
    pub long_bits: u32,
    /// 16 on Windows, and 32 elsewhere.
    pub wchar_bits: u32,
    /// False on Arm Linux.
    pub char_is_signed: bool,
    pub is_windows: bool,
    pub is_arm: bool,
}

impl DataModel {
    pub fn of(host: &Triple) -> DataModel {
        let is_windows = host.operating_system == OperatingSystem::Windows;
        let is_arm = matches!(host.architecture, Architecture::Aarch64(_));
        DataModel {
            long_bits: if host.data_model() == Ok(CDataModel::LLP64) {
                32
            } else {
                64
            },
            wchar_bits: if is_windows { 16 } else { 32 },
            char_is_signed: !(is_arm && host.operating_system == OperatingSystem::Linux),
            is_windows,
            is_arm,
        }
    }
}

/// That of the machine that we run on.
impl Default for DataModel {
    fn default() -> DataModel {
        DataModel::of(&Triple::host())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_host_triple() {
        let model = |triple: &str| DataModel::of(&triple.parse().unwrap());
        let summary = |triple| (model(triple).long_bits, model(triple).char_is_signed);
        assert_eq!(summary("x86_64-unknown-linux-gnu"), (64, true));
        assert_eq!(summary("x86_64-pc-windows-msvc"), (32, true));
        assert_eq!(summary("aarch64-unknown-linux-gnu"), (64, false));
        assert_eq!(summary("aarch64-apple-darwin"), (64, true));
    }
}
