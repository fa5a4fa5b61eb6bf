//! Adding and removing movers.

use std::sync::Arc;

use super::World;
use crate::base::error::ensure;
use crate::base::{Error, Point, Random, Rect, Result, limits};
use crate::shape::Pose;
use crate::world::movers::body::Body;
use crate::world::movers::form::Form;
use crate::world::movers::kind::Kind;
use crate::world::movers::mover::Mover;
use crate::world::response::{Group, Target};
use crate::world::rules;
use crate::world::thing::MoverId;

/// How many random places may fail in a row before every place is tried in turn.
const RANDOM_TRIES: usize = 2000;

impl World {
    /// Adds a mover. If it is inside a wall, the next tick frees it.
    ///
    /// # Errors
    /// If its name is taken, it has no pixels, or a value is out of range.
    pub fn spawn(&mut self, mover: Mover) -> Result<MoverId> {
        let (kind, position) = mover.resolve()?;
        kind.name.as_deref().map(|name| self.check_name_is_free(name)).transpose()?;
        let (kind, form) = self.prepare(&mover, kind, 1)?;
        Ok(self.add(&mover, kind, form, position))
    }

    /// As [`spawn`](Self::spawn), but its name gets a number, so that there can be many.
    pub(crate) fn spawn_copy(&mut self, mover: Mover) -> Result<MoverId> {
        let (kind, position) = mover.resolve()?;
        let (kind, form) = self.prepare(&mover, Kind { numbered: true, ..kind }, 1)?;
        Ok(self.add(&mover, kind, form, position))
    }

    /// Adds `count` copies of a mover at random places in `area`, where each overlaps no mover and
    /// nothing else that it would hit. Their names are the mover's with a number.
    ///
    /// # Errors
    /// As [`spawn`](Self::spawn), or if they do not all fit. Then none is added.
    pub fn scatter(&mut self, mover: Mover, count: usize, area: Rect, random: &mut Random) -> Result<Vec<MoverId>> {
        let kind = Kind { numbered: true, ..mover.resolve()?.0 };
        let (kind, form) = self.prepare(&mover, kind, count)?;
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
            Body::new(MoverId { number: u32::MAX, slot: u32::MAX }, form.clone(), kind.clone(), Default::default());
        let (mut ids, mut in_turn, mut tries) = (Vec::with_capacity(count), places.points(), RANDOM_TRIES);
        while ids.len() < count {
            let is_free = |at: &Point| self.is_vacant(&ghost, *at);
            let anywhere = |_| Point::new(random.int(places.left..places.right), random.int(places.top..places.bottom));
            let Some(at) = (0..tries).map(anywhere).find(is_free).or_else(|| {
                tries = 0;
                in_turn.find(is_free)
            }) else {
                let fitted = ids.len();
                ids.into_iter().for_each(|id: MoverId| self.state.movers.remove(id.slot()));
                return Err(too_many(&format!("; there was room for {fitted}")));
            };
            ids.push(self.add(&mover, kind.clone(), form.clone(), at));
        }
        Ok(ids)
    }

    fn is_vacant(&self, body: &Body, at: Point) -> bool {
        let placed = body.stencil().body.at(at);
        !self.state.scenery.any_under(placed, |id| !rules::from_inside(body, id).is_harmless(), |_| true)
            && self.state.movers.under(placed, None, |_| true).is_empty()
    }

    /// What `count` copies of a mover will share.
    fn prepare(&mut self, mover: &Mover, kind: Kind, count: usize) -> Result<(Arc<Kind>, Arc<Form>)> {
        let movers = &mut self.state.movers;
        ensure!(count <= limits::MOVERS - movers.count(), "too many movers: the limit is {}", limits::MOVERS);
        // Every frame is tried now, so that none can fail in the middle of a tick.
        for frame in 1..kind.frames.looks.len() {
            movers.forms.form(&kind.frames, frame, mover.pose)?;
        }
        let form = movers.forms.form(&kind.frames, 0, mover.pose)?;
        movers.bodies.reserve(count.saturating_sub(movers.free.len()));
        Ok((movers.share(kind), form))
    }

    fn add(&mut self, mover: &Mover, kind: Arc<Kind>, form: Arc<Form>, position: Point) -> MoverId {
        self.state.movers.add(|id| {
            let mut body = Body::new(id, form, kind, (position, mover.velocity));
            (body.mass, body.color, body.visible) = (mover.mass.unwrap_or(body.mass), mover.color, mover.visible);
            if mover.pose != Pose::UPRIGHT {
                body.extra_mut().pose = mover.pose;
            }
            body
        })
    }

    /// Removes a mover. Whatever stood on it wakes.
    pub fn remove(&mut self, id: MoverId) -> Result<()> {
        self.state.movers.get(id).ok_or(Error::NoSuchMover)?;
        self.state.looks.aim_camera(&self.state.movers);
        self.state.movers.remove(id.slot());
        Ok(())
    }

    /// The group with this name, which is made if there is none yet.
    pub fn group(&mut self, name: &str) -> Group {
        let next = Group(self.state.movers.groups.len() as u32);
        *self.state.movers.groups.entry(name.into()).or_insert(next)
    }

    /// All that a response can be to, by the names that a scene file's `on` has for them.
    pub fn targets(&self) -> impl Iterator<Item = (&str, Target)> {
        let groups = self.state.movers.groups.iter().map(|(name, &group)| (name.as_str(), group.into()));
        let materials = self.materials().map(|(id, material)| (material.name.as_str(), id.into()));
        let fixed =
            [("edge", Target::Edge), ("mover", Target::Movers), ("scenery", Target::Scenery), ("crush", Target::Crush)];
        groups.chain(materials).chain(fixed)
    }

    /// The mover with this name.
    pub fn find_mover(&self, name: &str) -> Option<MoverId> {
        self.state.movers.named.get(name).copied()
    }
}
