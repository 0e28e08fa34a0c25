//! The phases of a compilation, as `--dryrun` and `-v` show them.

use super::arguments::{Arguments, Emit};
use std::path::Path;
use warpcc::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    FrontEnd,
    Optimize,
    GeneratePtx,
    Assemble,
}

impl Phase {
    /// Those that a request goes through.
    pub fn all_of(arguments: &Arguments) -> &'static [Phase] {
        use Phase::{Assemble, FrontEnd, GeneratePtx, Optimize};
        match arguments.product() {
            Emit::Tokens | Emit::Ast | Emit::Preprocessed | Emit::Dependencies => &[FrontEnd],
            Emit::Llvm => &[FrontEnd, Optimize],
            Emit::Ptx if !arguments.validate && !arguments.resource_usage => {
                &[FrontEnd, Optimize, GeneratePtx]
            }
            Emit::Ptx | Emit::Cubin => &[FrontEnd, Optimize, GeneratePtx, Assemble],
        }
    }

    pub fn needs_ptxas(self, arguments: &Arguments) -> bool {
        self == Phase::Assemble || self == Phase::Optimize && arguments.tune
    }

    pub fn describe(self, input: &Path, arguments: &Arguments, options: &Options) -> String {
        match self {
            Phase::FrontEnd => format!("#$ front end: {}", input.display()),
            Phase::Optimize => format!("#$ optimise: -{}", options.level),
            Phase::GeneratePtx => format!("#$ generate PTX: {}", options.arch),
            Phase::Assemble => {
                let mut words = vec![format!("#$ ptxas -arch={}", arguments.flags.machine())];
                words.extend(arguments.ptxas_arguments(options));
                words.join(" ")
            }
        }
    }
}
