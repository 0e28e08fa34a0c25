//! Shuffles, votes and the other operations in which lanes of a warp wait for one another.
//!
//! Each lane leaves its mask and its value, and waits. The operation completes for a mask once
//! all its live lanes wait at the same kind of operation with that mask. From sm_70 on, they need
//! not be at the same instruction.

use warpcc_sim_decode::{Collective, Op, Shuffle, Vote};

use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::registers::{first_lane, lanes_of, lanes_where, ones};
use crate::scalar::evaluate;
use crate::unset::{Origin, Unset, Word};
use crate::warp::{Group, State};
use crate::{Bias, FaultKind, UnsetSource};

/// What the waiting lanes of a warp have left for one another.
#[derive(Default)]
pub struct Exchange {
    pub masks: [u32; 32],
    values: [Word; 32],
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn enter_collective(&mut self, op: &Op, collective: Collective, lanes: u32) -> Outcome {
        for lane in lanes_of(lanes) {
            let mask = self.warp.registers.row(op.sources[0])[lane] as u32;
            if mask >> lane & 1 == 0 {
                return Err(stop(lane, FaultKind::OutsideMask { mask, lane }));
            }
            self.warp.exchange.masks[lane] = mask;
            self.warp.exchange.values[lane] = self.warp.registers.get(op.sources[1], lane);
        }
        self.split(lanes, self.pc, State::AtCollective(collective));
        Ok(())
    }

    /// Completes every collective that all its members have reached.
    pub fn complete_collectives(&mut self) {
        for index in 0..self.warp.groups.len() {
            let State::AtCollective(collective) = self.warp.groups[index].state else {
                continue;
            };
            let mut undecided = self.warp.groups[index].lanes;
            while undecided != 0 {
                let mask = self.warp.exchange.masks[first_lane(undecided)];
                let members = self.warp.arrived_with(collective, mask);
                undecided &= !members;
                if members == mask & self.block.live[self.warp.number] {
                    self.complete_collective(collective, members);
                }
            }
        }
        self.warp.groups.retain(|group| group.lanes != 0);
    }

    #[inline(never)]
    fn complete_collective(&mut self, collective: Collective, members: u32) {
        if collective == Collective::Sync {
            self.order_lanes(members);
        }
        for index in 0..self.warp.groups.len() {
            let group = &mut self.warp.groups[index];
            let (lanes, pc) = (group.lanes & members, group.pc);
            if lanes == 0 {
                continue;
            }
            group.lanes &= !lanes;
            let calls = group.calls.clone();
            self.warp.groups.push(Group {
                lanes,
                pc: pc + 1,
                calls,
                state: State::Ready,
            });
            if collective != Collective::Sync {
                self.write_collective_results(pc, collective, members, lanes);
            }
            self.observe(pc, lanes, lanes);
        }
    }

    /// Orders each of the lanes after all that any of them did, or was ordered after.
    pub fn order_lanes(&mut self, lanes: u32) {
        let now = self.grid.tick();
        let mut joined = [0; 32];
        for lane in lanes_of(lanes) {
            joined = std::array::from_fn(|other| self.warp.synced[lane][other].max(joined[other]));
        }
        lanes_of(lanes).for_each(|lane| joined[lane] = now);
        lanes_of(lanes).for_each(|lane| self.warp.synced[lane] = joined);
    }

    fn write_collective_results(
        &mut self,
        pc: u32,
        collective: Collective,
        members: u32,
        lanes: u32,
    ) {
        let op = self.op_at(pc);
        for lane in lanes_of(lanes) {
            let (value, predicate) = match collective {
                Collective::Shuffle(mode) => self.shuffle(pc, mode, members, lane),
                _ => {
                    let (value, predicate) =
                        agree(collective, &self.warp.exchange.values, members, lane);
                    (value.into(), predicate)
                }
            };
            self.warp.registers.set(op.results[0], lane, value);
            self.warp
                .registers
                .set(op.results[1], lane, u64::from(predicate).into());
        }
    }

    /// The value that a lane receives, and whether its source lane was in range.
    fn shuffle(&self, pc: u32, mode: Shuffle, members: u32, lane: usize) -> (Word, bool) {
        let [operand, control] =
            [2, 3].map(|index| self.warp.registers.row(self.op_at(pc).sources[index])[lane] as i32);
        let (own, operand, segment) = (lane as i32, operand & 31, control >> 8 & 31);
        let edge = own & segment | control & 31 & !segment;
        let source = match mode {
            Shuffle::Up => own - operand,
            Shuffle::Down => own + operand,
            Shuffle::Butterfly => own ^ operand,
            Shuffle::Index => own & segment | operand & !segment,
        };
        let in_range = if mode == Shuffle::Up {
            source >= edge
        } else {
            source <= edge
        };
        let source = if in_range { source as usize } else { lane };
        let mut word = self.warp.exchange.values[source];
        if members >> source & 1 == 0 && self.kernel.options.check_unset {
            word.unset = Unset {
                bits: ones(32),
                origin: Some(Origin {
                    pc,
                    source: UnsetSource::Lane,
                    computed: false,
                }),
            };
        }
        (word, in_range)
    }
}

/// A lane's two results from a collective that looks at the values of all its members.
fn agree(collective: Collective, values: &[Word; 32], members: u32, lane: usize) -> (u64, bool) {
    let matching = |value: u64, width: u64| {
        lanes_where(members, |other| (values[other].bits ^ value) & width == 0)
    };
    match collective {
        Collective::Vote(vote) => {
            let ballot = matching(1, 1);
            let value = match vote {
                Vote::All => u32::from(ballot == members),
                Vote::Any => u32::from(ballot != 0),
                Vote::Uniform => u32::from(ballot == 0 || ballot == members),
                Vote::Ballot => ballot,
                Vote::Count => ballot.count_ones(),
            };
            (value.into(), false)
        }
        Collective::MatchAny(ty) => (matching(values[lane].bits, ones(ty.bits())).into(), false),
        Collective::MatchAll(ty) if matching(values[lane].bits, ones(ty.bits())) == members => {
            (members.into(), true)
        }
        Collective::Reduce(scalar) => {
            let values = lanes_of(members).map(|member| values[member].bits);
            (
                values
                    .reduce(|a, b| evaluate(&scalar, [a, b, 0, 0], Bias::Nearest))
                    .unwrap_or(0),
                false,
            )
        }
        Collective::Elect => (first_lane(members) as u64, lane == first_lane(members)),
        Collective::MatchAll(_) | Collective::Sync | Collective::Shuffle(_) => (0, false),
    }
}
