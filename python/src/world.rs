//! A scene in play, with its world, its rules and its counters.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pixelprobe::{self as pp, Game};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyType};

use crate::arrays::{Table, pairs, rows};
use crate::convert::{self, Color, Numbers, Pair, Reduced, Result, refuse, vector};
use crate::event::Event;
use crate::mover::Mover;
use crate::scan::Scan;
use crate::threads::detached;
use crate::window::Tick;
use crate::{builtin, picture, program};

/// For how long ticks run between two looks for Ctrl-C.
const SLICE: Duration = Duration::from_millis(50);

/// Scenery, movers, rules and counters. It can be copied and pickled.
///
/// The keyword arguments are the keys of a scene file, such as `gravity`, `materials`, `counters` and `rule`.
/// A `level`, `art`, `backdrop` or `sprite` may be a surface or an array, which is copied.
#[pyclass(module = "pixelprobe")]
#[derive(Clone)]
pub struct World {
    pub run: pp::Run<pp::AnyGame>,
    /// The keys as the last tick had them.
    input: pp::Input,
    /// What places the movers that are scattered later.
    random: pp::Random,
}

fn key_name(key: &Bound<PyAny>) -> PyResult<String> {
    key.extract()
        .map_err(|_| PyTypeError::new_err(format!("a key is a name, such as \"Right\" or \"Space\", not {key:?}")))
}

impl World {
    fn start(seed: u64, setup: impl FnOnce(&mut pp::Random) -> pp::Result<pp::AnyGame>) -> Result<Self> {
        Ok(Self { run: pp::Run::start(seed, setup)?, input: pp::Input::default(), random: pp::Random::new(!seed) })
    }

    pub fn inner(&self) -> &pp::World {
        self.run.game().world()
    }

    pub fn inner_mut(&mut self) -> &mut pp::World {
        self.run.game_mut().world_mut().expect("every scene lets its world be changed")
    }

    /// Nothing for a built-in game that is partly Rust.
    pub fn scene(&self) -> Option<&pp::Scene> {
        self.run.game().downcast_ref()
    }

    pub fn current(&self) -> &Path {
        self.scene().map_or(Path::new(""), pp::Scene::current)
    }

    fn whole_scene(&self) -> Result<&pp::Scene> {
        self.scene().map_or_else(|| refuse("this built-in game is partly Rust, and can be copied but not saved"), Ok)
    }

    fn next_input(&self, keys: Option<&Bound<PyAny>>, mouse: Option<Pair>) -> Result<pp::Input> {
        let names: Vec<String> = match keys {
            None => Vec::new(),
            Some(name) if name.is_instance_of::<PyString>() => vec![name.extract()?],
            Some(names) => names.try_iter()?.map(|name| key_name(&name?)).collect::<PyResult<_>>()?,
        };
        let keys = names.iter().map(|name| name.parse()).collect::<pp::Result<Vec<pp::Key>>>()?;
        Ok(self.input.next(keys, mouse.map_or(self.input.mouse(), Pair::pixel)))
    }

    /// Checks every row before it changes any mover.
    fn set_all(
        &mut self,
        table: &Table,
        what: &str,
        limit: f32,
        set: impl Fn(&mut pp::MoverMut, Pair) -> pp::Result<()>,
    ) -> Result<()> {
        let (rows, ids) = (rows::<2>(table, what)?, self.inner().movers().map(|mover| mover.id()).collect::<Vec<_>>());
        if rows.len() != ids.len() {
            return refuse(format!("there are {} movers, but {} {what}", ids.len(), rows.len()));
        } else if let Some(index) = rows.iter().position(|row| row.iter().any(|number| number.abs() > limit)) {
            return refuse(format!("row {index} of {what} is past the limit of {limit}"));
        }
        let world = self.inner_mut();
        Ok(ids.into_iter().zip(rows).try_for_each(|(id, row)| set(&mut world.mover_mut(id)?, Numbers(row)))?)
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (size = None, *, seed = 0, **keys))]
    fn new(py: Python, size: Option<&Bound<PyAny>>, seed: u64, keys: Option<&Bound<PyDict>>) -> Result<Self> {
        let keys = keys.cloned().unwrap_or_else(|| PyDict::new(py));
        keys.set_item("size", size)?;
        let source = picture::scene(&keys)?;
        detached(py, || Self::start(seed, |random| builtin::start(None, &source, random)))
    }

    /// Opens whatever `pixelprobe run` takes: a built-in name, a scene file, a picture or a robot map.
    ///
    /// `paper`, `start` and `view`, which is `"top-down"` or `"side-on"`, settle how a picture is read.
    #[staticmethod]
    #[pyo3(signature = (scene, seed = 0, *, paper = None, start = None, view = None))]
    pub fn open(
        py: Python,
        scene: PathBuf,
        seed: u64,
        paper: Option<Color>,
        start: Option<Pair>,
        view: Option<&str>,
    ) -> Result<Self> {
        let (source, built_in) = program::find_scene(&scene)?;
        let source = paper.into_iter().fold(source, |source, paper| source.with_paper(paper.0));
        let source = start.into_iter().fold(source, |source, start| source.with_start(start.pixel()));
        let source = match view {
            None => source,
            Some("top-down") => source.with_view(pp::View::TopDown),
            Some("side-on") => source.with_view(pp::View::SideOn),
            Some(view) => return refuse(format!("a view is \"top-down\" or \"side-on\", not {view:?}")),
        };
        detached(py, || Self::start(seed, |random| builtin::start(built_in, &source, random)))
    }

    /// Writes the game as it stands, whole or not at all.
    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        detached(py, || Ok(self.whole_scene()?.save(path)?))
    }

    /// Reads what `save`, or Rust's `Scene::save`, wrote.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        detached(py, || Self::start(0, |_| pp::Scene::load(path).map(pp::AnyGame::new)))
    }

    /// Runs one tick, and returns its events. `keys` names those that are down, or is the `Tick` that `play` gives.
    #[pyo3(signature = (keys = None, *, mouse = None))]
    fn tick(&mut self, py: Python, keys: Option<&Bound<PyAny>>, mouse: Option<Pair>) -> Result<Vec<Event>> {
        let tick = keys.and_then(|keys| keys.cast::<Tick>().ok());
        self.input = tick.map_or_else(|| self.next_input(keys, mouse), |tick| Ok(tick.borrow().input))?;
        let events = detached(py, || self.run.tick(self.input).map(|()| Event::of_last_tick(&self.run)))?;
        tick.into_iter().for_each(|tick| tick.borrow_mut().pass_on(&self.run));
        Ok(events)
    }

    /// Runs so many ticks with the same keys down, and does not make their events.
    #[pyo3(signature = (ticks = 1, keys = None))]
    fn advance(&mut self, py: Python, mut ticks: u64, keys: Option<&Bound<PyAny>>) -> Result<()> {
        let held = self.next_input(keys, None)?;
        while ticks > 0 {
            detached(py, || {
                let start = Instant::now();
                while ticks > 0 && start.elapsed() < SLICE {
                    (self.input, ticks) = (self.input.next(held.keys(), held.mouse()), ticks - 1);
                    self.run.tick(self.input)?;
                }
                Ok::<_, pp::Error>(())
            })?;
            py.check_signals()?;
        }
        Ok(())
    }

    /// The view as uint8 of the shape (height, width, 4), or else an `area` of x, y, width and height without texts.
    #[pyo3(signature = (area = None))]
    fn render<'py>(&self, py: Python<'py>, area: Option<Numbers<4>>) -> Result<Bound<'py, PyArray3<u8>>> {
        let area = area.map(Numbers::rect).transpose()?;
        let (size, bytes) = detached(py, || {
            let picture = match area {
                None => self.run.picture()?,
                Some(area) => {
                    let mut canvas = pp::Canvas::new(area.size())?;
                    self.inner().render_from(area.position(), &mut canvas);
                    canvas
                }
            };
            Ok::<_, pp::Error>((picture.size(), picture.bytes().into_owned()))
        })?;
        Ok(PyArray1::from_vec(py, bytes).reshape([size.height as usize, size.width as usize, 4])?)
    }

    /// Ranges from poses of x, y and heading: (n, 3) gives float32 of (n, beams), in pixels, on all cores.
    ///
    /// Angles are radians from +x towards +y. Beams run evenly from `heading - fov / 2` to `heading + fov / 2`, and one
    /// that meets nothing gives `reach`. They see scenery and the edge, and with `movers` those too.
    #[pyo3(signature = (poses, *, beams = 1080, fov = 4.7, reach = 600.0, movers = false))]
    fn scan<'py>(
        &self,
        poses: Table<'py>,
        beams: usize,
        fov: f32,
        reach: f32,
        movers: bool,
    ) -> Result<Bound<'py, PyArray2<f32>>> {
        let lidar = pp::Lidar { beams, field_of_view: fov, reach };
        Scan { lidar, sees_movers: movers, frame: None }.run(self.inner(), &poses)
    }

    /// Declares that a colour, or `"any"`, is a material. `one_way` is the only way that it blocks, such as `"down"`.
    #[pyo3(signature = (name, color, *, tolerance = 0, one_way = None, friction = None, bounce = None))]
    fn add_material(
        &mut self,
        name: String,
        color: &Bound<PyAny>,
        tolerance: u8,
        one_way: Option<&str>,
        friction: Option<f32>,
        bounce: Option<f32>,
    ) -> Result<()> {
        let mut material = pp::Material::new(name, convert::rule(color, tolerance)?);
        (material.one_way, material.friction, material.bounce) =
            (one_way.map(convert::side).transpose()?, friction, bounce);
        Ok(detached(color.py(), || self.inner_mut().add_material(material).map(drop))?)
    }

    /// Declares a group, so that `on` can name it before any mover is in it.
    fn add_group(&mut self, name: &str) {
        self.inner_mut().group(name);
    }

    /// The name of the material at a pixel, or `None`.
    fn material_at(&self, pixel: Pair) -> Option<String> {
        self.inner().material_at(pixel.pixel()).map(|id| self.inner().name(id).to_string())
    }

    /// Paints one shape with a material or a colour, as in `paint("wall", circle=(x, y, radius))`. It collides at once.
    #[pyo3(signature = (paint, /, **shape))]
    fn paint(&mut self, paint: &Bound<PyAny>, shape: Option<&Bound<PyDict>>) -> Result<()> {
        let name: Option<String> = paint.extract().ok();
        let material = self.inner().materials().find(|(_, material)| Some(&material.name) == name.as_ref());
        let color = match material.map(|(_, material)| material.rule.color()) {
            Some(Some(color)) => color,
            Some(None) => return refuse(format!("{paint} is any colour, so give the one to paint with")),
            None if name.is_some() => {
                paint.extract::<Color>().or_else(|_| refuse(format!("{paint} is no material or colour")))?.0
            }
            None => paint.extract::<Color>()?.0,
        };
        let shape = convert::shape(shape)?;
        detached(paint.py(), || self.inner_mut().paint(shape, color));
        Ok(())
    }

    /// Erases one shape, and returns how many pixels of each material that took.
    #[pyo3(signature = (**shape))]
    fn carve<'py>(&mut self, py: Python<'py>, shape: Option<&Bound<PyDict>>) -> Result<Bound<'py, PyDict>> {
        let shape = convert::shape(shape)?;
        let carved = detached(py, || self.inner_mut().carve(shape));
        Ok(carved
            .iter()
            .filter(|&(_, pixels)| pixels > 0)
            .map(|(id, pixels)| (self.inner().name(id).to_string(), pixels))
            .into_py_dict(py)?)
    }

    /// Adds a mover. The arguments are the keys of a `[[mover]]`, and `sprite` may be a surface or an array too.
    #[pyo3(signature = (**keys))]
    fn spawn(this: &Bound<Self>, keys: Option<&Bound<PyDict>>) -> Result<Mover> {
        if keys.is_some_and(|keys| keys.contains("count").unwrap_or(false)) {
            return refuse("`spawn` adds one mover; for a `count`, use `scatter`");
        }
        Ok(Self::add_movers(this, keys.cloned().unwrap_or_else(|| PyDict::new(this.py())))?.remove(0))
    }

    /// Adds so many copies of a mover at seeded free places, within any `area`.
    #[pyo3(signature = (count, **keys))]
    fn scatter(this: &Bound<Self>, count: u64, keys: Option<&Bound<PyDict>>) -> Result<Vec<Mover>> {
        let keys = keys.cloned().unwrap_or_else(|| PyDict::new(this.py()));
        keys.set_item("count", count)?;
        Self::add_movers(this, keys)
    }

    /// The mover that events call by this name.
    fn mover(this: &Bound<Self>, name: &str) -> PyResult<Mover> {
        let world = this.try_borrow()?;
        let mut ids = world.inner().movers().map(|mover| mover.id());
        let id = world.inner().find_mover(name).or_else(|| ids.find(|&id| world.inner().name(id).to_string() == name));
        Mover::new(this, id.ok_or_else(|| PyKeyError::new_err(format!("there is no mover called {name:?}")))?)
    }

    /// Every mover, in the order of `positions` and `velocities`.
    #[getter]
    fn movers(this: &Bound<Self>) -> PyResult<Vec<Mover>> {
        this.try_borrow()?.inner().movers().map(|mover| Mover::new(this, mover.id())).collect()
    }

    /// The top left of each mover's box, as int32 of (n, 2). It is a copy: assign an array to move them.
    #[getter]
    fn get_positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        pairs(py, self.inner().movers().map(|mover| [mover.position().x, mover.position().y]))
    }

    #[setter]
    fn set_positions(&mut self, positions: Table) -> Result<()> {
        self.set_all(&positions, "positions", pp::limits::COORDINATE as f32, |mover, at| {
            // One that stays keeps its fraction of a pixel.
            if mover.position() == at.pixel() { Ok(()) } else { mover.set_position(at.pixel()) }
        })
    }

    /// Each mover's velocity, as float32 of (n, 2). It is a copy: assign an array to change them.
    #[getter]
    fn get_velocities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        pairs(py, self.inner().movers().map(|mover| [mover.velocity().x, mover.velocity().y]))
    }

    #[setter]
    fn set_velocities(&mut self, velocities: Table) -> Result<()> {
        self.set_all(&velocities, "velocities", pp::limits::SPEED, |mover, velocity| {
            mover.set_velocity(velocity.vector())
        })
    }

    /// What is added to each velocity in each tick.
    #[getter]
    fn get_gravity(&self) -> (f32, f32) {
        vector(self.inner().gravity())
    }

    #[setter]
    fn set_gravity(&mut self, gravity: Pair) -> Result<()> {
        Ok(self.inner_mut().set_gravity(gravity.vector())?)
    }

    /// A copy of the counters.
    #[getter]
    fn counters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.run.game().report().into_py_dict(py)
    }

    /// Sets a counter. Rules about it fire in the next tick.
    fn set_counter(&mut self, name: &str, value: i64) -> Result<()> {
        let scene = self.run.game_mut().downcast_mut::<pp::Scene>();
        scene.map_or_else(|| refuse("this game has no counters"), |scene| Ok(scene.set_counter(name, value)?))
    }

    /// The text of the `end` that has stopped the game, or `None`.
    #[getter]
    fn ending(&self) -> Option<&str> {
        self.scene()?.ending()
    }

    /// The names of its materials.
    #[getter]
    fn materials(&self) -> Vec<&str> {
        self.inner().materials().map(|(_, material)| material.name.as_str()).collect()
    }

    /// What had to be assumed about its picture, in sentences.
    #[getter]
    fn assumptions(&self) -> Vec<String> {
        self.scene().map_or(Vec::new(), |scene| scene.assumptions.clone())
    }

    /// Its width and height.
    #[getter]
    fn size(&self) -> (i32, i32) {
        (self.inner().bounds().width(), self.inner().bounds().height())
    }

    /// How many ticks the current scene has run.
    #[getter]
    fn ticks(&self) -> u64 {
        self.inner().ticks()
    }

    /// A hash of all that decides what its scenery and movers do next.
    #[getter]
    fn fingerprint(&self, py: Python) -> u64 {
        detached(py, || self.inner().fingerprint())
    }

    /// A world that goes on exactly as this one would. The two share their scenery until one paints on it.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// A copy with its scenery and movers alone: no rules, counters or built-in game.
    fn without_rules(&self, py: Python) -> Result<Self> {
        let blank = convert::scene(toml::toml! { size = [1, 1] });
        detached(py, || {
            Self::start(0, |random| {
                let mut scene = blank.load(random)?;
                (scene.world, scene.map) = (self.inner().clone(), self.scene().and_then(|own| own.map));
                Ok(pp::AnyGame::new(scene))
            })
        })
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py, Vec<u8>>> {
        let scene = detached(py, || self.whole_scene().map(pp::Scene::to_bytes))?;
        let rest = (self.input.keys().collect::<Vec<_>>(), self.input.mouse(), &self.random);
        Ok((py.get_type::<Self>().getattr("_restore")?, (scene, rmp_serde::to_vec(&rest).map_err(pp::Error::other)?)))
    }

    #[classmethod]
    fn _restore(class: &Bound<PyType>, scene: &[u8], rest: &[u8]) -> Result<Self> {
        let (keys, mouse, random): (Vec<pp::Key>, pp::Point, _) =
            rmp_serde::from_slice(rest).map_err(pp::Error::other)?;
        let world = detached(class.py(), || Self::start(0, |_| pp::Scene::from_bytes(scene).map(pp::AnyGame::new)))?;
        Ok(Self { input: world.input.next(keys, mouse), random, ..world })
    }

    fn __repr__(&self) -> String {
        let world = self.inner();
        format!(
            "<World of {} pixels with {} movers, at tick {}>",
            world.bounds().size(),
            world.movers().count(),
            world.ticks()
        )
    }
}

impl World {
    fn add_movers(this: &Bound<Self>, keys: Bound<PyDict>) -> Result<Vec<Mover>> {
        let source = picture::scene(&[("mover", [keys])].into_py_dict(this.py())?)?;
        let ids = {
            let Self { run, random, .. } = &mut *this.try_borrow_mut().map_err(PyErr::from)?;
            let world = run.game_mut().world_mut().expect("every scene lets its world be changed");
            detached(this.py(), || source.spawn_into(world, random))?
        };
        Ok(ids.into_iter().map(|id| Mover::new(this, id)).collect::<PyResult<_>>()?)
    }
}
