//! Everything that a run writes.

use std::path::{Path, PathBuf};

use super::gif::Recording;
use super::readout::{write_end, write_tick};
use super::stdout::Stdout;
use super::{Format, Game, Options, Replay, Run};
use crate::Result;
use crate::base::error::ensure;
use crate::base::files::Draft;

/// Extensions that would make a picture or recording pass for what it is not.
const FORMATS: [&str; 10] = ["png", "gif", "jpg", "jpeg", "bmp", "webp", "mp4", "webm", "mov", "avi"];

pub(super) struct Outputs {
    pub stdout: Stdout,
    format: Format,
    png: Option<Draft>,
    gif: Option<Recording>,
    input: Option<(Draft, Replay)>,
}

impl Outputs {
    /// Opens every file now, so that a bad path is known before a long run and not after it.
    pub fn open(options: &Options, run: &Run<impl Game>) -> Result<Self> {
        for (path, flag, format) in [(&options.png, "--png", "png"), (&options.record, "--record", "gif")] {
            let extension =
                path.as_deref().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
            ensure!(
                extension == format || !FORMATS.contains(&&*extension),
                "{flag} writes a .{format} file, not a .{extension}"
            );
        }
        let mut in_use: Vec<PathBuf> = run.game.files().iter().chain(&options.replay).cloned().collect();
        let mut open = |path: &Option<PathBuf>| {
            let draft = path.as_deref().map(|path| Draft::create_apart(path, &in_use)).transpose();
            in_use.extend(path.clone());
            draft
        };
        Ok(Self {
            format: options.format,
            png: open(&options.png)?,
            input: open(&options.save_input)?.map(|draft| (draft, Replay::new(run.seed, Some(run.game.world())))),
            gif: open(&options.record)?.map(|draft| Recording::start(draft, run)).transpose()?,
            stdout: Stdout::open()?,
        })
    }

    /// Takes in a tick that has run for the first time.
    pub fn ticked(&mut self, run: &Run<impl Game>) -> Result<()> {
        write_tick(&mut self.stdout.text, self.format, run).expect("a string takes any text");
        self.input.iter_mut().for_each(|(_, replay)| replay.record(run.ticks() - 1, run.input()));
        self.gif.iter_mut().try_for_each(|gif| gif.ticked(run))
    }

    /// Whether readouts are scrolling by, which shows progress enough and would tear a bar.
    #[cfg(feature = "cli")]
    pub fn prints_to_terminal(&self) -> bool {
        self.format != Format::None && std::io::IsTerminal::is_terminal(&std::io::stdout())
    }

    #[cfg(feature = "window")]
    pub fn saves_input(&self) -> bool {
        self.input.is_some()
    }

    /// The saved input is always that of the game as it stands, so it begins again when the game does.
    #[cfg(feature = "window")]
    pub fn restarted(&mut self, run: &Run<impl Game>) {
        self.input.iter_mut().for_each(|(_, replay)| *replay = Replay::new(run.seed, Some(run.game.world())));
    }

    /// Finishes every file, even if one of them, or the `outcome` of the run, is a failure.
    pub fn finish(mut self, run: &Run<impl Game>, outcome: Result<()>) -> Result<()> {
        write_end(&mut self.stdout.text, self.format, run).expect("a string takes any text");
        let input = self.input.map_or(Ok(()), |(draft, mut replay)| {
            replay.truncate(run.ticks());
            draft.with_text(&replay.to_string())?.finish()
        });
        let png = self.png.map_or(Ok(()), |draft| run.picture()?.write_png(draft));
        let gif = self.gif.map_or(Ok(()), |gif| gif.finish(run));
        outcome.and(input).and(png).and(gif).and(self.stdout.close())
    }
}
