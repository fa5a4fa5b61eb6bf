//! Between a robot map's metres and its pixels.

use super::map::MapFile;
use crate::base::{Point, Result, Size, Vec2};
use crate::probe::{Lidar, Viewpoint};
use crate::world::WorldProbe;

/// Where the pixels of a robot map lie in its own frame, which is in metres, has y pointing up, and may be turned.
///
/// ```no_run
/// use pixelprobe::{Random, Scene};
///
/// let scene = Scene::open("warehouse.yaml", &mut Random::new(0))?;
/// let frame = scene.map.expect("a map has a frame");
/// println!("{:?}", scene.world.material_at(frame.pixel_at((2.5, -1.0))));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct MapFrame {
    resolution: f64,
    /// The picture's bottom left corner, and the angle of its bottom edge.
    origin: [f64; 2],
    yaw: f64,
    rows: f64,
}

impl MapFrame {
    pub(super) fn new(file: &MapFile, size: Size) -> Self {
        let [x, y, yaw] = file.origin;
        Self { resolution: file.resolution, origin: [x, y], yaw, rows: size.height.into() }
    }

    /// The side of a pixel, in metres.
    #[must_use]
    pub fn resolution(&self) -> f32 {
        self.resolution as f32
    }

    /// A place in metres, as pixels from the picture's top left corner.
    pub fn to_pixels(&self, metres: impl Into<Vec2>) -> Vec2 {
        let (Vec2 { x, y }, (sin, cos)) = (metres.into(), libm::sincos(self.yaw));
        let [x, y] = [f64::from(x) - self.origin[0], f64::from(y) - self.origin[1]].map(|part| part / self.resolution);
        Vec2::new((x * cos + y * sin) as f32, (self.rows - (y * cos - x * sin)) as f32)
    }

    /// A place in pixels, in metres. The middle of pixel (0, 0) is at (0.5, 0.5).
    pub fn to_metres(&self, pixels: impl Into<Vec2>) -> Vec2 {
        let (Vec2 { x, y }, (sin, cos)) = (pixels.into(), libm::sincos(self.yaw));
        let [x, y] = [f64::from(x), self.rows - f64::from(y)].map(|part| part * self.resolution);
        Vec2::new((self.origin[0] + x * cos - y * sin) as f32, (self.origin[1] + x * sin + y * cos) as f32)
    }

    /// The pixel that holds a place in metres.
    pub fn pixel_at(&self, metres: impl Into<Vec2>) -> Point {
        self.to_pixels(metres).floor()
    }

    /// A position in metres and a heading that counts anticlockwise, as they are in the picture.
    pub fn viewpoint_in_pixels(&self, viewpoint: Viewpoint) -> Viewpoint {
        Viewpoint { position: self.to_pixels(viewpoint.position), heading: self.yaw as f32 - viewpoint.heading }
    }

    /// As [`WorldProbe::scan`], with the viewpoints, the reach and the ranges in this frame.
    pub fn scan(&self, probe: WorldProbe, lidar: Lidar, viewpoints: &[Viewpoint], ranges: &mut [f32]) -> Result<()> {
        lidar.check(viewpoints, ranges.len())?;
        // With y pointing down, the beams run the other way round.
        let in_pixels = Lidar { field_of_view: -lidar.field_of_view, reach: lidar.reach / self.resolution(), ..lidar };
        let viewpoints: Vec<_> = viewpoints.iter().map(|&viewpoint| self.viewpoint_in_pixels(viewpoint)).collect();
        probe.scan(in_pixels, &viewpoints, ranges)?;
        for range in ranges {
            *range = if *range < in_pixels.reach { *range * self.resolution() } else { lidar.reach };
        }
        Ok(())
    }
}
