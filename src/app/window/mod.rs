//! The window: its events, and when to draw.

mod controls;
mod inspector;
mod panels;
mod player;
mod present;
mod reload;
mod stretch;
mod timeline;

use std::sync::Arc;
use std::time::{Duration, Instant};

use controls::{COMMANDS, Command, game_key};
use inspector::{Inspector, Screen};
use player::Player;
use present::{Presenter, failure};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use super::screen::shown_area;
use super::{Game, Run, Session};
use crate::{Canvas, Key, Point, Rect, Result, Size};

/// How often the title and the watched files are looked at.
const CHORES: Duration = Duration::from_millis(125);
/// After how many of those a failed reload is tried again.
const RETRY_EVERY: u32 = 16;
const SHORTEST_FRAME: Duration = Duration::from_millis(7);

/// The display, or in a few words why there is none.
pub(super) fn connect() -> Result<EventLoop<()>, String> {
    // Winit panics where it could fail: off the main thread, and on X11 without libxkbcommon-x11.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let connected = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    match connected {
        Ok(result) => result.map_err(|_| "there is no display".into()),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(message.and_then(|message| message.split(". ").next()).unwrap_or("the display failed").into())
        }
    }
}

pub(super) fn play<G: Game>(display: EventLoop<()>, session: Session<G>, run: Run<G>) -> Result<()> {
    let blank = || Screen { bytes: Vec::new(), size: Size::default(), area: Rect::default() };
    let mut shell = Shell {
        inspector: Inspector::new(run.game.world())?,
        player: Player::new(session, run),
        surface: None,
        screens: [blank(), blank()],
        stale: true,
        dragging: false,
        wheel: 0.0,
        drawn: Instant::now(),
        chores: (Instant::now(), 0),
        busy: (Duration::ZERO, 0),
        outcome: Ok(()),
    };
    let ran = display.run_app(&mut shell).map_err(failure);
    shell.player.session.outputs.finish(&shell.player.timeline.run, shell.outcome.and(ran))
}

struct Shell<'a, G> {
    player: Player<'a, G>,
    inspector: Inspector,
    surface: Option<(Presenter, Arc<Window>)>,
    /// The picture that is up, and room for the next.
    screens: [Screen; 2],
    /// Whether the picture may have changed since it was drawn.
    stale: bool,
    dragging: bool,
    /// Notches of the wheel that have not yet made a zoom.
    wheel: f64,
    drawn: Instant,
    /// When the chores were last done, and how often they have been.
    chores: (Instant, u32),
    /// The time spent ticking and drawing since then, and the frames that it made.
    busy: (Duration, u32),
    outcome: Result<()>,
}

impl<G: Game> Shell<'_, G> {
    fn open(&mut self, display: &ActiveEventLoop) -> Result<()> {
        let view = shown_area(self.player.timeline.run.game.world(), Point::ZERO).size();
        let monitor = display.primary_monitor().map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = monitor.filter(|size| size.width > 1.0).unwrap_or(LogicalSize::new(1920.0, 1080.0));
        // A small view is enlarged a whole number of times, and a large one shrunk to fit.
        let (width, height) = (f64::from(view.width), f64::from(view.height));
        let scale =
            (960.0 / width).min(720.0 / height).floor().max(1.0).min(room.width / width).min(room.height / height);
        let attributes = Window::default_attributes()
            .with_title(self.player.session.app.title.as_str())
            .with_inner_size(LogicalSize::new((width * scale).max(64.0), (height * scale).max(64.0)));
        let window = Arc::new(display.create_window(attributes).map_err(failure)?);
        self.surface = Some((Presenter::new(&window)?, window));
        self.player.reset_clock();
        Ok(())
    }

    fn window_size(&self) -> Size {
        let size = self.surface.as_ref().map(|(_, window)| window.inner_size());
        size.map_or_else(Size::default, |size| (size.width, size.height).into())
    }

    /// Draws the picture, and shows it if it differs from the one that is up or the system has asked for it.
    fn draw(&mut self, demanded: bool) -> Result<()> {
        let (size, start) = (self.window_size(), Instant::now());
        (self.stale, self.drawn) = (false, start);
        let Some((presenter, window)) = self.surface.as_mut().filter(|_| size.area() > 0) else { return Ok(()) };
        let text_scale =
            (window.scale_factor().round() as u16).max((size.height.min(size.width * 3 / 4) / 400 + 1) as u16).min(4);
        let [shown, next] = &mut self.screens;
        self.inspector.compose(&self.player.timeline.run, size, text_scale, &self.player.status(), next)?;
        self.busy = (self.busy.0 + start.elapsed(), self.busy.1 + 1);
        // Drawing takes time, in which the window may have been resized; the event for that is on its way.
        if (demanded || shown != next) && Size::from(<(u32, u32)>::from(window.inner_size())) == size {
            std::mem::swap(shown, next);
            presenter.present(&Canvas::borrow(&mut shown.bytes, shown.size)?, shown.area, size)?;
        }
        Ok(())
    }

    fn do_chores(&mut self) {
        self.chores = (Instant::now(), self.chores.1 + 1);
        if let Some(outcome) = self.player.reload(self.chores.1.is_multiple_of(RETRY_EVERY)) {
            self.restarted(outcome);
        }
        let (time, frames) = std::mem::take(&mut self.busy);
        if let (Some((_, window)), 1..) = (&self.surface, frames) {
            let (title, ticks) = (crate::printable(&self.player.session.app.title), self.player.timeline.run.ticks());
            window.set_title(&format!(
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
        let steps =
            if player.keyboard.is_down(Key::Shift) { player.timeline.run.game.tick_rate().ceil() as u64 } else { 1 };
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
                player.paused ^= true;
                player.reset_clock();
            }
            Command::StepBack => {
                player.paused = true;
                player.timeline.step_back(steps)?;
            }
            Command::Step => {
                player.paused = true;
                (0..steps).try_for_each(|_| if player.is_over() { Ok(()) } else { player.step() })?;
            }
            Command::Slower => player.change_speed(-1),
            Command::Faster => player.change_speed(1),
            Command::Quit => display.exit(),
        }
        Ok(())
    }

    fn key(&mut self, event: KeyEvent, display: &ActiveEventLoop) -> Result<()> {
        let PhysicalKey::Code(code) = event.physical_key else { return Ok(()) };
        let command = COMMANDS.iter().find(|(key, ..)| *key == code).map(|&(_, command, _)| command);
        match (command, game_key(code), event.state) {
            (Some(command), _, ElementState::Pressed)
                if !event.repeat || matches!(command, Command::Step | Command::StepBack) =>
            {
                self.command(command, display)?;
            }
            (_, Some(key), ElementState::Pressed) if !event.repeat => self.player.keyboard.press(key),
            (_, Some(key), ElementState::Released) => self.player.keyboard.release(key),
            _ => {}
        }
        Ok(())
    }

    fn mouse(&mut self, event: WindowEvent) {
        let (size, world, inspector) = (self.window_size(), self.player.timeline.run.game.world(), &mut self.inspector);
        match event {
            _ if size.area() == 0 => {}
            WindowEvent::CursorLeft { .. } => inspector.pointer = None,
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Point::new(position.x as i32, position.y as i32).clamped();
                match inspector.pointer.replace(pointer) {
                    Some(before) if self.dragging => inspector.drag(pointer - before),
                    _ => {
                        self.player.mouse =
                            inspector.projection(world, size).to_world(pointer) - world.view().position()
                    }
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.wheel += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 60.0,
                };
                if self.wheel.abs() >= 1.0 {
                    inspector.zoom(std::mem::take(&mut self.wheel) > 0.0, world, size);
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let key = if button == MouseButton::Left { Key::MouseLeft } else { Key::MouseRight };
                match (button, state) {
                    (_, ElementState::Released) => {
                        self.dragging = false;
                        self.player.keyboard.release(key);
                    }
                    (MouseButton::Left, _) if inspector.enabled => inspector.select(world, size),
                    (MouseButton::Right, _) if inspector.enabled || inspector.is_zoomed() => self.dragging = true,
                    (MouseButton::Left | MouseButton::Right, _) => self.player.keyboard.press(key),
                    _ => self.dragging = true,
                }
            }
            _ => {}
        }
    }

    fn check<T>(&mut self, result: Result<T>, display: &ActiveEventLoop) -> Option<T> {
        result.map_err(|error| self.outcome = Err(error)).inspect_err(|()| display.exit()).ok()
    }
}

impl<G: Game> ApplicationHandler for Shell<'_, G> {
    fn resumed(&mut self, display: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = self.open(display);
            self.check(opened, display);
        }
    }

    fn window_event(&mut self, display: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.stale = true;
        let result = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.command(Command::Quit, display),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) if !display.exiting() => self.draw(true),
            WindowEvent::KeyboardInput { event, .. } => self.key(event, display),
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
        self.surface = None;
    }
}
