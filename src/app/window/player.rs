//! Playing in real time: the clock, pausing, stepping, restarting and reloading.

use std::time::{Duration, Instant};

use super::controls::Buttons;
use super::reload::Watch;
use super::timeline::Timeline;
use crate::app::{Game, Run, Session, note};
use crate::base::{Point, Result};
use crate::sound::Sound;

/// How far the clock may fall behind before the lost time is given up.
const MOST_BEHIND: Duration = Duration::from_millis(250);
/// How long ticks may run before the window gets a turn.
const SLICE: Duration = Duration::from_millis(25);
/// The speed is a power of two, up to this either way.
const MOST_DOUBLINGS: i32 = 6;

pub(super) struct Player<'a, G> {
    pub session: Session<'a, G>,
    pub timeline: Timeline<G>,
    pub buttons: Buttons,
    /// The pointer, in the view's pixels.
    pub mouse: Point,
    pub paused: bool,
    doublings: i32,
    due: Instant,
    watch: Watch,
    /// Whether the last reload failed. The file at fault may be one that is not being watched.
    broken: bool,
    #[cfg(feature = "sound")]
    speaker: super::speaker::Speaker,
    /// What to tell the user at the first sound, unless the game's notes have.
    caveat: Option<&'static str>,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
}

impl<'a, G: Game> Player<'a, G> {
    pub fn new(session: Session<'a, G>, run: Run<G>) -> Self {
        Self {
            session,
            watch: Watch::new(run.game.files()),
            #[cfg(feature = "sound")]
            speaker: Default::default(),
            caveat: Sound::UNPLAYABLE.filter(|caveat| !run.game.notes().iter().any(|said| said == caveat)),
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepads::Gamepads::new(),
            timeline: Timeline::new(run),
            buttons: Buttons::default(),
            mouse: Point::ZERO,
            paused: false,
            doublings: 0,
            due: Instant::now(),
            broken: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.timeline.run.quit_status().is_some()
            || self.session.is_cut_short()
            || self.session.length.is_some_and(|length| self.timeline.run.ticks() >= length)
    }

    fn interval(&self) -> Duration {
        let rate =
            self.timeline.run.game.tick_rate().clamp(0.01, crate::base::limits::TICK_RATE) * 2_f64.powi(self.doublings);
        Duration::try_from_secs_f64(1.0 / rate).unwrap_or(MOST_BEHIND)
    }

    /// Gives the picture that is up a whole tick before the next.
    pub fn reset_clock(&mut self) {
        self.due = Instant::now() + self.interval();
    }

    pub fn change_speed(&mut self, doublings: i32) {
        self.doublings = (self.doublings + doublings).clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS);
        self.reset_clock();
    }

    /// When the next tick is due, unless it is waiting for the user or for stdout's reader.
    pub fn next_tick(&self) -> Option<Instant> {
        (!self.paused && !self.session.outputs.stdout.is_behind()).then_some(self.due)
    }

    /// Runs the ticks that are due, and says whether there were any.
    pub fn catch_up(&mut self) -> Result<bool> {
        let (start, before) = (Instant::now(), self.timeline.run.ticks());
        self.due = self.due.max(start.checked_sub(MOST_BEHIND).unwrap_or(start));
        while self.next_tick().is_some_and(|due| due <= start) && !self.is_over() && start.elapsed() < SLICE {
            self.due += self.interval();
            self.step()?;
        }
        self.session.outputs.stdout.flush();
        Ok(self.timeline.run.ticks() != before)
    }

    /// Runs one tick. One that was stepped back over runs as it did, without being printed again,
    /// until the user presses something and so takes the game somewhere new.
    pub fn step(&mut self) -> Result<()> {
        #[cfg(feature = "gamepad")]
        self.buttons.tap(self.gamepads.keys());
        let run = &self.timeline.run;
        let input = match &self.session.script {
            Some(script) => script.input_after(run.input(), run.ticks()),
            None => self.buttons.take_input(run.input(), self.mouse),
        };
        let takes_over = self.session.script.is_none() && input.keys().any(|key| key != crate::world::Key::Shift);
        if self.timeline.is_in_the_past() && !takes_over {
            return self.timeline.repeat();
        }
        self.timeline.advance(input)?;
        let sounds = self.timeline.run.sounds();
        #[cfg(feature = "sound")]
        sounds.iter().for_each(|sound| self.speaker.play(sound));
        self.caveat.take_if(|_| !sounds.is_empty()).into_iter().for_each(|caveat| note(format_args!("{caveat}")));
        self.session.outputs.ticked(&self.timeline.run)
    }

    /// What to tell the user of the clock, if it is not simply running.
    pub fn status(&self) -> String {
        let ticks = self.timeline.run.ticks();
        match self.doublings {
            _ if self.paused => format!("paused at tick {ticks}"),
            _ if self.timeline.is_in_the_past() => format!("repeating tick {ticks}"),
            0 => String::new(),
            ..0 => format!("speed 1/{}", 1 << -self.doublings),
            _ => format!("speed ×{}", 1 << self.doublings),
        }
    }

    /// Sets the game up again from its files. If that fails, the game goes on as it was.
    pub fn restart(&mut self, keep_place: bool) -> Result<()> {
        let old = &self.timeline.run;
        let started = Run::start(old.seed, &self.session.app.setup);
        self.broken = started.is_err();
        let mut run = started?;
        // A replay begins at the beginning, so with one there is no place to keep.
        if keep_place && self.session.script.is_none() && !self.session.outputs.saves_input() {
            run.game.resume(&old.game);
        }
        self.session.outputs.restarted(&run);
        if run.game.files() != old.game.files() {
            self.watch = Watch::new(run.game.files());
        }
        self.timeline = Timeline::new(run);
        self.reset_clock();
        Ok(())
    }

    /// Reloads if a file was saved, or now and then while the last reload stands failed.
    pub fn reload(&mut self, retry: bool) -> Option<Result<()>> {
        let saved = self.watch.was_saved();
        let outcome = (saved || self.broken && retry).then(|| self.restart(true))?;
        match &outcome {
            Ok(()) => note(format_args!("reloaded")),
            Err(error) if saved => note(format_args!("cannot reload: {error}")),
            Err(_) => {}
        }
        Some(outcome)
    }
}
