//! Playing in real time, as a window and a page both do: the clock, the input, pausing and stepping.

pub(super) mod buttons;
#[cfg(feature = "gamepad")]
mod gamepads;
pub(super) mod inspector;
mod panels;
pub(super) mod timeline;

use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
use std::time::Instant;

use buttons::Buttons;
use timeline::Timeline;
#[cfg(target_family = "wasm")]
use web_time::Instant;

use super::{Game, Replay, Run};
use crate::base::{Point, Result};
use crate::world::Key;

/// How far the clock may fall behind before the lost time is given up.
const MOST_BEHIND: Duration = Duration::from_millis(250);
/// How long ticks may run before the window gets a turn.
const SLICE: Duration = Duration::from_millis(25);
/// The speed is a power of two, up to this either way.
const MOST_DOUBLINGS: i32 = 6;

/// Where the ticks go.
pub(super) trait Outlet<G> {
    /// Whether it wants another tick of this run now.
    fn is_ready(&self, run: &Run<G>) -> bool;

    /// Takes in a tick that has run for the first time.
    fn ticked(&mut self, run: &Run<G>) -> Result<()>;
}

pub(super) struct LiveRun<G> {
    pub timeline: Timeline<G>,
    pub buttons: Buttons,
    /// The pointer, in the view's pixels.
    pub mouse: Point,
    pub paused: bool,
    /// When the next tick is to run.
    pub due: Instant,
    /// The input that takes the place of the user's.
    script: Option<Replay>,
    doublings: i32,
    #[cfg(feature = "gamepad")]
    gamepads: gamepads::Gamepads,
}

impl<G: Game> LiveRun<G> {
    pub fn new(run: Run<G>, script: Option<Replay>) -> Self {
        Self {
            timeline: Timeline::new(run),
            buttons: Buttons::default(),
            mouse: Point::ZERO,
            paused: false,
            due: Instant::now(),
            script,
            doublings: 0,
            #[cfg(feature = "gamepad")]
            gamepads: gamepads::Gamepads::new(),
        }
    }

    /// Goes on with another run, which cannot be stepped back from.
    pub fn switch_to(&mut self, run: Run<G>) {
        self.timeline = Timeline::new(run);
        self.reset_clock();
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

    /// Runs the ticks that are due, and says whether there were any.
    pub fn catch_up(&mut self, outlet: &mut impl Outlet<G>) -> Result<bool> {
        let (start, before) = (Instant::now(), self.timeline.run.ticks());
        self.due = self.due.max(start.checked_sub(MOST_BEHIND).unwrap_or(self.due));
        while !self.paused && self.due <= start && outlet.is_ready(&self.timeline.run) && start.elapsed() < SLICE {
            self.due += self.interval();
            self.step(outlet)?;
        }
        Ok(self.timeline.run.ticks() != before)
    }

    /// Runs one tick. One that was stepped back over runs as it did, without being printed again,
    /// until the user presses something and so takes the game somewhere new.
    pub fn step(&mut self, outlet: &mut impl Outlet<G>) -> Result<()> {
        #[cfg(feature = "gamepad")]
        self.buttons.tap(self.gamepads.keys());
        let run = &self.timeline.run;
        let input = match &self.script {
            Some(script) => script.input_after(run.input(), run.ticks()),
            None => self.buttons.take_input(run.input(), self.mouse),
        };
        let takes_over = self.script.is_none() && input.keys().any(|key| key != Key::Shift);
        if self.timeline.is_in_the_past() && !takes_over {
            return self.timeline.repeat();
        }
        self.timeline.advance(input)?;
        outlet.ticked(&self.timeline.run)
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
}
