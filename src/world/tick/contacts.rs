//! From the movers' logs to events, and to the record of who touches and overlaps what.
//!
//! A contact is reported as it begins. It then stays on record until a review finds that the two have parted.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Report;
use super::deferred::Deferred;
use super::log::{Entry, Log, Meeting, Touch};
use super::reported::Reported;
use super::step::Stage;
use crate::base::geometry::Sides;
use crate::base::{Point, Rect, Side, Vec2};
use crate::world::event::Event;
use crate::world::movers::Movers;
use crate::world::movers::body::{Body, Status};
use crate::world::movers::extra::Contact;
use crate::world::response::Response;
use crate::world::rules;
use crate::world::scenery::Scenery;
use crate::world::thing::{MaterialId, MoverId, Thing};

/// What is left to do once the logs have been read.
#[derive(Default)]
pub(super) struct Pending {
    pub deferred: Vec<(MoverId, Deferred)>,
    pub reported: Reported,
    to_review: Vec<(u32, Option<Rect>)>,
}

impl Pending {
    #[inline(always)]
    fn defer(&mut self, mover: MoverId, response: Response, with: Thing) {
        if let Some(deferred) = Deferred::of(response, with) {
            self.deferred.push((mover, deferred));
        }
    }
}

pub(super) fn run<'a>(
    scenery: &mut Scenery,
    movers: &mut Movers,
    logs: impl IntoIterator<Item = &'a mut Log>,
    pending: &mut Pending,
    report: &mut Report,
) {
    let mut recorder = Recorder { scenery, movers, pending, events: &mut report.events };
    for log in logs {
        report.strips.append(&mut log.strips);
        recorder.pending.to_review.append(&mut log.to_review);
        Body::fetch(&recorder.movers.bodies, log.entries.iter().filter_map(Entry::movers).flatten().map(MoverId::slot));
        log.entries.iter().for_each(|entry| recorder.record(entry));
        log.entries.clear();
    }
    recorder.review_all();
}

struct Recorder<'a> {
    scenery: &'a mut Scenery,
    movers: &'a mut Movers,
    pending: &'a mut Pending,
    events: &'a mut Vec<Event>,
}

impl Recorder<'_> {
    #[inline(always)]
    fn record(&mut self, entry: &Entry) {
        match *entry {
            Entry::Touched(ref touch) => {
                let is_news = touch.is_hit
                    && self.pending.reported.is_news(touch.meeting.mover, touch.meeting.with, touch.normal);
                self.touch(touch, touch.meeting, 1.0, is_news);
                if let Some(theirs) = touch.meeting.reversed() {
                    self.touch(touch, theirs, -1.0, is_news);
                    self.movers.awake.insert(theirs.mover.slot());
                }
                if let Some(grip) = touch.grip {
                    let body = &mut self.movers.bodies[touch.meeting.mover.slot()];
                    let coyote = body.kind.walk.map_or(0, |walk| u16::from(walk.coyote) + 1);
                    let controls = &mut body.extra_mut().controls;
                    (controls.grip, controls.coyote) = (grip, coyote);
                }
            }
            Entry::Entered(meeting) => {
                self.enter(meeting);
                meeting.reversed().into_iter().for_each(|theirs| self.enter(Meeting { at: meeting.at, ..theirs }));
            }
            Entry::Collected { meeting: Meeting { mover, with: Thing::Material(material), side, .. }, from } => {
                self.collect(mover, material, from, side);
            }
            Entry::Collected { .. } => {}
            Entry::Left { mover, with } => self.leave(mover, with),
            Entry::Crushed { mover, by } => self.crush(mover, by),
            Entry::Event(event) => self.events.push(event),
        }
    }

    /// Records one mover's part in a touch. `sign` turns the normals to point at that mover.
    #[inline(always)]
    fn touch(&mut self, touch: &Touch, meeting: Meeting, sign: f32, is_news: bool) {
        let (Meeting { mover, with, responses: [response, _], .. }, normal) = (meeting, touch.normal * sign);
        let body = &mut self.movers.bodies[mover.slot()];
        let known = if body.is_ballistic() { None } else { body.extra().contact_like(with, normal) };
        if touch.is_hit {
            let overlaps = !body.overlaps().is_empty() && body.extra().find_overlap(with).is_ok();
            if is_news && known.is_none() && !overlaps && response != Response::Ignore {
                self.events.push(meeting.hit(touch.surface * sign));
            }
            self.pending.defer(mover, response, with);
        }
        let contact = || Contact {
            with,
            side: if normal.is_slanted() { Side::nearest_to(-normal) } else { meeting.side },
            normal,
        };
        match known {
            Some(index) if touch.stays => body.extra_mut().contacts[index] = contact(),
            Some(index) => _ = body.extra_mut().contacts.remove(index),
            None if touch.stays && touch.is_hit => body.extra_mut().contacts.push(contact()),
            None => return,
        }
        if known.is_none() || !touch.stays {
            self.pending.to_review.push((mover.slot, None));
        }
    }

    /// Begins an overlap. A mover that passes is told that it has entered, and any other that it has been hit.
    fn enter(&mut self, meeting: Meeting) {
        let Meeting { mover, with, side, responses: [response, _], .. } = meeting;
        let extra = self.movers.bodies[mover.slot()].extra_mut();
        match extra.find_overlap(with) {
            Err(place) => extra.overlaps.insert(place, (with, response)),
            Ok(place) if extra.overlaps[place].1 == response => return,
            // A walker's response differs from side to side.
            Ok(place) if extra.overlaps[place].1.only_deflects() && response.only_deflects() => return,
            // Its response has been changed, so the old overlap ends and a new one begins.
            Ok(place) => {
                let was_passing = std::mem::replace(&mut extra.overlaps[place].1, response) == Response::Pass;
                self.events.extend(was_passing.then_some(Event::Leave { mover, with }));
            }
        }
        match response {
            Response::Pass => self.events.push(Event::Enter { mover, with }),
            Response::Collect | Response::Ignore => {}
            // The other has blocked it, and then passed into it.
            _ if with.mover().is_some() && extra.touches(with) => {}
            _ => self.events.push(meeting.hit(side.opposite().into())),
        }
        self.pending.to_review.push((mover.slot, None));
        self.pending.defer(mover, response, with);
    }

    fn leave(&mut self, mover: MoverId, with: Thing) {
        let body = &mut self.movers.bodies[mover.slot()];
        if body.id == mover
            && let Ok(index) = body.extra().find_overlap(with)
        {
            let (_, response) = body.extra_mut().overlaps.remove(index);
            self.events.extend(
                (body.status != Status::Gone && response == Response::Pass).then_some(Event::Leave { mover, with }),
            );
        }
    }

    /// Erases every patch of a material that a step touched.
    fn collect(&mut self, mover: MoverId, material: MaterialId, from: Point, side: Side) {
        let (body, mut pixels) = (&self.movers.bodies[mover.slot()], Vec::new());
        for area in [body.strip(from, side), body.stencil().body.at(from)] {
            self.scenery.each_under::<()>(
                area,
                |id| id == material,
                |seen| {
                    pixels.push(seen.at);
                    ControlFlow::Continue(())
                },
            );
        }
        for pixel in pixels {
            if self.scenery.material_at(pixel) == Some(material) {
                self.scenery.erase_patch(pixel).into_iter().for_each(|area| self.movers.disturb(area));
                self.events.push(super::deferred::count_collected(self.movers, mover, material.into()));
            }
        }
    }

    /// A crush is reported once for each place in which it happens.
    fn crush(&mut self, mover: MoverId, with: Thing) {
        let body = &mut self.movers.bodies[mover.slot()];
        let at = body.position.get();
        if body.extra_mut().crushed_at.replace(at) != Some(at) {
            self.events.push(Event::Crushed { mover, with });
            self.pending.defer(mover, rules::to_crush(body), with);
        }
    }

    fn review_all(&mut self) {
        let mut to_review = std::mem::take(&mut self.pending.to_review);
        for &(slot, before) in &to_review {
            before.into_iter().for_each(|bounds| self.movers.wake_around(slot as usize, bounds));
        }
        to_review.sort_unstable_by_key(|&(slot, _)| slot);
        to_review.dedup_by_key(|&mut (slot, _)| slot);
        to_review.drain(..).for_each(|(slot, _)| self.review(slot as usize));
        self.pending.to_review = to_review;
    }

    /// Drops those of a mover's contacts and overlaps that no longer hold, for the other mover too.
    fn review(&mut self, slot: usize) {
        let stage = Stage { scenery: self.scenery, bodies: &self.movers.bodies, gravity: Vec2::ZERO };
        let body = &self.movers.bodies[slot];
        let (id, extra) = (body.id, body.extra());
        let (mut parted, mut left) = (SmallVec::<Contact, 4>::new(), SmallVec::<(Thing, Option<Contact>), 4>::new());
        extra
            .contacts
            .iter()
            .filter(|&&contact| !holds(&stage, body, contact))
            .for_each(|&contact| parted.push(contact));
        for &(with, _) in &extra.overlaps {
            if !(body.is_present() && stage.covers(body.placed(), with)) {
                // Two movers that no longer overlap may still touch, and that is no new contact.
                let contacts = Side::ALL.into_iter().map(|side| Contact { with, side, normal: side.opposite().into() });
                left.push((
                    with,
                    contacts.filter(|_| with.mover().is_some()).find(|&contact| holds(&stage, body, contact)),
                ));
            }
        }

        let at = body.position.get();
        if let Some(extra) = &mut self.movers.bodies[slot].extra {
            extra.crushed_at.take_if(|crushed_at| *crushed_at != at);
            extra.contacts.retain(|contact| !parted.contains(contact));
        }
        for &contact in &parted {
            if let Some(other) = contact.with.mover().filter(|&other| self.movers.get(other).is_some()) {
                let theirs = self.movers.bodies[other.slot()].extra_mut();
                theirs.contact_like(id.into(), -contact.normal).map(|index| theirs.contacts.remove(index));
                self.unbrace_if_free(other.slot());
                self.movers.wake(other.slot());
            }
        }
        for &(with, contact) in &left {
            self.leave(id, with);
            let Some(other) = with.mover() else { continue };
            self.leave(other, id.into());
            if let Some(contact) = contact.filter(|_| !self.movers.bodies[slot].extra().touches(with)) {
                self.movers.bodies[slot].extra_mut().contacts.push(contact);
                let theirs = Contact { with: id.into(), side: contact.side.opposite(), normal: -contact.normal };
                self.movers.bodies[other.slot()].extra_mut().contacts.push(theirs);
            }
        }
        self.unbrace_if_free(slot);
    }

    fn unbrace_if_free(&mut self, slot: usize) {
        let body = &self.movers.bodies[slot];
        if body.extra().contacts.is_empty() {
            body.set_braced(Sides::NONE);
        }
    }
}

/// Whether a mover still touches something. On a slant it may be over a stair, a pixel clear of the surface.
fn holds(stage: &Stage, body: &Body, Contact { with, side, normal }: Contact) -> bool {
    let (at, frame) = (body.position.get(), stage.scenery.bounds());
    let touches = |from: Point, side| match with {
        Thing::Edge => body.strip(from, side).bounds().sticks_out(frame, side),
        _ => stage.covers(body.strip(from, side), with),
    };
    body.is_present()
        && (touches(body.step_origin(at, side, frame), side)
            || normal.is_slanted()
                && (touches(at + side.step(), side) || Side::of(-normal).any(|side| touches(at, side))))
}
