//! Masks of the small shapes that programs draw over and over: round dots and letters.

use crate::base::Point;
use crate::shape::{Circle, Mask, Shape};

/// The largest diameter that is kept, in pixels.
const LARGEST_CIRCLE: i32 = 128;
const CIRCLE_KEYS: usize = 4 * (LARGEST_CIRCLE as usize + 1);
/// The largest scale of text that is kept.
#[cfg(feature = "text")]
pub(super) const LARGEST_TEXT: u16 = 8;

/// Made from the shapes' own spans on first use. Only so many are possible, so none is ever dropped.
#[derive(Default)]
pub(super) struct Stamps {
    masks: Vec<Mask>,
    /// The stamp for each key: first the circles, then the glyphs.
    by_key: Vec<Option<u32>>,
}

impl Stamps {
    #[inline(always)]
    pub fn mask(&self, stamp: u32) -> &Mask {
        &self.masks[stamp as usize]
    }

    /// The stamp and its offset, for a circle whose centre and radius are whole or half pixels.
    #[inline]
    pub fn circle(&mut self, circle: Circle) -> Option<(u32, Point)> {
        // Adding 1.5 × 2^22 rounds to halves and leaves their number in the low bits.
        const ROUNDER: f32 = (3 << 21) as f32;
        let halves = |value: f32| {
            let rounded = value + ROUNDER;
            ((rounded - ROUNDER == value) & (value.abs() < 1e6))
                .then_some(rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32)
        };
        let (x, y) = (halves(circle.center.x)?, halves(circle.center.y)?);
        let diameter = halves(circle.radius).filter(|diameter| (1..=LARGEST_CIRCLE).contains(diameter))?;
        let key = (diameter * 4 + (x & 1) * 2 + (y & 1)) as usize;
        let stamp = self.kept(key, || {
            let shape = Shape::from(Circle::new(((x & 1) as f32 / 2.0, (y & 1) as f32 / 2.0), circle.radius));
            shape.mask(shape.bounds())
        });
        Some((stamp, Point::new(x >> 1, y >> 1)))
    }

    #[inline]
    #[cfg(feature = "text")]
    pub fn glyph(&mut self, glyph: crate::shape::Glyph) -> u32 {
        // Characters beyond the font all look alike.
        let key = CIRCLE_KEYS + usize::from(glyph.scale) * 0x101 + (glyph.character as usize).min(0x100);
        self.kept(key, || {
            let mut mask = Mask::new(glyph.size().into());
            glyph.spans(Point::ZERO, mask.bounds(), &mut |span| mask.insert(span));
            mask.trimmed(Point::ZERO)
        })
    }

    #[inline(always)]
    fn kept(&mut self, key: usize, make: impl FnOnce() -> Mask) -> u32 {
        self.by_key.get(key).copied().flatten().unwrap_or_else(|| self.add(key, make))
    }

    #[cold]
    fn add(&mut self, key: usize, make: impl FnOnce() -> Mask) -> u32 {
        self.by_key.resize(self.by_key.len().max(key + 1), None);
        self.masks.push(make());
        *self.by_key[key].insert(self.masks.len() as u32 - 1)
    }
}
