//! Compares the analyses with slow referees that follow their definitions. What each one prints is
//! tested beside the passes, in `crates/opt/tests/passes/analyses`.

mod graphs;
mod small_integers;
