//! A snapshot of each shape.

use pixelprobe::*;

use crate::support::*;

fn check(name: &str, draws: impl FnOnce(&mut Batch)) {
    let mut canvas = Canvas::new((96, 64)).unwrap();
    canvas.clear(Color::hex(0x182030));
    canvas.batch(draws);
    snapshot(&canvas, &format!("shape-{name}"));
}

/// One opaque, one translucent over it and off the edge, and one erased.
fn check_three(name: &str, shapes: [impl Into<Shape>; 3]) {
    let paints = [Color::hex(0xFFB84D).into(), Color::hex(0x35A7FF).with_alpha(153).into(), Paint::Erase];
    check(name, |batch| shapes.into_iter().zip(paints).for_each(|(shape, paint)| batch.draw(shape, paint)));
}

#[test]
fn rects() {
    check_three("rect", [Rect::new((6, 6), (50, 36)), Rect::new((40, 26), (70, 30)), Rect::new((12, 12), (9, 9))]);
}

#[test]
fn circles() {
    check_three(
        "circle",
        [Circle::new((30, 30), 24.0), Circle::new((70.3, 44.6), 29.2), Circle::new((20.5, 22.5), 4.5)],
    );
}

#[test]
fn ellipses() {
    check_three(
        "ellipse",
        [((40, 24), (36, 16)), ((70, 44), (12, 34)), ((24, 24), (8, 3))]
            .map(|(center, radii)| Ellipse::new(center, radii)),
    );
}

#[test]
fn lines() {
    check_three(
        "line",
        [
            Line::new((8, 52), (80, 10)).width(9.0),
            Line::new((-5, 3), (110, 50)),
            Line::new((30, 4), (38, 60)).width(2.0),
        ],
    );
}

#[test]
fn triangles() {
    check_three(
        "triangle",
        [[(6, 56), (34, 4), (66, 48)], [(40, 30), (110, 2), (80, 70)], [(24, 44), (32, 24), (38, 44)]]
            .map(Triangle::new),
    );
}

#[test]
fn polygons() {
    let star = Polygon::new(
        (0..5).map(|point| Vec2::new(32.0, 34.0) + Vec2::from_degrees(point as f32 * 144.0 - 90.0) * 30.0),
    );
    let arch = Polygon::new([(44, 70), (44, 20), (90, 14), (100, 60), (80, 60), (76, 32), (58, 34), (60, 70)]);
    check_three("polygon", [star, arch, Polygon::new([(32, 28), (38, 34), (32, 40), (26, 34)])]);
}

#[test]
fn text() {
    check_three(
        "text",
        [
            Text::new((3, 2), "Pixel, probe!\nÄé 0123 ×?"),
            Text::new((20, 26), "Hit it").scale(3),
            Text::new((3, 52), "erased"),
        ],
    );
}

#[test]
fn sprites() {
    let hero = &Sprite::open(in_project("assets/cave/hero.png")).unwrap().frames(4).unwrap()[1];
    let glow = Sprite::from_fn((30, 30), |at| {
        Color::CYAN.with_alpha((255.0 - Vec2::from(at - Point::new(15, 15)).length() * 17.0) as u8)
    })
    .unwrap();
    let poses = [
        Pose::UPRIGHT,
        Pose { flip_x: true, ..Pose::UPRIGHT },
        Pose::turned(90.0),
        Pose { scale: 2.0, ..Pose::turned(30.0) },
    ];
    check("sprite", |batch| {
        poses.into_iter().zip((2..).step_by(16)).for_each(|(pose, x)| batch.blit(&hero.posed(pose).unwrap(), (x, 4)));
        batch.blit(hero, (-4, 52));
        batch.draw(hero.at((20, 40)), Color::WHITE);
        batch.blit(&glow, (56, 28));
    });
}
