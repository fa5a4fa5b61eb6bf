//! The loop that runs any game: headless or in a window, with readouts, replays and recording.

mod game;
mod gif;
mod headless;
mod marks;
mod options;
mod outputs;
mod readout;
mod replay;
mod run;
mod screen;
mod snapshot;
mod stdout;
#[cfg(feature = "window")]
mod window;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use game::{Game, Tick};
pub use options::{Format, Options};
pub use replay::Replay;
pub use run::Run;
pub use snapshot::assert_snapshot;

use crate::{Error, Random, Result};
use outputs::Outputs;

/// Runs a [`Game`] as the `pixelprobe` program runs a scene: in a window with the inspector, or
/// headless, with the same readouts, flags, replays and recording.
pub struct App<'a, G> {
    title: String,
    setup: Setup<'a, G>,
    interrupted: Arc<AtomicBool>,
}

type Setup<'a, G> = Box<dyn Fn(&mut Random) -> Result<G> + 'a>;

impl<'a, G: Game> App<'a, G> {
    /// `setup` makes the game from seeded randomness. It is called again to restart or reload.
    pub fn new(title: impl Into<String>, setup: impl Fn(&mut Random) -> Result<G> + 'a) -> Self {
        Self { title: title.into(), setup: Box::new(setup), interrupted: Arc::default() }
    }

    /// The whole of a `main`: reads the run flags from the command line, and runs.
    #[cfg(feature = "cli")]
    pub fn main(self) -> std::process::ExitCode {
        self.main_with(&clap::Parser::parse())
    }

    /// As [`main`](Self::main), with flags that have been read already. It takes over Ctrl-C, so
    /// that output files are finished, and prints any error.
    #[cfg(feature = "cli")]
    pub fn main_with(self, options: &Options) -> std::process::ExitCode {
        let interrupted = self.interrupted.clone();
        // The program may have a handler of its own, which then stays.
        ctrlc::set_handler(move || {
            if interrupted.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        })
        .ok();
        match self.run(options) {
            Ok(()) => std::process::ExitCode::SUCCESS,
            Err(error) => {
                note(format_args!("error: {error}"));
                std::process::ExitCode::FAILURE
            }
        }
    }

    /// Runs until the options, the game or the user end it. With a window, call it from the main
    /// thread, and once in a process; where there is no display it runs headless.
    pub fn run(self, options: &Options) -> Result<()> {
        if let Some(threads) = options.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|cause| Error::Invalid(format!("cannot start {threads} threads: {cause}")))?;
        }
        let script = options.replay.as_deref().map(Replay::open).transpose()?;
        let run = Run::start(script.as_ref().map_or(options.seed, Replay::seed), &self.setup)?;
        if let (Some(script), Some(path)) = (&script, &options.replay) {
            script.check_fits(run.game().world()).map_err(|cause| Error::content(path, cause))?;
        }
        run.game().notes().iter().for_each(|sentence| note(format_args!("{}: {sentence}", self.title)));
        let outputs = Outputs::open(options, &run)?;
        let length = options.ticks.or(script.as_ref().map(Replay::ticks));
        let session = Session { app: self, script, length, outputs };

        #[cfg(feature = "window")]
        if !options.headless {
            match window::connect() {
                Ok(display) => return window::play(display, session, run),
                Err(why) => note(format_args!("no window can be opened ({why}), so this run is headless")),
            }
        }
        headless::play(session, run)
    }
}

/// What stays the same through a run, restarts and all.
struct Session<'a, G> {
    app: App<'a, G>,
    script: Option<Replay>,
    /// The number of ticks after which it ends.
    length: Option<u64>,
    outputs: Outputs,
}

impl<G> Session<'_, G> {
    fn is_cut_short(&self) -> bool {
        self.app.interrupted.load(Ordering::Relaxed) || self.outputs.stdout.is_closed()
    }
}

/// A line on stderr. Unlike `eprintln!`, it does not panic if that is closed.
fn note(line: std::fmt::Arguments) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{}", crate::printable(&line.to_string())).ok();
}
