//! Flippers are platforms that the game turns, and the table is a picture.

use pixelprobe::*;

use super::{FromScene, required};

/// A flipper's angles below the level at rest and when raised, and how far it turns in a tick, in degrees.
const LOWERED: f32 = 28.0;
const RAISED: f32 = -28.0;
const SWING: f32 = 9.0;
const LAUNCH: std::ops::Range<f32> = 10.6..12.4;
/// Bumpers make energy, so the ball needs a limit. They also kick even a slow ball away.
const FASTEST: f32 = 13.0;
const KICK: f32 = 4.0;
const FLASH_TICKS: u64 = 12;

#[derive(Clone)]
pub struct Pinball {
    world: World,
    ball: MoverId,
    /// Where the ball waits for its launch.
    plunger: Point,
    flippers: [Flipper; 2],
    /// Each with the tick at which it began.
    flashes: Vec<(Point, u64)>,
    score: u32,
    best: u32,
    has_player: bool,
}

#[derive(Clone)]
struct Flipper {
    id: MoverId,
    points: Side,
    keys: [Key; 2],
    degrees: f32,
}

impl FromScene for Pinball {
    fn from_scene(Scene { world, .. }: Scene, _: &mut Random) -> Result<Self> {
        let find = |name| required(world.find_mover(name), name);
        let (ball, left, right) = (find("ball")?, find("left")?, find("right")?);
        let flippers = [(left, Side::Right, [Key::Left, Key::A]), (right, Side::Left, [Key::Right, Key::D])]
            .map(|(id, points, keys)| Flipper { id, points, keys, degrees: LOWERED });
        let plunger = world.mover(ball)?.position();
        Ok(Self { world, ball, plunger, flippers, flashes: Vec::new(), score: 0, best: 0, has_player: false })
    }
}

impl Flipper {
    fn swing(&mut self, world: &mut World, is_up: bool) -> Result<()> {
        let degrees = (self.degrees + if is_up { -SWING } else { SWING }).clamp(RAISED, LOWERED);
        let pose = Pose::turned(if self.points == Side::Right { degrees } else { 180.0 - degrees });
        if world.mover_mut(self.id)?.set_pose(pose)? {
            self.degrees = degrees;
        }
        Ok(())
    }

    /// Whether a good player would flip now, or is in the middle of doing so.
    fn is_worth_raising(&self, world: &World, ball: MoverRef) -> Result<bool> {
        let next = Vec2::from(ball.bounds().center() - world.mover(self.id)?.bounds().center()) + ball.velocity() * 2.0;
        let is_in_reach = (24.0..60.0).contains(&next.dot(self.points.into())) && (-14.0..30.0).contains(&next.y);
        Ok(is_in_reach && self.degrees > RAISED || ball.velocity().y < -3.0 && self.degrees < LOWERED)
    }
}

impl Pinball {
    fn score_events(&mut self, tick: &mut Tick) -> Result<()> {
        for event in self.world.events().to_vec() {
            match event {
                Event::Hit { with: with @ Thing::Material(_), at, normal, .. } => {
                    let points = match &*self.world.name(with).to_string() {
                        "bumper" => 100,
                        "sling" => 10,
                        _ => continue,
                    };
                    self.score += points;
                    self.flashes.push((at, self.world.ticks()));
                    let mut ball = self.world.mover_mut(self.ball)?;
                    let lacking = (KICK - ball.velocity().dot(normal)).max(0.0);
                    ball.set_velocity(ball.velocity() + normal * lacking)?;
                }
                Event::Respawn { .. } => {
                    tick.say(format!("ball lost with {} points", self.score));
                    self.best = self.best.max(std::mem::take(&mut self.score));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Game for Pinball {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.has_player |= tick.input.keys().next().is_some();
        for flipper in &mut self.flippers {
            let is_up = if self.has_player {
                flipper.keys.iter().any(|&key| tick.input.held(key))
            } else {
                flipper.is_worth_raising(&self.world, self.world.mover(self.ball)?)?
            };
            flipper.swing(&mut self.world, is_up)?;
        }
        let mut ball = self.world.mover_mut(self.ball)?;
        let is_ready = ball.position().y == self.plunger.y && (ball.position().x - self.plunger.x).abs() < 10;
        let launches = if self.has_player { tick.input.held(Key::Space) } else { tick.number % 30 == 29 };
        let launch = (is_ready && launches).then(|| Vec2::new(0.0, -tick.random.float(LAUNCH)));
        ball.set_velocity(launch.unwrap_or(ball.velocity().clamp_length(FASTEST)))?;

        self.world.tick();
        self.flashes.retain(|&(_, when)| self.world.ticks() < when + FLASH_TICKS);
        self.score_events(tick)
    }

    fn draw(&self, view: &mut Canvas) {
        for &(at, when) in &self.flashes {
            let age = (self.world.ticks() - when) as f32 / FLASH_TICKS as f32;
            view.draw(Circle::new(at, 8.0 + 18.0 * age), Color::hex(0xFFF2B0).with_alpha((200.0 * (1.0 - age)) as u8));
        }
        view.draw(Text::new((10, 6), self.score.to_string()).scale(3), Color::hex(0xFFC040));
        view.draw(Text::new((280, 10), format!("best {}", self.best)), Color::hex(0x5FD6FF));
    }

    fn notes(&self) -> Vec<String> {
        vec!["Left and Right flip, Space launches".into()]
    }
}
