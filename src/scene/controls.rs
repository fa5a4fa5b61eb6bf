//! Players with keys of their own, and cars.

use toml::Spanned;

use super::reader::Reader;
use super::schema::{DriveKeys, KeyKeys, MoverKeys};
use super::values::unknown;
use crate::base::error::ensure;
use crate::base::{Result, Vec2, limits};
use crate::shape::Pose;
use crate::world::{Input, Key, MaterialId, MoverId, World};

/// How one mover is controlled, where that is not the standard way.
pub(super) struct Controls {
    mover: MoverId,
    /// Each of its keys, with the standard key that it stands for.
    keys: Option<Vec<(Key, Key)>>,
    car: Option<Car>,
}

struct Car {
    top_speed: f32,
    acceleration: f32,
    /// In degrees a tick.
    turn: f32,
    grip: f32,
    /// The share of its top speed that it keeps on each of these.
    slow: Vec<(MaterialId, f32)>,
}

impl Controls {
    pub fn new(reader: &Reader, keys: &MoverKeys, mover: MoverId, world: &World) -> Result<Option<Self>> {
        let car = keys.drive().map(|drive| Car::new(reader, drive, keys, world)).transpose()?;
        ensure!(
            car.is_none() || keys.walk.is_none() && keys.route.is_none(),
            "a mover that drives has no `walk` or `route`"
        );
        let keys = keys.keys.as_ref().map(|KeyKeys { left, right, up, down, jump }| {
            let all = [(left, Key::Left), (right, Key::Right), (up, Key::Up), (down, Key::Down), (jump, Key::Space)];
            all.into_iter().flat_map(|(own, standard)| own.0.iter().map(move |key| (key.0, standard))).collect()
        });
        Ok((car.is_some() || keys.is_some()).then_some(Self { mover, keys, car }))
    }
}

/// Steers every player and car by one tick's input.
pub(super) fn steer(world: &mut World, all: &[Controls], input: &Input) -> Result<()> {
    let players: Vec<MoverId> = world.players().map(|player| player.id()).collect();
    for id in players.into_iter().filter(|&id| all.iter().all(|controls| controls.mover != id)) {
        world.mover_mut(id)?.steer(input);
    }
    for Controls { mover, keys, car } in all {
        let input = keys.as_ref().map_or(*input, |keys| input.remapped(keys));
        match (car, world.mover_mut(*mover)) {
            (_, Err(_)) => {}
            (Some(car), Ok(_)) => car.drive(world, *mover, input.arrows())?,
            (None, Ok(mut player)) => player.steer(&input),
        }
    }
    Ok(())
}

impl Car {
    /// The share of its speed that it loses in a tick when it coasts, and of any excess over its top speed.
    const COASTING: f32 = 0.015;
    const BRAKING: f32 = 0.12;

    fn new(reader: &Reader, drive: &DriveKeys, keys: &MoverKeys, world: &World) -> Result<Self> {
        let top_speed = keys.speed.map_or(4.0, |speed| speed.0);
        let slow = drive.slow.iter().map(|(name, share): (&Spanned<String>, _)| {
            let known = || world.materials().map(|(_, material)| material.name.as_str());
            let fault = || reader.fault(name.span(), unknown("material", name.as_ref(), known()));
            reader.blame(name, limits::check_range("a share of the top speed", share.0, 0.0, 1.0))?;
            Ok((world.find_material(name.as_ref()).ok_or_else(fault)?, share.0))
        });
        let car = Self {
            top_speed,
            acceleration: drive.accelerate.map_or(top_speed / 45.0, |speed| speed.0),
            turn: drive.turn.map_or(4.0, |degrees| degrees.0),
            grip: drive.grip.map_or(0.2, |share| share.0),
            slow: slow.collect::<Result<_>>()?,
        };
        limits::check_range("speed", car.top_speed, 0.0, limits::SPEED)?;
        limits::check_range("accelerate", car.acceleration, 0.0, limits::SPEED)?;
        limits::check_range("turn", car.turn, 0.0, 180.0)?;
        limits::check_range("grip", car.grip, 0.0, 1.0).map(|()| car)
    }

    /// Its heading is the angle of its pose, so a car has no state besides its mover's.
    fn drive(&self, world: &mut World, id: MoverId, arrows: Vec2) -> Result<()> {
        let ground = world.material_at(world.mover(id)?.bounds().center());
        let top_speed =
            self.top_speed * self.slow.iter().find(|&&(slow, _)| Some(slow) == ground).map_or(1.0, |&(_, share)| share);
        let mut car = world.mover_mut(id)?;
        let (arrows, pose) = (if car.has_finished() { Vec2::ZERO } else { arrows }, car.pose());
        // It steers only as it rolls. Pushing against a wall counts, so that it can turn away from one.
        let rolling = (car.velocity().dot(Vec2::from_degrees(pose.degrees)) / (0.25 * self.top_speed).max(0.01)
            - 0.5 * arrows.y)
            .clamp(-1.0, 1.0);
        // Whole degrees let the world keep each pose's pixels.
        let turn = (arrows.x * self.turn * rolling).round();
        if turn != 0.0 {
            car.set_pose(Pose { degrees: (pose.degrees + turn).rem_euclid(360.0), ..pose })?;
        }
        let (ahead, velocity) = (Vec2::from_degrees(car.pose().degrees), car.velocity());
        let (speed, skid) = (velocity.dot(ahead), velocity.dot(ahead.perpendicular()) * (1.0 - self.grip));
        let wanted =
            if arrows.y == 0.0 { speed * (1.0 - Self::COASTING) } else { speed - arrows.y * self.acceleration };
        let allowed = |speed: f32| speed.clamp(-top_speed / 2.0, top_speed);
        let speed = allowed(wanted) + (speed - allowed(speed)) * (1.0 - Self::BRAKING);
        let velocity = ahead * speed + ahead.perpendicular() * skid;
        car.set_velocity(if arrows.y == 0.0 && velocity.length() < 0.02 {
            Vec2::ZERO
        } else {
            limits::limited(velocity)
        })
    }
}
