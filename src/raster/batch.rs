//! Turning draws into commands.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::Canvas;
use super::command::{Command, Fill, Op, Source};
use super::queue::Queue;
use crate::base::{Point, Rect};
use crate::color::Color;
use crate::shape::{Circle, Mask, Opacity, Shape, Sprite, Stencil};

/// What a draw does to the pixels that it covers. Calls that take one also take a colour, as `Over`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Paint {
    /// Blends the colour over them.
    Over(Color),
    /// Sets them to the colour, alpha and all.
    Replace(Color),
    /// Makes them transparent.
    Erase,
}

impl From<Color> for Paint {
    #[inline]
    fn from(color: Color) -> Self {
        Self::Over(color)
    }
}

impl Paint {
    #[inline]
    fn fill(self) -> Option<Fill> {
        match self {
            Self::Over(Color { a: 0, .. }) => None,
            Self::Over(color @ Color { a: 255, .. }) | Self::Replace(color) => Some(Fill { color, blends: false }),
            Self::Over(color) => Some(Fill { color, blends: true }),
            Self::Erase => Some(Fill { color: Color::TRANSPARENT, blends: false }),
        }
    }
}

/// The draws of one [`Canvas::batch`].
pub struct Batch<'c, 'l> {
    pub(super) queue: &'c mut Queue,
    pub(super) layers: Vec<&'l Canvas<'l>>,
}

impl std::fmt::Debug for Batch<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Batch").field("bounds", &self.queue.bounds()).finish_non_exhaustive()
    }
}

impl<'l> Batch<'_, 'l> {
    /// As [`Canvas::clear`].
    pub fn clear(&mut self, color: Color) {
        self.queue.begin(self.queue.bounds().size());
        self.draw(self.queue.bounds(), Paint::Replace(color));
    }

    /// As [`Canvas::draw`].
    #[inline(always)]
    pub fn draw(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        let Some(fill) = paint.into().fill() else { return };
        // The commonest shapes own nothing, and stay in registers if no call to drop them can be made.
        let shape = ManuallyDrop::new(shape.into());
        match *shape {
            Shape::Rect(rect) => self.queue.push(rect, Command::new(Op::Rect, 0, Point::ZERO, fill)),
            Shape::Circle(circle) => self.circle(circle, fill),
            _ => match ManuallyDrop::into_inner(shape) {
                Shape::Silhouette(silhouette) => _ = self.stamp(&silhouette.stencil, silhouette.position, fill),
                #[cfg(feature = "text")]
                Shape::Text(text) => self.text(text, fill),
                shape => self.traced(&shape, fill),
            },
        }
    }

    /// As [`Canvas::blit`].
    #[inline]
    pub fn blit(&mut self, sprite: &Sprite, position: impl Into<Point>) {
        let position = position.into();
        let area = Rect::new(position, sprite.size());
        if area.meets(self.queue.bounds()) {
            let source = match self.queue.sources.last() {
                Some(Source::Sprite(last)) if Arc::ptr_eq(&last.0, &sprite.0) => self.queue.last_source(),
                _ => self.queue.add_source(Source::Sprite(sprite.clone())),
            };
            let fill = Fill { color: Color::WHITE, blends: sprite.0.opacity == Opacity::Soft };
            self.queue.push(area, Command::new(Op::Sprite, source, position, fill));
        }
    }

    /// Blends another canvas over this one, with its top left at `position`.
    pub fn layer(&mut self, layer: &'l Canvas<'l>, position: impl Into<Point>) {
        let position = position.into().clamped();
        let command =
            Command::new(Op::Layer, self.layers.len() as u32, position, Fill { color: Color::WHITE, blends: true });
        let shown = self.queue.bounds().moved(-position).intersection(layer.bounds());
        layer.storage.drawn_parts(shown).for_each(|part| self.queue.push(part.moved(position), command));
        self.layers.push(layer);
    }

    /// Draws one stencil many times, each at a position and in a colour.
    #[inline(always)]
    pub(crate) fn stencils(&mut self, stencil: &Arc<Stencil>, copies: impl Iterator<Item = (Point, Color)>) {
        let (bounds, mut source) = (stencil.body.bounds(), None);
        for (position, color) in copies {
            let area = bounds.moved(position);
            match source {
                Some(source) if color.a == 255 && self.queue.is_in_one_band(area) => {
                    self.queue
                        .push_whole(area, Command::new(Op::Stamp, source, position, Fill { color, blends: false }));
                }
                _ => source = self.any_stencil(stencil, position, color).or(source),
            }
        }
    }

    #[inline(never)]
    fn any_stencil(&mut self, stencil: &Arc<Stencil>, position: Point, color: Color) -> Option<u32> {
        self.stamp(stencil, position, Paint::Over(color).fill()?)
    }

    pub(crate) fn mask(&mut self, mask: Mask, paint: Paint) {
        if let Some(fill) = paint.fill() {
            self.own_mask(mask, fill);
        }
    }

    fn own_mask(&mut self, mask: Mask, fill: Fill) {
        let area = mask.bounds();
        let source = self.queue.add_source(Source::Mask(mask));
        self.queue.push(area, Command::new(Op::Stamp, source, Point::ZERO, fill));
    }

    /// Returns the stencil's source, unless none of it shows.
    #[inline(always)]
    fn stamp(&mut self, stencil: &Arc<Stencil>, position: Point, fill: Fill) -> Option<u32> {
        let area = stencil.body.bounds().moved(position);
        if !area.meets(self.queue.bounds()) {
            return None;
        }
        let source = match self.queue.sources.last() {
            Some(Source::Stencil(last)) if Arc::ptr_eq(last, stencil) => self.queue.last_source(),
            _ => self.queue.add_source(Source::Stencil(stencil.clone())),
        };
        self.queue.push(area, Command::new(Op::Stamp, source, position, fill));
        Some(source)
    }

    #[inline]
    fn circle(&mut self, circle: Circle, fill: Fill) {
        match self.queue.stamps.circle(circle) {
            Some((stamp, at)) => self.kept_stamp(stamp, at, fill),
            None => self.traced(&circle.into(), fill),
        }
    }

    #[cfg(feature = "text")]
    fn text(&mut self, text: crate::shape::Text, fill: Fill) {
        if text.scale > super::stamps::LARGEST_TEXT {
            return self.traced(&text.into(), fill);
        }
        for (glyph, at) in text.glyphs(self.queue.bounds()) {
            let stamp = self.queue.stamps.glyph(glyph);
            self.kept_stamp(stamp, at, fill);
        }
    }

    #[inline(always)]
    fn kept_stamp(&mut self, stamp: u32, at: Point, fill: Fill) {
        self.queue.push(self.queue.stamps.mask(stamp).bounds().moved(at), Command::new(Op::KeptStamp, stamp, at, fill));
    }

    fn traced(&mut self, shape: &Shape, fill: Fill) {
        match shape.outline() {
            Some(outline) if outline.bounds.meets(self.queue.bounds()) => {
                let area = outline.bounds;
                let source = self.queue.add_source(Source::Outline(outline));
                self.queue.push(area, Command::new(Op::Outline, source, Point::ZERO, fill));
            }
            Some(_) => {}
            // Going through a mask blends a pixel once even where the parts of a union overlap.
            None => self.own_mask(shape.mask(self.queue.bounds()), fill),
        }
    }
}
