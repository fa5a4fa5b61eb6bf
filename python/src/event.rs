//! What a tick reports.

use pixelprobe as pp;
use pyo3::prelude::*;

use crate::convert::{rgba, vector, xy};

/// Something that happened in a tick. The fields that its kind does not have are `None`.
#[pyclass(frozen, get_all, eq, module = "pixelprobe")]
#[derive(Default, PartialEq)]
pub struct Event {
    /// `hit`, `enter`, `leave`, `freed`, `crushed`, `collect`, `merge`, `vanish`, `respawn`, `finish` or `message`.
    kind: &'static str,
    /// The name of the mover that it happened to.
    mover: Option<String>,
    /// The name of a material or of another mover, or `edge`.
    other: Option<String>,
    /// The pixel that was hit, or where a mover was freed to.
    at: Option<(i32, i32)>,
    /// The colour that was hit.
    color: Option<(u8, u8, u8, u8)>,
    /// The unit vector out of the surface that was hit.
    normal: Option<(f32, f32)>,
    /// How many things the mover has collected.
    total: Option<u32>,
    /// What a rule said.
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
        let (mover, other) =
            (world.name(event.mover()).to_string(), event.with().map(|with| world.name(with).to_string()));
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
    fn __repr__(&self) -> String {
        let place = self.at.map(|at| format!("at {at:?}"));
        let words =
            [self.mover.as_deref(), Some(self.kind), self.other.as_deref(), place.as_deref(), self.text.as_deref()];
        format!("<Event: {}>", words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
