//! How a world is shown. Nothing here is ever probed.

use std::sync::Arc;

use super::movers::{Body, Look};
use super::{MoverId, World};
use crate::base::error::ensure;
use crate::base::limits;
use crate::{Batch, Canvas, Color, Paint, Point, Rect, Result, Shape, Silhouette, Size, Vec2};

/// The part of a world that is shown. It never looks past the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Default)]
pub(super) struct Looks {
    pub background: Color,
    backdrop: Option<Backdrop>,
    camera: Option<Camera>,
}

impl World {
    /// Sets the colour that shows, and that readouts give, wherever nothing is drawn. It is always empty.
    pub fn set_background(&mut self, color: Color) {
        self.looks.background = color;
    }

    /// Shows a picture between the background and the scenery.
    pub fn set_backdrop(&mut self, backdrop: Backdrop) -> Result<()> {
        limits::check_range("parallax", backdrop.parallax, -100.0, 100.0)?;
        // A tiny tile is repeated once here, so that a frame needs only a few copies.
        let tile = backdrop.picture.size();
        let repeated = |side: i32| side * (255 / side + 1);
        let mut picture = backdrop.picture.to_shared();
        if tile.width.min(tile.height) < 256 {
            picture = Canvas::shared_blank(Size::new(repeated(tile.width), repeated(tile.height)), Color::TRANSPARENT)?;
            let area = picture.bounds();
            picture.batch(|batch| tile_over(batch, &backdrop.picture, area, Point::ZERO));
        }
        self.looks.backdrop = Some(Backdrop { picture, ..backdrop });
        Ok(())
    }

    /// Shows `art` in place of the scenery's own colours.
    ///
    /// # Errors
    /// If it is not the size of the world.
    pub fn set_art(&mut self, art: &Canvas) -> Result<()> {
        let size = self.bounds().size();
        ensure!(art.size() == size, "the art is {}, but the world is {size}", art.size());
        self.scenery.art = Some(art.to_shared());
        Ok(())
    }

    /// The scenery as it is shown: the art if there is any, and else the scenery itself.
    pub fn art(&self) -> &Canvas<'static> {
        self.scenery.art.as_ref().unwrap_or(&self.scenery.canvas)
    }

    /// Draws a shape that shows but never collides.
    pub fn decorate(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        self.separate_art().draw(shape, paint);
    }

    pub(crate) fn separate_art(&mut self) -> &mut Canvas<'static> {
        self.scenery.art.get_or_insert_with(|| self.scenery.canvas.to_shared())
    }

    /// Shows only part of the world.
    pub fn set_camera(&mut self, camera: Camera) -> Result<()> {
        limits::check_size(camera.size)?;
        self.looks.camera = Some(Camera { center: camera.center.clamped(), ..camera });
        Ok(())
    }

    /// The part of the world that is shown: all of it, unless there is a camera.
    pub fn view(&self) -> Rect {
        let Some(camera) = self.looks.camera else { return self.bounds() };
        Rect::centered(self.followed(camera), camera.size).kept_in(self.bounds())
    }

    fn followed(&self, camera: Camera) -> Point {
        camera.follow.and_then(|id| self.mover(id).ok()).map_or(camera.center, |mover| mover.bounds().center())
    }

    /// Keeps the camera where its mover last was, in case that mover goes.
    pub(super) fn aim_camera(&mut self) {
        self.looks.camera = self.looks.camera.map(|camera| Camera { center: self.followed(camera), ..camera });
    }

    /// Draws the [`view`](Self::view) over the whole of `canvas`: background, backdrop, scenery, and then movers by id.
    pub fn render(&self, canvas: &mut Canvas) {
        self.render_from(self.view().position(), canvas);
    }

    /// As [`render`](Self::render), with the world's pixel `origin` at the canvas's top left.
    pub fn render_from(&self, origin: impl Into<Point>, canvas: &mut Canvas) {
        self.render_over(Color::TRANSPARENT, origin.into().clamped(), canvas);
    }

    pub(crate) fn render_over(&self, mat: Color, origin: Point, canvas: &mut Canvas) {
        let frame = canvas.bounds();
        canvas.batch(|batch| {
            batch.clear(self.looks.background.over(mat));
            if let Some(Backdrop { picture, parallax }) = &self.looks.backdrop {
                tile_over(batch, picture, frame, (Vec2::from(origin) * *parallax).round());
            }
            batch.layer(self.art(), -origin);
            self.draw_movers(batch, origin);
        });
    }

    fn draw_movers(&self, batch: &mut Batch, origin: Point) {
        // Movers come in runs of one form. `chunk_by` would read each twice, to find the end first.
        let mut rest = &self.movers.bodies[..];
        while let Some(Body { form, .. }) = rest.first() {
            let run = std::iter::from_fn(|| {
                rest.first().filter(|body| Arc::ptr_eq(&body.form, form)).inspect(|_| rest = &rest[1..])
            });
            let shown = run.filter(|body| body.is_present() && body.visible);
            match &form.look {
                Look::Fill(Silhouette { stencil, position }) => {
                    let offset = *position - origin;
                    batch.stencils(stencil, shown.map(|body| (body.position() + offset, body.color)));
                }
                Look::Picture(sprite, offset) => {
                    shown.for_each(|body| batch.blit(sprite, body.position() + *offset - origin))
                }
            }
        }
    }
}

fn tile_over<'l>(batch: &mut Batch<'_, 'l>, tile: &'l Canvas<'l>, area: Rect, scroll: Point) {
    let Size { width, height } = tile.size();
    for y in (-scroll.y.rem_euclid(height)..area.bottom).step_by(height as usize) {
        for x in (-scroll.x.rem_euclid(width)..area.right).step_by(width as usize) {
            batch.layer(tile, (x, y));
        }
    }
}
