//! A set of the slots of movers, a bit each.

#[derive(Clone, Default)]
pub(crate) struct SlotSet(Vec<u64>);

impl SlotSet {
    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) {
        self.0[slot / 64] &= !(1 << (slot % 64));
    }

    pub fn make_room(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(64), 0);
    }

    /// The slots from `start` on, in order.
    #[inline(always)]
    pub fn iter_from(&self, start: usize) -> impl Iterator<Item = usize> {
        let mut word = start / 64;
        let mut bits = self.0.get(word).map_or(0, |bits| bits & u64::MAX << (start % 64));
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while bits == 0 {
                    word += 1;
                    bits = *self.0.get(word)?;
                }
                let slot = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Some(slot)
            },
        )
    }
}
