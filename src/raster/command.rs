//! What a draw becomes: commands, and the masks and pictures that they refer to.

use std::sync::Arc;

use super::Canvas;
use super::ink::ALPHA;
use super::stamps::Stamps;
use crate::base::{Point, Rect};
use crate::color::Color;
use crate::shape::{Mask, Outline, Placed, Sprite, Stencil};

/// What a command paints. All but the first have an index into the batch's [`Sources`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    Rect,
    Stamp,
    KeptStamp,
    Sprite,
    Outline,
    Layer,
}

/// A colour, and whether it is blended over what is there or takes its place. A picture has white, since its colours are its own.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    pub color: Color,
    pub blends: bool,
}

/// A draw, or the part of it that falls in one band. It is three words, since queueing is bound by stores.
#[derive(Clone, Copy)]
pub(super) struct Command {
    /// Left, top, right and bottom, in 16 bits each. No canvas is too large for that.
    edges: u64,
    /// The colour, then whether it blends, then three bits of [`Op`], then the index.
    what: u64,
    /// Where the origin of the mask or picture lies.
    pub origin: Point,
}

impl Command {
    #[inline(always)]
    pub fn new(op: Op, index: u32, origin: Point, fill: Fill) -> Self {
        let what =
            u64::from(fill.color.word()) | u64::from(fill.blends) << 32 | (op as u64) << 33 | u64::from(index) << 36;
        Self { edges: 0, what, origin }
    }

    #[inline(always)]
    pub fn within(self, Rect { left, top, right, bottom }: Rect) -> Self {
        let bits = |edge: i32| u64::from(edge as u32);
        Self { edges: bits(left) | bits(top) << 16 | bits(right) << 32 | bits(bottom) << 48, ..self }
    }

    #[inline(always)]
    pub fn area(&self) -> Rect {
        let edge = |index: u32| i32::from((self.edges >> (16 * index)) as u16);
        Rect { left: edge(0), top: edge(1), right: edge(2), bottom: edge(3) }
    }

    #[inline(always)]
    pub fn pixels(&self) -> u64 {
        let Rect { left, top, right, bottom } = self.area();
        ((right - left) * (bottom - top)) as u32 as u64
    }

    #[inline(always)]
    pub fn op(&self) -> Op {
        match self.what >> 33 & 7 {
            0 => Op::Rect,
            1 => Op::Stamp,
            2 => Op::KeptStamp,
            3 => Op::Sprite,
            4 => Op::Outline,
            _ => Op::Layer,
        }
    }

    #[inline(always)]
    pub fn is_opaque_stamp(&self) -> bool {
        matches!(self.op(), Op::Stamp | Op::KeptStamp) && self.fill().color.a == 255
    }

    /// Whether the two differ in nothing but their places and their red, green and blue.
    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        const RGB: u64 = !ALPHA as u64;
        (self.what ^ other.what) & !RGB == 0
    }

    #[inline(always)]
    pub fn fill(&self) -> Fill {
        Fill { color: bytemuck::cast(self.what as u32), blends: self.what >> 32 & 1 == 1 }
    }

    #[inline(always)]
    fn index(&self) -> usize {
        (self.what >> 36) as usize
    }
}

pub(super) enum Source {
    Stencil(Arc<Stencil>),
    Mask(Mask),
    Sprite(Sprite),
    Outline(Outline),
}

/// Everything that commands refer to.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub sources: &'a [Source],
    pub stamps: &'a Stamps,
    pub layers: &'a [&'a Canvas<'a>],
}

impl<'a> Sources<'a> {
    /// The pixels of a stamp or sprite, where the command puts them.
    #[inline(always)]
    pub fn mask(self, command: &Command) -> Placed<'a> {
        if command.op() == Op::KeptStamp {
            return self.stamps.mask(command.index() as u32).at(command.origin);
        }
        let mask = match &self.sources[command.index()] {
            Source::Stencil(stencil) => &stencil.body,
            Source::Mask(mask) => mask,
            Source::Sprite(sprite) => &sprite.0.stencil.body,
            Source::Outline(_) => unreachable!("an outline has no mask"),
        };
        mask.at(command.origin)
    }

    #[inline(always)]
    pub fn sprite(self, command: &Command) -> &'a Sprite {
        let Source::Sprite(sprite) = &self.sources[command.index()] else { unreachable!("the source is a sprite") };
        sprite
    }

    #[inline(always)]
    pub fn outline(self, command: &Command) -> &'a Outline {
        let Source::Outline(outline) = &self.sources[command.index()] else { unreachable!("the source is an outline") };
        outline
    }

    #[inline(always)]
    pub fn layer(self, command: &Command) -> &'a Canvas<'a> {
        self.layers[command.index()]
    }
}
