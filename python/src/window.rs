//! A Python game in the library's window, and the `pixelprobe` command.

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use pixelprobe::{self as pp, Game};
use pyo3::prelude::*;

use crate::convert::{Result, refuse, xy};
use crate::world::World;

/// What a game's `update` is given. Pass it to `World.tick`, so that the keys steer and the rules are heard.
#[pyclass(module = "pixelprobe")]
pub struct Tick {
    /// Its number, from 0.
    #[pyo3(get)]
    number: u64,
    pub input: pp::Input,
    messages: Vec<String>,
    sounds: Vec<pp::Sound>,
    has_quit: bool,
}

impl Tick {
    /// Takes what a world's rules have asked for.
    pub fn pass_on(&mut self, run: &pp::Run<pp::AnyGame>) {
        self.messages.extend_from_slice(run.messages());
        self.sounds.extend_from_slice(run.sounds());
    }
}

#[pymethods]
impl Tick {
    /// Whether a key, such as `"Left"`, `"Space"` or `"MouseLeft"`, is down.
    fn held(&self, key: &str) -> Result<bool> {
        Ok(self.input.held(key.parse()?))
    }

    /// Whether it went down in this tick.
    fn pressed(&self, key: &str) -> Result<bool> {
        Ok(self.input.pressed(key.parse()?))
    }

    /// The pixel of the view that is under the pointer.
    #[getter]
    fn mouse(&self) -> (i32, i32) {
        xy(self.input.mouse())
    }

    /// Prints a line among the readouts, and not again when the inspector steps back.
    fn say(&mut self, message: String) {
        self.messages.push(message);
    }

    /// Ends the run after this tick.
    fn quit(&mut self) {
        self.has_quit = true;
    }

    fn __repr__(&self) -> String {
        format!("<Tick {} with {:?} down>", self.number, self.input.keys().collect::<Vec<_>>())
    }
}

/// A world, or a Python object with a `world` and an `update`.
struct PythonGame {
    /// `Clone` cannot fail, so a failure to copy waits here for the next update.
    object: std::result::Result<Py<PyAny>, Arc<PyErr>>,
    /// Its world after the last update, which can be read without the GIL.
    shown: pp::AnyGame,
}

fn deep_copy<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    object.py().import("copy")?.call_method1("deepcopy", (object,))
}

fn world_of(game: &Bound<PyAny>) -> PyResult<pp::AnyGame> {
    Ok(game.getattr_opt("world")?.as_ref().unwrap_or(game).cast::<World>()?.try_borrow()?.run.game().clone())
}

impl Clone for PythonGame {
    fn clone(&self) -> Self {
        let copy = |object: &Py<PyAny>| Python::attach(|py| deep_copy(object.bind(py)).map(Bound::unbind));
        let object = self.object.as_ref().map_err(Arc::clone).and_then(|object| copy(object).map_err(Arc::new));
        Self { object, shown: self.shown.clone() }
    }
}

impl Game for PythonGame {
    fn world(&self) -> &pp::World {
        self.shown.world()
    }

    fn update(&mut self, tick: &mut pp::Tick) -> pp::Result<()> {
        let update = |py: Python| {
            let game = self.object.as_ref().map_err(|error| error.clone_ref(py))?.bind(py);
            let (number, input) = (tick.number, tick.input);
            let own =
                Bound::new(py, Tick { number, input, messages: Vec::new(), sounds: Vec::new(), has_quit: false })?;
            game.call_method1(if game.is_instance_of::<World>() { "tick" } else { "update" }, (&own,))?;
            self.shown = world_of(game)?;
            let own = own.borrow();
            own.messages.iter().for_each(|message| tick.say(message));
            own.sounds.iter().for_each(|sound| tick.play(sound));
            if own.has_quit {
                tick.quit(0);
            }
            py.check_signals()
        };
        Python::attach(update).map_err(pp::Error::other)
    }

    fn draw(&self, view: &mut pp::Canvas) {
        self.shown.draw(view);
    }

    fn tick_rate(&self) -> f64 {
        self.shown.tick_rate()
    }

    fn notes(&self) -> Vec<String> {
        self.shown.notes()
    }

    fn report(&self) -> Vec<(String, i64)> {
        self.shown.report()
    }

    fn inspect(&self) -> Vec<String> {
        self.shown.inspect()
    }
}

/// Plays a world, or a game that has a `world` and an `update(tick)`, in a window with the inspector.
///
/// It plays a `copy.deepcopy` of it, and steps back through more such copies, so keep all the game's state in it.
/// `flags` are those of `pixelprobe run`, and `sys.argv[1:]` unless given. A process can open a window only once.
#[pyfunction]
#[pyo3(signature = (game, *, title = "pixelprobe", flags = None))]
pub fn play(game: &Bound<PyAny>, title: &str, flags: Option<Vec<OsString>>) -> Result<()> {
    let py = game.py();
    let options = match flags {
        Some(flags) => pp::Options::try_parse_from([title.into()].into_iter().chain(flags)),
        None => pp::Options::try_parse_from(py.import("sys")?.getattr("argv")?.extract::<Vec<OsString>>()?),
    };
    let options = options.or_else(|fault| refuse(fault.to_string()))?;
    let game = PythonGame { shown: world_of(game)?, object: Ok(deep_copy(game)?.unbind()) };
    Ok(py.detach(|| pp::App::new(title, |_| Ok(game.clone())).run(&options))?)
}

/// Runs the `pixelprobe` command, and returns its exit status.
#[pyfunction]
pub fn run_program(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| crate::program::run(arguments));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}
