//! An endless runner whose floor exists only as pixels, drawn anew in every tick.

use std::collections::VecDeque;

use pixelprobe::{Canvas, Color, Game, Key, MoverId, Random, Rect, Result, Scene, Text, Tick, World};

use super::{FromScene, required};

const TILE_WIDTH: i32 = 700;
const FIRST_HEIGHT: i32 = 140;
const HEIGHTS: std::ops::Range<i32> = 20..260;
const SCROLL: i32 = 5;
const FALL: i32 = 10;
/// At the speed of a fall, this clears the highest step that there can be.
const JUMP_TICKS: u32 = 26;

#[derive(Clone)]
pub struct Runner {
    /// The world as it was at the start, for restarting.
    fresh: World,
    world: World,
    player: MoverId,
    /// The heights of the tiles in view, and the left edge of the first.
    heights: VecDeque<i32>,
    left: i32,
    rising: u32,
    distance: u64,
    over: bool,
}

impl FromScene for Runner {
    fn from_scene(scene: Scene, _: &mut Random) -> Result<Self> {
        Self::new(scene.world)
    }
}

impl Runner {
    fn new(world: World) -> Result<Self> {
        let player = required(world.find_mover("player"), "player")?;
        Ok(Self {
            fresh: world.clone(),
            world,
            player,
            heights: [FIRST_HEIGHT].into(),
            left: 0,
            rising: 0,
            distance: 0,
            over: false,
        })
    }

    fn scroll(&mut self, pixels: i32, random: &mut Random) {
        (self.left, self.distance) = (self.left - pixels, self.distance + pixels as u64);
        if self.left <= -TILE_WIDTH {
            self.heights.pop_front();
            self.left += TILE_WIDTH;
        }
        while self.heights.len() < 3 {
            self.heights.push_back(random.int(HEIGHTS));
        }
        let (bottom, tiles) =
            (self.world.bounds().bottom, self.heights.iter().zip((self.left..).step_by(TILE_WIDTH as usize)));
        self.world.batch(|batch| {
            batch.clear(Color::TRANSPARENT);
            tiles.clone().for_each(|(&height, left)| {
                batch.draw(Rect::new((left, bottom - height), (TILE_WIDTH, height)), Color::BLUE)
            });
        });
    }
}

impl Game for Runner {
    fn world(&self) -> &World {
        &self.world
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        if self.over {
            if [Key::R, Key::Enter, Key::Space].iter().any(|&key| tick.input.pressed(key)) {
                *self = Self::new(self.fresh.clone())?;
            }
            return Ok(());
        }
        // The floor going left is the player going right, so a sweep says how far it can go.
        let player = self.world.mover(self.player)?;
        let sweep = self.world.probe_as(self.player)?.sweep(&player.silhouette(), (SCROLL, 0));
        if tick.input.pressed(Key::Space) && !player.ground().is_empty() {
            self.rising = JUMP_TICKS;
        }
        self.scroll(SCROLL - sweep.remaining.x, tick.random);
        if sweep.hit.is_some() {
            self.over = true;
            tick.say(format!("game over at distance {}", self.distance));
        }

        let speed = if self.over {
            0
        } else if self.rising > 0 {
            -FALL
        } else {
            FALL
        };
        self.rising = self.rising.saturating_sub(1);
        self.world.mover_mut(self.player)?.set_velocity((0, speed))?;
        self.world.tick();
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        view.draw(Text::new((12, 10), format!("distance {}", self.distance)).scale(2), Color::WHITE);
        if self.over {
            view.draw(Text::new((0, 0), "Game over").scale(5).centered((320, 110)), Color::WHITE);
            view.draw(Text::new((0, 0), "Space restarts").scale(2).centered((320, 160)), Color::WHITE);
        }
    }

    fn is_idle(&self) -> bool {
        self.over
    }

    fn notes(&self) -> Vec<String> {
        vec!["Space jumps".into()]
    }
}
