//! What a probe of a frame finds.

use numpy::{PyArray1, PyArray2};
use pixelprobe as pp;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::arrays::pairs;
use crate::convert::{rgba, vector, xy};

/// A pixel that was in the way.
#[pyclass(frozen, get_all, module = "pixelprobe")]
#[derive(Clone)]
pub struct Hit {
    /// The pixel.
    at: (i32, i32),
    /// Its red, green, blue and alpha.
    color: (u8, u8, u8, u8),
    /// The index of the probe's colour that it has, or `None` for the frame's edge.
    index: Option<usize>,
    /// The unit vector out of the surface, if that was looked for.
    normal: Option<(f32, f32)>,
    /// How far a ray went.
    distance: Option<f32>,
}

impl Hit {
    pub fn new(with: pp::Obstacle, at: pp::Point, color: pp::Color, normal: Option<pp::Vec2>) -> Self {
        let index = if let pp::Obstacle::Rule(index) = with { Some(index) } else { None };
        Self { at: xy(at), color: rgba(color), index, normal: normal.map(vector), distance: None }
    }

    pub fn of_ray(hit: pp::RayHit<pp::Obstacle>) -> Self {
        Self { distance: Some(hit.distance), ..Self::new(hit.with, hit.at, hit.color, Some(hit.normal)) }
    }
}

#[pymethods]
impl Hit {
    fn __repr__(&self) -> String {
        let with = if self.index.is_some() { format!("{:?}", self.color) } else { "the edge".into() };
        format!("<Hit on {with} at {:?}>", self.at)
    }
}

/// How far a body got.
#[pyclass(frozen, get_all, module = "pixelprobe")]
pub struct Sweep {
    /// Where it stopped.
    position: (i32, i32),
    /// The part of the motion that was not made.
    remaining: (i32, i32),
    /// What stopped it, or `None` if it went all the way.
    hit: Option<Hit>,
}

impl Sweep {
    pub fn new(sweep: &pp::Sweep<pp::Obstacle>, normal: Option<pp::Vec2>) -> Self {
        let hit = sweep.hit.map(|hit| Hit::new(hit.with, hit.at, hit.color, normal));
        Self { position: xy(sweep.position), remaining: xy(sweep.remaining), hit }
    }
}

#[pymethods]
impl Sweep {
    fn __repr__(&self) -> String {
        format!("<Sweep to {:?}, {}>", self.position, self.hit.as_ref().map_or("free".into(), Hit::__repr__))
    }
}

/// How far a body got from each of many places. It is also a sequence of `Sweep`.
#[pyclass(frozen, sequence, module = "pixelprobe")]
pub struct Sweeps(pub Vec<pp::Sweep<pp::Obstacle>>);

#[pymethods]
impl Sweeps {
    /// Where each stopped, as int32 of (n, 2).
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        pairs(py, self.0.iter().map(|sweep| [sweep.position.x, sweep.position.y]))
    }

    /// Whether each was stopped, as an array of booleans.
    #[getter]
    fn blocked<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.0.iter().map(|sweep| sweep.hit.is_some()))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Sweep> {
        let place = if index < 0 { self.0.len().wrapping_add_signed(index) } else { index as usize };
        let sweep = self.0.get(place).ok_or_else(|| PyIndexError::new_err(format!("there is no sweep {index}")))?;
        Ok(Sweep::new(sweep, None))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.0.iter().map(|sweep| Sweep::new(sweep, None)))?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Sweeps: {} of {} blocked>", self.0.iter().filter(|sweep| sweep.hit.is_some()).count(), self.0.len())
    }
}
