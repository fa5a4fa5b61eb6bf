//! How a world is shown. Nothing here is ever probed.

use std::sync::Arc;

use super::World;
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Size, Vec2, limits};
use crate::color::Color;
use crate::raster::{Batch, Canvas, Paint};
use crate::shape::{Shape, Silhouette};
use crate::world::looks::{Backdrop, Camera};
use crate::world::movers::body::Body;
use crate::world::movers::form::Look;

impl World {
    /// Sets the colour that shows, and that readouts give, wherever nothing is drawn. It is always empty.
    pub fn set_background(&mut self, color: Color) {
        self.state.scenery.background = color;
    }

    /// Shows a picture between the background and the scenery.
    pub fn set_backdrop(&mut self, backdrop: Backdrop) -> Result<()> {
        Backdrop::check_parallax(backdrop.parallax)?;
        // A tiny tile is repeated once here, so that a frame needs only a few copies.
        let tile = backdrop.picture.size();
        let repeated = |side: i32| side * (255 / side + 1);
        let mut picture = backdrop.picture.to_shared();
        if tile.width.min(tile.height) < 256 {
            picture = Canvas::shared_blank(Size::new(repeated(tile.width), repeated(tile.height)), Color::TRANSPARENT)?;
            let area = picture.bounds();
            picture.batch(|batch| tile_over(batch, &backdrop.picture, area, Point::ZERO));
        }
        self.state.looks.backdrop = Some(Backdrop { picture, ..backdrop });
        Ok(())
    }

    /// Shows `art` in place of the scenery's own colours.
    ///
    /// # Errors
    /// If it is not the size of the world.
    pub fn set_art(&mut self, art: &Canvas) -> Result<()> {
        let size = self.bounds().size();
        ensure!(art.size() == size, "the art is {}, but the world is {size}", art.size());
        self.state.scenery.art = Some(art.to_shared());
        self.state.scenery.changes.add_any(art.bounds());
        Ok(())
    }

    /// The scenery as it is shown: the art if there is any, and else the scenery itself.
    pub fn art(&self) -> &Canvas<'static> {
        self.state.scenery.art.as_ref().unwrap_or(&self.state.scenery.canvas)
    }

    /// Draws a shape that shows but never collides.
    pub fn decorate(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        self.separate_art().draw(shape, paint);
    }

    pub(crate) fn separate_art(&mut self) -> &mut Canvas<'static> {
        self.state.scenery.separate_art()
    }

    /// Shows only part of the world.
    pub fn set_camera(&mut self, camera: Camera) -> Result<()> {
        limits::check_size(camera.size)?;
        self.state.looks.camera = Some(Camera { center: camera.center.clamped(), ..camera });
        Ok(())
    }

    pub(crate) fn has_camera(&self) -> bool {
        self.state.looks.camera.is_some()
    }

    /// The part of the world that is shown: all of it, unless there is a camera.
    pub fn view(&self) -> Rect {
        let camera = self.state.looks.aimed_camera(&self.state.movers);
        camera.map_or(self.bounds(), |camera| Rect::centered(camera.center, camera.size).kept_in(self.bounds()))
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
            batch.clear(self.state.scenery.background.over(mat));
            if let Some(Backdrop { picture, parallax }) = &self.state.looks.backdrop {
                tile_over(batch, picture, frame, (Vec2::from(origin) * *parallax).round());
            }
            batch.layer(self.art(), -origin);
            // Until a slot is used again, the slots are in the order of spawning, and are the faster to go through.
            if self.state.movers.order.is_empty() {
                draw_movers(batch, self.state.movers.bodies.iter(), origin);
            } else {
                draw_movers(batch, self.state.movers.iter(), origin);
            }
        });
    }
}

fn draw_movers<'a>(batch: &mut Batch, bodies: impl Iterator<Item = &'a Body>, origin: Point) {
    // Movers come in runs of one form. `chunk_by` would read each twice, to find the end first.
    let mut rest = bodies.peekable();
    while let Some(&Body { form, .. }) = rest.peek() {
        let run = std::iter::from_fn(|| rest.next_if(|body| Arc::ptr_eq(&body.form, form)));
        let shown = run.filter(|body| body.is_present() && body.visible);
        match &form.look {
            Look::Fill(Silhouette { stencil, position }) => {
                let offset = *position - origin;
                batch.stencils(stencil, shown.map(|body| (body.position.get() + offset, body.color)));
            }
            Look::Picture(sprite, offset) => {
                shown.for_each(|body| batch.blit(sprite, body.position.get() + *offset - origin))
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
