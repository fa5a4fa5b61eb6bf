//! An endless runner whose rooftops exist only as pixels, drawn anew in every tick.

use std::collections::VecDeque;

use pixelprobe::{Canvas, Color, Game, Key, MoverId, Point, Random, Result, Scene, Sprite, Text, Tick, World};

use super::{FromScene, required};

const TILE_WIDTH: i32 = 700;
const FIRST_HEIGHT: i32 = 140;
const HEIGHTS: std::ops::Range<i32> = 20..260;
const SCROLL: i32 = 5;
/// Under the scene's gravity, this clears the highest step that there can be.
const JUMP: f32 = 21.5;

#[derive(Clone)]
pub struct Runner {
    /// The world as it was at the start, for restarting.
    fresh: World,
    world: World,
    player: MoverId,
    /// The heights of the tiles in view, and the left edge of the first.
    heights: VecDeque<i32>,
    left: i32,
    pictures: Pictures,
    distance: u64,
    best: u64,
    over: bool,
}

#[derive(Clone)]
struct Pictures {
    house: Sprite,
    /// From back to front, each with how many times slower than the roofs it scrolls.
    skylines: [(Sprite, u64); 2],
}

impl FromScene for Runner {
    fn from_scene(scene: Scene, _: &mut Random) -> Result<Self> {
        let house = Sprite::from_bytes(include_bytes!("../../assets/runner/house.png"))?;
        let far = Sprite::from_bytes(include_bytes!("../../assets/runner/far.png"))?;
        let near = Sprite::from_bytes(include_bytes!("../../assets/runner/near.png"))?;
        Self::new(scene.world, Pictures { house, skylines: [(far, 10), (near, 4)] })
    }
}

impl Runner {
    fn new(world: World, pictures: Pictures) -> Result<Self> {
        let player = required(world.find_mover("player"), "player")?;
        Ok(Self {
            fresh: world.clone(),
            world,
            player,
            heights: [FIRST_HEIGHT].into(),
            left: 0,
            pictures,
            distance: 0,
            best: 0,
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
            for (skyline, slowness) in &self.pictures.skylines {
                let size = skyline.size();
                let left = -((self.distance / slowness % size.width as u64) as i32);
                [left, left + size.width].into_iter().for_each(|x| batch.blit(skyline, (x, bottom - size.height)));
            }
            tiles.for_each(|(&height, left)| batch.blit(&self.pictures.house, (left, bottom - height)));
        });
    }
}

impl Game for Runner {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        if self.over {
            if [Key::R, Key::Enter, Key::Space].iter().any(|&key| tick.input.pressed(key)) {
                *self = Self { best: self.best, ..Self::new(self.fresh.clone(), self.pictures.clone())? };
            }
            return Ok(());
        }
        // The floor going left is the player going right, so a sweep says how far it can go.
        let player = self.world.mover(self.player)?;
        let sweep = self.world.probe_as(self.player)?.sweep(&player.silhouette(), (SCROLL, 0));
        if tick.input.pressed(Key::Space) && !player.ground().is_empty() {
            self.world.mover_mut(self.player)?.set_velocity((0.0, -JUMP))?;
        }
        self.scroll(SCROLL - sweep.remaining.x, tick.random);
        if sweep.hit.is_some() {
            (self.over, self.best) = (true, self.best.max(self.distance));
            tick.say(format!("game over at distance {}", self.distance));
        }
        self.world.tick();
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        let mut label = |text: Text| {
            view.draw(text.clone().centered(text.bounds().center() + Point::new(2, 2)), Color::hex(0x181430));
            view.draw(text, Color::hex(0xFFE9B8));
        };
        label(Text::new((12, 10), format!("distance {}", self.distance)).scale(2));
        if self.over {
            label(Text::new((0, 0), "Game over").scale(5).centered((320, 110)));
            label(Text::new((0, 0), format!("best {}. Space restarts", self.best)).scale(2).centered((320, 160)));
        }
    }

    fn is_idle(&self) -> bool {
        self.over
    }

    fn notes(&self) -> Vec<String> {
        vec!["Space jumps".into()]
    }
}
