//! The choice of instruction set, and the few vector helpers that the kernels share.
//!
//! Every kernel is written once, generic over [`Simd`], on vectors of 32-bit lanes. A lane is one
//! column: either a pixel, or one bit for each of 32 rows.

use std::fmt;

use fearless_simd::Level;
pub(crate) use fearless_simd::prelude::*;

/// The CPU's widest vector of 32-bit lanes.
pub(crate) type Lanes<S> = <S as Simd>::u32s;
/// A yes or no for each lane.
pub(crate) type Choice<S> = <S as Simd>::mask32s;

/// The most lanes on any CPU. Buffers are padded by this much so that no load needs a tail.
pub(crate) const MAX_LANES: usize = 16;

#[inline(always)]
pub(crate) const fn lanes<S: Simd>() -> i32 {
    <Lanes<S> as SimdBase<S>>::LEN as i32
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: u32) -> Lanes<S> {
    Lanes::<S>::splat(simd, value)
}

#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Lanes<S> {
    Lanes::<S>::from_fn(simd, |lane| lane as u32)
}

#[inline(always)]
pub(crate) fn load_words<S: Simd>(simd: S, words: &[u32], index: usize) -> Lanes<S> {
    Lanes::<S>::from_slice(simd, &words[index..index + lanes::<S>() as usize])
}

#[inline(always)]
pub(crate) fn store_words<S: Simd>(vector: Lanes<S>, words: &mut [u32], index: usize) {
    vector.store_slice(&mut words[index..index + lanes::<S>() as usize]);
}

#[inline(always)]
pub(crate) fn any_bits<S: Simd>(vector: Lanes<S>) -> bool {
    vector.simd_eq(0).any_false()
}

/// The lanes, starting at column `x`, whose columns are in `left..right`.
#[inline(always)]
pub(crate) fn between<S: Simd>(simd: S, x: i32, left: i32, right: i32) -> Choice<S> {
    let columns = lane_numbers(simd) + x.wrapping_sub(left) as u32;
    columns.simd_lt((right - left) as u32)
}

/// A word with the bits `first..end` set, where `first < 32` and `0 < end`.
#[inline(always)]
pub(crate) fn bit_range(first: i32, end: i32) -> u32 {
    (u32::MAX << first.max(0)) & (u32::MAX >> (32 - end.min(32)))
}

/// The places of the bits that are set, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = u32> {
    let mut bits = bits.into();
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            lowest
        },
    )
}

/// The place of each lane's lowest bit.
#[inline(always)]
pub(crate) fn lowest_bit<S: Simd>(words: Lanes<S>) -> Lanes<S> {
    highest_bit::<S>(words & !(words - 1))
}

/// The place of each lane's highest bit, read from the exponent of a float. A word must be one bit, or under 2^24.
#[inline(always)]
pub(crate) fn highest_bit<S: Simd>(words: Lanes<S>) -> Lanes<S> {
    ((words.bitcast::<S::i32s>().to_float::<S::f32s>().bitcast::<Lanes<S>>() >> 23) + 1) & 31
}

/// Runs `job` in a function of its own, so that a caller which seldom needs it keeps its registers.
#[inline(never)]
pub(crate) fn apart<S: Simd, R>(simd: S, job: impl FnOnce() -> R) -> R {
    simd.vectorize(job)
}

/// A family of vector instructions. All give the same bytes; the widest is the default.
#[derive(Clone, Copy)]
pub struct InstructionSet(pub(crate) Level);

impl InstructionSet {
    /// Every set that this CPU can run, the widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let narrower = [
            best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
            best.as_avx2().and(best.as_sse4_2()).map(Level::Sse4_2),
            best.as_sse4_2().and(best.as_sse2()).map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let narrower: [Option<Level>; 0] = [];
        [best].into_iter().chain(narrower.into_iter().flatten()).map(Self).collect()
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self(Level::new())
    }
}

/// Its name, such as `Avx2`.
impl fmt::Debug for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{:?}", self.0).split('(').next().unwrap_or_default())
    }
}

/// Evaluates an expression with `$simd` bound to the token of an [`InstructionSet`].
macro_rules! with_simd {
    ($set:expr, $simd:pat => $body:expr) => {
        fearless_simd::dispatch!($set.0, $simd => $body)
    };
}
pub(crate) use with_simd;
