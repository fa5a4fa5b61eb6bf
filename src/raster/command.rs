//! The commands of a batch, sorted into bands.

use std::ops::Range;
use std::sync::Arc;

use super::Canvas;
use super::band::Band;
use super::damage::Damage;
use super::stamps::Stamps;
use super::storage::Storage;
use crate::base::parallel;
use crate::base::simd::with_simd;
use crate::shape::{Mask, Opacity, Outline, Stencil, TILE_ROWS};
use crate::{Color, InstructionSet, Point, Rect, Size, Sprite};

/// What a command costs beyond its pixels, in pixels.
const COMMAND_COST: u64 = 200;
/// The least work, in pixels, that pays for waking another thread.
const WORK_FOR_THREADS: u64 = 600_000;

#[derive(Clone, Copy)]
pub(super) enum Fill {
    Set(Color),
    Tint(Color),
}

/// What to paint. The numbers index the batch's sources, kept stamps or layers.
#[derive(Clone, Copy)]
pub(super) enum Op {
    Rect(Fill),
    Stamp(u32, Fill),
    KeptStamp(u32, Fill),
    Outline(u32, Fill),
    Sprite(u32, Opacity),
    Layer(u32),
}

/// The part of one draw that falls in one band.
#[derive(Clone, Copy)]
pub(super) struct Command {
    /// Left, top, right and bottom. No canvas is too large for these, and commands cross between cores.
    edges: [u16; 4],
    /// Where the origin of the mask or picture lies.
    pub origin: Point,
    pub op: Op,
}

impl Command {
    #[inline(always)]
    pub fn area(&self) -> Rect {
        let [left, top, right, bottom] = self.edges;
        Rect { left: left.into(), top: top.into(), right: right.into(), bottom: bottom.into() }
    }

    #[inline(always)]
    pub fn pixels(&self) -> u64 {
        let [left, top, right, bottom] = self.edges;
        u64::from(right - left) * u64::from(bottom - top)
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
    sources: &'a [Source],
    pub stamps: &'a Stamps,
    pub layers: &'a [&'a Canvas<'a>],
}

impl<'a> Sources<'a> {
    #[inline(always)]
    pub fn mask(self, index: u32) -> &'a Mask {
        match &self.sources[index as usize] {
            Source::Stencil(stencil) => &stencil.body,
            Source::Mask(mask) => mask,
            _ => unreachable!("a stamp's source is a mask"),
        }
    }

    #[inline(always)]
    pub fn sprite(self, index: u32) -> &'a Sprite {
        let Source::Sprite(sprite) = &self.sources[index as usize] else { unreachable!("the source is a sprite") };
        sprite
    }

    #[inline(always)]
    pub fn outline(self, index: u32) -> &'a Outline {
        let Source::Outline(outline) = &self.sources[index as usize] else { unreachable!("the source is an outline") };
        outline
    }
}

#[derive(Default)]
struct Bin {
    commands: Vec<Command>,
    painted: Rect,
}

#[derive(Default)]
pub(super) struct Queue {
    pub bounds: Rect,
    pub sources: Vec<Source>,
    pub stamps: Stamps,
    bins: Vec<Bin>,
    /// The first row with a command, and one past the last.
    rows: [i32; 2],
    work: u64,
}

impl Queue {
    /// Starts afresh, dropping any commands that were not painted.
    #[inline]
    pub fn begin(&mut self, size: Size) {
        let used = self.used_bands();
        self.bins[used].iter_mut().for_each(|bin| bin.commands.clear());
        self.sources.clear();
        self.bins.resize_with((size.height as usize).div_ceil(TILE_ROWS as usize), Bin::default);
        (self.bounds, self.rows, self.work) = (size.into(), [i32::MAX, 0], 0);
    }

    #[inline]
    fn used_bands(&self) -> Range<usize> {
        let end = (self.rows[1] as usize).div_ceil(TILE_ROWS as usize);
        (self.rows[0] as usize / TILE_ROWS as usize).min(end)..end
    }

    #[inline]
    pub fn add_source(&mut self, source: Source) -> u32 {
        self.sources.push(source);
        self.last_source()
    }

    #[inline]
    pub fn last_source(&self) -> u32 {
        self.sources.len() as u32 - 1
    }

    #[inline(always)]
    pub fn push(&mut self, area: Rect, origin: Point, op: Op) {
        let Rect { left, mut top, right, bottom } = area.intersection(self.bounds);
        if left >= right || top >= bottom {
            return;
        }
        self.rows = [self.rows[0].min(top), self.rows[1].max(bottom)];
        self.work += COMMAND_COST + (right - left) as u64 * (bottom - top) as u64;
        while top < bottom {
            let end = bottom.min((top | (TILE_ROWS - 1)) + 1);
            let edges = [left as u16, top as u16, right as u16, end as u16];
            self.bins[top as usize / TILE_ROWS as usize].commands.push(Command { edges, origin, op });
            top = end;
        }
    }

    /// Paints every command and records where.
    pub fn paint(
        &mut self,
        storage: &mut Storage,
        layers: &[&Canvas],
        instructions: InstructionSet,
        damage: &mut Damage,
    ) {
        let (used, size) = (self.used_bands(), storage.size);
        let sources = Sources { sources: &self.sources, stamps: &self.stamps, layers };
        let bands = storage.bands_mut(used.clone()).zip(&mut self.bins[used.clone()]).zip(used.clone());
        parallel::for_each(bands, self.work >= WORK_FOR_THREADS, |((band, bin), index)| {
            bin.painted = bin.commands.iter().map(Command::area).fold(Rect::default(), Rect::union);
            if !bin.commands.is_empty() {
                let area = Rect::new((0, index as i32 * TILE_ROWS), (size.width, TILE_ROWS)).intersection(size.into());
                let pixels = band.pixels();
                with_simd!(instructions, simd => Band::new(simd, pixels, area).run(&bin.commands, sources));
            }
        });
        self.bins[used].iter().for_each(|bin| damage.add(bin.painted));
        self.begin(size);
    }
}
