//! Frames of shapes at seeded places, and how pixelprobe and tiny-skia draw them.

use pixelprobe::*;
use tiny_skia as skia;

pub const FRAME: Size = Size::new(1920, 1080);

#[derive(Clone, Copy, PartialEq)]
pub enum Figure {
    Rect,
    Circle,
    /// A circle with any centre, and a radius from 2 to half the side.
    MixedCircle,
    Triangle,
    Sprite,
}

pub struct Item {
    /// The top left of its box.
    pub at: Point,
    pub color: Color,
    pub corners: [Point; 3],
    pub circle: Circle,
}

pub struct Work {
    pub name: String,
    pub figure: Figure,
    /// The side of each shape's box.
    pub side: i32,
    pub items: Vec<Item>,
    pub sprite: Sprite,
}

/// A shaded disc with transparent corners.
pub fn round_sprite(side: i32) -> Sprite {
    let disc = Silhouette::new(Circle::new((0, 0), side as f32 / 2.0)).unwrap().at((0, 0));
    let shade = |at: Point| Color::rgb(255, (at.x * 8) as u8, (at.y * 8) as u8);
    Sprite::from_fn((side, side), |at| if disc.contains(at) { shade(at) } else { Color::TRANSPARENT }).unwrap()
}

pub fn point_in(random: &mut Random, size: Size) -> Point {
    Point::new(random.int(0..size.width), random.int(0..size.height))
}

impl Work {
    pub fn all() -> Vec<Self> {
        let rects = [(8, 10_000), (32, 10_000), (256, 1000)].into_iter().flat_map(|(side, count)| {
            [("", 255), (" alpha", 153)]
                .map(|(suffix, alpha)| Self::new(format!("rect {side}{suffix}"), Figure::Rect, side, count, alpha))
        });
        let others = [
            ("circle 4", Figure::Circle, 8),
            ("circle 30", Figure::Circle, 60),
            ("circles 2 to 20", Figure::MixedCircle, 40),
            ("triangle 32", Figure::Triangle, 32),
            ("sprite 32", Figure::Sprite, 32),
        ];
        rects.chain(others.map(|(name, figure, side)| Self::new(name.into(), figure, side, 10_000, 255))).collect()
    }

    fn new(name: String, figure: Figure, side: i32, count: usize, alpha: u8) -> Self {
        let (mut random, mut fractions) = (Random::new(1), Random::new(2));
        let item = |_| {
            let at = point_in(&mut random, Size::new(FRAME.width - side, FRAME.height - side));
            let corners = [(); 3].map(|()| at + point_in(&mut random, Size::new(side + 1, side + 1)));
            let (half, mut any) = (side as f32 / 2.0, |range| fractions.float(range));
            let middle = Vec2::from(at) + Vec2::new(half, half);
            let circle = match figure {
                Figure::MixedCircle => Circle::new(middle + Vec2::new(any(0.0..1.0), any(0.0..1.0)), any(2.0..half)),
                _ => Circle::new(middle, half),
            };
            Item { at, corners, circle, color: Color::hex(random.int(0..1 << 24) as u32).with_alpha(alpha) }
        };
        Self { name, figure, side, items: (0..count).map(item).collect(), sprite: round_sprite(side) }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let side = self.side;
        canvas.batch(|batch| {
            batch.clear(Color::BLACK);
            for &Item { at, color, corners, circle } in &self.items {
                match self.figure {
                    Figure::Rect => batch.draw(Rect::new(at, (side, side)), color),
                    Figure::Circle | Figure::MixedCircle => batch.draw(circle, color),
                    Figure::Triangle => batch.draw(Triangle::new(corners), color),
                    Figure::Sprite => batch.blit(&self.sprite, at),
                }
            }
        });
    }

    pub fn sprite_bytes(&self) -> Vec<u8> {
        Rect::from(self.sprite.size()).points().flat_map(|at| <[u8; 4]>::from(self.sprite.pixel(at))).collect()
    }

    /// Anti-aliasing is off, and paths are built before the timing starts.
    pub fn tiny_skia(&self) -> impl Fn(&mut [u8]) {
        let (side, still) = (self.side as f32, skia::Transform::identity());
        let path = |item: &Item| {
            let (Circle { center, radius }, [a, b, c]) = (item.circle, item.corners.map(Vec2::from));
            let mut path = skia::PathBuilder::new();
            if self.figure != Figure::Triangle {
                path.push_circle(center.x, center.y, radius);
            } else {
                path.move_to(a.x, a.y);
                path.line_to(b.x, b.y);
                path.line_to(c.x, c.y);
                path.close();
            }
            path.finish().unwrap()
        };
        let (paths, sprite): (Vec<_>, _) = (self.items.iter().map(path).collect(), self.sprite_bytes());
        move |bytes| {
            let mut frame = skia::PixmapMut::from_bytes(bytes, FRAME.width as u32, FRAME.height as u32).unwrap();
            let sprite = skia::PixmapRef::from_bytes(&sprite, side as u32, side as u32).unwrap();
            let mut paint = skia::Paint { anti_alias: false, ..Default::default() };
            frame.fill(skia::Color::BLACK);
            for (&Item { at, color, .. }, path) in self.items.iter().zip(&paths) {
                paint.set_color_rgba8(color.r, color.g, color.b, color.a);
                match self.figure {
                    Figure::Rect => {
                        let rect = skia::Rect::from_xywh(at.x as f32, at.y as f32, side, side).unwrap();
                        frame.fill_rect(rect, &paint, still, None);
                    }
                    Figure::Sprite => frame.draw_pixmap(at.x, at.y, sprite, &Default::default(), still, None),
                    _ => frame.fill_path(path, &paint, skia::FillRule::Winding, still, None),
                }
            }
        }
    }

    /// Panics unless a peer's frame is ours, but for rounding, and for the edges of curves and slants.
    pub fn assert_agrees(&self, ours: &Canvas, peer: &str, theirs: &[u8]) {
        let ours = ours.bytes();
        let apart = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
        let share = ours.chunks(4).zip(theirs.chunks(4)).filter(apart).count() as f64 / FRAME.area() as f64;
        let allowed = match self.figure {
            Figure::Rect | Figure::Sprite => 0.0,
            Figure::Circle => 0.05,
            Figure::MixedCircle | Figure::Triangle => 0.3,
        };
        assert!(share <= allowed, "{}: {:.1}% of {peer}'s pixels differ", self.name, share * 100.0);
    }
}
