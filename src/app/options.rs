//! The flags of a run.

use std::path::PathBuf;

/// How readouts are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// One short line for each strip and event
    #[default]
    Text,
    /// One `R G B A` line for each pixel of each strip, and nothing else
    Raw,
    /// One JSON object a line
    Json,
    /// Nothing
    None,
}

/// How to run a game.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Parser))]
#[non_exhaustive]
pub struct Options {
    /// Run without a window, as fast as possible
    #[cfg_attr(feature = "cli", arg(long))]
    pub headless: bool,
    /// Open the window on the whole screen
    #[cfg_attr(feature = "cli", arg(long))]
    pub full_screen: bool,
    /// Leave the inspector and its keys out of the window
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_inspector: bool,
    /// Run this many ticks, then exit
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub ticks: Option<u64>,
    /// Save the last view as a PNG
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub png: Option<PathBuf>,
    /// How to print readouts
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t, ignore_case = true))]
    pub format: Format,
    /// The seed of everything random
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", default_value_t, conflicts_with = "replay", allow_negative_numbers = true)
    )]
    pub seed: u64,
    /// Use this many threads, not one a core; the result is the same
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), allow_negative_numbers = true))]
    pub threads: Option<u16>,
    /// Record the run as an animated GIF
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub record: Option<PathBuf>,
    /// Save the seed and the input, for --replay
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub save_input: Option<PathBuf>,
    /// Play the input that --save-input saved
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub replay: Option<PathBuf>,
}
