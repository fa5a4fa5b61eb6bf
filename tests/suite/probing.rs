//! Strips, sweeps, overlaps and rays on a bare canvas.

use pixelprobe::*;
use proptest::prelude::*;
use serde::Deserialize;

use crate::support::*;
use crate::{drawing, naive};

#[derive(Deserialize)]
pub struct Case {
    pub sprite: String,
    pub start: (i32, i32),
    pub direction: (i32, i32),
    pub stop: (i32, i32),
    pub against: String,
}

pub fn reference_sweeps() -> Vec<(Case, Sprite)> {
    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(reference("sweeps/cases.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 300);
    cases
        .into_iter()
        .map(|case| (Sprite::open(reference("sweeps").join(&case.sprite)).unwrap(), case))
        .map(|(sprite, case)| (case, sprite))
        .collect()
}

#[test]
fn sweeps_stop_where_pygame_does_at_any_speed() {
    let level = Canvas::open(reference("sweeps/level.png")).unwrap();
    let probe = level.probe(Color::YELLOW);
    for (case, sprite) in reference_sweeps() {
        for speed in [1, 7, 10_000] {
            let mut body = sprite.at(case.start);
            let hit = loop {
                let sweep = probe.sweep(&body, Point::from(case.direction) * speed);
                body = body.at(sweep.position);
                if let Some(hit) = sweep.hit {
                    break hit;
                }
            };
            let against = if hit.with == Obstacle::Edge { "edge" } else { "wall" };
            assert_eq!((body.position(), against), (case.stop.into(), &*case.against), "from {:?}", case.start);
        }
    }
}

#[test]
fn a_ring_reads_its_inner_edge_too() {
    let ring = sprite(&["###", "#.#", "###"], Color::RED).at((0, 0));
    let strip: Vec<_> = ring.strip(Side::Right).map(|point| (point.x, point.y)).collect();
    assert_eq!(strip, [(3, 0), (1, 1), (3, 1), (3, 2)]);
}

#[test]
fn a_drawn_mover_never_hits_itself() {
    let comb = sprite(&["#.#.#", "#####"], Color::RED).at((2, 2));
    let mut canvas = Canvas::new((20, 9)).unwrap();
    canvas.draw(&comb, Color::RED);
    canvas.draw(Rect::new((15, 0), (1, 9)), Color::RED);
    let sweep = canvas.probe(Rule::Any).sweep(&comb, (50, 0));
    assert_eq!((sweep.position, sweep.remaining), (Point::new(10, 2), Point::new(42, 0)));
}

#[test]
fn the_nearest_rule_wins_and_any_comes_last() {
    let near = |r, tolerance| Rule::Near { color: Color::rgb(r, 0, 0), tolerance };
    let palette = Palette::from([Rule::Any, near(100, 20), near(120, 20)]);
    let found = [79, 80, 110, 111, 140, 141].map(|r| palette.classify(Color::rgb(r, 0, 0)).unwrap());
    assert_eq!(found, [0, 1, 1, 2, 2, 0]);
    assert_eq!([127, 128].map(|a| palette.classify(Color::RED.with_alpha(a))), [None, Some(0)]);
}

#[test]
fn a_strip_prints_as_runs() {
    let mut canvas = Canvas::new((9, 9)).unwrap();
    canvas.draw(Rect::new((2, 6), (1, 2)), Color::YELLOW);
    let strip = canvas.strip(&Silhouette::new(Rect::new((0, 5), (2, 6))).unwrap(), Side::Right);
    assert_eq!(strip.to_string(), "right from (2, 5): 1×#00000000 2×#FFFF00 3×#00000000");
}

#[test]
fn no_ray_slips_through_a_one_pixel_diamond() {
    let mut canvas = Canvas::new((201, 201)).unwrap();
    for corners in [(100, 0), (200, 100), (100, 200), (0, 100), (100, 0)].windows(2) {
        canvas.draw(Line::new(corners[0], corners[1]), Color::YELLOW);
    }
    let rays: Vec<_> = Ray::new((100, 100), (1, 0)).fan(2881, 360.0).chain([Ray::new((100, 100), (1, 1))]).collect();
    for hit in canvas.probe(Color::YELLOW).cast_all(&rays) {
        let hit = hit.unwrap();
        let offset = hit.at - Point::new(100, 100);
        assert_eq!((hit.with, offset.x.abs() + offset.y.abs()), (Obstacle::Rule(0), 100));
        assert_eq!(hit.distance, Vec2::from(offset).length());
        if offset.x.abs().min(offset.y.abs()) > 8 {
            let inward = Vec2::from((-offset.x.signum(), -offset.y.signum())).normalized();
            assert!(hit.normal.dot(inward) > 0.995, "{hit:?}");
        }
    }
}

#[test]
fn a_ray_sees_exactly_as_far_as_it_reaches() {
    let canvas = Canvas::new((50, 50)).unwrap();
    let (probe, ray) = (canvas.probe(Rule::Any), Ray::new((10, 10), (3, 0)));
    assert_eq!(
        probe.cast(ray.reach(40.0)).map(|hit| (hit.with, hit.at, hit.normal)),
        Some((Obstacle::Edge, Point::new(50, 10), Vec2::new(-1.0, 0.0)))
    );
    assert_eq!(probe.cast(ray.reach(39.9)), None);
    assert_eq!(probe.without_edge().cast(ray), None);
}

#[test]
fn a_view_in_any_order_and_stride_is_probed_as_a_canvas_is() -> Result<()> {
    use ChannelOrder::*;
    for (seed, order) in (0..).zip([Rgba, Bgra, Argb, Abgr, Rgbx, Bgrx, Xrgb, Xbgr, Rgb, Bgr].repeat(12)) {
        let (mut random, letters) = (Random::new(seed), format!("{order:?}").to_lowercase());
        let size = Size::new(random.int(1..200), random.int(1..120));
        let (mut canvas, mut palette) = terrain(&mut random, size);
        // Many rules are sifted another way than few.
        if seed % 3 == 0 {
            let many: Palette = (0..8).map(|n| Rule::Color(Color::rgb(255 - n, 255, 0))).collect();
            palette = if seed % 2 == 0 { many.with_paper(Color::hex(0xFEFF00)) } else { many };
        }
        let stride = size.width as usize * letters.len() + [0, 4, 12, 1, 6][random.int(0..5) as usize];
        let mut bytes = vec![0xFF; stride * (size.height as usize - 1) + size.width as usize * letters.len()];
        for at in canvas.bounds().points() {
            let color = canvas.pixel(at);
            for (letter, place) in letters.chars().zip(at.y as usize * stride + at.x as usize * letters.len()..) {
                bytes[place] = "rgba".find(letter).map_or(7, |channel| <[u8; 4]>::from(color)[channel]);
            }
            canvas.draw(
                Rect::new(at, (1, 1)),
                Paint::Replace(if letters.contains('a') { color } else { color.with_alpha(255) }),
            );
        }
        let view = FrameView::with_stride(&bytes, size, order, stride)?;
        let (viewed, drawn, moves) =
            (view.probe(palette.clone()), canvas.probe(palette), moves(&mut random, canvas.bounds(), 100));
        assert_eq!(viewed.sweep_all(&moves), drawn.sweep_all(&moves), "{order:?}");
        assert_eq!(viewed.overlap(view.bounds()), drawn.overlap(view.bounds()), "{order:?}");
        assert!(FrameView::with_stride(&bytes[1..], size, order, stride).unwrap_err().to_string().contains("bytes"));
    }
    Ok(())
}

#[test]
fn a_view_of_one_row_may_have_any_stride() -> Result<()> {
    let view = FrameView::with_stride(&[255; 256], (1, 1), ChannelOrder::Rgba, usize::MAX)?;
    assert_eq!(view.probe(Color::WHITE).overlap(view.bounds()).map(|found| found.area), Some(1));
    Ok(())
}

/// A canvas with scattered shapes in colours on either side of each rule's limit.
pub fn terrain(random: &mut Random, size: Size) -> (Canvas<'static>, Palette) {
    let colors = [0xFFFF00, 0xFEFF00, 0xC80A00, 0xC80B00, 0x000000].map(Color::hex);
    let mut canvas = Canvas::new(size).unwrap();
    for _ in 0..random.int(0..14) {
        let color = colors[random.int(0..5) as usize].with_alpha([127, 128, 255][random.int(0..3) as usize]);
        canvas.draw(drawing::shape(random, size.into(), 9), Paint::Replace(color));
    }
    let mut rules = vec![Rule::Color(Color::YELLOW), Rule::Near { color: Color::rgb(200, 0, 0), tolerance: 10 }];
    rules.extend((random.int(0..4) == 0).then_some(Rule::Any));
    let palette = Palette::from_iter(rules);
    (canvas, if random.int(0..3) == 0 { palette } else { palette.with_paper(Color::BLACK) })
}

pub fn moves(random: &mut Random, area: Rect, count: usize) -> Vec<(Silhouette, Point)> {
    let bodies = [1, 5, 20, 70].map(|largest| ragged(random, largest, Color::WHITE));
    let one = |index: usize| {
        let motion = point_in(random, Rect::default().grown(90));
        let motion = [motion, Point::new(motion.x, 0), Point::new(0, motion.y)][index % 3];
        (bodies[[0, 1, 1, 2, 2, 2, 3][index % 7]].at(point_in(random, area.grown(20))), motion)
    };
    (0..count).map(one).collect()
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn sweeps_match_the_naive_reference(seed: u64, width in 1..260, height in 1..200) {
        let mut random = Random::new(seed);
        let (mut canvas, palette) = terrain(&mut random, Size::new(width, height));
        let moves = moves(&mut random, canvas.bounds(), 270);
        let expected: Vec<_> = moves.iter().map(|(body, motion)| {
            let blocks = |at| !body.contains(at) && palette.classify(canvas.pixel(at)).is_some();
            naive::sweep(canvas.bounds(), blocks, body, *motion)
        }).collect();
        for instructions in InstructionSet::available() {
            canvas.set_instruction_set(instructions);
            for sweeps in on_each_pool(|| canvas.probe(palette.clone()).sweep_all(&moves)) {
                for ((sweep, expected), (body, motion)) in sweeps.iter().zip(&expected).zip(&moves) {
                    prop_assert_eq!((sweep.position, sweep.hit.map(|hit| hit.at)), *expected);
                    prop_assert_eq!(sweep.position + sweep.remaining, body.position() + *motion);
                    prop_assert!(sweep.hit.is_none_or(|hit| hit.color == canvas.pixel(hit.at)));
                }
            }
        }
    }

    #[test]
    fn a_slider_never_ends_on_an_obstacle_and_goes_all_the_way_unless_it_meets_one(seed: u64) {
        let mut random = Random::new(seed);
        let (canvas, palette) = terrain(&mut random, Size::new(260, 200));
        let is_free = |body: &Silhouette| {
            naive::pixels(body).all(|at| canvas.bounds().contains(at) && palette.classify(canvas.pixel(at)).is_none())
        };
        for (body, motion) in moves(&mut random, canvas.bounds(), 100).into_iter().filter(|(body, _)| is_free(body)) {
            let motion = Point::new(motion.x / 6, motion.y / 6);
            let mut slider = Slider::new(body.clone(), motion);
            let slid = canvas.probe(palette.clone()).slide(&mut slider);
            prop_assert!(is_free(&slider.body) && (slid.is_some() || slider.body.position() == body.position() + motion));
        }
    }

    #[test]
    fn strips_and_overlaps_match_the_naive_reference(seed: u64, width in 1..260, height in 1..200) {
        let mut random = Random::new(seed);
        let (mut canvas, palette) = terrain(&mut random, Size::new(width, height));
        let bodies: Vec<_> = moves(&mut random, canvas.bounds(), 60).into_iter().map(|(body, _)| body).collect();
        let shapes: Vec<Shape> = bodies.iter().map(Shape::from).collect();
        for instructions in InstructionSet::available() {
            canvas.set_instruction_set(instructions);
            for (body, overlap) in bodies.iter().zip(canvas.probe(palette.clone()).overlap_all(&shapes)) {
                let under: Vec<_> = naive::pixels(body).filter(|&at| palette.classify(canvas.pixel(at)).is_some()).collect();
                prop_assert_eq!(overlap.map(|found| (found.at, found.area)), under.first().map(|&at| (at, under.len() as u64)));
                for side in Side::ALL {
                    prop_assert_eq!(body.strip(side).collect::<Vec<_>>(), naive::strip(body, side));
                }
            }
        }
    }
}
