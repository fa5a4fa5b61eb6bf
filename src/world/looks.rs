//! How a world is shown. Nothing here is ever probed.

use super::movers::Movers;
use crate::base::{Point, Rect, Result, Size, limits};
use crate::raster::Canvas;
use crate::world::thing::MoverId;

/// The part of a world that is shown. It never looks past the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Camera {
    /// The size of the view.
    pub size: Size,
    /// The middle of the view, while there is no mover to follow.
    pub center: Point,
    /// The mover to keep in the middle.
    pub follow: Option<MoverId>,
}

impl Camera {
    /// A view of `size` that follows a mover.
    pub fn following(mover: MoverId, size: impl Into<Size>) -> Self {
        Self { size: size.into(), center: Point::ZERO, follow: Some(mover) }
    }
}

/// A picture that is repeated behind the scenery.
#[derive(Clone, Debug)]
pub struct Backdrop {
    /// The picture.
    pub picture: Canvas<'static>,
    /// How far it scrolls for each pixel that the view does: 0 stays put and 1 moves with the scenery.
    pub parallax: f32,
}

impl Backdrop {
    pub(super) fn check_parallax(parallax: f32) -> Result<()> {
        limits::check_range("parallax", parallax, -100.0, 100.0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Looks {
    pub backdrop: Option<Backdrop>,
    pub camera: Option<Camera>,
}

impl Looks {
    /// The camera, with its centre on the mover that it follows.
    pub fn aimed_camera(&self, movers: &Movers) -> Option<Camera> {
        let camera = self.camera?;
        let followed = camera.follow.and_then(|id| movers.get(id));
        let center =
            followed.map_or(camera.center, |body| Rect::new(body.position.get(), body.stencil().size).center());
        Some(Camera { center, ..camera })
    }

    /// Keeps the camera where its mover last was, in case that mover goes.
    pub fn aim_camera(&mut self, movers: &Movers) {
        self.camera = self.aimed_camera(movers);
    }
}
