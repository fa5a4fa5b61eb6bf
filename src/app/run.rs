//! A game in progress.

use std::path::PathBuf;

use super::game::Requests;
use super::marks::Marks;
use super::{Game, Replay, Tick};
use crate::base::{Random, Result, limits};
use crate::probe::Strip;
use crate::raster::Canvas;
use crate::sound::Sound;
use crate::world::{Event, Input, MoverId};

/// A game with its clock and its randomness, driven by hand. This is the way to test one.
///
/// ```
/// use pixelprobe::{Mover, Rect, Run, World};
///
/// let mut run = Run::start(0, |_| {
///     let mut world = World::new((64, 64))?;
///     world.spawn(Mover::new(Rect::new((0, 0), (4, 4))).velocity((1, 0)))?;
///     Ok(world)
/// })?;
/// run.wait(10)?;
/// assert_eq!(run.game().movers().next().unwrap().position().x, 10);
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone)]
pub struct Run<G> {
    pub(super) game: G,
    pub(super) seed: u64,
    pub(super) marks: Marks,
    random: Random,
    ticks: u64,
    input: Input,
    pub(super) requests: Requests,
    /// Whether the last update ticked the world. If not, the world's events are old ones.
    world_ticked: bool,
}

impl<G: std::fmt::Debug> std::fmt::Debug for Run<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Run")
            .field("game", &self.game)
            .field("seed", &self.seed)
            .field("ticks", &self.ticks)
            .finish_non_exhaustive()
    }
}

impl<G: Game> Run<G> {
    /// Makes the game from `seed`, as [`App`](super::App) does.
    pub fn start(seed: u64, setup: impl FnOnce(&mut Random) -> Result<G>) -> Result<Self> {
        let mut random = Random::new(seed);
        let game = setup(&mut random)?;
        limits::check_tick_rate(game.tick_rate())?;
        Ok(Self {
            game,
            seed,
            marks: Marks::default(),
            random,
            ticks: 0,
            input: Input::default(),
            requests: Requests::default(),
            world_ticked: false,
        })
    }

    /// Makes the game from a replay's seed, and plays all its input.
    ///
    /// # Errors
    /// If the game does not start as the recorded one did.
    pub fn replay(replay: &Replay, setup: impl FnOnce(&mut Random) -> Result<G>) -> Result<Self> {
        let mut run = Self::start(replay.seed(), setup)?;
        replay.check_fits(run.game.world())?;
        (0..replay.ticks()).try_for_each(|_| run.tick_from(replay))?;
        Ok(run)
    }

    /// Runs one tick. Make its input from the last one's with [`Input::next`].
    pub fn tick(&mut self, input: Input) -> Result<()> {
        let before = self.game.world().ticks();
        self.requests = Requests::default();
        self.game.update(&mut Tick {
            number: self.ticks,
            input,
            random: &mut self.random,
            requests: &mut self.requests,
        })?;
        let after = self.game.world().ticks();
        (self.ticks, self.input, self.world_ticked) = (self.ticks + 1, input, after != before);
        let events = if self.world_ticked { self.game.world().events() } else { &[] };
        self.marks.update(self.game.world(), events, self.ticks);
        Ok(())
    }

    /// Runs one tick with the input that a replay has for it.
    pub fn tick_from(&mut self, replay: &Replay) -> Result<()> {
        self.tick(replay.input_after(self.input, self.ticks))
    }

    /// Runs so many ticks with no key down.
    pub fn wait(&mut self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| self.tick(self.input.next([], self.input.mouse())))
    }

    /// The game as it stands.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game, to change it between ticks. A replay knows nothing of such a change.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The last tick's input.
    pub fn input(&self) -> Input {
        self.input
    }

    /// What the game [said](Tick::say) in the last tick.
    pub fn messages(&self) -> &[String] {
        &self.requests.messages
    }

    /// What it asked to [play](Tick::play) then. A `Run` plays nothing.
    pub fn sounds(&self) -> &[Sound] {
        &self.requests.sounds
    }

    /// The files that it asked to [write](Tick::write_file) then. A `Run` writes nothing.
    pub fn files_to_write(&self) -> &[(PathBuf, Vec<u8>)] {
        &self.requests.files
    }

    /// The status with which it asked to [quit](Tick::quit) then.
    pub fn quit_status(&self) -> Option<u8> {
        self.requests.quit
    }

    /// The events of the last tick, which are none if the game did not tick its world.
    pub fn events(&self) -> &[Event] {
        if self.world_ticked { self.game.world().events() } else { &[] }
    }

    pub(super) fn strips(&self) -> &[(MoverId, Strip)] {
        if self.world_ticked { self.game.world().strips() } else { &[] }
    }

    /// The view as it stands, with the game's own looks and without inspector marks.
    pub fn picture(&self) -> Result<Canvas<'static>> {
        let mut view = Canvas::new(self.game.world().view().size())?;
        self.game.world().render(&mut view);
        self.game.draw(&mut view);
        Ok(view)
    }
}
