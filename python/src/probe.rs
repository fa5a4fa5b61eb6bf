//! Collisions with a frame that somebody else draws.

use std::iter::zip;

use pixelprobe as pp;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arrays::{Table, rows};
use crate::convert::{self, Color, Numbers, Pair, Result, refuse, rgba, vector, xy};
use crate::frame::Frame;
use crate::hits::{Hit, Sweep, Sweeps};
use crate::picture;
use crate::threads::Pool;

/// So many sweeps are made between two looks for Ctrl-C.
const SWEEPS_AT_ONCE: usize = 4096;

/// The pixels of something that moves: those of a picture that are at least half opaque, or of a `pygame.Mask`
/// or an array of booleans.
///
/// A position is that of the picture's top left corner, as for `blit`.
#[pyclass(frozen, module = "pixelprobe")]
pub struct Body(pp::Silhouette);

#[pymethods]
impl Body {
    #[new]
    fn new(picture: &Bound<PyAny>) -> Result<Self> {
        Ok(Self(pp::Silhouette::new(picture::to_sprite(picture)?.at((0, 0)))?))
    }

    /// A filled box.
    #[staticmethod]
    fn rect(width: i32, height: i32) -> Result<Self> {
        Ok(Self(pp::Silhouette::new(pp::Rect::new((0, 0), (width, height)))?))
    }

    /// A filled circle.
    #[staticmethod]
    fn circle(radius: f32) -> Result<Self> {
        Ok(Self(pp::Silhouette::new(pp::Circle::new((radius, radius), radius))?))
    }

    /// How many pixels it has.
    #[getter]
    fn area(&self) -> u64 {
        self.0.area()
    }

    fn __repr__(&self) -> String {
        format!("<Body of {} pixels in {}>", self.0.area(), self.0.bounds().size())
    }
}

/// A body with a place and a velocity, for `Probe.slide`. It keeps the fractions of pixels between calls.
#[pyclass(module = "pixelprobe")]
pub struct Slider(pp::Slider);

#[pymethods]
impl Slider {
    #[new]
    #[pyo3(signature = (body, position, velocity = Numbers([0.0; 2])))]
    fn new(body: &Body, position: Pair, velocity: Pair) -> Self {
        Self(pp::Slider::new(body.0.at(position.pixel()), velocity.vector()))
    }

    /// Its top left corner.
    #[getter]
    fn get_position(&self) -> (i32, i32) {
        xy(self.0.body.position())
    }

    #[setter]
    fn set_position(&mut self, position: Pair) {
        self.0 = pp::Slider::new(self.0.body.at(position.pixel()), self.0.velocity);
    }

    /// In pixels a call.
    #[getter]
    fn get_velocity(&self) -> (f32, f32) {
        vector(self.0.velocity)
    }

    #[setter]
    fn set_velocity(&mut self, velocity: Pair) {
        self.0.velocity = velocity.vector();
    }

    fn __repr__(&self) -> String {
        format!("<Slider at {:?} with velocity {:?}>", self.get_position(), self.get_velocity())
    }
}

/// Looks for obstacle colours in a `pygame.Surface` or a NumPy array, as it is at each call and with no copy.
///
/// `colors` is a colour or a list of them. `"any"` is every colour but `background`, which is a surface's colour key
/// unless it is given. With `edge`, the frame's edge stops sweeps, slides and rays too.
/// An array is uint8 and (height, width, 3 or 4), and `order="bgr"` reads one from OpenCV.
#[pyclass(frozen, module = "pixelprobe")]
pub struct Probe {
    frame: Frame,
    palette: pp::Palette,
    has_edge: bool,
}

impl Probe {
    fn with<R>(&self, py: Python, job: impl FnOnce(&pp::Probe) -> R) -> Result<R> {
        self.frame.read(py, |view| {
            let probe = view.probe(self.palette.clone());
            job(&if self.has_edge { probe } else { probe.without_edge() })
        })
    }
}

#[pymethods]
impl Probe {
    #[new]
    #[pyo3(signature = (frame, colors, *, tolerance = 0, background = None, edge = true, order = "rgb"))]
    fn new(
        frame: &Bound<PyAny>,
        colors: &Bound<PyAny>,
        tolerance: u8,
        background: Option<&Bound<PyAny>>,
        edge: bool,
        order: &str,
    ) -> Result<Self> {
        let (py, frame) = (frame.py(), Frame::new(frame, order)?);
        let is_sequence = colors.is_instance_of::<PyList>() || colors.is_instance_of::<PyTuple>();
        let is_several = is_sequence && colors.get_item(0).map_or(true, |first| first.extract::<f64>().is_err());
        let colors = if is_several { colors.extract()? } else { vec![colors.clone()] };
        let rules = colors.iter().map(|color| convert::rule(&frame.own_color(color), tolerance));
        let rules = rules.collect::<PyResult<Vec<_>>>()?;
        let is_unnamed = |key: &pp::Color| rules.iter().all(|rule| rule.color() != Some(*key));
        let paper = match background {
            Some(color) => Some(frame.own_color(color).extract::<Color>()?.0),
            None => frame.key(py)?.filter(is_unnamed),
        };
        let palette = paper.into_iter().fold(rules.into_iter().collect(), pp::Palette::with_paper);
        Ok(Self { frame, palette, has_edge: edge })
    }

    /// Moves a body from `position` by `motion`, in whole pixels, until something is in the way.
    #[pyo3(signature = (body, position, motion, *, normal = false))]
    fn sweep(&self, py: Python, body: &Body, position: Pair, motion: Pair, normal: bool) -> Result<Sweep> {
        let body = body.0.at(position.pixel());
        self.with(py, |probe| {
            let sweep = probe.sweep(&body, motion.vector().round());
            Sweep::new(&sweep, normal.then(|| probe.normal(&body, &sweep)).flatten())
        })
    }

    /// `sweep` for each row of `positions` and `motions`, which are (n, 2), on all cores.
    fn sweep_all(&self, py: Python, body: &Body, positions: Table, motions: Table) -> Result<Sweeps> {
        let (positions, motions) = (rows::<2>(&positions, "positions")?, rows::<2>(&motions, "motions")?);
        if positions.len() != motions.len() {
            return refuse(format!("there are {} positions, but {} motions", positions.len(), motions.len()));
        }
        let mut sweeps = Vec::with_capacity(positions.len());
        for (positions, motions) in zip(positions.chunks(SWEEPS_AT_ONCE), motions.chunks(SWEEPS_AT_ONCE)) {
            let moves: Vec<_> = zip(positions, motions)
                .map(|(&at, &motion)| (body.0.at(Numbers(at).pixel()), Numbers(motion).vector().round()))
                .collect();
            // The GIL is what keeps the pixels in place, so other threads get it only between the parts.
            let pool = Pool::of_this_process(py);
            sweeps.extend(self.with(py, |probe| pool.run(|| probe.sweep_all(&moves)))?);
            py.detach(|| ());
            py.check_signals()?;
        }
        Ok(Sweeps(sweeps))
    }

    /// Moves a slider by its velocity, along any surface that is in the way, and returns what it first ran into.
    fn slide(&self, py: Python, slider: &mut Slider) -> Result<Option<Hit>> {
        let slid = self.with(py, |probe| probe.slide(&mut slider.0))?;
        Ok(slid.map(|pp::Slid { hit, normal, .. }| Hit::new(hit.with, hit.at, hit.color, Some(normal))))
    }

    /// The first obstacle pixel under a body, if there is one.
    fn overlap(&self, py: Python, body: &Body, position: Pair) -> Result<Option<Hit>> {
        self.with(py, |probe| {
            let pp::Overlap { at, color, .. } = probe.overlap(body.0.at(position.pixel()))?;
            Some(Hit::new(probe.at(at)?, at, color, None))
        })
    }

    /// The colours that a body would newly cover after one step `"left"`, `"right"`, `"up"` or `"down"`.
    fn strip(&self, py: Python, body: &Body, position: Pair, side: &str) -> Result<Vec<(u8, u8, u8, u8)>> {
        let (side, body) = (convert::side(side)?, body.0.at(position.pixel()));
        self.frame.read(py, |view| body.strip(side).map(|at| rgba(view.pixel(at))).collect())
    }

    /// What a ray meets first. `angle` is in radians, from +x towards +y.
    #[pyo3(signature = (origin, angle, *, reach = None))]
    fn cast(&self, py: Python, origin: Pair, angle: f32, reach: Option<f32>) -> Result<Option<Hit>> {
        if !angle.is_finite() || reach.is_some_and(|reach| reach.is_nan() || reach < 0.0) {
            return refuse("a ray needs a finite angle, and a reach of 0 or more");
        }
        let ray = pp::Ray::new(origin.pixel(), pp::Vec2::from_degrees(angle.to_degrees()));
        let hit = self.with(py, |probe| probe.cast(reach.into_iter().fold(ray, pp::Ray::reach)))?;
        Ok(hit.map(Hit::of_ray))
    }

    /// What it reads.
    #[getter]
    fn frame(&self) -> &Py<PyAny> {
        self.frame.object()
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        self.frame.read(py, |view| format!("<Probe of {} pixels>", view.bounds().size()))
    }
}
