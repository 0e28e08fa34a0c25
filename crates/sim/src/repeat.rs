//! Finds a warp that goes round in a circle, long before the step limit would.
//!
//! What a turn does depends only on the warp's own state and on the world outside it. So a warp that
//! ends two turns in one state, with the world unchanged, repeats itself until the world does change.
//! The state is saved after 1, 2, 4, 8 turns and so on, as in Brent's algorithm.

use warpcc_sim_decode::Kind;

use crate::machine::Turn;
use crate::warp::{Group, Warp};

/// Turns with the world unchanged before any state is saved, so that few warps pay for a copy.
const FIRST_SAVE: u64 = 4;

/// Whether all that the operation reads and changes is memory and [`Snapshot`]. A write counts
/// itself, if it changes anything.
pub fn leaves_the_world_alone(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Compute(_)
            | Kind::Load(_)
            | Kind::Store(_)
            | Kind::Atomic(..)
            | Kind::Fence
            | Kind::Jump { .. }
            | Kind::JumpTable { .. }
            | Kind::ActiveMask
            | Kind::Sleep
            | Kind::Nothing
    )
}

struct Snapshot {
    registers: Vec<u64>,
    groups: Vec<Group>,
    polls: ([u64; 4], u32),
}

/// What is known of a warp's turns since the world last changed.
#[derive(Default)]
pub struct Watch {
    /// How often the world had changed by then.
    changes: u64,
    turns: u64,
    saved: Option<Snapshot>,
    /// Whether a turn since the state was saved was one of waiting or polling.
    has_rested: bool,
    repeats: bool,
}

impl Watch {
    /// Whether the warp repeats itself or waits, and will until the world has changed more than this often.
    pub fn is_stuck(&self, changes: u64) -> bool {
        self.repeats && self.changes == changes
    }

    /// Whether a stuck warp keeps its block from ever being set aside for another.
    pub fn never_rests(&self) -> bool {
        !self.has_rested
    }
}

impl Warp {
    /// Notes the end of a turn, by which the world had changed this often.
    pub fn note_turn(&mut self, turn: Turn, changes: u64) {
        let watch = &mut self.watch;
        if watch.changes != changes {
            *watch = Watch {
                changes,
                ..Watch::default()
            };
            return;
        }
        watch.turns += 1;
        watch.has_rested |= turn != Turn::Worked;
        let polls = (self.recent_polls, self.repeated_polls);
        watch.repeats = watch.repeats
            || turn == Turn::Idle
            || watch.saved.as_ref().is_some_and(|saved| {
                (saved.polls, &saved.groups) == (polls, &self.groups)
                    && saved.registers == self.registers.all()
            });
        if !watch.repeats && watch.turns >= FIRST_SAVE && watch.turns.is_power_of_two() {
            watch.has_rested = false;
            watch.saved = Some(Snapshot {
                registers: self.registers.all().to_vec(),
                groups: self.groups.clone(),
                polls,
            });
        }
    }
}
