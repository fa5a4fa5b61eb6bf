//! A run in a web page. The page passes its events in, and gets pixels, samples and text back.

use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;

use super::live::buttons::Button;
use super::live::inspector::{Inspector, Screen};
use super::live::{LiveRun, Outlet};
use super::readout::{write_end, write_tick};
use super::screen::{draw_flat, shown_area};
use super::{AnyGame, App, Format, Game, Options, Run};
use crate::base::{Point, Rect, Result, Size, Vec2};
use crate::raster::Canvas;
use crate::world::World;

/// How many bytes of the latest readouts a frame hands over.
const READOUT_TAIL: usize = 16 << 10;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "export interface Host {
  show(pixels: Uint8ClampedArray, width: number, height: number): void;
  play(samples: Float32Array, sampleRate: number): void;
  print(readouts: string): void;
}";

#[wasm_bindgen]
extern "C" {
    /// The side of the page that shows and plays what a [`Stage`] makes.
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;
    #[wasm_bindgen(method)]
    fn show(this: &Host, pixels: Clamped<&[u8]>, width: i32, height: i32);
    /// Left and right samples alternate.
    #[wasm_bindgen(method)]
    fn play(this: &Host, samples: &[f32], sample_rate: u32);
    #[wasm_bindgen(method)]
    fn print(this: &Host, readouts: &str);

    #[wasm_bindgen(js_namespace = pixelprobe, js_name = start)]
    fn hand_to_page(title: &str, stage: Stage);
    #[wasm_bindgen(js_namespace = pixelprobe, js_name = fail)]
    fn tell_page(error: &str);
}

impl<G: Game + 'static> App<'_, G> {
    /// Sets the game up and hands it to the page, which goes on playing it after `main` has returned.
    pub fn main(self) -> std::process::ExitCode {
        self.main_with(&Options::default())
    }

    /// As [`main`](Self::main). A page heeds only the seed of the options.
    pub fn main_with(self, options: &Options) -> std::process::ExitCode {
        let outcome = self.run(options).inspect_err(|error| tell_page(&error.to_string()));
        outcome.map_or(std::process::ExitCode::FAILURE, |()| std::process::ExitCode::SUCCESS)
    }

    /// As [`main_with`](Self::main_with), but an error is returned.
    pub fn run(self, options: &Options) -> Result<()> {
        let run = Run::start(options.seed, |random| (self.setup)(random).map(AnyGame::new))?;
        Stage::new(run).map(|stage| hand_to_page(&self.title, stage))
    }
}

/// A game as a web page holds it. It exists only in a build for WebAssembly.
#[wasm_bindgen]
pub struct Stage {
    live: LiveRun<AnyGame>,
    /// The run before its first tick.
    start: Run<AnyGame>,
    inspector: Inspector,
    /// The picture with marks, and without.
    screen: Screen,
    view: Canvas<'static>,
}

impl std::fmt::Debug for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Stage").field(&self.live.timeline.run).finish()
    }
}

/// The page, for the ticks of one frame.
struct Page<'a> {
    host: &'a Host,
    format: Format,
    readouts: Vec<u8>,
}

impl Outlet<AnyGame> for Page<'_> {
    fn is_ready(&self, run: &Run<AnyGame>) -> bool {
        run.quit_status().is_none()
    }

    fn ticked(&mut self, run: &Run<AnyGame>) -> Result<()> {
        #[cfg(feature = "sound")]
        for sound in run.sounds() {
            let samples: Vec<f32> = sound.data.frames.iter().flat_map(|frame| [frame.left, frame.right]).collect();
            self.host.play(&samples, sound.data.sample_rate);
        }
        Ok(write_tick(&mut self.readouts, self.format, run)?)
    }
}

impl Stage {
    /// Begins to play a run.
    pub fn new(run: Run<AnyGame>) -> Result<Self> {
        let inspector = Inspector::new(run.game.world())?;
        Ok(Self {
            live: LiveRun::new(run.clone(), None),
            start: run,
            inspector,
            screen: Screen::default(),
            view: Canvas::new((1, 1))?,
        })
    }

    /// The game as it stands.
    pub fn game(&self) -> &AnyGame {
        &self.live.timeline.run.game
    }

    /// Plays a new version of the game, with whatever it [carries over](Game::resume) from this one.
    pub fn reload(&mut self, mut run: Run<AnyGame>) {
        self.start = run.clone();
        run.game.resume(self.game());
        self.live.switch_to(run);
    }

    /// Has the next restart begin this run.
    pub fn restart_with(&mut self, run: Run<AnyGame>) {
        self.start = run;
    }

    /// Changes the world between ticks, if the game [allows that](Game::world_mut). No step goes back past the change.
    pub fn change_world<R>(&mut self, change: impl FnOnce(&mut World) -> R) -> Option<R> {
        let result = change(self.live.timeline.run.game.world_mut()?);
        self.live.timeline.forget_the_past();
        Some(result)
    }

    /// The pixel of the world that is under the pointer.
    pub fn pointed_at(&self) -> Point {
        self.live.mouse + self.game().world().view().position()
    }

    fn shown(&self) -> Rect {
        shown_area(self.game().world(), Point::ZERO)
    }

    /// An error of the game pauses it.
    fn with_page<R>(
        &mut self,
        host: &Host,
        ticks: impl FnOnce(&mut LiveRun<AnyGame>, &mut Page) -> Result<R>,
    ) -> Result<R, JsError> {
        let format = if self.inspector.enabled { Format::Text } else { Format::None };
        let mut page = Page { host, format, readouts: Vec::new() };
        let outcome = ticks(&mut self.live, &mut page).inspect_err(|_| self.live.paused = true);
        if !page.readouts.is_empty() {
            host.print(&String::from_utf8_lossy(&page.readouts[page.readouts.len().saturating_sub(READOUT_TAIL)..]));
        }
        Ok(outcome?)
    }
}

#[wasm_bindgen]
impl Stage {
    /// Takes a `KeyboardEvent.code`, or `MouseLeft` and the like, and says whether games know that key.
    pub fn press(&mut self, code: String) -> bool {
        let button = Button(code);
        let is_known = button.key().is_some();
        self.live.buttons.press(button);
        is_known
    }

    /// Lets go of a key.
    pub fn release(&mut self, code: String) {
        self.live.buttons.release(Button(code));
    }

    /// Lets go of all keys, and forgets the time that has passed, as after the page has been hidden.
    pub fn wake(&mut self) {
        self.live.buttons.release_all();
        self.live.reset_clock();
    }

    /// Moves the pointer to so much of the way across and down the picture.
    pub fn point(&mut self, across: f32, down: f32) {
        let shown = self.shown();
        let offset = Vec2::new(across * shown.width() as f32, down * shown.height() as f32).floor().clamped();
        self.live.mouse = shown.position() + offset - self.game().world().view().position();
    }

    /// Runs the ticks that are due, and says whether there were any.
    pub fn advance(&mut self, host: &Host) -> Result<bool, JsError> {
        self.with_page(host, |live, page| live.catch_up(page))
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self, host: &Host) -> Result<(), JsError> {
        self.live.paused = true;
        self.with_page(host, |live, page| if page.is_ready(&live.timeline.run) { live.step(page) } else { Ok(()) })
    }

    /// Pauses, and goes back one tick.
    #[wasm_bindgen(js_name = stepBack)]
    pub fn step_back(&mut self) -> Result<(), JsError> {
        self.live.paused = true;
        Ok(self.live.timeline.step_back(1)?)
    }

    /// Begins the game again.
    pub fn restart(&mut self) {
        self.live.switch_to(self.start.clone());
    }

    /// Shows the picture for a canvas that is so many device pixels wide. Without marks, the browser does the scaling.
    pub fn draw(&mut self, host: &Host, width: i32) -> Result<(), JsError> {
        let shown = self.shown().size();
        if !self.inspector.enabled {
            draw_flat(&self.live.timeline.run, self.shown(), &mut self.view)?;
            host.show(Clamped(&self.view.bytes()), shown.width, shown.height);
            return Ok(());
        }
        let width = width.clamp(1, 4096);
        let window = Size::new(
            width,
            (i64::from(width) * i64::from(shown.height) / i64::from(shown.width)).clamp(1, 8192) as i32,
        );
        self.inspector.compose(&self.live.timeline.run, window, None, &mut self.screen)?;
        host.show(Clamped(&self.screen.bytes), self.screen.size.width, self.screen.size.height);
        Ok(())
    }

    /// What `--headless --format json --ticks N` prints for this game.
    pub fn transcript(&self, ticks: u32) -> Result<String, JsError> {
        let (mut run, mut text) = (self.start.clone(), Vec::new());
        while run.ticks() < ticks.into() && run.quit_status().is_none() {
            run.wait(1)?;
            write_tick(&mut text, Format::Json, &run)?;
        }
        write_end(&mut text, Format::Json, &run)?;
        Ok(String::from_utf8(text)?)
    }

    /// Whether the clock stands still.
    #[wasm_bindgen(getter)]
    pub fn paused(&self) -> bool {
        self.live.paused
    }

    /// Stops or starts the clock.
    #[wasm_bindgen(setter)]
    pub fn set_paused(&mut self, paused: bool) {
        self.live.paused = paused;
        self.live.reset_clock();
    }

    /// Whether strips and hits are marked, and readouts printed. At first they are if a mover is watched.
    #[wasm_bindgen(getter)]
    pub fn probing(&self) -> bool {
        self.inspector.enabled
    }

    /// Shows or hides those.
    #[wasm_bindgen(setter)]
    pub fn set_probing(&mut self, probing: bool) {
        self.inspector.enabled = probing;
    }

    /// How many ticks have run.
    #[wasm_bindgen(getter)]
    pub fn ticks(&self) -> f64 {
        self.live.timeline.run.ticks() as f64
    }

    /// The width of the picture, in pixels of the world.
    #[wasm_bindgen(getter)]
    pub fn width(&self) -> i32 {
        self.shown().width()
    }

    /// Its width divided by its height.
    #[wasm_bindgen(getter)]
    pub fn shape(&self) -> f64 {
        f64::from(self.shown().width()) / f64::from(self.shown().height())
    }

    /// What the game has to tell its user at the start.
    #[wasm_bindgen(getter)]
    pub fn notes(&self) -> Vec<String> {
        self.start.game.notes()
    }
}
