//! What a game is.

use std::path::PathBuf;

use crate::base::{Random, Result};
use crate::raster::Canvas;
use crate::scene::Scene;
use crate::scene::texts::{draw_banner, draw_status, usual_scale};
use crate::sound::Sound;
use crate::world::{Input, World};

/// A game: all its state, and how that changes in a tick.
///
/// It must depend on nothing but itself and the [`Tick`]. Then a clone is a checkpoint, and the
/// seed and the inputs are a replay. A [`World`] and a [`Scene`] are games as they are.
pub trait Game: Clone {
    /// The world that is shown, and whose events are printed.
    fn world(&self) -> &World;

    /// The same world, if the user of a tool such as the playground may paint on it.
    fn world_mut(&mut self) -> Option<&mut World> {
        None
    }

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

    /// Numbers for the last line of the readouts, such as the score.
    fn report(&self) -> Vec<(String, i64)> {
        Vec::new()
    }

    /// Lines for the inspector's panel.
    fn inspect(&self) -> Vec<String> {
        Vec::new()
    }
}

/// All that [`Game::update`] may depend on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tick<'a> {
    /// This tick's number, from 0.
    pub number: u64,
    /// The keyboard, the mouse and the gamepads.
    pub input: Input,
    /// The run's seeded randomness.
    pub random: &'a mut Random,
    pub(super) requests: &'a mut Requests,
}

/// What an update has asked for. It is carried out only the first time that a tick runs, and not on stepping back.
#[derive(Clone, Debug, Default)]
pub(super) struct Requests {
    pub messages: Vec<String>,
    pub sounds: Vec<Sound>,
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub quit: Option<u8>,
}

impl Tick<'_> {
    /// Prints a line among the readouts. Unlike `println!`, it follows `--format`, and is not
    /// repeated when the inspector steps back.
    pub fn say(&mut self, message: impl Into<String>) {
        self.requests.messages.push(message.into());
    }

    /// Plays a sound, if there is a window. Asking for one sound twice in a tick plays it once.
    pub fn play(&mut self, sound: &Sound) {
        if !self.requests.sounds.contains(sound) {
            self.requests.sounds.push(sound.clone());
        }
    }

    /// Writes a file, such as a high score, after this tick: whole or not at all, and not again when the inspector
    /// steps back. If that fails, the run ends with the error.
    pub fn write_file(&mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.requests.files.push((path.into(), contents.into()));
    }

    /// Ends the run after this tick. [`App::main`](super::App::main) exits with the `status`.
    pub fn quit(&mut self, status: u8) {
        self.requests.quit = Some(status);
    }
}

impl Game for World {
    fn world(&self) -> &World {
        self
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(self)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        self.steer(&tick.input);
        self.tick();
        Ok(())
    }

    /// Shows what the players have collected, and when one has finished.
    fn draw(&self, view: &mut Canvas) {
        let collected: u64 = self.players().map(|player| u64::from(player.collected())).sum();
        if collected > 0 {
            draw_status(view, format!("collected {collected}"));
        }
        draw_finish(self, view);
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

fn draw_finish(world: &World, view: &mut Canvas) {
    if world.players().any(|player| player.has_finished()) {
        draw_banner(view, "Finished!", 3 * usual_scale(view.bounds()), None);
    }
}

impl Game for Scene {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        let cues = self.advance(&tick.input)?;
        cues.messages.into_iter().for_each(|message| tick.say(message));
        cues.sounds.iter().for_each(|sound| tick.play(sound));
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        match self.ending() {
            Some(_) => {}
            None if self.play.has_words() => draw_finish(&self.world, view),
            None => Game::draw(&self.world, view),
        }
        self.play.draw(view);
    }

    fn tick_rate(&self) -> f64 {
        self.tick_rate
    }

    fn is_idle(&self) -> bool {
        self.play.is_idle(&self.world)
    }

    fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn resume(&mut self, before: &Self) {
        if self.carry_over(before) {
            self.world.resume(&before.world);
        }
    }

    fn notes(&self) -> Vec<String> {
        let unplayable = Sound::UNPLAYABLE.filter(|_| self.play.has_sounds());
        self.assumptions.iter().cloned().chain(unplayable.map(String::from)).collect()
    }

    fn report(&self) -> Vec<(String, i64)> {
        self.counters().map(|(name, value)| (name.into(), value)).collect()
    }

    fn inspect(&self) -> Vec<String> {
        self.play.fired().collect()
    }
}
