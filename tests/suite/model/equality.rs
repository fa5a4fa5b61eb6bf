//! Random scenes, on which the library must do just what the model does.

use super::*;
use crate::support::*;

/// The scenery is made of squares so large that no corner can be taken for a slant.
const SQUARE: i32 = 48;
const SIZE: Size = Size::new(8 * SQUARE, 16 * SQUARE);
const TICKS: u32 = 40;

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.int(0..choices.len() as i32) as usize]
}

fn scene(seed: u64) -> Result<(World, Model)> {
    let (sets, mut random) = (InstructionSet::available(), Random::new(seed));
    let mut canvas = Canvas::new(SIZE)?;
    canvas.set_instruction_set(sets[seed as usize % sets.len()]);
    let (mut world, colors) =
        (World::from_canvas(&canvas), [WALL, Color::RED, Color::BLUE, Color::GREEN, Color::WHITE]);
    let [wall, lava, water, ledge, coin] = [0, 1, 2, 3, 4].map(|index| {
        let material = Material::new(["wall", "lava", "water", "ledge", "coin"][index], colors[index]);
        world.add_material(if index == 3 { material.one_way(Side::Down) } else { material }).unwrap()
    });
    for corner in Rect::new((0, 0), (8, 16)).points().map(|square| square * SQUARE) {
        match random.int(0..16) {
            index @ 0..4 => world.paint(Rect::new(corner, (SQUARE, SQUARE)), colors[index as usize]),
            4 => world.paint(Rect::new(corner + Point::new(20, 20), (5, 5)), colors[4]),
            _ => {}
        }
    }

    let (mut bodies, mut spot) = (BTreeMap::new(), None);
    for index in 0..110 {
        use Role::*;
        let role =
            pick(&mut random, &[Plain, Plain, Plain, Plain, Plain, Plain, Walker, Walker, Platform, OneWayPlatform]);
        let usual = pick(&mut random, &[Slide, Slide, Bounce, Bounce, Reverse, Stop]);
        let to_movers = pick(
            &mut random,
            &[usual, usual, usual, usual, usual, Push, Pass, Ignore, Vanish, Respawn, Collect, Merge],
        );
        // Every second scene has a quarter of its movers on one spot.
        let is_on_spot = seed % 2 == 1 && index % 4 == 0;
        let (role, to_movers) = match is_on_spot {
            true => (pick(&mut random, &[Plain, Plain, Walker]), pick(&mut random, &[usual, usual, Push, Ignore])),
            false => (role, to_movers),
        };
        let is_drop = to_movers == Merge;
        let role = if is_drop { Plain } else { role };
        let size = if is_drop { Size::new(1, 1) } else { Size::new(random.int(8..15), random.int(8..15)) };
        let fastest = pick(&mut random, &[0.5, 3.0, 3.0, 8.0, 40.0]);
        let falls = role == Walker || role == Plain && random.int(0..3) == 0;
        let mut body = Body {
            velocity: Vec2::new(random.float(-1.0..1.0), random.float(-1.0..1.0)) * fastest,
            gravity: Vec2::new(0.0, if falls { 0.3 } else { 0.0 }),
            mass: random.float(1.0..4.0),
            role,
            to_materials: [
                (wall, usual),
                (lava, pick(&mut random, &[usual, usual, Vanish, Respawn, Finish])),
                (water, pick(&mut random, &[Pass, Ignore])),
                (ledge, usual),
                (coin, pick(&mut random, &[Collect, Ignore])),
            ]
            .into(),
            to_movers,
            to_edge: pick(&mut random, &[usual, usual, Wrap, Wrap, Pass, Respawn]),
            to_crush: pick(&mut random, &[Vanish, Respawn, Finish]),
            was_put: true,
            is_woken: true,
            ..Body::default()
        };
        let mover = Mover::new(Rect::from(size)).velocity(body.velocity).gravity(body.gravity).mass(body.mass);
        let mover = body.to_materials.iter().fold(mover, |mover, (&material, &response)| mover.on(material, response));
        let mover = mover.on(Target::Movers, to_movers).on(Target::Edge, body.to_edge).on(Target::Crush, body.to_crush);
        let mover = match role {
            Plain => mover,
            Walker => mover.walk(Walk::default()),
            Platform => mover.platform(),
            OneWayPlatform => mover.platform().one_way(Side::Down),
        };
        let mut room_for = |size: Size| {
            let mut places = std::iter::repeat_with(|| Rect::new(point_in(&mut random, world.bounds()), size));
            places.find(|&rect| world.things_in(rect).is_empty() && rect.intersection(world.bounds()) == rect).unwrap()
        };
        body.rect = match is_on_spot {
            true => Rect::new(spot.get_or_insert_with(|| room_for(Size::new(15, 15))).position(), size),
            false => room_for(size),
        };
        body.home = (body.rect, body.velocity);
        let dust = world.group("dust");
        bodies.insert(world.spawn(mover.at(body.rect.position()).on(dust, Ignore))?, body);
    }
    let scenery = world.bounds().points().map(|at| world.material_at(at)).collect();
    let model = Model { frame: world.bounds(), scenery, ledge: Some(ledge), bodies, ..Model::default() };
    Ok((world, model))
}

/// Adds enough work for a tick to use threads: movers that drift in step, and have nothing to do with the others.
fn add_dust(world: &mut World) -> Result<()> {
    let dust = world.group("dust");
    let speck =
        always(block((0, 0), (1, 1)), Ignore).group(dust).on(dust, Slide).on(Target::Edge, Wrap).velocity((1, 0));
    let places = Rect::new((0, 0), (128, 44)).points().map(|at| Point::new(at.x * 3, SIZE.height - 1 - at.y * 2));
    places.into_iter().try_for_each(|at| world.spawn(speck.clone().at(at)).map(drop))
}

/// Returns the events, in their order.
fn compare(seed: u64, is_threaded: bool) -> Result<Vec<Event>> {
    let ((mut world, mut model), mut all) = (scene(seed)?, Vec::new());
    if is_threaded {
        add_dust(&mut world)?;
    }
    for tick in 0..TICKS {
        // A ball between a platform and a wall gains speed without limit.
        if model.bodies.values().any(|body| body.velocity.length() > 300.0) {
            break;
        }
        let before = model.bodies.clone();
        world.tick();
        model.tick();
        assert_eq!(world.was_tick_shared(), is_threaded);
        assert!(tick > 0 || model.bodies.values().any(|body| body.is_in_burst) == (seed % 2 == 1));
        for (&id, body) in &model.bodies {
            let found = world.mover(id).map(|mover| (mover.bounds(), mover.velocity())).ok();
            assert_eq!(found, Some((body.rect, body.velocity)), "seed {seed}, tick {tick}: {:?}", before[&id]);
        }
        let mut events: Vec<Happening> =
            world.events().iter().map(|event| (event.name(), event.mover(), event.with())).collect();
        events.sort();
        model.events.sort();
        assert_eq!(events, model.events, "seed {seed}, tick {tick}");
        all.extend(world.events());
    }
    Ok(all)
}

#[test]
fn the_tick_does_what_the_model_does_and_every_event_happens() -> Result<()> {
    let mut counts = BTreeMap::<_, u32>::new();
    for seed in 0..80 {
        compare(seed, false)?.iter().for_each(|event| *counts.entry(event.name()).or_default() += 1);
    }
    counts.retain(|_, count| *count >= 20);
    let kinds = ["collect", "crushed", "enter", "finish", "hit", "leave", "merge", "respawn", "vanish"];
    assert_eq!(Vec::from_iter(counts.into_keys()), kinds);
    Ok(())
}

#[test]
fn it_does_so_on_any_number_of_threads() {
    for seed in 100..108 {
        let [one, two, seven] = on_each_pool(|| compare(seed, true).unwrap());
        assert!(one == two && one == seven);
    }
}
