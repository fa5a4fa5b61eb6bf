//! The window: its events, and when to draw.

mod display;
mod gpu;
mod player;
mod reload;
#[cfg(feature = "sound")]
mod speaker;
mod surface;

use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use display::{attempt, connect, failure, panicked};
use player::Player;
use surface::Surface;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use super::{Ending, Session, headless, note};
use crate::app::live::buttons::{Button, Command};
use crate::app::live::inspector::{Captions, Inspector, Screen};
use crate::app::screen::shown_area;
use crate::app::{Game, Run, WindowSettings};
use crate::base::{Error, Point, Result, Size};
use crate::raster::Canvas;
use crate::world::Key;

/// How often the title and the watched files are looked at.
const CHORES: Duration = Duration::from_millis(125);
/// After how many of those a failed reload is tried again.
const RETRY_EVERY: u32 = 16;
const SHORTEST_FRAME: Duration = Duration::from_millis(7);
/// How far a touchpad scrolls to double the zoom, in logical pixels.
const SCROLL_TO_DOUBLE: f64 = 120.0;

/// Plays in a window, or headless if none can be opened.
pub(super) fn play<G: Game>(session: Session<G>, run: Run<G>) -> Result<Ending> {
    let mut inspector = Inspector::new(run.game.world())?;
    inspector.enabled &= !session.app.window.hides_inspector;
    let mut shell = Shell {
        settings: session.app.window,
        inspector,
        player: Player::new(session, run),
        surface: None,
        screens: Default::default(),
        stale: true,
        dragging: false,
        has_opened: false,
        drawn: Instant::now(),
        chores: (Instant::now(), 0),
        busy: (Duration::ZERO, 0),
        outcome: Ok(()),
    };
    let ran = connect().and_then(|display| {
        // Whatever panics, the outputs are still to be saved.
        panic::catch_unwind(AssertUnwindSafe(|| display.run_app(&mut shell))).map_err(panicked)?.map_err(failure)
    });
    let (session, run) = (shell.player.outlet.session, shell.player.live.timeline.run);
    match shell.outcome.and(ran) {
        Err(Error::Window(why)) if !shell.has_opened => {
            note(format_args!("no window can be opened ({why}), so this run is headless"));
            headless::play(session, run)
        }
        outcome => session.finish(&run, outcome),
    }
}

struct Shell<'a, G> {
    settings: WindowSettings,
    player: Player<'a, G>,
    inspector: Inspector,
    surface: Option<Surface>,
    /// The picture that is up, and room for the next.
    screens: [Screen; 2],
    /// Whether the picture may have changed since it was drawn.
    stale: bool,
    dragging: bool,
    has_opened: bool,
    drawn: Instant,
    /// When the chores were last done, and how often they have been.
    chores: (Instant, u32),
    /// The time spent ticking and drawing since then, and the frames that it made.
    busy: (Duration, u32),
    outcome: Result<()>,
}

impl<G: Game> Shell<'_, G> {
    fn open(&mut self, display: &ActiveEventLoop) -> Result<()> {
        let view = shown_area(self.player.live.timeline.run.game.world(), Point::ZERO).size();
        let monitor = display.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = monitor.filter(|size| size.width > 1.0).unwrap_or(LogicalSize::new(1920.0, 1080.0));
        // A small view is enlarged a whole number of times, and a large one shrunk to fit.
        let (width, height) = (f64::from(view.width), f64::from(view.height));
        let scale =
            (960.0 / width).min(720.0 / height).floor().max(1.0).min(room.width / width).min(room.height / height);
        let fitted = LogicalSize::new((width * scale).max(64.0), (height * scale).max(64.0));
        let attributes = Window::default_attributes()
            .with_title(self.player.outlet.session.app.title.as_str())
            .with_fullscreen(self.settings.is_full_screen.then_some(Fullscreen::Borderless(None)))
            .with_inner_size(
                self.settings.size.map_or(fitted, |size| LogicalSize::new(size.width, size.height).cast()),
            );
        (self.surface, self.has_opened) = (Some(Surface::open(display, attributes)?), true);
        self.player.live.reset_clock();
        Ok(())
    }

    /// Draws the picture, and shows it if it differs from the one that is up or the system has asked for it.
    fn draw(&mut self, demanded: bool) -> Result<()> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let (size, start) = (surface.measure()?, Instant::now());
        (self.stale, self.drawn) = (false, start);
        if size.area() == 0 {
            return Ok(());
        }
        let text_scale =
            (surface.scale_factor().round() as u16).max((size.height.min(size.width * 3 / 4) / 400 + 1) as u16).min(4);
        let [shown, next] = &mut self.screens;
        self.inspector.compose(
            &self.player.live.timeline.run,
            size,
            Some(Captions { text_scale, status: &self.player.live.status() }),
            next,
        )?;
        self.busy = (self.busy.0 + start.elapsed(), self.busy.1 + 1);
        if demanded || shown != next {
            std::mem::swap(shown, next);
            surface.present(&Canvas::borrow(&mut shown.bytes, shown.size)?, shown.area)?;
        }
        Ok(())
    }

    fn do_chores(&mut self) {
        self.chores = (Instant::now(), self.chores.1 + 1);
        if self.settings.hides_inspector {
            return;
        }
        if let Some(outcome) = self.player.reload(self.chores.1.is_multiple_of(RETRY_EVERY)) {
            self.restarted(outcome);
        }
        let (time, frames) = std::mem::take(&mut self.busy);
        if let (Some(surface), 1..) = (&self.surface, frames) {
            let (title, ticks) =
                (crate::base::printable(&self.player.outlet.session.app.title), self.player.live.timeline.run.ticks());
            surface.set_title(&format!(
                "{title} | tick {ticks} | {:.2} ms a frame | F1: keys",
                time.as_secs_f64() * 1e3 / f64::from(frames)
            ));
        }
    }

    fn restarted(&mut self, outcome: Result<()>) {
        (self.inspector.error, self.stale) = (outcome.err().map(|error| error.to_string()), true);
    }

    /// Does what is due, and returns when next to wake.
    fn advance(&mut self) -> Result<Instant> {
        let start = Instant::now();
        self.stale |= self.player.catch_up()?;
        self.busy.0 += start.elapsed();
        if self.stale && self.drawn.elapsed() >= SHORTEST_FRAME {
            self.draw(false)?;
        }
        if self.chores.0.elapsed() >= CHORES {
            self.do_chores();
        }
        let next_frame = self.drawn + SHORTEST_FRAME;
        let next_tick = self.player.next_tick().map(|due| due.max(next_frame));
        Ok([next_tick, self.stale.then_some(next_frame)]
            .into_iter()
            .flatten()
            .fold(self.chores.0 + CHORES, Instant::min))
    }

    fn command(&mut self, command: Command, display: &ActiveEventLoop) -> Result<()> {
        let (player, inspector) = (&mut self.player, &mut self.inspector);
        let steps = if player.live.buttons.is_down(Key::Shift) {
            player.live.timeline.run.game.tick_rate().ceil() as u64
        } else {
            1
        };
        match command {
            Command::Help => inspector.help ^= true,
            Command::Inspect => inspector.enabled ^= true,
            Command::Materials => inspector.by_material ^= true,
            Command::ResetZoom => inspector.reset_zoom(),
            Command::Restart => {
                let outcome = player.restart(false);
                self.restarted(outcome);
            }
            Command::Pause => {
                player.live.paused ^= true;
                player.live.reset_clock();
            }
            Command::StepBack => {
                player.live.paused = true;
                player.live.timeline.step_back(steps)?;
            }
            Command::Step => {
                player.live.paused = true;
                (0..steps).try_for_each(|_| player.step())?;
            }
            Command::Slower => player.live.change_speed(-1),
            Command::Faster => player.live.change_speed(1),
            Command::FullScreen => self.surface.iter().for_each(Surface::toggle_full_screen),
            Command::Quit => display.exit(),
        }
        Ok(())
    }

    fn key(&mut self, event: KeyEvent, is_synthetic: bool, display: &ActiveEventLoop) -> Result<()> {
        let PhysicalKey::Code(code) = event.physical_key else { return Ok(()) };
        let (buttons, button) = (&mut self.player.live.buttons, Button(format!("{code:?}")));
        if event.state == ElementState::Released {
            buttons.release(button);
            return Ok(());
        }
        if is_synthetic || event.repeat {
            buttons.hold(button.clone());
        }
        let command = if is_synthetic { None } else { buttons.press(button) };
        let is_wanted = |command: &Command| match command {
            Command::Quit => !self.settings.leaves_escape,
            Command::FullScreen => true,
            _ => !self.settings.hides_inspector,
        };
        command.filter(is_wanted).map_or(Ok(()), |command| self.command(command, display))
    }

    fn mouse(&mut self, event: WindowEvent) {
        let Some(surface) = &self.surface else { return };
        let (size, world, inspector) = (surface.size, self.player.live.timeline.run.game.world(), &mut self.inspector);
        match event {
            _ if size.area() == 0 => {}
            WindowEvent::CursorLeft { .. } => inspector.pointer = None,
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Point::new(position.x as i32, position.y as i32).clamped();
                if let Some(before) = inspector.pointer.replace(pointer).filter(|_| self.dragging) {
                    inspector.drag(pointer - before);
                }
                self.player.live.mouse = inspector.projection(world, size).to_world(pointer) - world.view().position();
            }
            WindowEvent::MouseWheel { delta, .. } if !self.settings.hides_inspector => {
                let doublings = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(by) => (by.y / surface.scale_factor() / SCROLL_TO_DOUBLE) as f32,
                };
                inspector.zoom(doublings, world, size);
            }
            WindowEvent::MouseInput { state: ElementState::Released, button, .. } => {
                self.dragging &= button == MouseButton::Left;
                self.player.live.buttons.release(Button(format!("Mouse{button:?}")));
            }
            WindowEvent::MouseInput { button, .. } => match button {
                MouseButton::Left if inspector.enabled => inspector.select(world, size),
                MouseButton::Right | MouseButton::Middle if inspector.enabled || inspector.is_zoomed() => {
                    self.dragging = true;
                }
                _ => {
                    self.dragging |= button == MouseButton::Middle && !self.settings.hides_inspector;
                    self.player.live.buttons.press(Button(format!("Mouse{button:?}")));
                }
            },
            _ => {}
        }
    }

    /// Ends the loop on an error. To find the window destroyed is no error, but the same as to have it closed.
    fn check<T>(&mut self, result: Result<T>, display: &ActiveEventLoop) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        display.exit();
        if !(matches!(error, Error::Window(_)) && self.surface.as_ref().is_some_and(Surface::is_destroyed)) {
            self.outcome = Err(error);
        }
        None
    }
}

impl<G: Game> ApplicationHandler for Shell<'_, G> {
    fn resumed(&mut self, display: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = self.open(display);
            self.check(opened, display);
        }
    }

    fn window_event(&mut self, display: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.stale = true;
        let result = match event {
            WindowEvent::RedrawRequested if !display.exiting() => self.draw(true),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key(event, is_synthetic, display),
            _ if !self.surface.as_ref().is_some_and(|surface| surface.is(id)) => return,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.command(Command::Quit, display),
            // Drawing for each of a burst of these would fall behind. The next frame must show, whatever is in it.
            WindowEvent::Resized(_) => return self.screens[0].size = Size::default(),
            WindowEvent::Focused(false) => {
                self.dragging = false;
                return self.player.live.buttons.release_all();
            }
            event => return self.mouse(event),
        };
        self.check(result, display);
    }

    fn about_to_wait(&mut self, display: &ActiveEventLoop) {
        if display.exiting() || self.surface.is_none() {
            return;
        }
        let advanced = self.advance();
        if let Some(wake) = self.check(advanced, display) {
            display.set_control_flow(ControlFlow::WaitUntil(wake));
        }
        if self.player.is_over() {
            display.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        attempt(|| Ok(self.surface.take().map(drop))).ok();
    }
}
