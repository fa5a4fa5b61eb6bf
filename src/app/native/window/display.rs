//! Connecting to the display, and surviving libraries that panic where they could fail.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use winit::event_loop::EventLoop;

use crate::base::{Error, Result};

pub(super) fn failure(cause: impl ToString) -> Error {
    Error::Window(cause.to_string())
}

/// The first sentence of a panic's message.
pub(super) fn panicked(panic: Box<dyn Any + Send>) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let sentence = message.and_then(|message| message.split(". ").next()).unwrap_or("the display failed");
    failure(sentence.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Runs a call into winit or wgpu, with a panic as its error. They panic off the main thread, without
/// libxkbcommon-x11, on a display of 16 or 30 bits, and once the window has been destroyed from outside.
pub(super) fn attempt<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    panic::set_hook(hook);
    outcome.map_err(panicked)?
}

pub(super) fn connect() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // Winit takes Wayland whenever that is named, and allows no second try.
    #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        // Connecting would use up a socket that was handed over.
        if is_set("WAYLAND_DISPLAY")
            && is_set("DISPLAY")
            && !is_set("WAYLAND_SOCKET")
            && wayland_client::Connection::connect_to_env().is_err()
        {
            crate::app::native::note(format_args!(
                "nothing answers at WAYLAND_DISPLAY, so the window opens on DISPLAY"
            ));
            winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
        }
    }
    attempt(|| builder.build().map_err(|_| failure("there is no display")))
}
