//! The rasterizer against pictures in text and against the naive reference.

use pixelprobe::*;
use proptest::prelude::*;

use crate::naive;
use crate::support::*;

#[track_caller]
fn assert_draws(shape: impl Into<Shape>, rows: &[&str]) {
    let mut canvas = Canvas::new((rows[0].len() as i32, rows.len() as i32)).unwrap();
    canvas.draw(shape, Color::WHITE);
    assert_eq!(ascii(&canvas), rows);
}

#[test]
fn a_circle_covers_the_centres_inside_it() {
    assert_draws(
        Circle::new((3, 3), 3.0),
        &[".####..", "######.", "######.", "######.", "######.", ".####..", "......."],
    );
}

#[test]
fn a_centre_on_the_outline_is_inside_only_at_the_top_and_left() {
    assert_draws(Polygon::new([(0.5, 0.5), (2.5, 0.5), (2.5, 2.5), (0.5, 2.5)]), &["##.", "##.", "..."]);
    assert_draws(Triangle::new([(0, 0), (3, 0), (3, 3)]), &["###", ".##", "..#"]);
    assert_draws(Triangle::new([(0, 0), (0, 3), (3, 3)]), &["...", "#..", "##."]);
}

#[test]
fn a_line_includes_both_ends() {
    assert_draws(Line::new((0, 0), (2, 2)), &["#..", ".#.", "..#"]);
    assert_draws(Line::new((1, 1), (1, 1)), &["...", ".#.", "..."]);
    assert_draws(Line::new((1, 1), (3, 1)).width(3.0), &["#####.", "#####.", "#####.", "......"]);
}

#[test]
fn a_thin_line_has_one_pixel_for_each_step() {
    for end in Rect::new((-20, -20), (41, 41)).points() {
        let line = Silhouette::new(Line::new((0, 0), end)).unwrap();
        assert_eq!(line.area(), 1 + end.x.abs().max(end.y.abs()) as u64, "to {end}");
    }
}

#[test]
fn text_is_the_same_drawn_or_as_a_silhouette() {
    for scale in [1, 3, 9] {
        let text = Text::new((-2, 3), "Hé\n√!").scale(scale);
        let [mut drawn, mut stamped] = [(); 2].map(|()| Canvas::new((120, 190)).unwrap());
        drawn.draw(text.clone(), Color::WHITE);
        stamped.draw(Silhouette::new(text).unwrap(), Color::WHITE);
        assert!(drawn == stamped && drawn.read(drawn.bounds()).any(|pixel| pixel == Color::WHITE));
    }
}

#[test]
fn a_borrowed_buffer_is_drawn_in_place() {
    let mut bytes = [7; 1 + 3 * 4];
    Canvas::borrow(&mut bytes[1..], (3, 1)).unwrap().draw(Rect::new((1, 0), (1, 1)), Color::RED);
    assert_eq!(bytes, [7, 7, 7, 7, 7, 255, 0, 0, 255, 7, 7, 7, 7]);
    assert_eq!(Canvas::borrow(&mut bytes, (3, 1)).unwrap_err().to_string(), "3×1 pixels need 12 bytes, not 13");
}

#[test]
fn damage_holds_what_was_drawn_and_no_other_bands() {
    let mut canvas = Canvas::new((500, 500)).unwrap();
    let areas = [Rect::new((3, 4), (5, 6)), Rect::new((400, 420), (10, 10))];
    areas.iter().rev().for_each(|&area| canvas.draw(area, Color::RED));
    assert_eq!(canvas.take_damage(), areas);
    assert_eq!(canvas.take_damage(), []);
}

#[test]
fn every_pair_of_alphas_blends_by_the_one_formula() {
    let shade = |at: Point, salt: i32| ((at.x * 7 + at.y * 13 + salt) * 37) as u8;
    let pixel = |at: Point, a: i32| Color { r: shade(at, a), g: shade(at, 2 * a), b: shade(at, 5), a: a as u8 };
    // The rows under the last are opaque, which takes the shortcut.
    let under = |at: Point| pixel(at, at.y.min(255));
    let above = Sprite::from_fn((256, 600), |at| pixel(at, at.x)).unwrap();
    for instructions in InstructionSet::available() {
        let image =
            image::RgbaImage::from_fn(256, 600, |x, y| image::Rgba(under(Point::new(x as i32, y as i32)).into()));
        let mut canvas = Canvas::from_image(image).unwrap();
        canvas.set_instruction_set(instructions);
        canvas.blit(&above, (0, 0));
        for at in canvas.bounds().points() {
            let expected = naive::blend(above.pixel(at), under(at));
            assert_eq!(
                (canvas.pixel(at), above.pixel(at).over(under(at))),
                (expected, expected),
                "{instructions:?} {at}"
            );
        }
    }
}

enum Draw {
    Clear(Color),
    Shape(Shape, Paint),
    Blit(Sprite, Point),
    Layer(Box<Canvas<'static>>, Point),
}

fn color(random: &mut Random, alphas: &[u8]) -> Color {
    Color::hex(random.int(0..1 << 24) as u32).with_alpha(alphas[random.int(0..alphas.len() as i32) as usize])
}

pub fn shape(random: &mut Random, area: Rect, kinds: i32) -> Shape {
    let reach = [4, 20, 90][random.int(0..3) as usize];
    let grain = [1, 2, 8][random.int(0..3) as usize];
    let at = point_in(random, area.grown(reach));
    let near = |random: &mut Random| {
        Vec2::from(at) + Vec2::from(point_in(random, Rect::default().grown(reach * grain))) * (1.0 / grain as f32)
    };
    let length = |random: &mut Random| random.int(-1..reach * grain) as f32 / grain as f32;
    match random.int(0..kinds) {
        0 => Rect::new(at, (random.int(-1..2 * reach), random.int(-1..2 * reach))).into(),
        1 => Circle::new(at, random.int(1..reach) as f32).into(),
        2 => ragged(random, reach, Color::WHITE).at(at).into(),
        3 => Circle::new(near(random), length(random)).into(),
        4 => Ellipse::new(near(random), (length(random), length(random))).into(),
        5 => Triangle::new([(); 3].map(|()| near(random))).into(),
        6 => Polygon::new((0..random.int(0..9)).map(|_| near(random))).into(),
        7 => Shape::Union((0..3).map(|_| shape(random, Rect::new(at, (1, 1)), 7)).collect()),
        _ => Line::new(at, near(random).round()).width(length(random).clamp(1.0, 9.0)).into(),
    }
}

/// With `opaque`, only the kinds of draw that may be painted front to back.
fn draw(random: &mut Random, area: Rect, opaque: bool) -> Draw {
    let alphas: &[u8] = if opaque { &[255] } else { &[0, 1, 77, 153, 254, 255, 255] };
    let kind = random.int(if opaque { 2 } else { 0 }..40);
    let picture = |random: &mut Random| {
        let alphas = if opaque || random.int(0..2) == 0 { &[0, 255, 255] } else { alphas };
        Sprite::from_fn((random.int(1..70), random.int(1..70)), |_| color(random, alphas)).unwrap()
    };
    match kind {
        0 => Draw::Clear(color(random, alphas)),
        1 => {
            let mut layer = Canvas::new((50, 45)).unwrap();
            layer.blit(&picture(random), (0, 0));
            Draw::Layer(Box::new(layer), point_in(random, area.grown(40)))
        }
        2..8 => Draw::Blit(picture(random), point_in(random, area.grown(40))),
        _ => {
            let paint = match kind {
                8 => Paint::Erase,
                9 => Paint::Replace(color(random, alphas)),
                _ => Paint::Over(color(random, alphas)),
            };
            Draw::Shape(shape(random, area, if opaque { 3 } else { 8 }), paint)
        }
    }
}

fn submit<'l>(draw: &'l Draw, batch: &mut Batch<'_, 'l>) {
    match draw {
        Draw::Clear(color) => batch.clear(*color),
        Draw::Shape(shape, paint) => batch.draw(shape.clone(), *paint),
        Draw::Blit(sprite, at) => batch.blit(sprite, *at),
        Draw::Layer(layer, at) => batch.layer(layer, *at),
    }
}

fn naively(draws: &[Draw], at: Point) -> Color {
    draws.iter().fold(Color::TRANSPARENT, |under, draw| match draw {
        Draw::Clear(color) => *color,
        Draw::Shape(shape, paint) if naive::covers(shape, at) == Some(true) => naive::painted(*paint, under),
        Draw::Shape(..) => under,
        Draw::Blit(sprite, origin) => naive::blend(sprite.pixel(at - *origin), under),
        Draw::Layer(layer, origin) => naive::blend(layer.pixel(at - *origin), under),
    })
}

fn assert_matches_naive(size: Size, draws: &[Draw]) {
    let expected: Vec<Color> = Rect::from(size).points().map(|at| naively(draws, at)).collect();
    for instructions in InstructionSet::available() {
        let blank = || {
            let mut canvas = Canvas::new(size).unwrap();
            canvas.set_instruction_set(instructions);
            canvas
        };
        let mut one_by_one = blank();
        draws.iter().for_each(|draw| one_by_one.batch(|batch| submit(draw, batch)));
        let batched = on_each_pool(|| {
            let mut canvas = blank();
            canvas.batch(|batch| draws.iter().for_each(|draw| submit(draw, batch)));
            canvas
        });
        for canvas in batched.iter().chain([&one_by_one]) {
            let wrong = canvas.bounds().points().zip(&expected).find(|&(at, &color)| canvas.pixel(at) != color);
            assert_eq!(wrong, None, "{instructions:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_draws_match_the_naive_reference(seed: u64, width in 1..150, height in 1..100, count in 1..60) {
        let (mut random, size) = (Random::new(seed), Size::new(width, height));
        let mut draws = vec![Draw::Clear(color(&mut random, &[0, 100, 255, 255]))];
        draws.extend((0..count).map(|_| draw(&mut random, size.into(), false)));
        assert_matches_naive(size, &draws);
    }

    /// A clear and then only rectangles, so that rows which repeat are painted once.
    #[test]
    fn piles_of_rectangles_match_the_naive_reference(seed: u64, width in 1..150, height in 1..100, count in 5..70) {
        let (mut random, size) = (Random::new(seed), Size::new(width, height));
        let mut draws = vec![Draw::Clear(color(&mut random, &[0, 100, 255, 255]))];
        draws.extend((0..count).map(|index| {
            let rect = Rect::new(point_in(&mut random, size.into()) - Point::new(30, 30), (random.int(1..120), random.int(1..90)));
            let color = color(&mut random, &[1, 77, 153, 254, 255]);
            Draw::Shape(rect.into(), if index % 20 == 19 { Paint::Replace(color) } else { color.into() })
        }));
        draws.extend((0..count % 3).map(|_| draw(&mut random, size.into(), false)));
        assert_matches_naive(size, &draws);
    }

    /// A world's scenery knows which of its bands were never drawn on, and a layer skips those.
    #[test]
    fn a_partly_blank_layer_matches_the_naive_reference(seed: u64, width in 1..80, height in 1..200) {
        let (mut random, size) = (Random::new(seed), Size::new(width, height));
        let mut world = World::new((60, 210))?;
        for _ in 0..3 {
            world.paint(Circle::new(point_in(&mut random, world.bounds()), 9.0), color(&mut random, &[77, 255]));
        }
        let layer = Draw::Layer(Box::new(world.scenery().clone()), point_in(&mut random, Rect::default().grown(50)));
        assert_matches_naive(size, &[Draw::Clear(Color::BLUE), layer]);
    }

    #[test]
    fn lines_match_the_naive_reference(from: (i8, i8), to: (i8, i8), width in 1..12) {
        let [from, to] = [from, to].map(|(x, y)| Point::new(x.into(), y.into()));
        let line = Shape::from(Line::new(from, to).width(width as f32));
        let mut canvas = Canvas::new((101, 99)).unwrap();
        canvas.draw(line.clone(), Color::WHITE);
        for at in canvas.bounds().points() {
            prop_assert_ne!(naive::covers(&line, at), Some(canvas.pixel(at).a == 0), "{}", at);
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Enough work to use threads, and enough overdraw to go front to back.
    #[test]
    fn deep_piles_match_the_naive_reference(seed: u64, width in 90..200, height in 70..140) {
        let (mut random, size) = (Random::new(seed), Size::new(width, height));
        let draws: Vec<_> = (0..1500).map(|index| draw(&mut random, size.into(), index % 500 < 497)).collect();
        assert_matches_naive(size, &draws);
    }
}
