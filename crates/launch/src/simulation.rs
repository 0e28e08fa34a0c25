//! A whole script run in the simulator, and how two such runs compare.

use indexmap::IndexMap;
use warpcc_sim::{Options, Report};

use crate::{Array, Error, Mismatch, Script, Session, Simulator, Tolerance};

/// The buffers of a session, by name.
pub type Buffers = IndexMap<String, Array>;

/// What a script left behind.
pub struct Simulation {
    pub buffers: Buffers,
    /// What `printf` wrote.
    pub output: String,
    /// The kernel and the report of each launch.
    pub reports: Vec<(String, Report)>,
}

/// Runs a script in the simulator.
pub fn simulate(ptx: &str, script: &Script, options: &Options) -> Result<Simulation, Error> {
    let module = warpcc_ptx_parser::parse(ptx)?;
    let mut simulator = Simulator::new(module.clone(), options.clone())?;
    let mut session = Session::new(&module, &mut simulator);
    session.run(script)?;
    let buffers = session.buffers()?;
    Ok(Simulation {
        buffers,
        output: simulator.device.take_output(),
        reports: simulator.reports,
    })
}

/// The first buffer on which two runs of one script disagree.
pub fn first_difference<'a>(
    found: &'a Buffers,
    expected: &Buffers,
    tolerance: Tolerance,
) -> Option<(&'a str, Mismatch)> {
    let mut pairs = found.iter().zip(expected.values());
    pairs.find_map(|((name, found), expected)| {
        Some((name.as_str(), found.difference(expected, tolerance)?))
    })
}
