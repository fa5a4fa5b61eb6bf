//! Painting the commands of one band.
//!
//! There are three kinds of coverage (a rectangle, a mask, spans) and a few kinds of [`Ink`]. Part of
//! a vector is painted by loading it, choosing lanes and storing it whole, so ragged edges take no branches.

use super::command::{Command, Fill, Op, Sources};
use super::ink::{Ink, Picture, Set, Tint, from_pixels, load, to_pixels};
use super::occlusion;
use crate::base::simd::*;
use crate::shape::{Opacity, Outline, Placed, Span, TILE_ROWS};
use crate::{Canvas, Color, Point, Rect, Sprite};

pub(super) struct Band<'a, S: Simd> {
    pub simd: S,
    pub area: Rect,
    pixels: &'a mut [Color],
    /// Whether every pixel is known to be opaque, which makes blending cheaper.
    opaque: bool,
}

/// Which pixels of a command's area are painted.
#[derive(Clone, Copy)]
enum Coverage<'a> {
    All,
    Mask(Placed<'a>),
    Outline(&'a Outline),
}

impl<'a, S: Simd> Band<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, pixels: &'a mut [Color], area: Rect) -> Self {
        Self { simd, area, pixels, opaque: false }
    }

    #[inline(always)]
    pub fn run(mut self, commands: &[Command], sources: Sources) {
        for run in commands.chunk_by(|a, b| occlusion::hides(a) == occlusion::hides(b)) {
            if occlusion::pays(run, self.area) {
                run.iter().for_each(|command| self.note_opacity(command));
                occlusion::paint_front_to_back(&mut self, run, sources);
            } else {
                for command in run {
                    self.note_opacity(command);
                    self.paint(command, sources);
                }
            }
        }
    }

    #[inline(always)]
    fn note_opacity(&mut self, command: &Command) {
        match command.op {
            Op::Rect(Fill::Set(color)) if !self.opaque => self.opaque = color.a == 255 && command.area() == self.area,
            Op::Rect(Fill::Set(color))
            | Op::Stamp(_, Fill::Set(color))
            | Op::KeptStamp(_, Fill::Set(color))
            | Op::Outline(_, Fill::Set(color)) => self.opaque &= color.a == 255,
            _ => {}
        }
    }

    #[inline(always)]
    fn paint(&mut self, command: &Command, sources: Sources) {
        let (area, origin) = (command.area(), command.origin);
        let (coverage, fill) = match command.op {
            Op::Rect(fill) => (Coverage::All, fill),
            Op::Stamp(mask, fill) => (Coverage::Mask(sources.mask(mask).at(origin)), fill),
            Op::KeptStamp(stamp, fill) => (Coverage::Mask(sources.stamps.mask(stamp).at(origin)), fill),
            Op::Outline(outline, fill) => (Coverage::Outline(sources.outline(outline)), fill),
            Op::Sprite(sprite, Opacity::Hard) => {
                let sprite = sources.sprite(sprite);
                return self.stamp(area, sprite.0.stencil.body.at(origin), picture::<false>(sprite, origin));
            }
            Op::Sprite(sprite, Opacity::Soft) => {
                return self.rect(area, picture::<true>(sources.sprite(sprite), origin));
            }
            Op::Layer(layer) => return self.layer(area, sources.layers[layer as usize], origin),
        };
        match fill {
            Fill::Set(color) => self.fill(area, coverage, Set::new(self.simd, color)),
            Fill::Tint(color) if self.opaque => self.fill(area, coverage, Tint::<S, true>::new(self.simd, color)),
            Fill::Tint(color) => self.fill(area, coverage, Tint::<S, false>::new(self.simd, color)),
        }
    }

    #[inline(always)]
    fn fill(&mut self, area: Rect, coverage: Coverage, ink: impl Ink<S>) {
        match coverage {
            Coverage::All => self.rect(area, ink),
            Coverage::Mask(mask) => self.stamp(area, mask, ink),
            Coverage::Outline(outline) => outline.spans(
                area,
                #[inline(always)]
                |span| self.span(span, ink),
            ),
        }
    }

    #[inline(always)]
    fn layer(&mut self, area: Rect, layer: &Canvas, origin: Point) {
        for y in area.top..area.bottom {
            let ink = Picture::<true> { pixels: layer.row(y - origin.y), width: 0, origin };
            self.span(Span { y, left: area.left, right: area.right }, ink);
        }
    }

    #[inline(always)]
    fn rect(&mut self, area: Rect, ink: impl Ink<S>) {
        if area.right - area.left <= lanes::<S>() {
            let chosen = between(self.simd, area.left, area.left, area.right);
            for y in area.top..area.bottom {
                self.dab(area.left, y, chosen, ink);
            }
        } else {
            for y in area.top..area.bottom {
                self.span(Span { y, left: area.left, right: area.right }, ink);
            }
        }
    }

    #[inline(always)]
    fn stamp(&mut self, area: Rect, mask: Placed, ink: impl Ink<S>) {
        let area = area.intersection(mask.bounds());
        if area.is_empty() {
            return;
        }
        // A wide stamp goes by aligned vectors; a narrow one is a single vector wherever it lies.
        let mut x = if area.right - area.left <= lanes::<S>() { area.left } else { area.left & -lanes::<S>() };
        while x < area.right {
            let columns = between(self.simd, x, area.left, area.right);
            let tile = columns.select(mask.tile(self.simd, x, area.top), splat(self.simd, 0));
            self.tile(x, area.top..area.bottom, tile, ink);
            x += lanes::<S>();
        }
    }

    /// Paints one vector's width of `rows` where `bits` are set. Bit 0 is the first of the rows.
    #[inline(always)]
    pub fn tile(&mut self, x: i32, rows: std::ops::Range<i32>, mut bits: Lanes<S>, ink: impl Ink<S>) {
        debug_assert!(rows.len() <= TILE_ROWS as usize);
        for y in rows {
            self.dab(x, y, (bits & 1).simd_eq(1), ink);
            bits >>= 1;
        }
    }

    #[inline(always)]
    fn span(&mut self, Span { y, left, right }: Span, ink: impl Ink<S>) {
        let (simd, step) = (self.simd, lanes::<S>());
        if right - left <= step {
            return self.dab(left, y, between(simd, left, left, right), ink);
        }
        let (first, last) = (left & -step, (right - 1) & -step);
        self.dab(first, y, between(simd, first, left, right), ink);
        let mut x = first + step;
        let middle = self.index(x, y)..self.index(last, y);
        for pixels in self.pixels[middle].chunks_exact_mut(step as usize) {
            to_pixels::<S>(ink.paint(from_pixels(simd, pixels), x, y), pixels);
            x += step;
        }
        self.dab(last, y, between(simd, last, left, right), ink);
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        (y - self.area.top) as u32 as usize * self.area.right as u32 as usize + x as u32 as usize
    }

    /// Paints the chosen lanes of the vector at `(x, y)`. The others may lie in the next row.
    #[inline(always)]
    fn dab(&mut self, x: i32, y: i32, chosen: Choice<S>, ink: impl Ink<S>) {
        let (simd, start, count) = (self.simd, self.index(x, y), lanes::<S>() as usize);
        if let Some(pixels) = self.pixels.get_mut(start..start + count) {
            let under = from_pixels(simd, pixels);
            to_pixels::<S>(chosen.select(ink.paint(under, x, y), under), pixels);
        } else {
            let under = load(simd, self.pixels, start);
            store_overhanging(chosen.select(ink.paint(under, x, y), under).as_slice(), &mut self.pixels[start..]);
        }
    }
}

#[cold]
fn store_overhanging(lanes: &[u32], pixels: &mut [Color]) {
    pixels.copy_from_slice(bytemuck::cast_slice(&lanes[..pixels.len()]));
}

#[inline(always)]
pub(super) fn picture<const BLEND: bool>(sprite: &Sprite, origin: Point) -> Picture<'_, BLEND> {
    Picture { pixels: &sprite.0.padded, width: sprite.size().width, origin: origin - Point::new(MAX_LANES as i32, 0) }
}
