//! A mover as the world stores it.
//!
//! What every tick needs is in [`Body`]. What many movers have in common is shared as a [`Kind`]
//! and a [`Form`], and what only some ever need is in an [`Extra`].

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use super::extra::Extra;
use super::form::{Form, Look};
use super::kind::Kind;
use crate::base::geometry::Sides;
use crate::base::{Point, Rect, Side, Vec2, limits};
use crate::color::Color;
use crate::probe::travel::Travel;
use crate::shape::{Placed, Stencil};
use crate::world::response::Response;
use crate::world::thing::{MaterialId, MoverId, Thing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Status {
    Moving,
    /// Inside a wall with no way out. It stays put until the scenery near it changes.
    Buried,
    Disabled,
    Gone,
}

/// A pair of numbers that can be changed through a shared reference.
pub(crate) struct Shared<T>(AtomicU64, PhantomData<T>);

impl<T: bytemuck::Pod> Shared<T> {
    fn new(value: T) -> Self {
        Self(AtomicU64::new(bytemuck::cast(value)), PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        bytemuck::cast(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn is(&self, value: T) -> bool {
        self.0.load(Relaxed) == bytemuck::cast::<T, u64>(value)
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.0.store(bytemuck::cast(value), Relaxed);
    }
}

/// The atomics are the fields that change while movers move in parallel. No thread reads a
/// mover that another may be changing, so relaxed accesses suffice, and they cost the same as plain ones.
///
/// The fields come in three half cache lines: what drawing needs, what moving needs besides, and the rest.
#[repr(C, align(32))]
pub(crate) struct Body {
    pub position: Shared<Point>,
    pub form: Arc<Form>,
    pub color: Color,
    /// Where its box is in its row of the grid.
    pub cell: AtomicU32,
    time_left: AtomicU32,
    braced: AtomicU8,
    pub status: Status,
    pub visible: bool,
    /// Whether it must take a turn before it may rest again, since something near it has changed.
    pub woken: bool,

    pub lead: Shared<Point>,
    pub velocity: Shared<Vec2>,
    pub kind: Arc<Kind>,
    pub extra: Option<Box<Extra>>,

    pub id: MoverId,
    pub mass: f32,
    /// Whether the next tick must begin by looking at what it is in.
    pub unsettled: bool,
    summary: Summary,
    /// The position and velocity that a respawn restores.
    pub home: (Point, Vec2),
}

/// Whether a mover is known to be ballistic, which spares a crowd looking at its kinds, forms and extras.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Summary {
    /// It is small and of a ballistic kind, with no contact, overlap, crush or walk.
    Free,
    /// The same, except that it is in the material with this index.
    Immersed(u8),
    MayBeBusy,
}

const _: () = assert!(limits::MATERIALS <= 1 << u8::BITS);
const _: () = assert!(size_of::<Body>() <= 96);

impl Body {
    pub fn new(id: MoverId, form: Arc<Form>, kind: Arc<Kind>, home: (Point, Vec2)) -> Self {
        Self {
            position: Shared::new(home.0),
            mass: form.stencil.area as f32,
            form,
            color: Color::WHITE,
            cell: AtomicU32::new(0),
            time_left: AtomicU32::new(0),
            braced: AtomicU8::new(0),
            status: Status::Moving,
            visible: true,
            unsettled: false,
            summary: Summary::MayBeBusy,
            lead: Shared::new(Point::ZERO),
            velocity: Shared::new(home.1),
            kind,
            extra: None,
            id,
            woken: false,
            home,
        }
    }

    #[inline(always)]
    pub fn travel(&self) -> Travel {
        Travel { lead: self.lead.get(), velocity: self.velocity.get() }
    }

    #[inline(always)]
    pub fn set_travel(&self, travel: Travel) {
        self.lead.set(travel.lead);
        self.velocity.set(travel.velocity);
    }

    /// Gives it another velocity for whatever is left of its tick.
    #[inline(always)]
    pub fn redirect(&self, velocity: Vec2) {
        let mut travel = self.travel();
        travel.redirect(velocity, self.time_left());
        self.set_travel(travel);
    }

    /// The one test for the fast path: whether all that it has to do is go on, if nothing is in its way.
    #[inline(always)]
    pub fn is_ballistic(&self) -> bool {
        self.summary != Summary::MayBeBusy
    }

    #[inline(always)]
    pub fn may_be_ballistic(&self) -> bool {
        self.kind.traits.is_ballistic && self.form.is_small && self.status == Status::Moving
    }

    /// Looks at it again after a change, which may leave it ballistic.
    #[inline]
    pub fn summarize(&mut self) {
        if self.may_be_ballistic() && self.extra().controls.walking.is_none() && !self.is_engaged() {
            self.summary = self.extra().medium().map_or(Summary::Free, |material| Summary::Immersed(material.0 as u8));
        }
    }

    /// Must go with any change of its kind, form or status.
    pub fn forget_summary(&mut self) {
        self.summary = Summary::MayBeBusy;
    }

    /// The material that a ballistic mover is in.
    #[inline(always)]
    pub fn medium(&self) -> Option<MaterialId> {
        if let Summary::Immersed(index) = self.summary { Some(MaterialId(index.into())) } else { None }
    }

    /// The share of this tick that it has yet to move for. Between ticks that is none.
    #[inline(always)]
    pub fn time_left(&self) -> f32 {
        f32::from_bits(self.time_left.load(Relaxed))
    }

    #[inline(always)]
    pub fn set_time_left(&self, share: f32) {
        self.time_left.store(share.to_bits(), Relaxed);
    }

    /// The sides on which its last turn ended against something that does not give way.
    #[inline(always)]
    pub fn braced(&self) -> Sides {
        Sides(self.braced.load(Relaxed))
    }

    #[inline(always)]
    pub fn set_braced(&self, sides: Sides) {
        self.braced.store(sides.0, Relaxed);
    }

    /// Whether it has yet to step that way in this tick.
    #[inline(always)]
    pub fn is_heading(&self, side: Side) -> bool {
        self.travel().is_due(side) && self.time_left() > 0.0
    }

    #[inline(always)]
    pub fn stencil(&self) -> &Stencil {
        &self.form.stencil
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_> {
        self.stencil().body.at(self.position.get())
    }

    /// Its strip on `side` if it were `at` a place.
    #[inline(always)]
    pub fn strip(&self, at: Point, side: Side) -> Placed<'_> {
        self.stencil().strip(side).mask.at(at)
    }

    /// The smallest rectangle that holds its silhouette.
    #[inline(always)]
    pub fn pixel_bounds(&self) -> Rect {
        self.bounds_at(self.position.get())
    }

    #[inline(always)]
    pub fn bounds_at(&self, position: Point) -> Rect {
        self.form.bounds.moved(position)
    }

    /// Whether it is in the level of the grid that is shared out among threads.
    #[inline(always)]
    pub fn is_in_finest_level(&self) -> bool {
        self.form.is_small && !self.kind.traits.ignores_own_kind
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
            let both_ends = |body: &Self| body.position.get().x ^ body.home.0.x;
            std::hint::black_box(slots.fold(0, |all, slot| all ^ both_ends(&bodies[slot])));
        }
    }

    /// Whether it collides and is drawn.
    #[inline]
    pub fn is_present(&self) -> bool {
        matches!(self.status, Status::Moving | Status::Buried)
    }

    #[inline(always)]
    pub fn extra(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(const { &Extra::NONE })
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.forget_summary();
        self.extra.get_or_insert_with(|| Box::new(Extra::NONE))
    }

    /// Whether it has a contact, overlap or crush to review when it has moved. Its medium needs none, since the step
    /// that leaves a material tells of that.
    #[inline(always)]
    pub fn is_engaged(&self) -> bool {
        self.summary == Summary::MayBeBusy
            && self.extra.as_ref().is_some_and(|extra| {
                !extra.contacts.is_empty()
                    || extra.crushed_at.is_some()
                    || !extra.overlaps.is_empty() && extra.medium().is_none()
            })
    }

    #[inline(always)]
    pub fn overlaps(&self) -> &[(Thing, Response)] {
        if self.summary == Summary::Free { &[] } else { &self.extra().overlaps }
    }

    #[inline]
    pub fn gravity(&self, of_world: Vec2) -> Vec2 {
        self.kind.traits.own_gravity.unwrap_or(of_world)
    }

    /// The way that it falls, or down if it does not.
    #[inline]
    pub fn down(&self, gravity: Vec2) -> Side {
        Side::nearest_to(self.gravity(gravity))
    }

    /// Where a step to `side` starts: `at` its place, unless it would take the last pixel out by an edge
    /// that wraps. Then it starts just outside the opposite edge, and so is swept like any other.
    #[inline(always)]
    pub fn step_origin(&self, at: Point, side: Side, frame: Rect) -> Point {
        if self.kind.responses.to_edge(side) != Response::Wrap {
            return at;
        }
        std::hint::cold_path();
        let bounds = self.bounds_at(at);
        let (leaves, shift) = match side {
            Side::Left => (bounds.right - 1 <= frame.left, frame.right - bounds.left),
            Side::Right => (bounds.left + 1 >= frame.right, bounds.right - frame.left),
            Side::Up => (bounds.bottom - 1 <= frame.top, frame.bottom - bounds.top),
            Side::Down => (bounds.top + 1 >= frame.bottom, bounds.bottom - frame.top),
        };
        if leaves { at - side.step() * shift } else { at }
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
            position: Shared::new(self.position.get()),
            form: self.form.clone(),
            cell: self.cell.load(Relaxed).into(),
            time_left: self.time_left.load(Relaxed).into(),
            braced: self.braced.load(Relaxed).into(),
            lead: Shared::new(self.lead.get()),
            velocity: Shared::new(self.velocity.get()),
            kind: self.kind.clone(),
            extra: self.extra.clone(),
            ..*self
        }
    }
}
