//! Adding and removing movers.

use std::sync::Arc;

use super::form::Form;
use super::{Body, Kind, Mover, MoverId, State};
use crate::base::error::ensure;
use crate::base::limits;
use crate::{Error, Point, Pose, Random, Rect, Result, Thing, World};

/// How many random places may fail in a row before every place is tried in turn.
const RANDOM_TRIES: usize = 2000;

impl World {
    /// Adds a mover. If it is inside a wall, the next tick frees it.
    ///
    /// # Errors
    /// If its name is taken, it has no pixels, or a value is out of range.
    pub fn spawn(&mut self, mover: Mover) -> Result<MoverId> {
        let (kind, position) = mover.resolve()?;
        let name = kind.name.clone();
        name.as_deref().map(|name| self.check_name_is_free(name)).transpose()?;
        let (kind, form) = self.outfit(&mover, kind, 1)?;
        let id = self.add(&mover, kind, form, position);
        self.movers.named.extend(name.map(|name| (name, id)));
        Ok(id)
    }

    /// Adds `count` copies of a mover at random places in `area`, where each overlaps no mover and
    /// nothing else that it would hit. Their names are the mover's with a number.
    ///
    /// # Errors
    /// As [`spawn`](Self::spawn), or if they do not all fit. Then none is added.
    pub fn scatter(&mut self, mover: Mover, count: usize, area: Rect, random: &mut Random) -> Result<Vec<MoverId>> {
        let kind = Kind { numbered: true, ..mover.resolve()?.0 };
        let (kind, form) = self.outfit(&mover, kind, count)?;
        let (area, pixels) = (area.intersection(self.bounds()), form.stencil.body.bounds());
        let places = Rect::new(
            area.position() - pixels.position(),
            (area.width() - pixels.width() + 1, area.height() - pixels.height() + 1),
        );
        let too_many = |fitted: &str| {
            Error::Invalid(format!("{count} movers cannot fit in the free space of {}{fitted}", area.size()))
        };
        if count > 0 && (places.is_empty() || count as u64 * form.stencil.area > area.size().area() as u64) {
            return Err(too_many(""));
        }

        let ghost =
            Body::new(MoverId { slot: u32::MAX, generation: 0 }, form.clone(), kind.clone(), Default::default());
        let (mut ids, mut in_turn, mut tries) = (Vec::with_capacity(count), places.points(), RANDOM_TRIES);
        while ids.len() < count {
            let is_free = |at: &Point| self.is_vacant(&ghost, *at);
            let anywhere = |_| Point::new(random.int(places.left..places.right), random.int(places.top..places.bottom));
            let Some(at) = (0..tries).map(anywhere).find(is_free).or_else(|| {
                tries = 0;
                in_turn.find(is_free)
            }) else {
                let fitted = ids.len();
                ids.into_iter().for_each(|id: MoverId| self.depart(id.slot()));
                return Err(too_many(&format!("; there was room for {fitted}")));
            };
            ids.push(self.add(&mover, kind.clone(), form.clone(), at));
        }
        Ok(ids)
    }

    fn is_vacant(&self, body: &Body, at: Point) -> bool {
        let placed = body.stencil().body.at(at);
        let matters = |material| !body.kind.responses.to_material(material).is_harmless();
        !(self.meet(placed, self.scenery.solid()) && self.scenery.any_under(placed, |seen| matters(seen.with)))
            && self.movers_under(placed).is_empty()
    }

    fn outfit(&mut self, mover: &Mover, kind: Kind, count: usize) -> Result<(Arc<Kind>, Arc<Form>)> {
        ensure!(count <= limits::MOVERS - self.movers.count(), "too many movers: the limit is {}", limits::MOVERS);
        // Every frame is tried now, so that none can fail in the middle of a tick.
        for frame in 1..kind.costume.frames.len() {
            self.movers.wardrobe.form(&kind.costume, frame, mover.pose)?;
        }
        let form = self.movers.wardrobe.form(&kind.costume, 0, mover.pose)?;
        self.movers.bodies.reserve(count.saturating_sub(self.movers.free.len()));
        Ok((self.movers.wardrobe.kind(kind), form))
    }

    fn add(&mut self, mover: &Mover, kind: Arc<Kind>, form: Arc<Form>, position: Point) -> MoverId {
        let movers = &mut self.movers;
        let id = match movers.free.pop() {
            Some(slot) => MoverId { slot, generation: movers.bodies[slot as usize].id.generation.wrapping_add(1) },
            None => MoverId { slot: movers.bodies.len() as u32, generation: 0 },
        };
        movers.platforms.extend(kind.platform.then_some(id));
        movers.players.extend(kind.player.map(|_| id));
        let mut body = Body::new(id, form, kind, (position, mover.velocity));
        (body.mass, body.color, body.visible) = (mover.mass.unwrap_or(body.mass), mover.color, mover.visible);
        if mover.pose != Pose::UPRIGHT {
            body.extra_mut().pose = mover.pose;
        }
        movers.grid.insert(&body);
        match movers.bodies.get_mut(id.slot()) {
            Some(slot) => *slot = body,
            None => movers.bodies.push(body),
        }
        movers.awake.make_room(movers.bodies.len());
        movers.unsettle(id.slot());
        id
    }

    /// Removes a mover. Whatever stood on it wakes.
    pub fn remove(&mut self, id: MoverId) -> Result<()> {
        self.movers.get(id).ok_or(Error::NoSuchMover)?;
        self.depart(id.slot());
        Ok(())
    }

    pub(in crate::world) fn depart(&mut self, slot: usize) {
        self.aim_camera();
        self.withdraw(slot, State::Gone);
        let movers = &mut self.movers;
        let Body { id, kind, .. } = &movers.bodies[slot];
        if let (Some(name), false) = (&kind.name, kind.numbered) {
            movers.named.remove(name);
        }
        if kind.platform || kind.player.is_some() {
            movers.platforms.retain(|other| other != id);
            movers.players.retain(|other| other != id);
        }
        movers.departed.push(slot as u32);
    }

    /// Takes a mover out of all collisions.
    pub(super) fn withdraw(&mut self, slot: usize, state: State) {
        let body = &self.movers.bodies[slot];
        if body.is_present() {
            self.movers.grid.remove(body);
        }
        let extra = body.extra();
        let partners: Vec<_> = extra
            .touching
            .iter()
            .map(|contact| contact.0)
            .chain(extra.inside.iter().map(|overlap| overlap.0))
            .collect();
        self.movers.bodies[slot].state = state;
        self.movers.unsettle(slot);
        for partner in partners {
            if let Thing::Mover(partner) = partner {
                self.movers.unsettle(partner.slot());
            }
        }
    }

    /// The mover with this name.
    pub fn find_mover(&self, name: &str) -> Option<MoverId> {
        self.movers.named.get(name).copied()
    }
}
