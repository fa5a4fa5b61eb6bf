//! A set of the slots of movers, a bit each.

use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct SlotSet(Vec<u64>);

impl SlotSet {
    pub const WORD: usize = u64::BITS as usize;

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / Self::WORD] >> (slot % Self::WORD) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / Self::WORD] |= 1 << (slot % Self::WORD);
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        self.0[slot / Self::WORD] &= !(1 << (slot % Self::WORD));
    }

    pub fn make_room(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(Self::WORD), 0);
    }

    /// The slots in a range that begins at a multiple of [`Self::WORD`], and ends at one or with the last slot.
    #[inline(always)]
    pub fn iter_in(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let words = &self.0[..range.end.div_ceil(Self::WORD)];
        let mut word = range.start / Self::WORD;
        let mut bits = words.get(word).copied().unwrap_or(0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while bits == 0 {
                    word += 1;
                    bits = *words.get(word)?;
                }
                let slot = word * Self::WORD + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Some(slot)
            },
        )
    }
}
