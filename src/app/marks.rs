//! Marks that show what the probe is doing: strips, the pixels that were hit, and normals.

use super::screen::Projection;
use crate::base::{Point, Rect, Vec2};
use crate::color::Color;
use crate::raster::Batch;
use crate::shape::{Circle, Line};
use crate::world::{Event, MoverId, MoverRef, World};

pub(super) const STRIP: Color = Color::hex(0x00E5FF);
pub(super) const HIT: Color = Color::hex(0xFF3D7F);

/// How many ticks a hit stays marked, unless it is a watched mover's latest.
const LINGER: u64 = 40;
const MOST_HITS: usize = 64;

/// The recent hits. They are part of a run's state, so stepping back shows them as they were.
#[derive(Clone, Default)]
pub(super) struct Marks {
    hits: Vec<MarkedHit>,
}

#[derive(Clone, Copy)]
struct MarkedHit {
    mover: MoverId,
    at: Point,
    normal: Vec2,
    until: u64,
}

impl Marks {
    pub fn update(&mut self, world: &World, events: &[Event], now: u64) {
        self.hits.retain(|hit| hit.until > now);
        for event in events.iter().take(MOST_HITS) {
            if let Event::Hit { mover, at, normal, .. } = *event {
                let watched = world.mover(mover).is_ok_and(|mover| mover.is_watched());
                self.hits.retain(|hit| hit.mover != mover);
                self.hits.push(MarkedHit { mover, at, normal, until: if watched { u64::MAX } else { now + LINGER } });
            }
        }
        self.hits.drain(..self.hits.len().saturating_sub(MOST_HITS));
    }

    /// Rings each hit of the `chosen` movers, leaving its pixel in view, and draws its normal.
    pub fn draw_hits(&self, batch: &mut Batch, projection: Projection, chosen: impl Fn(MoverId) -> bool) {
        for hit in self.hits.iter().filter(|hit| chosen(hit.mover)) {
            let ring = projection.to_screen(Rect::pixel(hit.at)).grown(4);
            ring.border(1).into_iter().for_each(|side| batch.draw(side, HIT));
            let along = |distance: i32| ring.center() + (hit.normal * (ring.width() / 2 + distance) as f32).round();
            batch.draw(Line::new(along(0), along(18)), HIT);
            batch.draw(Circle::new(along(18), 2.0), HIT);
        }
    }
}

/// Marks the strips that a mover is about to read. A pixel with something in it is never covered.
pub(super) fn draw_strips(batch: &mut Batch, projection: Projection, world: &World, mover: MoverRef) {
    let silhouette = mover.silhouette();
    for side in mover.leading_sides() {
        let occupied = mover
            .strip(side)
            .pixels
            .into_iter()
            .map(|(at, color)| (at, world.material_at(at).is_some() || color != world.readout_at(at)));
        for (at, occupied) in occupied {
            let cell = projection.to_screen(Rect::pixel(at));
            if !occupied {
                batch.draw(cell, STRIP.with_alpha(190));
            } else if cell.width() >= 5 {
                cell.border(1).into_iter().for_each(|edge| batch.draw(edge, STRIP));
            } else if silhouette.contains(at - side.step()) {
                batch.draw(projection.to_screen(Rect::pixel(at - side.step())), STRIP.with_alpha(110));
            }
        }
    }
}
