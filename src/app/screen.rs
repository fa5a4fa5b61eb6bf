//! The opaque picture that a window or a recording shows, and where it goes on a larger one.

use super::{Game, Run};
use crate::base::{Point, Rect, Result, Size};
use crate::color::Color;
use crate::raster::Canvas;
use crate::world::World;

/// What shows where the view is transparent. It is not black, since black is often the land.
pub(super) const MAT: Color = Color::hex(0x3A3F4B);

/// The largest view that is shown whole, and how much of a larger one is.
const LARGEST: i32 = 4096;
const EXCERPT: Size = Size::new(1280, 720);

/// The part of the world to show: its view, or if that is huge and no camera asks for it, the part round a player or the first mover.
pub(super) fn shown_area(world: &World, scroll: Point) -> Rect {
    let view = world.view();
    if view.width().max(view.height()) <= LARGEST || world.has_camera() {
        return view;
    }
    let focus = world.players().chain(world.movers()).next().map_or(view.position(), |mover| mover.bounds().center());
    let size = Size::new(view.width().min(EXCERPT.width), view.height().min(EXCERPT.height));
    Rect::centered(Rect::centered(focus, size).kept_in(view).center() + scroll, size).kept_in(view)
}

/// Draws `area` of the world, flattened to opaque, on a canvas that is resized to suit.
pub(super) fn draw_flat(run: &Run<impl Game>, area: Rect, canvas: &mut Canvas<'static>) -> Result<()> {
    let world = run.game.world();
    if canvas.size() != area.size() {
        *canvas = Canvas::new(area.size())?;
    }
    world.render_over(MAT, area.position(), canvas);
    canvas.take_damage();
    if area == world.view() {
        run.game.draw(canvas);
    }
    // The game's own draws may have erased something.
    for damaged in canvas.take_damage() {
        let holes: Vec<_> = damaged.points().zip(canvas.read(damaged)).filter(|(_, color)| color.a < 255).collect();
        canvas.batch(|batch| holes.iter().for_each(|&(at, color)| batch.draw(Rect::pixel(at), color.over(MAT))));
    }
    Ok(())
}

/// An area of the world, stretched over an area of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Projection {
    pub world: Rect,
    pub screen: Rect,
}

impl Projection {
    /// The screen pixels that show `area`, and always at least one.
    pub fn to_screen(self, area: Rect) -> Rect {
        let scaled = |offset: i32, from: i32, to: i32| {
            (i64::from(offset) * i64::from(to) + i64::from(from) - 1).div_euclid(from.into()).clamp(-1 << 28, 1 << 28)
                as i32
        };
        let x = |x: i32| self.screen.left + scaled(x - self.world.left, self.world.width(), self.screen.width());
        let y = |y: i32| self.screen.top + scaled(y - self.world.top, self.world.height(), self.screen.height());
        let (left, top) = (x(area.left), y(area.top));
        Rect { left, top, right: x(area.right).max(left + 1), bottom: y(area.bottom).max(top + 1) }
    }

    /// The pixel of the world that a pixel of the screen shows. `shaders/present.wgsl` does the same sum.
    pub fn to_world(self, point: Point) -> Point {
        let scaled =
            |offset: i32, from: i32, to: i32| (i64::from(offset) * i64::from(to)).div_euclid(from.into()) as i32;
        let Point { x, y } = point - self.screen.position();
        self.world.position()
            + Point::new(
                scaled(x, self.screen.width(), self.world.width()),
                scaled(y, self.screen.height(), self.world.height()),
            )
    }
}
