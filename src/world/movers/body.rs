//! A mover as the world stores it.
//!
//! What every tick needs is in [`Body`]. What many movers have in common is shared as a [`Kind`]
//! and a [`Form`], and what only some ever need is in an [`Extra`].

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::form::{Costume, Form, Look};
use super::{MoverId, Walk};
use crate::base::geometry::Sides;
use crate::base::limits::SPEED;
use crate::shape::{Placed, Stencil};
use crate::world::response::Responses;
use crate::{Color, Group, Point, Pose, Rect, Response, Side, Thing, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Moving,
    /// Inside a wall with no way out. It stays put until the scenery near it changes.
    Buried,
    Disabled,
    Gone,
}

/// The atomics are the fields that change while bands move in parallel. No two threads ever touch
/// the same mover at once, so relaxed accesses suffice, and they cost the same as plain ones.
///
/// The fields come in three half cache lines: what leaping and drawing need, what planning needs besides, and the rest.
#[repr(C, align(32))]
pub(crate) struct Body {
    position: AtomicU64,
    pub form: Arc<Form>,
    /// Its steps in this tick, in 16 bits each, until it has had its turn.
    travel: AtomicU32,
    /// Where its box is in its row of the grid.
    pub cell: AtomicU32,
    pub color: Color,
    /// The sides on which it ended the last tick pushing against something.
    pub pressed: Sides,
    pub state: State,
    pub visible: bool,
    pub unsettled: bool,

    pub kind: Arc<Kind>,
    pub extra: Option<Box<Extra>>,
    pub velocity: Vec2,
    /// The progress towards the next step on each axis, in [`UNIT`](crate::world::tick::UNIT)s.
    pub remainder: Point,

    pub id: MoverId,
    pub mass: f32,
    /// Its latest entry among this tick's meetings.
    pub last_meeting: u32,
    /// The position and velocity that it was spawned with.
    pub home: (Point, Vec2),
}

const _: () = assert!(size_of::<Body>() <= 96 && SPEED < i16::MAX as f32);

#[derive(Clone, PartialEq)]
pub(crate) struct Kind {
    pub responses: Responses,
    pub group: Option<Group>,
    pub gravity: Option<Vec2>,
    pub restitution: f32,
    pub walk: Option<Walk>,
    pub platform: bool,
    pub trail: Option<Color>,
    pub watch: bool,
    pub faces_travel: bool,
    /// The speed at which the standard controls move it.
    pub player: Option<f32>,
    /// Waypoints, and the speed between them.
    pub route: Option<(Vec<Point>, f32)>,
    pub costume: Costume,
    pub name: Option<String>,
    /// Whether many share the name, so that each needs a number after it.
    pub numbered: bool,
    /// Whether all that it does in the open is to go on.
    pub drifts: bool,
    /// Whether it never needs to know what movers are near.
    pub blind: bool,
}

#[derive(Clone)]
pub(crate) struct Extra {
    /// The contacts that have been reported and still hold.
    pub touching: Vec<(Thing, Side)>,
    /// What it overlaps, in order, each with the response that it entered with.
    pub inside: Vec<(Thing, Response)>,
    /// Whether it must read its ground again before it may sleep.
    pub restless: bool,
    /// A hash of the scenery round it when no way out was found.
    pub buried_in: Option<u64>,
    /// Where it was when it laid the trail that it still touches.
    pub fresh_trail: Vec<Point>,
    pub pose: Pose,
    pub frame: usize,
    /// The ticks for which that frame has shown.
    pub frame_age: u32,
    pub waypoint: usize,
    /// The speed that a walker is trying to reach.
    pub walking: Option<f32>,
    /// The friction of the ground that it last stood on.
    pub grip: f32,
    pub dropping: bool,
    pub crushed_at: Option<Point>,
    pub collected: u32,
    pub finished: bool,
}

impl Extra {
    /// Whether it is in contact with anything on that side.
    #[inline]
    pub fn touches_on(&self, side: Side) -> bool {
        self.touching.iter().any(|&(_, touched)| touched == side)
    }

    const NONE: Self = Self {
        touching: Vec::new(),
        inside: Vec::new(),
        restless: false,
        buried_in: None,
        fresh_trail: Vec::new(),
        pose: Pose::UPRIGHT,
        frame: 0,
        frame_age: 0,
        waypoint: 0,
        walking: None,
        grip: 1.0,
        dropping: false,
        crushed_at: None,
        collected: 0,
        finished: false,
    };
}

impl Body {
    pub fn new(id: MoverId, form: Arc<Form>, kind: Arc<Kind>, home: (Point, Vec2)) -> Self {
        let body = Self {
            position: AtomicU64::new(0),
            mass: form.stencil.area as f32,
            form,
            kind,
            id,
            velocity: home.1,
            remainder: Point::ZERO,
            extra: None,
            cell: AtomicU32::new(0),
            travel: AtomicU32::new(0),
            pressed: Sides::NONE,
            state: State::Moving,
            unsettled: false,
            visible: true,
            color: Color::WHITE,
            last_meeting: 0,
            home,
        };
        body.set_position(home.0);
        body
    }

    #[inline(always)]
    pub fn position(&self) -> Point {
        let [x, y] = bytemuck::cast(self.position.load(Relaxed));
        Point { x, y }
    }

    #[inline(always)]
    pub fn set_position(&self, position: Point) {
        self.position.store(bytemuck::cast([position.x, position.y]), Relaxed);
    }

    #[inline(always)]
    pub fn travel(&self) -> Point {
        let [x, y]: [i16; 2] = bytemuck::cast(self.travel.load(Relaxed));
        Point::new(x.into(), y.into())
    }

    #[inline(always)]
    pub fn set_travel(&self, travel: Point) {
        self.travel.store(bytemuck::cast([travel.x as i16, travel.y as i16]), Relaxed);
    }

    /// Whether it has yet to move that way in this tick.
    #[inline(always)]
    pub fn is_heading(&self, side: Side) -> bool {
        let (travel, step) = (self.travel(), side.step());
        travel.x * step.x + travel.y * step.y > 0
    }

    #[inline(always)]
    pub fn stencil(&self) -> &Stencil {
        &self.form.stencil
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_> {
        self.stencil().body.at(self.position())
    }

    #[inline(always)]
    pub fn strip(&self, side: Side) -> Placed<'_> {
        self.stencil().strip(side).mask.at(self.position())
    }

    /// The smallest rectangle that holds its silhouette.
    #[inline(always)]
    pub fn pixel_bounds(&self) -> Rect {
        self.placed().bounds()
    }

    /// Whether there are more `bodies` than stay in a core's cache.
    #[inline(always)]
    pub fn outgrow_cache(bodies: &[Self]) -> bool {
        size_of_val(bodies) > 400_000
    }

    /// Brings some of `bodies` into cache. They lie all over memory, and in so short a loop the misses overlap.
    #[inline(always)]
    pub fn fetch(bodies: &[Self], slots: impl Iterator<Item = usize>) {
        if Self::outgrow_cache(bodies) {
            let both_ends = |body: &Self| body.position().x ^ body.home.0.x;
            std::hint::black_box(slots.fold(0, |all, slot| all ^ both_ends(&bodies[slot])));
        }
    }

    /// Whether it collides and is drawn.
    #[inline]
    pub fn is_present(&self) -> bool {
        matches!(self.state, State::Moving | State::Buried)
    }

    #[inline(always)]
    pub fn extra(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(const { &Extra::NONE })
    }

    /// Whether it has no contact, overlap or crush to keep track of as it moves.
    #[inline(always)]
    pub fn is_loose(&self) -> bool {
        self.extra
            .as_ref()
            .is_none_or(|extra| extra.touching.is_empty() && extra.inside.is_empty() && extra.crushed_at.is_none())
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_with(|| Box::new(Extra::NONE))
    }

    #[inline]
    pub fn gravity(&self, of_world: Vec2) -> Vec2 {
        self.kind.gravity.unwrap_or(of_world)
    }

    /// A platform goes through whatever would go through it.
    #[inline(always)]
    pub fn response_to(&self, other: &Self) -> Response {
        let own = self.kind.responses.to_group(other.kind.group);
        let passed = self.kind.platform && own.blocks() && !other.kind.responses.to_group(self.kind.group).blocks();
        if passed { Response::Pass } else { own }
    }

    /// Where a step to `side` starts: `at` its place, unless it would take the last pixel out by an edge
    /// that wraps. Then it starts just outside the opposite edge, and so is swept like any other.
    #[inline(always)]
    pub fn step_origin(&self, at: Point, side: Side, frame: Rect) -> Point {
        if self.kind.responses.to_edge(side) != Response::Wrap {
            return at;
        }
        let bounds = self.stencil().body.at(at).bounds();
        let (leaves, shift) = match side {
            Side::Left => (bounds.right - 1 <= frame.left, frame.right - bounds.left),
            Side::Right => (bounds.left + 1 >= frame.right, bounds.right - frame.left),
            Side::Up => (bounds.bottom - 1 <= frame.top, frame.bottom - bounds.top),
            Side::Down => (bounds.top + 1 >= frame.bottom, bounds.bottom - frame.top),
        };
        if leaves { at - side.step() * shift } else { at }
    }

    /// Whether a pixel of the scenery is the part of its trail that it still touches.
    #[inline]
    pub fn has_just_laid(&self, pixel: Point, color: Color) -> bool {
        self.kind.trail == Some(color)
            && self.extra().fresh_trail.iter().any(|&at| self.stencil().body.at(at).contains(pixel))
    }

    /// The colour that it lays over the scenery at `offset` from its position.
    #[inline]
    pub fn color_at(&self, offset: Point) -> Color {
        match &self.form.look {
            Look::Picture(sprite, corner) => {
                Some(sprite.pixel(offset - *corner)).filter(|pixel| pixel.is_solid()).unwrap_or(self.color)
            }
            Look::Fill(_) => self.color,
        }
    }
}

impl Clone for Body {
    fn clone(&self) -> Self {
        Self {
            position: self.position.load(Relaxed).into(),
            cell: self.cell.load(Relaxed).into(),
            travel: self.travel.load(Relaxed).into(),
            form: self.form.clone(),
            kind: self.kind.clone(),
            extra: self.extra.clone(),
            ..*self
        }
    }
}
