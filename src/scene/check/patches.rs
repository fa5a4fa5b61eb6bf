//! Finding connected patches in one pass, with memory for only two rows.

use std::ops::Range;

use crate::base::{Point, Rect};

/// Pixels of one key that touch, corner to corner too.
#[derive(Clone, Copy)]
pub(super) struct Patch<K> {
    pub key: K,
    /// Its first pixel, top to bottom and then left to right.
    pub first: Point,
    pub bounds: Rect,
    pub area: u64,
}

pub(super) struct Patches<K> {
    /// The runs of the row above and of this one, each with its index in `open`.
    above: Vec<(Range<i32>, usize)>,
    current: Vec<(Range<i32>, usize)>,
    /// Each patch, and the one that it was joined to, or itself.
    open: Vec<(Patch<K>, usize)>,
    y: i32,
}

impl<K: Copy + PartialEq> Patches<K> {
    pub fn new() -> Self {
        Self { above: Vec::new(), current: Vec::new(), open: Vec::new(), y: 0 }
    }

    /// Adds the next run of this row.
    pub fn add(&mut self, columns: Range<i32>, key: K) {
        let bounds = Rect { left: columns.start, top: self.y, right: columns.end, bottom: self.y + 1 };
        let patch = Patch { key, first: bounds.position(), bounds, area: columns.len() as u64 };
        match self.current.last_mut() {
            Some((last, index)) if last.end == columns.start && self.open[*index].0.key == key => {
                last.end = columns.end;
                self.open[*index].0.absorb(patch);
            }
            _ => {
                self.current.push((columns, self.open.len()));
                self.open.push((patch, self.open.len()));
            }
        }
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.open[index].1 != index {
            self.open[index].1 = self.open[self.open[index].1].1;
            index = self.open[index].1;
        }
        index
    }

    /// Ends the row, and hands over the patches that did not reach it. One more empty row flushes the rest.
    pub fn end_row(&mut self, mut finished: impl FnMut(Patch<K>)) {
        let (above, mut current) = (std::mem::take(&mut self.above), std::mem::take(&mut self.current));
        for (columns, index) in &current {
            let from = above.partition_point(|(run, _)| run.end < columns.start);
            for (_, other) in above[from..].iter().take_while(|(run, _)| run.start <= columns.end) {
                let (kept, joined) = (self.root(*other), self.root(*index));
                if kept != joined && self.open[kept].0.key == self.open[joined].0.key {
                    let patch = self.open[joined].0;
                    self.open[kept].0.absorb(patch);
                    self.open[joined].1 = kept;
                }
            }
        }
        let (mut still_open, mut moved_to) = (Vec::new(), vec![None; self.open.len()]);
        for (_, index) in &mut current {
            let root = self.root(*index);
            *index = *moved_to[root].get_or_insert_with(|| {
                still_open.push((self.open[root].0, still_open.len()));
                still_open.len() - 1
            });
        }
        for (index, (patch, root)) in std::mem::replace(&mut self.open, still_open).into_iter().enumerate() {
            if root == index && moved_to[index].is_none() {
                finished(patch);
            }
        }
        (self.above, self.y) = (current, self.y + 1);
    }
}

impl<K> Patch<K> {
    fn absorb(&mut self, other: Self) {
        self.first = std::cmp::min_by_key(self.first, other.first, |point| (point.y, point.x));
        self.bounds = self.bounds.union(other.bounds);
        self.area += other.area;
    }
}
