//! A handle on one mover of a world.

use std::path::PathBuf;

use pixelprobe as pp;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::convert::{Color, Pair, Reduced, Result, refuse, rgba, vector, xy};
use crate::world::World;

/// One mover of a world. Once that has lost it, `exists` is false and all else raises `Error`.
#[pyclass(frozen, module = "pixelprobe")]
pub struct Mover {
    world: Py<World>,
    id: pp::MoverId,
    /// The next scene uses the same ids for other movers.
    scene: PathBuf,
}

impl Mover {
    pub fn new(world: &Bound<World>, id: pp::MoverId) -> PyResult<Self> {
        Ok(Self { world: world.clone().unbind(), id, scene: world.try_borrow()?.current().into() })
    }

    fn id_in(&self, world: &World) -> pp::Result<pp::MoverId> {
        (world.current() == self.scene).then_some(self.id).ok_or(pp::Error::NoSuchMover)
    }

    fn read<R>(&self, py: Python, job: impl FnOnce(&pp::World, pp::MoverRef) -> R) -> Result<R> {
        let world = self.world.try_borrow(py).map_err(PyErr::from)?;
        Ok(job(world.inner(), world.inner().mover(self.id_in(&world)?)?))
    }

    fn change<R>(&self, py: Python, job: impl FnOnce(&mut pp::MoverMut) -> R) -> Result<R> {
        let mut world = self.world.try_borrow_mut(py).map_err(PyErr::from)?;
        let id = self.id_in(&world)?;
        Ok(job(&mut world.inner_mut().mover_mut(id)?))
    }
}

#[pymethods]
impl Mover {
    /// Whether it is still in its world.
    #[getter]
    fn exists(&self, py: Python) -> bool {
        self.read(py, |_, _| ()).is_ok()
    }

    /// What events call it.
    #[getter]
    fn name(&self, py: Python) -> Result<String> {
        self.read(py, |world, mover| world.name(mover.id()).to_string())
    }

    /// The top left of its box. Setting it puts it there at once, without a sweep.
    #[getter]
    fn get_position(&self, py: Python) -> Result<(i32, i32)> {
        self.read(py, |_, mover| xy(mover.position()))
    }

    #[setter]
    fn set_position(&self, py: Python, position: Pair) -> Result<()> {
        Ok(self.change(py, |mover| mover.set_position(position.pixel()))??)
    }

    /// In pixels a tick.
    #[getter]
    fn get_velocity(&self, py: Python) -> Result<(f32, f32)> {
        self.read(py, |_, mover| vector(mover.velocity()))
    }

    #[setter]
    fn set_velocity(&self, py: Python, velocity: Pair) -> Result<()> {
        Ok(self.change(py, |mover| mover.set_velocity(velocity.vector()))??)
    }

    /// How far it is turned, in radians from +x towards +y. It stays as it is where there is no room to turn.
    #[getter]
    fn get_angle(&self, py: Python) -> Result<f32> {
        self.read(py, |_, mover| mover.pose().degrees.to_radians())
    }

    #[setter]
    fn set_angle(&self, py: Python, angle: f32) -> Result<()> {
        self.change(py, |mover| mover.set_pose(pp::Pose { degrees: angle.to_degrees(), ..mover.pose() }))??;
        Ok(())
    }

    /// What its shape is filled with.
    #[getter]
    fn get_color(&self, py: Python) -> Result<(u8, u8, u8, u8)> {
        self.read(py, |_, mover| rgba(mover.color()))
    }

    #[setter]
    fn set_color(&self, py: Python, color: Color) -> Result<()> {
        self.change(py, |mover| mover.set_color(color.0))
    }

    /// Whether it moves, collides and is drawn.
    #[getter]
    fn get_enabled(&self, py: Python) -> Result<bool> {
        self.read(py, |_, mover| mover.is_enabled())
    }

    #[setter]
    fn set_enabled(&self, py: Python, enabled: bool) -> Result<()> {
        self.change(py, |mover| mover.set_enabled(enabled))
    }

    /// Its box, as x, y, width and height.
    #[getter]
    fn rect(&self, py: Python) -> Result<(i32, i32, i32, i32)> {
        self.read(py, |_, mover| mover.bounds()).map(|area| (area.left, area.top, area.width(), area.height()))
    }

    /// The names of what it stands on.
    #[getter]
    fn ground(&self, py: Python) -> Result<Vec<String>> {
        self.read(py, |world, mover| mover.ground().into_iter().map(|thing| world.name(thing).to_string()).collect())
    }

    /// Sets its responses, as in `on(lava="respawn")`. A key is a material, a group, `scenery`, `mover`, `edge` or `crush`.
    #[pyo3(signature = (**responses))]
    fn on(&self, py: Python, responses: Option<&Bound<PyDict>>) -> Result<()> {
        for (name, response) in responses.into_iter().flatten() {
            let (name, response): (String, String) = (name.extract()?, response.extract()?);
            let Some(target) = self.read(py, |world, _| {
                world.targets().filter(|&(own, _)| own == name).last().map(|(_, target)| target)
            })?
            else {
                return refuse(format!("there is no material or group called {name:?}"));
            };
            self.change(py, |mover| mover.set_response(target, response.parse()?))??;
        }
        Ok(())
    }

    /// Has a walker keep to a speed, negative for leftwards. A `velocity` that is set later is then a knock that fades.
    fn walk(&self, py: Python, speed: f32) -> Result<()> {
        Ok(self.change(py, |mover| mover.set_walking_speed(speed))??)
    }

    /// Has a walker jump, and says whether it could.
    fn jump(&self, py: Python) -> Result<bool> {
        self.change(py, |mover| mover.jump())
    }

    /// Takes it out of its world.
    fn remove(&self, py: Python) -> Result<()> {
        let mut world = self.world.try_borrow_mut(py).map_err(PyErr::from)?;
        let id = self.id_in(&world)?;
        Ok(world.inner_mut().remove(id)?)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.world.is(&other.world) && (self.id, &self.scene) == (other.id, &other.scene)
    }

    fn __hash__(&self) -> u64 {
        std::hash::BuildHasher::hash_one(&std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(), self.id)
    }

    fn __repr__(&self, py: Python) -> String {
        let describe = |world: &pp::World, mover: pp::MoverRef| {
            format!("<Mover {} at {}>", world.name(mover.id()), mover.position())
        };
        self.read(py, describe).unwrap_or_else(|_| "<Mover that no longer exists>".into())
    }

    /// A mover that is copied or pickled with its world belongs to the copy.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, Py<World>>> {
        let identity = rmp_serde::to_vec(&(self.id, &self.scene)).map_err(std::io::Error::other)?;
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.world.clone_ref(py), identity)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, world: Py<World>, identity: &[u8]) -> Result<Self> {
        let (id, scene) = rmp_serde::from_slice(identity).map_err(pp::Error::other)?;
        Ok(Self { world, id, scene })
    }
}
