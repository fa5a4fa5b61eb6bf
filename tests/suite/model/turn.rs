//! One mover's turn: its steps, and what a blocked one does to velocities.

use super::*;

pub enum Pause {
    Behind(MoverId),
    Push(Side),
    LeavesStripe,
}

/// Why a turn's steps end early. Without a pause, a response has ended them.
type Flow<T = ()> = std::result::Result<T, Option<Pause>>;

pub struct Turn {
    pub id: MoverId,
    pub is_in_stripe: bool,
    pub is_in_swarm: bool,
    pub pushed: Option<Side>,
    pub pixel: AtPixel,
    start: Option<(Rect, Vec2)>,
    time_left: f32,
    /// The side on which it slides along something, and the last thing that it met if it lies firm against that.
    leaning: Option<Side>,
    last_firm: Option<Side>,
    braced: Vec<Side>,
    blocks: u32,
}

/// What a mover has learnt since its last step.
#[derive(Default)]
pub struct AtPixel {
    pub cannot_push: Vec<Side>,
    pub will_not_wait: bool,
    blocked: Vec<Side>,
    bounced: Vec<Side>,
    postponed: Vec<Side>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Step,
    Press,
    Follow,
}

impl Turn {
    pub fn new(id: MoverId) -> Self {
        let (pixel, braced) = Default::default();
        let (pushed, start, leaning, last_firm) = Default::default();
        Self {
            id,
            is_in_stripe: false,
            is_in_swarm: false,
            pushed,
            pixel,
            start,
            time_left: 0.0,
            leaning,
            last_firm,
            braced,
            blocks: 0,
        }
    }
}

/// The velocity of a mover after it has met a wall on `side` that moves at `wall`, and whether it bounces clear.
pub fn off_wall(body: &Body, time_left: f32, response: Response, side: Side, wall: Vec2) -> (Vec2, bool) {
    let (velocity, ahead) = (body.velocity, Vec2::from(side));
    let closing = speed(body.gravity * (0.5 - time_left) - (wall - velocity), side);
    match response {
        Stop | Finish => (Vec2::ZERO, false),
        Reverse if speed(velocity, side) > 0.0 => (-velocity, true),
        Reverse => (velocity, speed(velocity, side) < 0.0),
        // It must be able to hop two pixels.
        Bounce if closing > 0.0 && closing * closing >= 4.0 * speed(body.gravity, side) => {
            (velocity - ahead * (2.0 * closing), true)
        }
        Slide | Push | Bounce => {
            (velocity - ahead * (speed(velocity, side) - speed(wall, side).max(0.0)).max(0.0), false)
        }
        _ => (velocity, false),
    }
}

/// A mover's velocity as one with this response feels it. It is not going where it is braced.
fn felt(body: &Body, response: Response) -> Vec2 {
    let is_held = |side: &&Side| speed(body.velocity, **side) > 0.0 && body.braced.contains(side);
    let held = Side::ALL.iter().filter(is_held).map(|&side| Vec2::from(side) * speed(body.velocity, side));
    if body.is_platform() && response != Bounce {
        Vec2::ZERO
    } else {
        held.fold(body.velocity, |rest, part| rest - part)
    }
}

impl Model {
    pub fn resume(&mut self, turn: &mut Turn) -> Option<Pause> {
        let before = self.bodies[&turn.id].rect;
        turn.time_left = self.bodies[&turn.id].time_left;
        self.entered.clear();
        let pause = self.take_steps(turn).err().flatten();
        self.note_move(turn.id, before);
        let body = self.body(turn.id);
        body.time_left = if pause.is_some() { turn.time_left } else { 0.0 };
        if pause.is_none() {
            body.braced = turn.braced.clone();
            let [x, y] = [body.lead.x, body.lead.y].map(|lead| lead.clamp(1 - 2 * UNIT, 2 * UNIT - 1));
            body.lead = Point::new(x, y);
        }
        pause
    }

    fn take_steps(&mut self, turn: &mut Turn) -> Flow {
        let Body { rect, velocity, .. } = self.bodies[&turn.id];
        if turn.start.is_none() {
            self.press_on_contacts(turn)?;
        }
        let (start, _) = *turn.start.get_or_insert((rect, velocity));
        if let Some(side) = turn.pushed.take() {
            turn.pixel = AtPixel::default();
            self.advance(turn, side)?;
        }
        loop {
            let body = &self.bodies[&turn.id];
            let due = Side::ALL.into_iter().filter(|&side| body.is_due(side) && !turn.pixel.postponed.contains(&side));
            let height = body.rect.top - start.top;
            let fall = if due.clone().any(|side| !is_sideways(side)) { body.lead.y / UNIT } else { 0 };
            if turn.is_in_stripe
                && Side::ALL.iter().any(|&side| body.is_due(side))
                && height.abs().max((height + fall).abs()) > STRIPE_REACH
            {
                return Err(Some(Pause::LeavesStripe));
            }
            // The step that has been due for longest is next, and the sideways one wins a tie.
            let overdue = |side| i64::from(distance(body.lead, side) - UNIT);
            let pace = |side| i64::from(distance(units(body.velocity), side).max(1));
            let Some(side) = due.reduce(|a, b| if overdue(a) * pace(b) >= overdue(b) * pace(a) { a } else { b }) else {
                return Ok(());
            };
            turn.time_left = (overdue(side) as f32 / (speed(body.velocity, side) * UNIT as f32)).min(body.time_left);
            self.try_step(turn, side)?;
        }
    }

    fn press_on_contacts(&mut self, turn: &mut Turn) -> Flow {
        let (id, body) = (turn.id, &self.bodies[&turn.id]);
        if body.role == Role::Walker {
            turn.leaning = (body.braced.contains(&Side::Down) && body.velocity.y >= 0.0).then_some(Side::Down);
            return Ok(());
        }
        let pushes = body.is_platform() || body.to_movers == Push;
        for (thing, side) in self.known[&id].clone() {
            if speed(self.bodies[&id].velocity, side) <= 0.0 || pushes && thing.mover().is_some() {
                continue;
            }
            let found = self.read(id, self.origin_in_reach(turn, side)?, side);
            if found.iter().any(|&(other, response)| other == thing && blocks(response)) {
                self.collide(turn, side, found, Cause::Press)?;
            }
        }
        Ok(())
    }

    fn origin_in_reach(&self, turn: &Turn, side: Side) -> Flow<Rect> {
        let from = self.origin(turn.id, side);
        if turn.is_in_stripe && from.top != self.bodies[&turn.id].rect.top {
            Err(Some(Pause::LeavesStripe))
        } else {
            Ok(from)
        }
    }

    fn try_step(&mut self, turn: &mut Turn, side: Side) -> Flow {
        let (id, body) = (turn.id, &self.bodies[&turn.id]);
        if body.role == Role::Walker && is_sideways(side) && body.velocity.y >= 0.0 {
            (0..self.climb(id, body.rect, side).unwrap_or(0)).for_each(|_| self.sidestep(turn, Side::Up));
        }
        let (from, body) = (self.origin_in_reach(turn, side)?, &self.bodies[&id]);
        let mut found = self.read(id, from, side);
        let leads = |other: &MoverId| {
            let is_new = self.is_new(id, (*other).into(), side);
            let other = &self.bodies[other];
            is_new
                && other.time_left > 0.0
                && other.is_due(side)
                && !other.braced.contains(&side)
                && !turn.pixel.will_not_wait
        };
        if let Some(leader) = found.iter().filter_map(|(thing, _)| thing.mover()).find(leads) {
            return Err(Some(Pause::Behind(leader)));
        }
        let any_blocks = |found: &[(Thing, Response)]| found.iter().any(|&(_, response)| blocks(response));
        if !turn.pixel.cannot_push.contains(&side) {
            let pushes = any_blocks(&found) || body.is_platform();
            found.retain(|&(thing, _)| !self.pushes(id, thing, side));
            if pushes && !any_blocks(&found) {
                return Err(Some(Pause::Push(side)));
            }
        }
        if any_blocks(&found) {
            return self.collide(turn, side, found, Cause::Step);
        }
        self.step(id, from, side);
        turn.pixel = AtPixel::default();
        self.advance(turn, side)
    }

    /// Whether a thing in a mover's strip is one that it does not know that it is passing through.
    fn is_new(&self, id: MoverId, thing: Thing, side: Side) -> bool {
        blocks(self.response(id, thing, side))
            || !self.known_overlaps.contains(&(id, thing)) && !self.entered.contains(&thing)
    }

    /// How far up a walker must go to step to `side`, if it can.
    pub fn climb(&self, id: MoverId, from: Rect, side: Side) -> Option<i32> {
        let at = |rise: i32| moved(from, Point::new(0, -rise));
        let is_in_the_way = |&(thing, response): &(Thing, Response)| blocks(response) && !self.pushes(id, thing, side);
        (0..=Walk::default().step_up.into())
            .take_while(|&rise| rise == 0 || !self.is_blocked(id, at(rise - 1), Side::Up))
            .find(|&rise| !self.read(id, at(rise), side).iter().any(is_in_the_way))
    }

    /// A step that is not along its path.
    fn sidestep(&mut self, turn: &mut Turn, side: Side) {
        self.step(turn.id, self.bodies[&turn.id].rect, side);
        turn.pixel = AtPixel::default();
    }

    /// Counts a step as made, and reads again what the mover slides along.
    fn advance(&mut self, turn: &mut Turn, step: Side) -> Flow {
        let id = turn.id;
        self.body(id).lead -= step.step() * UNIT;
        let Some(side) = turn.leaning.filter(|&side| is_sideways(side) != is_sideways(step)) else { return Ok(()) };
        if let Body { role: Role::Walker, rect, .. } = self.bodies[&id]
            && side == Side::Down
        {
            let mut drops = 0..=Walk::default().snap_down.into();
            let drop = drops.find(|&drop| self.is_blocked(id, moved(rect, Point::new(0, drop)), side));
            (0..drop.unwrap_or(0)).for_each(|_| self.sidestep(turn, side));
        }
        loop {
            let body = &self.bodies[&id];
            if self.is_blocked(id, body.rect, side) {
                return self.collide(turn, side, self.read(id, body.rect, side), Cause::Follow);
            } else if distance(body.lead - units(body.velocity * turn.time_left), side) < UNIT / 2 {
                turn.leaning = None;
                turn.braced.retain(|&other| other != side);
                return Ok(());
            } else if body.is_platform() {
                return Err(Some(Pause::Push(side)));
            }
            self.sidestep(turn, side);
            self.body(id).lead -= side.step() * UNIT;
        }
    }

    /// Moves a walker's head up to two pixels aside, past a corner.
    fn ease_past_corner(&mut self, turn: &mut Turn) -> bool {
        let (id, Body { rect, velocity, .. }) = (turn.id, self.bodies[&turn.id].clone());
        let is_open = |from: Point, way: Side, steps| {
            (0..steps).all(|step| !self.is_blocked(id, moved(rect, from + way.step() * step), way))
        };
        let way =
            [(1, Side::Left), (1, Side::Right), (2, Side::Left), (2, Side::Right)].into_iter().find(|&(steps, way)| {
                speed(velocity, way) >= 0.0
                    && is_open(Point::ZERO, way, steps)
                    && is_open(way.step() * steps, Side::Up, 3)
            });
        way.inspect(|&(steps, way)| (0..steps).for_each(|_| self.sidestep(turn, way))).is_some()
    }

    fn collide(&mut self, turn: &mut Turn, side: Side, mut found: Vec<(Thing, Response)>, cause: Cause) -> Flow {
        let (id, arrival) = (turn.id, self.bodies[&turn.id].velocity);
        let is_unstriped = |other: MoverId| self.bodies[&other].is_ignored_with(&self.bodies[&other]);
        let is_new = |&thing: &Thing| self.is_new(id, thing, side);
        let mut others = found.iter().map(|found| found.0).filter(is_new).filter_map(Thing::mover);
        if others.any(|other| turn.is_in_swarm || turn.is_in_stripe && is_unstriped(other)) {
            return Err(Some(Pause::LeavesStripe));
        }
        self.collect(id, self.origin(id, side), side);
        found.retain(|&(_, response)| blocks(response));
        let clips_a_wall = found.iter().all(|&(thing, response)| response == Slide && thing.mover().is_none());
        let rises = self.bodies[&id].role == Role::Walker && side == Side::Up && arrival.y < 0.0;
        if rises && clips_a_wall && cause != Cause::Follow && self.ease_past_corner(turn) {
            return Ok(());
        }
        found.sort_by_key(|&(_, response)| response == Slide);
        let outcomes: Vec<_> = found.into_iter().map(|found| self.touch(turn, side, found, cause, arrival)).collect();
        let body = self.body(id);
        body.time_left = turn.time_left;
        if outcomes.iter().any(|outcome| outcome.halts) {
            body.lead = if body.velocity == Vec2::ZERO { side.step() * UNIT } else { Point::ZERO };
            return Err(None);
        }
        let Some(&Outcome { parts, is_firm, .. }) = outcomes.last().filter(|_| cause == Cause::Step) else {
            return Ok(());
        };

        turn.blocks += 1;
        if parts && is_firm {
            turn.pixel.bounced.push(side);
            if turn.pixel.bounced.contains(&side.opposite()) {
                body.redirect(body.velocity - Vec2::from(side) * speed(body.velocity, side), turn.time_left);
            }
        }
        let (_, first) = turn.start.unwrap();
        if parts && !is_firm && body.velocity.length_squared() > 32.0 * 32.0 {
            body.lead -= units(body.velocity * turn.time_left);
        }
        if parts && !is_firm && body.lead.x.abs().max(body.lead.y.abs()) < 2 * UNIT {
            return Err(None);
        }
        if parts && turn.pixel.blocked.contains(&side)
            || turn.blocks as f32 > 4.0 * (first.x.abs() + first.y.abs()) + 16.0
        {
            // It rattles in a gap, and gives up the rest of its tick.
            body.lead -= units(body.velocity * turn.time_left);
            turn.pixel.postponed = Side::ALL.to_vec();
        } else if body.is_due(side) {
            turn.pixel.postponed.push(side);
        }
        turn.pixel.blocked.push(side);
        Ok(())
    }

    fn touch(
        &mut self,
        turn: &mut Turn,
        side: Side,
        (thing, own): (Thing, Response),
        cause: Cause,
        arrival: Vec2,
    ) -> Outcome {
        let (id, body) = (turn.id, self.bodies[&turn.id].clone());
        let other = thing.mover().map(|other| self.bodies[&other].clone());
        let theirs = thing.mover().map_or(Ignore, |other| self.response(other, id.into(), side.opposite()));
        let wall = other.as_ref().map_or(Vec2::ZERO, |other| felt(other, own));
        let halts = !matches!(own, Slide | Bounce | Push) || theirs == Merge;
        let closing = speed(body.velocity - wall, side);
        let leans = cause == Cause::Follow && closing > -0.06 * (body.velocity - wall).length();
        let is_hit = closing > 0.0 || speed(arrival - wall, side) > 0.0 || leans || halts && other.is_none();
        let time_left = if turn.braced.is_empty() { turn.time_left } else { 0.5 };
        let (velocity, parts) = match thing {
            _ if !is_hit || own == Merge || theirs == Merge => (body.velocity, false),
            Thing::Mover(other) => self.off_mover(&body, time_left, other, side, [own, theirs]),
            _ => off_wall(&body, time_left, own, side, wall),
        };
        let is_firm = thing.mover().map(|other| &self.bodies[&other]).is_none_or(|other| {
            let floats = other.velocity == Vec2::ZERO && other.gravity == Vec2::ZERO;
            let is_held = other.braced.contains(&side) || other.braced.contains(&Side::Down);
            body.is_platform() || other.is_platform() || floats || is_held
        });
        self.record(id, thing, side, [own, theirs], is_hit, !parts || other.is_some() && !blocks(theirs));

        let before = std::mem::replace(&mut turn.last_firm, (is_firm && !parts).then_some(side));
        let body = self.body(id);
        body.redirect(velocity, turn.time_left);
        if is_hit && !parts {
            if is_firm && before == Some(side.opposite()) && speed(velocity, side) < 0.0 && turn.leaning.is_some() {
                body.redirect(Vec2::ZERO, turn.time_left);
            }
            turn.braced.extend(is_firm.then_some(side));
            if turn.leaning != Some(Side::Down) || body.role != Role::Walker {
                turn.leaning = (speed(wall, side) <= 0.0).then_some(side);
            }
            if closing > 0.0 && !halts {
                // It is flush with the thing now.
                let flush = UNIT + distance(units(body.velocity * turn.time_left), side);
                body.lead += side.step() * (flush - distance(body.lead, side));
            }
        } else if parts {
            turn.leaning.take_if(|leaning| *leaning == side);
        }
        Outcome { halts: halts && is_hit, parts, is_firm }
    }

    /// As [`off_wall`], against a mover, whose own velocity is changed here.
    fn off_mover(
        &mut self,
        body: &Body,
        time_left: f32,
        other: MoverId,
        side: Side,
        [own, theirs]: [Response; 2],
    ) -> (Vec2, bool) {
        let (wall, before) = (felt(&self.bodies[&other], own), self.bodies[&other].clone());
        let [yields, gives_way] = [(body, &before), (&before, body)].map(|(a, b)| b.is_platform() || !a.is_platform());
        if [own, theirs] != [Bounce; 2] || !yields || !gives_way {
            let has_recoiled = gives_way && self.strike(other, theirs, side.opposite(), felt(body, theirs));
            let (velocity, parts) =
                if yields { off_wall(body, time_left, own, side, wall) } else { (body.velocity, false) };
            return (velocity, parts || has_recoiled);
        }
        if before.braced.contains(&side) {
            return off_wall(body, time_left, own, side, Vec2::from(side) * speed(wall, side).max(0.0));
        }
        let (closing, share) = (speed(body.velocity - before.velocity, side), before.mass / (body.mass + before.mass));
        if closing <= 0.0 {
            return (body.velocity, false);
        }
        self.body(other)
            .redirect(before.velocity + Vec2::from(side) * (2.0 * closing * (1.0 - share)), before.time_left);
        (body.velocity - Vec2::from(side) * (2.0 * closing * share), true)
    }

    /// Applies the response of a mover that is hit on `side` outside its own turn. True if it bounces clear.
    pub fn strike(&mut self, id: MoverId, response: Response, side: Side, wall: Vec2) -> bool {
        let body = self.body(id);
        if response == Push || response == Bounce && body.braced.contains(&side.opposite()) {
            return false;
        }
        let (velocity, parts) = off_wall(body, body.time_left, response, side, wall);
        body.redirect(velocity, body.time_left);
        parts
    }
}

struct Outcome {
    halts: bool,
    parts: bool,
    is_firm: bool,
}
