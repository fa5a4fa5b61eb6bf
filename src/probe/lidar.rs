//! Fans of rays, as a robot's range finder casts them.

use super::Ray;
use crate::base::error::ensure;
use crate::base::{Result, Vec2};

/// Where a range finder is, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Viewpoint {
    /// Its rays start from the centre of the pixel that holds this.
    pub position: Vec2,
    /// In radians, from +x towards +y.
    pub heading: f32,
}

/// A range finder whose beams are spread evenly to both sides of its heading, the two ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lidar {
    /// How many beams it has. A single one points straight ahead.
    pub beams: usize,
    /// The angle from the first beam to the last, in radians.
    pub field_of_view: f32,
    /// How far it sees, which is also the range of a beam that meets nothing.
    pub reach: f32,
}

fn unit(radians: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(radians);
    Vec2::new(cos as f32, sin as f32)
}

impl Lidar {
    /// Its beams from one viewpoint, in order.
    pub fn rays(self, viewpoint: Viewpoint) -> impl Iterator<Item = Ray> {
        let ahead = self.ahead(viewpoint);
        self.turns().map(move |turn| ahead.turned(turn))
    }

    /// The ray along its heading.
    pub(crate) fn ahead(self, viewpoint: Viewpoint) -> Ray {
        Ray { from: viewpoint.position.floor(), direction: unit(viewpoint.heading.into()), reach: self.reach }
    }

    /// The direction of each beam at a heading of 0.
    pub(crate) fn turns(self) -> impl Iterator<Item = Vec2> {
        let gaps = self.beams.saturating_sub(1) as f64;
        (0..self.beams)
            .map(move |beam| unit((beam as f64 - gaps / 2.0) * f64::from(self.field_of_view) / gaps.max(1.0)))
    }

    pub(crate) fn check(self, viewpoints: &[Viewpoint], ranges: usize) -> Result<()> {
        let Self { beams, field_of_view, reach } = self;
        ensure!(field_of_view.is_finite(), "a field of view must be a finite number, not {field_of_view}");
        ensure!(reach >= 0.0, "a reach must be 0 or more, not {reach}");
        let needed = beams as u128 * viewpoints.len() as u128;
        ensure!(
            needed == ranges as u128,
            "{} scans of {beams} beams give {needed} ranges, not {ranges}",
            viewpoints.len()
        );
        for (index, &Viewpoint { position, heading }) in viewpoints.iter().enumerate() {
            let is_finite = [position.x, position.y, heading].iter().all(|part| part.is_finite());
            ensure!(is_finite, "viewpoint {index} is not finite: it is at {position} with a heading of {heading}");
        }
        Ok(())
    }
}
