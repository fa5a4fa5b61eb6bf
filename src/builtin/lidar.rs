//! Cars that know the track only through their rays.

use pixelprobe::*;

use super::FromScene;

const RAYS: usize = 15;
const SPREAD: f32 = 170.0;
const REACH: f32 = 110.0;
/// The fastest turn, in degrees a tick.
const STEERING: f32 = 5.0;
/// The line that ends a lap.
const FINISH: Rect = Rect { left: 470, top: 420, right: 476, bottom: 540 };

#[derive(Clone)]
pub struct Lidar {
    world: World,
    cars: Vec<Car>,
}

#[derive(Clone)]
struct Car {
    id: MoverId,
    heading: f32,
    top_speed: f32,
    laps: u32,
    /// Where each ray ended, and whether on something.
    sight: Vec<(Point, bool)>,
}

impl FromScene for Lidar {
    fn from_scene(Scene { world, .. }: Scene, random: &mut Random) -> Result<Self> {
        let car = |mover: MoverRef| Car {
            id: mover.id(),
            heading: 0.0,
            top_speed: random.float(2.2..3.0),
            laps: 0,
            sight: Vec::new(),
        };
        Ok(Self { cars: world.movers().map(car).collect(), world })
    }
}

impl Car {
    fn drive(&mut self, world: &mut World) -> Result<()> {
        let (eye, ahead) = (world.mover(self.id)?.bounds().center(), Vec2::from_degrees(self.heading));
        let rays: Vec<Ray> = Ray::new(eye, ahead).reach(REACH).fan(RAYS, SPREAD).collect();
        let hits = world.probe_as(self.id)?.cast_all(&rays);
        let ranges: Vec<f32> = hits.iter().map(|hit| hit.map_or(REACH, |hit| hit.distance)).collect();
        self.sight = rays
            .iter()
            .zip(&hits)
            .map(|(ray, hit)| (hit.map_or(eye + (ray.direction * REACH).round(), |hit| hit.at), hit.is_some()))
            .collect();

        // It steers to the side with more room, and slows down when there is little ahead.
        let room = |side: &[f32]| side.iter().map(|range| range.sqrt()).sum::<f32>();
        let (left, right) = (room(&ranges[..RAYS / 2]), room(&ranges[RAYS / 2 + 1..]));
        let turn = (24.0 * (right - left) / (right + left + 1.0)).clamp(-STEERING, STEERING);
        let clear = ranges[RAYS / 2 - 1..=RAYS / 2 + 1].iter().copied().fold(REACH, f32::min);
        let heading = (self.heading + turn).rem_euclid(360.0);
        let mut mover = world.mover_mut(self.id)?;
        if mover.set_pose(Pose::turned(heading.round()))? {
            self.heading = heading;
        }
        mover.set_velocity(Vec2::from_degrees(self.heading) * (self.top_speed * (clear / 55.0).clamp(0.15, 1.0)))
    }
}

impl Game for Lidar {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.cars.iter_mut().try_for_each(|car| car.drive(&mut self.world))?;
        let on_line =
            |world: &World, car: &Car| world.mover(car.id).is_ok_and(|mover| FINISH.contains(mover.bounds().center()));
        let before: Vec<bool> = self.cars.iter().map(|car| on_line(&self.world, car)).collect();
        self.world.tick();
        for (car, was_on_line) in self.cars.iter_mut().zip(before) {
            if on_line(&self.world, car) && !was_on_line {
                car.laps += 1;
                tick.say(format!("{} starts lap {}", self.world.name(car.id), car.laps));
            }
        }
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        view.batch(|batch| {
            for (car, mover) in self.cars.iter().zip(self.world.movers()) {
                let eye = mover.bounds().center();
                for &(end, hit) in &car.sight {
                    batch.draw(
                        Line::new(eye + (Vec2::from(end - eye).normalized() * 10.0).round(), end),
                        mover.color().with_alpha(80),
                    );
                    if hit {
                        batch.draw(Circle::new(end, 2.0), mover.color());
                    }
                }
            }
        });
    }
}
