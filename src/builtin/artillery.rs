//! Grenades that bounce down slopes and blast craters, and a crowd that lives with it.

use pixelprobe::*;

use super::{FromScene, required};

const MUZZLE: Point = Point::new(78, 148);
const RELOAD_TICKS: u64 = 45;
const FUSE_TICKS: u64 = 170;
const CRATER: f32 = 26.0;
/// How far a blast throws walkers, and how fast at its middle.
const SHOCK: f32 = 60.0;
const THROW: f32 = 5.0;
const FLASH_TICKS: u64 = 14;
const PACE: f32 = 0.35;

#[derive(Clone)]
pub struct Artillery {
    world: World,
    steel: MaterialId,
    /// Each walker, and whether it is going right.
    walkers: Vec<(MoverId, bool)>,
    /// Each with the tick at which it goes, or went, off.
    grenades: Vec<(MoverId, u64)>,
    blasts: Vec<(Point, u64)>,
    aim: Vec2,
}

impl FromScene for Artillery {
    fn from_scene(Scene { mut world, .. }: Scene, random: &mut Random) -> Result<Self> {
        let walkers: Vec<_> = world.movers().map(|walker| (walker.id(), random.int(0..2) == 0)).collect();
        // They were scattered over the sky, and start on the ground below.
        for &(walker, _) in &walkers {
            let ground = world.probe_as(walker)?.sweep(&world.mover(walker)?.silhouette(), (0, world.bounds().bottom));
            world.mover_mut(walker)?.set_position(ground.position)?;
        }
        let steel = required(world.find_material("steel"), "steel")?;
        Ok(Self { world, steel, walkers, grenades: Vec::new(), blasts: Vec::new(), aim: Vec2::from_degrees(-35.0) })
    }
}

impl Artillery {
    fn fire(&mut self, velocity: Vec2) -> Result<()> {
        self.aim = velocity.normalized();
        let grenade =
            Mover::new(Circle::new(MUZZLE, 3.0)).color(Color::hex(0x23262E)).velocity(velocity).restitution(0.55);
        let grenade = [Target::Scenery, Target::Edge]
            .into_iter()
            .fold(grenade, |grenade, target| grenade.on(target, Response::Bounce));
        let id = self
            .world
            .spawn(grenade.on(Target::Movers, Response::Ignore).on(Target::EdgeSide(Side::Up), Response::Ignore))?;
        self.grenades.push((id, self.world.ticks() + FUSE_TICKS));
        Ok(())
    }

    /// Returns how many walkers it threw.
    fn explode(&mut self, at: Point) -> Result<usize> {
        self.world.paint_sparing(Circle::new(at, CRATER), Paint::Erase, &[self.steel]);
        self.blasts.push((at, self.world.ticks()));
        let mut thrown = 0;
        for thing in self.world.things_in(Circle::new(at, SHOCK)) {
            let Some((walker, rightward)) = self.walkers.iter_mut().find(|(walker, _)| thing == (*walker).into())
            else {
                continue;
            };
            let away = Vec2::from(self.world.mover(*walker)?.bounds().center() - at);
            let velocity = (away.normalized() + Vec2::new(0.0, -1.2)).normalized()
                * (THROW * (1.0 - away.length() / (2.0 * SHOCK)));
            let mut walker = self.world.mover_mut(*walker)?;
            walker.set_velocity(velocity)?;
            walker.set_walking_speed(velocity.x)?;
            (*rightward, thrown) = (velocity.x > 0.0, thrown + 1);
        }
        Ok(thrown)
    }
}

impl Game for Artillery {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.pressed(Key::MouseLeft) {
            let pull = Vec2::from(tick.input.mouse() - MUZZLE);
            self.fire(pull.normalized() * (pull.length() / 50.0).min(12.0))?;
        } else if tick.number.is_multiple_of(RELOAD_TICKS) {
            self.fire(Vec2::from_degrees(tick.random.float(-50.0..-10.0)) * tick.random.float(2.5..8.5))?;
        }
        let now = self.world.ticks();
        self.blasts.retain(|&(_, when)| now < when + FLASH_TICKS);
        for (grenade, _) in self.grenades.extract_if(.., |(_, when)| *when <= now).collect::<Vec<_>>() {
            let at = self.world.mover(grenade)?.bounds().center();
            self.world.remove(grenade)?;
            tick.say(format!("blast at {at} throws {} walkers", self.explode(at)?));
        }

        // One that is on its feet walks on, and turns round when something has stopped it.
        for (id, rightward) in &mut self.walkers {
            let velocity = self.world.mover(*id)?.velocity();
            if velocity.y == 0.0 {
                *rightward ^= velocity.x == 0.0;
                self.world.mover_mut(*id)?.set_walking_speed(if *rightward { PACE } else { -PACE })?;
            }
        }
        self.world.tick();
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        view.draw(Line::new(MUZZLE, MUZZLE + (self.aim * 17.0).round()).width(6.0), Color::hex(0x30343F));
        view.draw(Circle::new(MUZZLE + Point::new(0, 4), 9.0), Color::hex(0x444A59));
        for &(at, when) in &self.blasts {
            let age = (self.world.ticks() - when) as f32 / FLASH_TICKS as f32;
            let fading = |color: u32| Color::hex(color).with_alpha((230.0 * (1.0 - age)) as u8);
            view.draw(Circle::new(at, CRATER * (0.9 + 0.6 * age)), fading(0xFF8A30));
            view.draw(Circle::new(at, CRATER * (0.8 - 0.4 * age)), fading(0xFFF2B0));
        }
    }

    fn notes(&self) -> Vec<String> {
        vec!["click to fire; the further from the gun, the harder".into()]
    }
}
