//! A run in a window: where its ticks go, and restarting and reloading it.

use std::time::Instant;

use super::reload::Watch;
use crate::app::live::{LiveRun, Outlet};
use crate::app::native::{Session, note};
use crate::app::{Game, Run};
use crate::base::Result;
use crate::sound::Sound;

pub(super) struct Player<'a, G> {
    pub live: LiveRun<G>,
    pub outlet: Desktop<'a, G>,
    watch: Watch,
    /// Whether the last reload failed. The file at fault may be one that is not being watched.
    broken: bool,
}

/// Stdout, the output files and the speaker.
pub(super) struct Desktop<'a, G> {
    pub session: Session<'a, G>,
    #[cfg(feature = "sound")]
    speaker: super::speaker::Speaker,
    /// What to tell the user at the first sound, unless the game's notes have.
    caveat: Option<&'static str>,
}

impl<G: Game> Desktop<'_, G> {
    fn is_over(&self, run: &Run<G>) -> bool {
        run.quit_status().is_some()
            || self.session.is_cut_short()
            || self.session.length.is_some_and(|length| run.ticks() >= length)
    }
}

impl<G: Game> Outlet<G> for Desktop<'_, G> {
    fn is_ready(&self, run: &Run<G>) -> bool {
        !self.is_over(run) && !self.session.outputs.stdout.is_behind()
    }

    fn ticked(&mut self, run: &Run<G>) -> Result<()> {
        #[cfg(feature = "sound")]
        run.sounds().iter().for_each(|sound| self.speaker.play(sound));
        self.caveat.take_if(|_| !run.sounds().is_empty()).into_iter().for_each(|caveat| note(format_args!("{caveat}")));
        self.session.outputs.ticked(run)
    }
}

impl<'a, G: Game> Player<'a, G> {
    pub fn new(session: Session<'a, G>, run: Run<G>) -> Self {
        let (watch, script) = (Watch::new(run.game.files()), session.script.clone());
        let outlet = Desktop {
            session,
            #[cfg(feature = "sound")]
            speaker: Default::default(),
            caveat: Sound::UNPLAYABLE.filter(|caveat| !run.game.notes().iter().any(|said| said == caveat)),
        };
        Self { live: LiveRun::new(run, script), outlet, watch, broken: false }
    }

    pub fn is_over(&self) -> bool {
        self.outlet.is_over(&self.live.timeline.run)
    }

    /// When the next tick is due, unless it is waiting for the user or for stdout's reader.
    pub fn next_tick(&self) -> Option<Instant> {
        (!self.live.paused && !self.outlet.session.outputs.stdout.is_behind()).then_some(self.live.due)
    }

    /// Runs the ticks that are due, and says whether there were any.
    pub fn catch_up(&mut self) -> Result<bool> {
        let has_ticked = self.live.catch_up(&mut self.outlet)?;
        self.outlet.session.outputs.stdout.flush();
        Ok(has_ticked)
    }

    pub fn step(&mut self) -> Result<()> {
        if self.is_over() { Ok(()) } else { self.live.step(&mut self.outlet) }
    }

    /// Sets the game up again from its files. If that fails, the game goes on as it was.
    pub fn restart(&mut self, keep_place: bool) -> Result<()> {
        let (old, session) = (&self.live.timeline.run, &mut self.outlet.session);
        let started = Run::start(old.seed, &session.app.setup);
        self.broken = started.is_err();
        let mut run = started?;
        // A replay begins at the beginning, so with one there is no place to keep.
        if keep_place && session.script.is_none() && !session.outputs.saves_input() {
            run.game.resume(&old.game);
        }
        session.outputs.restarted(&run);
        if run.game.files() != old.game.files() {
            self.watch = Watch::new(run.game.files());
        }
        self.live.switch_to(run);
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
