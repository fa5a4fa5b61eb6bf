//! What a game is.

use std::path::PathBuf;

use crate::base::{Random, Rect, Result};
use crate::color::Color;
use crate::raster::Canvas;
use crate::scene::Scene;
use crate::shape::Text;
use crate::world::{Input, World};

/// A game: all its state, and how that changes in a tick.
///
/// It must depend on nothing but itself and the [`Tick`]. Then a clone is a checkpoint, and the
/// seed and the inputs are a replay. A [`World`] and a [`Scene`] are games as they are.
pub trait Game: Clone {
    /// The world that is shown, and whose events are printed.
    fn world(&self) -> &World;

    /// Runs one tick, calling [`World::tick`] at most once. Any drawing that collides happens here.
    fn update(&mut self, tick: &mut Tick) -> Result<()>;

    /// Draws looks, such as a score, over the world's view.
    fn draw(&self, _view: &mut Canvas) {}

    /// Ticks a second in a window or a recording.
    fn tick_rate(&self) -> f64 {
        60.0
    }

    /// Whether nothing more will happen without input, which ends a headless run.
    fn is_idle(&self) -> bool {
        false
    }

    /// The files that it was made from. Saving one reloads the game, and no output may overwrite one.
    fn files(&self) -> &[PathBuf] {
        &[]
    }

    /// Carries over whatever should survive a reload from the game as it was `before`.
    fn resume(&mut self, _before: &Self) {}

    /// Sentences for the user at the start of a run, such as the keys.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// All that [`Game::update`] may depend on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tick<'a> {
    /// This tick's number, from 0.
    pub number: u64,
    /// The keyboard and mouse.
    pub input: Input,
    /// The run's seeded randomness.
    pub random: &'a mut Random,
    pub(super) messages: &'a mut Vec<String>,
}

impl Tick<'_> {
    /// Prints a line among the readouts. Unlike `println!`, it follows `--format`, and is not
    /// repeated when the inspector steps back.
    pub fn say(&mut self, message: impl Into<String>) {
        self.messages.push(message.into());
    }
}

impl Game for World {
    fn world(&self) -> &World {
        self
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.steer(&tick.input);
        self.tick();
        Ok(())
    }

    /// Shows what the players have collected, and when one has finished.
    fn draw(&self, view: &mut Canvas) {
        let (frame, collected) =
            (view.bounds(), self.players().map(|player| u64::from(player.collected())).sum::<u64>());
        let scale = (frame.height() / 270).clamp(1, 8) as u16;
        let mut label = |text: Text| {
            view.draw(text.bounds().grown(2 * i32::from(text.scale)), Color::BLACK.with_alpha(160));
            view.draw(text, Color::WHITE);
        };
        if collected > 0 {
            label(
                Text::new((4 * i32::from(scale), 4 * i32::from(scale)), format!("collected {collected}")).scale(scale),
            );
        }
        if self.players().any(|player| player.has_finished()) {
            label(
                Text::new((0, 0), "Finished!")
                    .scale(3 * scale)
                    .centered(Rect { bottom: frame.bottom / 2, ..frame }.center()),
            );
        }
    }

    fn is_idle(&self) -> bool {
        self.is_at_rest()
    }

    /// Each player goes to where the one of its name was, if that place is free.
    fn resume(&mut self, before: &Self) {
        for old in before.players() {
            let name = before.name(old.id()).to_string();
            let Some(new) = self.players().find(|new| self.name(new.id()).to_string() == name) else { continue };
            let (id, at) = (new.id(), old.position());
            if self.has_room_for(id, at) {
                self.mover_mut(id).and_then(|mut player| player.set_position(at)).ok();
            }
        }
    }
}

impl Game for Scene {
    fn world(&self) -> &World {
        &self.world
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.world.update(tick)
    }

    fn draw(&self, view: &mut Canvas) {
        Game::draw(&self.world, view);
    }

    fn tick_rate(&self) -> f64 {
        self.tick_rate
    }

    fn is_idle(&self) -> bool {
        self.world.is_at_rest()
    }

    fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn resume(&mut self, before: &Self) {
        self.world.resume(&before.world);
    }

    fn notes(&self) -> Vec<String> {
        self.assumptions.clone()
    }
}
