//! A slow model of the whole tick, for boxes among level and upright walls.
//!
//! It shares no code with the library, and has no index, cache, log or thread: each strip is a rectangle that is
//! compared with every other mover, a pixel at a time with the scenery. Slants are tested against geometry instead.

mod contacts;
mod equality;
mod platforms;
mod turn;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pixelprobe::Response::*;
use pixelprobe::*;
use turn::{Pause, Turn};

/// The parts of a pixel that a mover's lead over its pixel is counted in.
const UNIT: i32 = 120_000;
/// The height of the stripes that movers take their turns by, and how far one may go up or down in its stripe.
const STRIPE: i32 = 128;
const STRIPE_REACH: i32 = 24;

fn units(pixels: Vec2) -> Point {
    let [x, y] = [pixels.x, pixels.y].map(|part| (f64::from(part) * f64::from(UNIT)).round_ties_even() as i32);
    Point::new(x, y)
}

fn speed(velocity: Vec2, side: Side) -> f32 {
    velocity.dot(side.into())
}

fn distance(offset: Point, side: Side) -> i32 {
    offset.x * side.step().x + offset.y * side.step().y
}

fn is_sideways(side: Side) -> bool {
    side.step().y == 0
}

fn moved(rect: Rect, offset: Point) -> Rect {
    Rect::new(rect.position() + offset, rect.size())
}

fn strip(rect: Rect, side: Side) -> Rect {
    match side {
        Side::Left => Rect { left: rect.left - 1, right: rect.left, ..rect },
        Side::Right => Rect { left: rect.right, right: rect.right + 1, ..rect },
        Side::Up => Rect { top: rect.top - 1, bottom: rect.top, ..rect },
        Side::Down => Rect { top: rect.bottom, bottom: rect.bottom + 1, ..rect },
    }
}

fn blocks(response: Response) -> bool {
    !matches!(response, Pass | Collect | Wrap | Ignore)
}

fn only_deflects(response: Response) -> bool {
    matches!(response, Slide | Stop | Bounce | Reverse | Push)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Role {
    #[default]
    Plain,
    Walker,
    Platform,
    OneWayPlatform,
}

#[derive(Clone, Debug, Default)]
struct Body {
    rect: Rect,
    velocity: Vec2,
    gravity: Vec2,
    mass: f32,
    role: Role,
    to_materials: BTreeMap<MaterialId, Response>,
    to_movers: Response,
    to_edge: Response,
    to_crush: Response,
    home: (Rect, Vec2),

    /// From its pixel to where it will be at the end of the tick.
    lead: Point,
    time_left: f32,
    /// The sides on which its last turn ended against something firm.
    braced: Vec<Side>,
    contacts: Vec<(Thing, Side)>,
    overlaps: BTreeMap<Thing, Response>,
    crushed_at: Option<Rect>,
    is_woken: bool,
    /// Whether it got where it is without stepping there.
    was_put: bool,
    has_finished: bool,
    is_in_burst: bool,
}

impl Body {
    fn is_platform(&self) -> bool {
        matches!(self.role, Role::Platform | Role::OneWayPlatform)
    }

    fn may_burst(&self) -> bool {
        !self.is_platform() && (only_deflects(self.to_movers) || self.to_movers == Ignore)
    }

    fn is_ignored_with(&self, other: &Self) -> bool {
        self.to_movers == Ignore && other.to_movers == Ignore || self.is_in_burst && other.is_in_burst
    }

    fn is_engaged(&self) -> bool {
        let is_only_in_water =
            self.overlaps.len() == 1 && self.overlaps.iter().all(|it| matches!(it, (Thing::Material(_), Pass)));
        !self.contacts.is_empty() || !self.overlaps.is_empty() && !is_only_in_water || self.crushed_at.is_some()
    }

    fn is_due(&self, side: Side) -> bool {
        distance(self.lead, side) >= UNIT && speed(self.velocity, side) > 0.0
    }

    fn redirect(&mut self, velocity: Vec2, time_left: f32) {
        self.lead = self.lead - units(self.velocity * time_left) + units(velocity * time_left);
        self.velocity = velocity;
    }
}

/// An event as its name, its mover and the other thing.
type Happening = (&'static str, MoverId, Option<Thing>);

#[derive(Default)]
struct Model {
    frame: Rect,
    scenery: Vec<Option<MaterialId>>,
    /// The one-way material.
    ledge: Option<MaterialId>,
    bodies: BTreeMap<MoverId, Body>,
    /// Each mover's contacts as they were when the phase began.
    known: BTreeMap<MoverId, Vec<(Thing, Side)>>,
    engaged: BTreeSet<MoverId>,
    /// The pairs that overlapped then, and the movers that the one whose turn it is has entered since it went on.
    known_overlaps: BTreeSet<(MoverId, Thing)>,
    entered: BTreeSet<Thing>,
    /// Those that are being pushed together, and so do not see each other.
    absent: BTreeSet<MoverId>,
    erased: Vec<Point>,
    vacated: Vec<(MoverId, Rect)>,
    crushes: Vec<(MoverId, MoverId)>,
    hits: Vec<(Thing, Thing, Side)>,
    deferred: Vec<(MoverId, Response, Thing)>,
    events: Vec<Happening>,
}

impl Model {
    fn tick(&mut self) {
        (self.events, self.hits) = (Vec::new(), Vec::new());
        let ids: Vec<MoverId> = self.bodies.keys().copied().collect();
        self.update_bursts();
        self.phase(|model| ids.iter().for_each(|&id| model.look_around(id)));
        let (platforms, others): (Vec<_>, Vec<_>) = ids.iter().partition(|id| self.bodies[id].is_platform());
        self.phase(|model| {
            let turns = platforms.into_iter().filter(|&id| model.set_off(id)).map(Turn::new).collect();
            model.take_turns(turns);
        });
        self.phase(|model| {
            let turns: Vec<_> = others.into_iter().filter(|&id| model.set_off(id)).map(Turn::new).collect();
            let (striped, others): (Vec<_>, Vec<_>) = turns.into_iter().partition(|turn| {
                let body = &model.bodies[&turn.id];
                let fall = if body.velocity.y * body.lead.y as f32 > 0.0 { body.lead.y / UNIT } else { 0 };
                body.role == Role::Plain
                    && body.to_movers != Push
                    && !body.is_ignored_with(body)
                    && fall.abs() <= STRIPE_REACH
            });
            let (mut swarms, mut rest): (Vec<_>, Vec<_>) = others.into_iter().partition(|turn| {
                let body = &model.bodies[&turn.id];
                body.is_ignored_with(body) && body.to_movers != Push
            });
            let swarm_of = |turn: &Turn| (model.bodies[&turn.id].to_movers, model.bodies[&turn.id].is_in_burst);
            let order: Vec<_> = swarms.iter().map(swarm_of).collect();
            swarms.sort_by_key(|turn| order.iter().position(|&swarm| swarm == swarm_of(turn)));
            let stripe = |turn: &Turn| model.bodies[&turn.id].rect.top.clamp(0, model.frame.bottom - 1) / STRIPE;
            let mut stripes = BTreeMap::<_, VecDeque<_>>::new();
            for turn in striped {
                stripes.entry((stripe(&turn) % 2, stripe(&turn))).or_default().push_back((turn, true));
            }
            // One that follows another gets a second try at the end of its stripe.
            for mut queue in stripes.into_values() {
                while let Some((mut turn, is_first_try)) = queue.pop_front() {
                    turn.is_in_stripe = true;
                    let pause = model.resume(&mut turn);
                    turn.is_in_stripe = false;
                    match pause {
                        Some(Pause::Behind(_)) if is_first_try => queue.push_back((turn, false)),
                        Some(_) => rest.push(turn),
                        None => {}
                    }
                }
            }
            for mut turn in swarms {
                turn.is_in_swarm = true;
                if model.resume(&mut turn).is_some() {
                    turn.is_in_swarm = false;
                    rest.push(turn);
                }
            }
            model.take_turns(rest);
        });
        self.run_deferred();
    }

    fn update_bursts(&mut self) {
        let before = self.bodies.clone();
        for (&id, body) in before.iter().filter(|(_, body)| body.was_put && body.may_burst() && !body.is_in_burst) {
            let mut under = self.overlapping(id);
            under.retain(|other| before[other].may_burst() && !body.is_ignored_with(&before[other]));
            let excess = |other: &MoverId| before[other].rect.size().area() - body.rect.size().area();
            if under.iter().filter(|other| excess(other) >= 0).count() >= 8 {
                under.retain(|other| excess(other) <= 0);
                under.into_iter().chain([id]).for_each(|id| self.body(id).is_in_burst = true);
            }
        }
        for &id in before.keys() {
            self.body(id).is_in_burst &= self.overlapping(id).iter().any(|other| self.bodies[other].is_in_burst);
        }
    }

    fn overlapping(&self, id: MoverId) -> Vec<MoverId> {
        let others = self.bodies.keys().copied().filter(|&other| other != id);
        others.filter(|&other| self.covers(self.bodies[&id].rect, other.into())).collect()
    }

    /// Adds gravity to a mover's velocity and that to its lead. False if it needs no turn.
    fn set_off(&mut self, id: MoverId) -> bool {
        let body = self.body(id);
        let is_held = !std::mem::take(&mut body.is_woken) && body.braced.contains(&Side::Down);
        if body.velocity == Vec2::ZERO && (body.gravity == Vec2::ZERO || is_held) {
            return false;
        }
        body.velocity += body.gravity;
        if body.role == Role::Walker {
            // Having pressed on a wall does not delay a walker that leaves it.
            let release =
                |lead: i32, speed: f32| if lead.abs() >= UNIT - 2 && lead as f32 * speed < 0.0 { 0 } else { lead };
            body.lead = Point::new(release(body.lead.x, body.velocity.x), release(body.lead.y, body.velocity.y));
        }
        body.lead += units(body.velocity);
        let needs_turn = body.is_platform() || body.is_engaged() || Side::ALL.iter().any(|&side| body.is_due(side));
        body.time_left = f32::from(needs_turn);
        needs_turn
    }

    /// Takes turns by id, except that a mover lets one that it follows go first.
    fn take_turns(&mut self, turns: Vec<Turn>) {
        let mut unbegun: BTreeMap<_, _> = turns.into_iter().map(|turn| (turn.id, turn)).collect();
        while let Some((_, turn)) = unbegun.pop_first() {
            self.finish_turn(turn, &mut unbegun);
        }
    }

    fn finish_turn(&mut self, mut turn: Turn, unbegun: &mut BTreeMap<MoverId, Turn>) {
        while let Some(pause) = self.resume(&mut turn) {
            match pause {
                Pause::Behind(leader) => match unbegun.remove(&leader) {
                    Some(leader) => self.finish_turn(leader, unbegun),
                    None => turn.pixel.will_not_wait = true,
                },
                Pause::Push(side) if self.push(turn.id, side) => turn.pushed = Some(side),
                Pause::Push(side) => turn.pixel.cannot_push.push(side),
                Pause::LeavesStripe => {}
            }
        }
    }

    fn body(&mut self, id: MoverId) -> &mut Body {
        self.bodies.get_mut(&id).unwrap()
    }

    fn material_at(&self, at: Point) -> Option<MaterialId> {
        self.frame.contains(at).then(|| self.scenery[(at.y * self.frame.right + at.x) as usize])?
    }

    fn covers(&self, area: Rect, thing: Thing) -> bool {
        match thing {
            Thing::Material(id) => area.points().any(|at| self.material_at(at) == Some(id)),
            Thing::Mover(id) => self.bodies.get(&id).is_some_and(|other| self.meet(area, other.rect)),
            Thing::Edge => area.intersection(self.frame) != area,
        }
    }

    fn meet(&self, a: Rect, b: Rect) -> bool {
        !a.intersection(b).intersection(self.frame).is_empty()
    }

    fn is_over_edge(&self, area: Rect, side: Side) -> bool {
        distance(strip(area, side).position() - strip(self.frame, side).position(), side) > 0
    }

    fn response(&self, id: MoverId, thing: Thing, side: Side) -> Response {
        let body = &self.bodies[&id];
        let response = match thing {
            Thing::Material(material) if Some(material) == self.ledge && side != Side::Down => {
                let is_on_it = match body.role {
                    Role::Walker => body.velocity.y >= 0.0,
                    _ => self.known[&id].iter().any(|contact| contact.0 == thing),
                };
                if is_on_it && is_sideways(side) { body.to_materials[&material] } else { Ignore }
            }
            Thing::Material(material) => body.to_materials[&material],
            Thing::Mover(other) => match &self.bodies[&other] {
                other if body.is_ignored_with(other) => Ignore,
                other if other.role == Role::OneWayPlatform && side != Side::Down => Ignore,
                _ if body.role == Role::OneWayPlatform && side != Side::Up => Ignore,
                other if body.is_platform() && blocks(body.to_movers) && !blocks(other.to_movers) => Pass,
                _ => body.to_movers,
            },
            Thing::Edge => body.to_edge,
        };
        if body.role == Role::Walker && side == Side::Down && only_deflects(response) { Slide } else { response }
    }

    /// What matters in a mover's strip if it were at `rect`, each with the response to it.
    fn read(&self, id: MoverId, rect: Rect, side: Side) -> Vec<(Thing, Response)> {
        let strip = strip(rect, side);
        let is_there = |at: Point, material| {
            Some(material) != self.ledge
                || at.y == strip.bottom - 1 && self.material_at(at - Point::new(0, 1)) != Some(material)
        };
        let materials = strip.points().filter_map(|at| self.material_at(at).filter(|&material| is_there(at, material)));
        let movers = self
            .bodies
            .iter()
            .filter(|&(&other, body)| self.meet(strip, body.rect) && !self.absent.contains(&other) && other != id);
        let things =
            BTreeSet::from_iter(materials).into_iter().map(Thing::from).chain(movers.map(|(&id, _)| id.into()));
        let things = things.chain(self.is_over_edge(strip, side).then_some(Thing::Edge));
        let matters = |&(thing, response): &(Thing, Response)| match thing {
            Thing::Mover(_) if blocks(response) => !self.covers(rect, thing),
            Thing::Mover(other) => response != Ignore || self.response(other, id.into(), side.opposite()) != Ignore,
            _ => !matches!(response, Ignore | Wrap),
        };
        things.map(|thing| (thing, self.response(id, thing, side))).filter(matters).collect()
    }

    fn is_blocked(&self, id: MoverId, rect: Rect, side: Side) -> bool {
        self.read(id, rect, side).iter().any(|&(_, response)| blocks(response))
    }

    /// Where a step starts: beyond the far edge, if it would take the last of the mover out by one that wraps.
    fn origin(&self, id: MoverId, side: Side) -> Rect {
        let Body { rect, to_edge, .. } = self.bodies[&id];
        let last = moved(strip(rect, side.opposite()), side.step() * 2);
        if to_edge != Wrap || !self.is_over_edge(last, side) {
            return rect;
        }
        let front = moved(strip(rect, side), -side.step()).position();
        moved(rect, side.step() * distance(strip(self.frame, side.opposite()).position() - front, side))
    }
}
