//! Turning draws into commands.

use std::sync::Arc;

use super::Canvas;
use super::command::{Fill, Op, Queue, Source};
use crate::shape::{Mask, Stencil};
use crate::{Circle, Color, Point, Rect, Shape, Sprite, Text};

/// What a draw does to the pixels that it covers. Calls that take one also take a colour, as `Over`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
            Self::Over(color @ Color { a: 255, .. }) | Self::Replace(color) => Some(Fill::Set(color)),
            Self::Over(color) => Some(Fill::Tint(color)),
            Self::Erase => Some(Fill::Set(Color::TRANSPARENT)),
        }
    }
}

/// The draws of one [`Canvas::batch`].
pub struct Batch<'c, 'l> {
    pub(super) queue: &'c mut Queue,
    pub(super) layers: Vec<&'l Canvas<'l>>,
}

impl<'l> Batch<'_, 'l> {
    /// As [`Canvas::clear`].
    pub fn clear(&mut self, color: Color) {
        self.queue.begin(self.queue.bounds.size());
        self.draw(self.queue.bounds, Paint::Replace(color));
    }

    /// As [`Canvas::draw`].
    #[inline(always)]
    pub fn draw(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        let Some(fill) = paint.into().fill() else { return };
        match shape.into() {
            Shape::Rect(rect) => self.queue.push(rect, Point::ZERO, Op::Rect(fill)),
            Shape::Circle(circle) => self.circle(circle, fill),
            Shape::Silhouette(silhouette) => self.stamp(&silhouette.stencil, silhouette.position, fill),
            Shape::Text(text) => self.text(text, fill),
            shape => self.traced(&shape, fill),
        }
    }

    /// As [`Canvas::blit`].
    #[inline]
    pub fn blit(&mut self, sprite: &Sprite, position: impl Into<Point>) {
        let position = position.into();
        let area = Rect::new(position, sprite.size());
        if area.meets(self.queue.bounds) {
            let source = match self.queue.sources.last() {
                Some(Source::Sprite(last)) if Arc::ptr_eq(&last.0, &sprite.0) => self.queue.last_source(),
                _ => self.queue.add_source(Source::Sprite(sprite.clone())),
            };
            self.queue.push(area, position, Op::Sprite(source, sprite.0.opacity));
        }
    }

    /// Blends another canvas over this one, with its top left at `position`.
    pub fn layer(&mut self, layer: &'l Canvas<'l>, position: impl Into<Point>) {
        let position = position.into();
        self.queue.push(Rect::new(position, layer.size()), position, Op::Layer(self.layers.len() as u32));
        self.layers.push(layer);
    }

    /// Draws a stencil without the cost of a [`Silhouette`](crate::Silhouette) to hold it.
    #[inline]
    pub(crate) fn stencil(&mut self, stencil: &Arc<Stencil>, position: Point, paint: Paint) {
        if let Some(fill) = paint.fill() {
            self.stamp(stencil, position, fill);
        }
    }

    pub(crate) fn mask(&mut self, mask: Mask, paint: Paint) {
        if let Some(fill) = paint.fill() {
            self.own_mask(mask, fill);
        }
    }

    fn own_mask(&mut self, mask: Mask, fill: Fill) {
        let area = mask.bounds();
        let source = self.queue.add_source(Source::Mask(mask));
        self.queue.push(area, Point::ZERO, Op::Stamp(source, fill));
    }

    #[inline]
    fn stamp(&mut self, stencil: &Arc<Stencil>, position: Point, fill: Fill) {
        let area = stencil.body.bounds().moved(position);
        if area.meets(self.queue.bounds) {
            let source = match self.queue.sources.last() {
                Some(Source::Stencil(last)) if Arc::ptr_eq(last, stencil) => self.queue.last_source(),
                _ => self.queue.add_source(Source::Stencil(stencil.clone())),
            };
            self.queue.push(area, position, Op::Stamp(source, fill));
        }
    }

    #[inline]
    fn circle(&mut self, circle: Circle, fill: Fill) {
        match self.queue.stamps.circle(circle) {
            Some((stamp, at)) => self.kept_stamp(stamp, at, fill),
            None => self.traced(&circle.into(), fill),
        }
    }

    fn text(&mut self, text: Text, fill: Fill) {
        if text.scale > super::stamps::LARGEST_TEXT {
            return self.traced(&text.into(), fill);
        }
        for (glyph, at) in text.glyphs(self.queue.bounds) {
            let stamp = self.queue.stamps.glyph(glyph);
            self.kept_stamp(stamp, at, fill);
        }
    }

    #[inline]
    fn kept_stamp(&mut self, stamp: u32, at: Point, fill: Fill) {
        self.queue.push(self.queue.stamps.mask(stamp).bounds().moved(at), at, Op::KeptStamp(stamp, fill));
    }

    fn traced(&mut self, shape: &Shape, fill: Fill) {
        match shape.outline() {
            Some(outline) if outline.bounds.meets(self.queue.bounds) => {
                let area = outline.bounds;
                let source = self.queue.add_source(Source::Outline(outline));
                self.queue.push(area, Point::ZERO, Op::Outline(source, fill));
            }
            Some(_) => {}
            // Going through a mask blends a pixel once even where the parts of a union overlap.
            None => self.own_mask(shape.mask(self.queue.bounds), fill),
        }
    }
}
