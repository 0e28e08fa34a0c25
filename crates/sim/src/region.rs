//! A stretch of memory, and which of its bits have been set.

use rustc_hash::FxHashMap;
use warpcc_ptx::Space;

use crate::race::History;
use crate::unset::{Origin, Unset, Word};

/// What memory holds before it is written: not zero, so that relying on it shows.
const GARBAGE: u8 = 0xA5;

/// A buffer, a variable, or a thread's stack.
pub struct Region {
    pub name: String,
    pub space: Space,
    pub bytes: Vec<u8>,
    /// For each byte, the bits that nobody has set, if that is tracked.
    pub unset: Option<Vec<u8>>,
    /// Where the unset bits that were stored here came from, by the offset of their word.
    origins: FxHashMap<usize, Origin>,
    pub history: History,
}

#[inline]
pub fn get_bits(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

#[inline]
fn put_bits(bytes: &mut [u8], bits: u64) {
    match bytes.len() {
        4 => bytes.copy_from_slice(&(bits as u32).to_le_bytes()),
        8 => bytes.copy_from_slice(&bits.to_le_bytes()),
        _ => bytes
            .iter_mut()
            .zip(bits.to_le_bytes())
            .for_each(|(byte, value)| *byte = value),
    }
}

impl Region {
    pub fn new(name: &str, space: Space, bytes: Vec<u8>) -> Self {
        Self {
            name: name.to_owned(),
            space,
            bytes,
            unset: None,
            origins: FxHashMap::default(),
            history: History::default(),
        }
    }

    /// A region that nothing has written yet.
    pub fn unset(name: &str, space: Space, size: usize, tracked: bool) -> Self {
        let mut region = Self {
            unset: tracked.then(Vec::new),
            ..Self::new(name, space, Vec::new())
        };
        region.resize(size);
        region
    }

    /// Cuts the region short, or extends it with unset bytes.
    pub fn resize(&mut self, size: usize) {
        self.bytes.resize(size, GARBAGE);
        if let Some(unset) = &mut self.unset {
            unset.resize(size, u8::MAX);
            self.origins.retain(|&word, _| word * 4 < size);
        }
    }

    /// Reads up to 8 bytes that are known to be there.
    #[inline]
    pub fn get(&self, offset: usize, size: usize) -> Word {
        let mut word = Word::from(get_bits(&self.bytes[offset..offset + size]));
        if let Some(unset) = &self.unset {
            word.unset.bits = get_bits(&unset[offset..offset + size]);
            if word.unset.bits != 0 {
                let first_unset = offset + word.unset.bits.trailing_zeros() as usize / 8;
                word.unset.origin = self.origins.get(&(first_unset / 4)).copied();
            }
        }
        word
    }

    #[inline]
    pub fn put(&mut self, offset: usize, size: usize, word: Word) {
        put_bits(&mut self.bytes[offset..offset + size], word.bits);
        let Some(unset) = &mut self.unset else { return };
        put_bits(&mut unset[offset..offset + size], word.unset.bits);
        if let Unset {
            bits: 1..,
            origin: Some(origin),
        } = word.unset
        {
            self.origins
                .extend((offset / 4..=(offset + size - 1) / 4).map(|word| (word, origin)));
        }
    }
}
