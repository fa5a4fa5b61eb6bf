//! Many movers: what must always hold.

use std::collections::BTreeSet;

use pixelprobe::*;
use proptest::prelude::*;

use crate::support::*;
use crate::{naive, probing};

fn cluttered(random: &mut Random, size: (i32, i32), instructions: InstructionSet) -> World {
    let mut canvas = Canvas::new(size).unwrap();
    canvas.set_instruction_set(instructions);
    for _ in 0..6 {
        let from = point_in(random, canvas.bounds());
        canvas.draw(Line::new(from, from + point_in(random, Rect::default().grown(40))), WALL);
    }
    let mut world = World::from_canvas(&canvas);
    world.add_material(Material::new("wall", WALL)).unwrap();
    world
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nothing_ever_overlaps_in_a_dense_mixed_crowd(seed: u64, gravity in 0..3) {
        let mut random = Random::new(seed);
        let mut world = cluttered(&mut random, (150, 300), InstructionSet::default());
        world.set_gravity((0.0, gravity as f32 * 0.2))?;
        for index in 0..60 {
            let response = [Response::Slide, Response::Bounce, Response::Bounce, Response::Reverse, Response::Stop][index % 5];
            let mover = always(Mover::sprite(&ragged(&mut random, if index < 2 { 40 } else { 9 }, Color::RED)), response);
            let mover = match index % 12 {
                7 => mover.walk(Walk::default()),
                8 => mover.platform(),
                _ => mover,
            };
            for id in world.scatter(mover, if index < 2 { 1 } else { 6 }, world.bounds(), &mut random)? {
                world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * [0.4, 3.0, 70.0][index % 3])?;
            }
        }
        let ids: Vec<_> = world.movers().map(|mover| mover.id()).collect();
        for _ in 0..60 {
            world.mover_mut(ids[random.int(0..ids.len() as i32) as usize])?.set_pose(Pose::turned(random.int(0..4) as f32 * 90.0))?;
            world.tick();
            assert_all_free(&world);
        }
    }

    #[test]
    fn a_world_sweeps_as_a_canvas_does(seed: u64, width in 1..260, height in 1..200) {
        let mut random = Random::new(seed);
        let (mut canvas, _) = probing::terrain(&mut random, Size::new(width, height));
        let moves = probing::moves(&mut random, canvas.bounds(), 270);
        let blocks = |at| Rule::Any.matches(canvas.pixel(at));
        let expected: Vec<_> = moves.iter().map(|(body, motion)| naive::sweep(canvas.bounds(), blocks, body, *motion)).collect();
        for instructions in InstructionSet::available() {
            canvas.set_instruction_set(instructions);
            let mut world = World::from_canvas(&canvas);
            world.add_material(Material::new("all", Rule::Any))?;
            let found: Vec<_> = world.probe().sweep_all(&moves).iter().map(|sweep| (sweep.position, sweep.hit.map(|hit| hit.at))).collect();
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn a_sweep_passes_what_its_mover_does_and_names_what_stops_it(seed: u64) {
        let (sets, mut random) = (InstructionSet::available(), Random::new(seed));
        let mut world = cluttered(&mut random, (200, 200), sets[seed as usize % sets.len()]);
        let water = world.add_material(Material::new("water", Color::BLUE))?;
        (0..6).for_each(|_| world.paint(Circle::new(point_in(&mut random, world.bounds()), 9.0), Color::BLUE));
        let viewer = world.spawn(block((0, 0), (1, 1)).on(water, Response::Pass))?;
        for _ in 0..12 {
            world.spawn(Mover::sprite(&ragged(&mut random, 20, Color::RED)).at(point_in(&mut random, Rect::new((0, 0), (175, 175)))))?;
        }
        let blocker = |at: Point| {
            world.things_at(at).into_iter().find(|thing| ![water.into(), viewer.into(), Thing::Edge].contains(thing))
        };
        for (body, motion) in probing::moves(&mut random, world.bounds(), 90) {
            let sweep = world.probe_as(viewer)?.sweep(&body, motion);
            let expected = naive::sweep(world.bounds(), |at| blocker(at).is_some(), &body, motion);
            prop_assert_eq!((sweep.position, sweep.hit.map(|hit| hit.at)), expected);
            prop_assert!(sweep.hit.is_none_or(|hit| hit.with == blocker(hit.at).unwrap_or(Thing::Edge)));
        }
    }

    #[test]
    fn movers_are_drawn_by_id_as_their_silhouettes_are(seed: u64, width in 1..90, height in 1..90) {
        let (mut world, mut random) = (World::new((100, 100))?, Random::new(seed));
        for largest in [3, 7, 15, 40, 7] {
            let mover = Mover::new(ragged(&mut random, largest, WALL).at((0, 0)));
            for _ in 0..random.int(1..40) {
                let color = Color::hex(random.int(0..1 << 24) as u32).with_alpha([255, 255, 255, 90, 0][random.int(0..5) as usize]);
                world.spawn(mover.clone().color(color).at(point_in(&mut random, world.bounds().grown(9))))?;
            }
        }
        let origin = point_in(&mut random, Rect::default().grown(20));
        let expected: Vec<_> = Rect::new(origin, (width, height)).points().map(|at| {
            let covering = world.movers().filter(|mover| mover.silhouette().contains(at));
            covering.fold(Color::TRANSPARENT, |under, mover| naive::blend(mover.color(), under))
        }).collect();
        for instructions in InstructionSet::available() {
            let mut view = Canvas::new((width, height))?;
            view.set_instruction_set(instructions);
            world.render_from(origin, &mut view);
            prop_assert_eq!(&view.read(view.bounds()).collect::<Vec<_>>(), &expected);
        }
    }
}

#[test]
fn movers_stop_where_pygame_does_at_any_speed() -> Result<()> {
    let mut level = World::from_canvas(&Canvas::open(reference("sweeps/level.png"))?);
    level.add_material(Material::new("wall", WALL))?;
    for (case, sprite) in probing::reference_sweeps() {
        for speed in [1, 7, 10_000] {
            let mut world = level.clone();
            let id = world.spawn(
                always(Mover::sprite(&sprite), Response::Stop)
                    .name("it")
                    .at(case.start)
                    .velocity(Point::from(case.direction) * speed),
            )?;
            assert_eq!(story(&mut world, 700 / speed as usize + 1)[0], format!("it hit {}", case.against));
            assert_eq!(position(&world, id), case.stop);
        }
    }
    Ok(())
}

fn gas(count: usize, side: i32) -> Result<World> {
    let ((mut world, _), mut random) = (walled((side, side)), Random::new(5));
    world.paint(Circle::new((side / 3, side / 3), 40.0), WALL);
    world.paint(Line::new((side / 2, side - 30), (side - 20, side / 2)), WALL);
    let ball = always(Mover::new(Circle::new((0, 0), 3.0)), Response::Bounce);
    for id in world.scatter(ball, count, world.bounds(), &mut random)? {
        world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.5..2.0))?;
        world.mover_mut(id)?.set_mass(random.float(1.0..3.0))?;
    }
    Ok(world)
}

#[test]
fn elastic_balls_keep_their_energy_and_none_sticks() -> Result<()> {
    let energy = |world: &World| {
        world.movers().map(|ball| f64::from(ball.mass() * ball.velocity().dot(ball.velocity()))).sum::<f64>()
    };
    let mut world = gas(1000, 410)?;
    let start = energy(&world);
    for _ in 0..25 {
        let (before, mut farthest) = (world.clone(), vec![0.0_f32; 1000]);
        for _ in 0..40 {
            (0..10).for_each(|_| world.tick());
            for ((now, then), farthest) in world.movers().zip(before.movers()).zip(&mut farthest) {
                *farthest = farthest.max(Vec2::from(now.position() - then.position()).length());
            }
        }
        assert!(farthest.iter().all(|&distance| distance > 6.0), "one stayed put until tick {}", world.ticks());
        assert!((energy(&world) / start - 1.0).abs() < 0.001);
        assert_all_free(&world);
    }
    Ok(())
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, two, seven] = on_each_pool(|| {
        let mut world = gas(16_000, 1560).unwrap();
        (events(&mut world, 40), world.movers().map(|ball| (ball.position(), ball.velocity())).collect::<Vec<_>>())
    });
    assert!(one.0.len() > 10_000 && one == two && one == seven);
}

#[test]
fn a_crowd_fills_the_last_gap_or_says_that_it_cannot_fit() -> Result<()> {
    let (mut world, _) = walled((30, 30));
    let scatter =
        |world: &mut World, size, count| world.scatter(block((0, 0), size), count, world.bounds(), &mut Random::new(0));
    let error = scatter(&mut world, (16, 16), 2).unwrap_err().to_string();
    assert_eq!(
        (&*error, world.movers().count()),
        ("2 movers cannot fit in the free space of 30×30; there was room for 1", 0)
    );
    assert_eq!(scatter(&mut world, (1, 1), 900)?.len(), 900);
    assert_all_free(&world);
    Ok(())
}

#[test]
fn a_swimmer_is_told_of_every_bubble_and_speck_that_it_enters_or_leaves() -> Result<()> {
    let (mut world, mut random) = (World::new((300, 300))?, Random::new(8));
    let water = world.add_material(Material::new("water", Color::BLUE))?;
    let weed = world.add_material(Material::new("weed", Color::GREEN))?;
    world.paint(Rect::new((0, 60), (300, 240)), Color::BLUE);
    for _ in 0..8 {
        world.paint(Rect::new(point_in(&mut random, world.bounds()), (1, 1)), Color::GREEN);
        world.carve(Circle::new(point_in(&mut random, world.bounds()), 9.0));
    }
    let ball = always(Mover::new(Circle::new((0, 0), 3.0)), Response::Bounce).on(Target::Scenery, Response::Pass);
    for id in world.scatter(ball, 200, world.bounds(), &mut random)? {
        world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.0..4.0))?;
    }
    let (mut told, mut leavings) = (BTreeSet::new(), 0);
    for tick in 0..300 {
        if tick % 30 == 29 {
            world.carve(Circle::new(point_in(&mut random, world.bounds()), 20.0));
        }
        world.tick();
        for event in world.events() {
            match *event {
                Event::Enter { mover, with } => assert!(told.insert((mover, with))),
                Event::Leave { mover, with } => leavings += u32::from(told.take(&(mover, with)).is_some()),
                _ => {}
            }
        }
        let mut truth = BTreeSet::new();
        for ball in world.movers() {
            let pixels = ball.bounds().points().filter(|&at| ball.silhouette().contains(at));
            truth.extend(pixels.filter_map(|at| world.material_at(at)).map(|id| (ball.id(), Thing::Material(id))));
        }
        assert_eq!(told, truth, "tick {tick}");
    }
    assert!(leavings > 300 && [water, weed].iter().all(|&id| told.iter().any(|&(_, with)| with == id.into())));
    Ok(())
}

#[test]
fn swarms_meet_others_alike_on_any_number_of_threads() {
    let play = || -> Result<_> {
        let (mut world, mut random) = (gas(300, 400)?, Random::new(3));
        for name in ["sparks", "drops"] {
            let group = world.group(name);
            let dot = always(block((0, 0), (2, 2)), Response::Bounce).group(group).on(group, Response::Ignore);
            for id in world.scatter(dot, 900, world.bounds(), &mut random)? {
                world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * 2.5)?;
            }
        }
        let all = events(&mut world, 60);
        assert!(world.was_tick_shared());
        let is_ball = |id| world.mover(id).is_ok_and(|mover| mover.bounds().width() == 6);
        let with_dots = all.iter().filter(|event| {
            is_ball(event.mover()) && event.with().and_then(Thing::mover).is_some_and(|id| !is_ball(id))
        });
        assert!(with_dots.count() > 1000);
        for ball in world.movers().filter(|mover| is_ball(mover.id())) {
            assert_eq!(world.things_in(ball.silhouette()), [ball.id().into()]);
        }
        Ok((all, world.fingerprint()))
    };
    let [one, two, seven] = on_each_pool(|| play().unwrap());
    assert!(one == two && one == seven);
}

/// A ball that is blocked by another that is drawing away gets no bounce to end its tick.
#[test]
fn a_very_fast_ball_among_others_reads_no_more_strips_than_a_way_across_the_world_has() -> Result<()> {
    const SIDE: i32 = 160;
    let (mut world, mut random) = (World::new((SIDE, SIDE))?, Random::new(1));
    let ball = always(Mover::new(Circle::new((0, 0), 3.0)), Response::Bounce).watch();
    let balls = world.scatter(ball, 200, world.bounds(), &mut random)?;
    for &id in &balls {
        world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * 4000.0)?;
    }
    for _ in 0..20 {
        world.tick();
        let reads = world.strips().len();
        assert!((balls.len()..balls.len() * SIDE as usize).contains(&reads), "{reads}");
    }
    Ok(())
}

/// A watched mover reads every strip, and so never takes the fast path.
#[test]
fn a_crowd_that_leaps_goes_as_one_that_reads_every_strip() -> Result<()> {
    for (seed, gravity) in [(1, 0.0), (2, 0.0), (3, 0.1)] {
        let start = |prepare: fn(Mover) -> Mover| -> Result<World> {
            let mut random = Random::new(seed);
            let mut world = cluttered(&mut random, (300, 400), InstructionSet::default());
            world.set_gravity((0.0, gravity))?;
            for (radius, count, speed) in [(13.0, 10, 2.0), (6.0, 60, 9.0), (3.0, 400, 2.0)] {
                let ball = prepare(always(Mover::new(Circle::new((0, 0), radius)), Response::Bounce));
                for id in world.scatter(ball, count, world.bounds(), &mut random)? {
                    let velocity = Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.0..speed);
                    world.mover_mut(id)?.set_velocity(velocity)?;
                }
            }
            Ok(world)
        };
        let (mut leaping, mut reading, mut events) = (start(|ball| ball)?, start(Mover::watch)?, 0);
        let motions = |world: &World| world.movers().map(|ball| (ball.position(), ball.velocity())).collect::<Vec<_>>();
        for tick in 0..200 {
            leaping.tick();
            reading.tick();
            assert!(motions(&leaping) == motions(&reading) && leaping.events() == reading.events(), "{seed}: {tick}");
            events += leaping.events().len();
        }
        assert!(events > 10_000, "{events}");
    }
    Ok(())
}
