//! Painting the commands of one band.
//!
//! There are three kinds of coverage (a rectangle, a mask, spans) and a few kinds of [`Ink`]. Part of
//! a vector is painted by loading it, choosing lanes and storing it whole, so ragged edges take no branches.

use super::command::{Command, Op, Sources};
use super::ink::{Ink, Picture, Set, from_pixels, padded_rows, to_pixels, with_ink};
use super::{occlusion, repeats};
use crate::base::simd::*;
use crate::base::{Point, Rect};
use crate::color::Color;
use crate::raster::Canvas;
use crate::shape::{Outline, Placed, Rows, Span, Sprite, TILE_ROWS};

/// The widest outline that is painted by columns.
const NARROW: i32 = 32;

/// The most vectors in a row that are painted where they lie. Longer rows gain by aligning them.
const UNALIGNED: i32 = 6;

pub(super) struct Band<'a, S: Simd> {
    pub simd: S,
    pub area: Rect,
    pub pixels: &'a mut [Color],
    /// The length of a row of `pixels`, which is at least a vector.
    pub stride: i32,
    /// Whether every pixel is known to be opaque, which makes blending cheaper.
    pub opaque: bool,
}

/// Which pixels of a command's area are painted.
#[derive(Clone, Copy)]
enum Coverage<'a> {
    All,
    Mask(Placed<'a>),
    Outline(&'a Outline),
}

#[inline(always)]
pub(super) fn paint_band<S: Simd>(simd: S, pixels: &mut [Color], area: Rect, commands: &[Command], sources: Sources) {
    let (width, mut padded) = (area.width() as usize, None);
    let (rows, stride) = if width >= MAX_LANES {
        (&mut *pixels, width)
    } else {
        (padded.insert(padded_rows(pixels, width)).as_flattened_mut(), MAX_LANES)
    };
    Band { simd, area, pixels: rows, stride: stride as i32, opaque: false }.run(commands, sources);
    for (row, padded) in pixels.chunks_mut(width).zip(padded.iter().flatten()) {
        row.copy_from_slice(&padded[..width]);
    }
}

impl<S: Simd> Band<'_, S> {
    #[inline(always)]
    fn run(mut self, mut commands: &[Command], sources: Sources) {
        let overdraw = commands.iter().map(Command::pixels).sum::<u64>() / self.area.size().area() as u64;
        if overdraw >= repeats::OVERDRAW {
            let (rects, rest) = commands.split_at(repeats::worthwhile(commands, self.area));
            repeats::paint(&mut self, rects);
            commands = rest;
        }
        while let Some(first) = commands.first() {
            let alike = |command: &&Command| occlusion::hides(command) == occlusion::hides(first);
            let is_piled = overdraw >= occlusion::OVERDRAW;
            let (run, rest) =
                commands.split_at(if is_piled { commands.iter().take_while(alike).count() } else { commands.len() });
            if is_piled && occlusion::pays(run, self.area) {
                run.iter().for_each(|command| self.note_opacity(command));
                occlusion::paint_front_to_back(&mut self, run, sources);
            } else {
                let mut run = run;
                while let Some((command, rest)) = self.paint_dots(run, sources).split_first() {
                    self.note_opacity(command);
                    self.paint(command, sources);
                    run = rest;
                }
            }
            commands = rest;
        }
    }

    /// Paints the first commands for as long as they are small opaque stamps clear of the sides, and returns the rest.
    /// Those come by the thousand, and telling them apart from all else would take longer than painting them.
    #[inline(always)]
    fn paint_dots<'c>(&mut self, mut commands: &'c [Command], sources: Sources) -> &'c [Command] {
        while let Some(first) = commands.first().filter(|command| command.is_opaque_stamp()) {
            let mask = sources.mask(first).mask;
            let Rect { left, top, right, bottom } = mask.bounds();
            if right - left > lanes::<S>() || bottom - top > TILE_ROWS {
                break;
            }
            let (bits, count) = (mask.first_tile(self.simd), commands.len());
            while let Some((command, rest)) = commands.split_first()
                && command.is_like(first)
                && (0..=self.stride - lanes::<S>()).contains(&(command.origin.x + left))
            {
                let (area, ink) = (command.area(), Set::new(self.simd, command.fill().color));
                self.tile(area.left, area.top..area.bottom, bits >> (area.top - command.origin.y - top) as u32, ink);
                commands = rest;
            }
            if commands.len() == count {
                break;
            }
        }
        commands
    }

    #[inline(always)]
    pub fn note_opacity(&mut self, command: &Command) {
        let fill = command.fill();
        if self.opaque {
            self.opaque = fill.blends | (fill.color.a == 255);
        } else {
            self.opaque = command.op() == Op::Rect && fill.color.a == 255 && command.area() == self.area;
        }
    }

    #[inline(always)]
    fn paint(&mut self, command: &Command, sources: Sources) {
        let (area, origin, fill) = (command.area(), command.origin, command.fill());
        let coverage = match command.op() {
            Op::Rect => Coverage::All,
            Op::Stamp | Op::KeptStamp => Coverage::Mask(sources.mask(command)),
            Op::Outline => Coverage::Outline(sources.outline(command)),
            Op::Sprite if fill.blends => return self.rect(area, picture::<true>(sources.sprite(command), origin)),
            Op::Sprite => {
                return self.stamp(area, sources.mask(command), picture::<false>(sources.sprite(command), origin));
            }
            Op::Layer => return self.layer(area, sources.layer(command), origin),
        };
        with_ink!(self, fill, ink => self.fill(area, coverage, ink));
    }

    #[inline(always)]
    fn fill(&mut self, area: Rect, coverage: Coverage, ink: impl Ink<S>) {
        match coverage {
            Coverage::All => self.rect(area, ink),
            Coverage::Mask(mask) => self.stamp(area, mask, ink),
            Coverage::Outline(outline) => self.outline(area, outline, ink),
        }
    }

    #[inline(always)]
    fn outline(&mut self, area: Rect, outline: &Outline, ink: impl Ink<S>) {
        let (simd, mut rows) = (self.simd, Rows::default());
        if area.right - area.left > NARROW || !outline.scan(simd, area, &mut rows) {
            return outline.spans(
                simd,
                area,
                #[inline(always)]
                |span| self.span(span, ink),
            );
        }
        // Painting a small shape's whole box is quicker than a branch on each row's length.
        for start in (area.left..area.right).step_by(lanes::<S>() as usize) {
            let (x, columns) = self.vector(start, area);
            for (y, (left, right)) in (area.top..area.bottom).zip(rows.ends()) {
                self.dab(x, y, columns & between(simd, x, left, right), ink);
            }
        }
    }

    /// A layer has no padding, so no vector may reach beyond the part of its row that shows.
    #[inline(always)]
    fn layer(&mut self, area: Rect, layer: &Canvas, origin: Point) {
        let (simd, step) = (self.simd, lanes::<S>());
        for y in area.top..area.bottom {
            let pixels = &layer.row(y - origin.y)[(area.left - origin.x) as usize..(area.right - origin.x) as usize];
            if pixels.len() < step as usize {
                let ((x, columns), mut padded) = (self.vector(area.left, area), [Color::TRANSPARENT; MAX_LANES]);
                padded[(area.left - x) as usize..][..pixels.len()].copy_from_slice(pixels);
                self.dab(x, y, columns, Picture::<true> { pixels: &padded, width: 0, origin: Point::new(x, y) });
            } else {
                let ink = Picture::<true> { pixels, width: 0, origin: area.position() };
                let (end, last) = (area.right - (area.right - area.left - 1) % step - 1, area.right - step);
                self.whole_vectors(Span { y, left: area.left, right: end }, ink);
                self.dab(last, y, between(simd, last, end, area.right), ink);
            }
        }
    }

    #[inline(always)]
    pub fn rect(&mut self, area: Rect, ink: impl Ink<S>) {
        if area.right - area.left <= lanes::<S>() {
            let (x, columns) = self.vector(area.left, area);
            for y in area.top..area.bottom {
                self.dab(x, y, columns, ink);
            }
        } else if area.right - area.left <= UNALIGNED * lanes::<S>() {
            match (area.right - area.left - 1) / lanes::<S>() {
                1 => self.short_rows::<1>(area, ink),
                2 => self.short_rows::<2>(area, ink),
                3 => self.short_rows::<3>(area, ink),
                4 => self.short_rows::<4>(area, ink),
                _ => self.short_rows::<5>(area, ink),
            }
        } else {
            for y in area.top..area.bottom {
                self.span(Span { y, left: area.left, right: area.right }, ink);
            }
        }
    }

    /// Paints rows of so many whole vectors, and a last one that overlaps them. That is read first, so no pixel is
    /// blended twice and no lane need be chosen.
    #[inline(always)]
    fn short_rows<const WHOLE: usize>(&mut self, area: Rect, ink: impl Ink<S>) {
        let (simd, count, width) = (self.simd, lanes::<S>() as usize, (area.right - area.left) as usize);
        let (first, last) = (self.index(area.left, area.top), self.index(area.right, area.bottom - 1));
        let (mut rest, mut y) = (&mut self.pixels[first..last], area.top);
        while let Some(row) = rest.get_mut(..width) {
            let last = ink.paint(from_pixels(simd, &row[width - count..]), area.right - count as i32, y);
            for (index, pixels) in row[..WHOLE * count].chunks_exact_mut(count).enumerate() {
                to_pixels::<S>(ink.paint(from_pixels(simd, pixels), area.left + (index * count) as i32, y), pixels);
            }
            to_pixels::<S>(last, &mut row[width - count..]);
            let Some(below) = rest.get_mut(self.stride as usize..) else { break };
            (rest, y) = (below, y + 1);
        }
    }

    #[inline(always)]
    fn stamp(&mut self, area: Rect, mask: Placed, ink: impl Ink<S>) {
        let area = area.intersection(mask.bounds());
        if area.is_empty() {
            return;
        }
        // A wide stamp goes by aligned vectors; a narrow one is a single vector wherever it lies.
        let mut start = if area.right - area.left <= lanes::<S>() { area.left } else { area.left & -lanes::<S>() };
        while start < area.right {
            let (x, columns) = self.vector(start, area);
            let tile = columns.select(mask.tile(self.simd, x, area.top), splat(self.simd, 0));
            self.tile(x, area.top..area.bottom, tile, ink);
            start += lanes::<S>();
        }
    }

    /// Paints one vector's width of `rows` where `bits` are set. Bit 0 is the first of the rows.
    #[inline(always)]
    pub fn tile(&mut self, x: i32, rows: std::ops::Range<i32>, mut bits: Lanes<S>, ink: impl Ink<S>) {
        // Going upwards, each row's bit comes to be the sign, which is what chooses a lane.
        bits <<= (TILE_ROWS - (rows.end - rows.start)) as u32;
        for y in rows.rev() {
            self.dab(x, y, bits.bitcast::<S::i32s>().simd_lt(0), ink);
            bits += bits;
        }
    }

    #[inline(always)]
    fn span(&mut self, span: Span, ink: impl Ink<S>) {
        let (Span { y, left, right }, step) = (span, lanes::<S>());
        let mut last = left;
        if right - left > step {
            let first = left & -step;
            last = (right - 1) & -step;
            self.dab(first, y, between(self.simd, first, left, right), ink);
            self.whole_vectors(Span { y, left: first + step, right: last }, ink);
        }
        let (x, columns) = self.vector(last, span.bounds());
        self.dab(x, y, columns, ink);
    }

    #[inline(always)]
    fn whole_vectors(&mut self, Span { y, left: mut x, right }: Span, ink: impl Ink<S>) {
        let range = self.index(x, y)..self.index(right, y);
        for pixels in self.pixels[range].chunks_exact_mut(lanes::<S>() as usize) {
            to_pixels::<S>(ink.paint(from_pixels(self.simd, pixels), x, y), pixels);
            x += lanes::<S>();
        }
    }

    /// The vector that paints the columns of `area` from `start` on: where it lies, and which lanes they are.
    /// At the end of a row it is moved back, so that no loop has to see to an overhang.
    #[inline(always)]
    pub fn vector(&self, start: i32, area: Rect) -> (i32, Choice<S>) {
        let x = start.min(self.stride - lanes::<S>());
        (x, between(self.simd, x, start.max(area.left), area.right))
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        ((y - self.area.top) * self.stride + x) as u32 as usize
    }

    /// Paints the chosen lanes of the vector at `(x, y)`.
    #[inline(always)]
    fn dab(&mut self, x: i32, y: i32, chosen: Choice<S>, ink: impl Ink<S>) {
        let start = self.index(x, y);
        let pixels = &mut self.pixels[start..start + lanes::<S>() as usize];
        let under = from_pixels(self.simd, pixels);
        to_pixels::<S>(chosen.select(ink.paint(under, x, y), under), pixels);
    }
}

#[inline(always)]
pub(super) fn picture<const BLEND: bool>(sprite: &Sprite, origin: Point) -> Picture<'_, BLEND> {
    Picture { pixels: &sprite.0.padded, width: sprite.size().width, origin: origin - Point::new(MAX_LANES as i32, 0) }
}
