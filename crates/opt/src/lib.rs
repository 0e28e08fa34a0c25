//! The optimiser: a pass manager, the standard pipeline, and the passes, in folders by family.
//!
//! A pass is a plain function. This one is complete, and runs after the inliner:
//!
//! ```
//! use warpcc_ir::{Function, Module};
//! use warpcc_opt::{Changed, Context, Options, Pass, Pipeline, Registry, Run, optimize};
//!
//! fn count_blocks(func: &mut Function, context: &mut Context) -> Changed {
//!     context.log.add("blocks seen", func.blocks().count());
//!     Changed::Nothing
//! }
//!
//! let mut registry = Registry::default();
//! let pass = Pass::new("count-blocks", Run::Function(count_blocks), "Counts blocks");
//! registry.register(pass);
//! let mut options = Options::default();
//! options.set("-stats", &registry)?;
//! let mut pipeline = Pipeline::new(&registry, &options)?;
//! pipeline.insert_after("dce", pass)?;
//! let report = optimize(&mut Module::default(), &pipeline, &options);
//! eprint!("{}", report.text);
//! # Ok::<(), warpcc_opt::ControlError>(())
//! ```
//!
//! The manager owns timing, dumps, verification and the invalidation of analyses, so no pass
//! repeats them. Passes know nothing of C++ or of PTX text.

mod context;
mod inspect;
mod manager;
mod options;
mod pass;
mod pipeline;
mod registry;
mod report;

pub mod addresses;
pub mod cfg;
pub mod combine;
pub mod correlated;
pub mod gpu;
pub mod interprocedural;
pub mod loops;
pub mod machine;
pub mod memory;
pub mod numbering;
pub mod promote;
pub mod scalar;
pub mod spaces;
pub mod util;

pub use context::{Context, Log, ModuleContext};
pub use inspect::printable_analyses;
pub use manager::{Event, Unit, optimize, optimize_observed};
pub use options::{ControlError, OptLevel, Options, Trace};
pub use pass::{ComponentPass, FunctionPass, Knob, LoopPass, ModulePass, Pass, QuickLook, Run};
pub use pipeline::Pipeline;
pub use registry::Registry;
pub use report::{Message, Remark, RemarkKind, Report, Timing};
pub use warpcc_analysis::Changed;
