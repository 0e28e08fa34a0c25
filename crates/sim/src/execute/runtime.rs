//! The functions that the driver provides to kernels: `vprintf`, `malloc`, `free` and `__assertfail`.

use fish_printf::{Arg, ToArg, printf_c_locale};
use warpcc_sim_decode::{Call, Callee, Order};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::memory::Pointer;
use crate::unset::Word;

/// A wider field or a higher precision than this is cut down to it.
const FIELD_LIMIT: i32 = 4096;
/// The most bytes that `printf` may write before the host collects them.
const OUTPUT_LIMIT: usize = 8 << 20;

impl Machine<'_, '_> {
    pub fn call_runtime(&mut self, call: &Call, lane: usize) -> Outcome {
        let mut arguments = [0; 3];
        for (argument, value) in arguments
            .iter_mut()
            .zip(self.take_values(&call.arguments, lane))
        {
            *argument = self.used(lane, value.first().copied().unwrap_or_default())?;
        }
        let (heap, regions) = (&mut self.device.heap, &mut self.device.regions);
        let result = match call.callee {
            Callee::Printf => self.printf(lane, arguments[0], arguments[1])?,
            Callee::Malloc => heap.malloc(regions, arguments[0] as usize),
            Callee::Free if heap.free(regions, arguments[0]) => 0,
            Callee::Free => return Err(stop(lane, FaultKind::BadFree(arguments[0]))),
            _ => {
                let (condition, file) = (
                    self.string(lane, arguments[0])?,
                    self.string(lane, arguments[1])?,
                );
                return Err(stop(
                    lane,
                    FaultKind::Assertion {
                        condition,
                        file,
                        line: arguments[2] as u32,
                    },
                ));
            }
        };
        self.give_values(&call.results, &[vec![result.into()]], lane);
        Ok(())
    }

    fn used(&self, lane: usize, word: Word) -> Outcome<u64> {
        if word.unset.bits == 0 {
            Ok(word.bits)
        } else {
            Err(self.used_unset(lane, word.unset))
        }
    }

    /// Reads a set value at a generic address, once that is aligned, and steps over it.
    fn next_value(&mut self, lane: usize, cursor: &mut u64, size: u64) -> Outcome<u64> {
        let address = cursor.wrapping_add(size - 1) & !(size - 1);
        *cursor = address.wrapping_add(size);
        let word = self.read_word(
            lane,
            Pointer::new(None, address),
            size as usize,
            Order::Plain,
        )?;
        self.used(lane, word)
    }

    fn string(&mut self, lane: usize, mut address: u64) -> Outcome<String> {
        let mut bytes = Vec::new();
        while let byte @ 1.. = self.next_value(lane, &mut address, 1)? {
            bytes.push(byte as u8);
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Prints, and returns the number of conversions, as CUDA's `printf` does.
    fn printf(&mut self, lane: usize, format: u64, mut cursor: u64) -> Outcome<u64> {
        let format = self.string(lane, format)?;
        let (mut rest, mut count) = (format.as_str(), 0);
        while let Some(start) = rest.find('%')
            && let Some(length) = rest[start + 1..].find(|c| "%aAcdeEfFgGiopsuxX".contains(c))
        {
            let specification = &rest[start..start + length + 2];
            let text = self.conversion(lane, specification, &mut cursor)?;
            self.print(lane, &rest[..start])?;
            self.print(lane, &text)?;
            count += u64::from(!specification.ends_with('%'));
            rest = &rest[start + specification.len()..];
        }
        self.print(lane, rest)?;
        Ok(count)
    }

    fn print(&mut self, lane: usize, text: &str) -> Outcome {
        check_output_size(lane, self.device.output.len() + text.len())?;
        self.device.output.push_str(text);
        Ok(())
    }

    /// The text for one specification, such as `%-8.3f`. One that is not valid stands for itself.
    fn conversion(
        &mut self,
        lane: usize,
        specification: &str,
        cursor: &mut u64,
    ) -> Outcome<String> {
        for width in specification.split(|c: char| !c.is_ascii_digit()) {
            check_output_size(lane, width.parse().unwrap_or(0))?;
        }
        let mut arguments = Vec::new();
        for _ in specification.matches('*') {
            arguments.push(
                (self.next_value(lane, cursor, 4)? as i32)
                    .clamp(-FIELD_LIMIT, FIELD_LIMIT)
                    .to_arg(),
            );
        }
        let size = if specification.contains(['l', 'z', 'j', 't', 'p']) {
            8
        } else {
            4
        };
        let dropped_bits = 64 - ((size as u32 * 8) >> specification.matches('h').count().min(2));
        let string;
        arguments.push(match specification.as_bytes()[specification.len() - 1] {
            b'%' => return Ok("%".into()),
            b'd' | b'i' => ((self.next_value(lane, cursor, size)? << dropped_bits).cast_signed()
                >> dropped_bits)
                .to_arg(),
            b'o' | b'p' | b'u' | b'x' | b'X' => {
                (self.next_value(lane, cursor, size)? << dropped_bits >> dropped_bits).to_arg()
            }
            b'c' => char::from(self.next_value(lane, cursor, 4)? as u8).to_arg(),
            b's' => {
                let address = self.next_value(lane, cursor, 8)?;
                string = if address == 0 {
                    "(null)".into()
                } else {
                    self.string(lane, address)?
                };
                Arg::Str(&string)
            }
            _ => f64::from_bits(self.next_value(lane, cursor, 8)?).to_arg(),
        });
        let mut text = String::new();
        let is_valid = printf_c_locale(&mut text, specification, &mut arguments).is_ok();
        Ok(if is_valid { text } else { specification.into() })
    }
}

fn check_output_size(lane: usize, bytes: usize) -> Outcome {
    if bytes > OUTPUT_LIMIT {
        return Err(stop(lane, FaultKind::OutputLimit(OUTPUT_LIMIT)));
    }
    Ok(())
}
