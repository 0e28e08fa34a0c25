//! The tensor-core instructions, which a whole warp runs together.
//!
//! `mma` fixes which lane holds which element. `wmma` leaves that open, and is given the same
//! layout. PTX also leaves open how a product is rounded; here each sum is rounded once.
//! Unset values are not followed into a matrix, since kernels often multiply rows that they discard.

use warpcc_sim_decode::{Access, Fragment, Matrix, Number, Op, Order, Slot};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::race::Touch;
use crate::registers::{first_lane, ones};
use crate::scalar::decode;
use crate::scalar::format::Format;
use crate::scalar::integer::range;
use crate::warp::State;

/// One 8 by 8 tile of 16-bit elements, in one register.
const TILE: Fragment = Fragment {
    rows: 8,
    columns: 8,
    element: Number::F16,
    registers: 1,
    is_accumulator: true,
};

/// Where a fragment keeps one element.
struct Element {
    lane: usize,
    register: usize,
    shift: u32,
    row: usize,
    column: usize,
}

/// A matrix is cut into tiles of 8 rows, taken downward and then across. Four lanes share each
/// row of a tile, a run of elements each. Registers beyond the matrix's size repeat it.
fn elements(fragment: &Fragment) -> Vec<Element> {
    let bits = fragment.element.bits() as usize;
    let per_register = (32 / bits).max(1);
    let run = if fragment.is_accumulator {
        2
    } else {
        per_register
    };
    let mut elements = Vec::new();
    for lane in 0..32 {
        for index in 0..fragment.registers * per_register {
            let (tile, tiles_down) = (index / run, fragment.rows / 8);
            elements.push(Element {
                lane,
                register: index / per_register,
                shift: (index % per_register * bits) as u32,
                row: tile % tiles_down * 8 + lane / 4,
                column: (tile / tiles_down * 4 * run + lane % 4 * run + index % run)
                    % fragment.columns,
            });
        }
    }
    elements
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn matrix(&mut self, op: &Op, matrix: &Matrix, lanes: u32) -> Outcome {
        if self.block.live[self.warp.number] != u32::MAX {
            return Err(stop(first_lane(lanes), FaultKind::PartialWarp(lanes)));
        }
        if lanes != u32::MAX {
            self.split(lanes, self.pc, State::Gathering);
            return Ok(());
        }
        // The lanes move one another's elements, so these operations order them as `__syncwarp` does.
        self.order_lanes(lanes);
        match *matrix {
            Matrix::Transfer {
                ref access,
                ref fragment,
                row_major,
                store,
            } => self.transfer(op, access, fragment, row_major, store)?,
            Matrix::Tiles {
                ref access,
                transpose,
                store,
            } => self.move_tiles(op, access, transpose, store)?,
            Matrix::Transpose => {
                let tile = self.gather(&TILE, &op.sources);
                self.scatter(
                    &TILE,
                    &op.results,
                    &(0..64)
                        .map(|index| tile[index % 8 * 8 + index / 8])
                        .collect::<Vec<_>>(),
                );
            }
            Matrix::Multiply {
                d,
                a,
                b,
                c,
                saturate,
                xor,
            } => self.multiply(op, [&d, &a, &b, &c], saturate, xor),
        }
        self.order_lanes(lanes);
        Ok(())
    }

    /// `d = a * b + c`. With `xor`, the elements are bits, and their products are exclusive ors.
    fn multiply(&mut self, op: &Op, [d, a, b, c]: [&Fragment; 4], saturate: bool, xor: bool) {
        let (a_slots, rest) = op.sources.split_at(a.registers);
        let (b_slots, c_slots) = rest.split_at(b.registers);
        let (left, right) = (self.numbers(a, a_slots), self.numbers(b, b_slots));
        let times = |(x, y): (&f64, &f64)| if xor { (x - y).abs() } else { x * y };
        let mut result = Vec::new();
        for (index, addend) in self.numbers(c, c_slots).into_iter().enumerate() {
            let row = &left[index / d.columns * a.columns..][..a.columns];
            let column = &right[index % d.columns * a.columns..];
            let sum: f64 = row.iter().zip(column).map(times).sum();
            result.push(encode(d.element, addend + sum, saturate));
        }
        self.scatter(d, &op.results, &result);
    }

    /// The bits of each element of a fragment, row by row.
    fn gather(&self, fragment: &Fragment, slots: &[Slot]) -> Vec<u64> {
        let mut matrix = vec![0; fragment.rows * fragment.columns];
        for element in elements(fragment).iter().rev() {
            let register = self.warp.registers.row(slots[element.register])[element.lane];
            matrix[element.row * fragment.columns + element.column] =
                register >> element.shift & ones(fragment.element.bits());
        }
        matrix
    }

    fn numbers(&self, fragment: &Fragment, slots: &[Slot]) -> Vec<f64> {
        let elements = self.gather(fragment, slots).into_iter();
        elements
            .map(|bits| decode(fragment.element, bits))
            .collect()
    }

    fn scatter(&mut self, fragment: &Fragment, slots: &[Slot], matrix: &[u64]) {
        slots
            .iter()
            .for_each(|&slot| *self.warp.registers.row_mut(slot) = [0; 32]);
        for element in elements(fragment) {
            let bits = matrix[element.row * fragment.columns + element.column]
                & ones(fragment.element.bits());
            self.warp.registers.row_mut(slots[element.register])[element.lane] |=
                bits << element.shift;
        }
    }

    fn transfer(
        &mut self,
        op: &Op,
        access: &Access,
        fragment: &Fragment,
        row_major: bool,
        store: bool,
    ) -> Outcome {
        let (base, stride) = (
            self.pointer(op.sources[0], access, 0),
            self.warp.registers.row(op.sources[1])[0] as u32 as usize,
        );
        let bits = fragment.element.bits() as usize;
        let mut matrix = if store {
            self.gather(fragment, &op.sources[2..])
        } else {
            vec![0; fragment.rows * fragment.columns]
        };
        for Element {
            lane, row, column, ..
        } in elements(fragment)
        {
            let bit = bits
                * if row_major {
                    row * stride + column
                } else {
                    column * stride + row
                };
            let (pointer, value) = (
                base.plus(bit / 8),
                &mut matrix[row * fragment.columns + column],
            );
            if store {
                self.write_word(
                    lane,
                    pointer,
                    bits.div_ceil(8),
                    Touch::write(Order::Plain),
                    (*value).into(),
                )?;
            } else {
                *value = self
                    .read_word(lane, pointer, bits.div_ceil(8), Order::Plain)?
                    .bits
                    >> (bit % 8);
            }
        }
        self.scatter_if_loaded(op, fragment, &matrix);
        Ok(())
    }

    fn scatter_if_loaded(&mut self, op: &Op, fragment: &Fragment, matrix: &[u64]) {
        if !op.results.is_empty() {
            self.scatter(fragment, &op.results, matrix);
        }
    }

    /// Lane `8 * t + r` points to row `r` of tile `t`.
    fn move_tiles(&mut self, op: &Op, access: &Access, transpose: bool, store: bool) -> Outcome {
        let tiles = op.results.len() + op.sources.len() - 1;
        let fragment = Fragment {
            rows: 8 * tiles,
            registers: tiles,
            ..TILE
        };
        self.count_access(op.sources[0], access, 16, ones(8 * tiles as u32) as u32);
        let mut matrix = if store {
            self.gather(&fragment, &op.sources[1..])
        } else {
            vec![0; 64 * tiles]
        };
        for lane in 0..8 * tiles {
            let row = self.pointer(op.sources[0], access, lane);
            self.check_aligned(lane, row, 16)?;
            for column in 0..8 {
                let value = &mut matrix[if transpose {
                    lane / 8 * 64 + column * 8 + lane % 8
                } else {
                    lane * 8 + column
                }];
                if store {
                    self.write_word(
                        lane,
                        row.plus(2 * column),
                        2,
                        Touch::write(Order::Plain),
                        (*value).into(),
                    )?;
                } else {
                    *value = self
                        .read_word(lane, row.plus(2 * column), 2, Order::Plain)?
                        .bits;
                }
            }
        }
        self.scatter_if_loaded(op, &fragment, &matrix);
        Ok(())
    }
}

fn encode(element: Number, value: f64, saturate: bool) -> u64 {
    let Number::Integer { bits, signed } = element else {
        return Format::of(element).encode(value);
    };
    let (least, greatest) = range(bits.into(), signed);
    (if saturate {
        (value as i128).clamp(least, greatest)
    } else {
        value as i128
    }) as u64
}
