//! The commands of a batch, sorted into bands.

use std::ops::Range;

use super::Canvas;
use super::band::paint_band;
use super::command::{Command, Source, Sources};
use super::damage::Damage;
use super::stamps::Stamps;
use super::storage::Storage;
use crate::base::simd::with_simd;
use crate::base::{InstructionSet, Rect, Size, parallel};
use crate::shape::TILE_ROWS;

/// What a command costs beyond its pixels, in pixels.
const COMMAND_COST: u64 = 200;
/// The least work, in pixels, that pays for waking another thread.
const WORK_FOR_THREADS: u64 = 600_000;

#[derive(Default)]
struct Bin {
    commands: Vec<Command>,
    painted: Rect,
}

#[derive(Default)]
pub(super) struct Queue {
    size: Size,
    pub sources: Vec<Source>,
    pub stamps: Stamps,
    bins: Vec<Bin>,
    /// From the first band with a command to the last.
    used: Range<usize>,
    work: u64,
}

impl Queue {
    /// Starts afresh, dropping any commands that were not painted.
    #[inline]
    pub fn begin(&mut self, size: Size) {
        self.bins[std::mem::take(&mut self.used)].iter_mut().for_each(|bin| bin.commands.clear());
        self.sources.clear();
        self.bins.resize_with((size.height as usize).div_ceil(TILE_ROWS as usize), Bin::default);
        (self.size, self.work) = (size, 0);
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.size.width, bottom: self.size.height }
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
    pub fn push(&mut self, area: Rect, command: Command) {
        let mut area = area.intersection(self.bounds());
        if area.is_empty() {
            return;
        }
        loop {
            let end = (area.top | (TILE_ROWS - 1)) + 1;
            self.push_whole(Rect { bottom: area.bottom.min(end), ..area }, command);
            if area.bottom <= end {
                return;
            }
            area.top = end;
        }
    }

    /// Whether an area that is not empty needs neither clipping nor cutting.
    #[inline(always)]
    pub fn is_in_one_band(&self, area: Rect) -> bool {
        (area.left | area.top) >= 0
            && area.right <= self.size.width
            && area.bottom <= self.size.height.min((area.top | (TILE_ROWS - 1)) + 1)
    }

    /// As [`Self::push`], for an area that [is in one band](Self::is_in_one_band).
    #[inline(always)]
    pub fn push_whole(&mut self, area: Rect, command: Command) {
        self.work += COMMAND_COST + u64::from(((area.right - area.left) * (area.bottom - area.top)) as u32);
        let band = area.top as u32 as usize / TILE_ROWS as usize;
        let commands = &mut self.bins[band].commands;
        if commands.is_empty() {
            let used = if self.used.is_empty() { band..band } else { self.used.clone() };
            self.used = used.start.min(band)..used.end.max(band + 1);
        }
        commands.push(command.within(area));
    }

    /// Paints every command and records where. They stay queued, for another canvas of the same size.
    pub fn paint(
        &mut self,
        storage: &mut Storage,
        layers: &[&Canvas],
        instructions: InstructionSet,
        damage: &mut Damage,
    ) {
        let (used, size) = (self.used.clone(), storage.size);
        let sources = Sources { sources: &self.sources, stamps: &self.stamps, layers };
        let bands = storage.bands_mut(used.clone()).zip(&mut self.bins[used.clone()]).zip(used.clone());
        parallel::for_each(bands, self.work >= WORK_FOR_THREADS, |((band, bin), index)| {
            let area = Rect::new((0, index as i32 * TILE_ROWS), (size.width, TILE_ROWS)).intersection(size.into());
            bin.painted = match bin.commands.first() {
                Some(first) if first.area() == area => area,
                _ => bin.commands.iter().map(Command::area).fold(Rect::default(), Rect::union),
            };
            if !bin.commands.is_empty() {
                let pixels = band.pixels();
                with_simd!(instructions, simd => paint_band(simd, pixels, area, &bin.commands, sources));
            }
        });
        self.bins[used].iter().for_each(|bin| damage.add(bin.painted));
    }

    /// Drops the commands that have been painted.
    pub fn end(&mut self) {
        if self.work >= WORK_FOR_THREADS && parallel::threads() > 1 {
            self.bins[self.used.clone()].iter_mut().for_each(|bin| parallel::reclaim(&mut bin.commands));
            parallel::reclaim(&mut self.sources);
        }
        self.begin(self.size);
    }
}
