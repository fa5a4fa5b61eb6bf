//! A canvas inside a `winit` and `pixels` loop of your own. The frame is borrowed, drawn on and
//! probed in place: the ball bounces off a bar that exists only as this frame's pixels.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pixelprobe::{Canvas, Circle, Color, Line, Point, Side, Silhouette, Vec2};
use pixels::{Pixels, SurfaceTexture};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

const SIZE: (u32, u32) = (320, 240);
const FRAME: Duration = Duration::from_millis(16);

struct Demo {
    screen: Option<(Pixels<'static>, Arc<Window>)>,
    ball: Silhouette,
    velocity: Point,
    degrees: f32,
}

impl Demo {
    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        let Some((pixels, window)) = &mut self.screen else { return Ok(()) };
        let mut canvas = Canvas::borrow(pixels.frame_mut(), SIZE)?;
        let (middle, arm) = (canvas.bounds().center(), (Vec2::from_degrees(self.degrees) * 70.0).round());
        canvas.clear(Color::BLACK);
        canvas.draw(Line::new(middle - arm, middle + arm).width(5.0), Color::YELLOW);

        let sweep = canvas.probe(Color::YELLOW).sweep(&self.ball, self.velocity);
        match sweep.hit.map(|hit| hit.side) {
            Some(Side::Left | Side::Right) => self.velocity.x *= -1,
            Some(Side::Up | Side::Down) => self.velocity.y *= -1,
            None => {}
        }
        (self.ball, self.degrees) = (self.ball.at(sweep.position), self.degrees + 0.3);
        canvas.draw(&self.ball, Color::LIME);

        let size = window.inner_size();
        pixels.resize_surface(size.width.max(1), size.height.max(1))?;
        Ok(pixels.render()?)
    }
}

impl ApplicationHandler for Demo {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        // On X11, `pixels` 0.17 never returns from `render` if the window is resized while it draws.
        let attributes = Window::default_attributes().with_resizable(false);
        let attributes = attributes.with_title("own loop").with_inner_size(LogicalSize::new(640, 480));
        let window = Arc::new(event_loop.create_window(attributes).expect("a window"));
        let pixels = Pixels::new(SIZE.0, SIZE.1, SurfaceTexture::new(640, 480, window.clone())).expect("a GPU adapter");
        self.screen = Some((pixels, window));
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::Init | StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + FRAME));
            self.frame().expect("a frame");
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let ball = Silhouette::new(Circle::new((30, 40), 8.0))?;
    Ok(EventLoop::new()?.run_app(&mut Demo { screen: None, ball, velocity: Point::new(3, 2), degrees: 0.0 })?)
}
