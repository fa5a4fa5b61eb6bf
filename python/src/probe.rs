//! Collisions with a frame that somebody else draws.

use pixelprobe as pp;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::convert::{self, Color, Numbers, Pair, Result, refuse, rgba, vector, xy};
use crate::frame::Frame;
use crate::picture;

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
    fn new(with: pp::Obstacle, at: pp::Point, color: pp::Color, normal: Option<pp::Vec2>) -> Self {
        let index = if let pp::Obstacle::Rule(index) = with { Some(index) } else { None };
        Self { at: xy(at), color: rgba(color), index, normal: normal.map(vector), distance: None }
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

#[pymethods]
impl Sweep {
    fn __repr__(&self) -> String {
        format!("<Sweep to {:?}, {}>", self.position, self.hit.as_ref().map_or("free".into(), Hit::__repr__))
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
            let normal = normal.then(|| probe.normal(&body, &sweep)).flatten();
            let hit = sweep.hit.map(|hit| Hit::new(hit.with, hit.at, hit.color, normal));
            Sweep { position: xy(sweep.position), remaining: xy(sweep.remaining), hit }
        })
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
        Ok(hit
            .map(|hit| Hit { distance: Some(hit.distance), ..Hit::new(hit.with, hit.at, hit.color, Some(hit.normal)) }))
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
