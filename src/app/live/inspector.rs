//! What the window shows: the view, zoomed and marked as the user asks. It only ever reads the game.

use super::panels;
use crate::app::marks::draw_strips;
use crate::app::screen::{Projection, draw_flat, shown_area};
use crate::app::stretch::{fit, stretch};
use crate::app::{Game, Run};
use crate::base::{Point, Rect, Result, Size, Vec2};
use crate::color::Color;
use crate::raster::{Batch, Canvas, Paint};
use crate::world::{MaterialId, MoverId, Thing, World};

/// The most movers in view whose strips are all marked.
const MOST_MARKED: usize = 600;
/// The size of a world pixel, in screen pixels, from which the grid shows, and up to which one can zoom.
const GRID_FROM: i32 = 8;
const LARGEST_PIXEL: i32 = 96;

pub(crate) struct Inspector {
    pub enabled: bool,
    pub by_material: bool,
    pub help: bool,
    pub selected: Option<MoverId>,
    /// The pointer, in the window's pixels.
    pub pointer: Option<Point>,
    /// Why the last reload failed.
    pub error: Option<String>,
    zoom: f32,
    /// How far the zoomed picture has been dragged, in screen pixels.
    pan: Point,
    /// How far a world too large to show whole has been dragged, in its own pixels.
    scroll: Point,
    view: Canvas<'static>,
}

/// How to draw the inspector's words. A page shows its own.
#[derive(Clone, Copy)]
pub(crate) struct Captions<'a> {
    pub text_scale: u16,
    pub status: &'a str,
}

/// A picture, and the area of the window to stretch it over.
#[derive(Default, PartialEq)]
pub(crate) struct Screen {
    pub bytes: Vec<u8>,
    pub size: Size,
    pub area: Rect,
}

impl Inspector {
    /// It starts open on the first watched mover, if there is one.
    pub fn new(world: &World) -> Result<Self> {
        let selected = world.movers().find(|mover| mover.is_watched()).map(|mover| mover.id());
        Ok(Self {
            enabled: selected.is_some(),
            by_material: false,
            help: false,
            selected,
            pointer: None,
            error: None,
            zoom: 1.0,
            pan: Point::ZERO,
            scroll: Point::ZERO,
            view: Canvas::new((1, 1))?,
        })
    }

    pub fn projection(&self, world: &World, window: Size) -> Projection {
        let area = shown_area(world, self.scroll);
        let fitted = fit(area.size(), window);
        let [width, height] = [fitted.width(), fitted.height()].map(|side| (side as f32 * self.zoom).round() as i32);
        let zoomed = Rect::centered(fitted.center() + self.pan, Size::new(width, height));
        Projection { world: area, screen: zoomed }
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoom > 1.0
    }

    pub fn reset_zoom(&mut self) {
        (self.zoom, self.pan, self.scroll) = (1.0, Point::ZERO, Point::ZERO);
    }

    /// Doubles the zoom so many times, or a part of once, keeping what is under the pointer there.
    pub fn zoom(&mut self, doublings: f32, world: &World, window: Size) {
        let before = self.projection(world, window);
        let most = (before.world.width() * LARGEST_PIXEL) as f32 / fit(before.world.size(), window).width() as f32;
        let zoom = (self.zoom * doublings.exp2()).min(most).max(1.0);
        let from_middle = self.pointer.unwrap_or(Rect::from(window).center()) - before.screen.center();
        self.pan += from_middle - (Vec2::from(from_middle) * (zoom / self.zoom)).round();
        self.zoom = zoom;
        if !self.is_zoomed() {
            self.pan = Point::ZERO;
        }
    }

    pub fn drag(&mut self, by: Point) {
        if self.is_zoomed() { self.pan += by } else { self.scroll -= by * 4 }
    }

    /// Selects the topmost mover under the pointer, or else one within a few screen pixels of it.
    pub fn select(&mut self, world: &World, window: Size) {
        let (Some(pointer), projection) = (self.pointer, self.projection(world, window)) else { return };
        let movers_within = |slack: i32| {
            let [from, to] =
                [-slack, slack].map(|offset| Rect::pixel(projection.to_world(pointer + Point::new(offset, offset))));
            world
                .things_in(from.union(to))
                .into_iter()
                .rev()
                .find_map(|thing| if let Thing::Mover(id) = thing { Some(id) } else { None })
        };
        self.selected = movers_within(0).or_else(|| movers_within(6));
    }

    /// Draws the window's picture. Marks need the window's own resolution; without any, the shader enlarges the view.
    pub fn compose(
        &mut self,
        run: &Run<impl Game>,
        window: Size,
        captions: Option<Captions>,
        screen: &mut Screen,
    ) -> Result<()> {
        let world = run.game.world();
        let projection = self.projection(world, window);
        draw_flat(run, projection.world, &mut self.view)?;
        if self.by_material {
            self.view.batch(|batch| color_by_material(batch, world, projection.world));
        }
        if !(self.enabled
            || self.help
            || self.by_material
            || self.error.is_some()
            || self.is_zoomed()
            || projection.screen.width() < projection.world.width()
            || projection.screen.height() < projection.world.height()
            || captions.is_some_and(|captions| !captions.status.is_empty()))
        {
            screen.bytes.clear();
            screen.bytes.extend_from_slice(&self.view.bytes());
            (screen.size, screen.area) = (self.view.size(), projection.screen);
            return Ok(());
        }

        screen.bytes.resize(window.area() as usize * 4, 0);
        (screen.size, screen.area) = (window, window.into());
        stretch(&self.view, projection, window, bytemuck::cast_slice_mut(&mut screen.bytes), |color| color);
        Canvas::borrow(&mut screen.bytes, window)?.batch(|batch| {
            let corners = [Point::ZERO, Point::new(window.width, window.height)]
                .map(|corner| Rect::pixel(projection.to_world(corner)));
            let visible = corners[0].union(corners[1]).intersection(projection.world);
            if (self.enabled || self.is_zoomed()) && projection.screen.width() >= projection.world.width() * GRID_FROM {
                draw_grid(batch, projection, visible);
            }
            if self.enabled {
                self.draw_marks(batch, run, projection, visible);
            }
            let Some(Captions { text_scale, status }) = captions else { return };
            let hovered = self
                .pointer
                .map(|pointer| projection.to_world(pointer))
                .filter(|&at| self.enabled && visible.contains(at));
            let selected = self.selected.and_then(|id| world.mover(id).ok()).or_else(|| world.players().next());
            let keep_clear = selected.map(|mover| projection.to_screen(mover.bounds().grown(2))).unwrap_or_default();
            panels::draw(batch, panels::Layout { window, text_scale, keep_clear }, self, &run.game, status, hovered);
        });
        Ok(())
    }

    fn draw_marks(&self, batch: &mut Batch, run: &Run<impl Game>, projection: Projection, visible: Rect) {
        let world = run.game.world();
        let in_view = || world.movers().filter(|mover| mover.is_enabled() && mover.bounds().grown(1).meets(visible));
        let few = in_view().nth(MOST_MARKED).is_none();
        for mover in in_view().filter(|mover| few || mover.is_watched() || Some(mover.id()) == self.selected) {
            draw_strips(batch, projection, world, mover);
        }
        if let Some(mover) = self.selected.and_then(|id| world.mover(id).ok()).filter(|mover| !mover.is_watched()) {
            projection
                .to_screen(mover.bounds().grown(2))
                .grown(2)
                .border(1)
                .into_iter()
                .for_each(|side| batch.draw(side, Color::WHITE));
        }
        run.marks.draw_hits(batch, projection, |_| true);
    }
}

fn draw_grid(batch: &mut Batch, projection: Projection, visible: Rect) {
    let (line, whole) = (Color::hex(0x808080).with_alpha(70), projection.to_screen(visible));
    for x in visible.left..visible.right {
        let left = projection.to_screen(Rect::pixel(Point::new(x, 0))).left;
        batch.draw(Rect { left, right: left + 1, ..whole }, line);
    }
    for y in visible.top..visible.bottom {
        let top = projection.to_screen(Rect::pixel(Point::new(0, y))).top;
        batch.draw(Rect { top, bottom: top + 1, ..whole }, line);
    }
}

/// A colour for each material, with neighbours in the list far apart in hue.
pub(crate) fn material_color(material: MaterialId) -> Color {
    let channel = |phase: f32| (150.0 + 105.0 * Vec2::from_degrees(material.index() as f32 * 137.5 + phase).x) as u8;
    Color::rgb(channel(140.0), channel(20.0), channel(260.0))
}

/// Dims the view, and draws over it just what collides.
fn color_by_material(batch: &mut Batch, world: &World, area: Rect) {
    batch.draw(Rect::from(area.size()), Color::BLACK.with_alpha(205));
    let inside = area.intersection(world.bounds());
    for y in inside.top..inside.bottom {
        let mut at = Point::new(inside.left, y);
        for run in
            world.scenery().row(y)[inside.left as usize..inside.right as usize].chunk_by(|a, b| a.word() == b.word())
        {
            if let Some(material) = world.material_at(at) {
                batch.draw(Rect::new(at - area.position(), (run.len() as i32, 1)), material_color(material));
            }
            at.x += run.len() as i32;
        }
    }
    for mover in world.movers().filter(|mover| mover.is_enabled()) {
        batch.draw(mover.silhouette().at(mover.position() - area.position()), Paint::Replace(Color::WHITE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touchpad_zooms_a_little_at_a_time_about_the_pointer() -> Result<()> {
        let (world, window, pointer) = (World::new((200, 100))?, Size::new(800, 400), Point::new(602, 102));
        let mut inspector = Inspector { pointer: Some(pointer), ..Inspector::new(&world)? };
        for tenths in 1..=10 {
            inspector.zoom(0.1, &world, window);
            let projection = inspector.projection(&world, window);
            assert_eq!(projection.screen.width(), (800.0 * 2_f64.powf(f64::from(tenths) / 10.0)).round() as i32);
            assert_eq!(projection.to_world(pointer), Point::new(150, 25));
        }
        Ok(())
    }
}
