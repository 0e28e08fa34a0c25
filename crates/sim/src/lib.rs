//! Runs PTX on the CPU, a warp at a time, and checks it as it goes.
//!
//! The simulator follows the PTX manual. It knows nothing of the compiler's IR or its constant
//! folder, so it can referee them, and it runs nvcc's and clang's PTX as it does ours.
//!
//! ```
//! use warpcc_sim::{Device, Launch, Options};
//!
//! let ptx = ".version 7.0 .target sm_80 .address_size 64
//!     .entry count(.param .u64 total) {
//!         .reg .b64 pointer;
//!         ld.param.u64 pointer, [total];
//!         red.add.u32 [pointer], 1;
//!     }";
//! let mut device = Device::new(warpcc_ptx_parser::parse(ptx)?)?;
//! let total = device.allocate("total", vec![0; 4]);
//! let launch = Launch::new("count", [3, 1, 1], [50, 1, 1]).argument(total.to_le_bytes());
//! device.launch(&launch, &Options::default())?;
//! assert_eq!(device.bytes(total), Some(&150u32.to_le_bytes()[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod execute;
mod fault;
mod grid;
mod heap;
mod initializer;
mod kernel;
mod launch;
mod machine;
mod memory;
mod observe;
mod profile;
mod race;
mod region;
mod registers;
mod repeat;
mod scalar;
mod texture;
mod unset;
mod warp;

pub use device::Device;
pub use fault::{Error, Fault, FaultKind, Place, ThreadId, UnsetSource};
pub use launch::{Bias, Launch, Options, Report};
pub use observe::{Observer, Step};
pub use profile::Counts;
pub use scalar::format::Format;
pub use texture::{AddressMode, Texture};
