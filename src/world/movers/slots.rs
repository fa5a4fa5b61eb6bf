//! A set of the slots of movers, a bit each.

use crate::base::simd::set_bits;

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

    /// Inserts or removes a slot for which there may be no room yet.
    pub fn set(&mut self, slot: usize, belongs: bool) {
        self.make_room(slot + 1);
        if belongs { self.insert(slot) } else { self.remove(slot) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, theirs)| own & theirs != 0)
    }

    pub fn make_room(&mut self, slots: usize) {
        self.0.resize(self.0.len().max(slots.div_ceil(Self::WORD)), 0);
    }

    /// A bit for each of [`Self::WORD`] slots in turn.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let slots = |(index, &word)| set_bits(word).map(move |bit| index * Self::WORD + bit as usize);
        self.0.iter().enumerate().flat_map(slots)
    }
}
