//! The window, and the first way of drawing in it that works.
//!
//! `pixels` retries for ever if a window's size changes while it draws. On X11 another process can change
//! that at any moment, so there the picture goes into a child window that only this thread resizes. On
//! Wayland the program picks the size of its buffer, and Windows and macOS resize on this thread.

use std::num::NonZeroU32;
use std::sync::Arc;

use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes, WindowId};

use super::display::{attempt, failure};
use super::gpu::Gpu;
use crate::app::native::note;
use crate::app::screen::Projection;
use crate::app::stretch::stretch;
use crate::base::{Rect, Result, Size};
use crate::color::Color;
use crate::raster::Canvas;

/// The ways of drawing, the best first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Gpu,
    Cpu,
    /// In a child window of 32 bits a pixel, which the X server converts for a display of 16 or 30.
    CpuConverted,
}

enum Presenter {
    Gpu(Box<Gpu>),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

pub(super) struct Surface {
    /// The fields are dropped in this order, each before what it draws on.
    presenter: Presenter,
    child: Option<Arc<Window>>,
    window: Arc<Window>,
    pub size: Size,
}

impl Surface {
    pub fn open(display: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let window = Arc::new(attempt(|| display.create_window(attributes).map_err(failure))?);
        let with = |method| attempt(|| Self::new(display, &window, method));
        with(Method::Gpu).or_else(|_| {
            let surface = with(Method::Cpu).or_else(|_| with(Method::CpuConverted))?;
            note(format_args!("no GPU can draw on this display, so the CPU does"));
            Ok(surface)
        })
    }

    fn new(display: &ActiveEventLoop, window: &Arc<Window>, method: Method) -> Result<Self> {
        let child = if method == Method::Cpu { None } else { child_of(display, window, method)?.map(Arc::new) };
        let target = child.as_ref().unwrap_or(window).clone();
        let presenter = if method == Method::Gpu {
            Presenter::Gpu(Box::new(Gpu::new(target).map_err(failure)?))
        } else {
            let context = softbuffer::Context::new(target.clone()).map_err(failure)?;
            Presenter::Cpu(softbuffer::Surface::new(&context, target).map_err(failure)?)
        };
        Ok(Self { presenter, child, window: window.clone(), size: size_of(window) })
    }

    /// Whether events with this id are the window's own, and not those of a child.
    pub fn is(&self, id: WindowId) -> bool {
        self.window.id() == id
    }

    pub fn is_destroyed(&self) -> bool {
        attempt(|| Ok(self.window.inner_size())).is_err()
    }

    pub fn scale_factor(&self) -> f64 {
        self.window.scale_factor()
    }

    pub fn toggle_full_screen(&self) {
        self.window
            .set_fullscreen(self.window.fullscreen().is_none().then_some(winit::window::Fullscreen::Borderless(None)));
    }

    pub fn set_title(&self, title: &str) {
        attempt(|| {
            self.window.set_title(title);
            Ok(())
        })
        .ok();
    }

    pub fn measure(&mut self) -> Result<Size> {
        self.size = attempt(|| Ok(size_of(&self.window)))?;
        Ok(self.size)
    }

    /// Shows `picture` over `area` of the window, whose size must not be empty.
    pub fn present(&mut self, picture: &Canvas, area: Rect) -> Result<()> {
        let size = self.size;
        attempt(|| {
            if let Some(child) = self.child.as_ref().filter(|child| size_of(child) != size) {
                _ = child.request_inner_size(PhysicalSize::new(size.width, size.height));
                // Asking again waits until the server has done it.
                if size_of(child) != size {
                    return Ok(());
                }
            }
            let surface = match &mut self.presenter {
                Presenter::Gpu(gpu) => return gpu.present(picture, area, size).map_err(failure),
                Presenter::Cpu(surface) => surface,
            };
            let [width, height] =
                [size.width, size.height].map(|side| NonZeroU32::new(side as u32).unwrap_or(NonZeroU32::MIN));
            surface.resize(width, height).map_err(failure)?;
            let mut buffer = surface.buffer_mut().map_err(failure)?;
            let alpha = if self.child.is_some() { u8::MAX } else { 0 };
            let packed = |Color { r, g, b, .. }| u32::from_be_bytes([alpha, r, g, b]);
            stretch(picture, Projection { world: picture.bounds(), screen: area }, size, &mut buffer, packed);
            buffer.present().map_err(failure)
        })
    }
}

fn size_of(window: &Window) -> Size {
    <(u32, u32)>::from(window.inner_size()).into()
}

/// On X11, a window at the top left of `parent` that leaves all input to it.
#[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
fn child_of(display: &ActiveEventLoop, parent: &Window, method: Method) -> Result<Option<Window>> {
    use winit::platform::x11::{ActiveEventLoopExtX11, WindowAttributesExtX11};

    if !display.is_x11() {
        return Ok(None);
    }
    let attributes = Window::default_attributes()
        .with_embed_parent_window(u64::from(parent.id()) as u32)
        .with_title("")
        .with_name("", "")
        .with_inner_size(parent.inner_size())
        .with_active(false)
        .with_transparent(method == Method::CpuConverted);
    let child = display.create_window(attributes).map_err(failure)?;
    child.set_cursor_hittest(false).map_err(failure)?;
    Ok(Some(child))
}

#[cfg(not(all(unix, not(any(target_vendor = "apple", target_os = "android")))))]
fn child_of(_: &ActiveEventLoop, _: &Window, _: Method) -> Result<Option<Window>> {
    Ok(None)
}
