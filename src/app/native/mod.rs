//! A run as a process has it: with flags, stdout, files and signals, in a window or headless.

mod gif;
mod headless;
mod outputs;
mod palette;
mod signals;
mod stdout;
#[cfg(feature = "window")]
mod window;

use outputs::{Ending, Outputs};
use signals::Signals;

use super::{App, Game, Options, Replay, Run};
use crate::base::{Error, Result, limits, parallel};

impl<G: Game> App<'_, G> {
    /// The whole of a `main`: reads the run flags from the command line, and runs.
    #[cfg(feature = "cli")]
    pub fn main(self) -> std::process::ExitCode {
        self.main_with(&clap::Parser::parse())
    }

    /// As [`main`](Self::main), with flags that have been read already. It takes over Ctrl-C, so
    /// that output files are finished, and prints any error. If a signal stops the run short of its
    /// length, the process then dies of that signal.
    #[cfg(feature = "cli")]
    pub fn main_with(self, options: &Options) -> std::process::ExitCode {
        let signals = Signals::default();
        signals.listen();
        match self.run_on_threads(options, signals.clone()) {
            Ok(Ending::Complete) => return std::process::ExitCode::SUCCESS,
            Ok(Ending::Quit(status)) => return status.into(),
            Ok(Ending::Short) => signals.pass_on(),
            Err(error) => note(format_args!("error: {error}")),
        }
        std::process::ExitCode::FAILURE
    }

    /// Runs until the options, the game or the user end it. With a window, call it from the main
    /// thread, and once in a process; where there is no display it runs headless.
    pub fn run(self, options: &Options) -> Result<()> {
        self.run_on_threads(options, Signals::default()).map(drop)
    }

    fn run_on_threads(self, options: &Options, signals: Signals) -> Result<Ending> {
        let Some(threads) = options.threads else { return self.play(options, signals) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build();
        let pool = pool.map_err(|cause| Error::Invalid(format!("cannot start {threads} threads: {cause}")))?;
        parallel::with_pool(pool, || self.play(options, signals))
    }

    fn play(mut self, options: &Options, signals: Signals) -> Result<Ending> {
        self.window.size.map(limits::check_size).transpose()?;
        self.window.is_full_screen |= options.full_screen;
        self.window.hides_inspector |= options.no_inspector;
        let script = options.replay.as_deref().map(Replay::open).transpose()?;
        let run = Run::start(script.as_ref().map_or(options.seed, Replay::seed), &self.setup)?;
        if let (Some(script), Some(path)) = (&script, &options.replay) {
            script.check_fits(run.game().world()).map_err(|cause| Error::content(path, cause))?;
            script.caveat().into_iter().for_each(|caveat| note(format_args!("{}: {caveat}", path.display())));
        }
        run.game().notes().iter().for_each(|sentence| note(format_args!("{}: {sentence}", self.title)));
        let outputs = Outputs::open(options, &run)?;
        let length = options.ticks.or(script.as_ref().map(Replay::ticks));
        let session = Session { app: self, signals, script, length, outputs };

        #[cfg(feature = "window")]
        if !options.headless {
            return window::play(session, run);
        }
        headless::play(session, run)
    }
}

/// What stays the same through a run, restarts and all.
struct Session<'a, G> {
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only a window restarts"))]
    app: App<'a, G>,
    signals: Signals,
    script: Option<Replay>,
    /// The number of ticks after which it ends.
    length: Option<u64>,
    outputs: Outputs,
}

impl<G: Game> Session<'_, G> {
    /// Whether a signal has come, or nobody is left to see anything of the run.
    fn is_cut_short(&self) -> bool {
        self.signals.has_come() || self.outputs.stdout.is_closed() && !self.outputs.has_files()
    }

    /// Finishes the outputs. Those of a run that failed, or did not reach its length, replace no file.
    fn finish(self, run: &Run<G>, outcome: Result<()>) -> Result<Ending> {
        let missed = self.length.filter(|&length| run.ticks() < length && run.quit_status().is_none());
        // To leave early is no failure if nothing was to come of the rest.
        let missed = missed.filter(|_| self.outputs.has_files() || self.signals.has_come());
        if let (Some(length), Ok(())) = (missed, &outcome) {
            note(format_args!("stopped after {} of {length} ticks", run.ticks()));
        }
        let is_short = missed.is_some() || outcome.is_err();
        let ending = if is_short { Ending::Short } else { run.quit_status().map_or(Ending::Complete, Ending::Quit) };
        let finished = self.outputs.finish(run, ending);
        outcome.and(finished).map(|()| ending)
    }
}

/// A line on stderr. Unlike `eprintln!`, it does not panic if that is closed.
fn note(line: std::fmt::Arguments) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{}", crate::base::printable(&line.to_string())).ok();
}
