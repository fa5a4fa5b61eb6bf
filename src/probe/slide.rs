//! Moving and sliding on a bare canvas.

use super::travel::{Travel, units};
use super::{Hit, Obstacle, Probe};
use crate::base::{Point, Vec2, limits};
use crate::shape::Silhouette;

/// A silhouette with a velocity, for [`Probe::slide`]. It keeps the fractions of a pixel from one call to the next.
#[derive(Clone, Debug)]
pub struct Slider {
    /// Its pixels, where they are.
    pub body: Silhouette,
    /// In pixels a call.
    pub velocity: Vec2,
    lead: Point,
}

impl Slider {
    /// A slider that starts where `body` is.
    pub fn new(body: Silhouette, velocity: impl Into<Vec2>) -> Self {
        Self { body, velocity: velocity.into(), lead: Point::ZERO }
    }
}

/// What a [`Slider`] ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slid {
    /// The pixel that blocked it.
    pub hit: Hit<Obstacle>,
    /// The unit vector out of the surface there.
    pub normal: Vec2,
}

impl Probe<'_> {
    /// Moves a slider by its velocity, along any surface that is in the way. It loses the part of the velocity that
    /// goes into a surface. Returns the first thing that it ran into. Draw it after this, and not before.
    ///
    /// ```
    /// use pixelprobe::{Canvas, Circle, Color, Line, Silhouette, Slider, Vec2};
    ///
    /// let mut canvas = Canvas::new((400, 300))?;
    /// canvas.draw(Line::new((0, 50), (399, 250)), Color::YELLOW);
    /// let mut ball = Slider::new(Silhouette::new(Circle::new((20, 20), 5.0))?, (0, 0));
    /// for _ in 0..60 {
    ///     ball.velocity += Vec2::new(0.0, 0.2);
    ///     canvas.probe(Color::YELLOW).slide(&mut ball);
    /// }
    /// assert!(ball.body.position().x > 100);
    /// # Ok::<(), pixelprobe::Error>(())
    /// ```
    pub fn slide(&self, slider: &mut Slider) -> Option<Slid> {
        let velocity = if slider.velocity.length().is_nan() { Vec2::ZERO } else { limits::limited(slider.velocity) };
        let (mut travel, mut first) = (Travel { lead: slider.lead + units(velocity), velocity }, None);
        let (mut time_left, mut waiting) = (1.0_f32, None);
        if self.has_room(&slider.body, travel.steps()) {
            slider.body.position += travel.steps();
            travel.advance(travel.steps());
        }
        // Each pass takes a step or gives one up. This only bounds the steps that go round stairs.
        for _ in 0..4 * (velocity.x.abs() + velocity.y.abs()) as u32 + 16 {
            let mut path = travel.path_of(travel.steps());
            waiting.into_iter().for_each(|side| path.abandon(side));
            if path.is_done() {
                break;
            }
            let side = path.next_side();
            time_left = time_left.min(travel.time_left(side));
            let mut step = |slider: &mut Slider, side: crate::base::Side| {
                let sweep = self.sweep(&slider.body, side.step());
                travel.advance(sweep.position - std::mem::replace(&mut slider.body.position, sweep.position));
                sweep
            };
            let sweep = step(slider, side);
            let (Some(hit), Some(normal)) = (sweep.hit, self.normal(&slider.body, &sweep)) else {
                waiting = None;
                continue;
            };
            first = first.or(Some(Slid { hit, normal }));
            let round = Travel::sidestep(side, normal).map(|round| step(slider, round).hit.is_none());
            // With no way round the stair, it is a wall.
            let normal = if round == Some(false) { side.opposite().into() } else { normal };
            travel.redirect(travel.velocity - normal * travel.velocity.dot(normal).min(0.0), time_left);
            if round != Some(true) && waiting.replace(side).is_some() {
                travel.redirect(Vec2::ZERO, time_left);
            }
        }
        travel.finish();
        (slider.lead, slider.velocity) = (travel.lead, travel.velocity);
        first
    }
}
