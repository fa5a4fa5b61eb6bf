//! Everything that a run writes.

use std::path::{Path, PathBuf};

use super::gif::Recording;
use super::note;
use super::stdout::Stdout;
use crate::app::readout::{write_end, write_tick};
use crate::app::{Format, Game, Options, Replay, Run};
use crate::base::Result;
use crate::base::draft::Draft;
use crate::base::error::ensure;

/// Extensions that would make a picture or recording pass for what it is not.
const FORMATS: [&str; 10] = ["png", "gif", "jpg", "jpeg", "bmp", "webp", "mp4", "webm", "mov", "avi"];

/// Whether a run did all that was asked of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    Short,
    /// The game has asked to end, with this status.
    Quit(u8),
}

pub(super) struct Outputs {
    pub stdout: Stdout,
    format: Format,
    /// Whether a file goes to a device or a pipe, which may be stdout itself.
    has_streams: bool,
    png: Option<Draft>,
    gif: Option<Result<Recording>>,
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
        let mut has_streams = false;
        let mut open = |path: &Option<PathBuf>| -> Result<Option<Draft>> {
            let draft = path.as_deref().map(|path| Draft::create_apart(path, &in_use)).transpose()?;
            in_use.extend(path.clone());
            has_streams |= draft.as_ref().is_some_and(Draft::is_stream);
            Ok(draft)
        };
        Ok(Self {
            format: options.format,
            png: open(&options.png)?,
            input: open(&options.save_input)?.map(|draft| (draft, Replay::new(run.seed, Some(run.game.world())))),
            gif: open(&options.record)?.map(|draft| Recording::start(draft, run)).transpose()?.map(Ok),
            stdout: Stdout::open()?,
            has_streams,
        })
    }

    pub fn has_files(&self) -> bool {
        self.png.is_some() || self.gif.is_some() || self.input.is_some()
    }

    /// Takes in a tick that has run for the first time.
    pub fn ticked(&mut self, run: &Run<impl Game>) -> Result<()> {
        if !self.stdout.is_closed() {
            write_tick(&mut self.stdout.text, self.format, run).expect("writing to memory cannot fail");
        }
        self.input.iter_mut().for_each(|(_, replay)| replay.record(run.ticks() - 1, run.input()));
        for (path, contents) in run.files_to_write() {
            Draft::create(path)?.with_bytes(contents)?.finish()?;
        }
        if let Some(Ok(gif)) = &mut self.gif
            && let Err(error) = gif.ticked(run)
        {
            // The run goes on only for the sake of the other files.
            if self.png.is_none() && self.input.is_none() {
                self.gif = None;
                return Err(error);
            }
            self.gif = Some(Err(error));
        }
        Ok(())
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

    /// Finishes every file, even if one of them fails.
    pub fn finish(mut self, run: &Run<impl Game>, ending: Ending) -> Result<()> {
        write_end(&mut self.stdout.text, self.format, run).expect("writing to memory cannot fail");
        let finish_files = || {
            let input = self.input.map(|(draft, mut replay)| {
                replay.truncate(run.ticks());
                draft.with_bytes(replay.to_string())
            });
            let png = self.png.map(|draft| run.picture()?.write_png(draft));
            let drafts = [input, png, self.gif.map(|gif| gif?.finish(run))];
            drafts.into_iter().flatten().map(|draft| put_in_place(draft?, ending)).fold(Ok(()), Result::and)
        };
        // Files do not wait for a reader that has stalled, unless they might land in the middle of its lines.
        if self.has_streams { self.stdout.close().and(finish_files()) } else { finish_files().and(self.stdout.close()) }
    }
}

fn put_in_place(draft: Draft, ending: Ending) -> Result<()> {
    if ending != Ending::Short || draft.is_stream() {
        return draft.finish();
    }
    let asked = draft.path().to_owned();
    let partial = draft.finish_partial()?;
    note(format_args!("the run is not complete, so it wrote {} and not {}", partial.display(), asked.display()));
    Ok(())
}
