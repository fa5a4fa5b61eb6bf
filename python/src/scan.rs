//! Lidar scans, in pixels and in a robot map's metres.

use std::path::PathBuf;

use numpy::{PyArray2, PyArrayMethods};
use pixelprobe as pp;
use pyo3::prelude::*;

use crate::arrays::{Table, rows};
use crate::convert::{Pair, Result, refuse, vector};
use crate::threads::detached;
use crate::world::World;

/// About so many rays are cast between two looks for Ctrl-C.
const RAYS_AT_ONCE: usize = 1 << 21;

pub struct Scan<'a> {
    pub lidar: pp::Lidar,
    pub sees_movers: bool,
    /// The frame of the poses and ranges, if they are in metres.
    pub frame: Option<&'a pp::MapFrame>,
}

impl Scan<'_> {
    pub fn run<'py>(&self, world: &pp::World, poses: &Table<'py>) -> Result<Bound<'py, PyArray2<f32>>> {
        let (py, beams) = (poses.py(), self.lidar.beams);
        if !(1..=RAYS_AT_ONCE).contains(&beams) {
            return refuse(format!("a lidar has 1 to {RAYS_AT_ONCE} beams, not {beams}"));
        }
        let viewpoint = |[x, y, heading]: [f32; 3]| pp::Viewpoint { position: pp::Vec2::new(x, y), heading };
        let viewpoints: Vec<_> = rows(poses, "poses")?.into_iter().map(viewpoint).collect();
        // NumPy raises an exception where there is not enough memory, and Rust would abort.
        let ranges = py.import("numpy")?.call_method1("empty", ((viewpoints.len(), beams), "float32"))?;
        let ranges = ranges.cast_into::<PyArray2<f32>>().map_err(PyErr::from)?;
        let (mut writable, each) = (ranges.readwrite(), RAYS_AT_ONCE / beams);
        let all = writable.as_slice_mut().expect("a new array is contiguous");
        for (viewpoints, ranges) in viewpoints.chunks(each).zip(all.chunks_mut(each * beams)) {
            detached(py, || {
                let probe = if self.sees_movers { world.probe() } else { world.probe().without_movers() };
                match self.frame {
                    Some(frame) => frame.scan(probe, self.lidar, viewpoints, ranges),
                    None => probe.scan(self.lidar, viewpoints, ranges),
                }
            })?;
            py.check_signals()?;
        }
        drop(writable);
        Ok(ranges)
    }
}

/// A ROS map, in metres and in its own frame: y points up, and headings count anticlockwise.
#[pyclass(frozen, module = "pixelprobe")]
pub struct Map {
    /// Its pixels, with the materials `occupied` and `unknown`.
    #[pyo3(get)]
    world: Py<World>,
    frame: pp::MapFrame,
}

#[pymethods]
impl Map {
    /// The map of a world that was opened from one.
    #[new]
    fn new(world: Bound<World>) -> Result<Self> {
        let frame = world.try_borrow().map_err(PyErr::from)?.scene().and_then(|scene| scene.map);
        frame.map_or_else(
            || refuse("this is no robot map with a YAML file"),
            |frame| Ok(Self { world: world.unbind(), frame }),
        )
    }

    /// Opens a map's YAML file, or a picture that has one beside it.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> Result<Self> {
        Self::new(Bound::new(py, World::open(py, path, 0, None, None, None)?)?)
    }

    /// The side of a pixel, in metres.
    #[getter]
    fn resolution(&self) -> f32 {
        self.frame.resolution()
    }

    /// A place in metres, as pixels from the picture's top left corner.
    fn to_pixels(&self, metres: Pair) -> (f32, f32) {
        vector(self.frame.to_pixels(metres.vector()))
    }

    /// A place in pixels, in metres. The middle of pixel (0, 0) is at (0.5, 0.5).
    fn to_metres(&self, pixels: Pair) -> (f32, f32) {
        vector(self.frame.to_metres(pixels.vector()))
    }

    /// As `World.scan`, with the poses, the reach and the ranges in metres.
    #[pyo3(signature = (poses, *, beams = 1080, fov = 4.7, reach = 30.0, movers = false))]
    fn scan<'py>(
        &self,
        poses: Table<'py>,
        beams: usize,
        fov: f32,
        reach: f32,
        movers: bool,
    ) -> Result<Bound<'py, PyArray2<f32>>> {
        let scan = Scan {
            lidar: pp::Lidar { beams, field_of_view: fov, reach },
            sees_movers: movers,
            frame: Some(&self.frame),
        };
        scan.run(self.world.try_borrow(poses.py()).map_err(PyErr::from)?.inner(), &poses)
    }

    fn __getnewargs__(&self, py: Python) -> (Py<World>,) {
        (self.world.clone_ref(py),)
    }

    fn __repr__(&self) -> String {
        format!("<Map at {} m a pixel>", self.frame.resolution())
    }
}
