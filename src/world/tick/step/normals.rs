//! The normal of a contact. An estimate reads a hundred strips or so, and is kept for as long as it must be the same.

use rustc_hash::FxHashMap;

use super::strips::StripReader;
use crate::base::simd::Simd;
use crate::base::{Point, Rect, Side, Vec2};
use crate::probe::{REACH, estimate_normal};
use crate::world::movers::body::Body;
use crate::world::rules;
use crate::world::thing::{MaterialId, Thing};

/// Recent estimates. A key holds all that its estimate depends on, so the cache never changes an answer.
#[derive(Default)]
pub(in crate::world) struct NormalCache(FxHashMap<Key, Vec2>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    silhouette: u64,
    /// The other mover's silhouette, or the state of the scenery and which of its materials count.
    surface: u64,
    at: Point,
    side: Side,
}

impl NormalCache {
    /// It starts afresh when it is full, which also gets rid of the estimates for scenery that has since changed.
    const MOST: usize = 7_000;

    #[inline(always)]
    fn get(&mut self, key: Key, estimate: impl FnOnce() -> Vec2) -> Vec2 {
        if self.0.len() >= Self::MOST {
            self.0.clear();
        }
        *self.0.entry(key).or_insert_with(estimate)
    }
}

impl<S: Simd> StripReader<'_, S> {
    /// The unit vector out of a thing that blocks a step to `side` from `at`.
    #[inline(always)]
    pub fn normal(&self, cache: &mut NormalCache, at: Point, side: Side, with: Thing) -> Vec2 {
        match with {
            Thing::Edge => side.opposite().into(),
            Thing::Material(id) => self.scenery_normal(cache, at, side, id),
            Thing::Mover(id) => {
                let (body, other) = (self.body, &self.stage.bodies[id.slot()]);
                if body.form.is_ball && other.form.is_ball {
                    between_balls(body.bounds_at(at), other.pixel_bounds(), side)
                } else if body.form.is_box && other.form.is_box {
                    side.opposite().into()
                } else {
                    self.mover_normal(cache, at - other.position.get(), side, other)
                }
            }
        }
    }

    #[inline(never)]
    fn mover_normal(&self, cache: &mut NormalCache, at: Point, side: Side, other: &Body) -> Vec2 {
        let (simd, own, theirs) = (self.simd, self.body.stencil(), other.stencil());
        let key = Key { silhouette: own.digest as u64, surface: theirs.digest as u64, at, side };
        let (strips, pixels) = (own.strips(), theirs.body.at(Point::ZERO));
        cache.get(key, || {
            simd.vectorize(
                #[inline(always)]
                || {
                    estimate_normal(
                        at,
                        side,
                        #[inline(always)]
                        |at, side| strips[side as usize].mask.at(at).meets(simd, pixels),
                    )
                },
            )
        })
    }

    /// All the materials that block the mover make one surface, together with the one that it has met.
    #[inline(never)]
    fn scenery_normal(&self, cache: &mut NormalCache, at: Point, side: Side, met: MaterialId) -> Vec2 {
        let (simd, body, scenery) = (self.simd, self.body, self.stage.scenery);
        let counts = |id| id == met || rules::excludes(scenery, body, id);
        let left_out = scenery.material_ids().filter(|&id| !counts(id));
        let left_out =
            left_out.fold(0_u64, |hash, id| (hash + 1 + id.index() as u64).wrapping_mul(0x2545_F491_4F6C_DD1D) >> 1);
        let (strips, all_count) = (body.stencil().strips(), left_out == 0 && body.kind.trail.is_none());
        let estimate = || {
            simd.vectorize(
                #[inline(always)]
                || {
                    estimate_normal(
                        at,
                        side,
                        #[inline(always)]
                        |at, side| {
                            let strip = strips[side as usize].mask.at(at);
                            strip.meets(simd, &scenery.solid)
                                && (all_count
                                    || scenery.any_under(strip, counts, |seen| !rules::is_fresh_trail(body, seen)))
                        },
                    )
                },
            )
        };
        if body.kind.trail.is_some() {
            return estimate();
        }
        let revision = scenery.revision(body.bounds_at(at).grown(REACH as i32 + 1));
        cache.get(Key { silhouette: body.stencil().digest as u64, surface: left_out ^ revision, at, side }, estimate)
    }
}

/// The line between two balls' centres, halfway through the step on which they would meet.
#[inline(always)]
fn between_balls(own: Rect, other: Rect, side: Side) -> Vec2 {
    let twice_the_centre = |ball: Rect| Point::new(ball.left + ball.right, ball.top + ball.bottom);
    let apart = Vec2::from(twice_the_centre(own) + side.step() - twice_the_centre(other));
    if apart.towards(side) < 0.0 { apart * apart.length().recip() } else { side.opposite().into() }
}
