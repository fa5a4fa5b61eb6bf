//! The loop that runs any game: headless, in a window or in a browser, with readouts, replays and recording.

mod any_game;
#[cfg(target_family = "wasm")]
mod browser;
mod game;
#[cfg(any(feature = "window", target_family = "wasm"))]
mod live;
mod long_array;
mod marks;
#[cfg(not(target_family = "wasm"))]
mod native;
mod options;
mod readout;
mod replay;
mod run;
mod screen;
mod snapshot;
mod stretch;

pub use any_game::AnyGame;
#[cfg(target_family = "wasm")]
pub use browser::Stage;
pub use game::{Game, Tick};
pub use options::{Format, Options};
pub use replay::Replay;
pub use run::Run;
pub use snapshot::assert_snapshot;

use crate::base::{Random, Result, Size};

/// Runs a [`Game`] as the `pixelprobe` program runs a scene: in a window with the inspector, or
/// headless, with the same readouts, flags, replays and recording.
pub struct App<'a, G> {
    title: String,
    setup: Setup<'a, G>,
    window: WindowSettings,
}

#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
struct WindowSettings {
    size: Option<Size>,
    is_full_screen: bool,
    hides_inspector: bool,
    leaves_escape: bool,
}

impl<G> std::fmt::Debug for App<'_, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("App").field("title", &self.title).finish_non_exhaustive()
    }
}

type Setup<'a, G> = Box<dyn Fn(&mut Random) -> Result<G> + 'a>;

impl<'a, G: Game> App<'a, G> {
    /// `title` is the window's. `setup` makes the game from seeded randomness. It is called again to restart or reload.
    pub fn new(title: impl Into<String>, setup: impl Fn(&mut Random) -> Result<G> + 'a) -> Self {
        Self { title: title.into(), setup: Box::new(setup), window: WindowSettings::default() }
    }

    /// Opens the window at this size, in logical pixels. The view is scaled to fit it.
    #[must_use]
    pub fn window_size(mut self, size: impl Into<Size>) -> Self {
        self.window.size = Some(size.into());
        self
    }

    /// Opens the window on the whole screen. F11 switches that either way.
    #[must_use]
    pub fn full_screen(mut self) -> Self {
        self.window.is_full_screen = true;
        self
    }

    /// For a finished game: the window has just its title, and no inspector, zoom, stepping or reloading.
    #[must_use]
    pub fn without_inspector(mut self) -> Self {
        self.window.hides_inspector = true;
        self
    }

    /// Has Esc reach the game as [`Key::Escape`](crate::Key::Escape) without closing the window.
    #[must_use]
    pub fn leave_escape_to_game(mut self) -> Self {
        self.window.leaves_escape = true;
        self
    }
}
