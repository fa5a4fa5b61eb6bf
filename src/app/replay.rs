//! The seed and the input of a run, and their file.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::long_array;
use crate::base::error::ensure;
use crate::base::files::read_text;
use crate::base::text::lines_before;
use crate::base::{Error, Result};
use crate::scene::values::{Count, Place, from_toml, named};
use crate::world::{Input, Key, World};

/// The version of the file format that is written.
const FORMAT: u32 = 2;
/// The version of the rules by which movers move. It goes up whenever the same input can give another run.
const RULES: u32 = 2;

/// Everything that it takes to repeat a run. It displays as the text of its file.
///
/// ```
/// let text = r#"
///     format = 2
///     rules = 2
///     seed = 7
///     ticks = 120
///     inputs = [{ tick = 30, keys = ["Right", "Space"] }, { tick = 45, keys = [] }]
/// "#;
/// assert_eq!(pixelprobe::Replay::parse("jump.replay", text)?.ticks(), 120);
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    seed: u64,
    ticks: u64,
    rules: u32,
    fingerprint: Option<u64>,
    /// The ticks at which the keys or the pointer changed, and what to.
    changes: Vec<(u64, Input)>,
}

#[derive(Deserialize)]
struct Version {
    format: Spanned<Count>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReplayKeys {
    #[serde(rename = "format")]
    _format: Count,
    rules: Option<Count>,
    fingerprint: Option<Spanned<String>>,
    #[serde(default)]
    seed: u64,
    ticks: u64,
    #[serde(default)]
    inputs: Vec<Spanned<ChangeKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChangeKeys {
    tick: u64,
    keys: Option<Vec<String>>,
    mouse: Option<Place>,
}

#[derive(Deserialize)]
struct SomeInputs {
    inputs: Vec<Spanned<ChangeKeys>>,
}

impl Replay {
    /// An empty recording. With the world at its start, it will know that world again.
    pub(super) fn new(seed: u64, start: Option<&World>) -> Self {
        Self { seed, ticks: 0, rules: RULES, fingerprint: start.map(World::fingerprint), changes: Vec::new() }
    }

    /// Reads a file that `--save-input` wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&path, &read_text(path.as_ref())?)
    }

    /// Reads a replay's text. Errors call it `path`.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let path = path.as_ref();
        let (head, runs) = long_array::split(text, "inputs");
        let fault = |span: Range<usize>, cause: String| Error::in_text(path, &head, span.start, cause);
        let Version { format } = from_toml(path, &head)?;
        if !(1..=FORMAT).contains(&format.as_ref().0) {
            return Err(fault(
                format.span(),
                format!("this replay has format {}, and this version reads formats 1 to {FORMAT}", format.as_ref().0),
            ));
        }
        let keys: ReplayKeys = from_toml(path, &head)?;
        let hex = |text: Spanned<String>| {
            u64::from_str_radix(text.as_ref(), 16)
                .map_err(|_| fault(text.span(), "a fingerprint is 16 hexadecimal digits".into()))
        };
        // Format 1 had the first rules. A fingerprint means something only under the rules that it was taken with.
        let rules = if format.as_ref().0 == 1 { 1 } else { keys.rules.map_or(RULES, |rules| rules.0) };
        let fingerprint = keys.fingerprint.map(hex).transpose()?.filter(|_| rules == RULES);
        let mut replay = Self { rules, fingerprint, ticks: keys.ticks, ..Self::new(keys.seed, None) };
        replay.add_changes(path, &head, &keys.inputs)?;
        for run in runs {
            let part = format!("inputs = [{}]", &text[run.clone()]);
            let added =
                from_toml(path, &part).and_then(|SomeInputs { inputs }| replay.add_changes(path, &part, &inputs));
            added.map_err(|error| error.after_lines(lines_before(text, run.start)))?;
        }
        Ok(replay)
    }

    fn add_changes(&mut self, path: &Path, text: &str, changes: &[Spanned<ChangeKeys>]) -> Result<()> {
        for change in changes {
            let fault = |cause: String| Error::in_text(path, text, change.span().start, cause);
            let (ChangeKeys { tick, keys, mouse }, last) = (change.as_ref(), self.changes.last());
            if last.is_some_and(|(earlier, _)| earlier >= tick) {
                return Err(fault("the inputs must be in order of their ticks, one a tick".into()));
            }
            let last = last.map_or_else(Input::default, |&(_, input)| input);
            let held: Result<Vec<Key>, String> = match keys {
                Some(names) => names.iter().map(|name| named("key", name, Key::NAMES)).collect(),
                None => Ok(last.keys().collect()),
            };
            let mouse = mouse.map_or(last.mouse(), |mouse| mouse.0);
            self.changes.push((*tick, Input::default().next(held.map_err(fault)?, mouse)));
        }
        Ok(())
    }

    /// The seed of the run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks it ran for.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// A sentence for the user, if movers moved by other rules when it was recorded.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        (self.rules != RULES)
            .then_some("the rules of motion have changed since this was recorded, so the run may differ")
    }

    pub(super) fn check_fits(&self, start: &World) -> Result<()> {
        ensure!(
            self.fingerprint.is_none_or(|recorded| recorded == start.fingerprint()),
            "this scene is not the one that was recorded; to play the input anyway, delete the replay's `fingerprint` line"
        );
        Ok(())
    }

    /// The input of `tick`, given that of the tick before. After the end, no key is down.
    pub(super) fn input_after(&self, before: Input, tick: u64) -> Input {
        let latest = self.changes[..self.changes.partition_point(|&(from, _)| from <= tick)].last();
        let state = latest.map_or_else(Input::default, |&(_, input)| input);
        before.next(state.keys().filter(|_| tick < self.ticks), state.mouse())
    }

    /// Makes `input` that of `tick`, and that tick the last.
    pub(super) fn record(&mut self, tick: u64, input: Input) {
        self.truncate(tick);
        let state = Input::default().next(input.keys(), input.mouse());
        if self.changes.last().map_or_else(Input::default, |&(_, last)| last) != state {
            self.changes.push((tick, state));
        }
        self.ticks = tick + 1;
    }

    pub(super) fn truncate(&mut self, ticks: u64) {
        self.changes.truncate(self.changes.partition_point(|&(from, _)| from < ticks));
        self.ticks = ticks;
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# A pixelprobe replay. Each input holds from its tick until the next one changes it.")?;
        writeln!(f, "format = {FORMAT}\nrules = {}", self.rules)?;
        self.fingerprint.iter().try_for_each(|fingerprint| writeln!(f, "fingerprint = \"{fingerprint:016x}\""))?;
        writeln!(f, "seed = {}\nticks = {}\ninputs = [", self.seed, self.ticks)?;
        let mut last = Input::default();
        for &(tick, input) in &self.changes {
            write!(f, "  {{ tick = {tick}")?;
            if !input.keys().eq(last.keys()) {
                write!(f, ", keys = {:?}", input.keys().map(|key| Key::NAMES[key as usize].0).collect::<Vec<_>>())?;
            }
            if input.mouse() != last.mouse() {
                write!(f, ", mouse = [{}, {}]", input.mouse().x, input.mouse().y)?;
            }
            writeln!(f, " }},")?;
            last = input;
        }
        writeln!(f, "]")
    }
}
