//! Nonsense gets an error or does nothing; it never panics or hangs.

use pixelprobe::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

fn wild_int() -> impl Strategy<Value = i32> {
    prop_oneof![3 => -20..80, 1 => select(vec![i32::MIN, i32::MAX, i32::MIN + 1, 1 << 28, -1 << 28, 1 << 30, 65_536, 8193])]
}

fn wild_float() -> impl Strategy<Value = f32> {
    let extremes = vec![
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        f32::MIN_POSITIVE,
        -0.0,
        1e9,
        -16_000.0,
        16_000.0,
    ];
    prop_oneof![3 => -20.0_f32..80.0, 1 => select(extremes)]
}

fn wild_shape() -> impl Strategy<Value = Shape> {
    let (point, vector) = (|| (wild_int(), wild_int()), || (wild_float(), wild_float()));
    prop_oneof![
        (point(), point()).prop_map(|(at, size)| Rect::new(at, size).into()),
        (point(), point()).prop_map(|((left, top), (right, bottom))| Rect { left, top, right, bottom }.into()),
        (vector(), wild_float()).prop_map(|(center, radius)| Circle::new(center, radius).into()),
        (vector(), vector()).prop_map(|(center, radii)| Ellipse::new(center, radii).into()),
        (point(), point(), wild_float()).prop_map(|(from, to, width)| Line::new(from, to).width(width).into()),
        [vector(), vector(), vector()].prop_map(|corners| Triangle::new(corners).into()),
        prop::collection::vec(vector(), 0..6).prop_map(|corners| Polygon::new(corners).into()),
        (point(), "(?s).{0,6}", select(vec![0, 1, 9, u16::MAX]))
            .prop_map(|(at, text, scale)| Text::new(at, text).scale(scale).into()),
        point().prop_map(|at| sprite(&[".."], WALL).at(at).into()),
    ]
}

/// A file with some of its values, lines or bytes replaced.
fn mangled(text: &str, edits: &[(Index, Index, u8)]) -> String {
    const WORDS: [&str; 16] = [
        "0",
        "-1",
        "nan",
        "inf",
        "1e30",
        "0.001",
        "2147483647",
        "16000",
        "true",
        "''",
        "'any'",
        "'wrap'",
        "[]",
        "{}",
        "[1, 1]",
        "'é\\0'",
    ];
    let mut pieces: Vec<String> = text.split_inclusive([' ', ',', '[', ']', '\n']).map(String::from).collect();
    for (place, word, how) in edits {
        let (index, other) = (place.index(pieces.len()), word.get(&pieces).clone());
        let ending = pieces[index].chars().last().unwrap_or(' ');
        let is_value = pieces[index].starts_with(|first: char| first.is_ascii_digit() || first == '"');
        pieces[index] = match how % 16 {
            0 => other,
            1 => String::new(),
            _ if is_value => format!("{}{ending}", word.get(&WORDS)),
            _ => continue,
        };
    }
    pieces.concat()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_shape_can_be_drawn_and_probed(shape in wild_shape(), at in (wild_int(), wild_int()), motion in (wild_int(), wild_int()), way in (wild_float(), wild_float()), reach in wild_float()) {
        let mut canvas = Canvas::new((61, 47))?;
        canvas.draw(shape.clone(), WALL);
        let drawn = canvas.read(canvas.bounds()).filter(|&pixel| pixel == WALL).count() as u64;
        prop_assert_eq!(canvas.probe(WALL).overlap(shape.clone()).map_or(0, |overlap| overlap.area), drawn);

        let dot = sprite(&["#"], Color::RED);
        canvas.blit(&dot, at);
        for probe in [canvas.probe(WALL), canvas.probe(WALL).without_edge()] {
            let sweep = probe.sweep(&dot.at(at), motion);
            prop_assert!(sweep.hit.is_some() || sweep.remaining == Point::ZERO);
            prop_assert!(probe.cast(Ray::new(at, way).reach(reach)).is_none_or(|hit| hit.distance <= reach));
        }
    }

    #[test]
    fn any_mover_is_refused_or_stays_finite(shape in wild_shape(), at in (wild_int(), wild_int()), numbers in prop::array::uniform6(wild_float()), edge in select(vec![Response::Bounce, Response::Pass, Response::Wrap])) {
        let (mut world, _) = walled((61, 47));
        let [a, b, c, d, e, f] = numbers;
        let plain = world.spawn(always(block((5, 5), (4, 4)), Response::Bounce).on(Target::Edge, edge).velocity((1, 2)))?;
        world.paint(shape.clone(), WALL);
        let small = |shape: &Shape| shape.bounds().size().area() < 20_000 || shape.bounds().width() > limits::SILHOUETTE_SIDE;
        if small(&shape) {
            world.spawn(always(Mover::new(shape.clone()), Response::Bounce).velocity((a, b)).on(Target::Edge, edge)).ok();
            world.spawn(block((20, 20), (3, 3)).hitbox(shape).mass(c).restitution(d.min(10.0))).ok();
        }
        world.set_gravity((e, f)).ok();
        let mut mover = world.mover_mut(plain)?;
        let accepted = [mover.set_position(at).is_ok(), mover.set_velocity((c, d)).is_ok(), mover.set_walking_speed(e).is_ok()];
        prop_assert_eq!(accepted[1], c.abs() <= limits::SPEED && d.abs() <= limits::SPEED);
        mover.set_pose(Pose { scale: if a < 100.0 { a / 10.0 } else { a }, ..Pose::turned(b) }).ok();
        events(&mut world, 3);
        prop_assert!(world.movers().all(|mover| mover.velocity().length().is_finite()));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_mangled_scene_is_refused_by_name_or_runs(name in select(vec!["wall", "ledge", "merge", "balls", "cave"]), edits in prop::collection::vec(any::<(Index, Index, u8)>(), 1..6)) {
        let path = in_project(&format!("assets/{name}.toml"));
        let text = mangled(&std::fs::read_to_string(&path).unwrap(), &edits);
        match Run::start(0, |random| SceneSource::text(&path, text).load(random)) {
            Ok(mut run) => run.wait(5)?,
            Err(error) => prop_assert!(matches!(error, Error::Content { .. }), "{}", error),
        }
    }

    #[test]
    fn a_mangled_replay_is_refused_by_name_or_survives_saving(edits in prop::collection::vec(any::<(Index, Index, u8)>(), 1..4)) {
        match Replay::parse("input", &mangled(include_str!("../replays/cave.replay"), &edits)) {
            Ok(replay) => prop_assert_eq!(Replay::parse("input", &replay.to_string())?, replay),
            Err(error) => prop_assert!(error.to_string().starts_with("input:"), "{}", error),
        }
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for size in [(0, 1), (1, -1), (65_536, 1), (40_000, 40_000), (i32::MAX, i32::MAX)] {
        assert!(Canvas::new(size).is_err() && World::new(size).is_err() && Sprite::from_fn(size, |_| WALL).is_err());
    }
    assert!(World::new((16_384, 16_384)).is_ok() && World::new((2048, 32_768)).is_ok());
}

#[test]
fn a_broken_picture_is_refused_with_its_name_and_the_cause() {
    let sandbox = Sandbox::new();
    let half = |name: &str| {
        let bytes = std::fs::read(reference("canvas").join(name)).unwrap();
        bytes[..bytes.len() / 2].to_vec()
    };
    let cases = [
        (half("pen-on-black.png"), "cannot read the picture"),
        (half("pen-on-black.jpg"), "cut short"),
        (b"P5 60000 60000 255 tiny".to_vec(), "60000×60000 is too large"),
        (b"P5 9 9 255 tiny".to_vec(), "cannot read the picture"),
        (b"size = [1, 1]".to_vec(), "not a PNG"),
        (vec![], "not a PNG"),
    ];
    for (bytes, cause) in cases {
        let error = Canvas::open(sandbox.write("level.png", bytes)).unwrap_err().to_string();
        assert!(error.contains("level.png: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_mover_that_falls_out_of_the_world_for_ever_reaches_a_limit() -> Result<()> {
    let mut world = World::new((50, 50))?;
    let id = world.spawn(block((5, 5), (4, 4)).name("box").gravity((0, 1000)).on(Target::Edge, Response::Pass))?;
    assert_eq!(story(&mut world, 200_000), ["box enter edge"]);
    assert_eq!((position(&world, id), velocity(&world, id)), ((5, limits::COORDINATE), (0.0, limits::SPEED)));
    Ok(())
}
