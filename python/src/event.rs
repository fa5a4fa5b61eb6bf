//! What a tick reports.

use compact_str::{CompactString, format_compact};
use pixelprobe as pp;
use pyo3::prelude::*;

use crate::convert::{rgba, vector, xy};

/// Something that happened in a tick. The fields that its kind does not have are `None`.
#[pyclass(frozen, eq, module = "pixelprobe")]
#[derive(Default, PartialEq)]
pub struct Event {
    /// `hit`, `enter`, `leave`, `freed`, `crushed`, `collect`, `merge`, `vanish`, `respawn`, `finish` or `message`.
    #[pyo3(get)]
    kind: &'static str,
    // A crowd makes thousands of names in a tick, and these need no allocation.
    mover: Option<CompactString>,
    other: Option<CompactString>,
    /// The pixel that was hit, or where a mover was freed to.
    #[pyo3(get)]
    at: Option<(i32, i32)>,
    /// The colour that was hit.
    #[pyo3(get)]
    color: Option<(u8, u8, u8, u8)>,
    /// The unit vector out of the surface that was hit.
    #[pyo3(get)]
    normal: Option<(f32, f32)>,
    /// How many things the mover has collected.
    #[pyo3(get)]
    total: Option<u32>,
    /// What a rule said.
    #[pyo3(get)]
    text: Option<String>,
}

impl Event {
    pub fn of_last_tick(run: &pp::Run<impl pp::Game>) -> Vec<Self> {
        let events = run.events().iter().map(|event| Self::new(run.game().world(), event));
        let messages =
            run.messages().iter().map(|text| Self { kind: "message", text: Some(text.clone()), ..Self::default() });
        events.chain(messages).collect()
    }

    fn new(world: &pp::World, event: &pp::Event) -> Self {
        let name = |thing: pp::Thing| format_compact!("{}", world.name(thing));
        let (mover, other) = (name(event.mover().into()), event.with().map(name));
        let plain = Self { kind: event.name(), mover: Some(mover), other, ..Self::default() };
        match *event {
            pp::Event::Hit { at, color, normal, .. } => {
                Self { at: Some(xy(at)), color: Some(rgba(color)), normal: Some(vector(normal)), ..plain }
            }
            pp::Event::Freed { to, .. } => Self { at: Some(xy(to)), ..plain },
            pp::Event::Collect { total, .. } => Self { total: Some(total), ..plain },
            _ => plain,
        }
    }
}

#[pymethods]
impl Event {
    /// The name of the mover that it happened to.
    #[getter]
    fn mover(&self) -> Option<&str> {
        self.mover.as_deref()
    }

    /// The name of a material or of another mover, or `edge`.
    #[getter]
    fn other(&self) -> Option<&str> {
        self.other.as_deref()
    }

    fn __repr__(&self) -> String {
        let place = self.at.map(|at| format!("at {at:?}"));
        let words =
            [self.mover.as_deref(), Some(self.kind), self.other.as_deref(), place.as_deref(), self.text.as_deref()];
        format!("<Event: {}>", words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
