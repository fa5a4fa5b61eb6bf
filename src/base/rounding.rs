//! From floats to whole numbers, without the branches that `as` needs to saturate or the calls that
//! `floor` makes on plain x86-64. The result must fit an `i32`.

/// Adding 1.5 × 2^52 leaves the nearest whole number in the low bits, on any CPU.
pub(crate) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// Ties go to the even number.
#[inline(always)]
pub(crate) fn nearest(value: f64) -> i32 {
    (value + ROUNDER).to_bits() as i32
}

#[inline(always)]
pub(crate) fn floor(value: f64) -> i32 {
    nearest(value).wrapping_sub(i32::from(value + ROUNDER - ROUNDER > value))
}

/// The nearest whole number, for a value from 0 to 2²². Unlike a cast, this becomes vector code.
#[inline(always)]
pub(crate) fn nearest_small(value: f32) -> i32 {
    // Floats of this size have no fraction, and their low bits count up from it.
    const WHOLE: f32 = (1 << 23) as f32;
    (value + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()) as i32
}
