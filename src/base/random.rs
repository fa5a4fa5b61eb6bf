//! Seeded randomness.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Random numbers that depend on the seed alone, on every platform and in every release.
///
/// Each number is the XXH3 hash of a counter. That hash is frozen by its specification, which
/// the general-purpose generators' streams are not, so stored replays keep their meaning.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Random {
    seed: u64,
    drawn: u64,
}

impl Random {
    /// The sequence for `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// Another sequence, which leaves this one as it is.
    pub(crate) fn branch(&self) -> Self {
        Self::new(!self.clone().bits())
    }

    fn bits(&mut self) -> u64 {
        self.drawn += 1;
        xxh3_64_with_seed(&self.drawn.to_le_bytes(), self.seed)
    }

    /// A whole number in `range`, or its start if it is empty.
    pub fn int(&mut self, range: Range<i32>) -> i32 {
        let count = (i64::from(range.end) - i64::from(range.start)).max(0) as u128;
        range.start.wrapping_add(((u128::from(self.bits()) * count) >> 64) as i32)
    }

    /// A number in `range`.
    pub fn float(&mut self, range: Range<f32>) -> f32 {
        let share = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        range.start + share * (range.end - range.start)
    }
}
