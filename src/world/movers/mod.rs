//! The movers of a world: how they are described, stored and found.

pub(super) mod body;
pub(super) mod cell;
pub(super) mod extra;
pub(super) mod form;
pub(super) mod grid;
pub(super) mod kind;
pub(super) mod mover;
pub(super) mod slots;
pub(super) mod stall;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use body::{Body, Status};
use form::{Form, FormCache};
use grid::Grid;
use kind::Kind;
use smallvec::SmallVec;

use crate::base::geometry::Sides;
use crate::base::simd::with_simd;
use crate::base::{InstructionSet, Point, Rect, Vec2};
use crate::shape::Placed;
use crate::world::response::Group;
use crate::world::thing::{MoverId, Thing};

/// How many of the latest kinds a new one is compared with, to be shared if it is the same.
const RECENT_KINDS: usize = 16;

#[derive(Clone)]
pub(super) struct Movers {
    pub bodies: Vec<Body>,
    /// How many have ever been spawned.
    pub spawned: u32,
    pub groups: BTreeMap<String, Group>,
    /// The slots of those that were removed but are still named in the last tick's events, and those that are free.
    pub departed: Vec<u32>,
    pub free: Vec<u32>,

    /// The rest are indexes of the above. This one has the movers in the order of their spawning, and some that
    /// have gone. It is left empty for as long as that is the order of the slots.
    pub order: Vec<MoverId>,
    pub grid: Grid,
    /// A mover that is not among these is at rest, and costs nothing in a tick.
    pub awake: slots::SlotSet,
    pub unsettled: Vec<u32>,
    /// Those whose kind says that they are in a burst.
    pub burst: slots::SlotSet,
    pub platforms: Vec<MoverId>,
    pub players: Vec<MoverId>,
    pub named: HashMap<String, MoverId>,
    pub forms: FormCache,
    recent_kinds: Vec<Arc<Kind>>,
    frame: Rect,
    instructions: InstructionSet,
}

impl Movers {
    pub fn new(frame: Rect, instructions: InstructionSet) -> Self {
        Self {
            bodies: Vec::new(),
            spawned: 0,
            groups: BTreeMap::new(),
            departed: Vec::new(),
            free: Vec::new(),
            order: Vec::new(),
            grid: Grid::new(frame),
            awake: slots::SlotSet::default(),
            unsettled: Vec::new(),
            burst: slots::SlotSet::default(),
            platforms: Vec::new(),
            players: Vec::new(),
            named: HashMap::new(),
            forms: FormCache::default(),
            recent_kinds: Vec::new(),
            frame,
            instructions,
        }
    }

    pub fn count(&self) -> usize {
        self.bodies.len() - self.free.len() - self.departed.len()
    }

    #[inline]
    pub fn get(&self, id: MoverId) -> Option<&Body> {
        self.bodies.get(id.slot()).filter(|body| body.id == id && body.status != Status::Gone)
    }

    /// Every mover, by id.
    pub fn iter(&self) -> impl Iterator<Item = &Body> {
        let by_slot = if self.order.is_empty() { &self.bodies[..] } else { &[] };
        by_slot
            .iter()
            .filter(|body| body.status != Status::Gone)
            .chain(self.order.iter().filter_map(|&id| self.get(id)))
    }

    pub fn share(&mut self, kind: Kind) -> Arc<Kind> {
        let kind = kind.completed();
        if let Some(same) = self.recent_kinds.iter().rev().find(|recent| ***recent == kind) {
            return same.clone();
        }
        let kind = Arc::new(kind);
        self.recent_kinds.drain(..(self.recent_kinds.len() + 1).saturating_sub(RECENT_KINDS));
        self.recent_kinds.push(kind.clone());
        kind
    }

    /// Adds the body that `make` makes for a new id.
    pub fn add(&mut self, make: impl FnOnce(MoverId) -> Body) -> MoverId {
        let reused = self.free.last().copied();
        if reused.is_some() && self.order.is_empty() || self.order.len() > 2 * self.count() {
            self.order = self.iter().map(|body| body.id).collect();
        }
        let id = MoverId { number: self.spawned, slot: self.free.pop().unwrap_or(self.bodies.len() as u32) };
        self.spawned = self.spawned.wrapping_add(1);
        self.order.extend((reused.is_some() || !self.order.is_empty()).then_some(id));
        match self.bodies.get_mut(id.slot()) {
            Some(slot) => *slot = make(id),
            None => self.bodies.push(make(id)),
        }
        self.awake.make_room(self.bodies.len());
        self.index(id.slot());
        self.unsettle(id.slot());
        id
    }

    /// Enters a mover in the indexes that depend on its kind and form.
    pub fn index(&mut self, slot: usize) {
        let body = &self.bodies[slot];
        if body.is_present() {
            self.grid.insert(body);
        }
        for (list, belongs) in
            [(&mut self.platforms, body.kind.platform), (&mut self.players, body.kind.player.is_some())]
        {
            if belongs {
                list.insert(list.partition_point(|&other| other < body.id), body.id);
            }
        }
        self.named.extend(body.kind.name.as_ref().filter(|_| !body.kind.numbered).map(|name| (name.clone(), body.id)));
    }

    /// Changes a mover in a way that the indexes, and whatever it touches, must learn of.
    pub fn change(&mut self, slot: usize, change: impl FnOnce(&mut Body)) {
        let body = &self.bodies[slot];
        if body.is_present() {
            self.grid.remove(body);
        }
        if body.kind.platform || body.kind.player.is_some() {
            self.platforms.retain(|&other| other != body.id);
            self.players.retain(|&other| other != body.id);
        }
        body.kind.name.as_ref().filter(|_| !body.kind.numbered).map(|name| self.named.remove(name));
        self.unsettle_with_partners(slot);
        change(&mut self.bodies[slot]);
        self.bodies[slot].forget_summary();
        if self.bodies[slot].status == Status::Gone { self.departed.push(slot as u32) } else { self.index(slot) }
    }

    /// Puts a mover in a burst, or takes it out of one.
    pub fn set_in_burst(&mut self, slot: usize, is_in_burst: bool) {
        let kind = self.share(Kind { is_in_burst, ..Kind::clone(&self.bodies[slot].kind) });
        let body = &mut self.bodies[slot];
        if body.is_present() {
            self.grid.remove(body);
        }
        body.kind = kind;
        body.forget_summary();
        if body.is_present() {
            self.grid.insert(body);
        }
        self.burst.set(slot, is_in_burst);
    }

    pub fn remove(&mut self, slot: usize) {
        self.change(slot, |body| body.status = Status::Gone);
    }

    /// Moves a mover at once, without asking what is there.
    #[inline]
    pub fn place(&mut self, slot: usize, position: Point) {
        let body = &self.bodies[slot];
        let before = body.pixel_bounds();
        if body.is_engaged() {
            self.wake_around(slot, before);
        }
        let body = &self.bodies[slot];
        body.position.set(position);
        if body.is_present() {
            self.grid.relocate(body, before);
        }
    }

    /// As [`Self::place`], and it takes another form.
    pub fn reform(&mut self, slot: usize, position: Point, form: Arc<Form>) {
        let body = &mut self.bodies[slot];
        if (position, form.stencil.digest) == (body.position.get(), body.stencil().digest) {
            body.form = form;
        } else {
            self.change(slot, |body| {
                body.position.set(position);
                body.form = form;
            });
        }
    }

    /// As [`Self::place`], and it forgets how it was going.
    pub fn teleport(&mut self, slot: usize, position: Point) {
        self.place(slot, position);
        let body = &mut self.bodies[slot];
        body.lead.set(Point::ZERO);
        body.set_braced(Sides::NONE);
        if let Some(extra) = &mut body.extra {
            extra.fresh_trail.clear();
            extra.controls.coyote = 0;
        }
        self.unsettle(slot);
    }

    pub fn respawn(&mut self, slot: usize) {
        let body = &mut self.bodies[slot];
        let (position, velocity) = body.home;
        body.velocity.set(velocity);
        let extra = body.extra_mut();
        (extra.crushed_at, extra.waypoint, extra.controls.stunned) = (None, extra.home_waypoint, 0);
        self.teleport(slot, position);
    }

    /// Gives a mover a velocity from outside.
    pub fn launch(&mut self, slot: usize, velocity: Vec2) {
        let (body, mut travel) = (&self.bodies[slot], self.bodies[slot].travel());
        if travel.velocity != velocity {
            travel.restart(velocity);
            body.set_travel(travel);
            self.bodies[slot].extra.iter_mut().for_each(|extra| extra.stall = stall::Stall::NONE);
            self.wake(slot);
        }
    }

    /// Has a mover read its ground again before it may rest.
    #[inline]
    pub fn wake(&mut self, slot: usize) {
        self.awake.insert(slot);
        self.bodies[slot].woken = true;
    }

    /// Wakes the movers that may have rested against one that was in `bounds`.
    pub fn wake_around(&mut self, slot: usize, bounds: Rect) {
        /// A mover rests against what is up to this far away.
        const MARGIN: i32 = 3;
        let (body, area) = (&self.bodies[slot], bounds.grown(MARGIN).intersection(self.frame));
        let mut slots = SmallVec::<usize, 16>::new();
        with_simd!(self.instructions, simd => self.grid.lookup().each(simd, area, Some(body), |slot| {
            let other = &self.bodies[slot];
            if !other.woken && !other.braced().is_empty() && other.pixel_bounds().meets(area) && !body.kind.is_mutually_ignored(&other.kind) {
                slots.push(slot);
            }
        }));
        slots.into_iter().for_each(|slot| self.wake(slot));
    }

    /// Has the next tick begin by looking at what a mover is in.
    pub fn unsettle(&mut self, slot: usize) {
        self.wake(slot);
        if !std::mem::replace(&mut self.bodies[slot].unsettled, true) {
            self.unsettled.push(slot as u32);
        }
    }

    fn unsettle_with_partners(&mut self, slot: usize) {
        let body = &self.bodies[slot];
        let Some(extra) = body.extra.as_ref().filter(|_| body.is_engaged()) else { return self.unsettle(slot) };
        let things =
            extra.contacts.iter().map(|contact| contact.with).chain(extra.overlaps.iter().map(|&(with, _)| with));
        let partners: SmallVec<MoverId, 8> = things.filter_map(Thing::mover).collect();
        self.wake_around(slot, body.pixel_bounds());
        partners.into_iter().map(MoverId::slot).chain([slot]).for_each(|slot| self.unsettle(slot));
    }

    /// Has every mover in or next to an `area` of changed scenery look again at what it is in and on.
    pub fn disturb(&mut self, area: Rect) {
        if self.count() > 0 {
            let slots: SmallVec<usize, 8> = self.near(area.grown(1), None).iter().map(|body| body.id.slot()).collect();
            slots.into_iter().for_each(|slot| self.unsettle(slot));
        }
    }

    /// The movers whose boxes meet `area` within the world, in no order. For a `seeker`, see [`grid::Lookup::each`].
    pub fn near(&self, area: Rect, seeker: Option<&Body>) -> SmallVec<&Body, 8> {
        let (mut bodies, area) = (SmallVec::new(), area.intersection(self.frame));
        with_simd!(self.instructions, simd => self.grid.lookup().each(simd, area, seeker, |slot| {
            bodies.extend(Some(&self.bodies[slot]).filter(|body| body.pixel_bounds().meets(area)));
        }));
        bodies
    }

    /// The movers that share a pixel with `area` and are `wanted`, by id.
    pub fn under(&self, area: Placed, seeker: Option<&Body>, wanted: impl Fn(&Body) -> bool) -> SmallVec<&Body, 8> {
        let mut bodies = self.near(area.bounds(), seeker);
        bodies.retain(|body| wanted(body) && self.meet(area, body.placed()));
        bodies.sort_unstable_by_key(|body| body.id);
        bodies
    }

    /// Whether a mover shares a pixel with so many others that are `wanted`. It looks no further than it must.
    pub fn overlaps_at_least(
        &self,
        count: usize,
        body: &Body,
        seeker: Option<&Body>,
        wanted: impl Fn(&Body) -> bool,
    ) -> bool {
        let (own, mut found) = (body.placed(), 0);
        with_simd!(self.instructions, simd => self.grid.lookup().any(simd, own.bounds(), seeker, |slot| {
            let other = &self.bodies[slot];
            found += usize::from(other.id != body.id && wanted(other) && self.meet(own, other.placed()));
            found == count
        }))
    }

    /// Whether the two share a pixel of the world.
    pub fn meet(&self, a: Placed, b: Placed) -> bool {
        with_simd!(self.instructions, simd => a.meets_in(simd, b, self.frame))
    }
}
