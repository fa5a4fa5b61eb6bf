//! What the actions of a rule do.

use super::{Caption, Cues, ENDING_PAUSE, Next, Play};
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Side, Vec2, limits};
use crate::scene::rules::{Action, Change, Name, Place, Rule};
use crate::world::{Event, MaterialId, MoverId, MoverRef, Thing, World};

/// For how long what a rule says stays in the view.
const CAPTION_SECONDS: f64 = 2.0;

/// A pixel of the patch that an event was with, if it is still there.
fn touched_pixel(world: &World, event: Event, material: MaterialId) -> Option<Point> {
    let is_there = |at: &Point| world.material_at(*at) == Some(material);
    if let Event::Hit { at, .. } = event {
        return Some(at).filter(is_there);
    }
    // A mover that passes may be through it already.
    let mover = world.mover(event.mover()).ok()?;
    let (bounds, way) = (mover.silhouette().bounds(), -mover.velocity());
    let steps = way.length().ceil() as i32 / bounds.width().min(bounds.height()) + 1;
    let places = (0..=steps).map(|step| bounds.moved((way * (step as f32 / steps as f32)).round()).grown(step.min(1)));
    places.flat_map(|place| place.intersection(world.bounds()).points()).find(is_there)
}

impl Play {
    /// Whether its conditions hold, and what it would erase has not gone already: two balls on a brick score once.
    pub(super) fn may_fire(&self, rule: &Rule, cause: Option<Event>, world: &World) -> bool {
        let has_gone = |action: &Action| match (action, cause) {
            (&Action::Erase(Name::Material(material)), Some(event @ Event::Hit { with, .. }))
                if with == material.into() =>
            {
                touched_pixel(world, event, material).is_none()
            }
            _ => false,
        };
        rule.is_allowed(&self.state.counters) && !rule.actions.iter().any(has_gone)
    }

    /// The movers that a name in an action means: the one in the event, if it takes one in, and else all that it does.
    fn meant(&self, name: Name, cause: Option<Event>, world: &World) -> Vec<MoverId> {
        let names = &self.file().names;
        let parties = cause.into_iter().flat_map(|event| [event.with().and_then(Thing::mover), Some(event.mover())]);
        match parties.flatten().filter(|&id| names.takes_in(world, name, id)).last() {
            Some(id) => world.mover(id).map(|mover| mover.id()).into_iter().collect(),
            None => names.movers_in(world, name),
        }
    }

    pub(super) fn act(
        &mut self,
        action: &Action,
        cause: Option<Event>,
        world: &mut World,
        cues: &mut Cues,
    ) -> Result<()> {
        let (counters, tick_rate) = (&self.state.counters, self.file().tick_rate);
        match *action {
            Action::Add { counter, amount } => self.set_counter(counter, counters[counter].saturating_add(amount)),
            Action::Set { counter, value } => self.set_counter(counter, value),
            Action::Copy { counter, from } => self.set_counter(counter, counters[from]),
            Action::Erase(Name::Material(material)) => {
                match cause.filter(|event| event.with() == Some(material.into())) {
                    Some(event) => {
                        touched_pixel(world, event, material).into_iter().for_each(|at| world.erase_patch(at))
                    }
                    None => world.erase_material(material),
                }
            }
            Action::Erase(movers) => {
                self.meant(movers, cause, world).into_iter().try_for_each(|id| world.remove(id))?
            }
            Action::Spawn { mover, place } => self.spawn(mover, place, cause, world)?,
            Action::Change { movers, change } => {
                self.meant(movers, cause, world)
                    .into_iter()
                    .try_for_each(|id| self.change(id, change, cause, world))?;
            }
            Action::Sound(ref sound) => cues.sounds.push(sound.clone()),
            Action::Say(ref phrase) => {
                let words = cues.messages.push_mut(phrase.fill(counters, tick_rate)).clone();
                self.state.caption = Some(Caption { words, ticks_left: (CAPTION_SECONDS * tick_rate) as u64 });
            }
            Action::End(ref phrase) => {
                let words = cues.messages.push_mut(phrase.fill(counters, tick_rate)).clone();
                (self.state.ending, self.state.next) = (Some(Caption { words, ticks_left: ENDING_PAUSE }), None);
            }
            Action::Scene(scene) => self.state.next = Some(Next::Scene(scene)),
            Action::Restart => self.state.next = Some(Next::Restart),
        }
        Ok(())
    }

    fn spawn(&mut self, index: usize, place: Place, cause: Option<Event>, world: &mut World) -> Result<()> {
        let file = &self.script.scenes[self.state.scene];
        let (template, own) = (&file.names.movers[index], file.start.as_ref().map_or(0, World::mover_count));
        let (mover, size, random) = (template.mover.clone(), template.size, &mut self.state.random);
        let movers = match place {
            Place::AsWritten => vec![mover],
            Place::At(at) => vec![mover.at(at)],
            Place::Within(area) => {
                let [x, y] = [area.left..area.right - size.width + 1, area.top..area.bottom - size.height + 1];
                vec![mover.at((random.int(x), random.int(y)))]
            }
            Place::From(name) => {
                let sources = self.meant(name, cause, world).into_iter().filter_map(|id| world.mover(id).ok());
                let copy = |source: MoverRef| {
                    mover
                        .clone()
                        .at(Rect::centered(source.bounds().center(), size).position())
                        .launched_as(source.pose())
                };
                sources.map(copy).collect()
            }
        };
        ensure!(
            world.mover_count() + movers.len() <= own + limits::SPAWNED,
            "too many movers: the limit is {} more than the scene began with; have each {} vanish, as at the edge",
            limits::SPAWNED,
            template.name
        );
        movers.into_iter().try_for_each(|mover| world.spawn_copy(mover).map(drop))
    }

    fn change(&mut self, id: MoverId, change: Change, cause: Option<Event>, world: &mut World) -> Result<()> {
        let bat = cause.and_then(|event| bat_of(world, id, event));
        let mut mover = world.mover_mut(id)?;
        let old = mover.velocity();
        let velocity = match change {
            Change::Position(at) => return mover.set_position(at),
            Change::Gravity(gravity) => return mover.set_gravity(Some(gravity)),
            Change::Respawn => {
                mover.respawn();
                return Ok(());
            }
            Change::Checkpoint => {
                mover.move_checkpoint();
                return Ok(());
            }
            Change::Velocity { velocity, spread } if spread != 0.0 => {
                velocity.rotated(self.state.random.float(-spread..spread))
            }
            Change::Velocity { velocity, .. } => velocity,
            Change::Hop(speed) => Vec2::new(old.x, -speed),
            Change::Faster(gain) => old.normalized() * (old.length() + gain).max(0.0),
            Change::Aim(degrees) => bat.map_or(old, |bat| aimed(mover.bounds(), bat, degrees) * old.length()),
        };
        mover.set_velocity(limits::limited(velocity))
    }
}

/// The box of the other mover in an event.
fn bat_of(world: &World, ball: MoverId, event: Event) -> Option<Rect> {
    let other = if event.mover() == ball { event.with()?.mover()? } else { event.mover() };
    Some(world.mover(other).ok()?.bounds())
}

/// The way that a ball leaves the long side of a bat: straight from its middle, and at `degrees` to that from its ends.
fn aimed(ball: Rect, bat: Rect, degrees: f32) -> Vec2 {
    let middle = |area: Rect| Vec2::new((area.left + area.right) as f32, (area.top + area.bottom) as f32) * 0.5;
    let (apart, is_lying) = (middle(ball) - middle(bat), bat.width() >= bat.height());
    let out = Vec2::from(if is_lying { Side::on_axis(1, apart.y > 0.0) } else { Side::on_axis(0, apart.x > 0.0) });
    let reach = if is_lying { bat.width() + ball.width() } else { bat.height() + ball.height() } as f32 / 2.0;
    out.rotated(degrees * (apart.dot(out.perpendicular()) / reach).clamp(-1.0, 1.0))
}
